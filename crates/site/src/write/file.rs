//! Puts files into a draft. One that the old site has already is linked from there, so it keeps its times, and rsync and
//! browsers' caches pass it over.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

pub(super) struct Writer<'a> {
    new: PathBuf,
    /// The old site's folder, and the rights that a new file gets. An old file with others is written anew.
    old: Option<(&'a Path, Rights)>,
}

type Rights = [u32; 3];

fn rights(file: &fs::Metadata) -> Rights {
    [file.mode(), file.uid(), file.gid()]
}

impl<'a> Writer<'a> {
    pub(super) fn new(new: PathBuf, old: &'a Path) -> Self {
        _ = fs::create_dir_all(&new);
        let probe = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(&new);
        let of_new_file = probe.and_then(|probe| probe.as_file().metadata()).ok().filter(|_| old.is_dir());
        Self { new, old: of_new_file.map(|file| (old, rights(&file))) }
    }

    pub(super) fn make_folder(&self, path: &str) -> io::Result<()> {
        fs::create_dir_all(self.new.join(path))
    }

    pub(super) fn write(&self, path: &str, content: &[u8]) -> io::Result<()> {
        if self.keeps(path, content.len() as u64, || Ok(content)) {
            Ok(())
        } else {
            fs::write(self.new.join(path), content)
        }
    }

    /// Not `fs::copy`, which would publish a private file's permissions.
    pub(super) fn copy(&self, path: &str, from: &Path) -> io::Result<()> {
        let mut source = File::open(from)?;
        if !self.keeps(path, source.metadata()?.len(), || File::open(from).map(BufReader::new)) {
            io::copy(&mut source, &mut File::create(self.new.join(path))?)?;
        }
        Ok(())
    }

    /// Links the old file if it has this content. A file system may have no links, and then it is written anew.
    fn keeps<R: BufRead>(&self, path: &str, size: u64, content: impl FnOnce() -> io::Result<R>) -> bool {
        let Some((old, wanted)) = self.old.map(|(folder, wanted)| (folder.join(path), wanted)) else { return false };
        fs::symlink_metadata(&old).is_ok_and(|file| rights(&file) == wanted && file.len() == size)
            && content().and_then(|content| starts_with(File::open(&old)?, content)).unwrap_or(false)
            && fs::hard_link(old, self.new.join(path)).is_ok()
    }
}

fn starts_with(mut file: File, mut content: impl BufRead) -> io::Result<bool> {
    let mut own = Vec::new();
    loop {
        let wanted = content.fill_buf()?;
        own.resize(wanted.len(), 0);
        file.read_exact(&mut own)?;
        if wanted.is_empty() || own != wanted {
            return Ok(wanted.is_empty());
        }
        content.consume(own.len());
    }
}

//! Writing one file in one step.

use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, fchown};
use std::path::Path;

/// Replaces a file whole: a reader, a crash or a full disk finds the old content or the new, never a part.
/// Missing folders are made.
pub fn replace(path: &Path, content: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if is_stream(path) {
        return fs::File::options().append(true).open(path)?.write_all(content);
    }
    if is_read_only(path) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "it is read-only"));
    }
    // A symbolic link stays one, and its target is what changes.
    let path = &path.canonicalize().or_else(|_| std::path::absolute(path))?;
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut draft = tempfile::Builder::new()
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(path.parent().unwrap_or(path))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot add a file to its folder: {}", error.kind())))?;
    if let Some(old) = old {
        // A member can keep the file's group, and only root its owner.
        _ = fchown(&draft, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&draft, None, Some(old.gid())));
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.write_all(content)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    Ok(())
}

/// Whether a path is a pipe or a device, which is written to. So is `/dev/stdout`, even where the shell has sent that to a file.
pub fn is_stream(path: &Path) -> bool {
    ["/dev", "/dev/fd"].iter().any(|folder| path.parent() == Some(Path::new(folder)))
        || fs::metadata(path).is_ok_and(|file| !file.is_file())
}

/// Whether a file's permissions let nobody write it, which the system would not hold root to.
pub(super) fn is_read_only(path: &Path) -> bool {
    fs::metadata(path).is_ok_and(|file| file.permissions().readonly())
}

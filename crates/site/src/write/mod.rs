//! The write phase. The new site is drafted in full, and only then takes the old one's place.

mod draft;
mod file;
mod in_place;
mod manifest;
mod swap;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::ErrorKind::{CrossesDevices, NotFound, PermissionDenied, ResourceBusy};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use base::diagnostic::Diagnostic;
use base::files;
use base::progress::Progress;
use rayon::prelude::*;

use self::draft::Draft;
use self::file::Writer;
use crate::Site;
use crate::output::Content;
use crate::routes::{OUTPUT, Output, SOURCE_FOLDERS};

/// What a new volume holds.
const LOST_AND_FOUND: &str = "lost+found";

/// What became of the output folder.
#[derive(Debug)]
pub struct Written {
    /// How its site was replaced.
    pub replaced: Replaced,
    /// The pages that stay in it although gresbook's list of its own files lacks them. A merge may have cost the list a line.
    pub unlisted_pages: Vec<String>,
}

/// How the new site took the old one's place.
#[derive(Debug, PartialEq)]
pub enum Replaced {
    /// In one step.
    Whole,
    /// The folder itself could not be replaced, as a mount point cannot.
    FileByFile,
}

/// Why the site was not written.
#[derive(Debug)]
pub enum Error {
    /// The theme could not lay out a page.
    Layout(Diagnostic),
    /// The folder was refused, or the system failed.
    Other(anyhow::Error),
}

impl From<anyhow::Error> for Error {
    fn from(error: anyhow::Error) -> Self {
        Self::Other(error)
    }
}

/// Replaces the site in `folder`. Files there that gresbook did not write, such as `.git`, are kept.
pub fn publish(site: &Site, folder: &Path) -> Result<Written, Error> {
    let folder = &destination(site, folder)?;
    let cannot = |action: &str| format!("cannot {action} `{}`", folder.display());
    let (draft, may_swap) = match Draft::beside(folder) {
        Err(error) if error.kind() != NotFound && folder.is_dir() => (Draft::inside(folder), false),
        beside => (beside, true),
    };
    let draft = draft.with_context(|| cannot("write to"))?;
    write_site(site, &Writer::new(draft.site(), folder))?;
    if may_swap {
        match swap::replace(&draft, folder) {
            Err(error) if matches!(error.kind(), PermissionDenied | ResourceBusy | CrossesDevices) => {}
            swapped => return Ok(Written::new(Replaced::Whole, &swapped.with_context(|| cannot("replace"))?)),
        }
    }
    let kept = in_place::replace(&draft.site(), folder).with_context(|| cannot("replace the files in"))?;
    Ok(Written::new(Replaced::FileByFile, &kept))
}

impl Written {
    fn new(replaced: Replaced, kept: &[PathBuf]) -> Self {
        let is_page = |path: &&str| !path.starts_with('.') && (path.ends_with(".html") || path.ends_with(".md"));
        let mut unlisted_pages =
            Vec::from_iter(kept.iter().filter_map(|path| path.to_str()).filter(is_page).map(str::to_owned));
        unlisted_pages.sort_unstable();
        Self { replaced, unlisted_pages }
    }
}

/// The folder's real path, once it is known to be safe to replace.
fn destination(site: &Site, folder: &Path) -> anyhow::Result<PathBuf> {
    let shown = folder.display();
    let mut real = PathBuf::new();
    for part in std::path::absolute(folder)?.components() {
        match part {
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        real = real.canonicalize().unwrap_or(real);
    }
    let book = &site.book;
    if book.conventions.layout.is_bare {
        bail!("the book has no `content/`; name the folder of its pages with `content = \"…\"` under `[book]`");
    }
    // Where the pages lie in the book's own folder, the usual output folder is the one place there that holds none.
    let is_set_aside = book.routes.folder.is_empty() && real.starts_with(book.files.root().join(OUTPUT));
    let content = book.routes.content_folders().skip(usize::from(is_set_aside));
    let mut sources = SOURCE_FOLDERS.into_iter().chain(content).map(|name| book.files.root().join(name));
    if book.files.root().starts_with(&real)
        || sources.any(|source| real.starts_with(source.canonicalize().unwrap_or(source)))
    {
        bail!("`{shown}` holds the book's own files; choose another folder with --out");
    }
    let is_someones = |entry: fs::DirEntry| entry.file_name() != LOST_AND_FOUND && !draft::is_one(&entry.path());
    match fs::read_dir(&real).map(|entries| entries.flatten().any(is_someones)) {
        Ok(true) if !real.join(manifest::FILE).is_file() => {
            bail!("`{shown}` holds files that gresbook did not write; empty it, or choose another folder with --out")
        }
        Err(error) if error.kind() != NotFound => Err(error).context(format!("cannot use `{shown}`")),
        _ => manifest::read(&real).map(|_| real).map_err(|error| {
            let list = folder.join(manifest::FILE);
            anyhow!("cannot read `{}`, so old pages cannot be told from other people's files: {error}; restore it, or empty `{shown}`", list.display())
        }),
    }
}

fn write_site(site: &Site, writer: &Writer) -> Result<(), Error> {
    let first = site.outputs_but_search();
    // Part of indexing runs on one core, and writing fills the others meanwhile.
    std::thread::scope(|scope| {
        scope.spawn(|| site.search());
        write_files(site, &first, writer)
    })?;
    let searched = site.search().keys().filter(|path| !first.contains_key(*path));
    let last = BTreeMap::from_iter(searched.map(|path| (path.clone(), Output::Search)));
    let listed = manifest::of(BTreeSet::from_iter(first.keys().chain(last.keys())).into_iter());
    listed.and_then(|list| writer.write(manifest::FILE, &list)).context("cannot write the site")?;
    write_files(site, &last, writer)
}

fn write_files(site: &Site, outputs: &BTreeMap<String, Output>, writer: &Writer) -> Result<(), Error> {
    let folders: BTreeSet<&str> = outputs.keys().map(|path| files::parent(path)).collect();
    folders
        .par_iter()
        .try_for_each(|path| writer.make_folder(path).with_context(|| format!("cannot write `{path}`")))?;
    let progress = Progress::new("Writing files", outputs.len());
    outputs.par_iter().try_for_each(|(path, output)| {
        let written = match site.content(path, *output).map_err(Error::Layout)? {
            Content::Bytes(bytes) => writer.write(path, &bytes),
            Content::Copy(from) => writer.copy(path, &site.book.files.root().join(from)),
        };
        Ok(progress.step(written).with_context(|| format!("cannot write `{path}`"))?)
    })
}

//! Reading the files of a book, and nothing outside it.

mod exclusions;
mod generated;
mod keys;
mod paths;
mod replace;
mod scripts;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};

use rustix::fs::{Access, access};
use unicode_normalization::UnicodeNormalization;

pub use self::exclusions::Exclusions;
pub use self::generated::Generated;
pub use self::keys::{file_holds_private_key, holds_private_key};
pub use self::paths::{below, composed, file_name, folders_above, is_below, is_index, join, page_stem, parent};
pub use self::replace::{is_stream, replace};
pub use self::scripts::Scripts;
use crate::diagnostic::Diagnostic;
use crate::rules;
use crate::source::{Source, Span};

/// The largest page, include, template or data file that is read.
pub const MAX_TEXT_BYTES: u64 = 32 << 20;

/// The most links to folders that one listing follows. A few that lead on to each other multiply without end.
const MAX_LINKED_FOLDERS: usize = 1000;

/// A book's folder. Paths into it are relative, with forward slashes.
#[derive(Debug, Clone)]
pub struct Files {
    root: PathBuf,
    /// What has been asked for, while [`Files::record`] runs.
    log: Option<Arc<Mutex<Requests>>>,
    /// What an editor holds of some files, which counts in place of what is on the disk. Clones share it.
    unsaved: Arc<RwLock<BTreeMap<String, Arc<Source>>>>,
}

/// The files and folders that some work asked for, whether or not they exist.
#[derive(Debug, Default, Clone)]
pub struct Requests {
    /// Files that were read or looked for.
    pub files: BTreeSet<String>,
    /// Folders that were listed.
    pub folders: BTreeSet<String>,
}

/// Why a file could not be read.
#[derive(Debug)]
pub enum ReadError {
    /// There is no such file.
    Missing,
    /// The path, or a symbolic link on it, leads out of the book.
    Outside,
    /// It is larger than [`MAX_TEXT_BYTES`].
    TooLarge,
    /// It is not UTF-8 text; the span is the first byte that is not.
    NotUtf8(Span),
    /// The system refused, or gresbook did for the reason that this gives.
    Io(io::Error),
}

/// The files under one folder, in path order.
#[derive(Debug, Default)]
pub struct Listing {
    /// Paths relative to the book.
    pub paths: Vec<String>,
    /// The folders below it, empty ones too.
    pub folders: Vec<String>,
    /// What could not be listed.
    pub diagnostics: Vec<Diagnostic>,
}

impl Files {
    /// Opens the folder, which must exist.
    pub fn new(root: &Path) -> io::Result<Self> {
        Ok(Self { root: root.canonicalize()?, log: None, unsaved: Arc::default() })
    }

    /// Runs `work` on a handle that notes what is asked of it.
    pub fn record<T>(&self, work: impl FnOnce(Files) -> T) -> (T, Requests) {
        let log = Arc::default();
        let result = work(Self { log: Some(Arc::clone(&log)), ..self.clone() });
        (result, log.lock().map(|requests| requests.clone()).unwrap_or_default())
    }

    /// Has a file read as this text, even if it does not exist; with `None`, as it is on the disk again.
    pub fn set_unsaved(&self, path: &str, text: Option<String>) {
        let Ok(mut unsaved) = self.unsaved.write() else { return };
        match text {
            Some(text) => unsaved.insert(path.to_owned(), Source::new(path, normalise(text))),
            None => unsaved.remove(path),
        };
    }

    fn unsaved(&self, path: &str) -> Option<Arc<Source>> {
        self.unsaved.read().ok()?.get(path).cloned()
    }

    fn note(&self, add: impl FnOnce(&mut Requests) -> bool) {
        if let Some(mut requests) = self.log.as_ref().and_then(|log| log.lock().ok()) {
            add(&mut requests);
        }
    }

    /// The folder's absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The real location of a file, provided that it lies inside the book.
    pub fn locate(&self, path: &str) -> Result<PathBuf, ReadError> {
        self.note(|requests| requests.files.insert(path.to_owned()));
        self.real_path(path).or_else(|error| self.unsaved(path).map(|_| self.root.join(path)).ok_or(error))
    }

    fn real_path(&self, path: &str) -> Result<PathBuf, ReadError> {
        let path = join("", path).ok_or(ReadError::Outside)?;
        // A Mac may store `é` as a letter and an accent, while an editor types it as one character.
        // Most files that are only looked for are missing, which one call tells; resolving takes one for each folder.
        let resolve = |full: PathBuf| full.metadata().and_then(|_| full.canonicalize());
        let real = resolve(self.root.join(&path)).or_else(|error| {
            let mut spellings =
                [path.nfc().collect::<String>(), path.nfd().collect()].into_iter().filter(|other| *other != path);
            spellings.find_map(|other| resolve(self.root.join(other)).ok()).ok_or(error)
        })?;
        let inside = real.strip_prefix(&self.root).map_err(|_| ReadError::Outside)?;
        // A checkout in CI keeps its access token there.
        if inside.iter().any(|name| name == ".git") {
            return Err(ReadError::refused("`.git` is no part of the book"));
        }
        Ok(real)
    }

    /// Reads a text file. A byte-order mark is dropped and CRLF becomes LF, which moves no line or column.
    pub fn read(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let full = self.locate(path)?;
        self.unsaved(path).map_or_else(|| read_text(&full, path), Ok)
    }

    /// Reads a file whose text goes into a page. A key in Markdown was written there to be seen; in any other file it is real.
    pub fn read_to_show(&self, path: &str) -> Result<Arc<Source>, ReadError> {
        let source = self.read(path)?;
        match !path.ends_with(".md") && holds_private_key(source.text().as_bytes()) {
            true => Err(ReadError::private_key()),
            false => Ok(source),
        }
    }

    /// Whether a file may be rewritten. Replacing it would succeed in any folder that may be written in, so this is asked first.
    pub fn is_writable(&self, path: &str) -> bool {
        let is_writable = |full: PathBuf| !replace::is_read_only(&full) && access(&full, Access::WRITE_OK).is_ok();
        self.real_path(path).is_ok_and(is_writable)
    }

    /// Reads a file that [`Files::list`] gave, which is thereby known to lie inside the book.
    pub fn read_listed(&self, path: &str) -> Result<Arc<Source>, Diagnostic> {
        self.note(|requests| requests.files.insert(path.to_owned()));
        self.unsaved(path)
            .map_or_else(|| read_text(&self.root.join(path), path), Ok)
            .map_err(|error| error.diagnostic(path))
    }

    /// The paths of what shares a folder with `path`, in order, for suggestions.
    pub fn siblings(&self, path: &str) -> Vec<String> {
        let entries = self.real_path(parent(path)).ok().and_then(|folder| fs::read_dir(folder).ok());
        let names = entries.into_iter().flatten().filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let mut paths: Vec<String> =
            names.filter(|name| !is_ignored(name)).filter_map(|name| join(parent(path), &name)).collect();
        paths.sort_unstable();
        paths
    }

    /// Lists the files under a folder, which may be absent. Hidden files and editors' backups are left out.
    pub fn list(&self, folder: &str) -> Listing {
        self.note(|requests| requests.folders.insert(folder.to_owned()));
        let mut listing = self.list_saved(folder);
        let is_listed = |path: &&String| is_below(path, folder) && !below(path, folder).split('/').any(is_ignored);
        listing.paths.extend(self.unsaved.read().iter().flat_map(|unsaved| unsaved.keys()).filter(is_listed).cloned());
        listing.paths.sort_unstable();
        listing.paths.dedup();
        listing
    }

    fn list_saved(&self, folder: &str) -> Listing {
        let mut listing = Listing::default();
        let start = self.root.join(folder);
        if let Err(error) = self.real_path(folder) {
            if !matches!(error, ReadError::Missing) {
                listing.diagnostics.push(error.diagnostic(folder));
            }
            return listing;
        }
        let mut walk = walkdir::WalkDir::new(&start).follow_links(true).min_depth(1).into_iter();
        let mut linked_folders = 0;
        while let Some(entry) = walk.next() {
            let full = match &entry {
                Ok(entry) => entry.path(),
                Err(error) => error.path().unwrap_or(&start),
            };
            let relative = full.strip_prefix(&self.root).unwrap_or(full);
            let path = relative.to_string_lossy().into_owned();
            let ignored = is_ignored(file_name(&path));
            let is_linked_folder =
                entry.as_ref().is_ok_and(|entry| entry.path_is_symlink() && entry.file_type().is_dir());
            linked_folders += usize::from(is_linked_folder);
            let refusal = match &entry {
                _ if ignored => None,
                _ if relative.to_str().is_none() => Some(ReadError::refused("its name is not UTF-8")),
                _ if is_linked_folder && linked_folders > MAX_LINKED_FOLDERS => {
                    Some(ReadError::refused(format!("more than {MAX_LINKED_FOLDERS} links lead to folders")))
                }
                Ok(entry) if entry.path_is_symlink() => self.real_path(&path).err(),
                Ok(_) => None,
                Err(error) if error.loop_ancestor().is_some() => {
                    Some(ReadError::refused("it links to a folder above itself"))
                }
                Err(error) => Some(error.io_error().map_or(io::ErrorKind::Other, io::Error::kind).into()),
            };
            let wanted = !ignored && refusal.is_none();
            listing.diagnostics.extend(refusal.map(|error| error.diagnostic(&path)));
            match entry.map(|entry| entry.file_type()) {
                Ok(kind) if kind.is_dir() && !wanted => walk.skip_current_dir(),
                Ok(kind) if kind.is_dir() => listing.folders.push(path),
                Ok(kind) if kind.is_file() && wanted => listing.paths.push(path),
                _ => {}
            }
        }
        listing
    }
}

/// Whether a file or folder of this name is no part of a book: hidden, or an editor's or a merge's backup.
pub fn is_ignored(name: &str) -> bool {
    let is_backup = ["~", ".bak", ".orig", ".swp"].iter().any(|ending| name.ends_with(ending));
    name.starts_with('.') || is_backup || (name.starts_with('#') && name.ends_with('#'))
}

fn read_text(full: &Path, path: &str) -> Result<Arc<Source>, ReadError> {
    // Asked first, since opening a named pipe would wait for ever.
    let metadata = fs::metadata(full)?;
    if !metadata.is_file() {
        return Err(ReadError::refused("it is not a plain file"));
    }
    if metadata.len() > MAX_TEXT_BYTES {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    fs::File::open(full)?.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
    let not_text = |text: String, at: usize| ReadError::NotUtf8(Source::new(path, text).span(at..at + 1));
    let text = String::from_utf8(bytes).map_err(|error| {
        not_text(String::from_utf8_lossy(error.as_bytes()).into(), error.utf8_error().valid_up_to())
    })?;
    // Half of UTF-16's bytes are NUL, and a parser may take one for the end.
    match memchr::memchr(0, text.as_bytes()) {
        Some(at) => Err(not_text(text, at)),
        None => Ok(Source::new(path, normalise(text))),
    }
}

/// Drops a byte-order mark, and makes every line end LF.
pub fn normalise(mut text: String) -> String {
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    if memchr::memchr(b'\r', text.as_bytes()).is_some() {
        text = text.replace("\r\n", "\n").replace('\r', "\n");
    }
    text
}

impl ReadError {
    /// A file that could be read, and is not.
    pub fn refused(reason: impl Into<String>) -> Self {
        Self::Io(io::Error::other(reason.into()))
    }

    /// A file that would be published, but for what it holds.
    pub fn private_key() -> Self {
        Self::refused("it holds a private key, which is never published")
    }

    /// Reports the failure against the file itself.
    pub fn diagnostic(&self, path: &str) -> Diagnostic {
        let span = match self {
            Self::NotUtf8(span) => span.clone(),
            _ => Span::of_file(path),
        };
        Diagnostic::new(&rules::config::UNREADABLE_FILE, span, format!("cannot read `{path}`: {self}"))
    }
}

impl std::fmt::Display for ReadError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Missing => f.write_str("there is no such file"),
            Self::Outside => f.write_str("it lies outside the book"),
            Self::TooLarge => write!(f, "it is larger than {} MiB", MAX_TEXT_BYTES >> 20),
            Self::NotUtf8(_) => f.write_str("it is not UTF-8 text; save it as UTF-8"),
            Self::Io(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ReadError {}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Self::Missing,
            _ => Self::Io(error),
        }
    }
}

impl From<io::ErrorKind> for ReadError {
    fn from(kind: io::ErrorKind) -> Self {
        io::Error::from(kind).into()
    }
}

//! The files that the editor has open, their books, and what it has been told of them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use base::diagnostic::Diagnostic;
use base::files::{self, Files};
use base::source::Source;
use lsp_types::{CodeActionResponse, PublishDiagnosticsParams, Range, TextDocumentPositionParams, Uri};
use site::book::Book;

use super::place::Place;
use super::{findings, positions};
use crate::live::{Live, Use, Watcher};

/// The files that events have named, if those are all that may have changed.
pub(super) type Look = Option<BTreeSet<PathBuf>>;

pub(super) struct Workspace {
    usual_book: Option<PathBuf>,
    /// Asks for [`Workspace::look_at_disk`], and says whether anyone still listens.
    wake: Arc<dyn Fn(PathBuf, Look) -> bool + Send + Sync>,
    documents: BTreeMap<PathBuf, Document>,
    /// By their folders.
    books: BTreeMap<PathBuf, OpenBook>,
    /// The files whose books have yet to be given their text.
    edited: BTreeSet<PathBuf>,
    /// The files whose findings the editor waits for, changed or not.
    awaited: BTreeSet<PathBuf>,
    has_changed: bool,
    published: BTreeMap<PathBuf, Findings>,
}

struct Document {
    uri: Uri,
    version: i32,
    text: String,
    /// The folder of the book that holds it, or else of the usual one.
    root: Option<PathBuf>,
}

struct OpenBook {
    live: Live,
    /// Has its watcher wait again, with any new folders and the cost of a look.
    watch: Sender<(Option<BTreeSet<PathBuf>>, Duration)>,
}

/// Those of one file, with the folder that their paths start in.
#[derive(Default, PartialEq)]
struct Findings {
    root: PathBuf,
    all: Vec<Diagnostic>,
}

impl Workspace {
    pub(super) fn new(
        usual_book: Option<PathBuf>,
        wake: impl Fn(PathBuf, Look) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (documents, books, edited, awaited, has_changed, published) = Default::default();
        Self { usual_book, wake: Arc::new(wake), documents, books, edited, awaited, has_changed, published }
    }

    pub(super) fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        // A buffer that was never saved has no file, and can only be a job script.
        let file = Self::key(&uri);
        let known = self.documents.remove(&file).and_then(|old| old.root);
        let root = known
            .or_else(|| positions::file_of(&uri).and_then(|file| Book::find(&file)))
            .or_else(|| self.usual_book.clone());
        self.documents.insert(file.clone(), Document { uri, version, text, root });
        self.awaited.insert(file.clone());
        self.edited.insert(file);
    }

    pub(super) fn close(&mut self, uri: &Uri) {
        let file = Self::key(uri);
        self.edited.remove(&file);
        let root = self.documents.remove(&file).and_then(|document| document.root);
        if let Some((book, path)) = root.and_then(|root| self.books.get_mut(&root).zip(path_in(&root, &file))) {
            book.live.edit(path, None);
        }
        self.has_changed = true;
    }

    fn key(uri: &Uri) -> PathBuf {
        positions::file_of(uri).unwrap_or_else(|| uri.as_str().into())
    }

    /// Brings each book up to date with the editor's text.
    pub(super) fn take_edits(&mut self) {
        for file in std::mem::take(&mut self.edited) {
            self.has_changed = true;
            let Document { text, root: Some(root), .. } = &self.documents[&file] else { continue };
            match (self.books.get_mut(root), path_in(root, &file)) {
                (Some(book), Some(path)) => book.live.edit(path, Some(text.clone())),
                (None, path) if path.is_some() || is_job_script(&file, text) => {
                    let Ok(files) = Files::new(root) else { continue };
                    path.into_iter().for_each(|path| files.set_unsaved(path, Some(text.clone())));
                    self.books.insert(root.clone(), self.open(files));
                }
                _ => {}
            }
        }
    }

    fn open(&self, files: Files) -> OpenBook {
        let ((watch, orders), root, wake) = (channel(), files.root().to_owned(), Arc::clone(&self.wake));
        std::thread::spawn(move || {
            let mut watcher = Watcher::new(&root, false);
            orders.iter().all(|(folders, look)| wake(root.clone(), watcher.wait(|| folders, look)))
        });
        let mut book = OpenBook { live: Live::start(files, Use::Check), watch };
        book.keep_watching();
        book
    }

    pub(super) fn look_at_disk(&mut self, root: &Path, named: Look) {
        let Some(book) = self.books.get_mut(root) else { return };
        self.has_changed |= book.live.refresh_from(named).is_some();
        book.keep_watching();
    }

    /// The findings of each file that has been edited, or whose findings are not what the editor has.
    pub(super) fn new_findings(&mut self) -> Vec<PublishDiagnosticsParams> {
        self.take_edits();
        if !std::mem::take(&mut self.has_changed) {
            return Vec::new();
        }
        let now = self.findings();
        let changed =
            now.keys().chain(self.published.keys()).filter(|file| now.get(*file) != self.published.get(*file));
        // What is being typed comes first.
        let awaited = std::mem::take(&mut self.awaited);
        let others: BTreeSet<&PathBuf> = changed.filter(|file| !awaited.contains(*file)).collect();
        let message = |file: &PathBuf| {
            let shown = now
                .get(file)
                .map(|Findings { root, all }| all.iter().map(|problem| findings::shown(problem, root)).collect());
            let document = self.documents.get(file);
            let uri = document
                .map(|document| document.uri.clone())
                .or_else(|| positions::uri_of(file))
                .or_else(|| file.to_str()?.parse().ok())?;
            Some(PublishDiagnosticsParams::new(
                uri,
                shown.unwrap_or_default(),
                document.map(|document| document.version),
            ))
        };
        let messages = awaited.iter().chain(others).filter_map(message).collect();
        self.published = now;
        messages
    }

    fn findings(&self) -> BTreeMap<PathBuf, Findings> {
        let mut by_file = BTreeMap::<PathBuf, Findings>::new();
        let mut add = |file: PathBuf, root: &Path, problems: &[Diagnostic]| {
            by_file
                .entry(file)
                .or_insert_with(|| Findings { root: root.to_owned(), all: Vec::new() })
                .all
                .extend_from_slice(problems);
        };
        for (root, book) in &self.books {
            let mut all = book.live.site().diagnostics.clone();
            check::excuse_macros(&mut all);
            for own in all.chunk_by(|one, other| one.span.path() == other.span.path()) {
                add(root.join(own[0].span.path()), root, own);
            }
        }
        for (file, document) in self.documents.iter().filter(|(file, document)| self.is_loose_script(file, document)) {
            // As `sbatch` reads it, with any carriage returns.
            let script = Source::new(file.to_string_lossy(), document.text.as_str());
            let found = self.with_place(file, script, 0, |place| place.script_findings()).unwrap_or_default();
            add(file.clone(), document.root.as_deref().unwrap_or(Path::new("/")), &found);
        }
        by_file
    }

    /// A script that a page includes is judged as that page's example.
    fn is_loose_script(&self, file: &Path, Document { text, root, .. }: &Document) -> bool {
        let is_read = |root: &PathBuf| Some(self.books.get(root)?.live.reads(path_in(root, file)?));
        is_job_script(file, text) && root.as_ref().and_then(is_read) != Some(true)
    }

    fn with_place<T>(
        &self,
        file: &Path,
        source: Arc<Source>,
        offset: usize,
        answer: impl FnOnce(&Place) -> T,
    ) -> Option<T> {
        let document = self.documents.get(file)?;
        let site = document.root.as_ref().and_then(|root| self.books.get(root)).map(|book| book.live.site());
        Some(answer(&Place { site: site.as_deref(), source, offset, is_script: self.is_loose_script(file, document) }))
    }

    /// Answers a question about a position in an open file.
    pub(super) fn at<T>(&self, asked: &TextDocumentPositionParams, answer: fn(&Place) -> Option<T>) -> Option<T> {
        let file = Self::key(&asked.text_document.uri);
        let Document { text, root, .. } = self.documents.get(&file)?;
        let path = root.as_ref().and_then(|root| path_in(root, &file)).or(file.to_str())?;
        let source = Source::new(path, files::normalise(text.clone()));
        let offset = positions::offset(source.text(), asked.position);
        self.with_place(&file, source, offset, answer)?
    }

    pub(super) fn fixes(&self, uri: &Uri, range: Range) -> Option<CodeActionResponse> {
        let Findings { root, all } = self.findings().remove(&Self::key(uri)).unwrap_or_default();
        Some(all.iter().filter_map(|problem| findings::repair(problem, &root, (uri, range))).map(Into::into).collect())
    }
}

impl OpenBook {
    fn keep_watching(&mut self) {
        _ = self.watch.send((self.live.new_folders(), self.live.look));
    }
}

fn path_in<'a>(root: &Path, file: &'a Path) -> Option<&'a str> {
    file.strip_prefix(root).ok()?.to_str()
}

/// Editors send every shell script, and most are no jobs. Documents and data may only quote one.
fn is_job_script(file: &Path, text: &str) -> bool {
    let is_other =
        file.extension().is_some_and(|own| ["md", "markdown", "yaml", "yml", "toml"].iter().any(|kind| own == *kind));
    !is_other
        && text.len() as u64 <= check::MAX_SCRIPT_BYTES
        && text.lines().any(|line| line.trim_start().starts_with("#SBATCH"))
}

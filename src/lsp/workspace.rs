//! The files that the editor has open, their books, and what it has been told of them.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

use base::diagnostic::{self, Diagnostic};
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
    /// The files whose books have yet to be given their text. The editor waits for their findings, changed or not.
    edited: BTreeSet<PathBuf>,
    /// Whether a file has been closed, or has changed on the disk.
    has_changed: bool,
    /// The findings of the open job scripts that no page includes.
    scripts: BTreeMap<PathBuf, Vec<Diagnostic>>,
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
    /// The findings that the editor has, in order of place.
    findings: Vec<Diagnostic>,
    /// Has its watcher wait again, with any new folders and the cost of a look.
    watch: Sender<(Option<BTreeSet<PathBuf>>, Duration)>,
}

impl Workspace {
    pub(super) fn new(
        usual_book: Option<PathBuf>,
        wake: impl Fn(PathBuf, Look) -> bool + Send + Sync + 'static,
    ) -> Self {
        let (documents, books, edited, has_changed, scripts) = Default::default();
        Self { usual_book, wake: Arc::new(wake), documents, books, edited, has_changed, scripts }
    }

    pub(super) fn set_text(&mut self, uri: Uri, version: i32, text: String) {
        // A buffer that was never saved has no file, and can only be a job script.
        let file = Self::key(&uri);
        let known = self.documents.remove(&file).and_then(|old| old.root);
        let root = known
            .or_else(|| positions::file_of(&uri).and_then(|file| Book::find(&file)))
            .or_else(|| self.usual_book.clone());
        self.documents.insert(file.clone(), Document { uri, version, text, root });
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
    fn take_edits(&mut self, edited: &BTreeSet<PathBuf>) {
        for file in edited {
            let Document { text, root: Some(root), .. } = &self.documents[file] else { continue };
            match (self.books.get_mut(root), path_in(root, file)) {
                (Some(book), Some(path)) => book.live.edit(path, Some(text.clone())),
                (None, path) if path.is_some() || is_job_script(file, text) => {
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
        let mut book = OpenBook { live: Live::start(files, Use::Check), findings: Vec::new(), watch };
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
        let edited = std::mem::take(&mut self.edited);
        if !std::mem::take(&mut self.has_changed) && edited.is_empty() {
            return Vec::new();
        }
        self.take_edits(&edited);
        let mut changed = self.judge_scripts();
        for (root, book) in &mut self.books {
            changed.extend(book.take_findings().into_iter().map(|path| root.join(path)));
        }
        // What is being typed comes first.
        edited.iter().chain(changed.difference(&edited)).filter_map(|file| self.message_on(file)).collect()
    }

    fn message_on(&self, file: &Path) -> Option<PublishDiagnosticsParams> {
        let document = self.documents.get(file);
        let uri = document
            .map(|document| document.uri.clone())
            .or_else(|| positions::uri_of(file))
            .or_else(|| file.to_str()?.parse().ok())?;
        let shown = self.findings_in(file).into_iter().map(|(problem, root)| findings::shown(problem, root));
        Some(PublishDiagnosticsParams::new(uri, shown.collect(), document.map(|document| document.version)))
    }

    /// Each with the folder that its paths start in.
    fn findings_in(&self, file: &Path) -> Vec<(&Diagnostic, &Path)> {
        let of_books = self.books.iter().filter_map(|(root, OpenBook { findings, .. })| {
            Some((&findings[diagnostic::range_of(path_in(root, file)?, findings)], root.as_path()))
        });
        let root = self.documents.get(file).and_then(|document| document.root.as_deref()).unwrap_or(Path::new("/"));
        let of_script = self.scripts.get(file).map(|found| (found.as_slice(), root));
        of_books.chain(of_script).flat_map(|(found, root)| found.iter().map(move |problem| (problem, root))).collect()
    }

    /// Gives those whose findings have changed.
    fn judge_scripts(&mut self) -> BTreeSet<PathBuf> {
        let judge = |(file, document): (&PathBuf, &Document)| {
            // As `sbatch` reads it, with any carriage returns.
            let script = Source::new(file.to_string_lossy(), document.text.as_str());
            (file.clone(), self.with_place(file, script, 0, |place| place.script_findings()).unwrap_or_default())
        };
        let now =
            self.documents.iter().filter(|(file, document)| self.is_loose_script(file, document)).map(judge).collect();
        let (before, now) = (std::mem::replace(&mut self.scripts, now), &self.scripts);
        now.keys().chain(before.keys()).filter(|file| now.get(*file) != before.get(*file)).cloned().collect()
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
        let found = self.findings_in(&Self::key(uri)).into_iter();
        Some(
            found.filter_map(|(problem, root)| findings::repair(problem, root, (uri, range))).map(Into::into).collect(),
        )
    }
}

impl OpenBook {
    /// Takes the site's findings, and gives the files in which they have changed.
    fn take_findings(&mut self) -> Vec<String> {
        let (site, before) = (self.live.site(), &self.findings);
        let mut now = Cow::Borrowed(site.diagnostics.as_slice());
        if check::has_macros_to_excuse(&now) {
            check::excuse_macros(now.to_mut());
        }
        let (gone, come) = diagnostic::unlike_parts(before, &now);
        let unlike = before[gone.clone()].iter().chain(&now[come.clone()]);
        let files = BTreeSet::from_iter(unlike.map(|problem| problem.span.path()));
        let differs = |file: &&str| before[diagnostic::range_of(file, before)] != now[diagnostic::range_of(file, &now)];
        let changed = files.into_iter().filter(differs).map(str::to_owned).collect();
        self.findings.splice(gone, now[come].iter().cloned());
        changed
    }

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

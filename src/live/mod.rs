//! A site that is kept equal to a clean build by rebuilding only what each change affects. The preview and the language
//! server both stand on it.
//!
//! File events only say when and where to look first. What has changed is always found by comparing a [`snapshot`] of the
//! files with the last one, and all of them are looked at every few seconds, so a lost event only delays a change.

mod reuse;
mod snapshot;
mod watch;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};
use std::time::{Duration, Instant, SystemTime};

use base::diagnostic::Diagnostic;
use base::files::{Files, Requests, is_below};
use base::history;
use base::rules::config::UNREADABLE_FILE;
use base::source::Span;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use site::Site;
use site::book::Book;
use site::page::Page;
use site::publication::Audience;
use site::render::Purpose;
use site::routes::Target;

use self::reuse::BookChange;
use self::snapshot::{Changes, Snapshot};
pub use self::watch::Watcher;

/// How long an editor is given to finish saving a file that has vanished or is empty.
const SAVE_GRACE: Duration = Duration::from_millis(40);

/// What a site is kept current for.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// To be shown to its author, with the drafts.
    Preview,
    /// For its faults alone, which are those that `check` finds.
    Check,
}

/// A book, its current site, and what is known of its files.
pub struct Live {
    files: Files,
    used_for: Use,
    /// What loading the book asked for.
    book_needs: Requests,
    /// That, and what the pages asked for.
    all_needs: Requests,
    /// For each file that pages read besides their own, their places in the book's routes.
    readers: FxHashMap<String, Vec<usize>>,
    snapshot: Snapshot,
    site: SharedSite,
    /// Whether some of the site's faults come from laying it out.
    has_layout_faults: bool,
    /// Whether there may be other folders to watch than [`Live::new_folders`] last gave.
    has_new_folders: bool,
    /// What the last look at every file cost.
    pub look: Duration,
}

/// A site that others may read between its revisions.
#[derive(Clone)]
pub struct SharedSite(Arc<RwLock<Site>>);

impl SharedSite {
    fn new(site: Site) -> Self {
        Self(Arc::new(RwLock::new(site)))
    }

    /// The site, which does not change until this is dropped.
    pub fn read(&self) -> RwLockReadGuard<'_, Site> {
        self.0.read().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What a refresh did.
#[derive(Debug, Default)]
pub struct Update {
    /// The files that had changed.
    pub changed: BTreeSet<String>,
    /// How many pages were built again.
    pub rebuilt: usize,
}

impl Use {
    fn audience(self) -> Audience {
        if self == Self::Preview { Audience::Author } else { Audience::Readers }
    }

    fn purpose(self) -> Purpose {
        if self == Self::Preview { Purpose::Publish } else { Purpose::Check }
    }
}

impl Live {
    /// Builds the whole book, errors or not.
    pub fn start(files: Files, used_for: Use) -> Self {
        let started = SystemTime::now();
        let (mut book, mut book_needs) = load(&files, None);
        let all_needs = book_needs.clone();
        let (snapshot, _) = Snapshot::default().retake(&files, &all_needs);
        // A file must be looked at before it is read, unless it has not changed in between.
        if snapshot.has_change_since(&files, started) {
            (book, book_needs) = load(&files, None);
        }
        let site = SharedSite::new(Site::build_for(used_for.audience(), book, used_for.purpose()));
        let (readers, has_layout_faults, look) = Default::default();
        let has_new_folders = true;
        let mut live = Self {
            files,
            used_for,
            book_needs,
            all_needs,
            readers,
            snapshot,
            site,
            has_layout_faults,
            has_new_folders,
            look,
        };
        live.check_layout(None);
        if !live.note_needs(started) {
            live.refresh();
        }
        live
    }

    /// The site as a clean build would give it, with its diagnostics.
    pub fn site(&self) -> RwLockReadGuard<'_, Site> {
        self.site.read()
    }

    /// The same for other threads, unless a fault in the settings, data or theme puts every page in doubt.
    pub fn sound_site(&self) -> Option<SharedSite> {
        let site = self.site();
        let at_own_level = |problem: &Diagnostic| site.book.config.apply_rules(problem.span.path(), problem.clone());
        let is_broken = site.book.diagnostics.iter().filter_map(at_own_level).any(|problem| problem.is_error());
        (!is_broken && !self.has_layout_faults).then(|| self.shared_site())
    }

    /// The site for other threads, whatever its faults. It may follow later changes, or stay as it is.
    pub fn shared_site(&self) -> SharedSite {
        self.site.clone()
    }

    /// Whether the site takes anything from a file.
    pub fn reads(&self, path: &str) -> bool {
        let is_page = matches!(self.site().book.routes.at_source(path), Some(Target::Page(_)));
        is_page || self.all_needs.files.contains(path)
    }

    /// Takes an editor's text in place of a file's, or with `None` the file's own again.
    pub fn edit(&mut self, path: &str, text: Option<String>) {
        let (started, was_known) = (SystemTime::now(), self.files.locate(path).is_ok());
        self.files.set_unsaved(path, text);
        let paths = BTreeSet::from([path.to_owned()]);
        let came_or_went = if self.files.locate(path).is_ok() == was_known { BTreeSet::new() } else { paths.clone() };
        let (_, has_same_needs) = self.rebuild(&Changes { paths, came_or_went, may_be_mid_save: false });
        if !has_same_needs && !self.note_needs(started) {
            self.refresh();
        }
    }

    /// The folders in which a change could matter, unless only files have been edited since it last gave them.
    pub fn new_folders(&mut self) -> Option<BTreeSet<PathBuf>> {
        std::mem::take(&mut self.has_new_folders).then(|| self.snapshot.folders_to_watch(&self.files))
    }

    /// Looks at the files, and rebuilds what their changes affect. `None` if nothing has changed.
    pub fn refresh(&mut self) -> Option<Update> {
        self.refresh_from(None)
    }

    /// The same, but if the `named` files have only been edited, it looks at no others.
    pub fn refresh_from(&mut self, mut named: Option<BTreeSet<PathBuf>>) -> Option<Update> {
        let mut update = Update::default();
        loop {
            let started = SystemTime::now();
            let edited = named.take().and_then(|named| self.snapshot.retake_edited(&self.files, &named));
            let mut changes = edited.unwrap_or_else(|| self.look_at_all());
            if changes.paths.is_empty() {
                break;
            }
            let (rebuilt, has_same_needs) = self.rebuild(&changes);
            update.rebuilt += rebuilt;
            update.changed.append(&mut changes.paths);
            if has_same_needs || self.note_needs(started) {
                break;
            }
        }
        (!update.changed.is_empty()).then_some(update)
    }

    fn look_at_all(&mut self) -> Changes {
        let timer = Instant::now();
        let (mut snapshot, mut changes) = self.snapshot.retake(&self.files, &self.all_needs);
        self.look = timer.elapsed();
        if changes.may_be_mid_save {
            std::thread::sleep(SAVE_GRACE);
            (snapshot, changes) = self.snapshot.retake(&self.files, &self.all_needs);
        }
        (self.snapshot, self.has_new_folders) = (snapshot, true);
        changes
    }

    /// Says whether everything that the site was built from is known to be as it was read.
    fn note_needs(&mut self, started: SystemTime) -> bool {
        self.has_new_folders = true;
        self.readers.clear();
        for (index, page) in self.site.read().built.iter().enumerate() {
            page.reads.iter().for_each(|path| self.readers.entry(path.clone()).or_default().push(index));
        }
        let old_folders = std::mem::replace(&mut self.all_needs, self.book_needs.clone()).folders;
        self.all_needs.files.extend(self.readers.keys().cloned());
        self.snapshot.adopt(&self.files, &self.all_needs, started) && old_folders == self.all_needs.folders
    }

    /// Gives the number of pages built, and whether the site certainly asks for the same files as before.
    fn rebuild(&mut self, changes: &Changes) -> (usize, bool) {
        let (mut change, book) = (BookChange::default(), Arc::clone(&self.site().book));
        for path in &changes.paths {
            let by_name = self.book_needs.files.contains(path);
            if by_name || self.book_needs.folders.iter().any(|folder| is_below(path, folder) && !path.ends_with('/')) {
                change.add(path, by_name, changes, &book);
            }
        }
        if change.is_any() { (self.rebuild_book(&change, changes), false) } else { self.rebuild_pages(book, changes) }
    }

    fn rebuild_book(&mut self, change: &BookChange, changes: &Changes) -> usize {
        let (shared, book) = (self.shared_site(), Arc::clone(&self.site().book));
        let (book, needs) = load(&self.files, (!change.history).then_some(&book));
        let (old, purpose) = (shared.read(), self.used_for.purpose());
        let page = |route| match change.kept(route, &old, &book, changes) {
            Some(kept) => (Arc::clone(kept), 0),
            None => (Arc::new(Page::build(&book, route, purpose)), 1),
        };
        let (pages, built): (Vec<_>, Vec<usize>) = book.routes.pages.par_iter().map(page).unzip();
        (self.site, self.book_needs) =
            (SharedSite::new(Site::assemble(self.used_for.audience(), book, pages, None)), needs);
        self.check_layout(None);
        built.into_iter().sum()
    }

    /// Only pages and the files that they read have changed.
    fn rebuild_pages(&mut self, book: Arc<Book>, changes: &Changes) -> (usize, bool) {
        let own =
            |path: &String| if let Target::Page(index) = book.routes.at_source(path)? { Some(index) } else { None };
        let readers = changes.paths.iter().filter_map(|path| self.readers.get(path)).flatten().copied();
        let stale = BTreeSet::from_iter(changes.paths.iter().filter_map(own).chain(readers));
        let purpose = self.used_for.purpose();
        let build = |index: &usize| (*index, Arc::new(Page::build(&book, &book.routes.pages[*index], purpose)));
        let edited: Vec<_> =
            if stale.len() > 1 { stale.par_iter().map(build).collect() } else { stale.iter().map(build).collect() };

        let shared = self.shared_site();
        let mut site = shared.0.write().unwrap_or_else(PoisonError::into_inner);
        let has_same_needs = edited.iter().all(|(index, page)| page.reads == site.built[*index].reads);
        let has_same_navigation = !book.routes.summary.as_ref().is_some_and(|summary| changes.paths.contains(summary))
            && edited.iter().all(|(index, page)| page.title == site.built[*index].title);
        let is_revised = has_same_navigation && !self.has_layout_faults && site.revise(&edited);
        drop(site);
        if !is_revised {
            let old = shared.read();
            let mut pages = old.built.clone();
            edited.into_iter().for_each(|(index, page)| pages[index] = page);
            self.site = SharedSite::new(Site::assemble(
                self.used_for.audience(),
                book,
                pages,
                has_same_navigation.then_some(&old),
            ));
        }
        self.check_layout(is_revised.then_some(&stale));
        (stale.len(), has_same_needs)
    }

    /// Adds the faults of laying the site out. It had none before the pages at these places were `revised`.
    fn check_layout(&mut self, revised: Option<&BTreeSet<usize>>) {
        let mut site = self.site.0.write().unwrap_or_else(PoisonError::into_inner);
        let before = site.diagnostics.len();
        let fails = |own: &usize| match site.routes.at_source(&site.book.routes.pages[*own].source) {
            Some(Target::Page(index)) => site.layout_fault(index).is_some(),
            _ => false,
        };
        match self.used_for {
            Use::Check if revised.is_some_and(|revised| !revised.iter().any(fails)) => {}
            Use::Check => site.check_layout(),
            // One page finds most faults of a theme; a request reports any other.
            Use::Preview => {
                let fault = site.pages.first().and_then(|_| site.layout_fault(0));
                site.diagnostics.extend(fault);
            }
        }
        self.has_layout_faults = site.diagnostics.len() > before;
    }
}

/// Loads the book, with the history of `earlier` if that is given.
fn load(files: &Files, earlier: Option<&Book>) -> (Arc<Book>, Requests) {
    let (mut book, mut needs) = files.record(Book::load);
    book.files = files.clone();
    if let Some(earlier) = earlier {
        book.keep_history_of(earlier);
    }
    // Without its settings, the whole folder would be taken for content.
    if !Book::is_in(files.root()) {
        let message = "the book's settings are gone: there is no book.toml, mkdocs.yml or zensical.toml";
        book.diagnostics.push(Diagnostic::new(&UNREADABLE_FILE, Span::of_file(site::config::FILE), message));
    }
    needs.files.extend(history::log_of(files.root()));
    (Arc::new(book), needs)
}

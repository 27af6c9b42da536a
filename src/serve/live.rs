//! A site that is kept equal to a clean build by rebuilding only what each change affects.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant, SystemTime};

use base::diagnostic::Diagnostic;
use base::files::{Files, Requests, is_below};
use base::history;
use rayon::prelude::*;
use site::book::Book;
use site::output::Output;
use site::page::Page;
use site::publication::Audience;
use site::render::Purpose;
use site::routes::Route;
use site::{Site, search};

use super::reuse::{BookChange, page_at, untouched};
use super::snapshot::{Changes, Snapshot};

/// How long an editor is given to finish saving a file that has vanished or is empty.
const SAVE_GRACE: Duration = Duration::from_millis(40);

/// A book, its current site, and what is known of its files.
pub struct Live {
    files: Files,
    /// What loading the book asked for.
    book_needs: Requests,
    /// That, and what the pages asked for.
    all_needs: Requests,
    snapshot: Snapshot,
    site: Arc<Site>,
    /// The last site whose book loaded cleanly, with each page as it was when it last had no error.
    shown: Arc<Preview>,
    /// Whether there may be other folders to watch than [`Live::new_folders`] last gave.
    has_new_folders: bool,
    /// What the last look at every file cost.
    pub look: Duration,
}

/// What the browser is shown.
pub struct Preview {
    /// The site.
    pub site: Arc<Site>,
    outputs: OnceLock<BTreeMap<String, Output>>,
}

/// What a refresh did.
#[derive(Debug, Default)]
pub struct Update {
    /// The files that had changed.
    pub changed: BTreeSet<String>,
    /// How many pages were built again.
    pub rebuilt: usize,
}

impl Live {
    /// Builds the whole book, errors or not.
    pub fn start(files: Files) -> Self {
        let started = SystemTime::now();
        // The first load only finds out what to look at: a file must be looked at before it is read.
        let (_, all_needs) = load(&files, None);
        let (snapshot, _) = Snapshot::default().retake(&files, &all_needs);
        let (book, book_needs) = load(&files, None);
        let site = Arc::new(with_layout_checked(Site::build_for(Audience::Author, book, Purpose::Publish)));
        let shown = Preview::of(Arc::clone(&site));
        let mut live =
            Self { files, book_needs, all_needs, snapshot, site, shown, has_new_folders: true, look: Duration::ZERO };
        if !live.note_needs(started) {
            live.refresh();
        }
        live
    }

    /// The site as a clean build would give it, with its diagnostics.
    pub fn site(&self) -> &Arc<Site> {
        &self.site
    }

    /// The site to serve. With no errors it is [`Live::site`]; a page with one stays as it last was without.
    pub fn preview(&self) -> Arc<Preview> {
        Arc::clone(&self.shown)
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
        let old_folders = std::mem::replace(&mut self.all_needs, self.book_needs.clone()).folders;
        self.all_needs.files.extend(self.site.built.iter().flat_map(|page| &page.reads).cloned());
        self.snapshot.adopt(&self.files, &self.all_needs, started) && old_folders == self.all_needs.folders
    }

    /// Gives the number of pages built, and whether the site certainly asks for the same files as before.
    fn rebuild(&mut self, changes: &Changes) -> (usize, bool) {
        let old = Arc::clone(&self.site);
        let mut change = BookChange::default();
        for path in &changes.paths {
            let by_name = self.book_needs.files.contains(path);
            if by_name || self.book_needs.folders.iter().any(|folder| is_below(path, folder) && !path.ends_with('/')) {
                change.add(path, by_name, changes, &old.book);
            }
        }
        let mut book = Arc::clone(&old.book);
        if change.is_any() {
            (book, self.book_needs) = load(&self.files, (!change.history).then_some(&old.book));
        }
        let routes = &book.routes.pages;
        let kept: Vec<_> = match change.is_any() {
            true => routes.par_iter().map(|route| change.kept(route, &old, &book, changes)).collect(),
            false => routes.iter().zip(&old.built).map(|(route, page)| untouched(page, route, changes)).collect(),
        };
        let stale: Vec<usize> = (0..routes.len()).filter(|index| kept[*index].is_none()).collect();
        let build = |index: &usize| Arc::new(Page::build(&book, &routes[*index], Purpose::Publish));
        let mut built = stale.par_iter().map(build).collect::<Vec<_>>().into_iter();
        let pages: Vec<_> = kept.into_iter().filter_map(|kept| kept.cloned().or_else(|| built.next())).collect();
        let has_same_needs =
            !change.is_any() && stale.iter().all(|index| pages[*index].reads == old.built[*index].reads);
        let has_same_navigation = !change.is_any()
            && !book.routes.summary.as_ref().is_some_and(|summary| changes.paths.contains(summary))
            && have_same_titles(&pages, &old.built);
        let site = Site::assemble(Audience::Author, book, pages, has_same_navigation.then_some(&old));
        self.site = Arc::new(with_layout_checked(site));
        self.update_preview();
        (stale.len(), has_same_needs)
    }

    fn update_preview(&mut self) {
        let (site, last) = (&self.site, &self.shown.site);
        if !site.has_errors() {
            self.shown = Preview::of(Arc::clone(site));
        } else if !is_unusable(site) || is_unusable(last) {
            let last_good = |(page, route): (&Arc<Page>, &Route)| {
                if !has_error(&page.diagnostics, Some(route), &site.book) {
                    return Arc::clone(page);
                }
                let good = page_at(last, route).filter(|old| !has_error(&old.diagnostics, Some(route), &last.book));
                Arc::clone(good.unwrap_or(page))
            };
            let pages: Vec<_> = site.built.iter().zip(&site.book.routes.pages).map(last_good).collect();
            let same_order = have_same_titles(&pages, &site.built).then_some(&**site);
            self.shown =
                Preview::of(Arc::new(Site::assemble(Audience::Author, Arc::clone(&site.book), pages, same_order)));
        }
    }
}

impl Preview {
    fn of(site: Arc<Site>) -> Arc<Self> {
        Arc::new(Self { site, outputs: OnceLock::new() })
    }

    /// The file of the site at this path. A page is found without listing the whole site or indexing it.
    pub fn output(&self, path: &str) -> Option<Output> {
        let routes = &self.site.routes;
        let content = routes.at_address(path).filter(|target| routes.get(*target).output() == path);
        let generated = || self.outputs.get_or_init(|| self.site.outputs_but_search()).get(path).copied();
        let search =
            || (is_below(path, search::FOLDER) && self.site.search().contains_key(path)).then_some(Output::Search);
        content.map(Output::Content).or_else(generated).or_else(search)
    }
}

/// Of a page, the navigation knows only its title.
fn have_same_titles(new: &[Arc<Page>], old: &[Arc<Page>]) -> bool {
    new.iter().zip(old).all(|(new, old)| Arc::ptr_eq(new, old) || new.title == old.title)
}

/// Loads the book, with the history of `earlier` if that is given.
fn load(files: &Files, earlier: Option<&Book>) -> (Arc<Book>, Requests) {
    let (mut book, mut needs) = files.record(Book::load);
    book.files = files.clone();
    if let Some(earlier) = earlier {
        book.keep_history_of(earlier);
    }
    needs.files.extend(history::log_of(files.root()));
    (Arc::new(book), needs)
}

/// One page is laid out, which finds most faults of a theme; a request reports any other.
fn with_layout_checked(mut site: Site) -> Site {
    if !site.pages.is_empty() {
        site.diagnostics.extend(site.layout_fault(0));
    }
    site
}

/// Whether a fault in the settings, data or theme puts every page in doubt.
fn is_unusable(site: &Site) -> bool {
    has_error(&site.book.diagnostics, None, &site.book) || (!site.pages.is_empty() && site.layout_fault(0).is_some())
}

fn has_error(diagnostics: &[Diagnostic], page: Option<&Route>, book: &Book) -> bool {
    diagnostics.iter().any(|problem| {
        let file = page.map_or(problem.span.path(), |page| &page.source);
        book.config.apply_rules(file, problem.clone()).is_some_and(|problem| problem.is_error())
    })
}

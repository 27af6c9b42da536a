//! A whole book, built: its pages, their navigation, and every fault.

mod faults;
mod revision;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use base::diagnostic::Diagnostic;
use base::files;
use base::progress::Progress;
use rayon::prelude::*;

use self::faults::Faults;
use crate::book::Book;
use crate::cross_links::{self, Feeds, References};
use crate::navigation::Navigation;
use crate::page::Page;
use crate::publication::{Audience, Publication};
use crate::render::Purpose;
use crate::routes::{Output, Routes};
use crate::search;

/// The result of every phase short of laying out and writing.
pub struct Site {
    /// What it was built from.
    pub book: Arc<Book>,
    /// Every page of the book, published or not, in the order of the book's routes.
    pub built: Vec<Arc<Page>>,
    /// What it leaves out of the book.
    pub publication: Publication,
    /// The book's routes without those files.
    pub routes: Arc<Routes>,
    /// In the order of `routes`.
    pub pages: Vec<Arc<Page>>,
    /// The order of the pages.
    pub navigation: Arc<Navigation>,
    /// Where references across pages lead.
    pub references: References,
    /// The posts that its lists of news show.
    pub feeds: Feeds,
    /// Every fault, at the severity that the book gives it, in order of place.
    pub diagnostics: Vec<Diagnostic>,
    /// What those are gathered from.
    faults: Faults,
    /// Filled on the first [revision](Site::revise) that changes a page's anchors.
    linkers: OnceLock<revision::Linkers>,
    search: OnceLock<search::Index>,
    /// What the last index was made from. It outlasts an edit, as the index does not.
    inversion: Arc<Mutex<search::Inversion>>,
    /// [`Site::outputs_but_search`], once a preview has asked for a file that is no page.
    pub(crate) listed_outputs: OnceLock<BTreeMap<String, Output>>,
    /// For each entry of the navigation.
    pub(crate) entry_values: Arc<[EntryValues]>,
}

/// What layouts are given for one entry of the navigation. Many pages show each, so it is made once.
#[derive(Default)]
pub(crate) struct EntryValues {
    /// Its item in the sidebar of any page that it does not lead to.
    pub(crate) sidebar_item: OnceLock<tera::Value>,
    /// Its title and address.
    pub(crate) link: OnceLock<tera::Value>,
}

impl Site {
    /// Builds the site for readers. A check gets one warning for each macro that cannot be expanded.
    pub fn build(book: Arc<Book>, purpose: Purpose) -> Self {
        let mut site = Self::build_for(Audience::Readers, book, purpose);
        if purpose == Purpose::Check {
            check::excuse_macros(&mut site.diagnostics);
        }
        site
    }

    /// Builds every page, in parallel.
    pub fn build_for(audience: Audience, book: Arc<Book>, purpose: Purpose) -> Self {
        let pages = std::thread::scope(|scope| {
            // git runs meanwhile, so that the layouts need not wait for it.
            scope.spawn(|| (purpose == Purpose::Publish).then(|| book.history()));
            let progress = Progress::new("Building pages", book.routes.pages.len());
            book.routes
                .pages
                .par_iter()
                .map(|route| progress.step(Arc::new(Page::build(&book, route, purpose))))
                .collect()
        });
        Self::assemble(audience, book, pages, None)
    }

    /// Does the work that needs every page: what is published, links to anchors, and the navigation.
    /// `same_order` is an earlier site of this book with the same titles, whose navigation may still hold.
    pub fn assemble(audience: Audience, book: Arc<Book>, built: Vec<Arc<Page>>, same_order: Option<&Self>) -> Self {
        let mut general = book.diagnostics.clone();
        let publication = Publication::choose(&book, &built, audience, &mut general);
        let same_order = same_order.filter(|earlier| earlier.publication.left_out == publication.left_out);
        let is_left_out = |source: &str| publication.left_out.contains_key(source);
        let routes = match same_order {
            Some(earlier) => Arc::clone(&earlier.routes),
            None if publication.left_out.is_empty() => Arc::clone(&book.routes),
            None => Arc::new(book.routes.without(is_left_out)),
        };
        let published = built.iter().zip(&book.routes.pages).filter(|(_, route)| !is_left_out(&route.source));
        let pages: Vec<_> = published.map(|(page, _)| Arc::clone(page)).collect();

        // The one fault of a page that is left out that its author must hear of: it may be left out by mistake.
        let faults = built.iter().flat_map(|page| &page.diagnostics);
        general.extend(faults.filter(|problem| *problem.rule == base::rules::markup::DRAFT).cloned());

        general.extend(cross_links::anchor_links(&book.links.anchor_links, &pages, &routes, book.conventions.kind));
        let references = References::settle(&pages);
        let feeds = Feeds::gather(&book.conventions.news, &routes, &pages, &mut general);
        let faults_of = |index: usize| faults_of_page(index, &book, &routes, &pages, &references);
        let (navigation, page_faults) = rayon::join(
            || {
                same_order.map_or_else(
                    || Arc::new(Navigation::build(&book, &routes, &pages)),
                    |earlier| Arc::clone(&earlier.navigation),
                )
            },
            || (0..pages.len()).into_par_iter().map(faults_of).collect(),
        );
        general.extend(navigation.diagnostics.iter().cloned());
        let at_own_level = |problem: Diagnostic| book.config.apply_rules(problem.span.clone().path(), problem);
        let faults = Faults::new(page_faults, general.into_iter().filter_map(at_own_level).collect());
        let entry_values = match same_order {
            Some(earlier) => Arc::clone(&earlier.entry_values),
            None => navigation.entries.iter().map(|_| EntryValues::default()).collect(),
        };
        let (diagnostics, linkers, search, listed_outputs) = Default::default();
        let mut site = Self {
            book,
            built,
            publication,
            routes,
            pages,
            navigation,
            references,
            feeds,
            diagnostics,
            faults,
            linkers,
            search,
            inversion: same_order.map(|earlier| Arc::clone(&earlier.inversion)).unwrap_or_default(),
            listed_outputs,
            entry_values,
        };
        site.gather_faults();
        site
    }

    fn gather_faults(&mut self) {
        self.diagnostics = self.faults.all();
        if self.folds_site_options() {
            check::fold_site_options(&mut self.diagnostics);
        }
    }

    fn folds_site_options(&self) -> bool {
        self.book.database.clusters.is_empty()
    }

    /// Whether a fault stops the site from being published.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// A page's own title, else its name in the navigation, else its file's.
    pub fn title(&self, page: usize) -> String {
        let listed = || self.navigation.entry_of(page).map(|entry| self.navigation.entries[entry].title.clone());
        let own = &self.pages[page];
        own.title.clone().or_else(listed).unwrap_or_else(|| own.title_or_name(&self.routes.pages[page]))
    }

    /// The date of the last commit to a page or to a file that it reads.
    pub fn last_changed(&self, page: usize) -> Option<&str> {
        self.book.history().latest(self.pages[page].reads.iter().chain([&self.routes.pages[page].source]))
    }

    fn searchable(&self) -> Vec<search::Entry<'_>> {
        let entry = |number: usize| {
            let text = self.pages[number].search.as_ref()?;
            let trail = self.navigation.ancestors(number).map(|entry| entry.title.as_str()).collect();
            let (url, is_news) = (self.routes.pages[number].url(), self.feeds.of_post(number).is_some());
            let target = |link: &str| match self.references.owner(link, &self.pages[number]) {
                Some(owner) => (owner != number).then(|| self.routes.pages[owner].url()),
                None => files::join(files::parent(&url), link.split(['#', '?']).next()?),
            };
            let links = text.links.iter().filter_map(|(link, words)| Some((target(link)?, words.as_str()))).collect();
            Some(search::Entry { url, title: self.title(number), trail, is_news, links, text })
        };
        (0..self.pages.len()).into_par_iter().filter_map(entry).collect()
    }

    /// The search index, built on first use. That use must not come from one of rayon's threads.
    pub fn search(&self) -> &search::Index {
        let inversion = || self.inversion.lock().unwrap_or_else(PoisonError::into_inner);
        self.search.get_or_init(|| match self.book.config.theme.has_search() {
            true => search::index(&self.searchable(), &self.book.config.search.groups(), &mut inversion()),
            false => search::Index::new(),
        })
    }
}

/// A page's own faults and those of its links to other pages, at the severities that the book gives them.
fn faults_of_page(
    index: usize,
    book: &Book,
    routes: &Routes,
    pages: &[Arc<Page>],
    references: &References,
) -> Vec<Diagnostic> {
    let page = &pages[index];
    let of_anchors = cross_links::anchor_links(&page.anchor_links, pages, routes, book.conventions.kind);
    let found = page.diagnostics.iter().cloned().chain(of_anchors).chain(references.faults(page, pages));
    found.filter_map(|problem| book.config.apply_rules(&routes.pages[index].source, problem)).collect()
}

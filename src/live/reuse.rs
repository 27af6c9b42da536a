//! Which pages of the last site a change leaves as they are. In doubt, a page is built again.

use std::sync::Arc;

use base::files::is_below;
use site::Site;
use site::book::Book;
use site::page::{Page, Standing};
use site::routes::{Route, Target};

use super::snapshot::Changes;

/// What has changed in the [`Book`], and not only in pages and the files that they read.
#[derive(Default)]
pub(super) struct BookChange {
    data: bool,
    /// A page or asset has come or gone, or may have gained or lost a hold.
    routes: bool,
    /// The repository has a new commit.
    pub(super) history: bool,
    /// Settings, theme or components, which bear on every page.
    other: bool,
}

impl BookChange {
    /// Adds a changed file that loading the book had asked for, by name or through its folder.
    pub(super) fn add(&mut self, path: &str, by_name: bool, changes: &Changes, book: &Book) {
        if path.ends_with(base::history::LOG) {
            self.history = true;
        } else if is_below(path, "data") && [".yaml", ".yml"].iter().any(|ending| path.ends_with(ending)) {
            self.data = true;
        } else if by_name || ["themes", "components"].iter().any(|folder| is_below(path, folder)) {
            self.other = true;
        } else if book.routes.is_content(path) {
            let is_page = matches!(book.routes.at_source(path), Some(Target::Page(_)));
            self.routes |= !is_page || changes.came_or_went.contains(path);
        } else {
            self.other |= !is_below(path, "data") || changes.came_or_went.contains(path);
        }
    }

    pub(super) fn is_any(&self) -> bool {
        self.data || self.routes || self.history || self.other
    }

    /// The last site's page for `route`, if building it for `book` would give the same.
    pub(super) fn kept<'s>(
        &self,
        route: &Route,
        last: &'s Site,
        book: &Book,
        changes: &Changes,
    ) -> Option<&'s Arc<Page>> {
        untouched(page_at(last, route)?, route, changes).filter(|page| {
            !self.other
                && (!self.routes || links_hold(page, &last.book, book))
                && (!self.data || verdicts_hold(page, &last.book, book))
        })
    }
}

/// The page, if neither its own file nor one that it read has changed.
fn untouched<'s>(page: &'s Arc<Page>, route: &Route, changes: &Changes) -> Option<&'s Arc<Page>> {
    std::iter::once(&route.source).chain(&page.reads).all(|path| !changes.paths.contains(path)).then_some(page)
}

fn page_at<'s>(site: &'s Site, route: &Route) -> Option<&'s Arc<Page>> {
    match site.book.routes.at_source(&route.source)? {
        Target::Page(index) if site.book.routes.pages[index] == *route => Some(&site.built[index]),
        _ => None,
    }
}

fn links_hold(page: &Page, old: &Book, new: &Book) -> bool {
    let route = |book: &Book, source: &str| book.routes.at_source(source).map(|target| book.routes.get(target).clone());
    let stands = |source: &String| route(old, source) == route(new, source);
    old.links.mermaid == new.links.mermaid
        && page.basis.has_plain_links
        && page.links.iter().all(|link| stands(&link.file))
}

/// A page that shows no data still has examples and typed facts, which are judged again: far less work than building it.
fn verdicts_hold(page: &Page, old: &Book, new: &Book) -> bool {
    let is_as_before =
        |(example, before): (_, &Standing)| Standing::of(check::judge(example, &new.database), new) == *before;
    let is_sound = |book: &Book| !book.database.is_broken();
    (is_sound(old) && is_sound(new) && old.database.clusters.keys().eq(new.database.clusters.keys()))
        && !page.basis.shows_data
        && page.examples.iter().zip(&page.basis.standings).all(is_as_before)
        && new.facts().check(&page.passages) == page.basis.fact_faults
}

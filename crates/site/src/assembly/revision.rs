//! Puts edited pages into a site at a cost that does not grow with the site, where the rest of it is known to stand.

use std::collections::BTreeSet;
use std::sync::Arc;

use base::diagnostic;
use rustc_hash::FxHashMap;

use super::{Site, faults_of_page};
use crate::config::BookKind;
use crate::cross_links::has_same_anchors;
use crate::page::Page;
use crate::routes::Target;

/// For a page's file, the indices of the pages that link to its anchors, or once did.
#[derive(Default)]
pub(super) struct Linkers(FxHashMap<String, BTreeSet<usize>>);

impl Linkers {
    fn add(&mut self, index: usize, page: &Page) {
        page.anchor_links.iter().for_each(|link| _ = self.0.entry(link.page.clone()).or_default().insert(index));
    }
}

impl Site {
    /// Makes it what [`Site::assemble`] would give with these pages at these places of `built`, and says so.
    /// If they might change more than themselves and the faults of links to them, it does nothing.
    pub fn revise(&mut self, edited: &[(usize, Arc<Page>)]) -> bool {
        let places = edited.iter().map(|(own, page)| self.place_for(*own, page)).collect::<Option<Vec<usize>>>();
        let Some(places) = places else { return false };
        let mut affected = BTreeSet::from_iter(places.iter().copied());
        for ((own, page), index) in edited.iter().zip(places) {
            self.built[*own] = Arc::clone(page);
            let old = std::mem::replace(&mut self.pages[index], Arc::clone(page));
            self.linkers.get_mut().into_iter().for_each(|linkers| linkers.add(index, page));
            if !has_same_anchors(page, &old) {
                affected.extend(self.linkers().0.get(&self.routes.pages[index].source).into_iter().flatten());
            }
            if (&page.blocks, &page.form_clusters) != (&old.blocks, &old.form_clusters) {
                self.listed_outputs.take();
            }
        }
        let mut files = BTreeSet::new();
        for index in affected {
            let new = faults_of_page(index, &self.book, &self.routes, &self.pages, &self.references);
            files.append(&mut self.faults.replace(index, new));
        }
        self.gather_faults_in(&files);
        self.search.take();
        true
    }

    fn gather_faults_in(&mut self, files: &BTreeSet<String>) {
        // A fold counts across all files.
        if self.folds_site_options() && !files.is_empty() {
            return self.gather_faults();
        }
        for file in files {
            self.diagnostics.splice(diagnostic::range_of(file, &self.diagnostics), self.faults.in_file(file));
        }
    }

    fn linkers(&self) -> &Linkers {
        self.linkers.get_or_init(|| {
            let mut linkers = Linkers::default();
            self.pages.iter().enumerate().for_each(|(index, page)| linkers.add(index, page));
            linkers
        })
    }

    /// The place in `pages` of the page that `new` would replace, if it plays the same part in the site.
    fn place_for(&self, own: usize, new: &Page) -> Option<usize> {
        let (old, source) = (&*self.built[own], &self.book.routes.pages[own].source);
        let Target::Page(index) = self.routes.at_source(source)? else { return None };
        // The navigation, the feeds and the holds on pages know a page only by these.
        let is_known_alike = new.title == old.title && new.front_matter.is_written_as(&old.front_matter);
        let anchors_concern_only_linkers = self.references.is_empty()
            && self.book.conventions.kind != BookKind::Folder
            && self.book.links.anchor_links.iter().all(|link| link.page != *source);
        (is_known_alike
            && [new, old].iter().all(|page| page.lists.is_empty())
            && self.references.covers(new)
            && self.publishes_the_same(new, old)
            && (anchors_concern_only_linkers || has_same_anchors(new, old)))
        .then_some(index)
    }

    /// Whether the two pages' links lift the same holds, and are at fault for none.
    fn publishes_the_same(&self, new: &Page, old: &Page) -> bool {
        let (left_out, drafts) = (&self.publication.left_out, &self.publication.drafts);
        let is_held = |file: &str| left_out.contains_key(file) || drafts.contains(file);
        let is_asset = |file: &str| matches!(self.book.routes.at_source(file), Some(Target::Asset(_)));
        // An asset is left out with a page if no other links to it.
        let may_be_held =
            |file: &&str| is_held(file) || self.book.holds.has(file) || (!left_out.is_empty() && is_asset(file));
        let [new, old] =
            [new, old].map(|page| Vec::from_iter(page.links.iter().map(|link| &*link.file).filter(may_be_held)));
        new == old && !new.into_iter().any(is_held)
    }
}

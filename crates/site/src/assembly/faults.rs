//! A site's faults, kept by who found them, so that an edit need only gather those of the files that it touches.

use std::collections::BTreeSet;

use base::diagnostic::{self, Diagnostic};
use rustc_hash::FxHashMap;

#[derive(Default)]
pub(super) struct Faults {
    /// Those of each page, which may lie in any file that it reads.
    of_pages: Vec<Vec<Diagnostic>>,
    /// Those of no page, in order of place.
    general: Vec<Diagnostic>,
    /// For a file, the pages that have faults in it, or once had.
    finders: FxHashMap<String, BTreeSet<usize>>,
}

impl Faults {
    pub(super) fn new(of_pages: Vec<Vec<Diagnostic>>, mut general: Vec<Diagnostic>) -> Self {
        diagnostic::tidy(&mut general);
        let mut faults = Self { of_pages: vec![Vec::new(); of_pages.len()], general, ..Self::default() };
        of_pages.into_iter().enumerate().for_each(|(page, own)| _ = faults.replace(page, own));
        faults
    }

    /// Gives a page new faults, and says which files held the old ones or hold the new.
    pub(super) fn replace(&mut self, page: usize, new: Vec<Diagnostic>) -> BTreeSet<String> {
        let files = BTreeSet::from_iter(self.of_pages[page].iter().chain(&new).map(|fault| fault.span.path()));
        let files = BTreeSet::from_iter(files.into_iter().map(str::to_owned));
        files.iter().for_each(|file| _ = self.finders.entry(file.clone()).or_default().insert(page));
        self.of_pages[page] = new;
        files
    }

    /// In order of place, each once.
    pub(super) fn all(&self) -> Vec<Diagnostic> {
        tidied(self.of_pages.iter().flatten().chain(&self.general))
    }

    /// Those of [`Faults::all`] that lie in a file.
    pub(super) fn in_file(&self, file: &str) -> Vec<Diagnostic> {
        let found = self.finders.get(file).into_iter().flatten().flat_map(|page| &self.of_pages[*page]);
        let general = &self.general[diagnostic::range_of(file, &self.general)];
        tidied(found.filter(|fault| fault.span.path() == file).chain(general))
    }
}

fn tidied<'a>(faults: impl Iterator<Item = &'a Diagnostic>) -> Vec<Diagnostic> {
    let mut faults = faults.cloned().collect();
    diagnostic::tidy(&mut faults);
    faults
}

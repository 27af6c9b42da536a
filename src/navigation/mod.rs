//! The order of the pages: from `SUMMARY.md` or `mkdocs.yml`, or else from the folder tree.

mod order;
mod summary;

use std::sync::Arc;

use self::order::Placer;
pub use self::order::{Line, Order};
pub use self::summary::summary;
use crate::book::Book;
use crate::diagnostic::Diagnostic;
use crate::page::Page;

/// A tree of entries, kept as a list in reading order.
#[derive(Debug, Default, PartialEq)]
pub struct Navigation {
    /// Every entry, each before its children.
    pub entries: Vec<Entry>,
    /// The top-level entries.
    pub top: Vec<usize>,
    /// For each page, its first entry.
    entry_of_page: Vec<Option<usize>>,
    /// The faults in whatever states the order.
    pub diagnostics: Vec<Diagnostic>,
}

/// One line of the sidebar.
#[derive(Debug, PartialEq)]
pub struct Entry {
    /// What it says.
    pub title: String,
    /// Where it leads.
    pub link: Link,
    /// The entry that holds it.
    pub parent: Option<usize>,
    /// The entries that it holds.
    pub children: Vec<usize>,
}

/// What an [`Entry`] is.
#[derive(Debug, PartialEq)]
pub enum Link {
    /// A page, by its index.
    Page(usize),
    /// Something other than a page, by its URL from the top of the site.
    File(String),
    /// An address on another site.
    External(String),
    /// A group with no page of its own, or a page that is not written yet.
    Group,
    /// A title over the entries that follow it; with no title, a dividing line.
    Heading,
}

impl Navigation {
    /// It depends on the book, `SUMMARY.md` and the titles of `pages`, which are in the order of the routes.
    pub fn build(book: &Book, pages: &[Arc<Page>]) -> Self {
        let mut diagnostics = Vec::new();
        let mut navigation = Self { entry_of_page: vec![None; pages.len()], ..Self::default() };
        let source = book.routes.summary.as_ref().map(|path| book.files.read_listed(path));
        let source = source.and_then(|read| read.map_err(|problem| diagnostics.push(problem)).ok());
        let order = source.map(|source| Order { lines: summary(&source, &mut diagnostics), ..Order::default() });
        Placer::new(book, &mut navigation, &mut diagnostics).folder(&book.routes.folder, order.as_ref(), None);
        for entry in navigation.entries.iter_mut().filter(|entry| entry.title.is_empty()) {
            if let Link::Page(page) = entry.link {
                entry.title = pages[page].title_or_name(&book.routes.pages[page]);
            }
        }
        Self { diagnostics, ..navigation }
    }

    /// Appends an entry. A page's entry with no title gets the page's.
    fn add(&mut self, parent: Option<usize>, title: String, link: Link) -> usize {
        let index = self.entries.len();
        if let Link::Page(page) = link {
            self.entry_of_page[page].get_or_insert(index);
        }
        parent.map_or(&mut self.top, |parent| &mut self.entries[parent].children).push(index);
        self.entries.push(Entry { title, link, parent, children: Vec::new() });
        index
    }

    /// A page's entry, if it is listed.
    pub fn entry_of(&self, page: usize) -> Option<usize> {
        self.entry_of_page[page]
    }

    /// The entry and those that hold it, innermost first.
    pub fn trail(&self, entry: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(entry, |&entry| self.entries[entry].parent)
    }

    /// The entries that hold a page's own, outermost first.
    pub fn ancestors(&self, page: usize) -> impl Iterator<Item = &Entry> {
        let holders: Vec<usize> = self.trail(self.entry_of(page)).skip(1).collect();
        holders.into_iter().rev().map(|entry| &self.entries[entry])
    }

    /// The first of these entries that is a page's own.
    pub fn first_page(&self, mut entries: impl Iterator<Item = usize>) -> Option<(usize, &Entry)> {
        entries.find_map(|index| match self.entries[index].link {
            Link::Page(page) if self.entry_of(page) == Some(index) => Some((page, &self.entries[index])),
            _ => None,
        })
    }
}

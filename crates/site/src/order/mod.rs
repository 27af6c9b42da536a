//! The order of the pages, as an author states it.

mod summary;

use base::yaml::Name;

pub use self::summary::summary;

/// The navigation of one folder, as its author states it.
#[derive(Debug, Default)]
pub struct Order {
    /// The folder's own title.
    pub title: Option<String>,
    /// Its entries. With none, all of the folder follows.
    pub lines: Vec<Line>,
    /// Whether what it does not name comes last name first.
    pub is_reversed: bool,
    /// Whether the folder has no entry unless one names it.
    pub is_hidden: bool,
    /// Whether a folder's name stands for everything in it, and a pattern for whatever else matches.
    pub opens_folders: bool,
}

/// One entry of an [`Order`].
#[derive(Debug, Default)]
pub struct Line {
    /// What it says; empty for the page's own title.
    pub title: String,
    /// A path from the order's folder, or an address on another site.
    pub target: Option<Name>,
    /// The entries under it.
    pub children: Vec<Line>,
    /// Whether it is a title over the entries that follow it.
    pub is_heading: bool,
}

impl Order {
    /// The title that it gives the page at this path from its folder.
    pub(crate) fn title_of(&self, path: &str) -> Option<&str> {
        let mut waiting = Vec::from_iter(&self.lines);
        while let Some(line) = waiting.pop() {
            if !line.title.is_empty()
                && line.children.is_empty()
                && line.target.as_ref().is_some_and(|target| target.text == path)
            {
                return Some(&line.title);
            }
            waiting.extend(&line.children);
        }
        None
    }
}

impl Line {
    /// An entry with none under it.
    pub fn new(title: &str, target: Option<Name>) -> Self {
        Self { title: title.to_owned(), target, ..Self::default() }
    }
}

//! Which files of a book are published, and at what addresses.

use std::borrow::Cow;

use base::files::{self, Exclusions, is_index, page_stem};
use regex_automata::meta::Regex;

/// Where a site is written unless the command says otherwise.
pub const OUTPUT: &str = "book";
/// The folders that a book is built from, apart from its pages.
pub const SOURCE_FOLDERS: [&str; 3] = ["data", "themes", "components"];
/// The files beside those that are a book's own, and no content.
const SETTINGS_FILES: [&str; 2] = ["book.toml", "gresbook-baseline.json"];

/// How a book's files become a site.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    /// The content folder's path in the book; empty if it is the book's own folder.
    pub folder: String,
    /// Whether another generator publishes the folder, and so orders its pages and gives them their addresses.
    pub is_bare: bool,
    /// Whether `README.md` is its folder's index, other Markdown extensions count, and `SUMMARY.md` is a page.
    pub as_mkdocs: bool,
    /// Whether `a.md` is published as `a.html`.
    pub html_files: bool,
    /// Files of the content folder that are left out.
    pub excluded: Exclusions,
    /// More of those, as regular expressions.
    pub excluded_by_regex: Option<Regex>,
    /// A second folder whose files, apart from templates, are published too.
    pub theme_folder: Option<String>,
    /// Further folders of pages.
    pub mounts: Vec<Mount>,
}

/// A folder of the book that is published as if it lay in the content folder.
#[derive(Debug, Clone)]
pub struct Mount {
    /// Its path in the book.
    pub folder: String,
    /// The path that it has below the content folder.
    pub alias: String,
}

impl Layout {
    /// The path below the content folder that the file at this path in the book has, or is given.
    pub(super) fn content_path<'p>(&self, source: &'p str) -> Cow<'p, str> {
        match self.mounts.iter().find(|mount| files::is_below(source, &mount.folder)) {
            Some(Mount { folder, alias }) => format!("{alias}/{}", files::below(source, folder)).into(),
            None => files::below(source, &self.folder).into(),
        }
    }

    /// The address of the page at this path below the content folder; `None` for any other kind of file.
    pub(super) fn page_address(&self, path: &str) -> Option<String> {
        let stem = page_stem(path).filter(|_| self.as_mkdocs || path.ends_with(".md"))?;
        Some(match self.is_index(path) {
            true => stem[..stem.len() - files::file_name(stem).len()].to_owned(),
            false => format!("{stem}{}", if self.html_files { ".html" } else { "/" }),
        })
    }

    /// Whether the file at this path below the content folder is no part of the book.
    pub(super) fn excludes(&self, path: &str) -> bool {
        self.is_machinery(path)
            || self.excluded.has(path)
            || self.excluded_by_regex.as_ref().is_some_and(|regex| regex.is_match(path))
    }

    /// Where the pages lie in the book's own folder, they lie among its settings, its data and its built site.
    fn is_machinery(&self, path: &str) -> bool {
        let mut names = SETTINGS_FILES.into_iter().chain(SOURCE_FOLDERS).chain([OUTPUT]);
        self.folder.is_empty() && !self.is_bare && names.any(|name| files::is_below(path, name))
    }

    pub(super) fn is_index(&self, path: &str) -> bool {
        let name = files::file_name(path);
        is_index(name) && (self.as_mkdocs || name.starts_with("index"))
    }
}

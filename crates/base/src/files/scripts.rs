//! The paths that a repository's own scripts name in the content folder. No script is run or shown.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use rustc_hash::FxHashSet;

use super::folders_above;

const SCRIPTS: [&str; 7] = [".sh", ".bash", ".py", ".pl", "Makefile", ".yml", ".yaml"];
const MAX_DEPTH: usize = 4;
const MAX_ENTRIES: usize = 10_000;
const MAX_BYTES: u64 = 256 << 10;

/// The scripts round a book. They are searched only once a file is found to be missing.
#[derive(Debug, Default)]
pub struct Scripts {
    book: PathBuf,
    /// The content folder's path in the book. With none, nothing is searched.
    content: String,
    /// Each path that they name, and every folder above it.
    named: OnceLock<FxHashSet<String>>,
}

impl Scripts {
    /// Those of the book's repository. Outside one, those in the folder that holds the book.
    pub fn around(book: &Path, content: &str) -> Self {
        Self { book: book.to_owned(), content: content.to_owned(), named: OnceLock::new() }
    }

    /// Whether one names this path in the book, or a folder above it that does not exist either.
    pub(super) fn name(&self, path: &str) -> bool {
        let is_made =
            |path: &str| self.named.get_or_init(|| self.search()).contains(path) && !self.book.join(path).exists();
        !self.content.is_empty() && folders_above(path).chain([path]).any(is_made)
    }

    fn search(&self) -> FxHashSet<String> {
        let top = self.book.ancestors().find(|folder| folder.join(".git").exists());
        let top = top.or(self.book.parent()).unwrap_or(&self.book);
        let book_name = self.book.file_name().unwrap_or_default().to_string_lossy();
        let pages = self.book.join(&self.content);
        // The book comes first, so that a crowded folder round it cannot use up the search.
        let walk = |folder: &Path| {
            let (book, pages) = (self.book.clone(), pages.clone());
            let is_searched = move |entry: &ignore::DirEntry| {
                ![&book, &pages].contains(&&entry.path().to_owned())
                    && ![".git", "node_modules", "book"].iter().any(|name| entry.file_name() == *name)
            };
            let mut walk = ignore::WalkBuilder::new(folder);
            walk.standard_filters(false)
                .max_depth(Some(MAX_DEPTH))
                .sort_by_file_name(Ord::cmp)
                .filter_entry(is_searched);
            walk.build().flatten().take(MAX_ENTRIES)
        };
        let inside = walk(&self.book).map(|entry| (entry, String::new()));
        let outside =
            (top != self.book).then(|| walk(top)).into_iter().flatten().map(|entry| (entry, format!("{book_name}/")));
        let mut named = FxHashSet::default();
        for (entry, prefix) in inside.chain(outside) {
            let is_script = SCRIPTS.iter().any(|ending| entry.file_name().to_string_lossy().ends_with(ending));
            if !is_script || !entry.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_BYTES) {
                continue;
            }
            let text = std::fs::read_to_string(entry.path()).unwrap_or_default();
            for word in text
                .split(|c: char| !c.is_alphanumeric() && !"_-./+".contains(c))
                .filter(|word| !word.starts_with("//"))
            {
                let Some(at) = word.find(&format!("{prefix}{}/", self.content)) else { continue };
                let path = word[at + prefix.len()..].trim_end_matches('/');
                named.extend(folders_above(path).chain([path]).map(str::to_owned));
            }
        }
        named
    }
}

//! Whose conventions a book's folder follows.

use base::files::Files;

use super::FILE;

/// Zensical's settings, which are MkDocs' in TOML.
pub const ZENSICAL_FILE: &str = "zensical.toml";
/// The files that mark a folder as an MkDocs site. The first that exists counts, as in Zensical.
pub const MKDOCS_FILES: [&str; 3] = [ZENSICAL_FILE, "mkdocs.yml", "mkdocs.yaml"];

/// The kinds of book.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum BookKind {
    /// `book.toml` and `content/`.
    #[default]
    Native,
    /// A folder with `mkdocs.yml` or `zensical.toml`.
    MkDocs,
    /// Markdown that some other generator publishes. It is only checked.
    Folder,
}

impl BookKind {
    /// The kind of book in a folder.
    pub fn of(files: &Files) -> Self {
        let has = |path: &str| files.root().join(path).exists();
        match (MKDOCS_FILES.into_iter().any(has), has(FILE)) {
            (true, _) => Self::MkDocs,
            (false, true) => Self::Native,
            (false, false) => Self::Folder,
        }
    }
}

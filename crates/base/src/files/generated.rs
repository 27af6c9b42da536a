//! Files that a site's own code may write, and that therefore need not exist yet.

use super::{Exclusions, Scripts, file_name, is_index};
use crate::diagnostic::{Diagnostic, Severity};

/// Signs that a file which is not there is written while the site is built.
#[derive(Debug, Default)]
pub struct Generated {
    /// The paths and text of the site's own scripts, which name what they write.
    pub code: String,
    /// The other scripts of its repository.
    pub scripts: Scripts,
    /// Paths in the book.
    pub patterns: Exclusions,
}

impl Generated {
    /// Whether the site's own code speaks of the file at this path.
    pub fn names(&self, path: &str) -> bool {
        let name = file_name(path);
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        let is_name = |(at, _): (usize, &str)| {
            self.code[..at].ends_with(['"', '\'', '/']) && self.code[at + stem.len()..].starts_with('.')
        };
        !stem.is_empty() && !is_index(name) && self.code.match_indices(stem).any(is_name)
    }

    /// Makes the error about a missing file, at this path in the book, a warning if it may be one of these.
    pub fn soften(&self, mut problem: Diagnostic, path: &str) -> Diagnostic {
        if self.patterns.has(path) || self.names(path) || self.scripts.name(path) {
            problem.severity = Severity::Warning;
            problem.help =
                Some("the site's own code may write it, but gresbook runs none: make it before building".into());
        }
        problem
    }
}

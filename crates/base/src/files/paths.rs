//! Paths inside a book or a site, which are text: relative, with forward slashes.

use std::borrow::Cow;

use unicode_normalization::UnicodeNormalization;

/// What MkDocs takes for a page.
const PAGE_EXTENSIONS: [&str; 5] = [".md", ".markdown", ".mdown", ".mkdn", ".mkd"];

/// Follows `path` from `folder` by name alone. `None` if it is absolute or climbs above the top.
pub fn join(folder: &str, path: &str) -> Option<String> {
    if path.starts_with('/') {
        return None;
    }
    let mut joined = String::with_capacity(folder.len() + 1 + path.len());
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if joined.is_empty() => return None,
            ".." => joined.truncate(parent(&joined).len()),
            _ => joined.extend([if joined.is_empty() { "" } else { "/" }, part]),
        }
    }
    Some(joined)
}

/// A path with each accent joined to its letter, so that two spellings of one name compare equal.
pub fn composed(path: &str) -> Cow<'_, str> {
    if path.is_ascii() { path.into() } else { path.nfc().collect::<String>().into() }
}

/// The folder that holds a path; empty at the top.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The folders that hold a path, outermost first and without the top.
pub fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

/// Whether a path is this folder or lies in it.
pub fn is_below(path: &str, folder: &str) -> bool {
    folder.is_empty() || path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

/// A path in the book as a path from `folder`.
pub fn below<'a>(path: &'a str, folder: &str) -> &'a str {
    path.strip_prefix(folder).unwrap_or(path).trim_start_matches('/')
}

/// The last part of a path.
pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// A page's path without its extension.
pub fn page_stem(path: &str) -> Option<&str> {
    PAGE_EXTENSIONS.iter().find_map(|extension| path.strip_suffix(extension))
}

/// Whether a file of this name can be its folder's page.
pub fn is_index(name: &str) -> bool {
    matches!(page_stem(name), Some("index" | "README"))
}

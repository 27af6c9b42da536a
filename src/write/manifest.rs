//! The file that marks a folder as ours, and lists the files in it that we wrote.

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

pub(super) const FILE: &str = ".gresbook";

/// The content of one that lists these paths.
pub(super) fn of<'a>(paths: impl Iterator<Item = &'a String>) -> io::Result<Vec<u8>> {
    Ok(serde_json::to_vec(&Vec::from_iter(paths))?)
}

/// What the one in `folder` lists. Anyone may have edited it, so a path counts only once it is found below the folder.
pub(super) fn read(folder: &Path) -> BTreeSet<String> {
    fs::read(folder.join(FILE)).ok().and_then(|list| serde_json::from_slice(&list).ok()).unwrap_or_default()
}

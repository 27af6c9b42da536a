//! The files that git ignores.

use std::path::PathBuf;

use base::files::{self, Files};
use base::history;
use rustc_hash::FxHashSet;

use crate::routes::Routes;

/// The files of the content folder that git ignores, or would if the book were a repository.
pub(super) fn ignored<'a>(files: &Files, routes: &'a Routes) -> FxHashSet<&'a str> {
    let (root, folders) = (files.root(), routes.folders());
    // So that watch mode follows them.
    for folder in folders.iter().copied().chain([""]) {
        _ = files::join(folder, ".gitignore").map(|path| files.locate(&path));
    }
    let folders: FxHashSet<PathBuf> = folders.into_iter().map(|folder| root.join(folder)).collect();
    let mut walk = ignore::WalkBuilder::new(root.join(&routes.folder));
    routes.content_folders().skip(1).for_each(|folder| _ = walk.add(root.join(folder)));
    let walk = walk
        .hidden(false)
        .ignore(false)
        .follow_links(true)
        .require_git(history::place_in_repository(root).is_some())
        .filter_entry(move |entry| {
            entry.file_type().is_some_and(|kind| kind.is_file()) || folders.contains(entry.path())
        })
        .build();
    let mut ignored: FxHashSet<&str> = routes.sources().filter(|path| routes.is_content(path)).collect();
    for entry in walk.flatten() {
        ignored.remove(entry.path().strip_prefix(root).ok().and_then(|path| path.to_str()).unwrap_or_default());
    }
    // The walk cannot meet what an editor has yet to save.
    ignored.retain(|path| root.join(path).exists());
    if !ignored.is_empty() {
        history::tracked_files(root).iter().for_each(|path| _ = ignored.remove(path.as_str()));
    }
    // A book that is generated as a whole is ignored as a whole, and that says nothing of any one file.
    if routes.pages.iter().all(|page| ignored.contains(page.source.as_str())) { FxHashSet::default() } else { ignored }
}

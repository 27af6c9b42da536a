//! The state of the files that a site is built from.

use std::collections::BTreeSet;
use std::fs;
use std::hash::BuildHasher;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base::files::{self, Files, Requests, is_below};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

/// Some file systems keep times to the second, so a file younger than this can change again and look the same.
const SETTLING_SECONDS: i64 = 2;
const CLOCK_TICK: Duration = Duration::from_millis(20);
/// Larger files are known by their metadata alone.
const MAX_HASHED_BYTES: u64 = 1 << 20;

/// Each file that is watched, and how it was; `None` if it was not there.
#[derive(Default)]
pub(super) struct Snapshot {
    files: FxHashMap<String, Option<Stamp>>,
    tree: Arc<Tree>,
    /// Whether any of them is a symbolic link, through which a file can change under another name.
    has_links: bool,
}

/// What the listed folders hold.
#[derive(Default)]
struct Tree {
    tops: BTreeSet<String>,
    /// Those and the folders below them.
    folders: Vec<(String, Option<Stamp>)>,
    paths: Vec<String>,
    /// What the listings refused, such as a link that leaves the book.
    refused: Vec<String>,
    /// Whether any change to what the folders hold would show in their stamps.
    is_settled: bool,
    /// Whether a folder is a symbolic link.
    has_links: bool,
}

impl Tree {
    fn list(files: &Files, wanted: &Requests, now: SystemTime) -> Self {
        let mut tree = Self { tops: wanted.folders.clone(), ..Self::default() };
        for top in &wanted.folders {
            let mut listing = files.list(top);
            tree.paths.append(&mut listing.paths);
            tree.refused.extend(listing.diagnostics.iter().map(|problem| problem.span.path().to_owned()));
            for folder in listing.folders.into_iter().chain([top.clone()]) {
                let stamp = Stamp::of(&files.root().join(&folder));
                tree.folders.push((folder, stamp));
            }
        }
        let stamps = || tree.folders.iter().filter_map(|(_, stamp)| *stamp);
        tree.has_links = stamps().any(|stamp| stamp.is_link);
        tree.is_settled =
            tree.refused.is_empty() && !tree.has_links && !stamps().any(|stamp| stamp.is_younger_than(now));
        tree
    }

    fn is_current(&self, files: &Files, wanted: &Requests) -> bool {
        let is_same = |(folder, stamp): &(String, Option<Stamp>)| Stamp::of(&files.root().join(folder)) == *stamp;
        self.is_settled && self.tops == wanted.folders && self.folders.iter().all(is_same)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Stamp {
    identity: Identity,
    is_link: bool,
    is_folder: bool,
    /// The content's hash, while the file is too young for its times to be trusted.
    hash: Option<u64>,
}

/// What any change to a file changes. Times are seconds and nanoseconds.
#[derive(Clone, Copy, Default, PartialEq)]
struct Identity {
    inode: u64,
    size: u64,
    mode: u32,
    changed: (i64, i64),
    modified: (i64, i64),
}

/// How one snapshot differs from the one before.
#[derive(Default)]
pub(super) struct Changes {
    /// Files that are new, gone or different.
    pub(super) paths: BTreeSet<String>,
    /// Those of them that are new or gone, for anyone: their permissions count too.
    pub(super) came_or_went: BTreeSet<String>,
    /// Whether one is gone or empty, as it is for a moment while an editor saves it.
    pub(super) may_be_mid_save: bool,
}

impl Stamp {
    pub(super) fn of(path: &Path) -> Option<Self> {
        let own = fs::symlink_metadata(path).ok()?;
        let is_link = own.is_symlink();
        let file = if is_link { fs::metadata(path).unwrap_or(own) } else { own };
        let (changed, modified) = ((file.ctime(), file.ctime_nsec()), (file.mtime(), file.mtime_nsec()));
        let identity = Identity { inode: file.ino(), size: file.size(), mode: file.mode(), changed, modified };
        Some(Self { identity, is_link, is_folder: file.is_dir(), hash: None })
    }

    /// Of a folder only its being there counts, unless the path ends in `/`, which asks about the names in it.
    fn of_watched(files: &Files, path: &str) -> Option<Self> {
        let respelt = || if path.is_ascii() { None } else { Self::of(&files.locate(path).ok()?) };
        let mut stamp = Self::of(&files.root().join(path)).or_else(respelt)?;
        if stamp.is_folder && !path.ends_with('/') {
            stamp.identity = Identity::default();
        }
        Some(stamp)
    }

    /// How a watched file is now, and whether that differs from `old`.
    fn again(files: &Files, path: &str, old: Option<Self>, now: SystemTime) -> (Option<Self>, bool) {
        let mut stamp = Self::of_watched(files, path);
        let mut differs = old.map(|old| old.identity) != stamp.map(|stamp| stamp.identity);
        if let Some(stamp) = &mut stamp {
            let (was_young, is_young) = (old.and_then(|old| old.hash), stamp.is_younger_than(now));
            let hash =
                (was_young.is_some() || is_young).then(|| stamp.hash_content(&files.root().join(path))).flatten();
            differs |= was_young.is_some() && was_young != hash;
            stamp.hash = hash.filter(|_| is_young);
        }
        (stamp, differs)
    }

    fn is_younger_than(&self, moment: SystemTime) -> bool {
        let seconds = moment.duration_since(UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64);
        self.identity.changed.0 + SETTLING_SECONDS >= seconds
    }

    /// The kernel's clock for files lags by a tick. A time with no fraction may come from a file system that keeps none.
    fn has_changed_since(&self, moment: SystemTime) -> bool {
        let (seconds, nanoseconds) = self.identity.changed;
        let changed = UNIX_EPOCH + Duration::new(seconds.max(0) as u64, nanoseconds as u32);
        if nanoseconds == 0 { self.is_younger_than(moment) } else { changed + CLOCK_TICK >= moment }
    }

    fn hash_content(&self, path: &Path) -> Option<u64> {
        let is_small_file = self.identity.size <= MAX_HASHED_BYTES && path.is_file();
        is_small_file.then(|| FxBuildHasher.hash_one(fs::read(path).ok()))
    }
}

impl Snapshot {
    /// Looks at everything in `wanted` again.
    pub(super) fn retake(&self, files: &Files, wanted: &Requests) -> (Self, Changes) {
        let now = SystemTime::now();
        let is_current = !self.has_links && self.tree.is_current(files, wanted);
        let tree = if is_current { Arc::clone(&self.tree) } else { Arc::new(Tree::list(files, wanted, now)) };
        let paths: Vec<String> = wanted.files.iter().chain(&tree.paths).chain(&tree.refused).cloned().collect();
        let stamps = FxHashMap::with_capacity_and_hasher(paths.len(), FxBuildHasher);
        let mut next = Self { files: stamps, tree, has_links: false };
        let look = |path: String| {
            let old = self.files.get(&path).copied().flatten();
            let (stamp, differs) = Stamp::again(files, &path, old, now);
            (path, old, stamp, differs)
        };
        let mut changes = Changes::default();
        for (path, old, stamp, differs) in paths.into_par_iter().map(look).collect::<Vec<_>>() {
            if differs {
                changes.add(&path, old, stamp);
            }
            next.insert(path, stamp);
        }
        let unlisted = self.files.iter().filter(|(path, _)| !next.files.contains_key(*path));
        for (path, old) in unlisted.filter(|(path, _)| wanted.folders.iter().any(|folder| is_below(path, folder))) {
            changes.add(path, *old, None);
        }
        let refusals = self.tree.refused.iter().chain(&next.tree.refused);
        changes.came_or_went.extend(refusals.filter(|path| changes.paths.contains(*path)).cloned());
        (next, changes)
    }

    /// Looks at these files alone. That is enough if they have only been edited; otherwise it changes nothing and gives `None`.
    pub(super) fn retake_edited(&mut self, files: &Files, named: &BTreeSet<PathBuf>) -> Option<Changes> {
        if self.has_links || self.tree.has_links {
            return None;
        }
        let (now, mut changes, mut stamps) = (SystemTime::now(), Changes::default(), Vec::new());
        for full in named {
            let path = full.strip_prefix(files.root()).ok()?.to_str()?;
            let Some(&old) = self.files.get(path) else {
                // An editor's own file is hidden, or gone again. A name with accents may be watched in another spelling.
                let is_hidden = |stamp: Stamp| !stamp.is_folder && files::is_ignored(files::file_name(path));
                (path.is_ascii() && Stamp::of(full).is_none_or(is_hidden)).then_some(())?;
                continue;
            };
            let (stamp, differs) = Stamp::again(files, path, old, now);
            stamp.filter(|stamp| !stamp.is_link && !stamp.is_folder)?;
            if differs {
                changes.add(path, old, stamp);
            }
            stamps.push((path.to_owned(), stamp));
        }
        (changes.came_or_went.is_empty() && !changes.may_be_mid_save).then(|| {
            self.files.extend(stamps);
            changes
        })
    }

    /// Whether any of its files may have come, gone or changed since a moment.
    pub(super) fn has_change_since(&self, files: &Files, moment: SystemTime) -> bool {
        let folders = self.tree.folders.iter().map(|(_, stamp)| *stamp).chain([Stamp::of(files.root())]);
        let stamps = self.files.values().copied().filter(|stamp| stamp.is_some_and(|stamp| !stamp.is_folder));
        stamps.chain(folders).flatten().any(|stamp| stamp.has_changed_since(moment))
    }

    fn insert(&mut self, path: String, stamp: Option<Stamp>) {
        self.has_links |= stamp.is_some_and(|stamp| stamp.is_link);
        self.files.insert(path, stamp);
    }

    /// Starts to watch files that a build which began at `started` turned out to need.
    /// One that may have changed since is left out, so that the next look finds it new.
    pub(super) fn adopt(&mut self, files: &Files, wanted: &Requests, started: SystemTime) -> bool {
        let mut is_complete = true;
        for path in &wanted.files {
            if !self.files.contains_key(path) {
                match Stamp::of_watched(files, path) {
                    Some(stamp) if stamp.is_younger_than(started) => is_complete = false,
                    stamp => self.insert(path.clone(), stamp),
                }
            }
        }
        is_complete
    }

    /// The real folders in which a change to any of these files would show.
    pub(super) fn folders_to_watch(&self, files: &Files) -> BTreeSet<PathBuf> {
        let mut folders = BTreeSet::from([""]);
        let listed = self.tree.folders.iter().map(|(folder, _)| folder.as_str());
        for mut folder in listed.chain(self.files.keys().map(|path| files::parent(path))) {
            while folders.insert(folder) {
                folder = files::parent(folder);
            }
        }
        let links = self.files.iter().filter(|(_, stamp)| stamp.is_some_and(|stamp| stamp.is_link));
        let targets = links.filter_map(|(path, _)| Some(files.locate(path).ok()?.parent()?.to_owned()));
        // The repository's log is watched too, and is no file of the book.
        let real = |folder: &str| files.locate(folder).ok().or_else(|| files.root().join(folder).canonicalize().ok());
        folders.into_iter().filter_map(real).chain(targets).collect()
    }
}

impl Changes {
    fn add(&mut self, path: &str, old: Option<Stamp>, new: Option<Stamp>) {
        let mode = |stamp: Option<Stamp>| stamp.map(|stamp| stamp.identity.mode);
        self.paths.insert(path.to_owned());
        self.came_or_went.extend((mode(old) != mode(new) || new.is_none()).then(|| path.to_owned()));
        self.may_be_mid_save |= new.is_none_or(|stamp| !stamp.is_folder && stamp.identity.size == 0);
    }
}

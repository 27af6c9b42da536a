//! Waits until it is worth looking at the files again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::snapshot::Stamp;

/// A burst of events is over once none has come for this long.
const QUIET: Duration = Duration::from_millis(1);
/// A burst that goes on is not waited out for longer than this.
const LONGEST_BURST: Duration = Duration::from_millis(200);
const SHORTEST_POLL: Duration = Duration::from_millis(250);
/// Polling rests this many times as long as a look takes, to spare a shared file server.
const POLL_REST: u32 = 20;
/// With events, a poll still comes after this many rests: none are sent for a book that is replaced whole, or by every file system.
const RESTS_WITHOUT_EVENTS: u32 = 8;
/// When events name more files than this, all are looked at.
const MOST_NAMED: usize = 100;

/// `statfs` types of file systems that report no changes made on other machines.
const NETWORK_FILE_SYSTEMS: &[(u32, &str)] = &[
    (0x6969, "NFS"),
    (0x0BD0_0BD0, "Lustre"),
    (0x4750_4653, "GPFS"),
    (0x1983_0326, "BeeGFS"),
    (0x00C3_6400, "CephFS"),
    (0xAAD7_AAEA, "PanFS"),
    (0x1803_1977, "WekaFS"),
    (0x0116_1970, "GFS2"),
    (0x7461_636F, "OCFS2"),
    (0x5346_414F, "AFS"),
    (0x6B41_4653, "AFS"),
    (0xFF53_4D42, "CIFS"),
    (0xFE53_4D42, "SMB"),
    (0x0102_1997, "9P"),
    (0x6573_5546, "FUSE"),
];

/// File events where they can be had, and otherwise a timer.
pub struct Watcher {
    events: Option<Events>,
    /// Why it has turned to polling, until that has been told.
    notice: Option<String>,
}

struct Events {
    watcher: RecommendedWatcher,
    wake: Receiver<()>,
    /// The paths that events have named since the last look; `None` if those may not be all that have changed.
    named: Arc<Mutex<Option<BTreeSet<PathBuf>>>>,
    /// When it last asked for a look at every file.
    last_full_look: Instant,
    /// How each folder was when its watch began.
    stamps: BTreeMap<PathBuf, Option<Stamp>>,
}

impl Watcher {
    /// A watcher for the book at `root`. It polls if asked to, or if events would not arrive there.
    pub fn new(root: &Path, poll: bool) -> Self {
        if poll {
            return Self { events: None, notice: None };
        }
        let kind = rustix::fs::statfs(root).map(|system| system.f_type as u32);
        let events = match NETWORK_FILE_SYSTEMS.iter().find(|(magic, _)| kind == Ok(*magic)) {
            Some((_, name)) => Err(format!("the book is on {name}")),
            None => Events::new().map_err(|error| format!("the system gives no file events: {error}")),
        };
        Self { notice: events.as_ref().err().cloned(), events: events.ok() }
    }

    /// Why it has begun to poll unasked; given once.
    pub fn take_notice(&mut self) -> Option<String> {
        self.notice.take()
    }

    /// Returns when something may have changed, with the files to look at if those are not all.
    /// It watches exactly `folders`, or with `None` the same as before. `look` is what the last look at every file cost.
    pub fn wait(
        &mut self,
        folders: impl FnOnce() -> Option<BTreeSet<PathBuf>>,
        look: Duration,
    ) -> Option<BTreeSet<PathBuf>> {
        let rest = SHORTEST_POLL.max(look * POLL_REST);
        let Some(events) = &mut self.events else {
            std::thread::sleep(rest);
            return None;
        };
        match folders().map_or(Ok(false), |folders| events.follow(&folders)) {
            // A change just before a watch began sent no event.
            Ok(true) => {}
            Ok(false) => return events.wait(rest * RESTS_WITHOUT_EVENTS),
            Err(_) => (self.events, self.notice) = (None, Some("the system has no file watches left".to_owned())),
        }
        None
    }
}

impl Events {
    fn new() -> notify::Result<Self> {
        let (signal, wake) = sync_channel(1);
        let named = Arc::new(Mutex::new(Some(BTreeSet::new())));
        let noted = Arc::clone(&named);
        let note = move |event: notify::Result<Event>| {
            // An error names nothing, and nor does the notice that the queue has overflowed.
            let paths = event.ok().map(|event| event.paths).filter(|paths| !paths.is_empty());
            if let Ok(mut named) = noted.lock() {
                *named = named.take().zip(paths).filter(|(all, _)| all.len() < MOST_NAMED).map(|(mut all, paths)| {
                    all.extend(paths);
                    all
                });
            }
            _ = signal.try_send(());
        };
        let watcher = RecommendedWatcher::new(note, Config::default().with_event_kinds(EventKindMask::CORE))?;
        Ok(Self { watcher, wake, named, last_full_look: Instant::now(), stamps: BTreeMap::new() })
    }

    /// Says whether any watch is new.
    fn follow(&mut self, folders: &BTreeSet<PathBuf>) -> notify::Result<bool> {
        let now: BTreeMap<_, _> = folders.iter().map(|folder| (folder.clone(), Stamp::of(folder))).collect();
        // notify ends the watches below a folder that is moved, even one that comes back, so it is asked which are left.
        let mut watched = BTreeSet::new();
        for folder in self.watcher.watched_paths()?.into_iter().map(|watch| watch.path) {
            // A folder that has changed may be a new one of the same name.
            if now.get(&folder) == self.stamps.get(&folder) {
                watched.insert(folder);
            } else {
                _ = self.watcher.unwatch(&folder);
            }
        }
        self.stamps = now;
        let mut any_new = false;
        for folder in folders.difference(&watched) {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) => return Err(error),
                // A folder that has just gone, or cannot be read, shows in the next look.
                added => any_new |= added.is_ok(),
            }
        }
        Ok(any_new)
    }

    /// However many events come, every file is looked at once in each `period`.
    fn wait(&mut self, period: Duration) -> Option<BTreeSet<PathBuf>> {
        _ = self.wake.recv_timeout(period.saturating_sub(self.last_full_look.elapsed()));
        let started = Instant::now();
        while self.wake.recv_timeout(QUIET).is_ok() && started.elapsed() < LONGEST_BURST {}
        let named = self.named.lock().ok().and_then(|mut named| named.replace(BTreeSet::new()));
        let names_folder = |paths: &BTreeSet<PathBuf>| paths.iter().any(|path| self.stamps.contains_key(path));
        let named = named.filter(|paths| self.last_full_look.elapsed() < period && !names_folder(paths));
        if named.is_none() {
            self.last_full_look = Instant::now();
        }
        named
    }
}

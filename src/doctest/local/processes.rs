//! The processes that an example has started, as `/proc` shows them.

use std::collections::HashMap;
use std::fs;
use std::time::{Duration, Instant};

use rustix::process::{self, Pid};

/// The least time between two counts, so that a quick example is never counted.
const INTERVAL: Duration = Duration::from_millis(50);
/// How many new tasks on the machine call for a count at once.
const SURGE: usize = 64;

pub(super) struct Process {
    pub(super) id: Pid,
    pub(super) name: String,
}

/// Says when to count. That is slow on a busy machine, so it gets a tenth of the time unless tasks are multiplying.
pub(super) struct Census {
    due: Instant,
    usual_tasks: usize,
}

impl Process {
    /// The bytes that it holds and does not share with a file.
    pub(super) fn memory(&self) -> u64 {
        let text = fs::read_to_string(format!("/proc/{}/statm", self.id.as_raw_nonzero())).unwrap_or_default();
        let pages = |field| text.split(' ').nth(field).and_then(|own| own.parse::<u64>().ok()).unwrap_or(0);
        pages(1).saturating_sub(pages(2)) * rustix::param::page_size() as u64
    }
}

impl Census {
    pub(super) fn new() -> Self {
        Self { due: Instant::now() + INTERVAL, usual_tasks: task_count().unwrap_or(0) }
    }

    /// The [`descendants`] if a count is due, and otherwise none.
    pub(super) fn take(&mut self) -> Vec<Process> {
        let (now, tasks) = (Instant::now(), task_count().unwrap_or(0));
        if now < self.due && tasks < self.usual_tasks + SURGE {
            self.usual_tasks = self.usual_tasks.min(tasks);
            return Vec::new();
        }
        let found = descendants();
        *self = Self { due: now + INTERVAL.max(10 * now.elapsed()), usual_tasks: tasks };
        found
    }
}

/// The processes and threads of the whole machine.
pub(super) fn task_count() -> Option<usize> {
    fs::read_to_string("/proc/loadavg").ok()?.split([' ', '/']).nth(4)?.parse().ok()
}

/// Every process below this one.
pub(super) fn descendants() -> Vec<Process> {
    let read = |entry: fs::DirEntry| {
        let id = Pid::from_raw(entry.file_name().to_str()?.parse().ok()?)?;
        let stat = String::from_utf8_lossy(&fs::read(entry.path().join("stat")).ok()?).into_owned();
        let (name, rest) = stat.split_once('(')?.1.rsplit_once(") ")?;
        Some((Pid::from_raw(rest.split(' ').nth(1)?.parse().ok()?)?, Process { id, name: name.to_owned() }))
    };
    let mut children = HashMap::<Pid, Vec<_>>::new();
    for (parent, child) in fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read) {
        children.entry(parent).or_default().push(child);
    }
    let (mut found, mut next) = (children.remove(&process::getpid()).unwrap_or_default(), 0);
    while let Some(Process { id, .. }) = found.get(next) {
        found.extend(children.remove(id).unwrap_or_default());
        next += 1;
    }
    found
}

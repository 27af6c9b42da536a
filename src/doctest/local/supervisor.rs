//! The process that runs one example and holds it to its limits. Orphans become its children, so none escapes.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};
use rustix::io::Errno;
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitOptions};
use serde::{Deserialize, Serialize};

use super::allocation::Variables;
use super::processes::{Census, Process, descendants, task_count};
use super::sandbox::View;
use crate::doctest::{Cause, MAX_OUTPUT_BYTES, Outcome};

const MAX_PROCESSES: usize = 512;
const MAX_FILE_BYTES: u64 = 1 << 30;
/// How long the children of a script that has ended may take to follow it.
const GRACE: Duration = Duration::from_secs(1);

/// What to run.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Order {
    /// Written from inside the sandbox, where a link that an earlier example left leads nowhere.
    pub(super) files: Vec<(PathBuf, String)>,
    pub(super) words: Vec<String>,
    pub(super) folder: PathBuf,
    pub(super) environment: Variables,
    /// It is run once with each of these sets of further variables.
    pub(super) turns: Vec<Variables>,
    pub(super) timeout: Duration,
    /// Bytes, for all its processes together. A limit on address space would not let CUDA start.
    pub(super) memory: u64,
    pub(super) may_read_input: bool,
    /// Where a stand-in says what it cannot do.
    pub(super) notes: PathBuf,
    /// What Landlock is to allow.
    pub(super) confinement: Option<View>,
}

/// What came of it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Ended {
    pub(super) output: String,
    pub(super) trouble: Option<Trouble>,
    pub(super) note: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Trouble {
    Status(i32),
    Timeout(Duration),
    Output,
    Forks,
    Memory(u64),
    Input,
    Leftovers(String),
}

impl Order {
    /// The least that shows a sandbox to work.
    pub(super) fn probe(folder: &Path) -> Self {
        Self {
            words: ["bash", "-c", ": > written"].map(str::to_owned).into(),
            folder: folder.to_owned(),
            environment: Vec::from_iter(std::env::var("PATH").map(|path| ("PATH".to_owned(), path))),
            turns: vec![Vec::new()],
            timeout: super::DEFAULT_TIMEOUT,
            memory: u64::MAX,
            ..Self::default()
        }
    }
}

impl From<Trouble> for Outcome {
    fn from(trouble: Trouble) -> Self {
        let limit = |what: &str| Self::failed(Cause::Limit, format!("it was stopped, since it {what}"));
        match trouble {
            Trouble::Status(status) => Self::ended_with(status),
            Trouble::Timeout(limit) => Self::timed_out(limit),
            Trouble::Output => Self::flooded(),
            Trouble::Forks => limit(&format!("started more than {MAX_PROCESSES} processes")),
            Trouble::Memory(most) => {
                let most = slurm::Size::from_mib(most >> 20);
                limit(&format!("held more than {most} of memory; `memory` under `[test]` allows more"))
            }
            Trouble::Input => limit("reads standard input (stdin), where nobody can type"),
            Trouble::Leftovers(names) => limit(&format!("left child processes running in the background: {names}")),
        }
    }
}

/// Reads an order from standard input, and answers on standard output. It gives up as soon as its input closes.
pub(super) fn main() -> Result<()> {
    static IS_ABANDONED: AtomicBool = AtomicBool::new(false);
    // Away from the terminal, and from the Ctrl-C that is meant for gresbook. Under bubblewrap it already is.
    _ = process::setsid();
    let mut line = String::new();
    io::stdin().read_line(&mut line)?;
    let order: Order = serde_json::from_str(&line)?;
    thread::spawn(|| {
        _ = io::stdin().read(&mut [0]);
        IS_ABANDONED.store(true, Ordering::Relaxed);
    });
    #[cfg(target_os = "linux")]
    process::set_child_subreaper(Some(process::getpid()))?;
    // Should the machine run out of memory first, the kernel is to end an example, and nobody's own work.
    _ = fs::write("/proc/self/oom_score_adj", "1000");
    // The limit on processes only backs up the count below: it does not bind root, and it includes the user's others.
    let most_tasks = task_count().map(|count| (Resource::Nproc, (count + 8 * MAX_PROCESSES) as u64));
    for (resource, most) in [(Resource::Fsize, MAX_FILE_BYTES), (Resource::Core, 0)].into_iter().chain(most_tasks) {
        let most = Some(most.min(process::getrlimit(resource).current.unwrap_or(most)));
        process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
    }

    let (mut ended, started) = (Ended::default(), Instant::now());
    for variables in &order.turns {
        let room = MAX_OUTPUT_BYTES.saturating_sub(ended.output.len());
        let output;
        (output, ended.trouble) = run(&order, variables, room, started, &IS_ABANDONED)?;
        ended.output.push_str(&String::from_utf8_lossy(&output));
        if order.notes.is_file() {
            ended.note =
                fs::read_to_string(&order.notes).ok().and_then(|notes| notes.lines().next().map(str::to_owned));
        }
        if ended.trouble.is_some() || ended.note.is_some() {
            break;
        }
    }
    Ok(io::stdout().write_all(&serde_json::to_vec(&ended)?)?)
}

fn run(
    order: &Order,
    variables: &[(String, String)],
    room: usize,
    started: Instant,
    is_abandoned: &AtomicBool,
) -> Result<(Vec<u8>, Option<Trouble>)> {
    let ((output, output_end), (input, mut input_end)) = (io::pipe()?, io::pipe()?);
    // Whoever reads the input takes this, and so is found out.
    input_end.write_all(b"\n")?;
    drop(input_end);
    let mut command = Command::new(&order.words[0]);
    command.args(&order.words[1..]).current_dir(&order.folder).process_group(0);
    command.env_clear().envs(order.environment.iter().chain(variables).cloned());
    command.stdin(input.try_clone()?).stdout(output_end.try_clone()?).stderr(output_end);
    let script = thread::scope(|scope| scope.spawn(|| start(order, command)).join().expect("it does not panic"))?;
    let script = Pid::from_child(&script);

    let reader = thread::spawn(move || {
        let mut bytes = Vec::new();
        // The pipe stays open until the script is stopped, so that a flood is not mistaken for a broken pipe.
        _ = (&output).take(room as u64 + 1).read_to_end(&mut bytes);
        (bytes, output)
    });
    let (mut reader, mut printed) = (Some(reader), None);
    let (mut exit, mut census) = (None, Census::new());
    let trouble = loop {
        let is_alone = reap(|pid, status| exit = exit.or((pid == script).then(|| (status, Instant::now()))));
        printed = printed.or(reader.take_if(|reader| reader.is_finished()).and_then(|reader| reader.join().ok()));
        let counted = census.take();
        match exit {
            _ if printed.as_ref().is_some_and(|(bytes, _)| bytes.len() > room) => break Some(Trouble::Output),
            _ if !order.may_read_input && rustix::io::ioctl_fionread(&input)? == 0 => break Some(Trouble::Input),
            _ if counted.len() > MAX_PROCESSES => break Some(Trouble::Forks),
            _ if counted.iter().map(Process::memory).sum::<u64>() > order.memory => {
                break Some(Trouble::Memory(order.memory));
            }
            Some((0, _)) if is_alone => break None,
            Some((0, at)) if at.elapsed() > GRACE => break Some(Trouble::Leftovers(leftovers())),
            Some((status @ 1.., _)) => break Some(Trouble::Status(status)),
            None if started.elapsed() > order.timeout || is_abandoned.load(Ordering::Relaxed) => {
                break Some(Trouble::Timeout(order.timeout));
            }
            _ => thread::sleep((started.elapsed() / 20).clamp(Duration::from_micros(250), Duration::from_millis(10))),
        }
    };
    while !reap(|_, _| {}) {
        _ = process::kill_process_group(script, Signal::KILL);
        for leftover in descendants() {
            _ = process::kill_process(leftover.id, Signal::KILL);
        }
        thread::sleep(Duration::from_millis(1));
    }
    let (bytes, _) = printed.or_else(|| reader?.join().ok()).context("its output was lost")?;
    let trouble = if bytes.len() > room { Some(Trouble::Output) } else { trouble };
    Ok((bytes, trouble))
}

/// Landlock binds only the thread that asks for it, so this has a thread of its own and the supervisor stays outside.
fn start(order: &Order, mut command: Command) -> Result<Child> {
    #[cfg(target_os = "linux")]
    if let Some(view) = &order.confinement {
        super::landlock::confine(view)?;
    }
    anyhow::ensure!(cfg!(target_os = "linux") || order.confinement.is_none(), "it needs Linux");
    for (path, text) in &order.files {
        super::write(path, text).with_context(|| format!("cannot write `{}`", path.display()))?;
    }
    command.spawn().with_context(|| format!("cannot run `{}`", order.words[0]))
}

/// Collects the children that have ended, each with its status as a shell gives it. Says whether none is left.
fn reap(mut on_end: impl FnMut(Pid, i32)) -> bool {
    loop {
        match process::wait(WaitOptions::NOHANG) {
            Ok(Some((pid, status))) => {
                on_end(pid, status.exit_status().unwrap_or(128 + status.terminating_signal().unwrap_or(0)))
            }
            other => return matches!(other, Err(Errno::CHILD)),
        }
    }
}

/// The names of the processes that are left.
fn leftovers() -> String {
    let names: BTreeSet<String> = descendants().iter().map(|own| own.name.escape_debug().to_string()).collect();
    Vec::from_iter(names).join(", ")
}

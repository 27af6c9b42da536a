//! Running a cluster's own commands, here or behind a prefix such as `ssh login`.

use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use rustix::process::{Pid, Signal, kill_process_group};

use super::dump::Dump;

/// How long a command that has ended may take to close its error stream, which `ssh` can hand on to a daemon.
const GRACE: Duration = Duration::from_millis(500);
/// The most lines of a command's complaint that are repeated.
const COMPLAINT_LINES: usize = 5;

/// The way to a cluster's commands.
#[derive(Debug, Clone)]
pub struct Remote {
    /// The words before each command; none on the cluster itself.
    pub(crate) via: Vec<String>,
    /// How long one command may take.
    timeout: Duration,
}

impl Remote {
    /// `via` is what the user gave to `--via`, which is split as a shell would split it.
    pub fn new(via: Option<&str>, timeout: Duration) -> Result<Self> {
        let via = shlex::split(via.unwrap_or_default()).context("a quotation mark in --via is never closed")?;
        Ok(Self { via, timeout })
    }

    /// [`Remote::run`], for a caller that needs only the text.
    pub fn output(&self, command: &str, input: &str) -> Result<String> {
        Ok(self.run(command, input)?.text().to_owned())
    }

    /// Runs a command and gives its output. Its words must mean the same to a shell, since `ssh` passes them to one.
    pub(super) fn run(&self, command: &str, input: &str) -> Result<Dump> {
        let words = self.words(command);
        self.run_words(&format!("`{}`", words.join(" ")), &words, input)
    }

    /// [`Remote::run`] behind a prefix such as `env TZ=UTC0`. Messages leave that out, and the command's options too.
    pub(super) fn run_after(&self, prefix: &str, command: &str) -> Result<Dump> {
        let name = self.words(command.split(" -").next().unwrap_or(command)).join(" ");
        self.run_words(&format!("`{name}`"), &self.words(&format!("{prefix} {command}")), "")
    }

    fn words<'a>(&'a self, command: &'a str) -> Vec<&'a str> {
        self.via.iter().map(String::as_str).chain(command.split(' ')).collect()
    }

    fn run_words(&self, name: &str, words: &[&str], input: &str) -> Result<Dump> {
        let mut child = start(words)?;
        // A command that reads no input may already have gone.
        _ = child.stdin.take().context("no pipe")?.write_all(input.as_bytes());
        let output = read_aside(format!("the output of {name}"), child.stdout.take().context("no pipe")?);
        let complaint = read_aside(name.to_owned(), child.stderr.take().context("no pipe")?);

        let started = Instant::now();
        let dump = output.recv_timeout(self.timeout).ok();
        let status = loop {
            match child.try_wait()? {
                None if matches!(dump, Some(Ok(_))) && started.elapsed() < self.timeout => {
                    std::thread::sleep(Duration::from_millis(1));
                }
                status => break status,
            }
        };
        match (dump, status) {
            (Some(dump), Some(status)) if status.success() => dump,
            (Some(Ok(dump)), Some(status)) => {
                let complaint = complaint.recv_timeout(GRACE).ok().and_then(Result::ok);
                let said = complaint.filter(|said| !said.text().trim().is_empty()).unwrap_or(dump);
                let lines: String = said.text().lines().take(COMPLAINT_LINES).flat_map(|line| ["\n  ", line]).collect();
                bail!("{name} failed ({status}){lines}")
            }
            (dump, _) => {
                _ = kill_process_group(Pid::from_child(&child), Signal::KILL);
                _ = child.kill();
                _ = child.wait();
                dump.transpose()?;
                bail!("{name} timed out: no answer in {} s", self.timeout.as_secs())
            }
        }
    }
}

fn start(words: &[&str]) -> Result<Child> {
    let mut command = Command::new(words[0]);
    command.args(&words[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    // In a group of its own it can be ended with all that it started, but could not ask for a password.
    if !io::stdin().is_terminal() {
        command.process_group(0);
    }
    command.spawn().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => anyhow!(
            "the command `{}` was not found; run this on the cluster, reach it with --via \"ssh HOST\", \
             or read saved output with --from",
            words[0]
        ),
        _ => anyhow!("cannot run `{}`: {error}", words[0]),
    })
}

fn read_aside(name: String, stream: impl Read + Send + 'static) -> Receiver<Result<Dump>> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(Dump::from_reader(&name, stream)));
    receiver
}

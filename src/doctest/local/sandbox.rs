//! Isolation: no network, nothing writable but the example's folder, and no view of homes or of the book's repository.

use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::supervisor::{Ended, Order};

/// Where people's own files, and the sockets of services, are kept.
const PRIVATE: &[&str] = &["/home", "/root", "/run", "/tmp", "/var/tmp"];
/// What the programs in a `bin` folder keep beside it.
const BESIDE_PROGRAMS: &[&str] = &["lib", "lib64", "libexec", "include", "versions", "targets", "nvvm", "pyvenv.cfg"];
/// How the names of GPUs' devices start.
const GPU_DEVICES: &[&str] = &["nvidia", "kfd", "dri", "dxg"];

/// A way to isolate examples.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    /// Namespaces, through the program `bwrap`.
    Bubblewrap,
    /// The kernel's Landlock, with a filter on sockets.
    Landlock,
    /// None at all.
    None,
}

/// What an example may see. It may read all that is not hidden.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct View {
    pub(super) hidden: Vec<PathBuf>,
    /// What it may read even so.
    pub(super) shown: Vec<PathBuf>,
    pub(super) gpus: Vec<PathBuf>,
    pub(super) writable: PathBuf,
}

pub(super) struct Sandbox {
    pub(super) isolation: Isolation,
    view: View,
    gresbook: PathBuf,
}

impl Sandbox {
    /// Tries each choice by running a command in it.
    pub(super) fn first_that_works(choices: &[Isolation], book: &Path, kit: &Path, folder: &Path) -> Result<Self> {
        let gresbook = std::env::current_exe().context("cannot find gresbook's own program")?;
        std::fs::create_dir(folder)?;
        let mut sandbox = Self { isolation: Isolation::None, view: View::new(book, [kit, &gresbook]), gresbook };
        let mut refusals = String::new();
        for choice in choices {
            sandbox.isolation = *choice;
            match sandbox.run(Order::probe(folder), folder, &|| false) {
                Ok(Some(Ended { trouble: None, .. })) => return Ok(sandbox),
                Ok(ended) => bail!("bash does not run here: {}", ended.map(|ended| ended.output).unwrap_or_default()),
                Err(error) if *choice == Isolation::None => return Err(error),
                Err(error) => refusals += &format!("\n  {choice:?}: {error:#}"),
            }
        }
        bail!(
            "examples cannot be isolated on this machine, so none was run{refusals}\n\
             Install bubblewrap and allow it user namespaces, or, if you trust this book, give --no-sandbox or set GRESBOOK_NO_SANDBOX=1"
        )
    }

    /// Has a supervisor carry out the order, with `folder` writable. `None` if that was interrupted.
    pub(super) fn run(
        &self,
        mut order: Order,
        folder: &Path,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Result<Option<Ended>> {
        let view = View { writable: folder.to_owned(), ..self.view.clone() };
        let mut command = match self.isolation {
            Isolation::Bubblewrap => bubblewrap(&view, &self.gresbook),
            Isolation::Landlock | Isolation::None => Command::new(&self.gresbook),
        };
        order.confinement = (self.isolation == Isolation::Landlock).then_some(view);
        command.args(["stand-in", "supervisor"]).env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let mut child = spawned.with_context(|| format!("cannot run `{}`", command.get_program().display()))?;
        // The supervisor ends everything when this pipe closes, even if that is because gresbook was killed.
        let mut lifeline = child.stdin.take();
        // One that could not start says why on its error stream.
        _ = lifeline.as_mut().context("no pipe")?.write_all((serde_json::to_string(&order)? + "\n").as_bytes());

        let (mut stdout, (sender, receiver)) = (child.stdout.take().context("no pipe")?, mpsc::channel());
        std::thread::spawn(move || {
            let mut answer = Vec::new();
            sender.send(stdout.read_to_end(&mut answer).map(|_| answer))
        });
        let answer = loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Timeout) if is_interrupted() => drop(lifeline.take()),
                Err(RecvTimeoutError::Timeout) => {}
                answer => break answer??,
            }
        };
        let rest = child.wait_with_output()?;
        if is_interrupted() {
            return Ok(None);
        }
        let complaint = String::from_utf8_lossy(&rest.stderr);
        ensure!(
            complaint.trim().is_empty() || rest.status.success(),
            "{}",
            complaint.trim().trim_start_matches("error: ")
        );
        serde_json::from_slice(&answer).with_context(|| format!("its supervisor ended early ({})", rest.status))
    }
}

impl View {
    fn new(book: &Path, needed: [&Path; 2]) -> Self {
        let is_hideable =
            |path: &PathBuf| path.is_dir() && !Path::new("/usr/bin").starts_with(path) && !path.starts_with("/dev");
        let private: Vec<PathBuf> =
            private_folders(book).iter().filter_map(|path| path.canonicalize().ok()).filter(is_hideable).collect();
        let mut hidden = private.clone();
        hidden.sort_unstable();
        hidden.dedup_by(|inner, outer| inner.starts_with(outer));

        let listed = |name| std::env::split_paths(&std::env::var_os(name).unwrap_or_default()).collect::<Vec<_>>();
        let with_neighbours = |bin: PathBuf| {
            BESIDE_PROGRAMS.iter().map(|name| bin.with_file_name(name)).chain([bin.clone()]).collect::<Vec<_>>()
        };
        let programs = listed("PATH").into_iter().flat_map(with_neighbours).chain(listed("LD_LIBRARY_PATH"));
        let mut shown: Vec<PathBuf> =
            programs.flat_map(|path| [path.canonicalize().ok(), Some(path)]).flatten().collect();
        shown.extend(needed.map(Path::to_owned));
        let is_in_hidden = |path: &Path| hidden.iter().any(|folder| path.starts_with(folder));
        shown.retain(|path| {
            is_in_hidden(path) && path.exists() && !private.iter().any(|folder| folder.starts_with(path))
        });
        shown.sort_unstable();
        shown.dedup_by(|inner, outer| inner.starts_with(outer));

        let devices = std::fs::read_dir("/dev").into_iter().flatten().flatten();
        let gpus = devices
            .filter(|device| GPU_DEVICES.iter().any(|start| device.file_name().to_string_lossy().starts_with(start)));
        Self { hidden, shown, gpus: gpus.map(|device| device.path()).collect(), writable: PathBuf::new() }
    }
}

fn private_folders(book: &Path) -> Vec<PathBuf> {
    let mut private = vec![std::env::temp_dir(), book.to_owned()];
    private.extend(PRIVATE.iter().map(PathBuf::from).chain(std::env::var_os("HOME").map(PathBuf::from)));
    // A CI system keeps its token in the checkout's `.git`, which may lie above the book.
    private.extend(book.ancestors().filter(|folder| folder.join(".git").exists()).map(Path::to_owned));
    private
}

fn bubblewrap(view: &View, program: &Path) -> Command {
    let mut command = Command::new("bwrap");
    command.args(["--unshare-all", "--cap-drop", "ALL", "--as-pid-1", "--new-session", "--chdir", "/"]);
    command.args(["--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"]).process_group(0);
    for folder in &view.hidden {
        command.arg("--tmpfs").arg(folder);
    }
    let binds =
        [("--ro-bind", &view.shown[..]), ("--dev-bind", &view.gpus), ("--bind", std::slice::from_ref(&view.writable))];
    for (option, path) in binds.into_iter().flat_map(|(option, paths)| paths.iter().map(move |path| (option, path))) {
        command.arg(option).args([path, path]);
    }
    for folder in &view.hidden {
        command.arg("--remount-ro").arg(folder);
    }
    command.arg(program);
    command
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checkout_round_a_book_is_hidden() {
        let checkout = tempfile::tempdir().unwrap();
        std::fs::create_dir(checkout.path().join(".git")).unwrap();
        assert!(private_folders(&checkout.path().join("docs/guide")).contains(&checkout.path().to_owned()));
    }
}

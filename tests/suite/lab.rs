//! A real Slurm cluster for one test. It needs root and Slurm's daemons: see `tests/lab/README.md`.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::harness::{Run, TestBook, repository};

/// One running cluster of `tests/lab/clusters`. It stops when this is dropped.
pub(crate) struct Lab {
    state: tempfile::TempDir,
}

impl Lab {
    pub(crate) fn up(cluster: &str) -> Self {
        Self::up_from(&repository().join("tests/lab/clusters").join(cluster))
    }

    /// Starts the cluster whose `slurm.conf`, `gres.conf` and `sacctmgr.txt` are in `folder`.
    pub(crate) fn up_from(folder: &Path) -> Self {
        let lab = Self { state: tempfile::tempdir().unwrap() };
        fs::set_permissions(lab.state.path(), fs::Permissions::from_mode(0o755)).unwrap();
        // alice may not be able to reach the build folder.
        fs::copy(env!("CARGO_BIN_EXE_gresbook"), lab.binary()).unwrap();
        let run = Run::of(script().arg("up").arg(folder).arg(lab.state.path()));
        let log = fs::read_to_string(lab.state.path().join("boot.log")).unwrap_or_default();
        assert_eq!(run.status, 0, "the lab did not start: {}\n{log}", run.stderr);
        lab
    }

    pub(crate) fn binary(&self) -> PathBuf {
        self.state.path().join("gresbook")
    }

    /// alice's home, where commands start.
    pub(crate) fn home(&self) -> PathBuf {
        self.state.path().join("home")
    }

    /// A command inside the lab, as `alice` or `root`.
    pub(crate) fn command(&self, user: &str, words: &[impl AsRef<OsStr>]) -> Command {
        let mut command = script();
        command.arg("run").arg(self.state.path()).args(words).env("LAB_USER", user).current_dir(self.home());
        command
    }

    pub(crate) fn run(&self, user: &str, words: &[&str]) -> Run {
        Run::of(&mut self.command(user, words))
    }

    /// Runs gresbook inside the lab, in a book that everyone is first allowed to write.
    pub(crate) fn gresbook(&self, user: &str, book: &TestBook, arguments: &[&str]) -> Run {
        Run::of(Command::new("chmod").args(["-R", "a+rwX"]).arg(book.path(""))).expect(0);
        Run::of(self.command(user, &[self.binary()]).args(arguments).current_dir(book.path("")))
    }

    /// The words for `--via` that reach the lab from outside, as alice.
    pub(crate) fn via(&self) -> String {
        let (script, state) = (repository().join("tests/lab/lab.sh"), self.state.path());
        shlex::try_join(["env", "-C", "/", script.to_str().unwrap(), "run", state.to_str().unwrap()]).unwrap()
    }

    /// Has every login run this, after Lmod's own set-up, as a site's `/etc/profile.d` would.
    pub(crate) fn set_profile(&self, code: &str) {
        let folder = self.state.path().join("profile.d");
        fs::create_dir(&folder).unwrap();
        fs::copy("/etc/profile.d/lmod.sh", folder.join("lmod.sh")).unwrap();
        fs::write(folder.join("site.sh"), code).unwrap();
        self.run("root", &["mount", "--bind", folder.to_str().unwrap(), "/etc/profile.d"]).expect(0);
    }

    /// Waits until a command of alice's prints `expected`.
    #[track_caller]
    pub(crate) fn wait_for(&self, words: &[&str], expected: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.run("alice", words).stdout.contains(expected) {
            assert!(Instant::now() < deadline, "{words:?} never printed {expected:?}");
            std::thread::sleep(Duration::from_millis(200));
        }
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        _ = script().arg("down").arg(self.state.path()).status();
    }
}

fn script() -> Command {
    Command::new(repository().join("tests/lab/lab.sh"))
}

//! A running Slurm for one cluster, started and stopped with `lab.sh`.

use std::{
    ffi::OsStr,
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    thread,
};

use anyhow::{Context, Result, ensure};
use import::scheduler::{SHOW_ASSOCIATIONS, SHOW_QOS};
use tempfile::TempDir;

use crate::{
    draw,
    recording::{Answer, Script, write_scripts},
};

const LAB: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/lab.sh");

/// Fewer scripts than this do not repay the start of another lab.
const LEAST_SHARE: usize = 20;

const DUMPS: [(&str, &str); 6] = [
    ("scontrol-show-config.txt", "scontrol show config"),
    ("scontrol-show-node.txt", "scontrol --all --details show node"),
    ("scontrol-show-partition.txt", "scontrol --all show partition"),
    ("sacctmgr-show-qos.txt", SHOW_QOS),
    ("sacctmgr-show-user.txt", "sacctmgr -P show user"),
    ("sacctmgr-show-assoc.txt", SHOW_ASSOCIATIONS),
];

pub(crate) struct Lab {
    cluster: PathBuf,
    state: TempDir,
}

impl Lab {
    /// Starts the cluster of a folder, which is first drawn if it does not exist.
    pub(crate) fn up(cluster: &Path) -> Result<Self> {
        if !cluster.exists() {
            draw::cluster(cluster)?;
        }
        let lab = Self { cluster: cluster.into(), state: TempDir::new()? };
        let state = lab.state.path();
        fs::set_permissions(state, fs::Permissions::from_mode(0o755))?;
        let is_up = Command::new(LAB).arg("up").args([cluster, state]).status()?.success();
        let log = |name| fs::read_to_string(state.join(name)).unwrap_or_default();
        ensure!(is_up, "{} did not start:\n{}{}", cluster.display(), log("boot.log"), log("log/slurmctld.log"));
        Ok(lab)
    }

    fn run(&self, words: &[impl AsRef<OsStr>]) -> Result<String> {
        let mut command = Command::new(LAB);
        command.arg("run").arg(self.state.path()).args(words).env("LAB_USER", "root");
        let output = command.current_dir(self.state.path().join("home")).stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "{command:?} failed");
        Ok(String::from_utf8(output.stdout)?)
    }

    /// Such as `22.05`.
    pub(crate) fn release(&self) -> Result<String> {
        let version = self.run(&["sinfo", "--version"])?;
        let number = version.split_whitespace().nth(1).and_then(|number| number.rsplit_once('.'));
        Ok(number.with_context(|| format!("no release in {version:?}"))?.0.into())
    }

    /// Saves what the importer reads.
    pub(crate) fn dump(&self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder)?;
        for (file, command) in DUMPS {
            let text = self.run(&command.split(' ').collect::<Vec<_>>())?;
            // Where Slurm was installed is no fact about the cluster.
            let lines = text.split_inclusive('\n').filter(|line| !line.starts_with("PluginDir "));
            fs::write(folder.join(file), lines.collect::<String>())?;
        }
        Ok(())
    }

    /// Slurm's answer to each script. A job needs the whole cluster idle, and mostly waits for the scheduler's next
    /// tick, so up to `labs` copies of the cluster share the work.
    pub(crate) fn answers(&self, scripts: &[Script], labs: usize) -> Result<Vec<Answer>> {
        let mut shares = scripts.chunks(scripts.len().div_ceil(labs).max(LEAST_SHARE));
        let own = shares.next().unwrap_or_default();
        thread::scope(|scope| {
            let copies: Vec<_> = shares.map(|share| scope.spawn(|| Self::up(&self.cluster)?.submit(share))).collect();
            let mut answers = self.submit(own)?;
            for copy in copies {
                answers.extend(copy.join().expect("a lab's thread panicked")?);
            }
            Ok(answers)
        })
    }

    fn submit(&self, scripts: &[Script]) -> Result<Vec<Answer>> {
        let file = self.state.path().join("scripts.jsonl");
        write_scripts(&file, scripts)?;
        let program = std::env::current_exe()?;
        self.run(&[program.as_os_str(), "submit".as_ref(), file.as_os_str()])?.lines().map(str::parse).collect()
    }
}

impl Drop for Lab {
    fn drop(&mut self) {
        _ = Command::new(LAB).arg("down").arg(self.state.path()).status();
    }
}

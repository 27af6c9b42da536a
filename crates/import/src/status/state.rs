//! What one run of `status` leaves for the next. Like the snapshot, it holds no name of a user, job, account or reservation.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use base::files;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::accounting::Accounting;
use super::history::Samples;
use super::{FORMAT, Part};
use crate::Log;

/// The file, and what it holds.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Without one, nothing is kept.
    #[serde(skip)]
    pub(super) path: Option<PathBuf>,
    format: u32,
    cluster: String,
    /// A hash of why each part last failed. Slurm's messages may name anything.
    failures: BTreeMap<Part, u64>,
    pub(super) samples: Samples,
    pub(super) accounting: Accounting,
}

impl State {
    /// The state's usual place, unless the snapshot goes to a stream.
    pub fn path_beside(snapshot: &Path) -> Option<PathBuf> {
        let name = snapshot.file_name().filter(|_| !files::is_stream(snapshot))?;
        Some(snapshot.with_file_name(format!(".{}.state", name.display())))
    }

    /// Reads the file. If there is none of use, the week starts anew.
    pub fn load(path: Option<PathBuf>, cluster: &str, log: &mut Log) -> Self {
        let kept = path.as_deref().and_then(|path| {
            let unusable = |why| log.note(format!("{} is replaced, and the week starts anew: {why:#}", path.display()));
            Self::read(path, cluster).map_err(unusable).ok()?
        });
        Self { path, format: FORMAT, cluster: cluster.to_owned(), ..kept.unwrap_or_default() }
    }

    fn read(path: &Path, cluster: &str) -> Result<Option<Self>> {
        let json = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            Ok(json) if json.is_empty() => return Ok(None),
            json => json?,
        };
        let state: Self = serde_json::from_slice(&json)?;
        ensure!(state.format == FORMAT, "it is of format {}", state.format);
        ensure!(state.cluster == cluster, "it is of the cluster `{}`", state.cluster);
        Ok(Some(state))
    }

    /// Writes the file. A new one is its owner's alone, since it often lies in a web server's folder.
    pub(super) fn save(&self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        // If these fail, then the file is there already, or to replace it fails too.
        _ = path.parent().map(fs::create_dir_all);
        _ = fs::File::options().write(true).create_new(true).mode(0o600).open(path);
        files::replace(path, &serde_json::to_vec(self)?).with_context(|| format!("cannot write {}", path.display()))
    }

    /// Records how a part has fared, and says whether it is a failure that differs from the last in more than numbers.
    pub(super) fn is_new_failure(&mut self, part: Part, failure: Option<&str>) -> bool {
        let Some(message) = failure else {
            self.failures.remove(&part);
            return false;
        };
        let hash = FxBuildHasher.hash_one(message.replace(|c: char| c.is_ascii_digit(), ""));
        self.failures.insert(part, hash) != Some(hash)
    }
}

//! Whether the jobs that Slurm lists are everyone's. Under `PrivateData=jobs` it lists only the caller's, and says nothing.

use anyhow::{Result, bail, ensure};

/// Whose jobs an answer holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum View {
    Everyone,
    /// The settings are not known, or not who asked.
    Unknown,
    /// The caller's, and those of the accounts that they coordinate.
    Own,
}

impl View {
    /// Fails if there is no use in asking.
    pub(super) fn ensure_not_own(self) -> Result<()> {
        if self == Self::Own {
            bail!("under `PrivateData=jobs` this user sees only some jobs; run `status` as an operator of Slurm");
        }
        Ok(())
    }

    /// Fails unless an answer that holds the jobs of these users can be taken for the whole.
    pub(super) fn ensure_whole(self, users: &Users) -> Result<()> {
        self.ensure_not_own()?;
        ensure!(
            self == Self::Everyone || users.are_several,
            "the input has the jobs of one user at most, and no settings that rule out `PrivateData=jobs`"
        );
        Ok(())
    }
}

/// The owners of an answer's jobs.
#[derive(Default)]
pub(super) struct Users<'a> {
    first: Option<&'a str>,
    are_several: bool,
}

impl<'a> Users<'a> {
    pub(super) fn add(&mut self, user: &'a str) {
        self.are_several |= *self.first.get_or_insert(user) != user;
    }
}

/// The values of a setting in what `scontrol` or `sacctmgr` prints for `show config`. The latter gives two of some.
pub(super) fn settings<'a>(config: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    config.lines().filter_map(move |line| Some(line.strip_prefix(key)?.trim_start().strip_prefix('=')?.trim()))
}

/// Whether a daemon hides `jobs` or `reservations` from other users, if its settings say.
pub(super) fn hides(what: &str, config: &str) -> Option<bool> {
    settings(config, "PrivateData").map(|list| list.split(',').any(|hidden| hidden == what)).max()
}

/// Whether the user with this number may see every job. `users` is what `scontrol show assoc_mgr` prints.
pub(super) fn is_operator(uid: &str, config: &str, users: &str) -> bool {
    // Slurm names a user as `alice(2001)`.
    let is_caller = |user: &str| user.ends_with(&format!("({uid})"));
    let is_promoted = |line: &str| {
        let value = |key| line.split(' ').find_map(|word| word.strip_prefix(key));
        value("UserName=").is_some_and(is_caller) && matches!(value("AdminLevel="), Some("Operator" | "Administrator"))
    };
    uid == "0" || settings(config, "SlurmUser").any(is_caller) || users.lines().any(is_promoted)
}

//! `[status]`: where readers' browsers find the snapshot of what is free.

use base::diagnostic::Diagnostic;
use base::record;
use base::yaml::{self, FromYaml, Node};
use slurm::Duration;

use crate::routes::{self, has_scheme};

/// Stands for a cluster's name in the snapshot's address.
pub const CLUSTER: &str = "{cluster}";
const STALE_AFTER_SECONDS: u64 = 15 * 60;

record! {
    /// `[status]`
    pub struct StatusSettings {
        /// Where the snapshot is published.
        url: SnapshotUrl,
        /// How old a snapshot may be and still be shown.
        stale_after: Age,
    }
}

/// An address that a browser can fetch.
#[derive(Debug, Clone, PartialEq)]
pub struct SnapshotUrl(String);

/// Seconds, at least a minute's worth.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Age(u64);

impl StatusSettings {
    /// Whether snapshots are published.
    pub fn is_live(&self) -> bool {
        self.url.is_some()
    }

    /// The address of one cluster's snapshot.
    pub fn url_of(&self, cluster: &str) -> Option<String> {
        Some(self.url.as_ref()?.0.replace(CLUSTER, &routes::encode(cluster)))
    }

    /// The age past which a snapshot's figures are not shown.
    pub fn stale_after_seconds(&self) -> u64 {
        self.stale_after.map_or(STALE_AFTER_SECONDS, |age| age.0)
    }
}

impl FromYaml for SnapshotUrl {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        yaml::parsed(node, "an address such as `/status/{cluster}.json`", diagnostics, |text| {
            if text.replace(CLUSTER, "").contains(['{', '}']) {
                return Err(Some(format!("`{CLUSTER}` is the only name that is filled in")));
            }
            let is_fetched = !has_scheme(text) || text.starts_with("https://") || text.starts_with("http://");
            let is_sound = is_fetched && !text.is_empty() && !text.contains(char::is_whitespace);
            is_sound.then(|| Self(text.to_owned())).ok_or(None)
        })
    }
}

impl FromYaml for Age {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        yaml::parsed(node, "a time of a minute or more, such as `15m`", diagnostics, |text| {
            let seconds = text.parse().ok().and_then(Duration::seconds);
            seconds.filter(|seconds| *seconds >= 60).map(Self).ok_or(None)
        })
    }
}

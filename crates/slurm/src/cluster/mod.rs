//! The resolved cluster: everything that admission reads.
//!
//! Every fact is optional. `None` and an empty [`Tres`](crate::Tres) are unknown, and never cause a rejection. So is an
//! empty list of partitions, QOS or accounts; a list that has entries is taken to be complete.

mod accounting;
mod billing;
mod fact;
mod filter;
mod nodes;
mod partition;
mod settings;
mod site;

use serde::{Deserialize, Serialize};

pub use self::{accounting::*, billing::*, fact::*, filter::*, nodes::*, partition::*, settings::*, site::*};
use crate::Version;

/// One Slurm cluster.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cluster {
    /// Its name in messages.
    pub name: String,
    /// Slurm's release. Unknown means the newest behaviour, with every release's options allowed.
    pub version: Option<Version>,
    /// What `slurm.conf` says about admission.
    pub settings: Settings,
    /// The nodes. A partition that no group names has unknown nodes, unless it [is empty](Partition::is_empty).
    pub nodes: Vec<NodeGroup>,
    /// The partitions.
    pub partitions: Vec<Partition>,
    /// Every QOS, those of partitions too.
    pub qos: Vec<Qos>,
    /// The accounts.
    pub accounts: Vec<Account>,
    /// The kinds of user that the guide is written for.
    pub readers: Vec<Reader>,
    /// The licences that `--licenses` can ask for. `Some` and empty means that there are none.
    pub licenses: Option<Vec<License>>,
    /// Rules that Slurm's own settings do not show.
    pub site: SitePolicy,
    /// What charges are counted in.
    pub tariff: Tariff,
}

/// A pool of licences.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct License {
    /// `matlab`, or `matlab@server` for a remote one.
    pub name: String,
    /// How many there are.
    pub count: Option<u64>,
}

impl Cluster {
    /// The partition of that name. Letter case matters.
    pub fn partition(&self, name: &str) -> Option<&Partition> {
        self.partitions.iter().find(|partition| partition.name == name)
    }

    /// The partition of jobs that name none, when it is known.
    pub fn default_partition(&self) -> Option<&Partition> {
        self.partitions.iter().find(|partition| partition.default == Some(true))
    }

    /// The QOS of that name, in any letter case.
    pub fn find_qos(&self, name: &str) -> Option<&Qos> {
        self.qos.iter().find(|qos| qos.name.eq_ignore_ascii_case(name))
    }

    /// The account of that name, in any letter case.
    pub fn account(&self, name: &str) -> Option<&Account> {
        self.accounts.iter().find(|account| account.name.eq_ignore_ascii_case(name))
    }

    /// The reader of that name.
    pub fn reader(&self, name: &str) -> Option<&Reader> {
        self.readers.iter().find(|reader| reader.name == name)
    }

    pub(crate) fn hides_account(&self, name: &str) -> bool {
        self.account(name).is_some_and(|account| account.hidden)
    }

    /// Those of the accounts that are not hidden.
    pub(crate) fn shown_accounts<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
        let hidden = self.accounts.iter().filter(|account| account.hidden);
        let hidden: std::collections::BTreeSet<_> = hidden.map(|account| account.name.to_ascii_lowercase()).collect();
        names.into_iter().filter(|name| !hidden.contains(&name.to_ascii_lowercase())).collect()
    }

    pub(crate) fn hides_qos(&self, name: &str) -> bool {
        self.find_qos(name).is_some_and(|qos| qos.hidden)
    }

    /// The one reader given, or else all of the cluster's, or else the fallback.
    pub(crate) fn readers_or<'a>(&'a self, reader: Option<&'a Reader>, fallback: &'a Reader) -> &'a [Reader] {
        match reader {
            None if !self.readers.is_empty() => &self.readers,
            reader => std::slice::from_ref(reader.unwrap_or(fallback)),
        }
    }

    /// The node groups of a partition, each with its index in [`Cluster::nodes`].
    pub fn groups_in<'a>(&'a self, partition: &str) -> impl Iterator<Item = (usize, &'a NodeGroup)> {
        self.nodes.iter().enumerate().filter(move |(_, group)| group.partitions.iter().any(|name| name == partition))
    }
}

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

use std::{cmp::Reverse, collections::BTreeMap};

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

    /// The terms of a partition and a QOS together.
    pub fn terms(&self, partition: Option<&str>, qos: Option<&str>) -> Terms {
        let of_partition = partition.and_then(|name| self.partition(name)).map(|own| own.terms).unwrap_or_default();
        let of_qos = qos.and_then(|name| self.find_qos(name)).map(|own| own.terms).unwrap_or_default();
        Terms {
            needs_approval: of_partition.needs_approval || of_qos.needs_approval,
            is_private: of_partition.is_private || of_qos.is_private,
            is_preemptible: of_partition.is_preemptible || of_qos.is_preemptible,
        }
    }

    /// The partitions to offer a job with GPUs, or one without: the open ones first, and of those the largest. GPU
    /// nodes are no place for a job that needs none. Each comes with its number of such nodes, which is 0 if unknown.
    pub fn partitions_for(&self, needs_gpus: bool) -> Vec<(&Partition, u64)> {
        let mut nodes = BTreeMap::<&str, u64>::new();
        for group in self.nodes.iter().filter(|group| group.gres.is_some() || !needs_gpus) {
            let count = if group.has_gpus() == needs_gpus { group.node_count().unwrap_or(1) } else { 0 };
            for name in &group.partitions {
                let sum = nodes.entry(name).or_default();
                *sum = sum.saturating_add(count);
            }
        }
        let shown = self.partitions.iter().filter(|partition| !partition.hidden);
        let counted = shown.map(|partition| (partition, nodes.get(partition.name.as_str()).copied()));
        let suited = counted.filter(|(_, nodes)| *nodes != Some(0));
        let mut offered = Vec::from_iter(suited.map(|(partition, nodes)| (partition, nodes.unwrap_or(0))));
        offered.sort_by_key(|(partition, nodes)| (partition.openness(), Reverse(*nodes)));
        offered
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

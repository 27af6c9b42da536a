//! Which nodes and GPUs the published partitions have, so that jobs and reservations can be placed among them.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use slurm::HostList;

use super::node::Node;

/// The partitions that are not hidden, and their nodes.
#[derive(Debug, Default)]
pub(super) struct Layout {
    pub(super) partitions: BTreeMap<String, Members>,
    /// The types of GPU in each node that has any.
    types: FxHashMap<String, Vec<String>>,
    /// Whether some node has GPUs that `AccountingStorageTRES` leaves out, so that no job's record shows them.
    pub(super) has_untracked_gpus: bool,
}

/// The nodes of one partition.
#[derive(Debug, Default)]
pub(super) struct Members {
    pub(super) hosts: Vec<String>,
    /// Each type of GPU, and each set of features that a node with it has.
    pub(super) gpus: BTreeMap<String, BTreeSet<Vec<String>>>,
}

impl Layout {
    pub(super) fn add(&mut self, partition: &str, host: &str, node: &Node) {
        let members = self.partitions.entry(partition.to_owned()).or_default();
        members.hosts.push(host.to_owned());
        for (kind, ..) in &node.gpus.types {
            members.gpus.entry(kind.clone()).or_default().insert(node.features.iter().cloned().collect());
        }
        if node.gpus.count > 0 {
            self.types.insert(host.to_owned(), node.gpus.types.iter().map(|(kind, ..)| kind.clone()).collect());
            self.has_untracked_gpus |= !node.gpus.are_tracked;
        }
    }

    pub(super) fn types_in(&self, host: &str) -> &[String] {
        self.types.get(host).map_or(&[], Vec::as_slice)
    }

    /// The type of the GPUs in these nodes, if they have just one.
    pub(super) fn only_type_in(&self, hosts: &HostList) -> Option<&str> {
        let mut types = hosts.iter().flat_map(|host| self.types_in(&host));
        let first = types.next()?;
        types.all(|other| other == first).then_some(first)
    }
}

/// A pool of a snapshot: a partition or the whole cluster, and one type of GPU there or everything.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place<'a> {
    pub(super) partition: Option<&'a str>,
    pub(super) gpu_type: Option<&'a str>,
}

impl<'a> Place<'a> {
    /// The pool in a partition, and that in the whole cluster.
    pub(super) fn both(partition: &'a str, gpu_type: Option<&'a str>) -> [Self; 2] {
        [Some(partition), None].map(|partition| Self { partition, gpu_type })
    }
}

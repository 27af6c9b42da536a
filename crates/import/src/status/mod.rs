//! A snapshot of what is free now: counts of nodes and GPUs, by partition and by GPU type. `docs/status.md` gives its form.

mod gpus;
mod node;
mod variants;

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail, ensure};
use data::schema::{Named, Partition};
use rustc_hash::FxHashMap;
use serde::Serialize;
use slurm::{HostList, PartitionState};

use self::node::Node;
use self::variants::Variants;
use crate::Log;
use crate::scheduler::record::{Form, Kind};
use crate::scheduler::{self, Records};

/// The version of the snapshot's form.
pub const FORMAT: u32 = 1;

/// What is free, in the whole cluster and in each partition that is not hidden.
#[derive(Debug, Serialize)]
pub struct Snapshot {
    format: u32,
    cluster: String,
    /// Seconds since 1970, UTC.
    taken: u64,
    /// Each node once, however many partitions hold it.
    pub total: Usage,
    partitions: BTreeMap<String, Usage>,
}

/// The use of some nodes.
#[derive(Debug, Default, Serialize)]
pub struct Usage {
    /// All of them.
    #[serde(flatten)]
    pub all: Pool,
    gpu_types: BTreeMap<String, Pool>,
    /// By GPU type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    variants: BTreeMap<String, Variants>,
}

/// Some nodes, and their GPUs.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Pool {
    /// A node is free when it runs nothing.
    pub nodes: Counts,
    /// A GPU is free when a job could get it now.
    pub gpus: Counts,
}

/// Each thing is counted in exactly one of these.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub struct Counts {
    /// Ready for a job.
    pub free: u64,
    /// In use.
    pub busy: u64,
    /// Down, drained, reserved or the like.
    pub unavailable: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.free = self.free.saturating_add(other.free);
        self.busy = self.busy.saturating_add(other.busy);
        self.unavailable = self.unavailable.saturating_add(other.unavailable);
    }
}

impl Usage {
    /// Counts a node in. `is_open` says whether a partition would start jobs on it.
    fn add(&mut self, node: &Node, is_open: bool) {
        let is_usable = is_open && !node.is_out_of_use;
        let split = |count: u64, busy: u64| match (is_usable, node.is_full) {
            (true, true) => Counts { busy: count, ..Counts::default() },
            (true, false) => Counts { free: count - busy, busy, unavailable: 0 },
            (false, _) => Counts { free: 0, busy, unavailable: count - busy },
        };
        let own = split(1, u64::from(is_usable && node.is_in_use));
        self.all.nodes += own;
        for (kind, count, busy) in &node.gpus.types {
            let pool = self.gpu_types.entry(kind.clone()).or_default();
            pool.nodes += own;
            pool.gpus += split(*count, *busy);
            self.variants.entry(kind.clone()).or_default().add(&node.features, split(*count, *busy));
        }
        self.all.gpus += split(node.gpus.count, node.gpus.busy);
    }
}

impl Snapshot {
    /// Counts the nodes. `known` are the database's partitions: one that it hides is left out, whatever Slurm says.
    pub fn take(cluster: &str, records: &Records, known: Option<&Named<Partition>>, log: &mut Log) -> Result<Self> {
        let nodes = records.best(Kind::Node);
        let has_states = nodes.first().is_some_and(|node| node.form != Form::Conf);
        ensure!(has_states, "the input does not say what the nodes are doing; it needs `scontrol --details show node`");
        let hosts = scheduler::hosts(&nodes, log);
        // Nodes name their partitions too, and may have joined one since it was dumped.
        let claimed = scheduler::partitions_of(&hosts);
        let partitions = records.partitions(known, log).unwrap_or_else(|| claimed.clone());
        let is_public =
            |name: &str| known.and_then(|known| known.get(name)).is_some_and(|own| own.hidden != Some(true));
        if let Some(name) = claimed.keys().find(|name| is_public(name) && !partitions.contains_key(*name)) {
            bail!("nodes name the partition `{name}`, which the input lacks; is it cut off, or saved without `--all`?");
        }
        scheduler::missing_nodes(&hosts, &partitions, log);
        let mut states = FxHashMap::default();
        for (host, record) in hosts.iter().filter(|(_, record)| !scheduler::is_future(record)) {
            if let Some(node) = log.attempt(Node::of(record)) {
                states.insert(host.as_str(), (node, None));
            }
        }
        log.stop_on_faults()?;

        let taken = records.taken.duration_since(UNIX_EPOCH)?.as_secs();
        let mut snapshot = Self {
            format: FORMAT,
            cluster: cluster.into(),
            taken,
            total: Usage::default(),
            partitions: BTreeMap::new(),
        };
        for (name, partition) in partitions.iter() {
            let in_book = known.and_then(|known| known.get(name));
            let is_in_doubt = known.is_some() && in_book.unwrap_or(partition).is_perhaps_hidden();
            if is_in_doubt || [partition.hidden, in_book.and_then(|own| own.hidden)].contains(&Some(true)) {
                continue;
            }
            let is_open = partition.state.is_none_or(|state| state == PartitionState::Up);
            let usage = snapshot.partitions.entry(name.clone()).or_default();
            let members: HostList =
                partition.nodes.iter().chain(claimed.get(name).and_then(|own| own.nodes.as_ref())).collect();
            for host in members.iter() {
                let Some((node, is_offered)) = states.get_mut(host.as_str()) else { continue };
                usage.add(node, is_open);
                *is_offered = Some(is_open).max(*is_offered);
            }
        }
        for (node, is_open) in states.values().filter_map(|(node, is_offered)| Some((node, (*is_offered)?))) {
            snapshot.total.add(node, is_open);
        }
        Ok(snapshot)
    }
}

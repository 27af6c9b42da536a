//! A snapshot of a cluster, in counts alone. `docs/status.md` gives its form.
//!
//! [`Snapshot::take`] counts what is free, or fails. [`Snapshot::complete`] adds each other [`Part`] that can be had.

mod accounting;
mod constraints;
mod gpus;
mod history;
mod layout;
mod maintenance;
mod node;
mod parts;
mod privacy;
mod queue;
mod sample;
mod source;
mod state;
mod table;
mod variants;
mod waits;

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::UNIX_EPOCH;

use anyhow::{Result, bail, ensure};
use data::schema::{Named, Partition};
use rustc_hash::FxHashMap;
use serde::Serialize;
use slurm::{HostList, PartitionState};

use self::history::History;
use self::layout::{Layout, Place};
use self::maintenance::Maintenance;
use self::node::Node;
pub use self::parts::{Part, Wishes};
use self::queue::Pending;
pub use self::source::Source;
pub use self::state::State;
use self::variants::Variants;
use self::waits::Waits;
use crate::Log;
use crate::scheduler::record::{Form, Kind};
use crate::scheduler::{self, Records};

/// The version of the snapshot's form.
pub const FORMAT: u32 = 1;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;
const WEEK: u64 = 7 * DAY;

/// What is free, in the whole cluster and in each partition that is not hidden.
#[derive(Debug, Default, Serialize)]
pub struct Snapshot {
    format: u32,
    cluster: String,
    /// Seconds since 1970, UTC.
    taken: u64,
    /// Whether its figures are made up.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    sample: bool,
    #[serde(flatten)]
    pools: Pools,
    #[serde(skip_serializing_if = "Option::is_none")]
    maintenance: Option<Vec<Maintenance>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<History>,
    #[serde(skip)]
    layout: Layout,
}

#[derive(Debug, Default, Serialize)]
struct Pools {
    /// Each node once, however many partitions hold it.
    total: Usage,
    partitions: BTreeMap<String, Usage>,
}

/// The use of some nodes.
#[derive(Debug, Default, Serialize)]
struct Usage {
    /// All of them.
    #[serde(flatten)]
    all: Pool,
    gpu_types: BTreeMap<String, Pool>,
    /// By GPU type.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    variants: BTreeMap<String, Variants>,
}

/// Some nodes, and their GPUs.
#[derive(Debug, Default, Serialize)]
struct Pool {
    /// A node is free when it runs nothing.
    nodes: Counts,
    /// A GPU is free when a job could get it now.
    gpus: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pending: Option<Pending>,
    #[serde(skip_serializing_if = "Option::is_none")]
    waits: Option<Waits>,
}

/// Each thing is counted in exactly one of these.
#[derive(Debug, Default, Clone, Copy, Serialize)]
struct Counts {
    /// Ready for a job.
    free: u64,
    /// In use.
    busy: u64,
    /// Down, drained, reserved or the like.
    unavailable: u64,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.free = self.free.saturating_add(other.free);
        self.busy = self.busy.saturating_add(other.busy);
        self.unavailable = self.unavailable.saturating_add(other.unavailable);
    }
}

impl Pools {
    fn each(&mut self, mut visit: impl FnMut(Place, &mut Pool)) {
        let partitions = self.partitions.iter_mut().map(|(name, usage)| (Some(name.as_str()), usage));
        for (partition, usage) in partitions.chain([(None, &mut self.total)]) {
            visit(Place { partition, gpu_type: None }, &mut usage.all);
            for (kind, pool) in &mut usage.gpu_types {
                visit(Place { partition, gpu_type: Some(kind) }, pool);
            }
        }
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
    fn empty(cluster: &str, taken: u64) -> Self {
        Self { format: FORMAT, cluster: cluster.into(), taken, ..Self::default() }
    }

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

        let mut snapshot = Self::empty(cluster, records.taken.duration_since(UNIX_EPOCH)?.as_secs());
        for (name, partition) in partitions.iter() {
            let in_book = known.and_then(|known| known.get(name));
            let is_in_doubt = known.is_some() && in_book.unwrap_or(partition).is_perhaps_hidden();
            if is_in_doubt || [partition.hidden, in_book.and_then(|own| own.hidden)].contains(&Some(true)) {
                continue;
            }
            let is_open = partition.state.is_none_or(|state| state == PartitionState::Up);
            let usage = snapshot.pools.partitions.entry(name.clone()).or_default();
            let members: HostList =
                partition.nodes.iter().chain(claimed.get(name).and_then(|own| own.nodes.as_ref())).collect();
            for host in members.iter() {
                let Some((node, is_offered)) = states.get_mut(host.as_str()) else { continue };
                usage.add(node, is_open);
                snapshot.layout.add(name, &host, node);
                *is_offered = Some(is_open).max(*is_offered);
            }
        }
        for (node, is_open) in states.values().filter_map(|(node, is_offered)| Some((node, (*is_offered)?))) {
            snapshot.pools.total.add(node, is_open);
        }
        Ok(snapshot)
    }
}

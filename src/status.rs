//! A snapshot of what is free now: counts of nodes and GPUs, by partition and by GPU type. `docs/status.md` gives its form.

use std::collections::BTreeMap;
use std::ops::AddAssign;
use std::time::UNIX_EPOCH;

use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use serde::Serialize;
use slurm::{Gres, HostList, PartitionState, Tres};

use crate::database::schema::{Named, Partition};
use crate::import::Log;
use crate::import::scheduler::record::{Form, Kind, Record};
use crate::import::scheduler::{self, Records};

/// The version of the snapshot's form.
pub const FORMAT: u32 = 1;
/// The key for GPUs that have no GRES type.
pub const UNTYPED: &str = "untyped";

/// The starts of the states and flags in which a node takes no ordinary job.
const OUT_OF_USE: [&str; 14] = [
    "DOWN",
    "DRAIN",
    "FAIL",
    "MAINT",
    "NOT_RESPONDING",
    "NO_RESPOND",
    "RESERVED",
    "INVAL",
    "ERROR",
    "UNKNOWN",
    "REBOOT_R",
    "REBOOT_I",
    "POWERING_DOWN",
    "BLOCKED",
];
const IN_USE: [&str; 3] = ["ALLOC", "MIX", "COMPLETING"];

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
        for (kind, count, busy) in &node.gpus {
            let pool = self.gpu_types.entry(kind.clone()).or_default();
            pool.nodes += own;
            pool.gpus += split(*count, *busy);
        }
        self.all.gpus += split(node.gpu_count(), node.busy_gpus);
    }
}

/// One node at one moment.
struct Node {
    is_out_of_use: bool,
    is_in_use: bool,
    /// It has no CPU left, so nobody can get its idle GPUs.
    is_full: bool,
    /// Each type, how many it has, and how many of them may be busy.
    gpus: Vec<(String, u64, u64)>,
    busy_gpus: u64,
}

impl Node {
    fn of(record: &Record) -> Result<Self> {
        let state = record.text("State").to_uppercase();
        let is_any =
            |states: &[&str]| state.split(['+', ',']).any(|own| states.iter().any(|state| own.starts_with(state)));
        let usable_cpus = record.number("CPUEfctv")?.or(record.number("CPUTot")?);
        let mut node = Self {
            // Older releases mark "not responding" with `*`, and maintenance and reboots with `$`, `@` and `^`.
            is_out_of_use: !(is_any(&["IDLE"]) || is_any(&IN_USE))
                || is_any(&OUT_OF_USE)
                || state.contains(['*', '$', '@', '^']),
            is_in_use: is_any(&IN_USE),
            is_full: record
                .number("CPUAlloc")?
                .zip(usable_cpus)
                .is_some_and(|(used, usable)| used > 0 && used >= usable),
            gpus: Vec::new(),
            busy_gpus: 0,
        };
        let (has, used) = (scheduler::resources(record, "Gres")?, scheduler::resources(record, "GresUsed")?);
        let allocated: Tres = record.parse("AllocTRES")?.unwrap_or_default();
        let in_use = |name: &str, kind: Option<&str>| {
            let is_wanted =
                |gres: &&Gres| gres.name == name && kind.is_none_or(|kind| gres.kind.as_deref() == Some(kind));
            let tres = kind.map_or_else(|| format!("gres/{name}"), |kind| format!("gres/{name}:{kind}"));
            total(used.iter().filter(is_wanted)).max(allocated.get(&tres).unwrap_or(0))
        };
        let gpu_count = total(has.iter().filter(|gres| gres.is_gpu()));
        // A GPU of which a share is given out cannot be had whole.
        let shared = ["shard", "mps"].map(|name| {
            let shares = total(has.iter().filter(|gres| gres.name == name));
            in_use(name, None).saturating_mul(gpu_count).div_ceil(shares.max(1))
        });
        let is_told = record.text("GresUsed").contains("gpu")
            || [record.text("CfgTRES"), record.text("AllocTRES")].iter().any(|tres| tres.contains("gres/gpu"));
        let is_told = is_told || !node.is_in_use;
        let typed = |gres: &Gres| gres.kind.as_deref().map_or(0, |kind| in_use("gpu", Some(kind))).min(gres.count);
        let of_known_type = has.iter().filter(|gres| gres.is_gpu()).map(typed).fold(0, u64::saturating_add);
        let whole = in_use("gpu", None).max(of_known_type);
        node.busy_gpus =
            if is_told { shared.into_iter().fold(whole, u64::saturating_add).min(gpu_count) } else { gpu_count };
        // What is busy and of no stated type may be of any, and so is free in none.
        for gres in has.iter().filter(|gres| gres.is_gpu()) {
            let busy = (typed(gres) + node.busy_gpus - of_known_type).min(gres.count);
            node.gpus.push((gres.kind.clone().unwrap_or_else(|| UNTYPED.into()), gres.count, busy));
        }
        Ok(node)
    }

    fn gpu_count(&self) -> u64 {
        self.gpus.iter().map(|(_, count, _)| *count).fold(0, u64::saturating_add)
    }
}

fn total<'a>(resources: impl Iterator<Item = &'a Gres>) -> u64 {
    resources.map(|gres| gres.count).fold(0, u64::saturating_add)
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
            if [partition.hidden, known.and_then(|known| known.get(name)?.hidden)].contains(&Some(true)) {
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

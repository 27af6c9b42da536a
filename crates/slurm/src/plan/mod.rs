//! From a wish to the options of a request that Slurm accepts, and to the most that could be wished for.
//!
//! Nothing here knows a rule: `probe` puts questions to admission, `size` and `write` make a request of the answers,
//! `limits` measures how far each amount can go, and `nearest` cuts a wish down until it can be met.

pub(crate) mod limits;
pub(crate) mod nearest;
mod probe;
mod size;
mod write;

use serde::{Deserialize, Serialize};

use self::{probe::Probe, size::Demands};
use crate::{
    Cluster, Command, Duration, FaultKind, Finding, Job, OptionName as Opt, Partition, Reader, Size, finding::Excess,
};

/// An amount, or as much as is allowed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Amount<T> {
    /// This much.
    Exactly(T),
    /// As much as [`limits`](crate::limits()) states.
    Max,
}

impl<T> Amount<T> {
    /// The amount, unless it is left to the limit.
    pub fn exact(self) -> Option<T> {
        match self {
            Self::Exactly(amount) => Some(amount),
            Self::Max => None,
        }
    }
}

/// What someone wants from a job. Whatever is left out is chosen for them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wish {
    /// The command that will take the options; `sbatch` when left out.
    pub command: Option<Command>,
    /// When left out, the first that can run the job: the default partition, then the open ones, then the rest.
    pub partition: Option<String>,
    /// When left out, the reader's default, or else the first that works.
    pub account: Option<String>,
    /// When left out, the reader's default, or else the first that works.
    pub qos: Option<String>,
    /// A GRES type.
    pub gpu_type: Option<String>,
    /// Node features, as `--constraint` takes them.
    pub constraint: Option<String>,
    /// GPUs in all. When left out: one on each node if there is a `gpu_type` or the partition demands GPUs, else none.
    pub gpus: Option<Amount<u64>>,
    /// When left out, the fewest that hold the GPUs.
    pub nodes: Option<u64>,
    /// Tasks in all. When this and `tasks_per_node` are left out, one on each node.
    pub tasks: Option<u64>,
    /// Tasks on each node.
    pub tasks_per_node: Option<u64>,
    /// When left out, the GPUs' share of the node's CPUs, or 1 without GPUs.
    pub cpus_per_task: Option<u64>,
    /// Memory on each node. When left out, the GPUs' or the CPUs' share of the node's memory.
    pub memory: Option<Size>,
    /// When left out, the partition's default or an hour, within the limits.
    pub time: Option<Amount<Duration>>,
    /// Whole nodes.
    pub exclusive: bool,
    /// Further options, each one word such as `--array=1-4`. They replace those of the same name.
    pub options: Vec<String>,
}

/// A request that admission accepts.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plan {
    /// Its options, each one unquoted word such as `--gres=gpu:a100:2`. A value that the site demands and only the
    /// reader knows is a placeholder, such as `--account=<account>`.
    pub options: Vec<String>,
    /// What the job gets.
    pub job: Job,
}

/// Makes a request for a wish. With no reader, the first that can run it is taken.
///
/// # Errors
/// Why no such request exists. The findings have no spans.
pub fn plan(cluster: &Cluster, reader: Option<&Reader>, wish: &Wish) -> Result<Plan, Vec<Finding>> {
    let is_candidate = |partition: &&Partition| wish.partition.is_none() && !partition.hidden;
    let mut partitions: Vec<_> = cluster.partitions.iter().filter(is_candidate).collect();
    partitions.sort_by_key(|partition| (partition.default != Some(true), partition.openness()));
    let mut names: Vec<Option<&str>> = partitions.iter().map(|partition| Some(partition.name.as_str())).collect();
    if names.is_empty() {
        names = vec![wish.partition.as_deref()];
    }
    let anyone = Reader::default();
    let readers = cluster.readers_or(reader, &anyone);
    let probes =
        readers.iter().flat_map(|reader| names.iter().map(move |name| Probe::new(cluster, reader, wish, *name)));
    let least = wish.least();
    let attempt = |probe: Probe| match wish.gpus == Some(Amount::Max) || wish.time == Some(Amount::Max) {
        // The most that can be had is the most under the account and QOS that `limits` speaks of.
        true => plan_as(Probe { wish, ..usual(Probe { wish: &least, ..probe })?.0 }),
        false => usual(probe).map(|(_, plan)| plan),
    };
    first_ok(probes.map(attempt)).map_err(|mut findings| {
        if names.len() > 1 {
            findings.iter_mut().for_each(Finding::in_every_partition);
        }
        findings
    })
}

impl Wish {
    /// The smallest job of the same kind.
    fn least(&self) -> Self {
        let Self { partition, account, qos, gpu_type, constraint, .. } = self.clone();
        Self { partition, account, qos, gpu_type, constraint, ..Self::default() }
    }
}

/// The first account and QOS under which the wish can be met, and its plan.
fn usual(probe: Probe) -> Result<(Probe, Plan), Vec<Finding>> {
    let identities = probe.identities().into_iter();
    first_ok(identities.map(|probe| plan_as(probe.clone()).map(|plan| (probe, plan))))
}

/// The first success, or else the failure that came closest.
fn first_ok<T>(results: impl Iterator<Item = Result<T, Vec<Finding>>>) -> Result<T, Vec<Finding>> {
    let mut failures = Vec::new();
    for result in results {
        match result {
            Ok(success) => return Ok(success),
            Err(findings) => failures.push(findings),
        }
    }
    let distance = |findings: &Vec<Finding>| {
        let has = |kinds: &[FaultKind]| findings.iter().any(|finding| kinds.contains(&finding.kind));
        (has(&[FaultKind::Gres, FaultKind::Constraint]), has(&[FaultKind::Account, FaultKind::Qos]), findings.len())
    };
    let share = |findings: &Vec<Finding>| -> f64 {
        findings.iter().map(|finding| finding.excess.map_or(0.0, Excess::share)).product()
    };
    let compare =
        |a: &Vec<Finding>, b: &Vec<Finding>| distance(a).cmp(&distance(b)).then(share(b).total_cmp(&share(a)));
    let mut closest = failures.into_iter().min_by(compare).unwrap_or_default();
    for finding in &mut closest {
        (finding.spans, finding.fix) = (Vec::new(), None);
    }
    Err(closest)
}

fn no_maximum(what: &str) -> Vec<Finding> {
    vec![Finding::rejected(
        FaultKind::InvalidValue,
        format!("no limit on {what} is known, so there is no maximum to ask for"),
    )]
}

/// Plans under one account and QOS.
fn plan_as(mut probe: Probe) -> Result<Plan, Vec<Finding>> {
    let wish = probe.wish;
    probe.ask(&[])?;
    let demands = Demands::of(&probe, &[probe.gpus_per_node(1)]);
    if probe.gpu_type.is_none() && demands.gpu_type {
        let first = probe.gpu_types().next();
        probe.gpu_type = first;
    }
    let gpus = match wish.gpus {
        Some(Amount::Exactly(gpus)) => gpus,
        Some(Amount::Max) => probe.most_gpus().ok_or_else(|| no_maximum("GPUs"))?.0.max(1),
        None if wish.gpu_type.is_some() || demands.gpus > 0 => demands.gpus.max(wish.nodes.unwrap_or(demands.nodes)),
        None => 0,
    };
    let counts =
        [(Opt::Ntasks, wish.tasks), (Opt::NtasksPerNode, wish.tasks_per_node), (Opt::CpusPerTask, wish.cpus_per_task)];
    let mut fixed: Vec<_> = counts.into_iter().filter_map(|(name, count)| Some((name, count?.to_string()))).collect();
    fixed.extend(wish.memory.map(|memory| (Opt::Mem, memory.to_slurm())));
    if let Some(Amount::Exactly(time)) = wish.time {
        fixed.push((Opt::Time, time.to_slurm()));
    }
    let planned = first_ok(size::arrangements(&probe, gpus, &fixed, demands.nodes).into_iter().map(|mut settings| {
        settings.extend(fixed.iter().cloned());
        size::fill_in(&probe, &mut settings)?;
        write::finish(&probe, settings)
    }));
    // Too many GPUs is a plainer fault than too many of the nodes that were chosen to hold them.
    if planned.is_err() && gpus > 0 && wish.nodes.is_none() && probe.counts_gpus_per_job() {
        probe.ask(&[(Opt::Gpus, probe.typed(gpus))])?;
    }
    planned
}

//! What an accepted job gets.

use serde::Serialize;

use super::{layout::Layout, needs::Needs, trial::Trial};
use crate::{Array, Cluster, Duration, Gres, Size};

/// What an accepted job gets on an idle cluster. Where the request has placeholders, this is the least it could get.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Job {
    /// The partition, when it is known.
    pub partition: Option<String>,
    /// The account, when it is known.
    pub account: Option<String>,
    /// The QOS, when it is known.
    pub qos: Option<String>,
    /// The time limit, when it is known.
    pub time: Option<Duration>,
    /// The CPUs of each task.
    pub cpus_per_task: u64,
    /// One likely placement, as runs of nodes that get the same share, in order.
    pub shares: Vec<NodeShare>,
    /// Every node group that it may land on, as indices into [`Cluster::nodes`](crate::Cluster::nodes).
    pub groups: Vec<usize>,
    /// Every GPU type that it may be given; empty for no GPUs or untyped ones.
    pub gpu_types: Vec<String>,
    /// Its array.
    pub array: Option<Array>,
    /// Billing units for each hour, where the partition has rates or weights.
    pub hourly_charge: Option<f64>,
}

/// What a job gets on each of some like nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct NodeShare {
    /// Their group's index, unless the partition's nodes are unknown.
    pub group: Option<usize>,
    /// How many nodes get this share.
    pub nodes: u64,
    /// The tasks that a bare `srun` starts on each.
    pub tasks: u64,
    /// CPUs on each, rounded up to whole cores where Slurm does so.
    pub cpus: u64,
    /// Memory on each, when it is known.
    pub memory: Option<Size>,
    /// GPUs and other generic resources on each.
    pub gres: Vec<Gres>,
}

impl NodeShare {
    /// GPUs on each node.
    pub fn gpus(&self) -> u64 {
        self.gres.iter().filter(|gres| gres.is_gpu()).fold(0, |sum, gres| sum.saturating_add(gres.count))
    }
}

impl Job {
    pub(super) fn new<'a>(trial: &Trial<'a>, needs: &Needs, layout: &Layout<'a>, time: Option<Duration>) -> Self {
        let shares = layout.runs.iter().map(|run| NodeShare {
            group: run.offer.index,
            nodes: run.nodes,
            tasks: run.tasks,
            cpus: run.cpus,
            memory: run.memory.map(Size::from_mib),
            gres: (run.resources(trial, layout.is_whole).into_iter())
                .map(|(name, kind, count)| Gres { name: name.into(), kind: kind.map(Into::into), count })
                .collect(),
        });
        let asked = || trial.shape.demands.iter().filter(|demand| demand.is_gpu());
        let is_untyped = asked().any(|demand| demand.kind.is_none()) || layout.is_whole && asked().next().is_none();
        let present = layout.groups.iter().filter(|_| is_untyped).flat_map(|index| trial.cluster.nodes[*index].gpus());
        let kinds = asked().map(|demand| &demand.kind).chain(present.map(|gres| &gres.kind));
        let factor = trial.identity.qos.and_then(|qos| qos.usage_factor).unwrap_or(1.0);
        let mut job = Self {
            partition: Some(trial.partition.name.clone()).filter(|name| !name.is_empty()),
            account: trial.identity.account.map(Into::into),
            qos: trial.identity.qos_name.map(Into::into),
            time: time.or(trial.partition.max_time),
            cpus_per_task: needs.cpus_per_task,
            shares: shares.collect(),
            groups: Vec::new(),
            gpu_types: Vec::new(),
            array: trial.shape.array().cloned(),
            hourly_charge: None,
        };
        job.widen(layout.groups.iter().copied(), kinds.flatten().cloned());
        let units = match &trial.partition.rates {
            Some(rates) => super::charge::hourly(rates, &job, trial.cluster),
            None => trial.partition.billing.as_ref().and_then(|_| trial.billing(&layout.usage(trial))),
        };
        job.hourly_charge = units.map(|units| units * factor);
        job
    }

    /// Adds places where it may also land.
    pub(super) fn widen(
        &mut self,
        groups: impl IntoIterator<Item = usize>,
        gpu_types: impl IntoIterator<Item = String>,
    ) {
        self.groups.extend(groups);
        // This sort merges the two runs, which are each in order.
        self.groups.sort();
        self.groups.dedup();
        for kind in gpu_types {
            if !self.gpu_types.contains(&kind) {
                self.gpu_types.push(kind);
            }
        }
    }

    fn total(&self, each: impl Fn(&NodeShare) -> u64) -> u64 {
        self.shares.iter().fold(0, |sum, share| sum.saturating_add(share.nodes.saturating_mul(each(share))))
    }

    /// The fewest and the most units for each hour, which differ where it may get GPUs that have different rates.
    pub fn hourly_charges(&self, cluster: &Cluster) -> Option<[f64; 2]> {
        if let Some(units) = self.hourly_charge {
            return Some([units; 2]);
        }
        let rates = cluster.partition(self.partition.as_ref()?)?.rates.as_ref()?;
        let factor = self.qos.as_ref().and_then(|name| cluster.find_qos(name)?.usage_factor).unwrap_or(1.0);
        let with = |kind: &String| Self { gpu_types: vec![kind.clone()], ..self.clone() };
        let each = self.gpu_types.iter().map(|kind| super::charge::hourly(rates, &with(kind), cluster));
        let each: Vec<f64> = each.collect::<Option<_>>()?;
        Some([each.iter().copied().reduce(f64::min)? * factor, each.into_iter().reduce(f64::max)? * factor])
    }

    /// Nodes in all.
    pub fn nodes(&self) -> u64 {
        self.total(|_| 1)
    }

    /// Tasks in all.
    pub fn tasks(&self) -> u64 {
        self.total(|share| share.tasks)
    }

    /// CPUs in all.
    pub fn cpus(&self) -> u64 {
        self.total(|share| share.cpus)
    }

    /// GPUs in all.
    pub fn gpus(&self) -> u64 {
        self.total(NodeShare::gpus)
    }

    /// Memory in all, when it is known.
    pub fn memory(&self) -> Option<Size> {
        let mib = |share: &NodeShare| share.memory.and_then(Size::mib);
        self.shares
            .iter()
            .all(|share| mib(share).is_some())
            .then(|| Size::from_mib(self.total(|share| mib(share).unwrap_or(0))))
    }
}

//! What is free for one request: only the GPUs that it may get, and whether enough of them are together on its nodes.

use serde::Serialize;
use slurm::NodeGroup;

use super::snapshot::{Counts, Pool, Snapshot, UNTYPED, Variant};
use super::ways::Way;

#[derive(Serialize)]
pub(super) struct Free {
    /// GPUs, or whole nodes for a job without any.
    counts: Counts,
    /// Whether the counts also hold GPUs that the job cannot get.
    has_others: bool,
    room: Room,
}

/// Whether the free GPUs could hold the job.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Room {
    Enough,
    /// The snapshot does not tell.
    Perhaps,
    TooLittle,
}

/// The GPUs that may be within a job's reach, so far.
#[derive(Default)]
struct Tally {
    counts: Counts,
    has_others: bool,
    /// Numbers of free GPUs, each with how many nodes within reach certainly have so many.
    sure: Vec<(u64, u64)>,
    /// The same for nodes that may.
    unsure: Vec<(u64, u64)>,
}

pub(super) fn for_job(way: &Way, snapshot: &Snapshot) -> Option<Free> {
    let usage = way.place.partition.as_ref().map_or(Some(&snapshot.total), |name| snapshot.partitions.get(name))?;
    let (job, types) = (&way.plan.job, way.types());
    if job.gpus() == 0 {
        // It needs no whole node, and the snapshot counts no CPUs.
        let takes_any = way.place.groups.iter().all(|group| job.groups.contains(group));
        let room = if takes_any && usage.nodes.free >= job.nodes() { Room::Enough } else { Room::Perhaps };
        return Some(Free { counts: usage.nodes, has_others: false, room });
    }
    let mut tally = Tally::default();
    for (kind, pool) in usage.gpu_types.iter().filter(|(kind, _)| types.contains(&kind.as_str())) {
        let groups = groups_with(way, kind);
        match usage.variants.get(kind) {
            Some(variants) => variants.iter().for_each(|variant| tally.add_variant(variant, variants, &groups)),
            None => tally.add_pool(pool, &groups),
        }
    }
    let Tally { counts, has_others, sure, unsure } = tally;
    let room = match [sure.clone(), [sure, unsure].concat()].map(|nodes| counts.free >= job.gpus() && holds(way, nodes))
    {
        [true, _] => Room::Enough,
        [_, true] => Room::Perhaps,
        _ => Room::TooLittle,
    };
    let is_counted = counts.free > 0 || counts.busy > 0 || counts.unavailable > 0;
    is_counted.then_some(Free { counts, has_others, room })
}

/// The place's node groups that have GPUs of a type, each with whether the job may land on it.
fn groups_with<'a>(way: &Way<'a>, kind: &str) -> Vec<(&'a NodeGroup, bool)> {
    let facts = way.facts;
    let is_of_kind = |gpu: &usize| facts.gpus[*gpu].kind.as_deref().unwrap_or(UNTYPED) == kind;
    let groups = way.place.groups.iter().filter(|group| facts.node_gpus[**group].iter().any(is_of_kind));
    groups.map(|group| (&facts.cluster.nodes[*group], way.plan.job.groups.contains(group))).collect()
}

impl Tally {
    fn add(&mut self, gpus: Counts, is_all_in_reach: bool) {
        let Counts { free, busy, unavailable } = &mut self.counts;
        for (sum, more) in [(free, gpus.free), (busy, gpus.busy), (unavailable, gpus.unavailable)] {
            *sum = sum.saturating_add(more);
        }
        self.has_others |= !is_all_in_reach;
    }

    fn add_variant(&mut self, variant: &Variant, all: &[Variant], groups: &[(&NodeGroup, bool)]) {
        let telling = || all.iter().flat_map(|variant| &variant.features);
        let is_its = |own: &Vec<String>| telling().all(|name| own.contains(name) == variant.features.contains(name));
        let mut its = Vec::from_iter(groups.iter().filter(|(group, _)| group.features.as_ref().is_none_or(is_its)));
        if its.is_empty() {
            // The guide's features are not the nodes' own, so these may be any of them.
            its.extend(groups);
        }
        if its.iter().any(|(_, is_in_reach)| *is_in_reach) {
            let is_sure = its.iter().all(|(_, is_in_reach)| *is_in_reach);
            self.add(variant.gpus, is_sure);
            let nodes = if is_sure { &mut self.sure } else { &mut self.unsure };
            nodes.extend(variant.nodes_by_free.iter().map(|(free, nodes)| (*free, *nodes)));
        }
    }

    /// Without variants, all that is known of single nodes is how many are idle.
    fn add_pool(&mut self, pool: &Pool, groups: &[(&NodeGroup, bool)]) {
        let is_sure = groups.iter().all(|(_, is_in_reach)| *is_in_reach);
        self.add(pool.gpus, is_sure);
        self.unsure.push((pool.gpus.free, pool.gpus.free));
        if is_sure && pool.gpus.free > 0 {
            let on_each = groups.iter().flat_map(|(group, _)| group.gpus()).map(|gres| gres.count).min();
            let idle = Some((on_each.unwrap_or(1), pool.nodes.free)).filter(|(_, nodes)| *nodes > 0);
            self.sure.push(idle.unwrap_or((1, 1)));
        }
    }
}

/// Whether the job fits on the emptiest of these nodes.
fn holds(way: &Way, mut nodes: Vec<(u64, u64)>) -> bool {
    let job = &way.plan.job;
    // With only a total, Slurm may spread the GPUs unevenly.
    let has_total = way.plan.options.iter().any(|option| option.starts_with("--gpus="));
    let least = if has_total { 1 } else { job.gpus() / job.nodes().max(1) };
    nodes.retain(|(free, _)| *free >= least);
    nodes.sort_unstable();
    let (mut lacking, mut gpus) = (job.nodes(), 0u64);
    for (free, count) in nodes.into_iter().rev() {
        let taken = count.min(lacking);
        (lacking, gpus) = (lacking - taken, gpus.saturating_add(free.saturating_mul(taken)));
    }
    lacking == 0 && gpus >= job.gpus()
}

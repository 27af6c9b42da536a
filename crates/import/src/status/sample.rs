//! A made-up snapshot of a cluster in the book, for a preview with no cluster to ask. It says that it is a sample.

use std::hash::{BuildHasher, Hash};

use data::{ClusterData, Group, UNTYPED};
use rustc_hash::FxBuildHasher;

use super::gpus::GpuUse;
use super::history::Samples;
use super::maintenance::Maintenance;
use super::node::Node;
use super::queue::Pending;
use super::waits::Cohort;
use super::{DAY, HOUR, Snapshot, WEEK};

impl Snapshot {
    /// A busy week that ends at `now`, with maintenance some days on. It changes only with the hour.
    pub fn sample(cluster: &ClusterData, now: u64) -> Self {
        let mut snapshot = Self { sample: true, ..Self::empty(&cluster.name, now) };
        for (at, group) in cluster.visible_groups().enumerate() {
            let partitions = cluster.visible_partitions([group]);
            for index in 0..group.count.unwrap_or(1) {
                let node = node(group, (at, index));
                snapshot.pools.total.add(&node, true);
                for name in &partitions {
                    snapshot.pools.partitions.entry((*name).to_owned()).or_default().add(&node, true);
                }
            }
        }
        snapshot.make_up_jobs();
        snapshot.make_up_history();
        let start = (now / DAY + 3 + roll(&cluster.name, 20)) * DAY + 8 * HOUR;
        let partitions = snapshot.pools.partitions.keys().cloned().collect();
        let maintenance = Maintenance { start, end: start + 9 * HOUR, partitions, partly: Default::default() };
        snapshot.maintenance = Some(vec![maintenance]);
        snapshot
    }

    /// The fewer of a pool's GPUs are free, the longer its queue and its waits.
    fn make_up_jobs(&mut self) {
        let (mut cohorts, mut queues) = (Vec::new(), Vec::new());
        for (name, usage) in &self.pools.partitions {
            for (kind, pool) in &usage.gpu_types {
                let pressure = (pool.gpus.busy * pool.gpus.busy).div_ceil(1 + 8 * pool.gpus.free).min(40);
                queues.push((name.clone(), kind.clone(), pressure / 2));
                for gpus in [1, 2, 4].into_iter().filter(|gpus| 2 * gpus <= pool.gpus.busy + pool.gpus.free) {
                    let jobs = (150 + roll((name, kind), 400)) / gpus;
                    let seconds = (0..jobs).map(|job| (job * 40 / jobs).pow(3) * pressure * gpus / 40).collect();
                    let (partition, gpu_types) = (name.clone(), vec![kind.clone()]);
                    cohorts.push(Cohort { hour: self.taken / HOUR, partition, gpu_types, gpus: Some(gpus), seconds });
                }
            }
        }
        self.set_waits(&cohorts);
        self.pools.each(|place, pool| {
            let is_in = |wanted: Option<&str>, own: &str| wanted.is_none_or(|wanted| wanted == own);
            let own =
                queues.iter().filter(|(name, kind, _)| is_in(place.partition, name) && is_in(place.gpu_type, kind));
            let jobs: u64 = own.map(|(.., jobs)| jobs).sum();
            pool.pending = Some(Pending { jobs, gpus: jobs + jobs / 2 });
        });
    }

    /// More GPUs are free at night, by the clocks of UTC.
    fn make_up_history(&mut self) {
        let mut samples = Samples::default();
        for (kind, pool) in &self.pools.total.gpu_types {
            samples.add(kind, pool.gpus.free, self.taken);
            for time in (self.taken.saturating_sub(WEEK)..self.taken.saturating_sub(HOUR - 1)).step_by(HOUR as usize) {
                let from_midday = (time % DAY / HOUR + 8) % 24;
                let percent =
                    4 * 12u64.saturating_sub(from_midday.abs_diff(12)) * (2 + roll((kind, time / DAY), 4)) / 4;
                let free = (pool.gpus.free + pool.gpus.busy) * (percent + roll((kind, time / HOUR), 12)) / 100;
                samples.add(kind, free, time);
            }
        }
        self.history = samples.week(&self.pools.total, self.taken);
    }
}

fn node(group: &Group, seed: (usize, u64)) -> Node {
    let is_out_of_use = roll(("down", seed), 14) == 0;
    let types = group.gpus.iter().map(|gpu| {
        let count = gpu.per_node.map_or(1, |per_node| u64::from(per_node.max));
        let busy = if is_out_of_use { 0 } else { (count / 2 + roll((&gpu.kind, seed), count + 1)).min(count) };
        (gpu.kind.clone().unwrap_or_else(|| UNTYPED.into()), count, busy)
    });
    let types: Vec<_> = types.collect();
    let (count, busy) = (types.iter().map(|(_, count, _)| count).sum(), types.iter().map(|(.., busy)| busy).sum());
    Node {
        is_out_of_use,
        is_in_use: busy > 0 || (count == 0 && roll(seed, 4) > 0),
        is_full: false,
        features: group.features().iter().cloned().collect(),
        gpus: GpuUse { count, busy, types, are_tracked: true },
    }
}

/// A number below `sides` that depends on nothing but the seed.
fn roll(seed: impl Hash, sides: u64) -> u64 {
    FxBuildHasher.hash_one(FxBuildHasher.hash_one(seed)) % sides
}

//! Shares a job's tasks, CPUs, memory and GPUs out among the nodes that were chosen for it.

use super::{
    fit::{Offer, PLENTY},
    needs::Needs,
    policy::Usage,
    shape::Memory,
    sharing,
    trial::Trial,
};
use crate::{AllocationUnit, behaviour::Behaviour};

/// Like nodes that each get the same share of a job.
#[derive(Clone, Debug)]
pub(super) struct Run<'a> {
    pub offer: Offer<'a>,
    pub nodes: u64,
    pub tasks: u64,
    /// As Slurm counts them: whole cores, sockets or nodes.
    pub cpus: u64,
    pub memory: Option<u64>,
    /// For each of the job's demands.
    pub gres: Vec<u64>,
}

/// One way to place a job.
#[derive(Clone, Debug)]
pub(super) struct Layout<'a> {
    pub runs: Vec<Run<'a>>,
    pub is_whole: bool,
    /// Every group that could take a part of the job.
    pub groups: Vec<usize>,
}

/// Raises one quantity to a total by filling the first nodes first, splitting a run where its nodes come to differ.
fn pour<'a>(
    runs: &mut Vec<Run<'a>>,
    total: u64,
    level: impl for<'r> Fn(&'r mut Run<'a>) -> &'r mut u64,
    brim: impl Fn(&Run) -> u64,
) {
    let mut left = runs.iter_mut().fold(total, |left, run| left.saturating_sub(run.nodes.saturating_mul(*level(run))));
    let mut at = 0;
    while left > 0 && at < runs.len() {
        let rise = brim(&runs[at]).saturating_sub(*level(&mut runs[at])).min(left);
        let nodes = left.checked_div(rise).unwrap_or(u64::MAX).min(runs[at].nodes);
        if nodes < runs[at].nodes {
            let rest = Run { nodes: runs[at].nodes - nodes, ..runs[at].clone() };
            runs[at].nodes = nodes;
            runs.insert(at + 1, rest);
        }
        *level(&mut runs[at]) += rise;
        left -= rise * nodes;
        at += 1;
    }
}

/// `choice` gives how many nodes are taken from each offer.
pub(super) fn share_out<'a>(
    trial: &Trial,
    needs: &Needs,
    offers: &[Offer<'a>],
    choice: &[(usize, u64)],
) -> Vec<Run<'a>> {
    let shape = trial.shape;
    let start = |&(index, nodes): &(usize, u64)| {
        let gres =
            shape.demands.iter().map(|demand| demand.on_each_node(shape.sockets).max(demand.per_job.min(1))).collect();
        Run { offer: offers[index].clone(), nodes, tasks: 1, cpus: 0, memory: None, gres }
    };
    let mut runs: Vec<Run> = choice.iter().map(start).collect();
    let room = |run: &Run| {
        let by_gres =
            shape.demands.iter().zip(&run.offer.gres).filter_map(|(demand, have)| have.checked_div(demand.per_task));
        let by_cpus = if shape.overcommit { PLENTY } else { run.offer.cpus / needs.cpus_per_task };
        by_gres.chain(shape.tasks_per_node).fold(by_cpus, u64::min)
    };
    let tasks = shape.tasks_on(runs.iter().fold(0, |nodes, run| run.nodes.saturating_add(nodes)));
    // Tasks first fill the one core that each node must give anyway.
    pour(&mut runs, tasks, |run| &mut run.tasks, |run| room(run).min(run.offer.threads / needs.cpus_per_task));
    pour(&mut runs, tasks, |run| &mut run.tasks, room);
    for (at, demand) in shape.demands.iter().enumerate() {
        for run in &mut runs {
            run.gres[at] = run.gres[at].max(demand.per_task.saturating_mul(run.tasks));
        }
        pour(&mut runs, demand.per_job, |run| &mut run.gres[at], |run| run.offer.gres[at]);
    }
    // Older releases give the tasks that `--ntasks-per-gpu` implies only the CPUs that the job was submitted with.
    let is_crowded = shape.tasks_per_gpu.is_some() && !shape.version.has(Behaviour::TasksFollowGpus);
    for run in &mut runs {
        let tasks = if shape.overcommit || is_crowded { 1 } else { run.tasks };
        let per_gpu = if is_crowded { shape.cpus_per_gpu } else { needs.cpus_per_gpu };
        let by_gpus = run.gpus(trial).saturating_mul(per_gpu.unwrap_or(0));
        // Where memory raises a node's CPUs, they still come in whole tasks.
        let least = if needs.raised_on_node {
            needs.node_cpus - needs.node_cpus % needs.cpus_per_task
        } else {
            needs.node_cpus
        };
        let least = if shape.demands.is_empty() { least } else { least.min(needs.cpus) };
        run.cpus = tasks.saturating_mul(needs.cpus_per_task).max(least.min(run.offer.cpus)).max(by_gpus);
    }
    pour(&mut runs, needs.cpus, |run| &mut run.cpus, |run| run.offer.cpus);
    runs.iter_mut().for_each(|run| run.round_up(trial, needs));
    runs
}

impl<'a> Run<'a> {
    fn gpus(&self, trial: &Trial) -> u64 {
        let gpus = trial.shape.demands.iter().zip(&self.gres).filter(|(demand, _)| demand.is_gpu());
        gpus.fold(0, |sum, (_, count)| sum.saturating_add(*count))
    }

    /// Turns the CPUs that tasks use into those that are allocated, and adds the memory.
    pub(super) fn round_up(&mut self, trial: &Trial, needs: &Needs) {
        let (group, unit) = (self.offer.group, self.offer.unit(needs));
        let used = self.cpus.div_ceil(unit).max(1).saturating_mul(unit);
        let is_by_thread = needs.select.unit == AllocationUnit::Cpu;
        self.cpus = match group.usable_cpus() {
            Some(all) if needs.whole_nodes => all,
            _ if is_by_thread => used,
            all => (used / self.offer.threads).saturating_mul(group.cpus_per_core()).min(all.unwrap_or(u64::MAX)),
        };
        let paid = match trial.shape.threads.filter(|threads| *threads < group.cpus_per_core() && !is_by_thread) {
            Some(threads) => self.cpus / group.cpus_per_core() * threads,
            None => self.cpus,
        };
        let all_gpus = || group.gpus().map(|gres| gres.count).sum::<u64>();
        let gpus = self.gpus(trial).max(if needs.whole_nodes { all_gpus() } else { 0 });
        self.memory = match (needs.memory_per_gpu.filter(|_| needs.has_memory_per_gpu(trial.shape)), needs.memory) {
            _ if !needs.select.memory => None,
            (Some(each), _) => Some(each.saturating_mul(gpus)),
            (_, Some(Memory::Cpu(each))) => Some(each.saturating_mul(paid)),
            (_, Some(Memory::Node(0))) => group.usable_memory(),
            (_, Some(Memory::Node(each))) => Some(each),
            _ => None,
        };
    }

    /// The resources on each node: name, type and count. A whole node comes with all that it has.
    pub(super) fn resources(&self, trial: &Trial<'a>, is_whole: bool) -> Vec<(&'a str, Option<&'a str>, u64)> {
        match self.offer.group.gres.as_ref().filter(|_| is_whole) {
            Some(all) => all
                .iter()
                .filter(|gres| sharing::comes_with_node(trial.shape, gres))
                .map(|gres| (&*gres.name, gres.kind.as_deref(), gres.count))
                .collect(),
            None => trial
                .shape
                .demands
                .iter()
                .zip(&self.gres)
                .map(|(demand, count)| (&*demand.name, demand.kind.as_deref(), *count))
                .collect(),
        }
    }
}

impl<'a> Layout<'a> {
    pub(super) fn usage(&self, trial: &Trial<'a>) -> Usage<'a> {
        let total = |each: &dyn Fn(&Run) -> Option<u64>| {
            self.runs.iter().try_fold(0u64, |sum, run| Some(sum.saturating_add(run.nodes.saturating_mul(each(run)?))))
        };
        let gres = self.runs.iter().flat_map(|run| {
            run.resources(trial, self.is_whole)
                .into_iter()
                .map(|(name, kind, count)| (name, kind, count.saturating_mul(run.nodes)))
        });
        trial.usage(
            total(&|run| Some(run.cpus)).unwrap_or(0),
            total(&|run| run.memory),
            total(&|_| Some(1)).unwrap_or(0),
            gres.collect(),
        )
    }
}

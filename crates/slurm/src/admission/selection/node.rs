//! What one node can give a job: first at most, and then in one pass over the nodes.

use super::{
    Failure,
    ask::{Ask, Gpus, LARGEST},
};
use crate::{
    AllocationUnit, NodeGroup, Size,
    admission::{fit, shape::Memory, trial::Trial},
    behaviour::Behaviour,
};

#[derive(Clone, Copy, Debug)]
pub(super) struct Node<'a> {
    pub index: Option<usize>,
    pub group: &'a NodeGroup,
    /// The cores that the job may have, and the threads of each that it uses.
    pub cores: u64,
    pub threads: u64,
    /// Slurm lowers these two as it takes the node, and does not put them back when it starts again.
    pub cpus: u64,
    pub gpus: u64,
    /// The GPUs of the right type that it has.
    pub stock: u64,
    /// The most of them that this job could use on it, or zero where nothing bounds that.
    pub gpu_cap: u64,
    /// Of two equally heavy nodes, Slurm tries the one with more usable GPUs first.
    pub rank: (u64, u64),
    /// Its CPUs times its GPUs, before any pass has lowered them.
    capacity: u64,
}

/// A node's part in one pass.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    pub cpus: u64,
    pub cores: u64,
    pub gpus: u64,
    pub most_tasks: u64,
    /// The CPUs that its GPUs bring with them, whatever its tasks.
    pub gpu_cpus: u64,
}

/// Where a pass stands when it sizes a node.
#[derive(Clone, Copy)]
pub(super) struct Stand {
    pub is_first_pass: bool,
    pub nodes_left: u64,
    pub gpus_taken: u64,
}

impl<'a> Node<'a> {
    /// `None` if the job cannot use the group's nodes.
    pub(super) fn new(
        trial: &Trial,
        ask: &Ask,
        index: Option<usize>,
        group: &'a NodeGroup,
    ) -> Result<Option<Self>, Failure> {
        let stock = trial.shape.demands.first().map_or(0, |demand| fit::stock(trial, group, demand));
        let (cores, memory) = group.usable_cores().zip(group.usable_memory()).ok_or(Failure::Unknown)?;
        let spoils_sockets = ask.unit == AllocationUnit::Socket && group.reserved_cores.is_some_and(|cores| cores > 0);
        let is_sane = group.usable_cpus().max(Some(stock)) <= Some(LARGEST) && memory <= LARGEST * LARGEST;
        if !is_sane || spoils_sockets || group.cores_per_socket.is_none() || group.features.is_none() {
            return Err(Failure::Unknown);
        }
        let threads = threads_used(ask, group);
        let mut node =
            Self { index, group, cores, threads, cpus: 0, gpus: stock, stock, gpu_cap: 0, rank: (0, 0), capacity: 0 };
        let is_usable = node.count_cpus(trial, ask).is_some()
            && ask.gpus.is_none_or(|gpus| node.count_gpus(ask, gpus, memory).is_some())
            && node.afford_memory(ask, memory).is_some();
        let usable_gpus = if node.gpu_cap > 0 { stock.min(node.gpu_cap) } else { stock };
        let rank = (group.weight.unwrap_or(1), LARGEST - usable_gpus);
        Ok(is_usable.then_some(Self { rank, capacity: node.cpus * node.gpus.max(1), ..node }))
    }

    fn count_cpus(&mut self, trial: &Trial, ask: &Ask) -> Option<()> {
        let (each, present) = (ask.cpus_per_task, self.cores * self.threads);
        let allowed = fit::cpus_allowed(trial, self.group, ask.is_whole)?;
        let is_capped_by_tasks = ask.tasks_per_node > 0 && !ask.is_whole && ask.gpus.is_none();
        let tasks = if is_capped_by_tasks { present.min(ask.tasks_per_node) } else { present };
        let cores_per_task = (ask.tasks_per_core == 1 && each > self.threads).then(|| each.div_ceil(self.threads));
        self.cpus = match (ask.gpus.is_none() && ask.has(Behaviour::CpusInWholeTasks), cores_per_task) {
            (true, Some(cores)) => self.cores / cores * each,
            (true, None) => tasks.min(present / each) * each,
            (false, Some(cores)) => self.cores / cores * each + self.cores % cores * self.threads,
            (false, None) => present,
        };
        if ask.is_raised {
            self.cpus = self.cpus.max(ask.node_cpus);
        }
        let tasks_here = match ask.tasks_per_node {
            0 if ask.own_max_nodes == 1 && !ask.overcommit => ask.tasks.max(1),
            stated => stated.max(1),
        };
        let has_least = present.min(self.cpus) >= ask.node_cpus;
        self.cpus = self.cpus.min(allowed);
        (has_least && self.cpus >= tasks_here * each).then_some(())
    }

    fn count_gpus(&mut self, ask: &Ask, gpus: Gpus, memory: u64) -> Option<()> {
        let cpus_each = gpus.cpus_each(ask.cpus_per_task);
        let one_lot = gpus.per_node.max(gpus.per_task).max(1);
        let least = one_lot.max(gpus.per_task * ask.tasks_per_node).max(if ask.is_whole { self.stock } else { 0 });
        let by_memory = memory.checked_div(gpus.memory).filter(|_| ask.counts_memory);
        let by_request = Some(if gpus.per_node > 0 { gpus.per_node } else { gpus.per_job }).filter(|_| !ask.is_whole);
        let by_cpus = self.group.usable_cpus()?.checked_div(cpus_each).filter(|_| gpus.tasks == 0 || !ask.is_whole);
        let cap = [by_memory, by_request, by_cpus].into_iter().flatten().min();
        (self.gpus, self.gpu_cap) = (self.stock.min(by_memory.unwrap_or(LARGEST)), cap.unwrap_or(0));
        (self.cpus >= one_lot * cpus_each && self.gpus.min(cap.unwrap_or(LARGEST)) >= least).then_some(())
    }

    fn afford_memory(&mut self, ask: &Ask, memory: u64) -> Option<()> {
        let installed = self.group.memory.and_then(Size::mib)?;
        match ask.memory {
            Some(Memory::Node(each) | Memory::Cpu(each)) if each > installed => return None,
            Some(Memory::Node(each)) if ask.counts_memory && each > memory => return None,
            Some(Memory::Cpu(each)) if ask.counts_memory => {
                let affordable = memory / each.max(1);
                let piece = match ask.unit {
                    AllocationUnit::Cpu => 1,
                    AllocationUnit::Socket if ask.tasks_per_core + ask.threads == 0 => {
                        self.socket_cores() * self.threads
                    }
                    _ => self.threads,
                };
                self.cpus = match self.cpus.saturating_sub(affordable) {
                    1.. if ask.is_whole => 0,
                    _ if ask.unit != AllocationUnit::Cpu && ask.tasks_per_core == 1 && ask.cpus_per_task == 1 => {
                        self.cpus.min(affordable / self.group.cpus_per_core())
                    }
                    excess => self.cpus.saturating_sub(excess.next_multiple_of(piece)),
                };
                self.cpus -= self.cpus % ask.cpus_per_task;
            }
            _ => {}
        }
        (self.cpus >= ask.tasks_per_node.max(1) || self.cpus > 0 && !matches!(ask.memory, Some(Memory::Cpu(_))))
            .then_some(())
    }

    pub(super) fn socket_cores(&self) -> u64 {
        self.group.cores_per_socket.unwrap_or(1).clamp(1, LARGEST)
    }

    /// The order in which Slurm gives nodes up when a pass has failed.
    pub(super) fn worth(&self, ask: &Ask) -> u64 {
        if ask.has(Behaviour::WorthIsAProduct) { self.capacity } else { self.cpus + self.gpus }
    }

    /// The fewest and most tasks that it may get, unless it has no room for the fewest.
    fn tasks(&self, ask: &Ask) -> Option<(u64, u64)> {
        let is_fixed = ask.min_nodes == ask.own_max_nodes;
        let (least, most) = match ask.gpus.map_or(0, |gpus| gpus.tasks) {
            _ if ask.tasks_per_node > 0 => (ask.tasks_per_node, ask.tasks_per_node),
            _ if ask.tasks_per_core > 0 => (ask.tasks_per_core, ask.tasks_per_core * self.cores),
            1.. if is_fixed || !ask.is_new() => (ask.tasks / ask.min_nodes, ask.tasks / ask.min_nodes),
            each @ 1.. => (each, ask.tasks),
            0 if ask.own_max_nodes == 1 && ask.tasks > 0 => (ask.tasks, ask.tasks),
            0 if ask.tasks == 1 || is_fixed && ask.tasks == ask.min_nodes => (1, 1),
            0 => (1, LARGEST),
        };
        let room = if ask.overcommit { LARGEST } else { self.cpus / ask.cpus_per_task };
        let is_capped = ask.tasks > 0 && ask.has(Behaviour::JobTasksBoundNodeTasks);
        let most = most.min(room).min(if is_capped { ask.tasks } else { LARGEST });
        (room >= least && most > 0).then_some((least.max(1), most))
    }

    /// Its part, which has no CPUs if the pass cannot use it.
    pub(super) fn part(&self, ask: &Ask, stand: Stand) -> Part {
        let part = self.tasks(ask).and_then(|(least_tasks, most_tasks)| {
            let part = Part { cpus: self.cpus, cores: self.cores, gpus: self.gpus, most_tasks, gpu_cpus: 0 };
            ask.gpus.map_or(Some(part), |gpus| self.fit_to_gpus(ask, gpus, stand, least_tasks, part))
        });
        part.unwrap_or_default()
    }

    /// Cuts the tasks down to those that the GPUs can serve, and the cores to those that the tasks and GPUs use.
    fn fit_to_gpus(&self, ask: &Ask, gpus: Gpus, stand: Stand, least_tasks: u64, mut part: Part) -> Option<Part> {
        let follows_gpus = gpus.cpus > 0 && (gpus.states_cpus || gpus.tasks == 0);
        let cpus_each = match gpus.cpus_each(ask.cpus_per_task) {
            0 if stand.is_first_pass && ask.is_new() => even_cpus_per_gpu(ask),
            each => each,
        };
        let count = self.usable_gpus(ask, gpus, stand, least_tasks, &part)?;
        let count = count.min(part.cpus.checked_div(cpus_each).unwrap_or(LARGEST));
        if count < gpus.per_node.max(gpus.per_task).max(1) {
            return None;
        }
        let (tasks, count) = tasks_served(ask, gpus, cpus_each, count, (least_tasks, part.most_tasks))?;

        let threads = self.group.cpus_per_core().min(if ask.threads > 0 { ask.threads } else { LARGEST });
        let task_cpus = ask.cpus_per_task.next_multiple_of(if ask.tasks_per_core == 1 { threads } else { 1 });
        part.most_tasks =
            if ask.overcommit && tasks == LARGEST { tasks } else { tasks.min(self.cores * threads / task_cpus) };
        let count = match gpus {
            _ if part.most_tasks < least_tasks => return None,
            Gpus { per_node: 0, per_task: each @ 1.., .. } if ask.is_new() => count.min(part.most_tasks * each),
            Gpus { per_node: 0, tasks: each @ 1.., .. } if ask.is_new() => count.min(part.most_tasks / each),
            _ => count,
        };
        let gpu_cpus = cpus_each
            * match gpus {
                Gpus { per_node: 0, per_task: 0, .. } => count.max(1),
                Gpus { per_node: 0, .. } => gpus.per_task * part.most_tasks,
                _ => gpus.per_node,
            };
        let core_cpus = if ask.is_new() { threads } else { self.group.cpus_per_core() };
        let cores = (part.most_tasks * task_cpus).div_ceil(threads).min(self.cores).max(gpu_cpus.div_ceil(core_cpus));
        if cores > self.cores {
            return None;
        } else if ask.unit != AllocationUnit::Socket || !ask.is_new() {
            (part.cores, part.cpus) = (cores, part.cpus.min(cores * core_cpus));
        }
        part.gpus = part.gpus.min(part.cpus.checked_div(cpus_each).unwrap_or(LARGEST));
        if ask.is_new() {
            part.gpus = part.gpus.min(count);
            part.most_tasks = part.most_tasks.min(if gpu_cpus > 0 { gpu_cpus } else { LARGEST });
            part.gpu_cpus = if follows_gpus { cores * self.threads } else { 0 };
        }
        if !follows_gpus && (ask.cpus_per_task > 1 || !ask.one_task_per_core) {
            part.cpus = part.cpus.min(part.most_tasks * ask.cpus_per_task);
        }
        (part.gpus >= gpus.per_node.max(gpus.per_task)).then_some(part)
    }

    /// The GPUs that it could give, when the nodes still to come have one each.
    fn usable_gpus(&self, ask: &Ask, gpus: Gpus, stand: Stand, least_tasks: u64, part: &Part) -> Option<u64> {
        let others = if ask.is_new() { stand.nodes_left.max(1) - 1 } else { 0 };
        let mut left = match gpus.per_job.saturating_sub(stand.gpus_taken) {
            0 if gpus.per_job > 0 && ask.is_new() => gpus.per_node.max(gpus.per_task).max(1),
            lacking => lacking.saturating_sub(others),
        };
        if gpus.per_task > 0 && ask.has(Behaviour::JobTasksBoundNodeTasks) {
            left = Some(left).filter(|left| *left >= gpus.per_task * least_tasks)?.min(gpus.per_task * part.most_tasks);
        }
        let most = match self.gpu_cap {
            0 => LARGEST,
            cap if left > 0 => cap.min(left),
            cap => cap,
        };
        let count = match ask.is_new() {
            true if gpus.per_node > 0 => self.stock.min(gpus.per_node),
            false if gpus.cpus_each(ask.cpus_per_task) == 0 => self.stock,
            _ => self.stock.min(most),
        };
        let tasks_on_node = gpus.per_node.checked_div(gpus.per_task).filter(|_| gpus.per_node > 0);
        (gpus.per_node <= most && tasks_on_node.is_none_or(|tasks| (least_tasks..=part.most_tasks).contains(&tasks)))
            .then_some(count)
    }
}

/// The threads of each core that the job uses.
fn threads_used(ask: &Ask, group: &NodeGroup) -> u64 {
    if ask.one_task_per_core && ask.gpu_cpus_on_node() > 0 {
        return group.cpus_per_core();
    }
    let bounds = [ask.tasks_per_core * ask.cpus_per_task, ask.threads];
    bounds.into_iter().filter(|most| *most > 0).fold(group.cpus_per_core(), u64::min)
}

/// The first pass keeps tasks and GPUs in step, where they divide evenly. Otherwise this is zero.
fn even_cpus_per_gpu(ask: &Ask) -> u64 {
    match (ask.tasks, ask.job_gpus()) {
        (0, _) | (_, 0) => 0,
        (tasks, gpus) if tasks % gpus == 0 => tasks / gpus * ask.cpus_per_task,
        (tasks, gpus) if gpus % tasks == 0 && ask.cpus_per_task.is_multiple_of(gpus / tasks) => {
            ask.cpus_per_task / (gpus / tasks)
        }
        _ => 0,
    }
}

/// The most tasks that `count` GPUs serve, in whole lots of the fewest, and the GPUs that those tasks use.
fn tasks_served(
    ask: &Ask,
    gpus: Gpus,
    cpus_each: u64,
    mut count: u64,
    (least, mut most): (u64, u64),
) -> Option<(u64, u64)> {
    let gpu_cpus = cpus_each * count;
    if gpu_cpus > 0 && ask.is_new() {
        let is_short = gpu_cpus < ask.node_cpus.max(least * ask.cpus_per_task);
        most = if is_short { least } else { most.min(gpu_cpus / ask.cpus_per_task) };
    }
    most = most.min(count.checked_div(gpus.per_task).unwrap_or(LARGEST));
    if gpus.tasks > 0 && ask.is_new() {
        let served = count.min(most / gpus.tasks);
        most = served * gpus.tasks;
        count = if gpus.per_node > 0 { count } else { served };
    }
    (most >= least).then(|| (if most == LARGEST { most } else { most - most % least }, count))
}

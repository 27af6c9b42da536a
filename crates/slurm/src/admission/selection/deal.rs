//! Deals a job's tasks, CPUs and GPUs to the nodes that were picked for it.

use super::{
    Failure,
    ask::{Ask, LARGEST},
    node::Node,
    pick::Taken,
};
use crate::{
    AllocationUnit,
    admission::{fit::Offer, layout::Run, needs::Needs, shape::Memory, trial::Trial},
    behaviour::Behaviour,
};

/// What one node gets, before its CPUs are rounded up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share<'a> {
    node: Node<'a>,
    tasks: u64,
    cpus: u64,
    gpus: u64,
}

pub(super) fn shares<'a>(ask: &Ask, picked: &[Taken<'a>]) -> Result<Vec<Share<'a>>, Failure> {
    let cpus_of = |taken: &Taken| match ask.is_whole {
        true => {
            taken.node.cores * taken.node.group.cpus_per_core().min(if ask.threads > 0 { ask.threads } else { LARGEST })
        }
        false => taken.node.cpus.min(taken.part.cores * taken.node.group.cpus_per_core()),
    };
    let offered: Vec<u64> = picked.iter().map(cpus_of).collect();
    let tasks = deal_tasks(ask, picked, &offered)?;
    let share = |((taken, offered), tasks): ((&Taken<'a>, u64), u64)| {
        let cpus = (tasks * ask.cpus_per_task).max(taken.part.gpu_cpus).min(offered);
        // Tasks that were crowded in get no GPUs.
        let served = tasks.min(ask.most_tasks_on_node()).min(if ask.overcommit { LARGEST } else { cpus });
        let gpus = ask
            .gpus
            .map_or(0, |gpus| if gpus.per_node > 0 { gpus.per_node } else { gpus.per_task * served })
            .min(taken.node.stock);
        Ok(Share { node: taken.node, tasks, cpus: on_cores(ask, taken, cpus)?, gpus })
    };
    let mut shares = picked.iter().zip(offered).zip(tasks).map(share).collect::<Result<Vec<_>, _>>()?;
    if ask.gpus.is_some_and(|gpus| gpus.per_node + gpus.per_task == 0) {
        deal_gpus(ask, &mut shares)?;
    }
    Ok(shares)
}

/// The CPUs that a job keeps from others once `cpus` of them are laid on a node's cores.
fn on_cores(ask: &Ask, Taken { node, part, .. }: &Taken, cpus: u64) -> Result<u64, Failure> {
    if ask.is_whole || ask.unit == AllocationUnit::Cpu {
        return Ok(cpus);
    } else if cpus > part.cores * node.threads && !ask.overcommit {
        return Err(Failure::NoRoom);
    }
    // One task to a core leaves the rest of its last core unused.
    let padded_tasks =
        if ask.tasks_per_core == 1 && ask.cpus_per_task > node.threads { cpus / ask.cpus_per_task } else { 0 };
    let cpus = cpus + padded_tasks * (ask.cpus_per_task.next_multiple_of(node.threads) - ask.cpus_per_task);
    if ask.unit == AllocationUnit::Core {
        return Ok(cpus);
    }
    // Tasks of several CPUs are kept whole within a socket. Single CPUs go to the sockets in turn.
    let socket = node.socket_cores() * node.threads;
    let is_confined = ask.is_new() && ask.gpus.is_none() && ask.tasks_per_node > 0;
    // Older releases leave a job with GPUs only the cores that it could use, evenly from all sockets.
    let open = if ask.is_new() { socket } else { (socket * part.cores).div_ceil(node.cores) };
    let sockets = match open - open % ask.cpus_per_task {
        _ if is_confined => cpus.div_ceil(socket),
        whole_tasks if whole_tasks > 0 && ask.cpus_per_task > 1 => cpus.div_ceil(whole_tasks),
        _ => cpus.div_ceil(node.threads),
    };
    Ok((sockets * socket).min(node.cores * node.threads))
}

/// The tasks that Slurm deals, which need not be those that the job asks for.
fn task_count(ask: &Ask, nodes: u64, offered: u64) -> u64 {
    let by_gpus = ask.gpus.map_or(0, |gpus| gpus.tasks * ask.gpus_on(nodes)).max(ask.gpu_cpus_on(nodes));
    let cpus = match ask.overcommit && ask.tasks > 0 {
        true => offered.min(ask.tasks),
        false => (nodes * ask.tasks_per_node.max(ask.node_cpus)).max(ask.cpus).max(by_gpus),
    };
    let by_nodes = Some(nodes * ask.tasks_per_node).filter(|tasks| *tasks > 0);
    let stated = Some(ask.tasks).filter(|_| ask.states_tasks);
    let tasks = match ask.is_new() {
        true if ask.has(Behaviour::TasksPerNodeMustBeFilled) => by_nodes.or(stated),
        true => stated.or(by_nodes),
        false if ask.overcommit || ask.cpus_per_task == 1 => Some(cpus),
        false => by_nodes,
    };
    tasks.unwrap_or(cpus / ask.cpus_per_task).max(1)
}

/// Each node gets a task, and then they take turns. Older releases crowd in the tasks that have no room.
fn deal_tasks(ask: &Ask, picked: &[Taken], offered: &[u64]) -> Result<Vec<u64>, Failure> {
    let all = task_count(ask, picked.len() as u64, offered.iter().sum());
    if all < picked.len() as u64 && ask.is_new() && !ask.is_whole && ask.unit != AllocationUnit::Cpu {
        return Err(Failure::NoRoom);
    }
    let per_task = ask.gpus.map_or(0, |gpus| gpus.per_task);
    let mut tasks = vec![1; picked.len()];
    let mut left = all.saturating_sub(picked.len() as u64);
    let by_cpus = |at: usize| offered[at] / ask.cpus_per_task;
    let by_request = |at| by_cpus(at).min(if ask.is_whole { LARGEST } else { ask.most_tasks_on_node() });
    let by_gpus = |at: usize| {
        let part = &picked[at].part;
        let most = part.gpus.checked_div(per_task).or(Some(part.most_tasks).filter(|_| ask.is_new()));
        by_request(at).min(most.filter(|_| ask.gpus.is_some() && !ask.is_whole).unwrap_or(LARGEST))
    };
    let in_a_core = |at: usize| (picked[at].node.group.cpus_per_core() / ask.cpus_per_task).max(1);
    in_turn(&mut tasks, &mut left, in_a_core, |at| by_gpus(at).min(in_a_core(at)));
    if ask.overcommit && !ask.sizes_tasks && !ask.is_whole {
        tasks[0] += left;
        return Ok(tasks);
    }
    in_turn(&mut tasks, &mut left, in_a_core, by_gpus);
    if per_task == 0 && ask.is_new() {
        in_turn(&mut tasks, &mut left, in_a_core, by_request);
    } else if !ask.is_new() {
        in_turn(&mut tasks, &mut left, in_a_core, |_| LARGEST);
    }
    if left > 0 && ask.is_new() { Err(Failure::NoRoom) } else { Ok(tasks) }
}

/// Raises each level by its `step` in turn, as far as its `brim`, until nothing is left.
fn in_turn(levels: &mut [u64], left: &mut u64, step: impl Fn(usize) -> u64, brim: impl Fn(usize) -> u64) {
    loop {
        let round: u64 = (0..levels.len()).filter(|at| levels[*at] < brim(*at)).map(&step).sum();
        let Some(rounds) = left.checked_div(round).filter(|_| *left > 0) else { return };
        for (at, level) in levels.iter_mut().enumerate() {
            let rise = (rounds.max(1) * step(at)).min(brim(at).saturating_sub(*level)).min(*left);
            (*level, *left) = (*level + rise, *left - rise);
        }
    }
}

/// Each node gives one of the job's GPUs, and the first nodes give the rest.
fn deal_gpus(ask: &Ask, shares: &mut [Share]) -> Result<(), Failure> {
    let mut left = ask.job_gpus().saturating_sub(shares.len() as u64);
    for share in shares.iter_mut() {
        share.gpus = share.node.stock.min(left + 1);
        left = left + 1 - share.gpus.max(1);
    }
    // Slurm notices a shortfall only where it tracks the GPUs one by one.
    let is_noticed = shares.iter().any(|share| share.node.group.gpus().any(|gpus| gpus.kind.is_some()));
    if left > 0 && is_noticed { Err(Failure::NoRoom) } else { Ok(()) }
}

/// The tasks that were dealt only size each share. The job's own take their places, and crowd in if there are more.
fn seat_own_tasks(shares: &mut [Share], all: u64) {
    let mut tasks = vec![1; shares.len()];
    let mut left = all.saturating_sub(shares.len() as u64);
    in_turn(&mut tasks, &mut left, |_| 1, |at| shares[at].tasks);
    in_turn(&mut tasks, &mut left, |_| 1, |_| LARGEST);
    for (share, tasks) in shares.iter_mut().zip(tasks) {
        share.tasks = tasks;
    }
}

/// The shares as a layout's runs, with like neighbours joined.
pub(super) fn runs<'a>(trial: &Trial, needs: &Needs, mut shares: Vec<Share<'a>>) -> Result<Vec<Run<'a>>, Failure> {
    let own_tasks = trial.shape.tasks_on(shares.len() as u64);
    seat_own_tasks(&mut shares, own_tasks);
    let amounts = |share: &Share| (share.node.index, share.tasks, share.cpus, share.gpus);
    let run = |like: &[Share<'a>]| {
        let (Share { node, tasks, cpus, gpus }, nodes) = (like[0], like.len() as u64);
        let gres = vec![gpus; trial.shape.demands.len()];
        let Node { index, group, threads, .. } = node;
        let offer = Offer { index, group, nodes, named: 0, cpus, threads, gres: Vec::new() };
        let mut run = Run { offer, nodes, tasks, cpus, memory: None, gres };
        run.round_up(trial, needs);
        let is_by_cpu = matches!(needs.memory, Some(Memory::Cpu(_))) && !needs.has_memory_per_gpu(trial.shape);
        if is_by_cpu && run.memory > group.usable_memory() { Err(Failure::NoRoom) } else { Ok(run) }
    };
    shares.chunk_by(|one, other| amounts(one) == amounts(other)).map(run).collect()
}

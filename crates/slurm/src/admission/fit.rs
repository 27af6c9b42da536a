//! What one node of each group can give a job, or why it can give nothing.

use std::borrow::Cow;

use super::{
    access,
    demand::{self, Demand},
    lack::{self, Lack},
    needs::Needs,
    shape::{Memory, Shape},
    sharing,
    trial::Trial,
};
use crate::{
    AllocationUnit, Cluster, Count, Finding, HostList, NodeGroup, OptionName as Opt, Size, behaviour::Behaviour,
};

/// Stands for an amount that is not known: more than any job asks, yet safe to add up.
pub(crate) const PLENTY: u64 = 1 << 44;

/// What each usable node of one group can give.
#[derive(Clone, Debug)]
pub(crate) struct Offer<'a> {
    pub index: Option<usize>,
    pub group: &'a NodeGroup,
    /// The nodes that are not excluded, and how many of them the job names.
    pub nodes: u64,
    pub named: u64,
    /// The CPUs that the job could use.
    pub cpus: u64,
    /// The threads of each core that the job uses.
    pub threads: u64,
    /// For each of the job's demands.
    pub gres: Vec<u64>,
}

/// The offers of the partition's groups, or why there is none.
pub(crate) fn offers<'a>(trial: &Trial<'a>, needs: &Needs) -> Result<Vec<Offer<'a>>, Finding> {
    if trial.partition.is_empty {
        return Err(access::no_nodes(trial));
    }
    access::foreign_nodes(trial).map_or(Ok(()), Err)?;
    demand::check_node_share(trial.shape)?;
    let (mut offers, mut lacks) = (Vec::new(), Vec::new());
    for &(index, group) in trial.groups.iter() {
        match offer(trial, needs, index, group) {
            Ok(offer) => offers.push(offer),
            Err(lack) => {
                let named = trial.shape.required.as_ref().zip(group.hosts.as_ref());
                match named.map(|(named, hosts)| named.intersection(hosts)).filter(|named| !named.is_empty()) {
                    Some(named) => return Err(lack.of_named_nodes(trial, needs, index, &named)),
                    None => lacks.push((lack, index)),
                }
            }
        }
    }
    if offers.is_empty() {
        Err(lack::of_partition(trial, needs, &lacks))
    } else {
        sharing::narrow(trial, needs, offers)
    }
}

fn count_among(group: &NodeGroup, list: Option<&HostList>) -> u64 {
    group.hosts.as_ref().zip(list).map_or(0, |(hosts, list)| hosts.intersection(list).len() as u64)
}

/// The hosts that the job has not ruled out.
pub(super) fn open_hosts<'a>(shape: &Shape, hosts: &'a HostList) -> Cow<'a, HostList> {
    let pooled = shape.pool.map_or(Cow::Borrowed(hosts), |pool| Cow::Owned(hosts.intersection(pool)));
    match shape.hosts(Opt::Exclude) {
        Some(excluded) if !pooled.intersection(excluded).is_empty() => Cow::Owned(pooled.difference(excluded)),
        _ => pooled,
    }
}

/// How many of a group's nodes are of a kind that the job can have, whatever its size.
pub(super) fn eligible(shape: &Shape, group: &NodeGroup) -> Result<u64, Lack> {
    let open = group.hosts.as_ref().map(|hosts| open_hosts(shape, hosts).len() as u64);
    let nodes = open.or(group.count).unwrap_or(PLENTY);
    let features = shape.features(Opt::Constraint).zip(group.features.as_ref());
    let is_short = |need: Option<u64>, have: Option<u64>| need.zip(have).is_some_and(|(need, have)| need > have);
    let disk = group.tmp_disk.and_then(Size::mib);
    if nodes == 0 {
        return Err(Lack::Excluded);
    } else if features.is_some_and(|(constraint, has)| !constraint.admits(has)) {
        return Err(Lack::Features);
    } else if is_short(shape.sockets, group.sockets)
        || is_short(shape.cores, group.cores_per_socket)
        || is_short(shape.threads, group.threads_per_core)
    {
        return Err(Lack::Layout);
    } else if is_short(shape.component.number(Opt::Tmp), disk) {
        return Err(Lack::Disk { have: disk.unwrap_or(0), need: shape.component.number(Opt::Tmp).unwrap_or(0) });
    }
    Ok(nodes)
}

/// Whether a group gets through Slurm's first, rough look at nodes, which comes before that at their number.
pub(super) fn passes_sieve(shape: &Shape, needs: &Needs, group: &NodeGroup) -> bool {
    let has_memory = match needs.memory.zip(group.memory.and_then(Size::mib)) {
        Some((Memory::Node(each) | Memory::Cpu(each), installed)) => each <= installed,
        _ => true,
    };
    eligible(shape, group).is_ok() && has_memory && group.cpu_count().is_none_or(|cpus| needs.node_cpus <= cpus)
}

fn offer<'a>(trial: &Trial, needs: &Needs, index: Option<usize>, group: &'a NodeGroup) -> Result<Offer<'a>, Lack> {
    let shape = trial.shape;
    let nodes = eligible(shape, group)?;
    let gres = shape.demands.iter().map(|demand| stock(trial, group, demand)).collect();
    let named = count_among(group, shape.required.as_ref());
    let mut offer = Offer { index, group, nodes, named, cpus: 0, threads: 1, gres };
    let tasks = tasks_on_each_node(shape, needs);
    let mut gpus = 0u64;
    for (demand, (asked, &have)) in shape.demands.iter().zip(&offer.gres).enumerate() {
        let need = least(shape, needs, asked, tasks);
        if have < need {
            return Err(Lack::Gres { demand, have, need });
        }
        // A whole node comes with all its GPUs, and must have the CPUs and memory that go with each.
        let taken = if needs.whole_nodes && have < PLENTY && shape.tasks_per_gpu.is_none() { have } else { need };
        gpus = gpus.saturating_add(if asked.is_gpu() { taken } else { 0 });
    }
    let cpus = offer.take_cpus(trial, needs, tasks, gpus)?;
    offer.take_memory(shape, needs, cpus, gpus)?;
    offer.trim(shape, needs, tasks);
    Ok(offer)
}

/// Whether a node's list would hold this resource if it had any. One that people wrote may hold only the GPUs.
pub(super) fn lists_gres(cluster: &Cluster, demand: &Demand) -> bool {
    demand.is_gpu()
        || cluster.settings.gres_types.is_some()
        || cluster.nodes.iter().flat_map(|group| group.gres.iter().flatten()).any(|gres| gres.name == demand.name)
}

/// How much of a resource a node has.
pub(super) fn stock(trial: &Trial, group: &NodeGroup, demand: &Demand) -> u64 {
    let is_it = |gres: &&crate::Gres| gres.name == demand.name;
    let Some(list) = group.gres.as_ref().filter(|_| lists_gres(trial.cluster, demand)) else { return PLENTY };
    if let Some(shares) = sharing::stock(group, demand) {
        return shares;
    }
    let matching = list.iter().filter(is_it).filter(|gres| demand.kind.is_none() || gres.kind == demand.kind);
    matching.fold(0, |sum: u64, gres| sum.saturating_add(gres.count))
}

/// The CPUs of a node that the partition lets a job have, unless the job would take more by keeping the node.
pub(super) fn cpus_allowed(trial: &Trial, group: &NodeGroup, is_whole: bool) -> Option<u64> {
    let (shape, partition) = (trial.shape, trial.partition);
    let per_socket = partition.max_cpus_per_socket.and_then(Count::get).zip(group.sockets);
    let limits =
        [partition.max_cpus_per_node.and_then(Count::get), per_socket.map(|(each, all)| each.saturating_mul(all))];
    let reserved = group.cpu_count().zip(group.usable_cpus()).map_or(0, |(all, usable)| all - usable);
    let used = if shape.version.has(Behaviour::ReservedCoresCountAsUsed) { reserved } else { 0 };
    let allowed = limits.into_iter().flatten().min().unwrap_or(u64::MAX).saturating_sub(used);
    // Older releases hold a node that is kept for one user to the limit as if the job took all of it.
    let is_kept = is_whole || shape.keeps_nodes && !shape.version.has(Behaviour::UserNodesCapped);
    (!is_kept || group.usable_cpus().is_none_or(|all| all <= allowed)).then_some(allowed)
}

/// The tasks that every node must have room for.
fn tasks_on_each_node(shape: &Shape, needs: &Needs) -> u64 {
    let stated =
        shape.tasks_per_node.or(shape.tasks_per_socket).or(shape.tasks_per_core).or(tasks_for_gpus(shape, needs));
    let all =
        shape.tasks.filter(|_| needs.is_single_node(shape) && !shape.overcommit && shape.tasks_per_node.is_none());
    stated.max(all).unwrap_or(1)
}

/// The tasks on each node that `--ntasks-per-gpu` stands for. Older releases divide them among the fewest nodes.
fn tasks_for_gpus(shape: &Shape, needs: &Needs) -> Option<u64> {
    let (each, tasks) = shape.tasks_per_gpu.zip(shape.tasks).filter(|_| shape.has_gpus())?;
    let is_divided = !shape.version.has(Behaviour::TasksFollowGpus) || shape.max_nodes == Some(needs.min_nodes);
    Some(if is_divided && !shape.is_open(Opt::Nodes) { (tasks / needs.min_nodes).max(1) } else { each })
}

impl Needs {
    pub(super) fn is_single_node(&self, shape: &Shape) -> bool {
        let counted = shape.features(Opt::Constraint).map_or(0, |constraint| constraint.nodes());
        self.max_nodes == 1 || self.max_nodes_by_tasks.max(self.min_nodes).max(counted) == 1
    }
}

/// The least of a resource that every node must give.
fn least(shape: &Shape, needs: &Needs, demand: &Demand, tasks: u64) -> u64 {
    let all = if needs.is_single_node(shape) { demand.per_job } else { 0 };
    // Which socket a GPU is on is not known, so one socket's worth is all that is certain.
    demand.on_each_node(None).max(demand.per_task.saturating_mul(tasks)).max(all).max(1)
}

impl Offer<'_> {
    /// Works out the usable CPUs, and gives the fewest that the job takes.
    fn take_cpus(&mut self, trial: &Trial, needs: &Needs, tasks: u64, gpus: u64) -> Result<u64, Lack> {
        let (shape, group) = (trial.shape, self.group);
        let per_core = shape.tasks_per_core.or(needs
            .select
            .one_task_per_core
            .then_some(1)
            .filter(|_| needs.cpus_per_gpu.is_none()));
        let by_tasks = per_core.map(|tasks| tasks.saturating_mul(needs.cpus_per_task));
        self.threads = [shape.threads, by_tasks].into_iter().flatten().fold(group.cpus_per_core(), u64::min).max(1);
        let mut cores = group.usable_cores().unwrap_or(PLENTY);
        if let Some((reserved, each)) =
            group.reserved_cores.zip(group.cores_per_socket).filter(|_| needs.select.unit == AllocationUnit::Socket)
        {
            // Reserved cores are taken from each socket in turn, and spoil it.
            cores = cores.saturating_add(reserved).saturating_sub(reserved.saturating_mul(each));
        }
        let sockets = group.sockets.unwrap_or(PLENTY);
        let per_socket = |each: Option<u64>| each.map(|each| each.saturating_mul(sockets));
        let allowed = cpus_allowed(trial, group, needs.whole_nodes).ok_or(Lack::WholeNode)?;
        let by_socket = per_socket(shape.tasks_per_socket.filter(|_| needs.cpus_per_gpu.is_none()))
            .map_or(u64::MAX, |tasks| tasks.saturating_mul(needs.cpus_per_task));
        let present = cores.saturating_mul(self.threads);
        if needs.node_cpus > present {
            return Err(Lack::Cpus {
                have: present,
                need: needs.node_cpus.max(tasks.saturating_mul(needs.cpus_per_task)),
            });
        }
        self.cpus = present.min(allowed).min(by_socket);
        let per_gpu = needs.cpus_per_gpu.or(shape.tasks_per_gpu.map(|tasks| tasks.saturating_mul(needs.cpus_per_task)));
        let all = if needs.is_single_node(shape) { needs.cpus } else { 0 };
        let need = tasks.saturating_mul(needs.cpus_per_task).max(gpus.saturating_mul(per_gpu.unwrap_or(0))).max(all);
        if need > self.cpus {
            return Err(Lack::Cpus { have: self.cpus, need });
        }
        self.cap_gpus(shape, per_gpu.map(|each| self.cpus / each.max(1)));
        Ok(need)
    }

    fn cap_gpus(&mut self, shape: &Shape, most: Option<u64>) {
        for (_, have) in shape.demands.iter().zip(&mut self.gres).filter(|(demand, _)| demand.is_gpu()) {
            *have = most.unwrap_or(u64::MAX).min(*have);
        }
    }

    /// Checks memory, and gives up the CPUs and GPUs that there is no memory for.
    fn take_memory(&mut self, shape: &Shape, needs: &Needs, cpus: u64, gpus: u64) -> Result<(), Lack> {
        let Some(have) = self.group.usable_memory() else { return Ok(()) };
        let require = |need: u64| if need > have { Err(Lack::Memory { have, need }) } else { Ok(()) };
        match needs.memory {
            Some(Memory::Node(each) | Memory::Cpu(each)) if !needs.select.memory => {
                return require(each.saturating_sub(self.group.reserved_memory.and_then(Size::mib).unwrap_or(0)));
            }
            _ if !needs.select.memory => return Ok(()),
            Some(Memory::Cpu(each)) => {
                let unit = self.unit(needs);
                let is_core_each = shape.tasks_per_core == Some(1)
                    && needs.cpus_per_task == 1
                    && needs.select.unit != AllocationUnit::Cpu;
                let each = each.saturating_mul(if is_core_each { self.group.cpus_per_core() } else { 1 });
                let taken = if needs.whole_nodes && self.cpus < PLENTY {
                    self.cpus
                } else {
                    cpus.div_ceil(unit).saturating_mul(unit).min(self.cpus)
                };
                require(taken.saturating_mul(each))?;
                let affordable =
                    if self.cpus.saturating_mul(each) > have { have / each / unit * unit } else { self.cpus };
                self.cpus = (affordable - affordable % needs.cpus_per_task).max(cpus);
            }
            Some(Memory::Node(each)) => require(each)?,
            _ => {}
        }
        if let Some(each) = needs.memory_per_gpu {
            require(each.saturating_mul(gpus))?;
            self.cap_gpus(shape, Some(have / each));
        }
        Ok(())
    }

    /// The job's CPUs that come in one piece.
    pub(super) fn unit(&self, needs: &Needs) -> u64 {
        match needs.select.unit {
            AllocationUnit::Cpu => 1,
            AllocationUnit::Core => self.threads,
            AllocationUnit::Socket => self.threads.saturating_mul(self.group.cores_per_socket.unwrap_or(1).max(1)),
        }
    }

    /// Leaves out what the job's tasks could not use. Each node has room for at least `least_tasks`.
    fn trim(&mut self, shape: &Shape, needs: &Needs, least_tasks: u64) {
        let tasks_follow_gpus = shape.version.has(Behaviour::TasksFollowGpus);
        if shape.overcommit || shape.demands.is_empty() && !shape.version.has(Behaviour::CpusInWholeTasks) {
            return;
        }
        let gpus = |offer: &Self| {
            let gpus = shape.demands.iter().zip(&offer.gres).filter(|(demand, _)| demand.is_gpu());
            gpus.fold(0u64, |sum, (_, have)| sum.saturating_add(*have))
        };
        let present = gpus(self);
        for (demand, have) in shape.demands.iter().zip(&mut self.gres) {
            let limits = [demand.per_job, demand.on_each_node(shape.sockets)];
            *have = limits.into_iter().filter(|most| *most > 0).fold(*have, u64::min);
        }
        let by_gres =
            shape.demands.iter().zip(&self.gres).filter_map(|(demand, have)| have.checked_div(demand.per_task));
        let follows_gpus = tasks_follow_gpus || shape.tasks_per_socket.or(shape.tasks_per_core).is_none();
        let by_gpus = tasks_for_gpus(shape, needs)
            .zip(shape.tasks_per_gpu)
            .filter(|_| follows_gpus)
            .map(|(tasks, each)| if tasks_follow_gpus { each.saturating_mul(gpus(self)) } else { tasks.max(each) });
        let by_node = shape.tasks_per_node.filter(|_| !shape.demands.is_empty());
        let tasks = by_gres.chain(by_gpus).chain(by_node).fold(self.cpus / needs.cpus_per_task, u64::min);
        for (demand, have) in shape.demands.iter().zip(&mut self.gres).filter(|(demand, _)| demand.per_task > 0) {
            *have = (tasks * demand.per_task).max(demand.per_node);
        }
        let by_tasks = tasks * needs.cpus_per_task;
        let is_per_job = shape.cpus_per_gpu.is_some() && shape.demands.iter().any(|demand| demand.per_job > 0);
        self.cpus = self.cpus.min(match needs.cpus_per_gpu {
            None => by_tasks.max(needs.node_cpus),
            Some(_) if shape.is_open(Opt::Nodes) || shape.tasks_per_gpu.is_some() => u64::MAX,
            Some(_) if needs.select.unit == AllocationUnit::Socket => u64::MAX,
            Some(each) if shape.version.has(Behaviour::CpusFollowGpus) => {
                let cpus = each.saturating_mul(gpus(self));
                let tasks = if shape.max_nodes == Some(1) || shape.tasks_per_node.is_some() { least_tasks } else { 1 };
                cpus.max(tasks.saturating_mul(needs.cpus_per_task)).max(needs.node_cpus)
            }
            Some(each) if is_per_job => each.saturating_mul(present),
            Some(_) => u64::MAX,
        });
    }
}

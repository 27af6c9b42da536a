//! What a job needs of each node in one partition, once that partition's defaults and memory limits are applied.

use super::{
    access,
    policy::{Usage, sizes},
    shape::{MEMORY_OPTIONS, Memory, Shape},
    trial::Trial,
};
use crate::{
    AllocationUnit, Fact, FaultKind, Finding, NodeGroup, OptionName as Opt, PartitionFact, PartitionState,
    SelectParameters, SelectType, SettingFact, ShareFact, Shares, Size, behaviour::Behaviour,
};

/// A job's needs in one partition.
#[derive(Clone, Debug)]
pub(crate) struct Needs {
    pub min_nodes: u64,
    pub max_nodes: u64,
    /// A job takes no more nodes than it has tasks, unless its CPUs follow its GPUs.
    pub max_nodes_by_tasks: u64,
    /// CPUs over all nodes.
    pub cpus: u64,
    /// The fewest CPUs on any node.
    pub node_cpus: u64,
    pub cpus_per_task: u64,
    pub cpus_per_gpu: Option<u64>,
    /// Per node or per CPU. `None` when it is not known, or not counted.
    pub memory: Option<Memory>,
    /// In MiB. A node must have room for both this and `memory`, though only one of them is allocated.
    pub memory_per_gpu: Option<u64>,
    /// The defaults that were used.
    pub memory_default: Option<Fact>,
    pub cpus_default: Option<Fact>,
    /// The memory limit that made the job take more CPUs.
    pub raised_by: Option<Fact>,
    /// Whether it did so for `--mem`.
    pub raised_on_node: bool,
    pub whole_nodes: bool,
    pub select: SelectParameters,
    /// Memory as it was submitted, before the partition's limit reshaped it.
    pub submitted_memory: Option<Memory>,
}

fn set(size: Option<Size>) -> Option<u64> {
    size?.mib().filter(|mib| *mib > 0)
}

impl Trial<'_> {
    /// A default or maximum from the partition, or else from the cluster, with the fact that sets it.
    pub(crate) fn share<T>(&self, read: impl Fn(&Shares) -> Option<(T, ShareFact)>) -> Option<(T, Fact)> {
        let own = read(&self.partition.shares).map(|(value, fact)| (value, self.fact(PartitionFact::Shares(fact))));
        own.or_else(|| {
            read(&self.cluster.settings.shares).map(|(value, fact)| (value, Fact::Setting(SettingFact::Shares(fact))))
        })
    }

    pub(crate) fn max_memory(&self) -> Option<(Memory, Fact)> {
        self.share(|shares| {
            let per_cpu = set(shares.max_memory_per_cpu).map(|mib| (Memory::Cpu(mib), ShareFact::MaxMemoryPerCpu));
            per_cpu.or(set(shares.max_memory_per_node).map(|mib| (Memory::Node(mib), ShareFact::MaxMemoryPerNode)))
        })
    }

    /// Where the cluster is known to set no default, a job gets all of a node's memory.
    fn default_memory(&self) -> Option<(Memory, Fact)> {
        let stated = self.share(|shares| {
            let per_cpu =
                set(shares.default_memory_per_cpu).map(|mib| (Memory::Cpu(mib), ShareFact::DefaultMemoryPerCpu));
            per_cpu
                .or(set(shares.default_memory_per_node).map(|mib| (Memory::Node(mib), ShareFact::DefaultMemoryPerNode)))
        });
        let all = (Memory::Node(0), Fact::Setting(SettingFact::Shares(ShareFact::DefaultMemoryPerNode)));
        stated.or(self.cluster.settings.shares.default_memory_per_node.map(|_| all))
    }

    /// Slurm sizes `--mem=0` by the partition's first node.
    fn first_node(&self) -> &NodeGroup {
        self.groups.iter().min_by_key(|(index, _)| *index).unwrap_or(&self.groups[0]).1
    }
}

impl Needs {
    /// The needs, and a finding if the memory is over the partition's maximum.
    pub(crate) fn new(trial: &Trial) -> (Self, Option<Finding>) {
        let (shape, partition, settings) = (trial.shape, trial.partition, &trial.cluster.settings);
        let has_gpus = shape.has_gpus();
        let per_gpu_memory =
            |shares: &Shares| Some((set(shares.default_memory_per_gpu)?, ShareFact::DefaultMemoryPerGpu));
        let per_gpu_cpus = |shares: &Shares| {
            Some((shares.default_cpus_per_gpu.filter(|cpus| *cpus > 0)?, ShareFact::DefaultCpusPerGpu))
        };
        let sets_cpus =
            shape.cpus_per_task.is_some() || shape.is_open(Opt::CpusPerTask) || shape.is_open(Opt::CpusPerGpu);
        let per_task = shape.demands.iter().filter(|demand| demand.is_gpu()).map(|demand| demand.per_task).max();
        // Even beside `--cpus-per-gpu`, the default sizes the tasks that have GPUs of their own.
        let takes_default = has_gpus && !sets_cpus && (shape.cpus_per_gpu.is_none() || per_task > Some(0));
        let (default_cpus, cpus_default) = takes_default.then(|| trial.share(per_gpu_cpus)).flatten().unzip();
        let has_other_memory = [Opt::Mem, Opt::MemPerCpu].iter().any(|name| shape.component.get(*name).is_some());
        let sets_memory_per_gpu = !has_other_memory && shape.memory.is_some();
        let (default_per_gpu, per_gpu_fact) =
            (has_gpus && !sets_memory_per_gpu).then(|| trial.share(per_gpu_memory)).flatten().unzip();
        let (given, memory_per_gpu) = match shape.memory {
            Some(Memory::Gpu(mib)) => (None, Some(mib)),
            given => (given, default_per_gpu),
        };
        let (default, default_fact) = given.is_none().then(|| trial.default_memory()).flatten().unzip();
        let select =
            settings.select_parameters.unwrap_or(SelectParameters { memory: true, ..SelectParameters::default() });
        let own_select = partition.select_parameters.filter(|_| select.unit != AllocationUnit::Cpu);
        let tasks_on_node =
            shape.tasks_per_node.filter(|_| !shape.overcommit && shape.recorded_tasks() > Some(1)).unwrap_or(1);
        let flag = |name| trial.identity.has_flag(name);
        let own_max = shape.recorded_max_nodes();
        let partition_max = partition.max_nodes.filter(|_| !flag("PartitionMaxNodes") || own_max.is_none());
        let follows_gpus = shape.cpus_per_gpu.is_some() && shape.version.has(Behaviour::CpusFollowGpus);
        let mut needs = Self {
            min_nodes: shape.nodes().max(
                partition.min_nodes.filter(|_| !flag("PartitionMinNodes") || shape.min_nodes.is_none()).unwrap_or(0),
            ),
            max_nodes: [own_max, partition_max.map(|count| count.0), trial.policy.max_nodes()]
                .into_iter()
                .flatten()
                .min()
                .unwrap_or(u64::MAX),
            max_nodes_by_tasks: shape.tasks.filter(|_| !follows_gpus).unwrap_or(u64::MAX),
            cpus: shape.cpus,
            node_cpus: shape
                .cpus_per_task
                .unwrap_or(1)
                .saturating_mul(tasks_on_node)
                .max(shape.component.number(Opt::Mincpus).unwrap_or(0)),
            cpus_per_task: shape.cpus_per_task.unwrap_or(1),
            cpus_per_gpu: shape.cpus_per_gpu.filter(|_| has_gpus).or(default_cpus),
            memory: given.or(default),
            memory_per_gpu,
            memory_default: per_gpu_fact.or(default_fact),
            cpus_default,
            raised_by: None,
            raised_on_node: false,
            whole_nodes: shape.exclusive
                || partition.exclusive == Some(true)
                || settings.select_type == Some(SelectType::Linear),
            select: own_select
                .map_or(select, |own| SelectParameters { one_task_per_core: select.one_task_per_core, ..own }),
            submitted_memory: given.or(default),
        };
        // Slurm adds CPUs for memory only once the partition's state and time limit let the job through.
        let is_held = partition.state == Some(PartitionState::Down) || access::time(trial, shape.time).is_some();
        let fault = if is_held { needs.clone().apply_memory_limit(trial) } else { needs.apply_memory_limit(trial) };
        // The default comes last, so the memory limit neither multiplies nor lowers it.
        needs.cpus_per_task = needs.cpus_per_task.max(default_cpus.unwrap_or(0).saturating_mul(per_task.unwrap_or(0)));
        (needs, fault)
    }

    /// Whether `memory_per_gpu` is what is allocated, and not `memory`.
    pub(super) fn has_memory_per_gpu(&self, shape: &Shape) -> bool {
        self.memory_per_gpu.is_some() && matches!(shape.memory, None | Some(Memory::Gpu(_)))
    }

    /// Over a limit per CPU, a job is given more CPUs. Over a limit per node, it is at fault.
    fn apply_memory_limit(&mut self, trial: &Trial) -> Option<Finding> {
        let shape = trial.shape;
        let (limit, fact) = trial.max_memory()?;
        let asked = match self.memory? {
            Memory::Node(0) => Memory::Node(trial.first_node().usable_memory()?),
            asked => asked,
        };
        let (on_node, most) = match (asked, limit) {
            (Memory::Cpu(each), Memory::Cpu(most)) if each > most => {
                let factor = each.div_ceil(most);
                (self.memory, self.raised_by) = (Some(Memory::Cpu(each.div_ceil(factor))), Some(fact));
                self.cpus_per_task = self.cpus_per_task.saturating_mul(factor);
                match shape.recorded_tasks() {
                    Some(tasks) => self.cpus = tasks.saturating_mul(self.cpus_per_task),
                    None => self.node_cpus = self.cpus_per_task,
                }
                return None;
            }
            (Memory::Node(on_node), Memory::Cpu(most)) if on_node.div_ceil(most) > self.node_cpus => {
                (self.node_cpus, self.raised_by) = (on_node.div_ceil(most), Some(fact));
                self.spread_raised_cpus(trial);
                return None;
            }
            (Memory::Node(on_node), Memory::Cpu(most)) => (on_node, most.saturating_mul(self.cpus_for_memory(trial)?)),
            (Memory::Node(on_node), Memory::Node(most)) => (on_node, most),
            (Memory::Cpu(each), Memory::Node(most)) => (each.saturating_mul(self.cpus_for_memory(trial)?), most),
            _ => return None,
        };
        let finding = (on_node > most).then(|| {
            let how = if shape.memory.is_some() { "" } else { "by default " };
            let [needed, allowed] = sizes([on_node, most]);
            let message =
                format!("{how}the job needs {needed} of memory on a node, but {} allows {allowed}", trial.place());
            let finding = Finding::rejected(FaultKind::MemoryLimit, message).over(on_node, most);
            finding.citing([fact]).citing(self.memory_default.clone())
        })?;
        Some(shape.component.blame(finding, MEMORY_OPTIONS))
    }

    fn spread_raised_cpus(&mut self, trial: &Trial) {
        let shape = trial.shape;
        let raises_tasks = shape.version.has(Behaviour::MemoryRaisesTasks);
        self.raised_on_node = true;
        if raises_tasks {
            self.cpus = self.cpus.max(self.node_cpus);
        }
        match (shape.tasks_per_node, shape.tasks) {
            (Some(tasks), _) => {
                self.cpus_per_task = self.node_cpus.div_ceil(tasks);
                self.node_cpus = if raises_tasks { self.cpus_per_task.saturating_mul(tasks) } else { self.node_cpus };
            }
            (None, Some(tasks)) if raises_tasks => {
                self.cpus_per_task = self.node_cpus.saturating_mul(self.min_nodes).div_ceil(tasks);
                self.node_cpus = self.cpus_per_task.saturating_mul(tasks) / self.min_nodes;
                self.cpus = self.node_cpus;
            }
            (None, None) if raises_tasks => self.cpus_per_task = self.node_cpus,
            _ => {}
        }
    }

    /// The CPUs on a node by which Slurm multiplies `--mem-per-cpu` to test it against a limit per node.
    fn cpus_for_memory(&self, trial: &Trial) -> Option<u64> {
        let shape = trial.shape;
        if self.whole_nodes && shape.version.has(Behaviour::MemoryByLargestNode) {
            return trial.groups.iter().filter_map(|(_, group)| group.cpu_count()).max();
        } else if self.whole_nodes {
            return trial.first_node().cpu_count();
        }
        let spread = shape.tasks.zip(shape.max_nodes).map_or(1, |(tasks, nodes)| tasks.div_ceil(nodes.max(1)));
        Some(
            spread
                .max(shape.tasks_per_node.unwrap_or(1))
                .saturating_mul(shape.cpus_per_task.unwrap_or(1))
                .max(self.node_cpus),
        )
    }

    /// What Slurm takes the job to need before it has chosen any nodes.
    pub(super) fn usage_at_submission<'a>(&self, trial: &Trial<'a>) -> Usage<'a> {
        let shape = trial.shape;
        // A job is raised to the partition's fewest nodes only if it allows that many.
        let nodes =
            if shape.max_nodes.is_some_and(|most| most < self.min_nodes) { shape.nodes() } else { self.min_nodes };
        let memory = match (shape.memory, self.submitted_memory) {
            (Some(Memory::Gpu(each)), _) => Some(each.saturating_mul(shape.gpus())),
            (_, Some(Memory::Cpu(each))) => Some(each.saturating_mul(shape.cpus)),
            (_, Some(Memory::Node(0))) => trial.first_node().usable_memory().map(|all| all.saturating_mul(nodes)),
            (_, Some(Memory::Node(each))) => Some(each.saturating_mul(nodes)),
            _ => None,
        };
        // Slurm counts none for a range of nodes that starts at zero.
        let demands = shape.demands.iter().filter(|_| shape.min_nodes != Some(0));
        let gres = demands.map(|demand| (&*demand.name, demand.kind.as_deref(), demand.total(nodes, shape.sockets)));
        trial.usage(shape.cpus, memory, nodes, gres.collect())
    }
}

impl<'a> Trial<'a> {
    /// Completes a usage with the job's licences and its billing.
    pub(super) fn usage(
        &self,
        cpus: u64,
        memory: Option<u64>,
        nodes: u64,
        gres: Vec<(&'a str, Option<&'a str>, u64)>,
    ) -> Usage<'a> {
        let licenses = self.shape.resources(Opt::Licenses).iter().map(|item| (&*item.name, item.count.unwrap_or(1)));
        let mut usage = Usage { cpus, memory, nodes, billing: cpus, gres, licenses: licenses.collect() };
        if let Some(billing) = self.billing(&usage) {
            usage.billing = billing as u64;
        }
        usage
    }

    /// The weighted sum of a usage, where the partition has weights.
    pub(super) fn billing(&self, usage: &Usage) -> Option<f64> {
        let weights = self.partition.billing.as_ref().filter(|weights| !weights.0.is_empty())?;
        let (settings, mut largest, mut sum) = (&self.cluster.settings, 0f64, 0f64);
        for (name, weight) in weights.0.iter().filter(|(name, _)| *name != "billing") {
            let cost = usage.get(name).unwrap_or(0) as f64 * weight;
            let is_added =
                name.starts_with("license") || name.starts_with("gres") && settings.bill_gres_in_full == Some(true);
            if settings.bill_largest == Some(true) && !is_added {
                largest = largest.max(cost);
            } else {
                sum += cost;
            }
        }
        Some(largest + sum)
    }
}

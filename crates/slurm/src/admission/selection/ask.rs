//! A job as the selection sees it: plain numbers, with zero for what is not asked.

use super::Failure;
use crate::{
    AllocationUnit, OptionName as Opt, SelectType, Version,
    admission::{demand::Demand, needs::Needs, shape::Memory, trial::Trial},
    behaviour::Behaviour,
};

/// No amount here is larger, so that products of three cannot overflow.
pub(super) const LARGEST: u64 = 1 << 20;

/// Options that send Slurm down another path.
const OTHER_PATHS: &[Opt] = &[
    Opt::Contiguous,
    Opt::CoreSpec,
    Opt::GresFlags,
    Opt::Nodefile,
    Opt::NtasksPerSocket,
    Opt::Prefer,
    Opt::Reservation,
    Opt::Segment,
    Opt::SpreadJob,
    Opt::ThreadSpec,
];

#[derive(Clone, Debug)]
pub(super) struct Ask {
    release: Version,
    pub unit: AllocationUnit,
    pub one_task_per_core: bool,
    pub counts_memory: bool,
    /// The node counts after the partition's and the QOS's limits, and the one that Slurm aims for.
    pub min_nodes: u64,
    pub max_nodes: u64,
    pub wanted_nodes: u64,
    /// The job's own, whatever the limits.
    pub own_max_nodes: u64,
    pub tasks: u64,
    /// Whether `tasks` came with the job, and was not worked out by the controller.
    pub states_tasks: bool,
    pub tasks_per_node: u64,
    pub tasks_per_core: u64,
    pub threads: u64,
    pub cpus: u64,
    pub node_cpus: u64,
    /// Whether memory has raised `node_cpus`.
    pub is_raised: bool,
    pub cpus_per_task: u64,
    pub memory: Option<Memory>,
    pub is_whole: bool,
    pub overcommit: bool,
    /// Whether it states the CPUs or GPUs of each task, which even `--overcommit` must then find.
    pub sizes_tasks: bool,
    pub gpus: Option<Gpus>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Gpus {
    pub per_job: u64,
    pub per_node: u64,
    pub per_task: u64,
    /// These three are for each GPU.
    pub tasks: u64,
    pub cpus: u64,
    pub memory: u64,
    /// Whether `cpus` is the job's own, and not a default.
    pub states_cpus: bool,
}

impl Ask {
    /// `None` unless the request and the settings are fully known, and of a kind that is followed.
    pub(super) fn new(trial: &Trial, needs: &Needs) -> Option<Self> {
        let (shape, settings) = (trial.shape, &trial.cluster.settings);
        let is_followed = [Behaviour::OldSelection, Behaviour::NewSelection];
        let release = shape.stated_version.filter(|release| is_followed.iter().any(|known| release.has(*known)))?;
        let has_other_path = shape.sockets.or(shape.cores).is_some()
            || trial.partition.max_cpus_per_socket.is_some_and(|most| most.get().is_some())
            || shape.component.text(Opt::Distribution).is_some_and(places_tasks_itself)
            || shape.component.options.iter().any(|option| OTHER_PATHS.contains(&option.name));
        let is_known = settings.select_type == Some(SelectType::ConsTres) && settings.select_parameters.is_some();
        if !is_known || has_other_path || shape.vague || shape.is_probe || shape.has_placeholders() {
            return None;
        }
        let gpus = match &shape.demands[..] {
            [] => None,
            [only] if only.is_gpu() && only.per_socket == 0 => Some(Gpus::new(trial, needs, only)?),
            _ => return None,
        };
        let own_max_nodes = shape.recorded_max_nodes().unwrap_or(0);
        let max_nodes = needs.max_nodes.min(LARGEST);
        let wants_most = shape.max_nodes.is_some() && shape.component.get(Opt::UseMinNodes).is_none();
        let ask = Self {
            release,
            unit: needs.select.unit,
            one_task_per_core: needs.select.one_task_per_core,
            counts_memory: needs.select.memory,
            min_nodes: needs.min_nodes,
            max_nodes,
            wanted_nodes: if wants_most { max_nodes } else { needs.min_nodes },
            own_max_nodes,
            tasks: shape.recorded_tasks().unwrap_or(0),
            states_tasks: shape.tasks.is_some(),
            tasks_per_node: shape.tasks_per_node.unwrap_or(0),
            tasks_per_core: shape.tasks_per_core.unwrap_or(needs.select.one_task_per_core.into()),
            threads: shape.threads.unwrap_or(0),
            cpus: needs.cpus,
            node_cpus: needs.node_cpus,
            is_raised: needs.raised_by.is_some(),
            cpus_per_task: needs.cpus_per_task,
            memory: needs.memory,
            is_whole: needs.whole_nodes,
            overcommit: shape.overcommit,
            sizes_tasks: shape.cpus_per_task.is_some() || gpus.is_some_and(|gpus| gpus.per_task > 0),
            gpus,
        };
        let amounts = [ask.min_nodes, ask.tasks, ask.tasks_per_node, ask.tasks_per_core, ask.cpus, ask.node_cpus];
        let is_sane = amounts.iter().all(|amount| *amount <= LARGEST) && (1..=LARGEST).contains(&ask.cpus_per_task);
        (is_sane && shape.min_nodes != Some(0)).then_some(ask)
    }

    pub(super) fn has(&self, behaviour: Behaviour) -> bool {
        self.release.has(behaviour)
    }

    pub(super) fn is_new(&self) -> bool {
        self.has(Behaviour::NewSelection)
    }

    pub(super) fn most_tasks_on_node(&self) -> u64 {
        if self.tasks_per_node > 0 { self.tasks_per_node } else { LARGEST }
    }

    /// The GPUs that are counted over all nodes.
    pub(super) fn job_gpus(&self) -> u64 {
        self.gpus.map_or(0, |gpus| gpus.per_job)
    }

    /// The CPUs that go with the GPUs which every node must give.
    pub(super) fn gpu_cpus_on_node(&self) -> u64 {
        self.gpus.map_or(0, |gpus| match gpus {
            Gpus { per_node: 0, per_task: 0, .. } => gpus.cpus,
            Gpus { per_node: 0, .. } => gpus.cpus * gpus.per_task * self.tasks_per_node,
            _ => gpus.cpus * gpus.per_node,
        })
    }

    /// The job's GPUs on this many nodes.
    pub(super) fn gpus_on(&self, nodes: u64) -> u64 {
        self.gpus.map_or(0, |gpus| if gpus.per_job > 0 { gpus.per_job } else { gpus.per_node * nodes })
    }

    pub(super) fn gpu_cpus_on(&self, nodes: u64) -> u64 {
        self.gpus.map_or(0, |gpus| gpus.cpus * self.gpus_on(nodes))
    }

    pub(super) fn with_nodes(&self, nodes: u64) -> Self {
        Self { min_nodes: nodes, max_nodes: nodes, wanted_nodes: nodes, ..self.clone() }
    }

    /// The job that stands for a feature's count of nodes. It keeps the whole job's tasks and GPUs.
    pub(super) fn for_feature(&self, nodes: u64) -> Self {
        let nodes = nodes.min(LARGEST);
        let tasks = if self.tasks_per_node > 0 { nodes * self.tasks_per_node } else { self.tasks };
        Self { min_nodes: nodes, wanted_nodes: nodes, cpus: nodes, tasks, ..self.clone() }
    }

    /// Makes room for the nodes that the job must have.
    pub(super) fn include(&mut self, nodes: u64) -> Result<(), Failure> {
        (self.cpus, self.min_nodes) = (self.cpus.max(nodes), self.min_nodes.max(nodes));
        self.wanted_nodes = self.wanted_nodes.max(self.min_nodes);
        if self.wanted_nodes > self.max_nodes { Err(Failure::NoNodes) } else { Ok(()) }
    }
}

/// Whether a `--distribution` is more than an order in which to number the tasks.
fn places_tasks_itself(distribution: &str) -> bool {
    !distribution.split([':', ',']).all(|word| ["block", "cyclic", "fcyclic", "*"].contains(&word))
}

impl Gpus {
    fn new(trial: &Trial, needs: &Needs, demand: &Demand) -> Option<Self> {
        let Demand { per_job, per_node, per_task, .. } = *demand;
        let [tasks, cpus] = [trial.shape.tasks_per_gpu, needs.cpus_per_gpu].map(|each| each.unwrap_or(0));
        let (memory, states_cpus) = (needs.memory_per_gpu.unwrap_or(0), trial.shape.cpus_per_gpu.is_some());
        let is_sane = [per_job, per_node, per_task, tasks, cpus].iter().all(|amount| *amount <= LARGEST);
        (is_sane && per_job + per_node > 0).then_some(Self {
            per_job,
            per_node,
            per_task,
            tasks,
            cpus,
            memory,
            states_cpus,
        })
    }

    /// The CPUs that each GPU takes with it, or zero.
    pub(super) fn cpus_each(&self, cpus_per_task: u64) -> u64 {
        if self.states_cpus || self.tasks == 0 { self.cpus } else { self.tasks * cpus_per_task }
    }
}

//! The size of a job in nodes, tasks, CPUs and generic resources, as Slurm derives it from the options alone.

use super::demand::{self, Demand};
use crate::{
    Array, Command, Component, Duration, FaultKind, Finding, HostList, OptionName as Opt, Request, Version,
    behaviour::Behaviour,
    options::{Constraint, GPU_OPTIONS, Resource, Value},
    text::plural,
};

/// The options that decide how many CPUs a job needs.
pub(crate) const CPU_OPTIONS: &[Opt] =
    &[Opt::CpusPerTask, Opt::CpusPerGpu, Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerGpu, Opt::Mincpus];
pub(crate) const MEMORY_OPTIONS: &[Opt] = &[Opt::Mem, Opt::MemPerCpu, Opt::MemPerGpu];
pub(super) const NODE_OPTIONS: &[Opt] = &[Opt::Nodes, Opt::Nodelist];
/// The other options that bear on which nodes a job gets.
const PLACING_OPTIONS: &[Opt] =
    &[Opt::Constraint, Opt::Exclude, Opt::Hint, Opt::NtasksPerCore, Opt::ThreadsPerCore, Opt::Tmp];

/// MiB for each node, CPU or GPU. Zero per node means all of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    Node(u64),
    Cpu(u64),
    Gpu(u64),
}

/// What one component asks for. An option that is a placeholder takes the value that asks for least.
#[derive(Clone, Debug)]
pub(crate) struct Shape<'a> {
    pub component: &'a Component,
    pub command: Command,
    pub version: Version,
    /// The same, unless it is only assumed.
    pub stated_version: Option<Version>,
    /// See [`Request::fragment`].
    pub fragment: bool,
    pub is_probe: bool,
    /// Whether the job may be larger than it looks, so that it cannot be blamed for asking too little.
    pub vague: bool,
    pub min_nodes: Option<u64>,
    pub max_nodes: Option<u64>,
    /// The only node counts allowed; empty when any will do.
    pub node_counts: &'a [u64],
    pub tasks: Option<u64>,
    pub tasks_per_node: Option<u64>,
    pub tasks_per_socket: Option<u64>,
    pub tasks_per_core: Option<u64>,
    pub tasks_per_gpu: Option<u64>,
    pub cpus_per_task: Option<u64>,
    pub cpus_per_gpu: Option<u64>,
    /// The fewest CPUs over all its nodes.
    pub cpus: u64,
    /// The least that each node must have of these.
    pub sockets: Option<u64>,
    pub cores: Option<u64>,
    /// How many threads of each core it uses.
    pub threads: Option<u64>,
    pub demands: Vec<Demand>,
    pub memory: Option<Memory>,
    pub time: Option<Duration>,
    pub exclusive: bool,
    /// Whether any form of `--exclusive` holds, such as `=user`.
    pub keeps_nodes: bool,
    pub overcommit: bool,
    /// Nodes that it must have.
    pub required: Option<HostList>,
    /// The only nodes that it may have.
    pub pool: Option<&'a HostList>,
}

impl<'a> Shape<'a> {
    pub(crate) fn new(
        request: &Request,
        component: &'a Component,
        stated_version: Option<Version>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let mut shape = Self::as_sent(request, component, stated_version, findings);
        shape.cpus = component.cpus.unwrap_or(shape.cpus);
        shape.count_cpus();
        shape
    }

    /// As far as the command works it out, which is what a submit filter sees.
    pub(super) fn as_sent(
        request: &Request,
        component: &'a Component,
        stated_version: Option<Version>,
        findings: &mut Vec<Finding>,
    ) -> Self {
        let version = stated_version.unwrap_or(Version::NEWEST);
        let number = |name| component.number(name);
        let is_placeholder = |name: &Opt| match component.value(*name) {
            Some(Value::Resources(list)) => list.iter().any(|item| item.count.is_none()),
            value => value == Some(&Value::Unknown),
        };
        let sizing = [CPU_OPTIONS, MEMORY_OPTIONS, NODE_OPTIONS, GPU_OPTIONS];
        let [sockets, cores, threads] = layout(component, version);
        let whole = |value: &str| ["", "exclusive", "allocation"].iter().any(|word| value.eq_ignore_ascii_case(word));
        let sharing =
            component.options.iter().rfind(|option| matches!(option.name, Opt::Exclusive | Opt::Oversubscribe));
        let mut shape = Self {
            component,
            command: request.command,
            version,
            stated_version,
            fragment: request.fragment,
            is_probe: request.is_probe,
            vague: request.fragment || sizing.iter().copied().flatten().any(is_placeholder),
            min_nodes: None,
            max_nodes: None,
            node_counts: &[],
            tasks: number(Opt::Ntasks),
            tasks_per_node: number(Opt::NtasksPerNode),
            tasks_per_socket: number(Opt::NtasksPerSocket),
            tasks_per_core: number(Opt::NtasksPerCore),
            tasks_per_gpu: number(Opt::NtasksPerGpu),
            cpus_per_task: number(Opt::CpusPerTask),
            cpus_per_gpu: number(Opt::CpusPerGpu),
            cpus: 1,
            sockets,
            cores,
            threads,
            demands: demand::collect(component),
            memory: None,
            time: None,
            exclusive: sharing
                .is_some_and(|option| option.name == Opt::Exclusive && option.value.as_deref().is_none_or(whole)),
            keeps_nodes: sharing.is_some_and(|option| option.name == Opt::Exclusive),
            overcommit: component.get(Opt::Overcommit).is_some(),
            required: None,
            pool: None,
        };
        if let Some(cpus) = shape.resources(Opt::TresPerTask).iter().find(|item| item.name == "cpu") {
            shape.cpus_per_task = cpus.count;
        }
        shape.read_memory_and_time();
        shape.read_nodes(findings);
        shape.count_tasks(request.command, findings);
        if let Err(finding) = demand::reconcile(&mut shape) {
            findings.push(finding);
            shape.vague = true;
        }
        shape
    }

    /// Whether an option could still be given any value.
    pub(crate) fn is_open(&self, name: Opt) -> bool {
        self.component.value(name).map_or(self.fragment, |value| *value == Value::Unknown)
    }

    fn read_memory_and_time(&mut self) {
        let given = |name, form: fn(u64) -> Memory| self.component.number(name).map(form);
        let per_cpu = |mib| if mib == 0 { Memory::Node(0) } else { Memory::Cpu(mib) };
        self.memory = given(Opt::Mem, Memory::Node)
            .or(given(Opt::MemPerCpu, per_cpu))
            .or(given(Opt::MemPerGpu, Memory::Gpu).filter(|memory| *memory != Memory::Gpu(0)))
            .or_else(|| MEMORY_OPTIONS.iter().any(|name| self.is_open(*name)).then_some(Memory::Node(1)));
        self.time = self.duration(Opt::Time).or(self.is_open(Opt::Time).then_some(Duration::from_minutes(1)));
    }

    fn read_nodes(&mut self, findings: &mut Vec<Finding>) {
        if let Some(Value::Nodes(range)) = self.component.value(Opt::Nodes) {
            (self.min_nodes, self.max_nodes, self.node_counts) = (Some(range.min), range.max, &range.sizes);
            let follows_tasks = self.tasks.is_some() && self.version.has(Behaviour::ZeroNodesFollowTasks);
            if range.min == 0 && range.max.is_none() && !follows_tasks {
                let finding = Finding::rejected(FaultKind::InvalidValue, "a job needs at least one node");
                findings.push(self.component.blame(finding, &[Opt::Nodes]));
            }
        }
        let Some(hosts) = self.hosts(Opt::Nodelist) else { return };
        let named = hosts.len() as u64;
        if self.version.has(Behaviour::NodelistIsAPool) && self.min_nodes.is_some_and(|min| named > min) {
            self.pool = Some(hosts);
        } else if let Some(max) = self.max_nodes.filter(|max| named > *max) {
            let message = format!("`--nodelist` names {named} nodes, but `--nodes` allows {max}");
            let finding = match self.command == Command::Srun && !self.version.has(Behaviour::NodelistIsAPool) {
                true => Finding::warning(FaultKind::Adjusted, format!("{message}, so `srun` drops the last")),
                false => Finding::rejected(FaultKind::Conflict, message),
            };
            if !finding.is_error() {
                (self.min_nodes, self.required) = (Some(max), Some(hosts.clone()));
                self.keep_named_nodes(max);
            }
            findings.push(self.component.blame(finding, &[Opt::Nodelist, Opt::Nodes]));
        } else {
            self.min_nodes = self.min_nodes.max(Some(named));
            self.required = Some(hosts.clone());
        }
    }

    /// The task count that the options imply, and the nodes that a task count rules out.
    fn count_tasks(&mut self, command: Command, findings: &mut Vec<Finding>) {
        let is_fixed = self.max_nodes.is_none() || self.max_nodes == self.min_nodes;
        let nodes = self.min_nodes.unwrap_or(1).max(1);
        let layout = [self.sockets, self.cores, self.threads];
        let has_layout = if command == Command::Srun { !layout.contains(&None) } else { layout != [None; 3] };
        let mut tasks = self.tasks.unwrap_or(1);
        if self.tasks.is_none() && is_fixed {
            let has_nodes = self.min_nodes.is_some() || self.component.get(Opt::ExtraNodeInfo).is_some();
            let is_set = match self.tasks_per_node {
                Some(_) => !self.version.has(Behaviour::LateTaskCount) || command == Command::Srun,
                None => has_nodes && has_layout,
            };
            let from_layout = layout.into_iter().flatten().fold(1, u64::saturating_mul);
            tasks = nodes.saturating_mul(self.tasks_per_node.unwrap_or(if is_set { from_layout } else { 1 }));
            self.tasks = Some(tasks).filter(|_| is_set && !self.is_open(Opt::Nodes) && !self.is_open(Opt::Ntasks));
        } else if self.component.cpus.is_some() {
            // A submit filter has resized the job, after the command made its nodes suit its tasks.
        } else if let (Some(tasks), Some(min)) = (self.tasks, self.min_nodes) {
            self.max_nodes = self.max_nodes.map(|max| max.min(tasks));
            if self.node_counts.last().is_some_and(|most| *most > tasks) {
                // The controller drops a list of counts that reaches past the most nodes.
                self.node_counts = &[];
            }
            if command == Command::Srun && !self.version.has(Behaviour::SrunKeepsTasksPerNode) {
                // This srun drops a count per node that does not match.
                self.tasks_per_node.take_if(|each| *each != tasks / min.max(1));
            }
            if tasks < min {
                let message =
                    format!("{} cannot use {min} nodes, so Slurm gives the job {tasks}", plural(tasks, "task"));
                let finding =
                    Finding::warning(FaultKind::Adjusted, message).help("ask for at least one task on each node");
                findings.push(self.component.blame(finding, &[Opt::Nodes, Opt::Nodelist, Opt::Ntasks]));
                (self.min_nodes, self.max_nodes) = (Some(tasks), Some(tasks));
                self.keep_named_nodes(tasks);
            }
        } else if let (Some(tasks), Some(each)) = (self.tasks, self.tasks_per_node) {
            self.min_nodes = Some(tasks.div_ceil(each)).filter(|_| self.version.has(Behaviour::LateTaskCount));
        }
        self.cpus = if self.overcommit { nodes } else { tasks.saturating_mul(self.cpus_per_task.unwrap_or(1)) };
    }

    fn keep_named_nodes(&mut self, count: u64) {
        let Some(hosts) = self.required.take_if(|hosts| hosts.len() as u64 > count) else { return };
        if self.version.has(Behaviour::NodelistIsAPool) {
            self.pool = self.hosts(Opt::Nodelist);
        } else {
            let kept: Vec<String> = hosts.iter().take(count as usize).collect();
            self.required = Some(kept.iter().map(String::as_str).collect());
        }
    }

    /// The controller makes room for tasks that the command did not count.
    fn count_cpus(&mut self) {
        let tasks = self.recorded_tasks();
        let follows_gpus = !self.demands.is_empty() && self.version.has(Behaviour::ImpliedTasksGetCpus);
        let is_raised =
            |tasks: &u64| *tasks > self.cpus && !self.overcommit || follows_gpus && self.cpus_per_task.is_some();
        if let Some(tasks) = tasks.filter(is_raised) {
            self.cpus = self.cpus.max(tasks.saturating_mul(self.cpus_per_task.unwrap_or(1)));
        }
        if !self.version.has(Behaviour::LateTaskCount) && !self.is_open(Opt::Nodes) && !self.is_open(Opt::Ntasks) {
            self.tasks = tasks;
        }
        if self.version.has(Behaviour::CpusFollowGpus) {
            self.cpus = self.cpus.max(self.gpus().saturating_mul(self.cpus_per_gpu.unwrap_or(0)));
        }
    }

    /// The tasks that a bare `srun` starts once the job has this many nodes, whatever CPUs came with them.
    pub(super) fn tasks_on(&self, nodes: u64) -> u64 {
        match self.tasks_per_node.filter(|_| self.component.get(Opt::Ntasks).is_none()) {
            Some(each) => each.saturating_mul(nodes),
            None => self.tasks.unwrap_or(nodes),
        }
    }

    /// The task count in the controller's record, which `--ntasks-per-node` also gives.
    pub(super) fn recorded_tasks(&self) -> Option<u64> {
        let nodes = self.min_nodes.or(self.version.has(Behaviour::OneNodeByDefault).then_some(1));
        self.tasks.or(self.tasks_per_node.zip(nodes).map(|(each, nodes)| each.saturating_mul(nodes)))
    }

    /// The most nodes in the controller's record.
    pub(super) fn recorded_max_nodes(&self) -> Option<u64> {
        let is_by_tasks = self.stated_version.is_some_and(|release| release.has(Behaviour::NodeForEachTask));
        self.max_nodes.or(self.recorded_tasks().filter(|_| is_by_tasks && !self.vague && !self.is_probe))
    }

    pub(super) fn has_placeholders(&self) -> bool {
        self.component.options.iter().any(|option| self.is_open(option.name) && PLACING_OPTIONS.contains(&option.name))
            || self.demands.iter().any(|demand| demand.open_kind)
    }

    /// The fewest nodes.
    pub(crate) fn nodes(&self) -> u64 {
        self.min_nodes.unwrap_or(1).max(1)
    }

    pub(super) fn has_gpus(&self) -> bool {
        self.demands.iter().any(Demand::is_gpu)
    }

    /// The GPUs on the fewest nodes.
    pub(crate) fn gpus(&self) -> u64 {
        let gpus = self.demands.iter().filter(|demand| demand.is_gpu());
        gpus.fold(0, |sum, demand| sum.saturating_add(demand.total(self.nodes(), self.sockets)))
    }

    pub(super) fn duration(&self, name: Opt) -> Option<Duration> {
        match self.component.value(name)? {
            Value::Time(time) => Some(*time),
            _ => None,
        }
    }

    pub(super) fn hosts(&self, name: Opt) -> Option<&'a HostList> {
        match self.component.value(name)? {
            Value::Hosts(hosts) => Some(hosts).filter(|hosts| !hosts.is_empty()),
            _ => None,
        }
    }

    pub(super) fn resources(&self, name: Opt) -> &'a [Resource] {
        self.component.resources(name)
    }

    pub(super) fn features(&self, name: Opt) -> Option<&'a Constraint> {
        match self.component.value(name)? {
            Value::Features(constraint) => Some(constraint),
            _ => None,
        }
    }

    pub(super) fn array(&self) -> Option<&'a Array> {
        match self.component.value(Opt::Array)? {
            Value::Array(array) => Some(array),
            _ => None,
        }
    }
}

/// Sockets, cores and threads, from their own options, `-B` or `--hint`.
fn layout(component: &Component, version: Version) -> [Option<u64>; 3] {
    let mut layout = match component.value(Opt::ExtraNodeInfo) {
        Some(Value::Layout(layout)) => *layout,
        _ => [None; 3],
    };
    for (part, name) in layout.iter_mut().zip([Opt::SocketsPerNode, Opt::CoresPerSocket, Opt::ThreadsPerCore]) {
        *part = component.number(name).or(*part);
    }
    if component.overrides_hint(version) {
        return layout;
    }
    for hint in component.text(Opt::Hint).into_iter().flat_map(|hints| hints.split([',', ';'])) {
        match hint.to_ascii_lowercase().as_str() {
            "nomultithread" => layout[2] = Some(1),
            "compute_bound" => layout = [None, None, Some(1)],
            "memory_bound" => layout = [layout[0], Some(1), Some(1)],
            _ => layout[2] = None,
        }
    }
    layout
}

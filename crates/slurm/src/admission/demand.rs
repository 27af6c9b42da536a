//! The GPUs and other generic resources that a job asks for, and the arithmetic that their options must agree on.

use super::shape::Shape;
use crate::{
    Component, FaultKind, Finding, OptionName as Opt,
    behaviour::Behaviour,
    options::{GPU_OPTIONS, Value},
    text::plural,
};

/// The amounts of one resource of one type. Zero is not asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Demand {
    pub name: String,
    pub kind: Option<String>,
    /// The type is a placeholder.
    pub open_kind: bool,
    pub per_job: u64,
    pub per_node: u64,
    pub per_socket: u64,
    pub per_task: u64,
}

impl Demand {
    pub(crate) fn is_gpu(&self) -> bool {
        self.name == "gpu"
    }

    /// What every node must give.
    pub(super) fn on_each_node(&self, sockets: Option<u64>) -> u64 {
        self.per_node.max(self.per_socket.saturating_mul(sockets.unwrap_or(1)))
    }

    pub(super) fn total(&self, nodes: u64, sockets: Option<u64>) -> u64 {
        self.per_job.max(self.on_each_node(sockets).saturating_mul(nodes))
    }

    /// "2 a100 GPUs", or "100 of `scratch`".
    pub(super) fn describe(&self, count: u64) -> String {
        match (&self.kind, self.is_gpu()) {
            (Some(kind), true) => plural(count, &format!("{kind} GPU")),
            (None, true) => plural(count, "GPU"),
            (Some(kind), false) => format!("{count} of `{}:{kind}`", self.name),
            (None, false) => format!("{count} of `{}`", self.name),
        }
    }
}

/// Gathers the options by resource and type. Where two give the same amount, the later in this list wins.
pub(super) fn collect(component: &Component) -> Vec<Demand> {
    let mut demands: Vec<Demand> = Vec::new();
    for option in [Opt::Gpus, Opt::GpusPerNode, Opt::Gres, Opt::GpusPerSocket, Opt::TresPerTask, Opt::GpusPerTask] {
        let Some(Value::Resources(list)) = component.value(option) else { continue };
        for item in
            list.iter().filter(|item| item.count != Some(0) && (option, &*item.name) != (Opt::TresPerTask, "cpu"))
        {
            let is_same = |demand: &Demand| demand.name == item.name && demand.kind == item.kind;
            let index = demands.iter().position(is_same).unwrap_or_else(|| {
                demands.push(Demand { name: item.name.clone(), kind: item.kind.clone(), ..Demand::default() });
                demands.len() - 1
            });
            let demand = &mut demands[index];
            demand.open_kind |= item.open_kind;
            *match option {
                Opt::Gpus => &mut demand.per_job,
                Opt::GpusPerNode | Opt::Gres => &mut demand.per_node,
                Opt::GpusPerSocket => &mut demand.per_socket,
                _ => &mut demand.per_task,
            } = item.count.unwrap_or(1);
        }
    }
    demands
}

/// Derives the nodes, tasks and totals that the GPU options imply, or finds that they disagree.
pub(super) fn reconcile(shape: &mut Shape) -> Result<(), Finding> {
    imply_tasks(shape)?;
    check_companions(shape)?;
    let has_placeholder = GPU_OPTIONS.iter().flat_map(|name| shape.resources(*name)).any(|item| item.count.is_none());
    let mut demands = std::mem::take(&mut shape.demands);
    let result = demands.iter_mut().try_for_each(|demand| reconcile_one(shape, demand, has_placeholder));
    shape.demands = demands;
    result
}

fn conflict(shape: &Shape, message: impl Into<String>, options: &[Opt]) -> Finding {
    shape.component.blame(Finding::rejected(FaultKind::Conflict, message), options)
}

fn imply_tasks(shape: &mut Shape) -> Result<(), Finding> {
    let has_per_task = shape.demands.iter().any(|demand| demand.per_task > 0);
    let fixed_nodes = shape.min_nodes.filter(|_| shape.min_nodes == shape.max_nodes && !shape.is_open(Opt::Ntasks));
    if let Some(nodes) =
        fixed_nodes.filter(|_| shape.tasks.is_none() && (has_per_task || shape.tasks_per_gpu.is_some()))
    {
        let is_open = shape.is_open(Opt::NtasksPerNode);
        let one_each = (shape.cpus_per_task.is_none() && !is_open).then_some(1);
        shape.tasks = shape.tasks_per_gpu.or(shape.tasks_per_node).or(one_each).map(|each| each.saturating_mul(nodes));
    }
    let Some(each) = shape.tasks_per_gpu else { return Ok(()) };
    match (shape.gpus(), shape.tasks) {
        (0, _) if shape.vague => {}
        (0, None) => {
            let message = "`--ntasks-per-gpu` needs a number of GPUs or of tasks";
            return Err(conflict(shape, message, &[Opt::NtasksPerGpu]).help("add `--gpus` or `--ntasks`"));
        }
        (0, Some(tasks)) if tasks < each => {}
        (0, Some(tasks)) if tasks % each != 0 => {
            let message = format!("{tasks} tasks do not divide into {each} for each GPU");
            return Err(conflict(shape, message, &[Opt::NtasksPerGpu, Opt::Ntasks]));
        }
        (0, Some(tasks)) => {
            shape.demands.push(Demand { name: "gpu".into(), per_job: tasks / each, ..Demand::default() })
        }
        (gpus, _) => shape.tasks = Some(gpus.saturating_mul(each)),
    }
    Ok(())
}

/// Options that need, or rule out, another.
fn check_companions(shape: &mut Shape) -> Result<(), Finding> {
    let component = shape.component;
    let given = |name| component.get(name).is_some();
    if given(Opt::CpusPerGpu)
        && given(Opt::CpusPerTask)
        && component.cpus.is_none()
        && !shape.version.has(Behaviour::EarlyCpuOptionConflict)
    {
        let message = "`--cpus-per-gpu` cannot be used with `--cpus-per-task`";
        return Err(conflict(shape, message, &[Opt::CpusPerGpu, Opt::CpusPerTask]).help("keep one of them"));
    }
    let gres_has_gpus = shape.resources(Opt::Gres).iter().any(|item| item.name == "gpu");
    if gres_has_gpus
        && given(Opt::GpusPerNode)
        && shape.stated_version.is_some_and(|release| release.has(Behaviour::GresExcludesGpusPerNode))
    {
        let message = "`--gpus-per-node` cannot be used with GPUs in `--gres`";
        return Err(conflict(shape, message, &[Opt::GpusPerNode, Opt::Gres]).help("keep one of them"));
    }
    if shape.threads.zip(shape.tasks_per_core).is_some_and(|(threads, tasks)| tasks > threads)
        && shape.version.has(Behaviour::ThreadsBoundTasksPerCore)
    {
        let message = "`--ntasks-per-core` cannot be more than `--threads-per-core`";
        return Err(conflict(shape, message, &[Opt::NtasksPerCore, Opt::ThreadsPerCore]));
    }
    let needy = [
        matches!(shape.memory, Some(super::shape::Memory::Gpu(_))).then_some(Opt::MemPerGpu),
        (given(Opt::CpusPerGpu) && shape.version.has(Behaviour::CpusPerGpuNeedsGpus)).then_some(Opt::CpusPerGpu),
    ];
    let may_have_gpus = shape.has_gpus() || shape.fragment || GPU_OPTIONS.iter().any(|name| shape.is_open(*name));
    if let Some(name) = needy.into_iter().flatten().next().filter(|_| !may_have_gpus) {
        let message = format!("`--{name}` is given, but the job asks for no GPU");
        return Err(conflict(shape, message, &[name]).help("add `--gres=gpu:1`"));
    }
    if given(Opt::CpusPerGpu) && !may_have_gpus {
        // Older releases take it as a wish for a node with a GPU.
        shape.demands.push(Demand { name: "gpu".into(), ..Demand::default() });
    }
    let is_untyped = |demand: &&Demand| demand.kind.is_none() && !demand.open_kind;
    let has_typed_twin =
        |untyped: &&Demand| shape.demands.iter().any(|other| other.name == untyped.name && other.kind.is_some());
    match shape.demands.iter().filter(is_untyped).find(has_typed_twin) {
        Some(demand) => {
            let message = format!("`{}` is asked for both with and without a type", demand.name);
            Err(conflict(shape, message, GPU_OPTIONS).help("name the type every time, or never"))
        }
        None => Ok(()),
    }
}

fn reconcile_one(shape: &mut Shape, demand: &mut Demand, has_placeholder: bool) -> Result<(), Finding> {
    let Demand { per_job, per_node, per_socket, per_task, .. } = *demand;
    if per_socket > 0 && shape.sockets.is_none() && !shape.is_open(Opt::SocketsPerNode) {
        return Err(conflict(shape, "`--gpus-per-socket` needs `--sockets-per-node`", &[Opt::GpusPerSocket]));
    }
    if !has_placeholder {
        let ratio = |shape: &Shape, whole, part, unit, allowed| ratio(shape, demand, whole, part, unit, allowed);
        let nodes = ratio(shape, (per_job, "in all"), per_node, "node", (shape.min_nodes, shape.max_nodes))?;
        (shape.min_nodes, shape.max_nodes) = (nodes.or(shape.min_nodes), nodes.or(shape.max_nodes));
        let exactly = |count: Option<u64>| (count, count);
        ratio(shape, (per_node, "on a node"), per_socket, "socket", exactly(shape.sockets))?;
        shape.tasks = ratio(shape, (per_job, "in all"), per_task, "task", exactly(shape.tasks))?.or(shape.tasks);
        let on_node = ratio(shape, (per_node, "on a node"), per_task, "task", exactly(shape.tasks_per_node))?;
        let on_socket = ratio(shape, (per_socket, "on a socket"), per_task, "task", exactly(shape.tasks_per_socket))?;
        shape.tasks_per_node = on_node.or(shape.tasks_per_node);
        shape.tasks_per_socket = on_socket.or(shape.tasks_per_socket);
    }
    if per_task > 0 && per_job == 0 {
        let could_follow =
            [Opt::Ntasks, Opt::Gpus, Opt::Nodes, Opt::NtasksPerNode].iter().any(|name| shape.is_open(*name));
        if shape.tasks.is_none() && !could_follow {
            let finding =
                conflict(shape, "GPUs are asked for per task, but the number of tasks is not set", GPU_OPTIONS);
            return Err(finding.help("add `--ntasks`"));
        }
        let at_least = shape.nodes().saturating_mul(shape.tasks_per_node.unwrap_or(1));
        demand.per_job = shape.tasks.unwrap_or(at_least).saturating_mul(per_task);
    }
    // Slurm joins `--cpus-per-gpu` to GPUs of a named type only after this.
    if let Some(each) = shape.cpus_per_gpu.filter(|_| per_task > 0 && demand.is_gpu() && demand.kind.is_none()) {
        shape.cpus_per_task = Some(each.saturating_mul(per_task));
    }
    if demand.per_job > 0 && has_placeholder {
        demand.per_job = demand.per_job.max(shape.nodes());
    } else if demand.per_job > 0 && demand.per_job < shape.nodes() {
        let message = format!("{} cannot be spread over {} nodes", demand.describe(demand.per_job), shape.nodes());
        let finding = conflict(shape, message, &[Opt::Gpus, Opt::GpusPerTask, Opt::Nodes, Opt::Nodelist]);
        return Err(finding.help("`--gpus` counts for the whole job; `--gpus-per-node` counts for each node"));
    } else if demand.per_job > 0 {
        shape.max_nodes = shape.max_nodes.map(|max| max.min(demand.per_job));
    }
    Ok(())
}

/// A node cannot give more than the job's tasks take in all.
pub(super) fn check_node_share(shape: &Shape) -> Result<(), Finding> {
    for demand in shape.demands.iter().filter(|demand| demand.per_task > 0 && !shape.vague) {
        let on_node = demand.per_node.max(demand.per_task.saturating_mul(shape.tasks_per_node.unwrap_or(0)));
        if demand.per_job < on_node {
            let all = demand.describe(demand.per_job);
            let message = format!("the job's tasks take {all} in all, yet each node is to give {on_node}");
            return Err(shape
                .component
                .blame(conflict(shape, message, GPU_OPTIONS), &[Opt::Ntasks, Opt::NtasksPerNode]));
        }
    }
    Ok(())
}

/// The number of units that two amounts imply, which must be whole and within what other options allow.
fn ratio(
    shape: &Shape,
    demand: &Demand,
    (whole, scope): (u64, &str),
    part: u64,
    unit: &str,
    (least, most): (Option<u64>, Option<u64>),
) -> Result<Option<u64>, Finding> {
    if whole == 0 || part == 0 {
        return Ok(None);
    }
    let units = whole / part;
    let asked = least.filter(|least| units < *least).or(most.filter(|most| units > *most));
    let amounts = || format!("{} {scope}, at {part} for each {unit},", demand.describe(whole));
    let message = match asked {
        _ if !whole.is_multiple_of(part) => format!("{} is not a whole number of {unit}s", amounts()),
        Some(asked) => format!("{} means {}, but the job asks for {asked}", amounts(), plural(units, unit)),
        None => return Ok(Some(units)),
    };
    let others: &[Opt] = match unit {
        "node" => &[Opt::Nodes],
        "socket" => &[Opt::SocketsPerNode],
        _ => &[Opt::Ntasks, Opt::NtasksPerNode],
    };
    Err(shape.component.blame(conflict(shape, message, GPU_OPTIONS), others))
}

//! Words for the sound requests that some releases cannot place, and the ways round them.
//!
//! `selection` decides which requests those are. This only looks for the likeliest reason.

use super::{
    Job,
    needs::Needs,
    shape::{CPU_OPTIONS, MEMORY_OPTIONS, Memory, NODE_OPTIONS},
    trial::Trial,
};
use crate::{
    AllocationUnit, Fact, FaultKind, Finding, OptionName as Opt, PartitionFact, Verdict, behaviour::Behaviour,
    options::GPU_OPTIONS, text::plural,
};

/// A fault, as words that follow the release's name, with the options to blame and the way round it.
struct Quirk {
    what: String,
    options: &'static [Opt],
    help: String,
}

fn quirk(options: &'static [Opt], what: impl Into<String>, help: impl Into<String>) -> Quirk {
    Quirk { what: what.into(), options, help: help.into() }
}

impl Quirk {
    fn finding(self, trial: &Trial, kind: FaultKind) -> Finding {
        let finding = Finding::rejected(kind, format!("Slurm {} {}", trial.shape.version, self.what));
        trial.shape.component.blame(finding.citing([Fact::Version]).help(self.help), self.options)
    }
}

/// Each is given the job's tasks.
type Reason = fn(&Trial, &Needs, u64) -> Option<Quirk>;

const REASONS: [Reason; 9] = [
    counted_feature,
    overcommitted_cpus,
    fewer_tasks_than_a_node_takes,
    gpus_without_a_task,
    uneven_gpus,
    uneven_tasks_for_memory,
    default_cpus_win,
    cpus_for_implied_tasks,
    memory_for_whole_sockets,
];

/// Why Slurm does not place a job that some nodes could hold.
pub(super) fn explain(trial: &Trial, needs: &Needs) -> Finding {
    let tasks = trial.shape.recorded_tasks().unwrap_or(needs.min_nodes);
    let Some(reason) = REASONS.iter().find_map(|reason| reason(trial, needs, tasks)) else {
        let what = format!("cannot divide this job among the nodes of {}", trial.place());
        let help = "state each node's share, with `--nodes`, `--ntasks-per-node` and options per node";
        let finding = quirk(NODE_OPTIONS, what, help).finding(trial, FaultKind::Conflict);
        return [CPU_OPTIONS, GPU_OPTIONS].iter().fold(finding, |all, more| trial.shape.component.blame(all, more));
    };
    reason.finding(trial, FaultKind::Conflict)
}

/// A job with no most nodes of its own, whose tasks count as nodes against `MaxNodes`.
pub(super) fn node_for_each_task(trial: &Trial) -> Option<Finding> {
    let tasks = trial.shape.recorded_max_nodes().filter(|_| !trial.identity.has_flag("PartitionMaxNodes"))?;
    let allowed = trial.partition.max_nodes?.get().filter(|allowed| tasks > *allowed)?;
    let (nodes, place) = (plural(allowed, "node"), trial.place());
    let what = format!("counts {tasks} tasks as {tasks} nodes unless `--nodes` is given, and {place} allows {nodes}");
    let quirk = quirk(&[Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerGpu], what, "add `--nodes`");
    Some(quirk.finding(trial, FaultKind::NodeLimit).citing([trial.fact(PartitionFact::MaxNodes)]))
}

/// A job that starts with fewer GPUs than it asks for.
pub(super) fn too_few_gpus(trial: &Trial, job: &Job) -> Option<Finding> {
    let (asked, given) = (trial.shape.demands.first().filter(|demand| demand.is_gpu())?.per_job, job.gpus());
    (given < asked).then(|| {
        let what = format!("starts this job with {} of its {asked} GPUs, as one node has no more", given);
        quirk(GPU_OPTIONS, what, "allow it more nodes").finding(trial, FaultKind::Adjusted).giving(Verdict::Accepted)
    })
}

fn counted_feature(trial: &Trial, _: &Needs, _: u64) -> Option<Quirk> {
    trial.shape.features(Opt::Constraint)?.counted().next()?;
    let what = "tries to put the job's tasks and GPUs on the nodes that a feature counts";
    Some(quirk(&[Opt::Constraint, Opt::Ntasks], what, "use `--nodes`, `--ntasks-per-node` and options per node"))
}

fn overcommitted_cpus(trial: &Trial, _: &Needs, _: u64) -> Option<Quirk> {
    let what = "does not overcommit the CPUs that `--cpus-per-task` asks for";
    (trial.shape.overcommit && trial.shape.cpus_per_task.is_some())
        .then(|| quirk(&[Opt::Overcommit, Opt::CpusPerTask], what, "keep one of the two options"))
}

fn fewer_tasks_than_a_node_takes(trial: &Trial, needs: &Needs, tasks: u64) -> Option<Quirk> {
    let shape = trial.shape;
    let on_node = shape.tasks_per_node.filter(|on_node| tasks < on_node.saturating_mul(needs.min_nodes))?;
    let what = format!("cannot place {} at {on_node} on each node", plural(tasks, "task"));
    let quirk = quirk(&[Opt::NtasksPerNode, Opt::Ntasks], what, "keep one of the two options");
    shape.version.has(Behaviour::TasksPerNodeMustBeFilled).then_some(quirk)
}

fn gpus_without_a_task(trial: &Trial, needs: &Needs, _: u64) -> Option<Quirk> {
    let demand = trial.shape.demands.iter().find(|demand| demand.per_job > 0)?;
    let what = "counts one task for each node, which leaves GPUs without a task";
    (demand.per_node.saturating_mul(needs.min_nodes) > demand.per_job)
        .then(|| quirk(GPU_OPTIONS, what, "add `--ntasks-per-node`"))
}

fn uneven_gpus(trial: &Trial, needs: &Needs, tasks: u64) -> Option<Quirk> {
    let is_uneven = !tasks.is_multiple_of(needs.min_nodes.saturating_mul(trial.shape.tasks_per_gpu?));
    let what = "needs the same number of GPUs on each node with `--ntasks-per-gpu`";
    is_uneven.then(|| quirk(&[Opt::NtasksPerGpu, Opt::Nodes], what, "use `--gpus-per-node`"))
}

fn uneven_tasks_for_memory(_: &Trial, needs: &Needs, tasks: u64) -> Option<Quirk> {
    let (tasks, nodes) = (plural(tasks, "task"), plural(needs.min_nodes, "node"));
    let what = format!("adds CPUs for this much memory, and then cannot spread {tasks} over {nodes}");
    let help = "use `--ntasks-per-node` or `--mem-per-cpu`";
    needs.raised_on_node.then(|| quirk(&[Opt::Mem, Opt::Ntasks, Opt::Nodes], what, help))
}

fn default_cpus_win(trial: &Trial, needs: &Needs, _: u64) -> Option<Quirk> {
    let what = "gives each task the default CPUs of its GPUs, and sets aside only those of `--cpus-per-gpu`";
    (trial.shape.cpus_per_gpu.is_some() && needs.cpus_default.is_some())
        .then(|| quirk(&[Opt::CpusPerGpu, Opt::GpusPerTask], what, "use `--cpus-per-task`"))
}

fn cpus_for_implied_tasks(trial: &Trial, needs: &Needs, tasks: u64) -> Option<Quirk> {
    let wanted = tasks.saturating_mul(trial.shape.cpus_per_task?);
    let what = format!("sets aside {} for this job, whose {tasks} tasks need {wanted}", plural(needs.cpus, "CPU"));
    let options = &[Opt::CpusPerTask, Opt::NtasksPerGpu, Opt::GpusPerTask];
    (wanted > needs.cpus).then(|| quirk(options, what, format!("add `--ntasks={tasks}`")))
}

fn memory_for_whole_sockets(_: &Trial, needs: &Needs, _: u64) -> Option<Quirk> {
    let what = "gives this job whole sockets, and the node lacks the memory for all their CPUs";
    (needs.select.unit == AllocationUnit::Socket && matches!(needs.memory, Some(Memory::Cpu(_))))
        .then(|| quirk(MEMORY_OPTIONS, what, "use `--mem`"))
}

//! Whether a job has room for what starts in it: `srun`'s steps, and the processes of `mpirun` and `torchrun`.

use std::ops::Range;

use base::files::file_name;
use base::rules::slurm::{STEP_LIMIT, TOO_MANY_PROCESSES};
use base::text::count;
use slurm::{JobOption, NodeGroup, OptionName as Opt, Request, SelectType, Size, Version, Word};

use super::allocation::{Allocation, gpu_option};
use super::checker::{Checker, ShellState};
use crate::example::description::Measure;
use crate::script::{Amounts, Code, Launch, NO_CLUSTER, has_any, option};

/// A launcher's options that count something.
type Counters = &'static [(&'static str, Measure)];

/// The programs that start processes.
#[rustfmt::skip]
const LAUNCHERS: &[(&[&str], Counters)] = &[
    (&["mpirun", "mpiexec", "mpiexec.hydra", "orterun"], &[("n", Measure::Tasks), ("np", Measure::Tasks)]),
    (&["torchrun", "torch.distributed.run", "torch.distributed.launch"], &[
        ("nproc_per_node", Measure::Gpus), ("nproc-per-node", Measure::Gpus), ("nnodes", Measure::Nodes),
    ]),
    (&["deepspeed"], &[("num_gpus", Measure::Gpus), ("num_nodes", Measure::Nodes)]),
];
/// Programs whose arguments may be a launcher's command.
const RUNNERS: &[&str] = &["python", "python3", "uv", "pixi", "apptainer", "singularity"];
/// How a launcher is told to pass the job's slots, or to go elsewhere.
const OVERRIDES: &[&str] = &["oversubscribe", "use-hwthread-cpus", "host", "hosts", "hostfile", "machinefile"];
/// The options by which a step has other tasks than its job.
const TASK_LAYOUTS: &[Opt] =
    &[Opt::Ntasks, Opt::Nodes, Opt::NtasksPerNode, Opt::NtasksPerGpu, Opt::Nodelist, Opt::Exclude, Opt::Gpus];

/// A number that a launcher is given. Its GPUs are those of one node.
pub(super) struct Count {
    measure: Measure,
    pub(super) asked: u64,
    place: Range<usize>,
}

/// The most that a job has of something, and whether that is certain.
type Held = Option<(u64, bool)>;

impl Checker<'_> {
    /// Checks that a step asks for no more than its job has.
    pub(super) fn step_size(&mut self, code: &Code, launch: &Launch, shell: &ShellState) {
        let (request, allocation) = (&launch.submission.request, &shell.allocation);
        let Some(place) = allocation.place.as_ref().filter(|_| !shell.is_conditional) else { return };
        if request.components.len() > 1 || request.components.iter().all(|component| component.options.is_empty()) {
            return;
        }
        let (step, job) = (Amounts::of(request), allocation.asked);
        let (bounds, is_certain) = (allocation.bounds.as_ref(), allocation.is_certain() && launch.is_in_job);
        let held = |granted: Option<u64>, asked: Option<u64>| {
            granted.map(|held| (held, is_certain)).or(asked.map(|held| (held, false)))
        };
        let nodes = held(bounds.and_then(|bounds| bounds.nodes), job.nodes);
        let gpus = held(bounds.and_then(|bounds| bounds.gpus), job.all_gpus().filter(|_| !job.is_exclusive));
        let least_gpus = || slurm::admit(&NO_CLUSTER, None, request).jobs.pop().map(|least| least.gpus());
        let gpu_option = gpu_option(request).filter(|_| gpus.is_some());
        let (cpu_option, cpus, inherits) = self.step_cpus(launch, &step, &job);
        let held_cpus = self.held_cpus(allocation).map(|(held, is_sure)| (held, is_sure && is_certain && !inherits));
        // A step on some of a job's like nodes has only their CPUs.
        let held_cpus = match (held_cpus, step.nodes.zip(job.nodes), job.tasks_per_node.filter(|_| job.tasks.is_none()))
        {
            (Some((all, is_sure)), Some((some, nodes)), Some(_)) if some < nodes => Some((all / nodes * some, is_sure)),
            _ => held_cpus,
        };
        let mib = |size: Option<Size>| size.and_then(Size::mib);
        let memory = mib(job.memory).filter(|_| !job.is_exclusive).map(|held| (held, is_certain));
        let sizes: [(Option<&JobOption>, Option<u64>, Held, &str); 4] = [
            (option(request, Opt::Nodes), step.nodes, nodes, "node"),
            (gpu_option, gpu_option.and_then(|_| least_gpus()), gpus, "GPU"),
            (cpu_option, cpus, held_cpus, "CPU"),
            (option(request, Opt::Mem), mib(step.memory), memory, ""),
        ];
        for (option, asked, held, unit) in sizes {
            let (Some(option), Some(asked), Some((held, is_certain))) = (option, asked, held) else { continue };
            if asked > held {
                let message = match unit {
                    "" => format!(
                        "this step asks for {} of memory, but its job has {}",
                        Size::from_mib(asked),
                        Size::from_mib(held)
                    ),
                    "CPU" if step.nodes.is_some() => {
                        format!("this step asks for {asked} CPUs, but its job has {held} on that many nodes")
                    }
                    _ => format!("this step asks for {}, but its job has {held}", count(asked as usize, unit)),
                };
                let problem = code.fault(&STEP_LIMIT, option.span.clone(), message);
                return self.report_as(is_certain, problem.related(place.clone(), "the job's request"));
            }
        }
    }

    /// The option that sizes a step, the least CPUs that it needs, and whether that rests on what it takes from its job.
    fn step_cpus<'r>(
        &self,
        launch: &'r Launch,
        step: &Amounts,
        job: &Amounts,
    ) -> (Option<&'r JobOption>, Option<u64>, bool) {
        let request: &Request = &launch.submission.request;
        let lacks = |names: &[Opt]| !has_any(request, names) && !launch.has_option_variables;
        let is_new = self.cluster.and_then(|cluster| cluster.slurm.version).is_some_and(Version::steps_inherit_cpus);
        let job_tasks = job.stated_tasks().filter(|_| lacks(TASK_LAYOUTS));
        let job_cpus = job.cpus_per_task.filter(|_| is_new && lacks(&[Opt::CpusPerTask, Opt::TresPerTask]));
        let tasks = step.tasks.or(job_tasks).unwrap_or(1);
        let cpus = tasks.checked_mul(step.cpus_per_task.or(job_cpus).unwrap_or(1));
        let blamed = [Opt::Ntasks, Opt::CpusPerTask].into_iter().find_map(|name| option(request, name));
        let may_share = step.is_overcommitted || job.is_overcommitted;
        (blamed, cpus.filter(|_| !may_share), job_tasks.or(job_cpus).is_some() || launch.has_option_variables)
    }

    /// A job may get more CPUs than it asks for: whole cores, whole nodes, or a share for each GPU.
    fn held_cpus(&self, allocation: &Allocation) -> Held {
        let asked = &allocation.asked;
        let is_stated = asked.stated_tasks().is_some() && (asked.cpus_per_task.is_some() || !asked.has_gpus());
        let by_request = asked.all_cpus().filter(|_| is_stated && !asked.is_exclusive);
        let (Some(cluster), Some(bounds), [job]) = (self.cluster, &allocation.bounds, &allocation.jobs[..]) else {
            return by_request.map(|cpus| (cpus, false));
        };
        let groups = || job.groups.iter().map(|index| &cluster.slurm.nodes[*index]);
        let gives_nodes = job.partition.as_deref().and_then(|name| cluster.slurm.partition(name)?.exclusive);
        if asked.is_exclusive
            || gives_nodes == Some(true)
            || cluster.slurm.settings.select_type == Some(SelectType::Linear)
        {
            let each: Option<Vec<u64>> = groups().map(NodeGroup::cpu_count).collect();
            return Some((bounds.nodes?.checked_mul(each?.into_iter().max()?)?, true));
        }
        let threads = groups().next().and_then(|group| group.threads_per_core);
        let is_known = gives_nodes.is_some() && threads.is_some() && groups().all(|it| it.threads_per_core == threads);
        let wanted = if is_known { asked.all_cpus() } else { by_request }?;
        Some((job.cpus().max(wanted), is_known && job.cpus() == wanted))
    }

    /// Checks a program that may start processes of its own.
    pub(super) fn launcher(&mut self, code: &Code, words: &[Word], shell: &ShellState) {
        let (allocation, job) = (&shell.allocation, &shell.allocation.asked);
        let Some(place) = allocation.place.as_ref().filter(|_| !shell.is_conditional) else { return };
        for Count { measure, asked, place: option } in launcher_counts(words) {
            let (held, what) = match (measure, job.stated_tasks()) {
                (Measure::Nodes, _) => (job.all_nodes(), "node"),
                (Measure::Gpus, _) if job.is_exclusive => continue,
                (Measure::Gpus, _) if job.gpus_per_node.is_some() || job.all_nodes() != Some(1) => {
                    (job.gpus_per_node.or(job.gpus), "GPU")
                }
                (Measure::Gpus, _) => (job.all_gpus(), "GPU"),
                (_, Some(tasks)) if tasks > 1 => (Some(tasks), "task"),
                // Some MPI libraries spread their processes over the CPUs of a lone task.
                _ => (self.held_cpus(allocation).map(|(cpus, _)| cpus), "CPU"),
            };
            let Some(held) = held.filter(|held| asked > *held) else { continue };
            let has = count(held as usize, what);
            let message = match measure {
                Measure::Nodes => format!("this waits for {asked} nodes, but its job has {has}"),
                Measure::Gpus => format!("this starts {asked} processes on each node, but its job has {has} there"),
                _ => format!("this starts {asked} processes, but its job has {has}"),
            };
            self.report(code.fault(&TOO_MANY_PROCESSES, option, message).related(place.clone(), "the job's request"));
        }
    }
}

/// The numbers among a launcher's own options; none if the command is no launcher.
pub(super) fn launcher_counts(words: &[Word]) -> Vec<Count> {
    let reach = if RUNNERS.contains(&file_name(&words[0].text)) { words.len() } else { 1 };
    let launcher = |word: &Word| LAUNCHERS.iter().find(|(names, _)| names.contains(&file_name(&word.text)));
    let found = words[..reach].iter().enumerate().find_map(|(at, word)| Some((at, launcher(word)?.1)));
    let Some((at, counters)) = found else { return Vec::new() };
    let (mut counts, mut rest) = (Vec::new(), words[at + 1..].iter().peekable());
    while let Some(word) = rest.next_if(|word| word.text.starts_with('-')) {
        // Which options have a value is not known, so a word that looks like a program's name is taken for one.
        let is_value = |next: &&Word| !next.text.starts_with(['-', '.']) && !next.text.ends_with(".py");
        let (name, value, last) = match word.text.split_once('=') {
            Some((name, value)) => (name, value, word),
            None => rest.next_if(is_value).map_or((&*word.text, "", word), |next| (&word.text, &next.text, next)),
        };
        let name = name.trim_start_matches('-');
        if OVERRIDES.contains(&name) || value.to_ascii_lowercase().ends_with(":oversubscribe") {
            return Vec::new();
        }
        let measure = counters.iter().find(|(counter, _)| *counter == name).map(|(_, measure)| *measure);
        if let (Some(measure), Ok(asked)) = (measure, value.parse())
            && counts.iter().all(|earlier: &Count| earlier.measure != measure)
        {
            counts.push(Count { measure, asked, place: word.span.start..last.span.end });
        }
    }
    counts
}

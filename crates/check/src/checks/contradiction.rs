//! Compares the claims of a description with a request, giving each the benefit of every reading.

use std::ops::Range;

use data::catalogue::Catalogue;
use slurm::{Duration, JobOption, OptionName as Opt, Request, Size, UNKNOWN};

use crate::example::description::{Claim, Description, Measure};
use crate::script::{Amounts, gpus_of, has_any, option};

/// How far a size may be from its figure, which may count in powers of 1,000 or be rounded.
const ROUNDING: f64 = 0.1;
/// A text with more figures than this is no description.
const MOST_CLAIMS: usize = 20;
/// Options under which a core may be two CPUs.
const THREADING: &[Opt] = &[Opt::Hint, Opt::ThreadsPerCore, Opt::NtasksPerCore];

/// An option, and the words that it contradicts.
type Contradiction<'r> = (&'r JobOption, Range<usize>);

/// Where a description and those options of a request that it `may_blame` cannot both be right.
pub(super) fn contradictions<'r>(
    description: &Description,
    request: &'r Request,
    of_steps: &[u64],
    may_blame: impl Fn(&JobOption) -> bool,
) -> Vec<Contradiction<'r>> {
    if request.components.len() != 1 {
        return Vec::new();
    }
    let given = |names: &[Opt]| {
        let written = |option: &&JobOption| !option.span.is_empty() && may_blame(option);
        names.iter().filter_map(|name| option(request, *name)).find(written)
    };
    let (mut claims, mut found) = (description.claims(), Vec::new());
    claims.truncate(MOST_CLAIMS);
    for (measure, names) in [
        (Measure::Nodes, &[Opt::Nodes][..]),
        (Measure::Tasks, &[Opt::NtasksPerNode, Opt::Ntasks]),
        (Measure::Cpus, &[Opt::CpusPerTask, Opt::NtasksPerNode, Opt::Ntasks]),
        (Measure::Gpus, &[Opt::Gpus, Opt::GpusPerNode, Opt::Gres, Opt::GpusPerTask]),
        (Measure::Memory, &[Opt::Mem, Opt::MemPerCpu]),
        (Measure::Time, &[Opt::Time]),
    ] {
        // Of several figures for one thing, some are asides. One that fits is enough.
        let mut alike = claims.iter().filter(|claim| claim.measure == measure).peekable();
        let Some((first, option)) = alike.peek().and_then(|first| Some((*first, given(names)?))) else { continue };
        let is_of_step = |claim: &Claim| of_steps.iter().any(|count| *count as f64 == claim.amount);
        if alike.all(|claim| fits(claim, request) == Some(false) && !is_of_step(claim)) {
            found.push((option, first.range.clone()));
        }
    }
    let partition = given(&[Opt::Partition]);
    found.extend(partition.and_then(|option| Some((option, other_partition(description, request, option)?))));
    let gpus = given(&[Opt::Gres, Opt::Gpus, Opt::GpusPerNode, Opt::GpusPerTask]);
    let typed = gpus.and_then(|option| Some((option, gpus_of(option)?.kind?)));
    let typed = typed.or_else(|| given(&[Opt::Constraint]).and_then(|option| Some((option, option.value.clone()?))));
    found.extend(typed.and_then(|(option, kind)| Some((option, other_model(description, &kind)?))));
    if found.is_empty() || description.digresses() { Vec::new() } else { found }
}

/// Whether some reading of a figure is what the request asks for; `None` if the request does not tell.
fn fits(claim: &Claim, request: &Request) -> Option<bool> {
    use Measure::{Cpus, Gpus, Memory, Nodes, Tasks, Time};
    let job = Amounts::of(request);
    let number = |amount: Option<u64>| amount.map(|amount| amount as f64);
    let bytes = |size: Option<Size>| number(size.and_then(Size::bytes));
    let (nodes, tasks, cpus) = (number(job.all_nodes()), number(job.all_tasks()), number(job.all_cpus()));
    let share = |whole: Option<f64>, parts: Option<f64>| Some(whole? / parts?);
    let times = |one: Option<f64>, many: Option<f64>| Some(one? * many?);
    let tasks_per_node = number(job.tasks_per_node).or(share(tasks, nodes));
    let cpus_per_task = number(job.cpus_per_task).or(share(cpus, tasks));
    let cpus_per_node = times(cpus_per_task, tasks_per_node);
    let gpus_per_node = number(job.gpus_per_node).or(share(number(job.all_gpus()), nodes));
    let memory = bytes(job.memory).or(times(bytes(job.memory_per_cpu), cpus_per_node));
    let memory_per_cpu = bytes(job.memory_per_cpu).or(share(memory, cpus_per_node));
    let all_memory = times(memory, nodes).or(times(memory_per_cpu, cpus));
    // The first is the plain reading, without which nothing can be said.
    let readings = match (claim.measure, claim.per) {
        (Tasks, _) if has_any(request, &[Opt::Array]) => return None,
        (Cpus, _) if job.is_exclusive || has_any(request, THREADING) => return None,
        (Nodes, None) => vec![nodes],
        (Tasks, None) => vec![tasks, tasks_per_node],
        (Tasks, Some(Nodes)) => vec![tasks_per_node],
        (Cpus, None) => {
            vec![cpus.or(cpus_per_task.filter(|_| job.tasks_per_node.is_none())), cpus_per_node, cpus_per_task, tasks]
        }
        (Cpus, Some(Nodes)) => vec![cpus_per_node],
        (Cpus, Some(Tasks)) => vec![cpus_per_task],
        (Gpus, None) => {
            let all = number(job.all_gpus());
            vec![
                all.or(gpus_per_node.filter(|each| claim.amount % each != 0.0)),
                gpus_per_node,
                number(job.gpus_per_task),
            ]
        }
        (Gpus, Some(Nodes)) => vec![gpus_per_node],
        (Gpus, Some(Tasks)) => vec![number(job.gpus_per_task)],
        (Memory, None) => vec![all_memory.or(bytes(job.memory)), memory, memory_per_cpu, share(all_memory, tasks)],
        (Memory, Some(Nodes)) => vec![memory],
        (Memory, Some(Cpus)) => vec![memory_per_cpu],
        (Time, None) => {
            vec![number(Duration::parse_slurm(option(request, Opt::Time)?.value.as_deref()?).ok()?.seconds())]
        }
        _ => return None,
    };
    // The figure may be that of all of an array's jobs together.
    if has_any(request, &[Opt::Array])
        && claim.per.is_none()
        && claim.measure != Time
        && readings[0] < Some(claim.amount)
    {
        return None;
    }
    // `--time=23:59:59` is a day.
    let slack = match claim.measure {
        Memory => claim.amount * ROUNDING,
        Time => (claim.amount / 60.0).min(60.0),
        _ => 0.0,
    };
    readings[0].map(|_| readings.iter().flatten().any(|reading| (reading - claim.amount).abs() <= slack))
}

/// The words that name a partition, if none of them is like the one that the option names.
fn other_partition(description: &Description, request: &Request, partition: &JobOption) -> Option<Range<usize>> {
    let (_, words) = description.partitions().next()?;
    let letters = |name: &str| name.to_lowercase().replace(['-', '_'], "");
    let asked = letters(partition.value.as_deref().filter(|name| !name.is_empty() && !name.contains([UNKNOWN, '$']))?);
    // Some sites call a QOS a queue.
    let qos = option(request, Opt::Qos).and_then(|qos| qos.value.as_deref()).map(letters);
    let is_like = |name: &str| {
        [&asked].into_iter().chain(&qos).any(|given| given.contains(&letters(name)) || letters(name).contains(given))
    };
    (!description.partitions().any(|(name, _)| is_like(name))).then_some(words)
}

/// The word that names a GPU of the catalogue, if none names the one that is asked for.
fn other_model(description: &Description, kind: &str) -> Option<Range<usize>> {
    let kind = kind.to_lowercase();
    if description.models().next().is_none() || description.models().any(|(name, _)| kind.contains(name)) {
        return None;
    }
    let model = |name: &str| Catalogue::default().find(name).filter(|model| model.family.is_some());
    let asked = model(&kind)?;
    let named =
        Vec::from_iter(description.models().take(MOST_CLAIMS).filter_map(|(name, words)| Some((model(name)?, words))));
    // A superchip such as the GH200 is also known by the name of its GPU.
    let is_superchip =
        |family: &Option<String>| family.as_ref().is_some_and(|name| name.starts_with("gh") || name.starts_with("gb"));
    let is_same = |other: &data::schema::GpuModel| {
        other.family == asked.family
            || (other.architecture == asked.architecture
                && (is_superchip(&other.family) || is_superchip(&asked.family)))
    };
    named.first().filter(|_| !named.iter().any(|(other, _)| is_same(other))).map(|(_, words)| words.clone())
}

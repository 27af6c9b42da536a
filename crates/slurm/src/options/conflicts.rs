//! Options that cannot be given together, or by an ordinary user, whatever their values.

use super::{Component, JobOption};
use crate::{FaultKind, Finding, OptionName as Opt, Verdict, Version, behaviour::Behaviour};

/// Each pair, and the behaviour that rules it out where only some releases do.
const PAIRS: &[(Opt, Opt, Option<Behaviour>)] = &[
    (Opt::Mem, Opt::MemPerCpu, None),
    (Opt::Mem, Opt::MemPerGpu, None),
    (Opt::MemPerCpu, Opt::MemPerGpu, None),
    (Opt::CpusPerTask, Opt::CpusPerGpu, Some(Behaviour::EarlyCpuOptionConflict)),
    (Opt::NtasksPerGpu, Opt::NtasksPerNode, None),
    (Opt::NtasksPerGpu, Opt::GpusPerTask, None),
    (Opt::NtasksPerGpu, Opt::GpusPerSocket, None),
    (Opt::NtasksPerGpu, Opt::TresPerTask, None),
    (Opt::Exclusive, Opt::Oversubscribe, Some(Behaviour::ExclusiveExcludesOversubscribe)),
    (Opt::Exclusive, Opt::Overlap, None),
    (Opt::Exact, Opt::Whole, None),
    (Opt::CoreSpec, Opt::ThreadSpec, None),
    (Opt::Quiet, Opt::Verbose, None),
    (Opt::Bb, Opt::Bbf, None),
    (Opt::Pty, Opt::Output, None),
    (Opt::Pty, Opt::Error, None),
    (Opt::Pty, Opt::Input, None),
    (Opt::Pty, Opt::Async, None),
    (Opt::Immediate, Opt::Async, None),
    (Opt::Relative, Opt::Nodelist, None),
    (Opt::Relative, Opt::Exclude, None),
];

const FOR_ADMINISTRATORS: &[Opt] = &[Opt::Reboot, Opt::Uid, Opt::Gid, Opt::NoAllocate];

/// What `--tres-per-task` may name, and the options that it then rules out.
const PER_TASK: &[(&str, Opt)] = &[("cpu", Opt::CpusPerTask), ("cpu", Opt::CpusPerGpu), ("gpu", Opt::GpusPerTask)];

pub(super) fn check(component: &Component, version: Version, findings: &mut Vec<Finding>) {
    let always = PAIRS
        .iter()
        .filter(|(.., behaviour)| behaviour.is_none_or(|behaviour| version.has(behaviour)))
        .map(|&(first, second, _)| (first, second));
    let is_per_task = |name: &str| component.resources(Opt::TresPerTask).iter().any(|item| item.name == name);
    let per_task = PER_TASK.iter().filter(|(name, _)| is_per_task(name)).map(|&(_, other)| (Opt::TresPerTask, other));
    for (first, second) in always.chain(per_task) {
        let Some((a, b)) = component.get(first).and_then(|a| Some((a, component.get(second)?))) else { continue };
        let (earlier, later) = if a.span.start <= b.span.start { (a, b) } else { (b, a) };
        let message = format!("`--{}` cannot be used with `--{}`", later.name, earlier.name);
        findings.push(
            Finding::rejected(FaultKind::Conflict, message).at(&later.span).at(&earlier.span).help("keep one of them"),
        );
    }
    // Slurm never reads a hint that these override, so it cannot refuse one.
    if let Some(hint) = component.get(Opt::Hint)
        && component.overrides_hint(version)
    {
        for finding in findings.iter_mut().filter(|finding| finding.spans.first() == Some(&hint.span)) {
            finding.verdict = Verdict::Accepted;
            finding.help = Some("Slurm ignores the hint here, since another option lays the tasks out".into());
        }
    }
    // `--res` is short for `--reservation`, and one letter from `--gres`.
    let asks_for_gpus = |option: &&JobOption| option.value.as_deref().is_some_and(|name| name.starts_with("gpu:"));
    if let Some(option) = component.get(Opt::Reservation).filter(asks_for_gpus) {
        let name = option.value.as_deref().unwrap_or_default();
        let finding =
            Finding::rejected(FaultKind::InvalidValue, format!("Slurm looks for a reservation named `{name}`"));
        findings.push(finding.at(&option.span).help(format!("to ask for GPUs, write `--gres={name}`")));
    }
    for option in FOR_ADMINISTRATORS.iter().filter_map(|name| component.get(*name)) {
        let message = format!("only administrators may use `--{}`", option.name);
        findings.push(Finding::rejected(FaultKind::Conflict, message).at(&option.span));
    }
}

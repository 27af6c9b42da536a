//! Options that cannot be given together, or by an ordinary user, whatever their values.

use super::Component;
use crate::{Finding, Kind, Verdict, Version};

const ALWAYS: Version = Version::new(0, 0);

/// Each pair, and the release from which Slurm refuses it.
const PAIRS: &[(&str, &str, Version)] = &[
    ("mem", "mem-per-cpu", ALWAYS),
    ("mem", "mem-per-gpu", ALWAYS),
    ("mem-per-cpu", "mem-per-gpu", ALWAYS),
    ("cpus-per-task", "cpus-per-gpu", Version::new(23, 11)),
    ("ntasks-per-gpu", "ntasks-per-node", ALWAYS),
    ("ntasks-per-gpu", "gpus-per-task", ALWAYS),
    ("ntasks-per-gpu", "gpus-per-socket", ALWAYS),
    ("ntasks-per-gpu", "tres-per-task", ALWAYS),
    ("exclusive", "oversubscribe", Version::new(23, 2)),
    ("exclusive", "overlap", ALWAYS),
    ("exact", "whole", ALWAYS),
    ("core-spec", "thread-spec", ALWAYS),
    ("quiet", "verbose", ALWAYS),
    ("bb", "bbf", ALWAYS),
];

/// What `--tres-per-task` may name, and the options that it then rules out.
const PER_TASK: &[(&str, &str)] = &[("cpu", "cpus-per-task"), ("cpu", "cpus-per-gpu"), ("gpu", "gpus-per-task")];

pub(super) fn check(component: &Component, version: Version, findings: &mut Vec<Finding>) {
    let always = PAIRS.iter().filter(|(_, _, since)| version >= *since).map(|&(first, second, _)| (first, second));
    let is_per_task = |name: &str| component.resources("tres-per-task").iter().any(|item| item.name == name);
    let per_task = PER_TASK.iter().filter(|(name, _)| is_per_task(name)).map(|&(_, other)| ("tres-per-task", other));
    for (first, second) in always.chain(per_task) {
        let Some((a, b)) = component.get(first).and_then(|a| Some((a, component.get(second)?))) else { continue };
        let (earlier, later) = if a.span.start <= b.span.start { (a, b) } else { (b, a) };
        let message = format!("`--{}` cannot be used with `--{}`", later.name, earlier.name);
        findings.push(
            Finding::rejected(Kind::Conflict, message).at(&later.span).at(&earlier.span).help("keep one of them"),
        );
    }
    // Slurm never reads a hint that these override, so it cannot refuse one.
    if let Some(hint) = component.get("hint")
        && component.overrides_hint(version)
    {
        for finding in findings.iter_mut().filter(|finding| finding.spans.first() == Some(&hint.span)) {
            finding.verdict = Verdict::Accepted;
            finding.help = Some("Slurm ignores the hint here, since another option lays the tasks out".into());
        }
    }
    if let Some(reboot) = component.get("reboot") {
        findings.push(Finding::rejected(Kind::Conflict, "only administrators may use `--reboot`").at(&reboot.span));
    }
}

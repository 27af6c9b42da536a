//! Lowers a request's amounts until it runs. Each finding says how far over its limit the job is, so this takes a
//! verdict or two, and no search.

use crate::{
    Component, Duration, FaultKind, Finding, JobOption, OptionName as Opt, Request, Size,
    admission::{CPU_OPTIONS, Judge, MEMORY_OPTIONS},
    finding::Excess,
    options::{GPU_OPTIONS, NodeRange, Resource, Value},
};

/// How many limits are met one behind the other before the attempt is given up.
const MOST_ROUNDS: usize = 6;

/// The options that ask for too much of each thing, and those to lower once these are at 1. Fewer nodes or GPUs mean
/// less of what follows them here, so they are lowered first.
const AMOUNTS: &[(FaultKind, &[Opt], &[Opt])] = &[
    (FaultKind::NodeLimit, &[Opt::Nodes], &[Opt::Ntasks, Opt::Gpus]),
    (FaultKind::GpuLimit, GPU_OPTIONS, &[Opt::Nodes, Opt::NtasksPerNode, Opt::Ntasks]),
    (FaultKind::CpuLimit, CPU_OPTIONS, &[Opt::Nodes]),
    (FaultKind::MemoryLimit, MEMORY_OPTIONS, &[]),
    (FaultKind::ResourceLimit, &[Opt::Tmp, Opt::Gres], &[]),
    (FaultKind::TimeLimit, &[Opt::Time], &[]),
];

/// An option with its lower value, and the fault that made it so. Its spans are still those of what was written.
type Change = (FaultKind, JobOption);

/// Tells each finding of `component` the amounts with which the whole request runs, if there are any. Says whether
/// those are all for options that the findings blame.
pub(super) fn advise(judge: Judge, request: &Request, component: &Component, findings: &mut [Finding]) -> bool {
    let Some(changes) = changes(judge, request, component, findings) else { return false };
    let is_blamed = |(_, option): &Change| findings.iter().any(|finding| finding.spans.contains(&option.span));
    let is_cured = changes.iter().all(is_blamed);
    let errors: Vec<FaultKind> = findings.iter().filter(|own| own.is_error()).map(|own| own.kind).collect();
    for finding in findings.iter_mut().filter(|finding| finding.is_error()) {
        // The first also speaks for the limits that came to light on the way.
        let is_its = |kind: &FaultKind| *kind == finding.kind || finding.kind == errors[0] && !errors.contains(kind);
        let own: Vec<&JobOption> = changes.iter().filter(|(kind, _)| is_its(kind)).map(|(_, option)| option).collect();
        if own.is_empty() {
            continue;
        }
        let value = |option: &JobOption| option.value.clone().unwrap_or_default();
        let words = Vec::from_iter(own.iter().map(|option| format!("--{}={}", option.name, value(option))));
        let advice = format!("ask for `{}` or less", words.join(" "));
        let other = finding.help.take().filter(|_| finding.kind != FaultKind::TimeLimit);
        finding.help = Some(other.map_or(advice.clone(), |other| format!("{advice}; or {other}")));
        if let [option] = own[..]
            && let Some(span) = option.value_span.as_ref().filter(|_| request.translated.is_empty())
        {
            *finding = finding.clone().fix(span, value(option), false);
        }
    }
    is_cured
}

fn changes(judge: Judge, request: &Request, component: &Component, findings: &[Finding]) -> Option<Vec<Change>> {
    // Behind a filter, the component may have options that nobody wrote.
    let is_written =
        |own: &Component| own.options.last().map(|last| &last.span) == component.options.last().map(|last| &last.span);
    let index = if request.components.len() == 1 { 0 } else { request.components.iter().position(is_written)? };
    let (mut fault, mut lowered) = (next_fault(findings)?, request.clone());
    let mut changes: Vec<Change> = Vec::new();
    for _ in 0..MOST_ROUNDS {
        let option = lower_one(&lowered.components[index], fault)?;
        // Later components inherit some options.
        let is_same = |own: &JobOption| own.name == option.name && own.span == option.span;
        let all = lowered.components.iter_mut().flat_map(|component| &mut component.options);
        all.filter(|own| is_same(own)).for_each(|own| own.clone_from(&option));
        changes.retain(|(_, own)| !is_same(own));
        changes.push((fault.0, option));
        let Err(faults) = judge.jobs(&lowered) else { return Some(changes) };
        // If the same fault is back, it was not of that option's making.
        fault = next_fault(&faults).filter(|next| *next != fault)?;
    }
    None
}

/// The fault to mend next, if all are of amount.
fn next_fault(findings: &[Finding]) -> Option<(FaultKind, Excess)> {
    let errors = || findings.iter().filter(|finding| finding.is_error());
    let first = AMOUNTS.iter().find_map(|(kind, ..)| errors().find(|error| error.kind == *kind))?;
    errors().all(|error| error.excess.is_some()).then_some((first.kind, first.excess?))
}

/// The option that loses least in meeting a limit, with its new value.
fn lower_one(component: &Component, (kind, excess): (FaultKind, Excess)) -> Option<JobOption> {
    let (_, own, others) = AMOUNTS.iter().find(|(own, ..)| *own == kind)?;
    let best = |names: &[Opt]| {
        let given = names.iter().filter_map(|name| component.get(*name));
        let cuts = given.filter_map(|option| Some((option, amount(option, kind, excess).filter(|old| *old > 1)?)));
        let kept = |old: u64| excess.cut(old) as f64 / old as f64;
        let (option, old) = cuts.rev().max_by(|(_, a), (_, b)| kept(*a).total_cmp(&kept(*b)))?;
        with_amount(option, kind, excess.cut(old).max(1))
    };
    best(own).or_else(|| best(others))
}

/// The one item of a list that a fault of this kind is about.
fn item(list: &[Resource], kind: FaultKind) -> Option<usize> {
    let is_meant = |at: &usize| (list[*at].name == "gpu") != (kind == FaultKind::ResourceLimit);
    let mut meant = (0..list.len()).filter(is_meant);
    meant.next().filter(|_| meant.next().is_none() && list.iter().all(|item| item.count.is_some() && !item.open_kind))
}

fn amount(option: &JobOption, kind: FaultKind, excess: Excess) -> Option<u64> {
    match &option.parsed {
        Value::Number(number) if option.name != Opt::NtasksPerGpu || kind == FaultKind::CpuLimit => Some(*number),
        Value::Time(time) => Some(time.minutes().unwrap_or(u64::MAX)),
        // Either end of a range may be at fault.
        Value::Nodes(range) if kind == FaultKind::NodeLimit && range.min == excess.asked => Some(range.min),
        Value::Nodes(range) => range.max,
        Value::Resources(list) if option.name != Opt::TresPerTask => list[item(list, kind)?].count,
        _ => None,
    }
}

fn with_amount(option: &JobOption, kind: FaultKind, amount: u64) -> Option<JobOption> {
    let (text, parsed) = match &option.parsed {
        Value::Time(_) => (Duration::from_minutes(amount).to_slurm(), Value::Time(Duration::from_minutes(amount))),
        Value::Nodes(range) => {
            let min = range.min.min(amount);
            let text = if min == amount { min.to_string() } else { format!("{min}-{amount}") };
            (text, Value::Nodes(NodeRange { min, max: Some(amount), sizes: Vec::new() }))
        }
        Value::Resources(list) => {
            let mut list = list.clone();
            let at = item(&list, kind)?;
            list[at].count = Some(amount);
            let written = |item: &Resource| {
                let name = Some(item.name.clone()).filter(|_| option.name == Opt::Gres);
                let fields = [name, item.kind.clone(), item.count.map(|count| count.to_string())];
                Vec::from_iter(fields.into_iter().flatten()).join(":")
            };
            (Vec::from_iter(list.iter().map(written)).join(","), Value::Resources(list))
        }
        _ if matches!(kind, FaultKind::MemoryLimit | FaultKind::ResourceLimit) => {
            (Size::from_mib(amount).to_slurm(), Value::Number(amount))
        }
        _ => (amount.to_string(), Value::Number(amount)),
    };
    let mut lowered = option.clone();
    (lowered.value, lowered.parsed) = (Some(text), parsed);
    Some(lowered)
}

//! The columns that partitions and QOS share: limits, preemption and approval.

use base::source::Span;
use base::text::count;
use data::schema::{Approval, Limits, PreemptMode, Preemption, Resources};
use indexmap::IndexMap;
use markdown::{Cell, Part};
use slurm::Count;

use super::{Offer, figures, words, yes_or_no};

/// A row that has limits.
pub(super) trait Limited {
    fn limits(&self) -> &Limits;
}

pub(super) fn offers<Row: Limited>() -> Vec<Offer<Row>> {
    vec![
        figures("max_time", "Time limit", |row| Cell::time(row.limits().max_time)),
        words("per_job", "Limits per job", |row| per_job(row.limits())),
        words("per_user", "Limits per user", |row| {
            together(&row.limits().per_user, row.limits().max_jobs, row.limits().max_submit)
        }),
        words("per_account", "Limits per account", |row| {
            together(&row.limits().per_account, row.limits().account_jobs, row.limits().account_submit)
        }),
        words("group", "All users together", |row| {
            together(&row.limits().group, row.limits().group_jobs, row.limits().group_submit)
        }),
        figures("gpus_per_job", "GPUs per job", |row| gpus(&row.limits().per_job)),
        figures("gpus_per_user", "GPUs per user", |row| gpus(&row.limits().per_user)),
        figures("gpus_per_account", "GPUs per account", |row| gpus(&row.limits().per_account)),
        figures("cpus_per_job", "CPUs per job", |row| cpus(&row.limits().per_job)),
        figures("cpus_per_user", "CPUs per user", |row| cpus(&row.limits().per_user)),
        figures("cpus_per_account", "CPUs per account", |row| cpus(&row.limits().per_account)),
        figures("memory_per_job", "Memory per job", |row| memory(&row.limits().per_job)),
        figures("memory_per_user", "Memory per user", |row| memory(&row.limits().per_user)),
        figures("memory_per_account", "Memory per account", |row| memory(&row.limits().per_account)),
        figures("nodes_per_job", "Nodes per job", |row| nodes(&row.limits().per_job)),
        figures("nodes_per_user", "Nodes per user", |row| nodes(&row.limits().per_user)),
        figures("nodes_per_account", "Nodes per account", |row| nodes(&row.limits().per_account)),
        figures("max_jobs", "Running jobs", |row| Cell::figure(row.limits().max_jobs, Count::get)),
        figures("max_submit", "Submitted jobs", |row| Cell::figure(row.limits().max_submit, Count::get)),
    ]
}

fn figure(resources: &Option<Resources>, pick: fn(&Resources) -> Option<Count>) -> Cell {
    Cell::figure(resources.as_ref().and_then(pick), Count::get)
}

fn gpus(resources: &Option<Resources>) -> Cell {
    figure(resources, |own| own.gpus)
}

fn cpus(resources: &Option<Resources>) -> Cell {
    figure(resources, |own| own.cpus)
}

pub(super) fn nodes(resources: &Option<Resources>) -> Cell {
    figure(resources, |own| own.nodes)
}

fn memory(resources: &Option<Resources>) -> Cell {
    Cell::size(resources.as_ref().and_then(|own| own.memory))
}

fn counted(limit: Option<Count>, noun: &str) -> Option<String> {
    Some(count(limit?.get()? as usize, noun))
}

/// "8 GPUs", "64 GiB" and so on, by resource, for each amount that is a real limit.
fn amounts(resources: &Option<Resources>) -> IndexMap<&str, String> {
    let Some(Resources { gpus, gpu_types, cpus, memory, nodes, other }) = resources else { return IndexMap::new() };
    let types =
        gpu_types.iter().flatten().map(|(kind, limit)| (kind.as_str(), counted(Some(*limit), &format!("{kind} GPU"))));
    let memory = memory.filter(|size| size.bytes().is_some()).map(|size| size.to_string());
    let rest = [("cpus", counted(*cpus, "CPU")), ("memory", memory), ("nodes", counted(*nodes, "node"))];
    let other =
        other.iter().flatten().map(|(name, limit)| (name.as_str(), limit.get().map(|limit| format!("{limit} {name}"))));
    let all = [("gpus", counted(*gpus, "GPU"))].into_iter().chain(types).chain(rest).chain(other);
    all.filter_map(|(resource, amount)| Some((resource, amount?))).collect()
}

fn per_job(limits: &Limits) -> Cell {
    let mut floors = amounts(&limits.min_per_job);
    let bounds = |(resource, most): (&str, String)| match floors.shift_remove(resource) {
        Some(least) if least == most => format!("exactly {most}"),
        Some(least) if resource == "memory" => format!("{least} to {most}"),
        Some(least) => format!("{} to {most}", least.split(' ').next().unwrap_or_default()),
        None => most,
    };
    let bounded: Vec<String> = amounts(&limits.per_job).into_iter().map(bounds).collect();
    let least = floors.into_values().map(|least| format!("at least {least}"));
    let each = amounts(&limits.per_node).into_values().map(|most| format!("{most} per node"));
    Cell::text(bounded.into_iter().chain(least).chain(each))
}

fn together(resources: &Option<Resources>, running: Option<Count>, submitted: Option<Count>) -> Cell {
    Cell::text(
        amounts(resources)
            .into_values()
            .chain(counted(running, "running job"))
            .chain(counted(submitted, "submitted job")),
    )
}

/// Whether to ask first, linked to where; then how.
pub(super) fn approval(approval: &Approval, yes: &str, no: &str, place: impl Fn() -> Option<Span>) -> Vec<Vec<Part>> {
    let link = approval.approval_url.as_ref().map(|url| url.as_str().to_owned());
    let answer = approval.is_needed().map(|needed| Part { link, ..Part::text(if needed { yes } else { no }) });
    answer.into_iter().map(|part| vec![part]).chain(Cell::described(&approval.approval_note, place).lines).collect()
}

/// Whether jobs can be preempted, and what then becomes of them.
pub(crate) fn preemption(own: &Preemption) -> Cell {
    match own.preempt_mode.filter(|_| own.applies() == Some(true)) {
        Some(PreemptMode::Cancel) => Cell::text(["Yes: jobs are cancelled"]),
        Some(PreemptMode::Requeue) => Cell::text(["Yes: jobs are requeued"]),
        Some(PreemptMode::Suspend) => Cell::text(["Yes: jobs are suspended"]),
        None => yes_or_no(own.applies()),
    }
}

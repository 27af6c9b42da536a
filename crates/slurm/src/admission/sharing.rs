//! Shards and MPS: shares of a GPU, which are counted for a node and yet handed out by single GPUs.

use super::{Job, demand::Demand, fit::Offer, needs::Needs, placement, shape::Shape, trial::Trial};
use crate::{
    Cluster, Fact, FaultKind, Finding, Gres, NodeFact, NodeGroup, OptionName as Opt, SettingFact, Verdict,
    behaviour::Behaviour, options::GPU_OPTIONS, text::plural,
};

const OPTIONS: &[Opt] = &[Opt::Gres, Opt::TresPerTask];

fn asked<'s>(shape: &'s Shape) -> impl Iterator<Item = (usize, &'s Demand)> {
    shape.demands.iter().enumerate().filter(|(_, demand)| Gres::is_gpu_share(&demand.name))
}

fn has_flag(shape: &Shape, flag: &str) -> bool {
    shape.component.text(Opt::GresFlags).is_some_and(|flags| flags.split(',').any(|own| own.eq_ignore_ascii_case(flag)))
}

/// Whether a job's shares on a node may come from several GPUs, if that is known.
fn spans_gpus(cluster: &Cluster) -> Option<bool> {
    match cluster.version {
        Some(release) if !release.has(Behaviour::SharesSpanGpus) => Some(false),
        _ => cluster.settings.gpu_sharing.map(|sharing| sharing.spans_gpus),
    }
}

/// Options that cannot go with shares, or without them.
pub(super) fn conflict(cluster: &Cluster, shape: &Shape) -> Option<Finding> {
    let conflict =
        |message: String, options| shape.component.blame(Finding::rejected(FaultKind::Conflict, message), options);
    if has_flag(shape, "one-task-per-sharing") && shape.version.has(Behaviour::SharesSpanGpus) {
        if spans_gpus(cluster) == Some(false) {
            let message = "this cluster does not allow `one-task-per-sharing`: a job shares one GPU on each node";
            return Some(
                conflict(message.into(), &[Opt::GresFlags]).citing([Fact::Setting(SettingFact::SelectParameters)]),
            );
        } else if !shape.vague && !asked(shape).any(|(_, demand)| demand.per_task > 0) {
            let message = "`one-task-per-sharing` needs shards or MPS in `--tres-per-task`";
            return Some(conflict(message.into(), &[Opt::GresFlags]));
        }
    }
    let name = &asked(shape).next()?.1.name;
    if shape.has_gpus() {
        let finding = conflict(format!("a job cannot have both `{name}` and whole GPUs"), GPU_OPTIONS);
        return Some(shape.component.blame(finding, &[Opt::CpusPerGpu]).help(format!("ask for `{name}` or for GPUs")));
    }
    shape.component.get(Opt::GpuFreq)?;
    Some(conflict(
        format!("`--gpu-freq` cannot be used with `{name}`, since other jobs share the GPU"),
        &[Opt::GpuFreq],
    ))
}

/// Some GPUs of a node that each hold the same number of shares.
#[derive(Clone, Copy)]
struct Holders {
    gpus: u64,
    each: u64,
}

/// The GPUs that hold shares of this name and type. `None` unless the node lists both the shares and its GPUs.
fn holders(group: &NodeGroup, name: &str, kind: Option<&str>) -> Option<Vec<Holders>> {
    let count_gpus = |kind: Option<&str>| {
        let gpus = group.gpus().filter(|gpus| kind.is_none() || gpus.kind.as_deref() == kind);
        gpus.fold(0, |sum: u64, gpus| sum.saturating_add(gpus.count))
    };
    // Shares that have no type take that of their GPU.
    let is_wanted = |gres: &&Gres| {
        let has_kind = |kind| gres.kind.as_deref().map_or_else(|| count_gpus(Some(kind)) > 0, |own| own == kind);
        gres.name == name && kind.is_none_or(has_kind)
    };
    if group.gres_per_gpu.iter().any(|gres| gres.name == name) {
        return Some(
            group.gres_per_gpu.iter().filter(is_wanted).map(|gres| Holders { gpus: 1, each: gres.count }).collect(),
        );
    }
    let mut all = Vec::new();
    for gres in group.gres.as_ref()?.iter().filter(is_wanted) {
        let among = count_gpus(gres.kind.as_deref());
        let (each, gpus) = (gres.count.checked_div(among)?, count_gpus(gres.kind.as_deref().or(kind)));
        let fuller = gpus.min(gres.count % among);
        all.extend([Holders { gpus: fuller, each: each.saturating_add(1) }, Holders { gpus: gpus - fuller, each }]);
    }
    all.retain(|holders| holders.gpus > 0);
    Some(all)
}

fn sum(all: &[Holders], of_one: impl Fn(u64) -> u64) -> u64 {
    all.iter().fold(0, |sum, holders| sum.saturating_add(holders.gpus.saturating_mul(of_one(holders.each))))
}

fn largest(all: &[Holders]) -> u64 {
    all.iter().map(|holders| holders.each).max().unwrap_or(0)
}

/// How many a node has in all, if the demand is for shares.
pub(super) fn stock(group: &NodeGroup, demand: &Demand) -> Option<u64> {
    let all = Gres::is_gpu_share(&demand.name).then(|| holders(group, &demand.name, demand.kind.as_deref()))??;
    Some(sum(&all, |each| each))
}

/// How many of a node's shares the job can have.
fn within_reach(trial: &Trial, needs: &Needs, all: &[Holders], demand: &Demand) -> u64 {
    let is_default = trial.cluster.settings.gpu_sharing.is_some_and(|sharing| sharing.one_task_per_gpu);
    let is_one_each = has_flag(trial.shape, "one-task-per-sharing")
        || is_default && !has_flag(trial.shape, "multiple-tasks-per-sharing");
    let in_whole_tasks = |each: u64| match each.checked_div(demand.per_task) {
        Some(tasks) => demand.per_task * if is_one_each { tasks.min(1) } else { tasks },
        None => each,
    };
    match spans_gpus(trial.cluster) {
        // A whole node comes with all its shares.
        Some(false) if needs.whole_nodes && sum(all, |_| 1) > 1 => 0,
        Some(false) => in_whole_tasks(largest(all)),
        _ => sum(all, in_whole_tasks),
    }
}

/// Leaves in each offer the shares that one job can reach.
pub(super) fn narrow<'a>(trial: &Trial<'a>, needs: &Needs, offers: Vec<Offer<'a>>) -> Result<Vec<Offer<'a>>, Finding> {
    let places =
        |offers: &[Offer<'a>]| !offers.is_empty() && placement::choose(trial, needs, offers, |_| Vec::new()).is_ok();
    let mut offers = offers;
    for (at, demand) in asked(trial.shape) {
        let holders = |offer: &Offer| holders(offer.group, &demand.name, demand.kind.as_deref());
        let least = demand.per_node.max(demand.per_task.saturating_mul(trial.shape.tasks_per_node.unwrap_or(1)));
        let (mut narrowed, mut loses_named) = (Vec::new(), false);
        for mut offer in offers.iter().cloned() {
            let reach = holders(&offer).map_or(u64::MAX, |all| within_reach(trial, needs, &all, demand));
            offer.gres[at] = offer.gres[at].min(reach);
            loses_named |= reach < least && offer.named > 0;
            narrowed.extend((reach >= least).then_some(offer));
        }
        if !loses_named && places(&narrowed) {
            offers = narrowed;
        } else if places(&offers) {
            let most = |offer: &&Offer| holders(offer).map_or(0, |all| largest(&all));
            // Of the nodes that fall short, the one that comes closest.
            let is_short = |offer: &&Offer| narrowed.iter().all(|kept| kept.index != offer.index);
            let short = offers.iter().filter(is_short).filter(|offer| !loses_named || offer.named > 0);
            let closest = short.max_by_key(most).or(offers.iter().max_by_key(most));
            return Err(out_of_reach(trial, needs, demand, closest.map(|offer| (offer.index, most(&offer)))));
        }
    }
    Ok(offers)
}

fn out_of_reach(trial: &Trial, needs: &Needs, demand: &Demand, closest: Option<(Option<usize>, u64)>) -> Finding {
    let ((group, most), name) = (closest.unwrap_or_default(), &demand.name);
    let is_one_gpu = spans_gpus(trial.cluster) == Some(false);
    let rule = if is_one_gpu { "a job's shares on a node" } else { "a task's shares" };
    let (message, help) = if is_one_gpu && needs.whole_nodes {
        let message = format!("a whole node comes with all its `{name}`, but {rule} must come from one GPU");
        (message, "ask for GPUs, or for part of a node".into())
    } else {
        let need = match demand.per_task {
            0 => format!("{} on a node", demand.describe(demand.per_node)),
            each => format!("{} for each of {}", demand.describe(each), plural(demand.per_job / each, "task")),
        };
        let message = format!("the job needs {need}, but {rule} must come from one GPU, which has {most}");
        (message, "ask for fewer, or for whole GPUs".to_owned())
    };
    // At submission, Slurm tests the shares of a node against its total, and those of tasks against its GPUs.
    let verdict = if demand.per_task > 0 && !needs.whole_nodes { Verdict::Rejected } else { Verdict::NeverRuns };
    let finding = Finding::rejected(FaultKind::ResourceLimit, message).giving(verdict).help(help);
    let finding = finding.citing(group.map(|index| Fact::Nodes(index, NodeFact::GpuShares)));
    let finding = trial.shape.component.blame(finding, OPTIONS);
    if needs.whole_nodes { trial.shape.component.blame(finding, &[Opt::Exclusive]) } else { finding }
}

/// Whether a job that takes a whole node gets this resource of it. It gets the GPUs or their shares, and never both.
pub(super) fn comes_with_node(shape: &Shape, gres: &Gres) -> bool {
    match Gres::is_gpu_share(&gres.name) {
        true => asked(shape).any(|(_, demand)| demand.name == gres.name),
        false => !gres.is_gpu() || asked(shape).next().is_none(),
    }
}

/// Whether a job runs only if its shares may come from several GPUs, which is not known.
pub(super) fn rests_on_settings(cluster: &Cluster, job: &Job) -> bool {
    let exceeds_one_gpu = |group: usize, gres: &Gres| {
        Gres::is_gpu_share(&gres.name)
            && holders(&cluster.nodes[group], &gres.name, gres.kind.as_deref())
                .is_none_or(|all| gres.count > largest(&all))
    };
    spans_gpus(cluster).is_none()
        && job
            .shares
            .iter()
            .any(|share| share.gres.iter().any(|gres| share.group.is_some_and(|group| exceeds_one_gpu(group, gres))))
}

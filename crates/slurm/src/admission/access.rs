//! A partition's own rules: who may use it, and how large and long a job may be.

use super::{
    identity::Identity,
    identity::{has_reservation, holds},
    shape::Shape,
    shape::{CPU_OPTIONS, NODE_OPTIONS},
    trial::Trial,
};
use crate::{
    Command, Count, Duration, EnforcePartLimits, FaultKind, Finding, HostList, NodeGroup, OptionName as Opt, Partition,
    PartitionFact, PartitionState,
    behaviour::Behaviour,
    text::{listing, plural},
};

fn refuse(trial: &Trial, kind: FaultKind, fact: PartitionFact, options: &[Opt], message: String) -> Finding {
    trial.shape.component.blame(Finding::rejected(kind, message).citing([trial.fact(fact)]), options)
}

/// Whether the partition turns the job away, whatever `EnforcePartLimits` says.
pub(super) fn closed(trial: &Trial) -> Option<Finding> {
    let partition = trial.partition;
    let groups = partition.allow_groups.as_ref().zip(trial.identity.reader.groups.as_ref());
    let (fact, why) = if matches!(partition.state, Some(PartitionState::Drain | PartitionState::Inactive)) {
        (PartitionFact::State, "is not taking jobs".into())
    } else if partition.root_only {
        (PartitionFact::RootOnly, "takes jobs from administrators only".into())
    } else if partition.requires_reservation && !has_reservation(trial.shape) {
        (PartitionFact::RequiresReservation, "takes only jobs with a `--reservation`".into())
    } else {
        let (allowed, _) = groups.filter(|(allowed, own)| !own.iter().any(|group| allowed.contains(group)))?;
        (
            PartitionFact::AllowGroups,
            format!("is only for members of {}", listing(allowed.iter().map(String::as_str), "or")),
        )
    };
    Some(refuse(trial, FaultKind::Partition, fact, &[Opt::Partition], format!("{} {why}", trial.place())))
}

/// A partition that is down queues batch jobs and starts none.
pub(super) fn down(trial: &Trial) -> Option<Finding> {
    (trial.partition.state == Some(PartitionState::Down)).then(|| {
        refuse(
            trial,
            FaultKind::Partition,
            PartitionFact::State,
            &[Opt::Partition],
            format!("{} is down", trial.place()),
        )
    })
}

/// The partition's lists of accounts and QOS. A list of those allowed sets the list of those denied aside.
pub(super) fn membership(trial: &Trial) -> impl Iterator<Item = Finding> {
    let (partition, identity) = (trial.partition, &trial.identity);
    let barred = |kind, option: Opt, noun: &str, name: &str, fact, offered: Vec<&str>| {
        let whose = if trial.shape.component.get(option).is_some() { "" } else { "the default " };
        let message = format!("{} does not allow {whose}{noun} `{name}`", trial.place());
        let help = (!offered.is_empty()).then(|| format!("it needs `--{option}` to be {}", listing(offered, "or")));
        Finding { help, ..refuse(trial, kind, fact, &[option, Opt::Partition], message) }
    };
    let account = identity.account.and_then(|account| {
        let fact = refusing_list(partition, identity, trial.shape)?;
        let allowed = partition.allow_accounts.iter().flatten().map(String::as_str);
        let offered = trial.cluster.shown_accounts(allowed);
        Some(barred(FaultKind::Account, Opt::Account, "account", account, fact, offered))
    });
    let qos = identity.qos_name.and_then(|qos| {
        let fact = refusing_qos_list(partition, qos)?;
        let allowed = partition.allow_qos.iter().flatten().map(String::as_str);
        let offered = allowed.filter(|name| !trial.cluster.hides_qos(name)).collect();
        Some(barred(FaultKind::Qos, Opt::Qos, "QOS", qos, fact, offered))
    });
    account.into_iter().chain(qos)
}

/// Whether [`membership`] finds anything, without the cost of wording it.
pub(super) fn keeps_out(Trial { partition, identity, shape, .. }: &Trial) -> bool {
    refusing_list(partition, identity, shape).or_else(|| refusing_qos_list(partition, identity.qos_name?)).is_some()
}

fn refusing_qos_list(partition: &Partition, qos: &str) -> Option<PartitionFact> {
    match &partition.allow_qos {
        Some(allowed) => (!holds(allowed, qos)).then_some(PartitionFact::AllowQos),
        None => holds(&partition.deny_qos, qos).then_some(PartitionFact::DenyQos),
    }
}

/// The partition's list that keeps a job's account out, if one does.
pub(super) fn refusing_list(partition: &Partition, identity: &Identity, shape: &Shape) -> Option<PartitionFact> {
    let account = identity.account?;
    let parents = if shape.version.has(Behaviour::AccountTrees) { &identity.lineage[..] } else { &[] };
    let is_in = |list: &[String]| holds(list, account) || parents.iter().any(|parent| holds(list, &parent.name));
    match &partition.allow_accounts {
        Some(allowed) => (!is_in(allowed)).then_some(PartitionFact::AllowAccounts),
        None => is_in(&partition.deny_accounts).then_some(PartitionFact::DenyAccounts),
    }
}

pub(super) fn no_nodes(trial: &Trial) -> Finding {
    let message = format!("{} has no nodes", trial.place());
    refuse(trial, FaultKind::Partition, PartitionFact::Nodes, &[Opt::Partition], message)
}

/// The job's nodes and CPUs against the partition's limits and totals.
pub(super) fn size(trial: &Trial) -> Option<Finding> {
    let (shape, partition) = (trial.shape, trial.partition);
    if partition.is_empty {
        return Some(no_nodes(trial));
    }
    let nodes = |kind, fact, asked: u64, allowed: u64, rest: String| {
        let message = format!("the job asks for {}, but {} {rest}", plural(asked, "node"), trial.place());
        Some(refuse(trial, kind, fact, NODE_OPTIONS, message).over(asked, allowed))
    };
    let (least, most) = (shape.nodes(), shape.max_nodes.unwrap_or(shape.nodes()));
    let max_nodes = partition.max_nodes.filter(|_| !trial.identity.has_flag("PartitionMaxNodes"));
    let min_nodes = partition.min_nodes.filter(|_| !trial.identity.has_flag("PartitionMinNodes"));
    // Where limits are not enforced, a job that may grow is raised to the partition's minimum.
    let is_raised = |needed: &u64| is_lax(trial) && shape.max_nodes.is_none_or(|most| most >= *needed);
    let min_nodes = min_nodes.filter(|needed| !is_raised(needed) && !shape.is_open(Opt::Nodes));
    let stated = shape.min_nodes.or(shape.version.has(Behaviour::OneNodeByDefault).then_some(1));
    if let Some(allowed) = max_nodes.filter(|allowed| most > allowed.0) {
        return nodes(
            FaultKind::NodeLimit,
            PartitionFact::MaxNodes,
            most,
            allowed.0,
            format!("allows {allowed} per job"),
        );
    } else if let Some(have) = total(trial, |_| Some(1)).filter(|have| least > *have) {
        return nodes(FaultKind::NodeLimit, PartitionFact::Nodes, least, have, format!("has {have}"));
    } else if let Some((asked, needed)) = stated.zip(min_nodes).filter(|(asked, needed)| asked < needed) {
        return nodes(FaultKind::Minimum, PartitionFact::MinNodes, asked, needed, format!("demands at least {needed}"));
    }
    cpus(trial)
}

/// A sum over the partition's nodes, where it is known.
fn total(trial: &Trial, each: impl Fn(&NodeGroup) -> Option<u64>) -> Option<u64> {
    let add = |sum: u64, (_, group): &(_, &NodeGroup)| {
        Some(sum.saturating_add(group.node_count()?.saturating_mul(each(group)?)))
    };
    trial.groups.iter().try_fold(0, add)
}

/// The job's CPUs against all that the partition has.
pub(super) fn cpus(trial: &Trial) -> Option<Finding> {
    let by_limit = trial.partition.max_cpus_per_node.and_then(Count::get).and_then(|most| total(trial, |_| Some(most)));
    let have =
        total(trial, NodeGroup::cpu_count).into_iter().chain(by_limit).min().filter(|have| trial.shape.cpus > *have)?;
    let message = format!("the job needs {} CPUs, but {} has {have} in all", trial.shape.cpus, trial.place());
    Some(refuse(trial, FaultKind::CpuLimit, PartitionFact::Nodes, CPU_OPTIONS, message).over(trial.shape.cpus, have))
}

/// Nodes that the job must have, and the partition lacks.
pub(super) fn foreign_nodes(trial: &Trial) -> Option<Finding> {
    let named = trial.shape.required.as_ref()?;
    let members: HostList = trial.groups.iter().map(|(_, group)| group.hosts.as_ref()).collect::<Option<_>>()?;
    let outside = Some(named.difference(&members)).filter(|outside| !outside.is_empty())?;
    let message = format!("`{outside}` is not in {}", trial.place());
    Some(refuse(trial, FaultKind::NodeList, PartitionFact::Nodes, &[Opt::Nodelist], message))
}

/// Every node must give a GPU, also where the partition raises the number of nodes.
pub(super) fn spread(trial: &Trial, nodes: u64) -> Option<Finding> {
    let shape = trial.shape;
    let demand =
        shape.demands.iter().find(|demand| (shape.nodes()..nodes).contains(&demand.per_job) && !shape.vague)?;
    if shape.max_nodes.is_some_and(|most| most < nodes) {
        return None;
    }
    let message = format!(
        "{} cannot be spread over the {nodes} nodes that {} demands",
        demand.describe(demand.per_job),
        trial.place()
    );
    Some(refuse(trial, FaultKind::Minimum, PartitionFact::MinNodes, &[Opt::Gpus, Opt::GpusPerTask], message))
}

/// Every node must have a task, also where the GPUs or the partition raise the number of nodes.
pub(super) fn idle_nodes(trial: &Trial, nodes: u64) -> Option<Finding> {
    let shape = trial.shape;
    let is_checked = shape.stated_version.is_some_and(|release| release.has(Behaviour::TasksMustCoverNodes));
    let tasks = shape.recorded_tasks().filter(|tasks| *tasks < nodes && is_checked && !shape.vague)?;
    let message = format!("{} cannot use the {nodes} nodes that the job needs", plural(tasks, "task"));
    let finding =
        Finding::rejected(FaultKind::Conflict, message).help(format!("ask for `--nodes={nodes}`, with a task on each"));
    Some(shape.component.blame(finding, &[Opt::Ntasks, Opt::NtasksPerNode]))
}

/// Slurm refuses a preference that no node of the partition could meet.
pub(super) fn preference(trial: &Trial) -> Option<Finding> {
    let preferred = trial.shape.features(Opt::Prefer)?;
    let is_met = trial.groups.iter().any(|(_, group)| group.features.as_ref().is_none_or(|has| preferred.admits(has)));
    let message = || {
        format!(
            "nodes in {} do not match `{}`",
            trial.place(),
            trial.shape.component.text(Opt::Prefer).unwrap_or_default()
        )
    };
    (!is_met).then(|| refuse(trial, FaultKind::Constraint, PartitionFact::Nodes, &[Opt::Prefer], message()))
}

pub(super) fn too_long(trial: &Trial, time: Duration, who: &str, most: Duration) -> Finding {
    let asked = if time == Duration::UNLIMITED { "unlimited time".into() } else { time.to_string() };
    let finding = match trial.shape.time {
        Some(_) => {
            Finding::rejected(FaultKind::TimeLimit, format!("the job asks for {asked}, but {who} allows {most}"))
        }
        None => Finding::rejected(
            FaultKind::TimeLimit,
            format!("without `--time` the job gets {asked}, but {who} allows {most}"),
        ),
    };
    trial.shape.component.blame(over_time(finding, time, most), &[Opt::Time])
}

/// Says how far a job is over a limit on its time.
pub(super) fn over_time(finding: Finding, time: Duration, most: Duration) -> Finding {
    let [asked, allowed] = [time, most].map(|time| time.minutes().unwrap_or(u64::MAX));
    finding.over(asked, allowed).help(format!("ask for `--time={}` or less", most.to_slurm()))
}

/// Whether a job over the partition's limits is queued, and not refused.
pub(super) fn is_lax(trial: &Trial) -> bool {
    trial.cluster.settings.enforce_partition_limits == Some(EnforcePartLimits::No)
}

fn max_time(trial: &Trial) -> Option<Duration> {
    trial.partition.max_time.filter(|_| !trial.identity.has_flag("PartitionTimeLimit"))
}

pub(super) fn time(trial: &Trial, time: Option<Duration>) -> Option<Finding> {
    // Where the job is not refused, the backfill scheduler may shorten it to `--time-min`.
    let may_shorten = is_lax(trial) && trial.shape.command == Command::Sbatch;
    let shortest = if may_shorten { trial.shape.duration(Opt::TimeMin).or(time)? } else { time? };
    let most = max_time(trial).filter(|most| shortest > *most)?;
    Some(too_long(trial, shortest, &trial.place(), most).citing([trial.fact(PartitionFact::MaxTime)]))
}

/// Faults of `--time` and `--time-min` that are refused whatever `EnforcePartLimits` says.
pub(super) fn time_options(trial: &Trial, time: Option<Duration>) -> Option<Finding> {
    if trial.shape.time.is_none() && trial.partition.default_time == Some(Duration::from_seconds(0)) {
        let message = format!("{} has no default time, so the job needs `--time`", trial.place());
        return Some(refuse(trial, FaultKind::TimeLimit, PartitionFact::DefaultTime, &[], message));
    }
    let shortest = trial.shape.duration(Opt::TimeMin).filter(|_| !trial.identity.has_flag("PartitionTimeLimit"))?;
    let most = time
        .filter(|_| !trial.shape.is_open(Opt::Time))
        .into_iter()
        .chain(max_time(trial))
        .min()
        .filter(|most| shortest > *most)?;
    let message = format!("`--time-min` is {shortest}, but the job can have only {most}");
    Some(trial.shape.component.blame(Finding::rejected(FaultKind::TimeLimit, message), &[Opt::TimeMin, Opt::Time]))
}

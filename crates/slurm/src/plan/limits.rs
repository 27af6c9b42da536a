//! What a job may really ask for in a partition, once every rule is applied, and which rule binds.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{
    Amount, Plan, Wish, first_ok, plan_as,
    probe::{BOUNDLESS, Probe, Setting},
    size::Demands,
    usual,
};
use crate::{
    Cluster, Duration, Fact, FilterLine, Finding, LimitFact, OptionName as Opt, PartitionFact, Reader, Size,
    admission::policy::{GROUP, MINIMUM, Owner, PER_ACCOUNT, PER_USER, Scope},
};

/// The most, or the least, of something, and the fact that makes it so.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Bound<T> {
    /// The amount.
    pub value: T,
    /// The fact that binds.
    pub fact: Option<Fact>,
}

/// Whose jobs count together towards a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Sharers {
    /// One user's.
    User,
    /// Those of everyone in one account.
    Account,
    /// Everyone's.
    Everyone,
}

/// The tightest limit on one thing for each kind of sharers that has one.
pub type Totals = BTreeMap<Sharers, Bound<u64>>;

/// What one job may ask for. Each figure can be reached on its own, though not always together with the others.
///
/// `None` means that no limit is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Allowance {
    /// The account that the figures hold for: the reader's default if it can run here, else the first that can.
    pub account: Option<String>,
    /// The QOS that the figures hold for, chosen likewise.
    pub qos: Option<String>,
    /// The longest time limit, which may be unlimited.
    pub time: Option<Bound<Duration>>,
    /// The time limit of a job that asks for none, where the partition states one.
    pub default_time: Option<Duration>,
    /// Nodes in one job.
    pub nodes: Option<Bound<u64>>,
    /// GPUs in one job; 0 where there are none.
    pub gpus: Option<Bound<u64>>,
    /// GPUs on one node.
    pub gpus_per_node: Option<Bound<u64>>,
    /// The fewest GPUs that a job must ask for.
    pub min_gpus: Option<Bound<u64>>,
    /// GPUs over all running jobs.
    pub total_gpus: Totals,
    /// The types of GPU that there are, which may each have limits of their own.
    pub gpu_types: Vec<String>,
    /// CPUs in one job.
    pub cpus: Option<Bound<u64>>,
    /// CPUs on one node.
    pub cpus_per_node: Option<Bound<u64>>,
    /// Memory on one node.
    pub memory_per_node: Option<Bound<Size>>,
    /// CPUs over all running jobs.
    pub total_cpus: Totals,
    /// Memory over all running jobs, in MiB.
    pub total_memory: Totals,
    /// Nodes over all running jobs.
    pub total_nodes: Totals,
    /// Running jobs.
    pub running_jobs: Totals,
    /// Running and waiting jobs.
    pub submitted_jobs: Totals,
    /// Billing units for each hour of the job that [`plan`](crate::plan()) makes with one GPU, or with one CPU where
    /// there are no GPUs.
    pub hourly_charge: Option<f64>,
}

/// The limits in `wish.partition`, or in the default partition, narrowed by the wish's GPU type, constraint, account
/// and QOS. Its amounts are ignored. With no reader, the first that can run there is taken.
///
/// # Errors
/// Why no job at all could run there.
pub fn limits(cluster: &Cluster, reader: Option<&Reader>, wish: &Wish) -> Result<Allowance, Vec<Finding>> {
    let (wish, anyone) = (wish.least(), Reader::default());
    let partition = wish.partition.as_deref().or(cluster.default_partition().map(|partition| partition.name.as_str()));
    let probes = cluster.readers_or(reader, &anyone).iter().map(|reader| Probe::new(cluster, reader, &wish, partition));
    first_ok(probes.map(usual)).map(|(probe, smallest)| measure(&probe, &smallest))
}

/// The most GPUs in one job, for advice.
pub(crate) fn most_gpus(cluster: &Cluster, reader: &Reader, wish: &Wish) -> Option<u64> {
    Probe::new(cluster, reader, wish, wish.partition.as_deref()).most_gpus().map(|(gpus, _)| gpus)
}

fn bound<T>(found: Option<(u64, Finding)>, convert: fn(u64) -> T) -> Option<Bound<T>> {
    found.map(|(amount, why)| Bound { value: convert(amount), fact: why.facts.into_iter().next() })
}

fn measure(probe: &Probe, smallest: &Plan) -> Allowance {
    let (gpus, gpus_per_node) = (probe.most_gpus(), probe.most_gpus_per_node());
    let needs_gpus = probe.gpu_type.is_some() || Demands::of(probe, &[]).gpus > 0;
    let least: Vec<Setting> = needs_gpus.then(|| probe.gpus_per_node(1)).into_iter().collect();
    let search = |base: &[Setting], name: Opt| {
        let found = probe.largest(BOUNDLESS, |amount| [base, &[(name, amount.to_string())]].concat());
        // A filter that takes no such option gives the job an amount of its own choosing.
        found.filter(|(most, _)| *most > 0 || !probe.has_filter())
    };
    // Where the site ties CPUs and memory to GPUs, the most of them comes with the most GPUs.
    let rules = &probe.cluster.site.rules;
    let is_tied = probe.has_filter()
        || rules.iter().any(|rule| rule.max_cpus_per_gpu.is_some() || rule.max_memory_per_gpu.is_some());
    let most = |found: &Option<(u64, Finding)>| found.as_ref().map(|(gpus, _)| *gpus).filter(|gpus| *gpus > 0);
    let node_base =
        most(&gpus_per_node).filter(|_| is_tied).map_or(least.clone(), |gpus| vec![probe.gpus_per_node(gpus)]);
    let job_base = most(&gpus).filter(|_| is_tied && probe.counts_gpus_per_job());
    let job_base = job_base.map_or(node_base.clone(), |gpus| vec![(Opt::Gpus, probe.typed(gpus))]);
    let unlimited = probe.unlimited_time().zip(probe.partition).map(|(value, partition)| Bound {
        value,
        fact: Some(Fact::Partition(partition.into(), PartitionFact::MaxTime)),
    });
    let time = bound(search(&least, Opt::Time), Duration::from_minutes).or(unlimited);
    let default_time = match probe.filter_sets(&least, Opt::Time) {
        true => probe.ask(&least).ok().and_then(|job| job.time),
        false => probe.partition.and_then(|name| probe.cluster.partition(name)?.default_time),
    };
    let one_gpu = Wish { gpus: Some(Amount::Exactly(1)), ..probe.wish.clone() };
    let charge = |charge| match most(&gpus) {
        Some(_) => plan_as(Probe { wish: &one_gpu, ..probe.clone() }).ok()?.job.hourly_charge,
        None => Some(charge),
    };
    let mut allowance = Allowance {
        account: probe.account.clone(),
        qos: probe.qos.clone(),
        default_time,
        time,
        hourly_charge: smallest.job.hourly_charge.and_then(charge),
        nodes: bound(search(&least, Opt::Nodes), u64::from),
        gpus: bound(gpus, u64::from),
        gpus_per_node: bound(gpus_per_node, u64::from),
        cpus: bound(search(&job_base, Opt::Ntasks), u64::from),
        cpus_per_node: bound(search(&node_base, Opt::CpusPerTask), u64::from),
        memory_per_node: bound(search(&node_base, Opt::Mem), Size::from_mib),
        ..Allowance::default()
    };
    probe.inspect_filtered(&least, |trial| {
        let mut kinds: Vec<&str> = probe.gpu_types().collect();
        if trial.groups.iter().any(|(_, group)| group.gres.is_none()) {
            kinds.extend(trial.policy.capped_gpu_types());
        }
        for kind in kinds {
            if !allowance.gpu_types.iter().any(|listed| listed.eq_ignore_ascii_case(kind)) {
                allowance.gpu_types.push(kind.into());
            }
        }
        let typed = format!("gres/gpu:{}", probe.gpu_type.unwrap_or_default());
        let gpus = ["gres/gpu", &typed];
        let on = |resources: &[&str], scope: &Scope| {
            let is_wanted = |(_, name, _): &(_, &str, _)| resources.iter().any(|own| own.eq_ignore_ascii_case(name));
            let stated = trial.policy.in_force(scope).filter(is_wanted);
            Vec::from_iter(stated.map(|(owner, name, value)| (owner, (scope.fact)(name.into()), value)))
        };
        let least = on(&gpus, &MINIMUM).into_iter().max_by_key(|(.., value)| *value);
        allowance.min_gpus = least.map(|(owner, fact, value)| Bound { value, fact: Some(owner.fact(fact)) });
        let value = Demands::gpus_of_filter(probe);
        if value > allowance.min_gpus.as_ref().map_or(0, |least| least.value) {
            allowance.min_gpus = Some(Bound { value, fact: Some(Fact::Filter(FilterLine::default())) });
        }
        let total =
            |resources: &[&str]| totals([&PER_USER, &PER_ACCOUNT, &GROUP].map(|scope| on(resources, scope)).concat());
        allowance.total_gpus = total(&gpus);
        allowance.total_cpus = total(&["cpu"]);
        allowance.total_memory = total(&["mem"]);
        allowance.total_nodes = total(&["node"]);
        allowance.running_jobs = totals(trial.policy.job_limits(false));
        allowance.submitted_jobs = totals(trial.policy.job_limits(true));
    });
    allowance
}

fn totals(limits: Vec<(Owner<'_>, LimitFact, u64)>) -> Totals {
    let mut totals = Totals::new();
    for (owner, fact, value) in limits {
        let sharers = match (&fact, owner) {
            (LimitFact::PerAccount(_) | LimitFact::AccountJobs | LimitFact::AccountSubmit, _) => Sharers::Account,
            (LimitFact::Group(_) | LimitFact::GroupJobs | LimitFact::GroupSubmit, owner) => match owner {
                Owner::Association(..) => Sharers::User,
                Owner::Account(_) => Sharers::Account,
                Owner::Partition(_) | Owner::Qos(..) => Sharers::Everyone,
            },
            _ => Sharers::User,
        };
        if totals.get(&sharers).is_none_or(|known| value < known.value) {
            totals.insert(sharers, Bound { value, fact: Some(owner.fact(fact)) });
        }
    }
    totals
}

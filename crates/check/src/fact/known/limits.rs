//! The limits and defaults of partitions, QOS and accounts.

use data::ClusterData;
use data::schema::{Limits, Partition, Qos, Resources, entries, items};

use super::{Gatherer, Known, Value};
use crate::fact::attribute::Measure::{Cpus, Gpus, Memory, Nodes, RunningJobs, SubmittedJobs, Time};
use crate::fact::attribute::Role::{Default, Maximum, Minimum};
use crate::fact::attribute::{Attribute, Per};

pub(super) fn of_partition(cluster: &ClusterData, name: &str, own: &Partition) -> Vec<Known> {
    let mut all = Gatherer::new(cluster, format!("`{name}`"), ["partitions", name]);
    add_limits(&mut all, &cluster.limits_in(name));
    if let Some((qos, of_qos)) = own.qos.as_ref().and_then(|qos| cluster.facts.qos.as_ref()?.get_key_value(qos)) {
        place_in_qos(&mut all.facts, own, self::of_qos(cluster, qos, of_qos));
    }
    all.add(Attribute(Default, Time, Per::Job), own.default_time, &["default_time"]);
    all.add(Attribute(Maximum, Nodes, Per::Job), own.max_nodes, &["max_nodes"]);
    all.add(Attribute(Minimum, Nodes, Per::Job), own.min_nodes, &["min_nodes"]);
    all.add(Attribute(Maximum, Cpus, Per::Node), own.max_cpus_per_node, &["max_cpus_per_node"]);
    let shares = cluster.shares_in(own);
    let count = shares.default_cpus_per_gpu.map(Value::from);
    for (attribute, value, key) in [
        (
            Attribute(Default, Memory, Per::Cpu),
            shares.default_memory_per_cpu.map(Value::from),
            "default_memory_per_cpu",
        ),
        (
            Attribute(Default, Memory, Per::Node),
            shares.default_memory_per_node.map(Value::from),
            "default_memory_per_node",
        ),
        (
            Attribute(Default, Memory, Per::Gpu),
            shares.default_memory_per_gpu.map(Value::from),
            "default_memory_per_gpu",
        ),
        (Attribute(Default, Cpus, Per::Gpu), count, "default_cpus_per_gpu"),
        (Attribute(Maximum, Memory, Per::Cpu), shares.max_memory_per_cpu.map(Value::from), "max_memory_per_cpu"),
        (Attribute(Maximum, Memory, Per::Node), shares.max_memory_per_node.map(Value::from), "max_memory_per_node"),
    ] {
        if let Some(fact) = all.add(attribute, value, &[key]).filter(|_| own.shares != shares) {
            fact.span = cluster.written_at(&["partitions", name, key]).or(cluster.span_at(&["settings", key]));
        }
    }
    add_derived(&mut all.facts, cluster, name);
    all.facts
}

/// A limit that comes from the partition's QOS is written there.
fn place_in_qos(facts: &mut [Known], partition: &Partition, of_qos: Vec<Known>) {
    for fact in facts {
        let Some(same) = of_qos.iter().find(|own| own.attribute == fact.attribute && own.value == fact.value) else {
            continue;
        };
        fact.span.clone_from(&same.span);
        if let (Time, Some(path), Some(_)) = (fact.attribute.1, &mut fact.path, partition.limits.max_time) {
            path[2] = "effective_max_time".to_owned();
        }
    }
}

/// What a job's most nodes hold, and limits on CPUs counted in cores.
fn add_derived(facts: &mut Vec<Known>, cluster: &ClusterData, partition: &str) {
    let groups = || cluster.groups.iter().filter(|group| group.is_in(partition));
    let derive = |fact: &Known, attribute, amount: f64| Known {
        attribute,
        value: Value { amount, text: amount.to_string() },
        path: None,
        is_derived: true,
        ..fact.clone()
    };
    let mut derived = Vec::new();
    for fact in facts.iter() {
        let Attribute(role, measure, per) = fact.attribute;
        if (role, measure) == (Maximum, Nodes) {
            let cpus = groups()
                .flat_map(|group| [group.hardware.cpu_count(), group.hardware.core_count()])
                .flatten()
                .map(|each| (Cpus, each));
            let gpus = groups().flat_map(|group| &group.gpus).filter_map(|gpu| Some((Gpus, gpu.per_node?.max)));
            derived.extend(cpus.chain(gpus).map(|(measure, each)| {
                derive(fact, Attribute(role, measure, per), fact.value.amount * f64::from(each))
            }));
        }
        if let Some(threads) =
            groups().filter_map(|group| group.hardware.threads_per_core).max().filter(|threads| *threads > 1)
        {
            let factor = match (measure, per) {
                (Cpus, _) => 1.0 / f64::from(threads),
                (Memory, Per::Cpu) => f64::from(threads),
                _ => continue,
            };
            derived.push(derive(fact, fact.attribute, fact.value.amount * factor));
        }
    }
    derived.dedup_by(|a, b| a.attribute == b.attribute && a.value == b.value);
    facts.extend(derived);
}

pub(super) fn of_qos(cluster: &ClusterData, name: &str, own: &Qos) -> Vec<Known> {
    let mut all = Gatherer::new(cluster, format!("QOS `{name}`"), ["qos", name]);
    add_limits(&mut all, &own.limits);
    all.facts
}

pub(super) fn of_accounts(cluster: &ClusterData) -> Vec<Known> {
    let accounts = entries(&cluster.facts.accounts).map(|(name, own)| (["accounts", name.as_str()], &own.limits));
    let uses = entries(&cluster.facts.readers)
        .flat_map(|(name, own)| items(&own.accounts).iter().map(|own| (["readers", name.as_str()], &own.limits)));
    let facts = accounts.chain(uses).flat_map(|(keys, limits)| {
        let mut all = Gatherer::new(cluster, format!("`{}`", keys[1]), keys);
        add_limits(&mut all, limits);
        all.facts
    });
    facts.map(|fact| Known { path: None, ..fact }).collect()
}

fn add_limits(all: &mut Gatherer, limits: &Limits) {
    all.add(Attribute(Maximum, Time, Per::Job), limits.max_time, &["max_time"]);
    for (role, per, resources, key) in [
        (Maximum, Per::Job, &limits.per_job, "per_job"),
        (Minimum, Per::Job, &limits.min_per_job, "min_per_job"),
        (Maximum, Per::Node, &limits.per_node, "per_node"),
        (Maximum, Per::User, &limits.per_user, "per_user"),
        (Maximum, Per::Account, &limits.per_account, "per_account"),
        (Maximum, Per::All, &limits.group, "group"),
    ] {
        let Some(Resources { gpus, gpu_types, cpus, memory, nodes, .. }) = resources else { continue };
        all.add(Attribute(role, Gpus, per), *gpus, &[key, "gpus"]);
        all.add(Attribute(role, Cpus, per), *cpus, &[key, "cpus"]);
        all.add(Attribute(role, Memory, per), *memory, &[key, "memory"]);
        all.add(Attribute(role, Nodes, per), *nodes, &[key, "nodes"]);
        for (kind, count) in gpu_types.iter().flatten() {
            all.add(Attribute(role, Gpus, per), Some(*count), &[key, "gpu_types", kind]);
        }
    }
    for (measure, per, count, key) in [
        (RunningJobs, Per::User, limits.max_jobs, "max_jobs"),
        (SubmittedJobs, Per::User, limits.max_submit, "max_submit"),
        (RunningJobs, Per::Account, limits.account_jobs, "account_jobs"),
        (SubmittedJobs, Per::Account, limits.account_submit, "account_submit"),
        (RunningJobs, Per::All, limits.group_jobs, "group_jobs"),
        (SubmittedJobs, Per::All, limits.group_submit, "group_submit"),
    ] {
        all.add(Attribute(Maximum, measure, per), count, &[key]);
    }
}

//! `part_list`: the partitions that a user may submit to, as a filter sees them.

use super::fields::{INFINITE, MEM_PER_CPU, NO_VAL, Value};
use crate::{Cluster, Count, Duration, HostList, NodeGroup, Partition, PartitionState, Size};

/// The fields that no database holds.
pub(super) const UNKNOWN_FIELDS: [&str; 8] = [
    "allow_alloc_nodes",
    "alternate",
    "billing_weights_str",
    "flags",
    "max_oversubscribe",
    "max_share",
    "priority_job_factor",
    "priority_tier",
];

/// Whether the list has it, for a user in these Unix groups.
pub(super) fn is_listed(partition: &Partition, groups: Option<&[String]>) -> bool {
    let is_member = |(allowed, groups): (&Vec<String>, &[String])| allowed.iter().any(|group| groups.contains(group));
    !partition.root_only && partition.allow_groups.as_ref().zip(groups).is_none_or(is_member)
}

/// A partition's other fields.
pub(super) fn fields(cluster: &Cluster, partition: &Partition) -> Vec<(&'static str, Value)> {
    // An import states a partition's state, and leaves out only what Slurm leaves unset.
    let or_unset = |number: Option<u64>, unset| match number.or(partition.state.map(|_| unset)) {
        Some(number) => Value::Number(number),
        None => Value::Unknown,
    };
    let minutes = |time: Option<Duration>| time.map(|time| time.minutes().unwrap_or(INFINITE));
    let count = |count: Option<Count>| or_unset(count.map(|count| count.get().unwrap_or(INFINITE)), INFINITE);
    let names = |names: Option<&Vec<String>>| match names.filter(|names| !names.is_empty()) {
        Some(names) => Value::Text(names.join(",")),
        None => Value::Nil,
    };
    let memory = |per_cpu: Option<Size>, per_node: Option<Size>| {
        let mib = |size: Option<Size>| size?.mib().filter(|mib| *mib > 0);
        match or_unset(mib(per_cpu).map(|mib| mib | MEM_PER_CPU).or(mib(per_node)), 0) {
            Value::Number(mib) if mib >= MEM_PER_CPU => (Value::Number(mib - MEM_PER_CPU), Value::Nil),
            Value::Number(mib) => (Value::Nil, Value::Number(mib)),
            _ => (Value::Unknown, Value::Unknown),
        }
    };
    let shares = &partition.shares;
    let default_memory = memory(shares.default_memory_per_cpu, shares.default_memory_per_node);
    let max_memory = memory(shares.max_memory_per_cpu, shares.max_memory_per_node);
    let groups: Vec<&NodeGroup> = cluster.groups_in(&partition.name).map(|(_, group)| group).collect();
    let total = |each: fn(&NodeGroup) -> Option<u64>| {
        let sum =
            groups.iter().try_fold(0u64, |sum, group| sum.checked_add(each(group)?.checked_mul(group.node_count()?)?));
        sum.filter(|_| !groups.is_empty()).map_or(Value::Unknown, Value::Number)
    };
    let hosts = groups.iter().map(|group| group.hosts.as_ref()).collect::<Option<HostList>>();
    let state = |state| match state {
        PartitionState::Inactive => 0,
        PartitionState::Down => 1,
        PartitionState::Drain => 2,
        PartitionState::Up => 3,
    };
    let is_default = partition.default.or(cluster.default_partition().map(|_| false));
    vec![
        ("name", Value::Text(partition.name.clone())),
        ("flag_default", or_unset(is_default.map(u64::from), 0)),
        ("state_up", Value::Number(state(partition.state.unwrap_or(PartitionState::Up)))),
        ("qos", partition.qos.as_deref().into()),
        ("allow_accounts", names(partition.allow_accounts.as_ref())),
        ("allow_groups", names(partition.allow_groups.as_ref())),
        ("allow_qos", names(partition.allow_qos.as_ref())),
        ("deny_accounts", names(Some(&partition.deny_accounts))),
        ("deny_qos", names(Some(&partition.deny_qos))),
        ("default_time", or_unset(minutes(partition.default_time), NO_VAL)),
        ("max_time", or_unset(minutes(partition.max_time), INFINITE)),
        ("min_nodes", or_unset(partition.min_nodes, 0)),
        ("min_nodes_orig", or_unset(partition.min_nodes, 0)),
        ("max_nodes", count(partition.max_nodes)),
        ("max_nodes_orig", count(partition.max_nodes)),
        ("max_cpus_per_node", count(partition.max_cpus_per_node)),
        ("max_cpus_per_socket", count(partition.max_cpus_per_socket)),
        ("def_mem_per_cpu", default_memory.0),
        ("def_mem_per_node", default_memory.1),
        ("max_mem_per_cpu", max_memory.0),
        ("max_mem_per_node", max_memory.1),
        (
            "nodes",
            hosts.filter(|hosts| !hosts.is_empty()).map_or(Value::Unknown, |hosts| Value::Text(hosts.to_string())),
        ),
        ("total_nodes", total(|_| Some(1))),
        ("total_cpus", total(NodeGroup::cpu_count)),
    ]
}

//! Where Slurm's JSON keeps each key, from the `v0.0.38` schema (22.05) on. The first path that is present counts,
//! so the newest comes first: a field that Slurm has given up may linger with a wrong value.

use Value::*;

/// How a JSON value becomes the text that Slurm would print.
#[derive(Clone, Copy)]
pub(super) enum Value {
    /// Text, a number or a list of words.
    Plain,
    /// The same, where Slurm leaves it empty whether it is set or not.
    IfFilled,
    /// `YES` if this list has one of these flags.
    Flag(&'static [&'static str]),
    /// A number of MiB whose highest bit says that it is for each CPU. `true` takes that kind, and `false` the other.
    Memory(bool),
    /// How many jobs may share a CPU; none means whole nodes.
    Shares,
    /// A list of `{type, name, count}`.
    Tres,
}

pub(super) type Paths = &'static [(&'static str, &'static str, Value)];

pub(super) const NODE: Paths = &[
    ("NodeName", "name", Plain),
    ("CPUTot", "cpus", Plain),
    ("Sockets", "sockets", Plain),
    ("CoresPerSocket", "cores", Plain),
    ("ThreadsPerCore", "threads", Plain),
    ("RealMemory", "real_memory", Plain),
    ("CoreSpecCount", "specialized_cores", Plain),
    ("CpuSpecList", "specialized_cpus", Plain),
    ("MemSpecLimit", "specialized_memory", Plain),
    ("TmpDisk", "temporary_disk", Plain),
    ("Weight", "weight", Plain),
    ("Gres", "gres", Plain),
    ("AvailableFeatures", "features", Plain),
    ("Partitions", "partitions", Plain),
    ("State", "state", Plain),
    ("CPUAlloc", "alloc_cpus", Plain),
    ("AllocMem", "alloc_memory", Plain),
    ("Owner", "owner", Plain),
    ("CPUEfctv", "effective_cpus", Plain),
    ("GresUsed", "gres_used", Plain),
    ("CfgTRES", "tres", Plain),
    ("AllocTRES", "tres_used", Plain),
];

pub(super) const PARTITION: Paths = &[
    ("PartitionName", "name", Plain),
    ("Nodes", "nodes/configured", Plain),
    ("Nodes", "nodes", Plain),
    ("Default", "flags", Flag(&["default"])),
    ("Hidden", "flags", Flag(&["hidden"])),
    ("RootOnly", "flags", Flag(&["root_only"])),
    ("ReqResv", "flags", Flag(&["req_resv", "reservation_required"])),
    ("State", "partition/state", Plain),
    ("State", "state", Plain),
    ("DefaultTime", "defaults/time", Plain),
    ("DefaultTime", "default_time_limit", Plain),
    ("MaxTime", "maximums/time", Plain),
    ("MaxTime", "max_time_limit", Plain),
    ("MinNodes", "minimums/nodes", Plain),
    ("MinNodes", "min nodes per job", Plain),
    ("MaxNodes", "maximums/nodes", Plain),
    ("MaxNodes", "maximum_nodes_per_job", Plain),
    ("MaxCPUsPerNode", "maximums/cpus_per_node", Plain),
    ("MaxCPUsPerNode", "maximum_cpus_per_node", Plain),
    ("MaxCPUsPerSocket", "maximums/cpus_per_socket", Plain),
    ("OverSubscribe", "partition/oversubscribe", Plain),
    ("OverSubscribe", "maximums/shares", Shares),
    ("Exclusive", "partition/exclusive", Plain),
    ("SelectTypeParameters", "select_type", Plain),
    ("QoS", "qos/assigned", Plain),
    ("QoS", "qos", Plain),
    ("AllowAccounts", "accounts/allowed", Plain),
    ("AllowAccounts", "allowed_accounts", Plain),
    ("DenyAccounts", "accounts/deny", Plain),
    ("DenyAccounts", "denied_accounts", Plain),
    ("AllowQos", "qos/allowed", Plain),
    ("AllowQos", "allowed_qos", Plain),
    ("DenyQos", "qos/deny", Plain),
    ("DenyQos", "denied_qos", Plain),
    ("AllowGroups", "groups/allowed", Plain),
    ("AllowGroups", "allowed_groups", Plain),
    ("TRESBillingWeights", "tres/billing_weights", Plain),
    ("TRESBillingWeights", "billing_weights", Plain),
    ("DefMemPerCPU", "defaults/partition_memory_per_cpu", Plain),
    ("DefMemPerCPU", "defaults/memory_per_cpu", Memory(true)),
    ("DefMemPerCPU", "default_memory_per_cpu", Plain),
    ("DefMemPerNode", "defaults/partition_memory_per_node", Plain),
    ("DefMemPerNode", "defaults/memory_per_cpu", Memory(false)),
    ("DefMemPerNode", "default_memory_per_node", Plain),
    ("MaxMemPerCPU", "maximums/partition_memory_per_cpu", Plain),
    ("MaxMemPerCPU", "maximums/memory_per_cpu", Memory(true)),
    ("MaxMemPerCPU", "maximum_memory_per_cpu", Plain),
    ("MaxMemPerNode", "maximums/partition_memory_per_node", Plain),
    ("MaxMemPerNode", "maximums/memory_per_cpu", Memory(false)),
    ("MaxMemPerNode", "maximum_memory_per_node", Plain),
    ("PreemptMode", "preempt_mode", Plain),
    ("PriorityTier", "priority/tier", Plain),
    ("JobDefaults", "defaults/job", IfFilled),
];

pub(super) const LICENSE: Paths = &[("LicenseName", "LicenseName", Plain), ("Total", "Total", Plain)];

pub(super) const QOS: Paths = &[
    ("Name", "name", Plain),
    ("Flags", "flags", Plain),
    ("Priority", "priority", Plain),
    ("UsageFactor", "usage_factor", Plain),
    ("Preempt", "preempt/list", Plain),
    ("PreemptMode", "preempt/mode", Plain),
    ("LimitFactor", "limits/factor", Plain),
    ("MaxWall", "limits/max/wall_clock/per/job", Plain),
    ("MaxTRES", "limits/max/tres/per/job", Tres),
    ("MinTRES", "limits/min/tres/per/job", Tres),
    ("MaxTRESPerNode", "limits/max/tres/per/node", Tres),
    ("MaxTRESPU", "limits/max/tres/per/user", Tres),
    ("MaxTRESPA", "limits/max/tres/per/account", Tres),
    ("GrpTRES", "limits/max/tres/total", Tres),
    ("MaxTRESMins", "limits/max/tres/minutes/per/job", Tres),
    ("GrpTRESRunMins", "limits/max/tres/minutes/per/qos", Tres),
    ("MaxJobs", "limits/max/jobs/active_jobs/per/user", Plain),
    ("MaxSubmit", "limits/max/jobs/per/user", Plain),
    ("MaxJobsPA", "limits/max/jobs/active_jobs/per/account", Plain),
    ("MaxSubmitPA", "limits/max/jobs/per/account", Plain),
    ("GrpJobs", "limits/max/active_jobs/count", Plain),
    ("GrpSubmit", "limits/max/jobs/count", Plain),
];

pub(super) const ASSOCIATION: Paths = &[
    ("Cluster", "cluster", Plain),
    ("Account", "account", Plain),
    ("User", "user", Plain),
    ("Partition", "partition", Plain),
    ("ParentName", "parent_account", Plain),
    ("QOS", "qos", Plain),
    ("DefaultQOS", "default/qos", Plain),
    ("MaxWall", "max/jobs/per/wall_clock", Plain),
    ("MaxTRES", "max/tres/per/job", Tres),
    ("MaxTRESPerNode", "max/tres/per/node", Tres),
    ("GrpTRES", "max/tres/total", Tres),
    ("MaxTRESMins", "max/tres/minutes/per/job", Tres),
    ("GrpTRESRunMins", "max/tres/group/active", Tres),
    ("MaxJobs", "max/jobs/active", Plain),
    ("MaxSubmit", "max/jobs/total", Plain),
    ("GrpJobs", "max/jobs/per/count", Plain),
    ("GrpSubmit", "max/jobs/per/submitted", Plain),
];

pub(super) const USER: Paths = &[("User", "name", Plain), ("DefaultAccount", "default/account", Plain)];

/// `scontrol show config` has JSON from 26.05. Its figures for memory are left out, since it drops or mislabels them.
pub(super) const SETTINGS: Paths = &[
    ("ClusterName", "ClusterName", Plain),
    ("AccountingStorageEnforce", "AccountingStorageEnforce", Plain),
    ("AccountingStorageTRES", "AccountingStorageTRES", Plain),
    ("EnforcePartLimits", "EnforcePartLimits", Plain),
    ("SelectType", "SelectType", Plain),
    ("SelectTypeParameters", "SelectTypeParameters", Plain),
    ("MaxArraySize", "MaxArraySize", Plain),
    ("SchedulerParameters", "SchedulerParameters", Plain),
    ("GresTypes", "GresTypes", Plain),
    ("PriorityFlags", "PriorityFlags", Plain),
    ("JobSubmitPlugins", "JobSubmitPlugins", Plain),
    ("CliFilterPlugins", "CliFilterPlugins", Plain),
    ("Licenses", "Licenses", Plain),
    ("PreemptType", "PreemptType", Plain),
    ("PreemptMode", "PreemptMode", Plain),
    ("TopologyPlugin", "TopologyPlugin", Plain),
];

pub(super) const META: Paths = &[
    ("SLURM_VERSION", "slurm/release", IfFilled),
    ("SLURM_VERSION", "Slurm/release", IfFilled),
    ("ClusterName", "slurm/cluster", IfFilled),
];

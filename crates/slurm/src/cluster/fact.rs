//! Names for single facts of a cluster. Findings cite them, and the caller knows where each was written.

use serde::Serialize;

/// One fact of a [`Cluster`](crate::Cluster). Names are spelt as in the cluster, and numbers index its lists.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum Fact {
    /// Slurm's release.
    Version,
    /// A cluster-wide setting.
    Setting(SettingFact),
    /// Which nodes exist, and what they have between them.
    NodeList,
    /// A fact of the node group with this index.
    Nodes(usize, NodeFact),
    /// Which partitions exist.
    Partitions,
    /// A fact of this partition.
    Partition(String, PartitionFact),
    /// Which QOS exist.
    QosList,
    /// A limit of this QOS.
    Qos(String, LimitFact),
    /// Which accounts exist.
    Accounts,
    /// A fact of this account.
    Account(String, AccessFact),
    /// Which accounts this reader has.
    ReaderAccounts(String),
    /// This reader's own QOS list or default QOS.
    Reader(String, AccessFact),
    /// A fact of this reader's association with this index.
    Association(String, usize, AccessFact),
    /// Which licences exist.
    Licenses,
    /// This licence's count.
    License(String),
    /// A part of the site rule with this index.
    SiteRule(usize, SiteRuleFact),
    /// A line of the submit filter.
    Filter(super::FilterLine),
}

impl Fact {
    /// Whether it is a limit on each node of a job, or code that could be.
    pub(crate) fn may_be_per_node(&self) -> bool {
        matches!(
            self,
            Self::Filter(_)
                | Self::Qos(_, LimitFact::PerNode(_))
                | Self::Partition(_, PartitionFact::Limit(LimitFact::PerNode(_)))
                | Self::Account(_, AccessFact::Limit(LimitFact::PerNode(_)))
                | Self::Association(_, _, AccessFact::Limit(LimitFact::PerNode(_)))
        )
    }
}

/// A field of [`Settings`](crate::Settings).
#[allow(missing_docs, reason = "each variant is the field of the same name")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SettingFact {
    SelectType,
    SelectParameters,
    Shares(ShareFact),
    MaxArraySize,
    MaxArrayTasks,
    GresTypes,
}

/// A field of [`Shares`](crate::Shares).
#[allow(missing_docs, reason = "each variant is the field of the same name")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ShareFact {
    DefaultMemoryPerCpu,
    DefaultMemoryPerNode,
    DefaultMemoryPerGpu,
    DefaultCpusPerGpu,
    MaxMemoryPerCpu,
    MaxMemoryPerNode,
}

/// A fact of a [`NodeGroup`](crate::NodeGroup).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub enum NodeFact {
    /// Its hosts or count.
    Hosts,
    /// Its CPUs, or their layout.
    Cpus,
    /// Its memory.
    Memory,
    /// Its local disk.
    TmpDisk,
    /// Its features.
    Features,
    /// Its GPUs and other generic resources.
    Gres,
    /// The shards or MPS of its GPUs.
    GpuShares,
}

/// A field of [`Partition`](crate::Partition).
#[allow(missing_docs, reason = "each variant is the field of the same name")]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PartitionFact {
    /// Which nodes it holds.
    Nodes,
    State,
    DefaultTime,
    MaxTime,
    MinNodes,
    MaxNodes,
    MaxCpusPerNode,
    Shares(ShareFact),
    /// One of its own `limits`.
    Limit(LimitFact),
    AllowAccounts,
    DenyAccounts,
    AllowQos,
    DenyQos,
    AllowGroups,
    RootOnly,
    RequiresReservation,
}

/// A fact that accounts, readers and associations have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum AccessFact {
    /// The QOS that may be used.
    Qos,
    /// The default QOS.
    DefaultQos,
    /// A limit.
    Limit(LimitFact),
}

/// A field of [`Limits`](crate::Limits), with the name of the resource where it is a [`Tres`](crate::Tres).
#[allow(missing_docs, reason = "each variant is the field of the same name")]
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LimitFact {
    MaxTime,
    PerJob(String),
    MinPerJob(String),
    PerNode(String),
    PerUser(String),
    PerAccount(String),
    Group(String),
    MinutesPerJob(String),
    GroupRunningMinutes(String),
    MaxJobs,
    MaxSubmit,
    AccountJobs,
    AccountSubmit,
    GroupJobs,
    GroupSubmit,
    /// That of a [`Qos`](crate::Qos).
    LimitFactor,
}

/// A field of [`SiteRule`](crate::SiteRule).
#[allow(missing_docs, reason = "each variant is the field of the same name")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum SiteRuleFact {
    Require,
    Forbid,
    RequireGpuType,
    MaxCpusPerGpu,
    MaxMemoryPerGpu,
}

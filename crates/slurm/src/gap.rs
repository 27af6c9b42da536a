//! The third outcome, beside "holds" and "fails": what a request asks for and no verdict can vouch for.

use serde::{Serialize, ser::SerializeStruct};

use crate::{FaultKind, OptionName, Question, Span};

/// One thing that was not checked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// What is not known.
    pub subject: Unknown,
    /// The part of the request that asks for it. `None` when it is about what the request leaves out.
    pub span: Option<Span>,
}

impl Serialize for Gap {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Gap", 2)?;
        fields.serialize_field("reason", &self.subject.reason())?;
        fields.serialize_field("span", &self.span)?;
        fields.end()
    }
}

/// A fact that the database lacks, or a part of Slurm that is not modelled.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unknown {
    /// The cluster lists no partitions. No other fact of the database is then reported as missing.
    Partitions,
    /// Where a job that names no partition goes.
    DefaultPartition,
    /// Which nodes this partition has.
    PartitionNodes(String),
    /// This partition's time limit.
    TimeLimit(String),
    /// Something about the nodes that the job could get.
    Nodes(Hardware),
    /// Which nodes have this generic resource, other than GPUs.
    Gres(String),
    /// Whether a job's shards or MPS may come from several GPUs of a node.
    GpuSharing,
    /// Whether this QOS exists.
    Qos(String),
    /// The QOS of a job that names none, which this partition restricts.
    DefaultQos(String),
    /// Whether this account exists.
    Account(String),
    /// The account of a job that names none, which this partition restricts.
    DefaultAccount(String),
    /// The reader's Unix groups, which this partition restricts.
    Groups(String),
    /// How many there are of this licence.
    License(String),
    /// Whether the reservation exists, and what it holds.
    Reservation,
    /// What a submit plug-in does, where no site rule describes it.
    SubmitPlugin,
    /// What the submit filter does, where it could not be run.
    FilterSkipped,
    /// Something that the submit filter's answer depends on.
    FilterAsks(Question),
    /// Whether the components of a heterogeneous job can run together.
    HeterogeneousJob,
    /// Whether a plug-in adds the option with this long name.
    PluginOption(String),
    /// The effect of an option that can stop a job.
    Unmodelled(OptionName),
}

/// What a job can ask of nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hardware {
    /// How many there are.
    Count,
    /// Their CPUs.
    Cpus,
    /// Their sockets.
    Sockets,
    /// The cores in each socket.
    Cores,
    /// The threads in each core.
    Threads,
    /// Their memory.
    Memory,
    /// Their GPUs.
    Gpus,
    /// Their features.
    Features,
    /// Their local disk.
    Disk,
    /// Their names.
    Names,
}

impl Hardware {
    /// Its words for readers, its key in a group of nodes, and the faults that it shows.
    fn describe(self) -> (&'static str, &'static str, &'static [FaultKind]) {
        match self {
            Self::Count => {
                ("the node count", "count", &[FaultKind::NodeLimit, FaultKind::CpuLimit, FaultKind::GpuLimit])
            }
            Self::Cpus => ("the CPUs", "cpus", &[FaultKind::CpuLimit]),
            Self::Sockets => ("the sockets", "sockets", &[FaultKind::CpuLimit]),
            Self::Cores => ("the cores", "cores_per_socket", &[FaultKind::CpuLimit]),
            Self::Threads => ("the threads", "threads_per_core", &[FaultKind::CpuLimit]),
            Self::Memory => ("the memory", "memory", &[FaultKind::MemoryLimit]),
            Self::Gpus => ("the GPUs", "gpus", &[FaultKind::Gres, FaultKind::GpuLimit]),
            Self::Features => ("the features", "features", &[FaultKind::Constraint]),
            Self::Disk => ("the local disk", "tmp_disk", &[FaultKind::ResourceLimit]),
            Self::Names => ("the names of nodes", "hosts", &[FaultKind::NodeList]),
        }
    }
}

impl Unknown {
    /// One sentence for the author, in lower case and with no full stop. It may name a hidden partition.
    pub fn reason(&self) -> String {
        match self {
            Self::Partitions => "the database lists no partitions".into(),
            Self::DefaultPartition => "the job names no partition, and the database states no default".into(),
            Self::PartitionNodes(partition) => format!("the database lists no nodes for `{partition}`"),
            Self::TimeLimit(partition) => format!("the database states no time limit for `{partition}`"),
            Self::Nodes(Hardware::Count) => "the database does not say how many nodes there are".into(),
            Self::Nodes(Hardware::Names) => "the database does not name every node".into(),
            Self::Nodes(hardware) => format!("the database does not state {} of every node", hardware.describe().0),
            Self::Gres(name) => format!("the database does not say which nodes have `{name}`"),
            Self::GpuSharing => "the database does not say whether a job may have shares of several GPUs".into(),
            Self::Qos(name) => format!("the database lists no QOS, so `{name}` may not exist"),
            Self::DefaultQos(partition) => {
                format!("`{partition}` allows only some QOS, and the database states no default one")
            }
            Self::Account(name) => format!("the database does not list the account `{name}`"),
            Self::DefaultAccount(partition) => {
                format!("`{partition}` allows only some accounts, and the database states no default one")
            }
            Self::Groups(partition) => {
                format!("`{partition}` allows only some Unix groups, and the database does not state the reader's")
            }
            Self::License(name) => format!("the database does not say how many `{name}` licences there are"),
            Self::Reservation => "reservations come and go, so the database holds none".into(),
            Self::FilterSkipped => {
                "the cluster's submit filter was not applied, and may change or refuse the job".into()
            }
            Self::FilterAsks(question) => format!("the submit filter's answer depends on {}", question.describe()),
            Self::SubmitPlugin => "a submit plug-in may change or refuse the job, and no site rule describes it".into(),
            Self::HeterogeneousJob => {
                "it is not certain that the components of a heterogeneous job fit together".into()
            }
            Self::PluginOption(name) => format!("`--{name}` needs a plug-in that the database does not list"),
            Self::Unmodelled(name) => format!("`--{name}` can stop a job in ways that are not modelled"),
        }
    }

    /// A few words for readers, to follow "Not checked: ". They name nothing that could be hidden.
    pub fn brief(&self) -> &'static str {
        match self {
            Self::Partitions => "the job's resources",
            Self::DefaultPartition => "the default partition",
            Self::PartitionNodes(_) => "the nodes",
            Self::TimeLimit(_) => "the time limit",
            Self::Nodes(Hardware::Names) => "the node names",
            Self::Nodes(hardware) => hardware.describe().0,
            Self::Gres(_) | Self::GpuSharing => "the generic resources",
            Self::Qos(_) | Self::DefaultQos(_) => "the QOS",
            Self::Account(_) | Self::DefaultAccount(_) => "the account",
            Self::Groups(_) => "your access",
            Self::License(_) => "the licences",
            Self::Reservation => "the reservation",
            Self::SubmitPlugin | Self::FilterSkipped | Self::FilterAsks(_) => "the site's rules",
            Self::HeterogeneousJob => "the components together",
            Self::PluginOption(_) => "plug-in options",
            Self::Unmodelled(_) => "some options",
        }
    }

    /// The key in the cluster's file that would close the gap, if any can. `*` stands for each entry that lacks it.
    pub fn missing_fact(&self) -> Option<String> {
        Some(match self {
            Self::Partitions => "partitions".into(),
            Self::DefaultPartition => "partitions.*.default".into(),
            Self::PartitionNodes(partition) => format!("partitions.{partition}.nodes"),
            Self::TimeLimit(partition) => format!("partitions.{partition}.max_time"),
            Self::Nodes(hardware) => format!("nodes.*.{}", hardware.describe().1),
            Self::Gres(_) => "nodes.*.gres".into(),
            Self::GpuSharing => "settings.select_parameters".into(),
            Self::Qos(_) => "qos".into(),
            Self::DefaultQos(_) => "readers.*.default_qos".into(),
            Self::Account(_) => "accounts".into(),
            Self::DefaultAccount(_) => "readers.*.default_account".into(),
            Self::Groups(_) => "readers.*.groups".into(),
            Self::License(_) => "licenses".into(),
            Self::SubmitPlugin => "site.submit_filter".into(),
            Self::FilterAsks(question) => question.missing_fact()?.into(),
            Self::FilterSkipped => return None,
            Self::PluginOption(name) => format!("site.options.{name}"),
            Self::Reservation | Self::HeterogeneousJob | Self::Unmodelled(_) => return None,
        })
    }

    /// Whether a fault of this kind could go unseen because of it.
    pub fn could_hide(&self, kind: FaultKind) -> bool {
        let is_amount = kind.is_size() || kind == FaultKind::ResourceLimit;
        let is_of_nodes = is_amount || matches!(kind, FaultKind::Gres | FaultKind::Constraint | FaultKind::NodeList);
        let is_of_limits = is_amount || matches!(kind, FaultKind::TimeLimit | FaultKind::JobLimit);
        match self {
            // Of such a cluster, not even the release and the plug-ins need be known.
            Self::Partitions => !kind.is_of_text(),
            // Each leaves open where the job goes.
            Self::DefaultPartition | Self::Reservation => {
                is_of_nodes
                    || is_of_limits
                    || matches!(kind, FaultKind::Partition | FaultKind::Account | FaultKind::Qos | FaultKind::SiteRule)
            }
            Self::PartitionNodes(_) => is_of_nodes,
            Self::TimeLimit(_) => kind == FaultKind::TimeLimit,
            Self::Nodes(hardware) => hardware.describe().2.contains(&kind),
            Self::Gres(_) => matches!(kind, FaultKind::Gres | FaultKind::ResourceLimit),
            Self::GpuSharing => kind == FaultKind::ResourceLimit,
            Self::Qos(_) | Self::DefaultQos(_) => kind == FaultKind::Qos || is_of_limits,
            Self::Account(_) | Self::DefaultAccount(_) => {
                matches!(kind, FaultKind::Account | FaultKind::Qos) || is_of_limits
            }
            Self::Groups(_) => kind == FaultKind::Partition,
            Self::License(_) => kind == FaultKind::License,
            Self::SubmitPlugin | Self::FilterSkipped | Self::FilterAsks(_) => kind == FaultKind::SiteRule,
            Self::HeterogeneousJob => is_amount,
            Self::PluginOption(_) => kind == FaultKind::UnknownOption,
            Self::Unmodelled(_) => is_of_nodes || kind == FaultKind::InvalidValue,
        }
    }
}

/// Adds a gap, unless its subject is already there.
pub(crate) fn note(gaps: &mut Vec<Gap>, subject: Unknown, span: Option<&Span>) {
    /// More would tell nobody anything, and would make a script of many strange options cost their square.
    const MOST: usize = 100;
    if gaps.len() < MOST && gaps.iter().all(|gap| gap.subject != subject) {
        gaps.push(Gap { subject, span: span.cloned() });
    }
}

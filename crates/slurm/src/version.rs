//! Slurm's release numbers.

use std::{fmt, str::FromStr};

use crate::text::{ParseError, digits, serde_as_text};

/// A major release such as 24.11. Behaviour changes only between these, so the patch level is dropped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version {
    /// The year, without its century.
    pub year: u8,
    /// The month.
    pub month: u8,
}

impl Version {
    /// The newest release that is modelled, and the one assumed when a cluster's is unknown.
    pub const NEWEST: Self = Self::new(26, 5);

    /// The release of that year and month.
    pub const fn new(year: u8, month: u8) -> Self {
        Self { year, month }
    }
}

impl FromStr for Version {
    type Err = ParseError;

    /// Reads `24.11`, `24.11.5` and `23.02.7-1`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let mut parts = text.trim().split(['.', '-']).map(|part| u8::try_from(digits(part)?).ok());
        match (parts.next().flatten(), parts.next().flatten()) {
            (Some(year), Some(month)) => Ok(Self { year, month }),
            _ => Err(ParseError(format!("`{text}` is not a Slurm version; write it like `24.11` or `24.11.5`"))),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{:02}", self.year, self.month)
    }
}

serde_as_text!(Version, |version| version.to_string());

/// The releases in which behaviour changed.
pub(crate) mod since {
    use super::Version;

    /// `--ntasks-per-node` no longer sets a task count in `sbatch`, `--nodelist` may offer more nodes than `--nodes`
    /// takes, and a node's CPUs count only in whole tasks.
    pub(crate) const LATE_TASK_COUNT: Version = Version::new(23, 2);
    /// `--nodes=1,2,4` is read.
    pub(crate) const NODE_COUNT_LISTS: Version = Version::new(23, 2);
    /// A count of nodes in `--constraint` needs brackets, unless its feature is the only one.
    pub(crate) const COUNTS_IN_BRACKETS: Version = Version::new(23, 2);
    /// Allowing or denying an account covers the accounts below it.
    pub(crate) const ACCOUNT_TREES: Version = Version::new(23, 2);
    /// `gpu=2` is read, and the optional prefix is `gres/` and no longer `gres:`.
    pub(crate) const SLASH_IN_GRES: Version = Version::new(23, 11);
    /// `--cpus-per-gpu` counts towards the CPUs that a job is submitted with, and bounds the tasks on a node.
    pub(crate) const CPUS_FOLLOW_GPUS: Version = Version::new(24, 5);
    /// Memory above `MaxMemPerCPU` raises the CPUs of each task, and not only those of the node.
    pub(crate) const MEMORY_RAISES_TASKS: Version = Version::new(24, 11);
    /// A partition that is down also queues jobs that none of its nodes could hold.
    pub(crate) const DOWN_QUEUES_ALL: Version = Version::new(24, 11);
    /// `--exclusive=user` can have a node with more CPUs than `MaxCPUsPerNode`.
    pub(crate) const USER_NODES_CAPPED: Version = Version::new(24, 5);
    /// `--qos` takes a list.
    pub(crate) const QOS_LISTS: Version = Version::new(24, 11);
    /// `--gpus-per-task` takes a list of types again, as it did before [`SLASH_IN_GRES`].
    pub(crate) const GPUS_PER_TASK_LISTS: Version = Version::new(25, 5);
    /// Despite [`NODES_ALWAYS_TESTED`], a job with more CPUs than its partition has is left to wait.
    pub(crate) const EXCESS_CPUS_WAIT: Version = Version::new(25, 5);
    /// So is one with more nodes.
    pub(crate) const EXCESS_NODES_WAIT: Version = Version::new(25, 11);
    /// `--sockets-per-node` and `--cores-per-socket` also set `--hint` aside.
    pub(crate) const LAYOUT_BEATS_HINT: Version = Version::new(25, 11);
    /// A job that must wait for a partition's limit is still refused if no nodes could hold it.
    pub(crate) const NODES_ALWAYS_TESTED: Version = Version::new(24, 11);
}

//! Partitions.

use serde::{Deserialize, Serialize};

use crate::{BillingWeights, Count, Duration, Limits, Rates, SelectParameters, Shares};

/// One partition. Its nodes are the groups that name it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Partition {
    /// What `--partition` takes.
    pub name: String,
    /// Whether jobs that name no partition go here. There is no default only when every partition says `Some(false)`.
    pub default: Option<bool>,
    /// Usable, but never offered in a message.
    pub hidden: bool,
    /// Whether it is known to have no nodes. Otherwise, if no group names it, its nodes are unknown.
    pub is_empty: bool,
    /// `State`.
    pub state: Option<PartitionState>,
    /// `DefaultTime`.
    pub default_time: Option<Duration>,
    /// `MaxTime`.
    pub max_time: Option<Duration>,
    /// `MinNodes`.
    pub min_nodes: Option<u64>,
    /// `MaxNodes`.
    pub max_nodes: Option<Count>,
    /// `MaxCPUsPerNode`.
    pub max_cpus_per_node: Option<Count>,
    /// `MaxCPUsPerSocket`.
    pub max_cpus_per_socket: Option<Count>,
    /// Its own defaults and maxima for memory and CPUs.
    pub shares: Shares,
    /// Whether every job gets whole nodes (`OverSubscribe=EXCLUSIVE`).
    pub exclusive: Option<bool>,
    /// Its own `SelectTypeParameters`.
    pub select_parameters: Option<SelectParameters>,
    /// The QOS whose limits apply to every job here.
    pub qos: Option<String>,
    /// Limits that are stated for the partition itself. A job over them is refused, whatever its QOS allows.
    pub limits: Limits,
    /// `AllowAccounts`; `None` for `ALL`.
    pub allow_accounts: Option<Vec<String>>,
    /// `DenyAccounts`.
    pub deny_accounts: Vec<String>,
    /// `AllowQos`; `None` for `ALL`.
    pub allow_qos: Option<Vec<String>>,
    /// `DenyQos`.
    pub deny_qos: Vec<String>,
    /// `AllowGroups`; `None` for `ALL`.
    pub allow_groups: Option<Vec<String>>,
    /// `RootOnly`.
    pub root_only: bool,
    /// `ReqResv`: jobs need `--reservation`.
    pub requires_reservation: bool,
    /// `TRESBillingWeights`.
    pub billing: Option<BillingWeights>,
    /// What the centre charges, where that is not what the weights say.
    pub rates: Option<Rates>,
    /// On what terms the centre offers it.
    pub terms: Terms,
}

/// What the centre says of using a partition or a QOS. It changes no verdict, only what is offered first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Terms {
    /// Users must ask for access.
    pub needs_approval: bool,
    /// It is for one group of users.
    pub is_private: bool,
    /// Its jobs can be stopped for others.
    pub is_preemptible: bool,
}

impl Terms {
    /// Whether it is not open to everyone.
    pub fn is_restricted(self) -> bool {
        self.needs_approval || self.is_private
    }

    /// What a reader must be told with the offer of it, to follow "which".
    pub fn caveat(self) -> Option<&'static str> {
        let caveats = [
            (self.needs_approval, "needs approval"),
            (self.is_private, "is private"),
            (self.is_preemptible, "can be preempted"),
        ];
        caveats.into_iter().find_map(|(applies, caveat)| applies.then_some(caveat))
    }
}

impl Partition {
    /// A key by which the partitions that anyone can use, undisturbed, come first.
    pub(crate) fn openness(&self) -> impl Ord + use<> {
        let is_for_some = self.allow_accounts.is_some() || self.allow_groups.is_some();
        (self.terms.is_restricted(), self.terms.is_preemptible, is_for_some, self.allow_qos.is_some())
    }
}

/// Whether a partition takes and starts jobs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PartitionState {
    /// Takes and starts them.
    Up,
    /// Takes them, and starts none.
    Down,
    /// Takes no more.
    Drain,
    /// Neither takes nor starts them.
    Inactive,
}

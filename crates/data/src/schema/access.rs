//! Partitions, QOS, accounts and readers: who may run what, and where.

use base::diagnostic::Diagnostic;
use base::yaml::{FromYaml, Node};
use serde::Serialize;
use slurm::{Count, Duration, HostList, PartitionState};

use super::{Billing, Limits, Ownership, Rates, Shares, Url, section, words};

section! {
    /// A partition. Its limits may be stated here, or in the QOS that `qos` names.
    pub struct Partition {
        /// What it is for.
        description: String,
        /// Its hosts, the names of hand-written node groups, or `ALL`. `[]` says that it has none.
        nodes: HostList,
        /// Whether jobs that name no partition go here.
        default: bool,
        /// Examples are checked against it, but it appears nowhere in the site; nor do nodes that only it holds.
        hidden: bool,
        /// Written by an import whose input does not say whether it is hidden. Nothing is published until `hidden` does.
        may_be_hidden: bool,
        /// `State`.
        state: PartitionState,
        /// The time limit of a job that asks for none.
        default_time: Duration,
        /// The fewest nodes for one job.
        min_nodes: u32,
        /// The most nodes for one job.
        max_nodes: Count,
        /// `MaxCPUsPerNode`.
        max_cpus_per_node: Count,
        /// `MaxCPUsPerSocket`.
        max_cpus_per_socket: Count,
        /// Whether every job gets whole nodes.
        exclusive: bool,
        /// The words of its own `SelectTypeParameters`.
        select_parameters: Vec<String>,
        /// The QOS whose limits apply to every job here.
        qos: String,
        /// The only accounts that may use it.
        allow_accounts: Vec<String>,
        /// Accounts that may not.
        deny_accounts: Vec<String>,
        /// The only QOS with which it may be used.
        allow_qos: Vec<String>,
        /// QOS with which it may not.
        deny_qos: Vec<String>,
        /// The only Unix groups that may use it.
        allow_groups: Vec<String>,
        /// `RootOnly`.
        root_only: bool,
        /// `ReqResv`: jobs need `--reservation`.
        requires_reservation: bool,
        /// Whether it is for everyone or for one group. A private partition is still shown, unlike a hidden one.
        ownership: Ownership,
        /// Whose it is. Naming an owner makes it private.
        owner: String,
        /// `TRESBillingWeights`.
        billing: Billing,
        /// What the centre charges. Readers are told this, and not what `billing` comes to.
        rates: Rates,
        ..preemption: Preemption,
        ..limits: Limits,
        ..shares: Shares,
        ..approval: Approval,
    }
}

words!(PartitionState);

section! {
    /// Whether running jobs can be stopped to make room for others.
    pub struct Preemption {
        /// Whether they can. The default is `true` where a mode is given.
        preemptible: bool,
        /// What then becomes of them (`PreemptMode`).
        preempt_mode: PreemptMode,
    }
}

impl Preemption {
    /// Whether jobs can be stopped for others.
    pub fn applies(&self) -> Option<bool> {
        self.preemptible.or(self.preempt_mode.map(|_| true))
    }
}

/// What becomes of a job that is preempted.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PreemptMode {
    /// It is cancelled.
    Cancel,
    /// It goes back into the queue if it may be requeued, and is cancelled otherwise.
    Requeue,
    /// It is paused until the other job ends.
    Suspend,
}

words!(PreemptMode { Cancel = "cancel", Requeue = "requeue", Suspend = "suspend" });

section! {
    /// Whether users must ask for access, and how.
    pub struct Approval {
        /// Whether they must ask first. The default is `true` where a note or an address is given.
        approval: bool,
        /// How to ask.
        approval_note: String,
        /// Where to ask.
        approval_url: Url,
    }
}

impl Approval {
    /// Whether users must ask first.
    pub fn is_needed(&self) -> Option<bool> {
        self.approval.or((self.approval_note.is_some() || self.approval_url.is_some()).then_some(true))
    }
}

section! {
    /// A quality of service.
    pub struct Qos {
        /// What it is for.
        description: String,
        /// Examples are checked against it, but its name appears nowhere in the site.
        hidden: bool,
        /// `Flags` as Slurm spells them, such as `DenyOnLimit`.
        flags: Vec<String>,
        /// `Priority`.
        priority: u32,
        /// `UsageFactor`, which multiplies the charge.
        usage_factor: f64,
        /// `LimitFactor`, which multiplies the `per_job` and `group` limits of accounts, and of readers' uses of them.
        limit_factor: f64,
        ..preemption: Preemption,
        ..limits: Limits,
        ..approval: Approval,
    }
}

section! {
    /// An account. The users and accounts below it inherit its QOS and limits, unless they set their own.
    pub struct Account {
        /// Whose it is.
        description: String,
        /// Examples are checked against it, but its name appears nowhere in the site.
        hidden: bool,
        /// The account above it.
        parent: String,
        /// The QOS that its users may ask for.
        qos: Vec<String>,
        /// The QOS of a job that asks for none.
        default_qos: String,
        ..limits: Limits,
    }
}

section! {
    /// A kind of user.
    pub struct Reader {
        /// Who they are.
        description: String,
        /// The accounts that they may use.
        accounts: Vec<Association>,
        /// The account of a job that asks for none.
        default_account: String,
        /// The QOS that they may ask for, with any account that does not say.
        qos: Vec<String>,
        /// The QOS of a job that asks for none, with any account that does not say.
        default_qos: String,
        /// Their Unix groups.
        groups: Vec<String>,
    }
}

section! {
    /// A reader's use of one account. The account's name alone will do.
    pub struct Association or account_alone {
        /// The account.
        account: String,
        /// The one partition that this holds for, if it is so tied.
        partition: String,
        /// The QOS that they may ask for with it.
        qos: Vec<String>,
        /// The QOS of a job that asks for none.
        default_qos: String,
        ..limits: Limits,
    }
}

fn account_alone(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Association> {
    Some(Association { account: String::from_yaml(node, diagnostics), ..Association::default() })
}

impl Partition {
    /// Whether it is for one group.
    pub fn is_private(&self) -> bool {
        self.ownership.map_or(self.owner.is_some(), |ownership| ownership == Ownership::Private)
    }

    /// Whether Slurm may hide it, and nobody has said whether it does.
    pub fn is_perhaps_hidden(&self) -> bool {
        self.may_be_hidden == Some(true) && self.hidden.is_none()
    }
}

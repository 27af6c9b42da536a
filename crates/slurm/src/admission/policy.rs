//! The limits of QOS and associations, and which of them holds where several are set.

use std::sync::LazyLock;

use super::{
    access::over_time,
    identity::{Identity, enforced, holds},
    shape::{CPU_OPTIONS, MEMORY_OPTIONS, NODE_OPTIONS, Shape},
};
use crate::{
    AccessFact, Cluster, Count, Duration, Fact, FaultKind, Finding, LimitFact, Limits, OptionName as Opt, Partition,
    PartitionFact, Tres, options::GPU_OPTIONS, text::plural,
};

/// Who set a limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner<'a> {
    /// A partition. Its limits hold beside the others, and set none of them aside.
    Partition(&'a str),
    /// A QOS, and the partition that imposes it unless it is the job's own.
    Qos(&'a str, Option<&'a str>),
    /// A reader's association: the reader, its index and the account.
    Association(&'a str, usize, &'a str),
    Account(&'a str),
}

impl Owner<'_> {
    pub(crate) fn fact(self, limit: LimitFact) -> Fact {
        match self {
            Self::Partition(name) => Fact::Partition(name.into(), PartitionFact::Limit(limit)),
            Self::Qos(name, _) => Fact::Qos(name.into(), limit),
            Self::Association(reader, index, _) => Fact::Association(reader.into(), index, AccessFact::Limit(limit)),
            Self::Account(name) => Fact::Account(name.into(), AccessFact::Limit(limit)),
        }
    }

    /// Its name for a reader, who knows the partition and not the QOS behind it.
    pub(crate) fn describe(self) -> String {
        match self {
            Self::Partition(partition) | Self::Qos(_, Some(partition)) => format!("`{partition}`"),
            Self::Qos(name, None) => format!("QOS `{name}`"),
            Self::Association(_, _, account) | Self::Account(account) => format!("account `{account}`"),
        }
    }

    fn is_qos(self) -> bool {
        matches!(self, Self::Qos(..))
    }
}

/// One of the ways in which [`Limits`] bounds resources.
pub(crate) struct Scope {
    amounts: fn(&Limits) -> &Tres,
    pub fact: fn(String) -> LimitFact,
    words: &'static str,
    /// Every account up the tree applies its own, where otherwise the nearest wins.
    is_shared: bool,
    /// A QOS's `LimitFactor` multiplies those of accounts and associations.
    is_factored: bool,
}

const fn scope(
    amounts: fn(&Limits) -> &Tres,
    fact: fn(String) -> LimitFact,
    words: &'static str,
    is_shared: bool,
) -> Scope {
    Scope { amounts, fact, words, is_shared, is_factored: false }
}

const fn factored(scope: Scope) -> Scope {
    Scope { is_factored: true, ..scope }
}

pub(crate) const MINIMUM: Scope = scope(|limits| &limits.min_per_job, LimitFact::MinPerJob, "per job", false);
pub(crate) const PER_USER: Scope = scope(|limits| &limits.per_user, LimitFact::PerUser, "per user", false);
pub(crate) const PER_ACCOUNT: Scope = scope(|limits| &limits.per_account, LimitFact::PerAccount, "per account", false);
pub(crate) const GROUP: Scope = factored(scope(|limits| &limits.group, LimitFact::Group, "over all its jobs", true));
const PER_NODE: Scope = scope(|limits| &limits.per_node, LimitFact::PerNode, "per node", false);
const TOTALS: [Scope; 4] =
    [factored(scope(|limits| &limits.per_job, LimitFact::PerJob, "per job", false)), PER_USER, PER_ACCOUNT, GROUP];
const RUNNING_MINUTES: Scope =
    scope(|limits| &limits.group_running_minutes, LimitFact::GroupRunningMinutes, "over all its jobs", true);
const MINUTES: [Scope; 2] =
    [scope(|limits| &limits.minutes_per_job, LimitFact::MinutesPerJob, "per job", false), RUNNING_MINUTES];

/// The amounts that a job uses, by the names of [`Tres`].
#[derive(Clone, Debug, Default)]
pub(crate) struct Usage<'a> {
    pub cpus: u64,
    /// In MiB, when it is known.
    pub memory: Option<u64>,
    pub nodes: u64,
    pub billing: u64,
    /// Name, type and count.
    pub gres: Vec<(&'a str, Option<&'a str>, u64)>,
    pub licenses: Vec<(&'a str, u64)>,
}

impl Usage<'_> {
    pub(crate) fn get(&self, tres: &str) -> Option<u64> {
        let sum = |counts: &mut dyn Iterator<Item = u64>| Some(counts.fold(0, u64::saturating_add));
        match tres.split_once('/').unwrap_or((tres, "")) {
            ("cpu", _) => Some(self.cpus),
            ("mem", _) => self.memory,
            ("node", _) => Some(self.nodes),
            ("billing", _) => Some(self.billing),
            ("license", name) => sum(&mut self.licenses.iter().filter(|own| own.0 == name).map(|own| own.1)),
            ("gres", wanted) => {
                let (name, kind) = wanted.split_once(':').map_or((wanted, None), |(name, kind)| (name, Some(kind)));
                let is_kind =
                    |own: Option<&str>| kind.is_none_or(|kind| own.is_some_and(|own| own.eq_ignore_ascii_case(kind)));
                // Requests and nodes must agree in letter case, but accounting ignores it.
                let is_wanted = |own: &str, kind| own.eq_ignore_ascii_case(name) && is_kind(kind);
                sum(&mut self.gres.iter().filter(|own| is_wanted(own.0, own.1)).map(|own| own.2))
            }
            _ => None,
        }
    }
}

impl std::iter::Sum for Usage<'_> {
    fn sum<I: Iterator<Item = Self>>(all: I) -> Self {
        let add = |mut sum: Self, other: Self| {
            sum.cpus = sum.cpus.saturating_add(other.cpus);
            sum.memory = sum.memory.into_iter().chain(other.memory).reduce(u64::saturating_add);
            sum.nodes = sum.nodes.saturating_add(other.nodes);
            sum.billing = sum.billing.saturating_add(other.billing);
            sum.gres.extend(other.gres);
            sum.licenses.extend(other.licenses);
            sum
        };
        all.fold(Self::default(), add)
    }
}

/// A `LimitFactor`.
#[derive(Clone, Copy, Debug)]
struct Factor<'a> {
    qos: Owner<'a>,
    value: f64,
    /// Slurm counts the nodes that a job may have by the factor of the QOS that takes precedence alone.
    raises_nodes: bool,
}

impl Factor<'_> {
    fn apply(self, tres: &str, limit: u64) -> u64 {
        let product = (limit as f64 * self.value) as u64;
        if tres == "node" && !self.raises_nodes { product.min(limit) } else { product }
    }
}

/// The limits on one job, from those that win to those that yield.
#[derive(Clone, Debug, Default)]
pub(crate) struct Policy<'a> {
    own: Option<(Owner<'a>, &'a Limits)>,
    layers: Vec<(Owner<'a>, &'a Limits)>,
    tracked: Option<&'a [String]>,
    factor: Option<Factor<'a>>,
    /// Whether a job over a limit is refused, and not left in the queue.
    pub refuses: bool,
}

impl<'a> Policy<'a> {
    pub(crate) fn new(cluster: &'a Cluster, partition: &'a Partition, identity: &Identity<'a>) -> Self {
        static NO_LIMITS: LazyLock<Limits> = LazyLock::new(Limits::default);
        let own = (partition.limits != *NO_LIMITS).then_some((Owner::Partition(&partition.name), &partition.limits));
        if !enforced(cluster).limits {
            return Self { own, refuses: true, ..Self::default() };
        }
        let imposed = partition.qos.as_deref().and_then(|name| cluster.find_qos(name));
        let mut qos = [imposed.map(|qos| (qos, Some(partition.name.as_str()))), identity.qos.map(|qos| (qos, None))];
        if identity.has_flag("OverPartQOS") {
            qos.reverse();
        }
        let qos = qos.into_iter().flatten();
        let mut layers: Vec<_> =
            qos.clone().map(|(qos, partition)| (Owner::Qos(&qos.name, partition), &qos.limits)).collect();
        let reader = &identity.reader.name;
        layers.extend(
            identity.association.map(|(index, own)| (Owner::Association(reader, index, &own.account), &own.limits)),
        );
        layers.extend(identity.lineage.iter().map(|account| (Owner::Account(&account.name), &account.limits)));
        let factor = qos.clone().enumerate().find_map(|(rank, (qos, partition))| {
            Some(Factor { qos: Owner::Qos(&qos.name, partition), value: qos.limit_factor?, raises_nodes: rank == 0 })
        });
        let refuses = qos.into_iter().any(|(qos, _)| qos.has_flag("DenyOnLimit"));
        Self {
            own,
            layers,
            tracked: cluster.settings.tracked_tres.as_deref(),
            factor: factor.filter(|factor| factor.value > 0.0),
            refuses: refuses || own.is_some(),
        }
    }

    fn factor_on(&self, scope: &Scope, owner: Owner) -> Option<Factor<'a>> {
        self.factor.filter(|_| scope.is_factored && matches!(owner, Owner::Association(..) | Owner::Account(_)))
    }

    /// The limits in force in one scope: owner, resource and amount.
    pub(crate) fn in_force(&self, scope: &Scope) -> impl Iterator<Item = (Owner<'a>, &'a str, u64)> {
        let (amounts, is_shared) = (scope.amounts, scope.is_shared);
        let own = self.own.into_iter().flat_map(move |(owner, limits)| {
            amounts(limits).0.iter().filter_map(move |(name, count)| Some((owner, name.as_str(), count.get()?)))
        });
        own.chain(self.layers.iter().enumerate().flat_map(move |(index, &(owner, limits))| {
            let factor = self.factor_on(scope, owner);
            amounts(limits).0.iter().filter_map(move |(name, count)| {
                let overrides = |(earlier, limits): &(Owner, &Limits)| {
                    (!is_shared || earlier.is_qos()) && amounts(limits).get(name).is_some()
                };
                let is_tracked = !name.contains('/') || self.tracked.is_none_or(|tracked| holds(tracked, name));
                let amount = count.get().filter(|_| is_tracked && !self.layers[..index].iter().any(overrides))?;
                Some((owner, name.as_str(), factor.map_or(amount, |factor| factor.apply(name, amount))))
            })
        }))
    }

    /// Whether the job counts towards an owner's limits, even those that others set aside for it.
    pub(super) fn is_under(&self, owner: Owner) -> bool {
        self.own.iter().chain(&self.layers).any(|(own, _)| match (*own, owner) {
            (Owner::Qos(own, _), Owner::Qos(name, _)) => own == name,
            (own, owner) => own == owner,
        })
    }

    pub(super) fn limits_memory(&self) -> bool {
        TOTALS.iter().flat_map(|scope| self.in_force(scope)).any(|(_, name, _)| name == "mem")
    }

    pub(super) fn limits_running_minutes(&self) -> bool {
        self.in_force(&RUNNING_MINUTES).next().is_some()
    }

    /// The types of GPU that have a ceiling of their own.
    pub(crate) fn capped_gpu_types(&self) -> impl Iterator<Item = &'a str> {
        let limits = TOTALS.iter().chain([&PER_NODE]).flat_map(|scope| self.in_force(scope));
        limits.filter_map(|(_, name, _)| name.strip_prefix("gres/gpu:"))
    }

    pub(super) fn max_time(&self) -> Option<(Owner<'a>, Duration)> {
        let set = |&(owner, limits): &(Owner<'a>, &Limits)| {
            Some((owner, limits.max_time.filter(|time| *time != Duration::UNLIMITED)?))
        };
        self.own.iter().filter_map(set).chain(self.layers.iter().find_map(set)).min_by_key(|(_, time)| *time)
    }

    /// The time that the limits give a job which has none from its options or its partition.
    pub(super) fn implied_time(&self, usage: &Usage) -> Option<Duration> {
        let minutes =
            |(_, name, most): (Owner, &str, u64)| most.checked_div(usage.get(name)?).map(Duration::from_minutes);
        let by_minutes =
            MINUTES.iter().flat_map(|scope| self.in_force(scope)).filter_map(minutes).filter(|_| self.refuses);
        by_minutes.chain(self.max_time().map(|(_, time)| time)).min()
    }

    /// The most nodes that any limit allows.
    pub(super) fn max_nodes(&self) -> Option<u64> {
        TOTALS
            .iter()
            .flat_map(|scope| self.in_force(scope))
            .filter(|limit| limit.1 == "node")
            .map(|limit| limit.2)
            .min()
    }

    /// The limit that allows exactly this many nodes.
    pub(super) fn node_limit(&self, nodes: u64) -> Option<Fact> {
        TOTALS.iter().find_map(|scope| {
            let (owner, name, _) = self.in_force(scope).find(|limit| (limit.1, limit.2) == ("node", nodes))?;
            Some(owner.fact((scope.fact)(name.into())))
        })
    }

    /// The most jobs that one user may have queued, or else running.
    pub(crate) fn max_jobs(&self, queued: bool) -> Option<(Owner<'a>, LimitFact, u64)> {
        if self.own.is_none() && self.layers.is_empty() {
            return None;
        }
        self.job_limits(queued).into_iter().min_by_key(|limit| limit.2)
    }

    /// Each limit on the number of queued, or else running, jobs: the user's, the account's and the whole group's.
    pub(crate) fn job_limits(&self, queued: bool) -> Vec<(Owner<'a>, LimitFact, u64)> {
        type Field = (fn(&Limits) -> Option<Count>, LimitFact);
        let [user, account, group]: [Field; 3] = match queued {
            true => [
                (|l| l.max_submit, LimitFact::MaxSubmit),
                (|l| l.account_submit, LimitFact::AccountSubmit),
                (|l| l.group_submit, LimitFact::GroupSubmit),
            ],
            false => [
                (|l| l.max_jobs, LimitFact::MaxJobs),
                (|l| l.account_jobs, LimitFact::AccountJobs),
                (|l| l.group_jobs, LimitFact::GroupJobs),
            ],
        };
        let first = |(field, fact): Field| {
            self.layers.iter().find_map(|(owner, limits)| Some((*owner, fact.clone(), field(limits)?.get()?)))
        };
        let own = self.own.into_iter().flat_map(|(owner, limits)| {
            [&user, &account, &group].map(|(field, fact)| Some((owner, fact.clone(), field(limits)?.get()?)))
        });
        let own: Vec<_> = own.flatten().collect();
        let account = first(account);
        // A QOS's limit for the account also sets the association's own aside.
        let user = first(user).filter(|(owner, ..)| owner.is_qos() || account.is_none());
        own.into_iter().chain([user, account, first(group)].into_iter().flatten()).collect()
    }

    /// A finding that cites a limit, and the factor that has changed it.
    fn breach(&self, kind: FaultKind, scope: &Scope, owner: Owner, name: &str, message: String) -> Finding {
        let mut finding = Finding::rejected(kind, message).citing([owner.fact((scope.fact)(name.into()))]);
        if let Some(Factor { qos, value, .. }) = self.factor_on(scope, owner) {
            finding.message += &format!(" with {}, whose limit factor is {value}", qos.describe());
            finding.facts.push(qos.fact(LimitFact::LimitFactor));
        }
        finding
    }

    /// The limits of one scope that are below what `used` gives for their owner and resource.
    fn excesses(
        &self,
        shape: &Shape,
        scope: &Scope,
        used: impl Fn(Owner, &str) -> Option<u64>,
    ) -> impl Iterator<Item = Finding> {
        self.in_force(scope).filter_map(move |(owner, name, most)| {
            let used = used(owner, name).filter(|used| *used > most)?;
            let [needed, allowed] = amounts(name, [used, most]);
            let message = format!("the job needs {needed}, but {} allows {allowed} {}", owner.describe(), scope.words);
            let (kind, options) = resource(name);
            Some(shape.component.blame(self.breach(kind, scope, owner, name, message).over(used, most), options))
        })
    }

    /// The limits on several jobs together that are broken, where `total` gives the usage that counts towards each.
    pub(super) fn shared_breaches<'u>(
        &self,
        shape: &Shape,
        total: impl Fn(Owner, &LimitFact) -> Usage<'u>,
    ) -> Vec<Finding> {
        let mut findings = Vec::new();
        for scope in [&PER_USER, &PER_ACCOUNT, &GROUP] {
            findings
                .extend(self.excesses(shape, scope, |owner, name| total(owner, &(scope.fact)(name.into())).get(name)));
        }
        findings
    }

    /// The limits that a job with this usage breaks.
    pub(super) fn breaches(&self, shape: &Shape, usage: &Usage, time: Option<Duration>) -> Vec<Finding> {
        let mut findings = Vec::new();
        let breach = |kind, scope: &Scope, owner: Owner, name: &str, message: String| {
            shape.component.blame(self.breach(kind, scope, owner, name, message), resource(name).1)
        };
        for (scope, nodes) in TOTALS.iter().map(|scope| (scope, 1)).chain([(&PER_NODE, usage.nodes.max(1))]) {
            findings.extend(self.excesses(shape, scope, |_, name| Some(usage.get(name)? / nodes)));
        }
        for scope in &MINUTES {
            for (owner, name, most) in self.in_force(scope) {
                let Some((time, used)) = time.zip(usage.get(name).filter(|used| *used > 0)) else { continue };
                let longest = Duration::from_minutes(most / used);
                if time > longest {
                    let ([used, _], who) = (amounts(name, [used; 2]), owner.describe());
                    let message = format!("with {used}, {who} allows {longest}, but the job asks for {time}");
                    findings.push(over_time(breach(FaultKind::TimeLimit, scope, owner, name, message), time, longest));
                }
            }
        }
        for (owner, name, least) in self.in_force(&MINIMUM) {
            // Placeholders elsewhere cannot turn a job without GPUs into one with them.
            let may_grow =
                shape.vague && (shape.fragment || !name.starts_with("gres/gpu") || shape.component.asks_for_gpus());
            let Some(used) = usage.get(name).filter(|used| *used < least && !may_grow) else { continue };
            let [asked, demanded] = amounts(name, [used, least]);
            let asked = if used == 0 { "none".into() } else { asked };
            let message =
                format!("{} demands at least {demanded} per job, but this one asks for {asked}", owner.describe());
            let help =
                name.strip_prefix("gres/").filter(|_| used == 0).map(|gres| format!("add `--gres={gres}:{least}`"));
            findings.push(Finding { help, ..breach(FaultKind::Minimum, &MINIMUM, owner, name, message) });
        }
        findings
    }
}

/// The kind of fault that too much of a resource is, and the options that ask for it.
fn resource(tres: &str) -> (FaultKind, &'static [Opt]) {
    match tres.split(':').next().unwrap_or(tres) {
        "cpu" => (FaultKind::CpuLimit, CPU_OPTIONS),
        "mem" => (FaultKind::MemoryLimit, MEMORY_OPTIONS),
        "node" => (FaultKind::NodeLimit, NODE_OPTIONS),
        "gres/gpu" => (FaultKind::GpuLimit, GPU_OPTIONS),
        name if name.starts_with("license/") => (FaultKind::License, &[Opt::Licenses]),
        _ => (FaultKind::ResourceLimit, &[Opt::Gres]),
    }
}

/// Two amounts of one resource: "4 CPUs", "64 GiB of memory", "2 h100 GPUs".
fn amounts(tres: &str, counts: [u64; 2]) -> [String; 2] {
    let noun = match (tres, tres.strip_prefix("gres/gpu:")) {
        ("mem", _) => return sizes(counts).map(|size| format!("{size} of memory")),
        ("cpu", _) => "CPU".into(),
        ("node", _) => "node".into(),
        ("billing", _) => "billing unit".into(),
        ("gres/gpu", _) => "GPU".into(),
        (_, Some(kind)) => format!("{kind} GPU"),
        _ => return counts.map(|count| format!("{count} of `{tres}`")),
    };
    counts.map(|count| plural(count, &noun))
}

/// Two sizes in one unit, and exact, since rounding can make a request look equal to the limit that it breaks.
pub(super) fn sizes(mib: [u64; 2]) -> [String; 2] {
    let is_round = mib.iter().all(|mib| mib.is_multiple_of(1024));
    mib.map(|mib| if is_round { format!("{} GiB", mib / 1024) } else { format!("{mib} MiB") })
}

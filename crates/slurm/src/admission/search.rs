//! Decides which partitions, accounts and QOS to try, and makes one result of the trials.

use std::{cell::LazyCell, collections::BTreeSet};

use super::{
    Judge, access,
    identity::{Identity, Pick, is_known_account},
    names::suggest,
    policy::Policy,
    roll::Roll,
    shape::Shape,
    site,
    trial::{self, Groups, Outcome, Stage, Trial},
};
use crate::{
    Cluster, Duration, EnforcePartLimits, Fact, FaultKind, Finding, Job, OptionName as Opt, Partition, Qos, Reader,
    Verdict, behaviour::Behaviour,
};

/// How many accounts that a partition refuses are tried all the same, to find the one that comes closest.
const MOST_REFUSED: usize = 20;

/// The flags by which a QOS sets a partition's own limits aside.
const LIFTING_FLAGS: [&str; 3] = ["PartitionMaxNodes", "PartitionMinNodes", "PartitionTimeLimit"];

/// One component, as one reader would submit it.
#[derive(Clone, Copy)]
pub(crate) struct Search<'a> {
    pub cluster: &'a Cluster,
    pub reader: &'a Reader,
    pub shape: &'a Shape<'a>,
    pub account: Pick<'a>,
    pub qos: Pick<'a>,
    /// Whether an open account may also be one that the cluster does not list for the reader.
    pub any_account: bool,
    /// A partition whose groups have already been found.
    pub known: Option<(&'a str, &'a Groups<'a>)>,
}

impl<'a> Search<'a> {
    pub(super) fn new(Judge { cluster, reader, known }: Judge<'a>, shape: &'a Shape<'a>, in_page: bool) -> Self {
        let account = match Pick::of(shape, Opt::Account) {
            Pick::Named(name) if in_page && !is_known_account(cluster, name) => Pick::Open,
            pick => pick,
        };
        Self { cluster, reader, shape, account, qos: Pick::of(shape, Opt::Qos), any_account: !shape.is_probe, known }
    }

    pub(super) fn run(self) -> Outcome {
        match self.qos {
            Pick::Named(list) if list.contains(',') && self.shape.version.has(Behaviour::QosLists) => {
                // Each must pass at submission, and then any one can start the job.
                let outcomes = list.split(',').map(|name| Self { qos: Pick::Named(name), ..self }.in_partitions());
                let (mut refused, others): (Vec<_>, Vec<_>) =
                    outcomes.partition(|outcome| outcome.verdict() == Verdict::Rejected);
                refused.pop().unwrap_or_else(|| best(others))
            }
            _ => self.in_partitions(),
        }
    }

    fn in_partitions(self) -> Outcome {
        let (cluster, shape) = (self.cluster, self.shape);
        let unlisted = |name: &str| Partition { name: name.into(), ..Partition::default() };
        let routed = || {
            let (mut identity, _) = Identity::new(&Roll::new(cluster, self.reader, false), "", self.account, shape);
            identity.choose_qos(cluster, self.qos, shape);
            cluster.site.routing.iter().find(|route| site::applies(&route.when, shape, &identity, shape.time))
        };
        let is_routed_blind =
            !cluster.site.routing.is_empty() && (shape.vague || shape.is_open(Opt::Time) || self.account == Pick::Open);
        let names: Vec<&str> = match Pick::of(shape, Opt::Partition) {
            Pick::Named(list) => list.split(',').filter(|name| !name.is_empty()).collect(),
            Pick::Default if shape.component.get(Opt::Reservation).is_none() && !is_routed_blind => match routed() {
                Some(route) => route.partitions.iter().map(String::as_str).collect(),
                None => cluster.default_partition().map(|partition| partition.name.as_str()).into_iter().collect(),
            },
            _ if cluster.partitions.is_empty() => Vec::new(),
            _ => return self.anywhere(),
        };
        let has_no_default = !cluster.partitions.is_empty()
            && cluster.partitions.iter().all(|partition| partition.default == Some(false));
        if names.is_empty() && has_no_default {
            let finding = Finding::rejected(
                FaultKind::Partition,
                "this cluster has no default partition, so the job must name one",
            );
            return Outcome::refused([finding.citing([Fact::Partitions])]);
        } else if names.is_empty() || cluster.partitions.is_empty() {
            return self.in_partition(&unlisted(names.first().unwrap_or(&"")), None);
        }
        match names.iter().map(|name| cluster.partition(name)).collect::<Option<Vec<_>>>() {
            Some(partitions) => self.in_list(&partitions),
            None => {
                let missing: BTreeSet<&str> =
                    names.into_iter().filter(|name| cluster.partition(name).is_none()).collect();
                Outcome::refused(missing.into_iter().map(|name| self.no_such_partition(name)))
            }
        }
    }

    fn no_such_partition(self, name: &str) -> Finding {
        let shown = self.cluster.partitions.iter().filter(|partition| !partition.hidden);
        let known = shown.map(|partition| partition.name.as_str()).collect();
        let finding = Finding::rejected(FaultKind::Partition, format!("there is no partition `{name}`"));
        let finding = suggest(finding.citing([Fact::Partitions]), self.shape, Opt::Partition, name, known);
        self.shape.component.blame(finding, &[Opt::Partition])
    }

    /// The job names these partitions, and starts in the first that has room.
    fn in_list(self, partitions: &[&Partition]) -> Outcome {
        let default_time = partitions[0].default_time;
        let mut outcomes: Vec<Outcome> =
            partitions.iter().map(|partition| self.in_partition(partition, default_time)).collect();
        let enforces_all = self.cluster.settings.enforce_partition_limits == Some(EnforcePartLimits::All);
        let sinks_all = |outcome: &Outcome| {
            let is_fatal = match outcome.stage {
                Stage::Identity | Stage::Policy => true,
                Stage::Partition => enforces_all,
                Stage::Scheduling => false,
            };
            outcome.verdict() == Verdict::Rejected && (is_fatal || outcome.is_refused_by_policy)
        };
        match outcomes.iter().position(sinks_all) {
            Some(index) if partitions.len() > 1 => {
                // Another partition may have the nodes that this one lacks.
                let mut outcome = outcomes.swap_remove(index);
                outcome.findings.truncate(outcome.before_nodes);
                outcome
            }
            _ => {
                // Unless some partition could hold the job, the last one that Slurm tests has the last word.
                let refused = outcomes.iter().rposition(|outcome| outcome.verdict() == Verdict::Rejected);
                let is_overruled = |at, outcome: &Outcome| {
                    let is_silent =
                        refused.is_some_and(|refused| outcome.is_untested || outcome.is_barred && at < refused);
                    is_silent && outcome.verdict() == Verdict::NeverRuns
                };
                best(outcomes.into_iter().enumerate().filter(|(at, own)| !is_overruled(*at, own)).map(|(_, own)| own))
            }
        }
    }

    /// The partition is open, so the job is wrong only if it is wrong in all of them.
    fn anywhere(self) -> Outcome {
        let default_first = [true, false].into_iter().flat_map(|is_default| {
            self.cluster.partitions.iter().filter(move |partition| (partition.default == Some(true)) == is_default)
        });
        let outcomes =
            default_first.map(|partition| (partition.hidden, self.in_partition(partition, partition.default_time)));
        // A hidden partition may run the job, but is not named as the one that came closest.
        let mut outcome =
            best(outcomes.filter(|(hidden, outcome)| !hidden || outcome.job.is_some()).map(|(_, outcome)| outcome));
        if self.cluster.partitions.len() > 1 && outcome.stage > Stage::Identity {
            outcome.findings.iter_mut().for_each(Finding::in_every_partition);
        }
        outcome
    }

    /// Tries each account and QOS that the job could have, until one works.
    fn in_partition(self, partition: &Partition, default_time: Option<Duration>) -> Outcome {
        let mut closest: Option<Outcome> = None;
        for (trial, findings) in self.trials(partition) {
            let mut outcome = trial.run(default_time, true);
            if !findings.is_empty() {
                outcome.before_nodes += findings.len();
                outcome.findings.splice(..0, findings);
                (outcome.stage, outcome.job) = (Stage::Identity, None);
            }
            let is_final = is_final(&outcome);
            closest = Some(best(closest.into_iter().chain([outcome])));
            if is_final {
                break;
            }
        }
        closest.unwrap_or_default()
    }

    /// The job that [`Search::in_partition`] would give, without the reasons for there being none.
    pub(crate) fn job_in(self, partition: &Partition) -> Option<Job> {
        let allowed = self.trials(partition).filter(|(_, faults)| faults.is_empty());
        let lifts = |qos: &Qos| LIFTING_FLAGS.iter().any(|flag| qos.has_flag(flag));
        let may_be_lifted = LazyCell::new(|| self.cluster.qos.iter().any(lifts));
        let is_last = |outcome: &Outcome| is_final(outcome) || outcome.exceeds_partition && !*may_be_lifted;
        allowed.map(|(trial, _)| trial.run(partition.default_time, false)).find(is_last)?.job
    }

    pub(super) fn groups(self, partition: &Partition) -> Groups<'a> {
        match self.known {
            Some((name, groups)) if name == partition.name => groups.clone(),
            _ => trial::groups(self.cluster, &partition.name),
        }
    }

    /// A trial for each of [`Search::identities`].
    pub(super) fn trials(self, partition: &'a Partition) -> impl Iterator<Item = (Trial<'a>, Vec<Finding>)> {
        let Self { cluster, shape, .. } = self;
        let groups = self.groups(partition);
        self.identities(partition).map(move |(identity, faults)| {
            let policy = Policy::new(cluster, partition, &identity);
            (Trial { cluster, shape, partition, groups: groups.clone(), identity, policy }, faults)
        })
    }

    /// The accounts and QOS to try, defaults first, each pair with what is wrong with it.
    pub(crate) fn identities(self, partition: &'a Partition) -> impl Iterator<Item = (Identity<'a>, Vec<Finding>)> {
        let Self { cluster, reader, shape, .. } = self;
        let roll = Roll::new(cluster, reader, self.account == Pick::Open);
        let mut accounts = vec![self.account];
        if self.account == Pick::Open {
            let others = reader
                .associations
                .iter()
                .map(|own| own.account.as_str())
                .filter(|own| Some(*own) != reader.default_account.as_deref());
            // The accounts that the reader lacks in the partition all fail alike, so one stands for them.
            let mut is_first_barred = true;
            let others = others
                .filter(|own| roll.association(own, &partition.name).is_some() || std::mem::take(&mut is_first_barred));
            accounts = [Pick::Default].into_iter().chain(others.map(Pick::Named)).collect();
            accounts.dedup();
            accounts.extend((self.any_account || reader.associations.is_empty()).then_some(Pick::Open));
        }
        let mut refused = 0;
        let identities = accounts.into_iter().map(move |account| Identity::new(&roll, &partition.name, account, shape));
        let identities = identities.filter(move |(identity, _)| {
            let is_refused = access::refusing_list(partition, identity, shape).is_some();
            refused += usize::from(is_refused);
            !is_refused || refused <= MOST_REFUSED
        });
        identities.flat_map(move |(identity, barred)| {
            let mut picks = vec![self.qos];
            if self.qos == Pick::Open {
                let allowed = identity.allowed_qos().map(|(list, _)| list);
                let named: Vec<&str> = match allowed {
                    Some(list) => list.iter().map(String::as_str).collect(),
                    None => partition
                        .allow_qos
                        .iter()
                        .flatten()
                        .map(String::as_str)
                        .chain(usable_qos(cluster).filter(|_| partition.allow_qos.is_none()))
                        .collect(),
                };
                // Where a QOS is demanded and the default is unknown, naming one is the only sure way in.
                let default = (identity.default_qos().is_some() || partition.allow_qos.is_none() || named.is_empty())
                    .then_some(Pick::Default);
                picks = default
                    .into_iter()
                    .chain(named.into_iter().filter(|name| Some(*name) != identity.default_qos()).map(Pick::Named))
                    .collect();
            }
            picks.into_iter().map(move |pick| {
                let mut identity = identity.clone();
                let findings = barred.clone().into_iter().chain(identity.choose_qos(cluster, pick, shape)).collect();
                (identity, findings)
            })
        })
    }
}

/// The QOS that jobs can ask for, as against those that only carry a partition's limits.
fn usable_qos(cluster: &Cluster) -> impl Iterator<Item = &str> {
    let is_imposed = |name: &str| cluster.partitions.iter().any(|partition| partition.qos.as_deref() == Some(name));
    cluster.qos.iter().map(|qos| qos.name.as_str()).filter(move |name| !is_imposed(name))
}

/// The first outcome that runs, widened by the others that do; or else the one that came closest.
fn best(outcomes: impl IntoIterator<Item = Outcome>) -> Outcome {
    let distance = |outcome: &Outcome| {
        let lacks_kind = outcome
            .findings
            .iter()
            .any(|finding| matches!(finding.kind, FaultKind::Gres | FaultKind::Constraint | FaultKind::NodeList));
        (outcome.job.is_none(), outcome.verdict(), lacks_kind, outcome.findings.len(), std::cmp::Reverse(outcome.stage))
    };
    let better = |mut kept: Outcome, other: Outcome| {
        if distance(&other) < distance(&kept) {
            return other;
        }
        if let Some((job, other)) = kept.job.as_mut().zip(other.job) {
            job.widen(other.groups, other.gpu_types);
        }
        kept
    };
    outcomes.into_iter().reduce(better).unwrap_or_default()
}

/// Whether no other account or QOS could do better.
fn is_final(outcome: &Outcome) -> bool {
    outcome.job.is_some() || outcome.lacks_nodes && outcome.stage == Stage::Scheduling
}

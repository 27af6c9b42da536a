//! One component, tried in one partition under one account and QOS, through Slurm's checks in Slurm's order.
//!
//! The order decides the verdict: once a check has left the job waiting in the queue, later ones cannot refuse it.

use std::{collections::BTreeMap, rc::Rc};

use super::{
    Job, access, choice, fit,
    identity::Identity,
    layout::Layout,
    names,
    needs::Needs,
    policy::{Policy, Usage},
    quirks,
    shape::Shape,
    site,
};
use crate::{
    Array, Cluster, Duration, Fact, FaultKind, Finding, LimitFact, NodeGroup, OptionName as Opt, Partition,
    PartitionFact, Verdict, behaviour::Behaviour,
};

/// Stands for the nodes of a partition that lists none.
static UNKNOWN_NODES: NodeGroup = NodeGroup::UNKNOWN;

/// A partition's node groups, lightest first, each with its index in the cluster unless it stands for unknown nodes.
pub(crate) type Groups<'a> = Rc<[(Option<usize>, &'a NodeGroup)]>;

/// This costs a pass over the whole cluster, so those who try one partition many times keep the answer.
pub(crate) fn groups<'a>(cluster: &'a Cluster, partition: &str) -> Groups<'a> {
    in_order(cluster.groups_in(partition).map(|(index, group)| (Some(index), group)).collect())
}

/// Gives the [`groups`] of any partition after a single pass.
pub(crate) fn groups_by_partition<'a>(cluster: &'a Cluster) -> impl Fn(&str) -> Groups<'a> {
    let mut members = BTreeMap::<&str, Vec<_>>::new();
    for (index, group) in cluster.nodes.iter().enumerate() {
        for name in &group.partitions {
            members.entry(name).or_default().push((Some(index), group));
        }
    }
    move |partition| in_order(members.get(partition).cloned().unwrap_or_default())
}

fn in_order(mut groups: Vec<(Option<usize>, &NodeGroup)>) -> Groups<'_> {
    groups.dedup_by_key(|(index, _)| *index);
    groups.sort_by_key(|(_, group)| group.weight);
    if groups.is_empty() {
        groups.push((None, &UNKNOWN_NODES));
    }
    groups.into()
}

/// The setting of a trial.
pub(crate) struct Trial<'a> {
    pub cluster: &'a Cluster,
    pub shape: &'a Shape<'a>,
    pub partition: &'a Partition,
    pub groups: Groups<'a>,
    pub identity: Identity<'a>,
    pub policy: Policy<'a>,
}

/// How far a job got. Later stages sort higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    #[default]
    Identity,
    /// The partition's own limits, which `EnforcePartLimits` governs.
    Partition,
    /// Refusals at submission by a site rule or a QOS.
    Policy,
    Scheduling,
}

/// The result of a trial.
#[derive(Debug, Default)]
pub(super) struct Outcome {
    pub findings: Vec<Finding>,
    /// The stage of the first fault.
    pub stage: Stage,
    /// Whether a QOS or site rule refuses it, which sinks the job in its other partitions too.
    pub is_refused_by_policy: bool,
    /// Whether the partition's nodes cannot hold it, whatever the account and QOS.
    pub lacks_nodes: bool,
    /// Whether it is over the partition's own limits, which only a QOS's flag can lift. Set where no reasons are wanted.
    pub exceeds_partition: bool,
    /// Whether Slurm does not look at the partition's nodes for a job of this size, or for this account or QOS.
    pub is_untested: bool,
    pub is_barred: bool,
    /// How many of the findings were made before Slurm looked at nodes.
    pub before_nodes: usize,
    pub job: Option<Job>,
    /// Whether Slurm has put the job in the queue, and looks no further.
    is_waiting: bool,
}

impl Outcome {
    pub(super) fn refused(findings: impl IntoIterator<Item = Finding>) -> Self {
        Self { findings: findings.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings)
    }

    /// Keeps one finding of each kind, since a second would be the same fault against another limit.
    fn add(&mut self, stage: Stage, verdict: Verdict, findings: impl IntoIterator<Item = Finding>) {
        for finding in findings {
            if self.findings.is_empty() {
                self.stage = stage;
            }
            let is_waiting = stage == Stage::Scheduling && self.is_waiting;
            let verdict = finding.verdict.min(if is_waiting { Verdict::NeverRuns } else { verdict });
            self.is_waiting |= verdict == Verdict::NeverRuns;
            self.is_refused_by_policy |= stage == Stage::Policy;
            match self
                .findings
                .iter_mut()
                .find(|other| other.kind == finding.kind && finding.kind != FaultKind::SiteRule)
            {
                Some(other) => {
                    other.verdict = other.verdict.max(verdict);
                    other.tighten(finding);
                }
                None => self.findings.push(finding.giving(verdict)),
            }
        }
    }

    /// Lets limits that Slurm never comes to reword the findings, where they are tighter.
    fn tighten(&mut self, others: impl IntoIterator<Item = Finding>) {
        for other in others {
            if let Some(finding) = self.findings.iter_mut().find(|finding| finding.kind == other.kind) {
                finding.tighten(other);
            }
        }
    }
}

impl<'a> Trial<'a> {
    pub(super) fn fact(&self, fact: PartitionFact) -> Fact {
        Fact::Partition(self.partition.name.clone(), fact)
    }

    /// The partition, as messages name it.
    pub(super) fn place(&self) -> String {
        if self.partition.name.is_empty() { "the cluster".into() } else { format!("`{}`", self.partition.name) }
    }

    /// Runs the checks. `default_time` comes from the job's first partition, which may not be this one.
    /// Without `wants_reasons`, a job that has already failed is not placed on nodes, which is most of the work.
    pub(super) fn run(&self, default_time: Option<Duration>, wants_reasons: bool) -> Outcome {
        let (shape, mut outcome) = (self.shape, Outcome::default());
        let is_settled = |outcome: &Outcome| !wants_reasons && outcome.findings.iter().any(Finding::is_error);
        if !wants_reasons && access::keeps_out(self) {
            return outcome;
        }
        let partition_verdict = if access::is_lax(self) { Verdict::NeverRuns } else { Verdict::Rejected };
        let (needs, memory_fault) = Needs::new(self);
        let asked = needs.usage_at_submission(self);
        let time = shape.time.or(default_time).or_else(|| self.policy.implied_time(&asked));

        outcome.add(Stage::Partition, Verdict::Rejected, access::closed(self));
        let mut down = access::down(self);
        // A partition that is down does not look at a job's size.
        let size_fault =
            if down.is_none() { access::size(self).or_else(|| quirks::node_for_each_task(self)) } else { None };
        let lacks_cpus = || self.partition.is_empty || access::cpus(self).is_some();
        let is_parked = size_fault.is_some()
            && (shape.version.has(Behaviour::ExcessNodesWait)
                || shape.version.has(Behaviour::ExcessCpusWait) && lacks_cpus());
        outcome.is_untested = is_parked;
        // A time that only a QOS implies is set after the partition's checks at submission.
        let is_time_tested = down.is_none() || shape.time.or(default_time).is_some();
        outcome.add(Stage::Partition, partition_verdict, size_fault);
        outcome.add(Stage::Partition, partition_verdict, access::time(self, time.filter(|_| is_time_tested)));
        outcome.add(Stage::Partition, partition_verdict, memory_fault);
        if is_settled(&outcome) {
            outcome.exceeds_partition = shape.time.or(default_time).is_some();
            return outcome;
        }
        let is_list = shape
            .component
            .text(Opt::Partition)
            .is_some_and(|names| names.split(',').any(|name| name != self.partition.name));
        outcome.is_waiting &= is_parked || !shape.version.has(Behaviour::NodesAlwaysTested) && !is_list;
        outcome.is_barred = access::keeps_out(self);
        outcome.add(Stage::Partition, partition_verdict, access::membership(self));
        outcome.add(Stage::Partition, Verdict::Rejected, access::foreign_nodes(self).filter(|_| !access::is_lax(self)));
        outcome.add(Stage::Policy, Verdict::Rejected, access::spread(self, needs.min_nodes));
        outcome.add(Stage::Policy, Verdict::Rejected, access::idle_nodes(self, asked.nodes));
        outcome.add(Stage::Policy, Verdict::Rejected, access::time_options(self, time));
        outcome.add(Stage::Policy, Verdict::Rejected, site::check(self, time, &asked));
        outcome.add(Stage::Policy, Verdict::Rejected, self.job_count(true));
        let too_long = self.wall_time(time);
        if !wants_reasons && too_long.is_some() || is_settled(&outcome) {
            return outcome;
        }
        if self.policy.refuses {
            outcome.add(Stage::Policy, Verdict::Rejected, too_long);
            outcome.add(Stage::Policy, Verdict::Rejected, self.policy.breaches(shape, &asked, time));
        } else {
            outcome.add(Stage::Scheduling, Verdict::NeverRuns, too_long);
        }
        outcome.add(Stage::Scheduling, Verdict::NeverRuns, self.job_count(false));
        outcome.add(
            Stage::Scheduling,
            Verdict::NeverRuns,
            down.take_if(|_| shape.version.has(Behaviour::DownQueuesAll)),
        );
        outcome.before_nodes = outcome.findings.len();
        if is_settled(&outcome) {
            return outcome;
        }
        self.schedule(&needs, &asked, time, wants_reasons, &mut outcome);
        outcome.add(Stage::Scheduling, Verdict::NeverRuns, down);
        outcome
    }

    /// Looks for nodes that hold the job and keep it within its limits.
    fn schedule(
        &self,
        needs: &Needs,
        asked: &Usage,
        time: Option<Duration>,
        wants_reasons: bool,
        outcome: &mut Outcome,
    ) {
        let is_over_node_limit = needs.max_nodes < needs.min_nodes
            && (!outcome.findings.is_empty()
                || access::is_lax(self) && access::down(self).is_some()
                || self.policy.max_nodes().is_some_and(|most| most < needs.min_nodes));
        let is_sieved = |(_, group): &(_, &NodeGroup)| fit::passes_sieve(self.shape, needs, group);
        if is_over_node_limit && !self.partition.is_empty && self.groups.iter().any(is_sieved) {
            return outcome.add(Stage::Scheduling, Verdict::NeverRuns, self.policy.breaches(self.shape, asked, time));
        }
        let breaches =
            |layout: &Layout| self.policy.breaches(self.shape, &layout.usage(self), time.or(self.partition.max_time));
        match choice::settle(self, needs, breaches) {
            Ok((layout, breaches)) => {
                let note = if layout.is_whole { "it gets whole nodes" } else { "counting what Slurm would allocate" };
                let explain = |finding: Finding| {
                    if finding.is_error()
                        && outcome.findings.is_empty()
                        && self.policy.breaches(self.shape, asked, time).is_empty()
                    {
                        Finding { message: format!("{} ({note})", finding.message), ..finding }
                    } else {
                        finding
                    }
                };
                let breaches: Vec<Finding> = breaches.into_iter().map(explain).collect();
                outcome.add(Stage::Scheduling, Verdict::Rejected, access::preference(self));
                outcome.add(Stage::Scheduling, Verdict::NeverRuns, breaches);
                if outcome.verdict() == Verdict::Accepted {
                    let job = Job::new(self, needs, &layout, time);
                    outcome.findings.extend(quirks::too_few_gpus(self, &job));
                    outcome.job = Some(job);
                }
            }
            Err(lack) => {
                outcome.lacks_nodes = self.policy.max_nodes().is_none() && !self.identity.has_flag("PartitionMaxNodes");
                // A size that is already refused would only be refused again in other words.
                let is_size = |kind| {
                    matches!(
                        kind,
                        FaultKind::NodeLimit | FaultKind::CpuLimit | FaultKind::GpuLimit | FaultKind::NodeList
                    )
                };
                if outcome.findings.iter().any(|finding| finding.verdict == Verdict::Rejected && is_size(finding.kind))
                {
                    outcome.tighten([lack]);
                } else {
                    outcome.add(Stage::Scheduling, Verdict::Rejected, [lack]);
                }
                if wants_reasons && !self.policy.refuses && outcome.findings.iter().any(|own| own.excess.is_some()) {
                    outcome.tighten(self.policy.breaches(self.shape, asked, time));
                }
            }
        }
    }

    fn wall_time(&self, time: Option<Duration>) -> Option<Finding> {
        let (owner, most) = self.policy.max_time()?;
        // Unless the QOS refuses the job, the backfill scheduler may shorten it to `--time-min`.
        let shortest = self.shape.duration(Opt::TimeMin).filter(|_| !self.policy.refuses).or(time)?;
        let finding = (shortest > most).then(|| access::too_long(self, shortest, &owner.describe(), most))?;
        Some(finding.citing([owner.fact(LimitFact::MaxTime)]))
    }

    fn job_count(&self, queued: bool) -> Option<Finding> {
        let (owner, fact, most) = self.policy.max_jobs(queued)?;
        let jobs = Some(self.shape.array().filter(|_| queued).map_or(1, Array::jobs)).filter(|jobs| *jobs > most)?;
        let message = match most {
            0 => format!("{} allows no jobs", owner.describe()),
            _ => format!("the array has {jobs} jobs, but {} allows {most} in the queue", owner.describe()),
        };
        let finding = Finding::rejected(FaultKind::JobLimit, message).citing([owner.fact(fact)]);
        Some(names::blame_array(finding, self.shape, |array| array.index_of_job(most)))
    }
}

//! The limits towards which several components count.

use super::{Member, Standing};
use crate::{
    FaultKind, Finding, LimitFact, Limits, Size, Verdict,
    admission::{
        access,
        policy::{Owner, Usage},
    },
    behaviour::Behaviour,
};

pub(super) fn check(members: &[&Member], standing: &mut Standing) {
    for (index, member) in members.iter().enumerate() {
        // Slurm submits and starts the components in order, so each meets those before it.
        let so_far = &members[..=index];
        let is_tried_out = member.trial.shape.version.has(Behaviour::ComponentsMustBeRunnable);
        let unable = if is_tried_out { Verdict::Rejected } else { Verdict::NeverRuns };
        let mut add = |verdict, faults: Vec<Finding>| {
            standing.faults.extend(faults.into_iter().map(|fault| placed(member, fault).giving(verdict)))
        };
        add(Verdict::Rejected, job_count(member, so_far, true));
        add(unable, job_count(member, so_far, false));
        let as_one =
            if is_tried_out { breaches(member, asked(member), member) } else { as_one_job_if_refused(member, members) };
        // The limits that are stated for a partition do not say how Slurm enforces them.
        let is_stated = !is_tried_out && member.trial.partition.limits != Limits::default();
        let is_doubtful = is_stated && !as_one.is_empty() || is_beyond_reckoning(member);
        add(Verdict::Rejected, if is_stated { Vec::new() } else { as_one });
        add(unable, shared(member, so_far, asked));
        let allocated = shared(member, so_far, allocated);
        let is_fixed = so_far.iter().all(|member| super::nodes::has_one_size(member));
        standing.is_doubtful |= is_doubtful || !allocated.is_empty();
        add(Verdict::NeverRuns, if is_fixed { allocated } else { Vec::new() });
    }
}

/// A fault in what a component leaves out is shown at its last option.
fn placed(member: &Member, fault: Finding) -> Finding {
    match member.trial.shape.component.options.last() {
        Some(option) if fault.spans.is_empty() => fault.at(&option.span),
        _ => fault,
    }
}

/// Whether a limit may count a component as more than what is added up here.
fn is_beyond_reckoning(member: &Member) -> bool {
    let Member { trial, needs, .. } = member;
    // Some releases count far more than `DefMemPerGPU` gives while they try the components out.
    let has_default_per_gpu = needs.memory_per_gpu.is_some() && trial.shape.memory.is_none();
    trial.policy.limits_running_minutes()
        || has_default_per_gpu && trial.policy.limits_memory()
        || needs.whole_nodes && !super::nodes::has_one_size(member)
}

fn asked<'m>(member: &'m Member) -> Usage<'m> {
    member.asked.clone()
}

fn allocated<'m>(member: &'m Member) -> Usage<'m> {
    let Some(job) = &member.job else { return asked(member) };
    let gres = job.shares.iter().flat_map(|share| {
        share.gres.iter().map(|gres| (&*gres.name, gres.kind.as_deref(), gres.count.saturating_mul(share.nodes)))
    });
    member.trial.usage(job.cpus(), job.memory().and_then(Size::mib), job.nodes(), gres.collect())
}

fn has_same_association(one: &Member, other: &Member) -> bool {
    let association = |member: &Member| member.trial.identity.association.map(|(index, _)| index);
    one.trial.identity.account == other.trial.identity.account && association(one) == association(other)
}

/// Whether another component counts towards one of this component's limits.
fn counts(member: &Member, other: &Member, owner: Owner, limit: &LimitFact) -> bool {
    use LimitFact::*;
    other.trial.policy.is_under(owner)
        && match (limit, owner) {
            (PerAccount(_) | AccountJobs | AccountSubmit, _) => {
                member.trial.identity.account == other.trial.identity.account
            }
            (MaxJobs | MaxSubmit, Owner::Account(_)) => has_same_association(member, other),
            _ => true,
        }
}

fn together(mut finding: Finding) -> Finding {
    finding.message += " (its components count together)";
    finding
}

/// Each component is a job of its own in the limits on queued, or else running, jobs.
fn job_count(member: &Member, so_far: &[&Member], queued: bool) -> Vec<Finding> {
    let breach = |(owner, limit, most): (Owner, LimitFact, u64)| {
        let jobs = so_far.iter().filter(|other| counts(member, other, owner, &limit)).count();
        (jobs as u64 > most).then(|| {
            let state = if queued { "in the queue" } else { "to run at once" };
            let message = format!("each component counts as a job, and {} allows {most} {state}", owner.describe());
            Finding::rejected(FaultKind::JobLimit, message).citing([owner.fact(limit)])
        })
    };
    member.trial.policy.job_limits(queued).into_iter().filter_map(breach).collect()
}

/// The limits for a user, an account or a group that these components break together.
fn shared<'m>(member: &Member, so_far: &[&'m Member], usage: impl Fn(&'m Member) -> Usage<'m>) -> Vec<Finding> {
    let total = |owner: Owner, limit: &LimitFact| {
        so_far.iter().filter(|other| counts(member, other, owner, limit)).map(|other| usage(other)).sum()
    };
    member.trial.policy.shared_breaches(member.trial.shape, total).into_iter().map(together).collect()
}

/// Where limits refuse jobs, older releases submit the components of one association again as one job.
fn as_one_job_if_refused(member: &Member, members: &[&Member]) -> Vec<Finding> {
    let fellows: Vec<&Member> = members.iter().copied().filter(|other| has_same_association(member, other)).collect();
    if !member.trial.policy.refuses || fellows.len() < 2 {
        return Vec::new();
    }
    breaches(member, fellows.into_iter().map(asked).sum(), members[0]).into_iter().map(together).collect()
}

/// The limits of one component that a job of this usage would break, given the time limit of `timed`.
fn breaches(member: &Member, usage: Usage, timed: &Member) -> Vec<Finding> {
    let (trial, time) = (&member.trial, timed.time);
    let too_long =
        trial.policy.max_time().zip(time).filter(|((_, most), time)| time > most).map(|((owner, most), time)| {
            access::too_long(&timed.trial, time, &owner.describe(), most).citing([owner.fact(LimitFact::MaxTime)])
        });
    trial.policy.breaches(trial.shape, &usage, time).into_iter().chain(too_long).collect()
}

//! A heterogeneous job as a whole. Its components start together, count towards the same `limits`, and never share `nodes`.

mod limits;
mod nodes;

use super::{Job, Judge, identity::Pick, needs::Needs, policy::Usage, search::Search, shape::Shape, trial::Trial};
use crate::{
    Command, Duration, FaultKind, Finding, OptionName as Opt, Partition, Request, Verdict, behaviour::Behaviour,
};

/// A job of more components is left as a gap, since the work grows with their square.
const MOST_COMPONENTS: usize = 128;
/// How many combinations of partitions, accounts and QOS are tried.
const MOST_TRIES: usize = 64;

/// One component, in one of the partitions and under one of the accounts and QOS that it could have.
struct Member<'a> {
    trial: Trial<'a>,
    needs: Needs,
    /// What Slurm takes it to need at submission.
    asked: Usage<'a>,
    time: Option<Duration>,
    /// What it would get alone, if it would start.
    job: Option<Job>,
}

/// What is found of the components together.
#[derive(Default)]
struct Standing {
    faults: Vec<Finding>,
    /// Whether it rests on the nodes that Slurm would choose, or on a fact that is not known.
    is_doubtful: bool,
}

/// Adds the faults of the whole job to those of its components, and says whether nothing about it is left in doubt.
pub(crate) fn judge(judge: Judge, request: &Request, findings: &mut Vec<Finding>) -> bool {
    let is_judged = (2..=MOST_COMPONENTS).contains(&request.components.len()) && !request.is_query();
    if !is_judged || Verdict::of(findings) == Verdict::Rejected {
        return false;
    }
    let Standing { faults, is_doubtful } = standing(judge, request);
    let is_certain = !faults.is_empty() || !is_doubtful;
    for fault in faults {
        let is_same = |old: &&mut Finding| old.is_error() && old.kind == fault.kind && old.facts == fault.facts;
        match findings.iter_mut().find(is_same) {
            Some(old) => old.verdict = old.verdict.max(fault.verdict),
            None => findings.push(fault),
        }
    }
    is_certain
}

fn standing(judge: Judge, request: &Request) -> Standing {
    let components = nodes::kept_apart(&request.components);
    let shape = |component| Shape::new(request, component, judge.cluster.version, &mut Vec::new());
    let shapes: Vec<Shape> = components.iter().map(|component| shape(component)).collect();
    let searches: Vec<Search> = shapes.iter().map(|shape| Search::new(judge, shape, request.page)).collect();
    let faults: Vec<Finding> = options(&shapes).into_iter().chain(nodes::named(request, &searches)).collect();
    if !faults.is_empty() {
        return Standing { faults, is_doubtful: false };
    }
    let candidates: Vec<Vec<Member>> = searches.into_iter().map(candidates).collect();
    let combinations = candidates.iter().fold(1, |product: usize, each| product.saturating_mul(each.len()));
    let tried: Vec<Standing> = (0..combinations.min(MOST_TRIES))
        .map(|number| {
            let (members, mut standing) = (combination(&candidates, number), Standing::default());
            limits::check(&members, &mut standing);
            nodes::check(&members, &mut standing);
            standing
        })
        .collect();
    let holds = |standing: &Standing| standing.faults.is_empty() && !standing.is_doubtful;
    let is_complete = (1..=MOST_TRIES).contains(&combinations);
    // The reader fills in a placeholder so as to suit the job, but it is Slurm that picks from a list of partitions.
    let has_list =
        shapes.iter().any(|shape| shape.component.text(Opt::Partition).is_some_and(|list| list.contains(',')));
    if if has_list { is_complete && tried.iter().all(holds) } else { tried.iter().any(holds) } {
        return Standing::default();
    }
    let closest = tried.into_iter().min_by_key(|standing| Verdict::of(&standing.faults));
    let faults = closest.filter(|_| is_complete).map(|standing| standing.faults).unwrap_or_default();
    Standing { faults, is_doubtful: true }
}

/// One candidate of each component. Counting up from zero gives every combination once.
fn combination<'m, 'a>(candidates: &'m [Vec<Member<'a>>], mut number: usize) -> Vec<&'m Member<'a>> {
    let pick = |each: &'m Vec<Member<'a>>| {
        let member = &each[number % each.len()];
        number /= each.len();
        member
    };
    candidates.iter().map(pick).collect()
}

/// An option that a heterogeneous job, or a later component of one, cannot have.
fn options(shapes: &[Shape]) -> Option<Finding> {
    shapes.iter().enumerate().find_map(|(index, shape)| {
        let component = shape.component;
        let at_once = component.get(Opt::Immediate).filter(|_| shape.command != Command::Sbatch);
        if let Some(option) = at_once.filter(|option| option.value.as_deref().is_none_or(|seconds| seconds == "1")) {
            let finding = Finding::rejected(FaultKind::Conflict, "a heterogeneous job cannot start immediately");
            return Some(finding.at(&option.span).help("give it time to wait, as with `--immediate=60`"));
        }
        let licenses =
            component.get(Opt::Licenses).filter(|_| index > 0 && shape.version.has(Behaviour::LeaderHoldsLicenses))?;
        let finding = Finding::rejected(FaultKind::License, "only the first component may ask for licences");
        Some(finding.at(&licenses.span).help("ask for all of them there"))
    })
}

/// The ways in which a component would start, or else those in which it is queued. Empty if its partition is unknown.
fn candidates(search: Search) -> Vec<Member> {
    let Search { cluster, shape, .. } = search;
    let partitions: Vec<&Partition> = match Pick::of(shape, Opt::Partition) {
        Pick::Named(list) => list.split(',').filter_map(|name| cluster.partition(name)).collect(),
        Pick::Open => cluster.partitions.iter().collect(),
        Pick::Default if !cluster.site.routing.is_empty() || shape.component.get(Opt::Reservation).is_some() => {
            Vec::new()
        }
        Pick::Default => cluster.default_partition().into_iter().collect(),
    };
    let trials = partitions.into_iter().flat_map(|partition| search.trials(partition));
    let members = trials.filter(|(_, faults)| faults.is_empty()).filter_map(|(trial, _)| {
        let default_time = trial.partition.default_time;
        let outcome = trial.run(default_time, true);
        let (needs, _) = Needs::new(&trial);
        let (asked, time) = (needs.usage_at_submission(&trial), shape.time.or(default_time));
        (outcome.verdict() != Verdict::Rejected).then_some(Member { trial, needs, asked, time, job: outcome.job })
    });
    let (starting, waiting): (Vec<_>, Vec<_>) = members.partition(|member| member.job.is_some());
    if starting.is_empty() { waiting } else { starting }
}

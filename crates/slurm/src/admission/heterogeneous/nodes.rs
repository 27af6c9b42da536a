//! Components never share a node, however little of it they take.

use std::borrow::Cow;

use super::{Member, Standing};
use crate::{
    Component, FaultKind, Finding, HostList, JobOption, OptionName as Opt, PartitionFact, Request, Verdict,
    admission::{
        fit::{self, Offer},
        search::Search,
        shape::NODE_OPTIONS,
    },
    options::Value,
    text::{listing, plural},
};

fn hosts(component: &Component, option: Opt) -> Option<&HostList> {
    match component.value(option)? {
        Value::Hosts(hosts) => Some(hosts),
        _ => None,
    }
}

fn named_by_others(components: &[Component], index: usize) -> HostList {
    let others = components.iter().enumerate().filter(|(other, _)| *other != index);
    others.filter_map(|(_, component)| hosts(component, Opt::Nodelist)).collect()
}

/// The components as Slurm submits them: each excludes the nodes that the others name.
pub(super) fn kept_apart(components: &[Component]) -> Vec<Cow<'_, Component>> {
    let naming = components.iter().find_map(|component| component.get(Opt::Nodelist));
    let exclude = |(index, component): (usize, &Component)| {
        let named = Some(named_by_others(components, index)).filter(|named| !named.is_empty())?;
        let mut exclusion: JobOption = naming?.clone();
        exclusion.name = Opt::Exclude;
        exclusion.parsed = Value::Hosts([&named].into_iter().chain(hosts(component, Opt::Exclude)).collect());
        let mut component = component.clone();
        component.options.push(exclusion);
        Some(component)
    };
    components.iter().enumerate().map(|each| exclude(each).map_or(Cow::Borrowed(each.1), Cow::Owned)).collect()
}

/// The first component that is refused for want of the nodes that others name. The searches are of [`kept_apart`].
pub(super) fn named(request: &Request, searches: &[Search]) -> Option<Finding> {
    searches.iter().enumerate().find_map(|(index, search)| {
        let taken = Some(named_by_others(&request.components, index)).filter(|taken| !taken.is_empty())?;
        let twice = search.shape.required.as_ref().map(|own| own.intersection(&taken));
        let message = match twice.filter(|twice| !twice.is_empty()) {
            Some(twice) => format!("two components name `{twice}`, but components never share a node"),
            None if search.run().verdict() != Verdict::Rejected => return None,
            None => format!("component {index} cannot run without `{taken}`, which another component names"),
        };
        let finding = Finding::rejected(FaultKind::NodeList, message);
        Some(request.components.iter().fold(finding, |finding, component| component.blame(finding, &[Opt::Nodelist])))
    })
}

/// The nodes that a component takes beyond those that it names.
struct Claim<'a> {
    offers: Vec<Offer<'a>>,
    /// If it gets the roomiest.
    fewest: u64,
    /// If it gets the smallest.
    most: u64,
    /// What it gets alone, if it asks for a range.
    widest: u64,
}

impl<'a> Claim<'a> {
    fn of(member: &Member<'a>) -> Option<Self> {
        let (Member { trial, needs, .. }, job) = (member, member.job.as_ref()?);
        let (shape, offers) = (trial.shape, fit::offers(trial, needs).ok()?);
        let by_tasks = shape.tasks.zip(shape.tasks_per_node).map_or(0, |(tasks, each)| tasks.div_ceil(each));
        let on = |offer: &Offer| {
            let by_gres =
                shape.demands.iter().zip(&offer.gres).map(|(demand, each)| demand.per_job.div_ceil((*each).max(1)));
            by_gres.fold(needs.cpus.div_ceil(offer.cpus.max(1)), u64::max).max(needs.min_nodes).max(by_tasks)
        };
        // Given a range, Slurm takes as many nodes as it can.
        let widest = shape.max_nodes.filter(|_| shape.component.get(Opt::UseMinNodes).is_none()).unwrap_or(0);
        let most = offers.iter().map(on).max()?.max(widest).min(needs.max_nodes).max(job.nodes());
        let named = offers.iter().map(|offer| offer.named).sum();
        let fewest = offers.iter().map(on).min()?.min(job.nodes());
        Some(Self {
            fewest: fewest.saturating_sub(named),
            most: most.saturating_sub(named),
            widest: widest.min(job.nodes()).saturating_sub(named),
            offers,
        })
    }

    /// Its unnamed nodes in the groups that another claim could take from too.
    fn nodes_within(&self, other: &Self) -> u64 {
        let common = self.offers.iter().filter(|offer| other.offers.iter().any(|own| own.index == offer.index));
        common.fold(0, |sum, offer| sum.saturating_add(offer.nodes.saturating_sub(offer.named)))
    }

    fn lies_within(&self, other: &Self) -> bool {
        self.offers.iter().all(|offer| other.offers.iter().any(|own| own.index == offer.index))
    }
}

/// Whether a component gets the same amounts on any choice of nodes.
pub(super) fn has_one_size(member: &Member) -> bool {
    let size = |offer: &Offer<'_>| {
        let group = offer.group;
        let whole = member.needs.whole_nodes.then(|| (group.usable_cpus(), group.gres.clone()));
        let memory = group.usable_memory().filter(|_| member.needs.memory == Some(crate::admission::Memory::Node(0)));
        (offer.unit(&member.needs), group.cpus_per_core(), whole, memory)
    };
    Claim::of(member).is_some_and(|claim| {
        claim.fewest == claim.most && claim.offers.iter().all(|offer| size(offer) == size(&claim.offers[0]))
    })
}

pub(super) fn check(members: &[&Member], standing: &mut Standing) {
    let Some(mut claims) = members.iter().map(|member| Claim::of(member)).collect::<Option<Vec<_>>>() else {
        return standing.is_doubtful = true;
    };
    // The first component finds the cluster idle, so it gets all of its range.
    claims[0].fewest = claims[0].widest.max(claims[0].fewest);
    standing.faults.extend(claims.iter().find_map(|claim| shortage(members, &claims, claim)));
    for (index, claim) in claims.iter().enumerate() {
        // Slurm places one component at a time, in an order of its own, and spares no nodes for the rest.
        let others = claims.iter().enumerate().filter(|(other, _)| *other != index);
        let lost = others.fold(0, |sum: u64, (_, other)| sum.saturating_add(other.most.min(other.nodes_within(claim))));
        let is_unknown = claim.offers.iter().any(|offer| offer.group.node_count().is_none());
        let constraint = members[index].trial.shape.features(Opt::Constraint);
        let picks_among = constraint.is_some_and(|own| own.nodes() > 0 || own.choices().next().is_some());
        let is_short = claim.nodes_within(claim).saturating_sub(lost) < claim.most;
        standing.is_doubtful |= lost > 0 && (is_unknown || picks_among || is_short);
    }
}

/// The components that can use only the nodes of one claim, if those are too few for them all.
fn shortage(members: &[&Member], claims: &[Claim], outer: &Claim) -> Option<Finding> {
    let rivals: Vec<usize> = (0..claims.len()).filter(|index| claims[*index].lies_within(outer)).collect();
    let needed = rivals.iter().fold(0, |sum: u64, index| sum.saturating_add(claims[*index].fewest));
    let in_group = |offer: &Offer| {
        let offered = rivals.iter().flat_map(|index| &claims[*index].offers).filter(|own| own.index == offer.index);
        let offered = offered.fold(0, |sum: u64, own| sum.saturating_add(own.nodes.saturating_sub(own.named)));
        let named = claims.iter().flat_map(|claim| &claim.offers).filter(|own| own.index == offer.index);
        Some(offered.min(offer.group.node_count()?.saturating_sub(named.map(|own| own.named).sum())))
    };
    let have = outer.offers.iter().try_fold(0, |sum: u64, offer| Some(sum.saturating_add(in_group(offer)?)))?;
    if needed <= have {
        return None;
    }
    let numbers: Vec<String> = rivals.iter().map(usize::to_string).collect();
    let (which, have) = (listing(numbers.iter().map(String::as_str), "and"), plural(have, "suitable node"));
    let message = format!("components never share a node, so {which} need {needed} between them, but have {have}");
    let finding = Finding::rejected(FaultKind::NodeLimit, message).giving(Verdict::NeverRuns);
    let finding = finding.citing([members[*rivals.last()?].trial.fact(PartitionFact::Nodes)]);
    let blame = |finding, index: &usize| {
        let component = members[*index].trial.shape.component;
        component.blame(component.blame(finding, NODE_OPTIONS), &[Opt::Partition])
    };
    Some(rivals.iter().rev().fold(finding, blame))
}

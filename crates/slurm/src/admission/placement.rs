//! Chooses nodes for a job.
//!
//! Everything works on runs of like nodes, so the cost follows the number of groups and not the number of nodes.

use super::{
    fit::Offer,
    layout::{Layout, share_out},
    needs::Needs,
    shape::{CPU_OPTIONS, NODE_OPTIONS},
    trial::Trial,
};
use crate::{FaultKind, Finding, OptionName as Opt, PartitionFact, options::GPU_OPTIONS, text::plural};

/// A choice of nodes: how many from each offer, by index, in the order taken.
type Choice = Vec<(usize, u64)>;

/// The first placement that breaks no limit, or else the first placement with what it breaks.
pub(super) fn choose<'a>(
    trial: &Trial<'a>,
    needs: &Needs,
    offers: &[Offer<'a>],
    breaches: impl Fn(&Layout<'a>) -> Vec<Finding>,
) -> Result<(Layout<'a>, Vec<Finding>), Finding> {
    let search = Search::new(trial, needs, offers);
    let mut first = None;
    let mut groups: Vec<usize> = offers.iter().filter_map(|offer| offer.index).collect();
    groups.sort_unstable();
    for choice in search.choices() {
        let layout = Layout {
            runs: share_out(trial, needs, offers, &choice),
            is_whole: needs.whole_nodes,
            groups: groups.clone(),
        };
        let broken = breaches(&layout);
        if broken.is_empty() {
            return Ok((layout, broken));
        }
        first.get_or_insert((layout, broken));
    }
    first.ok_or_else(|| search.shortage())
}

struct Search<'s, 'a> {
    trial: &'s Trial<'a>,
    needs: &'s Needs,
    offers: &'s [Offer<'a>],
    least: u64,
    most: u64,
}

impl<'s, 'a> Search<'s, 'a> {
    /// More tries than this find nothing new in practice, and would make many groups cost their square.
    const MOST_LEADERS: usize = 32;

    fn new(trial: &'s Trial<'a>, needs: &'s Needs, offers: &'s [Offer<'a>]) -> Self {
        let shape = trial.shape;
        let by_tasks = shape.tasks.zip(shape.tasks_per_node).map_or(0, |(tasks, each)| tasks.div_ceil(each));
        let counted = shape.features(Opt::Constraint).map_or(0, |constraint| constraint.nodes());
        let least = needs.min_nodes.max(by_tasks).max(counted);
        Self { trial, needs, offers, least, most: needs.max_nodes.min(needs.max_nodes_by_tasks.max(least)) }
    }

    /// The offers in the orders worth trying: as listed, by CPUs, and by GPUs.
    fn orders(&self, allowed: &[usize]) -> [Vec<usize>; 3] {
        let gres = |index: &usize| self.offers[*index].gres.iter().fold(0u64, |sum, have| sum.saturating_add(*have));
        let cpus = |index: &usize| self.offers[*index].cpus;
        let mut orders = [allowed.to_vec(), allowed.to_vec(), allowed.to_vec()];
        orders[1].sort_by_key(|index| std::cmp::Reverse((cpus(index), gres(index))));
        orders[2].sort_by_key(|index| std::cmp::Reverse((gres(index), cpus(index))));
        orders
    }

    /// The sets of offers that may be mixed: one for each choice in `[a|b]`, or else all.
    fn pools(&self) -> Vec<Vec<usize>> {
        let all = || 0..self.offers.len();
        let choices =
            self.trial.shape.features(Opt::Constraint).into_iter().flat_map(|constraint| constraint.choices());
        let has = |index: usize| self.offers[index].group.features.as_deref();
        let pools: Vec<Vec<usize>> = choices
            .map(|term| all().filter(|index| has(*index).is_none_or(|has| term.matches(has))).collect())
            .collect();
        if pools.is_empty() { vec![all().collect()] } else { pools }
    }

    /// Choices of nodes, the likeliest first. Given a range, Slurm takes as many nodes as it can.
    fn choices(&self) -> impl Iterator<Item = Choice> {
        let shape = self.trial.shape;
        let wants_most =
            shape.max_nodes.is_some() && self.most > self.least && shape.component.get(Opt::UseMinNodes).is_none();
        let wants_most = wants_most && shape.demands.iter().all(|demand| demand.per_job == 0);
        self.pools().into_iter().flat_map(move |pool| {
            let [listed, by_cpus, by_gres] = self.orders(&pool);
            let widest = wants_most.then(|| self.fill(&pool, None, listed.iter().copied(), self.most)).flatten();
            // Among like nodes, no other choice would make it take fewer.
            let is_alike = |index: &usize| {
                let (offer, first) = (&self.offers[*index], &self.offers[pool[0]]);
                (offer.cpus, &offer.gres, &offer.group.features) == (first.cpus, &first.gres, &first.group.features)
            };
            let is_certain = widest.is_some() && !shape.vague && pool.iter().all(is_alike);
            let densest = [&by_cpus, &by_gres].map(|order| self.fill(&pool, None, order.iter().copied(), self.least));
            let size = |choice: &Choice| choice.iter().map(|(_, nodes)| nodes).sum::<u64>();
            let fewest = densest.iter().flatten().map(size).min();
            let leaders = 0..if fewest.is_some() { listed.len().min(Self::MOST_LEADERS) } else { 1 };
            let firsts = listed.iter().copied().take(leaders.len()).collect::<Vec<_>>();
            let others = pool.clone();
            let mixed = firsts
                .into_iter()
                .filter_map(move |first| self.fill(&others, Some(first), by_cpus.iter().copied(), self.least));
            let led = leaders.filter_map(move |leader| {
                self.fill(&pool, None, listed.iter().cycle().skip(leader).take(listed.len()).copied(), self.least)
            });
            let tight = led.clone().filter(move |choice| Some(size(choice)) == fewest);
            let loose = led.filter(move |choice| Some(size(choice)) != fewest);
            widest
                .into_iter()
                .chain(tight)
                .chain(densest.into_iter().flatten())
                .chain(loose)
                .chain(mixed)
                .take(if is_certain { 1 } else { usize::MAX })
        })
    }

    /// Takes the nodes that the job names, one of `first`, then others in order until it has `wanted` and all that it needs.
    fn fill(
        &self,
        pool: &[usize],
        first: Option<usize>,
        order: impl Iterator<Item = usize> + Clone,
        wanted: u64,
    ) -> Option<Choice> {
        let shape = self.trial.shape;
        let mut basket = Basket {
            offers: self.offers,
            taken: vec![0; self.offers.len()],
            choice: Vec::new(),
            nodes: 0,
            cpus: self.needs.cpus,
            gres: shape.demands.iter().map(|demand| demand.per_job).collect(),
        };
        for (index, offer) in self.offers.iter().enumerate().filter(|(_, offer)| offer.named > 0) {
            if !pool.contains(&index) {
                return None;
            }
            basket.take(index, offer.named);
        }
        if let Some(index) = first {
            basket.take(index, 1);
        }
        self.fill_counted_features(&mut basket, order.clone())?;
        let at_least = |nodes: u64| shape.node_counts.iter().copied().find(|count| *count >= nodes).unwrap_or(nodes);
        for index in order {
            let offer = &self.offers[index];
            let by_gres = basket.gres.iter().zip(&offer.gres).map(|(lack, each)| lack.div_ceil((*each).max(1)));
            let more = by_gres.fold(basket.cpus.div_ceil(offer.cpus.max(1)), u64::max);
            let goal = at_least(basket.nodes.saturating_add(more).max(wanted)).min(self.most);
            if goal <= basket.nodes {
                break;
            }
            basket.take(index, goal - basket.nodes);
        }
        let is_enough = basket.cpus == 0 && basket.gres.iter().all(|lack| *lack == 0);
        (is_enough && (self.least..=self.most).contains(&basket.nodes) && at_least(basket.nodes) == basket.nodes)
            .then_some(basket.choice)
    }

    fn fill_counted_features(&self, basket: &mut Basket, order: impl Iterator<Item = usize> + Clone) -> Option<()> {
        let Some(constraint) = self.trial.shape.features(Opt::Constraint) else { return Some(()) };
        for term in constraint.counted() {
            let matches =
                |index: &usize| self.offers[*index].group.features.as_deref().is_none_or(|has| term.matches(has));
            let held = |index: usize| {
                if constraint.counts_are_apart() { self.offers[index].named } else { basket.taken[index] }
            };
            let mut lacking = term.count?.saturating_sub(order.clone().filter(matches).map(held).sum());
            for index in order.clone().filter(matches) {
                lacking -= basket.take(index, lacking);
            }
            if lacking > 0 {
                return None;
            }
        }
        Some(())
    }

    /// Says what the suitable nodes fall short of, taken together.
    fn shortage(&self) -> Finding {
        let (trial, shape) = (self.trial, self.trial.shape);
        let pool = self
            .pools()
            .into_iter()
            .max_by_key(|pool| pool.iter().map(|index| self.offers[*index].nodes).sum::<u64>())
            .unwrap_or_default();
        let [_, by_cpus, by_gres] = self.orders(&pool);
        let best = |order: &[usize], each: &dyn Fn(&Offer) -> u64| {
            let add = |(nodes, sum): (u64, u64), index: &usize| {
                let more = self.offers[*index].nodes.min(self.most - nodes);
                (nodes + more, sum.saturating_add(more.saturating_mul(each(&self.offers[*index]))))
            };
            order.iter().fold((0, 0), add)
        };
        let (nodes, cpus) = best(&by_cpus, &|offer| offer.cpus);
        let too_few = |need: String, have: u64| {
            let which = if nodes < self.most { "the" } else { "its" };
            format!(
                "the job needs {need}, but {which} {} in {} can give it {have}",
                plural(nodes, "suitable node"),
                trial.place()
            )
        };
        let mut gres =
            shape.demands.iter().enumerate().map(|(at, demand)| (demand, best(&by_gres, &|offer| offer.gres[at]).1));
        let (kind, options, [asked, allowed], message): (_, &[Opt], _, _) = if self.least > self.most {
            let why = shape.tasks.zip(shape.tasks_per_node).filter(|(tasks, each)| tasks.div_ceil(*each) == self.least);
            let why = why
                .map_or("the job needs".into(), |(tasks, each)| format!("{tasks} tasks at {each} on each node need"));
            let message = format!("{why} {} nodes, but it can have {}", self.least, self.most);
            (
                FaultKind::NodeLimit,
                &[Opt::Ntasks, Opt::NtasksPerNode, Opt::Nodes, Opt::Constraint],
                [self.least, self.most],
                message,
            )
        } else if nodes < self.least {
            (
                FaultKind::NodeLimit,
                NODE_OPTIONS,
                [self.least, nodes],
                format!("the job needs {} nodes, but only {nodes} in {} can take it", self.least, trial.place()),
            )
        } else if let Some((demand, have)) = gres.find(|(demand, have)| *have < demand.per_job) {
            (FaultKind::GpuLimit, GPU_OPTIONS, [demand.per_job, have], too_few(demand.describe(demand.per_job), have))
        } else if cpus < self.needs.cpus {
            (FaultKind::CpuLimit, CPU_OPTIONS, [self.needs.cpus, cpus], too_few(plural(self.needs.cpus, "CPU"), cpus))
        } else {
            let kind =
                if shape.features(Opt::Constraint).is_some() { FaultKind::Constraint } else { FaultKind::NodeLimit };
            (
                kind,
                &[Opt::Constraint, Opt::Nodelist, Opt::Nodes],
                [0, 0],
                format!("no set of nodes in {} has all that the job needs", trial.place()),
            )
        };
        let is_capped = trial.partition.max_nodes.is_some_and(|most| most.0 == self.most);
        let cap = is_capped.then(|| trial.fact(PartitionFact::MaxNodes)).or_else(|| trial.policy.node_limit(self.most));
        let fact = cap.filter(|_| nodes == self.most).unwrap_or_else(|| trial.fact(PartitionFact::Nodes));
        shape.component.blame(Finding::rejected(kind, message).over(asked, allowed).citing([fact]), options)
    }
}

/// The nodes taken so far, and the CPUs and resources still lacking.
struct Basket<'s, 'a> {
    offers: &'s [Offer<'a>],
    taken: Vec<u64>,
    choice: Choice,
    nodes: u64,
    cpus: u64,
    gres: Vec<u64>,
}

impl Basket<'_, '_> {
    /// Takes up to `count` nodes of one offer, and says how many there were.
    fn take(&mut self, index: usize, count: u64) -> u64 {
        let offer = &self.offers[index];
        let count = count.min(offer.nodes.saturating_sub(self.taken[index]));
        if count > 0 {
            self.taken[index] += count;
            self.nodes = self.nodes.saturating_add(count);
            self.choice.push((index, count));
            self.cpus = self.cpus.saturating_sub(offer.cpus.saturating_mul(count));
            for (lack, each) in self.gres.iter_mut().zip(&offer.gres) {
                *lack = lack.saturating_sub(each.saturating_mul(count));
            }
        }
        count
    }
}

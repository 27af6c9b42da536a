//! A partition's usable nodes in Slurm's order, which is that of their names.

use std::borrow::Cow;

use super::{
    Failure,
    ask::Ask,
    node::{Node, Part},
    pick::Taken,
};
use crate::{
    HostList, NodeGroup,
    admission::{fit, trial::Trial},
    options::Term,
};

/// Like nodes that stand side by side.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch<'a> {
    pub node: Node<'a>,
    /// Where it starts among the row's nodes, and how many it has. One that has none left still parts its neighbours.
    pub start: u64,
    pub count: u64,
    /// Whether a node that the job cannot use stands before it.
    pub follows_gap: bool,
    pub is_required: bool,
    /// These two belong to the current pass.
    pub part: Part,
    pub is_taken: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Row<'a> {
    pub stretches: Vec<Stretch<'a>>,
}

impl<'a> Row<'a> {
    pub(super) fn new(trial: &Trial<'a>, ask: &Ask) -> Result<Self, Failure> {
        let shape = trial.shape;
        let mut usable = Vec::new();
        for &(index, group) in trial.groups.iter().filter(|(_, group)| fit::eligible(shape, group).is_ok()) {
            let Some(node) = Node::new(trial, ask, index, group)? else { continue };
            let hosts = fit::open_hosts(shape, group.hosts.as_ref().ok_or(Failure::Unknown)?);
            match &shape.required {
                Some(named) => usable.extend([
                    (node, Cow::Owned(hosts.intersection(named)), true),
                    (node, Cow::Owned(hosts.difference(named)), false),
                ]),
                None => usable.push((node, hosts, false)),
            }
        }
        let ruled_out = |group: &NodeGroup| {
            let hosts = group.hosts.as_ref()?;
            let Cow::Owned(open) = fit::open_hosts(shape, hosts) else { return None };
            Some(hosts.difference(&open))
        };
        let closed = Vec::from_iter(usable.iter().filter_map(|(node, ..)| ruled_out(node.group)));
        let mut placed = Vec::from_iter(usable.iter().flat_map(|&(node, ref hosts, is_required)| {
            let stretch = Stretch {
                node,
                start: 0,
                count: 0,
                follows_gap: false,
                is_required,
                part: Part::default(),
                is_taken: false,
            };
            hosts.stretches().map(move |(place, count)| (place, Stretch { count, ..stretch }))
        }));
        placed.sort_unstable_by_key(|(place, _)| *place);
        // Among nodes of one kind it does not matter which are neighbours, and this costs a pass over the whole cluster.
        if usable.len() > 1 {
            let all = trial.cluster.nodes.iter().filter_map(|group| group.hosts.as_ref());
            for (other, _) in all.chain(&closed).flat_map(HostList::stretches) {
                if let Err(next) = placed.binary_search_by_key(&other, |(place, _)| *place)
                    && let Some((_, stretch)) = placed.get_mut(next)
                {
                    stretch.follows_gap = true;
                }
            }
        }
        let mut end = 0;
        let number = |(_, stretch): (_, Stretch<'a>)| {
            end += stretch.count;
            Stretch { start: end - stretch.count, ..stretch }
        };
        let row = Self { stretches: placed.into_iter().map(number).collect() };
        let named = shape.required.as_ref().map_or(0, HostList::len);
        if row.required() < named as u64 { Err(Failure::NoNodes) } else { Ok(row) }
    }

    /// The cluster's indices of the groups.
    pub(super) fn groups(&self) -> Vec<usize> {
        let mut groups = Vec::from_iter(self.stretches.iter().filter_map(|stretch| stretch.node.index));
        groups.sort_unstable();
        groups.dedup();
        groups
    }

    pub(super) fn nodes(&self) -> u64 {
        self.stretches.iter().map(|stretch| stretch.count).sum()
    }

    pub(super) fn required(&self) -> u64 {
        self.stretches.iter().filter(|stretch| stretch.is_required).map(|stretch| stretch.count).sum()
    }

    /// The nodes that match one term of a constraint. A required node that does not is kept, with nothing to give.
    pub(super) fn with(&self, term: &Term) -> Self {
        let mut row = self.clone();
        for stretch in &mut row.stretches {
            match stretch.node.group.features.as_deref().is_some_and(|has| term.matches(has)) {
                true => {}
                false if stretch.is_required => stretch.node.cpus = 0,
                false => stretch.count = 0,
            }
        }
        row
    }

    /// The nodes that may count towards a feature. With `apart`, not those that are spoken for.
    pub(super) fn for_feature(&self, term: &Term, apart: bool) -> Self {
        let free = |stretch: &Stretch<'a>| Stretch {
            count: if apart && stretch.is_required { 0 } else { stretch.count },
            is_required: false,
            ..*stretch
        };
        Self { stretches: self.stretches.iter().map(free).collect() }.with(term)
    }

    pub(super) fn require(&mut self, picked: &[Taken]) {
        for taken in picked {
            let at = self.stretches.partition_point(|stretch| stretch.start <= taken.place) - 1;
            let before = taken.place - self.stretches[at].start;
            let at = at + usize::from(before > 0 && self.split(at, before));
            self.split(at, 1);
            self.stretches[at].is_required = true;
        }
    }

    /// Ends a stretch after `count` nodes. Says whether it had more, which then follow it.
    pub(super) fn split(&mut self, at: usize, count: u64) -> bool {
        let whole = self.stretches[at];
        if whole.count > count {
            self.stretches[at].count = count;
            let rest = Stretch { start: whole.start + count, count: whole.count - count, follows_gap: false, ..whole };
            self.stretches.insert(at + 1, rest);
        }
        whole.count > count
    }
}

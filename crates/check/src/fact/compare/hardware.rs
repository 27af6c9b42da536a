//! Which of its subject's nodes a claim about hardware is held against.

use data::{ClusterData, Group};
use rustc_hash::FxHashMap;

use super::{Candidates, Case, RARE, borrowed};
use crate::fact::attribute::{Bearing, Measure, Per};
use crate::fact::known::Facts;
use crate::fact::lexicon::NameKind;
use crate::fact::quantity::Fit;
use crate::fact::read::Claim;

impl<'a> Case<'_, 'a> {
    pub(super) fn hardware(self, facts: Facts<'a>) -> Option<Candidates<'a>> {
        let nodes = self.layers.nodes(facts.cluster, self.is_in_row)?;
        let label = &self.claim.label;
        let is_of_model = label.measure().is_of_gpu_model();
        let counts_all = matches!(label.per, None | Some(Per::All)) && !is_of_model;
        let mut groups =
            if self.is_in_row || counts_all { self.likeliest(facts, &nodes.groups) } else { nodes.groups.clone() };
        if nodes.by.is_empty()
            && !self.claim.is_of_part
            && !self.claim.is_of_all
            && self.fellows_are_alike()
            && matches!(label.measure(), Measure::Cpus | Measure::Sockets)
            && !counts_all
        {
            groups = self.usual(facts.cluster, &nodes.groups);
        }
        let mut candidates = Vec::from_iter(borrowed(groups.iter().map(|group| facts.group(*group)), Bearing::Direct));
        if counts_all {
            candidates.extend(self.totals(facts.cluster, &nodes, &groups));
        }
        // A limit of the partition may be what a bare "Nodes" means.
        let (partitions, is_own) = self.layers.nearest(&[NameKind::Partition]);
        let limits =
            partitions.iter().filter(|_| is_own || label.per.is_none()).filter_map(|name| facts.partition(&name.key));
        candidates.extend(borrowed(limits, Bearing::Possible));
        Some(candidates)
    }

    /// Whether the claim is not one cell of a list of kinds of node.
    fn fellows_are_alike(self) -> bool {
        !self.is_in_row || self.fellows.iter().all(|claim| claim.label.measure() != Measure::Nodes)
    }

    /// The groups that "a node" may mean.
    fn usual(self, cluster: &ClusterData, groups: &[usize]) -> Vec<usize> {
        let all = data::node_count(&cluster.groups).unwrap_or(0) as f64;
        let mut alike = FxHashMap::<_, u64>::default();
        let kind = |group: &Group| (group.hardware.cpu_count(), group.hardware.memory);
        cluster.groups.iter().for_each(|group| *alike.entry(kind(group)).or_default() += group.count.unwrap_or(0));
        let is_usual = |group: &Group| {
            let is_common = alike[&kind(group)] as f64 >= all * RARE
                && group.count.is_none_or(|count| count as f64 >= all * RARE / 10.0);
            is_common || (self.is_about_gpus && !group.gpus.is_empty())
        };
        groups.iter().copied().filter(|index| is_usual(&cluster.groups[*index])).collect()
    }

    /// The groups that fit most of what the row or the sentence says that each node has.
    fn likeliest(self, facts: Facts<'a>, groups: &[usize]) -> Vec<usize> {
        let describes = |claim: &&Claim| {
            let is_alone =
                self.fellows.iter().filter(|other| other.label == claim.label && other.column == claim.column).count()
                    == 1;
            !claim.label.is_limit() && claim.label.measure() != Measure::Nodes && is_alone
        };
        let descriptions = Vec::from_iter(self.fellows.iter().filter(describes));
        let is_of_cluster = self.layers.has_own_subject() && !self.layers.names_part(self.layers.own);
        if self.is_in_row && (is_of_cluster || self.fellows.iter().any(|claim| claim.label.is_limit()))
            || !descriptions.iter().any(|claim| std::ptr::eq(*claim, self.claim))
                && self.claim.label.measure() != Measure::Nodes
        {
            return groups.to_vec();
        }
        let fits = |group: usize| {
            let of_group = |claim: &Claim| {
                facts
                    .group(group)
                    .iter()
                    .filter(|fact| claim.label.bearing(fact.attribute).is_some())
                    .filter_map(|fact| self.fit(claim, fact))
                    .max()
            };
            Vec::from_iter(descriptions.iter().map(|claim| of_group(claim)))
        };
        let all_fits = Vec::from_iter(groups.iter().map(|group| (*group, fits(*group))));
        let has_count = |group: usize| {
            self.fellows.iter().any(|claim| {
                claim.label.measure() == Measure::Nodes
                    && facts.cluster.groups[group].count == Some(claim.quantity.amount() as u64)
            })
        };
        let score = |(group, fits): &&(usize, Vec<Option<Fit>>)| {
            (
                fits.iter().flatten().count(),
                fits.iter().filter(|fit| **fit == Some(Fit::Same)).count(),
                has_count(*group),
            )
        };
        // Groups that fit in different respects must not each bear out a part of the row.
        let best = all_fits.iter().max_by_key(score).map(|(_, fits)| fits);
        all_fits.iter().filter(|(_, fits)| Some(fits) == best).map(|(group, _)| *group).collect()
    }
}

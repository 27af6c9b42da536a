//! Compares a claim with the facts of its subject in one cluster. It is wrong only if no fair reading bears it out.

mod hardware;
mod totals;

use std::borrow::Cow;

use data::schema::{entries, items};

use super::attribute::{Attribute, Bearing, Measure, Per, Role};
use super::known::{Facts, Known};
use super::lexicon::NameKind;
use super::quantity::Fit;
use super::read::Claim;
use super::scope::Layers;

/// A figure that is this many times a fact, or this much smaller, is a figure of something else.
const UNRELATED: f64 = 30.0;

/// Nodes that are less than this share of a cluster are not what "a node" means.
const RARE: f64 = 0.02;

/// What the database says to a claim.
#[derive(Debug, Clone)]
pub(super) enum Verdict<'a> {
    Unknown,
    /// With the facts that it plainly may mean, the closest first.
    Differs(Vec<Cow<'a, Known>>),
    /// With those of them that it gives. There are none if only a looser reading bears it out.
    Agrees(Vec<Cow<'a, Known>>),
}

/// A claim, with what is needed to judge it.
#[derive(Clone, Copy)]
pub(super) struct Case<'c, 'a> {
    pub(super) claim: &'c Claim<'a>,
    pub(super) layers: &'c Layers<'c, 'a>,
    /// The other claims about the same nodes.
    pub(super) fellows: &'c [Claim<'a>],
    pub(super) is_in_row: bool,
    pub(super) is_about_gpus: bool,
    pub(super) passage: &'c str,
}

/// Facts, each with the most that it can bear on the claim.
type Candidates<'a> = Vec<(Cow<'a, Known>, Bearing)>;

impl<'a> Case<'_, 'a> {
    pub(super) fn in_cluster(self, facts: Facts<'a>) -> Verdict<'a> {
        let label = &self.claim.label;
        let candidates = match label.measure() {
            measure if measure.is_of_storage() => Some(self.storage(facts)),
            _ if label.is_limit() => self.limits(facts),
            _ => self.hardware(facts),
        };
        let mut candidates = candidates.unwrap_or_default();
        // Plain "memory" may be a GPU's only beside one.
        if label.measure() != Measure::GpuMemory && self.layers.nearest(&[NameKind::Gpu]).0.is_empty() {
            candidates.retain(|(fact, _)| fact.attribute.1 != Measure::GpuMemory);
        }
        self.weigh(candidates)
    }

    /// Against some models of the catalogue.
    pub(super) fn in_catalogue(self, facts: impl Iterator<Item = &'a Known>) -> Verdict<'a> {
        self.weigh(facts.map(|fact| (Cow::Borrowed(fact), Bearing::Direct)).collect())
    }

    fn weigh(self, candidates: Candidates<'a>) -> Verdict<'a> {
        let (mut direct, mut is_borne_out) = (Vec::new(), false);
        for (fact, most) in candidates {
            let Some(bearing) = self.claim.label.bearing(fact.attribute) else { continue };
            let fit = self.fit(self.claim, &fact);
            is_borne_out |= fit.is_some();
            // No limit is above what there is.
            let exceeds = fact.attribute.0 == Role::Amount
                && self.claim.label.roles == [Role::Maximum]
                && self.claim.label.measures[0] == fact.attribute.1
                && self.is_in_row
                && self.claim.quantity.amount() > fact.value.amount
                && fact.attribute.2 == Per::All;
            if (exceeds || bearing == Bearing::Direct) && most == Bearing::Direct && !fact.is_derived {
                direct.push((fact, fit));
            }
        }
        if is_borne_out && !(self.claim.is_of_all && direct.iter().any(|(_, fit)| fit.is_none())) {
            return Verdict::Agrees(
                direct.into_iter().filter(|(_, fit)| fit.is_some()).map(|(fact, _)| fact).collect(),
            );
        }
        let distance = |fact: &Known| (fact.value.amount / self.claim.quantity.amount()).ln().abs();
        let is_exact = self.is_in_row && self.claim.label.is_exact() && self.claim.label.measure() != Measure::Space;
        // Where nothing is purged, a sentence's age is that of something else, such as a closed account.
        let is_related = |fact: &Known| match distance(fact).is_finite() {
            true => is_exact || distance(fact) < UNRELATED.ln(),
            false => is_exact || fact.attribute.1 != Measure::PurgeAge,
        };
        let mut facts = Vec::from_iter(
            direct.into_iter().filter(|(fact, fit)| fit.is_none() && is_related(fact)).map(|(fact, _)| fact),
        );
        facts.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        if facts.is_empty() { Verdict::Unknown } else { Verdict::Differs(facts) }
    }

    fn fit(self, claim: &Claim, fact: &Known) -> Option<Fit> {
        if !fact.attribute.1.is_version() {
            return claim.quantity.fit(fact.value.amount, fact.attribute);
        }
        // Driver `570` may be `570.86.15`, and compute capability `80` is `8.0`.
        let typed = self.passage[claim.quantity.range.clone()].split('.');
        let is_undotted = self.passage[claim.quantity.range.clone()] == fact.value.text.replace('.', "");
        (is_undotted || typed.zip(fact.value.text.split('.')).all(|(typed, own)| typed == own)).then_some(Fit::Same)
    }

    fn storage(self, facts: Facts<'a>) -> Candidates<'a> {
        let (names, _) = self.layers.nearest(&[NameKind::Filesystem]);
        // Files that are purged after a time, wherever they are said to be, are on a file system that purges.
        if names.is_empty() && self.claim.label.measure() == Measure::PurgeAge && self.claim.is_of_files {
            let all = entries(&facts.cluster.facts.filesystems).filter_map(|(name, _)| facts.filesystem(name));
            return borrowed(all, Bearing::Direct).filter(|(fact, _)| fact.value.amount.is_finite()).collect();
        }
        borrowed(names.iter().filter_map(|name| facts.filesystem(&name.key)), Bearing::Direct).collect()
    }

    fn limits(self, facts: Facts<'a>) -> Option<Candidates<'a>> {
        let file = &facts.cluster.facts;
        let (names, _) = self.layers.nearest(&[NameKind::Partition, NameKind::Qos]);
        let of_kind = |kind| names.iter().filter(move |name| name.kind == kind).map(|name| name.key.as_str());
        let (mut partitions, mut qos) =
            (Vec::from_iter(of_kind(NameKind::Partition)), Vec::from_iter(of_kind(NameKind::Qos)));
        let nodes = self.layers.nodes(facts.cluster, self.is_in_row);
        if names.is_empty() {
            let nodes = nodes.as_ref()?;
            let is_held = |name: &&str| {
                nodes.by.is_empty() || nodes.groups.iter().any(|group| facts.cluster.groups[*group].is_in(name))
            };
            partitions.extend(entries(&file.partitions).map(|(name, _)| name.as_str()).filter(is_held));
            qos.extend(entries(&file.qos).map(|(name, _)| name.as_str()));
        }
        let own = partitions
            .iter()
            .filter_map(|name| facts.partition(name))
            .chain(qos.iter().filter_map(|name| facts.qos(name)));
        let allowed =
            partitions.iter().filter_map(|name| file.partition(name)).flat_map(|partition| items(&partition.allow_qos));
        let own = own.chain(names.is_empty().then(|| facts.accounts()));
        let others = allowed.filter_map(|name| facts.qos(name)).chain([facts.accounts()]);
        let mut candidates = Vec::from_iter(borrowed(own, Bearing::Direct).chain(borrowed(others, Bearing::Possible)));
        if let Some(nodes) = nodes.filter(|_| !self.claim.label.measure().is_of_jobs()) {
            // What nodes have only stands in for a limit that is not there.
            let has_limit = candidates.iter().any(|(fact, most)| {
                *most == Bearing::Direct
                    && !fact.is_derived
                    && self.claim.label.bearing(fact.attribute) == Some(Bearing::Direct)
            });
            let of_nodes = |bearing| borrowed(nodes.groups.iter().map(|group| facts.group(*group)), bearing);
            let is_of_qos = !names.is_empty() && of_kind(NameKind::Partition).next().is_none();
            let is_for_job = |(fact, _): &(Cow<Known>, Bearing)| {
                fact.attribute == Attribute(Role::Maximum, self.claim.label.measure(), Per::Job) && !fact.is_derived
            };
            if !has_limit || names.is_empty() || (self.claim.label.per.is_none() && !candidates.iter().any(is_for_job))
            {
                let bearing = if is_of_qos { Bearing::Possible } else { Bearing::Direct };
                candidates.extend(of_nodes(bearing));
            } else {
                let label = &self.claim.label;
                candidates.extend(
                    of_nodes(Bearing::Possible)
                        .filter(|(fact, _)| fact.attribute.1 != label.measure() || label.per == Some(Per::Cpu)),
                );
            }
            if !has_limit || names.is_empty() {
                candidates.extend(self.totals(facts.cluster, &nodes, &nodes.groups));
            }
        }
        Some(candidates)
    }
}

fn borrowed<'a>(
    facts: impl Iterator<Item = &'a [Known]>,
    most: Bearing,
) -> impl Iterator<Item = (Cow<'a, Known>, Bearing)> {
    facts.flatten().map(move |fact| (Cow::Borrowed(fact), most))
}

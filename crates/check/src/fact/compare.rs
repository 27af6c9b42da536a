//! Compares a claim with the facts of its subject in one cluster. It is wrong only if no fair reading bears it out.

use std::borrow::Cow;

use data::schema::{entries, items};
use data::{ClusterData, Group};
use rustc_hash::FxHashMap;

use super::attribute::{Bearing, Measure, Per, Role};
use super::known::{self, Facts, Known};
use super::lexicon::{Name, NameKind};
use super::quantity::Fit;
use super::read::{Claim, Mention};
use super::scope::{Layers, Nodes};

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
        let is_exact = self.is_in_row && self.claim.label.is_exact();
        let is_related = |fact: &Known| is_exact || !distance(fact).is_finite() || distance(fact) < UNRELATED.ln();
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
        // Driver `570` may be `570.86.15`.
        let typed = self.passage[claim.quantity.range.clone()].split('.');
        typed.zip(fact.value.text.split('.')).all(|(typed, own)| typed == own).then_some(Fit::Same)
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
            if !has_limit || names.is_empty() || self.claim.label.per.is_none() {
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

    fn hardware(self, facts: Facts<'a>) -> Option<Candidates<'a>> {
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

    /// The totals that a count may be: that of `groups`, and where it may count a part of them, those of their parts.
    fn totals(self, cluster: &'a ClusterData, nodes: &Nodes, groups: &[usize]) -> Candidates<'a> {
        let measure = self.claim.label.measure();
        let of = |indices: &[usize]| Vec::from_iter(indices.iter().map(|index| &cluster.groups[*index]));
        let (all, likely) = (of(&nodes.groups), of(groups));
        let (owner, path) = described(cluster, nodes, measure);
        let whole = known::total(cluster, &all, measure, &owner)
            .into_iter()
            .enumerate()
            .map(|(index, fact)| Known { path: path.clone().filter(|_| index == 0), ..fact });
        let is_described = likely.len() < all.len();
        let mut totals = Vec::from_iter(
            whole.map(|fact| (fact, if is_described && self.is_in_row { Bearing::Possible } else { Bearing::Direct })),
        );
        let is_of_part = self.claim.is_of_part
            || !self.layers.has_own_subject()
            || is_described
            || (self.is_in_row
                && self.fellows.iter().any(|claim| !claim.label.is_limit() && claim.label.measure() != Measure::Nodes));
        let mut parts = if is_described { vec![(likely.clone(), Bearing::Direct)] } else { Vec::new() };
        let bearing = if self.is_in_row || is_described { Bearing::Possible } else { Bearing::Direct };
        match is_of_part {
            true => parts.extend(parts_of(&likely).into_iter().map(|part| (part, bearing))),
            // "Compute nodes" often leaves out those with GPUs.
            false if nodes.by.is_empty() => {
                parts.push((all.iter().copied().filter(|group| group.gpus.is_empty()).collect(), Bearing::Possible))
            }
            false => {}
        }
        if !self.is_in_row || !self.layers.names_part(self.layers.all.len()) {
            parts.extend(without_rare(&all).map(|part| (part, Bearing::Possible)));
        }
        for (part, bearing) in parts.into_iter().filter(|(part, _)| part.len() < all.len()) {
            totals.extend(
                known::total(cluster, &part, measure, "such nodes")
                    .into_iter()
                    .map(|fact| (Known { path: group_path(cluster, &part, measure), ..fact }, bearing)),
            );
        }
        if self.is_in_row
            && is_of_part
            && !is_described
            && let Some((whole, _)) = totals.first_mut()
        {
            whole.path = group_path(cluster, &all, measure);
        }
        totals.into_iter().map(|(fact, bearing)| (Cow::Owned(fact), bearing)).collect()
    }
}

fn borrowed<'a>(
    facts: impl Iterator<Item = &'a [Known]>,
    most: Bearing,
) -> impl Iterator<Item = (Cow<'a, Known>, Bearing)> {
    facts.flatten().map(move |fact| (Cow::Borrowed(fact), most))
}

/// A total often leaves out a few special nodes.
fn without_rare<'g>(groups: &[&'g Group]) -> impl Iterator<Item = Vec<&'g Group>> {
    let mut rest = groups.to_vec();
    rest.sort_by_key(|group| std::cmp::Reverse(group.count));
    let mut spare = data::node_count(rest.iter().copied()).unwrap_or(0) as f64 * RARE * 2.0;
    std::iter::from_fn(move || {
        spare -= rest.pop()?.count? as f64;
        (spare >= 0.0).then(|| rest.clone())
    })
}

/// The ways in which a page may divide some nodes: by partition, by written group, and by what they have.
fn parts_of<'g>(groups: &[&'g Group]) -> Vec<Vec<&'g Group>> {
    if groups.len() < 2 {
        return Vec::new();
    }
    let mut parts = FxHashMap::<(usize, String), Vec<&Group>>::default();
    for group in groups {
        let own = &group.hardware;
        let gpus = Vec::from_iter(group.gpus.iter().map(|gpu| &gpu.family_title));
        let like = format!("{:?}", (own.cpus, own.memory, &own.gpus));
        let keys = [
            format!("{:?}", group.name),
            format!("{:?}", (&like, &own.cpu_model, &own.features)),
            like,
            format!("{:?}", (own.memory, gpus.is_empty())),
            format!("{:?}", (&own.cpu_model, own.cpus, gpus.is_empty())),
            format!("{:?}", (&gpus, own.ownership)),
            format!("{gpus:?}"),
            gpus.is_empty().to_string(),
        ];
        let ways = keys.len();
        for key in keys.into_iter().enumerate().chain(group.partitions.iter().map(|name| (ways, name.clone()))) {
            parts.entry(key).or_default().push(group);
        }
    }
    parts.into_values().collect()
}

/// Whose total it is, and the keys of that total if the subject is a single thing.
fn described(cluster: &ClusterData, nodes: &Nodes, measure: Measure) -> (String, Option<Vec<String>>) {
    let key = match measure {
        Measure::Nodes => "node_count",
        Measure::Gpus => "gpu_count",
        _ => "cpu_count",
    };
    let keys = |keys: &[&str]| Some(keys.iter().map(|key| (*key).to_owned()).collect());
    match (&nodes.by[..], measure) {
        ([], _) => (cluster.title().to_owned(), keys(&[key])),
        ([Mention::NodesWithGpus(true)], Measure::Nodes) => {
            (format!("{} with GPUs", cluster.title()), keys(&["gpu_node_count"]))
        }
        ([Mention::Name(Name { kind: NameKind::Partition, key: name })], _) => {
            (format!("`{name}`"), keys(&["partitions", name, key]))
        }
        ([Mention::Name(Name { kind: NameKind::Gpu, key: name })], Measure::Nodes) => {
            (format!("type `{name}`"), keys(&["gpus", name, key]))
        }
        ([Mention::Name(Name { kind: NameKind::Gpu, key: name })], Measure::Gpus) => {
            (format!("type `{name}`"), keys(&["gpus", name, "count"]))
        }
        _ => ("such nodes".to_owned(), None),
    }
}

/// The keys of a total, if the groups are all of one that is written by hand.
fn group_path(cluster: &ClusterData, part: &[&Group], measure: Measure) -> Option<Vec<String>> {
    let name = part.first().filter(|first| first.is_hand_written())?.name.as_ref()?;
    let is_of_name = |group: &&Group| group.name.as_ref() == Some(name);
    let is_whole = part.iter().all(is_of_name) && cluster.groups.iter().filter(is_of_name).count() == part.len();
    let key = match measure {
        Measure::Nodes => "count",
        Measure::Gpus => "gpu_count",
        _ => return None,
    };
    is_whole.then(|| vec!["nodes".to_owned(), name.clone(), key.to_owned()])
}

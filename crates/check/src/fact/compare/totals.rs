//! The totals that a count of nodes, CPUs or GPUs may be.

use std::borrow::Cow;

use data::{ClusterData, Group};
use rustc_hash::FxHashMap;
use slurm::HostList;

use super::{Candidates, Case, RARE};
use crate::fact::attribute::{Bearing, Measure};
use crate::fact::known::{self, Known};
use crate::fact::lexicon::{Name, NameKind};
use crate::fact::read::Mention;
use crate::fact::scope::Nodes;

impl<'a> Case<'_, 'a> {
    /// The totals that a count may be: that of `groups`, and where it may count a part of them, those of their parts.
    pub(super) fn totals(self, cluster: &'a ClusterData, nodes: &Nodes, groups: &[usize]) -> Candidates<'a> {
        let measure = self.claim.label.measure();
        // Hosts may be only a part of their group, so they are their own count.
        let hosts =
            nodes.by.iter().filter_map(|mention| if let Mention::Hosts(hosts) = mention { Some(hosts) } else { None });
        if let Some(hosts) = Some(hosts.collect::<HostList>()).filter(|hosts| !hosts.is_empty()) {
            let place = groups.first().and_then(|group| cluster.span_in(&cluster.groups[*group], "hosts"));
            let count = Known { span: place, ..known::of_hosts(&hosts) };
            return Vec::from_iter((measure == Measure::Nodes).then_some((Cow::Owned(count), Bearing::Direct)));
        }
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
                known::total(cluster, &part, measure, "this kind")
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
        _ => ("this kind".to_owned(), None),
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

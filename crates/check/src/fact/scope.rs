//! What a claim's subject comes to in one cluster: some partitions, file systems or nodes.

use data::catalogue::Catalogue;
use data::{ClusterData, Group};

use super::lexicon::{Name, NameKind};
use super::read::{Mention, Mentions};

/// What is named at each distance from a claim, the nearest first.
#[derive(Clone)]
pub(super) struct Layers<'l, 'a> {
    pub(super) all: Vec<&'l Mentions<'a>>,
    /// How many of them are the claim's own clause, and its sentence or row.
    pub(super) own: usize,
}

/// Some of a cluster's nodes.
pub(super) struct Nodes<'a> {
    /// Indices of its groups.
    pub(super) groups: Vec<usize>,
    /// What picked them, with the nearest layer first. With nothing, they are the whole cluster.
    pub(super) by: Vec<&'a Mention<'a>>,
}

impl<'l, 'a> Layers<'l, 'a> {
    /// The names of these kinds in the nearest layer that has any, and whether that is one of the claim's own.
    pub(super) fn nearest(&self, kinds: &[NameKind]) -> (Vec<&'a Name>, bool) {
        let names = |layer: &Mentions<'a>| {
            Vec::from_iter(layer.iter().filter_map(|mention| match mention {
                Mention::Name(name) => kinds.contains(&name.kind).then_some(*name),
                _ => None,
            }))
        };
        let found = self.all.iter().map(|layer| names(layer)).enumerate().find(|(_, names)| !names.is_empty());
        found.map_or((Vec::new(), false), |(depth, names)| (names, depth < self.own))
    }

    /// Whether the claim's own words name anything.
    pub(super) fn has_own_subject(&self) -> bool {
        self.all[..self.own].iter().any(|layer| !layer.is_empty())
    }

    /// Whether the first so many layers name anything less than a cluster.
    pub(super) fn names_part(&self, depth: usize) -> bool {
        let is_part = |mention: &Mention| !mention.is(NameKind::Cluster);
        self.all.iter().take(depth).any(|layer| layer.iter().any(is_part))
    }

    /// The nodes that the nearest layer names. With `narrow`, the layers beyond it narrow them where they can.
    /// `None` if it names only nodes that the cluster lacks.
    pub(super) fn nodes(&self, cluster: &ClusterData, narrow: bool) -> Option<Nodes<'l>>
    where
        'a: 'l,
    {
        let mut nodes = Nodes { groups: (0..cluster.groups.len()).collect(), by: Vec::new() };
        let names_nodes = |layer: &&Mentions| layer.iter().any(|mention| Sort::of(mention).is_some());
        let first = self.all.iter().position(names_nodes).unwrap_or(0);
        let layers = &self.all[..if narrow { self.all.len() } else { first + 1 }];
        for sort in Sort::ALL {
            let of_sort = |layer: &&'l Mentions<'a>| {
                Vec::from_iter(layer.iter().filter(|mention| Sort::of(mention) == Some(sort)))
            };
            let Some((depth, mut mentions)) =
                layers.iter().map(of_sort).enumerate().find(|(_, found)| !found.is_empty())
            else {
                continue;
            };
            mentions.dedup();
            let held = |index: &usize| {
                mentions.iter().filter(|mention| holds(mention, &cluster.groups[*index], cluster)).count()
            };
            // Partitions that are named together add up, but a row's features must all be there.
            let least = if sort == Sort::Feature && narrow {
                nodes.groups.iter().map(held).max().unwrap_or(0).max(1)
            } else {
                1
            };
            let picked = Vec::from_iter(nodes.groups.iter().copied().filter(|index| held(index) >= least));
            if !picked.is_empty() {
                nodes.groups = picked;
                nodes.by.extend(mentions);
            } else if depth <= first.max(self.own - 1) && sort.is_binding(nodes.by.is_empty()) {
                return None;
            }
        }
        Some(nodes)
    }
}

/// The ways of naming nodes, the surest first.
#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Hosts,
    Partition,
    Gpu,
    Class,
    Group,
    Feature,
}

impl Sort {
    const ALL: [Self; 6] = [Self::Hosts, Self::Gpu, Self::Class, Self::Partition, Self::Group, Self::Feature];

    fn of(mention: &Mention) -> Option<Self> {
        match mention {
            Mention::Hosts(_) => Some(Self::Hosts),
            Mention::NodesWithGpus(_) | Mention::LargeNodes => Some(Self::Class),
            Mention::Name(name) => match name.kind {
                NameKind::Partition => Some(Self::Partition),
                NameKind::Gpu => Some(Self::Gpu),
                NameKind::Group => Some(Self::Group),
                NameKind::Feature => Some(Self::Feature),
                NameKind::Cluster | NameKind::Qos | NameKind::Filesystem => None,
            },
        }
    }

    /// Whether a claim is about other nodes if no node is so named. A word for a group is often meant as something else.
    fn is_binding(self, is_alone: bool) -> bool {
        matches!(self, Self::Hosts | Self::Gpu | Self::Class) || (self == Self::Partition && is_alone)
    }
}

/// The group that has the most nodes.
fn commonest(cluster: &ClusterData) -> Option<&Group> {
    cluster.groups.iter().max_by_key(|group| group.count)
}

fn holds(mention: &Mention, group: &Group, cluster: &ClusterData) -> bool {
    match mention {
        Mention::LargeNodes => {
            commonest(cluster).is_some_and(|usual| group.hardware.memory > usual.hardware.memory)
                && group.gpus.is_empty()
        }
        Mention::Hosts(hosts) => group.hosts.as_ref().is_some_and(|own| !own.intersection(hosts).is_empty()),
        Mention::NodesWithGpus(has_gpus) => group.gpus.is_empty() != *has_gpus,
        Mention::Name(Name { kind, key }) => match kind {
            NameKind::Partition => group.is_in(key),
            NameKind::Group => group.name.as_ref() == Some(key),
            NameKind::Feature => group.features().contains(key) || group.hardware.cpu_model.as_ref() == Some(key),
            NameKind::Gpu => group.gpus.iter().any(|gpu| [&gpu.kind, &gpu.model.family].contains(&&Some(key.clone()))),
            NameKind::Cluster | NameKind::Qos | NameKind::Filesystem => false,
        },
    }
}

/// The built-in models of the family of this name.
pub(super) fn models_of(family: &str) -> Vec<data::schema::GpuModel> {
    let catalogue = Catalogue::default();
    catalogue.ids().filter(|id| catalogue.family(id) == family).filter_map(|id| catalogue.find(id)).collect()
}

//! The options of a request that is being drawn, and the nodes that it aims at.

use fastrand::Rng;
use slurm::{Cluster, NodeGroup, Partition};

use super::dice::{chance, pick};

pub(super) struct Options<'a> {
    pub rng: &'a mut Rng,
    pub cluster: &'a Cluster,
    pub partition: &'a Partition,
    pub group: &'a NodeGroup,
    /// Each as `--name` or `--name=value`.
    pub list: Vec<String>,
}

impl<'a> Options<'a> {
    /// Aims at any partition that has nodes, and one of its groups.
    pub(super) fn new(rng: &'a mut Rng, cluster: &'a Cluster) -> Self {
        let groups = |partition: &Partition| Vec::from_iter(cluster.groups_in(&partition.name).map(|(_, group)| group));
        let partition = pick(rng, &Vec::from_iter(cluster.partitions.iter().filter(|own| !groups(own).is_empty())));
        let group = pick(rng, &groups(partition));
        Self { rng, cluster, partition, group, list: Vec::new() }
    }

    pub(super) fn chance(&mut self, percent: u32) -> bool {
        chance(self.rng, percent)
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        pick(self.rng, choices)
    }

    /// Perhaps gives an option one of `choices`, in place of any value that it has. Says whether it did.
    pub(super) fn add(&mut self, percent: u32, name: &str, choices: &[impl ToString + Clone]) -> bool {
        let is_added = !choices.is_empty() && self.chance(percent);
        if is_added {
            let value = self.pick(choices).to_string();
            self.set(name, value);
        }
        is_added
    }

    pub(super) fn set(&mut self, name: &str, value: impl ToString) {
        self.remove(&[name]);
        self.list.push(format!("--{name}={}", value.to_string()));
    }

    pub(super) fn flag(&mut self, percent: u32, name: &str) {
        if self.chance(percent) {
            self.list.push(format!("--{name}"));
        }
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.list.iter().any(|option| name_of(option) == name)
    }

    pub(super) fn remove(&mut self, names: &[&str]) {
        self.list.retain(|option| !names.contains(&name_of(option)));
    }

    /// The GPUs of one type on a node: what to write before a count, which may be nothing, and how many there are.
    pub(super) fn gpus(&mut self, typed_percent: u32) -> Option<(String, u64)> {
        let all: Vec<_> = self.group.gpus().collect();
        let gpus = (!all.is_empty()).then(|| self.pick(&all))?;
        let kind = gpus.kind.as_ref().filter(|_| self.chance(typed_percent));
        Some((kind.map(|kind| format!("{kind}:")).unwrap_or_default(), gpus.count))
    }

    /// Mostly the reader's accounts, and now and then one that is not.
    pub(super) fn accounts(&self) -> Vec<&'a str> {
        let own = self.cluster.readers.iter().flat_map(|reader| &reader.associations).map(|own| own.account.as_str());
        let all = self.cluster.accounts.iter().map(|account| account.name.as_str());
        own.clone().chain(own).chain(all).collect()
    }

    /// Mostly the reader's QOS, and now and then one that is not.
    pub(super) fn qos(&mut self) -> Vec<&'a str> {
        let associations = self.cluster.readers.iter().flat_map(|reader| &reader.associations);
        let by_reader = self.cluster.readers.iter().map(|reader| &reader.qos);
        let own = associations.map(|own| &own.qos).chain(by_reader).flatten().flatten().map(String::as_str);
        if self.chance(88) { own.collect() } else { self.cluster.qos.iter().map(|qos| qos.name.as_str()).collect() }
    }

    /// Perhaps adds one of `forms`, in which `A` is a feature of the nodes aimed at, and `B` one of any node.
    pub(super) fn constraint(&mut self, percent: u32, forms: &[&str]) {
        let Some(own) = self.group.features.as_ref().filter(|own| !own.is_empty()) else { return };
        let all = Vec::from_iter(self.cluster.nodes.iter().flat_map(|group| group.features.iter().flatten()));
        let (own, any) = (self.pick(own), self.pick(&all));
        let parts: Vec<String> = self.pick(forms).split('A').map(|part| part.replace('B', any)).collect();
        self.add(percent, "constraint", &[parts.join(&own)]);
    }

    /// The first of the nodes aimed at, all of them, and the first with one from anywhere.
    pub(super) fn hosts(&mut self) -> Vec<String> {
        let any = &self.cluster.nodes[self.rng.usize(..self.cluster.nodes.len())];
        let [own, other] = [self.group, any].map(|group| group.hosts.clone().unwrap_or_default());
        let [first, foreign] = [&own, &other].map(|hosts| hosts.iter().next().unwrap_or_default());
        vec![format!("{first},{foreign}"), first.clone(), first, own.to_string()]
    }

    /// The partition aimed at, followed by any.
    pub(super) fn two_partitions(&mut self) -> String {
        let other = &self.cluster.partitions[self.rng.usize(..self.cluster.partitions.len())];
        format!("{},{}", self.partition.name, other.name)
    }
}

fn name_of(option: &str) -> &str {
    option.trim_start_matches('-').split('=').next().unwrap_or_default()
}

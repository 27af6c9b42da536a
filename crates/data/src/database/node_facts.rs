//! Lays the entries of `node_facts` over the nodes that they select, splitting groups where need be.

use std::collections::BTreeMap;

use base::diagnostic::Diagnostic;
use base::rules::data::UNMATCHED;
use rustc_hash::FxHashMap;
use slurm::HostList;

use super::gpu::GpuFacts;
use super::groups::{Group, brief};
use super::layers::contradictions;
use super::origin::{Origin, index};
use crate::schema::{Changes, NodeFacts, Property, Selector, items};

/// Up to this many hosts are looked up one by one. A longer list is held against every group, range by range.
const FEW_HOSTS: usize = 1000;

/// The groups while they are split. An entry for a few hosts costs the same however many groups there are.
struct Splitter<'a> {
    groups: &'a mut Vec<Group>,
    /// The hosts of all the entries that select few.
    named: HostList,
    /// The group of each of those; `None` until an entry needs it.
    owners: Option<FxHashMap<String, usize>>,
    /// The hosts that have left a group, which its `count` knows and its `hosts` do not yet.
    departed: FxHashMap<usize, Vec<HostList>>,
}

pub(super) fn apply(
    entries: &[NodeFacts],
    origin: &Origin,
    groups: &mut Vec<Group>,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let hosts = entries.iter().filter_map(|facts| facts.select.as_ref()?.hosts.as_ref());
    let named = hosts.filter(|hosts| hosts.len() <= FEW_HOSTS).collect();
    let listed: HostList = groups.iter().filter_map(|group| group.hosts.as_ref()).collect();
    let mut splitter = Splitter { groups, named, owners: None, departed: FxHashMap::default() };
    for (position, facts) in entries.iter().enumerate() {
        let (select, origin) = (facts.select.clone().unwrap_or_default(), origin.at(&[index(position)]));
        let selected = match &select.hosts {
            Some(hosts) if hosts.len() <= FEW_HOSTS => splitter.split_by_name(hosts, &select),
            Some(hosts) => splitter.split_by_range(hosts, &select),
            None => (0..splitter.groups.len()).filter(|index| fits(&splitter.groups[*index], &select)).collect(),
        };
        for &index in &selected {
            overlay(&mut splitter.groups[index], facts, &origin, diagnostics);
        }
        diagnostics.extend(unmatched(&select, !selected.is_empty(), &origin, &listed, splitter.groups));
    }
    splitter.remove_departed();
}

/// Whether a group has what a selector asks for, apart from hosts.
fn fits(group: &Group, select: &Selector) -> bool {
    items(&select.feature).iter().all(|feature| group.features().contains(feature))
        && select.gpu.as_deref().is_none_or(|kind| group.gpu_types().any(|own| own == kind))
}

impl Splitter<'_> {
    /// Gives the selected nodes groups of their own, and says which those are.
    fn split_by_name(&mut self, hosts: &HostList, select: &Selector) -> Vec<usize> {
        let owners = self.owners.get_or_insert_with(|| {
            let named =
                |(index, group): (usize, &Group)| Some((index, group.hosts.as_ref()?.intersection(&self.named)));
            let mut owners = FxHashMap::default();
            for (index, hosts) in self.groups.iter().enumerate().filter_map(named) {
                owners.extend(hosts.iter().map(|host| (host, index)));
            }
            owners
        });
        let mut members = BTreeMap::<usize, Vec<String>>::new();
        for host in hosts.iter() {
            if let Some(&index) = owners.get(&host) {
                members.entry(index).or_default().push(host);
            }
        }
        members.retain(|index, _| fits(&self.groups[*index], select));
        let split = |(index, names): (usize, Vec<String>)| {
            let (new_index, group) = (self.groups.len(), &mut self.groups[index]);
            let staying = group.count.unwrap_or_default().saturating_sub(names.len() as u64);
            if staying == 0 {
                return index;
            }
            let leaving: HostList = names.iter().map(String::as_str).collect();
            group.count = Some(staying);
            let part = group.alike_with(leaving.clone());
            self.groups.push(part);
            self.departed.entry(index).or_default().push(leaving);
            owners.extend(names.into_iter().map(|name| (name, new_index)));
            new_index
        };
        members.into_iter().map(split).collect()
    }

    /// The same as [`Self::split_by_name`].
    fn split_by_range(&mut self, hosts: &HostList, select: &Selector) -> Vec<usize> {
        self.remove_departed();
        let (mut selected, mut rest) = (Vec::new(), Vec::new());
        for (index, group) in self.groups.iter_mut().enumerate() {
            if fits(group, select) && group.narrow_to(hosts, &mut rest) {
                selected.push(index);
            }
        }
        self.owners.take_if(|_| !rest.is_empty());
        self.groups.append(&mut rest);
        selected
    }

    fn remove_departed(&mut self) {
        for (index, lists) in self.departed.drain() {
            let hosts = &mut self.groups[index].hosts;
            *hosts = hosts.as_ref().map(|hosts| hosts.difference(&lists.iter().collect()));
        }
    }
}

fn overlay(group: &mut Group, facts: &NodeFacts, origin: &Origin, diagnostics: &mut Vec<Diagnostic>) {
    let mut hardware = facts.hardware.clone();
    let kind = facts.select.as_ref().and_then(|select| select.gpu.clone());
    let typed =
        kind.map(|kind| (kind, GpuFacts { model: hardware.gpu_model.take(), memory: hardware.gpu_memory.take() }));
    let mut changes = Changes::default();
    group.hardware.overlay(&hardware, &mut changes);
    contradictions(&changes, origin, &group.origin, diagnostics);
    for (_, earlier) in &mut group.typed_facts {
        earlier.model.take_if(|_| hardware.gpu_model.is_some());
        earlier.memory.take_if(|_| hardware.gpu_memory.is_some());
    }
    group.typed_facts.extend(typed);
    group.origin.extend(origin);
}

/// Says which part of a selector finds no node.
fn unmatched(
    select: &Selector,
    matched: bool,
    origin: &Origin,
    listed: &HostList,
    groups: &[Group],
) -> Option<Diagnostic> {
    let report = |path: &[&str], message: String| Some(Diagnostic::new(&UNMATCHED, origin.nearest(path)?, message));
    let missing = select.hosts.as_ref().map(|hosts| hosts.difference(listed));
    if let Some(missing) = missing.filter(|missing| !missing.is_empty()) {
        return report(&["select", "hosts"], format!("the cluster has no node `{}`", brief(&missing)));
    }
    if matched {
        return None;
    }
    let features: indexmap::IndexSet<&str> = groups.iter().flat_map(Group::features).map(String::as_str).collect();
    if let Some(feature) = items(&select.feature).iter().find(|feature| !features.contains(feature.as_str())) {
        let fault = report(&["select", "feature", feature], format!("no node has the feature `{feature}`"))?;
        return Some(fault.hint(feature, features));
    }
    let types: indexmap::IndexSet<&str> = groups.iter().flat_map(Group::gpu_types).collect();
    match select.gpu.as_deref().filter(|kind| !types.contains(kind)) {
        Some(kind) => Some(report(&["select", "gpu"], format!("no node has GPUs of type `{kind}`"))?.hint(kind, types)),
        None => report(&["select"], "no node meets all of this".to_owned()),
    }
}

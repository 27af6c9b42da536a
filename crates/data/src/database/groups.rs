//! Node groups, split until the nodes of each share every fact and every partition.

use base::diagnostic::{Diagnostic, Severity};
use base::rules::data::{CONFLICT, TOO_LARGE, UNKNOWN_NAME};
use base::suggest;
use rustc_hash::FxHashMap;
use slurm::HostList;

use super::gpu::{self, Gpu, GpuFacts};
use super::node_facts;
use super::origin::Origin;
use crate::schema::{ClusterFile, Gpus, Hardware, entries, items, names_in};

/// Nodes that are alike in every fact, and belong to the same partitions.
#[derive(Debug, Clone, Default)]
pub struct Group {
    /// The group under `nodes` that they come from; `None` for hosts that only a partition names.
    pub name: Option<String>,
    /// Their names.
    pub hosts: Option<HostList>,
    /// How many there are.
    pub count: Option<u64>,
    /// The partitions that hold them, hidden ones too.
    pub partitions: Vec<String>,
    /// What each has, with the cluster's driver and compute mode filled in where they have GPUs.
    pub hardware: Hardware,
    /// Their GPUs by type, with the catalogue's facts.
    pub gpus: Vec<Gpu>,
    /// Whether only hidden partitions hold them, or none does and they are among `hidden_nodes`.
    pub hidden: bool,
    pub(super) origin: Origin,
    /// What `node_facts` said of one GRES type alone, earliest first.
    pub(super) typed_facts: Vec<(String, GpuFacts)>,
}

impl Group {
    /// Whether a partition holds them.
    pub fn is_in(&self, partition: &str) -> bool {
        self.partitions.iter().any(|name| name == partition)
    }

    /// Whether an author gave their group its name, which then outlasts any import.
    pub fn is_hand_written(&self) -> bool {
        self.name.is_some() && self.origin.only(true).span().is_none()
    }

    /// What `--constraint` can ask for, as far as is known.
    pub fn features(&self) -> &[String] {
        items(&self.hardware.features)
    }

    /// The GRES types of their GPUs.
    pub fn gpu_types(&self) -> impl Iterator<Item = &str> {
        self.hardware.gpus.iter().flat_map(|gpus| &gpus.0).filter_map(|gpus| gpus.kind.as_deref())
    }

    fn set_hosts(&mut self, hosts: HostList) {
        (self.count, self.hosts) = (Some(hosts.len() as u64), Some(hosts));
    }

    /// A group with the same facts and other hosts.
    pub(super) fn alike_with(&mut self, hosts: HostList) -> Self {
        // Its own list may be long, so it is not copied.
        let own = self.hosts.take();
        let mut other = self.clone();
        self.hosts = own;
        other.set_hosts(hosts);
        other
    }

    /// Keeps only the nodes among `hosts`, adding the others to `rest`. With none among them, nothing changes.
    pub(super) fn narrow_to(&mut self, hosts: &HostList, rest: &mut Vec<Group>) -> bool {
        let Some(own) = &self.hosts else { return false };
        let inside = own.intersection(hosts);
        if inside.is_empty() {
            return false;
        }
        if inside != *own {
            let outside = own.difference(&inside);
            rest.push(self.alike_with(outside));
            self.set_hosts(inside);
        }
        true
    }
}

/// Works out a cluster's groups, in the order of its `nodes`.
pub(super) fn resolve(file: &ClusterFile, origin: &Origin, diagnostics: &mut Vec<Diagnostic>) -> Vec<Group> {
    let mut groups = declared(file, origin, diagnostics);
    let listed = all_hosts(&groups);
    let members = partition_hosts(file, origin, &mut groups, &listed, diagnostics);
    if let Some(span) = origin.nearest(&["nodes"]).filter(|_| all_hosts(&groups).len() as u64 > HostList::MAX_HOSTS) {
        diagnostics.push(Diagnostic::new(&TOO_LARGE, span, "the cluster has more than a million nodes"));
        return Vec::new();
    }
    report_overlaps(&groups, diagnostics);
    node_facts::apply(items(&file.node_facts), &origin.at(&["node_facts"]), &mut groups, diagnostics);
    // Before the split by partition, which multiplies groups and changes no GPU.
    gpu::resolve(file, &mut groups);
    for (partition, hosts) in members {
        let mut rest = Vec::new();
        for group in &mut groups {
            if group.narrow_to(&hosts, &mut rest) && !group.is_in(partition) {
                group.partitions.push(partition.to_owned());
            }
        }
        groups.append(&mut rest);
    }
    let mut rest = Vec::new();
    for group in &mut groups {
        group.hidden = match group.partitions.as_slice() {
            [] => file.hidden_nodes.as_ref().is_some_and(|hosts| group.narrow_to(hosts, &mut rest)),
            partitions => partitions.iter().all(|name| file.hides_partition(name)),
        };
    }
    groups.append(&mut rest);
    let position = |group: &Group| file.nodes.as_ref()?.get_index_of(group.name.as_ref()?);
    groups.sort_by(|a, b| (position(a), &a.hosts).cmp(&(position(b), &b.hosts)));
    groups
}

fn all_hosts(groups: &[Group]) -> HostList {
    groups.iter().filter_map(|group| group.hosts.as_ref()).collect()
}

fn declared(file: &ClusterFile, origin: &Origin, diagnostics: &mut Vec<Diagnostic>) -> Vec<Group> {
    let mut groups = Vec::new();
    for (name, written) in entries(&file.nodes) {
        let mut group = Group {
            name: Some(name.clone()),
            count: written.count.map(u64::from),
            partitions: items(&written.partitions).to_vec(),
            hardware: written.hardware.clone(),
            origin: origin.at(&["nodes", name]),
            ..Group::default()
        };
        if let Some(hosts) = &written.hosts {
            if let Some(count) = written.count.filter(|count| *count as usize != hosts.len()) {
                let message = format!("the count is {count}, but `hosts` names {}", hosts.len());
                let report = |span| Diagnostic::new(&CONFLICT, span, message).help("leave the count out");
                diagnostics.extend(group.origin.nearest(&["count"]).map(report));
            }
            group.set_hosts(hosts.clone());
        }
        // A line copied from slurm.conf has its GPUs among the other resources.
        if let Some(gres) = &mut group.hardware.gres {
            let gpus: Gpus = gres.iter().collect();
            gres.retain(|gres| !gres.is_gpu());
            group.hardware.gpus = group.hardware.gpus.or(Some(gpus).filter(|gpus| !gpus.0.is_empty()));
        }
        groups.push(group);
    }
    groups
}

/// Each partition's hosts. Groups that it names join it here, and hosts that no group lists get a group of their own.
fn partition_hosts<'a>(
    file: &'a ClusterFile,
    origin: &Origin,
    groups: &mut Vec<Group>,
    listed: &HostList,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<(&'a str, HostList)> {
    let is_complete = file.nodes.is_some() && groups.iter().all(|group| group.hosts.is_some());
    let (mut members, mut unlisted) = (Vec::new(), Vec::new());
    for (name, partition) in entries(&file.partitions) {
        let Some(hosts) = &partition.nodes else { continue };
        // As in slurm.conf.
        if hosts.len() == 1 && hosts.contains("ALL") {
            groups.iter_mut().filter(|group| !group.is_in(name)).for_each(|group| group.partitions.push(name.clone()));
            continue;
        }
        let mut strangers = hosts.difference(listed);
        for group in groups.iter_mut().filter(|group| !group.origin.is_imported()) {
            if let Some(own) = group.name.as_deref().filter(|own| strangers.contains(own)) {
                strangers = strangers.difference(&[own].into_iter().collect());
                if !group.is_in(name) {
                    group.partitions.push(name.clone());
                }
            }
        }
        let written = origin.at(&["partitions", name, "nodes"]);
        if let (Some(first), Some(span)) = (strangers.iter().next(), written.span()) {
            let names = names_in(&file.nodes);
            let close = suggest::closest(&first, names.clone()).filter(|_| !written.is_imported());
            // Beside groups that have no host names, a bare word is more likely a slip for one of them than a host.
            let is_word =
                span.text().contains(&first) && (close.is_some() || !first.contains(|c: char| c.is_ascii_digit()));
            let is_slip = file.nodes.is_some() && !written.is_imported() && is_word;
            if is_complete || is_slip {
                let message = format!("no node group lists `{}`", brief(&strangers));
                let help = match close.is_some() || listed.is_empty() {
                    true => suggest::hint(&first, names),
                    false => Some(format!("the nodes are `{}`", brief(listed))),
                };
                let mut fault = Diagnostic::new(&UNKNOWN_NAME, span.narrow_to(&first), message).help(help);
                if written.is_imported() {
                    fault.severity = Severity::Warning;
                }
                diagnostics.push(fault);
            }
        }
        // Where the partition has a group without host names, these may be its hosts.
        if !groups.iter().any(|group| group.hosts.is_none() && group.is_in(name)) {
            unlisted.push(strangers);
        }
        members.push((name.as_str(), hosts.clone()));
    }
    let unlisted: HostList = unlisted.iter().collect();
    if !unlisted.is_empty() {
        groups.push(Group::default());
        groups.last_mut().expect("just added").set_hosts(unlisted);
    }
    members
}

/// A host list, cut short for a message.
pub(super) fn brief(hosts: &HostList) -> String {
    const SHOWN: usize = 100;
    let text = hosts.to_string();
    if text.len() > SHOWN { format!("{}…", &text[..text.floor_char_boundary(SHOWN)]) } else { text }
}

fn report_overlaps(groups: &[Group], diagnostics: &mut Vec<Diagnostic>) {
    let named = || groups.iter().filter_map(|group| Some((group, group.hosts.as_ref()?)));
    if named().map(|(_, hosts)| hosts.len()).sum::<usize>() == all_hosts(groups).len() {
        return;
    }
    let mut owners = FxHashMap::default();
    for (group, hosts) in named() {
        if let Some((other, theirs)) = hosts.iter().find_map(|host| owners.insert(host, (group, hosts)))
            && let (Some(span), Some(first)) = (group.origin.nearest(&["hosts"]), other.origin.nearest(&["hosts"]))
        {
            let help = "list each node once; to add facts to it, use `node_facts` with `select: {hosts: …}`".to_owned();
            let fault = Diagnostic::new(
                &CONFLICT,
                span,
                format!("another group lists `{}` too", brief(&hosts.intersection(theirs))),
            );
            diagnostics.push(fault.related(first, "listed here").help(help));
        }
    }
}

//! What templates see: every key of the schema, none where a fact is unknown, and the figures that follow from them.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use slurm::{HostList, Size};
use tera::Value;

use super::cluster::ClusterData;
use super::groups::Group;
use super::modules;
use super::totals::{GpuSet, gpus_per_node, hosts_of, node_count, total};
use crate::catalogue::cuda;
use crate::schema::{
    ClusterFile, Filesystem, Limits, NodeGroup, Ownership, Partition, Property, Release, Scheduler, Tariff, entries,
    shared, view_of, with_name,
};

pub(super) fn database(clusters: &IndexMap<String, ClusterData>, data: &BTreeMap<String, Value>) -> Value {
    let clusters: IndexMap<_, _> = clusters.iter().map(|(name, own)| (name.clone(), cluster(own))).collect();
    let files = data.iter().map(|(path, value)| (path.as_str(), value)).collect();
    IndexMap::from([("clusters", clusters.into()), ("data", folder(files))]).into()
}

/// Free-form files by name, with a map for each folder.
fn folder(files: Vec<(&str, &Value)>) -> Value {
    let (mut values, mut folders) = (IndexMap::new(), IndexMap::<_, Vec<_>>::new());
    for (path, value) in files {
        match path.split_once('/') {
            Some((name, rest)) => folders.entry(name).or_default().push((rest, value)),
            None => _ = values.insert(path.to_owned(), value.clone()),
        }
    }
    for (name, files) in folders {
        let own = values.get(name).and_then(Value::as_map).cloned().unwrap_or_default();
        let all = own.into_iter().chain(folder(files).into_map().unwrap_or_default());
        values.insert(name.to_owned(), all.collect::<tera::value::Map>().into());
    }
    values.into()
}

/// A map with more keys, or with other values for some.
pub(super) fn with(map: Value, more: impl IntoIterator<Item = (&'static str, Value)>) -> Value {
    let mut map = map.into_map().unwrap_or_default();
    map.extend(more.into_iter().map(|(key, value)| (key.into(), value)));
    map.into()
}

fn cluster(cluster: &ClusterData) -> Value {
    let shown = cluster.published();
    let groups: Vec<&Group> = cluster.visible_groups().collect();
    let members = cluster.groups_by_partition();
    let with_gpus = || groups.iter().filter(|group| !group.gpus.is_empty()).map(|group| &group.hardware);
    let common = shared(with_gpus());
    let tariff = &cluster.slurm.tariff;
    let mut plain = ClusterFile {
        billing: Some(Tariff {
            unit: Some(tariff.singular().to_owned()),
            units: Some(tariff.plural()),
            price: tariff.price.clone(),
        }),
        title: Some(cluster.title().to_owned()),
        scheduler: shown.scheduler.or(Some(Scheduler::Slurm)),
        driver: common.as_ref().map_or(&shown.driver, |common| &common.driver).clone(),
        compute_mode: common.map_or(shown.compute_mode, |common| common.compute_mode),
        partitions: None,
        modules: None,
        ..shown.clone()
    };
    for qos in plain.qos.iter_mut().flat_map(|all| all.values_mut()) {
        qos.preemption.preemptible = qos.preemption.applies();
    }
    let partitions = shown.partitions.as_ref().map(|all| {
        all.view_with(|name, own| partition(cluster, name, own, members.get(name).map_or(&[], Vec::as_slice)))
    });
    let default = entries(&shown.partitions).find(|(_, own)| own.default == Some(true));
    let derived = [
        ("nodes", cluster.facts.nodes.as_ref().map(|_| nodes(cluster, &groups)).into()),
        ("partitions", partitions.into()),
        ("modules", shown.modules.as_ref().map(|all| all.view_with(modules::view)).into()),
        ("filesystems", shown.filesystems.as_ref().map(|all| all.view_with(filesystem)).into()),
        ("default_partition", default.map(|(name, _)| name.as_str()).into()),
        ("newest_cuda", newest_cuda(plain.driver.as_ref())),
    ];
    with(with_name(&cluster.name, plain.view()), derived.into_iter().chain(totals(cluster, &groups)))
}

fn newest_cuda(driver: Option<&Release>) -> Value {
    view_of(&driver.and_then(cuda::newest_for).cloned())
}

/// The figures that a cluster and a partition have in common.
fn totals(cluster: &ClusterData, groups: &[&Group]) -> [(&'static str, Value); 6] {
    let groups = || groups.iter().copied();
    // An untyped GPU has no name but its model's.
    let types = GpuSet::by(GpuSet::all_in(groups()), |_, gpu| {
        gpu.kind.as_deref().or(gpu.model_name.as_deref()).unwrap_or("gpu")
    });
    let is_known = !types.is_empty() || groups().any(|group| group.hardware.gpus.is_some());
    let types = types.iter().map(|(name, set)| (name.to_string(), gpu_type(cluster, name, set)));
    let features: IndexSet<&str> = groups().flat_map(Group::features).map(String::as_str).collect();
    let has_features = groups().any(|group| group.hardware.features.is_some());
    [
        ("node_count", node_count(groups()).into()),
        ("cpu_count", total(groups(), |group| group.hardware.cpu_count().map(u64::from)).into()),
        ("gpu_count", total(groups(), gpus_per_node).into()),
        ("gpu_node_count", total(groups(), |group| has_gpus(group).map(u64::from)).into()),
        ("gpus", is_known.then(|| types.collect::<IndexMap<_, _>>()).into()),
        ("features", has_features.then(|| Vec::from_iter(features)).into()),
    ]
}

fn has_gpus(group: &Group) -> Option<bool> {
    (!group.gpus.is_empty() || group.hardware.gpus.is_some()).then_some(!group.gpus.is_empty())
}

fn gpu_type(cluster: &ClusterData, name: &str, set: &GpuSet) -> Value {
    let variants = GpuSet::by(set.0.iter().copied(), |_, gpu| (&gpu.title, gpu.model.memory));
    let whole = gpus(cluster, name, set);
    let views = variants.values().map(|own| if variants.len() == 1 { whole.clone() } else { gpus(cluster, name, own) });
    with(whole.clone(), [("variants", views.collect::<Vec<_>>().into())])
}

/// What is true of all the GPUs of a set.
fn gpus(cluster: &ClusterData, name: &str, set: &GpuSet) -> Value {
    let each = || set.0.iter().map(|(_, gpu)| *gpu);
    let model = shared(each().map(|gpu| &gpu.model)).unwrap_or_default();
    let hardware = shared(set.groups().map(|group| &group.hardware)).unwrap_or_default();
    let memories: Option<Vec<_>> = each().map(|gpu| gpu.model.memory).collect();
    let family = || shared(each().map(|gpu| &gpu.family_title));
    let title = shared(each().map(|gpu| &gpu.title)).or_else(family).unwrap_or_else(|| name.to_owned());
    let model_name = each().map(|gpu| gpu.model_name.as_ref()).collect::<Option<Vec<_>>>().and_then(shared);
    let derived = [
        ("name", name.into()),
        ("title", title.into()),
        ("type", view_of(&set.gpu().kind)),
        ("model", model_name.into()),
        ("mig", view_of(&set.gpu().mig)),
        ("description", view_of(&set.gpu().description)),
        ("target", model.compiler_target().into()),
        ("min_memory", view_of(&memories.iter().flatten().min().copied())),
        ("max_memory", view_of(&memories.iter().flatten().max().copied())),
        ("count", set.count().into()),
        ("node_count", node_count(set.groups()).into()),
        ("max_per_node", set.per_node().map(|count| count.max).into()),
        ("link", view_of(&hardware.gpu_link)),
        ("compute_mode", view_of(&hardware.compute_mode)),
        ("driver", view_of(&hardware.driver)),
        ("newest_cuda", newest_cuda(hardware.driver.as_ref())),
        ("partitions", cluster.visible_partitions(set.groups()).into()),
    ];
    with(model.view(), derived)
}

/// An amount of hardware, which prints rounded, as a limit does not.
fn capacity(size: Option<Size>) -> Value {
    size.map(|size| with(size.view(), [("text", size.rounded().into())])).into()
}

fn filesystem(name: &str, own: &Filesystem) -> Value {
    let quota = own.quota.zip(own.quota_text()).map(|(size, text)| with(size.view(), [("text", text.into())]));
    let title = own.title.as_deref().unwrap_or(name);
    with(own.view(), [("title", title.into()), ("capacity", capacity(own.capacity)), ("quota", quota.into())])
}

fn hosts(groups: &[&Group]) -> Option<HostList> {
    hosts_of(groups.iter().copied()).filter(|hosts| !hosts.is_empty())
}

/// The groups as they were written, each with the facts that all its visible nodes share.
fn nodes(cluster: &ClusterData, groups: &[&Group]) -> Value {
    let written = groups.chunk_by(|a, b| a.name == b.name).filter_map(|parts| {
        let each = || parts.iter().copied();
        let mut hardware = shared(each().map(|group| &group.hardware))?;
        hardware.cpus = hardware.cpu_count();
        let derived = [
            ("count", node_count(each()).into()),
            ("cores", hardware.core_count().into()),
            ("memory", capacity(hardware.memory)),
            ("tmp_disk", capacity(hardware.tmp_disk)),
            ("local_disk", capacity(hardware.local_disk)),
            ("gpus_per_node", gpus_per_node(parts[0]).filter(|_| hardware.gpus.is_some()).into()),
            ("gpu_count", total(each(), gpus_per_node).into()),
            ("partitions", cluster.visible_partitions(each()).into()),
        ];
        let (name, group) =
            (parts[0].name.clone()?, NodeGroup { hosts: hosts(parts), hardware, ..NodeGroup::default() });
        Some((name.clone(), with(with_name(&name, group.view()), derived)))
    });
    written.collect::<IndexMap<_, _>>().into()
}

fn partition(cluster: &ClusterData, name: &str, own: &Partition, groups: &[&Group]) -> Value {
    let limits = cluster.limits_in(name);
    let effective_max_time = view_of(&limits.max_time);
    let mut partition = Partition {
        nodes: hosts(groups),
        limits: Limits { max_time: own.limits.max_time.or(limits.max_time), ..limits },
        shares: cluster.shares_in(own),
        rates: cluster.rates_in(name),
        ownership: Some(if own.is_private() { Ownership::Private } else { Ownership::Public }),
        ..own.clone()
    };
    partition.approval.approval = own.approval.is_needed();
    partition.preemption.preemptible = own.preemption.applies();
    with(partition.view(), std::iter::once(("effective_max_time", effective_max_time)).chain(totals(cluster, groups)))
}

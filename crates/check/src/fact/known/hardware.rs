//! What nodes and GPUs have, and the totals over some of them.

use data::schema::GpuModel;
use data::{ClusterData, Gpu, Group};
use slurm::{Count, HostList, Size};

use super::{Known, Value};
use crate::fact::attribute::Measure::{self, *};
use crate::fact::attribute::{Attribute, Per, Role};

fn fact(measure: Measure, per: Per, value: Value, owner: &str) -> Known {
    let attribute = Attribute(Role::Amount, measure, per);
    Known { attribute, value, owner: owner.to_owned(), span: None, path: None, is_derived: false }
}

fn path(keys: &[&str]) -> Vec<String> {
    keys.iter().map(|key| (*key).to_owned()).collect()
}

fn owner(group: &Group) -> String {
    match (&group.hosts, &group.name) {
        (Some(hosts), _) if !group.is_hand_written() => format!("`{hosts}`"),
        (_, Some(name)) => format!("`{name}`"),
        _ => "these nodes".to_owned(),
    }
}

pub(super) fn of_group(cluster: &ClusterData, group: &Group) -> Vec<Known> {
    let (hardware, owner) = (&group.hardware, owner(group));
    let (cpus, cores) = (hardware.cpu_count(), hardware.core_count());
    let name = group.name.as_deref().filter(|_| group.is_hand_written());
    let mut facts = Vec::new();
    // `written` are the keys that may give it, and `shown` is the one that pages have.
    let mut add = |measure, per, value: Option<Value>, written: &[&str], shown: &str| {
        facts.extend(value.map(|value| Known {
            span: written.iter().find_map(|key| cluster.span_in(group, key)),
            path: name.filter(|_| !shown.is_empty()).map(|name| path(&["nodes", name, shown])),
            is_derived: shown.is_empty(),
            ..fact(measure, per, value, &owner)
        }));
    };
    let of_cpus = ["cpus", "cores_per_socket"];
    add(Cpus, Per::Node, cores.filter(|_| cores != cpus).map(Value::from), &["cores_per_socket", "cpus"], "cores");
    add(Cpus, Per::Node, cpus.map(Value::from), &of_cpus, "cpus");
    add(Cpus, Per::Socket, hardware.cores_per_socket.map(Value::from), &["cores_per_socket"], "cores_per_socket");
    add(Sockets, Per::Node, hardware.sockets.map(Value::from), &["sockets"], "sockets");
    add(Memory, Per::Node, hardware.memory.map(Value::capacity), &["memory"], "memory");
    let disk = hardware.local_disk.or(hardware.tmp_disk);
    add(LocalDisk, Per::Node, disk.map(Value::capacity), &["local_disk", "tmp_disk"], "local_disk");
    add(Driver, Per::Node, hardware.driver.as_ref().map(Value::version), &["driver"], "driver");
    let mib = |size: Option<Size>| size?.mib();
    let left = mib(hardware.memory)
        .zip(mib(hardware.reserved_memory))
        .map(|(all, kept)| Size::from_mib(all.saturating_sub(kept)));
    add(Memory, Per::Node, left.map(Value::capacity), &["memory"], "");
    add(
        Cpus,
        Per::Node,
        cores.zip(hardware.reserved_cores).map(|(all, kept)| all.saturating_sub(kept).into()),
        &of_cpus,
        "",
    );
    for count in [cores, cpus] {
        let share = mib(hardware.memory).zip(count).and_then(|(all, count)| all.checked_div(count.into()));
        add(Memory, Per::Cpu, share.map(|mib| Value::capacity(Size::from_mib(mib))), &["memory"], "");
    }
    let counts = || group.gpus.iter().map(|gpu| gpu.per_node);
    let [fewest, most] = [false, true].map(|is_most| {
        counts().map(|count| count.map(|count| if is_most { count.max } else { count.min })).sum::<Option<u32>>()
    });
    add(Gpus, Per::Node, most.filter(|_| !group.gpus.is_empty()).map(Value::from), &["gpus"], "gpus_per_node");
    for count in counts().flatten().map(|count| count.max).chain(fewest).filter(|count| Some(*count) != most) {
        add(Gpus, Per::Node, Some(count.into()), &["gpus"], "");
    }
    facts.extend(group.gpus.iter().flat_map(|gpu| of_gpu(cluster, group, gpu)));
    facts
}

fn of_gpu(cluster: &ClusterData, group: &Group, gpu: &Gpu) -> Vec<Known> {
    let mut facts = of_model(&gpu.model, &format!("the {}", gpu.title));
    for fact in &mut facts {
        let key = fact.path.take().and_then(|mut keys| keys.pop()).unwrap_or_default();
        let of_type = gpu
            .kind
            .as_deref()
            .and_then(|kind| cluster.written_at(&["gpus", kind, &key]).or(cluster.written_at(&["gpus", kind])));
        let of_nodes = cluster.span_in(group, "gpu_memory").filter(|_| fact.attribute.1 == GpuMemory);
        fact.span = of_nodes.or(cluster.span_in(group, "gpu_model")).or(of_type).or(cluster.span_in(group, "gpus"));
        fact.path = gpu.kind.as_deref().map(|kind| path(&["gpus", kind, &key]));
    }
    // A node's GPUs together
    let together = gpu
        .model
        .memory
        .and_then(Size::mib)
        .zip(gpu.per_node)
        .map(|(each, count)| Size::from_mib(each.saturating_mul(count.max.into())));
    facts
        .extend(together.map(|size| Known { is_derived: true, ..fact(GpuMemory, Per::Node, size.into(), &gpu.title) }));
    facts
}

/// The facts of a model of GPU, each with its own key as its path.
pub(in crate::fact) fn of_model(model: &GpuModel, owner: &str) -> Vec<Known> {
    let facts = [
        (GpuMemory, model.memory.map(Value::from), "memory"),
        (CudaCores, model.cores.map(Value::from), "cores"),
        (TensorCores, model.tensor_cores.map(Value::from), "tensor_cores"),
        (Capability, model.compute_capability.as_ref().map(Value::version), "compute_capability"),
    ];
    let mut facts = Vec::from_iter(facts.into_iter().filter_map(|(measure, value, key)| {
        Some(Known { path: Some(path(&[key])), ..fact(measure, Per::Gpu, value?, owner) })
    }));
    // A card of two devices is sold by the sum.
    if let Some(devices) = model.devices_per_card.filter(|devices| *devices > 1) {
        let whole = |own: &Known| Known {
            value: Value { amount: own.value.amount * f64::from(devices), ..own.value.clone() },
            is_derived: true,
            ..own.clone()
        };
        facts.extend(Vec::from_iter(facts.iter().map(whole)));
    }
    facts
}

/// How many nodes, CPUs or GPUs some groups have together. CPUs are counted as cores too, where that differs.
pub(in crate::fact) fn total(cluster: &ClusterData, groups: &[&Group], measure: Measure, owner: &str) -> Vec<Known> {
    let each = || groups.iter().copied();
    let sum = |per_node: fn(&Group) -> Option<u32>| {
        each().map(|group| group.count?.checked_mul(per_node(group)?.into())).sum()
    };
    let mut counts = match measure {
        Nodes => vec![data::node_count(each())],
        Gpus => vec![data::gpu_count(each())],
        Cpus => vec![sum(|group| group.hardware.cpu_count()), sum(|group| group.hardware.core_count())],
        _ => Vec::new(),
    };
    counts.dedup();
    let Some(first) = groups.first() else { return Vec::new() };
    let known = |count| Known {
        span: cluster.span_in(first, "hosts").or(cluster.span_in(first, "count")),
        ..fact(measure, Per::All, Count(count).into(), owner)
    };
    counts.into_iter().flatten().map(known).collect()
}

/// How many nodes some hosts are.
pub(in crate::fact) fn of_hosts(hosts: &HostList) -> Known {
    fact(Nodes, Per::All, Count(hosts.len() as u64).into(), &format!("`{hosts}`"))
}

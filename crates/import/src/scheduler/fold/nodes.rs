//! Nodes, folded into groups of like ones.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result, ensure};
use data::schema::{Gpus, Hardware, Named, NodeGroup, entries, items};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use slurm::{Gres, HostList, Size};

use super::gpu_shares;
use super::values::{positive, size};
use crate::Log;
use crate::dump::fault;
use crate::scheduler::record::{Record, number, words};

/// The most CPUs that a node can have in Slurm.
const MAX_CPUS: u32 = u16::MAX as u32;

/// Each host with its record. Of two records for one host, the later counts.
pub(crate) type Hosts<'a> = IndexMap<String, &'a Record, FxBuildHasher>;

pub(crate) fn hosts<'a>(records: &[&'a Record], log: &mut Log) -> Hosts<'a> {
    let (mut hosts, mut named) = (Hosts::default(), 0);
    for record in records {
        let names = log.attempt(record.parse::<HostList>("NodeName")).flatten().unwrap_or_default();
        named += names.len() as u64;
        if named > HostList::MAX_HOSTS {
            log.fault(fault(&record.place, "there are more than 1,000,000 nodes"));
            return Hosts::default();
        }
        hosts.extend(names.iter().map(|name| (name, *record)));
    }
    hosts
}

/// Whether a node is only a name kept for hardware that has not arrived.
pub(crate) fn is_future(node: &Record) -> bool {
    node.text("State").split(['+', ',']).next().is_some_and(|state| state.eq_ignore_ascii_case("FUTURE"))
}

/// A node's generic resources, sorted, those of one type added up.
pub(crate) fn resources(node: &Record, key: &str) -> Result<Vec<Gres>> {
    let mut counts = BTreeMap::<_, u64>::new();
    for Gres { name, kind, count } in node.read(key, Gres::parse_list)?.into_iter().flatten() {
        let total = counts.entry((name, kind)).or_default();
        *total = total.saturating_add(count);
    }
    Ok(counts
        .into_iter()
        .filter(|(_, count)| *count > 0)
        .map(|((name, kind), count)| Gres { name, kind, count })
        .collect())
}

/// What nodes must share to be one group.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Machine {
    /// CPUs, sockets, cores in each, and threads in each.
    layout: [Option<u32>; 4],
    /// Memory, the reserved part of it, and disk.
    sizes: [Option<Size>; 3],
    reserved_cores: Option<u32>,
    weight: Option<u32>,
    features: Option<Vec<String>>,
    gres: Option<Vec<Gres>>,
    gres_per_gpu: Option<Vec<Gres>>,
}

impl Machine {
    /// A node as its record and its lines of `gres.conf` give it. What they do not speak of stays as it is here.
    fn updated(mut self, node: &Record, configured: Option<&Vec<Gres>>) -> Result<Self> {
        for (key, count) in ["CPUTot", "Sockets", "CoresPerSocket", "ThreadsPerCore"].into_iter().zip(&mut self.layout)
        {
            node.assign(key, count, positive)?;
        }
        for (key, amount) in ["RealMemory", "MemSpecLimit", "TmpDisk"].into_iter().zip(&mut self.sizes) {
            node.assign(key, amount, size)?;
        }
        // No disk is a fact too, wherever memory is known.
        self.sizes[2] = self.sizes[2].or(self.sizes[0].map(|_| Size::from_mib(0)));
        let [cpus, sockets, cores, _] = self.layout;
        let cpus_per_core = || cpus?.checked_div(sockets?.checked_mul(cores?)?).filter(|cpus| *cpus > 0);
        let listed_cores = node.read("CpuSpecList", |list| cores_of(list, cpus_per_core().unwrap_or(1)))?;
        node.assign("CoreSpecCount", &mut self.reserved_cores, positive)?;
        self.reserved_cores = self.reserved_cores.or(listed_cores);
        node.assign("Weight", &mut self.weight, |text| match text {
            "UNLIMITED" | "INFINITE" => Ok(Some(u32::MAX - 1)),
            _ => number(text).map(Some),
        })?;
        self.features = node.get("AvailableFeatures").map(words).or(self.features);
        self.gres = node.get("Gres").map(|_| resources(node, "Gres")).transpose()?.or(self.gres);
        let per_gpu = gpu_shares::in_use(node).or_else(|| configured.cloned()).or(self.gres_per_gpu);
        self.gres_per_gpu = per_gpu.filter(|per_gpu| gpu_shares::is_news(per_gpu, items(&self.gres)));
        Ok(self)
    }

    /// A node as an earlier import wrote it.
    fn known(hardware: &Hardware) -> Self {
        let with_others = |gpus: &Gpus| {
            let gpus =
                gpus.0.iter().filter_map(|gpus| Some(Gres::gpu(gpus.kind.as_deref(), gpus.per_node?.max.into())));
            let mut all: Vec<Gres> = gpus.chain(items(&hardware.gres).iter().cloned()).collect();
            all.sort_unstable();
            all
        };
        Self {
            layout: [hardware.cpus, hardware.sockets, hardware.cores_per_socket, hardware.threads_per_core],
            sizes: [hardware.memory, hardware.reserved_memory, hardware.tmp_disk],
            reserved_cores: hardware.reserved_cores,
            weight: hardware.weight,
            features: hardware.features.clone(),
            gres: hardware.gpus.as_ref().map(with_others),
            gres_per_gpu: hardware.gres_per_gpu.clone(),
        }
    }

    fn hardware(self) -> Hardware {
        let ([cpus, sockets, cores_per_socket, threads_per_core], [memory, reserved_memory, tmp_disk]) =
            (self.layout, self.sizes);
        let others: Vec<Gres> = self.gres.iter().flatten().filter(|gres| !gres.is_gpu()).cloned().collect();
        Hardware {
            cpus,
            sockets,
            cores_per_socket,
            threads_per_core,
            memory,
            reserved_cores: self.reserved_cores,
            reserved_memory,
            tmp_disk,
            features: self.features,
            gpus: self.gres.map(|gres| gres.iter().collect()),
            gres: Some(others).filter(|others| !others.is_empty()),
            gres_per_gpu: self.gres_per_gpu,
            weight: self.weight,
            ..Hardware::default()
        }
    }
}

/// How many cores a list of CPUs such as `0-3,64` touches.
fn cores_of(list: &str, cpus_per_core: u32) -> Result<u32> {
    let mut cores = BTreeSet::new();
    for range in list.split(',') {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        let (first, last) = (number(first)?, number(last)?);
        ensure!(last <= MAX_CPUS, "no node has a CPU {last}");
        cores.extend(first / cpus_per_core..=last / cpus_per_core);
    }
    Ok(cores.len() as u32)
}

/// The groups of `hosts`, and of those `unlisted` nodes that the `old` groups describe.
pub(super) fn fold(
    hosts: &Hosts,
    unlisted: &HostList,
    devices: &[&Record],
    old: &Option<Named<NodeGroup>>,
    log: &mut Log,
) -> Named<NodeGroup> {
    let (mut known, mut known_as) = (Vec::new(), FxHashMap::default());
    for (_, group) in entries(old) {
        known_as.extend(group.hosts.iter().flat_map(HostList::iter).map(|host| (host, known.len())));
        known.push(Machine::known(&group.hardware));
    }
    let mut members = FxHashMap::<Machine, Vec<&str>>::default();
    let present = hosts.iter().filter(|(_, node)| !is_future(node));
    let shares = gpu_shares::configured(devices);
    let present: Vec<_> =
        present.map(|(host, node)| (host.as_str(), *node, known_as.get(host), shares.get(host))).collect();
    for alike in present.chunk_by(|a, b| std::ptr::eq(a.1, b.1) && (a.2, a.3) == (b.2, b.3)) {
        let (_, node, before, configured) = alike[0];
        let before = before.map(|&at| known[at].clone()).unwrap_or_default();
        if let Some(machine) = log.attempt(before.updated(node, configured)) {
            members.entry(machine).or_default().extend(alike.iter().map(|(host, ..)| host));
        }
    }
    for (host, &at) in unlisted.iter().filter_map(|host| known_as.get_key_value(&host)) {
        members.entry(known[at].clone()).or_default().push(host);
    }
    groups(members)
}

/// The nodes that `gres.conf` names, of which only the generic resources are known.
pub(super) fn from_devices(devices: &[&Record], log: &mut Log) -> Named<NodeGroup> {
    let mut of_host = FxHashMap::<String, BTreeMap<(String, Option<String>), u64>>::default();
    for device in devices.iter().filter(|device| device.get("Name").is_some()) {
        let Some((hosts, gres)) = log.attempt(device_line(device)) else { continue };
        for host in hosts.iter() {
            let total = of_host.entry(host).or_default().entry((gres.name.clone(), gres.kind.clone())).or_default();
            *total = total.saturating_add(gres.count);
        }
    }
    let mut members = FxHashMap::<Machine, Vec<&str>>::default();
    for (host, counts) in &of_host {
        let gres = counts.iter().map(|((name, kind), &count)| Gres { name: name.clone(), kind: kind.clone(), count });
        members.entry(Machine { gres: Some(gres.collect()), ..Machine::default() }).or_default().push(host);
    }
    groups(members)
}

fn device_line(device: &Record) -> Result<(HostList, Gres)> {
    let files = device.parse::<HostList>("File")?.map(|files| files.len() as u64);
    let counted = device.read("Count", |count| {
        format!("gres:{count}").parse::<Gres>().ok().filter(|gres| gres.kind.is_none()).context("it is not a number")
    })?;
    let kind = Some(device.text("Type")).filter(|kind| !kind.is_empty()).map(String::from);
    let gres = Gres {
        name: device.text("Name").to_owned(),
        kind,
        count: counted.map(|gres| gres.count).or(files).unwrap_or(1),
    };
    Ok((device.parse("NodeName")?.unwrap_or_default(), gres))
}

/// Names each group after its GPU type and its first host, which no change to another group alters.
fn groups<'a>(members: impl IntoIterator<Item = (Machine, Vec<&'a str>)>) -> Named<NodeGroup> {
    let mut groups: Vec<(HostList, Machine)> =
        members.into_iter().map(|(machine, hosts)| (hosts.into_iter().collect(), machine)).collect();
    groups.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    let named = |(hosts, machine): (HostList, Machine)| {
        let gpus: Vec<&Gres> = machine.gres.iter().flatten().filter(|gres| gres.is_gpu()).collect();
        let kind = match gpus.as_slice() {
            [] => "cpu",
            [Gres { kind: Some(kind), .. }] => kind,
            _ => "gpu",
        };
        let name = format!("{kind}-{}", hosts.iter().next().unwrap_or_default());
        (name, NodeGroup { hosts: Some(hosts), hardware: machine.hardware(), ..NodeGroup::default() })
    };
    groups.into_iter().map(named).collect()
}

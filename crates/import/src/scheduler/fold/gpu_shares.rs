//! How a node's shards or MPS are divided among its GPUs.

use rustc_hash::FxHashMap;
use slurm::{Gres, HostList};

use crate::scheduler::record::Record;

/// The most devices that one line of `gres.conf` can name in Slurm.
const MAX_DEVICES: usize = 1024;

/// Each GPU's shares, from the `shard:a40:0(0/9,0/3)` that newer releases print in `GresUsed`.
pub(super) fn in_use(node: &Record) -> Option<Vec<Gres>> {
    let mut per_gpu = Vec::new();
    for (before, counts) in node.text("GresUsed").split(')').filter_map(|item| item.rsplit_once('(')) {
        let gres = before.rsplit(',').next().and_then(|gres| gres.parse::<Gres>().ok());
        let Some(gres) = gres.filter(|gres| Gres::is_gpu_share(&gres.name)) else { continue };
        let totals = counts.split(',').filter_map(|count| count.split_once('/')?.1.parse().ok());
        per_gpu.extend(totals.map(|count| Gres { count, ..gres.clone() }));
    }
    Some(per_gpu).filter(|per_gpu| !per_gpu.is_empty())
}

/// Each GPU's shares on each host, from the lines of `gres.conf` that tie them to devices.
pub(super) fn configured(devices: &[&Record]) -> FxHashMap<String, Vec<Gres>> {
    let mut of_host = FxHashMap::<String, Vec<Gres>>::default();
    for device in devices.iter().filter(|device| Gres::is_gpu_share(device.text("Name"))) {
        let list = |key| device.parse::<HostList>(key).ok().flatten().unwrap_or_default();
        let gpus = list("File").len().min(MAX_DEVICES);
        let Some(count) = device.text("Count").parse::<u64>().ok().and_then(|all| all.checked_div(gpus as u64)) else {
            continue;
        };
        let kind = Some(device.text("Type")).filter(|kind| !kind.is_empty()).map(String::from);
        let each = Gres { name: device.text("Name").to_owned(), kind, count };
        for host in list("NodeName").iter() {
            of_host.entry(host).or_default().extend(std::iter::repeat_n(each.clone(), gpus));
        }
    }
    of_host
}

/// Whether the shares of each GPU add up to what the node has, and are not those of an even split.
pub(super) fn is_news(per_gpu: &[Gres], on_node: &[Gres]) -> bool {
    let shares = || on_node.iter().filter(|gres| Gres::is_gpu_share(&gres.name));
    let is_even = |each: &Gres| {
        let is_alike = |other: &&Gres| each.kind.is_none() || other.kind.is_none() || other.kind == each.kind;
        let gpus = total(on_node.iter().filter(|gres| gres.is_gpu()).filter(is_alike));
        total(shares().filter(is_alike))
            .checked_div(gpus)
            .is_none_or(|even| matches!(each.count.checked_sub(even), Some(0 | 1)))
    };
    total(per_gpu.iter()) == total(shares()) && !per_gpu.iter().all(is_even)
}

fn total<'a>(list: impl Iterator<Item = &'a Gres>) -> u64 {
    list.fold(0, |sum, gres| sum.saturating_add(gres.count))
}

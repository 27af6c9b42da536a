//! What one dump names and another lacks. A dump that is cut between two records looks whole, and only this shows it.

use anyhow::{Result, bail};
use indexmap::IndexSet;
use slurm::HostList;

use super::fold::nodes::Hosts;
use super::record::Kind;
use super::{Records, SHOW_NODES, SHOW_PARTITIONS};
use crate::database::schema::{ClusterFile, Named, Partition, entries};
use crate::import::Log;
use crate::text::count;

/// The nodes that partitions name and `hosts` lacks. It notes them.
pub(crate) fn missing_nodes(hosts: &Hosts, partitions: &Named<Partition>, log: &mut Log) -> HostList {
    let members: HostList = partitions.values().flat_map(|partition| &partition.nodes).collect();
    let missing = members.difference(&hosts.keys().map(String::as_str).collect());
    if !missing.is_empty() {
        let nodes = count(missing.len(), "node");
        log.note(format!("partitions name {nodes} that the input does not describe ({missing}); is it cut off?"));
    }
    missing
}

/// Notes every gap, and refuses one that has the marks of a cut and would lose what `old` holds.
pub(super) fn check(
    records: &Records,
    hosts: &Hosts,
    old: &ClusterFile,
    new: &ClusterFile,
    log: &mut Log,
) -> Result<()> {
    check_qos(records, new, log);
    let Some(partitions) = new.partitions.as_ref().filter(|_| !hosts.is_empty()) else { return Ok(()) };
    let missing = missing_nodes(hosts, partitions, log);
    // The file's own partitions may be out of date, so they prove nothing.
    let (Some(last_node), Some(last_partition)) = (hosts.last(), records.best(Kind::Partition).pop()) else {
        return Ok(());
    };

    // Slurm prints nodes in order of name, so a cut takes the last ones.
    let lost = missing.intersection(&entries(&old.nodes).flat_map(|(_, group)| &group.hosts).collect());
    let last_host = HostList::from_iter([last_node.0.as_str()]);
    if !lost.is_empty() && lost > last_host {
        let path = last_node.1.place.path();
        bail!("{path} is cut off: it lacks {lost}, which partitions still name; save `{SHOW_NODES}` again");
    }

    let named: IndexSet<&str> = hosts.values().flat_map(|node| node.text("Partitions").split(',')).collect();
    let absent: Vec<&str> =
        named.into_iter().filter(|name| !name.is_empty() && !partitions.contains_key(*name)).collect();
    let was_known = |name: &str| old.partitions.as_ref().is_some_and(|known| known.contains_key(name));
    let (path, names) = (last_partition.place.path(), absent.join(", "));
    if absent.iter().any(|name| was_known(name)) && partitions.keys().all(|name| was_known(name)) {
        bail!("{path} is cut off: it lacks {names}, which nodes still name; save `{SHOW_PARTITIONS}` again");
    } else if !absent.is_empty() {
        log.note(format!("nodes name partitions that {path} does not describe ({names}); is it cut off?"));
    }
    Ok(())
}

/// A deleted QOS can linger in a partition, so a missing one proves nothing.
fn check_qos(records: &Records, new: &ClusterFile, log: &mut Log) {
    let (Some(last), Some(known)) = (records.best(Kind::Qos).pop(), &new.qos) else { return };
    let imposed = entries(&new.partitions).flat_map(|(_, partition)| &partition.qos);
    let granted = entries(&new.accounts).flat_map(|(_, account)| account.qos.iter().flatten());
    let uses = entries(&new.readers).flat_map(|(_, reader)| reader.accounts.iter().flatten());
    let named: IndexSet<&String> =
        imposed.chain(granted).chain(uses.flat_map(|own| own.qos.iter().flatten())).collect();
    let absent: Vec<&str> = named.into_iter().map(String::as_str).filter(|name| !known.contains_key(*name)).collect();
    if !absent.is_empty() {
        let (path, names) = (last.place.path(), absent.join(", "));
        log.note(format!("partitions or accounts name QOS that {path} does not describe ({names}); is it cut off?"));
    }
}

//! From records to the schema. This is the one place that knows what each of Slurm's keys means.

mod accounts;
mod gpu_shares;
mod limits;
pub(super) mod nodes;
pub(super) mod partitions;
mod preemption;
mod settings;
mod values;

use anyhow::Result;
use data::schema::{ClusterFile, Named, Partition, Scheduler, entries};
use slurm::HostList;

use rustc_hash::FxHashSet;

use self::accounts::Associations;
use self::nodes::Hosts;
use super::record::{Kind, Record};
use super::{Records, User, gaps};
use crate::Log;

/// The name of the reader that an import records.
const READER: &str = "typical";

/// Replaces what the records cover, and leaves the rest of `file` as it is.
pub(super) fn fold(
    records: &Records,
    cluster: &str,
    user: Option<&User>,
    file: &mut ClusterFile,
    log: &mut Log,
) -> Result<()> {
    file.scheduler = Some(Scheduler::Slurm);
    for record in records.of(Kind::Settings) {
        log.attempt(settings::fold(record, file));
    }
    if let Some(own) = &mut file.settings
        && records.of(Kind::Partition).into_iter().any(settings::has_own_order)
    {
        own.best_fit = None;
    }
    let licenses = records.of(Kind::License);
    if !licenses.is_empty() || records.lists_no_licenses {
        file.licenses = log.attempt(settings::licenses(&licenses));
    }
    let hosts = nodes::hosts(&records.best(Kind::Node), log);
    let old_partitions = file.partitions.clone();
    hardware(records, &hosts, file, log);
    if let Some(mut qos) = named(&records.of(Kind::Qos), "Name", file.qos.as_ref(), log, limits::qos) {
        limits::drop_relative(&mut qos, log);
        file.qos = Some(qos);
    }
    preemption::fold(records, file);

    let known_name = file.scheduler_name.as_deref().unwrap_or(cluster);
    let associations = Associations::of_cluster(records.of(Kind::Association), records.cluster_name(), known_name)?;
    associations.conceal(file, old_partitions.as_ref());
    if let Some(mut accounts) = associations.accounts(file.accounts.as_ref(), log) {
        if records.is_live && !associations.shows_other_users() {
            log.note("Slurm's PrivateData shows you only your own accounts; an operator's import reads the others");
            for (name, account) in entries(&file.accounts) {
                accounts.entry(name.clone()).or_insert_with(|| account.clone());
            }
            accounts.sort_keys();
        }
        file.accounts = Some(accounts);
    }
    if let Some(user) = user {
        match associations.reader(&user.name, file) {
            Err(_) if user.is_caller => log.note("recorded no reader, since you have no account; name one with --user"),
            reader => {
                if user.is_caller {
                    log.note(format!(
                        "took the accounts of `{}` for the typical reader's; name another user with --user",
                        user.name
                    ));
                }
                file.readers = log.attempt(reader).map(|reader| [(READER.to_owned(), reader)].into_iter().collect())
            }
        }
    }
    log.stop_on_faults()
}

/// The things that the records name, sorted. A fact that no record speaks of is taken over from `old`.
fn named<T: Clone + Default>(
    records: &[&Record],
    key: &str,
    old: Option<&Named<T>>,
    log: &mut Log,
    fold: impl Fn(&Record, &mut T) -> Result<()>,
) -> Option<Named<T>> {
    let (best, mut things) = (records.last()?.form, Named::<T>::default());
    for name in records.iter().filter(|record| record.form == best).map(|record| record.text(key)) {
        things.insert(name.to_owned(), old.and_then(|old| old.get(name)).cloned().unwrap_or_default());
    }
    for record in records {
        if let Some(thing) = things.get_mut(record.text(key)) {
            log.attempt(fold(record, thing));
        }
    }
    things.sort_keys();
    Some(things)
}

pub(super) fn partitions(records: &Records, old: Option<&Named<Partition>>, log: &mut Log) -> Option<Named<Partition>> {
    let records = records.of(Kind::Partition);
    let mut all = named(&records, "PartitionName", old, log, partitions::fold)?;
    let told: FxHashSet<&str> = records
        .iter()
        .filter(|record| record.get("Hidden").is_some())
        .map(|record| record.text("PartitionName"))
        .collect();
    for (name, partition) in all.iter_mut() {
        // Every source that says which partition is the default also says which are hidden.
        let was_told = partition.default.is_some() && partition.may_be_hidden.is_none();
        partition.may_be_hidden = (!was_told && !told.contains(name.as_str())).then_some(true);
    }
    // Of several that `slurm.conf` calls the default, the last is.
    let is_default = |name: &&str| all.get(*name).is_some_and(|partition| partition.default == Some(true));
    if let Some(last) = records.iter().map(|record| record.text("PartitionName")).rfind(is_default) {
        for (name, partition) in all.iter_mut() {
            partition.default = Some(name == last);
        }
    }
    if all.values().any(|partition| partition.default.is_none()) {
        log.note(
            "this JSON does not say which partitions are hidden or the default; `scontrol --all show partition` does",
        );
    }
    Some(all)
}

fn hardware(records: &Records, hosts: &Hosts, file: &mut ClusterFile, log: &mut Log) {
    let described = partitions(records, file.partitions.as_ref(), log);
    if !hosts.is_empty() {
        // A node that a partition still names exists. Slurm 22.05 leaves out cloud nodes that are powered down.
        let unlisted = described.as_ref().map(|all| gaps::missing_nodes(hosts, all, log)).unwrap_or_default();
        file.nodes = Some(nodes::fold(hosts, &unlisted, &records.of(Kind::Device), &file.nodes, log));
    } else if entries(&file.nodes).all(|(_, group)| group.hardware.features.is_none()) {
        // Slurm takes a node's resources from `slurm.conf`, so `gres.conf` counts only where nothing else is known.
        let groups = nodes::from_devices(&records.of(Kind::Device), log);
        if !groups.is_empty() {
            file.nodes = Some(groups);
        }
    }

    if let Some(mut all) = described {
        let future: HostList =
            hosts.iter().filter(|(_, node)| nodes::is_future(node)).map(|(host, _)| host.as_str()).collect();
        for nodes in all.values_mut().flat_map(|partition| &mut partition.nodes) {
            *nodes = nodes.difference(&future);
        }
        file.partitions = Some(all);
    } else if entries(&file.partitions).all(|(_, partition)| partitions::is_bare(partition)) {
        let implied = partitions::from_nodes(hosts);
        if !implied.is_empty() {
            file.partitions = Some(implied);
        }
    }
}

//! Whose jobs can be preempted. `PreemptMode` alone does not say: Slurm shows it for every partition, even the highest.

use data::schema::{ClusterFile, Named, Partition, PreemptMode, Preemption, Qos, items, shared};
use rustc_hash::{FxHashMap, FxHashSet};
use slurm::HostList;

use crate::scheduler::Records;
use crate::scheduler::record::{Form, Kind, Record, words};

/// Marks the partitions and QOS whose jobs can be preempted. What the records do not speak of stays as it was.
pub(super) fn fold(records: &Records, file: &mut ClusterFile) {
    let usual = records.of(Kind::Settings).into_iter().rev().find_map(|record| record.get("PreemptMode"));
    let partitions = records.of(Kind::Partition);
    let modes: FxHashMap<&str, &str> =
        partitions.iter().filter_map(|record| Some((record.text("PartitionName"), mode_of(record, usual)?))).collect();
    // Partitions have modes of their own only where their tiers decide.
    let modes_differ =
        || modes.values().map(|text| mode(text)).any(|own| own != modes.values().next().and_then(|text| mode(text)));
    let kind = match &file.settings {
        Some(settings) => settings.preempt_type.as_deref(),
        None => modes_differ().then_some("partition_prio"),
    };
    let (by_tier, by_qos) = (kind == Some("partition_prio"), kind == Some("qos"));
    if let Some(all) = &mut file.qos {
        qos(&records.of(Kind::Qos), usual, by_qos, all);
    }
    let Some(all) = &mut file.partitions else { return };
    let outranked = if by_tier { outranked(&partitions, all) } else { FxHashSet::default() };
    for (name, partition) in all.iter_mut() {
        if by_qos {
            partition.preemption = of_allowed_qos(partition, &file.qos);
        } else if let Some(text) = modes.get(name.as_str()) {
            let preempt_mode = mode(text).filter(|_| outranked.contains(name));
            partition.preemption = Preemption { preemptible: preempt_mode.map(|_| true), preempt_mode };
        }
    }
}

/// A partition's or a QOS's `PreemptMode`, or the cluster's where it has none.
fn mode_of<'a>(record: &'a Record, usual: Option<&'a str>) -> Option<&'a str> {
    let is_inherited = |text: &&str| ["", "cluster", "cluster_global"].contains(&text.to_lowercase().as_str());
    // JSON before 26.05 leaves a partition's mode out, whatever it is.
    let own = record.get("PreemptMode").or((record.form == Form::Conf).then_some(""))?;
    Some(own).filter(|own| !is_inherited(own)).or(usual)
}

/// Reads `GANG,SUSPEND` and the like, whose other words do not say what becomes of a job.
fn mode(text: &str) -> Option<PreemptMode> {
    words(&text.to_uppercase()).iter().find_map(|word| match word.as_str() {
        "CANCEL" => Some(PreemptMode::Cancel),
        "REQUEUE" => Some(PreemptMode::Requeue),
        "SUSPEND" | "ON" => Some(PreemptMode::Suspend),
        _ => None,
    })
}

/// The partitions that share a node with one of a higher `PriorityTier`.
fn outranked(records: &[&Record], all: &Named<Partition>) -> FxHashSet<String> {
    let stated = |record: &&'_ Record| record.text("PriorityTier").parse::<u32>().ok();
    let tiers: FxHashMap<&str, u32> =
        records.iter().filter_map(|record| Some((record.text("PartitionName"), stated(record)?))).collect();
    let tier = |name: &String| tiers.get(name.as_str()).copied().unwrap_or(1);
    let mut ranked = Vec::from_iter(all.iter().filter_map(|(name, own)| Some((name, own.nodes.as_ref()?))));
    ranked.sort_by_key(|(name, _)| std::cmp::Reverse(tier(name)));
    let (mut above, mut outranked) = (HostList::default(), FxHashSet::default());
    for peers in ranked.chunk_by(|a, b| tier(a.0) == tier(b.0)) {
        let shared = peers.iter().filter(|(_, nodes)| !nodes.intersection(&above).is_empty());
        outranked.extend(shared.map(|(name, _)| (*name).clone()));
        above = peers.iter().map(|(_, nodes)| *nodes).chain([&above]).collect();
    }
    outranked
}

/// A QOS's jobs can be preempted if any QOS lists it under `Preempt`.
fn qos(records: &[&Record], usual: Option<&str>, by_qos: bool, all: &mut Named<Qos>) {
    let records = || records.iter().filter(|record| record.get("Preempt").is_some());
    let listed: FxHashSet<String> = records().flat_map(|record| words(record.text("Preempt"))).collect();
    for record in records() {
        let (name, own) = (record.text("Name"), record.text("PreemptMode"));
        let Some(Qos { preemption, .. }) = all.get_mut(name) else { continue };
        let within = [own, usual.unwrap_or_default()].iter().any(|text| text.to_uppercase().contains("WITHIN"));
        *preemption = match by_qos && (within || listed.contains(name)) {
            true => {
                let inherited = usual.map_or(preemption.preempt_mode, mode);
                Preemption { preemptible: Some(true), preempt_mode: mode(own).or(inherited) }
            }
            false => Preemption::default(),
        };
    }
}

/// What holds for every QOS that a partition allows, where it allows only some.
fn of_allowed_qos(partition: &Partition, all: &Option<Named<Qos>>) -> Preemption {
    let each = items(&partition.allow_qos).iter().filter_map(|name| Some(&all.as_ref()?.get(name)?.preemption));
    shared(each).unwrap_or_default()
}

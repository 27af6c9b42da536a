//! The scheduler's version, settings and licences.

use anyhow::{Context, Result};
use data::schema::{ClusterFile, Settings};
use indexmap::IndexMap;
use slurm::{Enforce, EnforcePartLimits, Gres, SelectType, Size, Version};

use super::values::{select_parameters, shares, whole};
use crate::scheduler::record::{Record, number, words};

/// What Slurm tracks without being told to.
const ALWAYS_TRACKED: [&str; 8] = ["cpu", "mem", "energy", "node", "billing", "fs/disk", "vmem", "pages"];
/// What it adds by itself to measure the use of GPUs. No job asks for these.
const MEASURED: [&str; 2] = ["gres/gpumem", "gres/gpuutil"];

pub(super) fn fold(record: &Record, file: &mut ClusterFile) -> Result<()> {
    let version = |text: &str| Ok(text.parse::<Version>().map(|_| Some(text.to_owned()))?);
    record.assign("SLURM_VERSION", &mut file.scheduler_version, version)?;
    if record.get("Licenses").is_some() {
        // The configuration does not show those that the accounting database serves.
        let licenses = file.licenses.get_or_insert_default();
        licenses.retain(|name, _| name.contains('@'));
        licenses.extend(record.read("Licenses", local_licenses)?.unwrap_or_default());
        licenses.sort_keys();
    }
    let mut settings = file.settings.take().unwrap_or_default();
    admission(record, &mut settings)?;
    file.settings = Some(settings).filter(|settings| *settings != Settings::default());
    Ok(())
}

/// Whether a partition picks its nodes in a way of its own.
pub(super) fn has_own_order(partition: &Record) -> bool {
    partition.text("LLN").eq_ignore_ascii_case("yes") || !partition.text("Topology").is_empty()
}

fn admission(record: &Record, settings: &mut Settings) -> Result<()> {
    let enforcement = |text: &str| EnforcePartLimits::parse(text).context("it is not NO, ANY or ALL").map(Some);
    record.assign("EnforcePartLimits", &mut settings.enforce_partition_limits, enforcement)?;
    record.assign("SelectType", &mut settings.select_type, |text| Ok(SelectType::parse(text)))?;
    record.assign("SelectTypeParameters", &mut settings.select_parameters, select_parameters)?;
    record.assign("MaxArraySize", &mut settings.max_array_size, whole)?;
    record.assign("SchedulerParameters", &mut settings.max_array_tasks, |text| {
        text.to_lowercase().split(',').find_map(|word| word.strip_prefix("max_array_tasks=")).map(number).transpose()
    })?;
    for (flag, fact) in [("MAX_TRES", &mut settings.bill_largest), ("MAX_TRES_GRES", &mut settings.bill_gres_in_full)] {
        let is_set = |flags: &str| Ok(flags.to_uppercase().contains(flag).then_some(true));
        record.assign("PriorityFlags", fact, is_set)?;
    }
    record.assign("PreemptType", &mut settings.preempt_type, |plugin| {
        Ok(Some(plugin.to_lowercase().trim_start_matches("preempt/").to_owned()).filter(|name| name != "none"))
    })?;
    record.assign("TopologyPlugin", &mut settings.best_fit, |plugin| {
        let is_flat = ["none", "default", "flat"].contains(&plugin.trim_start_matches("topology/"));
        let has = |key, word: &str| words(record.text(key)).iter().any(|own| own.to_lowercase().ends_with(word));
        let has_other_order = has("SelectTypeParameters", "lln") || has("SchedulerParameters", "pack_serial_at_end");
        Ok((is_flat && !has_other_order).then_some(true))
    })?;
    if let Some(text) = record.get("AccountingStorageEnforce") {
        let Enforce { associations, limits, qos } = Enforce::parse(text);
        let parts = [("associations", associations), ("limits", limits), ("qos", qos)];
        settings.enforce = Some(parts.into_iter().filter(|(_, is_on)| *is_on).map(|(word, _)| word.into()).collect());
    }
    if let Some(text) = record.get("GresTypes") {
        let names = settings.gres_types.insert(words(text));
        // Where GPUs are shared, it matters that there are no parameters.
        if names.iter().any(|name| Gres::is_gpu_share(name)) {
            settings.select_parameters.get_or_insert_default();
        }
    }
    if let Some(text) = record.get("AccountingStorageTRES") {
        let mut tracked = words(text);
        for name in &mut tracked {
            let class = name.find(':').unwrap_or(name.len());
            name[..class].make_ascii_lowercase();
        }
        tracked.retain(|name| !ALWAYS_TRACKED.contains(&name.as_str()) && !MEASURED.contains(&name.as_str()));
        tracked.sort_unstable();
        settings.tracked_tres = Some(ALWAYS_TRACKED.into_iter().map(String::from).chain(tracked).collect());
    }
    if let Some(submit) = record.get("JobSubmitPlugins") {
        let plugins =
            [submit, record.text("CliFilterPlugins")].join(",").replace("job_submit/", "").replace("cli_filter/", "");
        settings.submit_plugins = Some(words(&plugins).into_iter().filter(|name| name != "none").collect());
    }
    shares(record, &mut settings.shares)?;
    let own = &mut settings.shares;
    for (key, per_cpu, per_node) in [
        ("DefMemPerNode", own.default_memory_per_cpu, &mut own.default_memory_per_node),
        ("MaxMemPerNode", own.max_memory_per_cpu, &mut own.max_memory_per_node),
    ] {
        if record.get(key).is_some() && per_cpu.is_none() {
            per_node.get_or_insert(Size::UNLIMITED);
        }
    }
    Ok(())
}

/// Reads `matlab:10,ansys`, where no count means one.
fn local_licenses(text: &str) -> Result<IndexMap<String, u32>> {
    let license = |item: String| match item.split_once([':', '=', '*']) {
        Some((name, count)) => Ok((name.to_owned(), number(count)?)),
        None => Ok((item, 1)),
    };
    words(&text.replace(';', ",")).into_iter().map(license).collect()
}

/// Reads `scontrol show licenses`, which lists them all.
pub(super) fn licenses(records: &[&Record]) -> Result<IndexMap<String, u32>> {
    let license = |record: &&Record| Ok((record.text("LicenseName").to_owned(), record.number("Total")?.unwrap_or(0)));
    let mut licenses: IndexMap<_, _> = records.iter().map(license).collect::<Result<_>>()?;
    licenses.sort_keys();
    Ok(licenses)
}

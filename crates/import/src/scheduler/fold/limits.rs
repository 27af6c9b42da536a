//! QOS, and the limits that they and associations carry.

use anyhow::{Result, anyhow};
use data::schema::{Limits, Named, Qos, Resources};
use slurm::{Duration, Tres};

use super::values::{finite, time, whole};
use crate::Log;
use crate::scheduler::record::{Record, words};

/// The flags that JSON spells in its own way, and how `sacctmgr` prints them.
const FLAGS: [(&str, &str); 11] = [
    ("DENY_LIMIT", "DenyOnLimit"),
    ("ENFORCE_USAGE_THRESHOLD", "EnforceUsageThreshold"),
    ("NO_DECAY", "NoDecay"),
    ("NO_RESERVE", "NoReserve"),
    ("OVERRIDE_PARTITION_QOS", "OverPartQOS"),
    ("PARTITION_MAXIMUM_NODE", "PartitionMaxNodes"),
    ("PARTITION_MINIMUM_NODE", "PartitionMinNodes"),
    ("PARTITION_TIME_LIMIT", "PartitionTimeLimit"),
    ("RELATIVE", "Relative"),
    ("REQUIRED_RESERVATION", "RequiresReservation"),
    ("USAGE_FACTOR_SAFE", "UsageFactorSafe"),
];
/// Flags that Slurm sets for its own use.
const INTERNAL_FLAGS: [&str; 3] = ["NOT_SET", "PARTITION_QOS", "PartQOS"];

pub(super) fn qos(record: &Record, qos: &mut Qos) -> Result<()> {
    if let Some(flags) = record.get("Flags") {
        let printed = |flag| {
            let known = FLAGS.into_iter().find(|(json, _)| json.eq_ignore_ascii_case(flag));
            known.map_or(flag, |(_, printed)| printed)
        };
        let flags: Vec<&str> = flags.split(',').filter(|flag| !INTERNAL_FLAGS.contains(flag)).map(printed).collect();
        qos.flags = Some(words(&flags.join(",")));
    }
    record.assign("Priority", &mut qos.priority, |text| if text == "UNLIMITED" { Ok(None) } else { whole(text) })?;
    record.assign("UsageFactor", &mut qos.usage_factor, factor)?;
    record.assign("LimitFactor", &mut qos.limit_factor, factor)?;
    fold(record, &mut qos.limits)
}

fn factor(text: &str) -> Result<Option<f64>> {
    match text.parse::<f64>() {
        _ if text == "UNLIMITED" => Ok(None),
        // JSON has the digits that `sacctmgr` rounds away.
        Ok(factor) if factor.is_finite() => Ok(Some((factor * 1e6).round() / 1e6)),
        _ => Err(anyhow!("`{text}` is not a number")),
    }
}

/// The amounts of a `Relative` QOS are percentages, which the schema would take for counts.
pub(super) fn drop_relative(all: &mut Named<Qos>, log: &mut Log) {
    for (name, qos) in all.iter_mut().filter(|(_, qos)| qos.flags.iter().flatten().any(|flag| flag == "Relative")) {
        let Limits { max_time, max_jobs, max_submit, account_jobs, account_submit, group_jobs, group_submit, .. } =
            qos.limits;
        let counts = Limits {
            max_time,
            max_jobs,
            max_submit,
            account_jobs,
            account_submit,
            group_jobs,
            group_submit,
            ..Limits::default()
        };
        if qos.limits != counts {
            log.note(format!(
                "left out the limits on resources of QOS {name}, which are percentages; state them by hand"
            ));
            qos.limits = counts;
        }
    }
}

/// In accounting, a limit that is unlimited is one that is not set, and gives way to the next one that is.
pub(super) fn fold(record: &Record, limits: &mut Limits) -> Result<()> {
    record
        .assign("MaxWall", &mut limits.max_time, |text| Ok(time(text)?.filter(|time| *time != Duration::UNLIMITED)))?;
    for (key, limit) in [
        ("MaxJobs", &mut limits.max_jobs),
        ("MaxSubmit", &mut limits.max_submit),
        ("MaxJobsPA", &mut limits.account_jobs),
        ("MaxSubmitPA", &mut limits.account_submit),
        ("GrpJobs", &mut limits.group_jobs),
        ("GrpSubmit", &mut limits.group_submit),
    ] {
        record.assign(key, limit, finite)?;
    }
    let amounts: [(_, _, &[_]); 8] = [
        ("MaxTRES", &mut limits.per_job, &[("MaxCPUs", "cpu"), ("MaxNodes", "node")]),
        ("MinTRES", &mut limits.min_per_job, &[("MinCPUs", "cpu")]),
        ("MaxTRESPerNode", &mut limits.per_node, &[]),
        ("MaxTRESPU", &mut limits.per_user, &[("MaxCPUsPU", "cpu"), ("MaxNodesPU", "node")]),
        ("MaxTRESPA", &mut limits.per_account, &[]),
        ("GrpTRES", &mut limits.group, &[("GrpCPUs", "cpu"), ("GrpNodes", "node"), ("GrpMem", "mem")]),
        ("MaxTRESMins", &mut limits.minutes_per_job, &[("MaxCPUMins", "cpu")]),
        ("GrpTRESRunMins", &mut limits.group_running_minutes, &[("GrpCPURunMins", "cpu")]),
    ];
    for (key, limit, single_columns) in amounts {
        let mut tres = match record.get(key) {
            Some(_) => record.parse(key)?.unwrap_or_default(),
            None => limit.as_ref().map(Tres::from).unwrap_or_default(),
        };
        for (column, name) in single_columns.iter().filter(|(column, _)| record.get(column).is_some()) {
            tres.0.remove(*name);
            tres.0.extend(
                record.read(column, |amount| format!("{name}={amount}").parse::<Tres>())?.unwrap_or_default().0,
            );
        }
        tres.0.retain(|_, count| count.get().is_some());
        *limit = (!tres.is_empty()).then(|| Resources::from(&tres));
    }
    Ok(())
}

//! Maintenance that is under way or to come, from reservations.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use base::text::has;
use jiff::tz::TimeZone;
use serde::Serialize;
use slurm::HostList;

use super::layout::Layout;
use super::table::{given, time};
use crate::dump::{Dump, fault};

pub(super) const COMMAND: &str = "scontrol show reservation";
const OPENER: &str = "ReservationName=";
const NONE: &str = "No reservations in the system";

/// A time in which some nodes take no jobs.
#[derive(Debug, Serialize)]
pub(super) struct Maintenance {
    pub(super) start: u64,
    pub(super) end: u64,
    /// Those all of whose nodes stop.
    pub(super) partitions: Vec<String>,
    /// Those that lose only some nodes, each with the types of GPU of which it then has none.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) partly: BTreeMap<String, Vec<String>>,
}

pub(super) fn is_answer(dump: &Dump) -> bool {
    has(dump.text(), NONE) || records(dump.text()).next().is_some()
}

/// Each record, to its blank line or the next one's start. A node's record names its reservation too, but further in.
fn records(text: &str) -> impl Iterator<Item = &str> {
    let found = memchr::memmem::find_iter(text.as_bytes(), OPENER);
    let mut starts = found.filter(|at| *at == 0 || text[..*at].ends_with('\n')).peekable();
    std::iter::from_fn(move || text[starts.next()?..*starts.peek().unwrap_or(&text.len())].split("\n\n").next())
}

/// What has not ended by `now`, the soonest first.
pub(super) fn read(dump: &Dump, layout: &Layout, (now, zone): (u64, &TimeZone)) -> Result<Vec<Maintenance>> {
    // One stop is often booked as a reservation for each partition or rack.
    let mut stops: BTreeMap<(u64, u64), BTreeSet<String>> = BTreeMap::new();
    for record in records(dump.text()) {
        let stop = stop(record, zone).map_err(|why| fault(&dump.span(record), format!("{why:#}")))?;
        if let Some((times, hosts)) = stop.filter(|((_, end), _)| *end > now) {
            stops.entry(times).or_default().extend(hosts.iter());
        }
    }
    let all = stops.into_iter().map(|(times, hosts)| Maintenance::of(times, &hosts, layout));
    Ok(all.filter(|stop| !stop.partitions.is_empty() || !stop.partly.is_empty()).collect())
}

/// A reservation's times and nodes, if it is for maintenance.
fn stop(record: &str, zone: &TimeZone) -> Result<Option<((u64, u64), HostList)>> {
    let value = |key: &str| {
        let mut values = record.split_ascii_whitespace().filter_map(|word| word.strip_prefix(key)?.strip_prefix('='));
        values.next().with_context(|| format!("this reservation has no {key}; is it cut off?"))
    };
    // It follows the flags in every release, and so shows that they are whole.
    value("TRES")?;
    let flags: Vec<&str> = value("Flags")?.split(',').collect();
    // A floating reservation stays the same time ahead, and never comes.
    if !flags.contains(&"MAINT") || flags.contains(&"TIME_FLOAT") {
        return Ok(None);
    }
    let times = time(value("StartTime")?, zone)?.zip(time(value("EndTime")?, zone)?);
    Ok(times.zip(given(value("Nodes")?).map(str::parse).transpose()?))
}

impl Maintenance {
    fn of((start, end): (u64, u64), stopped: &BTreeSet<String>, layout: &Layout) -> Self {
        let mut maintenance = Self { start, end, partitions: Vec::new(), partly: BTreeMap::new() };
        for (name, members) in &layout.partitions {
            let running: Vec<&String> = members.hosts.iter().filter(|host| !stopped.contains(*host)).collect();
            if running.is_empty() {
                maintenance.partitions.push(name.clone());
            } else if running.len() < members.hosts.len() {
                let is_gone = |kind: &&String| !running.iter().any(|host| layout.types_in(host).contains(kind));
                maintenance.partly.insert(name.clone(), members.gpus.keys().filter(is_gone).cloned().collect());
            }
        }
        maintenance
    }
}

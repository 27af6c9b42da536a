//! What one node is doing.

use std::collections::BTreeSet;

use anyhow::Result;

use super::gpus::GpuUse;
use crate::scheduler::record::{Record, words};

/// The starts of the states and flags in which a node takes no ordinary job.
const OUT_OF_USE: [&str; 14] = [
    "DOWN",
    "DRAIN",
    "FAIL",
    "MAINT",
    "NOT_RESPONDING",
    "NO_RESPOND",
    "RESERVED",
    "INVAL",
    "ERROR",
    "UNKNOWN",
    "REBOOT_R",
    "REBOOT_I",
    "POWERING_DOWN",
    "BLOCKED",
];
const IN_USE: [&str; 3] = ["ALLOC", "MIX", "COMPLETING"];

/// One node at one moment.
pub(super) struct Node {
    pub(super) is_out_of_use: bool,
    pub(super) is_in_use: bool,
    /// It has no CPU or no memory left, or one user holds it, so that its idle GPUs cannot be had.
    pub(super) is_full: bool,
    pub(super) gpus: GpuUse,
    pub(super) features: BTreeSet<String>,
}

impl Node {
    pub(super) fn of(record: &Record) -> Result<Self> {
        let state = record.text("State").to_uppercase();
        let is_any =
            |states: &[&str]| state.split(['+', ',']).any(|own| states.iter().any(|state| own.starts_with(state)));
        let usable_cpus = record.number("CPUEfctv")?.or(record.number("CPUTot")?);
        let reserved_memory = record.number("MemSpecLimit")?.unwrap_or(0);
        let usable_memory = record.number("RealMemory")?.map(|memory| memory.saturating_sub(reserved_memory));
        // Where Slurm does not schedule memory, it allocates none.
        let is_used_up = |key, usable: Option<u32>| {
            anyhow::Ok(record.number(key)?.zip(usable).is_some_and(|(used, usable)| used > 0 && used >= usable))
        };
        let is_in_use = is_any(&IN_USE);
        Ok(Self {
            // Older releases mark "not responding" with `*`, and maintenance and reboots with `$`, `@` and `^`.
            is_out_of_use: !(is_any(&["IDLE"]) || is_in_use)
                || is_any(&OUT_OF_USE)
                || state.contains(['*', '$', '@', '^']),
            is_in_use,
            is_full: is_used_up("CPUAlloc", usable_cpus)?
                || is_used_up("AllocMem", usable_memory)?
                || (is_in_use && !record.text("Owner").is_empty()),
            gpus: GpuUse::of(record, is_in_use)?,
            features: words(record.text("AvailableFeatures")).into_iter().collect(),
        })
    }
}

//! Free GPUs over the last week, hour by hour.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{HOUR, Usage, WEEK};

/// The mean number of free GPUs of each type in each hour, or nothing for an hour with no snapshot.
#[derive(Debug, Serialize)]
pub(super) struct History {
    /// When the first hour starts. The last is the snapshot's own.
    start: u64,
    free: BTreeMap<String, Vec<Option<u64>>>,
}

/// What the last week's snapshots have counted: for each type of GPU, by hours since 1970.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Samples(BTreeMap<String, BTreeMap<u64, Tally>>);

#[derive(Debug, Default, Serialize, Deserialize)]
struct Tally {
    free: u64,
    snapshots: u64,
}

impl Samples {
    pub(super) fn add(&mut self, gpu_type: &str, free: u64, time: u64) {
        let tally = self.0.entry(gpu_type.to_owned()).or_default().entry(time / HOUR).or_default();
        *tally = Tally { free: tally.free.saturating_add(free), snapshots: tally.snapshots.saturating_add(1) };
    }

    /// The week that ends with `now`, for the types that `total` has. All else is dropped.
    pub(super) fn week(&mut self, total: &Usage, now: u64) -> Option<History> {
        let (first, last) = ((now + HOUR).saturating_sub(WEEK) / HOUR, now / HOUR);
        self.0.retain(|kind, _| total.gpu_types.contains_key(kind));
        self.0.values_mut().for_each(|hours| hours.retain(|hour, _| (first..=last).contains(hour)));
        let first = *self.0.values().filter_map(|hours| hours.keys().next()).min()?;
        let mean = |tally: &Tally| tally.free.saturating_add(tally.snapshots / 2).checked_div(tally.snapshots);
        let means = |hours: &BTreeMap<u64, Tally>| (first..=last).map(|hour| hours.get(&hour).and_then(mean)).collect();
        let free = self.0.iter().map(|(kind, hours)| (kind.clone(), means(hours))).collect();
        Some(History { start: first * HOUR, free })
    }
}

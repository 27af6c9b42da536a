//! How long jobs have waited, from when they were eligible until they started.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow};
use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use slurm::Gres;

use super::layout::{Layout, Place};
use super::privacy::Users;
use super::table::{Table, given, number, time};
use super::{HOUR, WEEK};

/// `--duplicates` gives each run of a requeued job, with its own wait.
pub(super) const COMMAND: &str = "sacct --allusers --local --allocations --duplicates --parsable2 \
    --format=UID,Partition,ReservationId,Eligible,Start,AllocTRES,NodeList";
/// The column by which its output is known.
pub(super) const SIGN: &str = "Eligible";
const COLUMNS: [&str; 7] = ["UID", "Partition", "ReservationId", SIGN, "Start", "AllocTRES", "NodeList"];
/// The fewest jobs on which a figure rests. The ninth decile then has two waits above it.
const FEWEST_JOBS: usize = 20;
/// The fewest GPUs in each size of job.
const SIZES: [u64; 6] = [0, 1, 2, 3, 5, 9];

/// The waits of some jobs.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Waits {
    #[serde(flatten)]
    all: Spread,
    sizes: Vec<OfSize>,
}

#[derive(Debug, Clone, Serialize)]
struct Spread {
    jobs: usize,
    median: u64,
    p90: u64,
}

#[derive(Debug, Clone, Serialize)]
struct OfSize {
    gpus: (u64, Option<u64>),
    #[serde(flatten)]
    spread: Spread,
}

/// The waits of like jobs that started in one hour. It is all that is kept of them.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Cohort {
    /// Hours since 1970.
    pub(super) hour: u64,
    pub(super) partition: String,
    pub(super) gpu_types: Vec<String>,
    /// In each job, unless accounting does not tell.
    pub(super) gpus: Option<u64>,
    pub(super) seconds: Vec<u64>,
}

impl Cohort {
    pub(super) fn is_of_week_before(&self, now: u64) -> bool {
        self.hour >= now.saturating_sub(WEEK) / HOUR
    }
}

/// Reads the jobs that started in a published partition at or after `since`.
pub(super) fn read<'a>(
    table: &Table<'a>,
    layout: &Layout,
    (since, zone): (u64, &TimeZone),
    users: &mut Users<'a>,
) -> Result<Vec<Cohort>> {
    let mut cohorts: FxHashMap<_, Vec<u64>> = FxHashMap::default();
    let mut types_by_hosts: FxHashMap<&str, Option<&str>> = FxHashMap::default();
    table.each_row(COLUMNS, |[user, partitions, reservation, eligible, start, tres, hosts]| {
        users.add(user);
        // A job that was cancelled in the queue has a start in some releases, but was given nothing.
        let Some(start) = time(start, zone)?.filter(|start| *start >= since && !tres.is_empty()) else { return Ok(()) };
        let Some(wait) = time(eligible, zone)?.and_then(|eligible| start.checked_sub(eligible)) else { return Ok(()) };
        // Where a job's record still names several partitions, the one that it ran in is the first.
        let partition = partitions.split(',').next().unwrap_or(partitions);
        if given(reservation).is_some_and(|id| id != "0") || !layout.partitions.contains_key(partition) {
            return Ok(());
        }
        let (gpus, mut types) = gpus_in(tres)?;
        if types.is_empty() && gpus.is_some_and(|gpus| gpus > 0) {
            let of_hosts = || hosts.parse().ok().and_then(|hosts| layout.only_type_in(&hosts));
            types.extend(*types_by_hosts.entry(hosts).or_insert_with(of_hosts));
        }
        let gpus = gpus.filter(|gpus| *gpus > 0 || !layout.has_untracked_gpus);
        cohorts.entry((start / HOUR, partition, types, gpus)).or_default().push(wait);
        Ok(())
    })?;
    let cohorts = cohorts.into_iter().map(|((hour, partition, types, gpus), mut seconds)| {
        // Their order would tell which job is which.
        seconds.sort_unstable();
        Cohort {
            hour,
            partition: partition.into(),
            gpu_types: types.into_iter().map(Into::into).collect(),
            gpus,
            seconds,
        }
    });
    Ok(cohorts.collect())
}

/// A job's number of GPUs, unless it had only shares of some, and the types that accounting names.
fn gpus_in(tres: &str) -> Result<(Option<u64>, Vec<&str>)> {
    let (mut total, mut of_types, mut types, mut has_shares) = (None, 0, Vec::new(), false);
    for item in tres.split(',').filter_map(|item| item.strip_prefix("gres/")) {
        let (resource, count) = item.split_once('=').ok_or_else(|| anyhow!("`{item}` has no amount"))?;
        match resource.split_once(':').unwrap_or((resource, "")) {
            ("gpu", "") => total = number(count)?,
            ("gpu", kind) => {
                let count = number(count)?.unwrap_or(0);
                of_types = count.saturating_add(of_types);
                types.extend((count > 0).then_some(kind));
            }
            (name, _) => has_shares |= Gres::is_gpu_share(name),
        }
    }
    Ok((Some(total.unwrap_or(of_types)).filter(|gpus| *gpus > 0 || !has_shares), types))
}

/// The waits in each pool that has had enough jobs.
pub(super) fn summarise(cohorts: &[Cohort]) -> impl Iterator<Item = (Place<'_>, Waits)> {
    let mut pools: BTreeMap<Place, BTreeMap<Option<usize>, Vec<u64>>> = BTreeMap::new();
    for cohort in cohorts {
        let size = cohort.gpus.map(|gpus| SIZES.partition_point(|fewest| *fewest <= gpus) - 1);
        let types = cohort.gpu_types.iter().map(|kind| Some(kind.as_str())).chain([None]);
        for place in types.flat_map(|kind| Place::both(&cohort.partition, kind)) {
            pools.entry(place).or_default().entry(size).or_default().extend(&cohort.seconds);
        }
    }
    pools.into_iter().filter_map(|(place, by_size)| {
        let all = Spread::of(by_size.values().flatten().copied().collect())?;
        let sizes = by_size.into_iter().filter_map(|(size, seconds)| {
            let gpus = (SIZES[size?], SIZES.get(size? + 1).map(|next| next - 1));
            Some(OfSize { gpus, spread: Spread::of(seconds)? })
        });
        Some((place, Waits { all, sizes: sizes.collect() }))
    })
}

impl Spread {
    /// By the nearest rank, so each figure is a real wait, and that share of the jobs started within it.
    fn of(mut seconds: Vec<u64>) -> Option<Self> {
        let jobs = seconds.len();
        let mut decile = |tenths: usize| *seconds.select_nth_unstable((jobs * tenths).div_ceil(10) - 1).1;
        (jobs >= FEWEST_JOBS).then(|| Self { jobs, median: decile(5), p90: decile(9) })
    }
}

//! The jobs that are waiting for their turn.

use std::collections::BTreeMap;

use anyhow::Result;
use jiff::tz::TimeZone;
use rustc_hash::FxHashMap;
use serde::Serialize;
use slurm::{Gres, Tres};

use super::constraints::Constraints;
use super::layout::{Layout, Place};
use super::privacy::{Users, View};
use super::table::{Table, given, number, time};

/// `--array` gives each task its own reason. The reason is last, since it may hold any text.
pub(super) const COMMAND: &str = "squeue --all --local --array --states=PENDING --Format=UserID:@,HetJobID:@,Partition:@,\
    PriorityLong:@,EligibleTime:@,NumNodes:@,NumTasks:@,Feature:@,tres-alloc:@,tres-per-job:@,tres-per-node:@,\
    tres-per-socket:@,tres-per-task:@,Reason:";
/// The column by which its output is known.
pub(super) const SIGN: &str = "ELIGIBLE_TIME";
#[rustfmt::skip]
const COLUMNS: [&str; 14] = [
    "UID", "HET_JOB_ID", "PRIORITY", SIGN, "REASON", "PARTITION", "FEATURES", "NODES", "TASKS", "TRES_ALLOC",
    "TRES_PER_JOB", "TRES_PER_NODE", "TRES_PER_SOCKET", "TRES_PER_TASK",
];
/// The reasons of jobs that wait for something other than their turn, and may still have a time of eligibility.
const NOT_IN_LINE: [&str; 4] = ["Dependency", "DependencyNeverSatisfied", "JobArrayTaskLimit", "Reservation"];

/// The jobs that could start in a pool if it had room.
#[derive(Debug, Default, Clone, Copy, Serialize)]
pub(super) struct Pending {
    pub(super) jobs: u64,
    pub(super) gpus: u64,
}

/// The cells that say what a job asks for, which are the last of [`COLUMNS`].
type Request<'a> = [&'a str; 9];
/// The GPUs that one job wants in each pool in which it could run.
type Demand<'a> = BTreeMap<Place<'a>, u64>;

/// Counts the queue as it was at `now`. A pool for which nothing waits is left out.
pub(super) fn count<'a>(
    table: &Table,
    layout: &'a Layout,
    view: View,
    (now, zone): (u64, &TimeZone),
) -> Result<BTreeMap<Place<'a>, Pending>> {
    let (mut users, mut constraints) = (Users::default(), Constraints::default());
    // An array has a row for each task, so each request is read once.
    let mut plain: FxHashMap<Request, (Demand, u64)> = FxHashMap::default();
    // A heterogeneous job has a row for each component, and is in line only if all of them are.
    let mut heterogeneous: FxHashMap<&str, (Demand, u64)> = FxHashMap::default();
    table.each_row(COLUMNS, |[user, leader, priority, eligible, reason, request @ ..]| {
        users.add(user);
        let is_held = number(priority)? == Some(0);
        let is_in_line = !is_held
            && time(eligible, zone)?.is_some_and(|eligible| eligible <= now || reason != "BeginTime")
            && !NOT_IN_LINE.contains(&reason);
        if given(leader).is_some() {
            let (whole, jobs) = heterogeneous.entry(leader).or_insert((Demand::new(), 1));
            *jobs *= u64::from(is_in_line);
            for (place, gpus) in demand(request, layout, &mut constraints)? {
                let sum = whole.entry(place).or_default();
                *sum = sum.saturating_add(gpus);
            }
        } else if let Some((_, jobs)) = plain.get_mut(&request) {
            *jobs += u64::from(is_in_line);
        } else {
            plain.insert(request, (demand(request, layout, &mut constraints)?, u64::from(is_in_line)));
        }
        Ok(())
    })?;
    view.ensure_whole(&users)?;

    let mut pools: BTreeMap<Place, Pending> = BTreeMap::new();
    for (demand, jobs) in plain.into_values().chain(heterogeneous.into_values()) {
        for (place, gpus) in demand {
            let pending = pools.entry(place).or_default();
            pending.jobs += jobs;
            pending.gpus = pending.gpus.saturating_add(gpus.saturating_mul(jobs));
        }
    }
    Ok(pools)
}

fn demand<'a>(request: Request, layout: &'a Layout, constraints: &mut Constraints<'a>) -> Result<Demand<'a>> {
    let [partitions, constraint, nodes, tasks, tres, per_job, per_node, per_socket, per_task] = request;
    // Of a range, the job needs the fewest.
    let at_least_one = |cell: &str| anyhow::Ok(number(cell.split('-').next().unwrap_or(cell))?.unwrap_or(1).max(1));
    let (nodes, tasks) = (at_least_one(nodes)?, at_least_one(tasks)?);
    let mut by_type: BTreeMap<Option<String>, u64> = BTreeMap::new();
    for (cell, times) in [(per_job, 1), (per_node, nodes), (per_socket, nodes), (per_task, tasks)] {
        for gres in gpus_in(cell)? {
            let most = by_type.entry(gres.kind).or_default();
            *most = gres.count.saturating_mul(times).max(*most);
        }
    }
    by_type.retain(|_, count| *count > 0);
    // Slurm's own sum is the better one, but is there only if accounting tracks GPUs.
    let tracked = given(tres).map(str::parse::<Tres>).transpose()?.and_then(|tres| tres.get("gres/gpu"));
    let gpus = tracked.unwrap_or_else(|| by_type.values().copied().fold(0, u64::saturating_add));
    let named: Vec<(&str, u64)> = by_type.iter().filter_map(|(kind, count)| Some((kind.as_deref()?, *count))).collect();

    let mut demand = Demand::new();
    for (name, members) in partitions.split(',').filter_map(|name| layout.partitions.get_key_value(name)) {
        demand.extend(Place::both(name, None).map(|place| (place, gpus)));
        for kind in members.gpus.keys().filter(|_| gpus > 0) {
            let wanted = match named[..] {
                [] => given(constraint).is_none_or(|wanted| constraints.allows(wanted, members, kind)).then_some(gpus),
                [(only, _)] => (only == kind).then_some(gpus),
                _ => named.iter().find(|(own, _)| own == kind).map(|(_, count)| *count),
            };
            demand.extend(wanted.into_iter().flat_map(|gpus| Place::both(name, Some(kind)).map(|place| (place, gpus))));
        }
    }
    Ok(demand)
}

/// The GPUs in a request, which releases spell `gres:gpu:a100:2`, `gres/gpu:a100:2` or `cpu=4,gres/gpu:a100=2`.
fn gpus_in(cell: &str) -> Result<Vec<Gres>> {
    let items = cell.split(',').map(|item| item.trim_start_matches("gres:").trim_start_matches("gres/"));
    let of_gpus = items.filter(|item| item.split([':', '=']).next() == Some("gpu"));
    of_gpus.map(|item| Ok(item.replace('=', ":").parse()?)).collect()
}

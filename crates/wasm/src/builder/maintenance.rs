//! Slurm starts no job whose time limit reaches into maintenance.

use serde::Serialize;
use slurm::{Amount, Duration, Wish};

use super::needs::{Edit, Needs};
use super::snapshot::{Live, Maintenance};
use super::ways::Way;

/// The minutes that an offer leaves for submitting the job and for its start.
const SLACK: u64 = 10;

#[derive(Serialize)]
pub(super) struct Clash {
    start: u64,
    end: u64,
    is_under_way: bool,
    /// The time with which the job would end first.
    shorter: Option<Edit>,
}

/// The first maintenance that a job would run into if it started now.
pub(super) fn clash(way: &Way, needs: &Needs, Live { snapshot, now }: &Live) -> Option<Clash> {
    let end = now.saturating_add(way.plan.job.time?.seconds().unwrap_or(u64::MAX));
    let met = snapshot.maintenance.iter().filter(|stop| stop.end > *now && stop.start < end && stops(stop, way));
    let Maintenance { start, end, .. } = *met.min_by_key(|stop| stop.start)?;
    let minutes = (start.saturating_sub(*now) / 60).saturating_sub(SLACK);
    let time = Duration::from_minutes(minutes - minutes % if minutes < 4 * 60 { 5 } else { 60 });
    let wish = Wish { time: Some(Amount::Exactly(time)), ..way.wish.clone() };
    let runs = || slurm::plan(&way.facts.cluster, needs.reader(way.facts).as_ref(), &wish).is_ok();
    let shorter = (time > Duration::default() && runs()).then(|| Edit {
        label: format!("Ask for {time}"),
        fields: vec![("time", time.to_string()), ("on", way.id.clone())],
    });
    Some(Clash { start, end, is_under_way: start <= *now, shorter })
}

/// Whether it takes every node that the job could have.
fn stops(stop: &Maintenance, way: &Way) -> bool {
    let Some(partition) = &way.place.partition else { return !stop.partitions.is_empty() && stop.partly.is_empty() };
    let types = way.types();
    let loses_its_gpus = |lost: &Vec<String>| types.iter().all(|kind| lost.iter().any(|own| own == kind));
    stop.partitions.contains(partition) || !types.is_empty() && stop.partly.get(partition).is_some_and(loses_its_gpus)
}

//! The last week's waits, kept between runs so that slurmdbd is asked seldom and for little.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::layout::Layout;
use super::privacy::{Users, View};
use super::source::Source;
use super::table::Table;
use super::waits::{self, Cohort};
use super::{DAY, HOUR, WEEK};

/// How long the record of a job's start may take to reach slurmdbd, and still be counted.
const LATENESS: u64 = 15 * 60;

/// What slurmdbd has said, and when.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Accounting {
    asked: Option<u64>,
    /// When it was last asked with success.
    answered: Option<u64>,
    pub(super) cohorts: Vec<Cohort>,
}

impl Accounting {
    /// The seconds until slurmdbd may be asked again. A clock that was set back does not make them more.
    pub(super) fn rest(&self, now: u64) -> u64 {
        self.asked.and_then(|asked| now.checked_sub(asked)).map_or(0, |since| HOUR.saturating_sub(since))
    }

    pub(super) fn has_failed(&self) -> bool {
        self.asked != self.answered
    }

    /// Notes that slurmdbd is about to be asked, and gives the time from which the jobs that started are wanted.
    pub(super) fn begin(&mut self, now: u64) -> u64 {
        // After a failure it is asked for less, since a week may be more than it allows, or can give in time.
        let earliest = now.saturating_sub(if self.has_failed() { DAY - HOUR } else { WEEK });
        let unknown =
            self.answered.filter(|answered| *answered <= now).map(|answered| answered.saturating_sub(LATENESS));
        self.asked = Some(now);
        unknown.map_or(earliest, |unknown| earliest.max(unknown / HOUR * HOUR))
    }

    /// Replaces the hours from `since` with what the source says of them.
    pub(super) fn update(&mut self, source: &Source, layout: &Layout, since: u64) -> Result<()> {
        self.ensure_not_own(source.view_of_queue())?;
        let Some(dump) = source.jobs(since)? else { return Ok(()) };
        let view = source.view_of_accounting();
        self.ensure_not_own(view)?;
        let table = Table::find(&dump, waits::SIGN).context("no table")?;
        let mut users = Users::default();
        let new = waits::read(&table, layout, (since, &source.zone()), &mut users)?;
        view.ensure_whole(&users)?;
        self.cohorts.retain(|cohort| cohort.hour < since / HOUR);
        self.cohorts.extend(new);
        self.answered = self.asked;
        Ok(())
    }

    /// A centre that has made jobs private has what was known of them dropped too.
    fn ensure_not_own(&mut self, view: View) -> Result<()> {
        view.ensure_not_own().inspect_err(|_| *self = Self { asked: self.asked, ..Self::default() })
    }

    /// Drops what is too old, or of a partition that is now hidden.
    pub(super) fn prune(&mut self, layout: &Layout, now: u64) {
        self.cohorts
            .retain(|cohort| cohort.is_of_week_before(now) && layout.partitions.contains_key(&cohort.partition));
    }
}

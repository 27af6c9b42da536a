//! The parts of a snapshot beyond what is free. Each may fail or be skipped, and the rest are still written.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use base::text::count;
use serde::{Deserialize, Serialize};

use super::accounting::Accounting;
use super::source::Source;
use super::state::State;
use super::table::Table;
use super::{Snapshot, WEEK, maintenance, queue, waits};
use crate::Log;

/// A part of the snapshot that can be left out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Part {
    /// The jobs that are waiting.
    Pending,
    /// Coming maintenance.
    Maintenance,
    /// The last week's free GPUs.
    History,
    /// The last week's waits.
    Waits,
}

impl Part {
    /// In the order in which they are gathered: slurmdbd, which is the likeliest to hang, is asked last.
    pub const ALL: [Self; 4] = [Self::Pending, Self::Maintenance, Self::History, Self::Waits];

    /// Its key in the snapshot.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pending => "pending",
            Self::Maintenance => "maintenance",
            Self::History => "history",
            Self::Waits => "waits",
        }
    }
}

/// What to gather, and how much to say of it.
pub struct Wishes<'a> {
    /// The parts to leave out.
    pub skipped: &'a [Part],
    /// Whether a person is watching. If not, a failure is noted only when it begins, since cron mails every note.
    pub is_watched: bool,
    /// Is given the snapshot before slurmdbd is asked, so that readers need not wait for its answer.
    pub meanwhile: &'a dyn Fn(&Snapshot),
}

impl Snapshot {
    /// Adds each part that can be had, and saves the state.
    pub fn complete(&mut self, source: &Source, mut state: State, wishes: &Wishes, log: &mut Log) {
        if wishes.skipped.contains(&Part::Waits) {
            state.accounting = Accounting::default();
        }
        for part in Part::ALL.into_iter().filter(|part| !wishes.skipped.contains(part)) {
            let outcome = match part {
                Part::Pending => self.add_pending(source),
                Part::Maintenance => self.add_maintenance(source),
                Part::History => self.add_history(&mut state),
                Part::Waits if source.is_live() && state.accounting.rest(self.taken) > 0 => {
                    log.notes.extend(resting(&state, self.taken).filter(|_| wishes.is_watched));
                    continue;
                }
                Part::Waits => self.update_waits(source, &mut state, wishes),
            };
            let failure = outcome.err().map(|why| format!("{why:#}"));
            let is_new = state.is_new_failure(part, failure.as_deref());
            if let Some(why) = failure.filter(|_| wishes.is_watched || (is_new && state.path.is_some())) {
                log.note(format!("nothing new for `{0}`, which `--skip {0}` leaves out: {why}", part.name()));
            }
        }
        self.add_waits(&mut state.accounting);
        if let Err(why) = state.save() {
            log.note(format!("{why:#}; give --state another file"));
        }
    }

    fn add_pending(&mut self, source: &Source) -> Result<()> {
        let view = source.view_of_queue();
        view.ensure_not_own()?;
        let Some(dump) = source.queue()? else { return Ok(()) };
        let table = Table::find(&dump, queue::SIGN).context("no table")?;
        let pools = queue::count(&table, &self.layout, view, (self.taken, &source.zone()))?;
        self.pools.each(|place, pool| pool.pending = Some(pools.get(&place).copied().unwrap_or_default()));
        Ok(())
    }

    fn add_maintenance(&mut self, source: &Source) -> Result<()> {
        let read = |dump| maintenance::read(&dump, &self.layout, (self.taken, &source.zone()));
        self.maintenance = source.reservations()?.map(read).transpose()?;
        Ok(())
    }

    fn update_waits(&mut self, source: &Source, state: &mut State, wishes: &Wishes) -> Result<()> {
        if !source.is_live() {
            state.accounting = Accounting::default();
            return state.accounting.update(source, &self.layout, self.taken.saturating_sub(WEEK));
        }
        if !source.has_accounting() {
            return Ok(());
        }
        ensure_kept(state)?;
        let since = state.accounting.begin(self.taken);
        // Neither a run that starts meanwhile, nor one after a crash, then asks again.
        state.save()?;
        self.add_waits(&mut state.accounting);
        (wishes.meanwhile)(self);
        state.accounting.update(source, &self.layout, since)
    }

    fn add_waits(&mut self, accounting: &mut Accounting) {
        accounting.prune(&self.layout, self.taken);
        self.set_waits(&accounting.cohorts);
    }

    pub(super) fn set_waits(&mut self, cohorts: &[waits::Cohort]) {
        let pools: BTreeMap<_, _> = waits::summarise(cohorts).collect();
        self.pools.each(|place, pool| pool.waits = pools.get(&place).cloned());
    }

    fn add_history(&mut self, state: &mut State) -> Result<()> {
        ensure_kept(state)?;
        for (kind, pool) in &self.pools.total.gpu_types {
            state.samples.add(kind, pool.gpus.free, self.taken);
        }
        self.history = state.samples.week(&self.pools.total, self.taken);
        Ok(())
    }
}

fn ensure_kept(state: &State) -> Result<()> {
    if state.path.is_none() {
        bail!("a stream has no folder in which to keep the week; give --state");
    }
    Ok(())
}

/// Tells someone who is mending a failure why nothing changes.
fn resting(state: &State, now: u64) -> Option<String> {
    let path = state.path.as_ref().filter(|_| state.accounting.has_failed())?;
    let minutes = count(state.accounting.rest(now).div_ceil(60) as usize, "minute");
    Some(format!(
        "the last try at `waits` failed; the next is in {minutes}, or at once if {} is removed",
        path.display()
    ))
}

//! Settles a job's nodes: those that Slurm picks where that is known, and otherwise any that would do.

use super::{
    fit,
    layout::Layout,
    needs::Needs,
    placement, quirks,
    selection::{self, Failure},
    trial::Trial,
};
use crate::{Finding, Verdict};

/// The job's layout and the findings on it, or why it has none. `breaches` gives the limits that a layout breaks.
pub(super) fn settle<'a>(
    trial: &Trial<'a>,
    needs: &Needs,
    breaches: impl Fn(&Layout<'a>) -> Vec<Finding>,
) -> Result<(Layout<'a>, Vec<Finding>), Finding> {
    let any = || fit::offers(trial, needs).and_then(|offers| placement::choose(trial, needs, &offers, &breaches));
    // Among unlike nodes, another order may lead Slurm to those that would do.
    let is_certain = |other: &Layout| trial.cluster.settings.best_fit == Some(true) || other.groups.len() <= 1;
    let as_guess = |fault: Finding| {
        Finding { message: format!("depending on the nodes, {}", fault.message), ..fault }.giving(Verdict::Accepted)
    };
    let verdict = match selection::select(trial, needs) {
        Err(Failure::Unknown) => return any(),
        Err(Failure::NoNodes) => Verdict::Rejected,
        Err(Failure::NoRoom) => Verdict::NeverRuns,
        Ok(picked) => {
            let broken = breaches(&picked);
            let other = if broken.is_empty() { None } else { any().ok().filter(|(_, broken)| broken.is_empty()) };
            let Some((other, _)) = other else { return Ok((picked, broken)) };
            let help = "other nodes would do; steer the job to them with `--constraint`, `--nodes` or a GPU type";
            let broken = broken.into_iter().map(|breach| breach.help(help));
            return Ok(if is_certain(&other) {
                (picked, broken.collect())
            } else {
                (other, broken.map(as_guess).collect())
            });
        }
    };
    match any() {
        Ok((other, mut broken)) if !is_certain(&other) => {
            broken.push(as_guess(quirks::explain(trial, needs)));
            Ok((other, broken))
        }
        other => Err(other.err().unwrap_or_else(|| quirks::explain(trial, needs)).giving(verdict)),
    }
}

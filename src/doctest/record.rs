//! `--record`: keeps the runs that passed, or the answers to a dry run.

use site::Site;
use site::record::{Answer, Attempt, Record, Run, fingerprints};

use super::{Case, Status};

/// Adds the cases that passed or that Slurm refused in a dry run. Drops those that failed otherwise, and the runs that
/// no example has any more.
pub fn record(attempt: Attempt, site: &Site, cases: &[&Case], cluster: &str, date: &str) -> anyhow::Result<()> {
    let book = &site.book;
    let current = site.built.iter().zip(&book.routes.pages).flat_map(|(page, route)| {
        fingerprints(attempt, &page.examples, &route.source, &book.files, &book.database, &mut Vec::new()).into_values()
    });
    let result = |case: &&Case| {
        let outcome = case.outcome.get().filter(|outcome| outcome.status != Status::Skipped)?;
        let is_kept = outcome.status == Status::Passed || outcome.answer == Some(Answer::Rejected);
        let (name, cluster, date) = (case.name.clone(), cluster.to_owned(), date.to_owned());
        Some((case.fingerprint.clone()?, is_kept.then_some(Run { name, cluster, date, answer: outcome.answer })))
    };
    Record::update(attempt, &book.files, current, cases.iter().filter_map(result))
}

//! What a real cluster made of examples: the runs that passed, and its answers to dry runs.
//!
//! Each counts for as long as its example and the facts under it are unchanged.

mod files;
mod fingerprint;

use std::collections::{BTreeMap, HashMap};

use anyhow::Context;
use base::diagnostic::Diagnostic;
use base::files::{Files, ReadError, replace};
use base::rules::data::BAD_VALUE;
use check::example::Example;
use data::Database;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::files::{File, declared_files};
pub use self::fingerprint::fingerprints;

/// Where the runs are kept. It is not YAML, so it is no part of the data that templates see.
pub const FILE: &str = "data/test-results.json";
const FORMAT: u32 = 1;

/// The content of [`FILE`].
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Record {
    format: u32,
    /// By fingerprint.
    runs: BTreeMap<String, Run>,
    /// Likewise.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    dry_runs: BTreeMap<String, Run>,
}

/// The ways to try an example on a cluster. Each has its own part of the record.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Attempt {
    /// As real jobs.
    #[default]
    Run,
    /// With `--test-only`.
    DryRun,
}

/// What Slurm said in a dry run. Its words are not kept, since a site's filter may name the user in them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    /// It would take every request of the example.
    Accepted,
    /// It refused one.
    Rejected,
}

/// One example that passed, or that a dry run has an answer for.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    /// The example's name at the time, for those who read the file.
    pub name: String,
    /// Where it ran.
    pub cluster: String,
    /// When, as `2027-01-02`.
    pub date: String,
    /// Only for a dry run.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
}

impl Record {
    /// Reads the file, which may be absent.
    pub fn load(files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let read = || {
            let source = match files.read(FILE) {
                Err(ReadError::Missing) => return Ok(Self::default()),
                other => other.map_err(|error| error.diagnostic(FILE))?,
            };
            let fault = |line: usize, message: String| {
                let line = line.clamp(1, source.position(source.text().len()).line);
                let help = "restore the file, or delete it and run `gresbook test --runner slurm --record`";
                Diagnostic::new(&BAD_VALUE, source.span(source.line_range(line)), message).help(help)
            };
            let damaged =
                |error: serde_json::Error| fault(error.line(), format!("the recorded results are damaged: {error}"));
            match serde_json::from_str::<Value>(source.text()).map_err(damaged)?["format"].as_u64() {
                Some(format) if format != u64::from(FORMAT) => Err(fault(
                    1,
                    format!("these results have format {format}, and this gresbook reads format {FORMAT}"),
                )),
                _ => serde_json::from_str(source.text()).map_err(damaged),
            }
        };
        read().unwrap_or_else(|problem| {
            diagnostics.push(problem);
            Self::default()
        })
    }

    fn part(&self, attempt: Attempt) -> &BTreeMap<String, Run> {
        if attempt == Attempt::Run { &self.runs } else { &self.dry_runs }
    }

    /// The run of the example with this fingerprint.
    pub fn run_of(&self, attempt: Attempt, fingerprint: &str) -> Option<&Run> {
        self.part(attempt).get(fingerprint)
    }

    /// The runs that still count for a page's examples, by the example's index.
    pub fn runs_in(
        &self,
        attempt: Attempt,
        examples: &[Example],
        page: &str,
        files: &Files,
        database: &Database,
        reads: &mut Vec<String>,
    ) -> HashMap<usize, &Run> {
        let runs = self.part(attempt);
        let found = if runs.is_empty() {
            HashMap::new()
        } else {
            fingerprints(attempt, examples, page, files, database, reads)
        };
        found.into_iter().filter_map(|(index, fingerprint)| Some((index, runs.get(&fingerprint)?))).collect()
    }

    /// In one part, keeps the runs whose fingerprints are `current`, and then sets each of `results`, or drops it if
    /// that is `None`.
    pub fn update(
        attempt: Attempt,
        files: &Files,
        current: impl Iterator<Item = String>,
        results: impl Iterator<Item = (String, Option<Run>)>,
    ) -> anyhow::Result<()> {
        // Another run may have written it meanwhile.
        let mut record = Self { format: FORMAT, ..Self::load(files, &mut Vec::new()) };
        let runs = if attempt == Attempt::Run { &mut record.runs } else { &mut record.dry_runs };
        *runs = current.filter_map(|fingerprint| runs.remove_entry(&fingerprint)).collect();
        for (fingerprint, run) in results {
            match run {
                Some(run) => runs.insert(fingerprint, run),
                None => runs.remove(&fingerprint),
            };
        }
        let text = serde_json::to_string_pretty(&record)? + "\n";
        replace(&files.root().join(FILE), text.as_bytes()).with_context(|| format!("cannot write `{FILE}`"))
    }
}

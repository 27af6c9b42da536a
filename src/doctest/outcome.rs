//! How a case has ended.

use std::time::Duration;

use base::diagnostic::Fix;
use base::source::Span;
use serde::Serialize;
use site::record::Answer;

/// How a case has ended, and why.
#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// Whether it passed.
    pub status: Status,
    /// Why it failed or was skipped.
    pub reason: Option<String>,
    /// The line at fault, where that is narrower than the example.
    pub place: Option<Span>,
    /// A diff, or the end of what it printed.
    pub detail: Option<String>,
    /// The edits that would make the page show what it printed.
    pub blessing: Vec<Fix>,
    /// What Slurm said of it in a dry run.
    pub answer: Option<Answer>,
    /// How long it took.
    pub time: Duration,
}

/// The three ways to end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Status {
    /// It ran, and did what the page says.
    #[default]
    Passed,
    /// It did not.
    Failed(Cause),
    /// It could not be tried here.
    Skipped,
}

/// The kinds of failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The offline checks or its marks are at fault, so it was not run.
    Check,
    /// A command failed.
    Script,
    /// It printed something else.
    Output,
    /// It ran past its time limit.
    Timeout,
    /// It flooded its output, forked without end, read its input, left processes behind or ran out of memory.
    Limit,
    /// Slurm refused it.
    Rejected,
    /// Slurm and the database disagree on it.
    Disagreement,
    /// It waited too long to start.
    Queue,
    /// Its node failed, or someone else ended it.
    Cluster,
}

impl Outcome {
    pub(super) fn failed(cause: Cause, reason: impl Into<String>) -> Self {
        Self { status: Status::Failed(cause), reason: Some(reason.into()), ..Self::default() }
    }

    /// A case that was not tried.
    pub fn skipped(reason: impl Into<String>) -> Self {
        Self { status: Status::Skipped, reason: Some(reason.into()), ..Self::default() }
    }

    pub(super) fn ended_with(status: impl std::fmt::Display) -> Self {
        Self::failed(Cause::Script, format!("the script ended with exit status {status}"))
    }

    pub(super) fn timed_out(limit: Duration) -> Self {
        let limit = slurm::Duration::from_seconds(limit.as_secs());
        Self::failed(Cause::Timeout, format!("it timed out, and was stopped at its time limit of {limit}"))
    }

    pub(super) fn flooded() -> Self {
        Self::failed(
            Cause::Limit,
            format!("it was stopped, since its output passed {} MiB", super::MAX_OUTPUT_BYTES >> 20),
        )
    }

    pub(super) fn at(self, place: Span) -> Self {
        Self { place: Some(place), ..self }
    }

    /// Whether it did its work, so that the rest of its sequence can build on that.
    pub(super) fn lets_others_follow(&self) -> bool {
        matches!(self.status, Status::Passed | Status::Failed(Cause::Output))
    }
}

impl Status {
    /// As reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed(_) => "failed",
            Self::Skipped => "skipped",
        }
    }
}

//! Puts a request through the site's submit filter, between reading it and admitting it.
//!
//! A filter needs a value where a page has a placeholder, and may look at what nobody knows beforehand. So `case` makes
//! whole jobs of a request, with the values from `guesses`, `explore` sees whether the answer turns on those, and
//! `report` says what came of it.

mod case;
mod explore;
mod guesses;
mod report;

use std::borrow::Cow;

pub(crate) use self::{
    case::Edit,
    guesses::{ANY_TEXT, amounts},
};
use self::{case::Setting, explore::Conclusion};
use super::{Judge, Trials, heterogeneous};
use crate::{
    Fact, FaultKind, Finding, Gap, Job, PartitionFact, Request, Verdict,
    filter::{CAN_RUN, Change, Runner},
    text::listing,
};

/// How hard to look for values that the filter lets through.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Until the answer is known.
    Search,
    /// Not at all: the request is already wrong, and only its certain faults are wanted.
    Glance,
    /// The request has been through the filter already.
    Done,
}

/// A request as the controller has it once the filter has run.
pub(crate) struct Screened<'a> {
    pub request: Cow<'a, Request>,
    /// The filter's own.
    findings: Vec<Finding>,
    /// What the filter's answer rests on, and what it adds that cannot be checked.
    pub gaps: Vec<Gap>,
    /// What a fragment needs before the filter lets it through.
    pub edits: Vec<Edit>,
    pub changes: Vec<Change>,
    is_refused: bool,
    is_held: bool,
    /// Whether the filter has left amounts that contradict each other, so that the choice of nodes cannot be foretold.
    is_oddly_sized: bool,
    /// Whether the filter may have changed the job in ways that are not known.
    is_blind: bool,
}

impl Judge<'_> {
    /// Whether jobs meet a filter that can be run here.
    pub(crate) fn has_filter(self) -> bool {
        CAN_RUN && self.cluster.site.filter.is_some()
    }

    pub(crate) fn screen<'a>(self, request: &'a Request, effort: Effort) -> Screened<'a> {
        let mut screened = Screened {
            request: Cow::Borrowed(request),
            findings: Vec::new(),
            gaps: Vec::new(),
            edits: Vec::new(),
            changes: Vec::new(),
            is_refused: false,
            is_held: false,
            is_oddly_sized: false,
            is_blind: false,
        };
        let Some(filter) =
            self.cluster.site.filter.as_ref().filter(|_| CAN_RUN && effort != Effort::Done && !request.is_query())
        else {
            return screened;
        };
        let runner = Runner::of(filter);
        let is_sound = Verdict::of(&request.findings) == Verdict::Accepted;
        for index in 0..request.components.len() {
            let setting = Setting::new(self, filter, &runner, request, index);
            match setting.conclude(if is_sound { effort } else { Effort::Glance }) {
                Conclusion::Unsent(faults) if is_sound => (screened.findings, screened.is_refused) = (faults, true),
                conclusion => screened.take(&setting, conclusion),
            }
            if screened.is_refused {
                break;
            }
        }
        screened
    }
}

impl Screened<'_> {
    /// Whether the filter has had its whole say, and let the job through.
    pub(crate) fn is_through(&self) -> bool {
        !self.is_refused && !self.is_blind && self.findings.iter().all(|finding| !finding.is_error())
    }

    /// As [`Judge::judge`], with what the filter said.
    pub(crate) fn judge(&self, judge: Judge, review: impl FnMut(Trials)) -> (Vec<Finding>, Vec<Job>) {
        let own = self.request.findings.len();
        let (mut findings, jobs) = if self.is_refused {
            (self.request.findings.clone(), Vec::new())
        } else {
            judge.judge(&self.request, review)
        };
        findings[own..].iter_mut().filter(|finding| finding.is_error()).for_each(|finding| self.qualify(finding));
        findings.splice(own..own, self.findings.iter().cloned());
        (findings, jobs)
    }

    /// As [`heterogeneous::judge`], for the components that the filter has left.
    pub(crate) fn judge_together(&self, judge: Judge, findings: &mut Vec<Finding>) -> bool {
        !self.is_blind && heterogeneous::judge(judge, &self.request, findings)
    }

    /// Says how the filter bears on a fault that Slurm finds after it.
    fn qualify(&self, finding: &mut Finding) {
        let is_of_nodes =
            |fact: &Fact| matches!(fact, Fact::Nodes(..) | Fact::Partition(_, PartitionFact::Nodes) | Fact::Version);
        if finding.grounds().iter().any(is_of_nodes) {
            // Slurm looks for no nodes for a job that is held.
            if self.is_held {
                finding.verdict = Verdict::NeverRuns;
            } else if self.is_oddly_sized && finding.verdict == Verdict::NeverRuns {
                finding.verdict = Verdict::Accepted;
            }
        }
        let set: Vec<String> = self.changes.iter().flat_map(|change| &change.adds).map(case::word).collect();
        let note = if self.is_blind && !matches!(finding.kind, FaultKind::Conflict | FaultKind::InvalidValue) {
            finding.verdict = Verdict::Accepted;
            "the submit filter may change the job before Slurm judges it".to_owned()
        } else if set.is_empty() {
            return;
        } else {
            finding.facts.extend(self.changes.iter().map(|change| Fact::Filter(change.at)));
            format!("the submit filter sets {}", listing(set.iter().map(String::as_str), "and"))
        };
        finding.help = Some(finding.help.take().map_or(note.clone(), |help| format!("{note}; {help}")));
    }
}

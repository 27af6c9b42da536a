//! What the checks make of an example or a script file, and what its readers may be told of that.

use std::collections::BTreeSet;
use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use base::text::capitalise;
use markdown::Placeholder;
use rustc_hash::FxHashSet;
use slurm::{Job, Request, Verdict};

use crate::assumption::{Assumption, Subject};
use crate::coverage::Coverage;
use crate::example::Earlier;

/// What the checks make of an example or a script file.
#[derive(Debug, Default)]
pub struct Judgement {
    /// The cluster that it was checked against, if the book has one for it.
    pub cluster: Option<String>,
    /// What it holds that was checked, in full or in part.
    pub checked: BTreeSet<Subject>,
    /// What was not checked, in the order found.
    pub assumptions: Vec<Assumption>,
    /// Its faults.
    pub diagnostics: Vec<Diagnostic>,
    /// What it asks of Slurm, in order. Job steps are not among these.
    pub submissions: Vec<Ruling>,
    /// The parts of its text that readers replace, plain or guessed, in order.
    pub placeholders: Vec<Placeholder>,
    /// The accounts that it names and the database lacks. They may be real, or stand for the reader's.
    pub unlisted_accounts: Vec<Placeholder>,
    /// What it and the examples before it leave behind in the reader's shell.
    pub leaves: Earlier,
}

/// What becomes of one request to Slurm.
#[derive(Debug, Clone)]
pub struct Ruling {
    /// What is asked.
    pub request: Request,
    /// Whether it gives all of its options, as against a fragment.
    pub is_whole: bool,
    /// What Slurm makes of it.
    pub verdict: Verdict,
    /// What each component gets, if it is accepted.
    pub jobs: Vec<Job>,
    /// The option that names its account, in the example's text; or, in a whole script with none, where one would go.
    pub(crate) account: Option<Range<usize>>,
}

/// How one [`Subject`] came out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// It has no fault, and that rests on no assumption.
    Holds,
    /// It has a finding.
    Fails,
    /// It has none, but one could be hidden.
    Unknown,
}

impl Judgement {
    /// The worst verdict on what it asks of Slurm.
    pub fn verdict(&self) -> Verdict {
        self.submissions.iter().map(|submission| submission.verdict).max().unwrap_or_default()
    }

    /// How much of it was checked; `None` if it holds nothing to check.
    pub fn coverage(&self) -> Option<Coverage> {
        match (self.checked.is_empty(), self.assumptions.is_empty()) {
            (true, true) => None,
            (true, false) => Some(Coverage::None),
            (false, true) => Some(Coverage::Full),
            (false, false) => Some(Coverage::Part),
        }
    }

    /// What a reader replaces with their account. It is empty where a whole line would be added.
    pub fn account_placeholder(&self) -> Option<Placeholder> {
        let option = self.submissions.iter().find_map(|submission| submission.account.clone())?;
        if option.is_empty() {
            return Some(Placeholder { range: option, name: Some("account".into()) });
        }
        self.placeholders.iter().find(|own| own.name.is_some() && option.contains(&own.range.start)).cloned()
    }

    /// The first assumption for each reason, in order of place.
    pub fn distinct_assumptions(&self) -> Vec<&Assumption> {
        let (mut all, mut seen) = (Vec::from_iter(&self.assumptions), FxHashSet::default());
        all.sort_by_key(|assumption| assumption.span.range().start);
        all.retain(|assumption| seen.insert(&assumption.reason));
        all
    }

    /// How a subject came out; `None` if the example has nothing of it.
    pub fn outcome(&self, subject: Subject) -> Option<Outcome> {
        let is_checked = self.checked.contains(&subject);
        let is_open = |assumption: &Assumption| assumption.reason.subject().map_or(is_checked, |open| open == subject);
        if self.diagnostics.iter().any(|problem| Subject::of(problem.rule) == Some(subject)) {
            Some(Outcome::Fails)
        } else if self.assumptions.iter().any(is_open) {
            Some(Outcome::Unknown)
        } else {
            is_checked.then_some(Outcome::Holds)
        }
    }

    /// The line under an example that Slurm would run on the cluster of this title.
    pub fn mark(&self, title: &str) -> Option<String> {
        let has_passed = self.verdict() == Verdict::Accepted && self.diagnostics.is_empty();
        if !has_passed || self.submissions.is_empty() || !self.checked.contains(&Subject::Request) {
            return None;
        }
        let mut unchecked = Vec::new();
        for assumption in &self.assumptions {
            let brief = assumption.reason.brief()?;
            if !unchecked.contains(&brief) {
                unchecked.push(brief);
            }
        }
        if unchecked.is_empty() {
            return Some(format!("Checked against {title}"));
        }
        let has_modules = self.outcome(Subject::Modules) == Some(Outcome::Holds);
        let checked = capitalise(Subject::Request.words()) + if has_modules { " and modules" } else { "" };
        Some(format!("{checked} checked on {title}. Not checked: {}", unchecked.join(", ")))
    }
}

/// Lowers a finding to a warning, and adds to its help why it is in doubt.
pub(crate) fn put_in_doubt(problem: &mut Diagnostic, doubt: &str) {
    problem.severity = Severity::Warning;
    problem.help = Some(problem.help.take().map_or(doubt.to_owned(), |help| format!("{help}; but {doubt}")));
}

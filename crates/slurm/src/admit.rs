//! The whole answer to a request: the verdict, every fault with its way out, and what could not be checked.

use serde::Serialize;

use crate::{
    Cluster, Finding, Gap, Job, OptionName, Reader, Request, Unknown, Verdict,
    admission::{self, Effort, Judge, gaps},
    advice, gap,
};

/// How many times a request is judged again for the faults behind those already found.
const MOST_ROUNDS: usize = 4;

/// What Slurm would make of a request.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Admission {
    /// The worst of the findings.
    pub verdict: Verdict,
    /// Errors and warnings, those of the request's syntax first.
    pub findings: Vec<Finding>,
    /// What each component gets. Empty unless the request is accepted.
    pub jobs: Vec<Job>,
    /// What the request asks for and the verdict cannot vouch for, each subject once. [`Request::gaps`] are among them,
    /// unless the cluster's facts close them.
    pub gaps: Vec<Gap>,
}

/// Judges a request as `reader` would submit it. With no reader it passes if any of the cluster's readers could run it.
pub fn admit(cluster: &Cluster, reader: Option<&Reader>, request: &Request) -> Admission {
    let anyone = Reader::default();
    let readers = cluster.readers_or(reader, &anyone);
    // Most requests name one partition, whose nodes every round then shares.
    let named = request.components.first().and_then(|component| component.text(OptionName::Partition));
    let groups = named.map(|name| admission::groups(cluster, name));
    let known = named.zip(groups.as_ref());
    let runs = |reader: &&Reader| Judge { cluster, reader, known }.jobs(request).is_ok();
    let reader = if readers.len() > 1 { readers.iter().find(runs).unwrap_or(&readers[0]) } else { &readers[0] };
    let judge = Judge { cluster, reader, known };

    let mut gaps = if request.is_query() { Vec::new() } else { request.gaps.clone() };
    let screened = judge.screen(request, Effort::Search);
    screened.gaps.iter().for_each(|Gap { subject, span }| gap::note(&mut gaps, subject.clone(), span.as_ref()));
    let mut is_cured = false;
    let (mut findings, mut jobs) = screened.judge(judge, |trials| {
        gaps::find(&trials, request.page, &mut gaps);
        is_cured |= advice::complete(trials.search, trials.findings, trials.is_sound.then_some((judge, request)));
    });
    let (latest, effort) =
        if screened.is_through() { (&*screened.request, Effort::Done) } else { (request, Effort::Glance) };
    if !is_cured {
        add_hidden_faults(judge, latest, effort, &mut findings);
    }
    if screened.judge_together(judge, &mut findings) {
        gaps.retain(|gap| gap.subject != Unknown::HeterogeneousJob);
    }
    if let Some(skipped) = &request.skipped {
        let mut meant = faults(judge, &skipped.as_meant, Effort::Glance);
        add_hidden_faults(judge, &skipped.as_meant, Effort::Glance, &mut meant);
        findings.extend(skipped.faults_among(meant.split_off(skipped.as_meant.findings.len())));
    }
    request.explain_translations(&mut findings);
    let verdict = Verdict::of(&findings);
    if verdict != Verdict::Accepted {
        jobs.clear();
    }
    Admission { verdict, findings, jobs, gaps }
}

/// The findings of a request that nobody wrote, for which a way out would mislead.
fn faults(judge: Judge, request: &Request, effort: Effort) -> Vec<Finding> {
    let screened = judge.screen(request, effort);
    screened.judge(judge, |trials| _ = advice::complete(trials.search, trials.findings, None)).0
}

/// Slurm stops at the first fault. Its cure may change the options at fault or add others, so whatever fails with all
/// of those left open is a fault of its own.
fn add_hidden_faults(judge: Judge, request: &Request, effort: Effort, findings: &mut Vec<Finding>) {
    let verdict = Verdict::of(findings);
    let mut last_round = request.findings.len()..findings.len();
    let mut opened: Option<Request> = None;
    for _ in 0..MOST_ROUNDS {
        let errors = findings[last_round.clone()].iter().filter(|finding| finding.is_error());
        let blamed: Vec<_> = errors.flat_map(|finding| &finding.spans).collect();
        if blamed.is_empty() {
            return;
        }
        let opened = opened.get_or_insert_with(|| Request { fragment: true, ..request.clone() });
        opened.leave_open(&blamed);
        let is_new = |new: &Finding| {
            let is_told = |old: &Finding| old.kind == new.kind || new.spans.iter().any(|span| old.spans.contains(span));
            new.is_error() && !new.spans.is_empty() && !findings.iter().filter(|old| old.is_error()).any(is_told)
        };
        let hidden: Vec<Finding> = faults(judge, opened, effort).into_iter().filter(is_new).collect();
        last_round = findings.len()..findings.len() + hidden.len();
        // Slurm never reaches these, so they cannot change what it does with the job.
        findings.extend(hidden.into_iter().map(|finding| finding.at_worst(verdict)));
    }
}

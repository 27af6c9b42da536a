//! Puts requests to `crates/slurm`, and turns its findings into diagnostics that point at the page and at the database.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use base::mapped::line_around;
use base::rules;
use base::source::Span;
use data::ClusterData;
use slurm::{
    Admission, Detail, Fact, FaultKind, Finding, Gap, OptionName as Opt, Request, UNKNOWN, Unknown, Verdict, Word,
};

use super::allocation::Allocation;

use super::checker::Checker;
use crate::assumption::{Reason, Subject};
use crate::judgement::{Ruling, put_in_doubt};
use crate::script::{Amounts, Code, Form, NO_CLUSTER, Submission, option, options};

/// Enough to show what forbids a request, without burying the message.
const MOST_FACTS: usize = 3;

/// A finding as a diagnostic at `span`, with the lines of the database that it rests on.
pub fn diagnostic(finding: &Finding, span: Span, cluster: Option<&ClusterData>) -> Diagnostic {
    let shown = |text: &str| text.replace(UNKNOWN, "…");
    let mut problem = Diagnostic::new(rules::slurm::of(finding.kind), span, shown(&finding.message));
    problem.help = finding.help.as_deref().map(shown);
    problem.severity = if finding.is_error() { Severity::Error } else { Severity::Warning };
    if finding.verdict == Verdict::NeverRuns {
        let fate = "Slurm would queue this job and never start it";
        problem.help = Some(problem.help.take().map_or(fate.to_owned(), |help| format!("{fate}; {help}")));
    }
    for (fact, place) in finding.facts.iter().filter_map(|fact| Some((fact, cluster?.span_of(fact)?))) {
        let label = match fact {
            Fact::Filter(_) if problem.related.iter().any(|(known, _)| known.path() == place.path()) => "and here",
            Fact::Filter(_) => "the submit filter, here",
            _ => "the database says so here",
        };
        if problem.related.len() < MOST_FACTS && problem.related.iter().all(|(known, _)| *known != place) {
            problem.related.push((place, label.to_owned()));
        }
    }
    problem
}

impl<'a> Checker<'a> {
    /// Judges a request, and gives what it wins.
    pub(super) fn submit(&mut self, submission: &Submission, code: &Code) -> Allocation {
        let Submission { request, form, place, may_be_excerpt } = submission;
        let cluster = self.destination(request);
        let Admission { verdict, mut findings, gaps, jobs } = match form {
            Form::Step => {
                Admission { findings: request.findings.clone(), gaps: request.gaps.clone(), ..Admission::default() }
            }
            _ => slurm::admit(cluster.map_or(&NO_CLUSTER, |cluster| &cluster.slurm), self.reader, request),
        };
        findings.retain(|finding| *form != Form::PerhapsStep || !finding.kind.is_of_site());
        for finding in &findings {
            if let Some(fault) = cluster.and_then(|cluster| cluster.filter_fault(finding)) {
                self.report(fault);
                continue;
            }
            let mut problem = self.explain(finding, code, place, cluster);
            if finding.facts.contains(&Fact::Partitions) {
                problem = problem.help(self.other_home(request));
            }
            if *may_be_excerpt && (finding.rests_on_default || finding.kind == FaultKind::SiteRule) {
                problem.severity = Severity::Warning;
            }
            self.report(problem);
        }
        if request.is_query() {
            return Allocation::default();
        }
        // `sbatch job.sh` shows nothing to check, whatever the database knows.
        if *form == Form::Whole || options(request).next().is_some() {
            self.found.checked.insert(Subject::Request);
            let is_chosen = cluster.map(|cluster| &cluster.name) == self.cluster.map(|cluster| &cluster.name);
            let elsewhere = option(request, Opt::Clusters).filter(|_| !is_chosen);
            if let Some(option) = elsewhere {
                self.assume(
                    code.mapped.span(option.span.clone()),
                    Reason::Elsewhere(option.value.clone().unwrap_or_default()),
                );
            }
            // An unknown option is a finding, and no fact to ask the author for.
            let has_unknown = findings.iter().any(|finding| finding.kind == FaultKind::UnknownOption);
            let is_reported = |gap: &Gap| has_unknown && matches!(gap.subject, Unknown::PluginOption(_));
            for Gap { subject, span } in gaps.into_iter().filter(|gap| is_chosen && !is_reported(gap)) {
                let is_unknown = subject == Unknown::Partitions && cluster.is_none();
                let span = code.mapped.span(span.filter(|span| !span.is_empty()).unwrap_or(place.clone()));
                self.assume(span, if is_unknown { Reason::NoCluster } else { Reason::Slurm(subject) });
            }
        }
        if *form == Form::Step {
            return Allocation::default();
        }
        let is_whole = !request.fragment;
        let account = submission.account_place(code);
        let ruling = Ruling { request: request.clone(), is_whole, verdict, jobs: jobs.clone(), account };
        self.found.submissions.push(ruling);
        let here = cluster.filter(|cluster| self.is_chosen(cluster));
        let won =
            here.map_or_else(Allocation::default, |cluster| self.allocate(submission, jobs, code, &cluster.slurm));
        Allocation { asked: Amounts::of(request), place: Some(code.mapped.span(place.clone())), ..won }
    }

    pub(super) fn missing_shebang(&mut self, code: &Code) {
        let message = "this looks like a whole script, and sbatch refuses one that does not start with `#!`";
        let problem = code.fault(rules::slurm::of(FaultKind::Shebang), line_around(code.text(), 0), message);
        self.report_as(false, problem.help("make `#!/bin/bash` the first line"));
    }

    /// Checks the partition that `sinfo` or `squeue` is asked about.
    pub(super) fn query(&mut self, code: &Code, request: &Request, command: &Word) {
        let Some(cluster) = self.cluster else { return };
        if cluster.slurm.partitions.is_empty() {
            return self.assume(code.mapped.span(command.span.clone()), Reason::Slurm(Unknown::Partitions));
        }
        let findings = slurm::admit(&cluster.slurm, None, request).findings;
        for finding in findings.iter().filter(|finding| finding.facts.contains(&Fact::Partitions)) {
            let problem = self.explain(finding, code, &command.span, Some(cluster));
            self.report(problem.help(self.other_home(request)));
        }
    }

    fn is_chosen(&self, cluster: &ClusterData) -> bool {
        self.cluster.is_some_and(|chosen| chosen.name == cluster.name)
    }

    /// Says so if a partition that this cluster lacks is another's.
    fn other_home(&self, request: &Request) -> Option<String> {
        let partition = option(request, Opt::Partition)?.value.as_deref()?;
        let has_it = |cluster: &ClusterData| cluster.slurm.partition(partition).is_some();
        if !self.in_page || self.cluster.is_some_and(has_it) {
            return None;
        }
        let name = &self.database.clusters.values().find(|other| has_it(other))?.name;
        Some(format!("`{partition}` is a partition of `{name}`; if the example is for that, mark it `cluster={name}`"))
    }

    /// The cluster that a request goes to, which `--clusters` can change.
    fn destination(&self, request: &Request) -> Option<&'a ClusterData> {
        let Some(names) = option(request, Opt::Clusters).and_then(|option| option.value.as_deref()) else {
            return self.cluster;
        };
        let mut named = names.split(',').filter_map(|name| self.database.find(name)).filter(|other| other.is_slurm());
        named.clone().find(|other| self.is_chosen(other)).or_else(|| named.next())
    }

    fn explain(
        &self,
        finding: &Finding,
        code: &Code,
        place: &Range<usize>,
        cluster: Option<&ClusterData>,
    ) -> Diagnostic {
        // The options that a wrapper adds were written nowhere.
        let mut spans = finding.spans.iter().filter(|span| **span != (0..0)).map(|span| code.mapped.span(span.clone()));
        let mut problem = diagnostic(finding, spans.next().unwrap_or_else(|| code.mapped.span(place.clone())), cluster);
        let label =
            if finding.kind == FaultKind::IgnoredDirective { "the first command" } else { "together with this" };
        problem.related.extend(spans.map(|span| (span, label.to_owned())));
        if let Some(fix) = &finding.fix {
            *if fix.safe { &mut problem.fix } else { &mut problem.suggestion } =
                code.fix(fix.span.clone(), &fix.replacement);
        }
        let site = &cluster.map_or(&*NO_CLUSTER, |cluster| &cluster.slurm).site;
        if self.in_page && matches!(finding.detail, Detail::UnknownLongOption { is_slip: false, .. }) {
            let advice = "if a plug-in adds it, list it under `site.options` in the cluster's file";
            problem.help = Some(problem.help.take().map_or(advice.to_owned(), |help| format!("{help} Or, {advice}")));
            // Only a cluster that lists its plug-ins' options is known to lack one.
            if site.options.is_empty() {
                problem.severity = Severity::Warning;
            }
        } else if self.in_page && finding.rests_on_default && site.is_opaque() {
            let doubt =
                "a submit plug-in may change this job's defaults: describe it under `site` in the cluster's file";
            put_in_doubt(&mut problem, doubt);
        }
        problem
    }
}

//! Slurm's verdict on a request, as a function of the cluster and the request alone.
//!
//! `screen` puts the request through the submit filter.
//! `shape` and `demand` size the job from its options, and `names` checks it against the whole cluster. `search` then
//! picks partitions, accounts and QOS, and each `trial` applies `access`, `site`, `policy` and `choice`.
//! That takes Slurm's own nodes from `selection`, or any that would do from `fit` and `placement`.
//! `gaps` says which missing facts the result rests on.

mod access;
mod charge;
mod choice;
mod demand;
mod fit;
pub(crate) mod gaps;
mod heterogeneous;
mod identity;
mod job;
mod lack;
mod layout;
mod names;
mod needs;
mod placement;
pub(crate) mod policy;
mod quirks;
mod roll;
mod screen;
mod search;
mod selection;
mod shape;
mod sharing;
pub(crate) mod site;
mod trial;

pub use job::{Job, NodeShare};
pub(crate) use {
    fit::offers,
    identity::Pick,
    names::gpu_type_called,
    needs::Needs,
    screen::{ANY_TEXT, Edit, Effort, amounts},
    search::Search,
    shape::{CPU_OPTIONS, MEMORY_OPTIONS, Memory, Shape},
    trial::{Groups, Trial, groups, groups_by_partition},
};

use crate::{Cluster, FaultKind, Finding, OptionName as Opt, Partition, Reader, Request, Verdict};

/// What came of one component's trials.
pub(crate) struct Trials<'a> {
    pub search: Search<'a>,
    pub findings: &'a mut [Finding],
    pub job: Option<&'a Job>,
    /// An option that names hosts which may or may not exist.
    pub unconfirmed_hosts: Option<Opt>,
    /// Whether the request has no fault that would follow it into every partition.
    pub is_sound: bool,
}

/// Judges one reader's requests.
#[derive(Clone, Copy)]
pub(crate) struct Judge<'a> {
    pub cluster: &'a Cluster,
    pub reader: &'a Reader,
    /// A partition whose groups have already been found.
    pub known: Option<(&'a str, &'a Groups<'a>)>,
}

impl Judge<'_> {
    /// What each component gets, or the errors.
    pub(crate) fn jobs(self, request: &Request) -> Result<Vec<Job>, Vec<Finding>> {
        let screened = self.screen(request, Effort::Search);
        let (mut findings, jobs) = screened.judge(self, |_| {});
        screened.judge_together(self, &mut findings);
        findings.retain(Finding::is_error);
        if findings.is_empty() { Ok(jobs) } else { Err(findings) }
    }

    /// Judges a request that has been through [`Judge::screen`].
    ///
    /// The findings, which start with the request's own, and the job of each component that could run.
    /// `review` sees each component's trials, for the work that is too dear to do in every probe.
    pub(crate) fn judge(self, request: &Request, mut review: impl FnMut(Trials)) -> (Vec<Finding>, Vec<Job>) {
        let cluster = self.cluster;
        let (mut findings, mut jobs) = (request.findings.clone(), Vec::new());
        let components = if request.is_query() { &[] } else { &request.components[..] };
        if let Some(array) = components.iter().find_map(|component| component.get(Opt::Array))
            && components.len() > 1
        {
            findings
                .push(Finding::rejected(FaultKind::Conflict, "a heterogeneous job cannot be an array").at(&array.span));
        }
        for component in components {
            let mut of_size = Vec::new();
            let shape = Shape::new(request, component, cluster.version, &mut of_size);
            let has_conflict =
                |findings: &[Finding]| findings.iter().any(|finding| finding.kind == FaultKind::Conflict);
            of_size.retain(|finding| finding.kind != FaultKind::Conflict || !has_conflict(&request.findings));
            findings.append(&mut of_size);
            let known = findings.len();
            let search = Search::new(self, &shape, request.page);
            let mut outcome = search.run();
            names::check(cluster, &shape, outcome.verdict() == Verdict::NeverRuns, &mut findings);
            // This costs a pass over every host, so it is left for the finished request.
            let unconfirmed_hosts =
                if shape.is_probe { None } else { names::check_hosts(cluster, &shape, &mut findings) };
            // An option that is already reported would only fail again in each partition.
            let is_repeat = |new: &Finding| {
                findings[known..]
                    .iter()
                    .any(|old| new.spans.iter().any(|span| old.spans.contains(span)) || new.kind == old.kind)
            };
            // Options that contradict each other give the job no one size to judge.
            let is_unsized = has_conflict(&findings);
            outcome.findings.retain(|finding| !(is_repeat(finding) || is_unsized && finding.kind.is_size()));
            let is_sound = Verdict::of(&findings) == Verdict::Accepted;
            review(Trials {
                search,
                findings: &mut outcome.findings,
                job: outcome.job.as_ref(),
                unconfirmed_hosts,
                is_sound,
            });
            findings.append(&mut outcome.findings);
            jobs.extend(outcome.job);
        }
        (findings, jobs)
    }

    /// Lends the trials of a request's first component in one partition: one for each account and QOS that it could have.
    pub(crate) fn inspect<T>(
        self,
        request: &Request,
        partition: &Partition,
        look: impl FnOnce(&mut dyn Iterator<Item = Trial>) -> Option<T>,
    ) -> Option<T> {
        let shape = Shape::new(request, request.components.first()?, self.cluster.version, &mut Vec::new());
        look(&mut Search::new(self, &shape, request.page).trials(partition).map(|(trial, _)| trial))
    }
}

//! Holds the CUDA releases that an example loads against the GPUs and drivers that its job may get.

use super::allocation::Allocation;
use super::checker::Checker;
use super::commands::{Shell, Style};
use crate::catalogue::cuda::{self, Support};
use crate::database::schema::{Release, entries};
use crate::database::{ClusterData, Gpu, Group};
use crate::diagnostic::Diagnostic;
use crate::rules::cuda::{DRIVER, TOO_NEW, TOO_OLD};
use crate::source::Span;

/// A loaded module that provides a CUDA release, or was built with one.
pub(super) struct Toolkit {
    pub(super) module: String,
    pub(super) version: String,
    /// The module that the example names, which may have loaded this one.
    pub(super) through: String,
    pub(super) release: Release,
    pub(super) span: Span,
}

type Card<'a> = (&'a Group, &'a Gpu);

impl Checker<'_> {
    /// Checks the releases that are loaded once a run of `module` commands is over.
    pub(super) fn settle_modules(&mut self, shell: &mut Shell) {
        if std::mem::take(&mut shell.modules.is_unchecked) && shell.style != Style::Inline {
            self.toolkits(&shell.modules.toolkits, &shell.allocation);
        }
    }

    pub(super) fn toolkits(&mut self, toolkits: &[Toolkit], allocation: &Allocation) {
        let (Some(cluster), false) = (self.cluster, toolkits.is_empty()) else { return };
        let mut cards: Vec<Card> = cards_in(allocation, cluster).collect();
        let is_in_job = !cards.is_empty();
        if !is_in_job {
            cards.extend(cluster.groups.iter().flat_map(|group| group.gpus.iter().map(move |gpu| (group, gpu))));
        }
        // A fragment that leaves its GPU open may yet be narrowed to one that suits.
        let is_whole = self.found.submissions.last().is_some_and(|submission| submission.is_whole);
        // A module that states its own release speaks for those that it loads.
        for toolkit in toolkits.chunk_by(|a, b| a.through == b.through).map(|together| &together[0]) {
            let mut failures: Vec<_> =
                cards.iter().filter_map(|card| Some((*card, failure(&toolkit.release, *card)?))).collect();
            let is_driver = |(_, support): &(Card, Support)| matches!(support, Support::DriverTooOld(_));
            failures.retain(|failure| !(self.has_newer_driver && is_driver(failure)));
            let Some((card, support)) = failures.first() else { continue };
            let fails_on_all = failures.len() == cards.len();
            let matters =
                if is_in_job { fails_on_all || is_whole } else { fails_on_all && failures.iter().all(is_driver) };
            if !matters {
                continue;
            }
            let mut problem = explain(toolkit, *card, support, fails_on_all, cluster);
            problem.help = advice(toolkit, &cards, fails_on_all, cluster);
            let option = allocation.gpu_option.clone().filter(|span| is_in_job && *span != toolkit.span);
            problem.related.extend(option.map(|span| (span, "the job's GPUs".to_owned())));
            let may_run = failures.iter().any(|((_, gpu), support)| {
                matches!(support, Support::TooOld(_)) && cuda::builds_for_a_relative(&toolkit.release, &gpu.model)
            });
            // The release of a module that the database lacks is only a guess from its name.
            let is_listed = cluster.modules().is_some_and(|list| list.contains_key(&toolkit.module));
            self.report_as(fails_on_all && is_in_job && is_listed && !may_run, problem);
        }
    }
}

/// The GPUs that an allocation may have, each with its nodes.
pub(super) fn cards_in<'a>(allocation: &'a Allocation, cluster: &'a ClusterData) -> impl Iterator<Item = Card<'a>> {
    allocation.jobs.iter().filter(|job| job.gpus() > 0).flat_map(move |job| {
        let groups = job.groups.iter().filter_map(|index| cluster.groups.get(*index));
        let is_offered = |gpu: &&Gpu| gpu.kind.as_ref().is_none_or(|kind| job.gpu_types.contains(kind));
        groups.flat_map(move |group| group.gpus.iter().filter(is_offered).map(move |gpu| (group, gpu)))
    })
}

fn failure(release: &Release, (group, gpu): Card) -> Option<Support> {
    let support = cuda::support(release, &gpu.model, group.hardware.driver.as_ref())?;
    (!matches!(support, Support::Full | Support::MinorVersion(_))).then_some(support)
}

fn explain(
    toolkit: &Toolkit,
    (group, gpu): Card,
    support: &Support,
    fails_on_all: bool,
    cluster: &ClusterData,
) -> Diagnostic {
    let Toolkit { module, version, through, release, span } = toolkit;
    let subject = match through == module {
        true => format!("`{module}/{version}` has CUDA {release}"),
        false => format!("`{through}` loads `{module}/{version}`, with CUDA {release}"),
    };
    let card = format!("the {}{}", gpu.family_title, if fails_on_all { "" } else { ", which this job may get," });
    let (rule, reason, key) = match (support, &group.hardware.driver) {
        (Support::TooOld(first), _) => (&TOO_OLD, format!("{card} needs {first} or later"), "gpus"),
        (Support::TooNew(last), _) => (&TOO_NEW, format!("{card} needs {last} or earlier"), "gpus"),
        (Support::DriverTooOld(least), Some(own)) => {
            (&DRIVER, format!("that needs driver {least}, and {card} has {own}"), "driver")
        }
        _ => unreachable!("only failures are explained, and an unknown driver is none"),
    };
    let mut problem = Diagnostic::new(rule, span.clone(), format!("{subject}, but {reason}"));
    problem.related.extend(cluster.span_in(group, key).map(|span| (span, "the database says so here".to_owned())));
    problem
}

/// The newest version of the same module that suits every card.
fn advice(toolkit: &Toolkit, cards: &[Card], fails_on_all: bool, cluster: &ClusterData) -> Option<String> {
    let name = &toolkit.through;
    let module = cluster.modules().and_then(|list| list.get(name));
    let versions = module.into_iter().flat_map(|module| {
        let visible = entries(&module.versions).filter(|(_, facts)| facts.hidden != Some(true));
        visible.filter_map(|(version, _)| Some((module.cuda_release(name, version)?, version)))
    });
    let suits = versions.filter(|(release, _)| cards.iter().all(|card| failure(release, *card).is_none())).max();
    match (suits, fails_on_all) {
        (Some((_, version)), _) => Some(format!("load `{name}/{version}`")),
        (None, false) => Some("ask for one type of GPU".to_owned()),
        (None, true) => None,
    }
}

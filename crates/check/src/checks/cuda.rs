//! Holds the CUDA releases that an example loads against the GPUs and drivers that its job may get.

use std::collections::BTreeSet;

use base::diagnostic::Diagnostic;
use base::rules::cuda::{DRIVER, TOO_NEW, TOO_OLD};
use base::source::Span;
use data::catalogue::cuda::{self, Support};
use data::schema::{Module, Release, entries};
use data::{ClusterData, Gpu, Group};
use rustc_hash::FxHashSet;
use shell::modules::{Loaded, State};
use slurm::UNKNOWN;

use super::allocation::Allocation;

use super::checker::{Checker, ShellState};
use crate::assumption::{Reason, Subject};
use crate::script::Style;

/// A loaded module that provides a CUDA release, or was built with one.
pub(super) struct Toolkit<'a> {
    pub(super) module: &'a Loaded<Span>,
    pub(super) release: Release,
}

/// The CUDA releases in effect. Of two versions of one module, the later is first on every path.
pub(super) fn toolkits_in<'a>(modules: &'a State<Span>, cluster: Option<&ClusterData>) -> Vec<Toolkit<'a>> {
    let (unlisted, mut seen) = (Module::default(), FxHashSet::default());
    let latest = modules.active().rev().filter_map(|module| {
        let (listed, version) = (
            cluster.and_then(|cluster| cluster.modules()?.get(&module.name)).unwrap_or(&unlisted),
            module.version.as_deref(),
        );
        let release = listed.cuda_release(&module.name, version.unwrap_or_default());
        Some(Toolkit { module, release: release? }).filter(|_| seen.insert(&module.name))
    });
    Vec::from_iter(latest).into_iter().rev().collect()
}

type Card<'a> = (&'a Group, &'a Gpu);

impl Checker<'_> {
    /// Checks the releases that are loaded once a run of `module` commands is over.
    pub(super) fn settle_modules(&mut self, shell: &mut ShellState) {
        if std::mem::take(&mut shell.has_unchecked_toolkits) && shell.style != Style::Inline {
            self.toolkits(shell, &shell.allocation);
        }
    }

    pub(super) fn toolkits(&mut self, shell: &ShellState, allocation: &Allocation) {
        let (Some(cluster), Some(_)) = (self.cluster, shell.modules.active().next()) else { return };
        let toolkits = toolkits_in(&shell.modules, self.cluster);
        let mut cards: Vec<Card> = cards_in(allocation, cluster).collect();
        let is_in_job = !cards.is_empty();
        if is_in_job {
            self.cuda_gaps(&shell.modules, &toolkits, &cards);
        }
        if toolkits.is_empty() {
            return;
        }
        if !is_in_job {
            cards.extend(cluster.groups.iter().flat_map(|group| group.gpus.iter().map(move |gpu| (group, gpu))));
        }
        // A fragment that leaves its GPU open may yet be narrowed to one that suits.
        let is_whole = allocation.is_whole;
        for toolkit in toolkits.chunk_by(|a, b| a.module.through == b.module.through).flat_map(speakers) {
            let mut failures: Vec<_> =
                cards.iter().filter_map(|card| Some((*card, failure(&toolkit.release, *card)?))).collect();
            let is_driver = |(_, support): &(Card, Support)| matches!(support, Support::DriverTooOld(_));
            if shell.has_newer_driver && failures.iter().any(is_driver) {
                failures.retain(|failure| !is_driver(failure));
                self.assume(toolkit.module.place.clone(), Reason::NewerDriver);
            }
            let Some((card, support)) = failures.first() else { continue };
            let fails_on_all = failures.len() == cards.len();
            let matters =
                if is_in_job { fails_on_all || is_whole } else { fails_on_all && failures.iter().all(is_driver) };
            if !matters {
                continue;
            }
            let mut problem = explain(toolkit, *card, support, fails_on_all, cluster);
            problem.help = advice(toolkit, &cards, fails_on_all, cluster);
            let option = allocation.gpu_option.clone().filter(|span| is_in_job && *span != toolkit.module.place);
            problem.related.extend(option.map(|span| (span, "the job's GPUs".to_owned())));
            let may_run = failures.iter().any(|((_, gpu), support)| {
                matches!(support, Support::TooOld(_)) && cuda::builds_for_a_relative(&toolkit.release, &gpu.model)
            });
            // The release of a module that the database lacks is only a guess from its name.
            let is_listed = cluster.modules().is_some_and(|list| list.contains_key(&toolkit.module.name));
            self.report_as(fails_on_all && is_in_job && is_listed && !may_run, problem);
        }
    }

    /// Notes what is not known of a job's CUDA release, or of the GPUs that it has to suit.
    fn cuda_gaps(&mut self, modules: &State<Span>, toolkits: &[Toolkit], cards: &[Card]) {
        let is_told = |module: &Loaded<Span>| toolkits.iter().any(|toolkit| toolkit.module.name == module.name);
        for module in modules.active().filter(|module| Module::is_cuda_toolkit(&module.name) && !is_told(module)) {
            // A placeholder or a missing list has been noted already, if it is an assumption.
            if !module.word.contains(UNKNOWN) && self.installed_modules().list.is_some() {
                self.assume(module.place.clone(), Reason::CudaRelease(module.name.clone()));
            }
        }
        let Some(Toolkit { module, .. }) = toolkits.last() else { return };
        self.found.checked.insert(Subject::Cuda);
        if let Some((_, gpu)) = cards.iter().find(|(_, gpu)| gpu.model.first_cuda.is_none()) {
            self.assume(module.place.clone(), Reason::GpuModel(gpu.family_title.clone()));
        } else if cards.iter().any(|(group, _)| group.hardware.driver.is_none()) {
            self.assume(module.place.clone(), Reason::Driver);
        }
    }
}

/// Those to check among the toolkits that one word has loaded: the named module, which comes last, if it states a release
/// of its own, and otherwise one for each release.
fn speakers<'a>(together: &'a [Toolkit<'a>]) -> Vec<&'a Toolkit<'a>> {
    if let Some(named) = together.last().filter(|last| !last.module.is_dependency()) {
        return vec![named];
    }
    let mut seen = BTreeSet::new();
    together.iter().rev().filter(|toolkit| seen.insert(&toolkit.release)).collect()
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
    cuda::support(release, &gpu.model, group.hardware.driver.as_ref()).filter(Support::is_refusal)
}

fn explain(
    toolkit: &Toolkit,
    (group, gpu): Card,
    support: &Support,
    fails_on_all: bool,
    cluster: &ClusterData,
) -> Diagnostic {
    let Toolkit { module: Loaded { name, through, place: span, .. }, release } = toolkit;
    let full = toolkit.module.full_name();
    let subject = match through == name {
        true => format!("`{full}` has CUDA {release}"),
        false => format!("`{through}` loads `{full}`, with CUDA {release}"),
    };
    let card = format!("the {}{}", gpu.family_title, if fails_on_all { "" } else { ", which this job may get," });
    let (rule, reason, key) = match (support, &group.hardware.driver) {
        (Support::TooOld(first), _) => (&TOO_OLD, format!("{card} needs {first} or later"), "gpus"),
        (Support::TooNew(last), _) => (&TOO_NEW, format!("{card} needs {last} or earlier"), "gpus"),
        (Support::DriverTooOld(least), Some(driver)) => {
            (&DRIVER, format!("that needs driver {least}, and {card} has {driver}"), "driver")
        }
        _ => unreachable!("only failures are explained, and an unknown driver is none"),
    };
    let mut problem = Diagnostic::new(rule, span.clone(), format!("{subject}, but {reason}"));
    problem.related.extend(cluster.span_in(group, key).map(|span| (span, "the database says so here".to_owned())));
    problem
}

/// The newest version of the same module that suits every card.
fn advice(toolkit: &Toolkit, cards: &[Card], fails_on_all: bool, cluster: &ClusterData) -> Option<String> {
    let name = &toolkit.module.through;
    let module = cluster.modules().and_then(|list| list.get(name));
    let versions = module.into_iter().flat_map(|module| {
        let visible =
            entries(&module.versions).filter(|(_, facts)| facts.is_shown() && facts.file.forbidden != Some(true));
        visible.filter_map(|(version, _)| Some((module.cuda_release(name, version)?, version)))
    });
    let suits = versions.filter(|(release, _)| cards.iter().all(|card| failure(release, *card).is_none())).max();
    match (suits, fails_on_all) {
        (Some((_, version)), _) => Some(format!("load `{name}/{version}`")),
        (None, false) => Some("ask for one type of GPU".to_owned()),
        (None, true) => None,
    }
}

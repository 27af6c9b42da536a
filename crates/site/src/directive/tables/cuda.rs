//! `cuda_table()`: for each NVIDIA GPU, the installed CUDA releases that work on it and with its driver.

use base::diagnostic::Diagnostic;
use data::GpuSet;
use data::catalogue::cuda::{self, Support};
use data::schema::{GpuModel, Release, entries};
use markdown::Cell;
use template::Call;

use super::filter::Filter;
use super::{Offer, distinct, figures, modules, table, words};
use crate::directive::{Block, Directive, Scope};

pub(crate) static CUDA: Directive = Directive {
    name: "cuda_table",
    parameters: &["cluster", "partition", "gpu", "feature", "module", "columns", "headings"],
    run,
};

struct Row<'a> {
    set: GpuSet<'a>,
    driver: Option<&'a Release>,
    /// Oldest first.
    installed: &'a [Installed],
}

/// One version of a module that has a CUDA release.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Installed {
    release: Release,
    full_name: String,
    brings_driver: bool,
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = scope.cluster_of(call)?;
    let filter = Filter::new(call, cluster)?;
    let chosen = modules::chosen(call, &cluster.published().modules)?;
    let mut installed = Vec::new();
    for (name, module) in chosen.unwrap_or_else(|| cluster.published_toolkits().collect()) {
        let usable = entries(&module.versions).filter(|(_, facts)| facts.file.forbidden != Some(true));
        installed.extend(usable.filter_map(|(version, facts)| {
            let (full_name, brings_driver) = (format!("{name}/{version}"), facts.file.brings_driver == Some(true));
            Some(Installed { release: module.cuda_release(name, version)?, full_name, brings_driver })
        }));
    }
    installed.sort();
    installed.dedup();

    let nvidia = filter.gpus().filter(|(_, gpu)| gpu.model.first_cuda.is_some());
    let sets = GpuSet::by(nvidia, |group, gpu| {
        let GpuModel { compute_capability, first_cuda, last_cuda, .. } = &gpu.model;
        [compute_capability, first_cuda, last_cuda, &group.hardware.driver]
            .map(|release| release.as_ref().map(Release::numbers))
    });
    let mut rows: Vec<Row> = sets
        .into_values()
        .map(|set| Row { driver: set.0[0].0.hardware.driver.as_ref(), set, installed: &installed })
        .collect();
    rows.sort_by_key(|row| (&row.set.gpu().model.compute_capability, row.driver));
    let verdicts: &[_] = if installed.is_empty() { &["releases"] } else { &["works", "limited", "too_old", "too_new"] };
    table(call, &offers(), &[&["gpu", "compute_capability", "driver"], verdicts].concat(), &rows)
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    vec![
        words("gpu", "GPU", |row| Cell::text(distinct(row.set.0.iter().map(|(_, gpu)| &gpu.family_title)))),
        words("architecture", "Architecture", |row| Cell::text(&row.model().architecture)),
        figures("compute_capability", "Compute capability", |row| Cell::text(&row.model().compute_capability)),
        words("target", "Target", |row| Cell::codes(row.model().compiler_target())),
        words("driver", "Driver", |row| Cell::text(row.driver)),
        words("releases", "CUDA releases", |row| {
            let last = row.model().last_cuda.iter().chain(row.driver.and_then(cuda::newest_for)).min();
            Cell::text(row.model().first_cuda.as_ref().map(|first| match last {
                Some(last) if last < first => "none with this driver".to_owned(),
                Some(last) => format!("{first} to {last}"),
                None => format!("{first} and later"),
            }))
        }),
        words("works", "Works", |row| row.modules(|support| matches!(support, Support::Full))),
        words("limited", "Works without PTX", |row| row.modules(|support| matches!(support, Support::MinorVersion(_)))),
        words("too_old", "Too old", |row| row.modules(|support| matches!(support, Support::TooOld(_)))),
        words("too_new", "Too new", |row| {
            row.modules(|support| matches!(support, Support::TooNew(_) | Support::DriverTooOld(_)))
        }),
    ]
}

impl Row<'_> {
    fn model(&self) -> &GpuModel {
        &self.set.gpu().model
    }

    fn modules(&self, wanted: fn(Support) -> bool) -> Cell {
        let fares = |own: &&Installed| {
            cuda::support(&own.release, self.model(), self.driver.filter(|_| !own.brings_driver)).is_some_and(wanted)
        };
        Cell::codes(self.installed.iter().filter(fares).map(|own| &own.full_name))
    }
}

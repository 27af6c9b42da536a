//! `billing_table()`: a row for each rate, with the partitions that charge it.

use base::diagnostic::Diagnostic;
use data::ClusterData;
use data::schema::{Rate, Rates};
use indexmap::IndexMap;
use markdown::{Cell, Part};
use slurm::{Combine, Tariff, decimal};
use template::Call;

use super::filter::{Filter, partition_names};
use super::{Offer, figures, table, words};
use crate::directive::{Block, Directive, Scope};

pub(crate) static BILLING: Directive =
    Directive { name: "billing_table", parameters: &["cluster", "partition", "columns", "headings"], run };

struct Row<'a> {
    tariff: &'a Tariff,
    partitions: &'a [&'a str],
    charge: &'a Charge,
    note: Option<&'static str>,
}

/// One of a partition's rates.
struct Charge {
    /// Such as `core-hour`.
    resource: String,
    gpu_type: Option<String>,
    units: f64,
}

/// A partition's rates, and how a job's charges for them become one.
pub(super) struct Charges {
    each: Vec<Charge>,
    note: Option<&'static str>,
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = scope.cluster_of(call)?;
    let chosen =
        Filter::new(call, cluster)?.partitions.unwrap_or_else(|| partition_names(cluster).into_iter().collect());
    let tariff = &cluster.slurm.tariff;
    let mut alike = IndexMap::<_, (Charges, Vec<&str>)>::new();
    for (name, charges) in chosen.into_iter().filter_map(|name| Some((name, Charges::of(cluster, name)?))) {
        alike.entry(charges.lines(tariff)).or_insert((charges, Vec::new())).1.push(name);
    }
    let rows = alike.values().flat_map(|(charges, partitions)| {
        charges.each.iter().map(|charge| Row { tariff, partitions, charge, note: charges.note })
    });
    table(call, &offers(), &["resource", "partitions", "charge", "price", "note"], &rows.collect::<Vec<_>>())
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    vec![
        words("resource", "Resource", |row| Cell::lines([row.charge.label()])),
        words("type", "GPU type", |row| Cell::codes(&row.charge.gpu_type)),
        words("partitions", "Partitions", |row| Cell::lines([Part::codes(row.partitions, ", ")])),
        figures("charge", "Charge", |row| row.figure(Some(row.tariff.amount(row.charge.units)))),
        figures("rate", "Units", |row| row.figure(Some(decimal(row.charge.units, 0)))),
        figures("price", "Price", |row| row.figure(row.tariff.cost(row.charge.units).map(|cost| cost.to_string()))),
        words("note", "Note", |row| Cell::text(row.note)),
    ]
}

impl Row<'_> {
    fn figure(&self, text: Option<String>) -> Cell {
        Cell { sort: text.as_ref().map(|_| (self.charge.units * 1e6) as u64), ..Cell::text(text) }
    }
}

impl Charge {
    fn label(&self) -> Vec<Part> {
        match &self.gpu_type {
            Some(kind) => vec![Part::code(kind), Part::text(format!(" {}", self.resource))],
            None => vec![Part::text(base::text::capitalise(&self.resource))],
        }
    }
}

impl Charges {
    /// `None` where a partition's rates are unknown.
    pub(super) fn of(cluster: &ClusterData, partition: &str) -> Option<Self> {
        let Rates { core_hour, cpu_hour, gpu_hour, gpu_types, gib_hour, node_hour, combine } =
            cluster.rates_in(partition)?;
        let charge = |resource: &str, gpu_type, Rate(units)| Charge { resource: resource.to_owned(), gpu_type, units };
        let any_gpu =
            if gpu_types.as_ref().is_some_and(|types| !types.is_empty()) { "other GPU-hour" } else { "GPU-hour" };
        let plain = |rates: &[(&str, Option<Rate>)]| {
            Vec::from_iter(rates.iter().filter_map(|(resource, rate)| Some(charge(resource, None, (*rate)?))))
        };
        let mut each = plain(&[
            ("core-hour", core_hour),
            ("CPU-hour", cpu_hour),
            ("GiB-hour", gib_hour),
            ("node-hour", node_hour),
        ]);
        let others = each.iter().filter(|own| own.units > 0.0).count();
        each.extend(gpu_types.into_iter().flatten().map(|(kind, rate)| charge("GPU-hour", Some(kind), rate)));
        each.extend(plain(&[(any_gpu, gpu_hour)]));
        let has_gpus = each.iter().filter(|own| own.units > 0.0).count() > others;
        let note = match combine.unwrap_or_default() {
            Combine::GpusPlusLargest if others > 1 && has_gpus => Some("GPUs, plus the largest of the rest"),
            Combine::Largest | Combine::GpusPlusLargest if others > 1 => Some("Only the largest counts"),
            Combine::Largest if others > 0 && has_gpus => Some("Only the largest counts"),
            _ => None,
        };
        Some(Self { each, note })
    }

    /// "2 SU per core-hour", for each rate.
    pub(super) fn lines(&self, tariff: &Tariff) -> Vec<String> {
        let line = |Charge { resource, gpu_type, units }: &Charge| {
            let kind = gpu_type.as_ref().map(|kind| format!("{kind} ")).unwrap_or_default();
            format!("{} per {kind}{resource}", tariff.amount(*units))
        };
        self.each.iter().map(line).chain(self.note.map(str::to_owned)).collect()
    }
}

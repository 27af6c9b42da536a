//! The rows of `limits()`.

use data::ClusterData;
use markdown::Cell;
use slurm::{Allowance, Bound, Fact, Sharers, Size, Totals};

use crate::directive::tables::preemption;

/// One limit.
pub(super) struct Row {
    /// Its name in `rows=[…]`.
    pub(super) key: String,
    pub(super) label: String,
    /// The one type of GPU that it is about.
    pub(super) gpu_type: Option<String>,
    pub(super) value: Cell,
    /// What sets it.
    pub(super) fact: Option<Fact>,
    /// A figure that only follows from another would bury those that matter, so it is shown only when asked for.
    pub(super) is_usual: bool,
}

const OF_ONE_JOB: [&str; 11] = [
    "max_time",
    "default_time",
    "gpus_per_job",
    "gpus_per_node",
    "min_gpus",
    "nodes_per_job",
    "cpus_per_job",
    "cpus_per_node",
    "memory_per_node",
    "preemption",
    "charge",
];

/// What running jobs are limited in together: its key, its label and its limits.
type Shared = (&'static str, &'static str, fn(&Allowance) -> &Totals);

const GPUS: Shared = ("gpus", "GPUs", |own| &own.total_gpus);
const MEMORY: Shared = ("memory", "Memory", |own| &own.total_memory);
const SHARED: [Shared; 6] = [
    GPUS,
    ("nodes", "Nodes", |own| &own.total_nodes),
    ("cpus", "CPUs", |own| &own.total_cpus),
    MEMORY,
    ("running_jobs", "Running jobs", |own| &own.running_jobs),
    ("submitted_jobs", "Submitted jobs", |own| &own.submitted_jobs),
];

/// Who shares a limit, as the end of its key and of its label.
const SHARERS: [(Sharers, &str, &str); 3] = [
    (Sharers::User, "per_user", "per user"),
    (Sharers::Account, "per_account", "per account"),
    (Sharers::Everyone, "in_all", "for all users together"),
];

/// The key of every row that there may be.
pub(super) fn keys() -> Vec<String> {
    let shared = SHARED.iter().flat_map(|(what, ..)| SHARERS.map(|(_, among, _)| format!("{what}_{among}")));
    OF_ONE_JOB.map(String::from).into_iter().chain(shared).collect()
}

pub(super) fn is_hardware(fact: &Fact) -> bool {
    matches!(fact, Fact::Nodes(..) | Fact::Partition(_, slurm::PartitionFact::Nodes))
}

impl Row {
    fn new(key: &str, label: &str, value: Cell, fact: Option<&Fact>) -> Self {
        Self { key: key.into(), label: label.into(), gpu_type: None, value, fact: fact.cloned(), is_usual: true }
    }

    fn of<T: Copy>(key: &str, label: &str, bound: &Option<Bound<T>>, cell: fn(Option<T>) -> Cell) -> Option<Self> {
        bound.as_ref().map(|bound| Self::new(key, label, cell(Some(bound.value)), bound.fact.as_ref()))
    }

    fn count(key: &str, label: &str, bound: &Option<Bound<u64>>) -> Option<Self> {
        Self::of(key, label, bound, Cell::number)
    }

    fn is_rule(&self) -> bool {
        !self.fact.as_ref().is_some_and(is_hardware)
    }

    /// The row, usual unless the rule that sets `before` sets it too.
    fn after(self, before: &Option<Bound<u64>>) -> Self {
        Self { is_usual: !self.is_rule() || before.as_ref().is_none_or(|before| before.fact != self.fact), ..self }
    }
}

/// Every limit that is known. `by_type` has the limits for each type of GPU.
pub(super) fn all(
    cluster: &ClusterData,
    partition: Option<&str>,
    all: &Allowance,
    by_type: &[(String, Allowance)],
) -> Vec<Row> {
    let has_gpus = all.gpus.as_ref().is_none_or(|gpus| gpus.value > 0);
    let mut rows = Vec::from_iter(Row::of("max_time", "Time limit", &all.time, Cell::time));
    rows.extend(all.default_time.map(|time| Row::new("default_time", "Default time", Cell::time(Some(time)), None)));
    if has_gpus {
        let of_any = gpu_rows(all);
        let is_lower = |row: &Row| {
            let general = of_any.iter().find(|general| general.key == row.key);
            row.is_usual && row.key != "min_gpus" && general.is_none_or(|general| row.value.sort < general.value.sort)
        };
        let typed = by_type.iter().flat_map(|(kind, own)| {
            gpu_rows(own).into_iter().filter(is_lower).map(|row| Row { gpu_type: Some(kind.clone()), ..row })
        });
        let typed = Vec::from_iter(typed);
        rows.extend(of_any.into_iter().chain(typed));
    }
    rows.extend(Row::count("nodes_per_job", "Nodes per job", &all.nodes).map(|row| row.after(&all.gpus)));
    let cpus = Row::count("cpus_per_job", "CPUs per job", &all.cpus).map(|row| row.after(&all.gpus));
    rows.extend(cpus.map(|row| Row { is_usual: row.is_usual && (row.is_rule() || !has_gpus), ..row }));
    rows.extend(Row::count("cpus_per_node", "CPUs per node", &all.cpus_per_node));
    rows.extend(Row::of("memory_per_node", "Memory per node", &all.memory_per_node, Cell::size));
    rows.extend(SHARED[1..].iter().flat_map(|shared| totals(shared, all)));

    let facts = &cluster.facts;
    let of_partition = partition.and_then(|name| Some(&facts.partition(name)?.preemption));
    let of_qos = all.qos.as_ref().and_then(|name| Some(&facts.qos.as_ref()?.get(name)?.preemption));
    let applies = [of_partition, of_qos].into_iter().flatten().find(|own| own.applies() == Some(true));
    rows.extend(applies.map(|own| Row::new("preemption", "Preemptible", preemption(own), None)));
    rows.extend(charges(cluster, all, if has_gpus { by_type } else { &[] }, has_gpus));
    rows
}

fn gpu_rows(own: &Allowance) -> Vec<Row> {
    let of_job = [
        Row::count("gpus_per_job", "GPUs per job", &own.gpus),
        Row::count("gpus_per_node", "GPUs per node", &own.gpus_per_node).map(|row| row.after(&own.gpus)),
        Row::count("min_gpus", "Fewest GPUs per job", &own.min_gpus),
    ];
    of_job.into_iter().flatten().chain(totals(&GPUS, own)).collect()
}

fn totals<'a>(&(what, label, totals): &Shared, own: &'a Allowance) -> impl Iterator<Item = Row> + use<'a> {
    SHARERS.into_iter().filter_map(move |(sharers, key, among)| {
        let Bound { value, fact } = totals(own).get(&sharers)?;
        let value =
            if what == MEMORY.0 { Cell::size(Some(Size::from_mib(*value))) } else { Cell::number(Some(*value)) };
        Some(Row::new(&format!("{what}_{key}"), &format!("{label} {among}"), value, fact.as_ref()))
    })
}

/// One row, or one for each type of GPU where they cost different amounts.
fn charges(cluster: &ClusterData, all: &Allowance, by_type: &[(String, Allowance)], has_gpus: bool) -> Vec<Row> {
    let label = format!("Charge per hour with one {}", if has_gpus { "GPU" } else { "CPU" });
    let row = |own: &Allowance, gpu_type: Option<&String>| {
        let charge = Cell::text([cluster.slurm.tariff.charge(own.hourly_charge?)]);
        Some(Row { gpu_type: gpu_type.cloned(), ..Row::new("charge", &label, charge, None) })
    };
    match by_type.iter().all(|(_, own)| own.hourly_charge == all.hourly_charge) {
        true => Vec::from_iter(row(all, None)),
        false => by_type.iter().filter_map(|(kind, own)| row(own, Some(kind))).collect(),
    }
}

//! `partition_table()`: a row for each partition, with the limits that it and its QOS set together.

use base::diagnostic::Diagnostic;
use base::source::Span;
use data::schema::{Limits, Partition, Property, Shares, items, tighter};
use data::{ClusterData, GpuSet, Group, gpu_count, node_count};
use markdown::{Cell, Part, Quantity};
use slurm::{Count, PartitionState, Size, Tres};
use template::Call;

use super::billing::Charges;
use super::filter::{Filter, partition_names};
use super::limits::{self, Limited, approval, preemption};
use super::{Offer, distinct, figures, table, words, yes_or_no};
use crate::directive::{Block, Directive, Scope};

pub(crate) static PARTITIONS: Directive = Directive {
    name: "partition_table",
    parameters: &["cluster", "partition", "gpu", "gpus", "ownership", "preemptible", "columns", "headings", "units"],
    run,
};

const USUAL: &[&str] =
    &["partition", "nodes", "gpus", "default_time", "max_time", "per_job", "per_user", "preemptible", "access"];

/// The most accounts, groups or QOS that a cell names.
const MAX_LISTED: usize = 4;

struct Row<'a> {
    cluster: &'a ClusterData,
    name: &'a str,
    partition: Partition,
    groups: Vec<&'a Group>,
    limits: Limits,
    shares: Shares,
}

impl Limited for Row<'_> {
    fn limits(&self) -> &Limits {
        &self.limits
    }
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = scope.cluster_of(call)?;
    let filter = Filter::new(call, cluster)?;
    let preemptible = call.flag("preemptible")?;
    let mut members = cluster.groups_by_partition();
    let mut rows = Vec::new();
    for name in filter.partitions.clone().unwrap_or_else(|| partition_names(cluster).into_iter().collect()) {
        let groups = members.remove(name).unwrap_or_default();
        let partition = cluster.published().partition(name).cloned().unwrap_or_default();
        if filter.passes(groups.iter().copied())
            && filter.allows_ownership(partition.is_private())
            && preemptible.is_none_or(|wanted| wanted == partition.preemption.applies().unwrap_or_default())
        {
            let limits = cluster.limits_in(name).and(&node_limits(&partition));
            rows.push(Row { cluster, name, shares: cluster.shares_in(&partition), partition, groups, limits });
        }
    }
    table(call, &offers(), USUAL, &rows)
}

/// The partition's bounds on nodes and CPUs, in the form of a QOS's.
fn node_limits(partition: &Partition) -> Limits {
    let only = |name: &str, count: Option<Count>| Some((&Tres([(name.to_owned(), count?)].into())).into());
    Limits {
        per_job: only("node", partition.max_nodes),
        min_per_job: only("node", partition.min_nodes.filter(|least| *least > 1).map(|least| Count(least.into()))),
        per_node: only("cpu", partition.max_cpus_per_node),
        ..Limits::default()
    }
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    let mut offers: Vec<Offer<Row>> = vec![
        words("partition", "Partition", |row| {
            let default = (row.partition.default == Some(true)).then(|| Part::text(" (default)"));
            Cell::lines([[Part::code(row.name)].into_iter().chain(default).collect()])
        }),
        words("description", "Use", |row| Cell::described(&row.partition.description, || row.place("description"))),
        figures("nodes", "Nodes", |row| Cell::number(node_count(row.groups.iter().copied()))),
        words("gpus", "GPUs", |row| {
            Cell::text(distinct(GpuSet::all_in(row.groups.iter().copied()).map(|(_, gpu)| &gpu.family_title)))
        }),
        figures("gpu_count", "Total GPUs", |row| Cell::number(gpu_count(row.groups.iter().copied()))),
        figures("default_time", "Default time", |row| {
            let default = row.partition.default_time.and_then(|default| tighter(Some(default), row.limits.max_time));
            Cell::time(default)
        }),
        figures("max_nodes", "Nodes per job", |row| limits::nodes(&row.limits.per_job)),
        words("default_memory", "Default memory", |Row { shares, .. }| {
            per([
                (shares.default_memory_per_gpu, "GPU"),
                (shares.default_memory_per_cpu, "CPU"),
                (shares.default_memory_per_node, "node"),
            ])
        }),
        words("max_memory", "Memory limit", |Row { shares, .. }| {
            per([(shares.max_memory_per_cpu, "CPU"), (shares.max_memory_per_node, "node")])
        }),
        words("qos", "QOS", |row| Cell::codes(&row.partition.qos)),
        words("billing", "Charge", |row| {
            let charges = Charges::of(row.cluster, row.name);
            Cell::text(charges.iter().flat_map(|charges| charges.lines(&row.cluster.slurm.tariff)))
        }),
        words("exclusive", "Whole nodes", |row| yes_or_no(row.partition.exclusive)),
        words("preemptible", "Preemptible", |row| preemption(&row.partition.preemption)),
        words("ownership", "Ownership", |row| {
            Cell::text([if row.partition.is_private() { "private" } else { "public" }])
        }),
        words("owner", "Owner", |row| Cell::text(&row.partition.owner)),
        words("approval", "Needs approval", |row| Cell::lines(row.approval("Yes", "No"))),
        words("access", "Access", access),
    ];
    offers.extend(limits::offers());
    offers
}

impl Row<'_> {
    fn place(&self, key: &str) -> Option<Span> {
        self.cluster.span_at(&["partitions", self.name, key])
    }

    fn approval(&self, yes: &str, no: &str) -> Vec<Vec<Part>> {
        approval(&self.partition.approval, yes, no, || self.place("approval_note"))
    }
}

/// Slurm writes 0 or `UNLIMITED` for a memory setting that is not made.
fn per<const N: usize>(sizes: [(Option<Size>, &str); N]) -> Cell {
    let set = sizes
        .into_iter()
        .filter_map(|(size, unit)| Some((size.filter(|size| size.bytes().is_some_and(|bytes| bytes > 0))?, unit)));
    Cell::lines(set.map(|(size, unit)| vec![Part::quantity(Quantity::Size(size)), Part::text(format!(" per {unit}"))]))
}

fn access(row: &Row) -> Cell {
    let (partition, mut lines) = (&row.partition, Vec::new());
    if partition.is_private() {
        let owner = partition.owner.as_ref().map(|owner| format!(": {owner}")).unwrap_or_default();
        lines.push(vec![Part::text(format!("Private{owner}"))]);
    }
    if let Some(state) = partition.state.filter(|state| *state != PartitionState::Up) {
        lines.push(vec![Part::text(format!("Closed ({})", state.view()))]);
    }
    let allowed = [
        (&partition.allow_accounts, "Account ", "accounts"),
        (&partition.allow_groups, "Group ", "groups"),
        (&partition.allow_qos, "QOS ", "QOS"),
    ];
    for (names, label, plural) in allowed.into_iter().filter(|(names, ..)| names.is_some()) {
        lines.push(match items(names) {
            // An empty list is one of hidden names.
            names if names.is_empty() || names.len() > MAX_LISTED => vec![Part::text(format!("Certain {plural}"))],
            names => [vec![Part::text(label)], Part::codes(names, " or ")].concat(),
        });
    }
    let flags = [(partition.root_only, "Administrators"), (partition.requires_reservation, "With a reservation")];
    lines.extend(flags.into_iter().filter(|(flag, _)| *flag == Some(true)).map(|(_, text)| vec![Part::text(text)]));
    let open = if lines.is_empty() { "Open" } else { "" };
    Cell::lines(row.approval("By approval", open).into_iter().chain(lines))
}

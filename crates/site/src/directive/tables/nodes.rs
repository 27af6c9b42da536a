//! `node_table()`: a row for each kind of node.

use base::diagnostic::Diagnostic;
use data::schema::{Hardware, Property, items};
use data::{Gpu, Group, gpu_count, hosts_of, node_count};
use indexmap::IndexMap;
use markdown::{Cell, Part};
use template::Call;

use super::filter::Filter;
use super::{Offer, figures, notes, partitions_cell, table, words};
use crate::directive::{Block, Directive, Scope};

pub(crate) static NODES: Directive = Directive {
    name: "node_table",
    parameters: &["cluster", "partition", "gpu", "gpus", "feature", "ownership", "columns", "headings", "units"],
    run,
};

/// The columns that add up over a row's groups, and so do not tell one kind of node from another.
const TOTALS: [&str; 4] = ["hosts", "nodes", "gpu_count", "partitions"];

/// Groups that look alike in every column but the totals.
struct Row<'a> {
    filter: &'a Filter<'a>,
    groups: Vec<&'a Group>,
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let filter = Filter::new(call, scope.cluster_of(call)?)?;
    // Features name the processor where nothing else does; both would make the table too wide.
    let processor =
        if filter.groups().any(|group| group.hardware.cpu_model.is_some()) { "cpu_model" } else { "features" };
    let usual = ["hosts", "nodes", "cores", "memory", "gpus", processor, "partitions"];
    let columns = call.texts("columns")?.unwrap_or_else(|| usual.map(String::from).into());
    let shows = |key: &str| columns.iter().any(|own| own == key);
    let offers = offers();
    // Hosts and partitions lead readers to particular nodes, so there a row never mixes groups or hardware.
    let is_particular = shows("hosts") || shows("partitions");
    let mut rows = IndexMap::<_, Row>::new();
    for group in filter.groups() {
        let alone = Row { filter: &filter, groups: vec![group] };
        let telling = offers.iter().filter(|offer| shows(offer.key) && !TOTALS.contains(&offer.key));
        let looks = Vec::from_iter(telling.map(|offer| (offer.cell)(&alone)));
        let gpus = Vec::from_iter(group.gpus.iter().map(Gpu::label));
        let identity = is_particular.then_some((&group.name, &group.hardware, gpus));
        // Neither cells nor hardware have a hash, so their JSON stands in for them.
        let key = serde_json::to_string(&(looks, identity)).unwrap_or_default();
        rows.entry(key).and_modify(|row| row.groups.push(group)).or_insert(alone);
    }
    table(call, &offers, &usual, &Vec::from_iter(rows.into_values()))
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    vec![
        words("name", "Group", |row| Cell::text(&row.groups[0].name)),
        words("hosts", "Hosts", |row| {
            let hosts = hosts_of(row.groups());
            // A part for each pattern, so that a long list can wrap.
            Cell::codes(hosts.unwrap_or_default().to_string().replace("],", "] ").split_whitespace())
        }),
        figures("nodes", "Nodes", |row| Cell::number(node_count(row.groups()))),
        words("cpu_model", "Processor", |row| Cell::text(&row.hardware().cpu_model)),
        figures("sockets", "Sockets", |row| Cell::number(row.hardware().sockets)),
        figures("cores", "Cores", |row| Cell::number(row.hardware().core_count())),
        figures("threads_per_core", "Threads per core", |row| Cell::number(row.hardware().threads_per_core)),
        figures("cpus", "CPUs", |row| Cell::number(row.hardware().cpu_count())),
        figures("memory", "Memory", |row| Cell::capacity(row.hardware().memory)),
        figures("local_disk", "Local disk", |row| {
            let scratch = row.hardware().tmp_disk.filter(|size| size.bytes() != Some(0));
            Cell::capacity(row.hardware().local_disk.or(scratch))
        }),
        words("gpus", "GPUs", |row| Cell::text(row.groups[0].gpus.iter().map(|gpu| row.gpus_line(gpu)))),
        words("gpu", "GPU", |row| row.for_each_gpu(|gpu| Some(Part::text(&gpu.title)))),
        words("gpu_type", "GPU type", |row| row.for_each_gpu(|gpu| gpu.kind.as_ref().map(Part::code))),
        figures("gpus_per_node", "GPUs per node", |row| row.for_each_gpu(|gpu| gpu.per_node.map(Part::text))),
        figures("gpu_memory", "GPU memory", |row| row.for_each_gpu(|gpu| gpu.model.memory.map(Part::capacity))),
        figures("gpu_count", "Total GPUs", |row| Cell::number(gpu_count(row.groups()))),
        words("link", "GPU link", |row| Cell::text(&row.hardware().gpu_link)),
        words("driver", "Driver", |row| Cell::text(&row.hardware().driver)),
        words("compute_mode", "Compute mode", |row| Cell::text(row.hardware().compute_mode.map(|mode| mode.view()))),
        words("interconnect", "Network", |row| Cell::text(&row.hardware().interconnect)),
        words("features", "Features", |row| Cell::codes(items(&row.hardware().features))),
        words("partitions", "Partitions", |row| {
            partitions_cell(row.filter.cluster, row.groups(), row.filter.partitions.as_deref())
        }),
        words("ownership", "Ownership", |row| Cell::text(row.hardware().ownership.map(|ownership| ownership.view()))),
        words("owner", "Owner", |row| Cell::text(&row.hardware().owner)),
        words("description", "Notes", |row| notes(row.filter.cluster, row.groups[0])),
    ]
}

impl<'a> Row<'a> {
    fn hardware(&self) -> &'a Hardware {
        &self.groups[0].hardware
    }

    fn groups(&self) -> impl Iterator<Item = &'a Group> + Clone {
        self.groups.iter().copied()
    }

    /// A line for each type of GPU. One whose fact is unknown keeps its line, so that the columns still line up.
    fn for_each_gpu(&self, fact: fn(&Gpu) -> Option<Part>) -> Cell {
        let facts: Vec<_> = self.groups[0].gpus.iter().map(fact).collect();
        if facts.iter().all(Option::is_none) {
            return Cell::default();
        }
        Cell::lines(facts.into_iter().map(|fact| vec![fact.unwrap_or_else(|| Part::text("?"))]))
    }

    /// Memory that is stated for these nodes is what tells their GPUs from others of that name.
    fn gpus_line(&self, gpu: &Gpu) -> String {
        let name = if self.hardware().gpu_memory.is_some() { gpu.label() } else { gpu.title.clone() };
        gpu.per_node.map_or_else(|| name.clone(), |count| format!("{count} × {name}"))
    }
}

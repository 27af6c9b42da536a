//! `gpu_table()`: a row for each kind of GPU, with the options that request it.

use base::diagnostic::Diagnostic;
use data::schema::{GpuModel, Hardware, Ownership, Property};
use data::{Gpu, GpuSet, Group, node_count};
use indexmap::IndexMap;
use markdown::{Cell, Part};
use template::Call;

use super::filter::Filter;
use super::selection::Selection;
use super::{Offer, distinct, figures, notes, partitions_cell, table, words};
use crate::directive::{Block, Directive, Scope};

pub(crate) static GPUS: Directive = Directive {
    name: "gpu_table",
    parameters: &[
        "cluster",
        "partition",
        "gpu",
        "feature",
        "ownership",
        "mig",
        "min_memory",
        "columns",
        "headings",
        "units",
    ],
    run,
};

struct Row<'a> {
    filter: &'a Filter<'a>,
    set: GpuSet<'a>,
    selection: Option<Selection>,
}

/// What makes two GPUs different to someone who is choosing one.
fn kind<'a>(group: &'a Group, gpu: &'a Gpu) -> impl std::hash::Hash + Eq + 'a {
    (&gpu.kind, &gpu.title, gpu.model.memory, &group.hardware.gpu_link)
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = scope.cluster_of(call)?;
    let filter = Filter::new(call, cluster)?;
    let everywhere = GpuSet::by(GpuSet::all_in(cluster.visible_groups()), kind);
    let mut rows = Vec::new();
    for (kind, set) in GpuSet::by(filter.gpus(), kind) {
        let mut within = cluster.visible_partitions(set.groups());
        within.retain(|name| filter.partitions.as_ref().is_none_or(|wanted| wanted.contains(name)));
        // Where other nodes have partitions, no option is known to reach those that have none.
        let is_reachable = !within.is_empty() || cluster.groups.iter().all(|group| group.partitions.is_empty());
        let selection =
            (cluster.is_slurm() && is_reachable).then(|| Selection::new(cluster, &everywhere[&kind], &within));
        rows.push(Row { filter: &filter, set, selection });
    }
    // Whole GPUs before slices, then oldest to newest and smallest to largest.
    rows.sort_by_key(|row| {
        let gpu = row.set.gpu();
        (gpu.mig.is_some(), &gpu.model.vendor, &gpu.model.compute_capability, gpu.model.memory)
    });
    table(call, &offers(), &usual(&rows), &rows)
}

/// The fewest columns that count the GPUs and tell the rows apart.
fn usual(rows: &[Row]) -> Vec<&'static str> {
    let is_mixed = distinct(rows.iter().flat_map(|row| row.set.groups()).map(is_private)).len() > 1;
    let numbers: &[_] = match (is_mixed, rows.iter().all(|row| row.set.count().is_some())) {
        (true, _) => &["public_nodes", "private_nodes"],
        (false, true) => &["per_node", "count"],
        (false, false) => &["nodes", "per_node", "count"],
    };
    let look_alike = distinct(rows.iter().map(|row| &row.set.gpu().title)).len() < rows.len();
    let link: &[_] = if look_alike { &["link"] } else { &[] };
    [&["gpu", "architecture", "memory"], numbers, link, &["partitions", "request"]].concat()
}

fn is_private(group: &Group) -> bool {
    group.hardware.ownership == Some(Ownership::Private)
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    vec![
        words("gpu", "GPU", |row| Cell::text([&row.set.gpu().title])),
        words("type", "Type", |row| Cell::codes(&row.set.gpu().kind)),
        words("vendor", "Vendor", |row| Cell::text(&row.model().vendor)),
        words("architecture", "Architecture", |row| Cell::text(&row.model().architecture)),
        figures("compute_capability", "Compute capability", |row| Cell::text(&row.model().compute_capability)),
        words("target", "Target", |row| Cell::codes(row.model().compiler_target())),
        words("form", "Form", |row| Cell::text(&row.model().form)),
        figures("memory", "Memory", |row| Cell::capacity(row.model().memory)),
        figures("cores", "Cores", |row| Cell::number(row.model().cores)),
        figures("tensor_cores", "Tensor cores", |row| Cell::number(row.model().tensor_cores)),
        figures("nodes", "Nodes", |row| Cell::number(node_count(row.set.groups()))),
        figures("per_node", "Per node", |row| Cell::figure(row.set.per_node(), |count| Some(count.max.into()))),
        figures("public_nodes", "Public nodes × GPUs", |row| row.nodes_by_size(false)),
        figures("private_nodes", "Private nodes × GPUs", |row| row.nodes_by_size(true)),
        figures("count", "Total", |row| Cell::number(row.set.count())),
        words("link", "Link", |row| Cell::text(&row.set.0[0].0.hardware.gpu_link)),
        words("driver", "Driver", |row| Cell::text(distinct(row.hardware().filter_map(|own| own.driver.as_ref())))),
        words("compute_mode", "Compute mode", |row| {
            Cell::text(distinct(row.hardware().filter_map(|own| Some(own.compute_mode?.view()))))
        }),
        words("features", "Features", |row| {
            let in_all = |feature: &&String| row.set.groups().all(|group| group.features().contains(feature));
            Cell::codes(row.set.0[0].0.features().iter().filter(in_all))
        }),
        words("partitions", "Partitions", |row| {
            partitions_cell(row.filter.cluster, row.set.groups(), row.filter.partitions.as_deref())
        }),
        words("constraint", "Constraint", |row| Cell::codes(row.selection.iter().flat_map(|own| &own.constraint))),
        words("request", "Request with", Row::request),
        words("description", "Notes", |row| {
            let (cluster, gpu) = (row.filter.cluster, row.set.gpu());
            let of_type =
                Cell::described(&gpu.description, || cluster.span_at(&["gpus", gpu.kind.as_ref()?, "description"]));
            let mut groups: IndexMap<_, _> =
                row.set.groups().map(|group| (&group.hardware.description, group)).collect();
            groups.shift_remove(&gpu.description);
            let of_nodes = groups.into_values().flat_map(|group| notes(cluster, group).lines);
            Cell::lines(of_type.lines.into_iter().chain(of_nodes))
        }),
    ]
}

impl Row<'_> {
    fn model(&self) -> &GpuModel {
        &self.set.gpu().model
    }

    fn hardware(&self) -> impl Iterator<Item = &Hardware> {
        self.set.groups().map(|group| &group.hardware)
    }

    /// "12 × 4", for each size of node.
    fn nodes_by_size(&self, private: bool) -> Cell {
        let owned = || self.set.0.iter().copied().filter(|(group, _)| is_private(group) == private);
        let sizes: IndexMap<_, _> = GpuSet::by(owned(), |_, gpu| gpu.per_node);
        let known = |figure: Option<String>| figure.unwrap_or_else(|| "?".to_owned());
        let line = |(per_node, set): (Option<_>, GpuSet)| {
            let (nodes, each) =
                (node_count(set.groups()).map(|n| n.to_string()), per_node.as_ref().map(ToString::to_string));
            format!("{} × {}", known(nodes), known(each))
        };
        Cell { sort: node_count(owned().map(|(group, _)| group)), ..Cell::text(sizes.into_iter().map(line)) }
    }

    fn request(&self) -> Cell {
        let Some(selection) = &self.selection else { return Cell::default() };
        let caveat = (!selection.is_exact).then(|| Part::text("(may give another GPU)"));
        Cell::lines(selection.options.iter().map(Part::code).chain(caveat).map(|part| vec![part]))
    }
}

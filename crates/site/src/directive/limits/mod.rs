//! `limits()`: what one job may really ask for in a partition, and what sets each limit.

mod rows;

use base::diagnostic::Diagnostic;
use indexmap::IndexSet;
use markdown::{Cell, Column, Part, Table};
use slurm::{Fact, Wish};
use template::Call;

use self::rows::{Row, is_hardware};
use super::tables::{Wording, chosen};
use super::{Block, Directive, Scope, request};

pub(super) static LIMITS: Directive = Directive {
    name: "limits",
    parameters: &[
        "cluster",
        "reader",
        "partition",
        "account",
        "qos",
        "gpu",
        "constraint",
        "rows",
        "columns",
        "headings",
        "units",
    ],
    run,
};

const COLUMNS: [(&str, &str); 3] = [("limit", "Limit"), ("value", "Value"), ("source", "Set by")];

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let wish = request::wish(call)?;
    let (cluster, (all, by_type)) = request::ask(call, scope, &wish, |cluster, reader, wish| {
        let all = slurm::limits(cluster, reader, wish)?;
        let of_type = |kind: &String| {
            let wish = Wish { gpu_type: Some(kind.clone()), ..wish.clone() };
            Some((kind.clone(), slurm::limits(cluster, reader, &wish).ok()?))
        };
        let by_type = if wish.gpu_type.is_none() { all.gpu_types.iter().filter_map(of_type).collect() } else { vec![] };
        Ok((all, by_type))
    })?;
    let partition = wish.partition.as_deref().or(cluster.slurm.default_partition().map(|own| own.name.as_str()));
    let mut rows = rows::all(cluster, partition, &all, &by_type);

    let keys = rows::keys();
    let row_keys: IndexSet<&str> = keys.iter().map(String::as_str).collect();
    let column_keys: IndexSet<&'static str> = COLUMNS.iter().map(|(key, _)| *key).collect();
    let wording = Wording::of(call, "row or column", &(&row_keys | &column_keys))?;
    match chosen(call, "rows", "row", &row_keys)? {
        Some(wanted) => {
            let place = |row: &Row| wanted.iter().position(|key| *key == row.key);
            rows.retain(|row| place(row).is_some());
            rows.sort_by_key(place);
        }
        None => rows.retain(|row| row.is_usual),
    }
    let shown =
        chosen(call, "columns", "column", &column_keys)?.unwrap_or_else(|| column_keys.iter().copied().collect());
    let shown = || shown.iter().filter_map(|key| column_keys.get_index_of(key));
    let cells = |mut row: Row| {
        wording.convert(&row.key, std::slice::from_mut(&mut row.value))?;
        let heading = wording.heading(&row.key, &row.label);
        let label = match row.gpu_type {
            Some(kind) if heading.contains("GPU") => heading.replacen("GPU", &format!("{kind} GPU"), 1),
            Some(kind) => format!("{heading} ({kind})"),
            None => heading,
        };
        // Rows of different kinds have no order.
        let value = Cell { sort: None, ..row.value };
        let all = [Cell::text([label]), value, Cell::lines(row.fact.map(|fact| source(&fact, &cluster.slurm)))];
        Ok(shown().map(|at| all[at].clone()).collect())
    };
    let column = |(key, label)| Column { key, label: wording.heading(key, label), numeric: false };
    let columns = shown().map(|at| column(COLUMNS[at])).collect();
    Ok(Block::Table(Table { columns, rows: rows.into_iter().map(cells).collect::<Result<_, Diagnostic>>()? }))
}

/// What a fact belongs to, in readers' words. Accounts are not named, nor is anything hidden.
fn source(fact: &Fact, cluster: &slurm::Cluster) -> Vec<Part> {
    let is_imposed = |qos: &String| cluster.partitions.iter().any(|partition| partition.qos.as_ref() == Some(qos));
    let words = match fact {
        Fact::Qos(name, _) if cluster.find_qos(name).is_some_and(|qos| !qos.hidden) => {
            return vec![Part::text(if is_imposed(name) { "The partition's QOS " } else { "QOS " }), Part::code(name)];
        }
        Fact::Qos(name, _) if !is_imposed(name) => "Your QOS",
        _ if is_hardware(fact) => "The nodes",
        Fact::Partition(..) | Fact::Qos(..) => "The partition",
        Fact::Account(..) | Fact::Association(..) | Fact::Reader(..) => "Your account",
        Fact::SiteRule(..) | Fact::Filter(_) => "A site rule",
        _ => "The scheduler's settings",
    };
    vec![Part::text(words)]
}

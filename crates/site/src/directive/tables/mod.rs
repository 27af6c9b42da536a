//! The table directives. Each picks its rows with the shared filters, and lists the columns that it offers.

mod billing;
mod cuda;
mod filter;
mod gpus;
mod limits;
mod modules;
mod nodes;
mod partitions;
mod qos;
mod selection;
mod storage;
mod wording;

use base::diagnostic::Diagnostic;
use base::text::count;
use data::{ClusterData, Group, node_count};
use indexmap::IndexSet;
use markdown::{Cell, Column, Part, Table};
use template::Call;

pub(super) use self::billing::BILLING;
pub(super) use self::cuda::CUDA;
pub(super) use self::filter::Filter;
pub(crate) use self::filter::partition_names;
pub(super) use self::gpus::GPUS;
pub(super) use self::limits::preemption;
pub(super) use self::modules::MODULES;
pub(super) use self::nodes::NODES;
pub(super) use self::partitions::PARTITIONS;
pub(super) use self::qos::QOS;
pub(super) use self::selection::Selection;
pub(super) use self::storage::STORAGE;
pub(super) use self::wording::Wording;
use super::Block;

/// A column that a table offers.
struct Offer<Row> {
    key: &'static str,
    label: &'static str,
    numeric: bool,
    cell: fn(&Row) -> Cell,
}

fn words<Row>(key: &'static str, label: &'static str, cell: fn(&Row) -> Cell) -> Offer<Row> {
    Offer { key, label, numeric: false, cell }
}

fn figures<Row>(key: &'static str, label: &'static str, cell: fn(&Row) -> Cell) -> Offer<Row> {
    Offer { key, label, numeric: true, cell }
}

/// Fills the columns that the call chooses, or else the `usual` ones, and drops those that stay empty.
fn table<Row>(call: &Call, offers: &[Offer<Row>], usual: &[&str], rows: &[Row]) -> Result<Block, Diagnostic> {
    let known: IndexSet<&str> = offers.iter().map(|offer| offer.key).collect();
    let chosen = chosen(call, "columns", "column", &known)?;
    let wording = Wording::of(call, "column", &known)?;
    let mut table = Table { columns: Vec::new(), rows: vec![Vec::new(); rows.len()] };
    for key in chosen.as_deref().unwrap_or(usual) {
        let offer = &offers[known.get_index_of(key).expect("a usual column is offered")];
        let mut cells: Vec<Cell> = rows.iter().map(offer.cell).collect();
        wording.convert(key, &mut cells)?;
        if cells.iter().any(|cell| !cell.lines.is_empty()) {
            table.columns.push(Column {
                key: offer.key,
                label: wording.heading(key, offer.label),
                numeric: offer.numeric,
            });
            table.rows.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
        }
    }
    table.rows.retain(|row| row.iter().any(|cell| !cell.lines.is_empty()));
    Ok(Block::Table(table))
}

/// The columns or rows that an argument chooses, if it is given. There must be one at least.
pub(super) fn chosen<'a>(
    call: &Call,
    argument: &str,
    noun: &str,
    known: &IndexSet<&'a str>,
) -> Result<Option<Vec<&'a str>>, Diagnostic> {
    match names(call, argument, noun, known)? {
        Some(none) if none.is_empty() => Err(call.bad_argument(argument, format!("`{argument}` names no {noun}"))),
        chosen => Ok(chosen),
    }
}

/// The names that an argument gives, each of which must be `known`.
fn names<'a>(
    call: &Call,
    argument: &str,
    noun: &str,
    known: &IndexSet<&'a str>,
) -> Result<Option<Vec<&'a str>>, Diagnostic> {
    let find = |name: &String| {
        known.get(name.as_str()).copied().ok_or_else(|| {
            let mut fault = call.bad_argument(argument, format!("there is no {noun} `{name}`"));
            if call.value(argument).is_some_and(|value| value.is_array()) {
                fault.span = fault.span.narrow_to(&format!("\"{name}\""));
            }
            fault.hint(name, known.iter().copied())
        })
    };
    call.texts(argument)?.map(|given| given.iter().map(find).collect()).transpose()
}

fn yes_or_no(fact: Option<bool>) -> Cell {
    Cell::text(fact.map(|fact| if fact { "Yes" } else { "No" }))
}

/// Each different value, in the order in which they are first met.
fn distinct<T: ToString>(values: impl IntoIterator<Item = T>) -> IndexSet<String> {
    values.into_iter().map(|value| value.to_string()).collect()
}

/// What the database says about some nodes.
fn notes(cluster: &ClusterData, group: &Group) -> Cell {
    Cell::described(&group.hardware.description, || cluster.span_in(group, "description"))
}

/// The partitions that hold the groups, with the number of nodes where one holds only some.
fn partitions_cell<'a>(
    cluster: &'a ClusterData,
    groups: impl Iterator<Item = &'a Group> + Clone,
    only: Option<&[&str]>,
) -> Cell {
    let all = node_count(groups.clone());
    let (mut whole, mut partial) = (Vec::new(), Vec::new());
    for name in cluster.visible_partitions(groups.clone()) {
        match node_count(groups.clone().filter(|group| group.is_in(name))) {
            _ if only.is_some_and(|only| !only.contains(&name)) => {}
            Some(held) if all.is_some_and(|all| held < all) => {
                partial.push(vec![Part::code(name), Part::text(format!(" ({})", count(held as usize, "node")))])
            }
            _ => whole.push(name),
        }
    }
    Cell::lines([Part::codes(whole, ", ")].into_iter().chain(partial))
}

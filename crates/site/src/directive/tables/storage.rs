//! `storage_table()`: a row for each file system.

use base::diagnostic::Diagnostic;
use data::ClusterData;
use data::schema::{FileAge, Filesystem, Property, Retention, names_in};
use markdown::{Cell, Part, Quantity};
use slurm::{Count, Duration, Size};
use template::Call;

use super::{Offer, figures, names, table, words, yes_or_no};
use crate::directive::{Block, Directive, Scope};

pub(crate) static STORAGE: Directive =
    Directive { name: "storage_table", parameters: &["cluster", "filesystem", "columns", "headings", "units"], run };

const USUAL: &[&str] = &["filesystem", "location", "description", "quota", "max_files", "purge_after", "backup"];

struct Row<'a> {
    cluster: &'a ClusterData,
    name: &'a str,
    facts: &'a Filesystem,
    /// Whether the call has a column of its own for this, which `quota` and `purge_after` then leave to it.
    shows_holder: bool,
    shows_start: bool,
}

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = scope.cluster_of(call)?;
    let filesystems = &cluster.published().filesystems;
    let all = names_in(filesystems).collect();
    let chosen = names(call, "filesystem", "file system", &all)?.unwrap_or_else(|| all.into_iter().collect());
    let columns = call.texts("columns")?.unwrap_or_default();
    let [shows_holder, shows_start] = ["quota_per", "purge_by"].map(|key| columns.iter().any(|own| own == key));
    let row = |name| Some(Row { cluster, name, facts: filesystems.as_ref()?.get(name)?, shows_holder, shows_start });
    table(call, &offers(), USUAL, &chosen.into_iter().filter_map(row).collect::<Vec<_>>())
}

fn offers<'a>() -> Vec<Offer<Row<'a>>> {
    vec![
        words("filesystem", "File system", |row| Cell::text([row.facts.title.as_deref().unwrap_or(row.name)])),
        words("location", "Location", |row| {
            Cell::lines(row.facts.path.iter().cloned().chain(row.variable()).map(|text| vec![Part::code(text)]))
        }),
        words("path", "Path", |row| Cell::codes(&row.facts.path)),
        words("variable", "Variable", |row| Cell::codes(row.variable())),
        words("description", "Use", |row| {
            Cell::described(&row.facts.description, || row.cluster.span_at(&["filesystems", row.name, "description"]))
        }),
        words("technology", "Type", |row| Cell::text(&row.facts.technology)),
        figures("capacity", "Capacity", |row| Cell::capacity(row.facts.capacity)),
        figures("quota", "Quota", Row::quota),
        words("quota_per", "Quota per", |row| Cell::text(row.facts.quota_per.map(|holder| holder.view()))),
        figures("max_files", "File limit", |row| Cell {
            sort: Cell::figure(row.facts.max_files, Count::get).sort,
            ..Cell::text(row.facts.max_files.map(with_commas))
        }),
        words("purge_after", "Purged", Row::purge),
        words("purge_by", "Counted from", |row| Cell::text(row.facts.purge_by.map(start_of))),
        words("backup", "Backed up", |row| yes_or_no(row.facts.backup)),
        words("snapshots", "Snapshots", |row| yes_or_no(row.facts.snapshots)),
    ]
}

impl Row<'_> {
    fn variable(&self) -> Option<String> {
        self.facts.variable.as_ref().map(|name| format!("${}", name.as_str()))
    }

    fn quota(&self) -> Cell {
        let Some((size, text)) = self.facts.quota.zip(self.facts.quota_text()) else { return Cell::default() };
        let holder = self.facts.quota_per.filter(|_| size != Size::UNLIMITED && !self.shows_holder);
        let amount = Part { text, ..Part::quantity(Quantity::Size(size)) };
        let holder = holder.map(|holder| vec![Part::text(format!("per {}", holder.view()))]);
        Cell { sort: Cell::size(Some(size)).sort, ..Cell::lines([vec![amount]].into_iter().chain(holder)) }
    }

    fn purge(&self) -> Cell {
        let Some(kept) = self.facts.purge_after else { return Cell::default() };
        let line = match (kept, self.facts.purge_by) {
            (Retention::Job, _) => vec![Part::text("When the job ends")],
            (Retention::Age(never @ Duration::UNLIMITED), _) => {
                vec![Part { text: "Never".into(), ..Part::quantity(Quantity::Time(never)) }]
            }
            (Retention::Age(age), Some(start)) if !self.shows_start => {
                vec![Part::quantity(Quantity::Time(age)), Part::text(format!(" after {}", start_of(start)))]
            }
            (Retention::Age(age), _) => vec![Part::text("After "), Part::quantity(Quantity::Time(age))],
        };
        Cell { sort: Cell::time(Some(kept.age().unwrap_or_default())).sort, ..Cell::lines([line]) }
    }
}

fn start_of(age: FileAge) -> &'static str {
    match age {
        FileAge::Access => "last use",
        FileAge::Modification => "last change",
        FileAge::Creation => "creation",
    }
}

/// "1,000,000": nobody can count the zeros of a limit on files.
fn with_commas(count: Count) -> String {
    let mut text = count.to_string();
    for at in (1..text.len().saturating_sub(2)).rev().step_by(3).filter(|_| count.get().is_some()) {
        text.insert(at, ',');
    }
    text
}

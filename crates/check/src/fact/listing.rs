//! Pasted output. That of `sinfo` and `scontrol show` becomes a table whose headings say what its fields mean.

use std::ops::Range;

use base::mapped::{Mapped, lines};
use base::text::has;

use super::passage::{Grid, Shape};
use super::vocabulary::BUILT_IN;

/// The field of `sinfo` that splits a partition's nodes among several lines.
const STATE: &str = "STATE";
const PARTITION: &str = "PARTITION";
/// The fields that start a record of `scontrol show`.
const RECORD_STARTS: [&str; 2] = ["PartitionName=", "NodeName="];
/// The commands that list modules.
const MODULE_LISTINGS: [&str; 5] = ["module av", "module spider", "ml av", "ml spider", "module -t av"];

/// The listings in a block of code.
pub(super) fn read(code: &Mapped) -> Vec<(Mapped, Shape)> {
    let text = code.text();
    let (mut found, listing) = (Vec::new(), |(text, grid)| (text, Shape::Listing(grid)));
    if has(text, "TIMELIMIT") || has(text, "NODELIST ") || has(text, "NODELIST\n") {
        found.extend(sinfo(code).into_iter().map(listing));
    }
    if has(text, "Name=") {
        found.extend(scontrol(code).into_iter().map(listing));
    }
    if text.starts_with("--") && text.split_ascii_whitespace().all(|word| word.starts_with("--")) {
        let (header, row): (Vec<_>, _) = fields(0, text).filter_map(|word| setting(text, word)).unzip();
        let (text, grid) = table(code, &header, vec![row]);
        found.push((text, Shape::Options(grid)));
    }
    if has(text, "---") && (MODULE_LISTINGS.iter().any(|command| has(text, command)) || has(text, "modulefiles")) {
        found.push((code.clone(), Shape::Modules));
    }
    found
}

/// Some titles as a column of partitions.
pub(super) fn of_partitions(titles: &[Mapped]) -> (Mapped, Grid) {
    let (mut all, mut rows) = (Mapped::empty(titles[0].span(0..0)), Vec::new());
    for title in titles {
        let start = all.text().len();
        all.push(title);
        rows.push(std::iter::once(start..all.text().len()).collect());
    }
    table(&all, &[PARTITION], rows)
}

/// The words of a line, as ranges of the block.
pub(super) fn fields(start: usize, line: &str) -> impl Iterator<Item = Range<usize>> + Clone {
    line.split_ascii_whitespace().map(move |word| {
        let at = start + word.as_ptr().addr() - line.as_ptr().addr();
        at..at + word.len()
    })
}

fn sinfo(code: &Mapped) -> Vec<(Mapped, Grid)> {
    let text = code.text();
    let mut tables: Vec<(Vec<&str>, Grid)> = Vec::new();
    let mut is_open = false;
    for (start, line) in lines(text) {
        let words = Vec::from_iter(fields(start, line));
        let names = || words.iter().map(|word| &text[word.clone()]);
        let is_header = names().any(|name| BUILT_IN.fields.contains_key(name)) && !line.contains(char::is_lowercase);
        match tables.last_mut() {
            // The queue's listing has these fields too, with a job's values.
            _ if is_header && names().any(|name| name.starts_with("JOB") || name == "USER") => is_open = false,
            _ if is_header => (_, is_open) = (tables.push((names().collect(), Vec::new())), true),
            Some((header, rows)) if is_open && is_row(header, names()) => rows.push(words),
            _ => is_open &= line.contains("..."),
        }
    }
    tables.into_iter().map(|(header, rows)| sinfo_table(code, header, rows)).collect()
}

/// The last field may be empty, or a reason in several words.
fn is_row<'a>(header: &[&str], words: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has_number = words.clone().any(|word| word.starts_with(|c: char| c.is_ascii_digit()));
    words.clone().count() + 1 >= header.len()
        && has_number
        && !words.take(2).any(|word| word.ends_with(['$', '>', '#']))
}

fn sinfo_table(code: &Mapped, mut header: Vec<&str>, mut rows: Grid) -> (Mapped, Grid) {
    let text = code.text();
    let partition = header.iter().position(|name| *name == PARTITION);
    let name_in = |row: &Vec<Range<usize>>| Some(&text[row.get(partition?)?.clone()]);
    let is_split = partition.is_none()
        || header.contains(&STATE)
        || rows.windows(2).any(|pair| name_in(&pair[0]) == name_in(&pair[1]));
    for (column, name) in header.iter_mut().enumerate() {
        let is_count = name.starts_with("NODES");
        for cell in rows.iter_mut().filter_map(|row| row.get_mut(column)) {
            let value = &text[cell.clone()];
            if is_count {
                cell.start += value.rfind('/').map_or(0, |slash| slash + 1);
            }
            // A plus says that the nodes differ, and a star marks the default partition.
            cell.end -= if value.ends_with('+') { cell.len() } else { usize::from(value.ends_with('*')) };
        }
        if is_count && is_split {
            *name = "";
        }
    }
    table(code, &header, rows)
}

fn scontrol(code: &Mapped) -> Vec<(Mapped, Grid)> {
    let text = code.text();
    let mut records: Vec<(Vec<&str>, Vec<Range<usize>>)> = Vec::new();
    for word in fields(0, text) {
        let pair = &text[word.clone()];
        if RECORD_STARTS.iter().any(|start| pair.starts_with(start)) {
            records.push(Default::default());
        }
        if let (Some((key, value)), Some((header, row))) = (setting(text, word), records.last_mut()) {
            header.push(key);
            row.push(value);
        }
    }
    records.into_iter().map(|(header, row)| table(code, &header, vec![row])).collect()
}

/// The key and the value of a `key=value` whose key is one of the known fields.
fn setting(text: &str, word: Range<usize>) -> Option<(&str, Range<usize>)> {
    let (key, _) = text[word.clone()].split_once('=')?;
    BUILT_IN.fields.contains_key(key).then(|| (key, word.start + key.len() + 1..word.end))
}

fn table(code: &Mapped, header: &[&str], rows: Grid) -> (Mapped, Grid) {
    let origin = code.span(0..0);
    let mut text = Mapped::empty(origin.clone());
    let mut cell = |push: &dyn Fn(&mut Mapped)| {
        let start = text.text().len();
        push(&mut text);
        let end = text.text().len();
        text.push_generated(" ", &origin);
        start..end
    };
    let heading = |name: &str| BUILT_IN.fields.get(name).map_or("", String::as_str);
    let mut grid =
        vec![Vec::from_iter(header.iter().map(|name| cell(&|text| text.push_generated(heading(name), &origin))))];
    for row in rows {
        let values =
            row.into_iter().zip(header).map(|(value, name)| if heading(name).is_empty() { 0..0 } else { value });
        grid.push(values.map(|value| cell(&|text| text.push_slice(code, value.clone()))).collect());
    }
    (text, grid)
}

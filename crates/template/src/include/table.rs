//! The table-reader plug-in's `{{ read_csv("path") }}`, which gives a file as a table.

use base::mapped::Mapped;
use base::source::Span;

use super::{Form, Site};
use crate::tags::lexer::{self, Kind};
use crate::tags::scanner;

/// The plug-in's functions that gresbook has.
const READERS: [&str; 2] = ["read_csv", "read_raw"];

/// The arguments of pandas that change neither which cells there are nor their order.
const HARMLESS: [&str; 9] = [
    "keep_default_na",
    "na_filter",
    "dtype",
    "encoding",
    "colalign",
    "tablefmt",
    "disable_numparse",
    "numalign",
    "stralign",
];

const MAX_TAG_BYTES: usize = 2000;

/// Whether a tag's tokens are a call that [`sites`] takes.
pub(crate) fn is_call(tokens: &[lexer::Token<'_>]) -> bool {
    form(tokens).is_some()
}

pub(super) fn sites(text: &str) -> Vec<Site> {
    let site = |start: usize| {
        text[start + 2..].trim_start().starts_with("read_").then_some(())?;
        let end = start + scanner::closed_length(&text[start..text.floor_char_boundary(start + MAX_TAG_BYTES)], &[])?;
        let tokens = lexer::tokens(text, start + 2..end - 2);
        let (form, path) = (form(&tokens)?, &tokens[2].range);
        Some(Site { range: start..end, target: Some(path.start + 1..path.end - 1), form })
    };
    text.match_indices("{{").filter_map(|(start, _)| site(start)).collect()
}

fn form(tokens: &[lexer::Token<'_>]) -> Option<Form> {
    let [name, open, path, options @ .., close] = tokens else { return None };
    let is_whole = lexer::closing(tokens, 1) == Some(tokens.len() - 1) && open.is("(") && close.is(")");
    (READERS.contains(&name.text) && is_whole && path.kind == Kind::Text).then_some(())?;
    let mut separator = b',';
    for option in lexer::split(options, ",").filter(|option| !option.is_empty()) {
        match (option[0].text, option.get(2).and_then(|value| value.text.get(1..value.text.len() - 1))) {
            ("sep" | "delimiter", Some("\\t")) => separator = b'\t',
            ("sep" | "delimiter", Some(one)) if one.len() == 1 => separator = one.as_bytes()[0],
            (name, _) if HARMLESS.contains(&name) => {}
            _ => return None,
        }
    }
    Some(Form::Table { separator: name.is("read_csv").then_some(separator) })
}

/// Each row keeps the place of its line in the file. Cells are Markdown, and stay as they are typed.
pub(super) fn from_csv(file: &Span, separator: u8) -> Mapped {
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.delimiter(separator).has_headers(false).flexible(true).from_reader(file.text().as_bytes());
    let (mut table, mut row) = (Mapped::empty(file.clone()), csv::StringRecord::new());
    while reader.read_record(&mut row).unwrap_or(false) {
        let start = row.position().map_or(0, |position| position.byte() as usize);
        let origin = file.slice(start..reader.position().byte() as usize);
        let is_head = table.text().is_empty();
        let cells = row.iter().map(|cell| cell.trim().replace("\\|", "|").replace('|', "\\|").replace('\n', "<br>"));
        table.push_generated(&format!("| {} |\n", cells.collect::<Vec<_>>().join(" | ")), &origin);
        if is_head {
            table.push_generated(&format!("|{}\n", "---|".repeat(row.len())), &origin);
        }
    }
    table
}

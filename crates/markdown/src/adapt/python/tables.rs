//! Tables. A `|` in code divides no cells, and the line under the header may be written loosely.

use super::line::{Kind, Line, Marker};
use super::spans::code_spans;

/// Whether these lines start with a header and the line under it.
pub(super) fn starts(lines: &[Line<'_>]) -> bool {
    let [header, rule, ..] = lines else { return false };
    let is_rule = rule.content.bytes().all(|byte| b"|:- \t".contains(&byte)) && rule.content.contains('|');
    let has_cells = || header.content.contains('|') && cells(header.content).len() == cells(rule.content).len();
    is_rule && !rule.follows_blank && header.kind == Kind::Text && has_cells()
}

/// How many lines the table takes that these start with.
pub(super) fn rows(lines: &[Line<'_>]) -> Option<usize> {
    let is_row = |line: &&Line<'_>| {
        let is_heading = line.hashes(true).is_some() && !line.content.contains('|');
        !line.follows_blank && line.kind == Kind::Text && !line.starts_with(Marker::Container) && !is_heading
    };
    starts(lines).then(|| 2 + lines[2..].iter().take_while(is_row).count())
}

/// The line under the header as CommonMark wants it, unless it is already so.
pub(super) fn respelt_rule(rule: &str) -> Option<String> {
    let is_plain = |cell: &&str| {
        let dashes = cell.trim_matches(' ');
        let dashes = dashes.strip_prefix(':').unwrap_or(dashes);
        let dashes = dashes.strip_suffix(':').unwrap_or(dashes);
        !dashes.is_empty() && dashes.bytes().all(|byte| byte == b'-')
    };
    let cells = cells(rule);
    if cells.iter().all(is_plain) && !rule.contains('\t') && !rule.starts_with("- ") {
        return None;
    }
    let colon = |has: bool| if has { ":" } else { "" };
    let cell = |cell: &&str| format!("{}-{}|", colon(cell.trim().starts_with(':')), colon(cell.trim().ends_with(':')));
    Some(format!("|{}", cells.iter().map(cell).collect::<String>()))
}

fn cells(row: &str) -> Vec<&str> {
    let row = row.trim_end();
    let row = row.strip_prefix('|').unwrap_or(row);
    let mut code = code_spans(row).peekable();
    let (mut cells, mut start) = (Vec::new(), 0);
    for (at, _) in row.match_indices('|').filter(|(at, _)| !row[..*at].ends_with('\\')) {
        while code.next_if(|span| span.end <= at).is_some() {}
        if !code.peek().is_some_and(|span| span.contains(&at)) {
            cells.push(&row[std::mem::replace(&mut start, at + 1)..at]);
        }
    }
    cells.extend((start < row.len()).then(|| &row[start..]));
    cells
}

//! The part of a file that an include takes: lines, a named section, or what lies between two marks.

use std::sync::Arc;

use super::snippets::section_mark;
use crate::mapped::{Mapped, lines};
use crate::source::{Source, Span};
use crate::suggest;

/// The part, or else a message and its help.
type Part = Result<Span, (String, Option<String>)>;

/// The part of a file that follows the colon: `name`, `first`, `first:last` or `:last`.
pub(super) fn select(file: &Arc<Source>, part: &str) -> Part {
    let (text, path) = (file.text(), file.path());
    if part.is_empty() {
        return Ok(file.span(0..text.len()));
    }
    if part.starts_with(|c: char| c.is_ascii_digit() || c == ':') {
        let count = text.lines().count();
        let (first, last) = part.split_once(':').unwrap_or((part, ""));
        let number = |digits: &str, default| if digits.is_empty() { Some(default) } else { digits.parse().ok() };
        return match (number(first, 1), number(last, count)) {
            (Some(first), Some(last)) if 1 <= first && first <= last && last <= count => {
                Ok(file.span(file.line_range(first).start..file.line_range(last).end + 1))
            }
            _ => Err((
                format!("`{path}` has no lines `{part}`"),
                Some(format!("it has {}", crate::text::count(count, "line"))),
            )),
        };
    }
    let marks = || lines(text).filter_map(|(at, line)| Some((section_mark(line)?, at..at + line.len() + 1)));
    let Some((_, start)) = marks().find(|(mark, _)| *mark == ("start", part)) else {
        let names = marks().filter(|((edge, _), _)| *edge == "start").map(|((_, name), _)| name);
        return Err((format!("`{path}` has no section `{part}`"), suggest::hint(part, names)));
    };
    let end = marks().find(|(mark, line)| *mark == ("end", part) && line.start >= start.end);
    Ok(file.span(start.end..end.map_or(text.len(), |(_, line)| line.start)))
}

/// What lies between two marks, which are left out.
pub(super) fn between(file: &Arc<Source>, start: Option<&str>, end: Option<&str>) -> Part {
    let text = file.text();
    let find = |mark: &str, from: usize| {
        text[from..].find(mark).map(|at| from + at).ok_or_else(|| (format!("`{}` has no `{mark}`", file.path()), None))
    };
    let from = start.map_or(Ok(0), |mark| find(mark, 0).map(|at| at + mark.len()))?;
    Ok(file.span(from..end.map_or(Ok(text.len()), |mark| find(mark, from))?))
}

/// The text without the indentation that all its lines share.
pub(super) fn dedented(text: Mapped) -> Mapped {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let shared = text.text().lines().filter(|line| !line.trim().is_empty()).map(indent).min().unwrap_or(0);
    let mut out = Mapped::empty(text.span(0..0));
    for (start, line) in lines(text.text()) {
        out.push_slice(&text, start + shared.min(indent(line))..text.text().len().min(start + line.len() + 1));
    }
    out
}

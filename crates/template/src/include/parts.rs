//! The part of a file that an include takes: lines, or a named section.

use std::cell::OnceCell;
use std::ops::Range;
use std::sync::Arc;

use base::mapped::{Mapped, lines};
use base::source::{Source, Span};
use base::suggest;
use indexmap::IndexMap;

use super::snippets::section_mark;

/// A message and its help.
type Fault = (String, Option<String>);

/// A file that a page includes. It is read and searched once, however many of its parts are taken.
pub(super) struct Included {
    source: Arc<Source>,
    sections: OnceCell<IndexMap<String, Range<usize>>>,
}

impl Included {
    pub(super) fn new(source: Arc<Source>) -> Self {
        Self { source, sections: OnceCell::new() }
    }

    pub(super) fn whole(&self) -> Span {
        self.source.whole()
    }

    /// The part that follows the colon: `name`, or ranges of lines with commas between.
    pub(super) fn select(&self, part: &str, clamps_lines: bool) -> Result<Vec<Span>, Fault> {
        if part.is_empty() {
            return Ok(vec![self.whole()]);
        }
        if part.starts_with(|c: char| c.is_ascii_digit() || ":-".contains(c)) {
            return part.split(',').map(|range| self.lines(range, clamps_lines)).collect();
        }
        let sections = self.sections.get_or_init(|| sections(self.source.text()));
        sections.get(part).map(|range| vec![self.source.span(range.clone())]).ok_or_else(|| {
            let message = format!("`{}` has no section `{part}`", self.source.path());
            (message, suggest::hint(part, sections.keys().map(String::as_str)))
        })
    }

    /// `first`, `first:last` or `:last`. The last line is also `-1`.
    fn lines(&self, part: &str, clamps: bool) -> Result<Span, Fault> {
        let file = &self.source;
        let end = file.position(file.text().len());
        let count = end.line - usize::from(end.column == 1);
        let (first, last) = part.split_once(':').unwrap_or((part, ""));
        let number = |digits: &str, default| match digits.strip_prefix('-') {
            Some(back) => (count + 1).checked_sub(back.parse().ok()?),
            None if digits.is_empty() => Some(default),
            None => digits.parse().ok(),
        };
        let range = number(first, 1).zip(number(last, count));
        match range.map(|(first, last)| if clamps { (first.max(1), last.min(count)) } else { (first, last) }) {
            Some((first, last)) if 1 <= first && first <= last && last <= count => {
                Ok(file.span(file.line_range(first).start..file.line_range(last).end + 1))
            }
            _ => Err((
                format!("`{}` has no lines `{part}`", file.path()),
                Some(format!("it has {}", base::text::count(count, "line"))),
            )),
        }
    }
}

/// What lies between each name's first start mark and the next end mark, or the end of the text.
fn sections(text: &str) -> IndexMap<String, Range<usize>> {
    let mut sections = IndexMap::<String, Range<usize>>::new();
    for (at, line) in lines(text) {
        match section_mark(line) {
            Some(("start", name)) => _ = sections.entry(name.to_owned()).or_insert(at + line.len() + 1..text.len()),
            Some((_, name)) => sections.get_mut(name).into_iter().for_each(|open| open.end = open.end.min(at)),
            None => {}
        }
    }
    sections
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

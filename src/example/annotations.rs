//! Material's annotation marks, which are no part of an example: `# (1)!`, or a bare `(1)`, at the end of a line.

use crate::mapped::{Mapped, lines};

/// The text without its marks.
pub(super) fn removed(code: &Mapped) -> Mapped {
    let mut marks =
        lines(code.text()).filter_map(|(at, line)| Some(at + annotation(line)?..at + line.len())).peekable();
    if marks.peek().is_none() {
        return code.clone();
    }
    let (mut kept, mut from) = (code.slice(0..0), 0);
    for mark in marks {
        kept.push_slice(code, from..mark.start);
        from = mark.end;
    }
    kept.push_slice(code, from..code.text().len());
    kept
}

/// Where the annotation mark that ends a line starts, with the space before it.
fn annotation(line: &str) -> Option<usize> {
    let number = line.trim_end().trim_end_matches('!').strip_suffix(')')?;
    let before = number.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('(')?;
    let code = before.trim_end().strip_suffix('#').unwrap_or(before);
    let stands_apart = code.is_empty() || code.ends_with([' ', '\t']);
    (matches!(number.len() - before.len(), 2 | 3) && stands_apart).then(|| code.trim_end().len())
}

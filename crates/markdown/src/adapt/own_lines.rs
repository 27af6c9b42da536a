//! What stands on lines of its own in every dialect, and CommonMark misreads: abbreviations, display maths and `:icon:`.

use base::mapped::{Mapped, lines};
use base::text::has;

use super::Edits;
use crate::containers::columns;
use crate::{Abbreviations, Node, Prepared, continuation, line_prefix, skim};

/// How far the end of display maths is looked for.
pub(super) const MAX_FORMULA_LINES: usize = 200;

pub(super) fn respell(text: &Mapped, has_maths: bool, abbreviations: &mut Abbreviations) -> Edits {
    let (source, mut edits) = (text.text(), Edits::default());
    let may_have_any = has(source, "*[") || has_maths || may_have_icon(source);
    let contents = lines(if may_have_any { source } else { "" }).map(|(start, line)| {
        let prefix = line_prefix(line);
        (start + prefix.len(), prefix, &line[prefix.len()..])
    });
    let is_candidate = |content: &str| {
        content.starts_with("*[") || starts_with_icon(content) || (has_maths && formula_closer(content).is_some())
    };
    let mut candidates = contents.filter(|(_, _, content)| is_candidate(content)).peekable();
    if candidates.peek().is_none() {
        return edits;
    }
    let prepared = Prepared::new(text);
    let items = skim(&prepared);
    let (code, html) = (crate::Code::among(&items), items.iter().filter(|item| matches!(item.node, Node::Html(_))));
    let mut html = html.map(|item| &item.range).peekable();
    let mut done = 0;
    for (at, prefix, content) in candidates {
        while html.next_if(|range| range.end <= at).is_some() {}
        if at < done || code.holds(at) || html.peek().is_some_and(|range| range.contains(&at)) {
            continue;
        }
        if abbreviations.define(content) {
            edits.replace(at..at + content.len(), "");
        } else if starts_with_icon(content) {
            // pulldown-cmark takes `:word` for a definition.
            edits.insert(at, "\\");
        } else if let Some(end) = fence_formula(source, at, &continuation(prefix), &mut edits) {
            done = end;
        }
    }
    edits
}

fn may_have_icon(source: &str) -> bool {
    let starts_line =
        |at: usize| source[..at].trim_end_matches([' ', '\t']).bytes().last().is_none_or(|b| b"\n>-*+.".contains(&b));
    memchr::memchr_iter(b':', source.as_bytes()).any(|at| starts_with_icon(&source[at..]) && starts_line(at))
}

/// Whether a line starts with something like `:rocket:`.
fn starts_with_icon(line: &str) -> bool {
    line.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

/// What ends the display maths that this line starts and does not end.
pub(super) fn formula_closer(line: &str) -> Option<String> {
    let closer = match line.get(..2)? {
        "$$" => "$$".to_owned(),
        "\\[" => "\\]".to_owned(),
        _ => format!("\\end{{{}}}", line.strip_prefix("\\begin{")?.split_once('}')?.0),
    };
    (!line[2..].contains(&closer)).then_some(closer)
}

/// Makes a `math` fence of display maths, so that a line which starts with `-` starts no list. Gives its end.
fn fence_formula(source: &str, at: usize, margin: &str, edits: &mut Edits) -> Option<usize> {
    let mut paragraph = lines(&source[at..]).take_while(|(_, line)| !line.trim().is_empty()).take(MAX_FORMULA_LINES);
    let closer = formula_closer(paragraph.next()?.1)?;
    let indent = |line: &str| columns(&line[..line.len() - line.trim_start_matches([' ', '\t', '>']).len()]);
    let mut inside = paragraph.take_while(|(_, line)| indent(line) >= columns(margin));
    let (start, last) = inside.find(|(_, line)| line.trim_end().ends_with(&closer))?;
    // An environment's own words are part of the formula.
    let marks = if closer.starts_with("\\end") { 0 } else { closer.len() };
    let end = at + start + last.len();
    edits.replace(at..at + marks, format!("```math\n{margin}"));
    edits.replace(at + start + last.trim_end().len() - marks..end, format!("\n{margin}```"));
    Some(end)
}

//! Markdown that parses, but probably not as its author meant.

use std::ops::Range;

use base::diagnostic::{Diagnostic, Severity};
use base::mapped::{Mapped, line_around};
use base::rules::link::UNDEFINED_REFERENCE;
use base::rules::markup::{ADMONITION_TYPE, CONTAINER, TABLE_ROW, UNCLOSED_FENCE};
use base::source::Span;
use base::suggest;
use pulldown_cmark::{BrokenLink, Event, LinkType, Tag, TagEnd};

use super::containers::Opener;
use super::{ContainerKind, Flavour, Item, Node};

pub(super) const ADMONITION_TYPES: &[&str] = &[
    "note",
    "abstract",
    "summary",
    "tldr",
    "info",
    "todo",
    "tip",
    "hint",
    "important",
    "success",
    "check",
    "done",
    "question",
    "help",
    "faq",
    "warning",
    "caution",
    "attention",
    "failure",
    "fail",
    "missing",
    "danger",
    "error",
    "bug",
    "example",
    "quote",
    "cite",
    "seealso",
];

/// Real words that lie one slip away from a known type.
const OTHER_WORDS: &[&str] =
    &["node", "none", "site", "quota", "top", "zip", "pip", "wip", "mail", "code", "sample", "import"];

pub(super) fn check(items: &[Item<'_>], text: &Mapped, flavour: Flavour, diagnostics: &mut Vec<Diagnostic>) {
    for (index, pair) in items.windows(2).enumerate() {
        let (Node::Markdown(event), Node::Markdown(next)) = (&pair[0].node, &pair[1].node) else { continue };
        let problem = match (event, next) {
            (Event::Start(Tag::Paragraph) | Event::SoftBreak, Event::Text(_)) => {
                stray_opener(pair[1].range.start, text)
            }
            (Event::End(TagEnd::TableCell), Event::End(TagEnd::TableRow)) => {
                lost_cells(&pair[0], &pair[1], text, flavour)
                    .or_else(|| split_row(&pair[1], items.get(index + 2)?, text))
            }
            _ => None,
        };
        diagnostics.extend(problem);
    }
}

/// A line that starts like a container and is published as text.
fn stray_opener(start: usize, text: &Mapped) -> Option<Diagnostic> {
    let rest = &text.text()[start..];
    let form = match rest.get(..4)? {
        "!!! " => "!!! note \"Title\"",
        "??? " | "???+" => "??? tip \"Title\"",
        "=== " if rest[4..].starts_with(['"', '\'', '“']) => "=== \"Title\"",
        _ => return None,
    };
    let line = start..line_around(text.text(), start).end;
    let problem = Diagnostic::new(&CONTAINER, text.span(line.clone()), "this line would be published as typed");
    let is_decoration = text.text()[line].trim_end().ends_with(&rest[..3]);
    (!is_decoration).then(|| problem.help(format!("write `{form}`, in line with the text round it")))
}

/// In another tool's dialect the page is no worse than that tool made it, so there this only warns.
fn lost_cells(cell: &Item<'_>, row: &Item<'_>, text: &Mapped, flavour: Flavour) -> Option<Diagnostic> {
    let rest = text.text().get(cell.range.end..row.range.end)?.trim_start_matches([' ', '\t', '|']);
    let lost = rest.trim_end_matches([' ', '\t', '|', '\n']);
    let start = row.range.end - rest.len();
    (!lost.is_empty()).then(|| {
        let mut problem = Diagnostic::new(
            &TABLE_ROW,
            text.span(start..start + lost.len()),
            "this row has more cells than the header",
        );
        if flavour == Flavour::CommonMark {
            problem.severity = Severity::Error;
        }
        problem.help("the extra text would be lost; write a `|` inside a cell as `\\|`, in code too")
    })
}

fn split_row(row: &Item<'_>, next: &Item<'_>, text: &Mapped) -> Option<Diagnostic> {
    let (first, second) = (text.text()[row.range.clone()].trim(), text.text()[next.range.clone()].trim());
    let is_split = matches!(next.node, Node::Markdown(Event::Start(Tag::TableRow)))
        && (first.starts_with('|') && !first.ends_with('|'))
        && (!second.starts_with('|') && second.ends_with('|'));
    is_split.then(|| {
        Diagnostic::new(
            &TABLE_ROW,
            text.span(next.range.clone()),
            "this line continues the row above, but becomes its own",
        )
        .help("keep a row on one line; `<br>` breaks a line inside a cell")
    })
}

/// A code fence whose opening line is at `span`.
pub(super) fn unclosed_fence(span: Span, fence: &str) -> Diagnostic {
    Diagnostic::new(&UNCLOSED_FENCE, span, "this code fence is never closed")
        .help(format!("close it with {fence}, and indent every line as far as the fence"))
}

/// Faults of an opening line whose container covers `range`.
pub(super) fn container(opener: &Opener, range: &Range<usize>, text: &Mapped) -> Option<Diagnostic> {
    let span = || text.span(opener.range.clone());
    let source = text.text();
    let body = source.get(opener.range.end..range.end).unwrap_or_default();
    if body.trim_matches(|c: char| c.is_whitespace() || c == '>').is_empty() {
        let column = opener.range.start - line_around(source, opener.range.start).start;
        let next = source[opener.range.end..].lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        // A title alone is a common way to write a short note, and so is `!!! todo` at the end of a section.
        let ends_section = next.is_empty() || next.trim_start().starts_with(['#', '[']);
        let needs_body = opener.container.kind == ContainerKind::Tab || (opener.title.is_none() && !ends_section);
        if needs_body || next.len() - next.trim_start().len() > column {
            let problem = Diagnostic::new(&CONTAINER, span(), "this block is empty");
            return Some(problem.help("indent its content by four spaces"));
        }
    }
    let name = opener.container.classes.first()?.as_str();
    let singular = name.strip_suffix('s').unwrap_or(name);
    if [name, singular].iter().any(|name| ADMONITION_TYPES.contains(name) || OTHER_WORDS.contains(name)) {
        return None;
    }
    let meant = suggest::closest(name, ADMONITION_TYPES.iter().copied())?;
    let problem =
        Diagnostic::new(&ADMONITION_TYPE, span().narrow_to(name), format!("`{name}` looks like a misspelt type"));
    Some(problem.help(format!("did you mean `{meant}`?")))
}

/// Whether this is meant as `[text][label]`. `a[i][j]`, `[1][2]` and a lone `[word]` are ordinary text.
pub(super) fn is_reference(link: &BrokenLink<'_>, text: &str) -> bool {
    let before = text.get(..link.span.start).unwrap_or_default();
    let follows_word = before.ends_with(|c: char| c.is_alphanumeric() || "])_".contains(c));
    let is_label = link.reference.len() > 1 && link.reference.starts_with(char::is_alphabetic);
    matches!(link.link_type, LinkType::Reference | LinkType::Collapsed) && !follows_word && is_label
}

/// `[text][label]` with no definition.
pub(super) fn undefined_reference(link: &BrokenLink<'_>, text: &Mapped) -> Diagnostic {
    let label = &link.reference;
    Diagnostic::new(
        &UNDEFINED_REFERENCE,
        text.span(link.span.clone()),
        format!("the link label `{label}` is not defined"),
    )
    .help(format!("add a line `[{label}]: ADDRESS` to this page"))
}

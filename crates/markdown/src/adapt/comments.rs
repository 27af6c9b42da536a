//! Takes the words out of a page's comments before it is parsed, so that nothing that is made from the page holds them.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, lines};
use base::rules::markup::UNCLOSED_COMMENT;
use base::text::{EMPTY_COMMENT, has};
use memchr::memmem;
use pulldown_cmark::{Event, Tag};
use rustc_hash::FxHashSet;

use super::Edits;
use crate::{DIRECTIVE_MARKER, Item, Node, Prepared, html, line_prefix};

/// Empties each `<!-- … -->` but gresbook's own, and drops each `[//]: # (…)`. `offsets` move with the text.
pub fn empty_comments(text: &mut Mapped, offsets: &mut [usize], diagnostics: &mut Vec<Diagnostic>) {
    let source = text.text();
    let is_authors = |at: usize| !source[at..].starts_with(DIRECTIVE_MARKER);
    if !memmem::find_iter(source.as_bytes(), "<!--").any(is_authors) && !has(source, "]: #") && !has(source, "]: <>") {
        return;
    }
    let prepared = Prepared::new(text);
    let items = crate::skim(&prepared);
    let code = crate::Code::among(&items);
    // A comment also ends a list or a paragraph, so an empty one keeps its place.
    let html = html_comments(&items, text, &code, diagnostics).into_iter().map(|range| (range, EMPTY_COMMENT));
    let mut comments = Vec::from_iter(html.chain(link_comments(&items, source, &code).map(|range| (range, ""))));
    comments.sort_by_key(|(range, _)| range.start);
    comments.dedup_by(|(next, _), (earlier, _)| next.start < earlier.end);
    let mut edits = Edits::default();
    comments.into_iter().for_each(|(range, rest)| edits.replace(range, rest));
    edits.apply(text, offsets);
}

/// CommonMark gives up on a comment at a blank line, unless it began a block. Its author still means it to run to `-->`.
fn html_comments(
    items: &[Item<'_>],
    text: &Mapped,
    code: &crate::Code,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<Range<usize>> {
    let source = text.text();
    let closers: Vec<usize> = source.match_indices("-->").map(|(at, _)| at).filter(|at| !code.holds(*at)).collect();
    let end_after =
        |start: usize| closers.get(closers.partition_point(|at| *at < start + "<!".len())).map(|at| at + "-->".len());
    let mut comments = Vec::new();
    for Item { node, range, .. } in items {
        let own = &source[range.clone()];
        match node {
            Node::Html(_) => {
                for inner in html::comments(own).into_iter().filter(|inner| own[inner.clone()] != *DIRECTIVE_MARKER) {
                    let start = range.start + inner.start;
                    let end = if own[inner.clone()].ends_with("-->") {
                        Some(range.start + inner.end)
                    } else {
                        end_after(start)
                    };
                    if end.is_none() {
                        let problem = Diagnostic::new(
                            &UNCLOSED_COMMENT,
                            text.span(start..start + 4),
                            "this comment is never closed",
                        );
                        diagnostics.push(problem.help("end it with `-->`; the text after it is not published"));
                    }
                    comments.push(start..end.unwrap_or(range.start + own.trim_end().len()));
                }
            }
            Node::Markdown(Event::Text(_)) => {
                let starts = own.match_indices("<!--").map(|(at, _)| range.start + at);
                let unescaped = starts.filter(|start| !source[..*start].ends_with('\\'));
                comments.extend(unescaped.filter_map(|start| Some(start..end_after(start)?)));
            }
            _ => {}
        }
    }
    comments
}

/// Definitions of links that lead nowhere and that nothing uses, whose titles are the comments.
fn link_comments<'a>(
    items: &'a [Item<'_>],
    source: &'a str,
    code: &'a crate::Code,
) -> impl Iterator<Item = Range<usize>> + 'a {
    let label = |item: &Item<'_>| match &item.node {
        Node::Markdown(Event::Start(Tag::Link { id, .. })) if !id.is_empty() => Some(id.to_lowercase()),
        _ => None,
    };
    let used: FxHashSet<String> = items.iter().filter_map(label).collect();
    lines(source).filter_map(move |(at, line)| {
        let start = at + line_prefix(line).len();
        let (label, rest) = source[start..at + line.len()].strip_prefix('[')?.split_once("]: ")?;
        let title = rest.strip_prefix('#').or(rest.strip_prefix("<>"))?;
        let is_comment = (title.is_empty() || title.starts_with(' ')) && !label.starts_with('^');
        (is_comment && !code.holds(start) && !used.contains(&label.to_lowercase()))
            .then(|| start..title_end(source, at + line.len() - title.trim_start().len()))
    })
}

/// A title may run on over a few lines, up to a blank one.
fn title_end(source: &str, start: usize) -> usize {
    const MAX_LINES: usize = 100;
    let closer = source[start..].chars().next().and_then(|opener| match opener {
        '(' => Some(')'),
        '"' | '\'' => Some(opener),
        _ => None,
    });
    let mut own = lines(&source[start..]).take(MAX_LINES).take_while(|(_, line)| !line.trim().is_empty()).peekable();
    let first = own.peek().copied();
    let last = closer.and_then(|closer| own.find(|(_, line)| line.trim_end().ends_with(closer)));
    last.or(first).map_or(start, |(at, line)| start + at + line.len())
}

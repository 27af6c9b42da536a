//! A page as Markdown again, with its includes, values and directives written out and gresbook's marks taken off.
//!
//! Links stay as the author wrote them, so they hold wherever the files keep their places.

use std::ops::Range;

use base::mapped::{Mapped, lines};
use markdown::{CodeBlock, DIRECTIVE_MARKER, Document, Node, continuation, html, line_prefix};
use rustc_hash::FxHashSet;

/// A page's text, and where each of its directives left its marker in it.
#[derive(Clone, Copy)]
pub struct Marked<'a> {
    /// The text.
    pub text: &'a Mapped,
    /// In the order of the calls.
    pub markers: &'a [usize],
}

/// What takes the place of a stretch of the text.
enum Replacement {
    Text(String),
    Block(String),
}

type Edit = (Range<usize>, Replacement);

/// The copy that is published beside the page, which has no comments. `markers` are those of the document's own text.
pub fn markdown_copy(document: &Document<'_>, markers: &[usize]) -> String {
    let (text, mut edits) = (document.text.text(), edits(document, markers, Marked { text: document.text, markers }));
    for item in &document.items {
        let comments = match item.node {
            Node::Html(_) | Node::Marks(_) => html::comments(&text[item.range.clone()]),
            _ => continue,
        };
        let placed = comments.into_iter().map(|range| item.range.start + range.start..item.range.start + range.end);
        edits.extend(placed.map(|range| (range, Replacement::Text(String::new()))));
    }
    apply(text, edits)
}

/// The page for another generator, in its own dialect: `written` is its text before that was respelt for our parser.
pub fn markdown_source(document: &Document<'_>, markers: &[usize], written: Marked<'_>) -> String {
    apply(written.text.text(), edits(document, markers, written))
}

/// The changes to `page` that write the document's directives out, and take the marks off its fences.
fn edits(document: &Document<'_>, parsed_markers: &[usize], page: Marked<'_>) -> Vec<Edit> {
    let (mut edits, mut marked_fences) = (Vec::new(), FxHashSet::default());
    for item in &document.items {
        let call = parsed_markers.partition_point(|marker| *marker < item.range.start);
        let is_call = parsed_markers.get(call).is_some_and(|marker| item.range.contains(marker));
        let block = match &item.node {
            Node::Table(table) => table.to_markdown(),
            Node::Form(form) => form.to_markdown(),
            Node::Code(block) if is_call => fenced(block),
            Node::Html(html) if is_call && html.text() == crate::news::MARK => html.text().to_owned(),
            Node::Directive(_) => String::new(),
            Node::Code(block) if block.fenced && !block.marks.0.is_empty() => {
                marked_fences.insert((block.span.path(), block.span.range().end));
                continue;
            }
            _ => continue,
        };
        let marker = page.markers.get(call).map(|start| *start..start + DIRECTIVE_MARKER.len());
        edits.extend(marker.map(|marker| (marker, Replacement::Block(block))));
    }
    // The two texts differ, so a fence is known by its place in the author's file.
    for (start, line) in lines(if marked_fences.is_empty() { "" } else { page.text.text() }) {
        let end = start + line.len();
        let opening = &line[line_prefix(line).len()..];
        let Some(fence) = markdown::opening_fence(opening) else { continue };
        let (info, span) = (&opening[fence.len()..], page.text.span(end - opening.len()..end));
        if marked_fences.contains(&(span.path(), span.range().end)) {
            edits.push((end - info.len()..end, Replacement::Text(markdown::without_own_marks(info))));
        }
    }
    edits
}

fn apply(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start);
    let (mut out, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, replacement) in edits {
        let Some(before) = text.get(copied..range.start) else { continue };
        out.push_str(before);
        copied = range.end;
        match replacement {
            Replacement::Text(new) => out.push_str(&new),
            Replacement::Block(block) => {
                push_block(&mut out, &block);
                // The line's own end follows; one blank line after the block is enough.
                if text[copied..].starts_with("\n\n") || text[copied..].trim_start().is_empty() {
                    out.truncate(out.trim_end().len());
                }
            }
        }
    }
    out + &text[copied..]
}

/// Writes a block where the last line stops, inside the same lists and quotations, with a blank line on each side.
fn push_block(out: &mut String, block: &str) {
    let line_start = out.rfind('\n').map_or(0, |at| at + 1);
    let indent = continuation(&out[line_start..]);
    let blank = format!("{}\n", indent.trim_end());
    if out[line_start..] == indent && line_start > 0 && !out[..line_start].ends_with("\n\n") {
        out.insert_str(line_start, &blank);
    }
    for line in block.lines() {
        out.extend([line, "\n", &indent]);
    }
    out.truncate(out.trim_end_matches([' ', '\t']).len());
}

fn fenced(block: &CodeBlock) -> String {
    let code = block.code.text();
    let longest_run = code.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let title = block.marks.value("title").map(|title| format!(" {}", markdown::title_mark(title))).unwrap_or_default();
    format!("{fence}{}{title}\n{}\n{fence}", block.language, code.trim_end_matches('\n'))
}

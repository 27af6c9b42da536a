//! Which parts of a page are code or raw HTML, found with the page's own parser before its tags are worked out.

use std::ops::Range;

use base::mapped::{Mapped, line_around, lines};
use markdown::{Node, Prepared};
use pulldown_cmark::Event;

/// What kind of text a tag stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Place {
    /// Markdown.
    Prose,
    /// Raw HTML.
    Html,
    /// Raw HTML with an element whose content may be read as Markdown.
    MarkdownInHtml,
    /// Alone between `<` and `>`, which make a link of an address.
    Address,
    /// A code block marked `template`.
    Template,
    /// Any other code, where nothing is a tag.
    Code,
    /// An HTML comment, where nothing is a tag.
    Comment,
}

/// The stretches that are not prose, in order and apart.
pub(crate) struct Regions(Vec<(Range<usize>, Place)>);

impl Regions {
    pub(crate) fn find(text: &Mapped) -> Self {
        let source = text.text();
        let mask = hide_tags(source);
        let prepared = Prepared::masked(text, &mask);
        let mut regions = Vec::new();
        for item in markdown::skim(&prepared) {
            match item.node {
                Node::Code(block) if block.marks.has("template") => regions.push((item.range, Place::Template)),
                Node::Code(block) if !block.fenced => regions.push((with_statements(source, item.range), Place::Code)),
                Node::Code(_) | Node::Markdown(Event::Code(_)) => regions.push((item.range, Place::Code)),
                Node::Marks(_) => regions.push((item.range, Place::Comment)),
                Node::Html(_) => split_comments(source, item.range, &mut regions),
                _ => {}
            }
        }
        Self(regions)
    }

    pub(crate) fn at(&self, offset: usize) -> Place {
        let before = self.0.partition_point(|(range, _)| range.start <= offset);
        self.0[..before].last().filter(|(range, _)| offset < range.end).map_or(Place::Prose, |(_, place)| *place)
    }
}

/// A copy in which tags cannot disturb the Markdown: lines of statements are blank, and other tags are plain letters.
fn hide_tags(text: &str) -> String {
    let mut mask = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        let filler = if is_statements(line) { ' ' } else { 'x' };
        let mut rest = line;
        while let Some(tag) = next_tag(rest) {
            mask.push_str(&rest[..tag.start]);
            // Backticks stay, since what looks like a tag may be two pieces of code.
            mask.extend(rest[tag.clone()].bytes().map(|byte| if byte == b'`' && filler == 'x' { '`' } else { filler }));
            rest = &rest[tag.end..];
        }
        mask.push_str(rest);
    }
    mask
}

fn next_tag(line: &str) -> Option<Range<usize>> {
    let (start, closer) = line.match_indices('{').find_map(|(at, _)| match line.as_bytes()[at + 1..] {
        [b'{', ..] => Some((at, "}}")),
        [b'%', ..] => Some((at, "%}")),
        [b'#', b' ' | b'-', ..] => Some((at, "#}")),
        _ => None,
    })?;
    Some(start..start + 2 + line[start + 2..].find(closer)? + 2)
}

/// Whether a line holds statements or comments and nothing else.
fn is_statements(line: &str) -> bool {
    let mut rest = line.trim_start_matches([' ', '\t', '>']).trim_end();
    while let Some(tag) = next_tag(rest).filter(|tag| tag.start == 0 && !rest.starts_with("{{")) {
        rest = rest[tag.end..].trim_start();
        if rest.is_empty() {
            return true;
        }
    }
    false
}

/// Widens an indented code block over the equally indented statement lines that touch it, which the mask had blanked.
fn with_statements(text: &str, mut range: Range<usize>) -> Range<usize> {
    let indent = &text[line_around(text, range.start).start..range.start];
    let belongs = |line: &str| line.starts_with(indent) && is_statements(line);
    for line in text[..range.start - indent.len()].lines().rev().take_while(|line| belongs(line)) {
        range.start -= line.len() + 1;
    }
    let after = lines(&text[range.end..]).take_while(|(_, line)| belongs(line)).last();
    range.start..range.end + after.map_or(0, |(at, line)| at + line.len())
}

fn split_comments(text: &str, mut range: Range<usize>, regions: &mut Vec<(Range<usize>, Place)>) {
    let html = if text[range.clone()].contains(" markdown") { Place::MarkdownInHtml } else { Place::Html };
    while let Some(start) = text[range.clone()].find("<!--").map(|at| range.start + at) {
        let end = text[start..range.end].find("-->").map_or(range.end, |at| start + at + 3);
        regions.extend([(range.start..start, html), (start..end, Place::Comment)]);
        range.start = end;
    }
    regions.push((range, html));
}

//! Lays a tree of blocks out as CommonMark. Only the space between the author's words changes, so each keeps its place.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, lines};
use rustc_hash::FxHashMap;

use super::blocks::{Block, Shape};
use super::line::{Kind, Line, Marker};
use super::spans::{self, Spans};
use super::{lists, tables};
use crate::adapt::Edits;
use crate::code::{closes, opening_fence};
use crate::containers::next_column;
use crate::elements::TEXT_MARKER;
use crate::lints;
use crate::tags::{Tag, starts_block, verbatim_until};

/// Indented by this, a line is code, or else carries on its paragraph whatever it starts with.
const INDENT: &str = "    ";

struct Writer<'a> {
    text: &'a Mapped,
    source: &'a str,
    spans: &'a Spans<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
    edits: Edits,
    /// Where the source is laid out up to.
    done: usize,
    /// What starts each line in the open containers.
    margin: String,
    /// What goes before the next block if that stays on the present line, after a marker.
    joint: Option<&'static str>,
    /// The latest definition of each link, by its label.
    links: FxHashMap<String, Range<usize>>,
}

pub(super) fn as_commonmark(
    text: &Mapped,
    blocks: &[Block<'_>],
    spans: &Spans<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Edits {
    let (source, edits, margin, links) = (text.text(), Edits::default(), String::new(), FxHashMap::default());
    let mut writer = Writer { text, source, spans, diagnostics, edits, done: 0, margin, joint: Some(""), links };
    writer.blocks(blocks);
    writer.join(source.len(), "\n");
    writer.edits
}

impl Writer<'_> {
    fn blocks(&mut self, blocks: &[Block<'_>]) {
        let mut above: Option<&Block<'_>> = None;
        for block in blocks {
            // A body that is indented too little stays so, for the parser to report.
            let is_near_miss = above.is_some_and(|above| {
                matches!(&above.shape, Shape::Nested(Marker::Container, body) if body.is_empty())
                    && block.first.indent > above.first.indent
            });
            let is_apart = block.first.follows_blank || above.is_some_and(|above| needs_blank_line(above, block));
            let has_term = above
                .is_some_and(|above| matches!(above.shape, Shape::Paragraph(_) | Shape::Nested(Marker::Definition, _)));
            if matches!(block.shape, Shape::Nested(Marker::Definition, _)) && !has_term {
                // CommonMark has no definition without a term. One tag alone would be raw HTML.
                self.start_line(self.done, true, &TEXT_MARKER.repeat(2));
            }
            self.within(if is_near_miss { " " } else { "" }, |writer| writer.block(block, is_apart));
            above = Some(block);
        }
    }

    fn within(&mut self, indent: &str, write: impl FnOnce(&mut Self)) {
        self.margin.push_str(indent);
        write(self);
        self.margin.truncate(self.margin.len() - indent.len());
    }

    fn block(&mut self, Block { first, shape }: &Block<'_>, is_apart: bool) {
        match shape {
            Shape::Paragraph(lines) => self.paragraph(lines, is_apart),
            Shape::Table(rows) => self.table(rows, is_apart),
            Shape::Heading { level, title, end } => {
                self.start_line(title.at, is_apart, &format!("{} ", "#".repeat(*level)));
                self.words(title, false);
                self.join(*end, "");
            }
            // After a bullet, `---` would make a rule of the whole line.
            Shape::Rule if self.joint.is_some() => self.start_line(first.end, is_apart, "___"),
            Shape::Rule => self.keep(first, is_apart, ""),
            Shape::Definition { title } => {
                // The last definition of a link wins, and in CommonMark the first.
                let label = first.defined_link().map(str::to_lowercase);
                let earlier = label.and_then(|label| self.links.insert(label, first.at..first.end));
                earlier.into_iter().for_each(|earlier| self.edits.replace(earlier, ""));
                self.keep(first, is_apart, "");
                title.iter().for_each(|title| self.keep(title, false, " "));
            }
            Shape::Code { margin, end } => {
                self.keep(first, is_apart, &" ".repeat(INDENT.len() + first.column.saturating_sub(*margin)));
                self.within(INDENT, |writer| writer.verbatim(first, *end, *margin));
            }
            Shape::Gathered => self.gathered(first, is_apart),
            Shape::Nested(marker, children) => {
                self.keep(first, is_apart, "");
                // Only text can follow a footnote's marker on its line.
                let is_beside = |child: &Block<'_>| {
                    matches!(child.shape, Shape::Paragraph(_)) && !self.source[first.end..child.first.at].contains('\n')
                };
                let starts_below = *marker == Marker::Container
                    || (*marker == Marker::Footnote && !children.first().is_some_and(is_beside));
                self.joint = (!starts_below).then_some(" ");
                let indent = match marker {
                    Marker::Item | Marker::Definition => &" ".repeat(first.content.len() + 1),
                    Marker::Footnote | Marker::Container => INDENT,
                    Marker::Quote => "> ",
                };
                self.within(indent, |writer| writer.blocks(children));
                self.joint = None;
            }
        }
    }

    fn paragraph(&mut self, lines: &[Line<'_>], is_apart: bool) {
        for (index, line) in lines.iter().enumerate() {
            let guard = match index {
                0 if would_start_block(line.content) => TEXT_MARKER,
                1.. if may_be_markup(line.content) => INDENT,
                _ => "",
            };
            if index > 0 && spans::is_wrapped_address(lines[index - 1].content, line.content) {
                self.done = lines[index - 1].at + lines[index - 1].content.trim_end().len();
                self.join(line.at, "");
            } else {
                self.start_line(line.at, is_apart && index == 0, guard);
            }
            self.words(line, false);
        }
        let end = self.done;
        let unclosed = lines.iter().find_map(|line| Some((line, opening_fence(line.content)?)));
        if let Some((line, fence)) =
            unclosed.filter(|(_, fence)| self.source[lines[0].at..end].matches(fence).count() % 2 == 1)
        {
            self.diagnostics.push(lints::unclosed_fence(self.text.span(line.at..line.end), fence));
        }
    }

    fn table(&mut self, rows: &[Line<'_>], is_apart: bool) {
        for (index, row) in rows.iter().enumerate() {
            if let Some(rule) = (index == 1).then(|| tables::respelt_rule(row.content)).flatten() {
                self.start_line(row.end, false, &rule);
                continue;
            }
            let needs_border = !row.content.starts_with('|') && may_be_markup(row.content);
            self.start_line(row.at, is_apart && index == 0, if needs_border { "|" } else { "" });
            self.words(row, true);
        }
    }

    fn gathered(&mut self, first: &Line<'_>, is_apart: bool) {
        match first.kind {
            Kind::Fence { closer } => self.fence(first, closer, is_apart),
            Kind::Verbatim => {
                self.keep(first, is_apart, "");
                self.verbatim(first, first.end, first.column);
            }
            Kind::Html | Kind::Spans | Kind::Text => {
                let is_markdown = first.kind != Kind::Html;
                let (marker, indent) = if is_markdown { (TEXT_MARKER, INDENT) } else { ("", "") };
                // A blank line would end it.
                for (index, line) in super::line::split(&self.source[first.at..first.end]).iter().enumerate() {
                    let line = Line { at: first.at + line.at, ..*line };
                    self.start_line(line.at, is_apart && index == 0, if index == 0 { marker } else { indent });
                    if is_markdown { self.words(&line, false) } else { self.done += line.content.len() }
                }
            }
        }
    }

    fn fence(&mut self, first: &Line<'_>, closer: usize, is_apart: bool) {
        let fence = opening_fence(first.content).unwrap_or_default();
        let code = &self.source[first.at + first.content.len()..closer];
        // No line of the code may pass for its end.
        let rivals = code.lines().map(|line| line.trim_matches([' ', '\t', '>'])).filter(|line| closes(line, fence));
        let length = rivals.map(|line| line.len() + 1).max().unwrap_or(fence.len());
        self.keep(first, is_apart, &fence[..1].repeat(length - fence.len()));
        if is_code(&first.content[fence.len()..], code) {
            self.edits.insert(first.at + fence.len(), format!("\n{}", self.margin));
        }
        let last_line = code.rsplit('\n').next().unwrap_or_default();
        let is_alone = last_line.trim_matches([' ', '\t', '>']).is_empty();
        self.verbatim(first, if is_alone { closer - last_line.len() - 1 } else { closer }, first.column);
        self.start_line(first.end, false, &fence[..1].repeat(length));
    }

    /// The lines below a block's first, as they are but for `margin` columns of indentation and quotation marks.
    fn verbatim(&mut self, first: &Line<'_>, end: usize, margin: usize) {
        let start = first.at + first.content.len();
        let quotes = self.margin.matches('>').count();
        // An empty last line is a line too.
        let last = self.source[start..end].ends_with('\n').then_some((end - start, ""));
        for (offset, line) in lines(&self.source[start..end]).skip(1).chain(last) {
            let (mut bytes, mut column, mut quotes) = (0, 0, quotes);
            for byte in line.bytes() {
                if column >= margin || !(matches!(byte, b' ' | b'\t') || (byte == b'>' && quotes > 0)) {
                    break;
                }
                (bytes, column, quotes) = (bytes + 1, next_column(column, byte), quotes - usize::from(byte == b'>'));
            }
            let gap = match bytes == line.len() {
                true => format!("\n{}", self.margin.trim_end()),
                false => format!("\n{}{:2$}", self.margin, "", column.saturating_sub(margin)),
            };
            self.join(start + offset + bytes, &gap);
            self.done = start + offset + line.len();
        }
        self.done = end;
    }

    fn words(&mut self, line: &Line<'_>, is_row: bool) {
        self.spans.respell(line.at, line.content, is_row, &mut self.edits);
        self.done = line.at + line.content.len();
    }

    fn keep(&mut self, line: &Line<'_>, is_apart: bool, before: &str) {
        self.start_line(line.at, is_apart, before);
        self.done = line.at + line.content.len();
    }

    /// Ends the present line, and starts the next with `before` and then the source from `at`.
    fn start_line(&mut self, at: usize, is_apart: bool, before: &str) {
        let gap = match self.joint.take() {
            Some(joint) => [joint, before].concat(),
            None if is_apart => ["\n", self.margin.trim_end(), "\n", &self.margin, before].concat(),
            None => ["\n", &self.margin, before].concat(),
        };
        self.join(at, &gap);
    }

    /// Puts `gap` in place of the source up to `at`, changing as little as will do.
    fn join(&mut self, at: usize, gap: &str) {
        let (old, new) = (&self.source.as_bytes()[self.done..at], gap.as_bytes());
        if old != new {
            let is_same = |(old, new): &(&u8, &u8)| old == new && old.is_ascii();
            let tail = old.iter().rev().zip(new.iter().rev()).take_while(is_same).count();
            let head = old[..old.len() - tail].iter().zip(&new[..new.len() - tail]).take_while(is_same).count();
            self.edits.replace(self.done + head..at - tail, &gap[head..gap.len() - tail]);
        }
        self.done = at;
    }
}

/// Whether CommonMark would run the two together. A needless blank line would space out a whole list.
fn needs_blank_line(above: &Block<'_>, block: &Block<'_>) -> bool {
    let is_html = |block: &Block<'_>| matches!(block.first.kind, Kind::Html | Kind::Spans);
    match (&above.shape, &block.shape) {
        _ if is_html(above) || is_html(block) => true,
        (Shape::Heading { .. } | Shape::Rule | Shape::Gathered, _) | (_, Shape::Heading { .. } | Shape::Gathered) => {
            false
        }
        (Shape::Definition { .. }, Shape::Definition { .. }) => false,
        (Shape::Nested(Marker::Item, _), Shape::Nested(Marker::Item, _)) => false,
        (Shape::Paragraph(_), Shape::Nested(Marker::Item, children)) => {
            !lists::may_interrupt(block.first.content, children.first().map_or("", |child| child.first.content))
        }
        (Shape::Paragraph(_) | Shape::Nested(Marker::Definition, _), Shape::Nested(Marker::Definition, _)) => false,
        _ => true,
    }
}

/// Whether what follows an opening fence is its first line of code, which would otherwise be lost.
fn is_code(info: &str, below: &str) -> bool {
    let is_language = info.trim_start().starts_with(|c: char| c.is_alphanumeric() || matches!(c, '{' | '.'));
    let is_all = below.trim_matches([' ', '\t', '\n', '>']).is_empty() && !info.contains(['=', '{']);
    if is_language { is_all && info.trim().contains(' ') } else { !info.trim().is_empty() }
}

/// Whether CommonMark would take a paragraph's first line for code or raw HTML.
fn would_start_block(line: &str) -> bool {
    let is_lone_tag = Tag::read(line).is_some_and(|tag| tag.text.len() == line.trim_end().len());
    let is_element = verbatim_until(line).is_some_and(|closer| closer.starts_with('<'));
    opening_fence(line).is_some() || starts_block(line) || is_lone_tag || is_element
}

fn may_be_markup(line: &str) -> bool {
    line.starts_with(|c: char| c.is_ascii_digit() || "#>-+*=_~`<|:!?".contains(c))
}

//! Lines become a tree of blocks. A container gathers its lines, takes one step of indentation off, and reads them in turn.

use super::line::{Kind, Line, Marker, STEP};
use super::{lists, tables};
use crate::Dialect;
use crate::adapt::own_lines::{MAX_FORMULA_LINES, formula_closer};
use crate::blocks::MAX_DEPTH;
use crate::tags::{Tag, starts_block};

pub(super) struct Block<'a> {
    /// Its first line; of a block that holds others, the marker alone.
    pub(super) first: Line<'a>,
    pub(super) shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Paragraph(Vec<Line<'a>>),
    Table(Vec<Line<'a>>),
    Heading {
        level: usize,
        title: Line<'a>,
        end: usize,
    },
    Rule,
    /// A link's or an abbreviation's. A link's title may have the next line.
    Definition {
        title: Option<Line<'a>>,
    },
    /// Indented code, which has this many columns to its left.
    Code {
        margin: usize,
        end: usize,
    },
    /// What was gathered into one line: see its [`Kind`].
    Gathered,
    Nested(Marker, Vec<Block<'a>>),
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'d> {
    pub(super) dialect: &'d Dialect,
    pub(super) depth: usize,
}

impl Reader<'_> {
    pub(super) fn read<'a>(self, mut lines: &mut [Line<'a>]) -> Vec<Block<'a>> {
        let mut blocks = Vec::new();
        while !lines.is_empty() {
            if lines[0].indent >= STEP && !(lines[0].is_fresh && self.dialect.python.has_indented_code) {
                outdent_run(lines);
            }
            let mut first = lines[0];
            let (mut shape, count) = self.block(lines, !blocks.is_empty());
            lines = &mut lines[count..];
            if let Some(next) = lines.first_mut() {
                next.is_fresh |= ends_cleanly(&first, &shape, next);
            }
            if let (Shape::Nested(..), Some((_, length))) = (&shape, first.marker()) {
                first = first.cut(length);
            }
            if matches!(&shape, Shape::Paragraph(lines) if lines.len() == 1) && is_lone_block_tag(first.content) {
                (first.kind, shape) = (Kind::Html, Shape::Gathered);
            }
            lists::append(&mut blocks, Block { first, shape });
        }
        blocks
    }

    /// The block that these lines start with, and how many of them it takes.
    fn block<'a>(self, lines: &mut [Line<'a>], takes_definition: bool) -> (Shape<'a>, usize) {
        let first = lines[0];
        // The parser refuses what is nested so deep.
        let is_too_deep = self.depth > MAX_DEPTH;
        if first.indent >= STEP || is_too_deep {
            let count = lines.iter().take_while(|line| line.indent >= STEP || is_too_deep).count();
            let margin = (first.column + STEP).saturating_sub(first.indent);
            return (Shape::Code { margin, end: lines[count - 1].end }, count);
        }
        let is_text = first.kind == Kind::Text;
        let marker = first.marker().filter(|(marker, _)| *marker != Marker::Definition || takes_definition || !is_text);
        let heading = |level, title, last: &Line<'_>| Shape::Heading { level, title, end: last.end };
        if let Some(count) = tables::rows(lines).filter(|_| !first.starts_with(Marker::Quote)) {
            (Shape::Table(lines[..count].to_vec()), count)
        } else if let Some((marker, length)) = marker {
            self.nested(marker, length, lines)
        } else if !is_text {
            (Shape::Gathered, 1)
        } else if let Some(hashes) = self.hashes(&first) {
            (heading(hashes, first.after(hashes), &first), 1)
        } else if first.is_rule() {
            (Shape::Rule, 1)
        } else if is_definition(&first) {
            let title = lines.get(1).copied().filter(|next| !next.follows_blank && first.takes_title(next));
            (Shape::Definition { title }, 1 + usize::from(title.is_some()))
        } else if let Some(level) = lines.get(1).and_then(Line::underlines).filter(|_| self.formula(lines).is_none()) {
            (heading(level, first, &lines[1]), 2)
        } else {
            let mut count = self.formula(lines).unwrap_or(1);
            // An element that began before the paragraph also ends after it.
            let closes_outer = |line: &Line<'_>| {
                line.content.starts_with("</") && is_lone_block_tag(line.content) && !starts_block(first.content)
            };
            while count < lines.len() && !self.interrupts(&lines[count..]) && !closes_outer(&lines[count]) {
                count += self.formula(&lines[count..]).unwrap_or(1);
            }
            (Shape::Paragraph(lines[..count].to_vec()), count)
        }
    }

    fn nested<'a>(self, marker: Marker, length: usize, lines: &mut [Line<'a>]) -> (Shape<'a>, usize) {
        let inner = Self { depth: self.depth + 1, ..self };
        let (children, count) = match marker {
            Marker::Container => {
                let count = 1 + lines[1..].iter().take_while(|line| line.indent >= STEP).count();
                let is_recognised = lines[0].indent == 0;
                let body = &mut lines[1..count];
                body.iter_mut().for_each(|line| line.indent -= STEP);
                body.iter_mut().take(1).for_each(|line| line.is_fresh |= is_recognised);
                (inner.read(body), count)
            }
            Marker::Quote => {
                // A blank line does not end it, unless one of GitHub's alerts follows.
                let resumes = |line: &Line<'_>| {
                    line.content.starts_with('>') && line.indent < STEP && !line.after(1).content.starts_with("[!")
                };
                let is_inside = |line: &&Line<'_>| (!line.follows_blank || resumes(line)) && !self.ends_all(line);
                let count = 1 + lines[1..].iter().take_while(is_inside).count();
                (inner.read(&mut unquoted(&lines[..count])), count)
            }
            Marker::Item | Marker::Definition | Marker::Footnote => {
                let count = lists::gather(self, marker, lines);
                lines[0] = Line { indent: 0, ..lines[0].after(length) };
                let start = usize::from(lines[0].content.is_empty());
                let body = &mut lines[start..count];
                body.iter_mut().take(1).for_each(|line| line.is_fresh = true);
                (inner.read(body), count)
            }
        };
        (Shape::Nested(marker, children), count)
    }

    fn hashes(self, line: &Line<'_>) -> Option<usize> {
        line.hashes(self.dialect.python.headings_need_space)
    }

    /// Whether a line ends a list or quotation even with no blank line before it.
    pub(super) fn ends_all(self, line: &Line<'_>) -> bool {
        let is_apart = matches!(line.kind, Kind::Html | Kind::Spans | Kind::Verbatim);
        let starts_own = line.starts_with(Marker::Container) || line.starts_with(Marker::Footnote);
        line.indent < STEP
            && (is_apart || starts_own || line.is_rule() || (line.indent == 0 && self.hashes(line).is_some()))
    }

    /// Whether the first of these lines ends the paragraph above it.
    fn interrupts(self, lines: &[Line<'_>]) -> bool {
        let line = &lines[0];
        let is_block = match line.marker() {
            Some((Marker::Item, length)) => lists::may_interrupt(&line.content[..length], line.after(length).content),
            Some((Marker::Quote, _)) => line.indent < 2 * STEP,
            Some((Marker::Definition, _)) => line.indent < STEP,
            Some((Marker::Container | Marker::Footnote, _)) => true,
            None => {
                self.ends_all(line) || self.hashes(line).is_some() || line.label("[").is_some() || is_definition(line)
            }
        };
        is_block || line.is_fresh || line.kind != Kind::Text || tables::starts(lines)
    }

    /// How many lines the display maths takes that these start with.
    fn formula(self, lines: &[Line<'_>]) -> Option<usize> {
        let closer = self.dialect.maths.then(|| formula_closer(lines[0].content))??;
        let below = lines[1..].iter().take_while(|line| !line.follows_blank && line.kind == Kind::Text);
        Some(below.take(MAX_FORMULA_LINES).position(|line| line.content.trim_end().ends_with(&closer))? + 2)
    }
}

fn is_lone_block_tag(line: &str) -> bool {
    Tag::read(line).is_some_and(|tag| tag.is_block() && tag.text == line.trim_end())
}

fn is_definition(line: &Line<'_>) -> bool {
    line.defined_link().is_some() || line.label("*[").is_some()
}

/// Whether Python-Markdown starts afresh after this block. What it takes for text runs on to a blank line.
fn ends_cleanly(first: &Line<'_>, shape: &Shape<'_>, next: &Line<'_>) -> bool {
    match shape {
        Shape::Heading { .. } | Shape::Nested(Marker::Container, _) => first.indent == 0,
        Shape::Rule | Shape::Definition { .. } | Shape::Code { .. } => true,
        Shape::Nested(Marker::Item, _) => first.is_fresh && next.starts_with(Marker::Item),
        Shape::Gathered => {
            matches!(first.kind, Kind::Html | Kind::Spans) || (first.kind == Kind::Verbatim && first.column < STEP)
        }
        Shape::Paragraph(_) | Shape::Table(_) | Shape::Nested(..) => false,
    }
}

/// Takes off indentation that means nothing, from the first line and those that stand under it.
fn outdent_run(lines: &mut [Line<'_>]) {
    let excess = lines[0].indent / STEP * STEP;
    let below = lines[1..].iter().take_while(|line| line.indent >= excess && !line.follows_blank).count();
    for line in &mut lines[..=below] {
        (line.indent, line.is_hanging) = (line.indent - excess, true);
    }
}

/// A quotation's lines without their marks.
fn unquoted<'a>(lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut follows_blank = true;
    let unquote = |line: &Line<'a>| {
        follows_blank |= line.follows_blank;
        let is_marked = line.content.starts_with('>') && (line.indent < STEP || line.content.trim_end() == ">");
        let rest = if is_marked { line.after(1) } else { *line };
        let indent = rest.indent.saturating_sub(usize::from(is_marked));
        let line = Line { indent, follows_blank, is_fresh: follows_blank && !line.is_hanging, ..rest };
        follows_blank = line.content.is_empty();
        (!follows_blank).then_some(line)
    };
    lines.iter().filter_map(unquote).collect()
}

//! Python-Markdown's blocks. It nests by steps of four spaces, where CommonMark lines content up with its marker.
//!
//! Each line is read by whichever rule makes it content and not code, and is then indented as CommonMark wants it.

use base::mapped::lines;

use super::elements::{Elements, verbatim_until};
use super::{Edits, spans};
use crate::blocks::MAX_DEPTH;
use crate::code::{closes, opening_fence};
use crate::containers::{after_marker, is_opener};
use crate::{Abbreviations, Dialect, Flavour};

/// A list item, admonition or tab that is open. Each field is the column at which its content starts.
#[derive(Clone, Copy, Default)]
struct Level {
    by_commonmark: usize,
    by_python: usize,
    /// In the respelt text.
    written: usize,
    is_item: bool,
}

/// What the line above was.
#[derive(Clone, Copy, PartialEq)]
enum Above {
    Blank,
    Paragraph,
    TableRow,
    Html,
    IndentedCode,
    OtherBlock,
}

/// Lines that only move, from one column to another, with the line that opened them.
struct Verbatim<'a> {
    end: End<'a>,
    from: usize,
    to: usize,
}

#[derive(Clone, Copy)]
enum End<'a> {
    Fence(&'a str),
    Html(&'static str),
    /// Display maths, which becomes a fence.
    Maths(&'a str),
}

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    /// Its indentation, in columns.
    indent: usize,
    /// Where `content` starts.
    at: usize,
    content: &'a str,
}

struct Scanner<'a> {
    text: &'a str,
    is_python: bool,
    maths: bool,
    abbreviations: &'a mut Abbreviations,
    edits: Edits,
    levels: Vec<Level>,
    elements: Elements<'a>,
    verbatim: Option<Verbatim<'a>>,
    above: Above,
}

/// In other flavours, only abbreviations, maths and elements marked `markdown` are respelt.
pub(super) fn respell(text: &str, dialect: &Dialect, abbreviations: &mut Abbreviations) -> Edits {
    let mut scanner = Scanner {
        text,
        is_python: dialect.flavour == Flavour::PythonMarkdown,
        maths: dialect.maths,
        abbreviations,
        edits: Edits::default(),
        levels: Vec::new(),
        elements: Elements::default(),
        verbatim: None,
        above: Above::Blank,
    };
    for (start, line) in lines(text) {
        let content = line.trim_start_matches([' ', '\t']);
        let at = start + line.len() - content.len();
        let line = Line { start, indent: text[start..at].bytes().fold(0, next_column), at, content };
        if content.is_empty() {
            scanner.above = Above::Blank;
        } else if !scanner.continues_verbatim(line) {
            scanner.above = scanner.line(line);
        }
    }
    scanner.edits
}

impl<'a> Scanner<'a> {
    fn level(&self) -> Level {
        self.levels.last().copied().unwrap_or_default()
    }

    fn continues_verbatim(&mut self, line: Line<'a>) -> bool {
        let Some(Verbatim { end, from, to }) = self.verbatim else { return false };
        if line.indent < from.min(self.level().by_commonmark) {
            self.verbatim = None;
            return false;
        }
        self.shift(line, from, to);
        let line_end = line.at + line.content.len();
        let has_ended = match end {
            End::Fence(fence) => closes(line.content, fence) && line.indent < from + 4,
            End::Html(closer) => line.content.contains(closer),
            End::Maths(closer) => line.content.trim_end().strip_suffix(closer).is_some_and(|formula| {
                let kept = if closer.starts_with("\\end") { line_end } else { line.at + formula.len() };
                self.edits.replace(kept..line_end, format!("\n{:to$}```", ""));
                true
            }),
        };
        if has_ended {
            self.verbatim = None;
        }
        self.above = Above::OtherBlock;
        true
    }

    fn line(&mut self, line: Line<'a>) -> Above {
        let fence = opening_fence(line.content);
        let is_deep = line.indent >= self.level().by_python.max(self.level().by_commonmark) + 4;
        let is_fence = fence.is_some_and(|fence| !is_deep || self.is_closed(line, fence));
        let is_tag = Elements::starts_block(line.content);
        let is_opener = is_opener(line.content);
        let starts_block = is_fence || is_tag || is_opener || marker_width(line.content).is_some();
        if self.above == Above::Html {
            if self.elements.holds_raw_text(self.is_python) && !(is_fence && self.is_python) {
                self.elements.read(line.at, line.content, self.level().written, &mut self.edits);
                return Above::Html;
            }
            if !is_tag {
                self.edits.insert(line.start, "\n");
                self.above = Above::Blank;
            }
        }
        let continues = matches!(self.above, Above::Paragraph | Above::TableRow);
        let is_lazy = continues && (!starts_block || (is_fence && self.is_python)) && !line.content.starts_with('#');
        let is_lazy = self.close_levels(line, is_lazy);

        let level = self.level();
        let excess = line.indent.saturating_sub(level.by_commonmark);
        let is_content = self.is_python
            && (line.indent < level.by_python + 4
                || (is_fence && !matches!(self.above, Above::Blank | Above::IndentedCode))
                || (starts_block && continues)
                || self.elements.excuses_indentation(is_tag));
        if is_lazy && fence.is_some() && !is_fence {
            return self.above;
        }
        if excess >= 4 && !is_content && !is_lazy {
            self.shift(line, level.by_commonmark.max(level.by_python), level.written);
            return if continues { self.above } else { Above::IndentedCode };
        }
        let column = if self.is_python { level.written + if excess < 4 { excess } else { 0 } } else { line.indent };
        if !is_lazy || is_fence || line.indent >= level.by_commonmark {
            self.shift(line, line.indent, column);
        }
        self.content(line, column)
    }

    /// Whether the next line like this fence closes it, with nothing less indented between.
    fn is_closed(&self, line: Line<'a>, fence: &str) -> bool {
        let indentation = &self.text[line.start..line.at];
        let below = self.text[line.at..].lines().skip(1).filter(|line| !line.trim().is_empty());
        let mut inside = below.map_while(|line| line.strip_prefix(indentation));
        inside.find(|line| line.starts_with(fence)).is_some_and(|line| closes(line, fence))
    }

    /// Closes the levels that this line is outside of, and says whether it still carries on the text above.
    fn close_levels(&mut self, line: Line<'a>, is_lazy: bool) -> bool {
        let column = |level: &Level| {
            if self.is_python { level.by_commonmark.min(level.by_python) } else { level.by_commonmark }
        };
        let kept = self.levels.iter().take_while(|level| column(level) <= line.indent).count();
        // A line that is not indented stays in a list item, but ends an admonition or tab.
        if is_lazy && (!self.is_python || self.levels[kept..].iter().all(|level| level.is_item)) {
            return true;
        }
        if is_lazy {
            self.edits.insert(line.start, "\n");
        }
        self.levels.truncate(kept);
        false
    }

    /// Reads a line from its first marker on. `column` is where that now stands.
    fn content(&mut self, mut line: Line<'a>, mut column: usize) -> Above {
        let level = |indent: usize, column: usize, width: usize, is_item| Level {
            by_commonmark: indent + width,
            by_python: (indent / 4 + 1) * 4,
            written: column + width,
            is_item,
        };
        let mut above = self.above;
        while let Some(bytes) = marker_width(line.content).filter(|_| self.levels.len() < MAX_DEPTH) {
            let width = line.content[..bytes].bytes().fold(column, next_column) - column;
            self.levels.push(level(line.indent, column, width, true));
            line = Line { indent: line.indent + width, at: line.at + bytes, content: &line.content[bytes..], ..line };
            (column, above) = (column + width, Above::Blank);
        }
        let Line { at, content, .. } = line;
        let starts_paragraph = !matches!(above, Above::Paragraph | Above::TableRow);
        let end = opening_fence(content).map(End::Fence).or_else(|| verbatim_until(content).map(End::Html));
        if let Some(end) = end.or_else(|| self.display_maths(line, column)) {
            self.verbatim = Some(Verbatim { end, from: line.indent, to: column });
        } else if is_opener(content) {
            self.levels.push(level(line.indent, column, 4, false));
        } else if Elements::starts_block(content) || (starts_paragraph && Elements::is_lone_tag(content)) {
            self.elements.read(at, content, column, &mut self.edits);
            return Above::Html;
        } else if self.abbreviations.define(content) || (self.is_python && content.trim_end() == "[TOC]") {
            self.edits.replace(at..at + content.len(), "");
        } else if content
            .strip_prefix("[^")
            .and_then(|rest| rest.split_once(']'))
            .is_some_and(|(_, rest)| rest.starts_with(':'))
        {
            // A footnote's text is indented as a list item's is.
            self.levels.push(level(line.indent, column, 4, true));
            return self.text(line, above);
        } else if self.is_python && is_link_definition(content) {
            if !starts_paragraph {
                self.edits.insert(at, format!("\n{:column$}", ""));
            }
        } else {
            return self.text(line, above);
        }
        Above::OtherBlock
    }

    fn text(&mut self, Line { at, content, .. }: Line<'a>, above: Above) -> Above {
        let title = content.trim_start_matches('#');
        let hashes = content.len() - title.len();
        // Outside a fence, a directive is a slip, and is better reported as text than published as a heading.
        let lacks_space =
            title.starts_with(|c: char| c.is_alphanumeric() || c == '\u{a0}') && !title.starts_with("SBATCH");
        let below = || self.text[at + content.len()..].lines().nth(1).unwrap_or_default();
        let is_row = above == Above::TableRow || (content.contains('|') && is_table_rule(below()));
        let is_heading = (1..=6).contains(&hashes) && (title.starts_with(' ') || lacks_space);
        // pulldown-cmark takes `:word` for a definition.
        if starts_with_code(content) || (self.is_python && is_row && is_heading && above != Above::TableRow) {
            self.edits.insert(at, "\\");
        } else if self.is_python && is_heading && lacks_space && above != Above::Paragraph {
            self.edits.insert(at + hashes, " ");
        } else if self.is_python && is_row && content.contains('\t') && is_table_rule(content) {
            self.edits.replace(at..at + content.len(), content.replace('\t', " "));
        }
        spans::respell(
            at,
            content,
            spans::Wanted { links: self.is_python, pipes: self.is_python && is_row },
            &mut self.edits,
        );
        self.elements.close_in(content);
        match above {
            Above::TableRow if is_heading => Above::OtherBlock,
            _ if is_row => Above::TableRow,
            _ if is_heading => Above::OtherBlock,
            _ => Above::Paragraph,
        }
    }

    /// Maths on lines of its own becomes a `math` fence, so that a line which starts with `-` starts no list.
    fn display_maths(&mut self, Line { at, content, .. }: Line<'a>, column: usize) -> Option<End<'a>> {
        if !self.maths || !content.starts_with(['$', '\\']) {
            return None;
        }
        let paragraph = self.text[at..].lines().take_while(|line| !line.trim().is_empty()).take(MAX_FORMULA_LINES);
        let (opener, closer) = match content.get(..2)? {
            "$$" if !content[2..].contains("$$") => (2, "$$"),
            "\\[" if !content.contains("\\]") => (2, "\\]"),
            _ => {
                let (name, _) = content.strip_prefix("\\begin")?.split_once('}')?;
                let ends = |line: &&str| line.strip_prefix("\\end").is_some_and(|rest| rest.starts_with(name));
                (0, paragraph.clone().map(str::trim).find(ends)?)
            }
        };
        paragraph.skip(1).find(|line| line.trim_end().ends_with(closer))?;
        self.edits.replace(at..at + opener, format!("```math\n{:column$}", ""));
        Some(End::Maths(closer))
    }

    /// Puts `to` spaces in place of the line's first `from` columns.
    fn shift(&mut self, line: Line<'a>, from: usize, to: usize) {
        if from != to && self.is_python {
            let (mut at, mut column) = (line.start, 0);
            while column < from && at < line.at {
                (at, column) = (at + 1, next_column(column, self.text.as_bytes()[at]));
            }
            self.edits.replace(line.start..at, " ".repeat(to + column.saturating_sub(from)));
        }
    }
}

/// How far the end of display maths is looked for.
const MAX_FORMULA_LINES: usize = 200;

fn next_column(column: usize, byte: u8) -> usize {
    if byte == b'\t' { (column / 4 + 1) * 4 } else { column + 1 }
}

/// The bytes of the list or definition marker that a line starts with, and of the spaces that belong to it.
fn marker_width(line: &str) -> Option<usize> {
    let after = after_marker(line)?;
    let spaces = after.len() - after.trim_start_matches([' ', '\t']).len();
    Some(line.len() - after.len() + if spaces > 4 { 1 } else { spaces })
}

/// Whether a line starts with something like `:rocket:`.
pub(super) fn starts_with_code(line: &str) -> bool {
    line.strip_prefix(':').is_some_and(|rest| rest.starts_with(char::is_alphanumeric))
}

fn is_table_rule(line: &str) -> bool {
    line.contains('-') && line.bytes().all(|byte| b"|:- \t".contains(&byte))
}

fn is_link_definition(line: &str) -> bool {
    let definition = line.strip_prefix('[').and_then(|line| line.split_once("]:"));
    definition.is_some_and(|(label, _)| !label.contains(['[', ']', '^']))
}

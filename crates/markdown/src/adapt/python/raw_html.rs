//! Raw HTML. A block's tag near the margin starts it, wherever that stands, and the closing tag ends it.
//!
//! Python-Markdown shows any Markdown in an element as typed, unless the element is marked `markdown`. Here text after
//! a blank line is Markdown all the same, as in CommonMark, but its indentation makes no code.

use super::line::{Kind, Line, STEP};
use crate::tags::{Content, Tag};

/// Elements that are never closed pile up; past this depth they are not followed.
const MAX_DEPTH: usize = 100;

struct Element {
    name: String,
    holds_markdown: bool,
    /// Whether it was opened in running text, and so is closed there.
    is_inline: bool,
}

#[derive(Default)]
struct Scanner<'a> {
    text: &'a str,
    out: Vec<Line<'a>>,
    open: Vec<Element>,
    /// The indentation of the outermost element.
    base: usize,
    /// How much of the present Markdown's indentation only shows the structure of the HTML round it.
    margin: usize,
    /// Where the text is read up to.
    done: usize,
    /// The next blank line or fence, which no tag runs past.
    limit: usize,
}

/// Makes one [`Line`] of each stretch of HTML, and splits the lines in which it starts or ends.
pub(super) fn set_apart<'a>(text: &'a str, lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut scanner = Scanner { text, out: Vec::with_capacity(lines.len()), ..Scanner::default() };
    let is_one_run = |a: &Line<'_>, b: &Line<'_>| a.kind == Kind::Text && b.kind == Kind::Text && !b.follows_blank;
    for run in lines.chunk_by(is_one_run) {
        scanner.limit = run[run.len() - 1].end;
        for mut line in run.iter().copied() {
            while scanner.done < line.end {
                if scanner.done > line.at {
                    line = Line { indent: scanner.base, follows_blank: false, ..line.after(scanner.done - line.at) };
                }
                scanner.done = if line.content.is_empty() { line.end } else { scanner.read(line) };
            }
        }
    }
    scanner.out
}

impl<'a> Scanner<'a> {
    fn in_raw_element(&self) -> bool {
        self.open.last().is_some_and(|element| !element.holds_markdown)
    }

    /// Takes as much of a line as is of one kind, and gives the end of that.
    fn read(&mut self, line: Line<'a>) -> usize {
        let follows_html = self.out.last().is_some_and(|above| above.kind == Kind::Html);
        let first = self.tag_at(line.at).filter(|_| line.kind == Kind::Text);
        let is_near_margin = line.indent < self.margin + STEP;
        let is_html = if self.in_raw_element() {
            let runs_on = follows_html && !line.follows_blank && line.kind == Kind::Text;
            runs_on || first.is_some_and(|tag| follows_html || (is_near_margin && tag.is_block()))
        } else {
            first.is_some_and(|tag| tag.is_block()) && (is_near_margin || (follows_html && !self.open.is_empty()))
        };
        if is_html || first.is_some_and(|tag| self.closed_by(&tag).is_some_and(|at| !self.open[at].is_inline)) {
            return self.html(line, first);
        }
        if follows_html {
            let excess = if self.open.is_empty() { 0 } else { line.indent.saturating_sub(self.base) };
            self.margin = if self.in_raw_element() { excess } else { excess.min(self.base) };
        } else if self.in_raw_element() && line.follows_blank {
            self.margin = self.margin.min(line.indent.saturating_sub(self.base));
        }
        let line = Line { indent: line.indent.saturating_sub(self.margin), ..line };
        let line = if line.kind == Kind::Text && !self.open.is_empty() { self.up_to_closer(line) } else { line };
        self.out.push(line);
        line.end
    }

    fn tag_at(&self, at: usize) -> Option<Tag<'a>> {
        Tag::read(&self.text[at..self.limit])
    }

    fn closed_by(&self, tag: &Tag<'_>) -> Option<usize> {
        let name = tag.is_closer().then(|| tag.name())?;
        self.open.iter().rposition(|element| element.name == name)
    }

    fn follow(&mut self, tag: &Tag<'_>, is_inline: bool) {
        if let Some(depth) = self.closed_by(tag) {
            self.open.truncate(depth);
        } else if tag.opens_block() && self.open.len() < MAX_DEPTH {
            let holds_markdown = if is_inline { !self.in_raw_element() } else { tag.content() != Content::Html };
            self.open.push(Element { name: tag.name(), holds_markdown, is_inline });
        }
    }

    /// Reads on while the element is raw.
    fn html(&mut self, line: Line<'a>, first: Option<Tag<'a>>) -> usize {
        if self.open.is_empty() {
            self.base = line.indent;
        }
        self.margin = 0;
        let line = Line { indent: self.base, ..line };
        if let Some(end) = first.and_then(|tag| self.end_of_spans(line.at, &tag)) {
            self.out.push(Line { end, kind: Kind::Spans, ..line.cut(line.end.min(end) - line.at) });
            return end;
        }
        // Within a raw element, all is one block.
        let joins = self.in_raw_element() || !line.follows_blank;
        let mut end = line.at;
        while let Some(start) = self.text.get(end..line.end).and_then(|rest| Some(end + rest.find('<')?)) {
            let tag = self.tag_at(start);
            if start > line.at && tag.is_some_and(|tag| tag.content() == Content::Spans) {
                return self.push_html(line, joins, start);
            }
            end = start + tag.map_or(1, |tag| tag.text.len());
            tag.inspect(|tag| self.follow(tag, false));
            if !self.in_raw_element() {
                return self.push_html(line, joins, end);
            }
        }
        self.push_html(line, joins, end.max(line.end))
    }

    fn push_html(&mut self, line: Line<'a>, joins: bool, end: usize) -> usize {
        match self.out.last_mut().filter(|above| joins && above.kind == Kind::Html) {
            Some(above) => above.end = end,
            None => self.out.push(Line { end, kind: Kind::Html, ..line.cut(line.end.min(end) - line.at) }),
        }
        end
    }

    /// The end of an element of running text. One that holds a blank line is read as blocks.
    fn end_of_spans(&self, at: usize, tag: &Tag<'_>) -> Option<usize> {
        const MAX_TAGS: usize = 200;
        let name = (tag.content() == Content::Spans).then(|| tag.name())?;
        let mut tags = Tag::all_in(&self.text[at..self.limit]).take(MAX_TAGS);
        let (start, closer) = tags.find(|(_, tag)| tag.is_closer() && tag.name() == name)?;
        Some(at + start + closer.text.len())
    }

    /// A line of Markdown, as far as the closing tag of an element round it.
    fn up_to_closer(&mut self, line: Line<'a>) -> Line<'a> {
        let (mut counted, mut ticks) = (0, 0);
        for (start, tag) in Tag::all_in(line.content) {
            ticks += line.content[std::mem::replace(&mut counted, start)..start].matches('`').count();
            if ticks % 2 == 1 {
                continue;
            }
            if start > 0 && self.closed_by(&tag).is_some_and(|depth| !self.open[depth].is_inline) {
                return line.cut(start);
            }
            self.follow(&tag, true);
        }
        line
    }
}

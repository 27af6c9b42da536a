//! A line of the page, and what it starts with.

use base::mapped::lines;

use crate::containers::{after_marker, is_opener, next_column};

/// One level of indentation, in columns.
pub(super) const STEP: usize = 4;

/// A line that is not blank, or several that stay together.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Where `content` starts.
    pub(super) at: usize,
    /// What is left to read of the first line.
    pub(super) content: &'a str,
    /// Where the last line ends.
    pub(super) end: usize,
    /// The column of `at` in the page.
    pub(super) column: usize,
    /// Its indentation within the container that is being read.
    pub(super) indent: usize,
    pub(super) follows_blank: bool,
    /// Whether Python-Markdown starts a block here. Only then does indentation make code.
    pub(super) is_fresh: bool,
    /// Whether it is indented so far that Python-Markdown sees only text in it.
    pub(super) is_hanging: bool,
    pub(super) kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    /// Fenced code, perhaps still behind the markers of its list or quotation.
    Fence {
        closer: usize,
    },
    /// A comment, script or the like.
    Verbatim,
    Html,
    /// An element whose content is running text.
    Spans,
}

/// What opens a block that holds others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marker {
    Item,
    Definition,
    Footnote,
    Quote,
    /// An admonition, folding block or tab.
    Container,
}

pub(super) fn split(text: &str) -> Vec<Line<'_>> {
    let mut follows_blank = true;
    let line = |(at, content): (usize, _)| {
        let end = at + str::len(content);
        let (is_fresh, kind) = (follows_blank, Kind::Text);
        let line =
            Line { at, content, end, column: 0, indent: 0, follows_blank, is_fresh, is_hanging: false, kind }.after(0);
        follows_blank = line.content.is_empty();
        (!follows_blank).then_some(line)
    };
    lines(text).filter_map(line).collect()
}

impl<'a> Line<'a> {
    /// What follows so many bytes, with the spaces after them as its indentation.
    pub(super) fn after(self, bytes: usize) -> Self {
        let content = self.content[bytes..].trim_start_matches([' ', '\t']);
        let (passed, spaces) = self.content[..self.content.len() - content.len()].split_at(bytes);
        let start = passed.bytes().fold(self.column, next_column);
        let column = spaces.bytes().fold(start, next_column);
        Self { at: self.at + bytes + spaces.len(), content, column, indent: column - start, ..self }
    }

    /// Its first bytes alone.
    pub(super) fn cut(self, bytes: usize) -> Self {
        Self { content: &self.content[..bytes], end: self.at + bytes, ..self }
    }

    pub(super) fn is_fence(&self) -> bool {
        matches!(self.kind, Kind::Fence { .. }) && self.content.starts_with(['`', '~'])
    }

    /// The marker that it starts with, and that marker's length.
    pub(super) fn marker(&self) -> Option<(Marker, usize)> {
        let content = self.content;
        if content.starts_with('>') {
            Some((Marker::Quote, 1))
        } else if let Some(label) = self.label("[^") {
            Some((Marker::Footnote, label.len() + "[^]:".len()))
        } else if is_opener(content) {
            Some((Marker::Container, content.len()))
        } else if matches!(content, "-" | "*" | "+") {
            Some((Marker::Item, 1))
        } else {
            // CommonMark's numbers have nine digits at most.
            let length = content.len() - after_marker(content).filter(|_| !self.is_rule())?.len();
            (length <= 10).then_some((if content.starts_with(':') { Marker::Definition } else { Marker::Item }, length))
        }
    }

    pub(super) fn starts_with(&self, marker: Marker) -> bool {
        self.marker().is_some_and(|(own, _)| own == marker)
    }

    /// Three or more of `-`, `_` or `*`.
    pub(super) fn is_rule(&self) -> bool {
        let mut marks = self.content.bytes().filter(|byte| !matches!(byte, b' ' | b'\t'));
        let Some(first @ (b'-' | b'_' | b'*')) = marks.next() else { return false };
        marks.clone().all(|mark| mark == first) && marks.count() >= 2
    }

    /// The level of the heading that this line makes of the one above.
    pub(super) fn underlines(&self) -> Option<usize> {
        let is_all = |mark| self.content.trim_end().bytes().all(|byte| byte == mark);
        let level = b"=-".iter().position(|mark| is_all(*mark))? + 1;
        (self.indent == 0 && !self.follows_blank && !self.content.trim_end().is_empty()).then_some(level)
    }

    /// Its count of `#`, if it is a heading. At the margin it may do without the space after them.
    pub(super) fn hashes(&self, needs_space: bool) -> Option<usize> {
        let title = self.content.trim_start_matches('#');
        let hashes = self.content.len() - title.len();
        // Outside a fence, a line of a script is a slip, and is better reported as text than published as a heading.
        let is_script = title.starts_with("SBATCH") || title.starts_with('!');
        let is_spaced = title.is_empty() || title.starts_with([' ', '\t']);
        let may_lack_space = self.indent == 0 && !needs_space && !is_script;
        ((1..=6).contains(&hashes) && self.indent < STEP && (is_spaced || may_lack_space)).then_some(hashes)
    }

    /// What stands between `opener` and `]:` at its start.
    pub(super) fn label(&self, opener: &str) -> Option<&'a str> {
        let (label, rest) = self.content.strip_prefix(opener)?.split_once(']')?;
        (rest.starts_with(':') && !label.contains('[')).then_some(label)
    }

    /// The label of a link's definition that is whole on this line: an address, and perhaps a title.
    pub(super) fn defined_link(&self) -> Option<&'a str> {
        let label = self.label("[").filter(|label| !label.starts_with('^'))?;
        let rest = self.content[label.len() + "[]:".len()..].trim();
        let title = rest.trim_start_matches(|c: char| !c.is_whitespace()).trim_start();
        (!rest.is_empty() && (title.is_empty() || is_title(title))).then_some(label)
    }

    /// Whether it defines a link whose title is the whole of the next line.
    pub(super) fn takes_title(&self, next: &Line<'_>) -> bool {
        self.defined_link().is_some()
            && !self.content.trim_end().ends_with(['"', '\'', ')'])
            && is_title(next.content.trim_end())
    }
}

fn is_title(text: &str) -> bool {
    let is_between = |(open, close)| text.len() > 1 && text.starts_with(open) && text.ends_with(close);
    [('"', '"'), ('\'', '\''), ('(', ')')].into_iter().any(is_between)
}

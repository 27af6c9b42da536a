//! MyST's directives, labels and comments, and Docusaurus' admonitions and comments.
//!
//! In both, a directive ends as code does: at the first fence as long as its own, whatever has been opened inside it.

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, lines};
use base::rules::markup::UNCLOSED_FENCE;

use super::Edits;
use super::directives::{Body, MAX_DEPTH, Opening, option};
use crate::code::{closes, opening_fence};
use crate::containers::columns;
use crate::{line_prefix, lints};

#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    /// Its indentation and list markers.
    prefix: &'a str,
    content: &'a str,
}

impl Line<'_> {
    fn at(&self) -> usize {
        self.start + self.prefix.len()
    }

    fn range(&self) -> std::ops::Range<usize> {
        self.at()..self.at() + self.content.len()
    }

    fn indentation(&self) -> &str {
        &self.prefix[..self.prefix.len() - self.prefix.trim_start().len()]
    }

    fn closes(&self, fence: &str, column: usize) -> bool {
        self.prefix.trim().is_empty() && columns(self.prefix) < column + 4 && closes(self.content, fence)
    }
}

/// The directive whose body is being read.
#[derive(Clone, Copy, Default)]
struct Parent<'a> {
    opener: Option<(Line<'a>, &'a str)>,
    /// The column of its fence, and that of its body once respelt.
    from: usize,
    to: usize,
    depth: usize,
}

struct Reader<'a> {
    text: &'a Mapped,
    edits: Edits,
    diagnostics: &'a mut Vec<Diagnostic>,
    /// Whether the latest block had to share its closer with the directive round it.
    shared_closer: bool,
}

pub(super) fn respell(text: &Mapped, diagnostics: &mut Vec<Diagnostic>) -> Edits {
    let line = |(start, line)| {
        let prefix = line_prefix(line).split('>').next().unwrap_or_default();
        Line { start, prefix, content: &line[prefix.len()..] }
    };
    let mut reader = Reader { text, edits: Edits::default(), diagnostics, shared_closer: false };
    reader.blocks(&Vec::from_iter(lines(text.text()).map(line)), Parent::default());
    reader.edits
}

impl<'a> Reader<'a> {
    fn blocks(&mut self, mut lines: &[Line<'a>], parent: Parent<'a>) {
        // The columns at which the content of the open list items starts.
        let mut items: Vec<usize> = Vec::new();
        while let Some((line, below)) = lines.split_first() {
            lines = below;
            if line.content.is_empty() {
                continue;
            }
            self.shift(line, parent);
            let column = columns(line.prefix);
            items.truncate(items.partition_point(|start| *start <= columns(line.indentation())));
            items.extend((line.prefix != line.indentation()).then_some(column));
            let is_literal = column >= items.last().unwrap_or(&parent.from) + 4 && !line.content.starts_with(':');
            let opening = Opening::myst(line.content).filter(|_| parent.depth < MAX_DEPTH);
            match opening.as_ref().map(|opening| opening.fence).or_else(|| opening_fence(line.content)) {
                Some(fence) if !is_literal => lines = self.fenced(line, fence, opening, below, parent),
                _ => self.prose(line),
            }
        }
    }

    /// Reads a directive or code, and gives the lines after it.
    fn fenced<'l>(
        &mut self,
        first: &Line<'a>,
        fence: &'a str,
        opening: Option<Opening<'a>>,
        below: &'l [Line<'a>],
        parent: Parent<'a>,
    ) -> &'l [Line<'a>] {
        let from = columns(first.prefix);
        let column = parent.to + from.saturating_sub(parent.from);
        let end = below.iter().position(|line| line.closes(fence, from));
        let (mut inside, mut rest) = below.split_at(end.unwrap_or(below.len()));
        let (body, respelt) = opening.as_ref().map_or((Body::Code, String::new()), Opening::respelt);
        let closer = if opening.is_some() { body.closer() } else { fence.to_owned() };
        if opening.is_some() {
            let anchors = self.take_options(&mut inside, column);
            self.edits.replace(first.range(), anchors + &respelt);
        }
        self.shared_closer = false;
        if body == Body::Code {
            inside.iter().filter(|line| !line.content.is_empty()).for_each(|line| self.shift(line, parent));
        } else {
            let to = column + if body == Body::Indented { 4 } else { 0 };
            self.blocks(inside, Parent { opener: Some((*first, fence)), from, to, depth: parent.depth + 1 });
        }
        let is_reported = std::mem::take(&mut self.shared_closer);
        if end.is_none() {
            let last = below.last().unwrap_or(first);
            self.edits.insert(last.range().end, format!("\n{:column$}{closer}", ""));
            if !is_reported && body != Body::Plain {
                self.unclosed(first, fence, body, parent);
            }
            return rest;
        }
        self.edits.replace(rest[0].start..rest[0].range().end, format!("{:column$}{closer}", ""));
        rest = &rest[1..];
        // The closer that the author meant for it must not start a second fault.
        let next = rest.iter().position(|line| !line.content.is_empty());
        if let Some(next) = next.filter(|next| is_reported && rest[*next].closes(fence, from)) {
            self.edits.replace(rest[next].range(), "");
            rest = &rest[next + 1..];
        }
        rest
    }

    fn unclosed(&mut self, first: &Line<'a>, fence: &str, body: Body, parent: Parent<'a>) {
        let span = |line: &Line<'_>| self.text.span(line.range());
        let problem = match parent.opener.filter(|(_, outer)| fence.starts_with(outer)) {
            Some((outer, _)) => {
                self.shared_closer = true;
                Diagnostic::new(&UNCLOSED_FENCE, span(&outer), "this block has no closing fence of its own")
                    .related(span(first), "the next one also ends this block")
                    .help(format!("open and close it with {fence}{}", &fence[..1]))
            }
            None if body == Body::Code => lints::unclosed_fence(span(first), fence),
            None => super::directives::unclosed(span(first), fence),
        };
        self.diagnostics.push(problem);
    }

    /// Drops the options that a body starts with. Gives an anchor for each that names the directive.
    fn take_options(&mut self, body: &mut &[Line<'a>], column: usize) -> String {
        let is_rule = |line: &Line<'_>| line.content.trim_end() == "---";
        let read = |line: &Line<'a>| option(line.content.strip_prefix(':')?);
        let count = match body.split_first() {
            Some((first, rest)) if is_rule(first) => rest.iter().position(is_rule).map_or(0, |end| end + 2),
            _ => body.iter().map_while(read).count(),
        };
        let options;
        (options, *body) = body.split_at(count);
        if let (Some(first), Some(last)) = (options.first(), options.last()) {
            self.edits.replace(first.start - 1..last.range().end, "");
        }
        let options = options.iter().filter_map(|line| read(line).or_else(|| option(line.content)));
        let labels = options.filter(|(name, _)| matches!(*name, "name" | "label"));
        labels.filter_map(|(_, label)| Some(format!("{}\n{:column$}", anchor(label)?, ""))).collect()
    }

    fn prose(&mut self, line: &Line<'_>) {
        let content = line.content.trim_end();
        if let Some(anchor) = content.strip_prefix('(').and_then(|rest| anchor(rest.strip_suffix(")=")?)) {
            self.edits.replace(line.range(), anchor);
        } else if content.starts_with('%') && line.prefix == line.indentation() {
            self.edits.replace(line.range(), "");
        } else if let Some((_, id)) = content.strip_suffix(" */}").and_then(|rest| rest.rsplit_once("{/* #")) {
            self.edits.replace(
                line.at() + content.len() - id.len() - "{/* # */}".len()..line.range().end,
                format!("{{#{id}}}"),
            );
        } else if !content.contains('`') {
            for (mark, html) in [("{/*", "<!--"), ("*/}", "-->")] {
                let starts = content.match_indices(mark).map(|(at, _)| line.at() + at);
                starts.for_each(|at| self.edits.replace(at..at + mark.len(), html));
            }
        }
    }

    /// Moves a line of a directive's body to where that now stands.
    fn shift(&mut self, line: &Line<'_>, parent: Parent<'_>) {
        let (old, bytes) = (columns(line.indentation()), line.indentation().len());
        let new = parent.to + old.saturating_sub(parent.from);
        if new > old && new.abs_diff(old).is_multiple_of(4) {
            self.edits.insert(line.start, " ".repeat(new - old));
        } else if new != old {
            self.edits.replace(line.start..line.start + bytes, " ".repeat(new));
        }
    }
}

fn anchor(label: &str) -> Option<String> {
    (!label.is_empty() && !label.contains([' ', '{', '}'])).then(|| format!("[](){{#{label}}}\n"))
}

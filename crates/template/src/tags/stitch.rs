//! Builds the page's text and its map from Tera's output, which is a row of tokens.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::files::MAX_TEXT_BYTES;
use base::mapped::{Mapped, line_around};
use base::rules::template::TOO_LARGE;
use base::source::Span;
use markdown::{DIRECTIVE_MARKER, continuation, line_prefix};

use super::call::keep_those_alone;
use super::program::Program;
use super::{Expanded, Invocation};

const OPEN: char = '\u{1}';
const CLOSE: char = '\u{2}';
/// Captures and components may nest this deep.
const MAX_DEPTH: usize = 100;
/// Captured text can hold a token many times, so tokens are counted as well as bytes.
const MAX_TOKENS: usize = 10_000_000;

/// What a token stands for.
pub(super) enum Piece {
    /// A stretch of the page, whose lines shed `dedent` bytes of indentation.
    Text {
        range: Range<usize>,
        dedent: usize,
    },
    /// What a tag printed. A component's output holds the tokens of earlier pieces.
    Value {
        text: String,
        tag: usize,
    },
    Directive(Box<Invocation>),
}

pub(crate) fn token(piece: usize) -> String {
    format!("{OPEN}{piece}{CLOSE}")
}

/// Each token of a text, and its number.
pub(crate) fn tokens(text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
    text.match_indices(OPEN).filter_map(|(start, _)| {
        let rest = text[start + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let end = text.len() - rest.strip_prefix(CLOSE)?.len();
        Some((start..end, text[start + 1..end - 1].parse().ok()?))
    })
}

pub(crate) fn too_much_text(origin: Span) -> Diagnostic {
    Diagnostic::new(&TOO_LARGE, origin, format!("this page's tags give more than {} MiB of text", MAX_TEXT_BYTES >> 20))
}

pub(crate) fn has_tokens(text: &str) -> bool {
    text.contains(OPEN)
}

struct Stitcher<'a> {
    program: &'a Program,
    page: Expanded,
    /// Where the line being written starts.
    line_start: usize,
    /// For each value being written, the indentation of the line that its tag stood on.
    indents: Vec<String>,
    /// A line end that is not yet written: the last one of a value is dropped, as the tag's own line supplies one.
    pending_break: Option<Span>,
    tokens: usize,
}

/// `None` when the page passes the limits.
pub(super) fn stitch(output: &str, program: &Program, diagnostics: &mut Vec<Diagnostic>) -> Option<Expanded> {
    let origin = program.text.span(program.tags[0].range.clone());
    let page = Expanded { text: Mapped::empty(origin.clone()), invocations: Vec::new() };
    let mut stitcher = Stitcher { program, page, line_start: 0, indents: Vec::new(), pending_break: None, tokens: 0 };
    if stitcher.write(output, &origin, program.pieces.len()).is_none() {
        diagnostics.push(too_much_text(origin));
        return None;
    }
    Some(keep_those_alone(stitcher.page, diagnostics))
}

impl Stitcher<'_> {
    /// Only tokens below `limit` count, so that no text can make a piece hold itself.
    fn write(&mut self, output: &str, origin: &Span, limit: usize) -> Option<()> {
        let mut parts = output.split(OPEN);
        self.generated(parts.next().unwrap_or_default(), origin);
        for part in parts {
            let (number, rest) = part.split_once(CLOSE).unwrap_or(("", part));
            if let Some(index) = number.parse().ok().filter(|&index| index < limit) {
                self.piece(index)?;
            }
            self.generated(rest, origin);
        }
        Some(())
    }

    fn piece(&mut self, index: usize) -> Option<()> {
        self.tokens += 1;
        if self.tokens > MAX_TOKENS
            || self.indents.len() > MAX_DEPTH
            || self.page.text.text().len() as u64 > MAX_TEXT_BYTES
        {
            return None;
        }
        let program = self.program;
        match &program.pieces[index] {
            Piece::Text { range, dedent } => self.text(range.clone(), *dedent),
            Piece::Value { text, tag } => {
                self.begin_line(false);
                let line = &self.page.text.text()[self.line_start..];
                self.indents.push(continuation(line_prefix(line)));
                self.write(text, &program.text.span(program.tags[*tag].range.clone()), index)?;
                self.indents.pop();
                self.pending_break = None;
            }
            Piece::Directive(invocation) => {
                self.begin_line(false);
                let offset = self.page.text.text().len();
                self.page.text.push_generated(DIRECTIVE_MARKER, &invocation.call.span);
                self.page.invocations.push(Invocation { offset, ..(**invocation).clone() });
            }
        }
        Some(())
    }

    fn text(&mut self, range: Range<usize>, dedent: usize) {
        let source = &self.program.text;
        if self.indents.is_empty() && dedent == 0 {
            self.page.text.push_slice(source, range.clone());
            if let Some(last_break) = source.text()[range.clone()].rfind('\n') {
                self.line_start = self.page.text.text().len() - (range.len() - last_break - 1);
            }
            return;
        }
        let mut start = range.start;
        for line in source.text()[range].split_inclusive('\n') {
            let content = line.strip_suffix('\n').unwrap_or(line);
            let starts_line = dedent > 0 && line_around(source.text(), start).start == start;
            let shed = if starts_line {
                content.bytes().take(dedent).take_while(|byte| b" \t>".contains(byte)).count()
            } else {
                0
            };
            let end = start + content.len();
            self.begin_line(content.len() == shed && content.len() < line.len());
            self.page.text.push_slice(source, start + shed..end);
            self.pending_break = (content.len() < line.len()).then(|| source.span(end..end + 1));
            start += line.len();
        }
    }

    fn generated(&mut self, text: &str, origin: &Span) {
        for line in text.split_inclusive('\n') {
            let content = line.strip_suffix('\n').unwrap_or(line);
            self.begin_line(content.is_empty());
            self.page.text.push_generated(content, origin);
            self.pending_break = (content.len() < line.len()).then(|| origin.clone());
        }
    }

    fn begin_line(&mut self, is_blank: bool) {
        let Some(origin) = self.pending_break.take() else { return };
        self.page.text.push_generated("\n", &origin);
        self.line_start = self.page.text.text().len();
        let indent = self.indents.last().map_or("", String::as_str);
        self.page.text.push_generated(if is_blank { indent.trim_end() } else { indent }, &origin);
    }
}

//! Replaces the tokens in a page that Jinja has run. Only now is it known whether each stands in prose, HTML or code.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::files::MAX_TEXT_BYTES;
use base::mapped::{Mapped, line_around};
use base::rules::template::EVALUATION;
use base::text::FAILED_TEXT;
use markdown::{DIRECTIVE_MARKER, continuation, line_prefix};

use crate::tags::regions::{Place, Regions};
use crate::tags::{self, call, print, stitch};
use crate::{Environment, Expanded, Invocation};

/// What a token stands for.
pub(super) enum Piece {
    /// Text from the database.
    Fact {
        text: String,
        is_bracketed: bool,
    },
    Directive(Box<Invocation>),
    /// A call of one of the book's components, which are Tera's.
    Component(Mapped),
    /// A component that the page defines.
    Definition(Mapped),
    /// The lines from here to the next [`Piece::Dedent`] take the indentation of this one.
    Indent,
    Dedent,
}

struct Writer {
    page: Expanded,
    indents: Vec<String>,
}

pub(super) fn finish(
    text: Mapped,
    pieces: &[Piece],
    own: &Environment<'_>,
    diagnostics: &mut Vec<Diagnostic>,
) -> Expanded {
    if pieces.is_empty() {
        return Expanded { text, invocations: Vec::new() };
    }
    let (regions, mut copied) = (Regions::find(&text), 0);
    let mut definitions = Mapped::empty(text.span(0..0));
    for piece in pieces {
        if let Piece::Definition(definition) = piece {
            definitions.push(definition);
        }
    }
    let page = Expanded { text: Mapped::empty(text.span(0..0)), invocations: Vec::new() };
    let mut writer = Writer { page, indents: Vec::new() };
    for (range, piece) in stitch::tokens(text.text()).filter_map(|(range, index)| Some((range, pieces.get(index)?))) {
        writer.copy(&text, copied..range.start);
        copied = range.end;
        let place = match regions.at(range.start) {
            Place::Code => Place::Template,
            Place::Comment => Place::Html,
            place => place,
        };
        let origin = text.span(range);
        match piece {
            Piece::Fact { text, is_bracketed } => {
                let place = if *is_bracketed && place != Place::Template { Place::Address } else { place };
                let misfit = print::misfit(text, place);
                diagnostics.extend(misfit.map(|why| Diagnostic::new(&EVALUATION, origin.clone(), why)));
                let text = if misfit.is_some() { FAILED_TEXT.to_owned() } else { print::escape(text, place) };
                writer.insert(&Expanded { text: Mapped::generated(text, origin), invocations: Vec::new() });
            }
            Piece::Directive(invocation) if place == Place::Template => {
                diagnostics.push(call::in_code(invocation.directive, invocation.call.span.clone()));
                writer.page.text.push_generated(FAILED_TEXT, &origin);
            }
            Piece::Directive(invocation) => {
                let text = Mapped::generated(DIRECTIVE_MARKER, invocation.call.span.clone());
                writer.insert(&Expanded { text, invocations: vec![(**invocation).clone()] });
            }
            Piece::Component(call) => {
                let mut template = definitions.clone();
                template.push(call);
                writer.insert(&tags::expand(template, own, diagnostics));
            }
            Piece::Definition(_) => {}
            Piece::Indent => writer.indent(),
            Piece::Dedent => _ = writer.indents.pop(),
        }
        if writer.is_full() {
            break;
        }
    }
    writer.copy(&text, copied..text.text().len());
    if writer.is_full() {
        diagnostics.push(stitch::too_much_text(text.span(0..0)));
        return Expanded { text: Mapped::generated(FAILED_TEXT, text.span(0..0)), invocations: Vec::new() };
    }
    call::keep_those_alone(writer.page, diagnostics)
}

impl Writer {
    fn is_full(&self) -> bool {
        self.page.text.text().len() as u64 > MAX_TEXT_BYTES
    }

    fn indent(&mut self) {
        let text = self.page.text.text();
        self.indents.push(continuation(line_prefix(&text[line_around(text, text.len())])));
    }

    fn copy(&mut self, text: &Mapped, range: Range<usize>) {
        let Some(indent) = self.indents.last() else { return self.page.text.push_slice(text, range) };
        let mut start = range.start;
        for line in text.text()[range].split_inclusive('\n') {
            if self.is_full() {
                return;
            }
            if self.page.text.text().ends_with('\n') {
                let indent = if line == "\n" { indent.trim_end() } else { indent };
                self.page.text.push_generated(indent, &text.span(start..start));
            }
            self.page.text.push_slice(text, start..start + line.len());
            start += line.len();
        }
    }

    /// Its lines after the first take the indentation of the line that it lands in.
    fn insert(&mut self, part: &Expanded) {
        if let Some(indent) = self.indents.last().filter(|_| self.page.text.text().ends_with('\n')) {
            self.page.text.push_generated(indent, &part.text.span(0..0));
        }
        let text = part.text.text();
        let has_lines = text.contains('\n');
        if has_lines {
            self.indent();
        }
        let mut copied = 0;
        for invocation in &part.invocations {
            let end = invocation.offset + DIRECTIVE_MARKER.len();
            self.copy(&part.text, copied..end);
            copied = end;
            let offset = self.page.text.text().len().saturating_sub(DIRECTIVE_MARKER.len());
            self.page.invocations.push(Invocation { offset, ..invocation.clone() });
        }
        self.copy(&part.text, copied..text.strip_suffix('\n').unwrap_or(text).len());
        if has_lines {
            self.indents.pop();
        }
    }
}

//! Writes the template that the engine is given for one file.
//!
//! It has delimiters that no text holds, so whatever is not taken for a tag here is text to the engine too.

use std::ops::Range;
use std::sync::Arc;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::template::{SYNTAX, TOO_LARGE};
use base::text::FAILED_TEXT;

use super::blocks::{self, Role};
use super::faults::{self, Failure, Foreseen};
use super::finish::Piece;
use super::names::Parts;
use super::run::{Run, TagSite};
use super::scan::{self, Tag};
use super::{builtins, expression};
use crate::include::table;
use crate::tags::lexer::{self, Token};
use crate::tags::scanner::TagKind;

pub(super) const PRINT: [&str; 2] = ["\u{fdd0}{", "}\u{fdd0}"];
pub(super) const STATEMENT: [&str; 2] = ["\u{fdd0}%", "%\u{fdd0}"];
pub(super) const COMMENT: [&str; 2] = ["\u{fdd0}#", "#\u{fdd0}"];

pub(super) struct Program {
    pub(super) source: Mapped,
    /// For each tag that is written, its start in `source`, its index in the file, and that of its [`TagSite`].
    tags: Vec<(usize, usize, usize)>,
}

impl Program {
    /// The two indices of the tag that a place in `source` belongs to.
    pub(super) fn tag_at(&self, offset: usize) -> Option<(usize, usize)> {
        let (_, index, site) = self.tags[self.tags.partition_point(|(start, ..)| *start <= offset).checked_sub(1)?];
        Some((index, site))
    }
}

/// Writes one tag.
pub(super) struct Writer<'a> {
    pub(super) run: &'a mut Run,
    pub(super) text: &'a Arc<Mapped>,
    tag: &'a Tag,
    /// The index of its [`TagSite`].
    pub(super) site: usize,
    source: Mapped,
    /// How far the tag's own text has been copied.
    copied: usize,
}

/// Adds the program of a file to the run, and gives its source.
pub(super) fn add(run: &mut Run, name: &str, text: Mapped) -> String {
    let text = &Arc::new(text);
    let tags = scan::tags(text, &run.scope.macros.delimiters, &mut run.diagnostics);
    let read = Vec::from_iter(tags.iter().map(|tag| {
        let tokens =
            if tag.kind == TagKind::Nothing { Vec::new() } else { lexer::tokens(text.text(), tag.inner.clone()) };
        let parts = Parts::of(tag.kind, &tokens);
        (tokens, parts)
    }));
    run.names.add(&read, &run.scope.own_names());
    let roles = blocks::roles(&read);
    let mut program = Program { source: Mapped::empty(text.span(0..0)), tags: Vec::new() };
    let (mut copied, mut index) = (0, 0);
    while let Some((tag, (tokens, parts))) = tags.get(index).zip(read.get(index)) {
        program.source.push_slice(text, copied..tag.range.start);
        program.tags.push((program.source.text().len(), index, run.sites.tags.len()));
        let mut writer = Writer::new(run, text, tag, tokens, parts);
        // The last tag that this one takes the place of, and where the text goes on.
        let (mut last, mut resume) = (index, tag.range.end);
        let end = if let Role::Opens { end } | Role::Branches { end } = roles[index] { end } else { index };
        if tokens.first().is_some_and(|first| first.is("<")) || parts.word == "component" {
            let call = text.slice(tag.range.start..tags[end].range.end);
            let token = writer.run.add(if parts.word == "component" {
                Piece::Definition(call)
            } else {
                Piece::Component(call)
            });
            writer.write(&token);
            (last, resume) = (end, tags[end].range.end);
        } else if let Err(failure) = writer.attempt((name.to_owned(), index), tokens, parts, &roles[index]) {
            let is_branch = matches!(roles[index], Role::Branches { .. });
            (last, resume) = if is_branch { (end - 1, tags[end].range.start) } else { (end, tags[end].range.end) };
            writer.run.note_failure(&failure, read[index..=last].iter().map(|(_, parts)| parts));
            writer.stand_in(failure, parts, is_branch, &tags[last]);
        }
        program.source.push(&writer.source);
        (copied, index) = (resume, last + 1);
    }
    program.source.push_slice(text, copied..text.text().len());
    let source = program.source.text().to_owned();
    run.programs.insert(name.to_owned(), program);
    source
}

impl<'a> Writer<'a> {
    fn new(run: &'a mut Run, text: &'a Arc<Mapped>, tag: &'a Tag, tokens: &[Token<'_>], parts: &Parts<'_>) -> Self {
        let has = |word| tokens.iter().any(|token| token.is(word));
        let calls_macro =
            tokens.first().is_some_and(|first| run.names.macros.contains(first.text) || first.is("caller"));
        let source = text.text();
        run.sites.tags.push(TagSite {
            span: text.span(tag.range.clone()),
            inner: text.span(tag.inner.clone()),
            prints_fact: run.names.uses_facts(tokens, parts) && !calls_macro,
            may_be_undefined: run.scope.macros.hides_undefined || (has("if") && !has("else")),
            is_bracketed: source[..tag.range.start].ends_with('<') && source[tag.range.end..].starts_with('>'),
        });
        let (site, source) = (run.sites.tags.len() - 1, Mapped::empty(text.span(tag.range.clone())));
        Self { run, text, tag, site, source, copied: tag.inner.start }
    }

    pub(super) fn is_print(&self) -> bool {
        self.tag.kind == TagKind::Print
    }

    /// Appends text of our own.
    pub(super) fn write(&mut self, code: &str) {
        self.source.push_generated(code, &self.run.sites.tags[self.site].span);
    }

    /// Appends a range of the author's text, with the white space before it.
    pub(super) fn copy(&mut self, range: Range<usize>) {
        if range.start != self.copied {
            self.write(" ");
        }
        self.copied = range.end;
        self.source.push_slice(self.text, range);
    }

    fn enclose(&mut self, [open, close]: [&str; 2], trims: [bool; 2], inside: impl FnOnce(&mut Self)) {
        let [before, after] = trims.map(|trims| if trims { "-" } else { "" });
        self.write(&format!("{open}{before} "));
        inside(self);
        self.write(&format!(" {after}{close}"));
    }

    /// Takes the place of this tag, and of all up to the end of `last`.
    fn stand_in(&mut self, mut failure: Failure, parts: &Parts<'_>, is_branch: bool, last: &Tag) {
        let mut trims = [self.tag.trims[0], last.trims[1]];
        let body = self.text.text().get(self.tag.range.end..last.range.start).unwrap_or_default();
        if matches!(parts.word, "set" | "import" | "from" | "macro" | "do") {
            failure.shown.clear();
        } else if trims[1] && body.trim_end_matches(' ').ends_with('\n') {
            // The block's own last line end would have parted it from the text that follows.
            failure.shown.push('\n');
        }
        self.source = Mapped::empty(self.text.span(self.tag.range.clone()));
        if is_branch {
            self.enclose(STATEMENT, [std::mem::take(&mut trims[0]), false], |writer| writer.write("else"));
        }
        let call = format!("__failed({})", self.run.sites.failures.len());
        self.run.sites.failures.push(failure);
        self.enclose(PRINT, trims, |writer| writer.write(&call));
    }

    fn attempt(
        &mut self,
        id: (String, usize),
        tokens: &[Token<'_>],
        parts: &Parts<'_>,
        role: &Role,
    ) -> Result<(), Failure> {
        let (text, tag) = (self.text, self.tag);
        let as_typed = |problem| Failure { problem, shown: text.text()[tag.range.clone()].to_owned() };
        let span = || text.span(tag.range.clone());
        match role {
            Role::Stray { why, help } => {
                let problem = Diagnostic::new(&SYNTAX, span(), why).help(help.clone());
                return Err(Failure { problem: Some(problem), shown: FAILED_TEXT.to_owned() });
            }
            Role::Excess(why) => return Err(Diagnostic::new(&TOO_LARGE, span(), why).into()),
            _ => {}
        }
        if let Some(failure) = self.run.failed.get(&id) {
            return Err(failure.clone());
        }
        // The table-reader plug-in comes later.
        if tag.kind == TagKind::Print && self.run.scope.reads_tables && table::is_call(tokens) {
            self.source.push_slice(text, tag.range.clone());
            return Ok(());
        }
        let foreseen = self.run.foresee(tag.kind, tokens, parts, |token| text.span(token.range.clone()));
        if let Some(Foreseen::Fails(problem)) = &foreseen
            && *problem.rule == TOO_LARGE
        {
            return Err(problem.clone().into());
        }
        if tag.kind == TagKind::Print
            && let Err(error) = builtins::ENGINE.compile_expression_owned(text.text()[tag.inner.clone()].to_owned())
        {
            let inner = text.slice(tag.inner.clone());
            let place = error.range().filter(|range| !range.is_empty()).map_or_else(span, |range| inner.span(range));
            return Err(as_typed(Some(faults::of_engine(&error, place))));
        }
        match foreseen {
            Some(Foreseen::Fails(problem)) => return Err(problem.into()),
            Some(Foreseen::IsText(problem)) => return Err(as_typed(Some(problem))),
            None => {}
        }
        match tag.kind {
            TagKind::Nothing => self.enclose(COMMENT, tag.trims, |_| {}),
            TagKind::Print => self.print(tokens, parts)?,
            TagKind::Statement => self.statement(tokens, parts, role),
        }
        Ok(())
    }

    fn print(&mut self, tokens: &[Token<'_>], parts: &Parts<'_>) -> Result<(), Diagnostic> {
        let call = expression::directive_call(self, tokens, parts)?;
        self.enclose(PRINT, self.tag.trims, |writer| match call {
            Some(arguments) => expression::write_call(writer, &arguments),
            None => {
                writer.write(&format!("__print({}, (", writer.site));
                expression::write(writer, tokens, parts);
                writer.write("))");
            }
        });
        Ok(())
    }

    fn statement(&mut self, tokens: &[Token<'_>], parts: &Parts<'_>, role: &Role) {
        // `indent content` is from an extension of Jinja's that indents every line of an include.
        let indents =
            parts.word == "include" && tokens.iter().rev().map(|token| token.text).take(2).eq(["content", "indent"]);
        let end = tokens.len() - if indents { 2 } else { 0 };
        let is_assignment = parts.word == "set" && matches!(role, Role::Plain);
        if matches!(parts.word, "set" | "import" | "from") {
            parts.bound.iter().for_each(|name| _ = self.run.spoilt_names.remove(*name));
        }
        let [before, after] =
            if indents { [Piece::Indent, Piece::Dedent].map(|piece| self.run.add(piece)) } else { Default::default() };
        self.write(&before);
        self.enclose(STATEMENT, self.tag.trims, |writer| {
            writer.copy_tokens(&tokens[..parts.expression]);
            writer.write(if is_assignment { " __kept((" } else { "" });
            expression::write(writer, &tokens[..end.max(parts.expression)], parts);
            writer.write(if is_assignment { "))" } else { "" });
        });
        self.write(&after);
    }

    fn copy_tokens(&mut self, tokens: &[Token<'_>]) {
        if let Some((first, last)) = tokens.first().zip(tokens.last()) {
            self.copy(first.range.start..last.range.end);
        }
    }
}

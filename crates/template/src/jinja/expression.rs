//! Writes a tag's expression into the program. One that uses the database keeps the rules of gresbook's own pages: a
//! misspelt name is an error, and every comparison with an unknown fact is false.

use base::diagnostic::Diagnostic;

use super::names::Parts;
use super::program::Writer;
use super::run::CallSite;
use crate::tags::call::{self, WrittenArgument};
use crate::tags::clauses::{self, Clause};
use crate::tags::lexer::{self, Kind, Token};
use crate::tags::lookup::Path;
use crate::tags::path;

/// The arguments of the directive that a tag calls, if it calls one.
pub(super) fn directive_call<'t, 'a>(
    writer: &mut Writer<'_>,
    tokens: &'t [Token<'a>],
    parts: &Parts<'_>,
) -> Result<Option<Vec<WrittenArgument<'t, 'a>>>, Diagnostic> {
    let (run, text) = (&mut *writer.run, writer.text);
    let called = |&root: &usize| {
        let name = tokens[root].text;
        let is_free = !run.names.bound.contains(name) && !run.scope.has(name);
        Some((root, *run.directives.iter().find(|directive| directive.name == name && is_free)?))
    };
    let Some((root, directive)) = parts.roots.iter().find_map(called) else { return Ok(None) };
    if root > 0 || tokens.get(1).is_none_or(|next| !next.is("(")) || lexer::closing(tokens, 1) != Some(tokens.len() - 1)
    {
        return Err(call::not_whole_tag(&tokens[root], text));
    }
    let mut problems = Vec::new();
    let arguments = call::arguments(directive, tokens, text, &mut problems);
    if let Some(problem) = problems.into_iter().next() {
        return Err(problem);
    }
    run.sites.calls.push(CallSite {
        tag: writer.site,
        directive,
        span: text.span(lexer::range_of(tokens)),
        arguments: arguments
            .iter()
            .map(|(key, value)| (key.text.to_owned(), text.span(lexer::range_of(value))))
            .collect(),
    });
    Ok(Some(arguments))
}

/// Writes the call that [`directive_call`] has just found.
pub(super) fn write_call(writer: &mut Writer<'_>, arguments: &[WrittenArgument<'_, '_>]) {
    writer.write(&format!("__call({}, cluster", writer.run.sites.calls.len() - 1));
    let mut rewriter = Rewriter { writer, uses_facts: true, in_condition: false, in_guard: false };
    for (key, value) in arguments {
        rewriter.writer.write(&format!(", {}=", key.text));
        rewriter.rewrite(value, 0, false);
    }
    writer.write(")");
}

pub(super) fn write(writer: &mut Writer<'_>, tokens: &[Token<'_>], parts: &Parts<'_>) {
    let in_condition = matches!(parts.word, "if" | "elif");
    let uses_facts = writer.run.names.uses_facts(tokens, parts);
    let mut rewriter = Rewriter { writer, uses_facts, in_condition, in_guard: false };
    if parts.word != "for" || !uses_facts {
        return rewriter.rewrite(&tokens[parts.expression..], 0, in_condition);
    }
    // As in Tera, a loop with two names takes a map's pairs.
    let list = lexer::split(&tokens[parts.expression..], "if").next().unwrap_or_default();
    let end = parts.expression + list.len() - usize::from(list.last().is_some_and(|last| last.is("recursive")));
    rewriter.writer.write(if parts.bound.len() == 2 { " __pairs(" } else { " (" });
    rewriter.rewrite(&tokens[..end], parts.expression, false);
    rewriter.writer.write(") ");
    rewriter.rewrite(tokens, end, false);
}

struct Rewriter<'w, 'a> {
    writer: &'w mut Writer<'a>,
    uses_facts: bool,
    in_condition: bool,
    /// Whether a guard is being written. Guards inside it would double the program at each level.
    in_guard: bool,
}

impl Rewriter<'_, '_> {
    fn rewrite(&mut self, tokens: &[Token<'_>], mut index: usize, is_condition: bool) {
        let mut clause_ends = Vec::new();
        let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
        while let Some(token) = tokens.get(index) {
            if self.uses_facts
                && !self.in_guard
                && let Some(clause) = clauses::clause_at(tokens, index, is_condition)
            {
                self.open_clause(tokens, &clause);
                clause_ends.push(clause.tokens.end);
            }
            let last = word(index.wrapping_sub(1));
            let ends_tag = index + 1 == tokens.len() || word(index + 1) == "(";
            index = match token.text {
                // An unknown fact is an object here, which only a test can take for `none`.
                "==" | "!=" if self.uses_facts && matches!(word(index + 1), "none" | "None") => {
                    self.writer.write(if token.is("==") { " is none " } else { " is not none " });
                    index + 2
                }
                // Jinja's filter of that name gives a list, which no page prints as it is.
                "list" if self.uses_facts && last == "|" && ends_tag && self.writer.is_print() => {
                    self.writer.write("__list");
                    index + 1
                }
                _ if token.kind == Kind::Text && word(index + 1) == "%" => self.percent(tokens, index),
                _ if self.uses_facts && self.holds_facts(tokens, index) => self.path(tokens, index, false),
                _ => {
                    self.writer.copy(token.range.clone());
                    index + 1
                }
            };
            while clause_ends.pop_if(|end| *end <= index).is_some() {
                self.writer.write("))");
            }
        }
    }

    /// Python's `"%d nodes" % n`, which minijinja has only as a filter.
    fn percent(&mut self, tokens: &[Token<'_>], start: usize) -> usize {
        let goes_on = |token: &Token<'_>| match token.kind {
            Kind::Symbol => matches!(token.text, "." | "|" | "(" | "[" | "{"),
            _ => !matches!(token.text, "and" | "or" | "not" | "if" | "else" | "in"),
        };
        let mut end = start + 2;
        while tokens.get(end).is_some_and(goes_on) {
            end = lexer::closing(tokens, end).map_or(tokens.len(), |close| close + 1);
        }
        self.writer.write(" __percent(");
        self.writer.copy(tokens[start].range.clone());
        self.writer.write(", ");
        self.rewrite(&tokens[start + 2..end], 0, false);
        self.writer.write(")");
        end
    }

    fn holds_facts(&self, tokens: &[Token<'_>], index: usize) -> bool {
        let is_called = tokens.get(index + 1).is_some_and(|next| next.is("("));
        self.writer.run.names.of_facts.contains(tokens[index].text)
            && super::names::is_root(tokens, index)
            && !is_called
    }

    /// A clause is false, and is not worked out, unless every fact in it is known. Two brackets are left open.
    fn open_clause(&mut self, tokens: &[Token<'_>], clause: &Clause) {
        self.writer.write(" (");
        self.in_guard = true;
        for start in clause.operands(tokens) {
            if self.holds_facts(tokens, start) {
                self.path(tokens, start, true);
                self.writer.write(" and ");
            }
        }
        self.in_guard = false;
        self.writer.write(if clause.compares { "(" } else { "__truth(" });
    }

    fn path(&mut self, tokens: &[Token<'_>], start: usize, is_guard: bool) -> usize {
        let (path, keys, end) = path::read(tokens, start, self.writer.text.text());
        let path = Path { tag: self.writer.site, in_condition: self.in_condition, is_guard, ..path };
        let paths = &mut self.writer.run.sites.paths;
        paths.push((path, self.writer.text.clone()));
        let call = format!(" __path({}, {}", paths.len() - 1, tokens[start].text);
        self.writer.write(&call);
        for key in keys {
            self.writer.write(", ");
            self.rewrite(key, 0, false);
        }
        self.writer.write(")");
        end
    }
}

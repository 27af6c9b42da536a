//! Rewrites an expression so that each path, such as `cluster.partitions[name].max_time`, is looked up by the runtime.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::rules::template::SYNTAX;

use super::clauses::{self, Clause, TRUTH};
use super::lexer::{self, Kind, Token};
use super::lookup::Path;
use super::names::{self, FUNCTIONS, KEYWORDS, TESTS};
use super::program::Program;
use super::{call, path};

/// The deepest that brackets may nest; Tera's own limit is lower.
const MAX_NESTING: isize = 64;

/// Rewrites the expressions of one tag into the program.
pub(super) struct Rewriter<'p> {
    pub(super) program: &'p mut Program,
    pub(super) tag: usize,
    /// Whether the tag is an `if` or `elif`, where an unknown fact is simply false.
    pub(super) in_condition: bool,
    /// Whether a guard is being written. Guards inside it would double the program at each level.
    pub(super) in_guard: bool,
    /// The components that the page can call.
    pub(super) components: &'p [String],
    pub(super) problems: Vec<Diagnostic>,
}

impl Rewriter<'_> {
    /// Reports brackets that do not pair up, which the rewriting relies on.
    pub(super) fn check_brackets(&mut self, tokens: &[Token<'_>]) -> bool {
        let mut open = Vec::new();
        let stray = tokens.iter().find(|token| match token.nesting() {
            1 => {
                open.push(*token);
                open.len() as isize > MAX_NESTING
            }
            -1 => open.pop().is_none(),
            _ => false,
        });
        let Some(bracket) = stray.or(open.pop()) else { return true };
        // An open quote hides the closing bracket, and is the real fault.
        let unquoted = tokens.last().filter(|last| last.is_open_quote());
        let at = unquoted.unwrap_or(bracket).range.start;
        let span = self.program.text.span(at..at + 1);
        let message = format!("this `{}` has no partner", &self.program.text.text()[at..=at]);
        self.problems.push(Diagnostic::new(&SYNTAX, span, message));
        false
    }

    pub(super) fn rewrite(&mut self, tokens: &[Token<'_>]) {
        self.rewrite_as(tokens, false);
    }

    /// `is_condition` says that the expression as a whole is asked if it is true.
    pub(super) fn rewrite_as(&mut self, tokens: &[Token<'_>], is_condition: bool) {
        let (mut index, mut clause_ends) = (0, Vec::new());
        while let Some(token) = tokens.get(index) {
            if let Some(clause) = clauses::clause_at(tokens, index, is_condition).filter(|_| !self.in_guard) {
                self.open_clause(tokens, &clause);
                clause_ends.push(clause.tokens.end);
            }
            let is_next = |text| tokens.get(index + 1).is_some_and(|next| next.is(text));
            let before = &tokens[..index];
            let follows = |words: &[&str]| {
                before.iter().map(|token| token.text).rev().take(words.len()).eq(words.iter().rev().copied())
            };
            index = match token.kind {
                Kind::Symbol if token.is("<") && opens_component(before) => self.component(tokens, index),
                Kind::Name if follows(&["|"]) => self.known("filter", names::filters(), tokens, index),
                Kind::Name if !token.is("not") && (follows(&["is"]) || follows(&["is", "not"])) => {
                    self.known("test", TESTS.iter().copied(), tokens, index)
                }
                Kind::Name if token.is("for") => self.bindings(tokens, index),
                Kind::Name if KEYWORDS.contains(&token.text) || token.is("loop") || is_next("=") || follows(&["."]) => {
                    self.copy(tokens, index..index + 1)
                }
                Kind::Name if is_next("(") => self.function(tokens, index),
                Kind::Name => self.path(tokens, index, false),
                _ => self.copy(tokens, index..index + 1),
            };
            while clause_ends.pop_if(|end| *end <= index).is_some() {
                self.program.write("))", &tokens[index - 1].range);
            }
        }
    }

    /// A clause is false, and is not worked out, unless every fact in it is known. Two brackets are left open.
    fn open_clause(&mut self, tokens: &[Token<'_>], clause: &Clause) {
        let origin = &tokens[clause.tokens.start].range;
        self.program.write(" (", origin);
        self.in_guard = true;
        for start in clause.operands(tokens) {
            self.path(tokens, start, true);
            self.program.write(" and", origin);
        }
        self.in_guard = false;
        self.program.write(if clause.compares { " (" } else { TRUTH }, origin);
    }

    /// Copies tokens as they are, and gives the index after them.
    pub(super) fn copy(&mut self, tokens: &[Token<'_>], range: Range<usize>) -> usize {
        for token in &tokens[range.clone()] {
            self.program.copy(token.range.clone());
        }
        range.end
    }

    fn known<'a>(
        &mut self,
        kind: &str,
        known: impl Iterator<Item = &'a str> + Clone,
        tokens: &[Token<'_>],
        index: usize,
    ) -> usize {
        self.problems.extend(names::require(kind, &tokens[index], known, &self.program.text).err());
        self.copy(tokens, index..index + 1)
    }

    /// `for a, b in`
    fn bindings(&mut self, tokens: &[Token<'_>], start: usize) -> usize {
        let end = (start..tokens.len()).find(|&index| tokens[index].is("in")).unwrap_or(tokens.len());
        self.program.declare(&tokens[start + 1..end]);
        self.copy(tokens, start..end)
    }

    fn function(&mut self, tokens: &[Token<'_>], start: usize) -> usize {
        let name = &tokens[start];
        let end = lexer::closing(tokens, start + 1).map_or(tokens.len(), |close| close + 1);
        if self.program.directive(name.text).is_some() {
            self.problems.push(call::not_whole_tag(name, &self.program.text));
            return end;
        }
        let known = self.program.directives.iter().map(|directive| directive.name).chain(FUNCTIONS.iter().copied());
        self.program.write("(", &name.range);
        self.known("directive", known.collect::<Vec<_>>().into_iter(), tokens, start);
        self.rewrite(&tokens[start + 1..end]);
        self.program.write(" | __counted)", &name.range);
        end
    }

    /// `<name a="text" b={expression} />`, in which only what stands in braces is an expression.
    fn component(&mut self, tokens: &[Token<'_>], start: usize) -> usize {
        if let Some(name) = dotted_name(&tokens[start + 1..], self.program.text.text()) {
            let known = self.components.iter().map(String::as_str);
            self.problems.extend(names::require("component", &name, known, &self.program.text).err());
        }
        let mut index = start;
        while let Some(token) = tokens.get(index) {
            index = self.copy(tokens, index..index + 1);
            if token.is(">") {
                break;
            }
            if let Some(close) = token.is("{").then(|| lexer::closing(tokens, index - 1)).flatten() {
                self.rewrite(&tokens[index..close]);
                index = close;
            }
        }
        index
    }

    /// As a guard, it gives only whether the path leads to a known fact.
    fn path(&mut self, tokens: &[Token<'_>], start: usize, is_guard: bool) -> usize {
        let (path, keys, end) = path::read(tokens, start, self.program.text.text());
        let range = path.range.clone();
        self.program.write(&format!(" __path(at={}, root=", self.program.paths.len()), &range);
        self.program.paths.push(Path { tag: self.tag, in_condition: self.in_condition, is_guard, ..path });
        self.copy(tokens, start..start + 1);
        for (number, key) in keys.into_iter().enumerate() {
            self.program.write(&format!(", key{number}=("), &range);
            self.rewrite(key);
            self.program.write(")", &range);
        }
        self.program.write(")", &range);
        end
    }
}

/// `ui.button`, as one token.
pub(super) fn dotted_name<'a>(tokens: &[Token<'_>], text: &'a str) -> Option<Token<'a>> {
    let parts = tokens
        .iter()
        .enumerate()
        .take_while(|(index, token)| if index % 2 == 0 { token.kind == Kind::Name } else { token.is(".") });
    let range = tokens.first()?.range.start..parts.last()?.1.range.end;
    Some(Token { kind: Kind::Name, text: &text[range.clone()], range })
}

/// Whether a `<` here opens a component, and is no comparison.
pub(super) fn opens_component(before: &[Token<'_>]) -> bool {
    before.last().is_none_or(|last| match last.kind {
        Kind::Symbol => last.nesting() >= 0,
        _ => matches!(last.text, "and" | "or" | "not" | "if" | "else" | "in"),
    })
}

//! The parts of an expression that are true or false: comparisons, and whatever a condition, `and`, `or` or `not` asks about.

use std::ops::Range;

use base::yaml;
use tera::{Kwargs, State, Tera, TeraResult, Value};

use super::expression::opens_component;
use super::lexer::{self, Kind, Token};
use super::names::KEYWORDS;

/// What stands before a clause that is asked about; a `)` follows it. Tera alone takes any text for true, even `no`.
pub const TRUTH: &str = " __truth(of=";

/// A stretch of tokens with no `and`, `or` or `if` outside brackets.
pub struct Clause {
    /// The indices of its tokens.
    pub tokens: Range<usize>,
    /// Whether it compares values. Otherwise it is a value that is asked if it is true.
    pub compares: bool,
}

/// Adds the function that [`TRUTH`] calls.
pub fn register(tera: &mut Tera) {
    tera.register_function("__truth", |arguments: Kwargs, _: &State<'_>| -> TeraResult<Value> {
        let value = arguments.get::<Value>("of")?.unwrap_or_else(Value::undefined);
        Ok(if yaml::truth_of(&value) == Some(false) { false.into() } else { value })
    });
}

/// The clause that starts at this token, if one does. `is_condition` says that the tokens as a whole are asked about.
pub fn clause_at(tokens: &[Token<'_>], start: usize, is_condition: bool) -> Option<Clause> {
    let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let last = word(start.wrapping_sub(1));
    let follows_not = last == "not" && word(start.wrapping_sub(2)) != "is" && word(start) != "in";
    let starts_one =
        follows_not || matches!(last, "" | "and" | "or" | "if" | "else" | "," | "=" | ":" | "(" | "[" | "?[" | "{");
    if !starts_one || matches!(word(start), "not" | "for" | "...") || word(start + 1) == "=" {
        return None;
    }
    let (mut end, mut compares, mut names_none) = (start, false, false);
    while tokens.get(end).is_some_and(|token| token.nesting() >= 0) {
        match word(end) {
            "and" | "or" | "if" | "else" | "for" | "," | ":" => break,
            "<" if opens_component(&tokens[..end]) => return None,
            "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "is" => compares = true,
            "none" | "None" | "null" | "defined" | "undefined" => names_none |= word(end.wrapping_sub(1)) != ".",
            _ => {}
        }
        end = lexer::closing(tokens, end)? + 1;
    }
    let is_outermost = || tokens[..start].iter().map(Token::nesting).sum::<isize>() == 0;
    let is_asked = follows_not
        || last == "if"
        || matches!(word(end), "and" | "or" | "else")
        || (is_condition && word(end).is_empty() && is_outermost());
    // To ask whether a fact is known is the one comparison that an unknown fact can pass.
    (end > start && !names_none && (is_asked || compares)).then_some(Clause { tokens: start..end, compares })
}

impl Clause {
    /// Where each path starts that the clause compares or computes with.
    pub(crate) fn operands(&self, tokens: &[Token<'_>]) -> Vec<usize> {
        let computes =
            tokens[self.tokens.clone()].iter().any(|token| matches!(token.text, "+" | "-" | "*" | "/" | "%"));
        if self.compares || computes { operands(tokens, self.tokens.clone()) } else { Vec::new() }
    }
}

fn operands(tokens: &[Token<'_>], clause: Range<usize>) -> Vec<usize> {
    let word = |index: usize| tokens.get(index).map_or("", |token| token.text);
    let (mut found, mut start) = (Vec::new(), clause.start);
    while start < clause.end {
        let mut end = lexer::closing(tokens, start).map_or(clause.end, |close| close + 1);
        let is_name = tokens[start].kind == Kind::Name && !KEYWORDS.contains(&word(start));
        while is_name && matches!(word(end), "." | "?." | "[" | "?[" | "(") {
            end = lexer::closing(tokens, end).map_or(clause.end, |close| close + 1)
                + usize::from(word(end).ends_with('.'));
        }
        let last = word(start.wrapping_sub(1));
        let is_filter_or_test = matches!(last, "|" | "is") || (last == "not" && word(start.wrapping_sub(2)) == "is");
        let has_default = word(end) == "|" && word(end + 1) == "default";
        if is_name && !is_filter_or_test && !has_default && word(start) != "loop" && word(start + 1) != "(" {
            found.push(start);
        } else if word(start) == "(" && !has_default && is_arithmetic(&tokens[start + 1..end - 1]) {
            found.extend(operands(tokens, start + 1..end - 1));
        }
        start = end;
    }
    found
}

/// Brackets that hold a choice or a comparison have a value even if a fact in them has none.
fn is_arithmetic(tokens: &[Token<'_>]) -> bool {
    let decides = |token: &Token<'_>| {
        matches!(token.text, "and" | "or" | "not" | "if" | "is" | "in" | "==" | "!=" | "<" | "<=" | ">" | ">=")
    };
    !tokens.iter().any(decides)
}

//! Reads a path, such as `cluster.partitions[name].max_time`, from an expression's tokens.

use super::lexer::{self, Kind, Token};
use super::lookup::{Path, Step, Usage};
use super::names::TEXT_FILTERS;

/// The path that starts at this token, the expressions in its square brackets, and the index of the token after it.
/// Its tag and its role there are for the caller to fill in.
pub(crate) fn read<'t, 'a>(tokens: &'t [Token<'a>], start: usize, text: &str) -> (Path, Vec<&'t [Token<'a>]>, usize) {
    let root = &tokens[start];
    let (mut steps, mut keys, mut end) = (Vec::new(), Vec::new(), start + 1);
    while let Some(token) = tokens.get(end) {
        let optional = token.text.starts_with('?');
        let close = matches!(token.text, "[" | "?[").then(|| lexer::closing(tokens, end)).flatten();
        match (token.text, tokens.get(end + 1), close) {
            // A method is the engine's to call.
            _ if token.is(".") && tokens.get(end + 2).is_some_and(|next| next.is("(")) => break,
            ("." | "?.", Some(key), _) if matches!(key.kind, Kind::Name | Kind::Number) => {
                let rest = &text[key.range.start..tokens[tokens.len() - 1].range.end];
                let word = rest.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c)).next().unwrap_or_default();
                steps.push(Step {
                    range: key.range.clone(),
                    word: Some(key.range.start..key.range.start + word.len()),
                    optional,
                });
                end += 2;
            }
            // The engine itself works out a slice.
            (_, Some(key), Some(close))
                if close > end + 1 && lexer::split(&tokens[end + 1..close], ":").count() == 1 =>
            {
                keys.push(&tokens[end + 1..close]);
                steps.push(Step { range: key.range.start..tokens[close - 1].range.end, word: None, optional });
                end = close + 1;
            }
            _ => break,
        }
    }
    let range = root.range.start..tokens[end - 1].range.end;
    let usage = usage(&tokens[..start], &tokens[end..]);
    let root = root.range.clone();
    (Path { tag: 0, root, range, steps, usage, in_condition: false, is_guard: false }, keys, end)
}

fn usage(before: &[Token<'_>], after: &[Token<'_>]) -> Usage {
    let word = |index: usize| after.get(index).map_or("", |token| token.text);
    let last = before.last().map_or("", |token| token.text);
    match (last, word(0), word(1), word(2)) {
        ("", "", ..) => Usage::Whole,
        (_, "is", "defined" | "undefined", _) | (_, "is", "not", "defined" | "undefined") => Usage::Tested,
        (_, "|", "default" | "d", _) => Usage::Defaulted,
        (_, "|", filter, _) if TEXT_FILTERS.contains(&filter) => Usage::Text,
        (_, "is", "starting_with" | "ending_with" | "containing", _) => Usage::Text,
        ("in", "|", "values" | "keys" | "pairs", _) => Usage::Map,
        ("in", ..) => Usage::List,
        (_, "|", "length", _) => Usage::Measured,
        (_, "|", ..) => Usage::Plain,
        ("~", ..) | (_, "~", ..) => Usage::Text,
        (_, "==" | "!=", other, _) if is_truth_value(other) => Usage::Truth,
        ("==" | "!=", ..) if before.iter().nth_back(1).is_some_and(|other| is_truth_value(other.text)) => Usage::Truth,
        _ => Usage::Plain,
    }
}

fn is_truth_value(word: &str) -> bool {
    matches!(word, "true" | "True" | "false" | "False")
}

//! Splits the inside of a tag just finely enough to find its names. Tera does the real parsing.

use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Name,
    Number,
    Text,
    Symbol,
}

/// A name, number, quotation or symbol.
#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub(crate) kind: Kind,
    /// As it is written.
    pub text: &'a str,
    /// Where.
    pub range: Range<usize>,
}

impl Token<'_> {
    /// Whether it is written so.
    pub fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// Whether it is a quote that is never closed, with all that follows.
    pub fn is_open_quote(&self) -> bool {
        self.kind == Kind::Symbol && self.text.starts_with(['"', '\'', '`'])
    }

    /// 1 for an opening bracket of any kind, -1 for a closing one.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "?[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

/// The tokens in a range of `source`.
pub fn tokens(source: &str, range: Range<usize>) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let mut rest = source[range.clone()].trim_start();
    while let Some(first) = rest.chars().next() {
        let run = |belongs: fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
        let symbol =
            ["...", "==", "!=", "<=", ">=", "</", "?.", "?["].into_iter().find(|symbol| rest.starts_with(symbol));
        let (kind, length) = match first {
            _ if first.is_alphabetic() || first == '_' => (Kind::Name, run(|c| c.is_alphanumeric() || c == '_')),
            '0'..='9' => (Kind::Number, run(|c| c.is_ascii_digit() || c == '.')),
            '"' | '\'' | '`' => {
                quoted_length(rest, first).map_or((Kind::Symbol, rest.len()), |length| (Kind::Text, length))
            }
            _ => (Kind::Symbol, symbol.map_or(first.len_utf8(), str::len)),
        };
        let start = range.end - rest.len();
        tokens.push(Token { kind, text: &rest[..length], range: start..start + length });
        rest = rest[length..].trim_start();
    }
    tokens
}

fn quoted_length(text: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    let closes = |&(_, c): &(usize, char)| {
        let is_plain = !escaped;
        escaped = is_plain && c == '\\';
        is_plain && c == quote
    };
    text.char_indices().skip(1).find(closes).map(|(at, _)| at + 1)
}

/// From the first of some tokens to the last.
pub(crate) fn range_of(tokens: &[Token<'_>]) -> Range<usize> {
    tokens[0].range.start..tokens[tokens.len() - 1].range.end
}

/// The index of the bracket that closes the one at `open`.
pub(crate) fn closing(tokens: &[Token<'_>], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&index| {
        depth += tokens[index].nesting();
        depth == 0
    })
}

/// Splits at each `separator` that is not inside brackets.
pub(crate) fn split<'t, 'a>(tokens: &'t [Token<'a>], separator: &'t str) -> impl Iterator<Item = &'t [Token<'a>]> {
    let mut depth = 0;
    tokens.split(move |token| {
        depth += token.nesting();
        depth == 0 && token.is(separator)
    })
}

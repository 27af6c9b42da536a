//! The strings and whole numbers that are written in Lua code.

use std::collections::BTreeSet;

/// The literals of some code, outside its comments.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Literals {
    /// Each as it is written, without its quotes.
    pub strings: BTreeSet<String>,
    /// Those in decimal.
    pub numbers: BTreeSet<u64>,
}

impl Literals {
    /// Finds those of several files. Code that does not parse gives what it can.
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut literals = Self::default();
        for mut rest in texts {
            while !rest.is_empty() {
                rest = literals.read_token(rest);
            }
        }
        literals
    }

    /// Gives what follows the first token.
    fn read_token<'a>(&mut self, text: &'a str) -> &'a str {
        if let Some(comment) = text.strip_prefix("--") {
            return long_bracket(comment).or(comment.split_once('\n')).map_or("", |(_, rest)| rest);
        }
        if let Some((string, rest)) = long_bracket(text).or_else(|| quoted(text)) {
            self.strings.insert(string.into());
            return rest;
        }
        let word = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len());
        self.numbers.extend(text[..word].parse::<u64>());
        &text[text.ceil_char_boundary(word.max(1))..]
    }
}

/// The inside of `[[…]]` or `[=[…]=]` at the start, and what follows.
fn long_bracket(text: &str) -> Option<(&str, &str)> {
    let opened = text.strip_prefix('[')?;
    let inside = opened.trim_start_matches('=').strip_prefix('[')?;
    let level = &opened[..opened.len() - inside.len() - 1];
    Some(inside.split_once(&format!("]{level}]")).unwrap_or((inside, "")))
}

fn quoted(text: &str) -> Option<(&str, &str)> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\''))?;
    let mut is_escaped = false;
    let is_end = |c: char| {
        let is_end = !is_escaped && (c == quote || c == '\n');
        is_escaped = !is_escaped && c == '\\';
        is_end
    };
    Some(text[1..].split_once(is_end).unwrap_or((&text[1..], "")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_names_hold_none() {
        let code = "-- 'no' 1\nlocal a2 = {'it\\'s', \"--b\", [=[c]]]=], 16} --[[ 'no'\n 2 ]] é = a2[3]";
        let Literals { strings, numbers } = Literals::of([code]);
        assert_eq!(Vec::from_iter(strings), ["--b", "c]]", "it\\'s"]);
        assert_eq!(Vec::from_iter(numbers), [3, 16]);
    }
}

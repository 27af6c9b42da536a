//! PyMdown's smart symbols: `-->`, `1/2`, `(c)` and `1st`. Only a site that asks for them gets them.

use pulldown_cmark::Event;

use super::prose::{self, Found, element};
use crate::Item;

/// The option of `pymdownx.smartsymbols` that each belongs to, what is typed, and what is shown.
const SYMBOLS: &[(&str, &str, &str)] = &[
    ("trademark", "(tm)", "™"),
    ("copyright", "(c)", "©"),
    ("registered", "(r)", "®"),
    ("care_of", "c/o", "℅"),
    ("plusminus", "+/-", "±"),
    ("notequal", "=/=", "≠"),
    ("arrows", "<-->", "↔"),
    ("arrows", "-->", "→"),
    ("arrows", "<--", "←"),
    ("fractions", "1/2", "½"),
    ("fractions", "1/3", "⅓"),
    ("fractions", "2/3", "⅔"),
    ("fractions", "1/4", "¼"),
    ("fractions", "3/4", "¾"),
    ("fractions", "1/5", "⅕"),
    ("fractions", "2/5", "⅖"),
    ("fractions", "3/5", "⅗"),
    ("fractions", "4/5", "⅘"),
    ("fractions", "1/6", "⅙"),
    ("fractions", "5/6", "⅚"),
    ("fractions", "1/8", "⅛"),
    ("fractions", "3/8", "⅜"),
    ("fractions", "5/8", "⅝"),
    ("fractions", "7/8", "⅞"),
];

/// The symbols that a book has. The default is none, since they could corrupt a command in prose.
#[derive(Debug, Clone, Default)]
pub struct Symbols {
    /// What is typed, and what is shown.
    signs: Vec<(&'static str, &'static str)>,
    ordinals: bool,
}

impl Symbols {
    /// Those whose option is on.
    pub fn chosen(is_on: impl Fn(&str) -> bool) -> Self {
        let signs = SYMBOLS.iter().filter(|(option, ..)| is_on(option)).map(|(_, typed, shown)| (*typed, *shown));
        Self { signs: signs.collect(), ordinals: is_on("ordinal_numbers") }
    }

    pub(super) fn replace(&self, items: &mut Vec<Item<'_>>) {
        if self.ordinals || !self.signs.is_empty() {
            prose::rewrite(items, |text| self.find(text));
        }
    }

    fn find(&self, text: &str) -> Option<Found> {
        let mut starts = text
            .bytes()
            .enumerate()
            .filter(|(_, byte)| matches!(byte, b'(' | b'c' | b'+' | b'=' | b'<' | b'-' | b'1'..=b'9'));
        starts.find_map(|(start, _)| {
            self.sign_at(text, start).or_else(|| ordinal_at(text, start).filter(|_| self.ordinals))
        })
    }

    fn sign_at(&self, text: &str, start: usize) -> Option<Found> {
        let (before, rest) = text.split_at(start);
        let (typed, shown) = self.signs.iter().find(|(typed, _)| rest.starts_with(typed))?;
        let after = &rest[typed.len()..];
        let is_apart = if typed.starts_with(is_word) {
            // No part of a date, a path or a version.
            let goes_on = |text: &str| text.starts_with(is_word);
            let is_joined =
                goes_on(after) || after.starts_with('/') || after.strip_prefix(['.', ',', ':']).is_some_and(goes_on);
            !(is_joined || before.ends_with(|c| is_word(c) || "/.,:".contains(c)))
        } else {
            !(typed.starts_with('-') && before.ends_with('-') || typed.ends_with("--") && after.starts_with('-'))
        };
        is_apart.then(|| (start..start + typed.len(), vec![Event::Text((*shown).into())]))
    }
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// Raises the ending of `21st`.
fn ordinal_at(text: &str, start: usize) -> Option<Found> {
    let rest = text.get(start..).filter(|_| !text[..start].ends_with(is_word))?;
    let (number, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let ending = match number.as_bytes() {
        [] => return None,
        [.., b'1', _] => "th",
        [.., b'1'] => "st",
        [.., b'2'] => "nd",
        [.., b'3'] => "rd",
        _ => "th",
    };
    let end = start + number.len();
    after
        .strip_prefix(ending)
        .filter(|after| !after.starts_with(is_word))
        .map(|_| (end..end + 2, element("sup", "", ending)))
}

//! Attribute lists: `{#id .class key=value}` after a link, image, emphasis or code, or ending a heading or paragraph.

use std::ops::Range;

use base::text::escape_html;

/// The longest attribute list that is looked for.
const MAX_LENGTH: usize = 2000;

/// HTML attributes in the order written, with all classes in one.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Attributes(pub Vec<(String, String)>);

impl Attributes {
    /// The value of an attribute.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// Sets an attribute; a class is added to those already there.
    pub fn set(&mut self, name: &str, value: &str) {
        match self.0.iter_mut().find(|(key, _)| key == name) {
            Some((_, classes)) if name == "class" => *classes = format!("{classes} {value}"),
            Some((_, old)) => *old = value.to_owned(),
            None => self.0.push((name.to_owned(), value.to_owned())),
        }
    }

    /// As they stand in a tag, each after a space.
    pub fn to_html(&self) -> String {
        self.0.iter().map(|(name, value)| format!(" {name}=\"{}\"", escape_html(value))).collect()
    }

    /// Reads the list that `text` starts with, and gives its length. Braces that hold anything else, as in `{a,b}`, are text.
    pub(super) fn read(text: &str) -> Option<(Self, usize)> {
        let has_values = |(list, length): &(Self, usize)| {
            text.starts_with("{:") || text[..*length].contains('=') || list.0.iter().any(|(_, value)| !value.is_empty())
        };
        Self::read_after_link(text).filter(has_values)
    }

    /// The same where bare words are a list too, as in `{ download }`.
    pub(super) fn read_after_link(text: &str) -> Option<(Self, usize)> {
        let end =
            text.strip_prefix('{')?.bytes().take(MAX_LENGTH).position(|byte| matches!(byte, b'}' | b'{' | b'\n'))? + 1;
        let inner = text[1..end].strip_suffix(" :").unwrap_or(&text[1..end]);
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
        let mut attributes = Self::default();
        for word in words(inner.strip_prefix(':').unwrap_or(inner)) {
            let (name, value) = match (word.name.split_at_checked(1), word.value) {
                (Some(("#", id)), None) if !id.is_empty() => ("id", id),
                (Some((".", class)), None) if is_name(class) && !class.starts_with('.') => ("class", class),
                (_, value) if is_name(word.name) && word.name.starts_with(char::is_alphabetic) => {
                    (word.name, value.unwrap_or_default())
                }
                _ => return None,
            };
            attributes.set(name, value);
        }
        (text[end..].starts_with('}') && !attributes.0.is_empty()).then_some((attributes, end + 1))
    }
}

/// `name`, `name=value` or `name="a value"`.
pub struct Word<'a> {
    /// What stands before any `=`.
    pub name: &'a str,
    /// What stands after it, without quotes.
    pub value: Option<&'a str>,
    pub(super) range: Range<usize>,
}

/// Splits an attribute list or a fence's info string. Braces and commas between words only separate them.
pub fn words(text: &str) -> impl Iterator<Item = Word<'_>> {
    let separates = |c: char| c.is_whitespace() || matches!(c, '{' | '}' | ',');
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = Some(rest.trim_start_matches(separates)).filter(|rest| !rest.is_empty())?;
        let start = text.len() - rest.len();
        let (name, mut value);
        (name, rest) = rest.split_at(rest.find(|c| separates(c) || c == '=').unwrap_or(rest.len()));
        value = None;
        if let Some(after) = rest.strip_prefix('=') {
            let quoted = ['"', '\''].into_iter().find_map(|quote| after.strip_prefix(quote)?.split_once(quote));
            let bare = || after.split_at(after.find(|c| c != ',' && separates(c)).unwrap_or(after.len()));
            let (found, after) = quoted.unwrap_or_else(bare);
            (value, rest) = (Some(found), after);
        }
        Some(Word { name, value, range: start..text.len() - rest.len() })
    })
}

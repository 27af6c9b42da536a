//! Turns a value into page text. Whatever it holds, readers see those characters and no markup.

use base::diagnostic::Diagnostic;
use base::rules::template::{EVALUATION, UNKNOWN_FACT};
use base::source::Span;
use base::suggest;
use base::text::{escape_html, escape_markdown};
use pulldown_cmark::{Event, Parser, Tag};
use tera::Value;
use tera::value::ValueKind;

use super::regions::Place;

/// Why a value has no text.
pub(crate) enum Unprintable {
    /// A fact that the database leaves out.
    Unknown,
    /// A map with no `text` or `name`; it holds these keys.
    Map(Vec<String>),
}

impl Unprintable {
    /// The fault of a tag. `unknown` is the path in it that last led to an unknown fact.
    pub(crate) fn diagnostic(&self, tag: Span, unknown: Option<Span>) -> Diagnostic {
        match (self, unknown) {
            (Self::Unknown, Some(path)) => {
                let name = path.text().to_owned();
                Diagnostic::new(&UNKNOWN_FACT, path, format!("`{name}` is unknown: the database leaves it out"))
                    .help(format!("add it to the database, or put this inside `{{% if {name} %}}`"))
            }
            (Self::Unknown, None) => Diagnostic::new(&UNKNOWN_FACT, tag, "this has no value to print"),
            (Self::Map(keys), _) => Diagnostic::new(&EVALUATION, tag, "this is a map, which cannot be printed")
                .help(suggest::hint("", keys.iter().map(String::as_str))),
        }
    }
}

/// A quantity gives its `text`, a named thing its `name`, and a list its items with commas between.
pub(crate) fn plain(value: &Value) -> Result<String, Unprintable> {
    match value.kind() {
        ValueKind::None | ValueKind::Undefined => Err(Unprintable::Unknown),
        ValueKind::Array => Ok(items(value, plain)?.join(", ")),
        ValueKind::Map => match value.get_from_path("text").or(value.get_from_path("name")) {
            Some(label) => plain(label),
            None => Err(Unprintable::Map(super::lookup::keys_of(value).into_iter().map(str::to_owned).collect())),
        },
        ValueKind::U64 if value.as_u64() == Some(base::yaml::UNLIMITED) => Ok("unlimited".to_owned()),
        // Division gives 48.0 where people write 48.
        ValueKind::F64 => Ok(value.as_f64().unwrap_or_default().to_string()),
        _ => Ok(value.to_string()),
    }
}

/// Each item of a list, or the one value, through `text`.
pub(crate) fn items(
    value: &Value,
    text: impl Fn(&Value) -> Result<String, Unprintable>,
) -> Result<Vec<String>, Unprintable> {
    value.as_array().unwrap_or(std::slice::from_ref(value)).iter().map(text).collect()
}

/// Why text cannot stand in this place, if it would become markup there however it was escaped.
pub(crate) fn misfit(text: &str, place: Place) -> Option<&'static str> {
    let is_fence = |line: &str| ["```", "~~~"].iter().any(|fence| line.trim_start().starts_with(fence));
    let is_link = || {
        let bracketed = format!("<{text}>");
        let link = Parser::new(&bracketed).into_offset_iter().nth(1);
        matches!(link, Some((Event::Start(Tag::Link { .. }), range)) if range.len() == bracketed.len())
    };
    match place {
        Place::Template if text.lines().skip(1).any(is_fence) => {
            Some("this value holds a code fence, which would end the block")
        }
        Place::Address if !is_link() => Some("this value is no address, so `<` and `>` would make an HTML tag of it"),
        _ => None,
    }
}

/// Writes text so that it stays text in this place. Escapes are kept few, since people also read the expanded Markdown.
pub(crate) fn escape(text: &str, place: Place) -> String {
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
    match place {
        Place::Prose => escape_markdown(&text),
        Place::Html => escape_html(&text.replace('\n', " ")),
        // An entity is text to both, where a backslash would show in an attribute.
        Place::MarkdownInHtml => {
            let is_markup = |c: char| "\\`*_[]{}|~$".contains(c);
            let shown = |c: char| if is_markup(c) { format!("&#{};", u32::from(c)) } else { c.to_string() };
            escape(&text, Place::Html).chars().map(shown).collect()
        }
        Place::Address | Place::Template | Place::Code | Place::Comment => text,
    }
}

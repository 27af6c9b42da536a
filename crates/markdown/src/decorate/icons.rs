//! `:rocket:` becomes an emoji, and `:material-server:` an SVG in the page, so a site holds only the icons that it uses.

use std::borrow::Cow;
use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::markup::ICON;
use base::suggest;
use pulldown_cmark::{Event, Tag};
use rustc_hash::FxHashMap;

use super::{emoji, prose};
use crate::{Attributes, Item, Node};

/// A book's own icons, by name.
type Own = FxHashMap<String, String>;

/// `:name:`, with any attribute list after it.
struct Code<'a> {
    range: Range<usize>,
    name: &'a str,
    meaning: Meaning<'a>,
    attributes: Attributes,
}

enum Meaning<'a> {
    Emoji(&'static str),
    Svg(&'a str),
    /// It names a set of icons, and none of that set.
    Unknown,
}

pub(super) fn replace(items: &mut Vec<Item<'_>>, page: &Mapped, own: &Own, diagnostics: &mut Vec<Diagnostic>) {
    let (mut changes, mut unknown) = (Vec::new(), 0);
    for (index, text) in prose::texts(items) {
        let mut is_alone = None;
        for Code { range, name, meaning, attributes } in codes(text, own) {
            let event = match meaning {
                Meaning::Emoji(emoji) => Event::Text(emoji.into()),
                Meaning::Svg(svg) => {
                    let is_alone = *is_alone.get_or_insert_with(|| fills_link_or_cell(items, index, text, own));
                    prose::html(icon(svg, attributes, is_alone.then_some(name)))
                }
                Meaning::Unknown if unknown == suggest::PER_PAGE => continue,
                Meaning::Unknown => {
                    unknown += 1;
                    let span = page.span(items[index].range.clone()).narrow_to(name);
                    let meant = suggest::closest(name, bundled::icons_near(name));
                    let problem = Diagnostic::new(&ICON, span, format!("there is no icon `{name}`"));
                    diagnostics.push(problem.help(meant.map(|meant| format!("did you mean `{meant}`?"))));
                    continue;
                }
            };
            changes.push((index, (range, vec![event])));
        }
    }
    prose::apply(items, changes);
}

/// The words of a text: its emoji stay, and its icons go.
pub(crate) fn without_codes<'t>(text: &'t str, own: &Own) -> Cow<'t, str> {
    spelt_out(text, own, |_| "")
}

/// The words that a heading's id is made of. An icon's `<title>` is among them, as in Python-Markdown.
pub(crate) fn as_slugged<'t>(text: &'t str, own: &Own) -> Cow<'t, str> {
    spelt_out(text, own, |svg| {
        svg.split_once("<title>").and_then(|(_, rest)| rest.split('<').next()).unwrap_or_default()
    })
}

fn spelt_out<'t>(text: &'t str, own: &Own, words_of: fn(&str) -> &str) -> Cow<'t, str> {
    let (mut out, mut copied) = (String::new(), 0);
    for code in codes(text, own) {
        let kept = match code.meaning {
            Meaning::Emoji(emoji) => emoji,
            Meaning::Svg(svg) => words_of(svg),
            Meaning::Unknown => continue,
        };
        out.extend([&text[copied..code.range.start], kept]);
        copied = code.range.end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(out + &text[copied..]) }
}

/// `gpu:a:1` and `hh:mm:ss` hold none, since an emoji's code starts a word.
fn codes<'a>(text: &'a str, own: &'a Own) -> impl Iterator<Item = Code<'a>> {
    let mut done = 0;
    memchr::memchr_iter(b':', text.as_bytes()).filter_map(move |start| {
        let rest = text.get(start + 1..).filter(|_| start >= done)?;
        let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || b"-_+".contains(byte);
        let (name, after) = rest.split_at(rest.bytes().take_while(is_in_name).count());
        let after = after.strip_prefix(':')?;
        let is_apart = !text[..start].ends_with(char::is_alphanumeric) && !after.starts_with(char::is_alphanumeric);
        let meaning = if let Some(svg) = own.get(name) {
            Meaning::Svg(svg)
        } else if bundled::ICON_SETS.iter().any(|set| name.starts_with(set)) {
            bundled::icon(name).map(Meaning::Svg).or(is_apart.then_some(Meaning::Unknown))?
        } else {
            Meaning::Emoji(is_apart.then(|| emoji::named(name))??)
        };
        let (attributes, length) = Attributes::read(after).unwrap_or_default();
        done = text.len() - after.len() + length;
        Some(Code { range: start..done, name, meaning, attributes })
    })
}

/// Whether the text with this index is nothing but icons, and all that a link or cell holds.
fn fills_link_or_cell(items: &[Item<'_>], index: usize, text: &str, own: &Own) -> bool {
    let around = [index.wrapping_sub(1), index + 1].map(|index| items.get(index).map(|item| &item.node));
    let [Some(Node::Markdown(Event::Start(tag))), Some(Node::Markdown(Event::End(_)))] = around else { return false };
    matches!(tag, Tag::Link { .. } | Tag::TableCell) && without_codes(text, own).trim().is_empty()
}

/// A screen reader passes over an icon, unless it has a title or stands alone. Then its `name` speaks for it.
fn icon(svg: &str, mut attributes: Attributes, name: Option<&str>) -> String {
    // Guides' own styles know an icon by this class.
    attributes.set("class", "twemoji");
    match attributes.get("title").map(str::to_owned).or(name.map(in_words)) {
        Some(label) => {
            attributes.set("role", "img");
            attributes.set("aria-label", &label);
        }
        None => attributes.set("aria-hidden", "true"),
    }
    format!("<span{}>{svg}</span>", attributes.to_html())
}

/// `fontawesome-solid-circle-check` is "circle check".
fn in_words(name: &str) -> String {
    let name = bundled::ICON_SETS.iter().find_map(|set| name.strip_prefix(set)).unwrap_or(name);
    let is_style = |word: &&str| ["solid", "regular", "brands", "outline", "fill", "16", "24"].contains(word);
    name.split('-').filter(|word| !is_style(word)).collect::<Vec<_>>().join(" ")
}

//! What changes only how a page looks: icons, keys, abbreviations and maths.
//!
//! It comes after the checks, which read the text as its author wrote it.

mod abbreviations;
mod icons;
mod keys;
mod maths;

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::files::MAX_TEXT_BYTES;
use base::rules::template::TOO_LARGE;
use base::text::{escape_html, has};
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Dialect, Document, Item, Node};
pub use abbreviations::Abbreviations;
pub(super) use icons::without_codes;

/// Decorates a page. Of two meanings for one abbreviation, the earlier list's wins.
pub fn decorate(
    document: &mut Document<'_>,
    dialect: &Dialect,
    abbreviations: [&Abbreviations; 2],
    diagnostics: &mut Vec<Diagnostic>,
) {
    let (text, items) = (document.text, &mut document.items);
    maths::typeset(items, text, diagnostics);
    icons::replace(items);
    if has(text.text(), "++") {
        rewrite_text(items, keys::find);
    }
    if dialect.highlights {
        rewrite_text(items, |text| between(text, "==", "mark"));
        rewrite_text(items, |text| between(text, "^^", "ins"));
    }
    if abbreviations.iter().any(|list| !list.is_empty()) {
        let mut room = Some(MAX_TEXT_BYTES as usize);
        rewrite_text(items, |text| {
            let (term, meaning) = room.and_then(|_| abbreviations::find(abbreviations, text))?;
            room = room?.checked_sub(meaning.len());
            let title = format!(" title=\"{}\"", escape_html(meaning));
            Some((term.clone(), element("abbr", &title, &text[term]).into()))
        });
        if room.is_none() {
            let message = format!("this page's abbreviations come to more than {} MiB", MAX_TEXT_BYTES >> 20);
            let problem = Diagnostic::new(&TOO_LARGE, text.span(0..0), message);
            diagnostics.push(problem.help("each use of one repeats its meaning, so shorten the longest"));
        }
    }
}

/// A stretch of text, and what takes its place.
type Found = (Range<usize>, Vec<Event<'static>>);

/// Replaces everything that `find` finds in running text. An image's description can hold no markup.
fn rewrite_text(items: &mut Vec<Item<'_>>, mut find: impl FnMut(&str) -> Option<Found>) {
    let mut images = 0;
    for mut item in std::mem::replace(items, Vec::with_capacity(items.len())) {
        match &mut item.node {
            Node::Markdown(Event::Start(Tag::Image { .. })) => images += 1,
            Node::Markdown(Event::End(TagEnd::Image)) => images -= 1,
            Node::Markdown(Event::Text(text)) if images == 0 => {
                let mut rest: &str = text;
                while let Some((range, events)) = find(rest) {
                    let events = [Event::Text(rest[..range.start].to_owned().into())].into_iter().chain(events);
                    items.extend(events.map(|event| Item::new(Node::Markdown(event), item.range.clone())));
                    rest = &rest[range.end..];
                }
                if rest.len() < text.len() {
                    *text = rest.to_owned().into();
                }
            }
            _ => {}
        }
        items.push(item);
    }
}

fn element(name: &str, attributes: &str, text: &str) -> [Event<'static>; 3] {
    [
        Event::InlineHtml(format!("<{name}{attributes}>").into()),
        Event::Text(text.to_owned().into()),
        Event::InlineHtml(format!("</{name}>").into()),
    ]
}

/// Plain words between two marks, as in `==words==`.
fn between(text: &str, mark: &str, name: &str) -> Option<Found> {
    text.match_indices(mark).find_map(|(start, _)| {
        let (words, _) = text[start + 2..].split_once(mark)?;
        let is_marked = !words.is_empty() && words.trim() == words && !text[..start].ends_with(char::is_alphanumeric);
        is_marked.then(|| (start..start + words.len() + 4, element(name, "", words).into()))
    })
}

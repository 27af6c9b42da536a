//! Finds a page's running text, and replaces stretches of it.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use crate::{Item, Node};

/// A stretch of one text, and what takes its place.
pub(super) type Found = (Range<usize>, Vec<Event<'static>>);

/// Each piece of running text, with its item's index. An image's description and a bare address hold no markup.
pub(super) fn texts<'i>(items: &'i [Item<'_>]) -> impl Iterator<Item = (usize, &'i str)> {
    let (mut images, mut is_address) = (0, false);
    items.iter().enumerate().filter_map(move |(index, item)| {
        match &item.node {
            Node::Markdown(Event::Start(Tag::Image { .. })) => images += 1,
            Node::Markdown(Event::End(TagEnd::Image)) => images -= 1,
            Node::Markdown(Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. })) => {
                is_address = true
            }
            Node::Markdown(Event::End(TagEnd::Link)) => is_address = false,
            Node::Markdown(Event::Text(text)) if images == 0 && !is_address => return Some((index, &**text)),
            _ => {}
        }
        None
    })
}

/// Everything that `find` finds in a text, when it is asked again after each.
pub(super) fn each(text: &str, mut find: impl FnMut(&str) -> Option<Found>) -> impl Iterator<Item = Found> {
    let mut done = 0;
    std::iter::from_fn(move || {
        let (range, events) = find(&text[done..])?;
        let range = done + range.start..done + range.end;
        done = range.end;
        Some((range, events))
    })
}

/// Replaces everything that `find` finds in running text.
pub(super) fn rewrite(items: &mut Vec<Item<'_>>, mut find: impl FnMut(&str) -> Option<Found>) {
    let mut changes = Vec::new();
    for (index, text) in texts(items) {
        changes.extend(each(text, &mut find).map(|found| (index, found)));
    }
    apply(items, changes);
}

/// Makes changes that do not overlap, each to the text with its index. A text that is changed becomes several items.
pub(super) fn apply(items: &mut Vec<Item<'_>>, mut changes: Vec<(usize, Found)>) {
    if changes.is_empty() {
        return;
    }
    changes.sort_by_key(|(index, (range, _))| (*index, range.start));
    let old = std::mem::replace(items, Vec::with_capacity(items.len() + 4 * changes.len()));
    let mut changes = changes.into_iter().peekable();
    for (index, mut item) in old.into_iter().enumerate() {
        if let Node::Markdown(Event::Text(text)) = &mut item.node {
            let mut copied = 0;
            while let Some((_, (range, events))) = changes.next_if(|(changed, _)| *changed == index) {
                let events = [Event::Text(text[copied..range.start].to_owned().into())].into_iter().chain(events);
                items.extend(events.map(|event| Item::new(Node::Markdown(event), item.range.clone())));
                copied = range.end;
            }
            if copied > 0 {
                *text = text[copied..].to_owned().into();
            }
        }
        items.push(item);
    }
}

pub(super) fn html(html: String) -> Event<'static> {
    Event::InlineHtml(html.into())
}

/// `attributes` is empty, or starts with a space.
pub(super) fn element(name: &str, attributes: &str, text: &str) -> Vec<Event<'static>> {
    vec![html(format!("<{name}{attributes}>")), Event::Text(text.to_owned().into()), html(format!("</{name}>"))]
}

//! Python-Markdown's `[TOC]`, which lists the page's headings where it stands.

use base::mapped::Mapped;
use base::text::escape_html;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Contents, Heading, Item, Node};

/// Fills in the first paragraph that holds the marker alone, and drops any other.
pub(super) fn insert<'a>(
    items: Vec<Item<'a>>,
    headings: &[Heading],
    settings: &Contents,
    text: &Mapped,
) -> Vec<Item<'a>> {
    let mut list = Some(html(headings, settings));
    let mut out: Vec<Item<'a>> = Vec::with_capacity(items.len());
    for item in items {
        let is_marker = matches!(
            (&out[..], &item.node),
            (
                [.., Item { node: Node::Markdown(Event::Start(Tag::Paragraph)), .. }, Item { node: Node::Markdown(Event::Text(words)), .. }],
                Node::Markdown(Event::End(TagEnd::Paragraph))
            ) if **words == *settings.marker
        );
        if is_marker {
            out.truncate(out.len() - 2);
            let list = list.take().map(|list| Mapped::generated(list, text.span(item.range.clone())));
            out.extend(list.map(|list| Item::new(Node::Html(Box::new(list)), item.range)));
        } else {
            out.push(item);
        }
    }
    out
}

fn html(headings: &[Heading], settings: &Contents) -> String {
    let mut html = "<div class=\"toc\">".to_owned();
    html.extend(settings.title.iter().map(|title| format!("<span class=\"toctitle\">{}</span>\n", escape_html(title))));
    // The level of the latest heading in each open list.
    let mut levels: Vec<u8> = Vec::new();
    for Heading { level, id, text } in headings.iter().filter(|heading| settings.levels.contains(&heading.level)) {
        while levels.len() > 1 && levels[levels.len() - 2] >= *level {
            html.push_str("</li></ul>");
            levels.pop();
        }
        let is_sibling = levels.pop_if(|latest| *latest >= *level).is_some();
        levels.push(*level);
        let start = if is_sibling { "</li>" } else { "<ul>" };
        html += &format!("{start}\n<li><a href=\"#{}\">{}</a>", escape_html(id), escape_html(text));
    }
    html + &"</li></ul>".repeat(levels.len()) + "</div>\n"
}

//! The part of a page that comes before `<!-- more -->`.

use base::mapped::Mapped;
use markdown::{Document, Item, Node};
use pulldown_cmark::Event;

/// What an author writes to end a summary.
pub const SEPARATOR: &str = "<!-- more -->";

/// Stands in the HTML where the summary ends.
const END: &str = "\u{fdd0}more";

/// Notes where the summary ends: after the outermost block that holds the separator.
pub fn mark_summary(document: &mut Document<'_>, separator: &str) {
    let (mut depth, mut is_past) = (0, false);
    let last = document.items.iter().position(|item| {
        match item.node {
            Node::Markdown(Event::Start(_)) | Node::Open(_) | Node::OpenTabs => depth += 1,
            Node::Markdown(Event::End(_)) | Node::Close(_) | Node::CloseTabs => depth -= 1,
            // The comment has been emptied, so only the author's file still has its words.
            Node::Html(_) => is_past |= document.text.span(item.range.clone()).text().contains(separator),
            _ => {}
        }
        is_past && depth == 0
    });
    if let Some(last) = last {
        let end = document.items[last].range.end;
        let mark = Mapped::generated(END, document.text.span(end..end));
        document.items.insert(last + 1, Item::new(Node::Html(Box::new(mark)), end..end));
    }
}

/// Takes that note out of the page's HTML, and gives its offset.
pub fn take_summary(html: &mut String) -> Option<usize> {
    let end = html.find(END)?;
    html.replace_range(end..end + END.len(), "");
    Some(end)
}

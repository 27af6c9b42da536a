//! What readers get where a macro or an include has failed, and a baseline or a lowered rule lets the page be published.

use std::ops::Range;

use base::mapped::Mapped;
use base::source::Span;
use base::text::{FAILED_TEXT, escape_html, has};
use markdown::{Document, Item, Node};
use pulldown_cmark::{Event, Tag};

/// Where a link leads whose address is missing.
const NOTICE_ID: &str = "gb-missing";

/// Puts a link in place of each include from another site, and sends links with no address to the [`notice`].
pub(super) fn link(document: &mut Document<'_>) {
    if !has(document.text.text(), FAILED_TEXT) {
        return;
    }
    for mut item in std::mem::take(&mut document.items) {
        let (remote, is_all, is_block) = match &mut item.node {
            Node::Code(block) => {
                let code = &block.code;
                (addresses(code, 0..code.text().len()), code.text().trim() == FAILED_TEXT, true)
            }
            Node::Markdown(Event::Text(text)) => {
                (addresses(document.text, item.range.clone()), &**text == FAILED_TEXT, false)
            }
            Node::Markdown(Event::Start(Tag::Link { dest_url, .. })) if dest_url.contains(FAILED_TEXT) => {
                *dest_url = format!("#{NOTICE_ID}").into();
                Default::default()
            }
            _ => Default::default(),
        };
        let end = item.range.end;
        if remote.is_empty() || !is_all {
            document.items.push(item);
        }
        for address in remote {
            let link = format!("This part is kept at <a href=\"{0}\">{0}</a>.", escape_html(address.text()));
            let html = if is_block { format!("<p>{link}</p>\n") } else { format!(" {link}") };
            document.items.push(Item::new(Node::Html(Box::new(Mapped::generated(html, address))), end..end));
        }
    }
}

/// A plug-in makes a player of `![type:video](…)`. As an image it would show nothing, so it becomes a link.
pub(super) fn link_players(document: &mut Document<'_>) {
    if !has(document.text.text(), "![type:") {
        return;
    }
    for at in 0..document.items.len() {
        let Some([start, label, end]) = document.items[at..].first_chunk_mut() else { break };
        if let (
            Node::Markdown(Event::Start(Tag::Image { link_type, dest_url, title, id })),
            Node::Markdown(Event::Text(text)),
            Node::Markdown(Event::End(ending)),
        ) = (&start.node, &mut label.node, &mut end.node)
            && let Some(kind) = text.strip_prefix("type:").filter(|kind| ["video", "audio"].contains(kind))
        {
            let link =
                Tag::Link { link_type: *link_type, dest_url: dest_url.clone(), title: title.clone(), id: id.clone() };
            (*text, *ending) = (format!("Play the {kind}").into(), link.to_end());
            *start = Item::new(Node::Markdown(Event::Start(link)), start.range.clone());
        }
    }
}

/// The addresses of the includes that left their stand-ins in this range.
fn addresses(text: &Mapped, range: Range<usize>) -> Vec<Span> {
    let starts = text.text()[range.clone()].match_indices(FAILED_TEXT).map(|(at, _)| range.start + at);
    let is_address = |origin: &Span| ["https://", "http://"].iter().any(|scheme| origin.text().starts_with(scheme));
    starts.map(|start| text.span(start..start + FAILED_TEXT.len())).filter(is_address).collect()
}

/// What ends a page with gaps, if it has any. `source` is the address of its file.
pub(super) fn notice(html: &str, source: impl FnOnce() -> Option<String>) -> Option<String> {
    (has(html, FAILED_TEXT) || has(html, &format!("\"#{NOTICE_ID}\""))).then(|| {
        let link = source().map(|url| format!(" See <a href=\"{}\">the page's source</a>.", escape_html(&url)));
        format!(
            "<div class=\"admonition warning\" id=\"{NOTICE_ID}\">\n<p class=\"admonition-title\">Incomplete page</p>\n\
             <p>Some of this page's text or links could not be made when it was published.{}</p>\n</div>\n",
            link.unwrap_or_default()
        )
    })
}

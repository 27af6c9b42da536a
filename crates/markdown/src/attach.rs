//! Gives each attribute list to the node that it follows or ends.

use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Attributes, Flavour, Item, Node};

/// Moves each attribute list out of the text and on to the item that it describes.
pub(super) fn attributes<'a>(items: Vec<Item<'a>>, source: &str, flavour: Flavour) -> Vec<Item<'a>> {
    let mut out: Vec<Item<'a>> = Vec::with_capacity(items.len());
    let mut starts = Vec::new();
    // The element that has just ended, and so can take a list.
    let mut ended: Option<usize> = None;
    for mut item in items {
        let after = ended.take();
        match &mut item.node {
            Node::Markdown(Event::Start(_)) => starts.push(out.len()),
            Node::Markdown(Event::Code(_)) => ended = Some(out.len()),
            Node::Markdown(Event::End(tag)) => match (tag, starts.pop()) {
                (TagEnd::Link | TagEnd::Image | TagEnd::Emphasis | TagEnd::Strong, start) => ended = start,
                (
                    TagEnd::Heading(_)
                    | TagEnd::DefinitionListTitle
                    | TagEnd::DefinitionListDefinition
                    | TagEnd::Paragraph
                    | TagEnd::Item
                    | TagEnd::TableCell,
                    Some(start),
                ) => take_closing_list(&mut out, start, source),
                _ => {}
            },
            Node::Markdown(Event::Text(text)) if is_plain_brace(source, item.range.start) => {
                let read = |element: usize| match out[element].node {
                    Node::Markdown(Event::Start(Tag::Link { .. } | Tag::Image { .. }))
                        if flavour == Flavour::PythonMarkdown =>
                    {
                        Attributes::read_after_link(text)
                    }
                    _ => Attributes::read(text),
                };
                if let Some((element, (attributes, length))) = after.and_then(|element| Some((element, read(element)?)))
                {
                    out[element].attributes = Some(Box::new(attributes));
                    *text = text[length..].to_owned().into();
                    item.range.start = source.floor_char_boundary((item.range.start + length).min(item.range.end));
                }
            }
            _ => {}
        }
        out.push(item);
    }
    out
}

/// A heading's, term's or cell's list ends it; a paragraph's or list item's stands alone on its last line.
fn take_closing_list(items: &mut Vec<Item<'_>>, start: usize, source: &str) {
    let is_title =
        matches!(items[start].node, Node::Markdown(Event::Start(Tag::Heading { .. } | Tag::DefinitionListTitle)));
    let follows_code = start > 0 && matches!(items[start - 1].node, Node::Code(_));
    let is_alone =
        items.len() == start + 2 && matches!(items[start].node, Node::Markdown(Event::Start(Tag::Paragraph)));
    let is_cell = matches!(items[start].node, Node::Markdown(Event::Start(Tag::TableCell)));
    let [.., before, Item { node: Node::Markdown(Event::Text(text)), range, .. }] = &mut items[start..] else { return };
    let Some(brace) = text.rfind('{') else { return };
    let Some((attributes, _)) = Attributes::read(&text[brace..]).filter(|(_, length)| brace + length == text.len())
    else {
        return;
    };
    if !source[range.clone()].rfind('{').is_some_and(|at| is_plain_brace(source, range.start + at)) {
        return;
    }
    if is_title || (is_cell && text[..brace].ends_with(' ')) {
        // A heading's closing hashes may stand before its list.
        let words = text[..brace].trim_end();
        let unclosed = words.trim_end_matches('#').strip_suffix(' ').filter(|_| is_title);
        *text = unclosed.unwrap_or(words).to_owned().into();
    } else if brace == 0 && matches!(before.node, Node::Markdown(Event::SoftBreak)) {
        items.truncate(items.len() - 2);
    } else if brace == 0 && is_alone && follows_code {
        *text = "".into();
    } else {
        return;
    }
    items[start].attributes = Some(Box::new(attributes));
}

/// An escaped brace is text; so is the one in `${#array}`.
fn is_plain_brace(source: &str, at: usize) -> bool {
    source[at..].starts_with('{') && !source[..at].ends_with(['\\', '$'])
}

//! Footnotes go to the end of the page, in the order of their first references, each with a way back.
//!
//! The ids are Python-Markdown's, `fn:LABEL` and `fnref:LABEL`, which no heading can have.

use base::text::escape_html;
use indexmap::IndexMap;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::prose::html;
use crate::{Item, Node};

/// The paragraph that says where they go instead.
pub(super) const MARKER: &str = "///Footnotes Go Here///";

#[derive(Default)]
struct Note<'a> {
    /// As its definition spells it, escaped. References may differ in case.
    label: String,
    content: Vec<Item<'a>>,
    references: usize,
}

type Notes<'a> = IndexMap<String, Note<'a>>;

pub(super) fn gather(items: &mut Vec<Item<'_>>) {
    let mut waiting = take_definitions(items);
    let place = take_marker(items).unwrap_or(items.len());
    if waiting.is_empty() {
        return;
    }
    let defined: Vec<String> = waiting.keys().cloned().collect();
    let (mut defined, mut numbered) = (defined.iter(), Notes::new());
    link(items, &mut waiting, &mut numbered);
    // A note may refer to another. Those that nothing refers to come last.
    for next in 0.. {
        if next == numbered.len() {
            numbered.extend(defined.find_map(|key| waiting.swap_remove_entry(key)));
        }
        let Some((_, note)) = numbered.get_index_mut(next) else { break };
        let mut content = std::mem::take(&mut note.content);
        link(&mut content, &mut waiting, &mut numbered);
        numbered[next].content = content;
    }

    let mut below = items.split_off(place);
    let end = items.last().map_or(0, |last| last.range.end);
    let tag = |tag: String| Item::new(Node::Markdown(html(tag)), end..end);
    items.push(tag("<div class=\"footnote\">\n<hr>\n<ol>\n".to_owned()));
    for (index, Note { label, mut content, references }) in numbered.into_values().enumerate() {
        items.push(tag(format!("<li id=\"fn:{label}\">")));
        let paragraph_end = content.pop_if(|last| matches!(last.node, Node::Markdown(Event::End(TagEnd::Paragraph))));
        items.append(&mut content);
        items.extend((1..=references).map(|nth| {
            let (id, number) = (reference_id(&label, nth), index + 1);
            tag(format!("&nbsp;<a class=\"footnote-backref\" href=\"#{id}\" aria-label=\"Back to reference {number}\">↩&#xfe0e;</a>"))
        }));
        items.extend(paragraph_end.into_iter().chain([tag("</li>\n".to_owned())]));
    }
    items.push(tag("</ol>\n</div>\n".to_owned()));
    items.append(&mut below);
}

fn take_marker(items: &mut Vec<Item<'_>>) -> Option<usize> {
    let place = items.windows(3).position(|three| {
        matches!(
            [&three[0].node, &three[1].node, &three[2].node],
            [Node::Markdown(Event::Start(Tag::Paragraph)), Node::Markdown(Event::Text(text)), Node::Markdown(Event::End(_))]
                if &**text == MARKER
        )
    })?;
    items.drain(place..place + 3);
    Some(place)
}

/// Two definitions of one label are one note, so that neither is lost.
fn take_definitions<'a>(items: &mut Vec<Item<'a>>) -> Notes<'a> {
    let (mut notes, mut open) = (Notes::new(), Vec::new());
    for item in std::mem::replace(items, Vec::with_capacity(items.len())) {
        match (&item.node, open.last()) {
            (Node::Markdown(Event::Start(Tag::FootnoteDefinition(label))), _) => {
                let entry = notes.entry(label.to_lowercase());
                open.push(entry.index());
                entry.or_insert_with(|| Note { label: escape_html(label), ..Note::default() });
            }
            (Node::Markdown(Event::End(TagEnd::FootnoteDefinition)), _) => _ = open.pop(),
            (_, Some(note)) => notes[*note].content.push(item),
            (_, None) => items.push(item),
        }
    }
    notes
}

/// Makes a link of each reference, and numbers the notes that have no number yet.
fn link<'a>(items: &mut [Item<'a>], waiting: &mut Notes<'a>, numbered: &mut Notes<'a>) {
    for item in items {
        let Node::Markdown(Event::FootnoteReference(label)) = &item.node else { continue };
        let key = label.to_lowercase();
        numbered.extend(waiting.swap_remove_entry(&key));
        let Some((index, _, note)) = numbered.get_full_mut(&key) else { continue };
        note.references += 1;
        let (id, label, number) = (reference_id(&note.label, note.references), &note.label, index + 1);
        let link = format!("<sup id=\"{id}\"><a class=\"footnote-ref\" href=\"#fn:{label}\">{number}</a></sup>");
        item.node = Node::Markdown(html(link));
    }
}

fn reference_id(label: &str, nth: usize) -> String {
    if nth == 1 { format!("fnref:{label}") } else { format!("fnref{nth}:{label}") }
}

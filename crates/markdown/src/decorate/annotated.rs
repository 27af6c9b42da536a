//! In a block with the class `annotate`, `(1)` ties the text to an item of the numbered list after the block.

use pulldown_cmark::{Event, Tag};

use super::prose::{self, Found, element};
use crate::annotations::{LIST_CLASS, length_of_list};
use crate::{Item, Node, extents, html};

pub(super) fn mark(items: &mut Vec<Item<'_>>) {
    let starts = extents::starts(items);
    let texts: Vec<_> = prose::texts(items).collect();
    // A mark belongs to the innermost block that has a note for it, and that block's list comes first.
    let (mut changes, mut lists) = (std::collections::BTreeMap::new(), Vec::new());
    for (list, item) in items.iter().enumerate().skip(1) {
        let Node::Markdown(Event::Start(Tag::List(Some(1)))) = item.node else { continue };
        let Some(block) = starts[list - 1].filter(|block| is_annotated(&items[*block])) else { continue };
        let notes = length_of_list(&items[list + 1..]);
        let [first, end] = [block, list].map(|edge| texts.partition_point(|(index, _)| *index < edge));
        for (index, text) in &texts[first..end] {
            for found in prose::each(text, |text| find(text, notes)) {
                changes.entry((*index, found.0.start)).or_insert((*index, found));
                lists.extend((lists.last() != Some(&list)).then_some(list));
            }
        }
    }
    for list in lists {
        items[list].attributes.get_or_insert_default().set("class", LIST_CLASS);
    }
    prose::apply(items, changes.into_values().collect());
}

fn is_annotated(block: &Item<'_>) -> bool {
    let has_class = |classes: &str| classes.split_whitespace().any(|class| class == "annotate");
    match &block.node {
        Node::Open(container) => container.classes.iter().any(|class| has_class(class)),
        Node::Html(tag) => {
            html::attributes(tag.text()).iter().any(|found| found.name == "class" && has_class(&found.value))
        }
        _ => block.attributes.as_ref().and_then(|attributes| attributes.get("class")).is_some_and(has_class),
    }
}

fn find(text: &str, notes: usize) -> Option<Found> {
    text.match_indices('(').find_map(|(start, _)| {
        let rest = &text[start + 1..];
        let (number, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        let is_mark = after.starts_with(')') && (1..=notes).contains(&number.parse().ok()?);
        is_mark.then(|| (start..start + number.len() + 2, element("span", " class=\"annotation\"", number)))
    })
}

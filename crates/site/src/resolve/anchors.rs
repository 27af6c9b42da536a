//! The ids on a page.

use std::collections::hash_map::Entry;

use base::diagnostic::Diagnostic;
use base::rules::markup::DUPLICATE_ID;
use markdown::{Document, Node, html};
use pulldown_cmark::{Event, Tag};
use rustc_hash::{FxHashMap, FxHashSet};

/// Every id that a link can point at: headings', attribute lists', footnotes' and raw HTML's.
pub fn anchors(document: &Document<'_>, diagnostics: &mut Vec<Diagnostic>) -> FxHashSet<String> {
    let mut chosen = FxHashMap::default();
    let mut others = FxHashSet::default();
    for item in &document.items {
        if let Some(id) = item.attributes.as_ref().and_then(|attributes| attributes.get("id")) {
            match chosen.entry(id) {
                Entry::Vacant(entry) => _ = entry.insert(item.range.clone()),
                Entry::Occupied(first) => {
                    let problem = Diagnostic::new(
                        &DUPLICATE_ID,
                        document.text.span(item.range.clone()),
                        format!("the id `{id}` is used twice"),
                    );
                    diagnostics.push(problem.related(document.text.span(first.get().clone()), "links go to this one"));
                }
            }
        }
        match &item.node {
            Node::Markdown(Event::Start(Tag::FootnoteDefinition(label))) => {
                others.extend([format!("fn:{label}"), format!("fnref:{label}")]);
            }
            Node::Html(html) => {
                let is_anchor =
                    |found: &html::Attribute| found.name == "id" || (found.name == "name" && found.element == "a");
                others.extend(html::attributes(html.text()).into_iter().filter(is_anchor).map(|id| id.value));
            }
            _ => {}
        }
    }
    others.extend(chosen.into_keys().map(str::to_owned));
    others
}

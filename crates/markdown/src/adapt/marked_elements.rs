//! Elements that are marked `markdown`, in CommonMark, which reads Markdown in HTML only after a blank line.

use base::mapped::{Mapped, line_around};

use super::Edits;
use crate::elements::TEXT_MARKER;
use crate::tags::{Content, Tag, starts_block};
use crate::{Item, Node, Prepared, continuation, line_prefix, skim};

/// Sets the content of each such element apart from its tags.
pub(super) fn respell(text: &Mapped) -> Edits {
    let (source, mut edits) = (text.text(), Edits::default());
    let mut open: Vec<(String, Content)> = Vec::new();
    let prepared = Prepared::new(text);
    let is_block = |item: &&Item<'_>| matches!(&item.node, Node::Html(html) if html.text().ends_with('\n'));
    for item in skim(&prepared).iter().filter(is_block) {
        let html = &source[item.range.clone()];
        if !starts_block(html.trim_start()) {
            continue;
        }
        let margin = continuation(line_prefix(&source[line_around(source, item.range.start)]));
        for (at, tag) in Tag::all_in(html) {
            let (start, end) = (item.range.start + at, item.range.start + at + tag.text.len());
            let content = if tag.opens_block() {
                open.push((tag.name(), tag.content()));
                tag.content()
            } else {
                let closed = open.pop_if(|(name, _)| tag.is_closer() && *name == tag.name());
                closed.map_or(Content::Html, |(_, content)| content)
            };
            match content {
                Content::Html => {}
                Content::Spans if tag.is_closer() => {}
                Content::Spans if html[..at].trim().is_empty() => edits.insert(start, TEXT_MARKER),
                Content::Spans | Content::Blocks => {
                    let rest = source[end..].trim_start_matches([' ', '\t']);
                    let next_line = if rest.starts_with('\n') { String::new() } else { format!("\n{margin}") };
                    edits.replace(end..source.len() - rest.len(), format!("\n{}{next_line}", margin.trim_end()));
                }
            }
        }
    }
    edits
}

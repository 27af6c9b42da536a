//! `/// caption` makes a figure of the block above it.

use base::mapped::Mapped;
use base::text::escape_html;
use pulldown_cmark::Event;
use rustc_hash::FxHashMap;

use super::{Item, Node, extents, words};

/// The names of the blocks, and the word before the number of each kind that has one.
const KINDS: [(&str, Option<&str>); 3] =
    [("caption", None), ("figure-caption", Some("Figure")), ("table-caption", Some("Table"))];

/// A caption's first line is respelt as this, its name and argument, and `">`.
pub(super) const OPENER: &str = "<figcaption data-block=\"";
pub(super) const CLOSER: &str = "</figcaption>";

pub(super) fn is_caption(name: &str) -> bool {
    KINDS.iter().any(|(kind, _)| *kind == name)
}

/// What is to stand for the line `/// NAME | ARGUMENT`. The argument may hold `<`, a number, `#id` and `.class`.
pub(super) fn opening(name: &str, argument: &str) -> String {
    format!("{OPENER}{name} {}\">\n", escape_html(&argument.replace('<', " above ").replace('>', " ")))
}

/// Puts each caption and the block above it in a figure.
pub(super) fn wrap(mut items: Vec<Item<'_>>) -> Vec<Item<'_>> {
    let starts = extents::starts(&items);
    let mut figures: FxHashMap<usize, Box<Mapped>> = FxHashMap::default();
    let mut counts = [0_u32; KINDS.len()];
    // How many captions are open, and the first item that a figure can start with.
    let (mut open, mut free) = (0, 0);
    for (index, item) in items.iter_mut().enumerate() {
        let Node::Html(html) = &mut item.node else { continue };
        let span = html.span(0..html.text().len());
        let block = html.text().trim().strip_prefix(OPENER).and_then(|rest| rest.strip_suffix("\">"));
        if let Some((figure, caption)) = block.and_then(|block| tags(block, &mut counts)) {
            let start = index.checked_sub(1).and_then(|above| starts[above]).filter(|start| *start >= free);
            figures.insert(start.unwrap_or(index), Box::new(Mapped::generated(figure, span.clone())));
            (**html, open, free) = (Mapped::generated(caption, span), open + 1, index + 1);
        } else if open > 0 && html.text().trim_end().ends_with(CLOSER) {
            html.push_generated("</figure>\n", &span);
            (open, free) = (open - 1, index + 1);
        }
    }
    let mut out = Vec::with_capacity(items.len() + figures.len());
    for (index, item) in items.into_iter().enumerate() {
        out.extend(figures.remove(&index).map(|tag| Item::new(Node::Html(tag), item.range.start..item.range.start)));
        out.push(item);
    }
    // A caption that is never closed has been reported, and runs to the end.
    let end = out.last().map_or(0, |last| last.range.end);
    out.extend((0..open).map(|_| Item::new(Node::Markdown(Event::Html("</figcaption></figure>\n".into())), end..end)));
    out
}

/// The opening tags of the figure and of its caption. `counts` holds the last number of each kind.
fn tags(block: &str, counts: &mut [u32; KINDS.len()]) -> Option<(String, String)> {
    let (name, argument) = block.split_once(' ')?;
    let kind = KINDS.iter().position(|(kind, _)| *kind == name)?;
    let (mut id, mut classes) = (None, String::new());
    counts[kind] = counts[kind].saturating_add(1);
    for word in words(argument) {
        match (word.name.split_at_checked(1), word.name.parse()) {
            (_, Ok(number)) => counts[kind] = number,
            (Some(("#", name)), _) => id = Some(name.to_owned()),
            (Some((".", class)), _) => classes.extend([" ", class]),
            _ if word.name == "above" => classes.push_str(" caption-above"),
            _ => {}
        }
    }
    let (number, word) = (counts[kind], KINDS[kind].1);
    let id = id.or_else(|| word.map(|_| format!("__{name}_{number}"))).map(|id| format!(" id=\"{id}\""));
    let prefix = word.map(|word| format!("<span class=\"caption-prefix\">{word} {number}.</span>"));
    Some((
        format!("<figure class=\"captioned{classes}\"{}>\n", id.unwrap_or_default()),
        format!("<figcaption>{}\n", prefix.unwrap_or_default()),
    ))
}

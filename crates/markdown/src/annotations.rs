//! Code annotations: `# (1)!` ties a line of code to an item of the numbered list after the block.

use std::ops::Range;

use base::mapped::{Mapped, lines};
use pulldown_cmark::{Event, Tag, TagEnd};
use slurm::is_directive;

use super::{CodeBlock, Item, Node};

const COMMENT_STARTS: [&str; 7] = ["#", "//", "--", "!", "%", ";", "/*"];
/// The class of a list of annotations.
pub(super) const LIST_CLASS: &str = "annotations";

/// Moves the marks out of the code, so that they are shown beside it, and what is checked is what readers copy.
pub fn annotate(items: &mut [Item<'_>]) {
    for index in 0..items.len() {
        // `{ .annotate }` between the two has left an empty paragraph.
        if let [Item { node: Node::Code(block), .. }, rest @ ..] = &mut items[index..]
            && let skipped = if rest.first().is_some_and(is_marked_paragraph) { 3 } else { 0 }
            && let Some([list, inside @ ..]) = rest.get_mut(skipped..)
            && matches!(list.node, Node::Markdown(Event::Start(Tag::List(Some(1)))))
            && take_marks(block, length_of_list(inside))
        {
            list.attributes.get_or_insert_default().set("class", LIST_CLASS);
        }
    }
}

fn is_marked_paragraph(item: &Item<'_>) -> bool {
    item.attributes.is_some() && matches!(item.node, Node::Markdown(Event::Start(Tag::Paragraph)))
}

/// How many items the list has whose content starts here.
pub(super) fn length_of_list(inside: &[Item<'_>]) -> usize {
    let (mut depth, mut length) = (0, 0);
    for item in inside {
        match item.node {
            Node::Markdown(Event::Start(Tag::List(_))) => depth += 1,
            Node::Markdown(Event::End(TagEnd::List(_))) if depth == 0 => break,
            Node::Markdown(Event::End(TagEnd::List(_))) => depth -= 1,
            Node::Markdown(Event::Start(Tag::Item)) if depth == 0 => length += 1,
            _ => {}
        }
    }
    length
}

fn take_marks(block: &mut CodeBlock, notes: usize) -> bool {
    let mut code = Mapped::empty(block.span.clone());
    let mut copied = 0;
    for (index, (start, line)) in lines(block.code.text()).enumerate() {
        let Some((range, number)) = mark(line, &block.language) else { continue };
        if (1..=notes).contains(&number.into()) {
            code.push_slice(&block.code, copied..start + range.start);
            copied = start + range.end;
            block.annotations.push((index, number));
        }
    }
    if copied > 0 {
        code.push_slice(&block.code, copied..block.code.text().len());
        block.code = code;
    }
    copied > 0
}

/// A mark that ends a comment, with the comment itself if it holds nothing else.
fn mark(line: &str, language: &str) -> Option<(Range<usize>, u16)> {
    let rest = line.trim_end();
    let rest = rest.strip_suffix("*/").map_or(rest, str::trim_end);
    let (before, number) = rest.strip_suffix('!').unwrap_or(rest).strip_suffix(')')?.rsplit_once('(')?;
    let number = number.parse().ok()?;
    // Without its `!`, a mark may be code: `n % (2)`, or Python's `n // (2)`.
    let is_comment = |start: &&str| {
        rest.ends_with('!') || ["#", "/*"].contains(start) || (*start == "//" && !language.starts_with("py"))
    };
    match COMMENT_STARTS.into_iter().filter(is_comment).find_map(|start| before.trim_end().strip_suffix(start)) {
        Some(code) => Some((code.trim_end().len()..line.len(), number)),
        None if before.ends_with(' ') && (rest.ends_with('!') || before.contains("# ") || is_directive(line)) => {
            Some((before.trim_end().len()..rest.len(), number))
        }
        None => None,
    }
}

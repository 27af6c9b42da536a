//! Which lines belong to a list item, a definition or a footnote.

use super::blocks::{Block, Reader, Shape};
use super::line::{Kind, Line, Marker, STEP};
use crate::tags::starts_block;

/// How much further than its marker a block must be indented for its author to mean it as part of an item.
const SHALLOW_STEP: usize = 2;

/// Counts the lines of the item that these start with, and takes its indentation off them.
pub(super) fn gather(reader: Reader<'_>, marker: Marker, lines: &mut [Line<'_>]) -> usize {
    // To Python-Markdown, `1)` and an item in mid-paragraph are text, and what is indented after a blank line is code.
    let is_numbered_oddly = lines[0].content.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(')');
    let is_recognised = marker != Marker::Item || (lines[0].is_fresh && !is_numbered_oddly);
    // An item's first paragraph keeps its indentation, so that `#` in it starts no heading.
    let mut is_past_text = marker != Marker::Item;
    let mut is_in_first_run = marker == Marker::Item;
    let step = if marker == Marker::Item { reader.dialect.python.list_indent } else { STEP };
    for index in 1..lines.len() {
        let starts_term = marker == Marker::Definition && lines.get(index + 1).is_some_and(is_definition);
        let line = &mut lines[index];
        // Python-Markdown takes raw HTML out of its item, but its author has put it there.
        let is_held = matches!(line.kind, Kind::Html | Kind::Spans | Kind::Verbatim) && line.indent >= SHALLOW_STEP;
        if line.indent < step {
            let closes_element =
                line.content.starts_with("</") && starts_block(line.content) && line.indent < SHALLOW_STEP;
            let starts_next =
                line.starts_with(marker) || (marker == Marker::Item && line.indent == 0 && is_definition(line));
            if line.follows_blank || starts_next || starts_term || closes_element || (reader.ends_all(line) && !is_held)
            {
                return index;
            }
            continue;
        }
        if line.follows_blank && !is_recognised && !line.is_fence() {
            return index;
        }
        let starts_nested = line.starts_with(Marker::Item) || line.starts_with(Marker::Container);
        is_in_first_run &= !line.follows_blank;
        line.is_fresh |= starts_nested && is_in_first_run && is_recognised && line.indent < 2 * step;
        is_past_text |= starts_nested || line.follows_blank;
        if is_past_text {
            line.indent -= step;
        }
    }
    lines.len()
}

fn is_definition(line: &Line<'_>) -> bool {
    line.indent < STEP && !line.follows_blank && line.starts_with(Marker::Definition)
}

/// Whether CommonMark lets an item with this marker and text end a paragraph.
pub(super) fn may_interrupt(marker: &str, text: &str) -> bool {
    matches!(marker, "-" | "*" | "+" | "1." | "1)") && !text.is_empty()
}

/// Adds a block after others. One that is indented under an item, by too little for Python-Markdown, goes into that item.
pub(super) fn append<'a>(blocks: &mut Vec<Block<'a>>, mut block: Block<'a>) {
    match blocks.last_mut() {
        Some(Block { first, shape: Shape::Nested(Marker::Item, children) })
            if block.first.indent >= first.indent + SHALLOW_STEP || matches!(block.shape, Shape::Code { .. }) =>
        {
            block.first.indent = block.first.indent.saturating_sub(first.indent + SHALLOW_STEP);
            append(children, block);
        }
        _ => blocks.push(block),
    }
}

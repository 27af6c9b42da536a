//! What Python-Markdown reads inside a line and CommonMark does not: spaces in a link, and `|` in a table's code.

use super::Edits;

/// The longest link destination that is looked for.
const MAX_LENGTH: usize = 1000;

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub(super) links: bool,
    pub(super) pipes: bool,
}

/// Respells the line of text at `at`.
pub(super) fn respell(at: usize, line: &str, wanted: Wanted, edits: &mut Edits) {
    let mut next = 0;
    while let Some(start) = memchr::memchr3(b'`', b']', b'\\', &line.as_bytes()[next..]).map(|found| next + found) {
        let rest = &line[start..line.floor_char_boundary(start + MAX_LENGTH)];
        let length = match rest.as_bytes() {
            [b'`', ..] => Some(code(at + start, rest, wanted.pipes, edits)),
            [b']', b'(', ..] if wanted.links => destination(at + start + 2, &rest[2..], edits).map(|length| length + 2),
            [b'\\', _, ..] => Some(2),
            _ => None,
        };
        next = start + length.unwrap_or(1);
    }
}

/// Passes over inline code, and gives its length.
fn code(at: usize, text: &str, escapes_pipes: bool, edits: &mut Edits) -> usize {
    let ticks = text.len() - text.trim_start_matches('`').len();
    let Some(length) = text[ticks..].find(&text[..ticks]) else { return ticks };
    if escapes_pipes {
        for (pipe, _) in text[..ticks + length].match_indices('|').filter(|(pipe, _)| !text[..*pipe].ends_with('\\')) {
            edits.insert(at + pipe, "\\");
        }
    }
    length + 2 * ticks
}

/// Puts a destination with spaces in angle brackets, and gives the length up to the link's `)`.
fn destination(at: usize, text: &str, edits: &mut Edits) -> Option<usize> {
    let mut depth = 1;
    let end = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })?;
    let inside = text[..end].trim_end();
    let title = ['"', '\''].into_iter().find_map(|quote| inside.strip_suffix(quote)?.find(quote));
    let address = inside[..title.unwrap_or(inside.len())].trim_end();
    let start = address.len() - address.trim_start().len();
    if address[start..].contains(' ') && !address.contains(['<', '>']) {
        edits.insert(at + start, "<");
        edits.insert(at + address.len(), if title == Some(address.len()) { "> " } else { ">" });
    } else if title == Some(address.len()) && !address.is_empty() {
        edits.insert(at + address.len(), " ");
    }
    Some(end)
}

//! What Python-Markdown reads inside a line and CommonMark does not, such as spaces in a link and `|` in a table's code.

use std::ops::Range;

use crate::PythonSettings;
use crate::adapt::Edits;

/// The longest piece of code or link destination that is looked for.
const MAX_LENGTH: usize = 1000;

/// Respells the line of text at `at`.
pub(super) fn respell(at: usize, line: &str, is_row: bool, settings: &PythonSettings, edits: &mut Edits) {
    for span in code_spans(line) {
        let code = &line[span.clone()];
        let surplus = leading_ticks(code) - (code.len() - code.trim_end_matches('`').len());
        if surplus > 0 {
            edits.replace(at + span.start..at + span.start + surplus, "");
        }
    }
    let mut code = code_spans(line).peekable();
    let mut done = 0;
    for (start, _) in line.bytes().enumerate().filter(|(_, byte)| matches!(byte, b']' | b'|' | b'<' | b'\\')) {
        while code.next_if(|span| span.end <= start).is_some() {}
        if start < done {
            continue;
        }
        let rest = &line[start..line.floor_char_boundary(start + MAX_LENGTH)];
        let is_code = code.peek().is_some_and(|span| span.contains(&start));
        match rest.as_bytes() {
            [b'\\', b' ', ..] if settings.escapes_spaces && !is_code => {
                edits.replace(at + start..at + start + 2, "&nbsp;")
            }
            [b'\\', ..] => done = start + 2,
            [b'|', ..] if is_code && is_row => edits.insert(at + start, "\\"),
            [b']', b'(', ..] if !is_code => {
                done = start + destination(at + start + 2, &rest[2..], edits).map_or(0, |length| length + 2);
            }
            [b'<', ..] if !is_code && is_plain_mail_link(rest) => {
                edits.replace(at + start + 1..at + start + MAIL.len(), "")
            }
            _ => {}
        }
    }
}

const MAIL: &str = "<mailto:";

/// Such a link shows its address alone.
fn is_plain_mail_link(text: &str) -> bool {
    let address = text.strip_prefix(MAIL).and_then(|rest| rest.split_once('>'));
    address.is_some_and(|(address, _)| address.contains('@') && !address.contains(['?', ' ', ',']))
}

/// Where a line has inline code. Backticks that find no run as long as their own make do with a shorter one.
pub(super) fn code_spans(line: &str) -> impl Iterator<Item = Range<usize>> {
    let mut next = 0;
    std::iter::from_fn(move || {
        loop {
            let start = next + line[next..].find('`')?;
            let ticks = if line[..start].ends_with('\\') { 0 } else { leading_ticks(&line[start..]) };
            next = start + ticks.max(1);
            let below = &line[next..line.floor_char_boundary(next + MAX_LENGTH)];
            let starts = below.match_indices('`').map(|(at, _)| next + at).filter(|at| !line[..*at].ends_with('`'));
            let mut runs = starts.map(|at| at..at + leading_ticks(&line[at..]));
            let closer = runs.clone().find(|run| run.len() == ticks).or_else(|| runs.find(|run| run.len() < ticks));
            if let Some(closer) = closer {
                next = closer.end;
                return Some(start..next);
            }
        }
    })
}

fn leading_ticks(text: &str) -> usize {
    text.bytes().take_while(|byte| *byte == b'`').count()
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

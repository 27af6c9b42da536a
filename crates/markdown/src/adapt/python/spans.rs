//! What Python-Markdown reads inside a line and CommonMark does not, such as spaces in a link and `|` in a table's code.

use std::ops::Range;

use base::text::EMPTY_COMMENT;
use rustc_hash::FxHashSet;

use crate::PythonSettings;
use crate::adapt::Edits;

/// The longest piece of code or link destination that is looked for.
const MAX_LENGTH: usize = 1000;

/// What a page's lines are read with.
pub(super) struct Spans<'a> {
    pub(super) settings: &'a PythonSettings,
    /// The labels of the links that the page defines, in lower case.
    pub(super) labels: FxHashSet<String>,
}

impl Spans<'_> {
    /// Respells the line of text at `at`.
    pub(super) fn respell(&self, at: usize, line: &str, is_row: bool, edits: &mut Edits) {
        drop_surplus_ticks(at, line, edits);
        let mut code = code_spans(line).peekable();
        let (mut done, mut strong) = (0, None);
        for (start, _) in line.bytes().enumerate().filter(|(_, byte)| b"]|<*&\\".contains(byte)) {
            while code.next_if(|span| span.end <= start).is_some() {}
            if start < done {
                continue;
            }
            let (here, rest) = (at + start, &line[start..line.floor_char_boundary(start + MAX_LENGTH)]);
            let is_code = code.peek().is_some_and(|span| span.contains(&start));
            match rest.as_bytes() {
                [b'\\', b' ', ..] if self.settings.escapes_spaces && !is_code => {
                    edits.replace(here..here + 2, "&nbsp;")
                }
                [b'\\', ..] => done = start + 2,
                [b'|', ..] if is_code && is_row => edits.insert(here, "\\"),
                _ if is_code => {}
                [b']', b'(', ..] => {
                    done = start + destination(here + 2, &rest[2..], edits).map_or(0, |length| length + 2)
                }
                [b']', b' ', b'[', ..] if self.is_label(&rest[3..]) => edits.replace(here + 1..here + 2, ""),
                [b'<', ..] if is_plain_mail_link(rest) => edits.replace(here + 1..here + MAIL.len(), ""),
                [b'&', b'#', ..] => {
                    // A character's number may lack its semicolon.
                    let after = rest[2..].trim_start_matches(|c: char| c.is_ascii_digit());
                    if after.len() + 2 < rest.len() && !after.starts_with(|c: char| c == ';' || c.is_alphanumeric()) {
                        edits.insert(here + rest.len() - after.len(), ";");
                    }
                }
                [b'*', b'*', ..] => {
                    done = start + rest.len() - rest.trim_start_matches('*').len();
                    match strong.take() {
                        Some(opener) => set_off_stars(at, line, opener, start..done, edits),
                        None => strong = (!line[done..].starts_with(' ')).then_some(start..done),
                    }
                }
                _ => {}
            }
        }
    }

    /// Whether this, after a `[`, ends a reference and is no link of its own.
    fn is_label(&self, text: &str) -> bool {
        let is_defined = |label: &str| self.labels.contains(&label.to_lowercase());
        text.split_once(']').is_some_and(|(label, after)| !after.starts_with(['(', '[']) && is_defined(label))
    }
}

/// CommonMark sees no emphasis in `**Note:**text`, where the stars have punctuation inside and a letter outside.
fn set_off_stars(at: usize, line: &str, opener: Range<usize>, closer: Range<usize>, edits: &mut Edits) {
    let inside = &line[opener.end..closer.start];
    let is_punctuation = |c: char| !c.is_alphanumeric() && !c.is_whitespace();
    if inside.starts_with(is_punctuation) && line[..opener.start].ends_with(char::is_alphanumeric) {
        edits.insert(at + opener.start, EMPTY_COMMENT);
    }
    if inside.ends_with(is_punctuation) && line[closer.end..].starts_with(char::is_alphanumeric) {
        edits.insert(at + closer.end, EMPTY_COMMENT);
    }
}

/// Whether a link's address is broken between these two lines.
pub(super) fn is_wrapped_address(above: &str, line: &str) -> bool {
    let is_open = above.trim_end().rsplit_once("](").is_some_and(|(_, address)| !address.contains([' ', ')', '`']));
    is_open && line.split_once(')').is_some_and(|(rest, _)| !rest.contains([' ', '(', '"']))
}

fn drop_surplus_ticks(at: usize, line: &str, edits: &mut Edits) {
    for span in code_spans(line) {
        let code = &line[span.clone()];
        let surplus = leading_ticks(code) - (code.len() - code.trim_end_matches('`').len());
        if surplus > 0 {
            edits.replace(at + span.start..at + span.start + surplus, "");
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

//! Fenced code, comments and scripts. They are found before anything else, at any indentation, and each becomes one [`Line`].

use rustc_hash::FxHashMap;

use super::line::{Kind, Line};
use crate::code::{closes, opening_fence};
use crate::line_prefix;
use crate::tags::{starts_block, verbatim_until};

/// How many lines like a fence may lie inside one, which bounds the search for its end.
const MAX_INNER_FENCES: usize = 64;

pub(super) fn gather<'a>(text: &'a str, lines: &[Line<'a>]) -> Vec<Line<'a>> {
    let mut out = Vec::with_capacity(lines.len());
    let mut closers = Closers { text, next: FxHashMap::default() };
    let mut done = 0;
    for (index, &whole) in lines.iter().enumerate() {
        let (mut line, below) = (whole, &lines[index + 1..]);
        while done < line.end {
            if done > line.at {
                // The rest of a line stands where its start did.
                let (indent, column) = out.last().map_or((0, 0), |above: &Line<'_>| (above.indent, above.column));
                line = Line { indent, column, follows_blank: false, ..line.after(done - line.at) };
            }
            let gathered = fence(line, below)
                .or_else(|| closers.verbatim(line))
                .or_else(|| before_fence(line, below))
                .unwrap_or(line);
            done = gathered.end;
            out.extend((!gathered.content.is_empty()).then_some(gathered));
        }
    }
    out
}

fn fence<'a>(line: Line<'a>, below: &[Line<'a>]) -> Option<Line<'a>> {
    let prefix = line_prefix(line.content);
    let opener = line.after(prefix.len());
    let fence = opening_fence(opener.content)?;
    let last = closing_line(fence, opener.column, prefix.contains('>'), below)?;
    let closer = last.at + last.content.trim_end().trim_end_matches(&fence[..1]).len();
    Some(Line { end: last.end, kind: Kind::Fence { closer }, ..line })
}

/// The text of a line that ends by opening a fence, language and all.
fn before_fence<'a>(line: Line<'a>, below: &[Line<'a>]) -> Option<Line<'a>> {
    const FENCE: &str = "```";
    let text = line.content.trim_end().trim_end_matches(|c: char| c.is_ascii_lowercase());
    let before = text.strip_suffix(FENCE).filter(|before| before.ends_with([' ', ':']) && !before.contains(FENCE))?;
    let has_language = text.len() < line.content.trim_end().len();
    let next_fence = has_language.then(|| below.iter().find(|line| line.content.contains(FENCE)))??;
    (closes(next_fence.content, FENCE) && !line_prefix(line.content).contains('>')).then(|| line.cut(before.len()))
}

/// SuperFences wants the same fence in the same column, with no line left of it. Where it would give up, or run on
/// through the next block's opener, a closer that is out of place will do.
fn closing_line<'a>(fence: &str, column: usize, is_quoted: bool, below: &[Line<'a>]) -> Option<Line<'a>> {
    let mut near_miss = None;
    let (mut inner, mut has_left) = (0, false);
    for &whole in below {
        let prefix = line_prefix(whole.content);
        let line = whole.after(prefix.len());
        let is_quote = prefix.bytes().all(|byte| matches!(byte, b'>' | b' ' | b'\t'));
        let is_bare = (prefix.is_empty() || (is_quoted && is_quote)) && closes(line.content, fence);
        if is_bare && line.column == column && line.content.trim_end() == fence {
            return Some(whole);
        }
        let is_fence = line.content.starts_with(fence);
        if is_fence && !is_bare && line.column <= column && near_miss.is_some() {
            break;
        }
        let ends_code = !is_fence && ends_in_backticks(line.content, fence);
        if inner == 0 && !has_left && (is_bare || ends_code) {
            near_miss = Some(whole);
        }
        inner += usize::from(is_fence || ends_code);
        has_left |= if is_quoted { whole.follows_blank } else { whole.column < column };
        if inner > MAX_INNER_FENCES || (inner > 0 && has_left) {
            break;
        }
    }
    near_miss
}

/// Whether a line of code has the fence at its end, and no other backtick.
fn ends_in_backticks(line: &str, fence: &str) -> bool {
    fence.starts_with('`') && line.trim_end().strip_suffix(fence).is_some_and(|code| !code.contains('`'))
}

/// Where each tag next occurs, so that none is sought twice.
struct Closers<'a> {
    text: &'a str,
    next: FxHashMap<&'static str, Option<usize>>,
}

impl<'a> Closers<'a> {
    /// The comment or the like that this line starts, or else the HTML before one that runs on below it.
    fn verbatim(&mut self, line: Line<'a>) -> Option<Line<'a>> {
        if let Some(end) = self.end(line.at) {
            return Some(Line { end, kind: Kind::Verbatim, ..line.cut(line.end.min(end) - line.at) });
        }
        let html = if starts_block(line.content) { line.content.split('`').next()? } else { "" };
        let mut starts = html.match_indices('<').map(|(start, _)| start);
        starts.find(|start| self.end(line.at + start).is_some_and(|end| end > line.end)).map(|start| line.cut(start))
    }

    fn end(&mut self, start: usize) -> Option<usize> {
        let closer = verbatim_until(&self.text[start..])?;
        let end = self.find(closer, start)?;
        // That closer would be the next element's.
        let is_left_open = closer == "</pre>" && self.find("<pre", start + 1).is_some_and(|next| next < end);
        (!is_left_open).then_some(end + closer.len())
    }

    fn find(&mut self, part: &'static str, start: usize) -> Option<usize> {
        let next = self.next.entry(part).or_insert(Some(0));
        if next.is_some_and(|next| next <= start) {
            *next = self.text[start..].find(part).map(|found| start + found);
        }
        *next
    }
}

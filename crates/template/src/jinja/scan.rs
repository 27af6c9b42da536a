//! Finds Jinja's tags. They count everywhere, in code and comments too.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;
use base::rules::template::SYNTAX;

use crate::tags::MAX_TAG_BYTES;
use crate::tags::scanner::TagKind;

/// What opens and closes each kind of tag. None is empty.
#[derive(Debug)]
pub struct Delimiters {
    /// `{{` and `}}`
    pub print: [String; 2],
    /// `{%` and `%}`
    pub statement: [String; 2],
    /// `{#` and `#}`
    pub comment: [String; 2],
}

pub(super) struct Tag {
    pub(super) kind: TagKind,
    /// With its delimiters.
    pub(super) range: Range<usize>,
    /// Without its delimiters and their `-` or `+`.
    pub(super) inner: Range<usize>,
    /// Whether it eats the white space before it, and that after it.
    pub(super) trims: [bool; 2],
}

impl Default for Delimiters {
    fn default() -> Self {
        let pair = |open: &str, close: &str| [open.to_owned(), close.to_owned()];
        Self { print: pair("{{", "}}"), statement: pair("{%", "%}"), comment: pair("{#", "#}") }
    }
}

impl Delimiters {
    fn of(&self, kind: TagKind) -> &[String; 2] {
        match kind {
            TagKind::Print => &self.print,
            TagKind::Statement => &self.statement,
            TagKind::Nothing => &self.comment,
        }
    }

    /// The longest opener that stands at this offset.
    fn opener_at(&self, text: &str, at: usize) -> Option<TagKind> {
        let kinds = [TagKind::Print, TagKind::Statement, TagKind::Nothing].into_iter();
        kinds
            .filter(|&kind| text.as_bytes()[at..].starts_with(self.of(kind)[0].as_bytes()))
            .max_by_key(|&kind| self.of(kind)[0].len())
    }

    pub(super) fn next_opener(&self, text: &str, from: usize) -> Option<(usize, TagKind)> {
        let [a, b, c] = [&self.print, &self.statement, &self.comment].map(|[open, _]| open.as_bytes()[0]);
        memchr::memchr3_iter(a, b, c, &text.as_bytes()[from..])
            .find_map(|at| Some((from + at, self.opener_at(text, from + at)?)))
    }

    /// The tag that starts here, if it is closed before another starts.
    fn tag_at(&self, text: &str, start: usize, kind: TagKind) -> Option<Tag> {
        let (bytes, [open, close]) = (text.as_bytes(), self.of(kind));
        let (mut at, mut quote, mut depth) = (start + open.len(), None, 0_usize);
        while let Some(&byte) = bytes.get(at).filter(|_| at - start < MAX_TAG_BYTES) {
            match (quote, byte) {
                (Some(_), b'\\') => at += 1,
                (Some(open), _) => quote = quote.filter(|_| byte != open),
                _ if depth == 0 && bytes[at..].starts_with(close.as_bytes()) => {
                    return Some(self.tag(text, kind, start, at));
                }
                _ if at > start + open.len() && self.opener_at(text, at).is_some() => break,
                (_, b'"' | b'\'') => quote = Some(byte),
                (_, b'{') => depth += 1,
                (_, b'}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
        }
        None
    }

    /// `{#id}` and `${#list[@]}` would stop Jinja, or swallow the text up to the end of a later comment. Here they are text.
    fn comment_at(&self, text: &str, start: usize, last_closer: Option<usize>) -> Option<Tag> {
        let [open, close] = &self.comment;
        let from = start + open.len();
        let rest = text.get(from..last_closer? + close.len())?;
        let is_plainly_one = rest.starts_with(|c: char| c.is_whitespace() || c == '-');
        let searched = if is_plainly_one { rest } else { rest.split(open.as_str()).next()? };
        Some(self.tag(text, TagKind::Nothing, start, from + searched.find(close.as_str())?))
    }

    fn tag(&self, text: &str, kind: TagKind, start: usize, closer: usize) -> Tag {
        let [open, close] = self.of(kind);
        let inside = &text[start + open.len()..closer];
        let after_mark = inside.strip_prefix(['-', '+']).unwrap_or(inside);
        let inner_start = closer - after_mark.len();
        let inner = inner_start..inner_start + after_mark.strip_suffix(['-', '+']).unwrap_or(after_mark).len();
        Tag {
            kind,
            range: start..closer + close.len(),
            inner,
            trims: [inside.starts_with('-'), after_mark.ends_with('-')],
        }
    }
}

/// The tags of a text, in order. `raw` and `endraw` count as comments, and nothing between them is a tag.
pub(super) fn tags(page: &Mapped, delimiters: &Delimiters, diagnostics: &mut Vec<Diagnostic>) -> Vec<Tag> {
    let (text, mut tags, mut from) = (page.text(), Vec::new(), 0);
    let last_closer = text.rfind(&delimiters.comment[1]);
    let mut raw: Option<Range<usize>> = None;
    while let Some((start, kind)) = delimiters.next_opener(text, from) {
        let opener = &delimiters.of(kind)[0];
        from = if raw.is_some() { start + 1 } else { start + opener.len() };
        let tag = match kind {
            TagKind::Print | TagKind::Nothing if raw.is_some() => continue,
            TagKind::Nothing => delimiters.comment_at(text, start, last_closer),
            _ => delimiters.tag_at(text, start, kind),
        };
        let Some(mut tag) = tag else {
            if raw.is_none() && kind != TagKind::Nothing {
                let problem = Diagnostic::new(&SYNTAX, page.span(start..from), format!("`{opener}` is never closed"));
                let help = format!("close it within {} KiB, or put it in a `raw` block", MAX_TAG_BYTES >> 10);
                diagnostics.push(problem.help(help));
            }
            continue;
        };
        if kind == TagKind::Statement && text[tag.inner.clone()].trim() == if raw.is_some() { "endraw" } else { "raw" }
        {
            (raw, tag.kind) = (raw.xor(Some(tag.range.clone())), TagKind::Nothing);
        } else if raw.is_some() {
            continue;
        }
        from = tag.range.end;
        tags.push(tag);
    }
    diagnostics.extend(raw.map(|open| Diagnostic::new(&SYNTAX, page.span(open), "this `raw` has no `endraw`")));
    tags
}

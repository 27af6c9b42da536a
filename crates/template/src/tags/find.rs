//! Finds a page's Tera tags, passing over code.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::{Mapped, line_around};
use base::rules::template::{LITERAL_CODE, SYNTAX};

use super::MAX_TAG_BYTES;
use super::regions::{Place, Regions};
use super::scanner::{self, Scanner, TagKind};

#[derive(Debug, Clone)]
pub(super) struct Tag {
    pub(super) kind: TagKind,
    pub(super) place: Place,
    /// With its delimiters.
    pub(super) range: Range<usize>,
    /// Without its delimiters and their `-`.
    pub(super) inner: Range<usize>,
}

impl Tag {
    /// `{{-` and `{%-` eat the white space before them.
    pub(super) fn trims_before(&self) -> bool {
        self.inner.start > self.range.start + 2
    }

    pub(super) fn trims_after(&self) -> bool {
        self.inner.end < self.range.end - 2
    }

    pub(super) fn may_call_component(&self, text: &Mapped) -> bool {
        text.text()[self.inner.clone()].split('<').skip(1).any(|after| after.starts_with(char::is_alphabetic))
    }
}

pub(super) fn tags(page: &Mapped, diagnostics: &mut Vec<Diagnostic>) -> Vec<Tag> {
    let text = page.text();
    if Scanner::new(text).next_start().is_none() {
        return Vec::new();
    }
    let (regions, mut scanner, mut tags) = (Regions::find(page), Scanner::new(text), Vec::new());
    while let Some(start) = scanner.next_start() {
        let place = regions.at(start);
        if place == Place::Comment || (place == Place::Prose && is_escaped(text, start)) {
            continue;
        }
        let rest = &text[start..text.floor_char_boundary(start + MAX_TAG_BYTES)];
        if place == Place::Code {
            diagnostics.extend(literal_code(page, start, rest));
            continue;
        }
        if rest.starts_with("{#") && (place == Place::Template || !is_comment(rest)) {
            continue;
        }
        let Some(length) = length_of(rest) else {
            let line_end = line_around(text, start).end;
            scanner.skip_to(line_end);
            diagnostics.push(unclosed(page, start, line_end - start > MAX_TAG_BYTES));
            continue;
        };
        let is_bracketed = text[..start].ends_with('<') && rest[length..].starts_with('>');
        let place =
            if is_bracketed && matches!(place, Place::Html | Place::MarkdownInHtml) { Place::Address } else { place };
        let range = start..start + length;
        let (kind, inner) = scanner.take(range.clone());
        tags.push(Tag { kind, place, range, inner });
    }
    let raw = scanner.open_raw();
    diagnostics.extend(raw.map(|open| Diagnostic::new(&SYNTAX, page.span(open), "`{% raw %}` has no `{% endraw %}`")));
    tags
}

fn unclosed(page: &Mapped, start: usize, is_long: bool) -> Diagnostic {
    let opener = &page.text()[start..start + 2];
    let fault = if is_long { format!("not closed within {} KiB", MAX_TAG_BYTES >> 10) } else { "never closed".into() };
    Diagnostic::new(&SYNTAX, page.span(start..start + 2), format!("`{opener}` is {fault}"))
        .help(format!("close it, or write `\\{opener}` to show it as text"))
}

/// Whether a backslash makes the brace text, or the one before it in `\{{{`.
fn is_escaped(text: &str, start: usize) -> bool {
    let before = text[..start].strip_suffix('{').unwrap_or(&text[..start]);
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}

/// `{#id}` is an attribute list; `{# text #}` and `{#text#}` are comments.
fn is_comment(rest: &str) -> bool {
    rest[2..].starts_with(|c: char| c.is_whitespace())
        || rest[2..].split_once('}').is_some_and(|(inside, _)| inside.ends_with('#'))
}

/// The length of the tag that `rest` starts with. One that is left open must not swallow the next tag or paragraph.
fn length_of(rest: &str) -> Option<usize> {
    scanner::closed_length(rest, &["{{", "{%", "\n\n"]).or_else(|| {
        // With a quote left open, the tag ends on its own line, and Tera names the quote.
        let line = rest[2..].lines().next()?;
        let inside = &line[..line.find(scanner::closer(rest)?)?];
        (inside.contains(['"', '\'']) && !inside.contains(&rest[..2])).then_some(inside.len() + 4)
    })
}

fn literal_code(page: &Mapped, start: usize, rest: &str) -> Option<Diagnostic> {
    let expression = rest.strip_prefix("{{")?.trim_start_matches(['-', ' ']);
    if !["cluster.", "clusters."].iter().any(|name| expression.starts_with(name)) {
        return None;
    }
    let length = rest.lines().next()?.find("}}").map_or(2, |end| end + 2);
    let problem = Diagnostic::new(
        &LITERAL_CODE,
        page.span(start..start + length),
        "code is literal, so readers will see this tag",
    );
    Some(
        problem
            .help("add `template` after a fence's language; for inline code, write `{{ … | code }}` without backticks"),
    )
}

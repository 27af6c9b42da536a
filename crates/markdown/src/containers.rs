//! Material's `!!! note`, `??? tip` and `=== "Tab"` blocks.
//!
//! Their bodies are indented by four spaces, as a list item's can be. So each opening line is overwritten with
//! `1)  # Title`, at the same length, and pulldown-cmark finds bodies, nesting and titles with every offset intact.

use std::borrow::Cow;
use std::ops::Range;

use base::mapped::{Mapped, lines};
use base::text::has;
use pulldown_cmark::{Event, Options, Parser, Tag};

const DISGUISE: &str = "1)  # ";

pub(super) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM)
    .union(Options::ENABLE_DEFINITION_LIST);

/// An admonition, folding block or tab.
#[derive(Debug, Clone)]
pub struct Container {
    /// Which of the three.
    pub kind: ContainerKind,
    /// Its type, such as `note`, and any further classes; lower case.
    pub classes: Vec<String>,
    /// Whether a folding block starts open, or a tab starts selected.
    pub open: bool,
    /// Whether it has a title; `!!! note ""` has none.
    pub titled: bool,
}

/// The three kinds of [`Container`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ContainerKind {
    /// `!!! note`, or GitHub's `> [!NOTE]`.
    Admonition,
    /// `??? tip`.
    Folding,
    /// `=== "Tab"`.
    Tab,
}

/// A container's opening line.
#[derive(Debug)]
pub(super) struct Opener {
    pub(super) container: Container,
    /// From the first `!`, `?` or `=` to the end of the line.
    pub(super) range: Range<usize>,
    /// What stands between the quotes, if there are any.
    pub(super) title: Option<Range<usize>>,
    /// `===!` starts a new run of tabs.
    pub(super) starts_run: bool,
}

/// A page's text, ready for pulldown-cmark.
#[derive(Debug)]
pub struct Prepared<'a> {
    text: &'a Mapped,
    pub(super) disguised: Cow<'a, str>,
    pub(super) openers: Vec<Opener>,
}

impl<'a> Prepared<'a> {
    /// Finds the containers in `text`.
    pub fn new(text: &'a Mapped) -> Self {
        Self::masked(text, text.text())
    }

    /// The same, reading `mask`: a copy of the text, of the same length, with parts hidden.
    pub fn masked(text: &'a Mapped, mask: &'a str) -> Self {
        let has_marks = ["!!!", "???", "==="].iter().any(|mark| has(mask, mark));
        let mut openers: Vec<Opener> =
            lines(if has_marks { mask } else { "" }).filter_map(|(start, line)| Opener::read(start, line)).collect();
        let mut disguised = disguise(mask, &openers);
        if !openers.is_empty() {
            // A line in code or raw HTML only looks like an opener, and must get its own text back.
            let events = Parser::new_ext(&disguised, OPTIONS).into_offset_iter();
            let headings = events.filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })));
            let starts: Vec<usize> = headings.map(|(_, range)| range.start).collect();
            let found = openers.len();
            openers.retain(|opener| starts.binary_search(&opener.heading_start()).is_ok());
            if openers.len() < found {
                disguised = disguise(mask, &openers);
            }
        }
        Self { text, disguised, openers }
    }

    /// The text as it was given.
    pub fn text(&self) -> &'a Mapped {
        self.text
    }
}

fn disguise<'a>(text: &'a str, openers: &[Opener]) -> Cow<'a, str> {
    let text = without_tabs_after_fences(text);
    if openers.is_empty() {
        return text;
    }
    let mut out = String::with_capacity(text.len());
    for opener in openers {
        out.push_str(&text[out.len()..opener.range.start]);
        out.push_str(&DISGUISE[..DISGUISE.len().min(opener.range.len())]);
        out.push_str(opener.title.clone().map_or("", |title| &text[title]));
        out.extend(std::iter::repeat_n(' ', opener.range.end - out.len()));
    }
    out.push_str(&text[out.len()..]);
    Cow::Owned(out)
}

/// CommonMark lets tabs follow a closing fence, and pulldown-cmark only spaces.
fn without_tabs_after_fences(text: &str) -> Cow<'_, str> {
    let mut mended = Cow::Borrowed(text);
    for (start, line) in lines(if has(text, "\t") { text } else { "" }) {
        let (fence, blanks) = line.split_at(line.trim_end_matches([' ', '\t']).len());
        if blanks.contains('\t') && (fence.ends_with("```") || fence.ends_with("~~~")) {
            mended.to_mut().replace_range(start + fence.len()..start + line.len(), &" ".repeat(blanks.len()));
        }
    }
    mended
}

impl Opener {
    fn read(line_start: usize, line: &str) -> Option<Self> {
        let indent = line_prefix(line).len();
        let (start, line) = (line_start + indent, &line[indent..]);
        let kind = match line.get(..3)? {
            "!!!" => ContainerKind::Admonition,
            "???" => ContainerKind::Folding,
            "===" => ContainerKind::Tab,
            _ => return None,
        };
        let (head, title) = match line.find('"') {
            None => (line, None),
            Some(quote) => {
                let title = line[quote + 1..].trim_end().strip_suffix('"')?;
                (&line[..quote], Some(start + quote + 1..start + quote + 1 + title.len()))
            }
        };
        let words = head[3..].trim_start_matches(['+', '!']);
        let flags = &head[3..head.len() - words.len()];
        let is_word = |c: char| c.is_alphanumeric() || matches!(c, '_' | '-' | ' ' | '\t');
        let classes: Vec<String> = words.split_whitespace().map(str::to_lowercase).collect();
        let well_formed = match kind {
            ContainerKind::Admonition => flags.is_empty() && !classes.is_empty(),
            ContainerKind::Folding => matches!(flags, "" | "+") && (title.is_some() || !classes.is_empty()),
            ContainerKind::Tab => flags.len() <= 2 && title.is_some() && classes.is_empty(),
        };
        let fits = line.len() >= title.as_ref().map_or(DISGUISE.len() - 1, |title| DISGUISE.len() + title.len());
        let titled = title.as_ref().is_none_or(|title| !title.is_empty());
        (well_formed && fits && words.chars().all(is_word)).then(|| Self {
            container: Container { kind, classes, open: flags.contains('+'), titled },
            range: start..start + line.len(),
            title,
            starts_run: flags.contains('!'),
        })
    }

    pub(super) fn heading_start(&self) -> usize {
        self.range.start + DISGUISE.len() - 2
    }

    /// Where a range of the disguised title stands in the real line.
    pub(super) fn true_range(&self, range: Range<usize>) -> Range<usize> {
        let Some(title) = &self.title else { return range };
        let moved = |offset: usize| offset + title.start - self.range.start - DISGUISE.len();
        moved(range.start)..moved(range.end)
    }
}

/// Whether a line, from its first marker on, opens a container.
pub(super) fn is_opener(line: &str) -> bool {
    line.starts_with(['!', '?', '=']) && Opener::read(0, line).is_some()
}

/// The start of a line that only says which containers it is in: indentation, `>` and list markers.
pub fn line_prefix(line: &str) -> &str {
    let mut rest = line;
    loop {
        rest = rest.trim_start_matches([' ', '\t', '>']);
        match after_marker(rest) {
            Some(after) => rest = after,
            None => return &line[..line.len() - rest.len()],
        }
    }
}

/// What follows the list or definition marker that a line starts with, from the space after it on.
pub(super) fn after_marker(line: &str) -> Option<&str> {
    let number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let after = match number.len() < line.len() {
        true => number.strip_prefix(['.', ')']),
        false => line.strip_prefix(['-', '*', '+', ':']),
    };
    after.filter(|after| after.starts_with([' ', '\t']))
}

/// The column that follows a byte in this one. Tabs stop at every fourth.
pub(super) fn next_column(column: usize, byte: u8) -> usize {
    if byte == b'\t' { (column / 4 + 1) * 4 } else { column + 1 }
}

/// The width of the start of a line.
pub(super) fn columns(prefix: &str) -> usize {
    prefix.bytes().fold(0, next_column)
}

/// The indentation that keeps further lines inside the containers of a line with this prefix.
pub fn continuation(prefix: &str) -> String {
    prefix.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
}

//! Tells formulas from prose, which in a guide to a cluster is full of shell variables and prices.
//!
//! pulldown-cmark takes any two dollars for a formula, even with code between them. So the page is first read without
//! maths. Each formula is then put between dollars, and every other dollar is escaped.

use std::ops::Range;

use base::mapped::Mapped;
use pulldown_cmark::{Event, LinkType, Tag, TagEnd};

use super::Edits;
use crate::{Item, Node, Prepared, closes, line_prefix, opening_fence, skim};

/// The longest formula that is looked for.
const MAX_LENGTH: usize = 4000;
const OPERATORS: [char; 9] = ['=', '+', '-', '*', '/', '<', '>', '(', '×'];
/// Words that formulas hold with no backslash.
const FUNCTIONS: [&str; 8] = ["cos", "exp", "ln", "log", "max", "min", "mod", "sin"];

pub(super) fn respell(text: &Mapped) -> Edits {
    let (source, mut edits) = (text.text(), Edits::default());
    if may_have_opener_in_prose(source) {
        for stretch in stretches(&skim(&Prepared::new(text)), source) {
            respell_stretch(source, stretch, &mut edits);
        }
    }
    edits
}

/// Most pages have dollars in code alone, and are spared a second reading. A fence that is in any doubt counts as prose.
fn may_have_opener_in_prose(source: &str) -> bool {
    let has_opener = |text: &str| {
        let mut signs = memchr::memchr2_iter(b'$', b'\\', text.as_bytes());
        signs.any(|at| ["$", "\\(", "\\[", "\\begin{"].iter().any(|opener| text[at..].starts_with(opener)))
    };
    let mut open: Option<(&str, usize)> = None;
    for line in source.lines() {
        let (prefix, content) = line.split_at(line_prefix(line).len());
        match open {
            Some((fence, indent)) if closes(content, fence) && prefix.len() == indent => open = None,
            Some((fence, indent)) if content.starts_with(fence) || (prefix.len() < indent && !content.is_empty()) => {
                return true;
            }
            Some(_) => {}
            None => {
                open = opening_fence(content).map(|fence| (fence, prefix.len()));
                let has_plain_spans =
                    || !line.contains("``") && !line.contains("\\`") && line.matches('`').count() % 2 == 0;
                if has_opener(line) && (!has_plain_spans() || line.split('`').step_by(2).any(has_opener)) {
                    return true;
                }
            }
        }
    }
    open.is_some()
}

/// Running text, up to each piece of code, link, element or block. What seems emphasis or a bare tag may be part of a formula.
fn stretches(items: &[Item<'_>], source: &str) -> Vec<Range<usize>> {
    let is_prose = |item: &Item<'_>| match &item.node {
        Node::Markdown(Event::Start(tag)) => matches!(tag, Tag::Emphasis | Tag::Strong | Tag::Strikethrough),
        Node::Markdown(Event::End(tag)) => matches!(tag, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Strikethrough),
        Node::Html(tag) => !tag.text().contains(['$', '\\', '/', '\n']),
        node => matches!(node, Node::Markdown(Event::Text(_) | Event::SoftBreak | Event::HardBreak)),
    };
    let is_address = |item: &Item<'_>| {
        matches!(item.node, Node::Markdown(Event::Start(Tag::Link { link_type: LinkType::Autolink, .. })))
    };
    // The title that a container gets from its type has the container's range.
    let is_made_up =
        |before: &Item<'_>, first: &Item<'_>| matches!(before.node, Node::Open(_)) && before.range == first.range;
    let runs = items.chunk_by(|_, next| is_prose(next)).filter_map(|run| {
        let (before, prose) = run.split_first()?;
        let mut texts = prose.iter().filter(|item| matches!(item.node, Node::Markdown(Event::Text(_))));
        let first = texts.next().filter(|first| !is_address(before) && !is_made_up(before, first))?;
        // The range of an escaped character leaves out its backslash.
        let start = first.range.start - usize::from(source[..first.range.start].ends_with('\\'));
        Some(start..texts.next_back().unwrap_or(first).range.end)
    });
    runs.collect()
}

fn respell_stretch(source: &str, stretch: Range<usize>, edits: &mut Edits) {
    let bytes = &source.as_bytes()[..stretch.end];
    let mut next = stretch.start;
    while let Some(at) = bytes.get(next..).and_then(|rest| memchr::memchr2(b'$', b'\\', rest)).map(|found| next + found)
    {
        let end = source.floor_char_boundary(stretch.end.min(at + MAX_LENGTH));
        let place = Place { source, at, rest: &source[at..end] };
        next = at
            + match place.rest.as_bytes() {
                [b'$', b'$', ..] => place.between_two_dollars().unwrap_or_else(|| escape(at..at + 2, edits)),
                [b'$', ..] => place.between_dollars().unwrap_or_else(|| escape(at..at + 1, edits)),
                [b'\\', b'(', ..] => place.bracketed("\\)", "$", edits).unwrap_or(2),
                [b'\\', b'[', ..] if place.starts_line() => place.bracketed("\\]", "$$", edits).unwrap_or(2),
                _ => place.environment(edits).unwrap_or(2),
            };
    }
}

fn escape(dollars: Range<usize>, edits: &mut Edits) -> usize {
    dollars.clone().for_each(|at| edits.insert(at, "\\"));
    dollars.len()
}

/// Where a formula may start. Each way of reading one gives its length.
struct Place<'a> {
    source: &'a str,
    at: usize,
    /// From there to the end of the stretch.
    rest: &'a str,
}

impl Place<'_> {
    fn starts_line(&self) -> bool {
        let before = &self.source[self.source.floor_char_boundary(self.at.saturating_sub(MAX_LENGTH))..self.at];
        let line = before.rsplit('\n').next().unwrap_or_default();
        line_prefix(line).len() == line.len()
    }

    fn fills_lines(&self, length: usize) -> bool {
        let after = self.source[self.at + length..].trim_start_matches([' ', '\t']);
        (after.is_empty() || after.starts_with('\n')) && self.starts_line()
    }

    /// What lies between an opener of this length and the next dollar that is not escaped.
    fn up_to_dollar(&self, opener: usize) -> Option<&str> {
        let inside = &self.rest[opener..];
        let end = memchr::memchr_iter(b'$', inside.as_bytes()).find(|at| !inside[..*at].ends_with('\\'))?;
        Some(&inside[..end]).filter(|latex| !latex.trim().is_empty())
    }

    fn between_dollars(&self) -> Option<usize> {
        let latex = self.up_to_dollar(1).filter(|latex| latex.trim() == *latex)?;
        self.is_formula(latex, 1).then_some(latex.len() + 2)
    }

    fn between_two_dollars(&self) -> Option<usize> {
        let latex = self.up_to_dollar(2).filter(|latex| self.rest[2 + latex.len()..].starts_with("$$"))?;
        (self.fills_lines(latex.len() + 4) || self.is_formula(latex, 2)).then_some(latex.len() + 4)
    }

    fn is_formula(&self, latex: &str, dollars: usize) -> bool {
        is_formula(&self.source[..self.at], latex, &self.source[self.at + latex.len() + 2 * dollars..])
    }

    /// `\(…\)`, or `\[…\]` on lines of its own, since in a sentence that is how brackets are escaped.
    fn bracketed(&self, closer: &str, dollars: &str, edits: &mut Edits) -> Option<usize> {
        let inside = &self.rest[2..2 + self.rest[2..].find(closer)?];
        let (start, end) = (2 + inside.len() - inside.trim_start().len(), 2 + inside.trim_end().len());
        let length = inside.len() + 4;
        (start < end && (dollars == "$" || self.fills_lines(length))).then(|| {
            edits.replace(self.at..self.at + start, dollars);
            edits.replace(self.at + end..self.at + length, dollars);
            length
        })
    }

    /// `\begin{NAME}…\end{NAME}` on lines of its own.
    fn environment(&self, edits: &mut Edits) -> Option<usize> {
        let (name, _) = self.rest.strip_prefix("\\begin{").filter(|_| self.starts_line())?.split_once('}')?;
        let closer = format!("\\end{{{name}}}");
        let length = self.rest.find(&closer)? + closer.len();
        self.fills_lines(length).then(|| {
            edits.insert(self.at, "$$");
            edits.insert(self.at + length, "$$");
            length
        })
    }
}

/// Whether two dollars mark a formula, by what stands before, between and after them.
fn is_formula(before: &str, latex: &str, after: &str) -> bool {
    let has_command = latex.split('\\').skip(1).any(|name| name.starts_with(|c: char| c.is_ascii_alphabetic()));
    if has_command || latex.starts_with(['^', '_']) || ["<", ">"].contains(&latex) {
        return true;
    }
    // `$HOME/$USER` and `$5-$10`, but not `$n$th`.
    let is_ordinal = latex.len() == 1 && after.starts_with("th");
    let closer_starts_a_name =
        after.starts_with(|c: char| c.is_ascii_alphanumeric() || "{(".contains(c)) && !is_ordinal;
    // `5$/h and 10$/h`, and `run_$ID`.
    let opener_ends_a_word = before.ends_with(|c: char| c.is_ascii_alphanumeric());
    // `"$@" or "$*"`, and `$? or $!`.
    let is_shell = latex.contains('"') || latex.starts_with(['@', '#', '?', '*']) || latex.ends_with(['/', ':']);
    // `$nodes * cores$` has words too, but never two terms with only a space between.
    let is_word =
        |word: &str| word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_lowercase()) && !FUNCTIONS.contains(&word);
    let words: Vec<&str> = latex.split_whitespace().collect();
    let is_sentence = words.windows(2).any(|pair| is_word(pair[1]) && !pair[0].ends_with(OPERATORS))
        || (latex.starts_with(' ') && words.iter().all(|word| is_word(word)));
    !(closer_starts_a_name || opener_ends_a_word || is_shell || is_sentence)
}

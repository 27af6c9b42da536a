//! Text between a pair of signs: `==highlighted==`, `^^underlined^^`, `^raised^` and `~lowered~`. It may hold other markup.

use std::ops::Range;

use base::text::has;
use pulldown_cmark::{Event, Tag, TagEnd};

use super::{Extras, prose};
use crate::{Item, Node, is_inline};

/// A double sign goes round words. A single one may stand inside a word, and what it marks has no spaces.
#[derive(Clone, Copy)]
struct Pair {
    sign: &'static str,
    element: &'static str,
}

/// After one of these, a single sign starts the next path or pattern.
const SEPARATORS: [char; 7] = ['|', '/', ':', ',', '(', '[', '='];

/// A sign's item, and its place in that item's text.
type Place = (usize, Range<usize>);

pub(super) fn replace(items: &mut Vec<Item<'_>>, source: &str, extras: &Extras, is_python: bool) {
    if has(source, "~") {
        unstrike_single_tildes(items, source, is_python);
    }
    let pairs = [
        (extras.highlights, Pair { sign: "==", element: "mark" }),
        (extras.carets, Pair { sign: "^^", element: "ins" }),
        (extras.carets, Pair { sign: "^", element: "sup" }),
        (extras.tildes, Pair { sign: "~", element: "sub" }),
    ];
    for (_, pair) in pairs.into_iter().filter(|(is_on, pair)| *is_on && has(source, pair.sign)) {
        let tags = pair.find(items, source).into_iter().flat_map(|[opener, closer]| [(opener, ""), (closer, "/")]);
        let change =
            |((index, range), slash)| (index, (range, vec![prose::html(format!("<{slash}{}>", pair.element))]));
        prose::apply(items, tags.map(change).collect());
    }
}

/// GitHub strikes out `~this~`, and Python-Markdown does not. Neither means the tildes of two paths for a pair.
fn unstrike_single_tildes(items: &mut [Item<'_>], source: &str, is_python: bool) {
    for item in items {
        if matches!(item.node, Node::Markdown(Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough)))
            && let Some(inside) = source[item.range.clone()].strip_prefix('~').and_then(|rest| rest.strip_suffix('~'))
            && !inside.starts_with('~')
            && (is_python || inside.starts_with('/') || inside.ends_with(SEPARATORS))
        {
            *item = Item::new(Node::Markdown(Event::Text("~".into())), item.range.start..item.range.start + 1);
        }
    }
}

/// Where a page's source has a sign. The text of its items no longer shows which were escaped.
struct Written {
    all: Vec<usize>,
    escaped: Vec<usize>,
}

impl Written {
    fn of(sign: u8, source: &str) -> Self {
        let all: Vec<usize> = memchr::memchr_iter(sign, source.as_bytes()).collect();
        Self { escaped: all.iter().copied().filter(|at| source[..*at].ends_with('\\')).collect(), all }
    }
}

fn within<'p>(places: &'p [usize], range: &Range<usize>) -> &'p [usize] {
    let [start, end] = [range.start, range.end].map(|edge| places.partition_point(|at| *at < edge));
    places.get(start..end).unwrap_or_default()
}

impl Pair {
    fn is_single(self) -> bool {
        self.sign.len() == 1
    }

    fn find(self, items: &[Item<'_>], source: &str) -> Vec<[Place; 2]> {
        let mut found = Vec::new();
        if !prose::texts(items).any(|(_, text)| text.contains(self.sign)) {
            return found;
        }
        let written = Written::of(self.sign.as_bytes()[0], source);
        // The sign that is open at this depth of inline markup, and those outside it.
        let (mut opener, mut outer): (Option<Place>, Vec<Option<Place>>) = (None, Vec::new());
        let mut texts = prose::texts(items).peekable();
        for (index, item) in items.iter().enumerate() {
            if let Some((_, text)) = texts.next_if(|(at, _)| *at == index) {
                let mut done = 0;
                for range in self.signs(text, &item.range, &written) {
                    opener.take_if(|_| self.is_single() && text[done..range.start].contains(char::is_whitespace));
                    done = range.end;
                    let before = text[..range.start].chars().next_back().unwrap_or_else(|| beside(items, index, false));
                    let after = text[range.end..].chars().next().unwrap_or_else(|| beside(items, index, true));
                    match opener.take_if(|_| self.closes(before, after)) {
                        Some(opener) => found.push([opener, (index, range)]),
                        None if self.opens(before, after) => opener = Some((index, range)),
                        None => _ = opener.take_if(|_| self.is_single()),
                    }
                }
                opener.take_if(|_| self.is_single() && text[done..].contains(char::is_whitespace));
                continue;
            }
            match &item.node {
                Node::Markdown(Event::Start(tag)) if is_inline(tag.to_end()) => outer.push(opener.take()),
                Node::Markdown(Event::End(tag)) if is_inline(*tag) => opener = outer.pop().flatten(),
                Node::Markdown(Event::SoftBreak | Event::HardBreak) if !self.is_single() => {}
                _ if is_part_of_line(item) => {}
                _ => opener = None,
            }
        }
        found
    }

    /// The runs of this sign, and no longer ones, that the author has not escaped.
    fn signs(self, text: &str, source: &Range<usize>, written: &Written) -> Vec<Range<usize>> {
        let mut places: Vec<usize> = memchr::memchr_iter(self.sign.as_bytes()[0], text.as_bytes()).collect();
        let (all, escaped) = (within(&written.all, source), within(&written.escaped, source));
        if !escaped.is_empty() {
            // Where the text is only a part of its source, there is no telling which sign was escaped.
            let (is_whole, mut all) = (all.len() == places.len(), all.iter());
            places.retain(|_| is_whole && all.next().is_some_and(|at| escaped.binary_search(at).is_err()));
        }
        let runs = places.chunk_by(|at, next| at + 1 == *next).filter(|run| run.len() == self.sign.len());
        runs.map(|run| run[0]..run[0] + run.len()).collect()
    }

    /// Not in `a==b`, or in `~/bin`.
    fn opens(self, before: char, after: char) -> bool {
        !after.is_whitespace() && if self.is_single() { after != '/' } else { !before.is_alphanumeric() }
    }

    /// Not in `2^10+2^20`, `~ann/bin:~bob/bin` or `^a|^b`.
    fn closes(self, before: char, after: char) -> bool {
        let starts_another = after.is_ascii_digit() || SEPARATORS.contains(&before);
        !before.is_whitespace() && if self.is_single() { !starts_another } else { !after.is_alphanumeric() }
    }
}

/// What stands for the character next to a text: a space, unless the line goes on there with some other markup.
fn beside(items: &[Item<'_>], index: usize, is_after: bool) -> char {
    let neighbour = items.get(if is_after { index + 1 } else { index.wrapping_sub(1) });
    let edge = |text: &str| if is_after { text.chars().next() } else { text.chars().next_back() };
    match neighbour.filter(|item| is_part_of_line(item)).map(|item| &item.node) {
        Some(Node::Markdown(Event::Text(text))) => edge(text).unwrap_or('*'),
        Some(_) => '*',
        None => ' ',
    }
}

fn is_part_of_line(item: &Item<'_>) -> bool {
    match &item.node {
        Node::Markdown(Event::Start(tag)) => is_inline(tag.to_end()),
        Node::Markdown(Event::End(tag)) => is_inline(*tag),
        Node::Markdown(event) => !matches!(event, Event::SoftBreak | Event::HardBreak | Event::Rule),
        // A block of HTML ends its line.
        Node::Html(html) => !html.text().ends_with('\n'),
        _ => false,
    }
}

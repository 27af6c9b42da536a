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

impl Pair {
    fn is_single(self) -> bool {
        self.sign.len() == 1
    }

    fn find(self, items: &[Item<'_>], source: &str) -> Vec<[Place; 2]> {
        let mut found = Vec::new();
        if !prose::texts(items).any(|(_, text)| text.contains(self.sign)) {
            return found;
        }
        // The sign that is open at this depth of inline markup, and those outside it.
        let (mut opener, mut outer): (Option<Place>, Vec<Option<Place>>) = (None, Vec::new());
        let mut texts = prose::texts(items).peekable();
        for (index, item) in items.iter().enumerate() {
            if let Some((_, text)) = texts.next_if(|(at, _)| *at == index) {
                let mut done = 0;
                for range in self.signs(text, &source[item.range.clone()], &source[..item.range.start]) {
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

    /// The runs of this sign, and no longer ones, that the author has not escaped. `written` is the text's source.
    fn signs(self, text: &str, written: &str, before: &str) -> Vec<Range<usize>> {
        let sign = self.sign.as_bytes()[0];
        let is_escaped = |at: usize| if at == 0 { before } else { &written[..at] }.ends_with('\\');
        let escapes: Vec<bool> = memchr::memchr_iter(sign, written.as_bytes()).map(is_escaped).collect();
        let places: Vec<usize> = memchr::memchr_iter(sign, text.as_bytes()).collect();
        // Where the text is only a part of its source, there is no telling which sign was escaped.
        let (is_whole, has_escapes) = (escapes.len() == places.len(), escapes.contains(&true));
        let plain = places.iter().enumerate().filter(|(nth, _)| if is_whole { !escapes[*nth] } else { !has_escapes });
        let plain: Vec<usize> = plain.map(|(_, at)| *at).collect();
        let runs = plain.chunk_by(|at, next| at + 1 == *next).filter(|run| run.len() == self.sign.len());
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

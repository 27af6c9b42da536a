//! A run of text without its markup, in which every word keeps its place.

use std::ops::Range;

use base::mapped::Mapped;
use markdown::html::{self, Piece};
use markdown::{Item, Node};
use pulldown_cmark::{Event, Tag, TagEnd};

use crate::fact::passage::{CODE, EMPHASIS};

const LONGEST_ENTITY: usize = 34;

pub(super) fn words_of(items: &[Item<'_>], page: &Mapped) -> Mapped {
    let start = items.first().map_or(0, |item| item.range.start);
    let mut text = Mapped::empty(page.span(start..start));
    push_words(&mut text, items, page);
    text
}

pub(super) fn push_words(text: &mut Mapped, items: &[Item<'_>], page: &Mapped) {
    // What is struck out, or describes a picture, claims nothing.
    let mut muted = 0usize;
    for Item { node, range, .. } in items {
        let mut sign =
            |sign: char| text.push_generated(sign.encode_utf8(&mut [0; 4]), &page.span(range.start..range.start));
        match node {
            Node::Markdown(Event::Start(Tag::Image { .. } | Tag::Strikethrough | Tag::Superscript)) => muted += 1,
            Node::Markdown(Event::End(TagEnd::Image | TagEnd::Strikethrough | TagEnd::Superscript)) => {
                muted = muted.saturating_sub(1)
            }
            _ if muted > 0 => {}
            Node::Markdown(
                Event::Start(Tag::Strong | Tag::Emphasis) | Event::End(TagEnd::Strong | TagEnd::Emphasis),
            ) => sign(EMPHASIS),
            Node::Markdown(Event::SoftBreak) => sign(' '),
            Node::Markdown(Event::HardBreak) => sign('\n'),
            Node::Markdown(Event::Text(words)) => push_text(text, words, page, range.clone()),
            Node::Markdown(Event::Code(code)) => {
                sign(CODE);
                push_text(text, code, page, range.clone());
                text.push_generated(CODE.encode_utf8(&mut [0; 4]), &page.span(range.end..range.end));
            }
            Node::Html(markup) => {
                for (piece, range) in html::pieces(markup.text()) {
                    push_piece(text, &piece, markup, range);
                }
            }
            _ => {}
        }
    }
}

pub(super) fn push_piece(text: &mut Mapped, piece: &Piece, markup: &Mapped, range: Range<usize>) {
    let sign = match piece {
        Piece::Text(words) => return push_text(text, &words.replace('\n', " "), markup, range),
        Piece::Start(name, _) | Piece::End(name) => match name.as_str() {
            "br" | "p" | "li" | "div" | "hr" => '\n',
            "code" | "tt" => CODE,
            "b" | "strong" | "i" | "em" => EMPHASIS,
            // A footnote's number must not join the figure before it.
            "sup" => '#',
            _ => return,
        },
    };
    text.push_generated(sign.encode_utf8(&mut [0; 4]), &markup.span(range));
}

/// Words differ from their source by backticks round them, and by escapes and entities among them.
fn push_text(text: &mut Mapped, mut words: &str, source: &Mapped, range: Range<usize>) {
    let own = source.text().get(range.clone()).unwrap_or_default();
    let mut at = if own == words { 0 } else { own.find(words).unwrap_or(0) };
    while let Some(next) = words.chars().next() {
        let rest = &own[at..];
        let same = words.floor_char_boundary(
            std::iter::zip(rest.bytes(), words.bytes())
                .take_while(|(a, b)| a == b && (*a != b'&' || rest == words))
                .count(),
        );
        let (typed, read) = match rest.chars().next() {
            _ if same > 0 => (same, same),
            Some('&') => (
                rest.bytes()
                    .take(LONGEST_ENTITY)
                    .take_while(|byte| *byte != b' ')
                    .position(|byte| byte == b';')
                    .map_or(1, |end| end + 1),
                next.len_utf8(),
            ),
            Some('\\') => (1, 0),
            other => (other.map_or(0, char::len_utf8), next.len_utf8()),
        };
        let place = range.start + at..range.start + at + typed;
        if same > 0 {
            text.push_slice(source, place)
        } else {
            text.push_generated(&words[..read], &source.span(place))
        }
        (at, words) = (at + typed, &words[read..]);
    }
}

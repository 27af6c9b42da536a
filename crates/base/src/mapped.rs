//! Text put together from several places, which remembers where each byte came from.

use std::ops::Range;

use crate::source::Span;

/// Text with a map back to the files that the author edits.
#[derive(Debug, Clone)]
pub struct Mapped {
    text: String,
    /// In order of `at`, and never empty; the first starts at 0.
    pieces: Vec<Piece>,
}

#[derive(Debug, Clone)]
struct Piece {
    at: usize,
    span: Span,
    /// A copy of the span's text, as against text that the span gave rise to.
    verbatim: bool,
}

impl Mapped {
    /// No text yet; `origin` answers for it while it is empty.
    pub fn empty(origin: Span) -> Self {
        Self { text: String::new(), pieces: vec![Piece { at: 0, span: origin, verbatim: false }] }
    }

    /// A copy of a span's text.
    pub fn of(span: Span) -> Self {
        Self { text: span.text().to_owned(), pieces: vec![Piece { at: 0, span, verbatim: true }] }
    }

    /// Text that `origin`, such as a directive, gave rise to.
    pub fn generated(text: impl Into<String>, origin: Span) -> Self {
        Self { text: text.into(), ..Self::empty(origin) }
    }

    /// The text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Appends text that `origin` gave rise to.
    pub fn push_generated(&mut self, text: &str, origin: &Span) {
        if !text.is_empty() {
            self.push_piece(origin.clone(), false);
            self.text.push_str(text);
        }
    }

    /// Appends another text, with its map.
    pub fn push(&mut self, other: &Mapped) {
        self.push_slice(other, 0..other.text.len());
    }

    /// Appends a part of another text, with its map.
    pub fn push_slice(&mut self, other: &Mapped, range: Range<usize>) {
        let mut at = range.start;
        let mut index = other.piece_at(at);
        while at < range.end {
            let piece = &other.pieces[index];
            let end = other.pieces.get(index + 1).map_or(range.end, |next| next.at.min(range.end));
            self.push_piece(piece.locate(at..end), piece.verbatim);
            self.text.push_str(&other.text[at..end]);
            (at, index) = (end, index + 1);
        }
    }

    /// A part of the text, with its map.
    pub fn slice(&self, range: Range<usize>) -> Mapped {
        let mut part = Self::empty(self.span(range.clone()));
        part.push_slice(self, range);
        part
    }

    /// Where a range of the text stands in the author's files. One that runs on into another file stops at the first.
    pub fn span(&self, range: Range<usize>) -> Span {
        let first = &self.pieces[self.piece_at(range.start)];
        let start = first.locate(range.clone());
        let last = &self.pieces[self.piece_at(range.end.saturating_sub(1).max(range.start))];
        let end = last.locate(range.start.max(last.at)..range.end);
        if end.path() == start.path() && end.range().end > start.range().end {
            return start.source().span(start.range().start..end.range().end);
        }
        start
    }

    /// The span of a range, if the author's file holds exactly that text there, so that a fix can replace it.
    pub fn exact_span(&self, range: Range<usize>) -> Option<Span> {
        let span = self.span(range.clone());
        (self.pieces[self.piece_at(range.start)].verbatim && span.text() == &self.text[range]).then_some(span)
    }

    fn piece_at(&self, offset: usize) -> usize {
        self.pieces.partition_point(|piece| piece.at <= offset) - 1
    }

    fn push_piece(&mut self, span: Span, verbatim: bool) {
        if self.text.is_empty() {
            self.pieces.clear();
        }
        self.pieces.push(Piece { at: self.text.len(), span, verbatim });
    }
}

impl Piece {
    fn locate(&self, range: Range<usize>) -> Span {
        if self.verbatim { self.span.slice(range.start - self.at..range.end - self.at) } else { self.span.clone() }
    }
}

/// The lines of a text, each with its offset and without its line end.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let unended = (!text.is_empty() && !text.ends_with('\n')).then_some(text.len());
    memchr::memchr_iter(b'\n', text.as_bytes()).chain(unended).scan(0, move |next, end| {
        let start = std::mem::replace(next, end + 1);
        Some((start, &text[start..end]))
    })
}

/// The line that holds an offset, without its line end.
pub fn line_around(text: &str, offset: usize) -> Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset);
    memchr::memrchr(b'\n', before).map_or(0, |at| at + 1)..offset + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn positions_survive_splicing_and_slicing() {
        let (page, part) = (Source::new("page.md", "one {{ x }} two"), Source::new("part.md", "a\nthree"));
        let whole = Mapped::of(page.span(0..15));
        let mut text = whole.slice(0..4);
        text.push_generated("a long value", &page.span(4..11));
        text.push_slice(&whole, 11..15);
        text.push_slice(&Mapped::of(part.span(0..7)), 1..7);
        let text = text.slice(2..text.text().len());

        let find = |word: &str| text.text().find(word).map(|at| at..at + word.len()).unwrap();
        assert_eq!(text.span(find("long")).text(), "{{ x }}");
        assert_eq!(text.span(find("value tw")).text(), "{{ x }} tw");
        assert_eq!(format!("{:?}", text.span(find("three"))), "part.md:2:1");
        assert_eq!(text.span(find("two\nthr")).text(), "two");
        assert_eq!(text.exact_span(find("two")).unwrap().range(), 12..15);
        assert_eq!(text.exact_span(find("value")), None);
    }
}

//! Respells other dialects as the Markdown that the one parser reads. The text is [`Mapped`], so every place survives.

mod comments;
mod critic;
mod directives;
mod formulas;
mod marked_elements;
mod myst;
mod own_lines;
mod python;

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::mapped::Mapped;

pub use self::comments::empty_comments;
use super::{Abbreviations, Dialect, Flavour};

/// Respells `text`, and moves `offsets`, which are in rising order, with it. Gives the abbreviations that it took out.
pub fn adapt(
    text: &mut Mapped,
    offsets: &mut [usize],
    dialect: &Dialect,
    diagnostics: &mut Vec<Diagnostic>,
) -> Abbreviations {
    let has = |text: &Mapped, part: &str| base::text::has(text.text(), part);
    if dialect.flavour == Flavour::Myst {
        myst::respell(text, diagnostics).apply(text, offsets);
    } else if has(text, "///") {
        directives::respell(text, dialect.flavour, diagnostics).apply(text, offsets);
    }
    if dialect.flavour == Flavour::PythonMarkdown {
        python::respell(text, dialect, diagnostics).apply(text, offsets);
    } else if has(text, " markdown") {
        marked_elements::respell(text).apply(text, offsets);
    }
    if dialect.python.has_critic {
        critic::respell(text).apply(text, offsets);
    }
    let mut abbreviations = Abbreviations::default();
    own_lines::respell(text, dialect.maths, &mut abbreviations).apply(text, offsets);
    if dialect.maths {
        formulas::respell(text).apply(text, offsets);
    }
    abbreviations
}

/// Changes to a text, which must not overlap.
#[derive(Default)]
struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    fn replace(&mut self, range: Range<usize>, text: impl Into<String>) {
        self.0.push((range, text.into()));
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    fn apply(mut self, text: &mut Mapped, offsets: &mut [usize]) {
        if self.0.is_empty() {
            return;
        }
        let end = text.text().len();
        self.0.sort_by_key(|(range, _)| range.start);
        let mut out = Mapped::empty(text.span(0..0));
        let mut offsets = offsets.iter_mut().peekable();
        let mut copied = 0;
        for (range, replacement) in self.0.into_iter().chain([(end..end, String::new())]) {
            while let Some(offset) = offsets.next_if(|offset| **offset < range.start) {
                *offset = out.text().len() + offset.saturating_sub(copied);
            }
            out.push_slice(text, copied..range.start);
            out.push_generated(&replacement, &text.span(range.clone()));
            copied = copied.max(range.end);
        }
        *text = out;
    }
}

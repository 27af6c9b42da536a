//! The parts of an example that its reader is meant to replace.
//!
//! The `plain` ones, such as `<account>`, are found in the text. A word such as `my_account` is only ever a `guess`,
//! made once it has been read as a value and has failed.

pub(crate) mod guess;
mod plain;

use std::ops::Range;

use markdown::Placeholder;
pub use plain::find;

/// A placeholder that takes its name from its own words. An ellipsis has none.
fn at(text: &str, range: Range<usize>) -> Placeholder {
    let written = &text[range.clone()];
    let words = written.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-").to_lowercase();
    let is_nameless = is_ellipsis(written) || written.contains(base::text::FAILED_TEXT) || is_program_text(written);
    Placeholder { range, name: (!is_nameless).then(|| if name.is_empty() { "value".to_owned() } else { name }) }
}

/// Whether braces hold JSON or another tool's template, as in `{{ json .Labels }}`. The checks cannot read those either,
/// but a reader is to type them as they stand.
fn is_program_text(written: &str) -> bool {
    let is_of_name = |c: char| c.is_alphanumeric() || " _-#".contains(c);
    written.starts_with('{') && !written.trim_matches(['{', '}']).chars().all(is_of_name)
}

/// Whether a placeholder stands for any number of words or lines.
pub(crate) fn is_ellipsis(written: &str) -> bool {
    written.contains("...") || written.contains('…')
}

/// Adds placeholders at these places of a text, joining those that overlap.
pub(crate) fn add(placeholders: &mut Vec<Placeholder>, text: &str, places: impl IntoIterator<Item = Range<usize>>) {
    let mut ranges: Vec<_> = placeholders.drain(..).map(|placeholder| placeholder.range).chain(places).collect();
    join(&mut ranges);
    placeholders.extend(ranges.into_iter().map(|range| at(text, range)));
}

/// Puts ranges in order, and makes one of those that overlap.
pub(crate) fn join(ranges: &mut Vec<Range<usize>>) {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
}

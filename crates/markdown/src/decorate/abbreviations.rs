//! `*[QOS]: Quality of service` explains that word wherever it stands.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::files::MAX_TEXT_BYTES;
use base::rules::template::TOO_LARGE;
use base::text::escape_html;
use rustc_hash::FxHashMap;

use super::prose::{self, element};
use crate::Document;

/// Terms and their meanings, by each term's first word, so that a long glossary costs no more than a short one.
#[derive(Debug, Default)]
pub struct Abbreviations {
    terms: FxHashMap<String, Vec<(String, String)>>,
    /// The [`initial`] of every term. Most start with a capital, which few words do.
    initials: u128,
}

impl Abbreviations {
    /// Adds the definition that this line holds, if it is one.
    pub(crate) fn define(&mut self, line: &str) -> bool {
        let Some((term, meaning)) = line.strip_prefix("*[").and_then(|line| line.split_once(']')) else { return false };
        let Some(meaning) = meaning.strip_prefix(' ').unwrap_or(meaning).strip_prefix(':') else { return false };
        if let Some(first) = first_word(term.trim()) {
            self.initials |= initial(first.as_bytes()[0]);
            self.terms.entry(first.to_owned()).or_default().push((term.trim().to_owned(), meaning.trim().to_owned()));
        }
        true
    }
}

/// Gives each term its meaning. Of two meanings for one term, the earlier list's wins.
pub(super) fn explain(document: &mut Document<'_>, lists: [&Abbreviations; 2], diagnostics: &mut Vec<Diagnostic>) {
    if lists.iter().all(|list| list.terms.is_empty()) {
        return;
    }
    let mut room = Some(MAX_TEXT_BYTES as usize);
    prose::rewrite(&mut document.items, |text| {
        let (term, meaning) = room.and_then(|_| find(lists, text))?;
        room = room?.checked_sub(meaning.len());
        Some((term.clone(), element("abbr", &format!(" title=\"{}\"", escape_html(meaning)), &text[term])))
    });
    if room.is_none() {
        let message = format!("this page's abbreviations come to more than {} MiB", MAX_TEXT_BYTES >> 20);
        let problem = Diagnostic::new(&TOO_LARGE, document.text.span(0..0), message);
        diagnostics.push(problem.help("each use of one repeats its meaning, so shorten the longest"));
    }
}

/// The place and meaning of the first term in `text`; of several that start there, the longest.
fn find<'a>(lists: [&'a Abbreviations; 2], text: &str) -> Option<(Range<usize>, &'a str)> {
    let initials = lists[0].initials | lists[1].initials;
    let mut candidates = text.bytes().enumerate().filter(|(_, byte)| initials & initial(*byte) != 0);
    candidates.find_map(|(start, _)| {
        let rest = text.get(start..).filter(|_| !text[..start].ends_with(is_word))?;
        let word = first_word(rest)?;
        let stands_here = |term: &str| rest.strip_prefix(term).is_some_and(|after| !after.starts_with(is_word));
        let terms = lists.iter().rev().filter_map(|list| list.terms.get(word)).flatten();
        let (term, meaning) = terms.filter(|(term, _)| stands_here(term)).max_by_key(|(term, _)| term.len())?;
        Some((start..start + term.len(), meaning.as_str()))
    })
}

/// A bit for each character of ASCII. The others share the last.
fn initial(byte: u8) -> u128 {
    1 << byte.min(127)
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The word that a text starts with.
fn first_word(text: &str) -> Option<&str> {
    text.split(|c| !is_word(c)).next().filter(|word| !word.is_empty())
}

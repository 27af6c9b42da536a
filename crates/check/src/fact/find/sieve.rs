//! Tells at a glance whether some text may claim anything. This is all that most of a guide costs.

use markdown::{Item, Node};
use pulldown_cmark::Event;

use crate::fact::lexicon::{Lexicon, NameKind};
use crate::fact::vocabulary::{Cue, Sense, Thing};

pub(super) fn may_claim(items: &[Item<'_>], lexicon: &Lexicon) -> bool {
    let is_code = |at: Option<usize>| {
        at.and_then(|at| items.get(at)).is_some_and(|item| matches!(item.node, Node::Markdown(Event::Code(_))))
    };
    let has_list = || (0..items.len()).filter(|at| is_code(Some(*at))).nth(2).is_some();
    let mut is_listed = None;
    items.iter().enumerate().any(|(at, item)| match &item.node {
        // With no cluster there is only the catalogue, and a GPU's name has a capital and a digit.
        Node::Markdown(Event::Text(text)) if !lexicon.has_clusters => text.as_bytes().windows(3).any(|run| {
            run[0].is_ascii_uppercase() && (run[1] == b' ' || run[1].is_ascii_digit()) && run[2].is_ascii_digit()
        }),
        _ if !lexicon.has_clusters => false,
        Node::Markdown(Event::Code(code)) => {
            has_digit(code) || (*is_listed.get_or_insert_with(has_list) && lexicon.has_name(code, NameKind::Partition))
        }
        Node::Markdown(Event::Text(text)) => {
            has_digit(text) || has_trigger(text, [is_code(at.checked_sub(1)), is_code(Some(at + 1))], lexicon)
        }
        _ => false,
    })
}

pub(super) fn has_digit(text: &str) -> bool {
    // With no early way out, this compiles to vector instructions.
    text.bytes().fold(false, |found, byte| found | byte.is_ascii_digit())
}

/// A number in words, "backed up", or "partition" beside a name. Code may come before the text, and after it.
fn has_trigger(text: &str, [follows_code, precedes_code]: [bool; 2], lexicon: &Lexicon) -> bool {
    let word_in =
        |word: Option<&'_ str>| word.map(|word| word.trim_matches(|c: char| c.is_ascii_punctuation()).to_lowercase());
    let sense_of = |word: Option<&str>| lexicon.get(&word_in(word)?)?.sense;
    lexicon.triggers(text).any(|(word, sense)| {
        let before = text[..word.start].split_ascii_whitespace().next_back();
        let after = text[word.end..].trim_start_matches('-').split_ascii_whitespace().next();
        match sense {
            // "One" is more often a pronoun.
            Sense::Number(1.0) => match sense_of(after) {
                Some(Sense::Unit(_)) => true,
                Some(Sense::Thing(_)) => matches!(
                    sense_of(before),
                    Some(Sense::Cue(Cue::Maximum | Cue::To | Cue::Of | Cue::Has | Cue::Adverb))
                ),
                _ => false,
            },
            Sense::Thing(Thing::Partition | Thing::Queue | Thing::Qos) => {
                let is_name = |word: &str| word.contains('_') || lexicon.has_name(word, NameKind::Partition);
                before.map_or(follows_code, is_name) || after.map_or(precedes_code, |word| word.contains('_'))
            }
            _ => true,
        }
    })
}

//! Splits text into index terms. `themes/default/search/words.js` splits a query by the same rules.
//!
//! A word is letters and digits, joined by any of `-_:./+@`, with an option's leading dashes. It is indexed whole,
//! by each part, and from each part to its end, so that a prefix search finds any run of its parts.

use std::borrow::Cow;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Longer terms are keys and hashes that nobody types.
const LONGEST_TERM: usize = 64;

/// Calls `found` with each term of the text, in lower case and without accents.
pub(super) fn for_each(text: &str, mut found: impl FnMut(&str)) {
    let text = without_accents(text);
    let bytes = text.as_bytes();
    let mut lower = String::new();
    let mut at = 0;
    while at < bytes.len() {
        if !is_letter(bytes[at]) {
            at += 1;
            continue;
        }
        // Most words are plain lower case, and are their own only term.
        let start = at;
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        if bytes.get(at) == Some(&b' ') && (start == 0 || bytes[start - 1] != b'-') && at - start <= LONGEST_TERM {
            found(&text[start..at]);
            continue;
        }
        let word = word_at(bytes, start);
        at = word.end;
        compound(&text[word], &mut |term| {
            if term.len() <= LONGEST_TERM {
                lower.clear();
                lower.push_str(term);
                lower.make_ascii_lowercase();
                found(&lower);
            }
        });
    }
}

/// Whether a term has no parts.
pub(super) fn is_simple(term: &str) -> bool {
    term.bytes().all(is_letter)
}

/// What a term is filed under. The shortest go together, so that the first keys of a word fetch no file of their own.
pub(super) fn key(term: Box<str>) -> Box<str> {
    if term.len() <= 2 && term.is_ascii() { format!("!{term}").into() } else { term }
}

/// `80gb`, where a page has `80 GB`, `80 GiB` or `80GiB` and `term` ends that.
pub(super) fn size(before: &str, term: &str) -> Option<String> {
    let (number, unit) = term.split_at(term.bytes().take_while(u8::is_ascii_digit).count());
    let scale = match (number, unit.as_bytes()) {
        ("", &[scale, b'b']) | (_, &[scale, b'i', b'b']) if b"kmgtp".contains(&scale) => char::from(scale),
        _ => return None,
    };
    let number = if number.is_empty() { before } else { number };
    number.parse::<u32>().is_ok().then(|| format!("{number}{scale}b"))
}

/// Leaves only letters outside ASCII, in lower case. Scripts that use no spaces get one round each character.
fn without_accents(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.nfkd().filter(|character| !is_combining_mark(*character)) {
        match character {
            '\0'..='\x7f' => plain.push(character),
            _ if !character.is_alphanumeric() => plain.push(' '),
            '\u{2e80}'.. => plain.extend([' ', character, ' ']),
            _ => plain.extend(character.to_lowercase()),
        }
    }
    plain.into()
}

fn is_letter(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || !byte.is_ascii()
}

fn is_joiner(byte: u8) -> bool {
    matches!(byte, b'-' | b'_' | b':' | b'.' | b'/' | b'+' | b'@')
}

/// The word whose first letter is at `first`.
fn word_at(bytes: &[u8], first: usize) -> Range<usize> {
    let dashes = bytes[..first].iter().rev().take(2).take_while(|byte| **byte == b'-').count();
    let mut end = first + bytes[first..].iter().take_while(|byte| is_letter(**byte) || is_joiner(**byte)).count();
    // Closing punctuation goes, but `c++` keeps its name.
    while is_joiner(bytes[end - 1]) && bytes[end - 1] != b'+' {
        end -= 1;
    }
    first - dashes..end
}

fn compound(word: &str, found: &mut impl FnMut(&str)) {
    found(word);
    let bytes = word.as_bytes();
    let (mut start, mut in_hump) = (0, false);
    while start < bytes.len() {
        if is_joiner(bytes[start]) {
            (start, in_hump) = (start + 1, false);
            continue;
        }
        let is_end = |at: &usize| is_joiner(bytes[*at]) || is_hump(bytes, *at);
        let end = (start + 1..bytes.len()).find(is_end).unwrap_or(bytes.len());
        if start > 0 {
            found(&word[start..]);
        }
        if end < bytes.len() {
            found(&word[start..end]);
            // `PyTorch` in `PyTorch/2.4` is a part too.
            if !in_hump && let Some(length @ 1..) = bytes[end..].iter().position(|byte| is_joiner(*byte)) {
                found(&word[start..end + length]);
            }
        }
        (start, in_hump) = (end, true);
    }
}

/// Whether a capital starts a new part: `Max` in `QOSMax` and `User` in `PerUser`, but not `Us` in `GPUs`.
fn is_hump(bytes: &[u8], at: usize) -> bool {
    let lower_follows = || bytes.get(at + 1..at + 3).is_some_and(|next| next.iter().all(u8::is_ascii_lowercase));
    bytes[at].is_ascii_uppercase() && (bytes[at - 1].is_ascii_lowercase() || lower_follows())
}

#[cfg(test)]
mod tests {
    fn terms(text: &str) -> String {
        let mut terms = Vec::new();
        super::for_each(text, |term| terms.push(term.to_owned()));
        terms.join(" ")
    }

    #[test]
    fn compounds_are_indexed_whole_and_in_parts() {
        assert_eq!(terms("--gres=gpu:a100:2 -p x"), "--gres gres gpu:a100:2 gpu a100:2 a100 2 -p p x");
        assert_eq!(terms("$SLURM_JOB_ID."), "slurm_job_id slurm job_id job id");
        assert_eq!(terms("(cuda/12.4)"), "cuda/12.4 cuda 12.4 12 4");
        assert_eq!(terms("PyTorch/2"), "pytorch/2 py pytorch torch/2 torch 2");
        assert_eq!(
            terms("QOSMaxGRESPerUser"),
            "qosmaxgresperuser qos maxgresperuser max gresperuser gres peruser per user"
        );
    }

    #[test]
    fn sizes_have_one_spelling() {
        for (before, term) in [("80", "gb"), ("80", "gib"), ("of", "80gib")] {
            assert_eq!(super::size(before, term).as_deref(), Some("80gb"));
        }
        for (before, term) in [("in", "gb"), ("80", "lib"), ("2", "80gb")] {
            assert_eq!(super::size(before, term), None);
        }
    }

    #[test]
    fn ordinary_words_stay_whole() {
        assert_eq!(terms("The GPUs, C++ and A100s -- fine"), "the gpus c++ c and a100s fine");
        assert_eq!(terms("Jülich—ÜBER ЗАДАЧА 作业"), "julich uber задача 作 业");
        assert_eq!(terms(&format!("{} a", "x".repeat(65))), "a");
    }
}

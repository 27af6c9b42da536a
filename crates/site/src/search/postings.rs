//! Where each term occurs, in the text form that the browser reads.
//!
//! A posting is the gap from the last posting's page, the section's number and a weight. Each is written in
//! base 32, low digits first, as the characters from `?` up; 32 is added to a digit when another follows.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{PageText, terms};

/// Weights 1 to this count a term's uses in a section's body.
const MOST_USES: u8 = 5;
const HEADING: u8 = 6;
const TITLE: u8 = 8;
/// A heading or title this short is about each of its words, and weighs one more.
const SHORT_HEADING_WORDS: usize = 3;
const ZERO: u8 = b'?';

/// One term's postings in a run of pages, without the first gap, which depends on the run before.
struct Run {
    first_page: usize,
    last_place: (usize, usize),
    encoded: Vec<u8>,
}

/// A term after its first eight bytes, which settle most comparisons without a look at the term itself.
type SortKey = (u64, Box<str>);

fn leading_bytes(term: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| term.as_bytes().get(at).copied().unwrap_or(0)))
}

/// Every term in byte order, with its postings.
pub(super) fn invert(pages: &[&PageText], titles: &[String]) -> Vec<(Box<str>, Vec<u8>)> {
    let share = pages.len().div_ceil(rayon::current_num_threads()).max(1);
    let shares = pages.par_chunks(share).zip(titles.par_chunks(share)).enumerate();
    let mut runs: Vec<_> =
        shares.flat_map_iter(|(number, (pages, titles))| index(number * share, pages, titles)).collect();
    // Stable, so that a term's runs stay in page order; each share is sorted already.
    runs.sort_by(|a, b| a.0.cmp(&b.0));

    let mut merged: Vec<(Box<str>, Vec<u8>)> = Vec::with_capacity(runs.len());
    let mut last_page = 0;
    for ((_, term), run) in runs {
        if merged.last().is_none_or(|(last, _)| *last != term) {
            merged.push((term, Vec::with_capacity(run.encoded.len() + 4)));
            last_page = 0;
        }
        let (_, encoded) = merged.last_mut().expect("one was just added");
        push_number(encoded, run.first_page - last_page);
        encoded.extend(run.encoded);
        last_page = run.last_place.0;
    }
    merged
}

fn index(first_page: usize, pages: &[&PageText], titles: &[String]) -> Vec<(SortKey, Run)> {
    let mut runs = Runs::default();
    for ((page, text), title) in (first_page..).zip(pages).zip(titles) {
        for (number, section) in text.sections.iter().enumerate() {
            let place = (page, number);
            let (title, base) = if number == 0 { (title.as_str(), TITLE) } else { ("", HEADING) };
            let weigh = |heading: &str| base + u8::from(heading.split(' ').nth(SHORT_HEADING_WORDS).is_none());
            for (words, weight) in
                [(title, weigh(title)), (&section.heading, weigh(&section.heading)), (&section.body, 1)]
            {
                terms::for_each(words, |term| runs.add(term, place, weight));
            }
        }
    }
    let all = runs.short.into_values().chain(runs.long);
    let mut runs: Vec<_> = all.map(|(term, run)| ((leading_bytes(&term), term), run)).collect();
    runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
    runs
}

/// The run of each term. Nearly all terms fit in a number, which is hashed and compared without following a pointer.
#[derive(Default)]
struct Runs {
    short: FxHashMap<u128, (Box<str>, Run)>,
    long: FxHashMap<Box<str>, Run>,
}

impl Runs {
    fn add(&mut self, term: &str, place: (usize, usize), weight: u8) {
        let new = || Run::new(place, weight);
        if term.len() <= size_of::<u128>() {
            let key = term.bytes().fold(0, |key, byte| key << 8 | u128::from(byte));
            self.short.entry(key).and_modify(|(_, run)| run.add(place, weight)).or_insert_with(|| (term.into(), new()));
        } else if let Some(run) = self.long.get_mut(term) {
            run.add(place, weight);
        } else {
            self.long.insert(term.into(), new());
        }
    }
}

impl Run {
    fn new(place: (usize, usize), weight: u8) -> Self {
        let mut run = Self { first_page: place.0, last_place: place, encoded: Vec::with_capacity(24) };
        run.push(place, weight);
        run
    }

    fn add(&mut self, place: (usize, usize), weight: u8) {
        if place != self.last_place {
            push_number(&mut self.encoded, place.0 - self.last_place.0);
            self.push(place, weight);
        } else if let Some(uses) = self.encoded.last_mut().filter(|weight| **weight < ZERO + MOST_USES) {
            *uses += 1;
        }
    }

    fn push(&mut self, place: (usize, usize), weight: u8) {
        push_number(&mut self.encoded, place.1);
        self.encoded.push(ZERO + weight);
        self.last_place = place;
    }
}

fn push_number(encoded: &mut Vec<u8>, mut number: usize) {
    while number >= 32 {
        encoded.push(ZERO + 32 + (number % 32) as u8);
        number /= 32;
    }
    encoded.push(ZERO + number as u8);
}

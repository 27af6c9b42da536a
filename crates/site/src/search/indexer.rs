//! Reads the pages, in parallel, into the postings of each term.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::language::{LONGEST_PHRASE, Language, Phrase};
use super::postings::{Field, Run};
use super::{Entry, terms};

/// A term after its first eight bytes, which settle most comparisons without a look at the term itself.
type SortKey = (u64, Box<str>);

fn leading_bytes(term: &str) -> u64 {
    u64::from_be_bytes(std::array::from_fn(|at| term.as_bytes().get(at).copied().unwrap_or(0)))
}

/// A term's [key](terms::key), with its postings.
pub(super) type Postings = (Box<str>, Vec<u8>);

/// A page, with what the other pages decide for it.
pub(super) struct Placed<'a> {
    pub(super) page: &'a Entry<'a>,
    pub(super) first_section: u32,
    /// The words of the links to it.
    pub(super) links: &'a [&'a str],
}

/// The terms of some pages, in byte order.
pub(super) fn invert(pages: &[&Placed<'_>], language: &Language) -> Vec<Postings> {
    let share = pages.len().div_ceil(rayon::current_num_threads()).max(1);
    let index_share = |own: &[&Placed<'_>]| {
        let mut indexer = Indexer::new(language);
        own.iter().for_each(|page| indexer.page(page));
        indexer.into_runs()
    };
    let mut runs: Vec<_> = pages.par_chunks(share).flat_map_iter(index_share).collect();
    // Stable, so that a term's runs stay in page order; each share is sorted already.
    runs.sort_by(|a, b| a.0.cmp(&b.0));

    let mut merged: Vec<Postings> = Vec::with_capacity(runs.len());
    let mut last = 0;
    for ((_, term), run) in runs {
        if merged.last().is_none_or(|(last, _)| *last != term) {
            merged.push((term, Vec::new()));
            last = 0;
        }
        let (_, encoded) = merged.last_mut().expect("one was just added");
        last = run.append_to(encoded, last);
    }
    merged
}

struct Term<'a> {
    text: Box<str>,
    run: Run,
    is_filler: bool,
    /// Whether it has no parts, and so can be a word of a phrase.
    is_simple: bool,
    /// Whether it is, or ends in, a unit of size.
    is_size: bool,
    /// The synonyms that end with it.
    ends: Box<[&'a Phrase]>,
}

/// Indexes a run of pages.
struct Indexer<'a> {
    language: &'a Language,
    section: u32,
    terms: Vec<Term<'a>>,
    /// Places in `terms`. Nearly all terms fit in a number, which is hashed and compared without following a pointer.
    short: FxHashMap<u128, u32>,
    long: FxHashMap<Box<str>, u32>,
    /// For each group of synonyms, the sections that have any of them.
    groups: Vec<Run>,
    /// The simple terms of the present text so far.
    read: Vec<usize>,
}

impl<'a> Indexer<'a> {
    fn new(language: &'a Language) -> Self {
        let groups = language.groups.iter().map(|_| Run::default()).collect();
        let (short, long) = Default::default();
        Self { language, section: 0, terms: Vec::new(), short, long, groups, read: Vec::new() }
    }

    fn page(&mut self, Placed { page, first_section, links }: &Placed<'_>) {
        self.section = *first_section;
        self.heading(&page.title);
        links.iter().for_each(|words| self.text(words, Field::Link));
        self.text(&page.text.about, Field::About);
        for place in page.trail.iter().copied().chain(page.url.split(['/', '-', '_', '.'])) {
            self.text(place, Field::Place);
        }
        for section in &page.text.sections {
            self.heading(&section.heading);
            self.text(&section.leads, Field::Lead);
            self.text(&section.prose, Field::Prose);
            self.text(&section.listed, Field::Listed);
            self.section += 1;
        }
    }

    fn heading(&mut self, heading: &str) {
        let words = heading.split(' ').filter(|word| !self.language.is_filler(&word.to_ascii_lowercase()));
        self.text(heading, Field::Heading(words.count()));
    }

    fn text(&mut self, text: &str, field: Field) {
        self.read.clear();
        terms::for_each(text, |term| self.add(term, field));
    }

    fn add(&mut self, text: &str, field: Field) {
        let place = self.place_of(text);
        let term = &mut self.terms[place];
        if !term.is_filler || matches!(field, Field::Heading(_)) {
            term.run.add(self.section, field);
        }
        if !term.is_simple {
            return;
        }
        let term = &self.terms[place];
        let before = || self.read.iter().rev().take(LONGEST_PHRASE).map(|earlier| &*self.terms[*earlier].text);
        for phrase in term.ends.iter().filter(|phrase| phrase.follows(before())) {
            self.groups[phrase.group].add(self.section, field);
        }
        if term.is_size
            && let Some(size) = terms::size(before().next().unwrap_or_default(), text)
        {
            let place = self.place_of(&size);
            self.terms[place].run.add(self.section, field);
        }
        self.read.push(place);
    }

    fn place_of(&mut self, text: &str) -> usize {
        let next = self.terms.len() as u32;
        let place = if text.len() <= size_of::<u128>() {
            *self.short.entry(text.bytes().fold(0, |key, byte| key << 8 | u128::from(byte))).or_insert(next)
        } else {
            self.long.get(text).copied().unwrap_or_else(|| *self.long.entry(text.into()).or_insert(next))
        };
        if place == next {
            let is_simple = terms::is_simple(text);
            self.terms.push(Term {
                text: text.into(),
                run: Run::default(),
                is_filler: self.language.is_filler(text),
                is_simple,
                is_size: terms::size("1", text).is_some(),
                ends: if is_simple { self.language.phrases_ending_with(text).collect() } else { Box::default() },
            });
        }
        place as usize
    }

    fn into_runs(self) -> Vec<(SortKey, Run)> {
        let groups = self.groups.into_iter().enumerate().map(|(number, run)| (format!("~{number}").into(), run));
        let all = self.terms.into_iter().map(|term| (terms::key(term.text), term.run)).chain(groups);
        let used = all.filter(|(_, run)| !run.is_empty());
        let mut runs: Vec<_> = used.map(|(key, run)| ((leading_bytes(&key), key), run)).collect();
        runs.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        runs
    }
}

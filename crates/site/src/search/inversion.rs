//! The postings of a whole site, kept so that after an edit only the pages that it touched are read again.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Entry;
use super::indexer::{self, Placed, Postings};
use super::language::Language;
use super::postings::{Posting, decode, encode};

/// Every term of a site's pages, as they last were. It holds for one book's synonyms.
#[derive(Default)]
pub struct Inversion {
    /// For each page, a hash of all that is indexed for it, and its number of sections.
    pages: Vec<(u64, u32)>,
    /// In byte order.
    pub(super) terms: Vec<Postings>,
}

impl Inversion {
    pub(super) fn update(&mut self, pages: &[Entry<'_>], language: &Language) {
        let mut links = FxHashMap::<&str, Vec<&str>>::default();
        for (url, words) in pages.iter().flat_map(|page| &page.links) {
            links.entry(url.trim_end_matches('/')).or_default().push(words);
        }
        let placed = Vec::from_iter(pages.iter().scan(0, |next, page| {
            let first_section = std::mem::replace(next, *next + page.text.sections.len() as u32);
            let links = links.get(page.url.trim_end_matches('/')).map_or(&[][..], Vec::as_slice);
            Some(Placed { page, first_section, links })
        }));
        let now: Vec<_> = placed.par_iter().map(outline).collect();
        let before = std::mem::replace(&mut self.pages, now);
        let is_same = |page: usize| before.get(page).zip(self.pages.get(page)).is_some_and(|(old, new)| old.0 == new.0);

        let stale = Vec::from_iter((0..pages.len()).filter(|page| !is_same(*page)).map(|page| &placed[page]));
        let fresh = indexer::invert(&stale, language);
        let moved = before.iter().enumerate().flat_map(|(page, (_, sections))| {
            let first = is_same(page).then(|| placed[page].first_section);
            (0..*sections).map(move |offset| Some(first? + offset))
        });
        let old = std::mem::take(&mut self.terms);
        self.terms = if stale.len() == pages.len() { fresh } else { merge(old, &Vec::from_iter(moved), fresh) };
    }
}

fn outline(Placed { page, links, .. }: &Placed<'_>) -> (u64, u32) {
    let Entry { url, title, trail, text, .. } = page;
    let hash = FxBuildHasher.hash_one((url, title, trail, links, &text.about, &text.sections));
    (hash, text.sections.len() as u32)
}

/// `moved` gives the new number of each old section that stays.
fn merge(old: Vec<Postings>, moved: &[Option<u32>], fresh: Vec<Postings>) -> Vec<Postings> {
    let mut both = BTreeMap::from_iter(old.into_iter().map(|(term, postings)| (term, (postings, Vec::new()))));
    fresh.into_iter().for_each(|(term, postings)| both.entry(term).or_default().1 = postings);
    let join = |(term, (old, fresh)): (Box<str>, (Vec<u8>, Vec<u8>))| {
        let stays = |posting: Posting| Some(Posting { section: moved[posting.section as usize]?, ..posting });
        let mut all = Vec::from_iter(decode(&old).into_iter().filter_map(stays));
        all.extend(decode(&fresh));
        all.sort_by_key(|posting| posting.section);
        (!all.is_empty()).then(|| (term, encode(all.iter())))
    };
    both.into_par_iter().filter_map(join).collect()
}

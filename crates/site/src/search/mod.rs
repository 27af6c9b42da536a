//! The search index: static files, sharded so that a query fetches little. `docs/search.md` gives the format.

mod indexer;
mod inversion;
mod language;
mod postings;
mod terms;
mod text;
mod thinning;

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde_json::json;

pub use self::inversion::Inversion;
use self::language::Language;
pub(crate) use self::language::{LONGEST_PHRASE, words_of};
pub use self::text::PageText;

/// The folder of the site that holds the index.
pub const FOLDER: &str = "gresbook/search";
/// A shard has at least this size, and on average [`SHARD_SLACK_BYTES`] more.
const LEAST_SHARD_BYTES: usize = 6 * 1024;
const SHARD_SLACK_BYTES: usize = 2 * 1024;
const PAGES_PER_FILE: usize = 8;
/// One for each letter.
const MOST_WORD_LISTS: usize = 26;
/// A typing slip is forgiven in terms of these lengths.
const FORGIVEN_LENGTHS: std::ops::RangeInclusive<usize> = 3..=32;

/// Each file of the index, by its path in the site.
pub type Index = BTreeMap<String, Vec<u8>>;

/// A page to index.
pub struct Entry<'a> {
    /// Its address from the top of the site.
    pub url: String,
    /// Its title.
    pub title: String,
    /// The titles of the entries that hold it in the navigation, outermost first.
    pub trail: Vec<&'a str>,
    /// Whether it is a post, which dates as the other pages do not.
    pub is_news: bool,
    /// The address from the top of the site, and the words, of each link to another page.
    pub links: Vec<(String, &'a str)>,
    /// Its words.
    pub text: &'a PageText,
}

/// Indexes these pages. `synonyms` are the book's own groups, and `inversion` is brought up to date.
pub fn index(pages: &[Entry<'_>], synonyms: &[Vec<&str>], inversion: &mut Inversion) -> Index {
    let language = Language::with(synonyms);
    inversion.update(pages, &language);
    let sections = pages.iter().enumerate().flat_map(|(number, page)| page.text.sections.iter().map(move |_| number));
    let page_of = Vec::from_iter(sections);
    let terms: Vec<_> =
        inversion.terms.par_iter().map(|(term, postings)| (&**term, thinning::thin(postings, &page_of))).collect();
    let (starts, shards) = shards(&terms);
    let lines: Vec<String> = pages.par_iter().map(describe).collect();

    let mut files = Index::new();
    let path = |kind: &str, number: usize| format!("{FOLDER}/{kind}-{number}.txt");
    let lists = lines.chunks(PAGES_PER_FILE).map(|lines| lines.join("\n").into_bytes());
    let words = word_lists(&terms, shards.len().min(MOST_WORD_LISTS));
    let word_lists = words.len() / 2;
    files.extend(shards.into_iter().enumerate().map(|(number, shard)| (path("terms", number), shard)));
    files.extend(words.into_iter().enumerate().map(|(number, list)| (path("words", number), list)));
    files.extend(lists.enumerate().map(|(number, list)| (path("pages", number), list)));
    let manifest = json!({
        // Goes into the other files' URLs, so that a browser never mixes two builds.
        "version": format!("{:x}", FxBuildHasher.hash_one(&files)),
        "pages": Vec::from_iter(pages.iter().map(lengths)).join(" "),
        "news": Vec::from_iter((0..pages.len()).filter(|page| pages[*page].is_news)),
        "pagesPerFile": PAGES_PER_FILE,
        "shards": starts,
        "wordLists": word_lists,
        "language": language,
    });
    files.insert(format!("{FOLDER}/index.json"), manifest.to_string().into());
    files
}

/// A digit for each section, which grows by two as its length doubles.
fn lengths(page: &Entry<'_>) -> String {
    let bytes = page.text.sections.iter().map(|section| section.prose.len() + section.listed.len() / 2);
    bytes.map(|bytes| char::from(postings::ZERO + (bytes / 32 + 1).saturating_pow(2).ilog2().min(28) as u8)).collect()
}

/// The term that starts each shard, and the shards.
fn shards<'a>(terms: &[(&'a str, Cow<[u8]>)]) -> (Vec<&'a str>, Vec<Vec<u8>>) {
    let (mut starts, mut shards) = (Vec::new(), Vec::<Vec<u8>>::new());
    for (term, postings) in terms {
        // The term itself decides where a shard may start, so that an edit does not shift all the later ones.
        let may_start =
            || (FxBuildHasher.hash_one(term) as u32 as usize) % SHARD_SLACK_BYTES < term.len() + postings.len();
        // A very common term starts one, so that those before it do not pay for it.
        let is_common = postings.len() > LEAST_SHARD_BYTES * 3 / 4;
        if is_common || shards.last().is_none_or(|shard| shard.len() > LEAST_SHARD_BYTES && may_start()) {
            starts.push(*term);
            shards.push(Vec::with_capacity(LEAST_SHARD_BYTES * 2));
        }
        let shard = shards.last_mut().expect("one was just added");
        [term.as_bytes(), b" ", postings, b"\n"].into_iter().for_each(|piece| shard.extend_from_slice(piece));
    }
    (starts, shards)
}

/// `count` lists of words by their first letters, then as many by their last. A slip leaves one end alone.
fn word_lists(terms: &[(&str, Cow<[u8]>)], count: usize) -> Vec<Vec<u8>> {
    let mut lists = vec![Vec::new(); 2 * count];
    for (term, _) in terms {
        let length = term.chars().count();
        // Numbered names are many and alike; a slip in one of their words is forgiven through that word.
        let digits = term.bytes().filter(u8::is_ascii_digit).count();
        let is_word = digits == 0 || (digits < length && term.chars().all(char::is_alphanumeric));
        if is_word && FORGIVEN_LENGTHS.contains(&length) && !term.starts_with('!') {
            let letters = || term.chars().filter(|letter| letter.is_alphanumeric()).map(|letter| letter as usize);
            let by_start = letters().next().unwrap_or(0) % count;
            let by_end = count + letters().next_back().unwrap_or(0) % count;
            for list in [by_start, by_end] {
                lists[list].extend(term.bytes().chain(*b"\n"));
            }
        }
    }
    lists
}

/// What a result shows of a page, as one line of JSON.
fn describe(Entry { url, title, trail, text, .. }: &Entry<'_>) -> String {
    let headed = text.sections[1..].iter().map(|section| (section.id.as_str(), section.heading.as_str()));
    let sections: Vec<_> = std::iter::once(("", title.as_str())).chain(headed).collect();
    serde_json::to_string(&(url, trail, sections)).expect("strings serialise")
}

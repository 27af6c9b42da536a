//! What search knows of English and of the field: the words of `language.txt`, and the book's own synonyms.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::terms;

const BUILT_IN: &str = include_str!("language.txt");
/// The most words that a synonym can have.
pub(crate) const LONGEST_PHRASE: usize = 6;

/// The browser gets it as part of `index.json`.
#[derive(Default, Serialize)]
pub(super) struct Language {
    fillers: Vec<&'static str>,
    light: Vec<&'static str>,
    #[serde(rename = "synonyms")]
    pub(super) groups: Vec<Group>,
    #[serde(skip)]
    filler_set: FxHashSet<&'static str>,
    /// By the [`initials`] of their last words.
    #[serde(skip)]
    phrases: FxHashMap<[u8; 2], Vec<Phrase>>,
}

/// The phrases that mean one thing, then those that only ask for it. Words are in lower case, with one space between.
#[derive(Serialize)]
pub(super) struct Group(Vec<String>, Vec<String>);

/// One way in which a page may say what a group means.
pub(super) struct Phrase {
    pub(super) group: usize,
    /// From the last to the first.
    words: Vec<String>,
}

impl Language {
    /// The built-in words, and a book's own groups of synonyms.
    pub(super) fn with(own: &[Vec<&str>]) -> Self {
        let mut language = Self::default();
        let phrases = |list: &str| Vec::from_iter(list.split_terminator(',').map(|phrase| phrase.trim().to_owned()));
        for line in BUILT_IN.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.split_once(": ") {
                Some(("filler", words)) => language.fillers.extend(words.split(' ')),
                Some(("light", words)) => language.light.extend(words.split(' ')),
                _ => {
                    let (same, asking) = line.split_once('<').unwrap_or((line, ""));
                    language.groups.push(Group(phrases(same), phrases(asking)));
                }
            }
        }
        let spelt = |group: &Vec<&str>| group.iter().map(|phrase| words_of(phrase).join(" ")).collect();
        language.groups.extend(own.iter().map(|group| Group(spelt(group), Vec::new())));

        language.filler_set.extend(&language.fillers);
        for (group, Group(same, _)) in language.groups.iter().enumerate() {
            for phrase in same {
                let words = Vec::from_iter(phrase.rsplit(' ').map(str::to_owned));
                language.phrases.entry(initials(&words[0])).or_default().push(Phrase { group, words });
            }
        }
        language
    }

    pub(super) fn is_filler(&self, term: &str) -> bool {
        self.filler_set.contains(term)
    }

    pub(super) fn phrases_ending_with(&self, term: &str) -> impl Iterator<Item = &Phrase> {
        self.phrases.get(&initials(term)).into_iter().flatten().filter(move |phrase| fits(&phrase.words[0], term))
    }
}

impl Phrase {
    /// Whether these terms, the nearest first, are the words before its last.
    pub(super) fn follows<'a>(&self, mut before: impl Iterator<Item = &'a str>) -> bool {
        self.words[1..].iter().all(|word| before.next().is_some_and(|term| fits(word, term)))
    }
}

/// The words of a book's synonym, as the index would read them on a page.
pub(crate) fn words_of(phrase: &str) -> Vec<String> {
    let mut words = Vec::new();
    terms::for_each(&phrase.to_ascii_lowercase(), |term| words.extend(terms::is_simple(term).then(|| term.to_owned())));
    words
}

fn initials(word: &str) -> [u8; 2] {
    std::array::from_fn(|at| word.as_bytes().get(at).copied().unwrap_or(0))
}

/// A word stands for its plural too, and `delet*` for every word that starts so.
fn fits(word: &str, term: &str) -> bool {
    match word.strip_suffix('*') {
        Some(start) => term.starts_with(start),
        None => matches!(term.strip_prefix(word), Some("" | "s")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_synonym_is_spelt_as_the_index_reads_it() {
        for Group(same, asking) in Language::with(&[]).groups {
            for phrase in same.iter().chain(&asking) {
                assert_eq!(words_of(phrase).join(" "), phrase.replace('*', ""));
            }
        }
    }

    #[test]
    fn a_books_synonym_is_read_like_a_page() {
        assert_eq!(words_of("Zwei-Faktor  Prüfung (MaxGRES)"), ["zwei", "faktor", "prufung", "maxgres"]);
    }
}

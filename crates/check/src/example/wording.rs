//! What a page's own words say of an example: that it is wrong, or that it is for another scheduler.
//!
//! Each test asks for a whole verdict, never for one word, since a mistake here silences a real finding.

/// What a comment or a title may be, besides one of [`CLAIMS`].
#[rustfmt::skip]
const LABELS: &[&str] = &[
    "wrong", "incorrect", "invalid", "bad", "don't", "not ok", "not this", "bad example", "wrong example",
    "incorrect example", "do not do this", "don't do this", "never do this",
];
/// What a sentence says of something that does not work.
#[rustfmt::skip]
const CLAIMS: &[&str] = &[
    "fails", "will fail", "would fail", "does not work", "doesn't work", "will not work", "won't work", "is wrong",
    "is incorrect", "is invalid", "is refused", "is rejected", "will be refused", "will be rejected", "would be rejected",
    "is not allowed", "is not valid", "cannot be submitted", "gives an error", "produces an error",
    "will give an error", "will produce an error", "results in an error", "will result in an error",
];
const FAILURES: &[&str] =
    &["mistake", "mistakes", "wrong", "incorrect", "invalid", "ignored", "rejected", "conflicting"];
const INSTANCES: &[&str] = &["for instance", "for example"];
const PROHIBITIONS: &[&str] = &["do not", "don't", "never"];
const DISSUASIONS: &[&str] =
    &["not", "not use", "don't use", "never use", "instead of", "rather than", "no longer use"];
const RETIREMENTS: &[&str] =
    &["is no longer", "no longer", "is deprecated", "is obsolete", "was retired", "has been retired"];
/// Words that make a sentence about something else: a condition, or the remedy that the block shows.
const TURNS: &[&str] =
    &["if", "when", "unless", "without", "otherwise", "instead", "avoid", "fix", "use", "try", "but", "so"];
const OTHER_SCHEDULERS: &[&str] = &[
    "pbs",
    "pbspro",
    "openpbs",
    "torque",
    "moab",
    "lsf",
    "sge",
    "uge",
    "cobalt",
    "htcondor",
    "oar",
    "loadleveler",
    "qsub",
    "bsub",
    "oarsub",
];
const SLURM: &[&str] = &["slurm", "sbatch", "srun", "salloc"];

/// A text's words, read without regard to their case.
#[derive(Clone, Copy)]
struct Words<'a>(&'a str);

impl<'a> Words<'a> {
    /// The first word, and those after it.
    fn split(self) -> Option<(&'a str, Self)> {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '\'' || c == '’';
        let text = &self.0[self.0.find(is_in_word)?..];
        let (word, rest) = text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()));
        Some((word, Self(rest)))
    }

    /// These words from each one on.
    fn tails(self) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), |words| Some(words.split()?.1))
    }

    /// What follows one of the phrases, if they start with it.
    fn after(self, phrases: &[&str]) -> Option<Self> {
        let initial = self.split()?.0.as_bytes()[0].to_ascii_lowercase();
        let step = |words: Self, wanted: &str| {
            let (word, rest) = words.split()?;
            word.chars()
                .map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() })
                .eq(wanted.chars())
                .then_some(rest)
        };
        let candidates = phrases.iter().filter(|phrase| phrase.as_bytes()[0] == initial);
        candidates.filter_map(|phrase| phrase.split(' ').try_fold(self, step)).min_by_key(|rest| rest.0.len())
    }

    fn is(self, phrases: &[&str]) -> bool {
        self.after(phrases).is_some_and(|rest| rest.split().is_none())
    }

    fn has(self, phrases: &[&str]) -> bool {
        self.tails().any(|tail| tail.after(phrases).is_some())
    }

    fn ends_with(self, phrases: &[&str]) -> bool {
        self.tails().any(|tail| tail.is(phrases))
    }

    /// Whether they are a sentence like "this script will fail", in which what is pointed at is what fails.
    fn condemn(self, pointers: &[&str]) -> bool {
        /// As in "the following job script".
        const MOST_NOUNS: usize = 2;
        let Some(rest) = self.after(INSTANCES).unwrap_or(self).after(pointers) else { return false };
        rest.tails().take(MOST_NOUNS + 1).any(|tail| tail.after(CLAIMS).is_some()) && !self.has(TURNS)
    }
}

/// Whether a title, or a paragraph of its own, is a verdict such as "Wrong".
pub(super) fn is_verdict(text: &str) -> bool {
    let words = Words(text);
    text.trim_start().starts_with(['❌', '✗']) || words.is(LABELS) || words.after(&["this"]).unwrap_or(words).is(CLAIMS)
}

/// Whether a comment is a verdict, perhaps with its reason, such as "this fails: no such partition".
pub(crate) fn starts_with_verdict(remark: &str) -> bool {
    let stop = remark.find([':', ',', '.', ';', '!', '(', '–']).or_else(|| remark.find(" - "));
    let (clause, reason) = remark.split_at(stop.unwrap_or(remark.len()));
    is_verdict(clause) && Words(reason).after(TURNS).is_none()
}

/// What the words round an example make of it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Said {
    /// Nothing against it.
    #[default]
    Nothing,
    /// They speak of a failure, which may be this example's. Its errors are then only warnings.
    PerhapsWrong,
    /// It is wrong.
    Wrong,
}

/// Which scheduler a block's `#PBS` or `#BSUB` lines are written for. `sbatch` reads them too.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum WrittenFor {
    /// Nothing says that they are for another.
    #[default]
    Slurm,
    /// The words round the block name both, so its errors are only warnings.
    Either,
    /// They name only another.
    Another,
}

impl WrittenFor {
    /// The nearest of some texts that names any scheduler decides.
    pub(super) fn by<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        match texts.map(Schedulers::named_in).find(|named| named.slurm || named.other) {
            Some(Schedulers { other: true, slurm: false }) => Self::Another,
            Some(Schedulers { other: true, slurm: true }) => Self::Either,
            _ => Self::Slurm,
        }
    }
}

/// The words round a block of code. Of each paragraph, only the sentence next to the block counts.
#[derive(Default)]
pub(super) struct Setting<'a> {
    /// Its own title, or that of the nearest tab, note or section.
    pub(super) title: &'a str,
    /// The paragraphs before and after the run of blocks that it is in.
    pub(super) before: &'a str,
    pub(super) after: &'a str,
    /// Whether it comes first in that run.
    pub(super) is_first: bool,
    /// Whether it is a line or two, in a warning that speaks of a failure.
    pub(super) is_in_warning: bool,
}

impl Setting<'_> {
    pub(super) fn said(&self) -> Said {
        let lead = self.before.trim_end_matches([' ', '\n', '*', '_']);
        let (lead_in, has_colon) = (Words(last_sentence(lead.trim_end_matches(['.', '!']))), lead.ends_with(':'));
        let pointers = ["the following", "the next", "this", "these"];
        let calls_it_wrong = || {
            let forbids = || lead_in.after(PROHIBITIONS).is_some() && lead_in.ends_with(&["like this", "write this"]);
            lead_in.condemn(&pointers[..if has_colon { 4 } else { 2 }])
                || is_verdict(self.before)
                || (has_colon && forbids())
        };
        let gives_instance = || has_colon && lead_in.after(INSTANCES).is_some() && !lead_in.has(TURNS);
        if (is_verdict(self.title) && !lead_in.has(TURNS))
            || (self.is_first && calls_it_wrong())
            || (self.is_in_warning && gives_instance())
        {
            Said::Wrong
        } else if self.is_in_warning || Words(first_sentence(self.after)).condemn(&["this", "the above"]) {
            Said::PerhapsWrong
        } else {
            Said::Nothing
        }
    }
}

/// Whether a text speaks of something that goes wrong.
pub(super) fn speaks_of_failure(text: &str) -> bool {
    Words(text).has(FAILURES) || Words(text).has(CLAIMS)
}

/// Whether the words just before and after a mention warn readers off it.
pub(crate) fn warns_off(before: &str, after: &str) -> bool {
    let (start, end) = (Words(last_sentence(before)), Words(first_sentence(after)));
    let end = end.after(&["option", "flag", "partition"]).unwrap_or(end);
    start.ends_with(DISSUASIONS)
        || end.after(RETIREMENTS).is_some()
        || end.after(CLAIMS).is_some_and(|rest| !rest.has(TURNS))
}

/// A table's cells count as sentences.
const STOPS: [char; 4] = ['.', '!', '?', '|'];

fn first_sentence(text: &str) -> &str {
    text.split(STOPS).next().unwrap_or_default()
}

fn last_sentence(text: &str) -> &str {
    text.rsplit(STOPS).next().unwrap_or_default()
}

/// Which schedulers a text names.
#[derive(Clone, Copy, Default)]
pub(super) struct Schedulers {
    pub(super) slurm: bool,
    pub(super) other: bool,
}

impl Schedulers {
    pub(super) fn named_in(text: &str) -> Self {
        let mut named = Self::default();
        for word in text.split(|c: char| !c.is_ascii_alphanumeric()) {
            let is_in = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
            (named.slurm, named.other) = (named.slurm || is_in(SLURM), named.other || is_in(OTHER_SCHEDULERS));
        }
        named
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remark_calls_its_example_wrong_only_with_a_whole_verdict() {
        for remark in
            [" wrong", " WRONG: Slurm ignores it", " <- this won’t work!", " ❌", " Don't do this", " bad - no GPU"]
        {
            assert!(starts_with_verdict(remark), "{remark}");
        }
        for remark in
            [" bad nodes are left out", " Bad-pixel correction", " fails, unless big", " do not edit", "", " not wrong"]
        {
            assert!(!starts_with_verdict(remark), "{remark}");
        }
    }

    #[test]
    fn a_paragraph_calls_the_next_block_wrong_only_if_that_is_what_fails() {
        let said = |before| Setting { before, is_first: true, ..Setting::default() }.said();
        for paragraph in [
            "No blanks. This line is refused:",
            "**Wrong**",
            "The following will fail, as it asks too much.",
            "For example, this produces an error:",
            "Do not write it like this:",
        ] {
            assert_eq!(said(paragraph), Said::Wrong, "{paragraph}");
        }
        for paragraph in [
            "If this fails:",
            "This is wrong. Write:",
            "The following script requeues any task that fails:",
            "Because `pip` does not work on login nodes, run the following:",
            "Jobs over 4 hours will be rejected, as set in the script below.",
        ] {
            assert_eq!(said(paragraph), Said::Nothing, "{paragraph}");
        }
    }
}

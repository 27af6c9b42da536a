//! The directives of PBS and LSF, which `sbatch` translates into its own options and applies after those.

mod apply;
mod lsf;
mod pbs;
mod resources;

use std::ops::Range;

use super::{Mode, Request, UNKNOWN, Word, script};
use crate::{FaultKind, Finding, OptionName as Opt, Span, Version};

const PBS: &str = "#PBS";
const LSF: &str = "#BSUB";
/// `sbatch` looks for them until it has passed this many lines that are no comments, blank ones included.
const MOST_OTHER_LINES: usize = 100;

/// Whether `sbatch` takes a line for another scheduler's directive.
pub fn is_foreign_directive(line: &str) -> bool {
    line.starts_with(PBS) || line.starts_with(LSF)
}

/// One of Slurm's options, as a foreign directive gives it.
#[derive(Clone, Debug, PartialEq)]
struct Translated {
    name: Opt,
    /// As Slurm reads it, and where that comes from.
    value: Option<Word>,
    /// What was written for it.
    span: Span,
}

/// All that a script's foreign directives come to.
#[derive(Default)]
pub(super) struct Translation {
    options: Vec<Translated>,
    /// Its findings, and whether it may have options that were not read.
    read: Request,
}

impl Translation {
    /// `None` for a script that has no such directive.
    pub(super) fn of(script: &str, mode: Mode, version: Version) -> Option<Self> {
        let (lsf, pbs) = directives(script);
        let (keyword, lines) = if lsf.is_empty() { (PBS, &pbs) } else { (LSF, &lsf) };
        lines.first()?;
        let (mut translation, mut words) = (Self::default(), Vec::new());
        for line in lines {
            script::split(script, line.start + keyword.len()..line.end, mode, &mut words, &mut translation.read);
        }
        if keyword == PBS {
            pbs::translate(&words, version, &mut translation);
        } else {
            lsf::translate(words, &mut translation);
            if let Some(first) = pbs.first() {
                let message = "Slurm ignores the `#PBS` lines of a script that has a `#BSUB` line";
                let finding = Finding::warning(FaultKind::IgnoredDirective, message).at(first);
                translation.report(finding.help("write them all as `#SBATCH` lines"));
            }
        }
        Some(translation)
    }

    fn report(&mut self, finding: Finding) {
        self.read.findings.push(finding);
    }

    /// An option whose value may differ from what was `written`.
    fn give(&mut self, name: Opt, text: impl Into<String>, written: &Word, span: &Span) {
        let value = Some(Word { text: text.into(), span: written.span.clone() });
        self.options.push(Translated { name, value, span: span.clone() });
    }

    fn copy(&mut self, name: Opt, given: &Given) {
        self.options.push(Translated { name, value: given.value.clone(), span: given.span.clone() });
    }

    /// Reads words as `getopt_long` does, and goes on after a fault.
    fn options_in(&mut self, words: &[Word], keyword: &str, known: &[Letter]) -> Vec<Given> {
        let (mut found, mut words, mut follows_fault) = (Vec::new(), words.iter(), false);
        while let Some(word) = words.next() {
            let read = match word.text.strip_prefix('-') {
                Some("-") if words.len() == 0 => break,
                None | Some("" | "-") => Err((FaultKind::Directive, "is not an option")),
                Some(_) => letters_in(word, known),
            };
            let fault = match read {
                Ok((letters, joined)) => {
                    let (last, flags) = letters.split_last().expect("a word holds an option");
                    let flag = |letter: &Letter| Given { letter: letter.0, value: None, span: word.span.clone() };
                    found.extend(flags.iter().map(flag));
                    let value = joined.or_else(|| last.2.then(|| words.next().cloned())?);
                    let span = word.span.start..value.as_ref().unwrap_or(word).span.end;
                    let is_missing = last.2 && value.is_none();
                    found.extend((!is_missing).then_some(Given { letter: last.0, value, span }));
                    is_missing.then_some((FaultKind::InvalidValue, "needs a value"))
                }
                Err(fault) => Some(fault),
            };
            // One report covers the words that a faulty option left behind.
            let is_news = |(kind, _): &Fault| *kind != FaultKind::Directive || !follows_fault;
            if let Some((kind, what)) = fault.filter(is_news).filter(|_| !word.text.contains(UNKNOWN)) {
                let message = format!("sbatch also reads `{keyword}` lines, and there `{}` {what}", word.text);
                let help = format!("write it with `#SBATCH`, or turn the line off with `#{keyword}`");
                self.report(Finding::rejected(kind, message).at(&word.span).help(help));
            }
            follows_fault = fault.is_some();
            self.read.fragment |= follows_fault;
        }
        found
    }
}

/// The lines of LSF, and those of PBS. Unlike `#SBATCH` lines, they count after a command and in a here-document.
fn directives(script: &str) -> (Vec<Span>, Vec<Span>) {
    let (mut lsf, mut pbs, mut start, mut others) = (Vec::new(), Vec::new(), 0, 0);
    for line in script.split('\n') {
        if is_foreign_directive(line) {
            if line.starts_with(LSF) { &mut lsf } else { &mut pbs }.push(start..start + line.trim_end().len());
        }
        others += usize::from(!line.starts_with('#'));
        if others > MOST_OTHER_LINES {
            break;
        }
        start += line.len() + 1;
    }
    (lsf, pbs)
}

/// A foreign option: its letter, the long name that `sbatch` also takes for it if any, and whether it has a value.
#[derive(Clone, Copy)]
struct Letter(char, &'static str, bool);

/// A foreign option as it was given.
struct Given {
    letter: char,
    value: Option<Word>,
    span: Span,
}

/// What is wrong with a word, as the end of a sentence about it.
type Fault = (FaultKind, &'static str);

/// The options in a word that starts with a dash, and the value that is joined to the last.
fn letters_in(word: &Word, known: &[Letter]) -> Result<(Vec<Letter>, Option<Word>), Fault> {
    const UNHEARD_OF: Fault = (FaultKind::UnknownOption, "is an option that it does not know");
    let rest = |at: usize| (at <= word.text.len()).then(|| part(word, at..word.text.len()));
    if let Some(long) = word.text.strip_prefix("--") {
        let name = long.split('=').next().unwrap_or_default();
        let fitting = Vec::from_iter(known.iter().copied().filter(|letter| letter.1.starts_with(name)));
        let exact = fitting.iter().copied().find(|letter| letter.1 == name);
        let letter = exact.or(fitting.first().copied().filter(|_| fitting.len() == 1)).ok_or(UNHEARD_OF)?;
        return Ok((vec![letter], rest(name.len() + 3)));
    }
    let mut letters = Vec::new();
    for (at, written) in word.text.char_indices().skip(1) {
        let letter = *known.iter().find(|letter| letter.0 == written).ok_or(UNHEARD_OF)?;
        letters.push(letter);
        if letter.2 {
            return Ok((letters, rest(at + 1).filter(|value| !value.text.is_empty())));
        }
    }
    Ok((letters, None))
}

/// A part of a word. It has the whole word's place if quotes or placeholders hide its own.
fn part(word: &Word, range: Range<usize>) -> Word {
    let start = word.span.start;
    let span = if word.is_verbatim() { start + range.start..start + range.end } else { word.span.clone() };
    Word { text: word.text[range].into(), span }
}

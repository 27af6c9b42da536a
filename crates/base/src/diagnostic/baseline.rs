//! A record of the findings that a book already has, so that a check can fail on new ones alone.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Diagnostic;

const FORMAT: u32 = 1;
/// The most characters of source text that are kept.
const KEPT: usize = 160;
/// The most bytes that are read to find those.
const READ: usize = 4096;

/// The findings that are known. No line numbers or messages are kept, so it outlives edits and new wording.
#[derive(Debug, Serialize, Deserialize)]
pub struct Baseline {
    format: u32,
    findings: Vec<Known>,
}

/// What a finding is known by.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Known {
    file: String,
    code: String,
    error: bool,
    /// The text that it points at.
    text: String,
    /// The line round that text, which tells apart findings that are otherwise alike.
    line: String,
}

impl Known {
    pub(super) fn of(diagnostic: &Diagnostic) -> Self {
        let span = &diagnostic.span;
        let tidy = |text: &str| {
            let text = &text[..text.floor_char_boundary(READ)];
            text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars())).skip(1).take(KEPT).collect()
        };
        Self {
            file: span.path().to_owned(),
            code: diagnostic.rule.code.to_owned(),
            error: diagnostic.is_error(),
            text: tidy(span.text()),
            line: tidy(span.line()),
        }
    }

    fn on_any_line(&self) -> Self {
        Self { line: String::new(), ..self.clone() }
    }
}

impl Baseline {
    /// A baseline of these findings.
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let mut findings: Vec<Known> = diagnostics.iter().map(Known::of).collect();
        findings.sort();
        Self { format: FORMAT, findings }
    }

    /// Reads what [`Baseline::to_json`] wrote.
    pub fn from_json(text: &str) -> anyhow::Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let text = text.trim_start_matches('\u{feff}');
        let Version { format } = serde_json::from_str(text)?;
        anyhow::ensure!(format <= FORMAT, "it has format {format}, which needs a newer gresbook");
        Ok(serde_json::from_str(text)?)
    }

    /// One finding a line, so that changes to it are easy to review and merge.
    pub fn to_json(&self) -> serde_json::Result<String> {
        let lines = self.findings.iter().map(|known| Ok(format!("\n  {}", serde_json::to_string(known)?)));
        Ok(format!(
            "{{\"format\": {FORMAT}, \"findings\": [{}\n]}}\n",
            lines.collect::<serde_json::Result<Vec<_>>>()?.join(",")
        ))
    }

    /// How many findings it lists.
    pub fn size(&self) -> usize {
        self.findings.len()
    }

    /// Takes the known findings out, each entry excusing one, and gives them.
    pub fn take_from(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut unused = tally(self.findings.iter().map(|known| (known.clone(), 1)));
        let mut excused = Vec::from_iter(diagnostics.extract_if(.., |found| take(&mut unused, &Known::of(found))));
        // What is left may stand on a line that has since been reworded.
        let mut unused = tally(unused.into_iter().map(|(known, count)| (known.on_any_line(), count)));
        excused.extend(diagnostics.extract_if(.., |found| take(&mut unused, &Known::of(found).on_any_line())));
        excused
    }
}

fn tally(entries: impl Iterator<Item = (Known, usize)>) -> FxHashMap<Known, usize> {
    let mut counts = FxHashMap::default();
    entries.for_each(|(known, count)| *counts.entry(known).or_default() += count);
    counts
}

fn take(counts: &mut FxHashMap<Known, usize>, known: &Known) -> bool {
    counts.get_mut(known).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}

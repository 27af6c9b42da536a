//! What a sentence or a comment says that a request asks for, such as "4 tasks per node".
//!
//! A figure with any hedge is no claim, since a mistake here is a false alarm.

use std::cell::LazyCell;
use std::ops::Range;

const NUMBERS: &[&str] =
    &["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve"];
/// Words that may stand between a number and what it counts.
const FILLERS: &str = "compute computing processor mpi omp openmp parallel full whole entire nvidia amd";
/// Words and signs just before a figure that make it a bound, an estimate, a part or a formula.
const HEDGES: &str = "up least most than about approximately around roughly max maximum min minimum every each first last \
    remaining additional extra half or between from over under within after all the its their beyond ~ < > = ≤ ≥ + * / x × -";
/// The same, just after it.
const TRAILING_HEDGES: &str = "or more less plus minus times before after max maximum available jobs = + * x ×";
/// Words that turn a whole text to something else: the hardware, a default, or another request.
const DIGRESSIONS: &str = "not no never cannot t instead default defaults has have having contains equipped gives change \
    replace increase adjust allows limited supports was were but otherwise other another gcd gcds hyperthreading smt";
/// What a compound such as "32-core" must describe, since it may as well be a node or a processor.
const JOBS: &str = "job jobs session run allocation reservation request script example calculation";
/// Words that show a size to be no job's memory.
const STORAGE: &str = "disk storage scratch space vram nvme ssd tmp file files data dataset";
/// What may stand before "partition" without being its name.
const KINDS_OF_PARTITION: &str = "same right correct appropriate specified given desired requested chosen selected new \
    following relevant corresponding proper slurm job cpu gpu main regular standard normal first second special";

/// What a figure counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Measure {
    Nodes,
    Tasks,
    Cpus,
    Gpus,
    /// In bytes.
    Memory,
    /// In seconds.
    Time,
}

/// One figure.
#[derive(Debug, PartialEq)]
pub(crate) struct Claim {
    pub(crate) measure: Measure,
    pub(crate) amount: f64,
    /// What it is said to be for each of.
    pub(crate) per: Option<Measure>,
    pub(crate) range: Range<usize>,
}

/// A word in lower case, a number or a sign. A span of code is one token, with its backticks.
struct Token {
    text: String,
    range: Range<usize>,
}

/// A text that may describe a request.
pub(crate) struct Description(Vec<Token>);

fn is_among(word: &str, list: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// What a noun or a unit counts, and how much one of it is.
fn measure_of(word: &str) -> Option<(Measure, f64)> {
    const MIB: f64 = (1 << 20) as f64;
    Some(match word.strip_suffix('s').unwrap_or(word) {
        "node" => (Measure::Nodes, 1.0),
        "task" | "rank" | "processe" | "proces" => (Measure::Tasks, 1.0),
        "cpu" | "core" | "thread" => (Measure::Cpus, 1.0),
        "gpu" => (Measure::Gpus, 1.0),
        "mb" | "mib" | "megabyte" => (Measure::Memory, MIB),
        "g" | "gb" | "gib" | "gigabyte" => (Measure::Memory, MIB * 1024.0),
        "tb" | "tib" | "terabyte" => (Measure::Memory, MIB * MIB),
        "second" | "sec" => (Measure::Time, 1.0),
        "minute" | "min" => (Measure::Time, 60.0),
        "hour" | "hr" | "h" => (Measure::Time, 3600.0),
        "day" => (Measure::Time, 86_400.0),
        _ => return None,
    })
}

/// Whether a word has the form of a GPU's name, such as `a100`.
fn is_model(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic()) && word.contains(|c: char| c.is_ascii_digit())
}

impl Description {
    pub(crate) fn of(text: &str) -> Self {
        let (mut tokens, mut start) = (Vec::new(), 0);
        while let Some(first) = text[start..].chars().next() {
            let rest = &text[start..];
            let until = |ends: fn(char) -> bool| rest.find(ends).unwrap_or(rest.len());
            let length = match first {
                '`' => rest[1..].find('`').map_or(1, |end| end + 2),
                '0'..='9' => {
                    rest[..until(|c| !c.is_ascii_digit() && !".,:".contains(c))].trim_end_matches(['.', ',', ':']).len()
                }
                _ if first.is_alphabetic() => until(|c| !c.is_alphanumeric() && c != '_'),
                _ => first.len_utf8(),
            };
            let is_bold = first == '*' && (rest.starts_with("**") || text[..start].ends_with('*'));
            if !first.is_whitespace() && !is_bold {
                tokens.push(Token { text: rest[..length].to_lowercase(), range: start..start + length });
            }
            start += length;
        }
        Self(tokens)
    }

    /// Whether it speaks of something else, so that its figures are no claims.
    pub(crate) fn digresses(&self) -> bool {
        self.has(DIGRESSIONS)
    }

    fn word(&self, index: usize) -> &str {
        self.0.get(index).map_or("", |token| &token.text)
    }

    /// Whether it has any of some words.
    pub(crate) fn has(&self, list: &str) -> bool {
        self.0.iter().any(|token| is_among(&token.text, list))
    }

    /// How many spans of code in it hold an option.
    pub(crate) fn options(&self) -> usize {
        self.0.iter().filter(|token| token.text.starts_with("`-") || token.text.contains(" -")).count()
    }

    /// The words that may name a GPU.
    pub(crate) fn models(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.0.iter().filter(|token| is_model(&token.text)).map(|token| (&*token.text, token.range.clone()))
    }

    /// The names in phrases such as "on the quick partition".
    pub(crate) fn partitions(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.0.windows(4).filter_map(|window| {
            let [before, the, name, noun] = window else { return None };
            let is_phrase = the.text == "the"
                && is_among(&noun.text, "partition queue")
                && is_among(&before.text, "on in to using use uses from");
            (is_phrase && !is_among(&name.text, KINDS_OF_PARTITION))
                .then(|| (name.text.trim_matches('`'), name.range.start..noun.range.end))
        })
    }

    /// Its figures, in order.
    pub(crate) fn claims(&self) -> Vec<Claim> {
        let (mut claims, mut index, is_of_storage) = (Vec::new(), 0, LazyCell::new(|| self.has(STORAGE)));
        while index < self.0.len() {
            let Some((mut claim, mut next)) = self.figure(index) else {
                index += 1;
                continue;
            };
            // "1 hour and 30 minutes" is one time.
            while claim.measure == Measure::Time
                && let Some((more, end)) = self.figure(next + usize::from(is_among(self.word(next), "and ,")))
                && more.measure == Measure::Time
            {
                (claim.amount, claim.range.end, next) = (claim.amount + more.amount, more.range.end, end);
            }
            let is_memory = claim.measure == Measure::Memory;
            if !(self.is_hedged(claim.measure, index..next) || is_memory && *is_of_storage) {
                claims.extend(self.with_scope(claim, next));
            }
            index = next;
        }
        claims
    }

    /// The number at an index with what it counts, and the index after them.
    fn figure(&self, index: usize) -> Option<(Claim, usize)> {
        let number = match self.word(index) {
            "single" => 1.0,
            "an" if self.word(index + 1) == "hour" => 1.0,
            digits if digits.starts_with(|c: char| c.is_ascii_digit()) => digits.parse().ok()?,
            word => NUMBERS.iter().position(|number| *number == word)? as f64,
        };
        let counted = |at: usize| measure_of(self.word(at));
        let is_thing = |at: &usize| !matches!(counted(*at), None | Some((Measure::Time | Measure::Memory, _)));
        let is_filler = |at: &usize| is_among(self.word(*at), FILLERS) || is_model(self.word(*at));
        let noun = match self.word(index + 1) {
            "-" => index + 2,
            _ if counted(index + 1).is_some() && !is_thing(&(index + 1)) => index + 1,
            // The last noun is the one that counts in "2 GPU nodes".
            _ => (index + 1..index + 5).take_while(|at| is_thing(at) || is_filler(at)).filter(is_thing).last()?,
        };
        let (measure, scale) = counted(noun)?;
        // "Single core tasks" may be many, and "core hours" are no cores.
        let is_other = (number == 1.0 && self.word(noun).ends_with('s') && is_thing(&noun))
            || (is_thing(&noun) && matches!(counted(noun + 1), Some((Measure::Time, _))));
        let is_other =
            is_other || (self.word(index + 1) == "-" && !(noun + 1..noun + 6).any(|at| is_among(self.word(at), JOBS)));
        let range = self.0[index].range.start..self.0[noun].range.end;
        (!is_other).then_some((Claim { measure, amount: number * scale, per: None, range }, noun + 1))
    }

    fn is_hedged(&self, measure: Measure, figure: Range<usize>) -> bool {
        let before = |steps: usize| figure.start.checked_sub(steps).map_or("", |at| self.word(at));
        let is_linked = is_among(before(1), "to of a") || (before(1) == "is" && measure != Measure::Time);
        let is_range = is_linked && before(2).starts_with(|c: char| c.is_ascii_digit());
        // A dash that starts a comment or a list's item is no minus.
        let is_bullet = figure.start == 1 && is_among(before(1), "- *");
        let mut near = [before(1), before(2), self.word(figure.end), self.word(figure.end + 1)].into_iter();
        (is_among(before(1), HEDGES) && !is_bullet)
            || (is_linked && is_among(before(2), HEDGES))
            || is_range
            || is_among(self.word(figure.end), TRAILING_HEDGES)
            || (measure == Measure::Time && is_among(before(1), "in take takes took"))
            // A GPU has memory of its own.
            || (measure == Measure::Memory && near.any(|word| is_model(word) || is_among(word, "gpu gpus")))
    }

    /// Reads "per node" or "of memory for each core" from an index on. A figure for each of anything else is no claim.
    fn with_scope(&self, mut claim: Claim, mut next: usize) -> Option<Claim> {
        next += (next..next + 2).take_while(|at| is_among(self.word(*at), "of memory ram")).count();
        let unit = match (self.word(next), self.word(next + 1)) {
            ("per" | "/", _) => next + 1,
            ("for" | "on" | "to", "each" | "every") => next + 2,
            _ => return Some(claim),
        };
        let unit = unit + usize::from(is_among(self.word(unit), FILLERS));
        (claim.per, claim.range.end) = (Some(measure_of(self.word(unit))?.0), self.0[unit].range.end);
        Some(claim)
    }
}

/// Whether a paragraph ends by announcing a command's output.
pub(crate) fn announces_output(paragraph: &str) -> bool {
    Description::of(&paragraph[last_sentence(paragraph)])
        .has("output outputs return returns print prints result results")
}

pub(crate) fn last_sentence(paragraph: &str) -> Range<usize> {
    let end = paragraph.trim_end_matches(['.', '!', ' ', '\n', '*']).len();
    sentence_around(paragraph, end..end)
}

/// The sentence or the table's row that holds a range of a passage.
pub(crate) fn sentence_around(passage: &str, inner: Range<usize>) -> Range<usize> {
    let line = base::mapped::line_around(passage, inner.start);
    if passage[line.clone()].contains('|') {
        return line;
    }
    let ends_sentence = |at: usize| {
        passage[at + 1..].starts_with(char::is_whitespace)
            && !["e.g", "i.e"].iter().any(|it| passage[..at].ends_with(it))
    };
    let is_stop = |at: &usize| matches!(passage.as_bytes()[*at], b'.' | b'!' | b'?' | b';') && ends_sentence(*at);
    let start = (0..inner.start).rfind(is_stop).map_or(0, |at| at + 1);
    start..(inner.end..passage.len()).find(is_stop).unwrap_or(passage.len())
}

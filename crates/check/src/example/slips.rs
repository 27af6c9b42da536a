//! Slips in running text that are no request. Only those that are wrong become examples, so that marks reach them.

use std::ops::Range;

use slurm::{Command, option_forms};

use crate::shell::invisible_in;
use crate::vocabulary::variables;

/// A kind of slip.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Slip {
    /// A `SLURM_*` variable that Slurm lacks.
    Variable,
    /// A word of code with a character that cannot be seen.
    Invisible,
    /// An option with a curly quote inside it.
    CurlyQuote,
    /// An option's letter without its dash, as in `c, --cpus-per-task`.
    Letter,
    /// A line of a script that stands outside any block of code.
    ScriptLine,
}

/// The slips in a span of inline code, or in plain words.
pub(super) fn find(text: &str, is_code: bool, page_mentions_slurm: bool) -> Vec<(Range<usize>, Slip)> {
    let mut slips = Vec::new();
    if is_code && page_mentions_slurm && is_bare_letter(text) {
        slips.push((0..1, Slip::Letter));
    }
    if page_mentions_slurm && memchr::memchr(b'_', text.as_bytes()).is_some() {
        let names = text.match_indices("SLURM").filter_map(|(at, _)| unknown_variable(text, at));
        slips.extend(names.map(|range| (range, Slip::Variable)));
    }
    if !text.is_ascii() && (is_code || text.contains('-')) {
        for word in text.split_ascii_whitespace() {
            let start = word.as_ptr().addr() - text.as_ptr().addr();
            let is_option = word.starts_with('-') && word.contains(|c: char| c.is_ascii_alphabetic());
            let is_inner_quote =
                |(at, quote): (usize, &str)| word[at + quote.len()..].starts_with(['-', '$', '/']) && at > 1;
            if (is_code || is_option) && invisible_in(word, false).is_some() {
                slips.push((start..start + word.len(), Slip::Invisible));
            } else if is_option && word.match_indices(['“', '”', '‘', '’']).any(is_inner_quote) {
                slips.push((start..start + word.len(), Slip::CurlyQuote));
            }
        }
    }
    slips
}

/// The name at an offset, unless it is Slurm's, is being set, or is only part of a longer one such as `SLURM_JOB_*`.
fn unknown_variable(text: &str, at: usize) -> Option<Range<usize>> {
    if text[..at].ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_') {
        return None;
    }
    let name = variables::name_at(&text[at..])?;
    let goes_on = name.ends_with('_') || text[at + name.len()..].starts_with(['=', '*', '[', '{', '<']);
    let is_name = text[..at].ends_with(['$', '{']) || !name.contains(char::is_lowercase);
    (is_name && !goes_on && variables::meant_by(name).is_some()).then(|| at..at + name.len())
}

pub(super) fn is_bare_letter(code: &str) -> bool {
    let Some((letter, rest)) = code.split_at_checked(1) else { return false };
    let Some(long) = rest.strip_prefix(", --").and_then(|rest| rest.split(['=', ' ', '[']).next()) else {
        return false;
    };
    let cluster = slurm::Cluster::default();
    let mut forms = [Command::Sbatch, Command::Srun].into_iter().flat_map(|command| option_forms(command, &cluster));
    forms.any(|(name, short, _)| name == long && short == letter.chars().next())
}

/// Whether a line of prose is nothing but a script's first line or a directive.
pub(super) fn is_script_line(line: &str) -> bool {
    let mut words = line.trim_start_matches(['#', ' ']).split_ascii_whitespace();
    match words.next() {
        Some("SBATCH") => {
            let options = Vec::from_iter(words.take_while(|word| !word.starts_with('#')));
            options.first().is_some_and(|first| first.starts_with('-'))
                && options.windows(2).all(|pair| pair.iter().any(|word| word.starts_with('-')))
        }
        Some(first) => first.starts_with("!/") && words.all(|word| word.starts_with('-') || word.ends_with("sh")),
        None => false,
    }
}

//! Edits a script's directives, and leaves the rest as it is.

use super::replan::{Setting, are_akin};
use crate::{Component, Span, submission::directive};

/// Puts text in place of a span. A directive that is left with no option goes too.
pub(super) fn replace(script: &str, span: &Span, text: &str) -> String {
    let (mut before, mut after) = (&script[..span.start], &script[span.end..]);
    if text.is_empty() && !span.is_empty() {
        before = before.trim_end_matches([' ', '\t']);
        let (rest_of_line, later_lines) = after.split_once('\n').unwrap_or((after, ""));
        let is_last = rest_of_line.trim_start().chars().next().is_none_or(|next| next == '#');
        if let Some(earlier_lines) = before.strip_suffix("#SBATCH").filter(|_| is_last) {
            (before, after) = (earlier_lines, later_lines);
        }
    }
    [before, text, after].concat()
}

/// Gives a script these options in place of its own. A new one takes the place of the one that it is akin to, or else
/// follows the last directive.
pub(super) fn with_options(script: &str, old: &Component, new: &[Setting]) -> String {
    let written = Vec::from_iter(old.options.iter().map(Setting::of));
    let mut added = Vec::from_iter(new.iter().filter(|setting| !written.contains(setting)));
    let mut edits: Vec<(Span, String)> = Vec::new();
    for (option, _) in old.options.iter().zip(&written).filter(|(_, setting)| !new.contains(setting)) {
        let heir = added.iter().position(|setting| are_akin(setting.name, option.name));
        edits.push((option.span.clone(), heir.map(|at| directive(&added.remove(at).word)).unwrap_or_default()));
    }
    let last = old.options.iter().map(|option| option.span.end).max().unwrap_or(0);
    let end = script[last..].find('\n').map_or(script.len(), |at| last + at);
    let lines = added.iter().map(|setting| format!("\n#SBATCH {}", directive(&setting.word)));
    let extended = replace(script, &(end..end), &lines.collect::<String>());
    // From the end, so that the spans hold.
    edits.iter().rev().fold(extended, |script, (span, text)| replace(&script, span, text))
}

//! Reads the shell text in examples.

mod complaint;
pub mod session;

pub use ::shell::syntax;
use base::files::file_name;
use base::mapped::lines;
pub use complaint::Complaint;
pub use slurm::is_dash;

/// The words that start a line to Slurm or to the module system.
pub const REQUESTS: &[&str] =
    &["#SBATCH", "sbatch", "srun", "salloc", "sinfo", "squeue", "sacct", "sstat", "scancel", "module", "ml"];

/// The dashes that start a word which is meant as an option, if one of them is typographic.
pub fn wrong_dashes(word: &str) -> Option<&str> {
    let name = word.trim_start_matches(is_dash);
    let dashes = &word[..word.len() - name.len()];
    (!dashes.is_ascii() && name.starts_with(|c: char| c.is_ascii_alphabetic())).then_some(dashes)
}

/// Whether a character cannot be seen, or only looks like a space.
pub(crate) fn is_invisible(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
        || (c.is_whitespace() && !c.is_ascii())
}

/// The first such character of a word. Joiners are part of some scripts and of emoji, so one counts only among ASCII.
pub(crate) fn invisible_in(word: &str, with_spaces: bool) -> Option<char> {
    let found = word.chars().find(|c| is_invisible(*c) && (with_spaces || !c.is_whitespace()));
    found.filter(|_| word.chars().all(|c| c.is_ascii() || is_invisible(c)))
}

/// The program that a script's first line calls for, as it is written.
pub fn interpreter(script: &str) -> Option<&str> {
    let line = script.trim_start_matches(['\u{feff}', ' ', '\n']).lines().next()?.strip_prefix("#!")?;
    Some(line.split_whitespace().find(|word| file_name(word) != "env" && !word.starts_with('-')).unwrap_or_default())
}

/// Whether a line is neither blank nor a comment.
pub fn is_command(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

/// Where the line of a script's first command starts, and so its directives stop; with none, its end.
pub fn body_start(script: &str) -> usize {
    lines(script).find(|(_, line)| is_command(line)).map_or(script.len(), |(at, _)| at)
}

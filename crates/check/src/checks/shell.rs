//! Faults of the shell text itself: syntax, typography and missing arguments.

use base::mapped::line_around;
use base::rules::shell::{CONTINUATION, HERE_DOCUMENT, MISSING_ARGUMENT, SYNTAX, TYPOGRAPHIC_DASH, TYPOGRAPHIC_QUOTE};
use slurm::Word;

use crate::shell::syntax::{Fault, FaultKind, Syntax};
use crate::shell::wrong_dashes;

use super::checker::Checker;
use crate::script::{Code, Stretch, Style, has_unknown};

/// Commands that fail with fewer arguments.
const OPERANDS: &[(&str, usize)] = &[("cp", 2), ("mv", 2), ("scp", 2), ("mkdir", 1), ("rm", 1), ("source", 1)];
/// Commands whose options of several letters all take two dashes.
const SLURM_TOOLS: &[&str] =
    &["sinfo", "squeue", "sacct", "scancel", "scontrol", "sacctmgr", "sstat", "sshare", "sprio"];

impl Checker<'_> {
    pub(super) fn shell_faults(&mut self, stretch: &Stretch, style: Style) {
        let Stretch { code, syntax: Syntax { faults, .. }, is_abridged, .. } = stretch;
        if faults.is_empty() || matches!(style, Style::Unlabelled | Style::Inline) {
            return;
        }
        for Fault { kind, range, message } in faults {
            let text = &code.text()[range.clone()];
            let rule = match kind {
                FaultKind::Continuation => &CONTINUATION,
                FaultKind::OpenDocument => &HERE_DOCUMENT,
                _ => &SYNTAX,
            };
            let is_reported = match kind {
                FaultKind::Continuation => true,
                // Pages leave a comment where the reader's commands go.
                FaultKind::Empty => !self.in_page,
                _ if *is_abridged => matches!(text, "\"" | "'" | "${") && style == Style::Script,
                _ if style == Style::Script => true,
                // One line may only show how a loop starts.
                _ if code.text().trim().lines().nth(1).is_none() && text.starts_with(char::is_alphabetic) => false,
                // Python, under the wrong label.
                _ if code.text()[line_around(code.text(), range.start)].trim_end().ends_with(':') => false,
                // Output and prose have apostrophes and brackets of their own.
                FaultKind::Unclosed => {
                    style == Style::Typed || matches!(text, "\"" | "${" | "$(" | "if" | "for" | "while")
                }
                _ => false,
            };
            if !is_reported {
                continue;
            }
            let mut problem = code.fault(rule, range.clone(), message);
            if *kind == FaultKind::Continuation && text.trim_end() == "\\" {
                problem.fix = code.fix(range.clone(), "\\");
            }
            self.report_as(*rule != HERE_DOCUMENT && style == Style::Script, problem);
            // What follows a fault in a script may be read wrongly.
            if *rule == SYNTAX && *kind != FaultKind::Empty {
                break;
            }
        }
    }

    /// Checks a command's words from the one at `first` on.
    pub(super) fn typography(&mut self, code: &Code, words: &[Word], first: usize) {
        let name = words[0].text.as_str();
        let is_command = name.starts_with(|c: char| c.is_ascii_lowercase() || "./".contains(c)) && !name.ends_with(':');
        if matches!(name, "echo" | "printf") || !is_command {
            return;
        }
        // What follows is a remark in another language.
        let arguments = words[first..].iter().take_while(|word| !word.text.starts_with("//") && word.text != "/*");
        for word in arguments.filter(|word| !word.text.is_ascii()) {
            let written = &code.text()[word.span.clone()];
            if let Some(dashes) = wrong_dashes(written) {
                let option = &written[dashes.len()..];
                let is_letter = option.len() == 1 && dashes.chars().count() == 1;
                let is_long = dashes.chars().count() > 1 || option.contains('=') || SLURM_TOOLS.contains(&name);
                let hyphens = if is_letter { "-" } else { "--" };
                let message = format!("`{written}` starts with a typographic dash, so it is not an option");
                let mut problem = code.fault(&TYPOGRAPHIC_DASH, word.span.clone(), message);
                let start = word.span.start;
                problem.help = Some("use hyphens".to_owned());
                if is_letter || is_long {
                    problem.fix = code.fix(start..start + dashes.len(), hyphens);
                    problem.help = Some(format!("write `{hyphens}{option}`"));
                }
                self.report(problem);
            } else if written.starts_with(['“', '‘']) || written.contains("=“") || written.contains("=‘") {
                let problem = code.fault(&TYPOGRAPHIC_QUOTE, word.span.clone(), "the shell does not read curly quotes");
                self.report_as(false, problem.help("use straight quotes"));
            }
        }
    }

    pub(super) fn missing_operand(&mut self, code: &Code, words: &[Word]) {
        let Some((name, needed)) = OPERANDS.iter().find(|(name, _)| *name == words[0].text) else { return };
        // Options, globs and braces can all make up for an argument.
        let is_plain = |word: &Word| !word.text.starts_with('-') && !word.text.contains(['*', '?', '{', '[']);
        if words.len() <= *needed && words.iter().all(is_plain) && !has_unknown(words) {
            let what = if *needed == 2 { "a source and a destination" } else { "a path" };
            self.report(code.fault(&MISSING_ARGUMENT, words[0].span.clone(), format!("`{name}` needs {what}")));
        }
    }
}

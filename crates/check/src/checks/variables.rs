//! Slurm's own words where they have no value: variables that are never set, and file name patterns in the shell.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::files::file_name;
use base::rules::slurm::{FILENAME_PATTERN, UNSET_VARIABLE};
use rustc_hash::FxHashSet;
use slurm::Word;

use super::checker::Checker;
use crate::script::{Action, Code, Form, Sequence, Stretch, has_any};
use crate::vocabulary::{TOOLS, variables};

/// Slurm's patterns for file names, each with the variable that has its value.
const PATTERNS: &[(&str, &str)] =
    &[("%j", "SLURM_JOB_ID"), ("%A", "SLURM_ARRAY_JOB_ID"), ("%a", "SLURM_ARRAY_TASK_ID"), ("%x", "SLURM_JOB_NAME")];
/// Commands that give no meaning to a `%`. Any other may have patterns of its own, though hardly `%j`.
const FILE_COMMANDS: &[&str] = &["cat", "cd", "cp", "ln", "ls", "mkdir", "mv", "rm", "rsync", "tar", "tee", "touch"];
/// Commands that take `%j` in their own sense, or pass it on to Slurm.
const FORMATTERS: &[&str] = &["date", "echo", "printf", "scontrol", "sed", "alias", "export", "dsq", "ssh"];

/// The finding for a variable that Slurm lacks, if it seems meant as one of Slurm's.
pub(super) fn unknown_variable(code: &Code, range: Range<usize>, name: &str) -> Option<Diagnostic> {
    let meant = variables::meant_by(name)?;
    let help = match name.strip_prefix(meant).filter(|rest| rest.starts_with('_')) {
        Some(rest) => format!("write `${{{meant}}}{rest}`"),
        None => format!("did you mean `{meant}`?"),
    };
    Some(code.fault(&UNSET_VARIABLE, range, format!("Slurm sets no variable `{name}`")).help(help))
}

impl Checker<'_> {
    /// Reports the first use of each of Slurm's variables that is never set.
    pub(super) fn variables(&mut self, sequence: &Sequence) {
        let uses = || sequence.stretches.iter().flat_map(uses_in);
        if uses().next().is_none() {
            return;
        }
        let assignments = sequence.stretches.iter().flat_map(|stretch| &stretch.syntax.assignments);
        let mut settled = FxHashSet::from_iter(assignments.filter_map(|word| variables::name_at(&word.text)));
        let guarded =
            FxHashSet::from_iter(uses().filter(|(code, at, name)| is_guarded(code.text(), at, name)).map(|it| it.2));
        // A file's options are often completed on sbatch's command line.
        let job =
            sequence.stretches.iter().flat_map(|stretch| stretch.steps.first()).find_map(|step| match &step.action {
                Action::Directives { submission, .. }
                    if submission.form == Form::Whole && !submission.may_be_excerpt =>
                {
                    self.example.zip(
                        Some(&submission.request).filter(|request| !request.fragment && request.findings.is_empty()),
                    )
                }
                _ => None,
            });
        for (code, range, name) in uses().filter(|(_, _, name)| settled.insert(name)) {
            let setters = variables::set_by(name);
            if let Some(problem) = unknown_variable(code, range.clone(), name) {
                self.report(problem);
            } else if let (Some((example, request)), [usual, ..], false) = (job, setters, guarded.contains(name))
                && !has_any(request, setters)
                && !example.submitted_with.iter().any(|option| setters.contains(option))
            {
                let message = format!("`{name}` is not set, since the job has no `--{}`", usual.as_str());
                let help = format!("add `--{}`, or give a default, as in `${{{name}:-1}}`", usual.as_str());
                self.report(code.fault(&UNSET_VARIABLE, range, message).help(help));
            }
        }
    }

    /// Reports the first of Slurm's file name patterns that a job script hands to the shell.
    pub(super) fn patterns(&mut self, stretch: &Stretch) {
        let is_job = matches!(stretch.steps.first().map(|step| &step.action), Some(Action::Directives { .. }));
        if !is_job || !stretch.code.text().contains('%') {
            return;
        }
        let mut words: Vec<(&Word, bool)> = stretch.syntax.outputs.iter().map(|word| (word, true)).collect();
        let mut may_pass_on = false;
        for step in &stretch.steps {
            let command = match &step.action {
                Action::Launch(launch) => {
                    let request = &launch.submission.request;
                    may_pass_on |= has_any(request, &[slurm::OptionName::Output, slurm::OptionName::Error]);
                    &launch.program
                }
                Action::Program => &step.words,
                _ => continue,
            };
            let name = command.first().map_or("", |name| file_name(&name.text));
            let starts_slurm = command.iter().any(|word| slurm::Command::parse(&word.text).is_some());
            if !FORMATTERS.contains(&name) && !TOOLS.contains(&name) && !starts_slurm {
                words.extend(command.iter().skip(1).map(|word| (word, FILE_COMMANDS.contains(&name))));
            }
        }
        // Slurm's commands read variables such as `SBATCH_OUTPUT` and `SQUEUE_FORMAT`.
        let is_slurms = |word: &&Word| ["SLURM", "SBATCH", "SRUN", "SQUEUE"].iter().any(|it| word.text.starts_with(it));
        let assignments = stretch.syntax.assignments.iter().filter(|word| !may_pass_on && !is_slurms(word));
        words.extend(assignments.map(|word| (word, false)));
        let found = words.into_iter().filter_map(|(word, is_path)| Some((word, pattern_in(&word.text, is_path)?)));
        if let Some((word, (pattern, variable))) = found.min_by_key(|(word, _)| word.span.start) {
            let message = format!("only Slurm's options expand `{pattern}`; the shell leaves it as it is");
            let problem = stretch.code.fault(&FILENAME_PATTERN, word.span.clone(), message);
            self.report(problem.help(format!("write `${{{variable}}}`")));
        }
    }
}

/// Each expansion of a variable that looks like Slurm's, with its name.
fn uses_in<'s>(stretch: &'s Stretch) -> impl Iterator<Item = (&'s Code<'s>, Range<usize>, &'s str)> {
    let code = &stretch.code;
    stretch.syntax.expansions.iter().flat_map(move |range| {
        let (start, text) = (range.start, &code.text()[range.clone()]);
        let plain = variables::name_at(text.trim_start_matches(['$', '{'])).map(|name| (code, range.clone(), name));
        // Arithmetic reads variables without their `$`.
        let sum = if text.starts_with("$((") { text } else { "" };
        let bare = sum.match_indices("SLURM").filter(move |(at, _)| sum[..*at].ends_with(|c| "( +-*/%".contains(c)));
        let names = bare.filter_map(move |(at, _)| Some((start + at, variables::name_at(&sum[at..])?)));
        plain.into_iter().chain(names.map(move |(at, name)| (code, at..at + name.len(), name)))
    })
}

/// Whether a use allows for the variable's absence: it gives a default, or tests for a value.
fn is_guarded(text: &str, expansion: &Range<usize>, name: &str) -> bool {
    let operator = text[expansion.clone()].split_once(name).map_or("", |(_, rest)| rest.trim_start_matches(':'));
    let mut before = text[..expansion.start].trim_end_matches(['"', 'x']).split_ascii_whitespace().rev();
    let opens_test = |word: &str| matches!(word, "[" | "[[" | "test" | "!" | "&&" | "||");
    operator.starts_with(['-', '+', '=', '?'])
        || match before.next() {
            Some("-z" | "-n") => before.next().is_some_and(opens_test),
            word => word.is_some_and(opens_test),
        }
}

/// The first pattern in a word that is surely a path, or that only looks like one.
fn pattern_in(word: &str, is_path: bool) -> Option<(&'static str, &'static str)> {
    let looks_like_path = word.contains(['/', '.', '_', '-']) && !word.contains(char::is_whitespace);
    let patterns = &PATTERNS[..if is_path { PATTERNS.len() } else { usize::from(looks_like_path) }];
    let stands_alone = |pattern: &str| word.split(pattern).skip(1).any(|rest| !rest.starts_with(char::is_alphanumeric));
    patterns.iter().copied().find(|(pattern, _)| stands_alone(pattern))
}

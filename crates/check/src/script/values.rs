//! Looks among the values that were read for those that are not known: guessed placeholders, and variables.

use std::ops::Range;

use markdown::Placeholder;
use shell::modules::{Action, Call};
use slurm::{JobOption, OptionName as Opt, Request, Word};

use super::reader::Reader;
use super::{Code, options};
use crate::assumption::{Assumption, Reason, Subject};
use crate::placeholders::guess::{self, NAMES, Value, place};
use crate::shell::syntax::Syntax;

/// Options whose value no check looks at, so that nothing rests on it.
const UNCHECKED: &[Opt] = &[
    Opt::JobName,
    Opt::Output,
    Opt::Error,
    Opt::Input,
    Opt::Chdir,
    Opt::Comment,
    Opt::Export,
    Opt::MailUser,
    Opt::Wrap,
];

impl Reader<'_> {
    /// Guesses at the placeholders among a request's values.
    pub(super) fn guess_in_request(&mut self, code: &Code, request: &Request) {
        let errors = request.findings.iter().filter(|finding| finding.is_error());
        let mut faults =
            Vec::from_iter(errors.filter_map(|finding| Some((finding.spans.first()?.start, finding.fix.is_some()))));
        faults.sort_unstable();
        for option in options(request) {
            let next = faults.get(faults.partition_point(|(start, _)| *start < option.span.start));
            let fault = next.filter(|(start, _)| option.span.contains(start));
            if let Some(text) = written_value(code.text(), option) {
                let (is_invalid, is_slip) = (fault.is_some(), fault.is_some_and(|(_, has_fix)| *has_fix));
                let value = Value { option: option.name, text, is_invalid, is_slip, is_prose: self.is_prose };
                self.guess_in_value(code, &value, !UNCHECKED.contains(&option.name));
            }
        }
    }

    /// Other programs take an account or a partition too. Readers may fill those in, though no check reads them.
    pub(super) fn guess_in_arguments(&mut self, code: &Code, words: &[Word]) {
        for (index, word) in words.iter().enumerate() {
            let Some(long) = code.text()[word.span.clone()].strip_prefix("--") else { continue };
            let next = words.get(index + 1).map_or("", |next| &code.text()[next.span.clone()]);
            let (name, text) = long.split_once('=').unwrap_or((long, next));
            if let Some(option) = NAMES.iter().find(|option| option.as_str() == name).filter(|_| !text.is_empty()) {
                let text = text.trim_matches(['"', '\'']);
                self.guess_in_value(
                    code,
                    &Value { option: *option, text, is_invalid: false, is_slip: false, is_prose: false },
                    false,
                );
            }
        }
    }

    fn guess_in_value(&mut self, code: &Code, value: &Value, is_checked: bool) {
        let range = place(code.text(), value.text);
        if !self.in_page {
            return;
        } else if NAMES.contains(&value.option) {
            let name = if value.option == Opt::MailUser { "email" } else { value.option.as_str() };
            self.named_values.push((code.in_example(range.clone()), name));
        }
        for part in value.guesses(self.database) {
            self.guess(code, place(code.text(), part), is_checked.then_some(Subject::Request));
        }
        let is_unlisted =
            |cluster: &slurm::Cluster| !cluster.accounts.is_empty() && cluster.account(value.text).is_none();
        let is_written = code.holes_in(range.clone()).next().is_none() && !value.text.contains('$');
        if value.option == Opt::Account && is_checked && is_written && self.slurm.is_some_and(is_unlisted) {
            let name = Some(Opt::Account.as_str().to_owned());
            self.script.unlisted_accounts.push(Placeholder { range: code.in_example(range), name });
        }
    }

    /// Guesses at the placeholders among a `module` command's words, and notes its variables.
    pub(super) fn unknowns_in_call(&mut self, code: &Code, syntax: &Syntax, call: &Call) {
        let is_checked = matches!(call.action, Action::Load | Action::Swap);
        for word in &call.names {
            if is_checked && let Some(variable) = syntax.expansions_in(word.span.clone()).last() {
                self.assume_variable(code, variable.clone(), Subject::Modules);
            } else if self.in_page && call.action != Action::Use && call.action != Action::Unknown {
                for part in guess::in_module(&code.text()[word.span.clone()], self.database) {
                    self.guess(code, place(code.text(), part), is_checked.then_some(Subject::Modules));
                }
            }
        }
    }

    /// Notes the variables in the part of a command that Slurm reads. A step may use those of its job.
    pub(super) fn variables_in_request(&mut self, code: &Code, syntax: &Syntax, request: &Request, read: Range<usize>) {
        let unchecked: Vec<_> = options(request).filter(|option| UNCHECKED.contains(&option.name)).collect();
        let is_read = |variable: &&Range<usize>| !unchecked.iter().any(|option| option.span.contains(&variable.start));
        let is_unknown = |variable: &&Range<usize>| !is_job_variable(&code.text()[(*variable).clone()]);
        if let Some(variable) = syntax.expansions_in(read).iter().filter(is_unknown).find(is_read) {
            self.assume_variable(code, variable.clone(), Subject::Request);
        }
    }

    pub(super) fn assume_variable(&mut self, code: &Code, range: Range<usize>, subject: Subject) {
        let written = code.text()[range.clone()].to_owned();
        self.assume(code, range, Reason::Variable(subject, written));
    }

    /// Takes a range for a placeholder from the next reading on. That is an assumption if a check would read it.
    pub(super) fn guess(&mut self, code: &Code, range: Range<usize>, subject: Option<Subject>) {
        if range.is_empty() || code.is_hole(&range) {
            return;
        }
        self.guesses.push(code.in_example(range.clone()));
        let reason = subject.map(|subject| Reason::Guess(subject, code.text()[range.clone()].to_owned()));
        self.guessed.extend(reason.map(|reason| Assumption { span: code.mapped.span(range), reason }));
    }
}

/// Whether an expansion reads a variable that Slurm sets in a job.
pub(super) fn is_job_variable(expansion: &str) -> bool {
    expansion.trim_start_matches(['$', '{']).starts_with("SLURM_")
}

/// An option's value as it stands in the text, without its quotes. A wrapper's own options stand nowhere.
fn written_value<'a>(text: &'a str, option: &JobOption) -> Option<&'a str> {
    let written = option.value.as_ref().and(text.get(option.span.clone()))?;
    let value = match option.value_span.clone() {
        Some(range) => &text[range],
        None => written.split_once(['=', ' ', '\t'])?.1.trim_start().trim_matches(['"', '\'']),
    };
    (!value.is_empty() && !value.contains('\n')).then_some(value)
}

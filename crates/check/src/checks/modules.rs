//! Reports what is wrong with an example's `module` and `ml` commands.

use std::ops::Range;

use base::diagnostic::Diagnostic;
use base::rules::Rule;
use base::rules::module::{CONFLICT, FORBIDDEN, PREREQUISITE, UNKNOWN_COMMAND, UNKNOWN_NAME, UNKNOWN_VERSION};
use base::rules::shell::MISSING_ARGUMENT;
use base::source::Span;
use data::ClusterData;
use shell::modules::{Action, Call, Cause, Doubt, Fault, Installed};
use slurm::{UNKNOWN, Word};

use super::checker::{Checker, ShellState};
use crate::assumption::{Reason, Subject};
use crate::script::{Code, Style};

impl<'a> Checker<'a> {
    pub(super) fn installed_modules(&self) -> Installed<'a> {
        self.cluster.map(ClusterData::installed_modules).unwrap_or_default()
    }

    pub(super) fn module(&mut self, code: &Code, call: &Call, words: &[Word], shell: &mut ShellState) {
        let installed = self.installed_modules();
        match (call.action, &call.command) {
            (Action::Load, Some(command)) if words.len() == 2 && shell.style == Style::Script => {
                self.report(code.fault(&MISSING_ARGUMENT, command.span.clone(), "no module is named"));
            }
            (Action::Load | Action::Swap, _) if !call.names.is_empty() => {
                call.modules().iter().for_each(|(word, module)| self.note_coverage(code, word, module));
                shell.has_newer_driver |= call.names.iter().any(|word| is_forward_compatibility(&word.text));
                shell.has_unchecked_toolkits = true;
            }
            (Action::Unknown, _) => self.unknown_command(code, call, shell.style),
            _ => {}
        }
        let faults = shell.modules.follow(call, installed, |word| code.mapped.span(word.span.clone()));
        shell.has_newer_driver |= shell.modules.active().any(|module| {
            is_forward_compatibility(&module.name) || module.file(installed).is_some_and(|file| file.brings_driver)
        });
        for (word, fault) in &faults {
            match self.doubt_about(fault, shell) {
                Some(_) if word.text.contains(UNKNOWN) => {}
                Some(reason) => self.assume(code.mapped.span(word.span.clone()), reason),
                None => self.module_fault(code, word, fault, shell),
            }
        }
        if shell.is_conditional {
            shell.modules.doubt();
        }
    }

    /// Notes how far the list can speak for a module that is to be loaded.
    fn note_coverage(&mut self, code: &Code, word: &Word, module: &str) {
        let (installed, span) = (self.installed_modules(), || code.mapped.span(word.span.clone()));
        let wanted = installed.resolve(module);
        if wanted.name.contains(UNKNOWN) {
            return;
        } else if installed.list.is_none() {
            return self.assume(span(), Reason::NoModuleList);
        }
        self.found.checked.insert(Subject::Modules);
        let has_version = wanted.version.is_some_and(|version| !version.contains(UNKNOWN));
        if has_version && wanted.module.is_some_and(|listed| listed.versions.is_none()) {
            self.assume(span(), Reason::NoVersions(wanted.name.to_owned()));
        }
    }

    /// Why a word may load in spite of its fault, so that nothing is reported.
    fn doubt_about(&self, fault: &Fault, shell: &ShellState) -> Option<Reason> {
        let reason = match fault.doubt(shell.modules.has_own_tree, shell.is_conditional) {
            Some(Doubt::Untold) => Reason::UntoldModule,
            Some(Doubt::OwnTree) => Reason::OwnModuleTree,
            Some(Doubt::PartialList) => Reason::PartialModuleList,
            Some(Doubt::UnseenModules) => Reason::UnseenModules,
            Some(Doubt::Branches) => Reason::Branches,
            None if self.has_earlier_tree && matches!(fault.cause, Cause::UnknownName) => Reason::OwnModuleTree,
            None => return None,
        };
        Some(reason(fault.name.clone()))
    }

    fn module_fault(&mut self, code: &Code, word: &Word, fault: &Fault, shell: &ShellState) {
        let (name, version, installed) = (fault.name.as_str(), fault.version.as_deref(), self.installed_modules());
        let problem = |rule: &'static Rule, key: Option<&str>| {
            let mut problem = code.fault(rule, word.span.clone(), fault.to_string()).help(fault.help(installed));
            let within = version.into_iter().flat_map(|version| ["versions", version]);
            let keys = key.map(|key| ["modules", name].into_iter().chain(within).chain([key]).collect::<Vec<_>>());
            problem.related.extend(keys.and_then(|keys| self.stated(&keys, "stated here")));
            problem
        };
        match &fault.cause {
            Cause::Untold => {}
            Cause::UnknownName => {
                let is_written = word.text.starts_with(name) && word.text.len() == word.span.len();
                let meant = fault.meant(installed).filter(|meant| is_written && meant.eq_ignore_ascii_case(name));
                let mut problem = problem(&UNKNOWN_NAME, None).suggest(name, fault.meant(installed));
                problem.fix = meant.and_then(|meant| code.fix(word.span.start..word.span.start + meant.len(), meant));
                self.report(problem);
            }
            Cause::UnknownVersion => {
                self.report_as(!self.has_earlier_tree, self.unknown_version(code, word.span.clone(), fault));
            }
            Cause::AtSign => self.report(problem(&UNKNOWN_VERSION, None)),
            Cause::Forbidden => self.report_as(fault.is_certain, problem(&FORBIDDEN, Some("forbidden"))),
            Cause::Prerequisite { key, .. } => self.report_as(fault.is_certain, problem(&PREREQUISITE, Some(key))),
            Cause::Conflict { .. } => {
                // Other blocks may list choices.
                let is_sequence = matches!(shell.style, Style::Script | Style::Typed);
                self.report_as(fault.is_certain && is_sequence, problem(&CONFLICT, None));
            }
        }
    }

    fn unknown_command(&mut self, code: &Code, call: &Call, style: Style) {
        let Some((Word { text, span }, meant)) = call.unknown_command(self.installed_modules()) else { return };
        // Elsewhere it may be prose or Fortran, unless it is a slip for a command.
        let is_slip = meant.as_ref().is_some_and(|meant| !meant.contains(' '));
        if is_slip || matches!(style, Style::Script | Style::Typed) {
            let problem = code.fault(&UNKNOWN_COMMAND, span.clone(), format!("`module` has no command `{text}`"));
            self.report(problem.help(meant.map(|meant| format!("did you mean `{meant}`?"))));
        }
    }

    /// A word such as `cuda/8.061` in running text, which may also be a path or the news that a version is gone.
    pub(super) fn module_mention(&mut self, code: &Code) {
        let named = self.installed_modules().resolve(code.text());
        let version = named.version.filter(|version| version.contains('.') && !version.contains('/'));
        let is_told = !self.has_earlier_tree && !self.installed_modules().lacks_versions_of(named.name);
        if let Some(version) = version.filter(|_| is_told && named.is_wrong_version()) {
            let (name, version) = (named.name.to_owned(), Some(version.to_owned()));
            let fault = Fault { name, version, cause: Cause::UnknownVersion, is_certain: false };
            self.report_as(false, self.unknown_version(code, 0..code.text().len(), &fault));
        }
    }

    fn stated(&self, keys: &[&str], label: &str) -> Option<(Span, String)> {
        Some((self.cluster?.span_at(keys)?, label.to_owned()))
    }

    fn unknown_version(&self, code: &Code, range: Range<usize>, fault: &Fault) -> Diagnostic {
        let (installed, version) = (self.installed_modules(), fault.version.as_deref().unwrap_or_default());
        let mut problem = code.fault(&UNKNOWN_VERSION, range.clone(), fault.to_string()).help(fault.help(installed));
        problem.related.extend(self.stated(&["modules", &fault.name, "versions"], "its versions"));
        let is_written = code.text()[range.clone()].ends_with(version);
        let meant = fault.meant(installed).filter(|meant| is_written && meant.eq_ignore_ascii_case(version));
        problem.fix = meant.and_then(|meant| code.fix(range.end - version.len()..range.end, meant));
        problem.suggest(version, fault.meant(installed))
    }
}

/// Whether a module is NVIDIA's forward-compatibility package, which stands in for the node's driver.
fn is_forward_compatibility(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    word.contains("cuda") && word.contains("compat")
}

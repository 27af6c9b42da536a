//! `sbatch`, `srun`, `salloc` and a site's wrappers among shell commands: their requests, and what they start.

use base::rules::shell::MISSING_ARGUMENT;
use base::rules::slurm::NESTED_SRUN;
use slurm::{Command, OptionName as Opt, Word};

use super::checker::{Checker, ShellState};
use crate::script::{Code, Form, Launch, Style, Submission, has_any, has_unknown};

impl Checker<'_> {
    pub(super) fn launch(&mut self, code: &Code, launch: &Launch, words: &[Word], shell: &mut ShellState) {
        let Submission { request, form, .. } = &launch.submission;
        // Running text that only names the command asks for nothing.
        if shell.style == Style::Inline && words.len() == 1 {
            return;
        }
        let mut allocation = self.submit(&launch.submission, code);
        if let Some(program) = words.get(launch.read_by_slurm).filter(|_| !launch.is_wrapper) {
            self.option_as_program(code, program);
        }
        if request.command == Command::Srun && !request.is_query() {
            self.srun(code, launch, words, shell);
        }
        match &launch.program[..] {
            [] => {}
            program if *form == Form::Whole => {
                std::mem::swap(&mut shell.allocation, &mut allocation);
                self.started(code, program, shell);
                std::mem::swap(&mut shell.allocation, &mut allocation);
            }
            program if request.command == Command::Srun && !has_any(request, &[Opt::Jobid]) => {
                self.started(code, program, shell);
            }
            _ => {}
        }
        // A job takes the modules of the shell that starts it, though an interactive one may yet load others.
        if !launch.is_interactive && request.command != Command::Sbatch && *form == Form::Whole {
            self.toolkits(shell, &allocation);
        } else if launch.is_interactive && !launch.is_in_job {
            shell.has_unchecked_toolkits = true;
            if *form != Form::Step && (*form != Form::PerhapsStep || shell.allocation.jobs.is_empty()) {
                shell.allocation = allocation;
            }
        }
    }

    /// The faults that only `srun` can have.
    fn srun(&mut self, code: &Code, launch: &Launch, words: &[Word], shell: &ShellState) {
        let request = &launch.submission.request;
        let inner = launch.program.first().filter(|word| word.text == "srun");
        if let Some(inner) = inner.or(launch.is_nested.then_some(&words[0])) {
            let problem = code.fault(&NESTED_SRUN, inner.span.clone(), "this `srun` runs inside another");
            self.report(problem.help("run the program itself, or allocate with `salloc`"));
        }
        if launch.is_wrapper || !request.findings.is_empty() {
            return;
        }
        if launch.program.is_empty()
            && shell.style == Style::Script
            && !has_any(request, &[Opt::TestOnly])
            && !has_unknown(words)
        {
            let place = words[0].span.start..words[words.len() - 1].span.end;
            self.report(code.fault(&MISSING_ARGUMENT, place, "`srun` is given no program to run"));
        }
        if launch.submission.form == Form::Step && !has_any(request, &[Opt::Jobid]) {
            self.step_size(code, launch, shell);
        }
    }
}

//! Turns shell commands into steps, following what decides how later ones are read.

use base::files::file_name;
use base::mapped::{line_around, lines};
use shell::modules::{self, Call};
use slurm::{Command, OptionName, Word};

use super::blocks::holds_directives;
use super::code::Elision;
use super::launch::Sizes;
use super::reader::Reader;
use super::values::is_job_variable;
use super::{Action, Code, Excuse, Sequence, Step, Stretch, Style};
use crate::assumption::Reason;
use crate::example::wording;
use crate::shell::Complaint;
use crate::shell::session::{self, Interpreter};
use crate::shell::syntax::{self, SimpleCommand, Syntax};

/// Whether commands run inside an allocation.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Inside {
    No,
    Perhaps,
    Job,
}

/// A sequence that is being read, and what its commands so far mean for the next.
pub(super) struct Context<'a> {
    pub(super) sequence: Sequence<'a>,
    /// Its place among the script's sequences, which is before those that it quotes.
    index: usize,
    pub(super) inside: Inside,
    /// What the allocation that it runs in has asked for, if that is in view.
    pub(super) job: Option<Sizes>,
    /// The commands for which it has set variables that Slurm reads as options.
    pub(super) option_variables: Vec<Command>,
    /// Whether it has read a variable that only a job has.
    pub(super) uses_job_variables: bool,
    /// Whether the commands are typed into a shell that `srun --pty` opened.
    pub(super) is_in_step: bool,
    /// Whether the last command opened such a shell.
    pub(super) opens_step: bool,
    /// Whether it gives `sbatch` options, which add to those of any script that it writes.
    pub(super) completes_scripts: bool,
    /// Whether its reader goes on in the same shell, as against a script's own.
    pub(super) is_at_prompt: bool,
}

impl<'a> Reader<'a> {
    pub(super) fn begin(&self, style: Style, is_at_prompt: bool) -> Context<'a> {
        let may_have_modules = is_at_prompt && (self.earlier.modules || style == Style::Inline);
        Context {
            sequence: Sequence { style, may_have_modules, has_newer_driver: false, stretches: Vec::new() },
            index: self.script.sequences.len(),
            inside: if is_at_prompt && self.earlier.allocation { Inside::Perhaps } else { Inside::No },
            job: None,
            option_variables: Vec::new(),
            uses_job_variables: false,
            is_in_step: false,
            opens_step: false,
            completes_scripts: false,
            is_at_prompt,
        }
    }

    pub(super) fn end(&mut self, context: Context<'a>) {
        self.script.sequences.insert(context.index, context.sequence);
    }

    /// A block of commands without prompts, which may have their output mixed in.
    pub(super) fn commands(&mut self, code: Code<'a>, style: Style) {
        let mut context = self.begin(style, true);
        self.excuse_shown(&code, code.text());
        self.typed(code, &mut context);
        self.end(context);
    }

    /// The commands of a session, and the scripts that they print.
    pub(super) fn session(&mut self, code: &Code, language: &str) {
        let text = code.text();
        let Some(session) = session::of_example(language, text) else { return };
        let mut context = self.begin(Style::Typed, true);
        let mut last_prompt = "";
        for exchange in session.exchanges.iter().filter(|exchange| exchange.interpreter == Interpreter::Shell) {
            let prompt = &text[exchange.lines[0].prompt.clone()];
            context.is_in_step |= std::mem::take(&mut context.opens_step) && prompt != last_prompt;
            last_prompt = prompt;
            let command = code.select(exchange.lines.iter().map(|line| line.text.clone()));
            let output = &text[exchange.output.clone()];
            self.excuse_shown(&command, output);
            self.typed(command, &mut context);
            if holds_directives(output) {
                let steps = context.sequence.stretches.last().map_or(&[][..], |stretch| &stretch.steps);
                let is_whole = matches!(steps, [only] if only.words[0].text == "cat");
                if let (true, Some(stretch)) = (is_whole, context.sequence.stretches.last()) {
                    let file = steps[0].words.get(1);
                    self.script.saved_as = file.map(|file| stretch.code.mapped.span(file.span.clone()));
                }
                self.quoted(code.select([exchange.output.clone()]), is_whole, !is_whole);
            }
        }
        self.end(context);
    }

    pub(super) fn lone_step(&mut self, code: Code<'a>, action: Action) {
        let mut context = self.begin(Style::Inline, true);
        let steps = vec![Step { words: Vec::new(), is_conditional: false, action }];
        context.sequence.stretches.push(Stretch { code, syntax: Syntax::default(), is_abridged: false, steps });
        self.end(context);
    }

    /// A command that is shown with its error is a counter-example, for the faults which that error can be about.
    fn excuse_shown(&mut self, code: &Code, output: &str) {
        let mut seen = Vec::new();
        for complaint in output.lines().filter_map(Complaint::of) {
            if !seen.contains(&complaint) {
                seen.push(complaint);
                self.excuse(code, 0..code.text().len(), Excuse::Shown(complaint));
            }
        }
    }

    fn typed(&mut self, code: Code<'a>, context: &mut Context<'a>) {
        let mut syntax = syntax::parse(code.text(), &code.holes);
        let steps = self.steps(&code, &mut syntax, context);
        self.passages(&code, &syntax, context.completes_scripts);
        self.add_stretch(code, syntax, steps, context);
    }

    pub(super) fn add_stretch(&mut self, code: Code<'a>, syntax: Syntax, steps: Vec<Step>, context: &mut Context<'a>) {
        if self.in_page {
            self.excuse_commented(&code, &syntax);
        }
        let is_abridged = code.elisions(0..code.text().len()).any(|elision| elision == Elision::Lines);
        context.sequence.stretches.push(Stretch { code, syntax, is_abridged, steps });
    }

    /// A comment such as `# wrong` speaks of its own line or, alone, of those up to the next remark or blank one.
    fn excuse_commented(&mut self, code: &Code, syntax: &Syntax) {
        let text = code.text();
        for comment in &syntax.comments {
            // To the shell, a directive and the remark after it are one comment.
            let remark = text[comment.clone()].rsplit_once('#').map_or("", |(_, remark)| remark);
            if !wording::starts_with_verdict(remark) {
                continue;
            }
            let mut range = line_around(text, comment.start);
            if text[range.start..comment.end - remark.len()].trim_matches(['#', ' ', '\t']).is_empty() {
                let is_code = |line: &str| crate::shell::is_command(line) || slurm::is_directive(line);
                let below = lines(&text[range.end..]).skip(1).take_while(|(_, line)| is_code(line)).last();
                range.end += below.map_or(0, |(at, line)| at + line.len());
            }
            self.excuse(code, range, Excuse::CalledWrong);
        }
    }

    pub(super) fn steps(&mut self, code: &Code, syntax: &mut Syntax, context: &mut Context) -> Vec<Step> {
        let commands = std::mem::take(&mut syntax.commands);
        let (mut steps, mut assignments) = (Vec::with_capacity(commands.len()), syntax.assignments.iter().peekable());
        let first_use = syntax.expansions.iter().find(|range| is_job_variable(&code.text()[(*range).clone()]));
        for command in commands {
            let (start, SimpleCommand { mut words, is_conditional }) = (command.program_start(), command);
            words.drain(..start);
            while let Some(word) = assignments.next_if(|word| word.span.start < words[0].span.start) {
                steps.extend(self.assignment(word, context));
            }
            context.uses_job_variables |= first_use.is_some_and(|range| range.start < words[0].span.start);
            let action = self.action(code, syntax, &words, context);
            steps.push(Step { words, is_conditional, action });
        }
        steps.extend(assignments.filter_map(|word| self.assignment(word, context)));
        context.uses_job_variables |= first_use.is_some();
        steps
    }

    /// Follows the variables that change what Slurm, the module system or CUDA does.
    fn assignment(&mut self, word: &Word, context: &mut Context) -> Option<Step> {
        let (name, value) = word.text.split_once('=')?;
        match (name.trim_end_matches('+'), name.split_once('_').unwrap_or_default().0) {
            ("MODULEPATH", _) => {
                self.script.leaves.module_tree = true;
                return Some(Step { words: vec![word.clone()], is_conditional: false, action: Action::AddModuleTree });
            }
            // Container runtimes pass it on under a prefix.
            (name, _) if name.ends_with("LD_LIBRARY_PATH") => {
                context.sequence.has_newer_driver |= value.split([':', '/']).any(|folder| folder == "compat");
            }
            ("SLURM_HOSTFILE", _) => context.option_variables = vec![Command::Sbatch, Command::Srun, Command::Salloc],
            (_, prefix) => {
                let command = match prefix {
                    "SBATCH" => Command::Sbatch,
                    "SALLOC" => Command::Salloc,
                    "SRUN" => Command::Srun,
                    "SLURM" if sets_srun_option(name) => Command::Srun,
                    _ => return None,
                };
                context.option_variables.extend((!context.option_variables.contains(&command)).then_some(command));
            }
        }
        None
    }

    fn action(&mut self, code: &Code, syntax: &Syntax, words: &[Word], context: &mut Context) -> Action {
        let name = file_name(&words[0].text);
        let wrapper = self.slurm.and_then(|cluster| cluster.site.wrappers.iter().find(|wrapper| wrapper.name == name));
        if let Some(wrapper) = wrapper {
            (context.inside, context.job) = (Inside::Perhaps, None);
            let Some(command) = wrapper.command else {
                self.assume(code, words[0].span.clone(), Reason::Wrapper(wrapper.name.clone()));
                return Action::Leave;
            };
            return self.launch(code, syntax, command, &wrapper.options, words, context);
        } else if let Some(command) = Command::parse(name) {
            return self.launch(code, syntax, command, &[], words, context);
        } else if matches!(name, "module" | "ml") {
            return self.module(code, syntax, Call::read(name == "ml", &words[1..]), context);
        }
        self.guess_in_arguments(code, words);
        if !matches!(name, "echo" | "printf") {
            self.inner_commands(code, &words[1..]);
        }
        match name {
            "exit" | "logout" | "ssh" if context.inside != Inside::Job => {
                (context.job, context.is_in_step) = (None, false);
                Action::Leave
            }
            // Python's environments set variables, and load no modules.
            "source" | "." if words.get(1).is_some_and(|file| file_name(&file.text) != "activate") => Action::Source,
            "sinfo" | "squeue" => self.query(code, words).unwrap_or(Action::Program),
            _ => Action::Program,
        }
    }

    /// Notes a request or a `module` command that another program is to run, as in `timeout 1h srun` or `bash -c "…"`.
    pub(super) fn inner_commands(&mut self, code: &Code, words: &[Word]) {
        for word in words {
            let commands = word.text.split([';', '&', '|', '\n']).map(str::trim);
            let mut names =
                commands.map(|command| command.split_once(' ').map_or((command, false), |(name, _)| (name, true)));
            let is_request = |(name, has_arguments): &(&str, bool)| {
                Command::parse(name).is_some() || (*has_arguments && matches!(*name, "module" | "ml"))
            };
            if let Some((name, _)) = names.find(is_request).filter(|_| !self.is_prose) {
                self.assume(code, word.span.clone(), Reason::InnerCommand(name.to_owned()));
            }
        }
    }

    fn module(&mut self, code: &Code, syntax: &Syntax, call: Call, context: &Context) -> Action {
        use modules::Action::{Load, LoadSome, Restore, Swap, Use};
        self.unknowns_in_call(code, syntax, &call);
        if let (LoadSome | Restore, [word, ..]) = (call.action, &call.names[..]) {
            self.assume(code, word.span.clone(), Reason::UntoldModule(code.text()[word.span.clone()].to_owned()));
        }
        let is_typed = context.is_at_prompt && context.sequence.style != Style::Inline;
        self.script.leaves.modules |= is_typed && matches!(call.action, Load | LoadSome | Swap | Restore);
        self.script.leaves.module_tree |= call.action == Use;
        Action::Module(call)
    }
}

/// Whether `srun` reads a `SLURM_*` variable as an option. Most have the option's name, and `SLURM_CONF` has none.
fn sets_srun_option(variable: &str) -> bool {
    let name = variable.trim_start_matches("SLURM_").to_ascii_lowercase().replace('_', "-");
    OptionName::parse(&name).is_some()
        || ["timelimit", "nnodes", "job-num-nodes", "nprocs", "mem-per-node", "job-id"].contains(&&*name)
}

//! `sbatch`, `srun`, `salloc` and a site's wrappers: how much of a job each shows, and where it leaves the shell.

use base::files::file_name;
use slurm::{Cluster, Command, FaultKind, Finding, JobOption, Mode, OptionName as Opt, Request, UNKNOWN, Word};

use super::commands::{Context, Inside};
use super::reader::Reader;
use super::values::is_job_variable;
use super::{Action, Code, Form, Launch, Style, Submission, has_any, option, options};
use crate::assumption::{Reason, Subject};
use crate::placeholders::guess::is_any_option;
use crate::shell::syntax::{self, SimpleCommand, Syntax};

/// Options that show an `srun` to be a step.
const STEP_OPTIONS: &[Opt] = &[Opt::Jobid, Opt::Overlap, Opt::Exact, Opt::HetGroup];
/// Options that a step seldom has.
const JOB_OPTIONS: &[Opt] =
    &[Opt::Pty, Opt::Partition, Opt::Account, Opt::Qos, Opt::Time, Opt::Gres, Opt::Gpus, Opt::Constraint];
/// Options by which a step can ask for what its job lacks.
#[rustfmt::skip]
const SIZES: &[Opt] = &[
    Opt::Nodes, Opt::Ntasks, Opt::NtasksPerNode, Opt::CpusPerTask, Opt::CpusPerGpu, Opt::Mem, Opt::MemPerCpu,
    Opt::MemPerGpu, Opt::Gres, Opt::Gpus, Opt::GpusPerNode, Opt::GpusPerTask, Opt::GpusPerSocket, Opt::NtasksPerGpu,
    Opt::ThreadsPerCore, Opt::Tmp, Opt::Partition, Opt::Constraint, Opt::Nodelist, Opt::Exclude, Opt::Licenses,
];

/// Those options of a job, each with its value.
pub(super) type Sizes = Vec<(Opt, Option<String>)>;

pub(super) fn sizes(request: &Request) -> Sizes {
    let given = options(request).filter(|option| SIZES.contains(&option.name));
    given.map(|option| (option.name, option.value.clone())).collect()
}

impl<'a> Reader<'a> {
    /// Reads a command, to which a wrapper may have `added` options.
    pub(super) fn launch(
        &mut self,
        code: &Code,
        syntax: &Syntax,
        command: Command,
        added: &[String],
        words: &[Word],
        context: &mut Context,
    ) -> Action {
        let (place, style) = (words[0].span.clone(), context.sequence.style);
        let Some(cluster) = self.slurm else {
            self.assume(code, place, Reason::OtherScheduler);
            return Action::Program;
        };
        if let Some(any) = words.get(1).filter(|word| self.in_page && is_any_option(&word.text)) {
            self.guess(code, any.span.clone(), Some(Subject::Request));
        }
        let is_wrapper = file_name(&words[0].text) != command.name() || !added.is_empty();
        let arguments: Vec<Word> = added.iter().map(|word| word.as_str().into()).chain(words[1..].to_vec()).collect();
        let mut request = self.read(command, &arguments, cluster, Form::Fragment);
        let rest = request.program.map_or(&[][..], |index| &arguments[index..]);
        let (mut form, reason) =
            if is_wrapper && style != Style::Inline { (Form::Whole, None) } else { form(&request, context) };
        // In `srun -p gpu ...`, the ellipsis stands for options too.
        if form == Form::Whole && rest.first().is_some_and(|word| code.has_ellipsis(word.span.clone())) {
            form = Form::Fragment;
        } else if form == Form::Whole {
            request = self.read(command, &arguments, cluster, form);
        }
        self.guess_in_request(code, &request);
        self.guess_in_arguments(code, rest);
        match option(&request, Opt::Wrap) {
            Some(wrap) => self.inner_commands(
                code,
                &[Word { text: wrap.value.clone().unwrap_or_default(), span: wrap.span.clone() }],
            ),
            // `salloc srun ./a` only starts the job's tasks.
            None if matches!(rest, [name, program, ..] if name.text == "srun" && !program.text.starts_with('-')) => {}
            None if rest.first().is_some_and(|program| program.text == "echo") => {}
            None => self.inner_commands(code, rest),
        }

        // A variable in the program's place may hold options, if more words follow it.
        let options_end = match rest {
            [first, _, ..] if first.text.starts_with(UNKNOWN) => first.span.end,
            [first, ..] => first.span.start,
            [] => words[words.len() - 1].span.end,
        };
        let read = place.end..options_end.max(place.end);
        let mut variables = syntax.expansions_in(read.clone()).iter();
        let is_in_some_job =
            context.uses_job_variables || variables.any(|range| is_job_variable(&code.text()[range.clone()]));
        let may_be_excerpt = form == Form::Whole && is_in_some_job;
        if !request.is_query() {
            self.variables_in_request(code, syntax, &request, read);
            let reason = reason.filter(|_| style != Style::Inline).or(may_be_excerpt.then_some(Reason::Excerpt));
            reason.into_iter().for_each(|reason| self.assume(code, place.clone(), reason));
            context.completes_scripts |= command == Command::Sbatch && request.program != Some(0) && words.len() > 1;
        }

        let has_terminal = has_any(&request, &[Opt::Pty]);
        let launch = Launch {
            program: if command == Command::Sbatch { wrapped(&request) } else { rest.to_vec() },
            read_by_slurm: words.len().saturating_sub(rest.len()).max(1),
            is_wrapper,
            is_in_job: context.inside == Inside::Job,
            has_option_variables: context.option_variables.contains(&command),
            is_interactive: is_wrapper || has_terminal || (command == Command::Salloc && rest.is_empty()),
            is_nested: context.is_in_step && !has_any(&request, STEP_OPTIONS) && !has_any(&request, &[Opt::Relative]),
            submission: Submission { request, form, place, may_be_excerpt },
        };
        if launch.is_interactive && !launch.is_in_job && !launch.submission.request.is_query() {
            (context.inside, context.opens_step) = (Inside::Perhaps, has_terminal && form == Form::Whole);
            if form != Form::Step {
                context.job = Some(sizes(&launch.submission.request));
            }
            // Running text speaks of `srun --pty` without asking anyone to type it.
            self.script.leaves.allocation |= context.is_at_prompt
                && !is_refused(&launch.submission.request)
                && (style != Style::Inline || command == Command::Salloc);
        }
        Action::Launch(Box::new(launch))
    }

    /// Options that stand alone in running text, and may be any command's.
    pub(super) fn lone_options(&mut self, code: Code<'a>) {
        let syntax = syntax::parse(code.text(), &code.holes);
        let (Some(cluster), Some(SimpleCommand { words, .. })) = (self.slurm, syntax.commands.first()) else { return };
        let read = |command| self.read(command, words, cluster, Form::Fragment);
        let has_all =
            |request: &Request| request.findings.iter().all(|finding| finding.kind != FaultKind::UnknownOption);
        let request = [Command::Sbatch, Command::Srun, Command::Salloc].into_iter().map(read).find(has_all);
        let request = request.unwrap_or_else(|| read(Command::Sbatch));
        let place = 0..code.text().len();
        self.guess_in_request(&code, &request);
        self.variables_in_request(&code, &syntax, &request, place.clone());
        let submission = Box::new(Submission { request, form: Form::PerhapsStep, place, may_be_excerpt: false });
        self.lone_step(code, Action::Directives { submission, lacks_shebang: false });
    }

    /// The partition that `sinfo` or `squeue` is asked about.
    pub(super) fn query(&mut self, code: &Code, words: &[Word]) -> Option<Action> {
        let is_elsewhere = |word: &Word| word.text.starts_with("-M") || word.text.starts_with("--cluster");
        // `-S -p` sorts by priority.
        let names_partition = |pair: &[Word]| {
            (pair[1].text.starts_with("-p") || pair[1].text.starts_with("--partition"))
                && !matches!(&*pair[0].text, "-S" | "--sort")
        };
        let at = 1 + words.windows(2).position(names_partition).filter(|_| !words.iter().any(is_elsewhere))?;
        let is_joined = !matches!(&*words[at].text, "-p" | "--partition");
        let option = words.get(at..at + if is_joined { 1 } else { 2 })?;
        let request = self.read(Command::Sbatch, option, self.slurm?, Form::Fragment);
        self.guess_in_request(code, &request);
        Some(Action::Query(Box::new(request)))
    }

    fn read(&self, command: Command, words: &[Word], cluster: &Cluster, form: Form) -> Request {
        let mode = Mode { page: self.in_page, fragment: form != Form::Whole, ..Mode::default() };
        Request::from_words(command, words, cluster, mode)
    }
}

/// Whether the command itself refuses a request, all of whose options it knows.
fn is_refused(request: &Request) -> bool {
    !request.fragment && request.findings.iter().any(Finding::is_error)
}

/// How much a command shows of what Slurm would be asked, and what is assumed if that is not all.
fn form(request: &Request, context: &Context) -> (Form, Option<Reason>) {
    let (has, style) = (|names: &[Opt]| has_any(request, names), context.sequence.style);
    let partial = match context.option_variables.contains(&request.command) {
        true => Some(Reason::OptionVariables),
        false => (style == Style::Inline || context.inside == Inside::Job).then_some(Reason::Fragment),
    };
    let job = (if partial.is_some() { Form::Fragment } else { Form::Whole }, partial);
    let step = || (Form::Step, step_doubt(request, context.job.as_ref().filter(|_| !has(&[Opt::Jobid]))));
    match (request.command, context.inside) {
        (Command::Sbatch, _) if !has(&[Opt::Wrap]) => (Form::Fragment, Some(Reason::UnseenScript)),
        (Command::Sbatch | Command::Salloc, _) => job,
        (_, Inside::Job) => step(),
        _ if has(STEP_OPTIONS) => step(),
        (_, Inside::Perhaps) if has(&[Opt::Partition]) && has(&[Opt::Pty]) => job,
        (_, Inside::Perhaps) if !has(JOB_OPTIONS) => step(),
        (_, Inside::No) if job.0 == Form::Whole && (style == Style::Typed || has(JOB_OPTIONS)) => job,
        _ => (Form::PerhapsStep, job.1.or(Some(Reason::Step))),
    }
}

/// A step surely fits its job if each amount that it asks for is the job's own, or one of something.
fn step_doubt(step: &Request, job: Option<&Sizes>) -> Option<Reason> {
    let Some(job) = job else { return Some(Reason::Step) };
    let fits = |size: &JobOption| {
        let value = size.value.as_deref().unwrap_or_default();
        let is_one = value == "1" && matches!(size.name, Opt::Nodes | Opt::Ntasks | Opt::CpusPerTask);
        is_one
            || value.contains(UNKNOWN)
            || job.iter().rfind(|(name, _)| *name == size.name).is_some_and(|(_, held)| *held == size.value)
    };
    (!options(step).filter(|option| SIZES.contains(&option.name)).all(fits)).then_some(Reason::StepSize)
}

/// The words of `--wrap`.
fn wrapped(request: &Request) -> Vec<Word> {
    let Some(wrap) = option(request, Opt::Wrap) else { return Vec::new() };
    let line = wrap.value.as_deref().unwrap_or_default();
    line.split_whitespace().map(|word| Word { text: word.to_owned(), span: wrap.span.clone() }).collect()
}

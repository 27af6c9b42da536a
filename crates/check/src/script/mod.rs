//! The one step from a block of text to a [`Script`]: typed steps, placeholders, and the assumptions of that reading.
//!
//! `blocks` finds the scripts and sessions in a text, `commands` turns parsed commands into steps, `launch` decides
//! how much of a job each request shows, and `values` looks for placeholders among options and modules. Nothing after
//! this module searches an example's text.

mod amounts;
mod blocks;
mod code;
mod commands;
mod launch;
mod parts;
mod reader;
mod values;

use std::ops::Range;
use std::sync::LazyLock;

use base::mapped::line_around;
use base::source::Span;
use markdown::Placeholder;
use shell::modules::Call;
use slurm::{JobOption, OptionName as Opt, Request, Word};

pub(crate) use self::amounts::{Amounts, gpus_of};
pub(crate) use self::code::Code;
use crate::assumption::Assumption;
use crate::example::{Earlier, Slip};
use crate::shell::Complaint;
use crate::shell::syntax::Syntax;

/// The rules of a Slurm of which nothing is known.
pub(crate) static NO_CLUSTER: LazyLock<slurm::Cluster> = LazyLock::new(slurm::Cluster::default);

/// An example or a file, as one cluster would read it.
#[derive(Default)]
pub(crate) struct Script<'a> {
    /// What runs, each in a shell of its own.
    pub(crate) sequences: Vec<Sequence<'a>>,
    pub(crate) assumptions: Vec<Assumption>,
    /// The lines that the page shows as wrong.
    pub(crate) excuses: Vec<(Span, Excuse)>,
    pub(crate) placeholders: Vec<Placeholder>,
    pub(crate) unlisted_accounts: Vec<Placeholder>,
    pub(crate) leaves: Earlier,
    /// The file that a command writes a job script to, or prints one from.
    pub(crate) saved_as: Option<Span>,
}

/// The commands of one shell.
pub(crate) struct Sequence<'a> {
    pub(crate) style: Style,
    /// Whether modules may have been loaded before it starts.
    pub(crate) may_have_modules: bool,
    /// Whether it puts NVIDIA's forward-compatibility libraries on the library path.
    pub(crate) has_newer_driver: bool,
    /// One for each prompt of a session, and otherwise one.
    pub(crate) stretches: Vec<Stretch<'a>>,
}

/// Text that the shell reads in one go.
pub(crate) struct Stretch<'a> {
    /// What the places in its faults and steps count from.
    pub(crate) code: Code<'a>,
    /// All that was parsed but its commands, which are the steps.
    pub(crate) syntax: Syntax,
    /// Whether an ellipsis stands for some of its commands.
    pub(crate) is_abridged: bool,
    pub(crate) steps: Vec<Step>,
}

/// One command, or a script's directives.
pub(crate) struct Step {
    /// From the command's name on. Directives and mentions have none.
    pub(crate) words: Vec<Word>,
    /// Whether it may never run, or is free to fail.
    pub(crate) is_conditional: bool,
    pub(crate) action: Action,
}

pub(crate) enum Action {
    /// A script's directives, or options in running text.
    Directives {
        submission: Box<Submission>,
        /// Whether it is presented as a whole script, yet has no `#!` line.
        lacks_shebang: bool,
    },
    Launch(Box<Launch>),
    /// The option by which `sinfo` or `squeue` is asked about a partition.
    Query(Box<Request>),
    Module(Call),
    /// A word in running text that may be a module.
    ModuleMention,
    /// A slip in running text.
    Slip(Slip),
    /// It sets `MODULEPATH`.
    AddModuleTree,
    /// It reads a file, which may load modules.
    Source,
    /// It leaves the allocation that the shell was in, for one that is unknown or for none.
    Leave,
    Program,
}

impl Action {
    pub(crate) fn submission(&self) -> Option<&Submission> {
        match self {
            Self::Directives { submission, .. } => Some(submission),
            Self::Launch(launch) => Some(&launch.submission),
            _ => None,
        }
    }
}

/// A request to Slurm.
pub(crate) struct Submission {
    pub(crate) request: Request,
    pub(crate) form: Form,
    /// Where a fault in what it leaves out is reported.
    pub(crate) place: Range<usize>,
    /// Whether something hints that it is less whole than it seems.
    pub(crate) may_be_excerpt: bool,
}

impl Submission {
    /// See [`crate::judgement::Ruling::account`].
    pub(crate) fn account_place(&self, code: &Code) -> Option<Range<usize>> {
        if let Some(account) = options(&self.request).find(|option| option.name == Opt::Account) {
            return Some(code.in_example(account.span.clone()));
        }
        let line = line_around(code.text(), options(&self.request).map(|option| option.span.start).min()?);
        let is_script = self.form == Form::Whole && code.text()[line.clone()].starts_with("#SBATCH");
        is_script.then(|| code.in_example(line.start..line.start))
    }
}

/// `sbatch`, `srun`, `salloc` or a site's wrapper.
pub(crate) struct Launch {
    pub(crate) submission: Submission,
    /// What it runs: the end of its words, or those of `--wrap`.
    pub(crate) program: Vec<Word>,
    /// How many of its words Slurm reads.
    pub(crate) read_by_slurm: usize,
    pub(crate) is_wrapper: bool,
    /// Whether it stands in a job script.
    pub(crate) is_in_job: bool,
    /// Whether variables that were set before it may add options.
    pub(crate) has_option_variables: bool,
    /// Whether it opens a shell.
    pub(crate) is_interactive: bool,
    /// Whether it is typed into a shell that `srun --pty` opened, and makes no room for itself there.
    pub(crate) is_nested: bool,
}

/// How much of a request is in view.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    Whole,
    /// It is wrong only if no further options could make it run.
    Fragment,
    /// It may be a step, to which the site's rules for jobs do not apply.
    PerhapsStep,
    /// It uses an allocation, so the limits on jobs are not its concern.
    Step,
}

/// How a text presents its commands, which says how sure it is that every line is one.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    /// A Bash script, to be run as it stands.
    Script,
    /// After a prompt.
    Typed,
    /// In a block that is labelled as shell, which may be an excerpt or hold output.
    Listed,
    /// In a block that may be anything, or a script for another shell.
    Unlabelled,
    /// In running text.
    Inline,
}

/// Why a line's faults are its point.
#[derive(Clone, Copy)]
pub(crate) enum Excuse {
    /// The page shows this error beside it.
    Shown(Complaint),
    /// The page says that it is wrong.
    CalledWrong,
}

/// The options of all of a request's components.
pub fn options(request: &Request) -> impl DoubleEndedIterator<Item = &JobOption> {
    request.components.iter().flat_map(|component| &component.options)
}

/// The option of that name in a request's first component.
pub(crate) fn option(request: &Request, name: Opt) -> Option<&JobOption> {
    request.components.first()?.get(name)
}

pub(crate) fn has_any(request: &Request, names: &[Opt]) -> bool {
    options(request).any(|option| names.contains(&option.name))
}

/// Whether a placeholder or a variable may stand for more words.
pub(crate) fn has_unknown(words: &[Word]) -> bool {
    words.iter().any(|word| word.text.starts_with(slurm::UNKNOWN))
}

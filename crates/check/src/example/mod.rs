//! Examples as plain values: what a page shows its readers to type, and what stands round it.
//!
//! Finding them needs no database, so [`judge`](crate::judge) can judge them again when it changes.

pub(crate) mod description;
mod find;
mod inline;
mod setting;
mod slips;
mod surroundings;
pub(crate) mod wording;

use base::mapped::Mapped;
use base::source::Span;
use markdown::{Marks, Placeholder};
use slurm::OptionName;

pub use find::find;
pub use slips::Slip;
pub use surroundings::{Clue, Surroundings, clusters_in, clusters_of};

pub use wording::{Said, WrittenFor};

use crate::shell::Complaint;

/// One block of code, or one mention in running text.
#[derive(Debug, Clone)]
pub struct Example {
    /// What it holds.
    pub content: Content,
    /// Its fence's label.
    pub language: String,
    /// Its opening fence, its directive, or the whole of a mention.
    pub span: Span,
    /// What readers see, without annotation marks. A session keeps its prompts and output.
    pub text: Mapped,
    /// The parts of `text` that are plainly for readers to replace. Its judgement may guess at more.
    pub placeholders: Vec<Placeholder>,
    /// Its own marks, then those of the blocks round it.
    pub marks: Marks,
    /// What may name its cluster, the nearest first. See [`clusters_of`].
    pub clues: Vec<Clue>,
    /// The paragraph or table that a mention stands in.
    pub passage: Option<Span>,
    /// The paragraph that leads to a block.
    pub lead: Option<Span>,
    /// The block marked `output` that follows it.
    pub output: Option<Mapped>,
    /// The error that the next block quotes for it.
    pub shown_failure: Option<Complaint>,
    /// What the words round a block say of it.
    pub said: Said,
    /// Whose its `#PBS` or `#BSUB` lines are.
    pub written_for: WrittenFor,
    /// Whether a directive wrote its text.
    pub is_generated: bool,
    /// What the page's earlier examples leave behind in the reader's shell, which judging them tells.
    pub earlier: Earlier,
    /// The options that the page gives `sbatch` on a command line, and so may give this script. Judging tells this too.
    pub submitted_with: Vec<OptionName>,
    /// And this: it submits another file than the page has just shown.
    pub misnamed: Option<Box<Misnamed>>,
}

/// The two names of one script.
#[derive(Debug, Clone)]
pub struct Misnamed {
    /// The name that it is given.
    pub saved: Span,
    /// The name by which it is submitted.
    pub submitted: Span,
}

/// What an [`Example`] holds, which its content decides before its label does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Content {
    /// A job script or part of one, or any script that starts with `#!`.
    Script,
    /// Shell commands without prompts.
    Commands,
    /// Commands with prompts and output, which [`session::split`](crate::shell::session::split) tells apart.
    Session,
    /// Code in another language, which holds directives, or has a `test` or `title` mark.
    Other,
    /// A command or a directive in running text.
    InlineCommand,
    /// Slurm's options in running text, with no command.
    InlineOptions,
    /// A word in running text that may be a module, such as `cuda/12.4`.
    InlineModule,
    /// A slip in running text.
    Slip(Slip),
}

/// What a reader who follows the page has done before an example.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Earlier {
    /// They may be inside an allocation, where `srun` starts a step.
    pub allocation: bool,
    /// They have loaded modules.
    pub modules: bool,
    /// They have added a module tree of their own.
    pub module_tree: bool,
}

impl Content {
    /// Whether it stands in running text.
    pub fn is_inline(self) -> bool {
        matches!(self, Self::InlineCommand | Self::InlineOptions | Self::InlineModule | Self::Slip(_))
    }
}

impl Example {
    /// The kind of user that it is written for; `None` for any.
    pub fn reader(&self) -> Option<&str> {
        self.marks.value("reader")
    }

    /// Whether it is to be run. A mark on a whole tab or list also reaches the mentions in its running text, which are not.
    pub fn is_test(&self) -> bool {
        self.marks.has("test") && !self.content.is_inline()
    }

    /// Whether the page marks it as refused, or quotes its error.
    pub fn is_counter_example(&self) -> bool {
        self.marks.has("rejected") || self.shown_failure.is_some()
    }

    /// The name under which readers save it: its title, if that is a file's name.
    pub fn download_name(&self) -> Option<&str> {
        let name = base::files::file_name(self.marks.value("title")?);
        let is_file = name.contains('.') && !name.ends_with('.') && !name.contains(char::is_whitespace);
        is_file.then_some(name)
    }
}

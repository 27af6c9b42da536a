//! What a verdict takes on trust. No check is relaxed without one of these, and each keeps an example from its mark.

use std::fmt;

use base::rules::{self, Rule};
use base::source::Span;
use slurm::{Command, Hardware, Unknown};

/// One thing that was not checked.
#[derive(Debug, Clone, PartialEq)]
pub struct Assumption {
    /// What calls for it.
    pub span: Span,
    /// Why it is needed.
    pub reason: Reason,
}

/// The parts of an example that are checked, each by its own family of rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    /// What it asks of Slurm.
    Request,
    /// The modules that it loads.
    Modules,
    /// Whether its CUDA release suits its GPUs.
    Cuda,
    /// Its shell syntax.
    Shell,
}

/// Why something was not checked.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Reason {
    /// It is marked `nocheck`.
    Exempt,
    /// An `allow=` mark waives a finding of the rule with this code.
    Waived(&'static str),
    /// The page says that it is wrong, or shows its error.
    CounterExample,
    /// This word is no value, and reads like a placeholder.
    Guess(Subject, String),
    /// This value is known only when the example runs.
    Variable(Subject, String),
    /// It gives only some of a job's options.
    Fragment,
    /// The script that `sbatch` is given may add any option.
    UnseenScript,
    /// Variables such as `SBATCH_ACCOUNT` may add options.
    OptionVariables,
    /// A comment or a job's variable hints that it is an excerpt.
    Excerpt,
    /// `srun` may start a step of an allocation that is not in view.
    Step,
    /// A step asks for other things than its job.
    StepSize,
    /// Another program runs the command of this name.
    InnerCommand(String),
    /// This program needs a GPU, and may never run.
    MayNotRun(String),
    /// It is a site's command, and the database does not say what that asks of Slurm.
    Wrapper(String),
    /// `--clusters` sends it to this cluster.
    Elsewhere(String),
    /// The book describes no cluster.
    NoCluster,
    /// Its cluster does not run Slurm.
    OtherScheduler,
    /// Admission lacks a fact, or does not model something.
    Slurm(Unknown),
    /// The database lists no modules.
    NoModuleList,
    /// It lists no versions of this module.
    NoVersions(String),
    /// A list that is declared partial lacks this module.
    PartialModuleList(String),
    /// This module may come from a tree that the reader has added.
    OwnModuleTree(String),
    /// The list cannot tell what this word loads.
    UntoldModule(String),
    /// Something out of view may have loaded what this module needs.
    UnseenModules(String),
    /// This module conflicts with one that may be in another branch.
    Branches(String),
    /// The database does not say which CUDA release this module is.
    CudaRelease(String),
    /// It is not known whether `nvcc` has this target.
    NvccTarget(String),
    /// The catalogue does not know this GPU.
    GpuModel(String),
    /// The database states no driver for the job's nodes.
    Driver,
    /// Forward-compatibility libraries stand in for a driver that is too old.
    NewerDriver,
}

impl Subject {
    /// Each, in the order in which they are told.
    pub const ALL: [Self; 4] = [Self::Request, Self::Modules, Self::Cuda, Self::Shell];

    /// The subject that a rule is about, if it is one of the rules for examples.
    pub fn of(rule: &Rule) -> Option<Self> {
        let families = ["slurm/*", "module/*", "cuda/*", "shell/*"];
        Self::ALL.into_iter().zip(families).find(|(_, family)| rule.is_named_by(family)).map(|(subject, _)| subject)
    }

    /// Its name in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Self::Request => "options",
            Self::Modules => "modules",
            Self::Cuda => "CUDA release",
            Self::Shell => "shell syntax",
        }
    }
}

impl Reason {
    /// The subject that it leaves open. `None` is the whole example.
    pub fn subject(&self) -> Option<Subject> {
        use Reason::*;
        match self {
            Exempt | Waived(_) | CounterExample => None,
            InnerCommand(name) if Command::parse(name).is_none() => Some(Subject::Modules),
            InnerCommand(_) => Some(Subject::Request),
            Guess(subject, _) | Variable(subject, _) => Some(*subject),
            Fragment | UnseenScript | OptionVariables | Excerpt | Step | StepSize | MayNotRun(_) | Wrapper(_)
            | Elsewhere(_) | NoCluster | OtherScheduler | Slurm(_) => Some(Subject::Request),
            NoModuleList | NoVersions(_) | PartialModuleList(_) | OwnModuleTree(_) | UntoldModule(_)
            | UnseenModules(_) | Branches(_) => Some(Subject::Modules),
            CudaRelease(_) | NvccTarget(_) | GpuModel(_) | Driver | NewerDriver => Some(Subject::Cuda),
        }
    }

    /// A few words for readers on what was not checked. `None` if so little was that the example gets no mark at all.
    pub(crate) fn brief(&self) -> Option<&'static str> {
        use Reason::*;
        Some(match self {
            Exempt | Waived(_) | CounterExample | Elsewhere(_) | NoCluster | OtherScheduler => return None,
            Slurm(Unknown::Partitions) => return None,
            Slurm(unknown) => unknown.brief(),
            Guess(..) => "the values that you fill in",
            Variable(..) => "the values of variables",
            Fragment | Excerpt | OptionVariables | Step | Wrapper(_) => "the rest of the job",
            UnseenScript => "the script",
            StepSize => "what its steps ask for",
            InnerCommand(_) | MayNotRun(_) => "some commands",
            NoModuleList => "modules",
            NoVersions(_) => "module versions",
            PartialModuleList(_) | OwnModuleTree(_) | UntoldModule(_) | UnseenModules(_) | Branches(_) => {
                "some modules"
            }
            CudaRelease(_) | NvccTarget(_) | GpuModel(_) => "the CUDA release",
            Driver | NewerDriver => "the GPU driver",
        })
    }

    /// The key in the cluster's file that would make it needless, if one would.
    pub(crate) fn missing_fact(&self) -> Option<String> {
        match self {
            Self::Slurm(unknown) => unknown.missing_fact(),
            Self::NoCluster => Some("partitions".to_owned()),
            Self::Wrapper(name) => Some(format!("site.wrappers.{name}.command")),
            Self::NoModuleList => Some("modules".to_owned()),
            Self::NoVersions(name) | Self::PartialModuleList(name) => Some(format!("modules.{name}.versions")),
            Self::CudaRelease(name) => Some(format!("modules.{name}.default")),
            Self::GpuModel(_) => Some("nodes.*.gpus".to_owned()),
            Self::Driver => Some("driver".to_owned()),
            _ => None,
        }
    }

    /// Whether a cluster needs it for lack of a fact, and might with that fact have a finding of this rule.
    pub(crate) fn could_hide(&self, rule: &Rule) -> bool {
        let hides = |unknown: &Unknown| rules::slurm::kind_of(rule).is_some_and(|kind| unknown.could_hide(kind));
        match self {
            _ if self.missing_fact().is_none() => false,
            // What a job gets decides whether it has a GPU, and which.
            Self::Slurm(Unknown::Partitions) => Subject::of(rule) != Some(Subject::Modules),
            Self::Slurm(Unknown::Nodes(Hardware::Gpus))
                if *rule == rules::slurm::NO_GPU || *rule == rules::cuda::OTHER_VENDOR =>
            {
                true
            }
            Self::Slurm(unknown) => hides(unknown),
            Self::Driver => *rule == rules::cuda::DRIVER,
            // A module's release comes from the list too.
            _ if self.subject() == Some(Subject::Modules) => {
                matches!(Subject::of(rule), Some(Subject::Modules | Subject::Cuda))
            }
            _ => Subject::of(rule) == self.subject(),
        }
    }
}

/// One sentence for the author. It may name what the site hides.
impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use Reason::*;
        match self {
            Exempt => write!(f, "it is marked `nocheck`"),
            Waived(code) => write!(f, "a mark allows a finding of `{code}`"),
            CounterExample => {
                write!(f, "its title, the sentence before it, a comment, a mark or a quoted error shows it as wrong")
            }
            Guess(_, word) => write!(f, "`{word}` is taken for a placeholder; write `<{word}>` if it is one"),
            Variable(_, text) => write!(f, "`{text}` has no value until it runs"),
            Fragment => write!(f, "it is part of a job, so it passes if further options could make it run"),
            UnseenScript => write!(f, "the script that it submits is not in view, and may add any option"),
            OptionVariables => write!(f, "variables that Slurm reads may add options"),
            Excerpt => write!(f, "it may be an excerpt, so what rests on a default only warns"),
            Step => write!(f, "this `srun` may start a step, of a job that is not in view"),
            StepSize => write!(f, "this step asks for other things than its job, which may not have them"),
            InnerCommand(name) => write!(f, "another program runs this `{name}`, so its words are not read"),
            MayNotRun(name) => {
                write!(f, "`{name}` needs a GPU that the job lacks, but may not run, or is free to fail")
            }
            NvccTarget(name) => write!(f, "it is not known whether this `nvcc` has the target `{name}`"),
            Wrapper(name) => write!(f, "the database does not say what `{name}` asks of Slurm"),
            Elsewhere(names) => write!(f, "`--clusters` sends it to `{names}`"),
            NoCluster => write!(f, "the book describes no cluster, so only the form of each option is checked"),
            OtherScheduler => write!(f, "its cluster does not run Slurm"),
            Slurm(unknown) => f.write_str(&unknown.reason()),
            NoModuleList => write!(f, "the database lists no modules"),
            NoVersions(name) => write!(f, "the database lists no versions of `{name}`"),
            PartialModuleList(name) => write!(f, "the list is partial, and cannot vouch for this `{name}`"),
            OwnModuleTree(name) => write!(f, "this `{name}` may come from a module tree that the reader has added"),
            UntoldModule(word) => write!(f, "the list of modules cannot tell what `{word}` loads"),
            UnseenModules(name) => write!(f, "something out of view may have loaded what `{name}` needs"),
            Branches(name) => write!(f, "`{name}` conflicts with a module that may be in another branch"),
            CudaRelease(name) => write!(f, "the database does not say which CUDA release `{name}` loads"),
            GpuModel(title) => write!(f, "the catalogue does not say which CUDA releases suit the {title}"),
            Driver => write!(f, "the database states no driver for the job's nodes"),
            NewerDriver => write!(f, "forward-compatibility libraries stand in for a driver that is too old"),
        }
    }
}

//! Reading a request from a script's directives or a command's words, exactly as Slurm's commands read it.
//!
//! `script` finds the words, `words` turns them into options, and `value` reads each value, with `keywords` for the small
//! grammars. `conflicts` and `combinations` check the set.
//! `foreign` translates `#PBS` and `#BSUB` lines, `unmodelled` notes what no verdict covers, and `skipped` keeps the
//! directives that Slurm passes over.

mod array;
mod bindings;
mod combinations;
mod conflicts;
mod constraint;
mod dependency;
mod foreign;
mod frequencies;
mod keywords;
mod moment;
mod numerals;
mod repair;
mod script;
mod signals;
mod skipped;
mod unmodelled;
mod value;
mod words;

pub use self::script::is_directive;
pub use array::Array;
pub use foreign::is_foreign_directive;
pub use repair::is_dash;
pub(crate) use {
    constraint::{Constraint, Term},
    value::{NodeRange, Resource, Value},
};

use self::skipped::{Skipped, SkippedLine};
use crate::{Cluster, Command, Finding, Gap, OptionName as Opt, Span, Version, behaviour::Behaviour};

/// Stands for a placeholder in a [`Word`] or a [`JobOption`]'s value.
pub const UNKNOWN: char = '\u{FFFC}';

/// How to read a request. The default is a real file or command, with Slurm's own strictness.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode<'a> {
    /// It stands in a page: line endings do not matter, and a blank value or an account that the cluster lacks is a
    /// placeholder.
    pub page: bool,
    /// It is only part of a request. It needs no shebang, and is wrong only if no further options could make it run.
    pub fragment: bool,
    /// The parts of a script that the reader is meant to replace, in order. Words hold [`UNKNOWN`] instead.
    pub placeholders: &'a [Span],
}

/// One word of a command, after the shell has removed its quotes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// The word, with [`UNKNOWN`] in place of each placeholder or shell expansion.
    pub text: String,
    /// Where it was written, quotes included.
    pub span: Span,
}

impl From<&str> for Word {
    /// A word that was written nowhere.
    fn from(text: &str) -> Self {
        Self { text: text.into(), span: 0..0 }
    }
}

impl Word {
    /// Whether offsets in the text are offsets in the source, so that a part of the word can be replaced.
    fn is_verbatim(&self) -> bool {
        self.text.len() == self.span.len() && !self.text.contains(UNKNOWN)
    }
}

/// One option of a request.
#[derive(Clone, Debug, PartialEq)]
pub struct JobOption {
    /// Which option it is.
    pub name: Opt,
    /// The long name of one that is not Slurm's.
    other_name: Option<String>,
    /// Its value as written, without quotes.
    pub value: Option<String>,
    /// The option with its value.
    pub span: Span,
    /// The value alone, where it was written without quotes or placeholders.
    pub value_span: Option<Span>,
    pub(crate) parsed: Value,
}

impl JobOption {
    /// Its full long name without dashes, also where that is a plug-in's.
    pub fn long_name(&self) -> &str {
        self.other_name.as_deref().unwrap_or(self.name.as_str())
    }

    /// Whether a page leaves its value out, for the reader to fill in.
    pub fn is_blank(&self) -> bool {
        self.parsed == Value::Unknown && self.value.as_deref().is_none_or(str::is_empty)
    }
}

/// The options of a job, or of one component of a heterogeneous job.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Component {
    /// In the order given, after those that it inherits from the component before it.
    pub options: Vec<JobOption>,
    /// The CPUs in all, where a submit filter has left them at odds with the options.
    pub(crate) cpus: Option<u64>,
}

impl Component {
    /// The option of that name. When it is repeated, the last one counts.
    pub fn get(&self, name: Opt) -> Option<&JobOption> {
        self.options.iter().rfind(|option| option.name == name)
    }

    /// The option that the database calls by this long name, which may be a plug-in's.
    pub(crate) fn get_spelt(&self, long_name: &str) -> Option<&JobOption> {
        match Opt::parse(long_name) {
            Some(name) => self.get(name),
            None => self.options.iter().rfind(|option| option.long_name() == long_name),
        }
    }

    /// Whether any option asks for a GPU, or may do so once its placeholder is filled in.
    pub fn asks_for_gpus(&self) -> bool {
        let asks = |option: &JobOption| match &option.parsed {
            Value::Resources(list) => list.iter().any(|item| item.name == "gpu" && item.count != Some(0)),
            _ => true,
        };
        GPU_OPTIONS.iter().filter_map(|name| self.get(*name)).any(asks)
    }

    pub(crate) fn value(&self, name: Opt) -> Option<&Value> {
        self.get(name).map(|option| &option.parsed)
    }

    pub(crate) fn number(&self, name: Opt) -> Option<u64> {
        match self.value(name)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) fn resources(&self, name: Opt) -> &[Resource] {
        match self.value(name) {
            Some(Value::Resources(list)) => list,
            _ => &[],
        }
    }

    /// The value of a text option, unless it is a placeholder.
    pub(crate) fn text(&self, name: Opt) -> Option<&str> {
        self.get(name).filter(|option| option.parsed != Value::Unknown)?.value.as_deref()
    }

    /// Whether it has an option beside which Slurm ignores `--hint`.
    pub(crate) fn overrides_hint(&self, version: Version) -> bool {
        let has = |names: &[Opt]| names.iter().any(|name| self.get(*name).is_some());
        has(&[Opt::NtasksPerCore, Opt::ThreadsPerCore, Opt::ExtraNodeInfo])
            || version.has(Behaviour::LayoutBeatsHint) && has(&[Opt::SocketsPerNode, Opt::CoresPerSocket])
            || self.text(Opt::CpuBind).is_some_and(|binding| !matches!(binding, "v" | "verbose"))
    }

    /// Whether it has options that exclude each other.
    pub(crate) fn has_conflict(&self, version: Version) -> bool {
        let mut findings = Vec::new();
        conflicts::check(self, version, &mut findings);
        !findings.is_empty()
    }

    /// Points a finding at whichever of these options were given.
    pub(crate) fn blame(&self, mut finding: Finding, names: &[Opt]) -> Finding {
        finding.spans.extend(names.iter().filter_map(|name| self.get(*name)).map(|option| option.span.clone()));
        finding
    }

    /// The start of the next component: some options carry over.
    fn successor(&self) -> Self {
        const INHERITED: [Opt; 10] = [
            Opt::Account,
            Opt::Array,
            Opt::Exclude,
            Opt::JobName,
            Opt::Mem,
            Opt::Prefer,
            Opt::Qos,
            Opt::Reservation,
            Opt::Time,
            Opt::TimeMin,
        ];
        Self { options: INHERITED.iter().filter_map(|name| self.get(*name)).cloned().collect(), cpus: None }
    }
}

/// The options that can ask for GPUs.
pub(crate) const GPU_OPTIONS: &[Opt] = &[
    Opt::Gres,
    Opt::Gpus,
    Opt::GpusPerNode,
    Opt::GpusPerTask,
    Opt::GpusPerSocket,
    Opt::TresPerTask,
    Opt::NtasksPerGpu,
];

/// What a script or a command asks Slurm for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    /// The command that reads it.
    pub command: Command,
    /// One, or several for a heterogeneous job.
    pub components: Vec<Component>,
    /// Faults of syntax, which need no cluster. These are all that can be said of a job step.
    pub findings: Vec<Finding>,
    /// What reading alone shows that no verdict can vouch for. These are all the gaps of a job step.
    pub gaps: Vec<Gap>,
    /// For a command: the index of the first word that is not an option, which names the program or script.
    pub program: Option<usize>,
    /// Whether there may be options that were not read: it is a fragment, or an option is a placeholder or misspelt.
    pub fragment: bool,
    /// See [`Mode::page`].
    pub page: bool,
    /// It only measures a limit, so the site's rules on which options to use do not apply.
    pub(crate) is_probe: bool,
    /// The options that come from another scheduler's directives: where each stands, and how Slurm spells it.
    pub(crate) translated: Vec<(Span, String)>,
    pub(crate) skipped: Option<Box<Skipped>>,
    /// The script's text, where there is a submit filter to read it.
    pub(crate) script: Option<String>,
}

impl Request {
    /// Reads a batch script. The cluster gives the release and the site's extra options; its default value will do.
    pub fn from_script(script: &str, cluster: &Cluster, mode: Mode) -> Self {
        let (mut request, lines) = Self::read_script(script, cluster, mode, false);
        request.script = cluster.site.filter.as_ref().map(|_| script.into());
        if !lines.is_empty() {
            let skipped = Skipped { lines, as_meant: Self::read_script(script, cluster, mode, true).0 };
            request.findings.extend(skipped.faults_among(skipped.as_meant.findings.clone()));
            request.findings.sort_by_key(|finding| finding.spans.first().map(|span| span.start));
            request.skipped = Some(Box::new(skipped));
        }
        request
    }

    fn read_script(script: &str, cluster: &Cluster, mode: Mode, reads_skipped: bool) -> (Self, Vec<SkippedLine>) {
        let mut reader = words::Reader::new(Command::Sbatch, cluster, mode);
        let directives = script::directives(script, mode, reads_skipped, &mut reader.request);
        reader.line_ends = directives.line_ends;
        let mut translation = foreign::Translation::of(script, mode, cluster.version.unwrap_or(Version::NEWEST));
        for component in directives.components.iter().take(words::MOST_COMPONENTS + 1) {
            reader.read_directives(component);
            reader.apply(&mut translation);
        }
        (reader.finish(), directives.skipped)
    }

    /// Reads the words that follow a command's name.
    pub fn from_words(command: Command, words: &[Word], cluster: &Cluster, mode: Mode) -> Self {
        let mut reader = words::Reader::new(command, cluster, mode);
        reader.read_command(words);
        reader.finish()
    }

    /// Makes placeholders of the options that stand at these places.
    pub(crate) fn leave_open(&mut self, places: &[&Span]) {
        let options = self.components.iter_mut().flat_map(|component| &mut component.options);
        options.filter(|option| places.contains(&&option.span)).for_each(|option| option.parsed = Value::Unknown);
    }

    /// Whether it only prints something, as `--help` does, and submits no job.
    pub fn is_query(&self) -> bool {
        self.components
            .iter()
            .flat_map(|component| &component.options)
            .any(|option| matches!(option.name, Opt::Help | Opt::Usage | Opt::Version) || option.parsed == Value::Help)
    }
}

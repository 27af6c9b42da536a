//! What is wrong with a request: the kind of fault, where it is, which facts forbid it, and the way out.

use std::ops::Range;

use serde::Serialize;

use crate::Fact;

/// A byte range in the text that a request was read from.
pub type Span = Range<usize>;

macro_rules! kinds {
    ($($kind:ident $name:literal $summary:literal,)*) => {
        /// A kind of fault. Each is one rule with a stable name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FaultKind {
            $(#[doc = $summary] $kind,)*
        }

        impl FaultKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$kind,)*];

            /// The rule's name, such as `time-limit`.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$kind => $name,)* }
            }

            /// One sentence on what the rule finds.
            pub const fn summary(self) -> &'static str {
                match self { $(Self::$kind => $summary,)* }
            }
        }
    };
}

kinds! {
    Shebang "shebang" "The script does not start with `#!`.",
    Encoding "encoding" "The script has Windows line endings or a NUL character.",
    Directive "directive" "A directive holds an unclosed quote, or a word that is not an option.",
    IgnoredDirective "ignored-directive" "Slurm skips a directive: it is indented, misspelt or after a command.",
    ShellVariable "shell-variable" "A directive holds a shell variable, which Slurm does not expand.",
    TypographicDash "typographic-dash" "An option holds a typographic dash, quote or space.",
    UnknownOption "unknown-option" "The command has no such option, or the abbreviation fits several.",
    InvalidValue "invalid-value" "An option's value is missing, or is not in a form that Slurm reads.",
    Conflict "conflicting-options" "Options exclude or contradict each other, or one needs another.",
    Adjusted "adjusted-request" "Slurm accepts the job, but changes what it asks for.",
    Partition "partition" "The partition does not exist, or is closed to this job.",
    Account "account" "The account does not exist, or may not be used here.",
    Qos "qos" "The QOS does not exist, or may not be used here.",
    Gres "gres" "No node has the GPU type or other generic resource.",
    Constraint "constraint" "No node has the features.",
    NodeList "node-list" "A named node does not exist, or cannot take the job.",
    License "license" "The licence does not exist, or there are too few.",
    TimeLimit "time-limit" "The job asks for more time than is allowed.",
    NodeLimit "node-limit" "The job asks for more nodes than exist or are allowed.",
    CpuLimit "cpu-limit" "The job asks for more CPUs than exist or are allowed.",
    MemoryLimit "memory-limit" "The job asks for more memory than exists or is allowed.",
    GpuLimit "gpu-limit" "The job asks for more GPUs than exist or are allowed.",
    ResourceLimit "resource-limit" "The job asks for too much of another resource, such as local disk.",
    JobLimit "job-limit" "The array is too large, or the user may not have that many jobs.",
    Minimum "below-minimum" "The job asks for less than the partition or QOS demands, such as no GPU.",
    SiteRule "site-rule" "The job breaks one of the site's own rules, or its submit filter refuses it.",
    FilterNotice "filter-notice" "The submit filter lets the job through, but has a message for its user or fails on it.",
    BrokenFilter "broken-filter" "The submit filter does not load, passes a limit, or requires a file outside its folder.",
}

impl FaultKind {
    /// Whether the text alone shows it, whatever the cluster.
    pub(crate) fn is_of_text(self) -> bool {
        use FaultKind::*;
        matches!(self, Shebang | Encoding | Directive | IgnoredDirective | ShellVariable | TypographicDash)
    }

    /// Whether it comes of what the site adds to Slurm, which a job step never meets.
    pub fn is_of_site(self) -> bool {
        matches!(self, Self::SiteRule | Self::FilterNotice)
    }

    /// Whether it is about how large the job is.
    pub(crate) fn is_size(self) -> bool {
        matches!(self, Self::NodeLimit | Self::CpuLimit | Self::GpuLimit | Self::MemoryLimit | Self::Minimum)
    }
}

impl Serialize for FaultKind {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// What becomes of a job. Worse verdicts sort higher.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// It would start on an idle cluster.
    #[default]
    Accepted,
    /// It is queued, but cannot start even on an idle cluster.
    NeverRuns,
    /// Slurm refuses it.
    Rejected,
}

impl Verdict {
    /// `accepted`, `never_runs` or `rejected`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::NeverRuns => "never_runs",
            Self::Rejected => "rejected",
        }
    }

    pub(crate) fn of(findings: &[Finding]) -> Self {
        findings.iter().map(|finding| finding.verdict).max().unwrap_or_default()
    }
}

/// One fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    /// Its rule.
    pub kind: FaultKind,
    /// What this fault alone does to the job. `Accepted` makes it a warning.
    pub verdict: Verdict,
    /// What is wrong.
    pub message: String,
    /// The way out.
    pub help: Option<String>,
    /// The options at fault, the likeliest first. Empty when the fault is in what the request leaves out.
    pub spans: Vec<Span>,
    /// The facts that forbid it.
    pub facts: Vec<Fact>,
    /// Whether it depends on a default (partition, account, QOS, time, memory), which a submit plug-in could change.
    pub rests_on_default: bool,
    /// What a caller may need to know beyond its kind.
    pub detail: Detail,
    /// A repair.
    pub fix: Option<Box<Fix>>,
    /// How far the job is over a limit, where the fault is one of amount.
    #[serde(skip)]
    pub(crate) excess: Option<Excess>,
    /// How many of the first `facts` are those of a tighter limit, which Slurm would come to only later.
    #[serde(skip)]
    pub(crate) tighter_facts: usize,
}

/// What a job asks for and what a limit allows, in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Excess {
    pub asked: u64,
    pub allowed: u64,
}

impl Excess {
    /// The part of the request that is allowed.
    pub(crate) fn share(self) -> f64 {
        self.allowed as f64 / self.asked.max(1) as f64
    }

    /// What is left of an amount to which the request is proportional, once it is cut down to the limit.
    pub(crate) fn cut(self, amount: u64) -> u64 {
        (u128::from(amount) * u128::from(self.allowed) / u128::from(self.asked.max(1))) as u64
    }
}

/// The particulars of a fault, so that nobody need read them out of its message.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// There are none.
    #[default]
    None,
    /// The message is a submit filter's own, with which it refuses the job.
    FilterWords,
    /// The command has no long option of this name.
    UnknownLongOption {
        /// As written, without dashes.
        name: String,
        /// Whether one of Slurm's options was certainly meant. If not, a site's plug-in may have added this one.
        is_slip: bool,
    },
}

/// Text to put in place of a span.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Fix {
    /// What to replace.
    pub span: Span,
    /// What to write there.
    pub replacement: String,
    /// Whether it is certainly what the author meant.
    pub safe: bool,
}

impl Finding {
    pub(crate) fn rejected(kind: FaultKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            verdict: Verdict::Rejected,
            message: message.into(),
            help: None,
            spans: Vec::new(),
            facts: Vec::new(),
            rests_on_default: false,
            detail: Detail::None,
            fix: None,
            excess: None,
            tighter_facts: 0,
        }
    }

    pub(crate) fn warning(kind: FaultKind, message: impl Into<String>) -> Self {
        Self::rejected(kind, message).giving(Verdict::Accepted)
    }

    pub(crate) fn giving(mut self, verdict: Verdict) -> Self {
        self.verdict = verdict;
        self
    }

    pub(crate) fn at_worst(mut self, verdict: Verdict) -> Self {
        self.verdict = self.verdict.min(verdict);
        self
    }

    pub(crate) fn at(mut self, span: &Span) -> Self {
        self.spans.push(span.clone());
        self
    }

    pub(crate) fn citing(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.facts.extend(facts);
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub(crate) fn fix(mut self, span: &Span, replacement: impl Into<String>, safe: bool) -> Self {
        self.fix = Some(Box::new(Fix { span: span.clone(), replacement: replacement.into(), safe }));
        self
    }

    pub(crate) fn over(mut self, asked: u64, allowed: u64) -> Self {
        self.excess = (asked > allowed).then_some(Excess { asked, allowed });
        self
    }

    /// Speaks of the other's limit instead, if that is the one that binds. What becomes of the job stays as it is.
    pub(crate) fn tighten(&mut self, other: Self) {
        let is_tighter = self.excess.zip(other.excess).is_some_and(|(own, new)| new.share() < own.share());
        if is_tighter && self.kind == other.kind && self.is_error() && other.is_error() {
            let grounds = self.facts.split_off(self.tighter_facts);
            (self.message, self.help, self.excess) = (other.message, other.help, other.excess);
            (self.tighter_facts, self.facts) = (other.facts.len(), other.facts);
            self.facts.extend(grounds);
        }
    }

    /// The facts on which Slurm stops the job.
    pub(crate) fn grounds(&self) -> &[Fact] {
        &self.facts[self.tighter_facts..]
    }

    /// Rewords the closest of several partitions' faults.
    pub(crate) fn in_every_partition(&mut self) {
        self.message = format!("no partition can run this: {}", self.message);
    }

    /// Whether it stops the job from running.
    pub fn is_error(&self) -> bool {
        self.verdict != Verdict::Accepted
    }
}

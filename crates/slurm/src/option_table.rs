//! The options of `sbatch`, `srun` and `salloc`, from Slurm 20.11 on.

use std::{fmt, sync::LazyLock};

use self::Syntax::*;
use crate::{Cluster, Command, Version};

const SBATCH: u8 = 1 << Command::Sbatch as u8;
const SRUN: u8 = 1 << Command::Srun as u8;
const SALLOC: u8 = 1 << Command::Salloc as u8;
const ALL: u8 = SBATCH | SRUN | SALLOC;

/// Whether an option has a value. An optional one must be joined to its option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// It has none.
    Nothing,
    /// It has one, which may be the next word.
    Value,
    /// It may have one.
    OptionalValue,
}

/// The form that an option's value takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Syntax {
    Text,
    /// Checked by `keywords`, and otherwise kept as text.
    Keyword,
    /// At least 1.
    Count,
    Number,
    Size,
    Time,
    Nodes,
    Hosts,
    Gres,
    Gpus,
    Tres,
    Licenses,
    Features,
    Array,
    Layout,
}

/// One option, as some releases of some commands have it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spec<'a> {
    pub name: OptionName,
    /// What follows the two dashes. Slurm keeps two spellings of a few options.
    pub spelling: &'a str,
    pub short: Option<char>,
    pub takes: Takes,
    pub syntax: Syntax,
    pub since: Version,
    pub until: Version,
    commands: u8,
}

impl<'a> Spec<'a> {
    /// An option from a plug-in.
    pub(crate) const fn of_plugin(spelling: &'a str, takes: Takes) -> Self {
        let (since, until) = (Version::new(0, 0), Version::new(u8::MAX, 0));
        Self { name: OptionName::Other, spelling, short: None, takes, syntax: Text, since, until, commands: ALL }
    }

    pub(crate) fn is_for(&self, command: Command) -> bool {
        self.commands & (1 << command as u8) != 0
    }

    /// An unknown release may be any, so it has every option.
    pub(crate) fn is_in(&self, version: Option<Version>) -> bool {
        version.is_none_or(|version| (self.since..=self.until).contains(&version))
    }

    /// The spelling that this option goes by.
    pub(crate) fn long_name(&self) -> &'a str {
        if self.name == OptionName::Other { self.spelling } else { self.name.as_str() }
    }

    const fn named(self, name: OptionName) -> Self {
        Self { name, spelling: if self.spelling.is_empty() { name.as_str() } else { self.spelling }, ..self }
    }

    const fn spelt(self, spelling: &'a str) -> Self {
        Self { spelling, ..self }
    }

    const fn short(self, letter: char) -> Self {
        Self { short: Some(letter), ..self }
    }

    const fn since(self, year: u8, month: u8) -> Self {
        Self { since: Version::new(year, month), ..self }
    }

    const fn until(self, year: u8, month: u8) -> Self {
        Self { until: Version::new(year, month), ..self }
    }
}

const fn flag(commands: u8) -> Spec<'static> {
    Spec { commands, ..Spec::of_plugin("", Takes::Nothing) }
}

const fn value(commands: u8, syntax: Syntax) -> Spec<'static> {
    Spec { takes: Takes::Value, syntax, ..flag(commands) }
}

const fn optional(commands: u8, syntax: Syntax) -> Spec<'static> {
    Spec { takes: Takes::OptionalValue, syntax, ..flag(commands) }
}

/// The name, letter and form of each option that a command has in any release, and of those that plug-ins add.
pub fn option_forms(command: Command, cluster: &Cluster) -> impl Iterator<Item = (&str, Option<char>, Takes)> {
    let built_in = OPTIONS.iter().filter(move |spec| spec.is_for(command)).map(|spec| *spec as Spec<'_>);
    let unlisted = PYXIS.iter().filter(|spec| site_options(cluster).all(|listed| listed.spelling != spec.spelling));
    let all = built_in.chain(site_options(cluster)).chain(unlisted.map(|spec| *spec as Spec<'_>));
    all.map(|spec| (spec.spelling, spec.short, spec.takes))
}

/// The long options that a command has on this cluster, with their forms.
pub fn long_options(command: Command, cluster: &Cluster) -> impl Iterator<Item = (&str, Takes)> {
    let built_in = OPTIONS.iter().filter(move |spec| spec.is_for(command) && spec.is_in(cluster.version));
    built_in.map(|spec| *spec as Spec<'_>).chain(site_options(cluster)).map(|spec| (spec.spelling, spec.takes))
}

/// The options that the cluster lists for its plug-ins.
pub(crate) fn site_options(cluster: &Cluster) -> impl Iterator<Item = Spec<'_>> {
    cluster.site.options.iter().map(|extra| {
        let spelling = extra.name.trim_start_matches('-');
        let stated = extra.takes_value.map(|takes| if takes { Takes::Value } else { Takes::Nothing });
        let usual = || PYXIS.iter().find(|spec| spec.spelling == spelling).map(|spec| spec.takes);
        Spec::of_plugin(spelling, stated.or_else(usual).unwrap_or(Takes::OptionalValue))
    })
}

/// Every form of the option with this spelling.
pub(crate) fn spelt(spelling: &str) -> impl DoubleEndedIterator<Item = &'static Spec<'static>> + use<> {
    let rest = &OPTIONS[OPTIONS.partition_point(|spec| spec.spelling < spelling)..];
    rest[..rest.iter().take_while(|spec| spec.spelling == spelling).count()].iter()
}

/// The options that have this short form.
pub(crate) fn lettered(letter: char) -> impl Iterator<Item = &'static Spec<'static>> {
    static BY_LETTER: LazyLock<Vec<&Spec>> = LazyLock::new(|| {
        let mut specs = Vec::from_iter(OPTIONS.iter().filter(|spec| spec.short.is_some()));
        specs.sort_by_key(|spec| spec.short);
        specs
    });
    let rest = &BY_LETTER[BY_LETTER.partition_point(|spec| spec.short < Some(letter))..];
    rest.iter().copied().take_while(move |spec| spec.short == Some(letter))
}

impl OptionName {
    /// Slurm's option with this long name, which has no dashes before it and is not abbreviated.
    pub fn parse(long_name: &str) -> Option<Self> {
        spelt(long_name).next().map(|spec| spec.name)
    }
}

impl fmt::Display for OptionName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

macro_rules! options {
    ($($variant:ident $name:literal: $($form:expr),+;)*) => {
        /// An option of `sbatch`, `srun` or `salloc`, however it was written: `-n` is `Ntasks`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum OptionName {
            $(#[doc = concat!("`--", $name, "`")] $variant,)*
            /// A site's or a plug-in's option. [`JobOption::long_name`](crate::JobOption::long_name) says which.
            Other,
        }

        impl OptionName {
            /// The long name, without dashes.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                    Self::Other => "other",
                }
            }
        }

        const FORMS: &[Spec<'static>] = &[$($($form.named(OptionName::$variant),)+)*];
    };
}

/// Slurm's options, in order of spelling.
pub(crate) static OPTIONS: LazyLock<Vec<Spec<'static>>> = LazyLock::new(|| {
    let mut options = FORMS.to_vec();
    options.sort_by_key(|spec| spec.spelling);
    options
});

// Where releases differ on an option, its newest form comes first.
options! {
    AccelBind "accel-bind": value(SRUN, Keyword);
    Account "account": value(ALL, Text).short('A');
    AcctgFreq "acctg-freq": value(ALL, Keyword);
    Array "array": value(SBATCH, Array).short('a');
    Async "async": flag(SRUN).since(26, 5);
    Autocomplete "autocomplete": value(ALL, Text).since(23, 2);
    Batch "batch": value(SBATCH, Text);
    Bb "bb": value(ALL, Text);
    Bbf "bbf": value(ALL, Text);
    Bcast "bcast": optional(SRUN, Text);
    BcastExclude "bcast-exclude": value(SRUN, Text).since(21, 8);
    Begin "begin": value(ALL, Keyword).short('b');
    Bell "bell": flag(SALLOC);
    Chdir "chdir": value(ALL, Text).short('D');
    ClusterConstraint "cluster-constraint": value(ALL, Text);
    Clusters "clusters": value(ALL, Text).short('M'), value(ALL, Text).spelt("cluster");
    Comment "comment": value(ALL, Text);
    Compress "compress": optional(SRUN, Text);
    ConsolidateSegments "consolidate-segments": flag(ALL).since(25, 11);
    Constraint "constraint": value(ALL, Features).short('C');
    Container "container": value(ALL, Text).since(21, 8);
    ContainerId "container-id": value(ALL, Text).since(23, 2);
    ContainerType "container-type": value(ALL, Text).since(26, 5);
    Context "context": value(ALL, Text).since(21, 8);
    Contiguous "contiguous": flag(ALL);
    CoreSpec "core-spec": value(ALL, Number).short('S');
    CoresPerSocket "cores-per-socket": value(ALL, Count);
    CpuBind "cpu-bind": value(SRUN, Keyword), value(SRUN, Keyword).spelt("cpu_bind");
    CpuFreq "cpu-freq": value(ALL, Keyword);
    CpusPerGpu "cpus-per-gpu": value(ALL, Count);
    CpusPerTask "cpus-per-task": value(ALL, Count).short('c');
    Deadline "deadline": value(ALL, Keyword);
    DebuggerTest "debugger-test": flag(SRUN);
    DelayBoot "delay-boot": value(ALL, Time);
    Dependency "dependency": value(ALL, Keyword).short('d');
    DisableStatus "disable-status": flag(SRUN).short('X');
    Distribution "distribution": value(ALL, Keyword).short('m');
    Epilog "epilog": value(SRUN, Text);
    Error "error": value(SBATCH | SRUN, Text).short('e');
    Exact "exact": flag(SRUN);
    Exclude "exclude": value(ALL, Hosts).short('x');
    Exclusive "exclusive": optional(ALL, Keyword);
    Export "export": value(SBATCH | SRUN, Text);
    ExportFile "export-file": value(SBATCH, Text);
    External "external": flag(SBATCH).since(25, 5);
    ExternalLauncher "external-launcher": optional(SRUN, Text).since(24, 5), flag(SRUN).since(23, 11).until(23, 11);
    Extra "extra": value(ALL, Text).since(23, 2);
    ExtraNodeInfo "extra-node-info": value(ALL, Layout).short('B');
    GetUserEnv "get-user-env":
        flag(SBATCH).since(25, 5),
        optional(SBATCH, Keyword).since(24, 11).until(24, 11),
        optional(SBATCH | SALLOC, Keyword).until(24, 5);
    Gid "gid": value(SBATCH, Text).since(23, 2), value(ALL, Text).until(22, 5);
    GpuBind "gpu-bind": value(ALL, Keyword);
    GpuFreq "gpu-freq": value(ALL, Keyword);
    Gpus "gpus": value(ALL, Gpus).short('G');
    GpusPerNode "gpus-per-node": value(ALL, Gpus);
    GpusPerSocket "gpus-per-socket": value(ALL, Gpus);
    GpusPerTask "gpus-per-task": value(ALL, Gpus);
    Gres "gres": value(ALL, Gres);
    GresFlags "gres-flags": value(ALL, Keyword);
    Help "help": flag(ALL).short('h');
    HetGroup "het-group": value(SRUN, Keyword), value(SRUN, Keyword).spelt("pack-group");
    Hint "hint": value(ALL, Keyword);
    Hold "hold": flag(ALL).short('H');
    IgnorePbs "ignore-pbs": flag(SBATCH);
    IgnoreSignals "ignore-signals": value(SRUN, Keyword).since(26, 5);
    Immediate "immediate": optional(SRUN | SALLOC, Number).short('I');
    Input "input": value(SBATCH | SRUN, Text).short('i');
    Interactive "interactive": flag(SRUN);
    JobName "job-name": value(ALL, Text).short('J');
    Jobid "jobid": value(SRUN, Keyword);
    KillCommand "kill-command": optional(SALLOC, Keyword).short('K');
    KillOnBadExit "kill-on-bad-exit": optional(SRUN, Number).short('K');
    KillOnInvalidDep "kill-on-invalid-dep": value(SBATCH, Keyword);
    Label "label": flag(SRUN).short('l');
    Licenses "licenses": value(ALL, Licenses).short('L');
    MailType "mail-type": value(ALL, Keyword);
    MailUser "mail-user": value(ALL, Text);
    McsLabel "mcs-label": value(ALL, Text);
    Mem "mem": value(ALL, Size);
    MemBind "mem-bind": value(ALL, Keyword);
    MemPerCpu "mem-per-cpu": value(ALL, Size);
    MemPerGpu "mem-per-gpu": value(ALL, Size);
    MemUpdate "mem-update": value(ALL, Keyword).since(26, 5);
    Mincpus "mincpus": value(ALL, Count);
    Mpi "mpi": value(SRUN, Text);
    MsgTimeout "msg-timeout": value(SRUN, Count);
    MultiProg "multi-prog": flag(SRUN);
    Network "network": value(ALL, Text);
    Nice "nice": optional(ALL, Keyword);
    NoAllocate "no-allocate": flag(SRUN).short('Z');
    NoBell "no-bell": flag(SALLOC);
    NoKill "no-kill": optional(ALL, Keyword).short('k');
    NoRequeue "no-requeue": flag(SBATCH);
    NoShell "no-shell": flag(SALLOC);
    Nodefile "nodefile": value(ALL, Text).short('F');
    Nodelist "nodelist": value(ALL, Hosts).short('w');
    Nodes "nodes": value(ALL, Nodes).short('N');
    Ntasks "ntasks": value(ALL, Count).short('n');
    NtasksPerCore "ntasks-per-core": value(ALL, Count);
    NtasksPerGpu "ntasks-per-gpu": value(ALL, Count), value(ALL, Count).spelt("ntasks-per-tres");
    NtasksPerNode "ntasks-per-node": value(ALL, Count), value(ALL, Count).spelt("tasks-per-node");
    NtasksPerSocket "ntasks-per-socket": value(ALL, Count);
    OomKillStep "oom-kill-step": optional(ALL, Keyword).since(24, 11);
    OpenMode "open-mode": value(SBATCH | SRUN, Keyword);
    Output "output": value(SBATCH | SRUN, Text).short('o');
    Overcommit "overcommit": flag(ALL).short('O');
    Overlap "overlap": optional(SRUN, Text).since(22, 5), flag(SRUN).until(21, 8);
    Oversubscribe "oversubscribe": flag(ALL).short('s');
    Parsable "parsable": flag(SBATCH | SRUN).since(26, 5), flag(SBATCH).until(25, 11);
    Partition "partition": value(ALL, Text).short('p');
    Power "power": value(ALL, Text).until(23, 11);
    Prefer "prefer": value(ALL, Features).since(22, 5);
    PreserveEnv "preserve-env": flag(SRUN).short('E');
    Priority "priority": value(ALL, Keyword);
    Profile "profile": value(ALL, Keyword);
    Prolog "prolog": value(SRUN, Text);
    Propagate "propagate": optional(SBATCH | SRUN, Keyword);
    Pty "pty": optional(SRUN, Text).since(23, 2), flag(SRUN).until(22, 5);
    Qos "qos": value(ALL, Text).short('q');
    Quiet "quiet": flag(ALL).short('Q');
    QuitOnInterrupt "quit-on-interrupt": flag(SRUN);
    Reboot "reboot": flag(ALL);
    Relative "relative": value(SRUN, Number).short('r');
    Requeue "requeue": optional(SBATCH, Keyword).since(25, 11), flag(SBATCH).until(25, 5);
    Reservation "reservation": value(ALL, Text);
    Resources "resources": value(ALL, Text).since(25, 11);
    ResvPorts "resv-ports": optional(ALL, Number).since(24, 5), optional(SRUN, Number).until(23, 11);
    Segment "segment": value(ALL, Number).since(24, 5);
    SendLibs "send-libs": optional(SRUN, Keyword).since(21, 8);
    Signal "signal": value(ALL, Keyword);
    SlurmdDebug "slurmd-debug": value(SRUN, Keyword);
    SocketsPerNode "sockets-per-node": value(ALL, Count);
    SpreadJob "spread-job": flag(ALL);
    SpreadSegments "spread-segments": flag(ALL).since(25, 11);
    Stepmgr "stepmgr": flag(ALL).since(24, 5);
    Switches "switches": value(ALL, Keyword);
    TaskEpilog "task-epilog": value(SRUN, Text);
    TaskProlog "task-prolog": value(SRUN, Text);
    TestOnly "test-only": flag(SBATCH | SRUN);
    ThreadSpec "thread-spec": value(ALL, Count);
    Threads "threads": value(SRUN, Count).short('T');
    ThreadsPerCore "threads-per-core": value(ALL, Count);
    Time "time": value(ALL, Time).short('t');
    TimeMin "time-min": value(ALL, Time);
    Tmp "tmp": value(ALL, Size);
    Treewidth "treewidth": value(SRUN, Keyword).since(23, 11);
    TresBind "tres-bind": value(ALL, Keyword).since(23, 11);
    TresPerTask "tres-per-task": value(ALL, Tres).since(23, 2);
    Uid "uid": value(SBATCH, Text).since(23, 2), value(ALL, Text).until(22, 5);
    Unbuffered "unbuffered": flag(SRUN).short('u');
    Usage "usage": flag(ALL);
    UseMinNodes "use-min-nodes": flag(ALL);
    Verbose "verbose": flag(ALL).short('v');
    Version "version": flag(ALL).short('V');
    Wait "wait": flag(SBATCH).short('W'), value(SRUN, Number).short('W');
    WaitAllNodes "wait-all-nodes": value(SBATCH | SALLOC, Keyword);
    WaitForChildren "wait-for-children": flag(SRUN).since(25, 5);
    Wckey "wckey": value(ALL, Text);
    Whole "whole": flag(SRUN);
    Wrap "wrap": value(SBATCH, Text);
    X11 "x11": optional(SRUN | SALLOC, Text);
}

/// The options of Pyxis, NVIDIA's plug-in for containers. So many sites have it that they are read on any cluster.
pub(crate) static PYXIS: &[Spec<'static>] = &[
    Spec::of_plugin("container-entrypoint", Takes::Nothing),
    Spec::of_plugin("container-entrypoint-log", Takes::Nothing),
    Spec::of_plugin("container-env", Takes::Value),
    Spec::of_plugin("container-image", Takes::Value),
    Spec::of_plugin("container-mount-home", Takes::Nothing),
    Spec::of_plugin("container-mounts", Takes::Value),
    Spec::of_plugin("container-name", Takes::Value),
    Spec::of_plugin("container-readonly", Takes::Nothing),
    Spec::of_plugin("container-remap-root", Takes::Nothing),
    Spec::of_plugin("container-save", Takes::Value),
    Spec::of_plugin("container-unshare", Takes::Value),
    Spec::of_plugin("container-workdir", Takes::Value),
    Spec::of_plugin("container-writable", Takes::Nothing),
    Spec::of_plugin("no-container-entrypoint", Takes::Nothing),
    Spec::of_plugin("no-container-mount-home", Takes::Nothing),
    Spec::of_plugin("no-container-remap-root", Takes::Nothing),
];

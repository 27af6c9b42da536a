//! The one model that every source fills: records whose keys and values are spelt as Slurm's text output spells them.
//!
//! A key that a record lacks is a fact that its source does not give. An empty value is a setting that is not set. Only
//! the keys listed here are kept, so reasons and comments never get any further.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::LazyLock;

use anyhow::{Result, anyhow};
use base::source::Span;

use crate::dump::fault;

/// What a record describes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Settings,
    Node,
    /// A line of `gres.conf`.
    Device,
    Partition,
    License,
    Qos,
    /// An account, a user's use of one, or a user alone.
    Association,
}

/// A kind of source. Where two give one fact, the later kind is believed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Form {
    Conf,
    Json,
    Text,
}

/// Keys, each followed by its other spellings after `|`, and after `=` by the value that holds where `scontrol` or
/// `slurm.conf` leaves it out.
type Keys = &'static [&'static str];

#[rustfmt::skip]
const SHARES: Keys = &[
    "DefMemPerCPU=", "DefMemPerNode=", "MaxMemPerCPU=", "MaxMemPerNode=", "DefMemPerGPU=", "DefCpuPerGPU=",
];
#[rustfmt::skip]
const SETTINGS: Keys = &[
    "ClusterName", "SLURM_VERSION", "AccountingStorageType", "AccountingStorageEnforce=", "AccountingStorageTRES=",
    "EnforcePartLimits=NO", "SelectType", "SelectTypeParameters", "MaxArraySize=1001",
    "SchedulerParameters=", "GresTypes=", "PriorityFlags=", "JobSubmitPlugins=", "CliFilterPlugins=", "Licenses=",
    "TopologyPlugin=none", "PreemptType=", "PreemptMode=OFF",
];
#[rustfmt::skip]
const NODE: Keys = &[
    "NodeName", "CPUTot|CPUs|Procs", "Boards", "Sockets", "SocketsPerBoard", "CoresPerSocket", "ThreadsPerCore",
    "RealMemory", "CoreSpecCount=", "CpuSpecList=", "MemSpecLimit=", "TmpDisk=0", "Weight=1", "Gres=",
    "AvailableFeatures|Features|Feature=", "Partitions", "CPUEfctv", "CfgTRES",
];
/// What a node is doing, which changes from one dump to the next.
pub(super) const NODE_LOAD: Keys = &["State", "CPUAlloc", "AllocMem", "GresUsed", "AllocTRES", "Owner"];
#[rustfmt::skip]
const PARTITION: Keys = &[
    "PartitionName", "Nodes=", "Default=NO", "Hidden=NO", "State=UP", "DefaultTime=", "MaxTime=UNLIMITED", "MinNodes=0",
    "MaxNodes=UNLIMITED", "MaxCPUsPerNode=UNLIMITED", "MaxCPUsPerSocket=", "OverSubscribe|Shared=NO", "Exclusive",
    "SelectTypeParameters=", "QoS=", "AllowAccounts=", "DenyAccounts=", "AllowQos=", "DenyQos=", "AllowGroups=",
    "RootOnly=NO", "ReqResv=NO", "TRESBillingWeights=", "LLN", "Topology", "PreemptMode", "PriorityTier|Priority",
];
#[rustfmt::skip]
const LIMITS: Keys = &[
    "MaxWall", "MaxTRES|MaxTRESPerJob", "MinTRES|MinTRESPerJob", "MaxTRESPerNode", "MaxTRESPU|MaxTRESPerUser",
    "MaxTRESPA|MaxTRESPerAccount", "GrpTRES", "MaxTRESMins", "GrpTRESRunMins", "MaxJobs|MaxJobsPU|MaxJobsPerUser",
    "MaxSubmit|MaxSubmitPU|MaxSubmitJobsPerUser", "MaxJobsPA", "MaxSubmitPA", "GrpJobs", "GrpSubmit",
    "MaxCPUs", "MaxNodes", "MinCPUs", "MaxCPUsPU", "MaxNodesPU", "GrpCPUs", "GrpNodes", "GrpMem", "MaxCPUMins",
    "GrpCPURunMins",
];
#[rustfmt::skip]
const ASSOCIATION: Keys = &[
    "Cluster", "Account", "User", "Partition", "ParentName|ParName", "QOS", "DefaultQOS|DefQOS", "DefaultAccount|DefAcct",
];

/// The keys of one kind of record, ready for use.
#[derive(Default)]
struct Vocabulary {
    /// Each spelling, with the key that it stands for.
    spellings: Vec<(&'static str, &'static str)>,
    defaults: Vec<(&'static str, &'static str)>,
}

impl Vocabulary {
    fn of(lists: &[Keys]) -> Self {
        let mut vocabulary = Self::default();
        for entry in lists.concat() {
            let (spellings, default) = entry.split_once('=').map_or((entry, None), |(keys, value)| (keys, Some(value)));
            let key = spellings.split('|').next().unwrap_or(spellings);
            vocabulary.spellings.extend(spellings.split('|').map(|spelling| (spelling, key)));
            vocabulary.defaults.extend(default.map(|value| (key, value)));
        }
        vocabulary
    }
}

impl Kind {
    fn vocabulary(self) -> &'static Vocabulary {
        static IN_ORDER: LazyLock<[Vocabulary; 7]> = LazyLock::new(|| {
            [
                Vocabulary::of(&[SETTINGS, SHARES]),
                Vocabulary::of(&[NODE, NODE_LOAD]),
                Vocabulary::of(&[&["NodeName", "Name", "Type", "File", "MultipleFiles", "Count"]]),
                Vocabulary::of(&[PARTITION, SHARES]),
                Vocabulary::of(&[&["LicenseName", "Total"]]),
                Vocabulary::of(&[
                    &["Name", "Flags", "Priority", "UsageFactor", "LimitFactor", "Preempt", "PreemptMode"],
                    LIMITS,
                ]),
                Vocabulary::of(&[ASSOCIATION, LIMITS]),
            ]
        });
        &IN_ORDER[self as usize]
    }

    /// The keys that tell one thing of this kind from another.
    pub(super) fn naming_keys(self) -> Keys {
        match self {
            Self::Settings => &[],
            Self::Node => &["NodeName"],
            Self::Device => &["NodeName", "Name", "Type", "File", "MultipleFiles"],
            Self::Partition => &["PartitionName"],
            Self::License => &["LicenseName"],
            Self::Qos => &["Name"],
            Self::Association => &["Cluster", "Account", "User", "Partition"],
        }
    }

    /// The key under which a value is kept, if it is one of use.
    pub(super) fn key(self, written: &str) -> Option<&'static str> {
        let mut spellings = self.vocabulary().spellings.iter();
        spellings.find(|(spelling, _)| spelling.eq_ignore_ascii_case(written)).map(|(_, key)| *key)
    }
}

/// One node, partition, QOS or association, or a cluster's settings.
#[derive(Debug, Clone)]
pub(crate) struct Record {
    pub(crate) kind: Kind,
    pub(crate) form: Form,
    pub(crate) place: Span,
    pub(super) fields: Vec<(&'static str, String)>,
    /// The keys that the source leaves out, and whose values are therefore Slurm's defaults.
    assumed: Vec<&'static str>,
}

impl Record {
    pub(super) fn new(kind: Kind, form: Form, place: Span) -> Self {
        Self { kind, form, place, fields: Vec::new(), assumed: Vec::new() }
    }

    /// Keeps a value if its key is one of use. A later value replaces an earlier one.
    pub(super) fn set(&mut self, key: &str, value: &str) {
        let value = if matches!(value, "(null)" | "N/A") { "" } else { value };
        if key == "JobDefaults" {
            for (key, value) in value.split(',').filter_map(|pair| pair.split_once('=')) {
                self.set(key, value);
            }
        } else if let Some(key) = self.kind.key(key) {
            self.fields.retain(|(own, _)| *own != key);
            self.fields.push((key, value.to_owned()));
        }
    }

    /// Adds what goes without saying in a whole record from `scontrol` or `slurm.conf`.
    pub(super) fn complete(&mut self) {
        for &(key, value) in &self.kind.vocabulary().defaults {
            if self.get(key).is_none() {
                self.fields.push((key, value.to_owned()));
                self.assumed.push(key);
            }
        }
    }

    /// The record without what a cut would make wrong: its defaults, and the values on a last line that has no end.
    pub(super) fn as_stated(&self) -> Self {
        let text = self.place.source().text();
        let last_line = text.rsplit('\n').next().unwrap_or_default().trim_start();
        let ends_there =
            self.form != Form::Json && !last_line.is_empty() && !text[self.place.range().end..].contains('\n');
        let may_be_cut = |key: &&str| match (self.kind, self.form) {
            (Kind::Settings, _) => {
                last_line.split([' ', '=']).next().and_then(|word| self.kind.key(word)) == Some(*key)
            }
            // The reader has seen the keys with which `scontrol` ends these.
            (Kind::Node | Kind::Partition | Kind::License, Form::Text) => false,
            _ => !self.kind.naming_keys().contains(key),
        };
        let mut stated = self.clone();
        stated.fields.retain(|(key, _)| !(self.assumed.contains(key) || (ends_there && may_be_cut(key))));
        stated
    }

    /// Slurm prints no control characters in these values, so one is a sign of damage.
    pub(super) fn ensure_printable(&self) -> Result<()> {
        match self.fields.iter().find(|(_, value)| value.bytes().any(|byte| byte.is_ascii_control())) {
            Some((key, value)) => Err(fault(&self.place, format!("{key}: {value:?} holds a control character"))),
            None => Ok(()),
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&str> {
        debug_assert_eq!(self.kind.key(key), Some(key));
        self.fields.iter().find(|(own, _)| *own == key).map(|(_, value)| value.as_str())
    }

    /// A value, which is empty if it is unknown or not set.
    pub(crate) fn text(&self, key: &str) -> &str {
        self.get(key).unwrap_or_default()
    }

    /// A value as `read` understands it, unless it is unknown or not set.
    pub(crate) fn read<T, E: Display>(&self, key: &str, read: impl Fn(&str) -> Result<T, E>) -> Result<Option<T>> {
        let wrong = |text, why| fault(&self.place.narrow_to(text), format!("{key}: {why}"));
        let given = Some(self.text(key)).filter(|text| !text.is_empty());
        given.map(|text| read(text).map_err(|why| wrong(text, why))).transpose()
    }

    pub(crate) fn parse<T: FromStr<Err: Display>>(&self, key: &str) -> Result<Option<T>> {
        self.read(key, str::parse)
    }

    pub(crate) fn number(&self, key: &str) -> Result<Option<u32>> {
        self.read(key, number)
    }

    /// Sets `fact` from a key. If the record lacks the key, what was known before stays.
    pub(super) fn assign<T>(
        &self,
        key: &str,
        fact: &mut Option<T>,
        read: impl Fn(&str) -> Result<Option<T>>,
    ) -> Result<()> {
        if self.get(key).is_some() {
            *fact = self.read(key, read)?.flatten();
        }
        Ok(())
    }
}

pub(super) fn number(text: &str) -> Result<u32> {
    text.parse().map_err(|_| anyhow!("`{text}` is not a whole number"))
}

/// The items of a list with commas, sorted and without repeats.
pub(crate) fn words(list: &str) -> Vec<String> {
    let mut words: Vec<String> =
        list.split(',').map(str::trim).filter(|word| !word.is_empty()).map(Into::into).collect();
    words.sort_unstable();
    words.dedup();
    words
}

//! What words mean to the reader. The words themselves are in `vocabulary.yaml`, and in the book's settings.

use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::figure::Dimension;
use base::source::Source;
use base::yaml::{self, FromYaml, Node};
use indexmap::IndexMap;

/// The key of `vocabulary.yaml` that holds the fields of Slurm's listings.
const FIELDS: &str = "fields";

/// What a word or a phrase means.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Sense {
    Number(f64),
    Unit(Unit),
    Thing(Thing),
    Cue(Cue),
}

/// A unit, or a word that multiplies a count.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Unit {
    pub(super) name: &'static str,
    pub(super) dimension: Dimension,
    /// In seconds, bytes or things.
    pub(super) scale: f64,
}

impl Unit {
    pub(super) const MILLION: Self = Self::new("million", Dimension::Count, 1e6);
    pub(super) const SECOND: Self = Self::new("second", Dimension::Time, 1.0);
    pub(super) const MINUTE: Self = Self::new("minute", Dimension::Time, 60.0);
    pub(super) const MONTH: Self = Self::new("month", Dimension::Time, 30.0 * 86_400.0);
    pub(super) const MIB: Self = Self::new("MiB", Dimension::Size, (1u64 << 20) as f64);
    const ALL: [Self; 12] = [
        Self::new("thousand", Dimension::Count, 1e3),
        Self::MILLION,
        Self::SECOND,
        Self::MINUTE,
        Self::new("hour", Dimension::Time, 3600.0),
        Self::new("day", Dimension::Time, 86_400.0),
        Self::new("week", Dimension::Time, 7.0 * 86_400.0),
        Self::MONTH,
        Self::MIB,
        Self::new("GiB", Dimension::Size, (1u64 << 30) as f64),
        Self::new("TiB", Dimension::Size, (1u64 << 40) as f64),
        Self::new("PiB", Dimension::Size, (1u64 << 50) as f64),
    ];

    const fn new(name: &'static str, dimension: Dimension, scale: f64) -> Self {
        Self { name, dimension, scale }
    }
}

/// Declares an enum whose variants are keys of the vocabulary.
macro_rules! meanings {
    ($(#[$about:meta])* $name:ident { $($variant:ident = $key:literal),+ $(,)? }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub(super) enum $name { $($variant),+ }

        impl $name {
            const ALL: &[(&str, Self)] = &[$(($key, Self::$variant)),+];
        }
    };
}

meanings! {
    /// What a figure counts or measures, or is for.
    Thing {
        Node = "node", GpuNode = "gpu_node", CpuNode = "cpu_node", LargeNode = "large_node", Cpu = "cpu", Core = "core", Thread = "thread", Socket = "socket",
        Gpu = "gpu", CudaCores = "cuda_cores", TensorCores = "tensor_cores", Memory = "memory",
        GpuMemory = "gpu_memory", Disk = "disk", Space = "space", Quota = "quota", Files = "files", Purge = "purge",
        Backup = "backup", Filesystem = "filesystem", Time = "time", Walltime = "walltime", Queue = "queue", Job = "job", User = "user", Account = "account",
        Partition = "partition", Qos = "qos", Cluster = "cluster", Driver = "driver", Capability = "capability",
        Other = "other",
    }
}

meanings! {
    /// A word that ties a figure to its meaning, or takes the claim back.
    Cue {
        Maximum = "maximum", Minimum = "minimum", Default = "default", Total = "total", Count = "count", Kind = "kind",
        Per = "per", Each = "each", All = "all", Running = "running", Submitted = "submitted", Usable = "usable",
        Has = "has", With = "with", Exists = "exists", Of = "of", After = "after", Suppose = "suppose", On = "on", Adverb = "adverb", Is = "is", They = "they", Not = "not", Yes = "yes", Over = "over", To = "to", And = "and",
        Article = "article", Link = "link", Maker = "maker", About = "about", Request = "request", Example = "example",
        Past = "past", Date = "date", Elsewhere = "elsewhere",
    }
}

impl Thing {
    pub(super) fn is_node(self) -> bool {
        matches!(self, Self::Node | Self::GpuNode | Self::CpuNode | Self::LargeNode)
    }
}

impl Sense {
    /// Every meaning but the numbers, with its key.
    fn all() -> impl Iterator<Item = (&'static str, Self)> {
        let units = Unit::ALL.into_iter().map(|unit| (unit.name, Self::Unit(unit)));
        let things = Thing::ALL.iter().map(|(key, thing)| (*key, Self::Thing(*thing)));
        let cues = Cue::ALL.iter().map(|(key, cue)| (*key, Self::Cue(*cue)));
        [("unlimited", Self::Number(f64::INFINITY))].into_iter().chain(units).chain(things).chain(cues)
    }

    fn of_key(key: &str) -> Option<Self> {
        let number = key.parse::<u32>().ok().map(|number| Self::Number(number.into()));
        number.or_else(|| Self::all().find(|(own, _)| *own == key).map(|(_, sense)| sense))
    }
}

/// Words, and what each means.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Vocabulary(pub(super) Vec<(Sense, Vec<String>)>);

impl FromYaml for Vocabulary {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        let Some(entries) = node.as_map() else {
            diagnostics.push(yaml::wrong_value(node, "meanings, each with a list of words"));
            return None;
        };
        let read = entries.iter().filter_map(|(key, entry)| match Sense::of_key(key) {
            Some(sense) => Some((sense, Vec::from_yaml(&entry.value, diagnostics)?)),
            None => {
                diagnostics.push(yaml::unknown_key(key, entry, &Vec::from_iter(Sense::all().map(|(key, _)| key))));
                None
            }
        });
        Some(Self(read.collect()))
    }
}

pub(super) struct BuiltIn {
    pub(super) vocabulary: Vocabulary,
    /// The heading that stands for each field of Slurm's listings.
    pub(super) fields: IndexMap<String, String>,
}

pub(super) static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    let (words, fields) = include_str!("vocabulary.yaml")
        .split_once(&format!("\n{FIELDS}:"))
        .expect("the vocabulary ends with its fields");
    BuiltIn { vocabulary: embedded(words), fields: embedded(fields) }
});

fn embedded<T: FromYaml>(text: &str) -> T {
    let mut faults = Vec::new();
    let tree = yaml::parse_all(&Source::new("vocabulary.yaml", text).whole(), &mut faults);
    let read = tree.and_then(|tree| T::from_yaml(&tree, &mut faults));
    read.filter(|_| faults.is_empty()).unwrap_or_else(|| panic!("the vocabulary fits its types: {faults:?}"))
}

//! What the database knows, as flat facts that a claim can be compared with.

mod hardware;
mod limits;
mod storage;

use std::sync::OnceLock;

use base::source::Span;
use data::ClusterData;
use data::schema::entries;
use slurm::{Count, Duration, Size};

pub(super) use self::hardware::{of_hosts, of_model, total};
use super::attribute::Attribute;

/// One fact.
#[derive(Debug, Clone)]
pub(super) struct Known {
    pub(super) attribute: Attribute,
    pub(super) value: Value,
    /// Whose it is: "partition `batch`".
    pub(super) owner: String,
    /// Where it is written, unless that is the catalogue.
    pub(super) span: Option<Span>,
    /// The keys under which a page finds it in `cluster`, if it has a name that lasts.
    pub(super) path: Option<Vec<String>>,
    /// Whether it only follows from other facts, so that it can bear a claim out but not contradict one.
    pub(super) is_derived: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Value {
    /// In seconds, bytes or things, and infinite where there is no limit.
    pub(super) amount: f64,
    pub(super) text: String,
}

impl Value {
    fn new(amount: Option<u64>, text: impl ToString) -> Self {
        Self { amount: amount.map_or(f64::INFINITY, |amount| amount as f64), text: text.to_string() }
    }

    /// A version, which is compared as text.
    fn version(text: impl ToString) -> Self {
        Self::new(Some(0), text)
    }

    /// An amount of hardware, which is shown rounded.
    fn capacity(size: Size) -> Self {
        Self::new(size.bytes(), size.rounded())
    }
}

impl From<Duration> for Value {
    fn from(time: Duration) -> Self {
        Self::new(time.seconds(), time)
    }
}

impl From<Size> for Value {
    fn from(size: Size) -> Self {
        Self::new(size.bytes(), size)
    }
}

impl From<Count> for Value {
    fn from(count: Count) -> Self {
        Self::new(count.get(), count)
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::new(Some(number.into()), number)
    }
}

/// Gathers the facts of one thing that stands under some keys of a cluster's file.
struct Gatherer<'a> {
    cluster: &'a ClusterData,
    owner: String,
    keys: [&'a str; 2],
    facts: Vec<Known>,
}

impl<'a> Gatherer<'a> {
    fn new(cluster: &'a ClusterData, owner: String, keys: [&'a str; 2]) -> Self {
        Self { cluster, owner, keys, facts: Vec::new() }
    }

    /// Adds the fact at these further keys, if it is known.
    fn add(&mut self, attribute: Attribute, value: Option<impl Into<Value>>, keys: &[&str]) -> Option<&mut Known> {
        let (value, keys) = (value?.into(), [&self.keys, keys].concat());
        let (span, path) = (self.cluster.span_at(&keys), Some(keys.into_iter().map(str::to_owned).collect()));
        self.facts.push(Known { attribute, value, owner: self.owner.clone(), span, path, is_derived: false });
        self.facts.last_mut()
    }
}

/// The facts of one cluster, each thing's worked out when a claim first needs them.
#[derive(Debug)]
pub(super) struct Sheet {
    partitions: Vec<OnceLock<Vec<Known>>>,
    qos: Vec<OnceLock<Vec<Known>>>,
    groups: Vec<OnceLock<Vec<Known>>>,
    filesystems: Vec<OnceLock<Vec<Known>>>,
    accounts: OnceLock<Vec<Known>>,
}

/// A cluster with its sheet.
#[derive(Clone, Copy)]
pub(super) struct Facts<'a> {
    pub(super) cluster: &'a ClusterData,
    pub(super) sheet: &'a Sheet,
}

impl Sheet {
    pub(super) fn new(cluster: &ClusterData) -> Self {
        let slots = |count| Vec::from_iter(std::iter::repeat_with(OnceLock::new).take(count));
        Self {
            partitions: slots(entries(&cluster.facts.partitions).count()),
            qos: slots(entries(&cluster.facts.qos).count()),
            groups: slots(cluster.groups.len()),
            filesystems: slots(entries(&cluster.facts.filesystems).count()),
            accounts: OnceLock::new(),
        }
    }
}

impl<'a> Facts<'a> {
    pub(super) fn partition(self, name: &str) -> Option<&'a [Known]> {
        let (index, name, own) = self.cluster.facts.partitions.as_ref()?.get_full(name)?;
        Some(self.sheet.partitions[index].get_or_init(|| limits::of_partition(self.cluster, name, own)))
    }

    pub(super) fn qos(self, name: &str) -> Option<&'a [Known]> {
        let (index, name, own) = self.cluster.facts.qos.as_ref()?.get_full(name)?;
        Some(self.sheet.qos[index].get_or_init(|| limits::of_qos(self.cluster, name, own)))
    }

    pub(super) fn filesystem(self, name: &str) -> Option<&'a [Known]> {
        let (index, name, own) = self.cluster.facts.filesystems.as_ref()?.get_full(name)?;
        Some(self.sheet.filesystems[index].get_or_init(|| storage::of_filesystem(self.cluster, name, own)))
    }

    /// What each node of the group of this index has.
    pub(super) fn group(self, index: usize) -> &'a [Known] {
        self.sheet.groups[index].get_or_init(|| hardware::of_group(self.cluster, &self.cluster.groups[index]))
    }

    /// The limits of every account, and of every reader's use of one.
    pub(super) fn accounts(self) -> &'a [Known] {
        self.sheet.accounts.get_or_init(|| limits::of_accounts(self.cluster))
    }
}

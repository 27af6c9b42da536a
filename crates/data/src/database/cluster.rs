//! One cluster, loaded.

use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use base::rules::data::UNMATCHED;
use base::source::{Source, Span};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use shell::modules::{Installed, Listing};
use slurm::Fact;

use super::groups::{self, Group};
use super::origin::Origin;
use super::{admission, check, layers, modules, places, publish, stand_ins};
use crate::schema::{ClusterFile, Limits, Module, Named, Partition, Scheduler, Shares, names_in};

/// Everything that is known of one cluster.
#[derive(Debug)]
pub struct ClusterData {
    /// The name of its files.
    pub name: String,
    /// Its other names.
    pub aliases: Vec<String>,
    /// Its files merged, hidden entries too. What goes into the site comes from [`ClusterData::published`].
    pub facts: ClusterFile,
    /// Its nodes, with the same indices as `slurm.nodes`.
    pub groups: Vec<Group>,
    /// The form that Slurm's rules judge. It means nothing unless [`ClusterData::is_slurm`].
    pub slurm: slurm::Cluster,
    pub(super) origin: Origin,
    /// The files of its submit filter, with the same indices as in `slurm`.
    pub(super) filter_sources: Vec<Arc<Source>>,
    pub(super) hidden_gpu_types: publish::Hidden,
    published: OnceLock<ClusterFile>,
    listing: OnceLock<Listing>,
    /// The names of the modules that are the CUDA toolkit.
    toolkits: Vec<String>,
}

impl ClusterData {
    pub(super) fn load(name: &str, sources: [Option<&Arc<Source>>; 3], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut found = Vec::new();
        let (facts, origin) = layers::merge(sources, &mut found).unwrap_or_default();
        let is_whole = !found.iter().any(Diagnostic::is_error);
        let groups = groups::resolve(&facts, &origin, &mut found);
        let slurm = admission::cluster(name, &facts, &groups);
        let hidden_gpu_types = publish::Hidden::gpu_types(&groups);
        let toolkits = names_in(&facts.modules).filter(|name| Module::is_cuda_toolkit(name)).map(Into::into).collect();
        let aliases = facts.aliases.clone().unwrap_or_default();
        let mut cluster = Self {
            name: name.to_owned(),
            aliases,
            facts,
            groups,
            slurm,
            origin,
            filter_sources: Vec::new(),
            hidden_gpu_types,
            published: OnceLock::new(),
            listing: OnceLock::new(),
            toolkits,
        };
        check::cluster(&cluster, &mut found);
        publish::rename_groups(&mut cluster.groups);
        // An entry may match nothing only because a value that it selects by could not be read.
        diagnostics.extend(found.into_iter().filter(|fault| is_whole || *fault.rule != UNMATCHED));
        cluster
    }

    /// Its name as readers see it.
    pub fn title(&self) -> &str {
        self.facts.title.as_deref().unwrap_or(&self.name)
    }

    /// Its name and its aliases.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.name).chain(&self.aliases).map(String::as_str)
    }

    /// Whether its jobs are Slurm's.
    pub fn is_slurm(&self) -> bool {
        self.facts.scheduler.is_none_or(|scheduler| scheduler == Scheduler::Slurm)
    }

    /// Its modules, hidden ones too, if they are known.
    pub fn modules(&self) -> Option<&Named<Module>> {
        self.facts.modules.as_ref()
    }

    /// Its modules, as its module system finds them.
    pub fn installed_modules(&self) -> Installed<'_> {
        self.listing.get_or_init(|| modules::listing(&self.facts)).installed()
    }

    /// Its modules for the script checker, naming nothing hidden.
    pub fn published_listing(&self) -> Listing {
        modules::published_listing(self.published(), self.installed_modules())
    }

    /// Its facts without hidden things or their names. Its nodes are in [`ClusterData::visible_groups`].
    pub fn published(&self) -> &ClusterFile {
        self.published.get_or_init(|| publish::without_hidden(self))
    }

    /// The published modules that are the CUDA toolkit.
    pub fn published_toolkits(&self) -> impl Iterator<Item = (&String, &Module)> {
        let modules = &self.published().modules;
        self.toolkits.iter().filter_map(|name| modules.as_ref()?.get_key_value(name))
    }

    /// The form that Slurm's rules judge, naming nothing hidden. Its nodes are [`ClusterData::visible_groups`].
    pub fn published_slurm(&self) -> slurm::Cluster {
        stand_ins::cluster(self)
    }

    /// The groups that the site may show.
    pub fn visible_groups(&self) -> impl Iterator<Item = &Group> + Clone {
        self.groups.iter().filter(|group| !group.hidden)
    }

    /// The partitions that the site may show among those that hold any of `groups`, in the cluster's order.
    pub fn visible_partitions<'a>(&'a self, groups: impl IntoIterator<Item = &'a Group>) -> Vec<&'a str> {
        let held = groups.into_iter().flat_map(|group| &group.partitions).map(String::as_str);
        let mut names = Vec::from_iter(held.collect::<IndexSet<_, FxBuildHasher>>());
        if let Some(shown) = &self.published().partitions {
            names.retain(|name| shown.contains_key(*name));
            names.sort_by_cached_key(|name| shown.get_index_of(*name));
        }
        names
    }

    /// The visible groups of each partition that has any.
    pub fn groups_by_partition(&self) -> FxHashMap<&str, Vec<&Group>> {
        let mut members = FxHashMap::<&str, Vec<&Group>>::default();
        for group in self.visible_groups() {
            group.partitions.iter().for_each(|name| members.entry(name).or_default().push(group));
        }
        members
    }

    /// The defaults and maxima for memory in a partition: its own, or else the cluster's.
    pub fn shares_in(&self, partition: &Partition) -> Shares {
        let own = &partition.shares;
        self.facts.settings.as_ref().map_or_else(|| own.clone(), |settings| own.over(&settings.shares))
    }

    /// The limits on every job in a partition: its own, and those of its QOS, even a hidden one.
    pub fn limits_in(&self, partition: &str) -> Limits {
        let Some(Partition { limits, qos, .. }) = self.facts.partition(partition) else {
            return Limits::default();
        };
        let is_enforced = self.slurm.settings.enforce.is_none_or(|enforce| enforce.limits);
        let named = |name: &String| self.facts.qos.as_ref()?.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let mut limits = match qos.as_ref().filter(|_| is_enforced).and_then(named) {
            Some((_, qos)) => limits.and(&qos.limits),
            None => limits.clone(),
        };
        self.hidden_gpu_types.strip(&mut limits);
        limits
    }

    /// Where a fact that Slurm's rules cite was written.
    pub fn span_of(&self, fact: &Fact) -> Option<Span> {
        places::span_of(self, fact)
    }

    /// Where the value at these keys was written, such as `["modules", "cuda", "versions"]`, or the nearest round it.
    pub fn span_at(&self, keys: &[&str]) -> Option<Span> {
        self.origin.at(&keys[..1]).span().and_then(|_| self.origin.nearest(keys))
    }

    /// The same, but only if it was written at just these keys.
    pub fn written_at(&self, keys: &[&str]) -> Option<Span> {
        self.origin.at(keys).span()
    }

    /// Where one key of a group's hardware was written, such as `driver` or `gpus`.
    pub fn span_in(&self, group: &Group, key: &str) -> Option<Span> {
        group.origin.at(&[key]).span().or_else(|| self.origin.at(&[key]).span())
    }
}

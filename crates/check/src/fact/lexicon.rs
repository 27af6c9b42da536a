//! Every phrase that means something in one book: the vocabulary, and the names in its database and in the catalogue.

use std::ops::Range;

use data::catalogue::Catalogue;
use data::schema::{entries, items};
use data::{ClusterData, Database};
use rustc_hash::{FxHashMap, FxHashSet};

use super::vocabulary::{BUILT_IN, Sense, Vocabulary};

/// Something that a claim can be about. The same name may stand for several, in any of the clusters.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Name {
    pub(super) kind: NameKind,
    /// Its key in the database, or a GPU's family in the catalogue.
    pub(super) key: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum NameKind {
    Cluster,
    Partition,
    Qos,
    Filesystem,
    /// A GRES type, or a family of the catalogue.
    Gpu,
    /// A group under `nodes`.
    Group,
    /// A feature, or a model of CPU.
    Feature,
}

/// What a phrase means. One that only starts longer phrases means nothing.
#[derive(Debug, Default)]
pub(super) struct Entry {
    pub(super) sense: Option<Sense>,
    pub(super) names: Vec<Name>,
    pub(super) starts_phrase: bool,
}

/// Phrases by their letters and digits in lower case, so that `RTX 5000 Ada` is `rtx_5000_ada`.
#[derive(Debug, Default)]
pub(super) struct Lexicon {
    entries: FxHashMap<String, Entry>,
    /// Each file system by the fixed start of its path, and by its variable.
    paths: Vec<(String, Vec<Name>)>,
    /// The letters that the names of hosts start with.
    host_stems: FxHashSet<String>,
    /// For any three letters, whether they start a word that makes its paragraph worth reading.
    trigger_starts: Vec<bool>,
    /// Whether the database describes any cluster.
    pub(super) has_clusters: bool,
}

impl Lexicon {
    pub(super) fn new(own: &Vocabulary, database: &Database) -> Self {
        let has_clusters = !database.clusters.is_empty();
        let mut lexicon = Self { trigger_starts: vec![false; 32 * 32 * 32], has_clusters, ..Self::default() };
        let senses = || BUILT_IN.vocabulary.0.iter().chain(&own.0);
        let phrases = || senses().flat_map(|(sense, phrases)| phrases.iter().map(move |phrase| (*sense, phrase)));
        for (sense, phrase) in phrases().filter(|(sense, _)| matches!(sense, Sense::Unit(_) | Sense::Thing(_))) {
            if phrase.len() > 2 {
                lexicon.add_sense(&format!("{phrase}s"), sense);
            }
        }
        phrases().for_each(|(sense, phrase)| lexicon.add_sense(phrase, sense));
        for family in Catalogue::default().families() {
            // An `RTX A6000` is also an `A6000`, but there are three kinds of `6000`.
            let last = family.rsplit('-').next().filter(|last| is_model_number(last));
            for spelling in std::iter::once(family).chain(last) {
                lexicon.add_name(spelling, NameKind::Gpu, family);
            }
        }
        database.clusters.values().for_each(|cluster| lexicon.add_cluster(cluster));
        lexicon.paths.sort_by_key(|(path, _)| std::cmp::Reverse(path.len()));
        lexicon
    }

    fn add_cluster(&mut self, cluster: &ClusterData) {
        let facts = &cluster.facts;
        for name in cluster.names().chain([cluster.title()]) {
            self.add_name(name, NameKind::Cluster, &cluster.name);
        }
        entries(&facts.partitions).for_each(|(name, _)| self.add_name(name, NameKind::Partition, name));
        entries(&facts.qos).for_each(|(name, _)| self.add_name(name, NameKind::Qos, name));
        for (key, filesystem) in entries(&facts.filesystems) {
            for name in [key].into_iter().chain(&filesystem.title).chain(items(&filesystem.aliases)) {
                self.add_name(name, NameKind::Filesystem, key);
            }
            let variable = filesystem.variable.iter().map(|variable| format!("${}", variable.as_str()));
            for path in filesystem.path.iter().map(|path| fixed_start(path).to_owned()).chain(variable) {
                self.add_path(path, Name { kind: NameKind::Filesystem, key: key.clone() });
            }
        }
        for group in &cluster.groups {
            group.name.iter().for_each(|name| self.add_name(name, NameKind::Group, name));
            for feature in group.features().iter().chain(&group.hardware.cpu_model) {
                self.add_name(feature, NameKind::Feature, feature);
                // The feature `a100-80g` still names a GPU.
                let first = feature.split(['-', '_']).next().and_then(|first| self.get(&first.to_lowercase()));
                let gpus = first.into_iter().flat_map(|entry| &entry.names).filter(|name| name.kind == NameKind::Gpu);
                Vec::from_iter(gpus.cloned()).iter().for_each(|gpu| self.add_name(feature, NameKind::Gpu, &gpu.key));
            }
            group.gpu_types().for_each(|kind| self.add_name(kind, NameKind::Gpu, kind));
            self.host_stems
                .extend(group.hosts.iter().flat_map(|hosts| hosts.iter().next()).map(|host| stem(&host).into()));
        }
    }

    fn add_sense(&mut self, phrase: &str, sense: Sense) {
        if is_trigger(sense) {
            // A space follows a shorter word.
            self.trigger_starts[trigger_slot(format!("{phrase}  ").as_bytes())] = true;
        }
        self.entry(phrase).sense = Some(sense);
    }

    fn add_name(&mut self, phrase: &str, kind: NameKind, key: &str) {
        let names = &mut self.entry(phrase).names;
        if !names.iter().any(|name| name.kind == kind && name.key == key) {
            names.push(Name { kind, key: key.to_owned() });
        }
    }

    fn add_path(&mut self, path: String, name: Name) {
        match self.paths.iter_mut().find(|(own, _)| *own == path) {
            Some((_, names)) => names.push(name),
            None if path.len() > 1 => self.paths.push((path, vec![name])),
            None => {}
        }
    }

    fn entry(&mut self, phrase: &str) -> &mut Entry {
        let mut key = String::new();
        for word in phrase.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
            if !key.is_empty() {
                self.entries.entry(key.clone()).or_default().starts_phrase = true;
            }
            push_lowercase(&mut key, word);
        }
        self.entries.entry(key).or_default()
    }

    /// The entry for letters and digits in lower case.
    pub(super) fn get(&self, key: &str) -> Option<&Entry> {
        self.entries.get(key)
    }

    /// Whether a text is a name of this kind, or has one among its words.
    pub(super) fn has_name(&self, text: &str, kind: NameKind) -> bool {
        let is_name = |phrase: &str| {
            let key = phrase.replace(|c: char| !c.is_alphanumeric(), "").to_lowercase();
            self.get(&key).is_some_and(|entry| entry.names.iter().any(|name| name.kind == kind))
        };
        is_name(text) || (kind == NameKind::Cluster && text.split(|c: char| !c.is_alphanumeric()).any(is_name))
    }

    /// The words of a text that make it worth reading, with their meanings. Most are ruled out with no look-up.
    pub(super) fn triggers<'t>(&'t self, text: &'t str) -> impl Iterator<Item = (Range<usize>, Sense)> + 't {
        // With `&`, the one branch for each byte is almost never taken.
        let may_start = |run: &[u8]| (run[0] < b'0') & self.trigger_starts[trigger_slot(&run[1..])];
        let later = text.as_bytes().windows(4).enumerate().filter(move |(_, run)| may_start(run)).map(|(at, _)| at + 1);
        let first = text.as_bytes().get(..3).filter(|run| self.trigger_starts[trigger_slot(run)]).map(|_| 0);
        first.into_iter().chain(later).filter_map(|at| {
            let word = text[at..].split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
            let sense = self.get(&word.to_lowercase())?.sense.filter(|sense| is_trigger(*sense))?;
            Some((at..at + word.len(), sense))
        })
    }

    /// The file systems that a path or a variable lies in.
    pub(super) fn filesystems_at(&self, path: &str) -> &[Name] {
        let path = path.replace(['{', '}'], "");
        let holds = |start: &str| path.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        self.paths.iter().find(|(start, _)| holds(start)).map_or(&[], |(_, names)| names)
    }

    /// Whether a word is named as some cluster's hosts are.
    pub(super) fn is_like_hosts(&self, word: &str) -> bool {
        let stem = stem(word);
        stem.len() < word.len() && self.host_stems.contains(stem)
    }
}

/// The same for a capital as for a small letter.
fn trigger_slot(start: &[u8]) -> usize {
    start[..3].iter().fold(0, |slot, byte| slot * 32 + usize::from(byte % 32))
}

fn is_trigger(sense: Sense) -> bool {
    use super::vocabulary::Thing::{Backup, Partition, Qos, Queue};
    matches!(sense, Sense::Thing(Partition | Queue | Qos | Backup))
        || matches!(sense, Sense::Number(number) if number.is_finite())
}

pub(super) fn push_lowercase(key: &mut String, word: &str) {
    match word.is_ascii() {
        true => key.extend(word.bytes().map(|byte| char::from(byte.to_ascii_lowercase()))),
        false => key.push_str(&word.to_lowercase()),
    }
}

/// What stands before a host's first number.
pub(super) fn stem(host: &str) -> &str {
    host.split(|c: char| c.is_ascii_digit() || c == '[').next().unwrap_or_default()
}

fn is_model_number(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) && word.ends_with(|c: char| c.is_ascii_digit())
}

/// The folders of a path that are the same for every user.
fn fixed_start(path: &str) -> &str {
    let own = path.get(1..).and_then(|rest| rest.find(['$', '<', '{', '[', '*'])).map(|at| at + 1);
    own.map_or(path, |at| path[..at].rsplit_once('/').map_or("", |(start, _)| start)).trim_end_matches('/')
}

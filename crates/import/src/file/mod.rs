//! One generated cluster file.

pub(crate) mod removals;

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base::diagnostic::{self, Diagnostic};
use base::files::{self, Files, ReadError};
use base::source::Source;
use base::text::count;
use base::yaml::{self, FromYaml};
use data::Database;
use data::schema::{ClusterFile, FORMAT, entries};

use self::removals::Evidence;
use super::drift::Drift;
use super::{dump, starter};

/// One generated cluster file: what it holds, and what it is to hold.
#[derive(Clone)]
pub struct Import {
    /// The book that it belongs to.
    pub files: Files,
    pub(crate) cluster: String,
    /// `slurm` or `modules`: the file's second extension, and the command that writes it.
    layer: &'static str,
    pub(crate) old: Option<ClusterFile>,
    /// What the file is to hold. At first, what it holds now.
    pub facts: ClusterFile,
    pub(crate) evidence: Evidence,
}

impl Import {
    /// Reads the file as it is, if there is one.
    pub fn open(files: Files, cluster: &str, layer: &'static str) -> Result<Self> {
        let is_plain = !cluster.is_empty() && cluster.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
        ensure!(is_plain, "`{cluster}` cannot name a cluster's files; use letters, digits, `-` and `_`");
        let (cluster, facts) = (cluster.to_owned(), ClusterFile::default());
        let mut import = Self { files, cluster, layer, old: None, facts, evidence: Evidence::None };
        import.old = match import.files.read(&import.path()) {
            Ok(source) => Some(parse(&source)?),
            Err(ReadError::Missing) => None,
            Err(error) => bail!("cannot read {}: {error}", import.path()),
        };
        import.facts = ClusterFile { format: Some(FORMAT), ..import.old.clone().unwrap_or_default() };
        Ok(import)
    }

    /// The file's path in the book.
    pub fn path(&self) -> String {
        format!("data/clusters/{}.{}.yaml", self.cluster, self.layer)
    }

    /// Whether there is no such file yet.
    pub fn is_first(&self) -> bool {
        self.old.is_none()
    }

    /// How the facts differ from the file's, a line for each thing that changed.
    pub fn drift(&self) -> Vec<String> {
        self.old.as_ref().map(|old| Drift::between(old, &self.facts).lines(|_| true)).unwrap_or_default()
    }

    /// How much the facts hold, as in "24 nodes, 7 partitions".
    pub fn summary(&self) -> String {
        let facts = &self.facts;
        let nodes = entries(&facts.nodes).flat_map(|(_, group)| &group.hosts).map(|hosts| hosts.len()).sum();
        let known = |number, noun| (number > 0).then(|| count(number, noun));
        let parts = [
            facts.settings.as_ref().map(|_| "settings".to_owned()),
            known(nodes, "node"),
            known(entries(&facts.partitions).count(), "partition"),
            facts.qos.as_ref().map(|qos| format!("{} QOS", qos.len())),
            known(entries(&facts.accounts).count(), "account"),
            known(entries(&facts.readers).count(), "reader"),
            known(entries(&facts.modules).count(), "module"),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() { "no nodes, partitions or limits".into() } else { parts.join(", ") }
    }

    fn text(&self) -> Result<String> {
        let Self { cluster, layer, .. } = self;
        let mut text =
            format!("# Written by `gresbook import {layer}`. Do not edit it: add to it in {cluster}.yaml.\n");
        for line in yaml::to_string(&self.facts)?.lines() {
            let opens_section = !line.starts_with(' ') && line.ends_with(':');
            text.extend([if opens_section { "\n" } else { "" }, line, "\n"]);
        }
        Ok(text)
    }

    /// Replaces the file, and says whether that changed it.
    pub fn write(&self) -> Result<bool> {
        let text = self.text()?;
        if self.files.read(&self.path()).is_ok_and(|old| old.text() == text) {
            return Ok(false);
        }
        self.put(&self.path(), &text).map(|()| true)
    }

    /// Starts the hand-written file, if there is none, and gives its path.
    pub fn write_starter(&self) -> Result<Option<String>> {
        let [path, other] = self.own_paths();
        if [&path, &other].iter().any(|path| self.files.root().join(path).symlink_metadata().is_ok()) {
            return Ok(None);
        }
        self.put(&path, &starter::text(&self.cluster, &self.facts))?;
        Ok(Some(path))
    }

    fn own_paths(&self) -> [String; 2] {
        ["yaml", "yml"].map(|extension| format!("data/clusters/{}.{extension}", self.cluster))
    }

    fn put(&self, path: &str, text: &str) -> Result<()> {
        files::replace(&self.files.root().join(path), text.as_bytes()).with_context(|| format!("cannot write {path}"))
    }

    /// The database as it is with the new facts.
    pub fn database(&self, diagnostics: &mut Vec<Diagnostic>) -> Result<Database> {
        let (mut sources, _) = Database::sources(&self.files);
        sources.retain(|source| source.path() != self.path());
        sources.push(Source::new(self.path(), self.text()?));
        let mut database = Database::from_sources(sources, diagnostics);
        // What is wrong with a filter is no fault of the import.
        database.load_filters(&self.files);
        Ok(database)
    }

    /// What is wrong with the hand-written file, given the new facts: entries that match nothing, above all.
    pub fn hand_written_faults(&self) -> Result<Vec<Diagnostic>> {
        let (mut faults, own) = (Vec::new(), self.own_paths());
        self.database(&mut faults)?;
        faults.retain(|fault| own.iter().any(|path| path == fault.span.path()));
        diagnostic::tidy(&mut faults);
        Ok(faults)
    }
}

fn parse(source: &Arc<Source>) -> Result<ClusterFile> {
    let mut faults = Vec::new();
    let tree = yaml::parse_all(&source.whole(), &mut faults);
    let file = tree
        .filter(|tree| !tree.is_null())
        .and_then(|tree| ClusterFile::from_yaml(&tree, &mut faults))
        .unwrap_or_default();
    if let Some(fault) = faults.first() {
        return Err(dump::fault(
            &fault.span,
            format!("{}; restore this file, or delete it and import again", fault.message),
        ));
    }
    ensure!(file.format.is_none_or(|format| format <= FORMAT), "{} was written by a newer gresbook", source.path());
    Ok(file)
}

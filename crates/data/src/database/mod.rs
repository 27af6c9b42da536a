//! The database: typed cluster files, laid over each other and cross-checked, and free-form data.
//!
//! A cluster passes through `layers` (three files become one), `groups` (nodes get their facts and partitions),
//! `check` (names must exist) and `admission` (the form that `crates/slurm` judges), to which
//! `filter` adds the submit filter. `publish` takes out what is hidden,
//! for `view` and the tables.

mod admission;
mod check;
mod cluster;
mod filter;
mod gpu;
mod groups;
mod layers;
pub mod modules;
mod node_facts;
mod origin;
mod places;
mod publish;
mod rates;
mod stand_ins;
mod totals;
mod view;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use base::diagnostic::Diagnostic;
use base::files::Files;
use base::rules::config::UNKNOWN_NAME;
use base::rules::data::{FILE_NAME, SYNTAX};
use base::source::{Source, Span};
use base::{suggest, yaml};
use indexmap::IndexMap;
use tera::Value;

pub use cluster::ClusterData;
pub use gpu::Gpu;
pub use groups::Group;
pub use totals::{GpuSet, gpu_count, hosts_of, node_count};

/// What stands for the GRES type of GPUs that have none.
pub const UNTYPED: &str = "untyped";

/// What stands between a cluster's name and `.yaml` in each of its files, from the lowest layer to the highest.
const LAYERS: [&str; 3] = [".slurm", ".modules", ""];

/// Everything under `data/`.
#[derive(Debug, Default)]
pub struct Database {
    /// The clusters, sorted by name.
    pub clusters: IndexMap<String, ClusterData>,
    /// The free-form files, by their paths under `data/` without the extension.
    data: BTreeMap<String, Value>,
    /// The name of the cluster that pages describe unless they name another.
    default: Option<String>,
    broken: bool,
    has_unread_files: bool,
    view: OnceLock<Value>,
}

impl Database {
    /// Reads `data/`, which may be absent. Whatever is right is kept, however much else is reported.
    pub fn load(files: &Files, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let (sources, faults) = Self::sources(files);
        let mut database = Self::from_sources(sources, diagnostics);
        database.broken |= !faults.is_empty();
        database.has_unread_files |= !faults.is_empty();
        diagnostics.extend(faults);
        diagnostics.extend(database.load_filters(files));
        database
    }

    /// Reads the submit filters that the clusters name, and gives what is wrong with them.
    pub fn load_filters(&mut self, files: &Files) -> Vec<Diagnostic> {
        self.clusters.values_mut().filter_map(|cluster| cluster.load_filter(files).err()).collect()
    }

    /// The YAML files under `data/`, and what could not be read.
    pub fn sources(files: &Files) -> (Vec<Arc<Source>>, Vec<Diagnostic>) {
        let mut listing = files.list("data");
        let paths = listing.paths.iter().filter(|path| stem(path).is_some());
        let sources =
            paths.filter_map(|path| files.read_listed(path).map_err(|fault| listing.diagnostics.push(fault)).ok());
        (sources.collect(), listing.diagnostics)
    }

    /// Loads files that are already in memory. Their paths, such as `data/clusters/birch.yaml`, say what each is.
    pub fn from_sources(sources: Vec<Arc<Source>>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let reported = diagnostics.len();
        let mut database = Self::default();
        let mut clusters = BTreeMap::<&str, [Option<&Arc<Source>>; 3]>::new();
        let mut seen = BTreeMap::new();
        for (stem, source) in sources.iter().filter_map(|source| Some((stem(source.path())?, source))) {
            let misnamed = |message: String| Diagnostic::new(&FILE_NAME, source.span(0..0), message);
            if let Some(other) = seen.insert(stem, source.path()) {
                diagnostics.push(misnamed(format!("`{other}` has the same name")).help("keep one of them"));
            } else if let Some(file) = stem.strip_prefix("clusters/") {
                match cluster_file(file) {
                    Ok((name, layer)) => clusters.entry(name).or_default()[layer] = Some(source),
                    Err(help) => diagnostics.push(misnamed("this is not the name of a cluster file".into()).help(help)),
                }
            } else {
                let tree = yaml::parse_all(&source.whole(), diagnostics);
                database.data.insert(stem.to_owned(), tree.map_or_else(Value::none, |tree| tree.to_value()));
            }
        }
        for (name, sources) in clusters {
            database.clusters.insert(name.to_owned(), ClusterData::load(name, sources, diagnostics));
        }
        check::aliases(&database.clusters, diagnostics);
        database.has_unread_files = diagnostics[reported..].iter().any(|problem| *problem.rule == SYNTAX);
        database.broken = diagnostics[reported..].iter().any(Diagnostic::is_error);
        database
    }

    /// The cluster of this name, alias or title, in any letter case.
    pub fn find(&self, name: &str) -> Option<&ClusterData> {
        let is_called = |cluster: &&ClusterData| cluster.names().any(|own| own.eq_ignore_ascii_case(name));
        let is_titled = |cluster: &&ClusterData| cluster.title().eq_ignore_ascii_case(name);
        let clusters = || self.clusters.values();
        self.clusters.get(name).or_else(|| clusters().find(is_called)).or_else(|| clusters().find(is_titled))
    }

    /// The same, for a name that is written at `span`.
    pub fn named(&self, name: &str, span: &Span) -> Result<&ClusterData, Diagnostic> {
        self.find(name).ok_or_else(|| {
            let hint = suggest::hint(name, self.clusters.keys().map(String::as_str));
            Diagnostic::new(&UNKNOWN_NAME, span.clone(), format!("there is no cluster `{name}`"))
                .help(hint.unwrap_or_else(|| format!("describe it in `data/clusters/{name}.yaml`")))
        })
    }

    /// The same database, in which the cluster of this name is the default.
    pub fn with_default(self, name: Option<&str>) -> Self {
        Self { default: name.map(str::to_owned), ..self }
    }

    /// The cluster that was made the default, or else the only one.
    pub fn default_cluster(&self) -> Option<&ClusterData> {
        match &self.default {
            Some(name) => self.find(name),
            None => self.clusters.values().next().filter(|_| self.clusters.len() == 1),
        }
    }

    /// Whether a whole file could not be read, so that any name in a page may seem to be missing.
    pub fn has_unread_files(&self) -> bool {
        self.has_unread_files
    }

    /// Whether loading found errors, so that what pages then miss may be no fault of theirs.
    pub fn is_broken(&self) -> bool {
        self.broken
    }

    /// What templates see: `{clusters: {NAME: …}, data: {FILE: …}}`.
    pub fn view(&self) -> &Value {
        self.view.get_or_init(|| view::database(&self.clusters, &self.data))
    }
}

/// A YAML file's path under `data/`, without its extension.
fn stem(path: &str) -> Option<&str> {
    let (stem, extension) = path.strip_prefix("data/")?.rsplit_once('.')?;
    ["yaml", "yml"].contains(&extension.to_ascii_lowercase().as_str()).then_some(stem)
}

/// The cluster and the layer that a file in `data/clusters/` is for, or else how to name it.
fn cluster_file(stem: &str) -> Result<(&str, usize), String> {
    if stem.contains('/') {
        return Err("put it straight into `data/clusters/`".to_owned());
    }
    let (name, kind) = stem.split_at(stem.rfind('.').unwrap_or(stem.len()));
    match (LAYERS.iter().position(|layer| *layer == kind), suggest::closest(kind, [LAYERS[0], LAYERS[1]])) {
        (Some(layer), _) => Ok((name, layer)),
        (None, Some(close)) => Err(format!("did you mean `{name}{close}.yaml`?")),
        (None, None) => Ok((stem, LAYERS.len() - 1)),
    }
}

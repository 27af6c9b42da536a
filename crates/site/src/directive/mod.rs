//! Directives: calls such as `gpu_table()` that turn the database into blocks of a page.

mod forms;
mod limits;
mod news;
mod request;
mod scripts;
mod tables;
mod way_out;

use std::cell::RefCell;
use std::sync::LazyLock;

use base::diagnostic::Diagnostic;
use base::files::Files;
use base::suggest;
use data::{ClusterData, Database};
use markdown::{CodeBlock, Form, Marks, Table};
use template::{Call, Signature};

use crate::config::Config;
use crate::news::List;
pub use forms::{facts, facts_path};
pub(crate) use tables::partition_names;

/// One kind of call.
#[derive(Debug)]
pub struct Directive {
    /// What a page calls it.
    pub name: &'static str,
    /// The names of its arguments.
    pub parameters: &'static [&'static str],
    /// Works out its block.
    pub run: fn(&Call, &Scope) -> Result<Block, Diagnostic>,
}

/// What a directive may read.
#[derive(Debug, Clone, Copy)]
pub struct Scope<'a> {
    /// The whole database.
    pub database: &'a Database,
    /// The page's cluster, if it has one.
    pub cluster: Option<&'a ClusterData>,
    /// The book's settings.
    pub config: &'a Config,
    /// The book's files.
    pub files: &'a Files,
    /// The page's path.
    pub page: &'a str,
    /// The clusters that an example would be for where the call stands.
    pub nearest: &'a [&'a ClusterData],
    /// The marks of the comments that cover the call.
    pub marks: &'a Marks,
    /// Where to note the files that it asks for.
    pub reads: &'a RefCell<Vec<String>>,
}

/// What a directive puts into a page.
#[derive(Debug, Clone)]
pub enum Block {
    /// A table, which has no rows if the filters left none.
    Table(Table),
    /// A script or a command.
    Code(Box<CodeBlock>),
    /// A block that works in the reader's browser.
    Form(Form),
    /// A list of news, which is filled in once every page is built.
    News(Box<List>),
}

static ALL: &[&Directive] = &[
    &tables::GPUS,
    &tables::NODES,
    &tables::PARTITIONS,
    &tables::QOS,
    &tables::MODULES,
    &tables::CUDA,
    &tables::STORAGE,
    &tables::BILLING,
    &limits::LIMITS,
    &scripts::SBATCH,
    &scripts::SRUN,
    &scripts::SALLOC,
    &scripts::EXAMPLE,
    &forms::AVAILABILITY,
    &forms::JOB_BUILDER,
    &forms::SCRIPT_CHECKER,
    &news::NEWS,
];

/// Every directive.
pub fn all() -> impl Iterator<Item = &'static Directive> {
    ALL.iter().copied()
}

/// Every directive, as a page's tags see it.
pub fn signatures() -> &'static [Signature] {
    static SIGNATURES: LazyLock<Vec<Signature>> =
        LazyLock::new(|| all().map(|&Directive { name, parameters, .. }| Signature { name, parameters }).collect());
    &SIGNATURES
}

/// The directive of that name.
pub fn find(name: &str) -> Option<&'static Directive> {
    all().find(|directive| directive.name == name)
}

impl<'a> Scope<'a> {
    /// Whether a call has a cluster of its own, from `cluster=` or from a loop, as against the page's.
    fn is_given_cluster(&self, call: &Call) -> bool {
        let is_the_pages = |name: &String| self.cluster.is_some_and(|own| own.name == *name);
        call.span_of("cluster") != call.span
            || call.text("cluster").is_ok_and(|name| name.is_some_and(|name| !is_the_pages(&name)))
    }

    /// The clusters that a generated example may be for; there is at least one.
    fn example_clusters(&self, call: &Call) -> Result<Vec<&'a ClusterData>, Diagnostic> {
        match self.is_given_cluster(call) || self.nearest.is_empty() {
            true => Ok(vec![self.cluster_of(call)?]),
            false => Ok(self.nearest.to_vec()),
        }
    }

    /// The cluster that a call is about: the one that its `cluster=` names, or else the page's.
    pub fn cluster_of(&self, call: &Call) -> Result<&'a ClusterData, Diagnostic> {
        let names = || self.database.clusters.keys().map(String::as_str);
        let (found, message, help) = match call.text("cluster")? {
            Some(name) => {
                (self.database.find(&name), format!("there is no cluster `{name}`"), suggest::hint(&name, names()))
            }
            None => {
                let help = names().next().map(|name| {
                    format!(
                        "the book has several: choose one, as in `cluster = \"{name}\"` under `[book]` in `book.toml`, \
                         `cluster: {name}` in the front matter, or `cluster=\"{name}\"` here"
                    )
                });
                (self.cluster, "this page has no cluster".to_owned(), help)
            }
        };
        let help = help.unwrap_or_else(|| "describe one in `data/clusters/NAME.yaml`".to_owned());
        found.ok_or_else(|| call.bad_argument("cluster", message).help(help))
    }
}

//! The one schema of `NAME.yaml`, `NAME.slurm.yaml` and `NAME.modules.yaml`.
//!
//! Every field is an `Option`, and `None` is unknown. Doc comments here are what administrators read, in their editor
//! and in `docs/schema.md`.

mod access;
mod billing;
mod gpus;
mod limits;
mod modules;
mod nodes;
mod property;
mod scalars;
mod settings;
mod shape;
mod site;
mod storage;

use indexmap::IndexMap;
use serde::Serialize;
use slurm::HostList;

pub use self::access::*;
pub use self::billing::*;
pub use self::gpus::*;
pub use self::limits::*;
pub use self::modules::*;
pub use self::nodes::*;
pub use self::settings::*;
pub use self::site::*;
pub use self::storage::*;
use property::section;
pub use property::{Changes, Named, Property, entries, items, names_in, shared, view_of, with_name};
use scalars::words;
pub use scalars::{Release, Url};
pub use shape::{Field, Section, Shape, json_schema, reference};

/// The newest `format` that is understood.
pub const FORMAT: u32 = 1;

section! {
    /// The top of a cluster file.
    pub struct ClusterFile {
        /// The version of this file's format. It is 1.
        format: u32,
        /// The cluster's name as readers see it. The default is the file's name.
        title: String,
        /// What the cluster is for.
        description: String,
        /// Other names by which tabs, headings and `cluster=` may call it.
        aliases: Vec<String>,
        /// The scheduler. The default is `slurm`; any other gets tables, and no Slurm checks.
        scheduler: Scheduler,
        /// Slurm's `ClusterName`, where it is not the name of these files.
        scheduler_name: String,
        /// The scheduler's release, such as `24.11.5`.
        scheduler_version: String,
        /// The scheduler's settings that decide admission.
        settings: Settings,
        /// The GPU driver on nodes that state none of their own.
        driver: Release,
        /// The compute mode on nodes that state none of their own.
        compute_mode: ComputeMode,
        /// The nodes, in groups of like ones.
        nodes: Named<NodeGroup>,
        /// Nodes that stay out of the site while no partition holds them. An import lists those of a hidden partition
        /// that is gone.
        hidden_nodes: HostList,
        /// More facts for nodes that are listed elsewhere, as imported ones are. Later entries win.
        node_facts: Vec<NodeFacts>,
        /// What each GRES type, such as `a100`, is.
        gpus: Named<GpuType>,
        /// GPU models that the catalogue lacks, or corrections to its own.
        gpu_models: IndexMap<String, GpuModel>,
        /// The partitions, or queues.
        partitions: Named<Partition>,
        /// Every quality of service.
        qos: Named<Qos>,
        /// The accounts.
        accounts: Named<Account>,
        /// The kinds of user that the guide is written for. An example passes if any of them can run it.
        readers: Named<Reader>,
        /// How many there are of each licence that `--licenses` can ask for.
        licenses: IndexMap<String, u32>,
        /// What the centre calls its unit of charge, and what one costs. Each partition has its own rates.
        billing: Tariff,
        /// The places for users' files, such as `home` and `scratch`.
        filesystems: Named<Filesystem>,
        /// Rules that Slurm's own settings do not show.
        site: Site,
        /// The program behind `module`.
        module_system: ModuleSystem,
        /// The software modules.
        modules: Named<Module>,
        /// `modules` lists only some of them, so a name or a version that it lacks is unknown, and no fault.
        partial_modules: bool,
    }
}

impl ClusterFile {
    /// The partition of this name.
    pub fn partition(&self, name: &str) -> Option<&Partition> {
        self.partitions.as_ref()?.get(name)
    }

    /// Whether the site must not show the partition of this name.
    pub fn hides_partition(&self, name: &str) -> bool {
        self.partition(name).is_some_and(|partition| partition.hidden == Some(true))
    }
}

/// The program that runs a cluster's jobs.
#[allow(missing_docs, reason = "each is a product's name")]
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scheduler {
    Slurm,
    Torque,
    Pbs,
    Lsf,
    Other,
}

words!(Scheduler { Slurm = "slurm", Torque = "torque", Pbs = "pbs", Lsf = "lsf", Other = "other" });

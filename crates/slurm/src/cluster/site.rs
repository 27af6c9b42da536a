//! What a site adds to Slurm through plug-ins and wrappers.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Duration, Size, SubmitFilter};

/// Rules that Slurm's own settings do not show.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SitePolicy {
    /// Whether a plug-in other than the filter may change jobs, so that Slurm's defaults may not be what they get.
    pub submit_plugin: bool,
    /// The site's `job_submit.lua`. Jobs meet it before the rules below.
    pub filter: Option<Arc<SubmitFilter>>,
    /// Whether there is such a filter, which is broken or private and so left out.
    pub skips_filter: bool,
    /// Demands on jobs. Every rule whose condition holds applies.
    pub rules: Vec<SiteRule>,
    /// Where a job that names no partition goes: the first route whose condition holds.
    pub routing: Vec<Route>,
    /// Options that plug-ins add to `sbatch`, `srun` and `salloc`.
    pub options: Vec<ExtraOption>,
    /// Commands that submit a job for the user.
    pub wrappers: Vec<Wrapper>,
}

impl SitePolicy {
    /// Whether a plug-in changes jobs in ways that no rule here describes, so that a verdict which rests on a default
    /// is in doubt.
    pub fn is_opaque(&self) -> bool {
        self.skips_filter || self.submit_plugin && self.rules.is_empty() && self.routing.is_empty()
    }
}

/// A test on a job. Every part that is stated must hold, so the default value holds for all jobs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Condition {
    /// The job is in one of these partitions. Routes ignore it.
    pub partitions: Vec<String>,
    /// The job has one of these accounts.
    pub accounts: Vec<String>,
    /// The job has one of these QOS.
    pub qos: Vec<String>,
    /// The job asks for GPUs, or for none.
    pub gpus: Option<bool>,
    /// The job asks for one of these GPU types.
    pub gpu_types: Vec<String>,
    /// The time limit is at most this.
    pub max_time: Option<Duration>,
    /// The job asks for at most this many nodes.
    pub max_nodes: Option<u64>,
    /// The job asks for at least this much memory on a node.
    pub min_memory: Option<Size>,
}

/// What a site demands of some jobs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SiteRule {
    /// Which jobs.
    pub when: Condition,
    /// Long options that must be given, such as `account` or `--time`. `gpus` is met by any way of asking for a GPU.
    pub require: Vec<String>,
    /// Long options that must not be given.
    pub forbid: Vec<String>,
    /// A request for GPUs must name their type.
    pub require_gpu_type: bool,
    /// The most CPUs for each GPU.
    pub max_cpus_per_gpu: Option<u64>,
    /// The most memory for each GPU.
    pub max_memory_per_gpu: Option<Size>,
    /// The site's own explanation, shown with a finding.
    pub message: Option<String>,
}

impl SiteRule {
    /// The long names of the options that must be given, without dashes.
    pub(crate) fn required(&self) -> impl Iterator<Item = &str> {
        self.require.iter().map(|name| name.trim_start_matches('-'))
    }

    /// The same for those that must not be.
    pub(crate) fn forbidden(&self) -> impl Iterator<Item = &str> {
        self.forbid.iter().map(|name| name.trim_start_matches('-'))
    }
}

/// One step of automatic routing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Route {
    /// Which jobs.
    pub when: Condition,
    /// Where they go.
    pub partitions: Vec<String>,
}

/// A long option that a plug-in adds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExtraOption {
    /// Its name, such as `uenv` or `--uenv`.
    pub name: String,
    /// Whether it takes a value. Unknown allows both `--name` and `--name=value`.
    pub takes_value: Option<bool>,
}

/// A command such as `sinteractive`, which passes Slurm's options on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Wrapper {
    /// The command's name.
    pub name: String,
    /// The command whose options it takes. Without one its options are its own, and are not checked.
    pub command: Option<Command>,
    /// Words that it puts before the user's, such as `--partition=interactive`.
    pub options: Vec<String>,
}

/// The three commands that ask for resources.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    /// Submits a script.
    #[default]
    Sbatch,
    /// Runs a command.
    Srun,
    /// Opens a shell.
    Salloc,
}

impl Command {
    /// The command of that name.
    pub fn parse(name: &str) -> Option<Self> {
        [Self::Sbatch, Self::Srun, Self::Salloc].into_iter().find(|command| command.name() == name)
    }

    /// What is typed to run it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sbatch => "sbatch",
            Self::Srun => "srun",
            Self::Salloc => "salloc",
        }
    }
}

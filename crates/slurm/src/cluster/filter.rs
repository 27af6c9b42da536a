//! A site's `job_submit.lua`, and what the system around it would tell it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A submit filter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SubmitFilter {
    /// `job_submit.lua`, and then the files that it may require.
    pub files: Vec<LuaFile>,
    /// The Lua that the controller has.
    pub lua: Option<LuaRelease>,
    /// The controller's files that it reads, by path. `None` is a file that does not exist.
    pub texts: BTreeMap<String, Option<String>>,
    /// What the commands that it runs give.
    pub commands: BTreeMap<String, CommandReply>,
    /// All the variables of the controller's and the reader's environments that it looks at.
    pub environment: Option<BTreeMap<String, String>>,
    /// The folder that jobs are submitted from.
    pub directory: Option<String>,
}

/// One file of a filter.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct LuaFile {
    /// Its path from the filter's folder.
    pub name: String,
    /// Its code.
    pub text: String,
}

/// What a command gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct CommandReply {
    /// What it prints.
    pub output: String,
    /// Its exit status.
    pub status: u32,
}

/// The releases of Lua that Slurm can be built with.
#[allow(missing_docs, reason = "each variant is the release of the same number")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum LuaRelease {
    #[serde(rename = "5.1")]
    V51,
    #[serde(rename = "5.2")]
    V52,
    #[serde(rename = "5.3")]
    V53,
    #[serde(rename = "5.4")]
    V54,
}

/// A line of a filter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct FilterLine {
    /// The index in [`SubmitFilter::files`].
    pub file: usize,
    /// From 1.
    pub line: usize,
}

impl SubmitFilter {
    /// Where `require` looks for a module, from the filter's folder.
    pub fn module_paths(name: &str) -> [String; 2] {
        let stem = name.replace('.', "/");
        [format!("{stem}.lua"), format!("{stem}/init.lua")]
    }
}

//! Software modules.

use indexmap::IndexMap;
use serde::Serialize;

use super::{Named, Release, Url, items, section, words};

section! {
    /// One piece of software, as `module load` names it.
    pub struct Module {
        /// What it is.
        description: String,
        /// Its home page.
        url: Url,
        /// It can be loaded, but appears nowhere in the site.
        hidden: bool,
        /// It stays loaded through `module purge`.
        sticky: bool,
        /// The version that its name alone loads.
        default: String,
        /// Its versions: a list, or a map that says more of each. An empty list is a module that has no versions.
        versions: Named<ModuleVersion>,
        /// `versions` lists only some of them, so one that it lacks is unknown, and no fault.
        partial: bool,
        /// The module that its name alone stands for, such as `cuda/12.4`. An alias is left out of tables and values.
        alias_of: String,
        ..file: Modulefile,
    }
}

section! {
    /// One version of a module.
    pub struct ModuleVersion {
        /// It can be loaded, but appears nowhere in the site.
        hidden: bool,
        /// The module that it is another name for, such as `cuda/12.4`. An alias is left out of tables and values.
        alias_of: String,
        ..file: Modulefile,
    }
}

section! {
    /// What loading a module needs and does. A key that stands beside `versions` applies to each version that does not set it.
    pub struct Modulefile {
        /// The CUDA release that it provides or was built with. For a module named `cuda`, the default is its version.
        cuda: Release,
        /// Modules that must all be loaded first, such as `gcc/12.3.0`.
        requires: Vec<String>,
        /// For a module that a hierarchy offers in several places: lists of modules, one of which must be loaded first.
        requires_any: Vec<Vec<String>>,
        /// Modules that it loads itself. An empty list says that it loads none.
        loads: Vec<String>,
        /// The environment variables that it sets.
        variables: IndexMap<String, String>,
        /// Unloading it unloads all of `loads`, even those that were loaded before it, as after Lmod's `load()`.
        owns_loads: bool,
        /// Modules that it unloads itself.
        unloads: Vec<String>,
        /// Modules that it refuses to be loaded beside.
        conflicts: Vec<String>,
        /// Its family, such as `compiler`. Lmod swaps one member for another, and Environment Modules refuses a second.
        family: String,
        /// The site does not let an ordinary user load it.
        forbidden: bool,
        /// It puts NVIDIA's forward-compatibility libraries in place of the node's driver.
        brings_driver: bool,
        /// Loading it brings modules within reach that the database does not list.
        adds_modules: bool,
    }
}

impl ModuleVersion {
    /// Whether the site lists it.
    pub fn is_shown(&self) -> bool {
        self.hidden != Some(true) && self.alias_of.is_none()
    }
}

impl Modulefile {
    /// Whether other modules must be loaded first.
    pub fn has_needs(&self) -> bool {
        !items(&self.requires).is_empty() || !items(&self.requires_any).is_empty()
    }
}

impl Module {
    /// Whether a module of this name is the CUDA toolkit: `cuda`, `CUDA`, `cudatoolkit`, `devel/cuda` and the like.
    pub fn is_cuda_toolkit(name: &str) -> bool {
        let last = name.rsplit('/').next().unwrap_or(name).to_ascii_lowercase().replace(['-', '_'], "");
        matches!(last.as_str(), "cuda" | "cudacore" | "cudatoolkit")
    }

    /// The version that its name alone loads: the stated one, or the only one.
    pub fn default_version(&self) -> Option<&str> {
        let only = || Some(self.versions.as_ref().filter(|versions| versions.len() == 1)?.first()?.0);
        self.default.as_ref().or_else(only).map(String::as_str)
    }

    /// The facts of one of its versions, or else those that hold for all.
    pub fn file_of(&self, version: Option<&str>) -> &Modulefile {
        version.and_then(|version| self.versions.as_ref()?.get(version)).map_or(&self.file, |facts| &facts.file)
    }

    /// The CUDA release of one of its versions, given the module's name.
    pub fn cuda_release(&self, name: &str, version: &str) -> Option<Release> {
        let stated = self.file_of(Some(version)).cuda.clone();
        if stated.is_some() || !Self::is_cuda_toolkit(name) {
            return stated;
        }
        // In `23.9_12.2`, the year and month of NVIDIA's HPC SDK come first.
        version.split('_').filter_map(Release::leading).find(|release| release.numbers()[0] < 20)
    }
}

/// The program behind `module`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ModuleSystem {
    /// Lmod.
    Lmod,
    /// Environment Modules, the Tcl one.
    EnvironmentModules,
}

words!(ModuleSystem { Lmod = "lmod", EnvironmentModules = "environment_modules" });

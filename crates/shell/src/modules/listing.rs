//! A cluster's modules, with only the facts that decide what loads. The schema of `crates/data` describes each field.

use std::collections::BTreeSet;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Installed;

/// Modules by name.
pub type Modules = IndexMap<String, Module>;

/// The modules and the program that loads them, as far as each is known.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Listing {
    /// Empty if they are unknown.
    pub(super) modules: Modules,
    /// Whether the cluster has more than those.
    pub is_partial: bool,
    /// The program behind `module`.
    pub system: Option<System>,
    /// Whether any module outlasts `module purge`.
    pub has_sticky: bool,
    /// The folders that hold modules, such as `devel` for `devel/cuda`.
    pub(super) folders: BTreeSet<String>,
    /// The digests of the names and versions that a published listing leaves out.
    pub sealed: BTreeSet<String>,
}

/// The program behind `module`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum System {
    /// Lmod.
    Lmod,
    /// The Tcl one.
    EnvironmentModules,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares structs whose JSON has only the fields that say something, since a site may have thousands of modules.
macro_rules! sparse {
    ($($(#[$about:meta])* $name:ident { $($(#[$field_about:meta])* $field:ident: $type:ty,)+ })+) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$field_about])* #[serde(skip_serializing_if = "is_default")] pub $field: $type,)+
        }
    )+};
}

sparse! {
    /// One piece of software.
    Module {
        /// It appears nowhere in the site.
        hidden: bool,
        /// It stays loaded through `module purge`.
        sticky: bool,
        /// The version that its name alone loads.
        default: Option<String>,
        /// Its versions, if they are known.
        versions: Option<IndexMap<String, ModuleVersion>>,
        /// Whether it has more than those, if that is stated.
        partial: Option<bool>,
        /// The module that its name alone stands for.
        alias_of: Option<String>,
        /// What holds for a version that is not listed.
        file: Modulefile,
    }

    /// One version of a module.
    ModuleVersion {
        /// It appears nowhere in the site.
        hidden: bool,
        /// The module that it is another name for.
        alias_of: Option<String>,
        /// What loading it needs and does.
        file: Modulefile,
    }

    /// What loading a module needs and does.
    Modulefile {
        /// The CUDA release that it provides or was built with.
        cuda: Option<String>,
        /// Modules that must all be loaded first.
        requires: Option<Vec<String>>,
        /// Lists of modules, one of which must be loaded first.
        requires_any: Vec<Vec<String>>,
        /// Modules that it loads itself.
        loads: Vec<String>,
        /// Someone has looked into it, so it loads no module but those.
        says_what_it_loads: bool,
        /// Unloading it unloads all of `loads`.
        owns_loads: bool,
        /// Modules that it unloads itself.
        unloads: Vec<String>,
        /// Modules that it refuses to be loaded beside.
        conflicts: Vec<String>,
        /// Its family, such as `compiler`.
        family: Option<String>,
        /// The site does not let an ordinary user load it.
        forbidden: bool,
        /// It takes the place of the node's GPU driver.
        brings_driver: bool,
        /// It brings modules within reach that are not listed.
        adds_modules: bool,
    }
}

impl Listing {
    /// Reads through the modules once, so that no command has to search them.
    pub fn new(modules: Modules) -> Self {
        let folders = modules.keys().flat_map(|name| name.match_indices('/').map(|(at, _)| name[..at].to_owned()));
        let (folders, has_sticky) = (folders.collect(), modules.values().any(|module| module.sticky));
        Self { modules, folders, has_sticky, ..Self::default() }
    }

    /// The modules, as the module system finds them.
    pub fn installed(&self) -> Installed<'_> {
        Installed { list: Some(&self.modules).filter(|list| !list.is_empty()), listing: Some(self) }
    }
}

impl Module {
    /// The facts of one of its versions, or else those that hold for all.
    pub fn file_of(&self, version: Option<&str>) -> &Modulefile {
        version.and_then(|version| self.versions.as_ref()?.get(version)).map_or(&self.file, |facts| &facts.file)
    }
}

impl ModuleVersion {
    /// Whether the site lists it.
    pub fn is_shown(&self) -> bool {
        !self.hidden && self.alias_of.is_none()
    }
}

impl Modulefile {
    /// Whether other modules must be loaded first.
    pub(super) fn has_needs(&self) -> bool {
        self.requires.iter().flatten().next().is_some() || !self.requires_any.is_empty()
    }
}

/// A module as `module list` shows it.
pub fn full_name(name: &str, version: Option<&str>) -> String {
    version.map_or_else(|| name.to_owned(), |version| format!("{name}/{version}"))
}

/// Both module systems hide a name or version that starts with a dot, so most listings lack it.
pub fn has_hidden_form(word: &str) -> bool {
    word.split('/').any(|part| part.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric)))
}

//! A cluster's modules, as its module system finds them.

use super::{Listing, Module, Modules, System, Wanted, has_hidden_form};

/// More aliases of aliases than any site has, which also ends a circle of them.
const MOST_ALIASES: usize = 16;

/// The list of modules and the program that loads them, as far as each is known.
#[derive(Clone, Copy, Default)]
pub struct Installed<'a> {
    /// The modules, if the database lists any.
    pub list: Option<&'a Modules>,
    pub(super) listing: Option<&'a Listing>,
}

impl<'a> Installed<'a> {
    /// Whether the cluster has more modules than are listed.
    pub fn is_partial(self) -> bool {
        self.listing.is_some_and(|listing| listing.is_partial)
    }

    /// Whether a name, or a name with a version, may have been left out of a published listing.
    pub(super) fn is_withheld(self, word: &str) -> bool {
        let sealed = self.listing.map(|listing| &listing.sealed).filter(|sealed| !sealed.is_empty());
        sealed.is_some_and(|sealed| has_hidden_form(word) || sealed.contains(&slurm::digest(word)))
    }

    /// Whether the database says that Lmod loads them.
    pub fn is_lmod(self) -> bool {
        self.listing.and_then(|listing| listing.system) == Some(System::Lmod)
    }

    /// Whether it says that Environment Modules does.
    pub fn is_environment_modules(self) -> bool {
        self.listing.and_then(|listing| listing.system) == Some(System::EnvironmentModules)
    }

    /// The module of this name.
    pub fn module(self, name: &str) -> Option<&'a Module> {
        self.list?.get(name)
    }

    /// Whether the module of this name may have versions that the list lacks.
    pub fn lacks_versions_of(self, name: &str) -> bool {
        self.module(name).and_then(|module| module.partial).unwrap_or(self.is_partial())
    }

    /// Whether the module of this name outlasts `module purge`.
    pub fn is_sticky(self, name: &str) -> bool {
        self.module(name).is_some_and(|module| module.sticky)
    }

    /// Whether any does.
    pub fn has_sticky(self) -> bool {
        self.listing.is_some_and(|listing| listing.has_sticky)
    }

    /// Whether a word names a folder of modules.
    pub fn is_folder(self, word: &str) -> bool {
        self.listing.is_some_and(|listing| listing.folders.contains(word))
    }

    /// What a word loads, once its variants are set aside and its aliases followed.
    pub fn resolve(self, word: &'a str) -> Wanted<'a> {
        let read = if self.is_lmod() { Wanted::new } else { Wanted::without_variants };
        self.follow_aliases(read(word, self.list))
    }

    /// What an alias stands for in the end.
    pub fn follow_aliases(self, mut wanted: Wanted<'a>) -> Wanted<'a> {
        for _ in 0..MOST_ALIASES {
            let Some(target) = wanted.alias_of() else { break };
            wanted = Wanted::new(target, self.list);
        }
        wanted
    }
}

//! What a shell has loaded, and what can be told from that.

use serde::{Deserialize, Serialize};

use super::{Installed, Modulefile, Wanted, full_name};

/// One loaded module. `Place` is what the caller keeps of the word that loaded it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Loaded<Place> {
    /// Its name, without the version.
    pub name: String,
    /// `None` if it has none, or if the database does not say which it is.
    pub version: Option<String>,
    /// How it was asked for, such as `cuda/12`.
    pub word: String,
    /// The module that the command named: this one, or one that loaded it.
    pub through: String,
    /// Where it was loaded.
    pub place: Place,
    /// Whether nothing since can have replaced it unseen.
    pub(super) is_sure: bool,
    pub(super) standing: Standing,
}

/// How a loaded module depends on a hierarchy.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) enum Standing {
    Free,
    /// Other loaded modules open the way to it.
    Reached,
    /// They have gone, so Lmod has set it aside until they return.
    Inactive,
}

/// The modules of one shell.
#[derive(Clone, Serialize, Deserialize)]
pub struct State<Place> {
    /// Each comes after those that it loaded itself.
    pub(super) loaded: Vec<Loaded<Place>>,
    /// Whether something out of view may have loaded others.
    pub may_have_more: bool,
    /// Whether nothing else is loaded: the shell was purged, and the list says what each module since has loaded.
    pub(super) is_complete: bool,
    /// Whether it may find modules that the list lacks.
    pub has_own_tree: bool,
}

impl<Place> Loaded<Place> {
    /// Its name with its version.
    pub fn full_name(&self) -> String {
        full_name(&self.name, self.version.as_deref())
    }

    /// What the list says of loading it.
    pub fn file<'a>(&self, installed: Installed<'a>) -> Option<&'a Modulefile> {
        Some(installed.module(&self.name)?.file_of(self.version.as_deref()))
    }

    /// Whether it is what `wanted` means, or may be.
    pub(super) fn is(&self, wanted: &Wanted) -> bool {
        self.name == wanted.name && wanted.takes(self.version.as_deref())
    }

    /// Whether another module loaded it.
    pub fn is_dependency(&self) -> bool {
        self.through != self.name
    }

    pub(super) fn loads(&self, other: &Self, installed: Installed) -> bool {
        self.file(installed).is_some_and(|file| file.loads.iter().any(|word| other.is(&installed.resolve(word))))
    }
}

impl<Place> State<Place> {
    /// A shell after login, where the site may have loaded anything.
    pub fn at_login() -> Self {
        Self { loaded: Vec::new(), may_have_more: false, is_complete: false, has_own_tree: false }
    }

    /// A shell that certainly has no module.
    pub fn empty() -> Self {
        Self { is_complete: true, ..Self::at_login() }
    }

    /// The modules that are in effect.
    pub fn active(&self) -> impl DoubleEndedIterator<Item = &Loaded<Place>> + Clone {
        self.loaded.iter().filter(|module| module.standing != Standing::Inactive)
    }

    /// Whether the module that a word names is loaded.
    pub fn has(&self, word: &str, installed: Installed) -> bool {
        let wanted = installed.resolve(word);
        self.active().any(|module| module.is(&wanted))
    }

    /// Notes that something has happened whose effect on the modules is unknown.
    pub fn doubt(&mut self) {
        self.is_complete = false;
        self.loaded.iter_mut().for_each(|module| module.is_sure = false);
    }

    /// The sets of modules of which a file needs one and has none, and the key that states them.
    pub(super) fn missing<'a>(
        &self,
        file: &'a Modulefile,
        installed: Installed,
    ) -> Option<(&'static str, &'a [Vec<String>])> {
        let has_all = |way: &Vec<String>| way.iter().all(|word| self.has(word, installed));
        let ways = [("requires", file.requires.as_slice()), ("requires_any", &file.requires_any[..])];
        ways.into_iter().find(|(_, ways)| !ways.is_empty() && !ways.iter().any(has_all))
    }

    /// Whether a module is certainly not loaded, since another version or another of its family is.
    pub(super) fn rules_out(&self, word: &str, installed: Installed) -> bool {
        let wanted = installed.resolve(word);
        let family = wanted.file().and_then(|file| file.family.as_ref());
        let is_rival = |module: &Loaded<Place>| {
            (module.name == wanted.name && !installed.is_environment_modules())
                || (family.is_some() && module.file(installed).and_then(|file| file.family.as_ref()) == family)
        };
        !self.has(word, installed) && self.active().any(|module| module.is_sure && is_rival(module))
    }

    /// The version that a word loads now. In a hierarchy, what is loaded decides among those that fit.
    pub(super) fn version_for<'a>(&self, wanted: &Wanted<'a>, installed: Installed) -> Option<&'a str> {
        let (usual, facts) = wanted.chosen()?;
        if wanted.version == Some(usual) {
            return Some(usual);
        }
        let is_open = self.missing(&facts.file, installed).is_none();
        if is_open && facts.file.has_needs() {
            return Some(usual);
        }
        match wanted.highest(|file| file.has_needs() && self.missing(file, installed).is_none()) {
            // Lmod then takes the higher one unless the default is marked, which the list does not say.
            Some(_) if is_open => None,
            reached => Some(reached.unwrap_or(usual)),
        }
    }

    /// A loaded module that a new one cannot stand beside, and whether that is certain.
    pub(super) fn conflict(&self, new: &Loaded<Place>, installed: Installed) -> Option<(&Loaded<Place>, bool)> {
        let refuses = |one: &Loaded<Place>, other: &Loaded<Place>| {
            let names = one.file(installed).map_or(&[][..], |file| &file.conflicts[..]);
            names
                .iter()
                .map(|word| installed.resolve(word))
                .any(|wanted| other.is(&wanted) && (wanted.version.is_none() || other.version.is_some()))
        };
        // Lmod swaps within a family, and forgets a module's conflicts once it is loaded.
        let other = self.active().find(|other| {
            refuses(new, other)
                || (installed.is_environment_modules()
                    && (refuses(other, new) || are_of_one_family(new, other, installed)))
        })?;
        Some((other, other.is_sure && !self.may_have_more))
    }
}

pub(super) fn are_of_one_family<Place>(one: &Loaded<Place>, other: &Loaded<Place>, installed: Installed) -> bool {
    let family = |module: &Loaded<Place>| module.file(installed)?.family.as_ref();
    family(one).is_some_and(|name| Some(name) == family(other))
}

//! Looks up a word such as `cuda/12.4` in a cluster's list of modules.

use std::fmt;

use slurm::UNKNOWN;

use super::{Module, ModuleVersion, Modulefile, Modules, full_name};

/// A module as an example names it.
pub struct Wanted<'a> {
    /// Its name.
    pub name: &'a str,
    /// The version, or the start of one, if the word has it.
    pub version: Option<&'a str>,
    /// What the list says of it.
    pub module: Option<&'a Module>,
}

impl<'a> Wanted<'a> {
    /// A name may hold slashes too, so the longest one that is listed wins.
    pub fn new(word: &'a str, list: Option<&'a Modules>) -> Self {
        // Lmod also takes the name of the module's file.
        let word = word.strip_suffix(".lua").unwrap_or(word).trim_end_matches('/');
        let cuts = word.rmatch_indices(['/', '@']).map(|(at, _)| (&word[..at], Some(&word[at + 1..])));
        let mut readings = std::iter::once((word, None)).chain(cuts);
        let listed = readings.clone().find_map(|(name, version)| Some((name, version, Some(list?.get(name)?))));
        let unlisted = || readings.nth(1).map_or((word, None, None), |(name, version)| (name, version, None));
        let (name, version, module) = listed.unwrap_or_else(unlisted);
        Self { name, version: version.filter(|version| *version != "default"), module }
    }

    /// The same for Environment Modules, which reads `+mpi` or `~mpi` at the end of a word as a variant.
    pub fn without_variants(word: &'a str, list: Option<&'a Modules>) -> Self {
        let whole = Self::new(word, list);
        let starts_name = |at: &usize| word[at + 1..].starts_with(|c: char| c.is_alphanumeric() || c == '_');
        let variants = word.match_indices(['+', '~']).map(|(at, _)| at).find(|at| *at > 0 && starts_name(at));
        match variants {
            Some(at) if whole.module.is_none() || whole.is_wrong_version() => Self::new(&word[..at], list),
            _ => whole,
        }
    }

    /// The word that it is an alias for.
    pub(super) fn alias_of(&self) -> Option<&'a str> {
        let of_name = self.module?.alias_of.as_deref().filter(|_| self.version.is_none());
        of_name.or_else(|| self.chosen()?.1.alias_of.as_deref())
    }

    /// The facts of the version that it means, or else those that hold for all.
    pub fn file(&self) -> Option<&'a Modulefile> {
        Some(self.module?.file_of(self.chosen().map(|(version, _)| version.as_str())))
    }

    /// The highest of the versions that will do and pass a test.
    pub fn highest(&self, passes: impl Fn(&Modulefile) -> bool) -> Option<&'a str> {
        let fitting =
            self.module?.versions.iter().flatten().filter(|(own, facts)| self.takes(Some(own)) && passes(&facts.file));
        Some(fitting.max_by_key(|(own, facts)| rank(own, facts))?.0)
    }

    /// Whether this version will do. One that is not known may.
    pub fn takes(&self, version: Option<&str>) -> bool {
        self.version.zip(version).is_none_or(|(wanted, own)| abbreviates(wanted, own))
    }

    /// The listed versions that it may mean: none if the version is wrong, and `None` if that cannot be told.
    pub fn candidates(&self) -> Option<Vec<(&'a String, &'a ModuleVersion)>> {
        let module = self.module?;
        let (versions, default) = (module.versions.as_ref()?, module.default.as_deref());
        let wanted = self.version.or(default)?;
        if let Some(exact) = versions.get_key_value(wanted) {
            return Some(vec![exact]);
        }
        // Environment Modules has ranges, lists, patterns and symbols.
        if wanted.contains([UNKNOWN, ':', ',', '*', '?']) || matches!(wanted, "latest" | "loaded") {
            return None;
        }
        let fitting = versions.iter().filter(|(own, _)| abbreviates(wanted, own));
        // Both systems choose the default if it fits, and otherwise the highest version that is not hidden.
        let rank = |(own, facts): &(&String, &ModuleVersion)| (default == Some(own.as_str()), rank(own, facts));
        Some(if default.is_some() { Vec::from_iter(fitting.max_by_key(rank)) } else { fitting.collect() })
    }

    /// The one listed version that it means.
    pub fn chosen(&self) -> Option<(&'a String, &'a ModuleVersion)> {
        self.candidates().filter(|found| found.len() == 1)?.pop()
    }

    /// Whether it names a version that its module lacks.
    pub fn is_wrong_version(&self) -> bool {
        self.version.is_some() && self.candidates().is_some_and(|found| found.is_empty())
    }
}

impl fmt::Display for Wanted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&full_name(self.name, self.version))
    }
}

/// A key by which the highest version comes last, and hidden ones and aliases first.
fn rank(version: &str, facts: &ModuleVersion) -> (bool, Vec<u64>) {
    let numbers = version.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
    (facts.is_shown(), numbers)
}

/// Both module systems take `12` for `12.4.1`.
fn abbreviates(short: &str, version: &str) -> bool {
    version.strip_prefix(short).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '/', '_', '+']))
}

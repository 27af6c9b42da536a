//! Why a module does not load.

use std::fmt;

use super::full_name;

/// How many of the ways to a module a message names.
const MOST_WAYS: usize = 3;

/// One reason why a word of a `module` command fails, or may.
pub struct Fault {
    /// The module's name.
    pub name: String,
    /// Its version, if the word or the list gives one.
    pub version: Option<String>,
    /// What stands in its way.
    pub cause: Cause,
    /// Whether nothing that the database leaves open could make it load after all.
    pub is_certain: bool,
}

/// What stops a module from loading.
pub enum Cause {
    /// The word means something that the list cannot tell, such as a folder of modules.
    Untold,
    /// The list has no such module.
    UnknownName,
    /// It has the module, but not that version.
    UnknownVersion,
    /// Lmod has no `name@version`.
    AtSign,
    /// The site lets no ordinary user load it.
    Forbidden,
    /// None of these sets of modules is loaded.
    Prerequisite {
        /// Where the database states them.
        key: &'static str,
        /// The sets.
        ways: Vec<Vec<String>>,
        /// Whether something out of view may have loaded one.
        may_be_met: bool,
    },
    /// It cannot stand beside a loaded module.
    Conflict {
        /// That module.
        other: String,
    },
}

/// Why a word may load in spite of its fault, so that it is not reported.
#[derive(Clone, Copy)]
pub enum Doubt {
    /// The list cannot tell what it means.
    Untold,
    /// The shell may find modules that the list lacks.
    OwnTree,
    /// The list has only some of the modules.
    PartialList,
    /// Something out of view may have loaded what it needs.
    UnseenModules,
    /// The modules that conflict may be in different branches of the script.
    Branches,
}

impl Fault {
    /// `is_conditional` is for a command that may never run.
    pub fn doubt(&self, has_own_tree: bool, is_conditional: bool) -> Option<Doubt> {
        Some(match self.cause {
            Cause::Untold => Doubt::Untold,
            Cause::UnknownName | Cause::UnknownVersion if has_own_tree => Doubt::OwnTree,
            Cause::UnknownName | Cause::UnknownVersion if !self.is_certain => Doubt::PartialList,
            Cause::Prerequisite { may_be_met: true, .. } => Doubt::UnseenModules,
            Cause::Conflict { .. } if is_conditional => Doubt::Branches,
            _ => return None,
        })
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let full = full_name(&self.name, self.version.as_deref());
        match &self.cause {
            Cause::Untold => write!(f, "the database cannot tell what `{full}` loads"),
            Cause::UnknownName => write!(f, "there is no module `{}`", self.name),
            Cause::UnknownVersion => write!(f, "there is no module `{full}`"),
            Cause::AtSign => write!(f, "Lmod takes no `@` before a version"),
            Cause::Forbidden => write!(f, "the site forbids loading `{full}`"),
            Cause::Prerequisite { ways, .. } => {
                let shown: Vec<String> =
                    ways.iter().take(MOST_WAYS).map(|way| format!("`{}`", way.join(" "))).collect();
                write!(f, "`{full}` needs {} to be loaded first", shown.join(" or "))
            }
            Cause::Conflict { other } => write!(f, "`{full}` cannot be loaded beside `{other}`"),
        }
    }
}

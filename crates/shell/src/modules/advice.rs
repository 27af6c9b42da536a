//! What to load in place of a module that does not.

use slurm::near::{choices, closest};

use super::{Cause, Fault, Installed, full_name};

impl<'a> Installed<'a> {
    /// The versions of a module that a reader may be told to load.
    fn usable_versions(self, name: &str) -> Vec<&'a str> {
        let listed = self.module(name).into_iter().flat_map(|module| module.versions.iter().flatten());
        listed.filter(|(_, facts)| facts.is_shown() && !facts.file.forbidden).map(|(known, _)| &**known).collect()
    }
}

impl Fault {
    /// The name that an unknown one is a slip for, or the version that an unknown version is.
    pub fn meant<'a>(&self, installed: Installed<'a>) -> Option<&'a str> {
        // `8.061` is a slip for `8.0.61`, but `12.3` is none for `12.4`.
        let letters = |text: &str| text.to_lowercase().replace(['.', '-', '_'], "");
        match self.cause {
            Cause::UnknownName => {
                let visible = installed.list?.iter().filter(|(_, module)| !module.hidden);
                closest(&self.name, visible.map(|(name, _)| name.as_str()))
            }
            Cause::UnknownVersion => {
                let wanted = letters(self.version.as_deref()?);
                installed.usable_versions(&self.name).into_iter().find(|known| letters(known) == wanted)
            }
            _ => None,
        }
    }

    /// What to do about it, where its message does not say.
    pub fn help(&self, installed: Installed) -> Option<String> {
        let name = &self.name;
        Some(match (&self.cause, self.meant(installed)) {
            (Cause::UnknownName, meant) => format!("did you mean `{}`?", meant?),
            (Cause::UnknownVersion, Some(meant)) => format!("did you mean `{name}/{meant}`?"),
            (Cause::UnknownVersion, None) => {
                choices(&installed.usable_versions(name)).unwrap_or_else(|| format!("`{name}` has no versions"))
            }
            (Cause::AtSign, _) => format!("write `{name}/` and the version"),
            (Cause::Conflict { other }, _) => format!("unload `{other}` first"),
            _ => return None,
        })
    }

    /// The words to load in place of the one at fault. A version that is not there gives way to the most like it.
    pub fn instead(&self, installed: Installed) -> Option<String> {
        let (meant, version) = (self.meant(installed), self.version.as_deref());
        let nearest = |name: &str| {
            let Some(version) = version else { return Some(name.to_owned()) };
            let default = installed.module(name)?.default.as_deref();
            let likeness = |known: &&str| {
                let shared = known.split(['.', '-']).zip(version.split(['.', '-'])).take_while(|(a, b)| a == b);
                (*known == version, shared.count(), Some(*known) == default)
            };
            Some(full_name(name, installed.usable_versions(name).into_iter().max_by_key(likeness)))
        };
        match &self.cause {
            Cause::UnknownName => nearest(meant?),
            Cause::UnknownVersion if meant.is_some() => Some(full_name(&self.name, meant)),
            Cause::UnknownVersion | Cause::AtSign => nearest(&self.name),
            Cause::Prerequisite { ways, .. } => {
                Some(format!("{} {}", ways.first()?.join(" "), full_name(&self.name, version)))
            }
            Cause::Untold | Cause::Forbidden | Cause::Conflict { .. } => None,
        }
    }
}

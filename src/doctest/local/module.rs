//! The stand-in for `module`. It prints the shell code that sets a module's variables, and provides no software.

use base::source::Source;
use base::text::shell_word;
use base::yaml;
use data::schema::ClusterFile;
use indexmap::IndexMap;
use shell::modules::{Action, Call, Cause, Installed, Loaded, State};
use slurm::Word;

use super::stand_in::{Refusal, Scene};

/// The variable that carries the [`State`] from one command to the next.
const STATE: &str = "GRESBOOK_MODULES";

pub(super) fn run(scene: &Scene, is_short: bool, words: &[&str]) -> Result<u8, Refusal> {
    let source = Source::new("modules", scene.facts("modules")?.unwrap_or_default());
    let tree = yaml::parse(&source.whole()).ok();
    let facts: ClusterFile = tree.and_then(|tree| yaml::field(&tree, &mut Vec::new())).unwrap_or_default();
    let listing = data::modules::listing(&facts);
    let installed = listing.installed();
    let before: State<()> = std::env::var(STATE).map_or(Ok(State::empty()), |text| serde_json::from_str(&text))?;
    let words: Vec<Word> = words.iter().copied().map(Word::from).collect();
    let call = Call::read(is_short, &words);
    let mut after = before.clone();
    match (call.action, call.names.last()) {
        (Action::Load | Action::Swap, Some(word)) if installed.list.is_none() => {
            return Err(Refusal::Beyond(format!("the module `{}`, of which the database knows nothing", word.text)));
        }
        (Action::Load | Action::Unload, _) | (Action::Swap, Some(_)) | (Action::Purge | Action::Restore, None) => {
            let mut faults = after.follow(&call, installed, |_| ());
            faults.retain(|(_, fault)| !matches!(fault.cause, Cause::Prerequisite { may_be_met: true, .. }));
            match faults.iter().min_by_key(|(_, fault)| !fault.is_certain) {
                Some((_, fault)) if fault.is_certain => return Err(Refusal::Error(fault.to_string())),
                Some((word, _)) => return Err(Refusal::Beyond(format!("the module system, to load `{}`", word.text))),
                None => {}
            }
        }
        (Action::IsLoaded, _) => {
            let is_loaded = |word: &str| before.has(word, installed) && before.position(word, installed).is_some();
            return Ok(u8::from(!call.modules().iter().all(|(_, word)| is_loaded(word))));
        }
        (Action::List, None) => before.active().for_each(|module| eprintln!("{}", module.full_name())),
        _ => {
            return Err(Refusal::Beyond(format!(
                "`module {}`",
                call.command.as_ref().map_or("list", |word| &word.text)
            )));
        }
    }
    let mut changes = Changes::between(&before, &after, &facts, installed);
    changes.0.insert("LOADEDMODULES".to_owned(), Vec::from_iter(after.active().map(Loaded::full_name)).join(":"));
    changes.0.insert(STATE.to_owned(), serde_json::to_string(&after)?);
    for (name, value) in &changes.0 {
        match value.as_str() {
            "" => println!("unset {}", shell_word(name)),
            _ => println!("export {}", shell_word(&format!("{name}={value}"))),
        }
    }
    Ok(0)
}

/// New values of variables. An empty value unsets its variable.
struct Changes(IndexMap<String, String>);

impl Changes {
    fn between(before: &State<()>, after: &State<()>, facts: &ClusterFile, installed: Installed) -> Self {
        let mut changes = Self(IndexMap::new());
        for (from, to, is_loaded) in [(before, after, false), (after, before, true)] {
            for full in from.active().map(Loaded::full_name) {
                if to.active().all(|other| other.full_name() != full) {
                    changes.set(&full, facts, installed, is_loaded);
                }
            }
        }
        changes
    }

    /// A module adds to a search path, and replaces any other variable.
    fn set(&mut self, full: &str, facts: &ClusterFile, installed: Installed, is_loaded: bool) {
        let wanted = installed.resolve(full);
        // With no default stated, the last version that fits stands for it.
        let version = wanted.candidates().and_then(|mut all| all.pop()).map(|(version, _)| version.as_str());
        let file = facts.modules.as_ref().and_then(|all| Some(all.get(wanted.name)?.file_of(version)));
        for (name, value) in file.iter().flat_map(|file| &file.variables).flatten() {
            let old = self.0.get(name).cloned().or_else(|| std::env::var(name).ok()).unwrap_or_default();
            let mut parts = if is_loaded { vec![value.as_str()] } else { Vec::new() };
            if name.ends_with("PATH") {
                parts.extend(old.split_terminator(':').filter(|part| value.split(':').all(|own| own != *part)));
            }
            self.0.insert(name.clone(), parts.join(":"));
        }
    }
}

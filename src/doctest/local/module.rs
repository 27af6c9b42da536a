//! The stand-in for `module`. It prints the shell code that sets a module's variables, and provides no software.

use indexmap::IndexMap;
use slurm::Word;

use super::stand_in::{Refusal, Scene};
use crate::check::{ModuleAction as Action, ModuleCall, Wanted};
use crate::database::schema::{Module, ModuleVersion, Named, items};
use crate::source::Source;
use crate::text::shell_word;
use crate::yaml;

struct Shell<'a> {
    list: &'a Named<Module>,
    /// Each as `name/version`.
    loaded: Vec<String>,
    /// An empty value unsets its variable.
    changes: IndexMap<String, String>,
}

pub(super) fn run(scene: &Scene, is_short: bool, words: &[&str]) -> Result<u8, Refusal> {
    let source = Source::new("modules", scene.facts("modules")?.unwrap_or_default());
    let tree = yaml::parse(&source.whole()).ok();
    let list: Named<Module> = tree.and_then(|tree| yaml::field(&tree, &mut Vec::new())).unwrap_or_default();
    let loaded = std::env::var("LOADEDMODULES").unwrap_or_default().split_terminator(':').map(str::to_owned).collect();
    let mut shell = Shell { list: &list, loaded, changes: IndexMap::new() };
    let words: Vec<Word> = words.iter().copied().map(Word::from).collect();
    let call = ModuleCall::read(is_short, &words);
    let names: Vec<&str> = call.names.iter().map(|word| word.text.as_str()).collect();
    match (call.action, &names[..]) {
        (Action::Load, _) => {
            call.dropped.iter().for_each(|name| shell.unload(name));
            names.iter().try_for_each(|name| shell.load(name))?;
        }
        (Action::Unload, _) => names.iter().for_each(|name| shell.unload(name)),
        (Action::Swap, [old @ .., new]) => {
            old.iter().for_each(|name| shell.unload(name));
            shell.load(new)?;
        }
        (Action::Purge | Action::Restore, []) => shell.loaded.clone().iter().for_each(|name| shell.unload(name)),
        (Action::IsLoaded, _) => return Ok(u8::from(!names.iter().all(|name| shell.has(name)))),
        (Action::List, []) => shell.loaded.iter().for_each(|name| eprintln!("{name}")),
        _ => return Err(Refusal::Beyond(format!("`module {}`", call.command.map_or("list", |word| &word.text)))),
    }
    shell.changes.insert("LOADEDMODULES".to_owned(), shell.loaded.join(":"));
    for (name, value) in &shell.changes {
        match value.as_str() {
            "" => println!("unset {}", shell_word(name)),
            _ => println!("export {}", shell_word(&format!("{name}={value}"))),
        }
    }
    Ok(0)
}

impl Shell<'_> {
    fn has(&self, word: &str) -> bool {
        let wanted = Wanted::new(word, Some(self.list));
        let mut loaded = self.loaded.iter().map(|own| Wanted::new(own, Some(self.list)));
        loaded.any(|own| own.name == wanted.name && wanted.takes(own.version))
    }

    fn load(&mut self, word: &str) -> Result<(), Refusal> {
        if self.list.is_empty() {
            return Err(Refusal::Beyond(format!("the module `{word}`, of which the database knows nothing")));
        }
        let wanted = Wanted::new(word, Some(self.list));
        let candidates = wanted.candidates();
        if wanted.module.is_none() || wanted.is_wrong_version() {
            return Err(Refusal::Error(format!("there is no module `{word}`")));
        }
        let (plain, chosen) = (ModuleVersion::default(), candidates.and_then(|mut all| all.pop()));
        let (full, facts) =
            chosen.map_or((word.to_owned(), &plain), |(own, facts)| (format!("{}/{own}", wanted.name), facts));
        let has_all = |names: &[String]| names.iter().all(|name| self.has(name));
        let ways = items(&facts.requires_any);
        let way = ways.first().filter(|_| !ways.iter().any(|way| has_all(way))).map(Vec::as_slice);
        if let Some(missing) = Some(items(&facts.requires)).filter(|names| !has_all(names)).or(way) {
            return Err(Refusal::Error(format!("`{full}` needs `{}` to be loaded first", missing.join(" "))));
        }
        self.unload(wanted.name);
        self.loaded.push(full);
        self.set(facts, true);
        items(&facts.loads).iter().try_for_each(|other| if self.has(other) { Ok(()) } else { self.load(other) })
    }

    fn unload(&mut self, word: &str) {
        let (list, name) = (self.list, Wanted::new(word, Some(self.list)).name);
        let Some(index) = self.loaded.iter().position(|own| Wanted::new(own, Some(list)).name == name) else { return };
        let full = self.loaded.remove(index);
        for (_, facts) in Wanted::new(&full, Some(list)).candidates().into_iter().flatten() {
            self.set(facts, false);
        }
    }

    /// A module adds to a search path, and replaces any other variable.
    fn set(&mut self, facts: &ModuleVersion, is_loaded: bool) {
        for (name, value) in facts.variables.iter().flatten() {
            let old = self.changes.get(name).cloned().or_else(|| std::env::var(name).ok()).unwrap_or_default();
            let mut parts = if is_loaded { vec![value.as_str()] } else { Vec::new() };
            if name.ends_with("PATH") {
                parts.extend(old.split_terminator(':').filter(|part| value.split(':').all(|own| own != *part)));
            }
            self.changes.insert(name.clone(), parts.join(":"));
        }
    }
}

//! Software modules, from Lmod and Environment Modules.

mod json;
mod show;
mod terse;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};

use super::dump::{self, Dump};
use super::{Input, Log, Remote};
use crate::database::schema::{ClusterFile, Module, ModuleSystem, ModuleVersion, Named, Url, entries};

const EXPECTED: &str = "the output of `module -t avail`, `module avail --json` or Lmod's `spider -o spider-json`";

const SCRIPT: &str = include_str!("ask.sh");

/// One module file or alias, as one source lists it.
#[derive(Debug, Default)]
struct Entry {
    name: String,
    /// Empty for a module that has no versions.
    version: String,
    is_hidden: bool,
    is_sticky: bool,
    /// Of a module's versions, the one with the highest rank is the default. Empty if the source does not say.
    rank: String,
    /// Each set of modules that opens the way to it; an empty set if it needs none.
    ways: Vec<Vec<String>>,
    /// The module for which it is another name.
    alias_of: Option<String>,
    description: Option<String>,
    url: Option<Url>,
}

/// All that the sources list.
#[derive(Default)]
struct Listing {
    system: Option<ModuleSystem>,
    entries: Vec<Entry>,
    /// The output of `module show`.
    shown: String,
}

/// Replaces the modules in `file`.
pub fn import(input: &Input, file: &mut ClusterFile, log: &mut Log) -> Result<()> {
    let dumps = match input {
        Input::Saved(paths) => dump::gather(paths, log),
        Input::Live(remote) => vec![ask(remote)?],
    };
    let mut listing = Listing::default();
    for dump in &dumps {
        let read = listing.read(dump, log);
        log.attempt(read);
    }
    log.stop_on_faults()?;
    file.module_system = listing.system.or(file.module_system);
    if !listing.entries.is_empty() {
        file.modules = Some(fold(&listing.entries, file.modules.as_ref()));
    }
    let modules = file.modules.as_mut().filter(|_| !(listing.entries.is_empty() && listing.shown.is_empty()));
    show::apply(&listing.shown, modules.with_context(|| format!("nothing in the input is recognised as {EXPECTED}"))?);
    Ok(())
}

fn ask(remote: &Remote) -> Result<Dump> {
    // Under cron or `ssh`, only a login shell knows of modules.
    let is_set_up =
        remote.via.is_empty() && ["LMOD_CMD", "MODULES_CMD"].iter().any(|name| std::env::var_os(name).is_some());
    remote.run(if is_set_up { "bash -s" } else { "bash -l -s" }, SCRIPT)
}

impl Listing {
    fn read(&mut self, dump: &Dump, log: &mut Log) -> Result<()> {
        let before = (self.entries.len(), self.shown.len());
        let documents = dump.json()?;
        for document in &documents {
            json::read(&serde_json::from_str(document.get())?, self);
        }
        for part in dump.around(&documents) {
            let (listed, shown) = show::split(part);
            terse::read(listed, self);
            if !shown.is_empty() {
                self.shown.extend([shown, "\n"]);
            }
        }
        if (self.entries.len(), self.shown.len()) == before { dump.unrecognised(EXPECTED, log) } else { Ok(()) }
    }
}

fn fold(entries: &[Entry], old: Option<&Named<Module>>) -> Named<Module> {
    let mut modules = BTreeMap::<&str, Vec<&Entry>>::new();
    for entry in entries {
        modules.entry(&entry.name).or_default().push(entry);
    }
    let mut modules: Named<Module> =
        modules.into_iter().map(|(name, entries)| (name.to_owned(), module(entries))).collect();
    for (name, module) in modules.iter_mut() {
        if let Some(old) = old.and_then(|old| old.get(name)) {
            take_over(module, old);
        }
    }
    modules
}

/// Keeps what an earlier import learnt from a source that says more.
fn take_over(module: &mut Module, old: &Module) {
    let Some(versions) = &mut module.versions else { return };
    module.description = module.description.take().or(old.description.clone());
    module.url = module.url.take().or(old.url.clone());
    module.default = module.default.take().or(old.default.clone().filter(|default| versions.contains_key(default)));
    for (name, before) in entries(&old.versions) {
        if let Some(version) = versions.get_mut(name) {
            version.loads = version.loads.take().or(before.loads.clone());
            version.variables.clone_from(&before.variables);
        }
    }
}

fn module(mut entries: Vec<&Entry>) -> Module {
    entries.sort_by_cached_key(|entry| (in_natural_order(&entry.version), entry.description.clone()));
    let versions = || entries.chunk_by(|a, b| a.version == b.version).filter(|files| !files[0].version.is_empty());
    let shown: Vec<&[&Entry]> = versions().filter(|files| files.iter().any(|file| !file.is_hidden)).collect();
    let is_direct = |files: &[&Entry]| files.iter().any(|file| file.ways.iter().any(Vec::is_empty));
    let best = shown.iter().flat_map(|files| files.iter().map(|file| (is_direct(files), &file.rank, &file.version)));
    let default = match shown.as_slice() {
        [only] => Some(&only[0].version),
        _ => best.filter(|(_, rank, _)| !rank.is_empty()).max().map(|(_, _, version)| version),
    };
    Module {
        description: entries.iter().rev().find_map(|entry| entry.description.clone()),
        url: entries.iter().rev().find_map(|entry| entry.url.clone()),
        hidden: entries.iter().all(|entry| entry.is_hidden).then_some(true),
        sticky: entries.iter().any(|entry| entry.is_sticky).then_some(true),
        default: default.cloned(),
        versions: Some(versions().map(|files| (files[0].version.clone(), version(files))).collect()),
    }
}

/// One version, which a hierarchy may hold many files of.
fn version(files: &[&Entry]) -> ModuleVersion {
    let ways: BTreeSet<&Vec<String>> = files.iter().flat_map(|file| &file.ways).collect();
    let mut ways: Vec<Vec<String>> =
        if ways.contains(&Vec::new()) { Vec::new() } else { ways.into_iter().cloned().collect() };
    ModuleVersion {
        hidden: files.iter().all(|file| file.is_hidden).then_some(true),
        requires: (ways.len() == 1).then(|| ways.remove(0)),
        requires_any: Some(ways).filter(|ways| !ways.is_empty()),
        loads: files.iter().find_map(|file| file.alias_of.clone()).map(|target| vec![target]),
        ..ModuleVersion::default()
    }
}

/// A key by which `9.2` sorts before `11.8`.
fn in_natural_order(version: &str) -> Vec<(usize, Vec<u8>)> {
    let runs = version.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

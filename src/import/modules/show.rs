//! What `module show` prints: the variables that a module sets, and the modules that it loads or needs.

use crate::database::schema::{Module, ModuleVersion, Named, Release};

/// Splits a text before the first module that it shows: a ruled line, then the file's path and a colon.
pub(super) fn split(text: &str) -> (&str, &str) {
    let is_rule = |line: &str| line.len() > 10 && line.bytes().all(|byte| byte == b'-');
    let mut pairs = text.lines().zip(text.lines().skip(1));
    let start = pairs.find(|(rule, next)| is_rule(rule.trim()) && file_of(next).is_some());
    text.split_at(start.map_or(text.len(), |(rule, _)| rule.as_ptr().addr() - text.as_ptr().addr()))
}

fn file_of(line: &str) -> Option<&str> {
    let path = line.trim().strip_suffix(':').filter(|path| path.starts_with('/'))?;
    Some(path.strip_suffix(".lua").unwrap_or(path))
}

/// Adds what is shown to the versions that are listed.
pub(super) fn apply(text: &str, modules: &mut Named<Module>) {
    let mut current = None;
    for line in text.lines() {
        if let Some(path) = file_of(line) {
            current = version_at(path, modules);
            if let Some(version) = &mut current {
                (version.loads, version.variables) = (None, None);
            }
        } else if let Some(version) = &mut current {
            command(line.trim(), version);
        }
    }
}

/// The version whose file this is: the one with the longest name that ends the path.
fn version_at<'a>(path: &str, modules: &'a mut Named<Module>) -> Option<&'a mut ModuleVersion> {
    let tails = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
    let mut splits = tails.flat_map(|full| full.match_indices('/').map(|(at, _)| (&full[..at], &full[at + 1..])));
    let is_listed = |(name, version): &(&str, &str)| {
        modules.get(*name).and_then(|module| module.versions.as_ref()?.get(*version)).is_some()
    };
    let (name, version) = splits.find(is_listed)?;
    modules.get_mut(name)?.versions.as_mut()?.get_mut(version)
}

/// Reads one command, in Lua or in Tcl. Those with a condition, such as `load(atleast(…))`, are passed over.
fn command(line: &str, version: &mut ModuleVersion) {
    let is_lua = line.ends_with([')', '}']) && line.contains('"');
    let words: Vec<&str> =
        line.split(['(', ')', '{', '}', '"', ',', ' ', '\t']).filter(|word| !word.is_empty()).collect();
    let add = |list: &mut Option<Vec<String>>, names: &[&str]| {
        let list = list.get_or_insert_default();
        for name in names.iter().filter(|name| !name.starts_with('-')) {
            if !list.iter().any(|own| own == name) {
                list.push(name.to_string());
            }
        }
    };
    match words.as_slice() {
        _ if line.matches('(').count() > 1 => {}
        // Only folders and versions: anything else may be a licence key or a token.
        ["setenv" | "pushenv", name, value]
            if value.starts_with('/') || value.parse::<Release>().is_ok_and(|release| release.numbers().len() > 1) =>
        {
            version.variables.get_or_insert_default().insert(name.to_string(), value.to_string());
        }
        ["load" | "always_load" | "depends_on" | "depends-on", names @ ..] | ["module", "load" | "add", names @ ..] => {
            add(&mut version.loads, names)
        }
        // Environment Modules loads a prerequisite by itself.
        ["prereq", names @ ..] if is_lua => add(&mut version.requires, names),
        _ => {}
    }
}

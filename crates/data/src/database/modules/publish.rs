//! The modules without the hidden ones, or any mention of them.

use shell::modules::{Installed, Listing, Modules, Wanted, full_name, has_hidden_form};

use crate::schema::{ClusterFile, Module, Modulefile, Named, entries};

/// Whether a word such as `cuda/12.4` names a module or a version that the site must not show.
pub fn is_hidden(word: &str, list: Option<&Modules>) -> bool {
    let wanted = Wanted::without_variants(word, list);
    let Some(module) = wanted.module else { return has_hidden_form(word) };
    let versions = wanted.version.and_then(|_| wanted.candidates()).unwrap_or_default();
    module.hidden
        || match versions.as_slice() {
            [] => has_hidden_form(word),
            versions => versions.iter().all(|(_, facts)| facts.hidden),
        }
}

/// The modules that the site shows. Each has its `default` stated wherever that is known and shown.
pub(crate) fn published(modules: &Named<Module>, all: Option<&Modules>) -> Named<Module> {
    let is_alias = |module: &Module| {
        let mut targets = entries(&module.versions).map(|(_, facts)| facts.alias_of.is_some()).peekable();
        if targets.peek().is_some() { targets.all(|has_target| has_target) } else { module.alias_of.is_some() }
    };
    let shown = modules.iter().filter(|(_, module)| module.hidden != Some(true) && !is_alias(module));
    shown.map(|(name, module)| (name.clone(), published_module(module.clone(), all))).collect()
}

/// What the script checker is told of the `shown` file's modules. Aliases and hidden modules are there only as digests,
/// so that it takes none of them for a fault.
pub(crate) fn published_listing(shown: &ClusterFile, all: Installed) -> Listing {
    let mut listing = super::listing(shown);
    let mut sealed = Vec::new();
    for (name, module) in all.list.into_iter().flatten() {
        let Some(kept) = listing.installed().module(name) else {
            sealed.push(name.clone());
            continue;
        };
        let is_kept = |version: &&String| kept.versions.as_ref().is_some_and(|kept| kept.contains_key(*version));
        let left_out = module.versions.iter().flatten().map(|(version, _)| version).filter(|own| !is_kept(own));
        sealed.extend(left_out.map(|version| full_name(name, Some(version))));
    }
    listing.sealed = sealed.iter().map(|word| slurm::digest(word)).collect();
    listing.has_sticky = all.has_sticky();
    listing
}

fn published_module(mut module: Module, all: Option<&Modules>) -> Module {
    if let Some(versions) = &mut module.versions {
        versions.retain(|_, facts| facts.is_shown());
        versions.values_mut().for_each(|facts| forget_hidden(&mut facts.file, all));
    }
    forget_hidden(&mut module.file, all);
    module.alias_of = None;
    let is_shown = |version: &&str| module.versions.as_ref().is_none_or(|versions| versions.contains_key(*version));
    module.default = module.default_version().filter(is_shown).map(str::to_owned);
    // A name alone may be an ordinary word.
    module.description.take_if(|text| words(text).any(|word| word.contains('/') && mentions_hidden(word, all)));
    module
}

fn forget_hidden(facts: &mut Modulefile, all: Option<&Modules>) {
    let is_shown = |word: &String| !is_hidden(word, all);
    if let Some(ways) = &mut facts.requires_any {
        // A way with a step left out leads nowhere, so it is shown only if there is no whole one.
        if ways.iter().any(|way| way.iter().all(is_shown)) {
            ways.retain(|way| way.iter().all(is_shown));
        }
        ways.iter_mut().for_each(|way| way.retain(is_shown));
        ways.retain(|way| !way.is_empty());
    }
    for names in [&mut facts.requires, &mut facts.loads, &mut facts.unloads, &mut facts.conflicts].into_iter().flatten()
    {
        names.retain(is_shown);
    }
    facts.family.take_if(|family| !is_shown(family));
    if let Some(variables) = &mut facts.variables {
        variables.retain(|_, value| !words(value).any(|path| mentions_hidden(path, all)));
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || ":;,()`'\"".contains(c)).map(|word| word.trim_end_matches('.'))
}

/// Whether a path such as `/apps/cuda/12.4/bin` has the name of a hidden module or version among its folders.
fn mentions_hidden(path: &str, all: Option<&Modules>) -> bool {
    /// More levels than a module's name and version have together.
    const DEEPEST: usize = 8;
    let folders: Vec<&str> = path.split('/').collect();
    let stretches = (1..=DEEPEST).flat_map(|length| folders.windows(length)).map(|stretch| stretch.join("/"));
    stretches.into_iter().any(|word| Wanted::new(&word, all).module.is_some() && is_hidden(&word, all))
}

//! The schema's modules, in the form that the model of a module system takes.

use shell::modules::{self as plain, Listing, System};

use crate::schema::{ClusterFile, Module, ModuleSystem, Modulefile, entries, items};

/// All the modules of a cluster's file, hidden ones too.
pub fn listing(file: &ClusterFile) -> Listing {
    let modules = entries(&file.modules).map(|(name, own)| (name.clone(), module(name, own)));
    let mut listing = Listing::new(modules.collect());
    listing.is_partial = file.partial_modules == Some(true);
    listing.system = file.module_system.map(|system| match system {
        ModuleSystem::Lmod => System::Lmod,
        ModuleSystem::EnvironmentModules => System::EnvironmentModules,
    });
    listing
}

fn module(name: &str, own: &Module) -> plain::Module {
    let file = |version: Option<&str>| plain::Modulefile {
        cuda: own.cuda_release(name, version.unwrap_or_default()).map(|release| release.to_string()),
        ..modulefile(own.file_of(version))
    };
    let versions = own.versions.as_ref().map(|versions| {
        let versions = versions.iter().map(|(version, facts)| {
            let (hidden, alias_of) = (facts.hidden == Some(true), facts.alias_of.clone());
            (version.clone(), plain::ModuleVersion { hidden, alias_of, file: file(Some(version)) })
        });
        versions.collect()
    });
    plain::Module {
        hidden: own.hidden == Some(true),
        sticky: own.sticky == Some(true),
        default: own.default_version().map(Into::into),
        versions,
        partial: own.partial,
        alias_of: own.alias_of.clone(),
        file: file(None),
    }
}

fn modulefile(own: &Modulefile) -> plain::Modulefile {
    plain::Modulefile {
        cuda: None,
        requires: own.requires.clone(),
        requires_any: items(&own.requires_any).to_vec(),
        loads: items(&own.loads).to_vec(),
        says_what_it_loads: own.loads.is_some() || own.variables.is_some(),
        owns_loads: own.owns_loads == Some(true),
        unloads: items(&own.unloads).to_vec(),
        conflicts: items(&own.conflicts).to_vec(),
        family: own.family.clone(),
        forbidden: own.forbidden == Some(true),
        brings_driver: own.brings_driver == Some(true),
        adds_modules: own.adds_modules == Some(true),
    }
}

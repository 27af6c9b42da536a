//! Integration tests: one binary, with a module per feature.

mod adoption;
mod cluster_tests;
mod commands;
mod commonmark;
mod confinement;
mod data_faults;
mod database;
mod dialects;
mod doctests;
mod example_checks;
mod examples;
mod expand;
mod forms;
mod generated;
mod guide;
mod harness;
mod import;
mod import_live;
mod import_modules;
mod import_sources;
mod includes;
mod interruptions;
mod lab;
mod licences;
mod limits;
mod links;
mod lint;
mod manual;
mod markdown;
mod mkdocs;
mod output_folder;
mod parsers;
#[expect(unreachable_pub, reason = "the fuzz targets build it as a library")]
mod properties;
mod repository;
#[cfg(target_os = "linux")]
mod sandbox;
mod saved_files;
mod serve;
mod shell_syntax;
mod site;
mod status;
mod tables;
mod templates;
mod tutorial;
mod verdicts;

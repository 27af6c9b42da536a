//! What every layer of gresbook stands on: places in files, diagnostics and their rules, the book's files, and YAML.

pub mod diagnostic;
pub mod figure;
pub mod files;
pub mod fix;
pub mod history;
pub mod json;
pub mod mapped;
pub mod progress;
pub mod rules;
pub mod source;
pub mod suggest;
pub mod text;
pub mod yaml;

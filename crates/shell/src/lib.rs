//! What a script's commands are, and what its `module` commands do. It has no I/O and builds for wasm32, so the checks
//! and the browser's forms read a script alike.

pub mod modules;
pub mod syntax;

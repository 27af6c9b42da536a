//! gresbook publishes an HPC centre's user guide from Markdown and one cluster database.
//!
//! This crate holds the preview, the language server and the doc-tests. `docs/architecture.md` names the layers under it.

pub mod doctest;
pub mod live;
pub mod lsp;
pub mod serve;

//! From a book's folder to its site: load, expand, resolve, render, index and write.

mod assembly;
pub mod book;
pub mod config;
pub mod context;
pub mod conventions;
pub mod cross_links;
pub mod directive;
pub mod highlight;
pub mod holds;
pub mod links;
pub mod mkdocs;
pub mod navigation;
pub mod news;
pub mod order;
pub mod output;
pub mod page;
pub mod publication;
pub mod record;
pub mod render;
pub mod resolve;
pub mod routes;
pub mod search;
pub mod theme;
pub mod typed_facts;
pub mod write;

pub use assembly::Site;

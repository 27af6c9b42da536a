//! The expand phase: a page's includes are spliced in and its tags worked out, keeping every byte's place.

mod call;
mod front_matter;
mod include;
mod jinja;
mod loose_header;
mod tags;

pub use call::{Argument, Call, Signature};
pub use front_matter::FrontMatter;
pub use include::{IncludeRules, Includes, PluginOptions};
pub use jinja::{Delimiters, MacroPage, Macros, as_markup};
pub use tags::{
    Environment, Expanded, Invocation, MAX_BRANCHES, clauses, expand, failed, filters, lexer, meter, printed, scanner,
    sentence,
};

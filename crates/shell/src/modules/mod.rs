//! The one model of a module system. `call` reads a command's words, `wanted` looks each up in the `listing`, and
//! `follow` changes the `state` and finds each `fault`.

mod advice;
mod call;
mod fault;
mod follow;
mod installed;
mod listing;
mod state;
mod wanted;

pub use call::{Action, Call};
pub use fault::{Cause, Doubt, Fault};
pub use installed::Installed;
pub use listing::{Listing, Module, ModuleVersion, Modulefile, Modules, System, full_name, has_hidden_form};
pub use state::{Loaded, State};
pub use wanted::Wanted;

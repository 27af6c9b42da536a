//! Finds the examples in a page, and judges them against the database. It knows nothing of the book.
//!
//! An [`example`] is text with its surroundings. `script` reads it, once for each cluster that it may be for, into
//! typed steps and the [`Assumption`]s of that reading. `checks` follows the steps, and `judge` picks the cluster and
//! applies the page's marks. The [`Judgement`] is all that marks, `lint` and the test runners know of an example.

mod across;
mod assumption;
mod checks;
mod closest;
mod coverage;
pub mod example;
pub mod fact;
mod judge;
mod judgement;
pub mod placeholders;
mod script;
pub mod shell;
mod summaries;
mod vocabulary;

pub use assumption::{Assumption, Reason, Subject};
pub use checks::{GPU_PROGRAMS, diagnostic};
pub use closest::on_closest_cluster;
pub use coverage::{Coverage, Tally};
pub use judge::{MAX_SCRIPT_BYTES, judge, judge_in_order, judge_to_run, lint};
pub use judgement::{Judgement, Outcome, Ruling};
pub use script::options;
pub use summaries::{excuse_macros, fold_site_options, has_macros_to_excuse};

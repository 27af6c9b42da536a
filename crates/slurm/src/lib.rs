//! Slurm's vocabulary and admission rules, as pure functions: no I/O, no C, and nothing that stops a wasm32 build.
//!
//! Read a [`Request`] from a script or a command, and [`admit`] gives Slurm's verdict on a [`Cluster`]. [`limits()`] and
//! [`plan()`] ask the same rules what a job may have, and [`nearest()`] and [`mend()`] what it can have instead.
//!
//! ```
//! use slurm::{Cluster, Mode, Partition, Request, Verdict, admit};
//!
//! let short = Partition { name: "short".into(), max_time: "4h".parse().ok(), ..Partition::default() };
//! let cluster = Cluster { partitions: vec![short], ..Cluster::default() };
//! let request = Request::from_script("#!/bin/bash\n#SBATCH -p short -t 1-0\n", &cluster, Mode::default());
//!
//! let admission = admit(&cluster, None, &request);
//! assert_eq!(admission.verdict, Verdict::Rejected);
//! assert_eq!(admission.findings[0].message, "the job asks for 1 day, but `short` allows 4 hours");
//! ```

#![allow(clippy::result_large_err, reason = "a trial fails as often as not, so a box would only add allocations")]

mod admission;
mod admit;
mod advice;
mod behaviour;
mod cluster;
mod count;
mod duration;
mod filter;
mod finding;
mod gap;
mod gres;
mod hosts;
mod mend;
pub mod near;
mod option_table;
mod options;
mod plan;
pub mod published;
mod question;
mod size;
mod submission;
mod summary;
mod text;
mod tres;
mod version;

pub use admission::{Job, NodeShare};
pub use admit::{Admission, admit};
pub use cluster::*;
pub use count::Count;
pub use duration::Duration;
pub use filter::Literals;
pub use finding::{Detail, FaultKind, Finding, Fix, Span, Verdict};
pub use gap::{Gap, Hardware, Unknown};
pub use gres::Gres;
pub use hosts::HostList;
pub use mend::mend;
pub use option_table::{OptionName, Takes, long_options, option_forms};
pub use options::{
    Array, Component, JobOption, Mode, Request, UNKNOWN, Word, is_dash, is_directive, is_foreign_directive,
};
pub use plan::{
    Amount, Plan, Wish,
    limits::{Allowance, Bound, Sharers, Totals, limits},
    nearest::{Nearest, nearest},
    plan,
};
pub use question::Question;
pub use size::Size;
pub use submission::{Submission, shell_word};
pub use summary::{full_cost, summary};
pub use text::{ParseError, plural};
pub use tres::{BillingWeights, Tres};
pub use version::Version;

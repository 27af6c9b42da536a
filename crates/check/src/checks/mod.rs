//! Holds a script's steps against one cluster.
//!
//! The `checker` follows each sequence, and passes what it meets to `launch` and `request` (and so to `crates/slurm`),
//! `modules`, `nvcc` and `shell`. What runs in a job is held against its `allocation`, and what is loaded there against
//! its GPUs, in `cuda`. `steps`, `variables`, `rocm` and `description` hold the rest of an example against its own request,
//! `tools` reads Slurm's other commands, and `slips` reports slips of the pen. A check that cannot tell notes an assumption.

mod allocation;
mod checker;
mod contradiction;
mod cuda;
mod description;
mod launch;
mod modules;
mod nvcc;
mod request;
mod rocm;
mod shell;
mod slips;
mod steps;
mod tools;
mod variables;

pub use allocation::GPU_PROGRAMS;
pub(crate) use checker::Checker;
pub use request::diagnostic;

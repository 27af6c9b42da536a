//! The preview: serves a [live](crate::live) site to a browser that follows along.

mod http;
#[cfg(target_os = "linux")]
mod owner;
mod problems;

pub use http::{Server, Snapshots, listen};
pub use problems::new_among;

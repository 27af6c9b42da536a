//! Watch mode: keeps a site current as its files change, and serves it to a browser that follows along.
//!
//! File events only say when and where to look first. What has changed is always found by comparing a [`snapshot`] of the
//! files with the last one, and all of them are looked at every few seconds, so a lost event only delays a change.

mod http;
mod live;
#[cfg(target_os = "linux")]
mod owner;
mod reuse;
mod snapshot;
mod watch;

pub use http::{Server, Snapshots, listen};
pub use live::{Live, Preview, Update};
pub use watch::Watcher;

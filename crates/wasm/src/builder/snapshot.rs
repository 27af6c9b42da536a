//! What the builder reads of a snapshot. `docs/status.md` describes the file.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// A snapshot's name for GPUs that have no GRES type.
pub(super) const UNTYPED: &str = "untyped";

#[derive(Deserialize)]
pub(super) struct Live {
    pub snapshot: Snapshot,
    /// In seconds since 1970, as the snapshot's times are.
    pub now: u64,
}

#[derive(Deserialize)]
pub(super) struct Snapshot {
    pub total: Usage,
    pub partitions: BTreeMap<String, Usage>,
    #[serde(default)]
    pub maintenance: Vec<Maintenance>,
}

#[derive(Deserialize)]
pub(super) struct Usage {
    pub nodes: Counts,
    pub gpu_types: BTreeMap<String, Pool>,
    /// Older snapshots have none.
    #[serde(default)]
    pub variants: BTreeMap<String, Vec<Variant>>,
}

#[derive(Deserialize)]
pub(super) struct Pool {
    pub nodes: Counts,
    pub gpus: Counts,
}

#[derive(Deserialize)]
pub(super) struct Variant {
    pub features: Vec<String>,
    pub gpus: Counts,
    pub nodes_by_free: BTreeMap<u64, u64>,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Counts {
    pub free: u64,
    pub busy: u64,
    pub unavailable: u64,
}

#[derive(Deserialize)]
pub(super) struct Maintenance {
    pub start: u64,
    pub end: u64,
    pub partitions: Vec<String>,
    /// The partitions that lose some nodes, each with the GPU types that it loses whole.
    #[serde(default)]
    pub partly: BTreeMap<String, Vec<String>>,
}

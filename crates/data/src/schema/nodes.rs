//! Nodes.

use serde::Serialize;
use slurm::{Gres, HostList, Size};

use super::{Gpus, Release, section, words};

section! {
    /// Nodes that are all alike.
    pub struct NodeGroup {
        /// Their names, such as `gpu[01-08]`.
        hosts: HostList,
        /// How many there are, for a group without `hosts`.
        count: u32,
        /// The partitions that hold them, besides those whose `nodes` name them.
        partitions: Vec<String>,
        ..hardware: Hardware,
    }
}

section! {
    /// Facts that are laid over the nodes that `select` picks.
    pub struct NodeFacts {
        /// Which nodes. Left out, all of them.
        select: Selector,
        ..hardware: Hardware,
    }
}

section! {
    /// Picks the nodes that meet every key given.
    pub struct Selector {
        /// Nodes with these names.
        hosts: HostList,
        /// Nodes with all of these features.
        feature: Vec<String>,
        /// Nodes with GPUs of this GRES type. `gpu_model` and `gpu_memory` then hold for that type alone.
        gpu: String,
    }
}

section! {
    /// What each node has.
    pub struct Hardware {
        /// A note for readers.
        description: String,
        /// The processor, such as `AMD EPYC 7763`.
        cpu_model: String,
        /// The CPUs that Slurm counts. The default is sockets × cores × threads.
        cpus: u32,
        /// Sockets.
        sockets: u32,
        /// Cores in each socket.
        cores_per_socket: u32,
        /// Hardware threads in each core.
        threads_per_core: u32,
        /// Main memory (`RealMemory`).
        memory: Size,
        /// Cores kept for the system.
        reserved_cores: u32,
        /// Memory kept for the system.
        reserved_memory: Size,
        /// The disk space that `--tmp` can ask for (`TmpDisk`).
        tmp_disk: Size,
        /// The local disk that tables show. The default is `tmp_disk`.
        local_disk: Size,
        /// The network between nodes, such as `HDR InfiniBand`.
        interconnect: String,
        /// What `--constraint` can ask for.
        features: Vec<String>,
        /// GPUs by GRES type: `{a100: 4}`, `2` for untyped ones, `0` for none, `{p100: 3-4}` where nodes differ, or
        /// `a100` where the number is unknown.
        gpus: Gpus,
        /// Other generic resources, such as `shard:16`.
        gres: Vec<Gres>,
        /// The shards or MPS of each GPU, such as `[shard:12, shard:4]`. The default is Slurm's: an even split.
        gres_per_gpu: Vec<Gres>,
        /// The GPUs' model in the catalogue or in `gpu_models`. It wins over the model of their GRES type.
        gpu_model: String,
        /// The memory of each GPU, where the model leaves it open.
        gpu_memory: Size,
        /// How the GPUs of a node are linked, such as `NVLink` or `PCIe`.
        gpu_link: String,
        /// Whether processes can share a GPU.
        compute_mode: ComputeMode,
        /// The GPU driver, such as `570.86.15`.
        driver: Release,
        /// Whether the nodes belong to the centre or to a group of its users.
        ownership: Ownership,
        /// Who owns private nodes.
        owner: String,
        /// `Weight`: Slurm tries the lightest nodes first.
        weight: u32,
    }
}

impl Hardware {
    /// The CPUs that Slurm counts on each node.
    pub fn cpu_count(&self) -> Option<u32> {
        self.cpus.or_else(|| self.core_count()?.checked_mul(self.threads_per_core.unwrap_or(1)))
    }

    /// The physical cores of each node.
    pub fn core_count(&self) -> Option<u32> {
        let laid_out = || self.sockets?.checked_mul(self.cores_per_socket?);
        laid_out().or_else(|| self.cpus?.checked_div(self.threads_per_core.unwrap_or(1)))
    }
}

/// Who may use a GPU at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ComputeMode {
    /// Any number of processes: NVIDIA's `Default`.
    Shared,
    /// One process: NVIDIA's `Exclusive_Process`.
    Exclusive,
}

words!(ComputeMode { Shared = "shared", Exclusive = "exclusive" });

/// Whose nodes they are.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Ownership {
    /// The centre's.
    Public,
    /// A group's.
    Private,
}

words!(Ownership { Public = "public", Private = "private" });

//! Groups of like nodes.

use serde::{Deserialize, Serialize};

use crate::{Gres, HostList, Size};

/// Nodes that are all alike and belong to the same partitions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NodeGroup {
    /// Their names.
    pub hosts: Option<HostList>,
    /// How many there are, for a group without `hosts`.
    pub count: Option<u64>,
    /// The partitions that hold them.
    pub partitions: Vec<String>,
    /// The CPUs that Slurm counts on each (`CPUTot`). Without it: sockets, cores and threads multiplied.
    pub cpus: Option<u64>,
    /// Sockets on each node, over all its boards.
    pub sockets: Option<u64>,
    /// Cores in each socket.
    pub cores_per_socket: Option<u64>,
    /// Hardware threads in each core. Unknown counts as one.
    pub threads_per_core: Option<u64>,
    /// `RealMemory`.
    pub memory: Option<Size>,
    /// Cores kept for the system (`CoreSpecCount`, or those that `CpuSpecList` covers).
    pub reserved_cores: Option<u64>,
    /// Memory kept for the system (`MemSpecLimit`).
    pub reserved_memory: Option<Size>,
    /// `TmpDisk`, which `--tmp` asks for.
    pub tmp_disk: Option<Size>,
    /// What `--constraint` can ask for. `Some` and empty means none.
    pub features: Option<Vec<String>>,
    /// GPUs and other generic resources on each node. `Some` and empty means none.
    pub gres: Option<Vec<Gres>>,
    /// The shards or MPS of each GPU that has any. Empty means that the GPUs divide those of `gres` evenly.
    pub gres_per_gpu: Vec<Gres>,
    /// `Weight`: Slurm tries the lightest nodes first.
    pub weight: Option<u64>,
}

impl NodeGroup {
    /// Nodes of which nothing is known.
    pub(crate) const UNKNOWN: Self = Self {
        hosts: None,
        count: None,
        partitions: Vec::new(),
        cpus: None,
        sockets: None,
        cores_per_socket: None,
        threads_per_core: None,
        memory: None,
        reserved_cores: None,
        reserved_memory: None,
        tmp_disk: None,
        features: None,
        gres: None,
        gres_per_gpu: Vec::new(),
        weight: None,
    };

    /// How many nodes there are.
    pub fn node_count(&self) -> Option<u64> {
        self.hosts.as_ref().map(|hosts| hosts.len() as u64).or(self.count)
    }

    /// The CPUs that Slurm counts on each node, reserved ones included.
    pub fn cpu_count(&self) -> Option<u64> {
        let threads = self.threads_per_core.unwrap_or(1);
        self.cpus.or_else(|| Some(self.sockets?.saturating_mul(self.cores_per_socket?).saturating_mul(threads)))
    }

    /// The CPUs that Slurm counts in each core: its threads, or one where `CPUs` was set to the number of cores.
    pub fn cpus_per_core(&self) -> u64 {
        let cores = self.sockets.zip(self.cores_per_socket).map(|(sockets, each)| sockets.saturating_mul(each));
        let counted = self.cpus.zip(cores).and_then(|(cpus, cores)| cpus.checked_div(cores));
        counted.or(self.threads_per_core).unwrap_or(1).max(1)
    }

    /// The cores of each node that jobs can have.
    pub fn usable_cores(&self) -> Option<u64> {
        Some((self.cpu_count()? / self.cpus_per_core()).saturating_sub(self.reserved_cores.unwrap_or(0)))
    }

    /// The CPUs of each node that jobs can have.
    pub fn usable_cpus(&self) -> Option<u64> {
        Some(self.usable_cores()? * self.cpus_per_core())
    }

    /// The memory of each node that jobs can have, in MiB.
    pub fn usable_memory(&self) -> Option<u64> {
        Some(self.memory?.mib()?.saturating_sub(self.reserved_memory.and_then(Size::mib).unwrap_or(0)))
    }

    /// The GPUs of each node, by type.
    pub fn gpus(&self) -> impl Iterator<Item = &Gres> {
        self.gres.iter().flatten().filter(|gres| gres.is_gpu())
    }

    /// Whether its nodes are known to have a GPU.
    pub fn has_gpus(&self) -> bool {
        self.gpus().next().is_some()
    }
}

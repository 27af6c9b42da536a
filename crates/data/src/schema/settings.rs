//! Cluster-wide settings.

use slurm::{EnforcePartLimits, SelectType, Size};

use super::{section, words};

section! {
    /// What `slurm.conf` says about admission.
    pub struct Settings {
        /// `EnforcePartLimits`.
        enforce_partition_limits: EnforcePartLimits,
        /// The words of `AccountingStorageEnforce`. Left out, every stated limit applies.
        enforce: Vec<String>,
        /// `SelectType`, without `select/`.
        select_type: SelectType,
        /// The words of `SelectTypeParameters`.
        select_parameters: Vec<String>,
        /// Slurm picks nodes by best fit: there is no topology, `LLN` or `pack_serial_at_end`.
        best_fit: bool,
        /// `MaxArraySize`: one more than the highest array index.
        max_array_size: u32,
        /// `max_array_tasks` in `SchedulerParameters`.
        max_array_tasks: u32,
        /// `GresTypes`.
        gres_types: Vec<String>,
        /// `AccountingStorageTRES`.
        tracked_tres: Vec<String>,
        /// `PriorityFlags=MAX_TRES`: a job is billed for its dearest resource, not for their sum.
        bill_largest: bool,
        /// `PriorityFlags=MAX_TRES_GRES`: with `bill_largest`, GPUs and other GRES are added to the dearest of the rest.
        bill_gres_in_full: bool,
        /// `PreemptType`, without `preempt/`, where there is one. An import reads each `PreemptMode` by it.
        preempt_type: String,
        /// `JobSubmitPlugins` and `CliFilterPlugins`, which may change a job before Slurm judges it.
        submit_plugins: Vec<String>,
        ..shares: Shares,
    }
}

section! {
    /// What a job gets without asking, and the most memory that it may ask for.
    pub struct Shares {
        /// `DefMemPerCPU`.
        default_memory_per_cpu: Size,
        /// `DefMemPerNode`.
        default_memory_per_node: Size,
        /// `DefMemPerGPU`.
        default_memory_per_gpu: Size,
        /// `DefCpuPerGPU`.
        default_cpus_per_gpu: u32,
        /// `MaxMemPerCPU`.
        max_memory_per_cpu: Size,
        /// `MaxMemPerNode`.
        max_memory_per_node: Size,
    }
}

words!(EnforcePartLimits);
words!(SelectType);

impl Shares {
    /// What holds in a partition with these shares. A per-CPU and a per-node figure are one setting to Slurm.
    pub fn over(&self, cluster: &Self) -> Self {
        let is_set = |size: Option<Size>| size.and_then(Size::bytes).is_some_and(|bytes| bytes > 0);
        let choose = |pair: fn(&Self) -> [Option<Size>; 2]| match pair(self).into_iter().any(is_set) {
            true => pair(self),
            false => std::array::from_fn(|at| pair(cluster)[at].or(pair(self)[at])),
        };
        let default = choose(|shares| [shares.default_memory_per_cpu, shares.default_memory_per_node]);
        let max = choose(|shares| [shares.max_memory_per_cpu, shares.max_memory_per_node]);
        Self {
            default_memory_per_cpu: default[0],
            default_memory_per_node: default[1],
            default_memory_per_gpu: self.default_memory_per_gpu.or(cluster.default_memory_per_gpu),
            default_cpus_per_gpu: self.default_cpus_per_gpu.or(cluster.default_cpus_per_gpu),
            max_memory_per_cpu: max[0],
            max_memory_per_node: max[1],
        }
    }
}

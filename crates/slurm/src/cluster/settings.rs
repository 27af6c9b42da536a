//! The cluster-wide settings that decide admission.

use serde::{Deserialize, Serialize};

use crate::Size;

/// What `slurm.conf` says about admission.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// `EnforcePartLimits`.
    pub enforce_partition_limits: Option<EnforcePartLimits>,
    /// `AccountingStorageEnforce`. Unknown means that the limits which are stated do apply.
    pub enforce: Option<Enforce>,
    /// `SelectType`.
    pub select_type: Option<SelectType>,
    /// `SelectTypeParameters`.
    pub select_parameters: Option<SelectParameters>,
    /// What those say about shards and MPS.
    pub gpu_sharing: Option<GpuSharing>,
    /// Defaults and maxima for partitions that set none of their own.
    pub shares: Shares,
    /// `MaxArraySize`: one more than the highest array index.
    pub max_array_size: Option<u64>,
    /// `max_array_tasks` in `SchedulerParameters`.
    pub max_array_tasks: Option<u64>,
    /// `GresTypes`.
    pub gres_types: Option<Vec<String>>,
    /// `AccountingStorageTRES`. Limits on anything else have no effect.
    pub tracked_tres: Option<Vec<String>>,
    /// Whether nodes are picked by best fit: there is no topology, `LLN` or `pack_serial_at_end`.
    pub best_fit: Option<bool>,
    /// `PriorityFlags=MAX_TRES`: a job is billed for its dearest resource, not their sum.
    pub bill_largest: Option<bool>,
    /// `PriorityFlags=MAX_TRES_GRES`: generic resources are added to the dearest of the others.
    pub bill_gres_in_full: Option<bool>,
}

/// Memory and CPUs that a job gets without asking, and the most memory it may ask for.
///
/// Slurm prints `UNLIMITED` or 0 for one that is not set; both are read that way here. A cluster whose default per
/// node is so stated, and that has no other, gives each job all of a node's memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Shares {
    /// `DefMemPerCPU`.
    pub default_memory_per_cpu: Option<Size>,
    /// `DefMemPerNode`.
    pub default_memory_per_node: Option<Size>,
    /// `DefMemPerGPU`.
    pub default_memory_per_gpu: Option<Size>,
    /// `DefCpuPerGPU`.
    pub default_cpus_per_gpu: Option<u64>,
    /// `MaxMemPerCPU`.
    pub max_memory_per_cpu: Option<Size>,
    /// `MaxMemPerNode`.
    pub max_memory_per_node: Option<Size>,
}

/// When a job over a partition's limits is refused, and not left in the queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EnforcePartLimits {
    /// Never.
    No,
    /// When it fits none of its partitions.
    Any,
    /// When it does not fit every one of its partitions.
    All,
}

impl EnforcePartLimits {
    /// Reads Slurm's value, in any letter case.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "no" | "down" | "false" | "0" => Some(Self::No),
            "any" | "yes" | "up" | "true" | "1" => Some(Self::Any),
            "all" => Some(Self::All),
            _ => None,
        }
    }
}

/// Which parts of accounting are enforced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Enforce {
    /// A user needs an association with the account.
    pub associations: bool,
    /// QOS and association limits apply.
    pub limits: bool,
    /// A user needs access to the QOS.
    pub qos: bool,
}

impl Enforce {
    /// Reads Slurm's list, such as `associations,limits,qos` or `none`, with what each word implies.
    pub fn parse(text: &str) -> Self {
        let has = |words: &[&str]| has_word(text, words);
        let (limits, qos) = (has(&["limits", "safe", "all", "2"]), has(&["qos", "all"]));
        Self { associations: limits || qos || has(&["associations", "wckeys", "1"]), limits, qos }
    }
}

fn has_word(list: &str, words: &[&str]) -> bool {
    list.split(',').any(|item| words.iter().any(|word| item.trim().eq_ignore_ascii_case(word)))
}

/// The plug-in that hands out resources.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SelectType {
    /// Parts of nodes, with the `--gpus` family of options.
    ConsTres,
    /// Parts of nodes, with `--gres` alone.
    ConsRes,
    /// Whole nodes.
    Linear,
}

impl SelectType {
    /// Reads Slurm's value, with or without `select/`.
    pub fn parse(text: &str) -> Option<Self> {
        match text.trim().to_ascii_lowercase().trim_start_matches("select/") {
            "cons_tres" => Some(Self::ConsTres),
            "cons_res" => Some(Self::ConsRes),
            "linear" => Some(Self::Linear),
            _ => None,
        }
    }
}

/// How nodes are divided between jobs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct SelectParameters {
    /// The smallest share of a node.
    pub unit: AllocationUnit,
    /// Whether memory is counted out too.
    pub memory: bool,
    /// `CR_ONE_TASK_PER_CORE`.
    pub one_task_per_core: bool,
}

impl SelectParameters {
    /// Reads Slurm's list, such as `CR_Core_Memory,CR_ONE_TASK_PER_CORE`. `None` when it names no resource.
    pub fn parse(text: &str) -> Option<Self> {
        let has = |words: &[&str]| has_word(text, words);
        let unit = if has(&["CR_CPU", "CR_CPU_Memory", "CR_Memory"]) {
            AllocationUnit::Cpu
        } else if has(&["CR_Socket", "CR_Socket_Memory"]) {
            AllocationUnit::Socket
        } else if has(&["CR_Core", "CR_Core_Memory"]) {
            AllocationUnit::Core
        } else {
            return None;
        };
        let memory = has(&["CR_Memory", "CR_CPU_Memory", "CR_Core_Memory", "CR_Socket_Memory"]);
        Some(Self { unit, memory, one_task_per_core: has(&["CR_ONE_TASK_PER_CORE"]) })
    }
}

/// How a job's shards or MPS lie on the GPUs of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct GpuSharing {
    /// `MULTIPLE_SHARING_GRES_PJ`: they may come from several GPUs.
    pub spans_gpus: bool,
    /// `ONE_TASK_PER_SHARING_GRES`: unless the job says otherwise, no two of its tasks share a GPU.
    pub one_task_per_gpu: bool,
}

impl GpuSharing {
    /// Reads `SelectTypeParameters`.
    pub fn parse(text: &str) -> Self {
        Self {
            spans_gpus: has_word(text, &["MULTIPLE_SHARING_GRES_PJ"]),
            one_task_per_gpu: has_word(text, &["ONE_TASK_PER_SHARING_GRES"]),
        }
    }
}

/// The smallest share of a node that a job can get.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AllocationUnit {
    /// One CPU.
    Cpu,
    /// One core, with all its threads.
    #[default]
    Core,
    /// One socket.
    Socket,
}

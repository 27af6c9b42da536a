//! Which of Slurm's releases behave in which way. The rules ask for a behaviour by name, and never compare releases.
//!
//! The releases that have each option are in `option_table`.

use std::ops::RangeInclusive;

use crate::Version;

type Releases = RangeInclusive<Version>;

const fn between(first: (u8, u8), last: (u8, u8)) -> Releases {
    Version::new(first.0, first.1)..=Version::new(last.0, last.1)
}

const fn since(year: u8, month: u8) -> Releases {
    between((year, month), (u8::MAX, u8::MAX))
}

const fn only(year: u8, month: u8) -> Releases {
    between((year, month), (year, month))
}

macro_rules! behaviours {
    ($($(#[$doc:meta])* $name:ident: $releases:expr,)*) => {
        /// Something that only some releases do.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[cfg_attr(not(feature = "lua"), allow(dead_code, reason = "some are of use only to the interpreter"))]
        pub(crate) enum Behaviour {
            $($(#[$doc])* $name,)*
        }

        impl Behaviour {
            pub(crate) const fn releases(self) -> Releases {
                match self { $(Self::$name => $releases,)* }
            }
        }
    };
}

behaviours! {
    /// Allowing or denying an account covers the accounts below it.
    AccountTrees: since(23, 2),
    /// A count of nodes in `--constraint` needs brackets, unless its feature is the only one.
    CountsInBrackets: since(23, 2),
    /// A node's CPUs count only in whole tasks, even for a job without GPUs.
    CpusInWholeTasks: since(23, 2),
    /// `--cpus-per-gpu` is refused for a job that asks for no GPU.
    CpusPerGpuNeedsGpus: since(23, 2),
    /// A deadline that leaves too little time is refused, and does not end the job in the queue.
    DeadlineCheckedAtOnce: since(23, 2),
    /// `--slurmd-debug` is for administrators.
    DebuggingForAdministrators: since(23, 2),
    /// `--exclusive` cannot be used with `--oversubscribe`.
    ExclusiveExcludesOversubscribe: since(23, 2),
    /// `--ntasks-per-node` sets no task count in `sbatch`; the controller works it out.
    LateTaskCount: since(23, 2),
    /// Only the first component of a heterogeneous job may ask for licences.
    LeaderHoldsLicenses: since(23, 2),
    /// For whole nodes, `--mem-per-cpu` is multiplied by the CPUs of the partition's largest node, and not its first.
    MemoryByLargestNode: since(23, 2),
    /// `--nodes=1,2,4` is read.
    NodeCountLists: since(23, 2),
    /// `--nodelist` may offer more nodes than the job takes.
    NodelistIsAPool: since(23, 2),
    /// A job with no node count is submitted as asking for at least one.
    OneNodeByDefault: since(23, 2),
    /// `#PBS -d` and `-w` give the working directory.
    PbsWorkingDirectory: since(23, 2),
    /// Reserved cores count towards `MaxCPUsPerNode`.
    ReservedCoresCountAsUsed: between((23, 2), (24, 11)),
    /// `--ntasks-per-gpu` gives each node tasks, and their CPUs, for that node's GPUs.
    TasksFollowGpus: since(23, 2),
    /// `--ntasks-per-core` cannot be more than `--threads-per-core`.
    ThreadsBoundTasksPerCore: since(23, 2),
    /// `--gpu-bind` needs all of `closest` or `none`, and not only the first letter.
    WholeGpuBindings: since(23, 2),
    /// `--nodes` cannot be used with `--distribution=arbitrary`.
    ArbitraryExcludesNodes: since(23, 11),
    /// The command itself refuses `--cpus-per-task` with `--cpus-per-gpu`, and does not leave that to the controller.
    EarlyCpuOptionConflict: since(23, 11),
    /// `--gres-flags` takes the words about sharing.
    GresSharingFlags: since(23, 11),
    /// `PIPE` and `CHLD` name signals.
    PipeAndChildSignals: since(23, 11),
    /// A cluster may let a job's shards or MPS come from several GPUs of a node.
    SharesSpanGpus: since(23, 11),
    /// `--gpu-bind` takes `map` and `mask`.
    ShortGpuBindings: since(23, 11),
    /// `gpu=2` is read, and the optional prefix is `gres/` in place of `gres:`.
    SlashInGres: since(23, 11),
    /// In `--cpu-freq`, `userspace` goes with one frequency and no range, and a number has nothing after it.
    UserSpaceTakesOneFrequency: since(23, 11),
    /// `--cpus-per-gpu` counts towards the CPUs that a job is submitted with, and bounds the tasks on a node.
    CpusFollowGpus: since(24, 5),
    /// `elevenses` is a time of day.
    Elevenses: since(24, 5),
    /// `--exclusive=topo` is read.
    ExclusiveTopology: since(24, 5),
    /// `srun` keeps a `--ntasks-per-node` that does not match its tasks and nodes.
    SrunKeepsTasksPerNode: since(24, 5),
    /// `--exclusive=user` can have a node with more CPUs than `MaxCPUsPerNode`.
    UserNodesCapped: since(24, 5),
    /// A partition that is down also queues jobs that none of its nodes could hold.
    DownQueuesAll: since(24, 11),
    /// Memory above `MaxMemPerCPU` raises the CPUs of each task, and not only those of the node.
    MemoryRaisesTasks: since(24, 11),
    /// A job that must wait for a partition's limit is still refused if no nodes could hold it.
    NodesAlwaysTested: since(24, 11),
    /// `--qos` takes a list.
    QosLists: since(24, 11),
    /// Despite `NodesAlwaysTested`, a job with more CPUs than its partition has is left to wait.
    ExcessCpusWait: since(25, 5),
    /// Tasks that only a GPU option implies are given their `--cpus-per-task`.
    ImpliedTasksGetCpus: since(25, 5),
    /// `--gpus-per-task` takes a list of types again, as it did before `SlashInGres`.
    GpusPerTaskLists: since(25, 5),
    /// `srun` and `salloc` take `B:` in `--signal`.
    BatchSignalEverywhere: since(25, 5),
    /// Despite `NodesAlwaysTested`, a job with more nodes than its partition has is left to wait.
    ExcessNodesWait: since(25, 11),
    /// No node is sized for more tasks than the whole job has.
    JobTasksBoundNodeTasks: since(25, 11),
    /// Nodes are given up in the order of their CPUs times their GPUs, and not the sum.
    WorthIsAProduct: since(25, 11),
    /// `--sockets-per-node` and `--cores-per-socket` also set `--hint` aside.
    LayoutBeatsHint: since(25, 11),
    /// `--mem-bind` no longer takes `sort` or `nosort`.
    NoMemorySorting: since(25, 11),
    /// `--dependency` may not mix `,` and `?`, nor end in anything that is not read.
    WholeDependencies: since(25, 11),
    /// `--requeue` takes no value but `expedite`.
    CheckedRequeue: since(26, 5),
    /// A heterogeneous job is refused if a limit would keep a component waiting, and limits per job hold for each alone.
    ComponentsMustBeRunnable: since(26, 5),
    /// `--exclusive=allocation` is read.
    ExclusiveAllocation: since(26, 5),
    /// `--gpus-per-node` cannot be used with GPUs in `--gres`.
    GresExcludesGpusPerNode: since(26, 5),
    /// A job with more nodes than its `--segment` must have a multiple of that.
    SegmentsDivideNodes: since(26, 5),
    /// The controller refuses a job with fewer tasks than nodes.
    TasksMustCoverNodes: since(26, 5),
    /// `--nodes=0` is accepted beside a task count.
    ZeroNodesFollowTasks: since(26, 5),

    // What `job_submit.lua` is given, and what becomes of its errors.
    /// `job_desc.power_flags`.
    FilterSeesPower: between((0, 0), (23, 11)),
    /// `job_desc.assoc_comment`, and `slurm.SLURM_SUCCESS` and `slurm.SLURM_ERROR`.
    FilterSeesAssociation: since(23, 2),
    /// `job_desc.mcs_label`.
    FilterSeesLabel: since(23, 11),
    /// `slurm.STEPMGR_ENABLED`.
    FilterSeesStepManager: since(24, 5),
    /// `job_desc.tres_per_task` has `cpu=4`, and not `cpu:4`.
    EqualsInTresPerTask: since(24, 5),
    /// `job_desc.assoc_qos` and `slurm.get_qos_priority`.
    FilterSeesQos: since(24, 11),
    /// `job_desc.segment_size`, and the flags about segments.
    FilterSeesSegments: since(25, 11),
    /// `job_desc.core_spec` and `job_desc.thread_spec`.
    FilterSeesReservedCores: since(26, 5),
    /// `slurm.from_json` and the like.
    FilterReadsJson: since(26, 5),
    /// A job without GPUs that the filter leaves with too few tasks for its nodes or CPUs may start all the same.
    OddSizesMayStart: between((23, 2), (25, 11)),
    /// An error in the filter refuses the job. Before, it was only logged.
    FilterErrorsRefuse: since(26, 5),

    // These were compared with a running Slurm, and are not assumed of any other release.
    /// Nodes are picked as `selection` says, and tasks that have no room on them are crowded in.
    OldSelection: only(22, 5),
    /// Nodes are picked as `selection` says, with GPUs and tasks kept in step, and every task must have room.
    NewSelection: between((24, 11), (26, 5)),
    /// Each node is dealt `--ntasks-per-node` tasks, although `--ntasks` is lower.
    TasksPerNodeMustBeFilled: between((25, 11), (26, 5)),
    /// With no most nodes of its own, a job has its task count as that.
    NodeForEachTask: only(26, 5),
    /// A job of one node gets the first that will do, and not the tightest fit.
    SingleNodesInTurn: only(26, 5),
}

impl Version {
    pub(crate) fn has(self, behaviour: Behaviour) -> bool {
        behaviour.releases().contains(&self)
    }
}

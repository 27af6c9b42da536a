//! The fields of `job_desc`: their names in each release, their types, and the options that they come from.

use crate::{OptionName as Opt, Version, behaviour::Behaviour};

/// "Not set", in fields of 16, 32 and 64 bits.
pub(super) const NO_VAL16: u64 = 0xfffe;
pub(super) const NO_VAL: u64 = 0xffff_fffe;
pub(super) const NO_VAL64: u64 = u64::MAX - 1;
/// "No limit", in a field of 32 bits.
pub(super) const INFINITE: u64 = 0xffff_ffff;
/// The bit that makes an amount of memory count for each CPU.
pub(super) const MEM_PER_CPU: u64 = 1 << 63;
/// What is added to `--nice`, to keep it above zero.
pub(super) const NICE_OFFSET: u64 = 1 << 31;

/// The value of a field.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Nil,
    False,
    Number(u64),
    Text(String),
    /// Numbered from 0, as Slurm does it.
    List(Vec<String>),
    /// The database cannot say.
    Unknown,
}

impl From<Option<&str>> for Value {
    fn from(text: Option<&str>) -> Self {
        text.map_or(Self::Nil, |text| Self::Text(text.into()))
    }
}

/// One field. Several names may stand for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Field {
    /// An option's text.
    Text(Opt),
    /// The file that an option names, as a full path.
    Stream(Opt),
    /// An option's number, in 16 bits.
    Count(Opt),
    /// An option's time.
    Minutes(Opt),
    /// 1 if the option is given.
    Flag(Opt),
    /// The resources that an option asks for. For `--gres`, those of `--gpus-per-node` too.
    Resources(Opt),
    /// What an option asks for each GPU.
    PerGpu(Opt),
    /// The same for every job, and of no effect on admission. The name tells it from others.
    Fixed(&'static str, Option<u64>),
    /// `gres`, which takes resources without their prefix.
    Gres,
    Tasks,
    MinCpus,
    MinNodes,
    MaxNodes,
    NodeCpus,
    Memory,
    MemoryPerNode,
    MemoryPerCpu,
    Disk,
    Shared,
    Priority,
    Nice,
    Requeue,
    Switches,
    MailType,
    Bitflags,
    Begin,
    CpuFrequency,
    CoreSpec(Opt),
    GpuFrequency,
    Binding,
    Name,
    Directory,
    Script,
    Argc,
    Argv,
    HetOffset,
    CronJob,
    UserName,
    UserId,
    Host,
    DefaultAccount,
    DefaultQos,
    AllowedQos,
    AssociationComment,
    /// The variables that plug-ins' options set, or their number.
    PluginVariables(bool),
}

/// What a filter can do with a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// Slurm only logs a write.
    ReadOnly,
    Text,
    /// A number of this many bits.
    Bits(u32),
}

impl Field {
    /// The field of this name. One that a release lacks reads as `nil`.
    pub(super) fn named(name: &str, version: Version) -> Option<(Self, Access)> {
        use {Access::*, Field as F};
        let since = |behaviour| version.has(behaviour);
        let fixed = |name, number| F::Fixed(name, Some(number));
        Some(match name {
            "account" => (F::Text(Opt::Account), Text),
            "acctg_freq" => (F::Text(Opt::AcctgFreq), Text),
            "admin_comment" => (F::Fixed("admin_comment", None), Text),
            "alloc_node" => (F::Host, ReadOnly),
            "argc" => (F::Argc, ReadOnly),
            "argv" => (F::Argv, ReadOnly),
            "array_inx" => (F::Text(Opt::Array), Text),
            "assoc_comment" if since(Behaviour::FilterSeesAssociation) => (F::AssociationComment, ReadOnly),
            "assoc_qos" if since(Behaviour::FilterSeesQos) => (F::AllowedQos, ReadOnly),
            "batch_features" => (F::Text(Opt::Batch), Text),
            "begin_time" => (F::Begin, Bits(64)),
            "bitflags" => (F::Bitflags, Bits(64)),
            "boards_per_node" | "ntasks_per_board" | "sockets_per_board" => (fixed("boards", 0), ReadOnly),
            "burst_buffer" => (F::Text(Opt::Bb), Text),
            "clusters" => (F::Text(Opt::Clusters), Text),
            "comment" => (F::Text(Opt::Comment), Text),
            "container" => (F::Text(Opt::Container), Text),
            "contiguous" => (F::Flag(Opt::Contiguous), Bits(16)),
            "core_spec" if since(Behaviour::FilterSeesReservedCores) => (F::CoreSpec(Opt::CoreSpec), Bits(16)),
            "cores_per_socket" => (F::Count(Opt::CoresPerSocket), Bits(16)),
            "cpu_freq_gov" | "cpu_freq_max" | "cpu_freq_min" => (F::CpuFrequency, Bits(32)),
            "cpus_per_task" => (F::Count(Opt::CpusPerTask), Bits(16)),
            "cpus_per_tres" => (F::PerGpu(Opt::CpusPerGpu), Text),
            "cron_job" => (F::CronJob, ReadOnly),
            "default_account" => (F::DefaultAccount, ReadOnly),
            "default_qos" => (F::DefaultQos, ReadOnly),
            "delay_boot" => (fixed("delay_boot", NO_VAL), Bits(32)),
            "dependency" => (F::Text(Opt::Dependency), Text),
            "end_time" => (fixed("end_time", 0), Bits(64)),
            "exc_nodes" => (F::Text(Opt::Exclude), Text),
            "extra" => (F::Text(Opt::Extra), Text),
            "features" => (F::Text(Opt::Constraint), Text),
            "gres" => (F::Gres, Text),
            "group_id" | "user_id" => (F::UserId, ReadOnly),
            "het_job_offset" | "pack_job_offset" => (F::HetOffset, ReadOnly),
            "immediate" => (F::Flag(Opt::Immediate), Bits(16)),
            "licenses" => (F::Text(Opt::Licenses), Text),
            "mail_type" => (F::MailType, Bits(16)),
            "mail_user" => (F::Text(Opt::MailUser), Text),
            "max_cpus" => (fixed("max_cpus", NO_VAL), Bits(32)),
            "max_nodes" => (F::MaxNodes, Bits(32)),
            "mcs_label" if since(Behaviour::FilterSeesLabel) => (F::Text(Opt::McsLabel), Text),
            "mem_per_tres" => (F::PerGpu(Opt::MemPerGpu), Text),
            "min_cpus" => (F::MinCpus, Bits(32)),
            "min_mem_per_cpu" => (F::MemoryPerCpu, Bits(64)),
            "min_mem_per_node" => (F::MemoryPerNode, Bits(64)),
            "min_nodes" => (F::MinNodes, Bits(32)),
            "name" => (F::Name, Text),
            "network" => (F::Text(Opt::Network), ReadOnly),
            "nice" => (F::Nice, Bits(32)),
            "ntasks_per_core" => (F::Count(Opt::NtasksPerCore), ReadOnly),
            "ntasks_per_gpu" | "ntasks_per_tres" => (F::Count(Opt::NtasksPerGpu), Bits(16)),
            "ntasks_per_node" => (F::Count(Opt::NtasksPerNode), Bits(16)),
            "ntasks_per_socket" => (F::Count(Opt::NtasksPerSocket), Bits(16)),
            "num_tasks" => (F::Tasks, Bits(32)),
            "oversubscribe" | "shared" => (F::Shared, Bits(16)),
            "partition" => (F::Text(Opt::Partition), Text),
            "pn_min_cpus" => (F::NodeCpus, Bits(16)),
            "pn_min_memory" => (F::Memory, Bits(64)),
            "pn_min_tmp_disk" => (F::Disk, Bits(32)),
            "power_flags" if since(Behaviour::FilterSeesPower) => (fixed("power_flags", 0), Bits(8)),
            "prefer" => (F::Text(Opt::Prefer), Text),
            "priority" => (F::Priority, Bits(32)),
            "qos" => (F::Text(Opt::Qos), Text),
            "reboot" => (fixed("reboot", NO_VAL16), Bits(16)),
            "req_context" => (F::Text(Opt::Context), ReadOnly),
            "req_nodes" => (F::Text(Opt::Nodelist), Text),
            "req_switch" => (F::Switches, Bits(32)),
            "requeue" => (F::Requeue, Bits(16)),
            "reservation" => (F::Text(Opt::Reservation), Text),
            "script" => (F::Script, Text),
            "segment_size" if since(Behaviour::FilterSeesSegments) => (F::Count(Opt::Segment), Bits(16)),
            "selinux_context" => (F::Fixed("selinux_context", None), Text),
            "site_factor" => (fixed("site_factor", NO_VAL), Bits(32)),
            "sockets_per_node" => (F::Count(Opt::SocketsPerNode), Bits(16)),
            "spank_job_env" => (F::PluginVariables(false), ReadOnly),
            "spank_job_env_size" => (F::PluginVariables(true), ReadOnly),
            "std_err" => (F::Stream(Opt::Error), Text),
            "std_in" => (F::Stream(Opt::Input), Text),
            "std_out" => (F::Stream(Opt::Output), Text),
            "thread_spec" if since(Behaviour::FilterSeesReservedCores) => (F::CoreSpec(Opt::ThreadSpec), Bits(16)),
            "threads_per_core" => (F::Count(Opt::ThreadsPerCore), Bits(16)),
            "time_limit" => (F::Minutes(Opt::Time), Bits(32)),
            "time_min" => (F::Minutes(Opt::TimeMin), Bits(32)),
            "tres_bind" => (F::Binding, Text),
            "tres_freq" => (F::GpuFrequency, Text),
            "tres_per_job" => (F::Resources(Opt::Gpus), Text),
            "tres_per_node" => (F::Resources(Opt::Gres), Text),
            "tres_per_socket" => (F::Resources(Opt::GpusPerSocket), Text),
            "tres_per_task" => (F::Resources(Opt::GpusPerTask), Text),
            "user_name" => (F::UserName, ReadOnly),
            "wait4switch" => (fixed("wait4switch", NO_VAL), Bits(32)),
            "wckey" => (F::Text(Opt::Wckey), Text),
            "work_dir" => (F::Directory, Text),
            _ => return None,
        })
    }

    /// The field that holds its value, where it is only another view of that.
    pub(super) fn stored(self) -> Self {
        match self {
            Self::Gres => Self::Resources(Opt::Gres),
            Self::MemoryPerNode | Self::MemoryPerCpu => Self::Memory,
            field => field,
        }
    }

    /// The options that its value can come from, the plainest way to set it first.
    pub(crate) fn options(&self) -> &[Opt] {
        match self {
            Self::Gres | Self::Resources(Opt::Gres) => &[Opt::Gres, Opt::GpusPerNode],
            Self::Resources(Opt::GpusPerTask) => &[Opt::GpusPerTask, Opt::TresPerTask],
            Self::Count(Opt::CpusPerTask) => &[Opt::CpusPerTask, Opt::CpusPerGpu, Opt::TresPerTask],
            Self::Text(name)
            | Self::Stream(name)
            | Self::Count(name)
            | Self::Minutes(name)
            | Self::Flag(name)
            | Self::Resources(name)
            | Self::PerGpu(name)
            | Self::CoreSpec(name) => std::slice::from_ref(name),
            Self::Tasks => &[Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerGpu],
            Self::MinCpus => &[Opt::CpusPerTask, Opt::Ntasks, Opt::NtasksPerNode, Opt::CpusPerGpu, Opt::Nodes],
            Self::MinNodes | Self::MaxNodes => &[Opt::Nodes, Opt::Nodelist],
            Self::NodeCpus => &[Opt::CpusPerTask, Opt::Mincpus],
            Self::Memory => &[Opt::Mem, Opt::MemPerCpu],
            Self::MemoryPerNode => &[Opt::Mem],
            Self::MemoryPerCpu => &[Opt::MemPerCpu],
            Self::Disk => &[Opt::Tmp],
            Self::Shared => &[Opt::Exclusive, Opt::Oversubscribe],
            Self::Priority => &[Opt::Hold],
            Self::Nice => &[Opt::Nice],
            Self::Requeue => &[Opt::Requeue, Opt::NoRequeue],
            Self::Switches => &[Opt::Switches],
            Self::MailType => &[Opt::MailType],
            Self::Name => &[Opt::JobName],
            Self::Directory => &[Opt::Chdir],
            _ => &[],
        }
    }
}

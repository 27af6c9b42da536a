//! What a figure is a figure of. A fact has one attribute; a claim's label may leave parts of it open.

use base::figure::Dimension;

/// What is measured.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Measure {
    Time,
    Nodes,
    Cpus,
    Sockets,
    Gpus,
    Memory,
    GpuMemory,
    LocalDisk,
    CudaCores,
    TensorCores,
    Capability,
    Driver,
    RunningJobs,
    SubmittedJobs,
    Space,
    Files,
    PurgeAge,
    Backup,
}

/// Whether a figure is what something has, or a rule for jobs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Amount,
    Maximum,
    Minimum,
    Default,
}

/// What a figure is counted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Per {
    Job,
    User,
    Account,
    Node,
    Socket,
    Cpu,
    Gpu,
    /// The whole subject.
    All,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Attribute(pub(super) Role, pub(super) Measure, pub(super) Per);

/// What the words round a figure say that it is.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Label {
    /// What it may measure.
    pub(super) measures: Vec<Measure>,
    /// What a reader might take it for, if it fits that and nothing else.
    pub(super) other_measures: Vec<Measure>,
    /// Empty where the words give it none.
    pub(super) roles: Vec<Role>,
    pub(super) per: Option<Per>,
}

/// How a fact bears on a claim.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Bearing {
    /// The claim may mean it, so it can bear the claim out, but not contradict it.
    Possible,
    /// The claim plainly may mean it.
    Direct,
}

impl Measure {
    pub(super) fn dimension(self) -> Dimension {
        match self {
            Self::Time | Self::PurgeAge => Dimension::Time,
            Self::Memory | Self::GpuMemory | Self::LocalDisk | Self::Space => Dimension::Size,
            _ => Dimension::Count,
        }
    }

    pub(super) fn is_of_storage(self) -> bool {
        matches!(self, Self::Space | Self::Files | Self::PurgeAge | Self::Backup)
    }

    pub(super) fn is_of_gpu_model(self) -> bool {
        matches!(self, Self::GpuMemory | Self::CudaCores | Self::TensorCores | Self::Capability)
    }

    pub(super) fn is_of_jobs(self) -> bool {
        matches!(self, Self::Time | Self::RunningJobs | Self::SubmittedJobs)
    }

    pub(super) fn is_version(self) -> bool {
        matches!(self, Self::Driver | Self::Capability)
    }

    /// Whether a subject has only one figure of it, whatever that is said to be for.
    pub(super) fn is_single(self) -> bool {
        self == Self::Time || self == Self::Driver || self.is_of_storage() || self.is_of_gpu_model()
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Time => "time",
            Self::Nodes => "number of nodes",
            Self::Cpus => "number of CPUs",
            Self::Sockets => "number of sockets",
            Self::Gpus => "number of GPUs",
            Self::Memory => "memory",
            Self::GpuMemory => "GPU memory",
            Self::LocalDisk => "local disk",
            Self::CudaCores => "number of cores",
            Self::TensorCores => "number of tensor cores",
            Self::Capability => "compute capability",
            Self::Driver => "GPU driver",
            Self::RunningJobs => "number of running jobs",
            Self::SubmittedJobs => "number of submitted jobs",
            Self::Space => "capacity",
            Self::Files => "number of files",
            Self::PurgeAge => "purge age",
            Self::Backup => "backup",
        }
    }
}

impl Attribute {
    /// "maximum number of GPUs per user"
    pub(super) fn in_words(self) -> String {
        let Self(role, measure, per) = self;
        let role = match (role, measure) {
            (Role::Maximum, Measure::Time) => return "time limit".to_owned(),
            (Role::Maximum, Measure::Space) => return "quota".to_owned(),
            (Role::Amount, _) => "",
            (Role::Maximum, _) => "maximum ",
            (Role::Minimum, _) => "minimum ",
            (Role::Default, _) => "default ",
        };
        let per = match per {
            _ if measure.is_single() => "",
            Per::Job => " per job",
            Per::User => " per user",
            Per::Account => " per account",
            Per::Node => " per node",
            Per::Socket => " per socket",
            Per::Cpu => " per CPU",
            Per::Gpu => " per GPU",
            Per::All => "",
        };
        format!("{role}{}{per}", measure.noun())
    }
}

impl Label {
    pub(super) fn measure(&self) -> Measure {
        self.measures[0]
    }

    /// Whether it speaks of a rule for jobs, and not of what nodes have.
    pub(super) fn is_limit(&self) -> bool {
        !self.roles.is_empty()
            || self.measure().is_of_jobs()
            || matches!(self.per, Some(Per::Job | Per::User | Per::Account | Per::Cpu))
    }

    /// Whether it leaves nothing open, so that only one attribute fits it.
    pub(super) fn is_exact(&self) -> bool {
        let has_role = self.roles.len() == 1 || (self.roles.is_empty() && self.measure() != Measure::Time);
        self.measures.len() == 1 && has_role && (self.per.is_some() || self.measure().is_single())
    }

    pub(super) fn bearing(&self, Attribute(role, measure, per): Attribute) -> Option<Bearing> {
        let by_measure = match self.measures.contains(&measure) {
            true => Bearing::Direct,
            false => return self.other_measures.contains(&measure).then_some(Bearing::Possible),
        };
        let by_per = match self.per {
            None | Some(Per::Gpu) if (measure, per) == (Measure::GpuMemory, Per::Node) => return None,
            _ if measure.is_single() => Bearing::Direct,
            Some(own) => (own == per).then_some(Bearing::Direct)?,
            None if matches!(per, Per::Socket | Per::Cpu | Per::Gpu) && role != Role::Default => Bearing::Possible,
            None => Bearing::Direct,
        };
        let by_role = match role {
            _ if self.roles.contains(&role) => Bearing::Direct,
            // A quota is a default too, since more can be asked for, and a purge age is a limit.
            Role::Maximum if measure.is_of_storage() => Bearing::Direct,
            Role::Amount if measure.is_single() && measure != Measure::Space => Bearing::Direct,
            Role::Amount if self.roles.is_empty() => Bearing::Direct,
            // What comes with each core or GPU is a default, or a maximum.
            Role::Default | Role::Maximum if self.roles.is_empty() && matches!(self.per, Some(Per::Cpu | Per::Gpu)) => {
                Bearing::Direct
            }
            // No job can have more than a node has.
            Role::Amount if self.roles == [Role::Maximum] && self.per == Some(Per::Node) => Bearing::Direct,
            Role::Amount => Bearing::Possible,
            Role::Maximum if self.roles.is_empty() && self.is_limit() => Bearing::Direct,
            _ => self.roles.is_empty().then_some(Bearing::Possible)?,
        };
        Some(by_measure.min(by_per).min(by_role))
    }
}

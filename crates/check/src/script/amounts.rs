//! What a request's own words ask for, whatever a cluster would make of them.

use slurm::{Gres, JobOption, OptionName as Opt, Request, Size, UNKNOWN};

/// Options that change a job's nodes, tasks or CPUs in ways that only its cluster can tell.
#[rustfmt::skip]
const LAYOUTS: &[Opt] = &[
    Opt::NtasksPerGpu, Opt::NtasksPerSocket, Opt::CpusPerGpu, Opt::Mincpus, Opt::Nodelist, Opt::Nodefile,
    Opt::TresPerTask, Opt::GpusPerSocket, Opt::ExtraNodeInfo, Opt::SocketsPerNode, Opt::CoresPerSocket, Opt::Other,
];

/// Each amount is `None` where it is left out, or is a range or a placeholder.
#[derive(Clone, Copy, Default)]
pub(crate) struct Amounts {
    pub(crate) nodes: Option<u64>,
    pub(crate) tasks: Option<u64>,
    pub(crate) tasks_per_node: Option<u64>,
    pub(crate) cpus_per_task: Option<u64>,
    pub(crate) gpus: Option<u64>,
    pub(crate) gpus_per_node: Option<u64>,
    pub(crate) gpus_per_task: Option<u64>,
    /// On each node.
    pub(crate) memory: Option<Size>,
    pub(crate) memory_per_cpu: Option<Size>,
    /// Whether its options are all in view and plain, so that Slurm's defaults hold for the rest.
    pub(crate) is_complete: bool,
    pub(crate) is_exclusive: bool,
    pub(crate) is_overcommitted: bool,
}

impl Amounts {
    /// A heterogeneous job has no one set of amounts, and so none.
    pub(crate) fn of(request: &Request) -> Self {
        let [component] = &request.components[..] else { return Self::default() };
        let mut amounts = Self { is_complete: !request.fragment, ..Self::default() };
        for option in &component.options {
            let text = option.value.as_deref().unwrap_or_default();
            // `--mem=0` asks for all of a node's.
            let size = || Size::parse_slurm(text).ok().filter(|size| size.mib() != Some(0));
            let gpus = || gpus_of(option).map(|gres| gres.count);
            let (amount, value) = match option.name {
                Opt::Nodes => (&mut amounts.nodes, text.parse().ok()),
                Opt::Ntasks => (&mut amounts.tasks, text.parse().ok()),
                Opt::NtasksPerNode => (&mut amounts.tasks_per_node, text.parse().ok()),
                Opt::CpusPerTask => (&mut amounts.cpus_per_task, text.parse().ok()),
                Opt::Gpus => (&mut amounts.gpus, gpus()),
                Opt::GpusPerTask => (&mut amounts.gpus_per_task, gpus()),
                Opt::GpusPerNode => (&mut amounts.gpus_per_node, gpus()),
                Opt::Gres if text.contains("gpu") => (&mut amounts.gpus_per_node, gpus()),
                other => {
                    match other {
                        Opt::Mem => amounts.memory = size(),
                        Opt::MemPerCpu => amounts.memory_per_cpu = size(),
                        Opt::Exclusive => amounts.is_exclusive = true,
                        Opt::Overcommit => amounts.is_overcommitted = true,
                        _ => amounts.is_complete &= !LAYOUTS.contains(&other),
                    }
                    continue;
                }
            };
            *amount = value.filter(|value| *value > 0);
            amounts.is_complete &= amount.is_some();
        }
        amounts
    }

    pub(crate) fn all_nodes(&self) -> Option<u64> {
        let fits_one = self.tasks.is_none_or(|tasks| tasks == 1) && self.gpus.is_none_or(|gpus| gpus == 1);
        self.nodes.or((self.is_complete && fits_one).then_some(1))
    }

    /// Its tasks, if it gives their number in all or for each node.
    pub(crate) fn stated_tasks(&self) -> Option<u64> {
        self.tasks.or_else(|| self.all_nodes()?.checked_mul(self.tasks_per_node?))
    }

    pub(crate) fn all_tasks(&self) -> Option<u64> {
        let is_one_a_node = self.is_complete && self.tasks_per_node.or(self.gpus_per_task).is_none();
        self.stated_tasks().or_else(|| self.all_nodes().filter(|_| is_one_a_node))
    }

    pub(crate) fn all_cpus(&self) -> Option<u64> {
        self.all_tasks()?.checked_mul(self.cpus_per_task.or(self.is_complete.then_some(1))?)
    }

    pub(crate) fn all_gpus(&self) -> Option<u64> {
        let by_node = || self.all_nodes()?.checked_mul(self.gpus_per_node?);
        self.gpus.or_else(by_node).or_else(|| self.all_tasks()?.checked_mul(self.gpus_per_task?))
    }

    pub(crate) fn has_gpus(&self) -> bool {
        self.gpus.or(self.gpus_per_node).or(self.gpus_per_task).is_some()
    }
}

/// The GPUs that an option asks for, if they are of one type.
pub(crate) fn gpus_of(option: &JobOption) -> Option<Gres> {
    let text = option.value.as_deref().filter(|text| !text.contains([UNKNOWN, '$']))?;
    let list = match option.name {
        Opt::Gres => Gres::parse_list(text),
        Opt::Gpus | Opt::GpusPerNode | Opt::GpusPerTask if !text.contains(',') => {
            Gres::parse_list(&format!("gpu:{text}"))
        }
        _ => return None,
    };
    let mut gpus = list.ok()?.into_iter().filter(Gres::is_gpu);
    gpus.next().filter(|_| gpus.next().is_none())
}

//! Says why no node can take a job.

use std::mem::discriminant;

use super::{
    needs::Needs,
    policy::sizes,
    shape::{CPU_OPTIONS, MEMORY_OPTIONS},
    trial::Trial,
};
use crate::{
    Count, Fact, FaultKind, Finding, HostList, NodeFact, OptionName as Opt, PartitionFact, options::GPU_OPTIONS,
    text::plural,
};

/// Why a node cannot take a job. The later the variant, the closer the node came.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lack {
    Excluded,
    Features,
    Layout,
    Disk { have: u64, need: u64 },
    Gres { demand: usize, have: u64, need: u64 },
    WholeNode,
    Cpus { have: u64, need: u64 },
    Memory { have: u64, need: u64 },
}

/// The nodes that a message speaks of, and the verbs that agree with them.
struct Subject {
    name: String,
    has: &'static str,
    has_at_most: &'static str,
    does: &'static str,
}

/// Explains by the group that came closest, among the lacks of all the partition's groups.
pub(super) fn of_partition(trial: &Trial, needs: &Needs, lacks: &[(Lack, Option<usize>)]) -> Finding {
    let closest = lacks.iter().rev().max_by_key(|(lack, _)| *lack);
    let (lack, index) = closest.copied().unwrap_or((Lack::Excluded, None));
    let is_other = |other: &Lack| match (other, lack) {
        (Lack::Gres { demand: earlier, .. }, Lack::Gres { demand, .. }) => *earlier != demand,
        _ => discriminant(other) != discriminant(&lack),
    };
    let which = if lacks.iter().any(|(other, _)| is_other(other)) { "the otherwise suitable " } else { "" };
    let name = format!("{which}nodes in {}", trial.place());
    lack.explain(trial, needs, index, &Subject { name, has: "have", has_at_most: "have at most", does: "do" })
}

impl Lack {
    pub(super) fn of_named_nodes(
        self,
        trial: &Trial,
        needs: &Needs,
        index: Option<usize>,
        named: &HostList,
    ) -> Finding {
        let subject = Subject { name: format!("`{named}`"), has: "has", has_at_most: "has", does: "does" };
        trial.shape.component.blame(self.explain(trial, needs, index, &subject), &[Opt::Nodelist])
    }

    fn explain(self, trial: &Trial, needs: &Needs, index: Option<usize>, subject: &Subject) -> Finding {
        let (shape, Subject { name, has, has_at_most, does }) = (trial.shape, subject);
        let too_much =
            |need: String, have: String| format!("the job needs {need} on a node, but {name} {has_at_most} {have}");
        let of_nodes = |fact| index.map(|index| Fact::Nodes(index, fact));
        let cap = || Some(trial.fact(PartitionFact::MaxCpusPerNode));
        let (kind, fact, options, message): (_, _, &[Opt], _) = match self {
            Self::Excluded => (
                FaultKind::NodeList,
                of_nodes(NodeFact::Hosts),
                &[Opt::Exclude, Opt::Nodelist],
                format!("all {name} are excluded"),
            ),
            Self::Features => {
                let message =
                    format!("{name} {does} not match `{}`", shape.component.text(Opt::Constraint).unwrap_or_default());
                (FaultKind::Constraint, of_nodes(NodeFact::Features), &[Opt::Constraint], message)
            }
            Self::Layout => {
                let options = &[Opt::ThreadsPerCore, Opt::SocketsPerNode, Opt::CoresPerSocket, Opt::ExtraNodeInfo];
                (
                    FaultKind::CpuLimit,
                    of_nodes(NodeFact::Cpus),
                    options,
                    format!("{name} {does} not have that many sockets, cores or threads"),
                )
            }
            Self::Disk { have, need } => {
                let [need, have] = sizes([need, have]);
                (
                    FaultKind::ResourceLimit,
                    of_nodes(NodeFact::TmpDisk),
                    &[Opt::Tmp],
                    too_much(format!("{need} of local disk"), have),
                )
            }
            Self::Gres { demand, have: 0, need } => {
                let message = format!("the job needs {}, but {name} {has} none", shape.demands[demand].describe(need));
                (FaultKind::Gres, Some(trial.fact(PartitionFact::Nodes)), GPU_OPTIONS, message)
            }
            Self::Gres { demand, have, need } => {
                let demand = &shape.demands[demand];
                let kind = if demand.is_gpu() { FaultKind::GpuLimit } else { FaultKind::ResourceLimit };
                (kind, of_nodes(NodeFact::Gres), GPU_OPTIONS, too_much(demand.describe(need), have.to_string()))
            }
            Self::WholeNode => (
                FaultKind::CpuLimit,
                cap(),
                &[Opt::Exclusive],
                format!("{} does not give jobs whole nodes", trial.place()),
            ),
            Self::Cpus { have, need } if trial.partition.max_cpus_per_node.and_then(Count::get) == Some(have) => (
                FaultKind::CpuLimit,
                cap(),
                CPU_OPTIONS,
                format!("the job needs {need} CPUs on a node, but {} allows {have}", trial.place()),
            ),
            Self::Cpus { have, need } => {
                let is_all = index.is_none_or(|index| trial.cluster.nodes[index].cpu_count() == Some(have));
                let have = if is_all { have.to_string() } else { format!("{have} that it could use") };
                (FaultKind::CpuLimit, of_nodes(NodeFact::Cpus), CPU_OPTIONS, too_much(plural(need, "CPU"), have))
            }
            Self::Memory { have, need } => {
                let [need, have] = sizes([need, have]);
                (
                    FaultKind::MemoryLimit,
                    of_nodes(NodeFact::Memory),
                    MEMORY_OPTIONS,
                    too_much(format!("{need} of memory"), have),
                )
            }
        };
        let finding = shape.component.blame(Finding::rejected(kind, message).citing(fact), options);
        let finding = match self {
            Self::Disk { have, need }
            | Self::Gres { have: have @ 1.., need, .. }
            | Self::Cpus { have, need }
            | Self::Memory { have, need } => finding.over(need, have),
            _ => finding,
        };
        self.add_cause(finding, trial, needs)
    }

    /// Where the amount is not the one that the job states, says where it comes from.
    fn add_cause(self, finding: Finding, trial: &Trial, needs: &Needs) -> Finding {
        let shape = trial.shape;
        match (self, &needs.raised_by, &needs.cpus_default, &needs.memory_default) {
            (Self::Cpus { .. }, Some(limit), ..) => {
                let finding =
                    finding.citing([limit.clone()]).help("memory per CPU is limited here, so ask for less memory");
                shape.component.blame(finding, MEMORY_OPTIONS)
            }
            (Self::Cpus { .. }, _, Some(default), _) => {
                finding.citing([default.clone()]).help("each GPU brings CPUs by default; set `--cpus-per-task`")
            }
            (Self::Memory { need, .. }, _, _, Some(default)) if shape.memory != Some(super::Memory::Node(need)) => {
                finding
                    .citing([default.clone()])
                    .help("that is the default for a job of this size; ask for less memory")
            }
            (Self::Gres { demand, have: 1.., .. }, ..)
                if shape.demands[demand].per_job > 0
                    && needs.is_single_node(shape)
                    && trial.partition.max_nodes != Some(Count(1)) =>
            {
                shape
                    .component
                    .blame(finding.help("ask for more nodes, with a task on each"), &[Opt::Nodes, Opt::Ntasks])
            }
            _ => finding,
        }
    }
}

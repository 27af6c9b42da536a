//! What one option's value demands of the others. The command checks these before it asks the controller.

use super::{
    Component, Request, Value,
    bindings::{self, Distribution},
    keywords::{after, is_one_of},
    moment::Moment,
};
use crate::{Command, FaultKind, Finding, OptionName as Opt, Verdict, Version, behaviour::Behaviour, text::plural};

/// The options that only a step of a running job can have.
const FOR_STEPS: &[Opt] = &[Opt::Relative, Opt::Async];
/// How the names of Slurm's own MPI plug-ins start.
const MPI_PLUGINS: [&str; 4] = ["none", "pmi2", "pmix", "cray_shasta"];

pub(super) fn check(
    request: &Request,
    component: &Component,
    version: Version,
) -> impl Iterator<Item = Finding> + use<> {
    let rules = Rules { command: request.command, is_whole: !request.fragment, component, version };
    [rules.step(), rules.distribution(), rules.deadline(), rules.segment(), rules.whole(), rules.mpi()]
        .into_iter()
        .flatten()
}

struct Rules<'a> {
    command: Command,
    /// Whether all its options are in view, and it asks for a job of its own.
    is_whole: bool,
    component: &'a Component,
    version: Version,
}

impl Rules<'_> {
    fn has(&self, name: Opt) -> bool {
        self.component.get(name).is_some()
    }

    fn conflict(&self, message: impl Into<String>, names: &[Opt]) -> Finding {
        self.component.blame(Finding::rejected(FaultKind::Conflict, message), names)
    }

    fn least_nodes(&self) -> Option<u64> {
        match self.component.value(Opt::Nodes)? {
            Value::Nodes(range) => Some(range.min),
            _ => None,
        }
    }

    fn step(&self) -> Option<Finding> {
        if self.command != Command::Srun || !self.is_whole {
            return None;
        } else if self.has(Opt::Parsable) && !self.has(Opt::Async) {
            return Some(self.conflict("`--parsable` needs `--async`", &[Opt::Parsable]));
        }
        let name = FOR_STEPS.iter().find(|name| self.has(**name))?;
        let finding = self.conflict(format!("`--{name}` is for a step, and this `srun` starts a job"), &[*name]);
        Some(finding.help("run it in a job script, or after `salloc`"))
    }

    fn distribution(&self) -> Option<Finding> {
        match bindings::distribution(self.component.text(Opt::Distribution)?)? {
            Distribution::Arbitrary if self.is_whole && !self.has(Opt::Nodelist) && !self.has(Opt::Nodefile) => Some(
                self.conflict("an arbitrary distribution needs a list of nodes", &[Opt::Distribution])
                    .help("add `--nodelist` or `--nodefile`, or set `SLURM_HOSTFILE`"),
            ),
            Distribution::Arbitrary if self.has(Opt::Nodes) && self.version.has(Behaviour::ArbitraryExcludesNodes) => {
                Some(
                    self.conflict(
                        "`--nodes` cannot be used with an arbitrary distribution",
                        &[Opt::Nodes, Opt::Distribution],
                    )
                    .help("let the list of nodes give their number"),
                )
            }
            Distribution::Plane(size) if self.command != Command::Srun => self.plane(size),
            _ => None,
        }
    }

    /// Every node must get some of the tasks that the command itself has counted.
    fn plane(&self, size: u64) -> Option<Finding> {
        let nodes = self.least_nodes()?;
        let counts_early = self.has(Opt::NtasksPerNode) && !self.version.has(Behaviour::LateTaskCount);
        let tasks = match self.has(Opt::Ntasks) {
            true => self.component.number(Opt::Ntasks)?,
            false if !self.is_whole => return None,
            false if counts_early => nodes * self.component.number(Opt::NtasksPerNode)?,
            false => 1,
        };
        let filled = nodes.saturating_sub(1) * size;
        (tasks <= filled).then(|| {
            let message = format!("{} in planes of {size} cannot reach {nodes} nodes", plural(tasks, "task"));
            let finding = self.conflict(message, &[Opt::Distribution, Opt::Ntasks, Opt::Nodes]);
            finding.help(format!("give `--ntasks` at least {}, or use smaller planes", filled + 1))
        })
    }

    fn deadline(&self) -> Option<Finding> {
        let moment = |name| Moment::parse(self.component.text(name)?, self.version);
        let (deadline, begin) = (moment(Opt::Deadline)?, moment(Opt::Begin));
        if begin.is_some_and(|begin| deadline.precedes(begin)) {
            return Some(self.conflict("the deadline comes before the job may begin", &[Opt::Deadline, Opt::Begin]));
        }
        let limit = if self.has(Opt::TimeMin) || !self.is_whole { Opt::TimeMin } else { Opt::Time };
        let Some(Value::Time(time)) = self.component.value(limit) else { return None };
        let wait = if let Some(Moment::FromNow(seconds)) = begin { seconds.max(0) } else { 0 };
        let end = Moment::FromNow(wait.saturating_add_unsigned(time.seconds()?));
        let verdict =
            if self.version.has(Behaviour::DeadlineCheckedAtOnce) { Verdict::Rejected } else { Verdict::NeverRuns };
        deadline.precedes(end).then(|| {
            let message = format!("the deadline leaves less than the {time} that the job asks for");
            self.conflict(message, &[Opt::Deadline, limit]).giving(verdict)
        })
    }

    fn segment(&self) -> Option<Finding> {
        let size = self.component.number(Opt::Segment).filter(|size| *size > 0)?;
        let Some(Value::Nodes(range)) = self.component.value(Opt::Nodes) else { return None };
        let nodes = *range.sizes.last().unwrap_or(&range.min);
        (self.version.has(Behaviour::SegmentsDivideNodes) && nodes > size && nodes % size != 0).then(|| {
            self.conflict(format!("{nodes} nodes do not divide into segments of {size}"), &[Opt::Segment, Opt::Nodes])
        })
    }

    fn whole(&self) -> Option<Finding> {
        let exclusive = self.component.get(Opt::Exclusive).filter(|_| self.has(Opt::Whole))?;
        exclusive.value.as_deref().is_none_or(|value| value.is_empty() || is_one_of(value, "exclusive")).then(|| {
            let message = "`--whole` cannot be used with `--exclusive`, which implies `--exact`";
            self.conflict(message, &[Opt::Whole, Opt::Exclusive]).help("keep one of them")
        })
    }

    /// A site may have built a plug-in of its own, so this only warns.
    fn mpi(&self) -> Option<Finding> {
        let name = self.component.text(Opt::Mpi).filter(|_| self.component.value(Opt::Mpi) != Some(&Value::Help))?;
        let plugin = after(name, "mpi/").unwrap_or(name);
        MPI_PLUGINS.iter().all(|known| !plugin.starts_with(known)).then(|| {
            let finding =
                Finding::warning(FaultKind::InvalidValue, format!("Slurm has no MPI plug-in `{name}` of its own"));
            self.component
                .blame(finding, &[Opt::Mpi])
                .help("`srun --mpi=list` names those of the cluster, such as `pmix`")
        })
    }
}

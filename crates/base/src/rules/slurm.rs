//! Faults in requests to Slurm. `crates/slurm` names and explains the kinds that it finds.

use std::sync::LazyLock;

use slurm::FaultKind;

use super::{Rule, Severity};

rules! {
    /// A job asks for no GPU, so it gets none, and yet runs a program such as `nvidia-smi`. It is a warning if the job
    /// only names a partition or feature of GPU nodes, as one that compiles there may, or runs what `nvcc` has built,
    /// and in `lint`, since `sbatch` may be given more options.
    NO_GPU = Error "slurm/no-gpu";
    /// An `srun` in a page's job script asks for more nodes or GPUs than the job has.
    STEP_LIMIT = Error "slurm/step-limit";
    /// `srun` runs inside another `srun`, and waits for ever unless the outer one leaves enough of the job free.
    NESTED_SRUN = Warning "slurm/nested-srun";
    /// An example is marked `rejected`, but Slurm would run it.
    NOT_REJECTED = Error "slurm/not-rejected";
}

/// In the order of [`FaultKind::ALL`].
pub(super) static FOUND: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |kind: &FaultKind| Rule {
        code: format!("slurm/{}", kind.name()).leak(),
        severity: match kind {
            FaultKind::IgnoredDirective | FaultKind::ShellVariable | FaultKind::Adjusted | FaultKind::FilterNotice => {
                Severity::Warning
            }
            _ => Severity::Error,
        },
        explanation: vec![kind.summary()].leak(),
    };
    FaultKind::ALL.iter().map(rule).collect()
});

/// The rule for one kind of finding.
pub fn of(kind: FaultKind) -> &'static Rule {
    &FOUND[kind as usize]
}

/// The kind of finding that a rule is for, if `crates/slurm` finds it.
pub fn kind_of(rule: &Rule) -> Option<FaultKind> {
    FaultKind::ALL.iter().copied().find(|kind| of(*kind) == rule)
}

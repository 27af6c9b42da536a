//! Faults in requests to Slurm. `crates/slurm` names and explains the kinds that it finds.

use std::sync::LazyLock;

use slurm::FaultKind;

use super::{Rule, Severity};

rules! {
    /// A job asks for no GPU, so it gets none, and yet runs a program such as `nvidia-smi`. It is a warning if the job
    /// only names a partition or feature of GPU nodes, as one that compiles there may, or runs what `nvcc` has built,
    /// and in `lint`, since `sbatch` may be given more options.
    NO_GPU = Error "slurm/no-gpu";
    /// An `srun` asks for more nodes, GPUs, CPUs or memory than its job has. It is a warning where the job may get more
    /// than it asks for, as when the database does not say whether its partition gives whole nodes, and in `lint`.
    STEP_LIMIT = Error "slurm/step-limit";
    /// `mpirun` starts more processes than its job has tasks, or `torchrun` or `deepspeed` more than it has GPUs or nodes.
    TOO_MANY_PROCESSES = Warning "slurm/too-many-processes";
    /// A comment beside an option, or on the line above it, gives another figure than the option.
    STALE_COMMENT = Warning "slurm/stale-comment";
    /// The sentence that introduces a request gives other nodes, tasks, CPUs, GPUs, memory or time, or names another
    /// partition or GPU.
    PROSE_DISAGREES = Warning "slurm/prose-disagrees";
    /// A `SLURM_*` variable is a slip for one of Slurm's, or a page's job script uses one without the option that sets
    /// it. A site's own name, such as `SLURM_TMPDIR`, is left alone.
    UNSET_VARIABLE = Warning "slurm/unset-variable";
    /// A job script's command holds a pattern such as `%j`, which only options such as `--output` expand.
    FILENAME_PATTERN = Warning "slurm/filename-pattern";
    /// A page gives a job script one name, and then submits a file that it names nowhere else.
    SCRIPT_NAME = Warning "slurm/script-name";
    /// `sacct`, `sstat`, `squeue` or `sinfo` is asked for a field that it lacks in the cluster's release.
    UNKNOWN_FIELD = Error "slurm/unknown-field";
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

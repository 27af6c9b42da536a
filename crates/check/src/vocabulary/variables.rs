//! Which `SLURM_*` variables a job has.

use slurm::OptionName as Opt;
use slurm::near::nearest;

use super::list;

#[rustfmt::skip]
const TASK_OPTIONS: &[Opt] =
    &[Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerGpu, Opt::NtasksPerSocket, Opt::NtasksPerCore, Opt::GpusPerTask];
/// A batch script has each of these only if its job has one of the options. The first is the usual one.
const CONDITIONAL: &[(&str, &[Opt])] = &[
    ("SLURM_CPUS_PER_GPU", &[Opt::CpusPerGpu]),
    ("SLURM_CPUS_PER_TASK", &[Opt::CpusPerTask, Opt::TresPerTask]),
    ("SLURM_GPUS", &[Opt::Gpus]),
    ("SLURM_GPUS_PER_NODE", &[Opt::GpusPerNode]),
    ("SLURM_GPUS_PER_TASK", &[Opt::GpusPerTask, Opt::TresPerTask]),
    ("SLURM_MEM_PER_GPU", &[Opt::MemPerGpu]),
    ("SLURM_NPROCS", TASK_OPTIONS),
    ("SLURM_NTASKS", TASK_OPTIONS),
    ("SLURM_NTASKS_PER_NODE", &[Opt::NtasksPerNode]),
];
/// A name may be this many edits from the one that is meant.
const MOST_EDITS: usize = 2;
/// Below this length, two edits make another word.
const SHORT: usize = "SLURM_JOB_ID".len();

/// The name that a text starts with, if it looks like one of Slurm's variables.
pub(crate) fn name_at(text: &str) -> Option<&str> {
    let is_slurms = text.starts_with("SLURM_") || text.starts_with("SLURMD_");
    is_slurms.then(|| text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()).flatten()
}

/// The options without which a batch script lacks a variable; none if it always has it, or never.
pub(crate) fn set_by(name: &str) -> &'static [Opt] {
    let listed = CONDITIONAL.iter().find(|(known, _)| *known == name).map_or(&[][..], |(_, options)| options);
    if name.starts_with("SLURM_ARRAY_") { &[Opt::Array] } else { listed }
}

/// The variable that is likely meant by a name which Slurm lacks. Sites add names of their own, such as
/// `SLURM_TMPDIR`, so it must be a slip for one of Slurm's, or be made of the same words.
pub(crate) fn meant_by(name: &str) -> Option<&'static str> {
    let of_jobs = || list("job", "variables").iter().map(|known| known.text);
    let plain =
        ["_HET_GROUP", "_PACK_GROUP"].iter().find_map(|part| name.split_once(part)).map_or(name, |(own, _)| own);
    let mut all = of_jobs().chain(list("other", "variables").iter().map(|known| known.text));
    if all.any(|known| known == plain) {
        return None;
    }
    // The shell takes `_out` in `$SLURM_JOB_ID_out` for more of the name.
    let is_run_on = |known: &&str| {
        plain.strip_prefix(known).is_some_and(|rest| rest.starts_with('_') && !rest.contains(char::is_uppercase))
    };
    if let Some(known) = of_jobs().filter(is_run_on).max_by_key(|known| known.len()) {
        return Some(known);
    }
    let shared = |known: &str| words(plain).filter(|word| words(known).any(|other| other == *word)).count();
    let (edits, near) = nearest(plain, of_jobs())?;
    if edits <= if near.len() < SHORT { 1 } else { MOST_EDITS } {
        return Some(near);
    }
    let is_slurms_word = |word| of_jobs().flat_map(words).any(|known| known == word);
    let most = of_jobs().map(shared).max().filter(|_| words(plain).count() > 1 && words(plain).all(is_slurms_word))?;
    nearest(plain, of_jobs().filter(|known| shared(known) == most)).map(|(_, known)| known)
}

/// The words of a name after its prefix, each in the singular.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split('_').skip(1).map(|word| word.trim_end_matches('S'))
}

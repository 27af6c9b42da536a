//! The constants in the table `slurm`.

use crate::{
    Version,
    behaviour::Behaviour,
    filter::fields::{INFINITE, MEM_PER_CPU, NICE_OFFSET, NO_VAL, NO_VAL16, NO_VAL64},
};

const ERRORS: &str = include_str!("errors.txt");

/// Each that is no error, with the behaviour that brings it if not all releases have it.
pub(super) const PLAIN: &[(&str, u64, Option<Behaviour>)] = &[
    ("SUCCESS", 0, None),
    ("SLURM_SUCCESS", 0, Some(Behaviour::FilterSeesAssociation)),
    ("NO_VAL8", 0xfe, None),
    ("NO_VAL16", NO_VAL16, None),
    ("NO_VAL", NO_VAL, None),
    ("NO_VAL64", NO_VAL64, None),
    ("INFINITE", INFINITE, None),
    ("INFINITE64", u64::MAX, None),
    ("MEM_PER_CPU", MEM_PER_CPU, None),
    ("NICE_OFFSET", NICE_OFFSET, None),
    ("ALLOC_SID_ADMIN_HOLD", 1, None),
    ("ALLOC_SID_USER_HOLD", 2, None),
    ("JOB_SHARED_NONE", 0, None),
    ("JOB_SHARED_OK", 1, None),
    ("JOB_SHARED_USER", 2, None),
    ("JOB_SHARED_MCS", 3, None),
    ("SHARED_FORCE", 1 << 15, None),
    ("MAIL_JOB_BEGIN", 1, None),
    ("MAIL_JOB_END", 1 << 1, None),
    ("MAIL_JOB_FAIL", 1 << 2, None),
    ("MAIL_JOB_REQUEUE", 1 << 3, None),
    ("MAIL_JOB_TIME100", 1 << 4, None),
    // So Slurm spells it.
    ("MAIL_JOB_TIME890", 1 << 5, None),
    ("MAIL_JOB_TIME80", 1 << 6, None),
    ("MAIL_JOB_TIME50", 1 << 7, None),
    ("MAIL_JOB_STAGE_OUT", 1 << 8, None),
    ("MAIL_INVALID_DEPEND", 1 << 10, None),
    ("KILL_INV_DEP", 1, None),
    ("NO_KILL_INV_DEP", 1 << 1, None),
    ("GRES_ENFORCE_BIND", 1 << 4, None),
    ("SPREAD_JOB", 1 << 8, None),
    ("USE_MIN_NODES", 1 << 9, None),
    ("GRES_DISABLE_BIND", 1 << 19, None),
    ("GRES_ONE_TASK_PER_SHARING", 1 << 38, Some(Behaviour::GresSharingFlags)),
    ("GRES_MULT_TASKS_PER_SHARING", 1 << 39, Some(Behaviour::GresSharingFlags)),
    ("GRES_ALLOW_TASK_SHARING", 1 << 40, Some(Behaviour::GresSharingFlags)),
    ("STEPMGR_ENABLED", 1 << 41, Some(Behaviour::FilterSeesStepManager)),
    ("SPREAD_SEGMENTS", 1 << 43, Some(Behaviour::FilterSeesSegments)),
    ("CONSOLIDATE_SEGMENTS", 1 << 44, Some(Behaviour::FilterSeesSegments)),
    ("EXPEDITED_REQUEUE", 1 << 45, Some(Behaviour::FilterSeesSegments)),
];

/// The errors that a release names, and their numbers. A filter that returns any other name returns `nil`, which Slurm
/// takes for success.
pub(super) fn errors(version: Version) -> Vec<(String, i32)> {
    let read = |line: &str| {
        let mut words = line.split(' ');
        let (name, number) = (words.next()?, words.next()?.parse().ok()?);
        let mut releases = words.filter_map(|word| word.parse::<Version>().ok());
        let is_there = releases.next()? <= version && releases.next().is_none_or(|last| version <= last);
        is_there.then(|| (format!("ESLURM_{name}"), number))
    };
    let longer = version.has(Behaviour::FilterSeesAssociation).then_some("SLURM_ERROR");
    let general = ["ERROR", "FAILURE"].into_iter().chain(longer).map(|name| (name.to_owned(), -1));
    general.chain(ERRORS.lines().filter_map(read)).collect()
}

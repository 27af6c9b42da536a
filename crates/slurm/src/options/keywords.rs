//! Checks the values that are chosen from a list, and passes on those that have a grammar of their own.

use super::{
    Array, bindings, dependency, frequencies,
    moment::Moment,
    numerals::{leading, leading_or_zero, whole},
    signals,
    words::MOST_COMPONENTS,
};
use crate::{Command, Duration, OptionName as Opt, Version, behaviour::Behaviour, text::listing};

const MAIL: &str = "NONE BEGIN END FAIL REQUEUE ALL INVALID_DEPEND STAGE_OUT TIME_LIMIT TIME_LIMIT_90 TIME_LIMIT_80 \
                    TIME_LIMIT_50 ARRAY_TASKS";
const HINTS: &str = "nomultithread multithread compute_bound memory_bound";
const PROFILES: &str = "all none energy task lustre network";
const PROCESS_LIMITS: &str = "AS CORE CPU DATA FSIZE MEMLOCK NOFILE NPROC RSS STACK";
/// The largest number of each width that Slurm does not keep for a meaning of its own.
pub(super) const MOST_IN_16_BITS: i64 = 0xfffd;
const MOST_IN_32_BITS: i64 = 0xffff_fffd;

/// Whether `--name=help` lists the choices.
pub(super) fn has_help(name: Opt) -> bool {
    matches!(name, Opt::Gres | Opt::Mpi | Opt::Hint | Opt::CpuBind | Opt::MemBind)
}

pub(super) fn is_one_of(word: &str, choices: &str) -> bool {
    choices.split(' ').any(|choice| choice.eq_ignore_ascii_case(word))
}

/// What follows a word, in any case, if the text starts with it.
pub(super) fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
    text.split_at_checked(word.len()).filter(|(start, _)| start.eq_ignore_ascii_case(word)).map(|(_, rest)| rest)
}

fn one_of(word: &str, choices: &str) -> Result<(), String> {
    chosen(is_one_of(word, choices), choices)
}

fn chosen(holds: bool, choices: &str) -> Result<(), String> {
    if holds { Ok(()) } else { form(false, &listing(choices.split(' '), "or")) }
}

fn form(holds: bool, description: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(format!("it takes {description}")) }
}

/// Checks a value, or says in a clause what form it should have.
pub(super) fn check(name: Opt, text: &str, command: Command, stated: Option<Version>) -> Result<(), String> {
    let version = stated.unwrap_or(Version::NEWEST);
    let is_up_to = |most| whole(text).is_some_and(|number| (0..=most).contains(&number));
    match name {
        Opt::AccelBind => form(text.contains(['g', 'n', 'v']), "any of the letters `g`, `n` and `v`"),
        Opt::AcctgFreq => form(frequencies::is_sampling(text), "seconds, or a list such as `task=30,energy=10`"),
        Opt::Begin | Opt::Deadline => {
            form(Moment::parse(text, version).is_some(), "a time such as `16:00`, `now+1hour` or `2030-01-20T12:00`")
        }
        Opt::CpuBind => form(
            bindings::is_cpu_binding(text),
            "words such as `cores`, `threads`, `sockets`, `none` and `verbose`, `map_cpu:0,4` or `mask_cpu:0xf,0xf0`",
        ),
        Opt::CpuFreq => form(
            frequencies::is_cpu_frequency(text, version),
            "kHz, `low`, `medium`, `high`, a governor, or a rising range such as `low-high:ondemand`",
        ),
        Opt::Dependency => {
            form(dependency::is_dependency(text, version), "`singleton` or TYPE:JOB, such as `afterok:1234`")
        }
        Opt::Distribution => form(
            bindings::distribution(text).is_some(),
            "`block`, `cyclic`, `plane=N` or a form such as `block:cyclic`",
        ),
        Opt::Exclusive if version.has(Behaviour::ExclusiveTopology) && is_one_of(text, "topo") => Ok(()),
        Opt::Exclusive if version.has(Behaviour::ExclusiveAllocation) && is_one_of(text, "allocation") => Ok(()),
        Opt::Exclusive => form(is_one_of(text, "user mcs exclusive oversubscribe"), "no value, `user` or `mcs`"),
        Opt::GetUserEnv => {
            let mode = leading(text).map_or(text, |(_, mode)| mode);
            form(mode.is_empty() || mode.starts_with(['s', 'S', 'l', 'L']), "seconds, then `S` or `L`")
        }
        Opt::GpuBind => form(
            bindings::is_gres_binding(text, false, version),
            "`closest`, `none`, `single:N`, `per_task:N`, `map_gpu:LIST` or `mask_gpu:LIST`, also after `verbose,`",
        ),
        Opt::GpuFreq => {
            form(frequencies::is_gpu_frequency(text), "`low`, `medium`, `high`, `highm1` or MHz, also after `memory=`")
        }
        Opt::GresFlags => gres_flags(text, command, version),
        Opt::HetGroup => form(
            Array::parse(text).is_some_and(|groups| groups.last() < MOST_COMPONENTS as u64),
            "the numbers of components, such as `0,2-3`",
        ),
        Opt::Hint => text.split([',', ';']).try_for_each(|hint| one_of(hint, HINTS)),
        Opt::IgnoreSignals => chosen(signals::are_ignorable(text, version), signals::IGNORABLE),
        Opt::Jobid => form(leading_or_zero(text) > 0, "a job's number"),
        Opt::KillCommand => form(signals::number(text, version).is_some(), "a signal, such as `TERM`"),
        Opt::KillOnInvalidDep => one_of(text, "yes no"),
        // Slurm passes over the words that it does not know, so long as it knows one.
        Opt::MailType => chosen(text.split(',').any(|event| is_one_of(event, MAIL)), MAIL),
        Opt::MemBind => form(
            bindings::is_memory_binding(text, stated.is_none_or(|version| !version.has(Behaviour::NoMemorySorting))),
            "words such as `local`, `none`, `prefer` and `verbose`, `map_mem:0,1` or `mask_mem:0x1,0x2`",
        ),
        Opt::MemUpdate => form(is_memory_update(text), "PERCENT@MINUTES, both above 0"),
        Opt::Nice => form(
            (0..=MOST_IN_32_BITS - (1 << 31)).contains(&leading_or_zero(text)),
            "0 to 2147483645, unless you are an administrator",
        ),
        Opt::NoKill => form(is_one_of(text, "off no set"), "no value, or `off`"),
        Opt::OomKillStep | Opt::WaitAllNodes => form(is_up_to(1), "`0` or `1`"),
        Opt::OpenMode => form(text.starts_with(['a', 'A', 't', 'T']), "`append` or `truncate`"),
        Opt::Priority => form((0..=MOST_IN_32_BITS).contains(&leading_or_zero(text)), "`TOP`, or 0 to 4294967293"),
        Opt::Profile => chosen(PROFILES.split(' ').any(|word| text.to_ascii_lowercase().contains(word)), PROFILES),
        Opt::Propagate => {
            form(are_process_limits(text), "`ALL`, `NONE`, or limits in capitals such as `STACK,MEMLOCK`")
        }
        Opt::Requeue if version.has(Behaviour::CheckedRequeue) => one_of(text, "expedite"),
        Opt::SendLibs => one_of(text, "yes no y n"),
        Opt::Signal => form(signals::is_warning(text, command, version), "[B:]SIGNAL[@SECONDS], such as `B:USR1@60`"),
        Opt::SlurmdDebug if version.has(Behaviour::DebuggingForAdministrators) => {
            form(is_one_of(text, "error 2"), "only `error`, unless you are an administrator")
        }
        Opt::Switches => form(text.split('@').next().and_then(whole) > Some(0), "COUNT[@TIME]"),
        Opt::Treewidth => form(is_one_of(text, "off") || is_up_to(MOST_IN_16_BITS), "`off`, or 0 to 65533"),
        Opt::TresBind => form(bindings::is_tres_binding(text, version), "a form such as `gres/gpu:closest`"),
        _ => Ok(()),
    }
}

fn gres_flags(text: &str, command: Command, version: Version) -> Result<(), String> {
    const BINDING: &str = "enforce-binding disable-binding";
    const SHARING: &str = "one-task-per-sharing multiple-tasks-per-sharing";
    if !version.has(Behaviour::GresSharingFlags) {
        return one_of(text, BINDING);
    }
    let flags = || text.split(',').filter(|flag| !flag.is_empty());
    for pair in [BINDING, SHARING] {
        if pair.split(' ').all(|either| flags().any(|flag| is_one_of(flag, either))) {
            return form(false, &format!("{}, not both", listing(pair.split(' '), "or")));
        }
    }
    let is_later = |flag| is_one_of(flag, SHARING) || command == Command::Srun && is_one_of(flag, "allow-task-sharing");
    flags().filter(|flag| !is_later(flag)).try_for_each(|flag| one_of(flag, BINDING))
}

fn is_memory_update(text: &str) -> bool {
    let Some((margin, delay)) = text.split_once('@') else { return false };
    let minutes = Duration::parse_slurm(delay).ok().and_then(Duration::minutes);
    let margin = whole(margin).and_then(|margin| u64::try_from(margin).ok());
    [margin, minutes].iter().all(|number| number.is_some_and(|number| (1..=u16::MAX.into()).contains(&number)))
}

fn are_process_limits(text: &str) -> bool {
    let is_limit = |name: &str| PROCESS_LIMITS.split(' ').any(|limit| limit == name.trim_start_matches("RLIMIT_"));
    matches!(text, "ALL" | "NONE") || text.split([',', ' ']).all(|name| name.is_empty() || is_limit(name))
}

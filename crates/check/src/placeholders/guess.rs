//! Guesses which words describe a value and are none, such as `my_account`, `HH:MM:SS` and the `N` of `gpu:N`.
//!
//! A name that any cluster really has is never taken for one.

use std::ops::Range;

use data::{ClusterData, Database};
use slurm::OptionName as Opt;

/// Options whose value is a name, which Slurm reads without fault whatever it is.
#[rustfmt::skip]
pub(crate) const NAMES: &[Opt] = &[
    Opt::Account, Opt::Partition, Opt::Qos, Opt::Constraint, Opt::Nodelist, Opt::Exclude, Opt::Licenses, Opt::Clusters,
    Opt::Reservation, Opt::MailUser, Opt::MailType,
];
/// Options whose value holds a number, and may name a type of GPU.
const GPUS: &[Opt] = &[Opt::Gres, Opt::Gpus, Opt::GpusPerNode, Opt::GpusPerTask, Opt::GpusPerSocket];
/// Options whose value is one number.
#[rustfmt::skip]
const COUNTS: &[Opt] = &[
    Opt::Ntasks, Opt::NtasksPerNode, Opt::NtasksPerCore, Opt::NtasksPerSocket, Opt::NtasksPerGpu, Opt::CpusPerTask,
    Opt::CpusPerGpu, Opt::Mem, Opt::MemPerCpu, Opt::MemPerGpu, Opt::Tmp,
];
/// Other options whose value holds numbers. Slurm has ranges of its own for some.
const FIGURES: &[Opt] = &[Opt::Nodes, Opt::Time, Opt::TimeMin, Opt::Array, Opt::Dependency, Opt::Jobid, Opt::Begin];
/// Words that describe a value and are nobody's name for anything.
#[rustfmt::skip]
const DESCRIPTIONS: &[&str] = &[
    "account", "amount", "change", "changeme", "todo", "arch", "architecture", "constraint", "count", "email", "feature", "hostname", "id", "jobid",
    "kind", "list", "model", "module", "name", "num", "number", "package", "partition", "project", "qos", "queue",
    "reservation", "size", "software", "type", "user", "username", "value", "ver", "version", "x", "y", "z", "n",
];
/// Words that may go with those. Alone, they describe a value only where it must be a number.
#[rustfmt::skip]
const UNITS: &[&str] = &[
    "cores", "cpus", "d", "days", "dd", "gpu", "gpus", "h", "hh", "hours", "job", "m", "mem", "memory", "me", "min",
    "minutes", "mm", "node", "nodes", "of", "per", "seconds", "ss", "task", "tasks", "time", "walltime", "s", "max",
    "start", "end", "step", "first", "last",
];

/// One option's value, as it is written.
pub(crate) struct Value<'a> {
    pub(crate) option: Opt,
    pub(crate) text: &'a str,
    /// Whether Slurm cannot read it.
    pub(crate) is_invalid: bool,
    /// Whether Slurm's reader knows what was meant by it.
    pub(crate) is_slip: bool,
    /// Whether it stands in running text, where `gpu:1-4` and `long/short` stand for several values.
    pub(crate) is_prose: bool,
}

impl<'a> Value<'a> {
    /// The parts of it that seem to be placeholders.
    pub(crate) fn guesses(&self, database: &Database) -> Vec<&'a str> {
        let Self { option, text, is_invalid, is_prose, .. } = *self;
        let is_amount = [GPUS, COUNTS, FIGURES].iter().any(|options| options.contains(&option));
        if !is_invalid && !NAMES.contains(&option) && !GPUS.contains(&option) {
            return Vec::new();
        }
        let is_real = |name: &str| database.clusters.values().any(|cluster| has(cluster, option, name));
        let is_vague = is_invalid && (text.contains('?') || (is_prose && (text.ends_with(':') || text.contains('|'))));
        let in_prose = if is_prose { self.notation(is_amount) } else { None };
        // A variable's name, such as `time_limit` or `nprocs`, where a number goes. `nine` and `none` are mistakes.
        let is_name = text.contains('_') || (text.starts_with('n') && !text.ends_with('e'));
        let is_vague = is_vague
            || (is_invalid && is_amount && is_name && !text.contains(|c: char| c.is_ascii_digit() || c == ':'));
        if let Some(part) = in_prose.or(is_vague.then_some(text)).filter(|part| !is_real(part)) {
            return vec![part];
        }
        let fields = || text.split(|c| ":,/@.&|%=\"'".contains(c) || (is_amount && c == '['));
        // `%x` is a pattern of Slurm's.
        let is_pattern = |field: &str| !is_amount && text[..place(text, field).start].ends_with('%');
        let dummies: Vec<&str> = fields()
            .filter(|field| is_description(field, is_amount) && !is_pattern(field) && !is_real(field))
            .collect();
        let is_whole = !dummies.is_empty() && (!is_amount || dummies.len() == fields().count());
        if is_whole && !is_real(text) {
            vec![text]
        } else if is_amount {
            dummies
        } else {
            Vec::new()
        }
    }

    /// The end of it, if it gives a letter, a range, a sum or a choice in a way that Slurm does not read.
    fn notation(&self, is_amount: bool) -> Option<&'a str> {
        let Self { option, text, is_invalid, is_slip, .. } = *self;
        if !is_amount {
            let is_letter = text.len() == 1 && text.starts_with(char::is_alphabetic);
            let is_word = is_invalid && !is_slip && text.bytes().all(|byte| byte.is_ascii_lowercase());
            return (is_letter || is_word || (text.contains('/') && NAMES.contains(&option))).then_some(text);
        }
        let amount = text.rsplit(':').next()?;
        let is_sum = amount.ends_with('N') || ["..", "/", "*", "+", "×"].iter().any(|sign| amount.contains(sign));
        let is_number = amount.starts_with(|c: char| c.is_ascii_digit() || "Nn*".contains(c));
        if GPUS.contains(&option) {
            (is_number && (is_sum || amount.contains(['-', '–']))).then_some(amount)
        } else {
            let is_range = COUNTS.contains(&option) && amount.contains(['-', '–']);
            let is_word = !text.contains(|c: char| c.is_ascii_digit()) && option != Opt::Dependency;
            (is_invalid && (is_word || (is_number && (is_sum || is_range)))).then_some(text)
        }
    }
}

/// Whether a cluster has something of this name for an option to ask for.
pub(crate) fn has(cluster: &ClusterData, option: Opt, name: &str) -> bool {
    let (rules, groups) = (&cluster.slurm, || cluster.slurm.nodes.iter());
    match option {
        Opt::Partition => rules.partition(name).is_some(),
        Opt::Account => rules.account(name).is_some(),
        Opt::Qos => rules.find_qos(name).is_some(),
        Opt::Clusters => cluster.names().any(|known| known == name),
        Opt::Licenses => rules.licenses.iter().flatten().any(|license| license.name == name),
        Opt::Constraint => groups().flat_map(|group| group.features.iter().flatten()).any(|feature| feature == name),
        Opt::Nodelist | Opt::Exclude => groups().flat_map(|group| &group.hosts).any(|hosts| hosts.contains(name)),
        _ if GPUS.contains(&option) => {
            let mut resources = groups().flat_map(|group| group.gres.iter().flatten());
            resources.any(|gres| gres.name == name || gres.kind.as_deref() == Some(name))
        }
        _ => false,
    }
}

/// The parts of a word such as `cuda/X.Y` that seem to be placeholders.
pub(crate) fn in_module<'a>(word: &'a str, database: &Database) -> Vec<&'a str> {
    let fields = || word.split(['/', '@', '.', '"', '\'']);
    let mut dummies: Vec<&str> = fields().filter(|field| is_description(field, false)).collect();
    for cluster in database.clusters.values().filter(|_| fields().any(|field| is_description(field, false))) {
        let installed = cluster.installed_modules();
        let wanted = shell::modules::Wanted::new(word, installed.list);
        if wanted.module.is_some() || installed.is_folder(word) {
            let is_real = |field: &&str| wanted.chosen().is_some() || place(word, field).end <= wanted.name.len();
            dummies.retain(|field| !is_real(field));
        }
    }
    if dummies.len() == fields().count() { vec![word] } else { dummies }
}

/// Whether a word stands for whatever option the reader wants, as `--option=value` does.
pub(crate) fn is_any_option(word: &str) -> bool {
    let name = word.trim_start_matches('-').split(['=', '-', '_']).next().unwrap_or_default();
    ["option", "options", "flag", "flags", "parameter", "keyword"].iter().any(|any| name.eq_ignore_ascii_case(any))
}

/// Where a part of a text stands in it.
pub(crate) fn place(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn is_description(field: &str, is_amount: bool) -> bool {
    if !field.contains(|c: char| c.is_ascii_alphabetic() || c == '#') || field.contains(['$', '<', '{']) {
        return false;
    }
    let lower = field.to_ascii_lowercase();
    let is_noun = |word: &str| DESCRIPTIONS.iter().any(|noun| matches!(word.strip_prefix(noun), Some("" | "s")));
    let is_known = |word: &str| is_noun(word) || UNITS.contains(&word);
    // `gputype` and `ngpus` are two words.
    let is_pair = |word: &str| {
        word.len() > 4
            && word.len() < 24
            && (1..word.len())
                .filter_map(|at| word.split_at_checked(at))
                .any(|(a, b)| is_known(a) && b.len() > 1 && is_known(b))
    };
    let words = || lower.split(['_', '-']).map(|word| word.trim_end_matches(|c: char| c.is_ascii_digit()));
    let describes = |word: &str| is_noun(word) || is_pair(word) || (is_amount && word.len() > 1);
    // `h100` and `m40` are GPUs, though `jobid1` describes a job.
    let is_model = lower.find(|c: char| c.is_ascii_digit()).is_some_and(|digit| (1..5).contains(&digit));
    let is_wordy = words().all(|word| word.is_empty() || is_known(word) || is_pair(word))
        && words().any(|word| describes(word) && word != "gpu" && word != "gpus")
        && !is_model;
    let is_possessive = ["your", "my", "some"].iter().filter_map(|owner| lower.strip_prefix(owner)).any(|rest| {
        rest.starts_with(['_', '-'])
            || is_known(rest)
            || is_pair(rest)
            || matches!(rest, "proj" | "group" | "lab" | "prog" | "program" | "app" | "env")
    });
    let is_shouted =
        is_amount && field.bytes().all(|byte| byte.is_ascii_uppercase() || b"_#-".contains(&byte)) && field != "GPU";
    // `xxGB` and `nG` have a letter where the number goes.
    let figure = lower.trim_end_matches('b').strip_suffix(['k', 'm', 'g', 't']).unwrap_or_default();
    let is_figure = is_amount
        && !figure.is_empty()
        && figure.trim_start_matches(|c| figure.starts_with(c)).is_empty()
        && figure.starts_with(char::is_alphabetic);
    is_wordy
        || is_possessive
        || is_shouted
        || is_figure
        || field.contains("XX")
        || field.contains("xxx")
        || lower == "xx"
}

/// Whether a word for a partition only describes one, as `my_partition` and `pi_groupname` do.
pub(crate) fn describes_name(word: &str) -> bool {
    is_description(word, false) || word.split(['_', '-']).any(|part| part.ends_with("name"))
}

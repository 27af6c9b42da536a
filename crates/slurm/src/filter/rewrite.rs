//! Turns the fields that a filter set back into options, so that admission has one kind of request to judge.

use super::{
    Description,
    description::{SHARING, prefix},
    fields::*,
    run::Write,
};
use crate::{Duration, FilterLine, OptionName as Opt, Size, behaviour::Behaviour};

/// One change to a job that can bear on its admission.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    /// The options that no longer count.
    pub drops: Vec<Opt>,
    /// Those that take their place, with their values. A flag's is empty.
    pub adds: Vec<(Opt, String)>,
    pub at: FilterLine,
}

/// What a filter's writes come to.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Rewritten {
    pub changes: Vec<Change>,
    /// `min_cpus`, if the size has changed. The controller does not work it out again.
    pub cpus: Option<u64>,
    /// Where it put the job on hold.
    pub hold: Option<FilterLine>,
    /// A list of resources that the controller cannot read, and where it was set.
    pub unreadable: Option<(String, FilterLine)>,
}

/// The options that admission reads as text. A filter may stamp the others as it likes.
const WEIGHTY: &[Opt] = &[
    Opt::Account,
    Opt::Array,
    Opt::Constraint,
    Opt::Exclude,
    Opt::Licenses,
    Opt::Nodelist,
    Opt::Partition,
    Opt::Prefer,
    Opt::Qos,
    Opt::Reservation,
];

pub(crate) fn rewrite(job: &Description, writes: &[Write]) -> Rewritten {
    let number = |field| match writes.iter().find(|write| write.field == field) {
        Some(Write { value: Value::Number(number), .. }) => *number,
        _ => {
            if let Value::Number(number) = job.get(field) {
                number
            } else {
                NO_VAL
            }
        }
    };
    let mut rewritten = Rewritten::default();
    for Write { field, value, at } in writes.iter().filter(|write| write.value != job.get(write.field)) {
        let one = |name, value: Option<String>| (vec![name], Vec::from_iter(value.map(|value| (name, value))));
        let amount = |name, number: u64, unset| one(name, (number != unset && number > 0).then(|| number.to_string()));
        let text = if let Value::Text(text) = value { Some(text.as_str()) } else { None };
        let (drops, adds) = match (*field, value) {
            (Field::Text(name), _) if WEIGHTY.contains(&name) => one(name, text.map(Into::into)),
            (Field::Count(name), Value::Number(count)) => amount(name, *count, NO_VAL16),
            (Field::NodeCpus, Value::Number(cpus)) => amount(Opt::Mincpus, *cpus, NO_VAL16),
            (Field::Tasks, Value::Number(tasks)) => amount(Opt::Ntasks, *tasks, NO_VAL),
            (Field::Disk, Value::Number(mib)) => amount(Opt::Tmp, *mib, NO_VAL),
            (Field::Minutes(name), Value::Number(minutes)) => one(name, time(*minutes)),
            (Field::MinNodes | Field::MaxNodes, _) => {
                one(Opt::Nodes, nodes(number(Field::MinNodes), number(Field::MaxNodes)))
            }
            (Field::Memory, Value::Number(mib)) => (field.options().into(), memory(*mib).into_iter().collect()),
            (Field::Shared, Value::Number(shared)) => (field.options().into(), sharing(*shared).into_iter().collect()),
            (Field::Resources(name) | Field::PerGpu(name), _) => match resources(job, name, text.unwrap_or_default()) {
                Some(list) => (field.options().into(), one(name, Some(list).filter(|list| !list.is_empty())).1),
                None => {
                    rewritten.unreadable = text.map(|text| (text.into(), *at));
                    continue;
                }
            },
            (Field::Priority, Value::Number(0)) => {
                rewritten.hold = Some(*at);
                continue;
            }
            (Field::MinCpus, _) => Default::default(),
            _ => continue,
        };
        if matches!(field, Field::Count(_) | Field::Tasks | Field::MinNodes | Field::MaxNodes | Field::MinCpus) {
            rewritten.cpus = Some(number(Field::MinCpus)).filter(|cpus| *cpus != NO_VAL);
        }
        rewritten.changes.retain(|earlier| earlier.drops != drops);
        rewritten.changes.push(Change { drops, adds, at: *at });
    }
    rewritten
}

fn time(minutes: u64) -> Option<String> {
    let time = if minutes == INFINITE { Duration::UNLIMITED } else { Duration::from_minutes(minutes) };
    (minutes != NO_VAL).then(|| time.to_slurm())
}

fn nodes(min: u64, max: u64) -> Option<String> {
    match (min, max) {
        (NO_VAL, NO_VAL | 0) => None,
        (NO_VAL, max) => Some(format!("1-{max}")),
        (min, NO_VAL) => Some(format!("{min}-0")),
        (min, max) if min == max => Some(min.to_string()),
        (min, max) => Some(format!("{min}-{max}")),
    }
}

fn memory(mib: u64) -> Option<(Opt, String)> {
    let name = if mib >= MEM_PER_CPU { Opt::MemPerCpu } else { Opt::Mem };
    (mib != NO_VAL64).then(|| (name, Size::from_mib(mib & !MEM_PER_CPU).to_slurm()))
}

fn sharing(shared: u64) -> Option<(Opt, String)> {
    match shared {
        0 => Some((Opt::Exclusive, String::new())),
        1 => Some((Opt::Oversubscribe, String::new())),
        _ => SHARING.get(shared as usize - 2).map(|word| (Opt::Exclusive, (*word).into())),
    }
}

/// A `tres_per_…` list as the value of the option `name`. `None` if an item lacks its release's prefix.
fn resources(job: &Description, name: Opt, list: &str) -> Option<String> {
    let is_cpus = |item: &&str| name == Opt::GpusPerTask && item.starts_with("cpu");
    let value = |item: &str| {
        let item = item.strip_prefix(prefix(job.version))?;
        let item = if job.version.has(Behaviour::SlashInGres) { item.replace('=', ":") } else { item.into() };
        match name {
            Opt::Gres => Some(item),
            Opt::CpusPerGpu | Opt::MemPerGpu => item.rsplit_once(':').map(|(_, amount)| amount.into()),
            _ => item.strip_prefix("gpu").map(|rest| rest.strip_prefix(':').unwrap_or("1").into()),
        }
    };
    let items = list.split(',').filter(|item| !item.is_empty() && !is_cpus(item));
    Some(items.map(value).collect::<Option<Vec<_>>>()?.join(","))
}

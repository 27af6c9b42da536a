//! A job as `sbatch`, `srun` or `salloc` sends it to the controller, and so as a filter sees it.

use super::fields::*;
use crate::{Command, Component, OptionName as Opt, Version, behaviour::Behaviour, options, text::digits};

/// An ordinary user's and group's number, which no filter treats apart.
const USER_ID: u64 = 54_321;

/// The bits of `mail_type`, by the words that set them.
const MAIL_TYPES: &[(&str, u64)] = &[
    ("BEGIN", 1),
    ("END", 1 << 1),
    ("FAIL", 1 << 2),
    ("REQUEUE", 1 << 3),
    ("TIME_LIMIT", 1 << 4),
    ("TIME_LIMIT_90", 1 << 5),
    ("TIME_LIMIT_80", 1 << 6),
    ("TIME_LIMIT_50", 1 << 7),
    ("STAGE_OUT", 1 << 8),
    ("ARRAY_TASKS", 1 << 9),
    ("INVALID_DEPEND", 1 << 10),
    ("ALL", 0b101_0000_1111),
];

/// The values of `shared` above 1, by what `--exclusive` is given.
pub(super) const SHARING: [&str; 3] = ["user", "mcs", "topo"];

/// One component of a job, with no placeholders.
#[derive(Clone, Debug)]
pub(crate) struct Description {
    pub command: Command,
    pub version: Version,
    pub component: Component,
    /// Its place in a heterogeneous job.
    pub offset: Option<usize>,
    pub size: Sizing,
    pub script: Option<String>,
    pub user: User,
    /// The folder that it is submitted from.
    pub directory: String,
}

/// The amounts that the command works out from the options.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sizing {
    pub min_nodes: Option<u64>,
    pub max_nodes: Option<u64>,
    pub tasks: Option<u64>,
    pub tasks_per_node: Option<u64>,
    pub tasks_per_socket: Option<u64>,
    pub cpus_per_task: Option<u64>,
    pub cpus: u64,
    pub sockets: Option<u64>,
    pub cores: Option<u64>,
    pub threads: Option<u64>,
}

/// Who submits it.
#[derive(Clone, Debug, Default)]
pub(crate) struct User {
    pub name: String,
    pub groups: Option<Vec<String>>,
    pub default_account: Option<String>,
    /// These two are of the job's association.
    pub default_qos: Option<String>,
    pub allowed_qos: Option<Vec<String>>,
}

impl Description {
    pub(super) fn user_id(&self) -> u64 {
        USER_ID
    }

    /// The value of a field that holds its own.
    pub(super) fn get(&self, field: Field) -> Value {
        let (size, component) = (&self.size, &self.component);
        let or = |number: Option<u64>, unset| Value::Number(number.unwrap_or(unset));
        let unless = |name, usual| if self.has(name) { Value::Unknown } else { usual };
        match field {
            Field::Text(Opt::Nodelist) => match component.value(Opt::Nodelist) {
                Some(options::Value::Hosts(hosts)) => Value::Text(hosts.to_string()),
                _ => unless(Opt::Nodefile, self.text(Opt::Nodelist).into()),
            },
            Field::Text(name) => self.text(name).into(),
            Field::Stream(name) => self.stream(name),
            Field::Count(name) => or(self.count(name), NO_VAL16),
            Field::Minutes(name) => match component.value(name) {
                Some(options::Value::Time(time)) => or(time.minutes(), INFINITE),
                _ => Value::Number(NO_VAL),
            },
            Field::Flag(name) => Value::Number(self.has(name).into()),
            Field::Gres => self.get(field.stored()),
            Field::Resources(name) => self.resources(name).as_deref().into(),
            Field::PerGpu(name) => {
                component.number(name).map(|amount| format!("{}gpu:{amount}", prefix(self.version))).as_deref().into()
            }
            Field::Fixed(_, number) => number.map_or(Value::Nil, Value::Number),
            Field::Tasks => or(size.tasks, NO_VAL),
            Field::MinCpus => Value::Number(size.cpus),
            Field::MinNodes => or(size.min_nodes, NO_VAL),
            Field::MaxNodes => or(size.max_nodes, NO_VAL),
            Field::NodeCpus => or(self.node_cpus(), NO_VAL16),
            Field::Memory | Field::MemoryPerNode | Field::MemoryPerCpu => {
                let per_cpu = component.number(Opt::MemPerCpu).map(|mib| mib | MEM_PER_CPU);
                or(component.number(Opt::Mem).or(per_cpu), NO_VAL64)
            }
            Field::Disk => or(component.number(Opt::Tmp), NO_VAL),
            Field::Shared => or(self.shared(), NO_VAL16),
            Field::Priority => or(self.has(Opt::Hold).then_some(0), NO_VAL),
            Field::Nice => {
                let nice = self.has(Opt::Nice).then(|| self.text(Opt::Nice).map_or(Ok(100), str::parse));
                or(nice.and_then(|nice| NICE_OFFSET.checked_add_signed(nice.ok()?)), NO_VAL)
            }
            Field::Requeue => or(self.last_of(field).map(|option| (option.name == Opt::Requeue).into()), NO_VAL16),
            Field::Switches => or(self.text(Opt::Switches).and_then(|text| digits(text.split('@').next()?)), NO_VAL),
            Field::MailType => {
                let words = self.text(Opt::MailType).unwrap_or_default().split(',');
                let bits = words.filter_map(|word| MAIL_TYPES.iter().find(|(name, _)| word.eq_ignore_ascii_case(name)));
                Value::Number(bits.fold(0, |all, (_, bit)| all | bit))
            }
            Field::Bitflags => Value::Number(self.bitflags()),
            Field::Begin => unless(Opt::Begin, Value::Number(0)),
            Field::CpuFrequency => unless(Opt::CpuFreq, Value::Number(NO_VAL)),
            Field::CoreSpec(name) => self.text(name).and_then(digits).map_or(Value::Nil, Value::Number),
            Field::GpuFrequency => self.text(Opt::GpuFreq).map(|text| format!("gpu:{text}")).as_deref().into(),
            Field::Binding => {
                let binds = [Opt::GpuBind, Opt::TresBind, Opt::GpusPerTask, Opt::TresPerTask, Opt::NtasksPerGpu];
                if binds.into_iter().any(|name| self.has(name)) { Value::Unknown } else { Value::Nil }
            }
            Field::Name => Some(self.text(Opt::JobName).unwrap_or(self.default_name())).into(),
            Field::Directory => Value::Text(self.working_directory()),
            Field::Script => self.script().as_deref().into(),
            Field::Argc => Value::Number(self.arguments().len() as u64),
            Field::Argv => Some(self.arguments()).filter(|list| !list.is_empty()).map_or(Value::Nil, Value::List),
            Field::HetOffset => or(self.offset.map(|offset| offset as u64), NO_VAL),
            Field::CronJob => Value::False,
            Field::UserName => Value::Text(self.user.name.clone()),
            Field::UserId => Value::Number(USER_ID),
            Field::Host => Some("login").into(),
            Field::DefaultAccount => self.user.default_account.as_deref().into(),
            Field::DefaultQos => self.user.default_qos.as_deref().into(),
            Field::AllowedQos => self.user.allowed_qos.clone().map_or(Value::Unknown, |mut names| {
                names.sort();
                Value::Text(names.join(","))
            }),
            Field::AssociationComment => Value::Unknown,
            Field::PluginVariables(is_count) => {
                unless(Opt::Other, if is_count { Value::Number(0) } else { Value::Nil })
            }
        }
    }

    fn has(&self, name: Opt) -> bool {
        self.component.get(name).is_some()
    }

    fn text(&self, name: Opt) -> Option<&str> {
        self.component.get(name)?.value.as_deref()
    }

    /// Of the options that undo each other, the one that counts.
    fn last_of(&self, field: Field) -> Option<&crate::JobOption> {
        self.component.options.iter().rfind(|option| field.options().contains(&option.name))
    }

    fn count(&self, name: Opt) -> Option<u64> {
        match name {
            Opt::CpusPerTask => self.size.cpus_per_task,
            Opt::NtasksPerNode => self.size.tasks_per_node,
            Opt::NtasksPerSocket => self.size.tasks_per_socket,
            Opt::SocketsPerNode => self.size.sockets,
            Opt::CoresPerSocket => self.size.cores,
            Opt::ThreadsPerCore => self.size.threads,
            // No limit, in 16 bits.
            Opt::NtasksPerCore if self.takes_hint("multithread") => Some(0xffff),
            _ => self.component.number(name),
        }
    }

    fn takes_hint(&self, hint: &str) -> bool {
        self.text(Opt::Hint) == Some(hint) && !self.component.overrides_hint(self.version)
    }

    fn node_cpus(&self) -> Option<u64> {
        let per_task = self.size.cpus_per_task.filter(|_| self.sets_cpus());
        self.component.number(Opt::Mincpus).max(per_task)
    }

    fn sets_cpus(&self) -> bool {
        self.has(Opt::CpusPerTask) || self.component.resources(Opt::TresPerTask).iter().any(|item| item.name == "cpu")
    }

    fn shared(&self) -> Option<u64> {
        let option = self.last_of(Field::Shared)?;
        let is_given = |word: &&str| option.value.as_deref().is_some_and(|value| value.eq_ignore_ascii_case(word));
        let plain = u64::from(option.name == Opt::Oversubscribe || is_given(&"oversubscribe"));
        Some(SHARING.iter().position(is_given).map_or(plain, |index| index as u64 + 2))
    }

    fn bitflags(&self) -> u64 {
        let says = |name, word| self.text(name).is_some_and(|text| text.split(',').any(|given| given == word));
        let is_implied = match self.has(Opt::NtasksPerNode) {
            true => !self.version.has(Behaviour::LateTaskCount) || self.command == Command::Srun,
            false => [self.size.sockets, self.size.cores, self.size.threads] != [None; 3],
        };
        let bits = [
            (says(Opt::KillOnInvalidDep, "yes"), 0),
            (says(Opt::KillOnInvalidDep, "no"), 1),
            (says(Opt::GresFlags, "enforce-binding"), 4),
            (self.has(Opt::SpreadJob), 8),
            (self.has(Opt::UseMinNodes), 9),
            (self.has(Opt::Ntasks) || self.size.tasks.is_some() && is_implied, 14),
            (self.sets_cpus(), 15),
            (says(Opt::GresFlags, "disable-binding"), 19),
            // What is left to its default.
            (!self.has(Opt::Account), 25),
            (!self.has(Opt::Partition), 26),
            (!self.has(Opt::Qos), 27),
            (!self.has(Opt::Wckey), 28),
        ];
        bits.into_iter().fold(0, |all, (is_set, bit)| all | u64::from(is_set) << bit)
    }

    /// One of the `tres_per_…` lists.
    fn resources(&self, name: Opt) -> Option<String> {
        let items = |name| self.text(name).into_iter().flat_map(|text| text.split(',')).filter(|item| !item.is_empty());
        let gpus = |name| items(name).map(|item| format!("{}gpu:{item}", prefix(self.version)));
        let all: Vec<String> = match name {
            Opt::Gres => {
                let gres = self.text(Opt::Gres).filter(|text| !text.eq_ignore_ascii_case("none"));
                gpus(Opt::GpusPerNode).chain(gres.map(|text| prefixed(text, self.version))).collect()
            }
            Opt::GpusPerTask if self.version.has(Behaviour::SlashInGres) => {
                let equals = if self.version.has(Behaviour::EqualsInTresPerTask) { '=' } else { ':' };
                let cpus = self.component.number(Opt::CpusPerTask).map(|cpus| format!("cpu{equals}{cpus}"));
                let gpus = self.component.resources(name).iter().rev().filter_map(|item| {
                    let kind = item.kind.as_ref().map(|kind| format!(":{kind}")).unwrap_or_default();
                    Some(format!("gres/gpu{kind}{equals}{}", item.count.filter(|count| *count > 0)?))
                });
                let given = items(Opt::TresPerTask).map(|item| item.replacen("gres:", "gres/", 1));
                cpus.into_iter().chain(gpus).chain(given).collect()
            }
            Opt::GpusPerTask => items(Opt::TresPerTask).map(String::from).chain(gpus(name)).collect(),
            _ => gpus(name).collect(),
        };
        (!all.is_empty()).then(|| all.join(","))
    }

    fn default_name(&self) -> &'static str {
        match self.command {
            Command::Sbatch if self.has(Opt::Wrap) => "wrap",
            Command::Sbatch => "job.sh",
            Command::Srun => "bash",
            Command::Salloc => "interactive",
        }
    }

    fn arguments(&self) -> Vec<String> {
        match self.command {
            Command::Sbatch if !self.has(Opt::Wrap) => vec![format!("{}/{}", self.directory, self.default_name())],
            Command::Srun => vec![self.default_name().into()],
            _ => Vec::new(),
        }
    }

    fn script(&self) -> Option<String> {
        let wrapped = || format!("#!/bin/sh\n{}\n", self.text(Opt::Wrap).unwrap_or_default());
        (self.command == Command::Sbatch).then(|| self.script.clone().unwrap_or_else(wrapped))
    }

    fn working_directory(&self) -> String {
        self.text(Opt::Chdir).map_or_else(|| self.directory.clone(), |path| full_path(&self.directory, path))
    }

    /// Only a batch job's streams are the controller's concern.
    fn stream(&self, name: Opt) -> Value {
        let path = self.text(name).or((name == Opt::Input).then_some("/dev/null"));
        let path = path.filter(|_| self.command == Command::Sbatch);
        path.map(|path| full_path(&self.working_directory(), path)).as_deref().into()
    }
}

fn full_path(folder: &str, path: &str) -> String {
    if path.starts_with('/') { path.into() } else { format!("{folder}/{path}") }
}

/// What stands before a generic resource's name.
pub(super) fn prefix(version: Version) -> &'static str {
    if version.has(Behaviour::SlashInGres) { "gres/" } else { "gres:" }
}

/// A list of generic resources, each with its prefix.
pub(super) fn prefixed(list: &str, version: Version) -> String {
    let prefix = prefix(version);
    let items = list.split(',').map(|item| format!("{prefix}{}", item.strip_prefix(prefix).unwrap_or(item)));
    Vec::from_iter(items).join(",")
}

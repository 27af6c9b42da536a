//! The values to try for what a filter looks at and nobody has said.

use std::collections::BTreeSet;

use super::case::{Case, Edit, Setting};
use crate::{
    Cluster, Duration, LuaRelease, OptionName as Opt, Question, Size, UNKNOWN,
    filter::Runner,
    options::{GPU_OPTIONS, Resource},
};

/// Stands for free text that only the reader can supply.
pub(crate) const ANY_TEXT: &str = "example";
/// How many values are tried for one thing.
const MOST_VALUES: usize = 40;
/// Small hours on a Saturday long ago, and a Monday evening far ahead.
const OTHER_CLOCKS: [i64; 2] = [1_578_103_200, 2_114_809_200];

/// Amounts of an option, in Slurm's units and rising, among which a filter is likely to accept one if it accepts any.
pub(crate) fn amounts(cluster: &Cluster, name: Opt, gpus: u64) -> Vec<u64> {
    let doubling = |most: u64| std::iter::successors(Some(1), move |last| Some(last * 2).filter(|next| *next <= most));
    let Some(filter) = &cluster.site.filter else { return Vec::new() };
    match name {
        Opt::Time | Opt::TimeMin => {
            [1, 30, 60, 240, 720].into_iter().chain([1, 2, 3, 7, 14].map(|days| days * 1440)).collect()
        }
        Opt::Mem | Opt::MemPerGpu | Opt::Tmp => [1, 4, 16, 64, 256, 512, 1024, 2048].map(|gib| gib << 10).into(),
        Opt::MemPerCpu => doubling(64).map(|gib| gib << 10).collect(),
        Opt::Nodes => doubling(256).collect(),
        Opt::CpusPerTask | Opt::CpusPerGpu | Opt::Ntasks | Opt::NtasksPerNode | Opt::Mincpus => {
            let runner = Runner::of(filter);
            let written = runner
                .literals()
                .numbers
                .range(2..=256)
                .flat_map(|number| [*number, number.saturating_mul(gpus.max(1))]);
            BTreeSet::from_iter(doubling(128).chain(written)).into_iter().take(MOST_VALUES).collect()
        }
        Opt::NtasksPerSocket
        | Opt::NtasksPerCore
        | Opt::NtasksPerGpu
        | Opt::SocketsPerNode
        | Opt::CoresPerSocket
        | Opt::ThreadsPerCore => doubling(4).collect(),
        _ if GPU_OPTIONS.contains(&name) => doubling(8).collect(),
        _ => Vec::new(),
    }
}

impl Setting<'_> {
    /// The cases that give a question other answers than `case` does, and whether they stand for all that there are.
    pub(super) fn cases(&self, case: &Case, question: &Question) -> (Vec<Case>, bool) {
        let base = || Case { answered: [&case.answered[..], std::slice::from_ref(question)].concat(), ..case.clone() };
        let with_edits = |edits: Vec<Edit>| Case { edits: [case.edits.clone(), edits].concat(), ..base() };
        let cases = match question {
            Question::Option(name) if self.component.get(*name).is_some_and(|option| !self.is_placeholder(option)) => {
                self.respellings(*name).into_iter().map(with_edits).collect()
            }
            Question::Option(name) => {
                let (values, is_all) = self.values(*name);
                return (values.into_iter().map(|value| with_edits(vec![(*name, Some(value))])).collect(), is_all);
            }
            Question::DefaultAccount | Question::DefaultQos => {
                let is_account = *question == Question::DefaultAccount;
                let (values, is_all) = self.values(if is_account { Opt::Account } else { Opt::Qos });
                let with = |value| match is_account {
                    true => Case { default_account: Some(value), ..base() },
                    false => Case { default_qos: Some(value), ..base() },
                };
                return (values.into_iter().map(with).collect(), is_all);
            }
            Question::Directory => self.directories().map(|path| Case { directory: Some(path), ..base() }).collect(),
            Question::Variable(name) => {
                vec![Case { variables: [&case.variables[..], std::slice::from_ref(name)].concat(), ..base() }]
            }
            Question::Clock => OTHER_CLOCKS.map(|clock| Case { clock: Some(clock), ..base() }).into(),
            Question::Chance => vec![Case { chance: 1.0 - f64::EPSILON, ..base() }],
            Question::Lua => vec![Case { lua: Some(LuaRelease::V54), ..base() }],
            _ => Vec::new(),
        };
        (cases, true)
    }

    /// Folders that the filter's code speaks of, and one that it does not.
    fn directories(&self) -> impl Iterator<Item = String> {
        let strings = self.runner.literals().strings.iter().map(|text| text.trim_start_matches('^'));
        let is_folder = |text: &&str| text.len() > 1 && text.starts_with('/') && !text.contains(['.', '?', ' ']);
        let folders = strings.filter(is_folder).map(|text| text.replace('%', "").trim_end_matches('/').to_owned());
        let folders: Vec<String> = folders.take(MOST_VALUES).collect();
        let elsewhere = folders.iter().all(|folder| folder == "/home").then(|| "/scratch".to_owned());
        folders.into_iter().chain(elsewhere).map(|folder| format!("{folder}/project"))
    }

    /// Values for an option, those that ask for least first, and whether they stand for all that it could have.
    pub(super) fn values(&self, name: Opt) -> (Vec<String>, bool) {
        let (cluster, is_probe) = (self.judge.cluster, self.request.is_probe);
        let own = self.judge.reader.associations.iter().map(|association| association.account.as_str());
        let listed: Vec<&str> = match name {
            _ if GPU_OPTIONS.contains(&name) && name != Opt::NtasksPerGpu => return (self.gpu_values(name), true),
            Opt::Exclusive | Opt::Requeue | Opt::Contiguous => return (vec![String::new()], true),
            // No job gets to run by these.
            Opt::Hold | Opt::Immediate => return (Vec::new(), true),
            Opt::Partition => {
                let usual = cluster.default_partition().into_iter();
                usual.chain(&cluster.partitions).map(|partition| partition.name.as_str()).collect()
            }
            Opt::Account if own.len() > 0 => self.roll().default_account.into_iter().chain(own).collect(),
            Opt::Account => {
                cluster.accounts.iter().filter(|own| !is_probe || !own.hidden).map(|own| own.name.as_str()).collect()
            }
            Opt::Qos => {
                cluster.qos.iter().filter(|qos| !is_probe || !qos.hidden).map(|qos| qos.name.as_str()).collect()
            }
            Opt::Constraint | Opt::Prefer => {
                let features = cluster.nodes.iter().flat_map(|group| group.features.iter().flatten());
                BTreeSet::from_iter(features.map(String::as_str)).into_iter().collect()
            }
            Opt::Licenses => cluster.licenses.iter().flatten().map(|license| license.name.as_str()).collect(),
            _ => Vec::new(),
        };
        if !listed.is_empty() {
            return (listed.iter().take(MOST_VALUES).map(|name| (*name).into()).collect(), listed.len() <= MOST_VALUES);
        }
        let gpus = GPU_OPTIONS.iter().flat_map(|name| self.component.resources(*name)).find_map(|item| item.count);
        let written = |amount| match name {
            Opt::Time | Opt::TimeMin => Duration::from_minutes(amount).to_slurm(),
            Opt::Mem | Opt::MemPerCpu | Opt::MemPerGpu | Opt::Tmp => Size::from_mib(amount).to_slurm(),
            _ => amount.to_string(),
        };
        match amounts(cluster, name, gpus.unwrap_or(1)) {
            amounts if amounts.is_empty() => (self.any_text(name).into_iter().collect(), false),
            amounts => (amounts.into_iter().map(written).collect(), true),
        }
    }

    /// A value for an option that takes free text. In a probe it is left for the reader to fill in.
    fn any_text(&self, name: Opt) -> Option<String> {
        let given = self.component.get(name).and_then(|option| option.value.as_deref()).filter(|text| !text.is_empty());
        let is_label = matches!(
            name,
            Opt::Account
                | Opt::Comment
                | Opt::JobName
                | Opt::MailUser
                | Opt::Output
                | Opt::Error
                | Opt::Qos
                | Opt::Wckey
                | Opt::Extra
        );
        let any =
            (is_label || !self.request.is_probe).then(|| if name == Opt::Array { "1".into() } else { ANY_TEXT.into() });
        given.map(|text| text.replace(UNKNOWN, "1")).or(any)
    }

    /// The types of GPU in the job's partition, or in any.
    fn gpu_types(&self) -> BTreeSet<&str> {
        let (cluster, named) = (self.judge.cluster, self.component.text(Opt::Partition));
        let is_there = |partitions: &[String]| {
            named.is_none_or(|named| named.split(',').any(|name| partitions.iter().any(|own| own == name)))
        };
        let groups = cluster.nodes.iter().filter(|group| is_there(&group.partitions));
        groups.flat_map(|group| group.gpus()).filter_map(|gres| gres.kind.as_deref()).take(MOST_VALUES).collect()
    }

    fn gpu_values(&self, name: Opt) -> Vec<String> {
        let any = [Resource { name: "gpu".into(), kind: None, count: None, open_kind: true }];
        let given = Some(self.component.resources(name)).filter(|given| !given.is_empty()).unwrap_or(&any);
        let filled = |kind: Option<&str>, count: u64| {
            let item = |item: &Resource| {
                let kind = item.kind.as_deref().or(kind.filter(|_| item.open_kind && item.name == "gpu"));
                resource(name, &item.name, kind, item.count.unwrap_or(count))
            };
            Vec::from_iter(given.iter().map(item)).join(",")
        };
        let by_count = amounts(self.judge.cluster, name, 1).into_iter().map(|count| filled(None, count));
        let by_type = self.gpu_types().into_iter().map(|kind| filled(Some(kind), 1));
        // A placeholder beside a count is a type, which cannot be left out.
        let needs_type = given.iter().any(|item| item.open_kind && item.count.is_some());
        let mut values: Vec<String> =
            if needs_type { by_type.chain(by_count).collect() } else { by_count.chain(by_type).collect() };
        values.dedup();
        values
    }

    /// Other ways in which a probe could ask for the same thing.
    pub(super) fn respellings(&self, name: Opt) -> Vec<Vec<Edit>> {
        match (name, self.component.resources(name)) {
            (Opt::Account | Opt::Qos, _) if self.is_implied(name) => {
                vec![vec![(name, self.component.text(name).map(Into::into))]]
            }
            // Some filters choose the partition themselves, and take no say in it.
            (Opt::Partition, _) => vec![vec![(name, None)]],
            (Opt::Gres | Opt::GpusPerNode | Opt::Gpus, [Resource { name: gres, kind, count: Some(count), .. }])
                if gres == "gpu" =>
            {
                let types = self.gpu_types().into_iter().filter(|_| kind.is_none());
                let typed = types.map(|kind| vec![(name, Some(resource(name, gres, Some(kind), *count)))]);
                let nodes = self.shape(self.component).0.nodes();
                let in_all = vec![
                    (name, None),
                    (Opt::Gpus, Some(resource(Opt::Gpus, gres, kind.as_deref(), count.saturating_mul(nodes)))),
                    (Opt::Nodes, Some(nodes.to_string())),
                ];
                typed.chain((name != Opt::Gpus).then_some(in_all)).collect()
            }
            _ => Vec::new(),
        }
    }
}

/// One item of an option's list of resources.
fn resource(option: Opt, name: &str, kind: Option<&str>, count: u64) -> String {
    let name = match option {
        Opt::Gres => format!("{name}:"),
        Opt::TresPerTask if name == "cpu" => "cpu:".into(),
        Opt::TresPerTask => format!("gres/{name}:"),
        _ => String::new(),
    };
    format!("{name}{}{count}", kind.map(|kind| format!("{kind}:")).unwrap_or_default())
}

//! The difference between two cluster files, in the cluster's terms.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashMap;
use serde_json::Value;
use slurm::HostList;

use crate::database::UNLIMITED;
use crate::database::schema::{ClusterFile, Hardware, Named, Property, entries};
use crate::text::count;

/// One line for each partition, QOS, account, module or set of nodes that differs.
pub(super) fn between(old: &ClusterFile, new: &ClusterFile) -> Vec<String> {
    let (old_nodes, new_nodes) = (Nodes::of(old), Nodes::of(new));
    let mut lines = Lines::default();
    lines.add("scheduler", changes("version", &old.scheduler_version, &new.scheduler_version));
    lines.add("settings", changes("", &old.settings, &new.settings));
    lines.named("", "partition ", &old.partitions, &new.partitions, |old, new| {
        let (mut old, mut new) = (old.clone(), new.clone());
        let (before, after) = (old.nodes.take().unwrap_or_default(), new.nodes.take().unwrap_or_default());
        let moved = [
            new_nodes.by_kind(&after.difference(&before), "added"),
            old_nodes.by_kind(&before.difference(&after), "removed"),
        ];
        all_changes(&old, &new).into_iter().chain(moved.into_iter().flatten()).collect()
    });
    lines.add("nodes", new_nodes.by_kind(&new_nodes.all.difference(&old_nodes.all), "added"));
    lines.add("nodes", old_nodes.by_kind(&old_nodes.all.difference(&new_nodes.all), "removed"));
    for (hosts, before, after) in old_nodes.shared_with(&new_nodes) {
        lines.add(&hosts.to_string(), all_changes(before, after));
    }
    lines.named("QOS ", "", &old.qos, &new.qos, all_changes);
    lines.named("account ", "", &old.accounts, &new.accounts, all_changes);
    lines.named("reader ", "", &old.readers, &new.readers, all_changes);
    lines.add("licences", changes("", &old.licenses, &new.licenses));
    lines.add("modules", changes("system", &old.module_system, &new.module_system));
    lines.named("module ", "", &old.modules, &new.modules, |old, new| {
        let (mut old, mut new, mut versions) = (old.clone(), new.clone(), Lines::default());
        versions.named("", "", &old.versions.take(), &new.versions.take(), all_changes);
        versions.0.into_iter().map(|line| line.replacen(": ", " ", 1)).chain(all_changes(&old, &new)).collect()
    });
    lines.0
}

#[derive(Default)]
struct Lines(Vec<String>);

impl Lines {
    fn add(&mut self, subject: &str, changes: Vec<String>) {
        if !changes.is_empty() {
            self.0.push(format!("{subject}: {}", changes.join("; ")));
        }
    }

    /// Compares two collections. `title` stands before each name, and `noun` before "added" and "removed".
    fn named<T: PartialEq>(
        &mut self,
        title: &str,
        noun: &str,
        old: &Option<Named<T>>,
        new: &Option<Named<T>>,
        compare: impl Fn(&T, &T) -> Vec<String>,
    ) {
        let names: IndexSet<&String> = entries(old).chain(entries(new)).map(|(name, _)| name).collect();
        for name in names {
            let changes = match [old, new].map(|all| all.as_ref().and_then(|all| all.get(name))) {
                [None, _] => vec![format!("{noun}added")],
                [_, None] => vec![format!("{noun}removed")],
                [Some(old), Some(new)] if old != new => compare(old, new),
                _ => continue,
            };
            self.add(&format!("{title}{name}"), changes);
        }
    }
}

/// A file's nodes, host by host.
struct Nodes<'a> {
    all: HostList,
    groups: Vec<&'a Hardware>,
    group_of: FxHashMap<String, usize>,
}

impl<'a> Nodes<'a> {
    fn of(file: &'a ClusterFile) -> Self {
        let groups = || entries(&file.nodes).map(|(_, group)| group);
        let hosts = groups()
            .enumerate()
            .flat_map(|(at, group)| group.hosts.iter().flat_map(HostList::iter).map(move |host| (host, at)));
        Self {
            all: groups().flat_map(|group| &group.hosts).collect(),
            groups: groups().map(|group| &group.hardware).collect(),
            group_of: hosts.collect(),
        }
    }

    /// "2 h100 nodes added (gpu[3003-3004])", for each kind of GPU among `hosts`.
    fn by_kind(&self, hosts: &HostList, verb: &str) -> Vec<String> {
        let mut kinds = BTreeMap::<String, Vec<String>>::new();
        for host in hosts.iter() {
            let gpus = self.group_of.get(&host).and_then(|&group| self.groups[group].gpus.as_ref());
            let types: Vec<&str> =
                gpus.iter().flat_map(|gpus| &gpus.0).map(|gpus| gpus.kind.as_deref().unwrap_or("GPU")).collect();
            kinds.entry(format!("{} node", types.join("+")).trim_start().to_owned()).or_default().push(host);
        }
        let describe = |(kind, hosts): (String, Vec<String>)| {
            format!("{} {verb} ({})", count(hosts.len(), &kind), hosts.iter().map(String::as_str).collect::<HostList>())
        };
        kinds.into_iter().map(describe).collect()
    }

    /// The hosts that both files have, with what each file says of them.
    fn shared_with(&self, new: &Self) -> impl Iterator<Item = (HostList, &Hardware, &'a Hardware)> {
        let mut pairs = BTreeMap::<_, Vec<&str>>::new();
        for (host, &before) in &self.group_of {
            if let Some(&after) = new.group_of.get(host) {
                pairs.entry((before, after)).or_default().push(host);
            }
        }
        let resolved =
            pairs.into_iter().map(|((before, after), hosts)| (hosts, self.groups[before], new.groups[after]));
        resolved
            .filter(|(_, before, after)| before != after)
            .map(|(hosts, before, after)| (hosts.into_iter().collect(), before, after))
    }
}

fn all_changes<T: Property>(old: &T, new: &T) -> Vec<String> {
    differences("", Some(old), Some(new))
}

/// Each fact that differs, as "max time 2 days → 1 day".
fn changes<T: Property>(label: &str, old: &Option<T>, new: &Option<T>) -> Vec<String> {
    differences(label, old.as_ref(), new.as_ref())
}

fn differences<T: Property>(label: &str, old: Option<&T>, new: Option<&T>) -> Vec<String> {
    let json = |fact: Option<&T>| serde_json::to_value(fact.map(T::view)).unwrap_or_default();
    let mut found = Vec::new();
    compare(label, &json(old), &json(new), false, &mut found);
    found
}

/// `has_names` says that the keys of this map are the cluster's own names, and not the schema's.
fn compare(label: &str, old: &Value, new: &Value, has_names: bool, found: &mut Vec<String>) {
    let within = |key: &str| format!("{label} {key}").trim().to_owned();
    let is_map = |value: &Value| value.is_object() && value.get("slurm").is_none();
    match (old, new) {
        _ if old == new => {}
        _ if [old, new].iter().all(|value| is_map(value) || value.is_null()) => {
            let keys: IndexSet<&String> =
                [old, new].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
            for key in keys {
                let words = if has_names { key.clone() } else { words_for(key) };
                compare(
                    &within(&words),
                    &old[key],
                    &new[key],
                    ["gpus", "gpu_types", "other"].contains(&key.as_str()),
                    found,
                );
            }
        }
        (Value::Array(old), Value::Array(new)) if old.iter().chain(new).all(|item| !item.is_array()) => {
            let [old, new] =
                [old, new].map(|list| list.iter().map(|item| (shown(item), item)).collect::<IndexMap<_, _>>());
            for (name, item) in &new {
                match old.get(name) {
                    Some(before) => compare(&within(name), before, item, false, found),
                    None => found.push(within(&format!("+{name}"))),
                }
            }
            found.extend(old.keys().filter(|name| !new.contains_key(*name)).map(|name| within(&format!("-{name}"))));
        }
        // Sizes are shown rounded.
        _ if shown(old) == shown(new) => {
            found.push(within(&format!("{} → {}", shown(&old["slurm"]), shown(&new["slurm"]))))
        }
        _ => found.push(within(&format!("{} → {}", shown(old), shown(new)))),
    }
}

fn words_for(key: &str) -> String {
    key.replace("gpu_types", "gpus").replace('_', " ").replace("gpu", "GPU").replace("cpu", "CPU").replace("qos", "QOS")
}

fn shown(value: &Value) -> String {
    match value {
        Value::Null => "not set".into(),
        Value::Bool(is_set) => if *is_set { "yes" } else { "no" }.into(),
        Value::Number(number) if number.as_u64() == Some(UNLIMITED) => "unlimited".into(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => text.clone(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => {
            items.iter().map(shown).collect::<Vec<_>>().join(if items[0].is_array() { " or " } else { ", " })
        }
        Value::Object(map) => match (map.get("text").or(map.get("account")), value["partition"].as_str()) {
            (Some(account), Some(partition)) => format!("{} in {partition}", shown(account)),
            (Some(text), None) => shown(text),
            (None, _) => {
                map.iter().map(|(key, value)| format!("{key}:{}", shown(value))).collect::<Vec<_>>().join(", ")
            }
        },
    }
}

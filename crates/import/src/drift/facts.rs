//! How two values of the schema differ, fact by fact.

use base::yaml::UNLIMITED;
use data::schema::Property;
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Change, Effect};

pub(super) fn all_changes<T: Property>(old: &T, new: &T) -> Vec<Change> {
    differences("", Some(old), Some(new))
}

/// Each fact that differs, as "max time 2 days → 1 day".
pub(super) fn changes<T: Property>(label: &str, old: &Option<T>, new: &Option<T>) -> Vec<Change> {
    differences(label, old.as_ref(), new.as_ref())
}

fn differences<T: Property>(label: &str, old: Option<&T>, new: Option<&T>) -> Vec<Change> {
    let json = |fact: Option<&T>| serde_json::to_value(fact.map(T::view)).unwrap_or_default();
    compare(label, &json(old), &json(new), false)
}

/// `has_names` says that the keys of this map are the cluster's own names, and not the schema's.
fn compare(label: &str, old: &Value, new: &Value, has_names: bool) -> Vec<Change> {
    let within = |key: &str| format!("{label} {key}").trim().to_owned();
    let is_map = |value: &Value| value.is_object() && value.get("slurm").is_none();
    match (old, new) {
        _ if old == new => Vec::new(),
        _ if [old, new].iter().all(|value| is_map(value) || value.is_null()) => {
            let keys: IndexSet<&String> =
                [old, new].into_iter().filter_map(Value::as_object).flat_map(|map| map.keys()).collect();
            let of_key = |key: &String| {
                // To lose a doubt is to gain a fact.
                if key == "may_be_hidden" && old[key] == true && new[key].is_null() {
                    return vec![Change::new(Effect::Adds, within("now known to be hidden or not"))];
                }
                let words = if has_names { key.clone() } else { words_for(key) };
                compare(&within(&words), &old[key], &new[key], ["gpus", "gpu_types", "other"].contains(&key.as_str()))
            };
            let found = keys.into_iter().flat_map(of_key).collect();
            if has_names { as_replacement(found) } else { found }
        }
        (Value::Array(old), Value::Array(new)) if old.iter().chain(new).all(|item| !item.is_array()) => {
            let [old, new] =
                [old, new].map(|list| list.iter().map(|item| (shown(item), item)).collect::<IndexMap<_, _>>());
            let kept = new.iter().filter_map(|(name, item)| Some(compare(&within(name), old.get(name)?, item, false)));
            let added = new.keys().filter(|name| !old.contains_key(*name));
            let removed = old.keys().filter(|name| !new.contains_key(*name));
            let moved = added
                .map(|name| Change::new(Effect::Adds, within(&format!("+{name}"))))
                .chain(removed.map(|name| Change::new(Effect::Removes, within(&format!("-{name}")))));
            kept.flatten().chain(as_replacement(moved.collect())).collect()
        }
        _ => {
            // Sizes are shown rounded.
            let is_close = shown(old) == shown(new);
            let [before, after] = [old, new].map(|value| shown(if is_close { &value["slurm"] } else { value }));
            vec![Change::new(effect(old, new), within(&format!("{before} → {after}")))]
        }
    }
}

/// Items that make way for others are replaced, since no cut adds an item.
fn as_replacement(mut changes: Vec<Change>) -> Vec<Change> {
    if changes.iter().any(|change| change.effect == Effect::Adds) {
        for change in changes.iter_mut().filter(|change| change.effect == Effect::Removes) {
            change.effect = Effect::Alters;
        }
    }
    changes
}

fn effect(old: &Value, new: &Value) -> Effect {
    let length = |value: &Value| value.as_array().map(Vec::len);
    let is_lifted = shown(new).eq_ignore_ascii_case("unlimited");
    // A node without GPUs has `gpus: 0`.
    let is_emptied = new.as_u64() == Some(0) || length(new) < length(old);
    match old {
        Value::Null => Effect::Adds,
        _ if new.is_null() || is_lifted || is_emptied => Effect::Removes,
        _ => Effect::Alters,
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

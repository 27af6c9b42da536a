//! From a fact that Slurm's rules cite to its place in the YAML.

use base::source::Span;
use serde::Serialize;
use slurm::{Fact, NodeFact};

use super::cluster::ClusterData;
use super::origin::index;
use crate::schema::Resources;

pub(super) fn span_of(cluster: &ClusterData, fact: &Fact) -> Option<Span> {
    let at = |start: &[&str], rest: Vec<String>| {
        cluster.span_at(&start.iter().copied().chain(rest.iter().map(String::as_str)).collect::<Vec<_>>())
    };
    // A collection or an entry is cited as the scheduler has it, rather than where a description was added.
    let listed = |path: &[&str]| cluster.origin.only(true).at(path).span().or_else(|| cluster.span_at(path));
    match fact {
        Fact::Version => cluster.span_at(&["scheduler_version"]),
        Fact::Setting(setting) => at(&["settings"], keys(setting)),
        Fact::Nodes(group, fact) => {
            let origin = &cluster.groups.get(*group)?.origin;
            let keys: &[&str] = match fact {
                NodeFact::Hosts => &["hosts", "count"],
                NodeFact::Cpus => &["cpus", "cores_per_socket", "sockets"],
                NodeFact::Memory => &["memory"],
                NodeFact::TmpDisk => &["tmp_disk"],
                NodeFact::Features => &["features"],
                NodeFact::Gres => &["gpus", "gres"],
                NodeFact::GpuShares => &["gres_per_gpu", "gres"],
            };
            keys.iter().find_map(|key| origin.at(&[key]).span()).or_else(|| origin.span())
        }
        Fact::NodeList => listed(&["nodes"]),
        Fact::Partitions => listed(&["partitions"]),
        Fact::Partition(name, fact) => at(&["partitions", name], keys(fact)),
        Fact::QosList => listed(&["qos"]),
        Fact::Qos(name, limit) => at(&["qos", name], keys(limit)),
        Fact::Accounts => listed(&["accounts"]),
        Fact::Account(name, fact) => at(&["accounts", name], keys(fact)),
        Fact::ReaderAccounts(name) => cluster.span_at(&["readers", name, "accounts"]),
        Fact::Reader(name, fact) => at(&["readers", name], keys(fact)),
        Fact::Association(name, position, fact) => at(&["readers", name, "accounts", &index(*position)], keys(fact)),
        Fact::Licenses => listed(&["licenses"]),
        Fact::License(name) => cluster.span_at(&["licenses", name]),
        Fact::Filter(line) => cluster.filter_span(*line),
        Fact::SiteRule(position, fact) => at(&["site", "rules", &index(*position)], keys(fact)),
    }
}

/// The keys of a fact whose variant is named after its key: `PerJob("cpu")` is `per_job.cpus`.
fn keys(fact: &impl Serialize) -> Vec<String> {
    let mut fact = serde_json::to_value(fact).unwrap_or_default();
    // These two only wrap keys that stand beside the others in the YAML.
    while let Some(inner) = fact.get("shares").or(fact.get("limit")) {
        fact = inner.clone();
    }
    match fact.as_object().and_then(|variant| variant.iter().next()) {
        Some((variant, resource)) => {
            let path = Resources::path(resource.as_str().unwrap_or_default()).into_iter().map(str::to_owned);
            std::iter::once(variant.clone()).chain(path).collect()
        }
        None => fact.as_str().map(str::to_owned).into_iter().collect(),
    }
}

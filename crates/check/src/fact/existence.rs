//! Whether the partitions, QOS, hosts and modules that a passage names exist.

use base::source::Span;
use base::suggest;
use data::ClusterData;
use data::schema::entries;
use slurm::HostList;

use super::lexicon::stem;
use super::read::{Named, Naming};

/// What is wrong with a name.
#[derive(Debug)]
pub(super) struct Absence {
    pub(super) message: String,
    pub(super) help: Option<String>,
    pub(super) related: Option<(Span, &'static str)>,
}

/// The answer of the clusters that a name may be of. It is right if any has it, and `None` if none says.
pub(super) fn look_up(naming: &Naming, clusters: &[&ClusterData]) -> Option<Result<(), Absence>> {
    let lacks = |cluster: &ClusterData| match clusters {
        [_] => format!("{} has no", cluster.title()),
        _ => "no cluster has the".to_owned(),
    };
    clusters.iter().filter_map(|cluster| in_cluster(naming, cluster, &lacks(cluster))).min_by_key(Result::is_err)
}

/// `lacks` starts the message.
fn in_cluster(naming: &Naming, cluster: &ClusterData, lacks: &str) -> Option<Result<(), Absence>> {
    match naming.what {
        Named::Partition | Named::Queue | Named::Qos => partition_or_qos(naming, cluster, lacks),
        Named::Hosts => hosts(naming.text, cluster, lacks),
        Named::Module | Named::DefaultModule => module(naming, cluster, lacks),
    }
}

fn partition_or_qos(naming: &Naming, cluster: &ClusterData, lacks: &str) -> Option<Result<(), Absence>> {
    let partitions = Vec::from_iter(entries(&cluster.facts.partitions).map(|(name, _)| name.as_str()));
    let qos = Vec::from_iter(entries(&cluster.facts.qos).map(|(name, _)| name.as_str()));
    let holds = |names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(naming.text));
    if (naming.what != Named::Qos && holds(&partitions)) || (naming.what != Named::Partition && holds(&qos)) {
        return Some(Ok(()));
    }
    let shown = cluster.published();
    let (noun, key, all, shown) = match naming.what {
        Named::Partition | Named::Queue => (
            "partition",
            "partitions",
            partitions,
            Vec::from_iter(entries(&shown.partitions).map(|(name, _)| name.as_str())),
        ),
        _ => ("QOS", "qos", qos, Vec::from_iter(entries(&shown.qos).map(|(name, _)| name.as_str()))),
    };
    (!all.is_empty()).then(|| {
        Err(Absence {
            message: format!("{lacks} {noun} `{}`", naming.text),
            help: suggest::hint(naming.text, shown),
            related: cluster.span_at(&[key]).map(|span| (span, "they are listed here")),
        })
    })
}

fn hosts(text: &str, cluster: &ClusterData, lacks: &str) -> Option<Result<(), Absence>> {
    let typed: HostList = text.parse().ok()?;
    let lists = cluster.groups.iter().map(|group| group.hosts.as_ref());
    let alike = |hosts: &&HostList| hosts.iter().next().is_some_and(|first| stem(&first) == stem(text));
    let missing = lists.clone().flatten().fold(typed, |missing, hosts| missing.difference(hosts));
    if missing.is_empty() {
        return Some(Ok(()));
    }
    // Nodes that are only counted may have any names.
    let known: HostList = lists.collect::<Option<Vec<_>>>()?.into_iter().filter(alike).collect();
    let group = cluster.groups.iter().find(|group| group.hosts.as_ref().is_some_and(|hosts| alike(&hosts)))?;
    Some(Err(Absence {
        message: format!("{lacks} {} `{missing}`", if missing.len() == 1 { "host" } else { "hosts" }),
        help: Some(format!("its hosts of that name are `{known}`")),
        related: cluster.span_in(group, "hosts").map(|span| (span, "some are listed here")),
    }))
}

fn module(naming: &Naming, cluster: &ClusterData, lacks: &str) -> Option<Result<(), Absence>> {
    let installed = cluster.installed_modules();
    let wanted = installed.resolve(naming.text);
    let (module, name) = (wanted.module?, wanted.name);
    if wanted.is_wrong_version() {
        let versions = Vec::from_iter(module.versions.iter().flatten().map(|(version, _)| version.as_str()));
        return (!installed.lacks_versions_of(name)).then(|| {
            Err(Absence {
                message: format!("{lacks} module `{}`", naming.text),
                help: suggest::choices(&versions),
                related: cluster
                    .span_at(&["modules", name, "versions"])
                    .map(|span| (span, "its versions are listed here")),
            })
        });
    }
    if naming.what == Named::Module {
        return Some(Ok(()));
    }
    let default = module.default.as_deref()?;
    Some(if wanted.takes(Some(default)) {
        Ok(())
    } else {
        Err(Absence {
            message: format!("the default is `{name}/{default}`, not `{}`", naming.text),
            help: Some(format!("write `{name}/{default}`")),
            related: cluster.span_at(&["modules", name, "default"]).map(|span| (span, "it is stated here")),
        })
    })
}

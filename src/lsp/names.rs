//! The things of a cluster that scripts and directives name.

use base::source::Span;
use data::ClusterData;
use data::schema::entries;
use slurm::OptionName;

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Cluster,
    Partition,
    Qos,
    Account,
    Feature,
    GpuType,
    /// `gpu`, or `gpu:TYPE`.
    Gres,
    Module,
}

/// One of them.
pub(super) struct Named {
    pub(super) name: String,
    /// A few words on it, which may be none.
    pub(super) about: String,
    /// Where the database has it.
    pub(super) span: Option<Span>,
}

impl Kind {
    pub(super) fn of_argument(name: &str) -> Option<Self> {
        Some(match name {
            "cluster" => Self::Cluster,
            "partition" => Self::Partition,
            "qos" => Self::Qos,
            "account" => Self::Account,
            "constraint" | "feature" => Self::Feature,
            "gpu" => Self::GpuType,
            "module" | "modules" => Self::Module,
            _ => return None,
        })
    }

    /// What comes next in an option's value, of which this much is `typed`.
    pub(super) fn of_option(option: OptionName, typed: &str) -> Option<Self> {
        use OptionName::*;
        let fields = typed.rsplit(',').next().unwrap_or(typed).split(':').count();
        Some(match (option, fields) {
            (Clusters, _) => Self::Cluster,
            (Partition, _) => Self::Partition,
            (Qos, _) => Self::Qos,
            (Account, _) => Self::Account,
            (Constraint | Prefer, _) => Self::Feature,
            (Gres, 1) => Self::Gres,
            (Gres, 2) | (Gpus | GpusPerNode | GpusPerSocket | GpusPerTask, 1) => Self::GpuType,
            _ => return None,
        })
    }

    /// Those that the guide may show. A name may come more than once.
    pub(super) fn in_cluster(self, cluster: &ClusterData) -> Vec<Named> {
        let shown = cluster.published();
        let entry =
            |keys: &[&str], name: &str, about: String| Named { name: name.into(), about, span: cluster.span_at(keys) };
        let gpu_types = |lead: &str| {
            let of_group = |group: &data::Group| {
                let span = cluster.span_in(group, "gpus");
                let typed = group.gpus.iter().filter_map(|gpu| Some((gpu.kind.as_ref()?, &gpu.title)));
                Vec::from_iter(typed.map(|(kind, about)| Named {
                    name: format!("{lead}{kind}"),
                    about: about.clone(),
                    span: span.clone(),
                }))
            };
            cluster.visible_groups().flat_map(of_group).collect()
        };
        match self {
            Self::Cluster => vec![entry(&["title"], &cluster.name, cluster.title().into())],
            Self::Partition => Vec::from_iter(entries(&shown.partitions).map(|(name, partition)| {
                let time = cluster.limits_in(name).max_time.map(|time| format!("Time limit: {time}"));
                entry(
                    &["partitions", name],
                    name,
                    Vec::from_iter(partition.description.clone().into_iter().chain(time)).join(". "),
                )
            })),
            Self::Qos => Vec::from_iter(
                entries(&shown.qos)
                    .map(|(name, qos)| entry(&["qos", name], name, qos.description.clone().unwrap_or_default())),
            ),
            Self::Account => Vec::from_iter(
                entries(&shown.accounts).map(|(name, _)| entry(&["accounts", name], name, String::new())),
            ),
            Self::Feature => Vec::from_iter(cluster.visible_groups().flat_map(|group| {
                let span = cluster.span_in(group, "features");
                group.features().iter().map(move |name| Named {
                    name: name.clone(),
                    about: String::new(),
                    span: span.clone(),
                })
            })),
            Self::GpuType => gpu_types(""),
            Self::Gres => gpu_types("gpu:"),
            Self::Module => Vec::from_iter(entries(&shown.modules).flat_map(|(name, module)| {
                let about =
                    module.default.as_ref().map(|version| format!("The default is {version}")).unwrap_or_default();
                let versions = entries(&module.versions).map(move |(version, _)| {
                    entry(&["modules", name, "versions", version], &format!("{name}/{version}"), String::new())
                });
                std::iter::once(entry(&["modules", name], name, about)).chain(versions)
            })),
        }
    }
}

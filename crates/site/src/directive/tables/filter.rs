//! The arguments that pick nodes and GPUs, which mean the same in every table.

use base::diagnostic::Diagnostic;
use data::schema::{Ownership, names_in};
use data::{ClusterData, Gpu, GpuSet, Group};
use indexmap::IndexSet;
use slurm::Size;
use template::Call;

use super::names;

pub(crate) struct Filter<'a> {
    pub(super) cluster: &'a ClusterData,
    pub(crate) partitions: Option<Vec<&'a str>>,
    gpus: Option<Vec<&'a str>>,
    features: Option<Vec<&'a str>>,
    ownership: Option<Vec<&'static str>>,
    has_gpus: Option<bool>,
    mig: Option<bool>,
    min_memory: Option<Size>,
}

/// What a GPU may be called: its GRES type, its model and the model's family.
fn gpu_names(gpu: &Gpu) -> impl Iterator<Item = &str> {
    let whole_card = [&gpu.model_name, &gpu.model.family].into_iter().filter(|_| gpu.mig.is_none());
    std::iter::once(&gpu.kind).chain(whole_card).filter_map(Option::as_deref)
}

/// The names of the partitions that the site may show.
pub(crate) fn partition_names(cluster: &ClusterData) -> IndexSet<&str> {
    match &cluster.published().partitions {
        Some(_) => names_in(&cluster.published().partitions).collect(),
        None => cluster.visible_partitions(cluster.visible_groups()).into_iter().collect(),
    }
}

impl<'a> Filter<'a> {
    pub(crate) fn new(call: &Call, cluster: &'a ClusterData) -> Result<Self, Diagnostic> {
        let given = |argument: &str, noun: &str, known: &dyn Fn() -> IndexSet<&'a str>| match call.value(argument) {
            Some(_) => names(call, argument, noun, &known()),
            None => Ok(None),
        };
        let size = |text: String| {
            text.parse().map_err(|error: slurm::ParseError| call.bad_argument("min_memory", error.to_string()))
        };
        if let Some(number) = call.value("min_memory").and_then(|value| value.as_u64()) {
            return Err(call
                .bad_argument("min_memory", "`min_memory` needs a unit")
                .help(format!("write `\"{number}G\"`")));
        }
        if let Some(name) =
            call.texts("partition")?.into_iter().flatten().find(|name| cluster.facts.hides_partition(name))
        {
            return Err(
                call.bad_argument("partition", format!("the partition `{name}` is hidden, so no page may show it"))
            );
        }
        let groups = || cluster.visible_groups();
        Ok(Self {
            cluster,
            partitions: given("partition", "partition", &|| partition_names(cluster))?,
            gpus: given("gpu", "GPU", &|| groups().flat_map(|group| &group.gpus).flat_map(gpu_names).collect())?,
            features: given("feature", "feature", &|| {
                groups().flat_map(Group::features).map(String::as_str).collect()
            })?,
            ownership: names(call, "ownership", "ownership", &["public", "private"].into())?,
            has_gpus: call.flag("gpus")?,
            mig: call.flag("mig")?,
            min_memory: call.text("min_memory")?.map(size).transpose()?,
        })
    }

    /// The visible groups that pass.
    pub(super) fn groups(&self) -> impl Iterator<Item = &'a Group> {
        self.cluster.visible_groups().filter(|group| {
            self.partitions.as_ref().is_none_or(|names| names.iter().any(|name| group.is_in(name)))
                && self.features.iter().flatten().all(|name| group.features().iter().any(|own| own == name))
                && self.allows_ownership(group.hardware.ownership == Some(Ownership::Private))
                && self.passes([*group])
        })
    }

    pub(super) fn allows_ownership(&self, is_private: bool) -> bool {
        self.ownership.as_ref().is_none_or(|wanted| wanted.contains(if is_private { &"private" } else { &"public" }))
    }

    /// Whether these groups, taken together, have the GPUs that are asked for.
    pub(super) fn passes(&self, groups: impl IntoIterator<Item = &'a Group> + Clone) -> bool {
        let gpus = || GpuSet::all_in(groups.clone());
        self.has_gpus.is_none_or(|wanted| wanted == gpus().next().is_some())
            && (self.gpus.is_none() || gpus().any(|(_, gpu)| self.wants(gpu)))
    }

    /// The GPUs that pass, each with its group.
    pub(crate) fn gpus(&self) -> impl Iterator<Item = (&'a Group, &'a Gpu)> {
        GpuSet::all_in(self.groups()).filter(|(_, gpu)| self.wants(gpu))
    }

    fn wants(&self, gpu: &Gpu) -> bool {
        self.gpus.as_ref().is_none_or(|wanted| gpu_names(gpu).any(|name| wanted.contains(&name)))
            && self.mig.is_none_or(|wanted| wanted == gpu.mig.is_some())
            && self.min_memory.is_none_or(|least| gpu.model.memory.is_some_and(|memory| memory >= least))
    }
}

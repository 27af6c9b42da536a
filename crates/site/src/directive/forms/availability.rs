//! `availability()`: what is installed, and how the reader's browser may add what is free.

use base::diagnostic::Diagnostic;
use data::{GpuSet, UNTYPED};
use indexmap::IndexSet;
use serde_json::{Value, json};
use template::Call;

use super::kinds::shared_title;
use super::{form, slurm_cluster, snapshot};
use crate::directive::tables::{Filter, partition_names};
use crate::directive::{Block, Directive, Scope};

pub(crate) static AVAILABILITY: Directive =
    Directive { name: "availability", parameters: &["cluster", "partition", "gpu"], run };

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = slurm_cluster(call, scope)?;
    let filter = Filter::new(call, cluster)?;
    let is_shown = |name: &&str| filter.partitions.as_ref().is_none_or(|wanted| wanted.contains(name));
    // A snapshot counts by GRES type, so a filter that picks one variant picks them all.
    let picked: IndexSet<_> = filter.gpus().map(|(_, gpu)| &gpu.kind).collect();
    let groups = cluster
        .visible_groups()
        .filter(|group| filter.partitions.is_none() || group.partitions.iter().any(|name| is_shown(&name.as_str())));
    let mut types =
        GpuSet::by(GpuSet::all_in(groups).filter(|(_, gpu)| picked.contains(&gpu.kind)), |_, gpu| &gpu.kind);
    types.sort_by_cached_key(|_, set| {
        let gpu = set.gpu();
        (gpu.mig.is_some(), std::cmp::Reverse((gpu.model.compute_capability.clone(), gpu.model.memory)))
    });
    let row = |(kind, set): (&Option<String>, GpuSet)| {
        let partitions: Vec<_> = cluster.visible_partitions(set.groups()).into_iter().filter(is_shown).collect();
        let kind = kind.as_deref().unwrap_or(UNTYPED);
        json!({"type": kind, "title": shared_title(&set), "partitions": partitions, "count": set.count()})
    };
    let rows: Vec<Value> = types.into_iter().map(row).collect();
    let partitions: Vec<_> = partition_names(cluster).into_iter().filter(is_shown).collect();
    let knows_partitions = cluster.facts.partitions.is_some() || !partitions.is_empty();
    let selection = json!({
        "titles": Vec::from_iter(rows.iter().map(|row| [&row["type"], &row["title"]])),
        "onlyTitled": call.value("gpu").is_some(),
        "partitions": knows_partitions.then_some(&partitions),
        "hasTotals": filter.partitions.is_none(),
    });
    let view = json!({
        "rows": rows,
        "is_live": scope.config.status.is_live(),
        "snapshot": snapshot(cluster, scope),
        "selection": selection.to_string(),
    });
    Ok(Block::Form(form(AVAILABILITY.name, cluster, "GPUs that are free now on", view)))
}

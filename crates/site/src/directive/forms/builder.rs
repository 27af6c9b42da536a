//! `job_builder()`: the form's choices, and a script for readers who cannot use the form.

use base::diagnostic::Diagnostic;
use data::{ClusterData, GpuSet, Group};
use indexmap::IndexMap;
use serde_json::{Value, json};
use slurm::{Amount, Command, Submission, Wish};
use template::Call;

use super::kinds::{id, kinds, shared_title};
use super::{form, readers, slurm_cluster, snapshot, with_facts};
use crate::directive::{Block, Directive, Scope};

pub(crate) static JOB_BUILDER: Directive = Directive { name: "job_builder", parameters: &["cluster"], run };

fn run(call: &Call, scope: &Scope) -> Result<Block, Diagnostic> {
    let cluster = slurm_cluster(call, scope)?;
    let is_without_gpus = |group: &Group| group.hardware.gpus.is_some() && group.gpus.is_empty();
    let has_none = cluster.visible_groups().next().is_some() && cluster.visible_groups().all(is_without_gpus);
    let gpus = u64::from(!has_none);
    let published = cluster.published_slurm();
    let view = json!({
        "gpus": gpus,
        "types": types(cluster),
        "knows_memory": GpuSet::all_in(cluster.visible_groups()).any(|(_, gpu)| gpu.model.memory.is_some()),
        "readers": readers(cluster),
        "snapshot": snapshot(cluster, scope),
        "skips_filter": published.site.skips_filter,
        "example": example(cluster, published, gpus),
    });
    Ok(Block::Form(with_facts(form(JOB_BUILDER.name, cluster, "Job script builder for", view))))
}

/// Each kind of GPU, after a choice of any of them where one GRES type covers several.
fn types(cluster: &ClusterData) -> Vec<Value> {
    let kinds = kinds(cluster);
    let mut labels = IndexMap::new();
    for (kind, all) in GpuSet::by(kinds.values().map(|set| set.0[0]), |_, gpu| &gpu.kind) {
        if let Some(kind) = kind.as_ref().filter(|_| all.0.len() > 1) {
            labels.insert(kind.clone(), format!("Any {}", shared_title(&all)));
        }
        labels.extend(all.0.iter().map(|(_, gpu)| (id(gpu), gpu.label())));
    }
    labels.into_iter().map(|(id, label)| json!({"id": id, "label": label})).collect()
}

/// A script for the most open partition. It passes the submit filter, whether or not the form can run that.
fn example(cluster: &ClusterData, mut published: slurm::Cluster, gpus: u64) -> Option<String> {
    published.site.filter.clone_from(&cluster.slurm.site.filter);
    let partitions = published.partitions_for(gpus > 0).into_iter().map(|(partition, _)| Some(partition.name.clone()));
    let wish = |partition| Wish { partition, gpus: Some(Amount::Exactly(gpus)), ..Wish::default() };
    let plan = partitions.chain([None]).find_map(|partition| slurm::plan(&published, None, &wish(partition)).ok())?;
    let job = &plan.job;
    let caveat = published.terms(job.partition.as_deref(), job.qos.as_deref()).caveat();
    let note = caveat.map(|caveat| format!("# This {caveat}.")).unwrap_or_default();
    Some(Submission { command: Command::Sbatch, options: &plan.options, run: &note }.to_string())
}

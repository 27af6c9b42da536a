//! The hand-written file that a first import starts: all comments, so that nothing in it is a guess.

use std::collections::BTreeSet;
use std::fmt::Write;

use data::catalogue;
use data::schema::{ClusterFile, GpuModel, NodeGroup, entries, items};

pub(super) fn text(cluster: &str, facts: &ClusterFile) -> String {
    let mut text = format!(
        "# What Slurm does not know about {cluster}. No import changes this file.\n\
         # It is laid over {cluster}.slurm.yaml. Take the `# ` from the lines that you want.\n\n\
         # title: {cluster}\n"
    );
    let groups = || entries(&facts.nodes).map(|(_, group)| group);
    let types: BTreeSet<&str> = groups().flat_map(gpu_types).flatten().collect();
    if !types.is_empty() {
        text.push_str("\n# gpus:  # The catalogue's model for each GRES type. Check each with `nvidia-smi -L`.\n");
    }
    for kind in types {
        let with_kind = groups().filter(|group| gpu_types(group).any(|own| own == Some(kind)));
        _ = writeln!(text, "#   {}: {}", scalar(kind), choice(models(Some(kind), with_kind)));
    }
    let untyped: Vec<&NodeGroup> = groups().filter(|group| gpu_types(group).any(|kind| kind.is_none())).collect();
    if !untyped.is_empty() {
        text.push_str("\n# node_facts:  # The GPUs of these nodes have no GRES type.\n");
    }
    for group in untyped {
        let hosts = scalar(&group.hosts.clone().unwrap_or_default().to_string());
        _ = writeln!(text, "#   - select: {{hosts: {hosts}}}\n#     gpu_model: {}", choice(models(None, [group])));
    }
    if let Some((name, _)) = entries(&facts.partitions).find(|(_, partition)| partition.hidden.is_none()) {
        _ = writeln!(text, "\n# partitions:\n#   {}:\n#     description: What it is for.", scalar(name));
    }
    text
}

fn gpu_types(group: &NodeGroup) -> impl Iterator<Item = Option<&str>> {
    group.hardware.gpus.iter().flat_map(|gpus| &gpus.0).map(|gpus| gpus.kind.as_deref())
}

/// The models that a GRES type suggests, or else those that the nodes' features do.
fn models<'a>(kind: Option<&str>, groups: impl IntoIterator<Item = &'a NodeGroup>) -> Vec<&'static str> {
    let by_name = |kind| match catalogue::split_mig(kind) {
        Some(("", profile)) => {
            let profile = catalogue::mig_instance(profile);
            let can_be_sliced =
                |model: &GpuModel| model.mig.as_ref().is_some_and(|profiles| profiles.contains_key(profile));
            catalogue::models().filter(|(_, model)| can_be_sliced(model)).map(|(id, _)| id).collect()
        }
        _ => catalogue::suggest(kind),
    };
    kind.map(by_name).filter(|models| !models.is_empty()).unwrap_or_else(|| {
        let features: BTreeSet<&String> =
            groups.into_iter().flat_map(|group| items(&group.hardware.features)).collect();
        features
            .into_iter()
            .flat_map(|feature| catalogue::suggest(feature))
            .collect::<BTreeSet<_>>()
            .into_iter()
            .collect()
    })
}

fn choice(models: Vec<&str>) -> String {
    match models.as_slice() {
        [] => " # The catalogue has no suggestion.".into(),
        [only] => (*only).into(),
        several => format!(" # One of: {}", several.join(", ")),
    }
}

/// A name as YAML, on one line.
fn scalar(name: &str) -> String {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c));
    if is_plain { name.to_owned() } else { serde_json::Value::from(name).to_string() }
}

//! The file from which the browser's forms know a cluster.

use data::catalogue::cuda;
use data::schema::{self, entries};
use data::{ClusterData, Group};
use indexmap::IndexSet;
use markdown::Cell;
use rustc_hash::FxHashMap;
use serde_json::json;
use shell::modules::Listing;
use slurm::published::{Approval, Facts, Gpu, Offer, Place};

use super::kinds::{id, key, kinds};
use crate::directive::tables::{Selection, partition_names};

/// A cluster's published facts, as JSON.
pub fn facts(cluster: &ClusterData) -> Vec<u8> {
    let kinds = kinds(cluster);
    let kinds_in = |group: &Group| Vec::from_iter(group.gpus.iter().filter_map(|gpu| kinds.get_index_of(&key(gpu))));
    let node_gpus: Vec<Vec<usize>> = cluster.visible_groups().map(kinds_in).collect();
    let mut members = FxHashMap::<Option<&str>, Vec<usize>>::default();
    for (index, group) in cluster.visible_groups().enumerate() {
        let places = group.partitions.iter().map(|name| Some(name.as_str())).chain([None]);
        places.for_each(|place| members.entry(place).or_default().push(index));
    }

    let place = |partition: Option<&str>| {
        let groups = members.get(&partition).map_or(&[][..], Vec::as_slice);
        let mut offered: IndexSet<usize> = groups.iter().flat_map(|group| &node_gpus[*group]).copied().collect();
        offered.sort();
        let offer = |gpu: usize| {
            let Selection { constraint, excluded, .. } = Selection::new(cluster, &kinds[gpu], partition.as_slice());
            Offer { gpu, constraint, exclude: excluded }
        };
        let stated = partition.and_then(|name| cluster.published().partition(name));
        Place {
            partition: partition.map(Into::into),
            description: stated.and_then(|stated| stated.description.as_ref()).map(plain),
            approval: stated.and_then(|stated| approval(&stated.approval)),
            groups: groups.to_vec(),
            offers: offered.into_iter().map(offer).collect(),
        }
    };
    let names = partition_names(cluster);
    let is_unpartitioned = names.is_empty() && cluster.facts.partitions.is_none();
    let places = names.into_iter().map(Some).chain(is_unpartitioned.then_some(None));
    let places = places.map(place).collect();
    let gpus = kinds.values().map(|set| set.gpu()).map(|gpu| Gpu {
        id: id(gpu),
        label: gpu.label(),
        kind: gpu.kind.clone(),
        memory: gpu.model.memory,
        is_slice: gpu.mig.is_some(),
    });
    let qos =
        entries(&cluster.published().qos).filter_map(|(name, qos)| Some((name.clone(), approval(&qos.approval)?)));
    let modules = cluster.published_listing();
    let cuda_misfits = cuda_misfits(cluster, &modules, &|gpu| kinds.get_index_of(&key(gpu)));
    let mut facts = json!(Facts {
        names: cluster.names().map(Into::into).collect(),
        qos_approvals: qos.collect(),
        cluster: cluster.published_slurm(),
        gpus: gpus.collect(),
        node_gpus,
        places,
        modules: (),
        cuda_misfits,
    });
    // Most facts are unknown, and one that is left out is read as unknown.
    base::json::prune(&mut facts, |_| false);
    facts["modules"] = json!(modules);
    facts.to_string().into_bytes()
}

/// Each CUDA release of the modules that fails on some GPUs, with those.
fn cuda_misfits<'a>(
    cluster: &'a ClusterData,
    modules: &Listing,
    index_of: &dyn Fn(&'a data::Gpu) -> Option<usize>,
) -> Vec<(String, Vec<(usize, usize)>)> {
    let files = modules.installed().list.into_iter().flatten().flat_map(|(_, module)| {
        module.versions.iter().flatten().map(|(_, version)| &version.file).chain([&module.file])
    });
    let releases: IndexSet<&String> = files.filter_map(|file| file.cuda.as_ref()).collect();
    let misfits = releases.into_iter().filter_map(|text| {
        let release = text.parse().ok()?;
        let cards = cluster
            .visible_groups()
            .enumerate()
            .flat_map(|(at, group)| group.gpus.iter().map(move |gpu| (at, group, gpu)));
        let failing = cards.filter(|(_, group, gpu)| {
            cuda::support(&release, &gpu.model, group.hardware.driver.as_ref())
                .is_some_and(|support| support.is_refusal())
        });
        let failing = Vec::from_iter(failing.filter_map(|(at, _, gpu)| Some((at, index_of(gpu)?))));
        (!failing.is_empty()).then(|| (text.clone(), failing))
    });
    misfits.collect()
}

fn approval(approval: &schema::Approval) -> Option<Approval> {
    let note = approval.approval_note.as_ref().map(plain).unwrap_or_default();
    approval.is_needed()?.then(|| Approval { note, url: approval.approval_url.as_ref().map(|url| url.as_str().into()) })
}

/// A description without its Markdown, since the forms show only text.
fn plain(description: &String) -> String {
    let lines = Cell::described([description], || None).lines;
    Vec::from_iter(lines.iter().map(|line| String::from_iter(line.iter().map(|part| part.text.as_str())))).join(" ")
}

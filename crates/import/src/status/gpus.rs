//! How many of a node's GPUs jobs hold, whole or in shares.

use anyhow::{Context, Result};
use data::UNTYPED;
use slurm::{Gres, HostList, Tres};

use crate::scheduler::record::Record;
use crate::scheduler::resources;

/// The resources that are shares of a GPU. A GPU of which a share is given out cannot be had whole.
const SHARES: [&str; 2] = ["shard", "mps"];

/// A node's GPUs.
pub(super) struct GpuUse {
    pub(super) count: u64,
    /// How many may be busy.
    pub(super) busy: u64,
    /// Each type, how many the node has, and how many of them may be busy.
    pub(super) types: Vec<(String, u64, u64)>,
    /// Whether `AccountingStorageTRES` has them, so that jobs' records show them.
    pub(super) are_tracked: bool,
}

impl GpuUse {
    pub(super) fn of(node: &Record, is_in_use: bool) -> Result<Self> {
        let has = resources(node, "Gres")?;
        let gpus: Vec<&Gres> = has.iter().filter(|gres| gres.is_gpu()).collect();
        let count = total(gpus.iter().copied());
        let listed = node.read("GresUsed", devices_in_use)?.unwrap_or_default();
        let allocated: Tres = node.parse("AllocTRES")?.unwrap_or_default();
        let configured: Tres = node.parse("CfgTRES")?.unwrap_or_default();

        // The most GPUs, of one type or of any, that jobs may hold as the resource `name`.
        let held = |name: &str, kind: Option<&str>| {
            let of_name = || listed.iter().filter(|gres| gres.name == name);
            let is_listed = of_name().next().is_some();
            let in_list = total(of_name().filter(|gres| kind.is_none() || gres.kind.as_deref() == kind));
            let tres = kind.map_or_else(|| format!("gres/{name}"), |kind| format!("gres/{name}:{kind}"));
            let is_tracked =
                [&configured, &allocated].iter().any(|amounts| amounts.0.keys().any(|own| is_of(own, name)));
            match allocated.get(&tres).unwrap_or(0) {
                _ if is_listed && name != "gpu" => in_list,
                // Each share may lie on a GPU of its own.
                accounted if is_listed || is_tracked || kind.is_some() => accounted.max(in_list),
                _ if is_in_use && has.iter().any(|gres| gres.name == name) => count,
                _ => 0,
            }
        };
        let shared = |kind| SHARES.iter().map(|name| held(name, kind)).fold(0, u64::saturating_add);
        let of_type = |gres: &Gres, held: &dyn Fn(&str) -> u64| gres.kind.as_deref().map_or(0, held).min(gres.count);
        let whole_by_type: Vec<u64> = gpus.iter().map(|gres| of_type(gres, &|kind| held("gpu", Some(kind)))).collect();
        let whole = held("gpu", None).max(whole_by_type.iter().copied().fold(0, u64::saturating_add));
        let by_type: Vec<u64> = std::iter::zip(&gpus, whole_by_type)
            .map(|(gres, whole)| {
                let shared = gres.kind.as_deref().map_or(0, |kind| shared(Some(kind)));
                whole.saturating_add(shared).min(gres.count)
            })
            .collect();
        let of_known_type = by_type.iter().copied().fold(0, u64::saturating_add);
        let busy = whole.saturating_add(shared(None)).max(of_known_type).min(count);
        // What is busy and of no stated type may be of any, and so is free in none.
        let types = std::iter::zip(gpus, by_type).map(|(gres, own)| {
            let kind = gres.kind.clone().unwrap_or_else(|| UNTYPED.into());
            (kind, gres.count, own.saturating_add(busy - of_known_type).min(gres.count))
        });
        let are_tracked = configured.0.keys().any(|tres| is_of(tres, "gpu"));
        Ok(Self { count, busy, types: types.collect(), are_tracked })
    }
}

/// Whether a TRES such as `gres/gpu:a100` is of the generic resource `name`.
fn is_of(tres: &str, name: &str) -> bool {
    tres.strip_prefix("gres/").is_some_and(|gres| gres.split(':').next() == Some(name))
}

fn total<'a>(resources: impl Iterator<Item = &'a Gres>) -> u64 {
    resources.map(|gres| gres.count).fold(0, u64::saturating_add)
}

/// Reads `GresUsed`, with the number of GPUs that shares lie on in place of the number of shares.
fn devices_in_use(list: &str) -> Result<Vec<Gres>> {
    let mut all = Vec::new();
    for part in list.split_inclusive("),").map(|part| part.trim_end_matches(',')) {
        all.extend(Gres::parse_list(part)?);
        let note = part.strip_suffix(')').and_then(|open| open.rsplit_once('(')).map(|(_, note)| note);
        if let Some((gres, note)) = all.last_mut().filter(|gres| SHARES.contains(&gres.name.as_str())).zip(note) {
            gres.count = devices(note)?.unwrap_or(gres.count);
        }
    }
    Ok(all)
}

/// How many GPUs a note calls used. Slurm 22.05 names them, as in `IDX:0-2`. Later releases give each GPU's shares,
/// as in `5/8,0/8`, with `-/8` for one that is taken in another way, and so is counted there.
fn devices(note: &str) -> Result<Option<u64>> {
    match note.strip_prefix("IDX:") {
        Some("N/A") => Ok(None),
        Some(indices) => Ok(Some(format!("gpu[{indices}]").parse::<HostList>()?.len() as u64)),
        None => {
            let is_used = |shares: &str| Some(u64::from(!["0", "-"].contains(&shares.split_once('/')?.0)));
            let used = note.split(',').map(is_used).sum::<Option<u64>>();
            used.map(Some).with_context(|| format!("`({note})` does not say which GPUs are shared"))
        }
    }
}

//! What a job is charged at a centre's own rates.

use super::{Job, NodeShare};
use crate::{Cluster, Combine, Rates};

const MIB_PER_GIB: f64 = 1024.0;

/// The units for each hour. They are unknown where they depend on memory that is unknown, or on which GPU the job gets.
pub(super) fn hourly(rates: &Rates, job: &Job, cluster: &Cluster) -> Option<f64> {
    let total = |each: &dyn Fn(&NodeShare) -> Option<f64>| -> Option<f64> {
        job.shares.iter().map(|share| Some(share.nodes as f64 * each(share)?)).sum()
    };
    let at = |rate: Option<f64>, amount: &dyn Fn(&NodeShare) -> Option<f64>| {
        rate.map_or(Some(0.0), |rate| Some(rate * total(amount)?))
    };
    let cpus_per_core = |share: &NodeShare| share.group.map_or(1, |group| cluster.nodes[group].cpus_per_core());
    let others = [
        at(rates.core, &|share| Some(share.cpus.div_ceil(cpus_per_core(share)) as f64))?,
        at(rates.cpu, &|share| Some(share.cpus as f64))?,
        at(rates.gib, &|share| Some(share.memory?.mib()? as f64 / MIB_PER_GIB))?,
        at(rates.node, &|_| Some(1.0))?,
    ];
    let of_any_gpu = || {
        let mut possible = job.gpu_types.iter().map(|kind| rates.of_gpu(Some(kind)));
        let first = possible.next().unwrap_or_else(|| rates.of_gpu(None));
        first.filter(|_| possible.all(|rate| rate == first))
    };
    let gpus = total(&|share| {
        let rate = |kind: Option<&str>| if kind.is_some() { rates.of_gpu(kind) } else { of_any_gpu() };
        let gpus = share.gres.iter().filter(|gres| gres.is_gpu() && gres.count > 0);
        gpus.map(|gres| Some(gres.count as f64 * rate(gres.kind.as_deref())?)).sum()
    })?;
    let largest = others.into_iter().fold(0.0, f64::max);
    Some(match rates.combine {
        Combine::Sum => others.into_iter().sum::<f64>() + gpus,
        Combine::Largest => largest.max(gpus),
        Combine::GpusPlusLargest => largest + gpus,
    })
}

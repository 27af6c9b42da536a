//! The rates that readers are told: the centre's own, or else what Slurm's weights come to.

use slurm::Combine;

use super::{ClusterData, Group};
use crate::schema::{Billing, Rate, Rates, Settings};

impl ClusterData {
    /// What an hour costs in a partition that the site may show, before any QOS's `usage_factor`.
    pub fn rates_in(&self, partition: &str) -> Option<Rates> {
        let own = self.published().partition(partition)?;
        let groups = self.visible_groups().filter(|group| group.is_in(partition));
        let weighed = || Some(from_weights(own.billing.as_ref()?, self.facts.settings.as_ref(), cpus_per_core(groups)));
        own.rates.clone().or_else(weighed)
    }
}

/// How many CPUs Slurm counts in each core, if that is known and the same on every node.
fn cpus_per_core<'a>(groups: impl Iterator<Item = &'a Group>) -> Option<u32> {
    let mut each = groups.map(|Group { hardware, .. }| {
        let counted = || hardware.cpus?.checked_div(hardware.sockets?.checked_mul(hardware.cores_per_socket?)?);
        counted().or(hardware.threads_per_core).filter(|cpus| *cpus > 0)
    });
    let first = each.next()?;
    first.filter(|_| each.all(|other| other == first))
}

fn from_weights(weights: &Billing, settings: Option<&Settings>, cpus_per_core: Option<u32>) -> Rates {
    let combine = match settings.map(|own| (own.bill_largest, own.bill_gres_in_full)) {
        Some((Some(true), Some(true))) => Combine::GpusPlusLargest,
        Some((Some(true), _)) => Combine::Largest,
        _ => Combine::Sum,
    };
    // Slurm counts a GPU both under its type and as a GPU.
    let of_any = weights.gpu.unwrap_or_default();
    let of_type = |weight: f64| Rate(if combine == Combine::Largest { weight.max(of_any) } else { weight + of_any });
    let types =
        weights.gpu_types.as_ref().map(|types| types.iter().map(|(kind, weight)| (kind.clone(), of_type(*weight))));
    Rates {
        core_hour: weights.cpu.zip(cpus_per_core).map(|(weight, cpus)| Rate(weight * f64::from(cpus))),
        cpu_hour: weights.cpu.filter(|_| cpus_per_core.is_none()).map(Rate),
        gpu_hour: weights.gpu.map(Rate),
        gpu_types: types.map(Iterator::collect),
        gib_hour: weights.memory.map(Rate),
        node_hour: weights.node.map(Rate),
        combine: Some(combine),
    }
}

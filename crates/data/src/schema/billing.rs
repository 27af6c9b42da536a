//! What the centre charges: its unit, and each partition's rates. Slurm's weights are with the limits.
//!
//! `ClusterData::rates_in` gives the rates that hold in a partition, whether they are stated or follow from its weights.
//! `ClusterData::slurm` has the `tariff`, which names the unit and prices it.

use base::diagnostic::Diagnostic;
use base::yaml::{self, FromYaml, Node};
use indexmap::IndexMap;
use serde::Serialize;
use slurm::{Combine, Price};

use super::{section, words};

section! {
    /// What charges are counted in. The unit's name alone will do.
    pub struct Tariff or unit_alone {
        /// What the centre calls one unit, such as `SU` or `credit`. The default is `billing unit`.
        unit: String,
        /// What it calls several. The default adds an `s`, except to an abbreviation.
        units: String,
        /// What one unit costs.
        price: Price,
    }
}

fn unit_alone(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Tariff> {
    if node.as_str().is_some_and(|text| text.contains('=')) {
        let help = "Slurm's weights go under each partition's `billing`".to_owned();
        diagnostics.push(yaml::wrong_value(node, "the name of a unit").help(help));
        return None;
    }
    Some(Tariff { unit: String::from_yaml(node, diagnostics), ..Tariff::default() })
}

section! {
    /// The units that an hour of each resource costs. What is left out is free.
    pub struct Rates {
        /// A core, however many threads it has.
        core_hour: Rate,
        /// A CPU as Slurm counts them, which is often one thread of a core.
        cpu_hour: Rate,
        /// A GPU whose type is not under `gpu_types`.
        gpu_hour: Rate,
        /// A GPU by GRES type.
        gpu_types: IndexMap<String, Rate>,
        /// A GiB of memory.
        gib_hour: Rate,
        /// A node, however little of it a job has.
        node_hour: Rate,
        /// Whether a job pays for them all, which is the default, or for the dearest, or for its GPUs and the dearest of the rest.
        combine: Combine,
    }
}

words!(Combine);

/// A number of units for each hour. It is finite, and not negative.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Rate(pub f64);

impl FromYaml for Rate {
    fn from_yaml(node: &Node, diagnostics: &mut Vec<Diagnostic>) -> Option<Self> {
        yaml::parsed(node, "a number of units such as `0.5`", diagnostics, |text| {
            text.parse().ok().filter(|rate: &f64| rate.is_finite() && rate.is_sign_positive()).map(Self).ok_or(None)
        })
    }
}

impl From<&Tariff> for slurm::Tariff {
    fn from(Tariff { unit, units, price }: &Tariff) -> Self {
        Self { unit: unit.clone(), units: units.clone(), price: price.clone() }
    }
}

impl From<&Rates> for slurm::Rates {
    fn from(own: &Rates) -> Self {
        let [core, cpu, gpu, gib, node] =
            [own.core_hour, own.cpu_hour, own.gpu_hour, own.gib_hour, own.node_hour].map(|rate| Some(rate?.0));
        let gpu_types = own.gpu_types.iter().flatten().map(|(kind, rate)| (kind.clone(), rate.0)).collect();
        Self { core, cpu, gib, node, gpu, gpu_types, combine: own.combine.unwrap_or_default() }
    }
}

//! Which types of GPU a job may get, if it names none and has a `--constraint`. Many centres choose GPUs that way.

use rustc_hash::FxHashMap;
use slurm::{Cluster, Mode, NodeGroup, Partition, Request, Verdict, admit};

use super::layout::Members;

/// More nodes than any count in a constraint.
const PLENTY: u64 = 100_000;

/// Admission's answers so far, by constraint and by a node's features.
#[derive(Default)]
pub(super) struct Constraints<'a>(FxHashMap<String, FxHashMap<&'a [String], bool>>);

impl<'a> Constraints<'a> {
    /// A constraint that no one kind of node meets, such as `[a*1&b*1]`, rules out no type.
    pub(super) fn allows(&mut self, constraint: &str, members: &'a Members, gpu_type: &str) -> bool {
        let known = self.0.entry(constraint.to_owned()).or_default();
        let mut is_met = |has: &'a Vec<String>| *known.entry(has).or_insert_with(|| is_met_by(constraint, has));
        members.gpus[gpu_type].iter().any(&mut is_met) || !members.gpus.values().flatten().any(is_met)
    }
}

/// Whether a partition whose nodes all have just these features would run the job.
fn is_met_by(constraint: &str, features: &[String]) -> bool {
    let partition = Partition { name: "all".into(), ..Partition::default() };
    let (partitions, features) = (vec![partition.name.clone()], Some(features.to_vec()));
    let nodes = NodeGroup { count: Some(PLENTY), partitions, features, ..NodeGroup::default() };
    // Slurm refuses a feature that no node has, even as one of several alternatives.
    let named = constraint.split(['&', '|', ',', '*', '(', ')', '[', ']']).map(String::from).collect();
    let elsewhere = NodeGroup { count: Some(1), features: Some(named), ..NodeGroup::default() };
    let cluster = Cluster { nodes: vec![nodes, elsewhere], partitions: vec![partition], ..Cluster::default() };
    let script = format!("#!/bin/sh\n#SBATCH --partition=all --constraint={}\n", slurm::shell_word(constraint));
    admit(&cluster, None, &Request::from_script(&script, &cluster, Mode::default())).verdict == Verdict::Accepted
}

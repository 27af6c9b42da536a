//! Times reading and judging scripts on a cluster of 20,000 nodes in 200 groups and 100 partitions.
//!
//! `cargo bench -p gresbook-slurm`

use std::{hint::black_box, time::Instant};

use slurm::*;

fn cluster() -> Cluster {
    let group = |index: u64| NodeGroup {
        hosts: format!("r{index}n[001-100]").parse().ok(),
        partitions: vec!["p0".into(), format!("p{}", index / 2 % 99 + 1)],
        cpus: Some(32 + index % 8 * 16),
        cores_per_socket: Some(16 + index % 8 * 8),
        memory: Some(Size::from_mib(256_000 + index)),
        features: Some(vec![format!("rack{index}")]),
        gres: Some(vec![Gres::gpu(Some(["a100", "h100"][index as usize % 2]), 4)]),
        ..NodeGroup::default()
    };
    let partition =
        |index| Partition { name: format!("p{index}"), max_time: "2d".parse().ok(), ..Partition::default() };
    Cluster {
        nodes: (0..200).map(group).collect(),
        partitions: (0..100).map(partition).collect(),
        ..Cluster::default()
    }
}

/// The same, with the facts that make admission follow Slurm's own choice of nodes.
fn known() -> Cluster {
    let mut cluster = Cluster { version: Some(Version::new(25, 11)), ..cluster() };
    cluster.settings.select_type = Some(SelectType::ConsTres);
    cluster.settings.select_parameters = SelectParameters::parse("CR_Core_Memory");
    cluster
}

fn time(name: &str, work: impl Fn()) {
    let once = |_| {
        let start = Instant::now();
        work();
        start.elapsed()
    };
    let mut times: Vec<_> = (0..51).map(once).collect();
    times.sort();
    println!("{name:<44}{:>10.1?}", times[times.len() / 2]);
}

fn main() {
    for (name, cluster) in [("Any placement", cluster()), ("Slurm's own choice", known())] {
        println!("{name}");
        time_all(cluster);
    }
}

fn time_all(cluster: Cluster) {
    for (name, options, fragment) in [
        ("accepted, partition of 200 nodes", "-p p7 -N 2 --gres=gpu:h100:4 -c 8 --mem=64G -t 1-0", false),
        ("accepted, partition of 20,000 nodes", "-p p0 -n 40000 --gpus-per-task=1 -t 1-0 -x r3n[001-050]", false),
        ("rejected, with a search for a way out", "-p p7 --gres=gpu:5 -t 1-0", false),
        ("fragment, tried in every partition", "--gres=gpu:h100:2", true),
    ] {
        let script = format!("#!/bin/bash\n#SBATCH {options}\nsrun ./train\n");
        let mode = Mode { fragment, ..Mode::default() };
        time(name, || drop(black_box(admit(&cluster, None, &Request::from_script(&script, &cluster, mode)))));
    }
    let wish = Wish { partition: Some("p7".into()), gpus: Some(Amount::Exactly(2)), ..Wish::default() };
    time("plan, partition of 200 nodes", || drop(black_box(plan(&cluster, None, &wish))));
    time("limits, partition of 200 nodes", || drop(black_box(limits(&cluster, None, &wish))));
}

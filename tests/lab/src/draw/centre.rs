//! Draws a cluster like a university's: CPU and GPU nodes of a few generations, and partitions and QOS for purposes.

use fastrand::Rng;
use slurm::*;

use super::dice::{chance, maybe, pick, size, strings};

/// Each kind of GPU node: its resources, and a feature.
const GPU_NODES: [(&str, &str); 10] = [
    ("gpu:a100:4", "ampere"),
    ("gpu:a100:2", "ampere"),
    ("gpu:a100:8", "ampere"),
    ("gpu:h100:4", "hopper"),
    ("gpu:v100:2", "volta"),
    ("gpu:v100:4", "volta"),
    ("gpu:l40s:3", "ada"),
    ("gpu:t4:1", "turing"),
    ("gpu:4", "consumer"),
    ("gpu:1g.10gb:4,gpu:3g.40gb:2", "mig"),
];

/// Which groups of nodes a partition takes.
#[derive(Clone, Copy)]
enum Takes {
    Cpus,
    Gpus,
    OneWithGpus,
    Some,
}

/// Each partition's name and nodes, and the limits that its QOS may have.
const PARTITIONS: [(&str, Takes, &[&str]); 7] = [
    ("batch", Takes::Cpus, &["cpu=96", "cpu=256", "node=3"]),
    ("long", Takes::Cpus, &["cpu=64", "node=2", "mem=300G"]),
    ("gpu", Takes::Gpus, &["gres/gpu=1", "gres/gpu=2", "gres/gpu=4", "gres/gpu=8,gres/gpu:a100=4"]),
    ("gpu-large", Takes::Gpus, &["gres/gpu=8", "gres/gpu=12", "node=2", "cpu=128,gres/gpu=8"]),
    ("gpu-short", Takes::OneWithGpus, &["cpu=16,gres/gpu=2,mem=128G", "gres/gpu=2"]),
    ("debug", Takes::Some, &["cpu=32,gres/gpu=2", "node=1"]),
    ("owners", Takes::Some, &["cpu=128", "gres/gpu=6"]),
];

pub(super) fn cluster(seed: u64) -> Cluster {
    let rng = &mut Rng::with_seed(seed);
    let mut cluster = Cluster { name: "lab".into(), settings: settings(rng), ..Cluster::default() };
    let (threads, is_weighted, cpu_groups) = (pick(rng, &[1, 1, 2]), chance(rng, 40), rng.usize(2..=3));
    for index in 0..cpu_groups + rng.usize(3..=4) {
        let gpus = (index >= cpu_groups).then(|| pick(rng, &GPU_NODES));
        let weight = is_weighted.then(|| if gpus.is_some() { pick(rng, &[50, 100]) } else { pick(rng, &[1, 10]) });
        cluster.nodes.push(NodeGroup { weight, ..nodes(rng, index, threads, gpus) });
    }
    cluster.qos = job_qos(rng);
    for (name, takes, amounts) in PARTITIONS {
        let (all, one) = (cluster.nodes.len(), rng.usize(cpu_groups..cluster.nodes.len()));
        let members: Vec<usize> = match takes {
            Takes::Cpus => (0..cpu_groups).filter(|at| *at == 0 || chance(rng, 75)).collect(),
            Takes::Gpus => (cpu_groups..all).filter(|at| *at == one || chance(rng, 75)).collect(),
            Takes::OneWithGpus => vec![one],
            Takes::Some => (0..all).filter(|at| *at == one || chance(rng, 30)).collect(),
        };
        members.into_iter().for_each(|at| cluster.nodes[at].partitions.push(name.into()));
        let is_for_gpus = matches!(takes, Takes::Gpus | Takes::OneWithGpus);
        let qos = chance(rng, 65).then(|| partition_qos(rng, name, amounts, is_for_gpus));
        let partition = partition(rng, name, is_for_gpus);
        cluster.partitions.push(Partition { qos: qos.as_ref().map(|qos| qos.name.clone()), ..partition });
        cluster.qos.extend(qos);
    }
    cluster.accounts =
        ["general", "course", "group", "other"].map(|name| Account { name: name.into(), ..Account::default() }).into();
    cluster.accounts[2].limits.group = tres(rng, 40, &["cpu=200", "gres/gpu=6"]);
    cluster.readers.push(reader(rng));
    cluster
}

fn tres(rng: &mut Rng, percent: u32, choices: &[&str]) -> Tres {
    maybe(rng, percent, choices).unwrap_or_default().parse().unwrap()
}

fn hours(rng: &mut Rng, percent: u32, choices: &[u64]) -> Option<Duration> {
    maybe(rng, percent, choices).map(|hours| Duration::from_minutes(60 * hours))
}

fn settings(rng: &mut Rng) -> Settings {
    use EnforcePartLimits::{All, Any, No};
    let select = maybe(rng, 25, &["CR_CPU_Memory", "CR_Core_Memory,CR_ONE_TASK_PER_CORE"]);
    Settings {
        enforce_partition_limits: Some(pick(rng, &[All, All, Any, No])),
        enforce: Some(Enforce::parse("limits,qos")),
        select_type: Some(SelectType::ConsTres),
        select_parameters: SelectParameters::parse(select.unwrap_or("CR_Core_Memory")),
        shares: Shares { default_memory_per_cpu: size(rng, 100, &[940, 1024, 2000, 3072]), ..Shares::default() },
        max_array_size: Some(pick(rng, &[1001, 5001])),
        gres_types: Some(strings(&["gpu"])),
        tracked_tres: Some(strings(&["gres/gpu", "gres/gpu:a100", "gres/gpu:h100"])),
        ..Settings::default()
    }
}

fn nodes(rng: &mut Rng, index: usize, threads: u64, gpus: Option<(&str, &str)>) -> NodeGroup {
    let (cores, processor) = pick(
        rng,
        &[(10, "broadwell"), (14, "skylake"), (16, "skylake"), (24, "icelake"), (32, "milan"), (64, "milan")],
    );
    let threads = if chance(rng, 85) { threads } else { 1 };
    let features = [Some(processor), gpus.map(|(_, feature)| feature), maybe(rng, 50, &["ib"])];
    let prefix = if gpus.is_some() { 'g' } else { 'c' };
    NodeGroup {
        hosts: format!("{prefix}{index}[01-0{}]", rng.u32(1..=4)).parse().ok(),
        cpus: Some(2 * cores * threads),
        sockets: Some(2),
        cores_per_socket: Some(cores),
        threads_per_core: Some(threads),
        memory: size(rng, 100, &[96_000, 192_000, 256_000, 384_000, 512_000, 1_024_000]),
        reserved_cores: maybe(rng, 10, &[2, 4]),
        reserved_memory: size(rng, 15, &[4096, 8000]),
        features: Some(features.into_iter().flatten().map(Into::into).collect()),
        gres: Gres::parse_list(gpus.unwrap_or_default().0).ok(),
        ..NodeGroup::default()
    }
}

fn partition(rng: &mut Rng, name: &str, is_for_gpus: bool) -> Partition {
    let for_gpus = |percent| if is_for_gpus { percent } else { 0 };
    let mut shares = Shares {
        default_memory_per_gpu: size(rng, for_gpus(25), &[16_000, 32_000, 90_000]),
        default_cpus_per_gpu: maybe(rng, for_gpus(25), &[4, 8, 16]),
        ..Shares::default()
    };
    match rng.u32(..10) {
        0 | 1 => shares.max_memory_per_cpu = size(rng, 100, &[4000, 8192]),
        2 => shares.max_memory_per_node = size(rng, 100, &[120_000, 250_000]),
        3 if shares.default_memory_per_gpu.is_none() => shares.default_memory_per_cpu = size(rng, 100, &[1900, 4000]),
        _ => {}
    }
    let is_short = ["debug", "gpu-short"].contains(&name);
    Partition {
        name: name.into(),
        default: Some(name == "batch"),
        default_time: maybe(rng, 75, &[10, 30, 60]).map(Duration::from_minutes),
        max_time: hours(rng, 100, if is_short { &[1, 2] } else { &[8, 24, 48, 168] }),
        max_nodes: maybe(rng, 40, &[1, 2, 4]).map(Count),
        exclusive: Some(chance(rng, if is_short { 0 } else { 8 })),
        allow_accounts: (name == "owners").then(|| strings(&["group"])),
        allow_qos: (name == "gpu-large" && chance(rng, 50)).then(|| strings(&["large"])),
        deny_qos: strings(maybe(rng, 12, &["long"]).as_slice()),
        shares,
        ..Partition::default()
    }
}

fn refusing(rng: &mut Rng) -> Vec<String> {
    strings(maybe(rng, 60, &["DenyOnLimit"]).as_slice())
}

fn partition_qos(rng: &mut Rng, partition: &str, amounts: &[&str], is_for_gpus: bool) -> Qos {
    let limits = Limits {
        per_job: tres(rng, 60, amounts),
        per_user: tres(rng, 45, amounts),
        group: tres(rng, 8, amounts),
        min_per_job: tres(rng, if is_for_gpus { 50 } else { 0 }, &["gres/gpu=1"]),
        max_submit: maybe(rng, 25, &[5, 100]).map(Count),
        ..Limits::default()
    };
    Qos { name: format!("p_{partition}"), flags: refusing(rng), limits, ..Qos::default() }
}

fn job_qos(rng: &mut Rng) -> Vec<Qos> {
    let mut qos = |name: &str, times: &[u64], amounts: &[&str], flag| Qos {
        name: name.into(),
        flags: [refusing(rng), strings(maybe(rng, 50, flag).as_slice())].concat(),
        limits: Limits { max_time: hours(rng, 85, times), per_job: tres(rng, 65, amounts), ..Limits::default() },
        ..Qos::default()
    };
    vec![
        Qos { name: "normal".into(), ..Qos::default() },
        qos("express", &[1, 2], &["cpu=16,gres/gpu=2", "node=2"], &["OverPartQOS"]),
        qos("long", &[96, 336], &["node=2", "cpu=64"], &["PartitionTimeLimit"]),
        qos("large", &[12, 24], &["gres/gpu=12", "node=6"], &["OverPartQOS", "PartitionMaxNodes"]),
        Qos { name: "staff".into(), ..Qos::default() },
    ]
}

fn reader(rng: &mut Rng) -> Reader {
    let association = |account: &str, limits| Association {
        account: account.into(),
        qos: Some(strings(&["normal", "express", "long", "large"])),
        default_qos: Some("normal".into()),
        limits,
        ..Association::default()
    };
    let of_course = Limits {
        max_time: hours(rng, 70, &[4]),
        per_job: tres(rng, 70, &["gres/gpu=1", "cpu=32"]),
        ..Limits::default()
    };
    let limits = [("general", Limits::default()), ("course", of_course), ("group", Limits::default())];
    Reader {
        name: "alice".into(),
        default_account: Some("general".into()),
        associations: limits.map(|(account, limits)| association(account, limits)).into(),
        ..Reader::default()
    }
}

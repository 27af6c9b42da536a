//! Draws a small cluster that mixes unusual settings freely.

use fastrand::Rng;
use slurm::*;

use super::dice::{chance, maybe, pick, size, strings};

pub(super) fn cluster(seed: u64) -> Cluster {
    let rng = &mut Rng::with_seed(seed);
    let mut cluster = Cluster { name: "lab".into(), settings: settings(rng), ..Cluster::default() };
    cluster.nodes = (0..5).map(|index| nodes(rng, index)).collect();
    // Slurm does not start when reserved cores leave no whole socket to hand out.
    if cluster.settings.select_parameters.is_some_and(|select| select.unit == AllocationUnit::Socket) {
        cluster.nodes.iter_mut().for_each(|group| group.reserved_cores = None);
    }
    cluster.licenses = Some(vec![License { name: "solver".into(), count: Some(4) }]);
    cluster.qos.push(Qos { name: "normal".into(), ..Qos::default() });
    for name in ["fast", "long", "staff"] {
        let mut flags = strings(&["DenyOnLimit", "OverPartQOS", "PartitionTimeLimit", "PartitionMaxNodes"]);
        flags.retain(|_| chance(rng, 35));
        cluster.qos.push(Qos { name: name.into(), flags, limits: limits(rng, true), ..Qos::default() });
    }
    for index in 0..6 {
        let mut partition = partition(rng, index);
        let first = if index == 0 { 0 } else { rng.usize(..5) };
        for (at, group) in cluster.nodes.iter_mut().enumerate() {
            if at == first || chance(rng, 35) {
                group.partitions.push(partition.name.clone());
            }
        }
        if chance(rng, 60) {
            let (name, flags) = (format!("q_{}", partition.name), strings(&["DenyOnLimit"][..rng.usize(..2)]));
            partition.qos = Some(name.clone());
            cluster.qos.push(Qos { name, flags, limits: limits(rng, true), ..Qos::default() });
        }
        cluster.partitions.push(partition);
    }
    cluster.accounts = ["bio", "chem", "geo"].map(|name| Account { name: name.into(), ..Account::default() }).into();
    cluster.accounts[1].limits.group = maybe(rng, 50, &["cpu=24", "gres/gpu=3"]).unwrap_or_default().parse().unwrap();
    let faculty = Account { name: "science".into(), limits: limits(rng, false), ..Account::default() };
    cluster.accounts[1].parent = chance(rng, 50).then(|| faculty.name.clone());
    cluster.accounts.insert(0, faculty);
    let association = |account: &str, limits| Association {
        account: account.into(),
        qos: Some(strings(&["normal", "fast", "long"])),
        default_qos: Some("normal".into()),
        limits,
        ..Association::default()
    };
    let associations = vec![association("bio", Limits::default()), association("chem", limits(rng, false))];
    cluster.readers.push(Reader {
        name: "alice".into(),
        default_account: Some("bio".into()),
        associations,
        ..Reader::default()
    });
    cluster
}

fn settings(rng: &mut Rng) -> Settings {
    use EnforcePartLimits::{All, Any, No};
    let enforce = pick(rng, &["limits,qos", "limits,qos", "limits,qos", "limits", "associations,qos"]);
    let select = [
        "CR_Core_Memory",
        "CR_Core_Memory",
        "CR_CPU_Memory",
        "CR_Core",
        "CR_Socket_Memory",
        "CR_Core_Memory,CR_ONE_TASK_PER_CORE",
    ];
    Settings {
        enforce_partition_limits: Some(pick(rng, &[All, Any, No])),
        enforce: Some(Enforce::parse(enforce)),
        select_type: Some(SelectType::ConsTres),
        select_parameters: SelectParameters::parse(pick(rng, &select)),
        shares: Shares {
            default_memory_per_cpu: size(rng, 85, &[500, 1000, 2000]),
            default_memory_per_node: Some(Size::UNLIMITED),
            ..Shares::default()
        },
        max_array_size: Some(101),
        gres_types: Some(strings(&["gpu"])),
        tracked_tres: Some(strings(&["gres/gpu", "gres/gpu:a100", "license/solver"])),
        ..Settings::default()
    }
}

fn nodes(rng: &mut Rng, index: usize) -> NodeGroup {
    let (cores, threads) = (pick(rng, &[4, 6, 8, 16]), pick(rng, &[1, 1, 2]));
    let gres = match index {
        0 => "",
        1 => pick(rng, &["gpu:a100:4", "gpu:a100:2"]),
        2 => pick(rng, &["gpu:v100:2", "gpu:v100:3", "gpu:a100:8"]),
        _ => pick(rng, &["", "gpu:2", "gpu:t4:1", "gpu:t4:2,gpu:v100:2"]),
    };
    NodeGroup {
        hosts: format!("{}[1-{}]", ["ash", "bay", "elm", "fir", "oak"][index], rng.u32(1..=3)).parse().ok(),
        cpus: Some(2 * cores * threads),
        sockets: Some(2),
        cores_per_socket: Some(cores),
        threads_per_core: Some(threads),
        memory: size(rng, 100, &[32_000, 64_000, 128_000]),
        reserved_cores: maybe(rng, 15, &[2]),
        reserved_memory: size(rng, 20, &[4000]),
        tmp_disk: size(rng, 100, &[0, 10_000]),
        features: Some(strings(&[pick(rng, &["amd", "intel"]), pick(rng, &["ib", "eth"])])),
        gres: Gres::parse_list(gres).ok(),
        weight: maybe(rng, 20, &[5, 10]),
        ..NodeGroup::default()
    }
}

fn partition(rng: &mut Rng, index: usize) -> Partition {
    let mut shares = Shares {
        default_memory_per_gpu: size(rng, 20, &[4000, 16_000]),
        default_cpus_per_gpu: maybe(rng, 20, &[2, 4]),
        ..Shares::default()
    };
    match rng.u32(..10) {
        0 | 1 => shares.max_memory_per_cpu = size(rng, 100, &[2000, 4000]),
        2 => shares.max_memory_per_node = size(rng, 100, &[24_000, 60_000]),
        3 => shares.default_memory_per_node = size(rng, 100, &[8000]),
        _ => {}
    }
    let allow_accounts = maybe(rng, 15, &[&["chem"][..], &["bio", "geo"]]).map(strings);
    let allow_qos = maybe(rng, 15, &[&["fast"][..], &["normal", "long"]]).map(strings);
    Partition {
        name: format!("p{index}"),
        default: Some(index == 0),
        state: maybe(rng, 4, &[PartitionState::Down]),
        default_time: maybe(rng, 60, &[10, 30]).map(Duration::from_minutes),
        max_time: Some(maybe(rng, 90, &[60, 240, 1440]).map_or(Duration::UNLIMITED, Duration::from_minutes)),
        min_nodes: maybe(rng, 6, &[2]),
        max_nodes: maybe(rng, 35, &[2, 3]).map(Count),
        max_cpus_per_node: maybe(rng, 12, &[8, 12]).map(Count),
        exclusive: Some(chance(rng, 12)),
        deny_accounts: strings(
            maybe(rng, 8, &[&["chem"][..]]).filter(|_| allow_accounts.is_none()).unwrap_or_default(),
        ),
        deny_qos: strings(maybe(rng, 8, &[&["long"][..]]).filter(|_| allow_qos.is_none()).unwrap_or_default()),
        allow_accounts,
        allow_qos,
        shares,
        ..Partition::default()
    }
}

fn limits(rng: &mut Rng, of_qos: bool) -> Limits {
    let amounts =
        ["cpu=16", "cpu=40", "mem=40G", "node=2", "gres/gpu=2", "gres/gpu=5", "gres/gpu:a100=2", "cpu=24,gres/gpu=4"];
    let mut tres =
        |percent, choices: &[&str]| maybe(rng, percent, choices).unwrap_or_default().parse::<Tres>().unwrap();
    let qos_only = |percent| if of_qos { percent } else { 0 };
    Limits {
        per_job: tres(50, &amounts),
        per_node: tres(12, &["cpu=8", "gres/gpu=1"]),
        per_user: tres(qos_only(25), &amounts),
        group: tres(10, &amounts),
        min_per_job: tres(qos_only(15), &["gres/gpu=1", "cpu=4"]),
        minutes_per_job: tres(8, &["cpu=2000"]),
        max_time: maybe(rng, 40, &[30, 120, 2880]).map(Duration::from_minutes),
        max_submit: maybe(rng, 20, &[10]).map(Count),
        ..Limits::default()
    }
}

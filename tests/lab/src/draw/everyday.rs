//! Draws the requests that people write: a usual shape of job, often with one thing pushed to a limit or done wrong.

use fastrand::Rng;
use slurm::{Cluster, Duration, Limits};

use super::options::Options;

const GPU_OPTIONS: &[&str] = &["gres", "gpus", "gpus-per-node", "gpus-per-task"];
const TASK_OPTIONS: &[&str] = &["ntasks", "ntasks-per-node", "cpus-per-task", "cpus-per-gpu"];
const MEMORY_OPTIONS: &[&str] = &["mem", "mem-per-cpu", "mem-per-gpu"];

const TWISTS: [fn(&mut Options); 12] = [
    time_at_limit,
    cpus_at_limit,
    memory_at_limit,
    nodes_at_limit,
    gpus_at_limit,
    gpus_at_limit,
    mixed_gpu_options,
    other_terms,
    particular_nodes,
    whole_nodes,
    task_layout,
    array,
];

pub(super) fn options(rng: &mut Rng, cluster: &Cluster) -> Vec<String> {
    let mut options = Options::new(rng, cluster);
    usual_terms(&mut options);
    usual_size(&mut options);
    for percent in [70, 20] {
        if options.chance(percent) {
            options.pick(&TWISTS)(&mut options);
        }
    }
    options.list
}

fn usual_terms(options: &mut Options) {
    let (partition, accounts, qos) = (options.partition, options.accounts(), options.qos());
    options.add(if partition.default == Some(true) { 50 } else { 100 }, "partition", &[&partition.name]);
    _ = options.add(90, "account", partition.allow_accounts.as_deref().unwrap_or_default())
        || options.add(25, "account", &accounts);
    _ = options.add(90, "qos", partition.allow_qos.as_deref().unwrap_or_default()) || options.add(20, "qos", &qos);
    let times = [5, 10, 15, 30, 60, 120, 240, 720, 1440].map(Duration::from_minutes);
    let allowed = times.into_iter().filter(|time| partition.max_time.is_none_or(|most| *time <= most));
    options.add(75, "time", &Vec::from_iter(allowed.map(Duration::to_slurm)));
}

fn usual_size(options: &mut Options) {
    let nodes = options.pick(&[1, 1, 1, 1, 1, 2, 2, 3]);
    options.add(if nodes > 1 { 100 } else { 45 }, "nodes", &[nodes]);
    let on_node = options.pick(&[1, 1, 1, 2, 4]);
    _ = options.add(40, "ntasks", &[nodes * on_node]) || options.add(35, "ntasks-per-node", &[on_node]);
    options.add(45, "cpus-per-task", &[1, 2, 4, 4, 8]);
    let gpus = options.gpus(45).filter(|_| options.chance(92));
    if let Some((kind, all)) = &gpus {
        let each = options.pick(&[1, 1, 1, 2, *all]).min(*all);
        ask_for_gpus(options, kind, nodes, each);
        options.add(if options.has("cpus-per-task") { 0 } else { 25 }, "cpus-per-gpu", &[2, 4, 6]);
    }
    _ = options.add(50, "mem", &["1G", "4G", "10G", "16G", "32G", "60G"])
        || options.add(35, "mem-per-cpu", &["500M", "900", "1G", "2G", "4G"])
        || gpus.is_some() && options.add(35, "mem-per-gpu", &["4G", "8G", "16G"]);
    options.constraint(10, &["A"]);
}

/// In one of the four ways.
fn ask_for_gpus(options: &mut Options, kind: &str, nodes: u64, each: u64) {
    match options.rng.u32(..10) {
        0..4 => options.set("gres", format!("gpu:{kind}{each}")),
        4..7 => options.set("gpus", format!("{kind}{}", nodes * each)),
        7 => options.set("gpus-per-node", format!("{kind}{each}")),
        _ => {
            options.remove(&["ntasks", "ntasks-per-node"]);
            _ = options.add(75, "ntasks", &[nodes * each]) || options.add(100, "ntasks-per-node", &[each]);
            options.set("gpus-per-task", format!("{kind}1"));
        }
    }
}

/// The limits of the partition's QOS, and of one other QOS, which the job then mostly asks for.
fn limits_in_reach<'a>(options: &mut Options<'a>) -> Vec<&'a Limits> {
    let (cluster, names) = (options.cluster, options.qos());
    let own = (!names.is_empty() && options.chance(35)).then(|| options.pick(&names));
    options.add(90, "qos", own.as_slice());
    let names = options.partition.qos.as_deref().into_iter().chain(own);
    names.filter_map(|name| Some(&cluster.find_qos(name)?.limits)).collect()
}

/// An amount at one of the limits on a resource, or just beside it.
fn near_limit(options: &mut Options, tres: &str, hardware: &[u64]) -> u64 {
    let limits = limits_in_reach(options).into_iter();
    let set = limits.flat_map(|limits| [&limits.per_job, &limits.per_user, &limits.group, &limits.per_node]);
    let amounts = Vec::from_iter(set.filter_map(|amounts| amounts.get(tres)).chain(hardware.iter().copied()));
    (options.pick(&amounts) + options.pick(&[0, 1, 1, 1, 2, 2])).max(2) - 1
}

fn time_at_limit(options: &mut Options) {
    let limits = limits_in_reach(options).into_iter().map(|limits| limits.max_time);
    let minutes = limits.chain([options.partition.max_time]).flatten().filter_map(Duration::minutes);
    let times = minutes.flat_map(|most| [most, most + 1, 2 * most]).map(Duration::from_minutes);
    options.add(100, "time", &Vec::from_iter(times.map(Duration::to_slurm)));
}

fn cpus_at_limit(options: &mut Options) {
    let on_node = options.group.usable_cpus().unwrap();
    let cpus = near_limit(options, "cpu", &[on_node, on_node, on_node / options.group.cpus_per_core()]);
    let tasks = options.pick(&[1, 2, 4, cpus, cpus]);
    options.remove(TASK_OPTIONS);
    _ = options.add(50, "ntasks", &[tasks]) || options.add(100, "ntasks-per-node", &[tasks]);
    options.add(if tasks < cpus { 100 } else { 20 }, "cpus-per-task", &[cpus.div_ceil(tasks)]);
}

fn memory_at_limit(options: &mut Options) {
    let (all, cpus) = (options.group.usable_memory().unwrap(), options.group.usable_cpus().unwrap());
    let shares = &options.partition.shares;
    let [per_node, per_cpu] = [shares.max_memory_per_node, shares.max_memory_per_cpu].map(|most| most?.mib());
    let memory = near_limit(options, "mem", &[all, per_node.unwrap_or(all)]);
    let per_cpu = per_cpu.unwrap_or(all / cpus);
    options.remove(MEMORY_OPTIONS);
    _ = options.add(55, "mem", &[memory, memory, memory, memory / 2, 0])
        || options.add(80, "mem-per-cpu", &[per_cpu, per_cpu + 1, 2 * per_cpu, memory / 4])
        || options.add(100, "mem-per-gpu", &[memory, memory / 2, memory / 4]);
}

fn nodes_at_limit(options: &mut Options) {
    let groups = options.cluster.groups_in(&options.partition.name);
    let all: u64 = groups.filter_map(|(_, group)| group.node_count()).sum();
    let most = options.partition.max_nodes.and_then(|most| most.get()).unwrap_or(all);
    let nodes = near_limit(options, "node", &[most, options.group.node_count().unwrap()]);
    options.add(100, "nodes", &[nodes.to_string(), nodes.to_string(), nodes.to_string(), format!("1-{nodes}")]);
    if options.has("ntasks") {
        options.add(85, "ntasks", &[nodes, 2 * nodes]);
    }
}

fn gpus_at_limit(options: &mut Options) {
    options.remove(GPU_OPTIONS);
    let Some((kind, all)) = options.gpus(45) else { return options.set("gres", "gpu:1") };
    let total = near_limit(options, "gres/gpu", &[all, all * options.group.node_count().unwrap()]);
    let nodes = options.pick(&[1, total.div_ceil(all), total.div_ceil(all)]);
    options.remove(&["nodes", "ntasks"]);
    options.add(65, "nodes", &[nodes]);
    ask_for_gpus(options, &kind, nodes, total.div_ceil(nodes));
}

fn mixed_gpu_options(options: &mut Options) {
    let kinds = Vec::from_iter(options.cluster.nodes.iter().flat_map(|group| group.gpus()).flat_map(|gpus| &gpus.kind));
    let any_kind = Vec::from_iter(kinds.iter().map(|kind| format!("gpu:{kind}:1")));
    match options.rng.u32(..10) {
        0..3 => {
            options.remove(&["ntasks-per-node", "gpus-per-task"]);
            options.add(100, "ntasks-per-gpu", &[1, 2, 4]);
        }
        3..6 => {
            options.remove(GPU_OPTIONS);
            options.add(70, "gres", &any_kind);
        }
        _ => {
            let name = options.pick(&GPU_OPTIONS[1..]);
            options.add(100, name, &[1, 2, 4]);
        }
    }
}

fn other_terms(options: &mut Options) {
    let (list, accounts, qos) = (options.two_partitions(), options.accounts(), options.qos());
    match options.rng.u32(..10) {
        0..3 => options.set("partition", list),
        3..5 => _ = options.add(100, "account", &accounts),
        5..8 => _ = options.add(100, "qos", &qos),
        _ => {
            let name = options.pick(&["partition", "time", "account", "qos"]);
            options.remove(&[name]);
        }
    }
}

fn particular_nodes(options: &mut Options) {
    let hosts = options.hosts();
    if !options.add(25, "nodelist", &hosts) && !options.add(33, "exclude", &hosts) {
        options.constraint(100, &["A", "B", "B", "A&B", "A|B", "A|B", "[A|B]", "A*2", "A,B"]);
    }
}

fn whole_nodes(options: &mut Options) {
    if !options.add(15, "exclusive", &["user"]) {
        options.flag(100, "exclusive");
    }
    if options.chance(25) {
        options.remove(MEMORY_OPTIONS);
        options.set("mem", 0);
    }
}

fn task_layout(options: &mut Options) {
    _ = options.add(25, "hint", &["nomultithread"])
        || options.add(30, "threads-per-core", &[1, 1, 2])
        || options.add(50, "ntasks", &[2, 3, 8, 16])
        || options.add(100, "ntasks-per-node", &[2, 4, 8]);
}

fn array(options: &mut Options) {
    options.add(100, "array", &["1-4", "0-15:4", "1,3,5", "0-99%5", "1-1000", "1-5000"]);
}

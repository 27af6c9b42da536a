//! Draws requests that lie near a cluster's limits and mix options freely, as few people would.

use fastrand::Rng;
use slurm::Cluster;

use super::options::Options;

/// A few are heterogeneous, with `hetjob` between the components.
pub(super) fn options(rng: &mut Rng, cluster: &Cluster) -> Vec<String> {
    let mut first = component(rng, cluster);
    if first.chance(2) {
        return [first.list, vec!["hetjob".into()], component(rng, cluster).list].concat();
    }
    first.add(3, "array", &["1-4", "0-20%2", "0-100:10", "1-101"]);
    first.list
}

fn component<'a>(rng: &'a mut Rng, cluster: &'a Cluster) -> Options<'a> {
    let mut options = Options::new(rng, cluster);
    terms(&mut options);
    tasks(&mut options);
    gpus_and_memory(&mut options);
    placement(&mut options);
    options
}

fn terms(options: &mut Options) {
    let (partition, list, accounts, qos) =
        (options.partition, options.two_partitions(), options.accounts(), options.qos());
    _ = options.add(6, "partition", &[list]) || options.add(100, "partition", &[&partition.name]);
    _ = options.add(80, "account", partition.allow_accounts.as_deref().unwrap_or_default())
        || options.add(25, "account", &accounts);
    _ = options.add(80, "qos", partition.allow_qos.as_deref().unwrap_or_default()) || options.add(30, "qos", &qos);
    options.add(75, "time", &[5, 10, 20, 30, 30, 31, 60, 61, 240, 1441]);
}

fn tasks(options: &mut Options) {
    let cpus = options.group.cpu_count().unwrap();
    options.add(45, "nodes", &["1", "1", "1", "1", "2", "2", "3", "1-2", "2-3", "1,3"]);
    let has_total = options.add(35, "ntasks", &[1, 1, 2, 2, 4, 6, cpus / 2, cpus, cpus + 1]);
    options.add(if has_total { 10 } else { 35 }, "ntasks-per-node", &[1, 1, 2, 2, 4, cpus / 2, cpus, cpus + 1]);
    options.add(40, "cpus-per-task", &[1, 2, 2, 3, 4, 4, cpus / 2, cpus - 1, cpus]);
    _ = options.add(4, "threads-per-core", &[1, 1, 2])
        || options.add(4, "hint", &["nomultithread", "nomultithread", "multithread"])
        || options.add(3, "ntasks-per-core", &[1, 1, 2])
        || options.add(2, "ntasks-per-socket", &[1, 2, 4])
        || options.add(2, "mincpus", &[4, cpus, cpus + 1]);
}

fn gpus_and_memory(options: &mut Options) {
    let memory = options.group.usable_memory().unwrap();
    let has_gpus = options.gpus(35).is_some_and(|(kind, all)| {
        let typed = |counts: &[u64]| counts.iter().map(|count| format!("{kind}{count}")).collect::<Vec<_>>();
        let on_node = typed(&[1, 1, 1, 2, all, all, all + 1]);
        options.add(35, "gres", &on_node.iter().map(|count| format!("gpu:{count}")).collect::<Vec<_>>())
            || options.add(40, "gpus", &typed(&[1, 1, 2, 2, 3, 4, all + 1, 2 * all]))
            || options.add(30, "gpus-per-node", &on_node)
            || options.add(50, "gpus-per-task", &typed(&[1, 1, 2]))
    });
    if has_gpus {
        options.add(if options.has("cpus-per-task") { 1 } else { 20 }, "cpus-per-gpu", &[1, 2, 4, 8]);
        options.add(if options.has("ntasks-per-node") { 1 } else { 8 }, "ntasks-per-gpu", &[1, 2, 4]);
    }
    _ = options.add(35, "mem", &[0, 1000, 1000, 4000, 8000, 20_000, memory, memory + 1])
        || options.add(25, "mem-per-cpu", &[500, 1000, 2000, 4000, 9000])
        || has_gpus && options.add(20, "mem-per-gpu", &[1000, 8000, 20_000]);
}

fn placement(options: &mut Options) {
    options.constraint(12, &["A", "A", "A", "B", "A&B", "A|B", "[A|B]", "(A|B)&A", "A*1", "[A*1&B*1]"]);
    let hosts = options.hosts();
    _ = options.add(5, "nodelist", &hosts) || options.add(4, "exclude", &hosts);
    options.add(2, "tmp", &[5000, 20_000]);
    options.add(2, "licenses", &["solver", "solver:4", "solver:5", "mesher"]);
    options.add(3, "distribution", &["block", "cyclic", "block:block"]);
    options.add(2, "gres-flags", &["enforce-binding", "disable-binding"]);
    options.add(2, "time-min", &[10, 60]);
    options.flag(6, "exclusive");
    options.flag(1, "overcommit");
}

//! Slurm's own choice of nodes, and the sound requests that some releases fail to place.

use super::*;

/// The cluster with all the facts that Slurm's choice rests on.
pub(super) fn known() -> Cluster {
    let mut cluster = cluster();
    cluster.settings.select_type = Some(SelectType::ConsTres);
    cluster.settings.select_parameters = SelectParameters::parse("CR_Core_Memory");
    cluster.settings.best_fit = Some(true);
    cluster
}

#[test]
fn the_faults_of_one_release_are_claimed_for_no_other() {
    let (mut cluster, options) = (known(), "-p multi -q large -G 2 --gpus-per-task=1 -c 4");
    for (version, expected) in [("24.11", "rejected conflicting-options"), ("25.05", "accepted"), ("", "accepted")] {
        cluster.version = version.parse().ok();
        assert_summaries(&cluster, &[(options, expected), (&format!("{options} -n 2"), "accepted")]);
    }
}

#[test]
fn the_default_cpus_for_a_gpu_size_each_task_last() {
    let mut cluster = known();
    cluster.version = Some(Version::new(24, 11));
    cluster.partitions[2].shares.default_cpus_per_gpu = Some(8);
    cluster.partitions[2].shares.max_memory_per_cpu = "6G".parse().ok();
    let cpus = |options: &str| judge(&cluster, &format!("-p multi -q large {options}")).jobs.first().map(Job::cpus);
    assert_eq!(cpus("-N 2 -n 3 --gpus-per-task=1 --mem=16G"), Some(32));
    assert_eq!(cpus("-G 2 --ntasks-per-gpu=2 -c 4 --mem=96G"), Some(16));
    assert!(cpus("-n 2 --gpus-per-task=1 -c 4 --mem=30G").is_some());
    assert_eq!(cpus("-n 2 --gpus-per-task=1 --cpus-per-gpu=1"), Some(2));
    assert_eq!(cpus("-n 2 --gpus-per-task=a100:1 --cpus-per-gpu=1"), Some(16));
    assert_eq!(cpus("-n 4 --gpus-per-task=a100:1 --cpus-per-gpu=1"), None);
}

#[test]
fn a_job_has_the_tasks_that_it_asks_for_whatever_cpus_come_with_them() {
    for (options, expected) in [
        ("-p multi -q large -N 1 -G 2 --cpus-per-gpu=3", &[1][..]),
        ("-p multi -q large -N 1 -G 2 --cpus-per-gpu=3 -n 2", &[2]),
        ("-p multi -q large -N 2 --gres=gpu:1 --cpus-per-gpu=4", &[1, 1]),
        ("-p multi -q large -N 2 --gres=gpu:1 --cpus-per-gpu=4 --ntasks-per-node=2", &[2, 2]),
        ("-p multi -q large -N 1 -G 2 --ntasks-per-gpu=2", &[4]),
        ("--mincpus=8", &[1]),
        ("-N 1-2 --ntasks-per-node=3", &[3, 3]),
        ("-N 1 -n 40 --overcommit", &[40]),
    ] {
        for release in ["22.05", "24.11", "25.05", "25.11", "26.05"] {
            let job = judge(&Cluster { version: release.parse().ok(), ..known() }, options).jobs.remove(0);
            let tasks = job.shares.iter().flat_map(|share| std::iter::repeat_n(share.tasks, share.nodes as usize));
            assert_eq!(Vec::from_iter(tasks), expected, "{release}: {options}");
        }
    }
}

#[test]
fn what_a_release_fails_to_place_is_claimed_for_it_alone() {
    let mut cluster = known();
    (cluster.partitions[0].max_nodes, cluster.partitions[2].shares.default_cpus_per_gpu) = (Some(Count(2)), Some(4));
    let (fails, waits) = ("rejected conflicting-options", "never_runs conflicting-options");
    for (options, expected) in [
        ("-p multi -q large -N2 -G3 --ntasks-per-gpu=1", ["accepted", fails, fails, fails]),
        ("-p multi -q large -N1 -n3 --gpus-per-task=a100:1 --cpus-per-gpu=2", ["accepted", fails, fails, fails]),
        ("-p gpu --gres=gpu:1 -n1 --ntasks-per-node=4", ["accepted", "accepted", fails, fails]),
        ("-n1 --ntasks-per-node=4", ["accepted", "accepted", waits, waits]),
        ("-n3", ["accepted", "accepted", "accepted", "rejected node-limit"]),
    ] {
        let judged =
            |release: &str| summary(&judge(&Cluster { version: release.parse().ok(), ..cluster.clone() }, options));
        assert_eq!(["unknown", "25.05", "25.11", "26.05"].map(judged), expected, "{options}");
    }
}

#[test]
fn a_limit_that_only_slurms_own_choice_breaks_is_certain_only_with_best_fit() {
    // Slurm prefers the nodes with more GPUs, and two of those are over the limit of seven.
    let options = "-p multi -q large -N 2 -G 4 --exclusive";
    let mut cluster = Cluster { version: "24.11".parse().ok(), ..known() };
    assert_summaries(&cluster, &[(options, "never_runs gpu-limit"), (&format!("{options} -x g01"), "accepted")]);
    cluster.settings.best_fit = None;
    assert_summaries(&cluster, &[(options, "accepted gpu-limit")]);
    cluster.settings.select_type = None;
    assert_summaries(&cluster, &[(options, "accepted")]);
}

#[test]
fn a_job_that_starts_with_too_few_gpus_gets_a_warning() {
    let mut cluster = Cluster { version: "26.05".parse().ok(), ..known() };
    assert_summaries(&cluster, &[("-p multi -q large -N 1 -G 5", "never_runs gpu-limit")]);
    cluster.nodes[1].gres = Gres::parse_list("gpu:4").ok();
    assert_summaries(&cluster, &[("-p multi -q large -N 1 -G 5", "accepted adjusted-request")]);
}

#[test]
fn a_job_too_large_to_follow_is_judged_by_any_placement() {
    let mut cluster = Cluster { version: "26.05".parse().ok(), ..known() };
    cluster.nodes[0].hosts = "c[0001-5000]".parse().ok();
    assert_eq!(judge(&cluster, "-n 96000").jobs[0].nodes(), 3000);
}

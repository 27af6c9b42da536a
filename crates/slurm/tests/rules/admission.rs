//! Verdicts, what findings cite, and what jobs get.

use super::*;

#[test]
fn each_rule_gives_its_verdict() {
    assert_summaries(
        &cluster(),
        &[
            ("-p gpu -G 1 -t 8:00:00", "accepted"),
            ("-p gpu -G 1 -t 8:00:01", "rejected time-limit"),
            ("-p gpu -G 2 -t 9:00:00", "rejected time-limit gpu-limit"),
            ("-p gpu", "rejected below-minimum"),
            ("-p gpus -G 1", "rejected partition"),
            ("-p gpu -G v100:1", "rejected gres"),
            ("-G 1", "rejected gres"),
            ("-p gpu -G h100:1 -C milan", "rejected gres"),
            ("-p gpu -G 1 -C rome", "rejected constraint"),
            ("-p gpu -G 1 -w g1", "rejected node-list"),
            ("-p gpu -G 1 -a 1-21", "rejected job-limit"),
            ("-p gpu -G 1 --exclusive", "never_runs gpu-limit"),
            ("-p multi -G 2", "rejected qos"),
            ("-p multi -q large -G 8", "never_runs gpu-limit"),
            ("-p multi -q large -t 1-1", "never_runs time-limit"),
            ("-p private", "rejected account"),
            ("-A chemistry", "rejected account"),
            ("-N 3", "rejected node-limit"),
            ("-c 33", "rejected cpu-limit"),
            ("--mem=257G", "rejected memory-limit"),
            ("-N 2 -n 1", "accepted adjusted-request"),
            ("-p multi -q large -N 2 -G 1", "rejected conflicting-options"),
        ],
    );
}

#[test]
fn a_finding_names_the_option_the_fact_and_the_way_out() {
    let options = "-p gpu --gres=gpu:2";
    let [finding] = &judge(&cluster(), options).findings[..] else { panic!() };
    assert_eq!(finding.message, "the job needs 2 GPUs, but `gpu` allows 1 GPU per job");
    assert_eq!(
        finding.help.as_deref(),
        Some("ask for `--gres=gpu:1` or less; or use `--partition=multi --qos=large`, which allows 7 GPUs per job")
    );
    assert_eq!(&script(options)[finding.spans[0].clone()], "--gres=gpu:2");
    assert_eq!(finding.facts, [Fact::Qos("one".into(), LimitFact::PerJob("gres/gpu".into()))]);
    assert!(!finding.rests_on_default && judge(&cluster(), "-G 1").findings[0].rests_on_default);
}

#[test]
fn a_hidden_partition_is_never_offered() {
    let cluster = cluster();
    assert_eq!(summary(&judge(&cluster, "-p private -A physics -G 1 -t 10-0")), "accepted");
    for options in ["-p gpu -A physics -G 1 -t 10-0", "-p privat", "-p nowhere"] {
        let findings = judge(&cluster, options).findings;
        assert!(!findings.is_empty() && !format!("{findings:?}").contains("private"), "{findings:?}");
    }
}

#[test]
fn an_accepted_job_says_what_it_gets() {
    let job = judge(&cluster(), "-p multi -q large -n 6 -c 4 --gpus-per-task=1").jobs.remove(0);
    assert_eq!(
        (job.account.as_deref(), job.qos.as_deref(), job.time),
        (Some("biology"), Some("large"), "1d".parse().ok())
    );
    let layout: Vec<_> = job.shares.iter().map(|share| (share.nodes, share.tasks, share.cpus, share.gpus())).collect();
    assert_eq!(layout, [(1, 4, 16, 4), (1, 2, 8, 2)]);
    assert_eq!((job.memory(), job.hourly_charge), ("48G".parse().ok(), Some(84.0)));
    assert_eq!((job.groups, job.gpu_types), (vec![1, 2], vec!["a100".into(), "h100".into()]));
}

#[test]
fn enforcement_decides_between_refusing_waiting_and_running() {
    let mut cluster = cluster();
    assert_summaries(&cluster, &[("-p cpu,gpu -G 1 -t 6:00:00", "rejected time-limit")]);
    cluster.settings.enforce_partition_limits = Some(EnforcePartLimits::Any);
    assert_summaries(&cluster, &[("-p cpu,gpu -G 1 -t 6:00:00", "accepted"), ("-t 1-0", "rejected time-limit")]);
    cluster.settings.enforce_partition_limits = Some(EnforcePartLimits::No);
    cluster.settings.enforce = Some(Enforce::parse("none"));
    assert_summaries(&cluster, &[("-t 1-0", "never_runs time-limit"), ("-p gpu -G 4 -A anything", "accepted")]);
}

#[test]
fn what_is_unknown_refuses_nothing() {
    let options =
        "-p gpu -A any -q any -N 90 -c 500 --mem=9T --gres=gpu:b200:16,scratch:9 -C fast -w n1 -L cad -t 99-0";
    let mut cluster = Cluster::default();
    assert_summaries(&cluster, &[(options, "accepted")]);
    cluster.partitions.push(Partition { name: "gpu".into(), ..Partition::default() });
    cluster.nodes.push(NodeGroup { partitions: vec!["gpu".into()], ..NodeGroup::default() });
    assert_summaries(&cluster, &[(options, "accepted"), ("-t 5", "accepted")]);
    cluster.nodes[0].gres = Some(vec![Gres::gpu(Some("b200"), 16)]);
    cluster.partitions[0].limits.per_job = "gres/gpu=1440".parse().unwrap();
    assert_summaries(&cluster, &[(options, "accepted"), ("-p gpu -G 1441", "rejected gpu-limit")]);
}

#[test]
fn any_reader_may_run_it() {
    let mut cluster = cluster();
    let associations = vec![Association { account: "staff".into(), ..Association::default() }];
    cluster.readers.push(Reader { name: "staff".into(), associations, ..Reader::default() });
    let request = Request::from_script(&script("-A staff"), &cluster, Mode::default());
    assert_eq!(summary(&admit(&cluster, None, &request)), "accepted");
    assert_eq!(summary(&admit(&cluster, cluster.reader("member"), &request)), "rejected account");
}

#[test]
fn site_rules_and_routes_apply() {
    let mut cluster = cluster();
    let site = json!({
        "rules": [
            {"require": ["--time"]},
            {"when": {"gpus": true}, "max_cpus_per_gpu": 8, "max_memory_per_gpu": "60G", "require_gpu_type": true},
        ],
        "routing": [{"when": {"gpus": true}, "partitions": ["gpu"]}],
    });
    cluster.site = serde_json::from_value(site).unwrap();
    assert_eq!(judge(&cluster, "-t 5 -G a100:1 -c 8 --mem=60G").jobs[0].partition.as_deref(), Some("gpu"));
    for options in ["-n 1", "-t 5 -G 1", "-t 5 -G a100:1 -c 9", "-t 5 -G a100:1 --mem=61G"] {
        assert_summaries(&cluster, &[(options, "rejected site-rule")]);
    }
}

#[test]
fn with_no_default_a_job_gets_all_of_a_node_s_memory() {
    let mut cluster = cluster();
    cluster.settings.shares = Shares::default();
    cluster.partitions[0].shares.max_memory_per_node = "100G".parse().ok();
    assert_summaries(&cluster, &[("-n 1", "accepted")]);
    cluster.settings.shares.default_memory_per_node = Some(Size::UNLIMITED);
    assert_summaries(&cluster, &[("-n 1", "rejected memory-limit"), ("--mem=100G", "accepted")]);
}

#[test]
fn a_minimum_of_nodes_follows_the_release_and_enforcement() {
    let mut cluster = cluster();
    cluster.partitions[0].min_nodes = Some(2);
    assert_summaries(&cluster, &[("-t 5", "rejected below-minimum"), ("-N 2", "accepted")]);
    cluster.version = Some(Version::new(22, 5));
    assert_summaries(&cluster, &[("-t 5", "accepted"), ("-N 1-2", "rejected below-minimum")]);
    cluster.settings.enforce_partition_limits = Some(EnforcePartLimits::No);
    assert_summaries(&cluster, &[("-N 1", "never_runs below-minimum"), ("-N 1-2", "accepted")]);
}

#[test]
fn a_job_that_already_waits_is_not_refused_for_its_size_or_gpu_type() {
    let mut cluster = cluster();
    cluster.version = Some(Version::new(22, 5));
    cluster.settings.enforce_partition_limits = Some(EnforcePartLimits::No);
    cluster.partitions[0].max_cpus_per_node = Some(Count(16));
    assert_summaries(
        &cluster,
        &[
            ("-n 33", "never_runs cpu-limit"),
            ("-n 17 -N 1", "rejected cpu-limit"),
            ("-p gpu -G k80:1", "rejected gres"),
            ("-p gpu -G k80:1 -t 9:00:00", "never_runs gres time-limit"),
        ],
    );
}

#[test]
fn a_partition_that_is_down_queues_what_it_would_refuse() {
    let mut cluster = cluster();
    cluster.partitions[0].state = Some(PartitionState::Down);
    for (version, too_large) in [("22.05", Verdict::Rejected), ("24.11", Verdict::NeverRuns)] {
        cluster.version = version.parse().ok();
        assert_summaries(
            &cluster,
            &[("-t 5", "never_runs partition"), ("-t 5:00:00", "rejected time-limit partition")],
        );
        assert_eq!(judge(&cluster, "--mem=300G").verdict, too_large);
    }
}

#[test]
fn a_node_kept_for_one_user_follows_the_release() {
    let mut cluster = cluster();
    cluster.version = Some(Version::new(22, 5));
    cluster.partitions[0].max_cpus_per_node = Some(Count(16));
    assert_summaries(
        &cluster,
        &[("--exclusive=user", "rejected cpu-limit"), ("--exclusive --oversubscribe", "accepted")],
    );
    cluster.version = Some(Version::new(24, 5));
    assert_summaries(&cluster, &[("--exclusive=user", "accepted"), ("--exclusive", "rejected cpu-limit")]);
}

#[test]
fn older_releases_add_no_cpus_for_the_tasks_of_a_gpu() {
    let mut cluster = cluster();
    cluster.version = Some(Version::new(22, 5));
    assert_eq!(judge(&cluster, "-p gpu -G 1 --ntasks-per-gpu=2 -c 8").jobs[0].cpus(), 8);
}

#[test]
fn a_range_of_like_nodes_is_taken_in_full_whatever_the_limits() {
    assert_summaries(
        &cluster(),
        &[
            ("-p multi -q large -N 1-2 --gres=gpu:4", "never_runs gpu-limit"),
            ("-p multi -q large -N 1-2 --gres=gpu:3", "accepted"),
        ],
    );
}

#[test]
fn what_no_node_has_is_blamed_on_no_one_group() {
    for options in ["-p gpu -G v100:1", "-C rome", "-w z01"] {
        assert_eq!(judge(&cluster(), options).findings[0].facts, [Fact::NodeList], "{options}");
    }
}

#[test]
fn a_remote_licence_may_go_without_its_server() {
    let licenses = Some(vec![License { name: "matlab@db".into(), count: Some(2) }]);
    let cases = [("-L MATLAB:2", "accepted"), ("-L matlab:3", "rejected license"), ("-L ansys", "rejected license")];
    assert_summaries(&Cluster { licenses, ..cluster() }, &cases);
}

#[test]
fn a_job_is_billed_as_the_flags_say() {
    let charge = |bill_largest, bill_gres_in_full| {
        let mut cluster = cluster();
        (cluster.settings.bill_largest, cluster.settings.bill_gres_in_full) = (bill_largest, bill_gres_in_full);
        cluster.partitions[2].billing = "cpu=1,mem=0.25G,gres/gpu=10".parse().ok();
        judge(&cluster, "-p multi -q large -G1 -c4 --mem=8G").jobs[0].hourly_charge
    };
    let charges = [charge(None, None), charge(Some(true), None), charge(Some(true), Some(true))];
    assert_eq!(charges, [Some(16.0), Some(10.0), Some(14.0)]);
}

#[test]
fn a_whole_gpu_node_is_not_traded_for_one_without() {
    let mut cluster = cluster();
    cluster.qos[1].limits.min_per_job = Tres::default();
    let help = judge(&cluster, "-p gpu --exclusive -t 5").findings[0].help.clone();
    assert_eq!(help.as_deref(), Some("use `--partition=multi --qos=large`, which allows 7 GPUs per job"));
}

#[test]
fn a_lax_partition_queues_more_in_newer_releases() {
    let mut cluster = cluster();
    cluster.settings.enforce_partition_limits = Some(EnforcePartLimits::No);
    let verdicts = |options| {
        let judged = |release: &str| judge(&Cluster { version: release.parse().ok(), ..cluster.clone() }, options);
        ["24.11", "25.05", "25.11"].map(|release| judged(release).verdict.name())
    };
    assert_eq!(verdicts("-n 65"), ["rejected", "never_runs", "never_runs"]);
    assert_eq!(verdicts("-N 3"), ["rejected", "rejected", "never_runs"]);
}

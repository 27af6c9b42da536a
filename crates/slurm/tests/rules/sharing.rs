//! Shards and MPS. `tests/lab/features` holds their verdicts against real Slurm's.

use super::*;

/// One node with four GPUs and 32 shards.
fn shared(version: Value, gpu_sharing: Value) -> Cluster {
    let cluster = json!({
        "version": version,
        "settings": {"gpu_sharing": gpu_sharing},
        "nodes": [{"hosts": "s1", "partitions": ["shared"], "cpus": 16, "gres": ["gpu:l40:4", "shard:32"]}],
        "partitions": [{"name": "shared", "default": true}],
    });
    serde_json::from_value(cluster).unwrap()
}

#[test]
fn a_finding_says_what_one_gpu_has() {
    let options = "-c 2 --gres=shard:l40:9";
    let admission = judge(&shared(json!("24.11"), json!({})), options);
    let [finding] = &admission.findings[..] else { panic!("{admission:?}") };
    assert_eq!(
        finding.message,
        "the job needs 9 of `shard:l40` on a node, but a job's shares on a node must come from one GPU, which has 8"
    );
    assert_eq!(&script(options)[finding.spans[0].clone()], "--gres=shard:l40:9");
    assert_eq!((finding.verdict, &finding.facts[..]), (Verdict::NeverRuns, &[Fact::Nodes(0, NodeFact::GpuShares)][..]));
}

#[test]
fn unknown_settings_refuse_nothing_and_are_a_gap_where_they_matter() {
    let cluster = shared(Value::Null, Value::Null);
    for (options, expected) in [("--gres=shard:8", vec![]), ("--gres=shard:9", vec![Unknown::GpuSharing])] {
        let Admission { verdict, gaps, .. } = judge(&cluster, options);
        assert_eq!((verdict, gaps.into_iter().map(|gap| gap.subject).collect()), (Verdict::Accepted, expected));
    }
    assert_summaries(&cluster, &[("--gres=shard:33", "rejected resource-limit")]);
    // That release has no such setting.
    assert_summaries(&shared(json!("22.05"), Value::Null), &[("--gres=shard:9", "never_runs resource-limit")]);
}

#[test]
fn a_whole_node_comes_with_its_gpus_or_with_their_shares() {
    let cluster = shared(json!("24.11"), json!({"spans_gpus": true}));
    let gets =
        |options| judge(&cluster, options).jobs[0].shares[0].gres.iter().map(Gres::to_string).collect::<Vec<_>>();
    assert_eq!([gets("--exclusive"), gets("--exclusive --gres=shard:1")], [["gpu:l40:4"], ["shard:32"]]);
}

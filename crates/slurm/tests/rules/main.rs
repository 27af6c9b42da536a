//! The crate through its public interface, on one small cluster. Agreement with real Slurm is tested elsewhere.

mod admission;
mod filter;
mod filter_limits;
mod filter_plans;
mod foreign;
mod gaps;
mod heterogeneous;
mod hostile;
mod masking;
mod options;
mod pages;
mod plans;
mod selection;
mod sharing;
mod values;

use serde_json::{Value, json};
use slurm::*;

/// Two CPU nodes, and three GPU nodes behind a one-GPU partition and a larger one that needs a QOS.
fn cluster() -> Cluster {
    let node = |hosts: &str, partitions: Value, gres: Value, features: Value| {
        json!({"hosts": hosts, "partitions": partitions, "sockets": 2, "cores_per_socket": 16, "memory": "256G",
               "gres": gres, "features": features})
    };
    let qos = |name: &str, limits: Value| json!({"name": name, "flags": ["DenyOnLimit"], "limits": limits});
    let association = |account: &str| json!({"account": account, "qos": ["normal", "large"], "default_qos": "normal"});
    let cluster = json!({
        "version": "23.11",
        "settings": {"enforce_partition_limits": "all", "shares": {"default_memory_per_cpu": "2G"}, "max_array_size": 101},
        "nodes": [
            node("c[01-02]", json!(["cpu"]), json!([]), json!(["milan"])),
            node("g[01-02]", json!(["gpu", "multi"]), json!(["gpu:a100:4"]), json!(["milan", "ib"])),
            node("h01", json!(["gpu", "multi", "private"]), json!(["gpu:h100:2"]), json!(["genoa", "ib"])),
        ],
        "partitions": [
            {"name": "cpu", "default": true, "max_time": "4h", "default_time": "1h"},
            {"name": "gpu", "max_time": "8h", "qos": "one"},
            {"name": "multi", "max_time": "2 days", "allow_qos": ["large"], "billing": {"cpu": 1.0, "gres/gpu": 10.0}},
            {"name": "private", "max_time": "14 days", "hidden": true, "allow_accounts": ["physics"]},
        ],
        "qos": [
            {"name": "normal"},
            qos("one", json!({"per_job": {"gres/gpu": 1}, "min_per_job": {"gres/gpu": 1}, "max_submit": 20})),
            {"name": "large", "limits": {"per_user": {"gres/gpu": 7}, "max_time": "1 day", "max_jobs": 3}},
        ],
        "readers": [{"name": "member", "default_account": "biology",
                     "associations": [association("biology"), association("physics")]}],
    });
    serde_json::from_value(cluster).unwrap()
}

/// The cluster behind a filter whose `slurm_job_submit(job, partitions, uid)` has this body, which starts on line 2.
fn filtered(body: &str) -> Cluster {
    filtered_by(&format!("function slurm_job_submit(job, partitions, uid)\n{body}\nend\n{MODIFY}"), json!({}))
}

const MODIFY: &str = "function slurm_job_modify() end\n";

/// The cluster behind this `job_submit.lua`. `rest` has the filter's other facts, and in `files` those that it requires.
fn filtered_by(code: &str, rest: Value) -> Cluster {
    let (mut filter, mut cluster): (SubmitFilter, _) = (serde_json::from_value(rest).unwrap(), cluster());
    filter.files.insert(0, LuaFile { name: "job_submit.lua".into(), text: code.into() });
    cluster.site.filter = Some(filter.into());
    cluster
}

fn script(options: &str) -> String {
    format!("#!/bin/bash\n#SBATCH {options}\nhostname\n")
}

fn judge(cluster: &Cluster, options: &str) -> Admission {
    admit(cluster, None, &Request::from_script(&script(options), cluster, Mode::default()))
}

fn listed(component: &Component) -> String {
    let pair = |option: &JobOption| format!("{}={}", option.long_name(), option.value.as_deref().unwrap_or_default());
    component.options.iter().map(pair).collect::<Vec<_>>().join(" ")
}

/// The verdict, then the rule of each finding.
fn summary(admission: &Admission) -> String {
    let rules = admission.findings.iter().map(|finding| finding.kind.name());
    [admission.verdict.name()].into_iter().chain(rules).collect::<Vec<_>>().join(" ")
}

fn assert_summaries(cluster: &Cluster, cases: &[(&str, &str)]) {
    for (options, expected) in cases {
        let admission = judge(cluster, options);
        assert_eq!(summary(&admission), *expected, "{options}: {:#?}", admission.findings);
    }
}

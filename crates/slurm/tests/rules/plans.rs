//! Limits and plans.

use super::*;

fn wish(wish: Value) -> Wish {
    serde_json::from_value(wish).unwrap()
}

fn planned(cluster: &Cluster, wanted: Value) -> String {
    plan(cluster, None, &wish(wanted)).map_or_else(|why| why[0].message.clone(), |plan| plan.options.join(" "))
}

#[test]
fn limits_name_the_fact_that_binds() {
    let allowed = limits(&cluster(), None, &wish(json!({"partition": "multi"}))).unwrap();
    let of_qos = |limit| Some(Fact::Qos("large".into(), limit));
    assert_eq!(allowed.qos.as_deref(), Some("large"));
    assert_eq!(allowed.time, Some(Bound { value: Duration::from_minutes(1440), fact: of_qos(LimitFact::MaxTime) }));
    assert_eq!(allowed.gpus, Some(Bound { value: 7, fact: of_qos(LimitFact::PerUser("gres/gpu".into())) }));
    assert_eq!(allowed.gpus_per_node, Some(Bound { value: 4, fact: Some(Fact::Nodes(1, NodeFact::Gres)) }));
    assert_eq!((allowed.running_jobs[&slurm::Sharers::User].value, allowed.hourly_charge), (3, Some(18.0)));

    let allowed = limits(&cluster(), None, &wish(json!({"partition": "gpu", "gpu_type": "h100"}))).unwrap();
    let figures =
        [allowed.nodes, allowed.gpus, allowed.min_gpus, allowed.cpus, allowed.submitted_jobs.into_values().next()];
    assert_eq!(figures.map(|bound| bound.unwrap().value), [1, 1, 1, 32, 20]);
    assert_eq!(limits(&Cluster::default(), None, &Wish::default()), Ok(Allowance::default()));
}

#[test]
fn a_plan_fills_in_the_qos_and_a_fair_share() {
    let cluster = cluster();
    assert_eq!(
        planned(&cluster, json!({"gpu_type": "a100", "gpus": {"exactly": 2}})),
        "--partition=multi --qos=large --nodes=1 --ntasks-per-node=1 --gres=gpu:a100:2 --cpus-per-task=16 --mem=128G \
         --time=01:00:00"
    );
    assert_eq!(
        planned(&cluster, json!({"partition": "multi", "gpus": "max", "time": "max", "options": ["--mem=1G"]})),
        "--partition=multi --qos=large --nodes=2 --ntasks-per-node=1 --gpus=7 --cpus-per-task=24 --time=1-00:00:00 --mem=1G"
    );
    assert_eq!(
        planned(&cluster, json!({"partition": "gpu", "gpus": {"exactly": 2}})),
        "the job needs 2 GPUs, but `gpu` allows 1 GPU per job"
    );
    assert!(planned(&cluster, json!({"gpus": {"exactly": 99}})).contains("the job needs 99 GPUs"));
}

#[test]
fn a_plan_meets_the_site_s_rules_and_names_nothing_hidden() {
    let mut cluster = cluster();
    let rule = json!({"require": ["account", "job-name"], "forbid": ["gres"], "require_gpu_type": true, "max_cpus_per_gpu": 4});
    cluster.site.rules.push(serde_json::from_value(rule).unwrap());
    let rest = "--nodes=1 --ntasks-per-node=1 --gpus-per-node=a100:1 --cpus-per-task=4 --mem=64G --time=01:00:00 --job-name=<job-name>";
    assert_eq!(planned(&cluster, json!({"partition": "gpu"})), format!("--partition=gpu --account=biology {rest}"));
    cluster.accounts.push(Account { name: "biology".into(), hidden: true, ..Account::default() });
    assert_eq!(planned(&cluster, json!({"partition": "gpu"})), format!("--partition=gpu --account=<account> {rest}"));
}

#[test]
fn the_cpus_of_a_gpu_do_not_become_the_tasks_of_a_plan() {
    let mut cluster = Cluster { version: "22.05".parse().ok(), ..selection::known() };
    cluster.site.rules.push(serde_json::from_value(json!({"require": ["ntasks"]})).unwrap());
    let plan = plan(&cluster, None, &wish(json!({"partition": "gpu", "options": ["--cpus-per-gpu=3"]}))).unwrap();
    assert!(plan.options.contains(&"--ntasks=1".into()), "{:?}", plan.options);
    assert_eq!(plan.job.tasks(), 1);
}

#[test]
fn a_limit_per_node_does_not_cap_the_job() {
    let mut cluster = cluster();
    cluster.partitions[2].limits.per_node = "gres/gpu=2".parse().unwrap();
    let allowed = limits(&cluster, None, &wish(json!({"partition": "multi"}))).unwrap();
    assert_eq!((allowed.gpus.unwrap().value, allowed.gpus_per_node.unwrap().value), (6, 2));
    assert!(
        planned(&cluster, json!({"partition": "multi", "gpus": "max"}))
            .contains("--nodes=3 --ntasks-per-node=1 --gres=gpu:2")
    );
}

#[test]
fn with_unknown_nodes_slurm_chooses_how_many() {
    let cluster = Cluster { nodes: Vec::new(), ..cluster() };
    let options = planned(&cluster, json!({"partition": "multi", "gpus": "max"}));
    assert_eq!(options, "--partition=multi --qos=large --gpus=7 --time=01:00:00");
}

#[test]
fn a_limit_factor_multiplies_an_accounts_limits() {
    let mut cluster = cluster();
    cluster.readers[0].associations[0].limits.per_job = "gres/gpu=3".parse().unwrap();
    cluster.qos[2].limit_factor = Some(1.5);
    let allowed = limits(&cluster, None, &wish(json!({"partition": "multi"}))).unwrap();
    assert_eq!(allowed.gpus.map(|gpus| gpus.value), Some(4));
    let [finding] = &judge(&cluster, "-p multi -q large -n 2 -G 5").findings[..] else { panic!() };
    assert_eq!(
        finding.message,
        "the job needs 5 GPUs, but account `biology` allows 4 GPUs per job with QOS `large`, whose limit factor is 1.5"
    );
    assert_eq!(finding.facts[1], Fact::Qos("large".into(), LimitFact::LimitFactor));
}

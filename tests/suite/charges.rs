//! Charges: the centre's unit and price, its rates, and what Slurm's weights come to.

use serde_json::json;

use crate::harness::{TestBook, assert_contains};
use crate::tables::{rows, written};

/// A cluster of two-thread nodes, whose one partition has these keys.
fn cluster(keys: &str) -> String {
    format!(
        "billing: {{unit: SU, price: $0.005}}
settings: {{select_type: cons_tres, select_parameters: CR_CORE_MEMORY, default_memory_per_cpu: 2G}}
nodes:
  cpu: {{count: 2, sockets: 2, cores_per_socket: 8, threads_per_core: 2, memory: 128G, gpus: 0}}
  a: {{count: 1, sockets: 2, cores_per_socket: 8, threads_per_core: 2, memory: 128G, gpus: {{a100: 4}}}}
  h: {{count: 1, sockets: 2, cores_per_socket: 8, threads_per_core: 2, memory: 128G, gpus: {{h100: 4}}}}
partitions:
  p: {{default: true, {keys}}}
"
    )
}

/// What `limits()` says that the smallest job costs.
fn charge(keys: &str) -> Vec<String> {
    rows(&written(&cluster(keys)), "limits", json!({"rows": ["charge"], "columns": ["limit", "value"]}))
}

fn rates(keys: &str) -> Vec<String> {
    rows(&written(&cluster(keys)), "partition_table", json!({"columns": ["billing"]}))
}

#[test]
fn a_core_is_charged_once_and_a_weight_for_each_thread() {
    assert_eq!(charge("nodes: cpu, rates: {core_hour: 3}"), ["Charge per hour with one CPU | 3 SU ($0.015)"]);
    assert_eq!(rates("nodes: cpu, rates: {core_hour: 3}"), ["3 SU per core-hour"]);
    assert_eq!(charge("nodes: cpu, billing: CPU=3"), ["Charge per hour with one CPU | 6 SU ($0.03)"]);
    assert_eq!(rates("nodes: cpu, billing: CPU=3"), ["6 SU per core-hour"]);
    assert_eq!(
        charge("nodes: cpu, billing: CPU=3, rates: {node_hour: 5}"),
        ["Charge per hour with one CPU | 5 SU ($0.025)"]
    );
}

#[test]
fn a_weight_stays_one_per_cpu_where_threads_are_unknown() {
    let database = written("nodes: {n: {count: 1, cpus: 8}}\npartitions: {p: {nodes: n, billing: CPU=2}}\n");
    assert_eq!(rows(&database, "billing_table", json!({})), ["CPU-hour | p | 2 billing units"]);
}

#[test]
fn a_rate_for_a_type_replaces_the_usual_one_and_a_weight_adds_to_it() {
    assert_eq!(
        charge("nodes: [a, h], rates: {gpu_hour: 10, gpu_types: {h100: 40}}"),
        ["Charge per hour with one a100 GPU | 10 SU ($0.05)", "Charge per hour with one h100 GPU | 40 SU ($0.20)"]
    );
    let weights = "nodes: [a, h], billing: 'GRES/gpu=10,GRES/gpu:h100=40'";
    assert_eq!(rates(weights), ["50 SU per h100 GPU-hour; 10 SU per other GPU-hour"]);
    assert_eq!(charge(weights)[1], "Charge per hour with one h100 GPU | 50 SU ($0.25)");
    assert_eq!(charge("nodes: [a, h], rates: {gpu_hour: 10}"), ["Charge per hour with one GPU | 10 SU ($0.05)"]);
    // Nothing says what an A100 costs.
    assert_eq!(
        charge("nodes: [a, h], rates: {gpu_types: {h100: 40}}"),
        ["Charge per hour with one h100 GPU | 40 SU ($0.20)"]
    );
}

#[test]
fn only_the_largest_charge_may_count() {
    let keys = |combine: &str| format!("nodes: cpu, rates: {{core_hour: 3, node_hour: 4, combine: {combine}}}");
    assert_eq!(charge(&keys("sum")), ["Charge per hour with one CPU | 7 SU ($0.035)"]);
    assert_eq!(charge(&keys("largest")), ["Charge per hour with one CPU | 4 SU ($0.02)"]);
    assert_eq!(rates(&keys("largest")), ["3 SU per core-hour; 4 SU per node-hour; Only the largest counts"]);
}

#[test]
fn partitions_with_the_same_rates_share_their_rows_and_hidden_things_have_none() {
    let yaml = "\
billing: {unit: credit, price: 0.02 EUR}
nodes: {a: {count: 1, gpus: {a100: 1}}, b: {count: 1, gpus: {b200: 1}}}
partitions:
  p: {nodes: a, rates: &rates {core_hour: 1, gpu_types: {a100: 75, b200: 300}}}
  q: {nodes: a, rates: *rates}
  secret: {nodes: b, hidden: true, rates: {node_hour: 9}}
";
    assert_eq!(
        rows(&written(yaml), "billing_table", json!({})),
        ["Core-hour | p, q | 1 credit | 0.02 EUR", "a100 GPU-hour | p, q | 75 credits | 1.50 EUR"]
    );
    let page = "{{ cluster.partitions.p.rates.gpu_types.a100 }} {{ cluster.billing.units }} at {{ cluster.billing.price }}\n\n\
                {{ script_checker() }}\n";
    let book = TestBook::new().file("data/clusters/c.yaml", yaml).page(page);
    assert_contains(&book.html(), "75 credits at 0.02 EUR");
    assert_eq!(book.built_files_with("b200"), [""; 0]);
}

#[test]
fn a_wrong_rate_or_price_is_reported_at_its_line() {
    let yaml = "billing: {price: 0.03}\nnodes: {a: {gpus: a100}}\npartitions:\n  p:\n    rates:\n      core_hour: -1\n      \
                gpu_types: {a10: 1}\n";
    let found = TestBook::new().file("data/clusters/c.yaml", yaml).page("# A\n").diagnostics();
    let found =
        Vec::from_iter(found.iter().map(|fault| format!("{} {}", fault["line"], fault["code"].as_str().unwrap())));
    assert_eq!(found, ["1 data/bad-value", "6 data/bad-value", "7 data/unknown-name"]);
}

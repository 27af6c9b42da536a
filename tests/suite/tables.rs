//! The table directives.

use base::files::Files;
use base::source::{Source, Span};
use data::Database;
use markdown::Cell;
use serde_json::{Value, json};
use site::directive::{self, Block, Scope};
use slurm::{Mode, Request, Verdict};
use template::{Argument, Call};

use crate::harness::{TestBook, assert_contains, assert_lacks, repository};

fn shipped() -> Database {
    Database::load(&Files::new(repository()).unwrap(), &mut Vec::new())
}

pub(crate) fn written(yaml: &str) -> Database {
    let database = Database::from_sources(vec![Source::new("data/clusters/c.yaml", yaml)], &mut Vec::new());
    assert!(!database.is_broken());
    database
}

pub(crate) fn run(database: &Database, name: &str, arguments: Value) -> Result<Block, base::diagnostic::Diagnostic> {
    let span = Span::of_file("a.md");
    let argument = |(name, value): (&String, &Value)| Argument {
        name: name.clone(),
        value: tera::Value::from_serializable(value),
        span: span.clone(),
    };
    let call = Call { arguments: arguments.as_object().unwrap().iter().map(argument).collect(), span: span.clone() };
    let files = Files::new(repository()).unwrap();
    let scope = Scope {
        database,
        cluster: database.clusters.get("c"),
        config: &Default::default(),
        files: &files,
        page: "a.md",
        nearest: &[],
        marks: &Default::default(),
        reads: &Default::default(),
    };
    (directive::find(name).unwrap().run)(&call, &scope)
}

/// Each row as text, with ` | ` between cells and `; ` between a cell's lines.
#[track_caller]
pub(crate) fn rows(database: &Database, name: &str, arguments: Value) -> Vec<String> {
    let cell = |cell: &Cell| {
        let lines = cell.lines.iter().map(|line| line.iter().map(|part| &*part.text).collect::<String>());
        lines.collect::<Vec<_>>().join("; ")
    };
    match run(database, name, arguments) {
        Ok(Block::Table(table)) => {
            table.rows.iter().map(|row| row.iter().map(cell).collect::<Vec<_>>().join(" | ")).collect()
        }
        other => panic!("expected a table: {other:?}"),
    }
}

#[test]
fn a_gpu_row_has_the_hardware_and_the_options() {
    assert_eq!(
        rows(&shipped(), "gpu_table", json!({"cluster": "birch", "partition": "gengpu"})),
        [
            "A100 PCIe 40GB | Ampere | 40 GiB | 2 | 6 | gengpu | --gres=gpu:a100:1; --constraint=pcie",
            "A100 SXM4 80GB | Ampere | 80 GiB | 4 | 12 | gengpu | --gres=gpu:a100:1; --constraint=sxm",
            "H100 SXM5 80GB | Hopper | 80 GiB | 4 | 8 | gengpu | --gres=gpu:h100:1",
        ]
    );
}

#[test]
fn the_options_of_each_shipped_row_get_that_gpu_and_no_other() {
    let database = shipped();
    let mut judged = 0;
    for (name, cluster) in &database.clusters {
        // Who may use a partition is another matter.
        let mut open = slurm::Cluster { readers: Vec::new(), ..cluster.slurm.clone() };
        open.partitions.iter_mut().for_each(|partition| (partition.allow_accounts, partition.allow_qos) = (None, None));
        for partition in &open.partitions {
            let arguments = json!({"cluster": name, "partition": partition.name, "columns": ["gpu", "request"]});
            for row in rows(&database, "gpu_table", arguments) {
                let (title, options) = row.split_once(" | ").unwrap();
                let script = format!("#!/bin/sh\n#SBATCH -p {} {}\n", partition.name, options.replace(';', ""));
                let admission = slurm::admit(&open, None, &Request::from_script(&script, &open, Mode::default()));
                assert_eq!(admission.verdict, Verdict::Accepted, "{script}");
                let has_it = |group: &usize| cluster.groups[*group].gpus.iter().any(|gpu| gpu.title == title);
                let groups = &admission.jobs[0].groups;
                assert!(!groups.is_empty() && groups.iter().all(has_it), "{script}");
                judged += 1;
            }
        }
    }
    assert!(judged > 20);
}

#[test]
fn a_request_is_narrowed_as_far_as_slurm_allows() {
    let request = |ours: &[&str], theirs: &[&str]| {
        let groups = ours.iter().map(|own| (own, "t4")).chain(theirs.iter().map(|own| (own, "a30")));
        let group = |(n, (own, model))| format!("  g{n}: {{gpus: 1, gpu_model: {model}, {own}}}\n");
        let yaml = format!("nodes:\n{}", groups.enumerate().map(group).collect::<String>());
        rows(&written(&yaml), "gpu_table", json!({"gpu": "t4", "columns": "request"})).concat()
    };
    assert_eq!(request(&["features: [a, b]"], &["features: a", "features: b"]), "--gres=gpu:1; --constraint='a&b'");
    assert_eq!(request(&["features: a", "features: b"], &["features: c"]), "--gres=gpu:1; --constraint='a|b'");
    assert_eq!(request(&["hosts: n1"], &["hosts: n2", "hosts: n3"]), "--gres=gpu:1; --exclude='n[2-3]'");
    assert_eq!(request(&["count: 1"], &["count: 1"]), "--gres=gpu:1; (may give another GPU)");
    assert_eq!(request(&["partitions: a"], &["partitions: b"]), "--gres=gpu:1");
    assert_eq!(request(&["count: 1"], &["partitions: b"]), "");
}

#[test]
fn torque_gets_no_slurm_options_and_empty_columns_go() {
    let database = written("scheduler: torque\nnodes:\n  n: {count: 2, gpus: {odd: 4}}\n");
    assert_eq!(rows(&database, "gpu_table", json!({})), ["odd | 4 | 8"]);
}

#[test]
fn filters_pick_rows() {
    let database = shipped();
    let first = |name, column: &str, mut arguments: Value| {
        (arguments["cluster"], arguments["columns"]) = (json!("Birch"), json!(column));
        rows(&database, name, arguments)
    };
    assert_eq!(first("gpu_table", "gpu", json!({"min_memory": "48G"})), ["A100 SXM4 80GB", "H100 SXM5 80GB"]);
    assert_eq!(first("gpu_table", "type", json!({"mig": true})), ["1g.10gb", "2g.20gb", "3g.40gb"]);
    assert_eq!(first("node_table", "hosts", json!({"partition": "buyin", "gpus": false})), ["node100"]);
    assert_eq!(first("node_table", "hosts", json!({"feature": ["gen12", "sxm"]})), ["gpu[2001-2003]"]);
    assert_eq!(first("partition_table", "partition", json!({"gpu": "1g.10gb"})), ["mig"]);
    let mut open = first("qos_table", "qos", json!({"partition": "gengpu", "reader": "typical"}));
    open.sort();
    assert_eq!(open, ["debug", "normal"]);
}

#[test]
fn a_partition_row_has_the_limits_that_bind() {
    let yaml = "\
partitions:
  p: {default: true, max_time: 31-0, max_nodes: 4, qos: q, allow_qos: [a, b], approval_note: Write to us.}
  r: {max_time: unlimited, approval: false}
qos:
  q: {max_time: 7-0, min_per_job: {gpus: 1}, per_job: {gpus: 6, nodes: 8}, per_user: {gpus: 8}, max_jobs: 5}
  a: {}
  b: {}
";
    let p =
        "p (default) | 7 days | 1 to 6 GPUs; 4 nodes | 8 GPUs; 5 running jobs | By approval; Write to us.; QOS a or b";
    assert_eq!(rows(&written(yaml), "partition_table", json!({})), [p, "r | unlimited |  |  | Open"]);
}

#[test]
fn cuda_releases_are_sorted_by_gpu_and_driver() {
    let yaml = "\
driver: 535.54.03
nodes:
  old: {gpus: k80}
  new: {gpus: h100}
  amd: {gpus: mi250x}
modules:
  CUDA: {versions: [13.0.1, 12.8, 11.8.0-gcc, 11.7]}
";
    let columns = json!({"columns": ["gpu", "releases", "works", "limited", "too_old", "too_new"]});
    assert_eq!(
        rows(&written(yaml), "cuda_table", columns),
        [
            "Tesla K80 | 6.5 to 11.8 | CUDA/11.7, CUDA/11.8.0-gcc |  |  | CUDA/12.8, CUDA/13.0.1",
            "H100 | 11.8 to 12.2 | CUDA/11.8.0-gcc | CUDA/12.8 | CUDA/11.7 | CUDA/13.0.1",
        ]
    );
}

#[test]
fn modules_keep_their_versions_as_typed() {
    let database = written("modules:\n  m: {default: 1.10, versions: {1.1: , 1.10: {variables: {A: b}}}}\n");
    assert_eq!(rows(&database, "module_table", json!({})), ["m | 1.1, 1.10 (default)"]);
    assert_eq!(rows(&database, "module_table", json!({"by_version": true})), ["m/1.1 | ", "m/1.10 (default) | A=b"]);
}

#[test]
fn a_bad_argument_is_pointed_at_with_the_likely_fix() {
    let page = "# A\n\n{{ gpu_table(partition=\"gpi\") }}\n\n{{ node_table(columns=[\"hosts\", \"memroy\"]) }}\n\n\
                {{ qos_table(cluster=\"d\") }}\n";
    let book = TestBook::new().file("data/clusters/c.yaml", "partitions: [gpu]\n").page(page);
    let found: Vec<_> =
        book.diagnostics().iter().map(|d| format!("{}:{} {}", d["line"], d["column"], d["help"])).collect();
    assert_eq!(
        found,
        [r#"3:24 "did you mean `gpu`?""#, r#"5:33 "did you mean `memory`?""#, r#"7:22 "the only choice is `c`""#]
    );
}

#[test]
fn values_stay_text() {
    let yaml = "partitions:\n  p: {description: \"<script>a|b *c*</script>\"}\n";
    let page = "# A\n\n{{ partition_table(columns=[\"description\"]) }}\n";
    let html = TestBook::new().file("data/clusters/c.yaml", yaml).page(page).html();
    assert_contains(&html, "&lt;script&gt;a|b *c*");
    assert_lacks(&html, "<script>");
}

#[test]
fn the_manual_names_only_columns_that_exist() {
    let database = shipped();
    let sections: Vec<_> = include_str!("../../docs/tables.md").split("\n## `").skip(1).collect();
    assert_eq!(sections.len(), 8);
    for section in sections {
        let list = section.split("Columns: ").nth(1).unwrap().split("\n\n").next().unwrap();
        let columns: Vec<_> = list.split('`').skip(1).step_by(2).collect();
        let name = section.split('`').next().unwrap();
        assert!(!rows(&database, name, json!({"cluster": "birch", "columns": columns})).is_empty(), "{name}");
    }
}

#[test]
fn all_is_every_node_and_like_gpus_are_told_apart() {
    let page = "{{ node_table(partition=\"p\", columns=[\"gpus\"]) }}\n\n{{ gpu_table(columns=[\"gpu\"]) }}";
    let cluster = "nodes:\n  a: {count: 1, gpus: {v100: 2}, gpu_memory: 32G}\n  b: {hosts: b1, gpus: 1}\n\
                   partitions: {p: {nodes: ALL}}\n";
    let html = TestBook::new().file("data/clusters/c.yaml", cluster).page(page).html();
    assert_contains(&html, "2 × Tesla V100 (32 GiB)");
    assert_contains(&html, "1 × Other GPU");
}

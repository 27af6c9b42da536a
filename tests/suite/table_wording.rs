//! Tables as a centre already words them: its headings, its units, its choice of rows, and Markdown in descriptions.

use serde_json::json;

use crate::harness::{TestBook, assert_contains, assert_lacks};
use crate::tables::{rows, written};

const CLUSTER: &str = "\
nodes:
  a: {count: 2, cpus: 48, memory: 4096G, gpus: {h100: 4}, gpu_memory: 80G, partitions: [day]}
  b: {count: 3, cpus: 48, memory: 4096G, gpus: {h100: 4}, gpu_memory: 80G, partitions: [day, week]}
  c: {count: 1, cpus: 32, memory: 192000M, gpus: {t4: 1, odd: 2}, partitions: [day]}
partitions:
  day:
    max_time: 36h
    per_user: {cpus: 100, memory: 1.5T, nodes: 2}
    per_account: {cpus: 200, memory: 3000G, gpus: 12}
    group: {cpus: 250}
  week: {max_time: unlimited}
";

#[test]
fn nodes_that_look_alike_share_a_row_and_each_gpu_has_a_line() {
    let columns = ["nodes", "memory", "gpu_type", "gpus_per_node", "gpu_memory"];
    let arguments = json!({"columns": columns, "units": {"memory": "GiB", "gpu_memory": "GB"}});
    assert_eq!(
        rows(&written(CLUSTER), "node_table", arguments),
        ["5 | 4096 | h100 | 4 | 80", "1 | 187.5 | t4; odd | 1; 2 | 16; ?"]
    );
    assert_eq!(rows(&written(CLUSTER), "node_table", json!({"columns": ["nodes", "partitions"]})).len(), 3);
}

#[test]
fn limits_has_what_a_user_and_an_account_share() {
    let all = rows(&written(CLUSTER), "limits", json!({"partition": "day"}));
    for row in [
        "Nodes per user | 2",
        "CPUs per account | 200",
        "Memory per user | 1536 GiB",
        "CPUs for all users together | 250",
    ] {
        assert!(all.contains(&format!("{row} | The partition")), "{row} in {all:?}");
    }
    let arguments = json!({
        "partition": "day",
        "rows": ["memory_per_account", "max_time", "running_jobs_per_user"],
        "columns": ["limit", "value"],
        "headings": {"memory_per_account": "Memory per group"},
        "units": "slurm",
    });
    assert_eq!(rows(&written(CLUSTER), "limits", arguments), ["Memory per group | 3000G", "Time limit | 1-12:00:00"]);
}

#[test]
fn a_heading_is_text_and_names_its_unit() {
    let page = "{{ partition_table(columns=[\"partition\", \"max_time\"], headings={\"partition\": \"<b>Queue\"}, \
                units={\"max_time\": \"days\"}) }}";
    let html = TestBook::new().file("data/clusters/c.yaml", CLUSTER).page(page).html();
    for part in [">&lt;b&gt;Queue</th>", ">Time limit (days)</th>", ">1.5</td>", ">unlimited</td>"] {
        assert_contains(&html, part);
    }
}

#[test]
fn wrong_headings_and_units_are_pointed_at() {
    let calls = [
        (r#"node_table(headings={"memroy": "RAM"})"#, "there is no column `memroy`"),
        (r#"node_table(headings=["RAM"])"#, "`headings` must be a map from names to texts"),
        (r#"node_table(units={"memory": "gigs"})"#, "there is no unit `gigs`"),
        (r#"node_table(units={"memory": "days"})"#, "`memory` cannot be shown in `days`"),
        (r#"node_table(units={"nodes": "GiB"})"#, "`nodes` cannot be shown in `GiB`"),
        (r#"limits(partition="day", rows=["time"])"#, "there is no row `time`"),
    ];
    let page = String::from_iter(calls.map(|(call, _)| format!("{{{{ {call} }}}}\n\n")));
    let found = TestBook::new().file("data/clusters/c.yaml", CLUSTER).page(&page).diagnostics();
    assert_eq!(
        Vec::from_iter(found.iter().map(|fault| fault["message"].as_str().unwrap())),
        calls.map(|(_, message)| message)
    );
}

fn described(description: &str) -> TestBook {
    TestBook::new()
        .file("data/clusters/c.yaml", format!("partitions:\n  p:\n    description: '{description}'\n"))
        .page("# Home\n\n## Rules\n")
        .file("content/jobs/queues.md", "# Queues\n\n{{ partition_table(columns=[\"description\"]) }}\n")
}

#[test]
fn a_description_has_code_emphasis_and_links_from_the_content_folder() {
    let book = described("Use `-p` **now**; see [the *rules*](index.md#rules) <i>x</i> [y](javascript:z)");
    book.run(&["build"]).expect(0);
    let html = book.read("book/jobs/queues/index.html");
    assert_contains(
        &html,
        "Use <code>-p</code> <strong>now</strong>; see <a href=\"../../#rules\">the <em>rules</em></a>",
    );
    assert_contains(&html, "&lt;i&gt;x&lt;/i&gt; [y](javascript:z)");
    assert_lacks(&html, "href=\"javascript");
    let expanded = book.run(&["expand", "content/jobs/queues.md"]).expect(0).stdout;
    assert_contains(&expanded, "Use `-p` **now**; see [the *rules*](<../index.md#rules>)");
}

#[test]
fn a_broken_link_in_a_description_is_reported_in_the_yaml() {
    let found = described("[a](gone.md) [b](index.md#nowhere)").diagnostics();
    let in_yaml = found.iter().filter(|fault| fault["file"] == "data/clusters/c.yaml");
    let places =
        in_yaml.map(|fault| format!("{}:{} {}", fault["line"], fault["column"], fault["code"].as_str().unwrap()));
    assert_eq!(Vec::from_iter(places), ["3:23 link/missing-page", "3:36 link/missing-anchor"]);
}

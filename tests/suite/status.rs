//! `status`: what counts as free, busy and unavailable.

use serde_json::{Value, json};

use crate::harness::{TestBook, assert_contains, assert_lacks};
use crate::import::{NODES, PARTITIONS, imported, lab};

pub(crate) fn counts(free: u64, busy: u64, unavailable: u64) -> Value {
    json!({"free": free, "busy": busy, "unavailable": unavailable})
}

fn snapshot(book: &TestBook, from: &str) -> Value {
    book.run(&["status", "--cluster", "birch", "--from", from, "--out", "status.json"]).expect(0);
    serde_json::from_str(&book.read("status.json")).unwrap()
}

/// Replaces text in the record of one node or partition.
fn change(book: &TestBook, path: &str, name: &str, edits: &[(&str, &str)]) {
    let text = book.read(path);
    let record = text
        .split("\n\n")
        .find(|record| record.split_whitespace().next().is_some_and(|first| first.ends_with(name)))
        .unwrap();
    book.edit(path, record, &edits.iter().fold(record.to_owned(), |record, (old, new)| record.replace(old, new)));
}

#[test]
fn an_idle_cluster_counts_each_node_once_from_every_source() {
    for from in ["24.11/text", "24.11/json", "22.05/text", "22.05/json"] {
        let status = snapshot(&TestBook::bare(), &lab(&format!("birch/{from}")));
        assert_eq!((&status["total"]["nodes"], &status["total"]["gpus"]), (&counts(24, 0, 0), &counts(45, 0, 0)));
        assert_eq!(status["total"]["gpu_types"]["untyped"]["gpus"], counts(11, 0, 0));
        assert_eq!(
            status["partitions"]["buyin"]["gpu_types"]["h100"],
            json!({"nodes": counts(1, 0, 0), "gpus": counts(4, 0, 0)})
        );
    }
}

#[test]
fn variants_of_one_type_are_counted_apart_and_by_node() {
    let book = TestBook::bare().copy("tests/lab/clusters/birch/24.11/text", "dumps");
    change(&book, NODES, "=gpu2001", &[("=IDLE", "=MIXED"), ("AllocTRES=", "AllocTRES=cpu=1,gres/gpu=3")]);
    let variants = &snapshot(&book, "dumps")["partitions"]["gengpu"]["variants"];
    assert_eq!(
        variants["a100"],
        json!([
            {"features": ["gen10", "pcie"], "gpus": counts(6, 0, 0), "nodes_by_free": {"2": 3}},
            {"features": ["gen12", "sxm"], "gpus": counts(9, 3, 0), "nodes_by_free": {"1": 1, "4": 2}},
        ])
    );
    assert_eq!(variants["h100"], json!([{"features": [], "gpus": counts(8, 0, 0), "nodes_by_free": {"4": 2}}]));
}

#[test]
fn the_snapshots_folder_is_made_if_it_is_missing() {
    let (folder, from) = (TestBook::bare(), lab("birch/24.11/text"));
    folder.run(&["status", "--cluster", "birch", "--from", &from, "--out", "www/status/birch.json"]).expect(0);
    assert_contains(&folder.read("www/status/birch.json"), "gengpu");
}

#[test]
fn gpus_are_free_only_where_a_job_could_get_them() {
    let cases: [(&[(&str, &str)], _, _); 18] = [
        (&[("=IDLE", "=MIXED"), ("AllocTRES=", "AllocTRES=cpu=1,gres/gpu=1")], counts(7, 1, 0), counts(1, 1, 0)),
        (
            &[("=IDLE", "=MIXED"), ("NodeAddr", "GresUsed=gpu:h100:2(IDX:0,2)\n   NodeAddr")],
            counts(6, 2, 0),
            counts(1, 1, 0),
        ),
        (
            &[("=IDLE", "=IDLE+DRAIN"), ("AveWatts=0", "AveWatts=0\n   Reason=bad fan [bob@2027]")],
            counts(4, 0, 4),
            counts(1, 0, 1),
        ),
        (&[("=IDLE", "=MIXED+DRAIN"), ("AllocTRES=", "AllocTRES=gres/gpu:h100=1")], counts(4, 1, 3), counts(1, 0, 1)),
        (&[("=IDLE", "=ASLEEP")], counts(4, 0, 4), counts(1, 0, 1)),
        (&[("=IDLE", "=IDLE*")], counts(4, 0, 4), counts(1, 0, 1)),
        (&[("=IDLE", "=IDLE+CLOUD+POWERED_DOWN")], counts(8, 0, 0), counts(2, 0, 0)),
        (&[("=IDLE", "=ALLOCATED"), ("CPUAlloc=0", "CPUAlloc=64")], counts(4, 4, 0), counts(1, 1, 0)),
        (
            &[
                ("=IDLE", "=MIXED"),
                ("h100:4\n", "h100:4,shard:h100:32\n   GresUsed=gpu:h100:0(IDX:N/A),shard:h100:3(IDX:0-2)\n"),
                ("AllocTRES=", "AllocTRES=gres/shard=15"),
            ],
            counts(5, 3, 0),
            counts(1, 1, 0),
        ),
        (
            &[
                ("=IDLE", "=MIXED"),
                ("h100:4\n", "h100:4,shard:h100:32\n   GresUsed=gpu:h100:0(IDX:N/A),shard:h100:15(5/8,5/8,5/8,0/8)\n"),
            ],
            counts(5, 3, 0),
            counts(1, 1, 0),
        ),
        (
            &[
                ("=IDLE", "=MIXED"),
                ("h100:4\n", "h100:4,shard:32\n   GresUsed=gpu:h100:1(IDX:0),shard:(null):8(-/8,8/8,0/8,0/8)\n"),
            ],
            counts(6, 2, 0),
            counts(1, 1, 0),
        ),
        (
            &[
                ("=IDLE", "=MIXED"),
                ("h100:4\n", "h100:4,mps:400\n   GresUsed=gpu:h100:0(IDX:N/A),mps:h100:30(30/100,0/100,0/100,0/100)\n"),
            ],
            counts(7, 1, 0),
            counts(1, 1, 0),
        ),
        (
            &[("=IDLE", "=MIXED"), ("h100:4\n", "h100:4,shard:16\n"), ("AllocTRES=", "AllocTRES=gres/shard=3")],
            counts(5, 3, 0),
            counts(1, 1, 0),
        ),
        (&[("=IDLE", "=MIXED"), ("h100:4\n", "h100:4,shard:16\n")], counts(4, 4, 0), counts(1, 1, 0)),
        (&[("=IDLE", "=MIXED"), ("AllocMem=0", "AllocMem=1024000")], counts(4, 4, 0), counts(1, 1, 0)),
        (
            &[("=IDLE", "=MIXED"), ("AllocMem=0", "AllocMem=1020000 MemSpecLimit=4000")],
            counts(4, 4, 0),
            counts(1, 1, 0),
        ),
        (&[("=IDLE", "=MIXED"), ("Owner=N/A", "Owner=bob(2002)")], counts(4, 4, 0), counts(1, 1, 0)),
        // Nothing says how many are in use.
        (&[("=IDLE", "=MIXED"), (",gres/gpu=4,gres/gpu:h100=4", "")], counts(4, 4, 0), counts(1, 1, 0)),
    ];
    for (edits, gpus, nodes) in cases {
        let book = TestBook::bare().copy("tests/lab/clusters/birch/24.11/text", "dumps");
        change(&book, NODES, "=gpu3002", edits);
        let status = snapshot(&book, "dumps");
        assert_eq!(status["total"]["gpu_types"]["h100"], json!({"nodes": nodes, "gpus": gpus}), "{edits:?}");
        assert_eq!(status["partitions"]["gengpu"]["gpu_types"]["h100"]["gpus"], gpus);
        ["bob", "gpu3002"].iter().for_each(|private| assert_lacks(&status.to_string(), private));
    }
}

#[test]
fn hidden_partitions_leave_no_trace_and_closed_ones_offer_nothing() {
    let book = imported().file("data/clusters/birch.yaml", "partitions:\n  lab_itn: {hidden: true}\n");
    change(&book, PARTITIONS, "=mig", &[("Hidden=NO", "Hidden=YES")]);
    change(&book, PARTITIONS, "=gengpu", &[("State=UP", "State=DOWN")]);
    let status = snapshot(&book, "dumps");
    ["mig", "1g.10gb", "lab_itn", "untyped"].iter().for_each(|hidden| assert_lacks(&status.to_string(), hidden));
    assert_eq!(status["partitions"]["gengpu"]["gpus"], counts(0, 0, 26));
    assert_eq!(status["total"]["gpus"], counts(8, 0, 18));
}

#[test]
fn a_saved_dump_keeps_its_age() {
    let book = imported();
    let then = std::time::UNIX_EPOCH + std::time::Duration::from_secs(1_700_000_000);
    std::fs::File::open(book.path(NODES)).unwrap().set_modified(then).unwrap();
    assert_eq!(snapshot(&book, "dumps")["taken"], 1_700_000_000);
}

#[test]
fn faulty_input_leaves_the_last_snapshot() {
    let book = imported().file("status.json", "old");
    book.write(NODES, &book.read(NODES)[..1000]);
    for (from, cause) in [(NODES, "cut off"), (&lab("birch"), "what the nodes are doing")] {
        assert_contains(
            &book.run(&["status", "--cluster", "birch", "--from", from, "--out", "status.json"]).expect(2).stderr,
            cause,
        );
    }
    let slip = book.run(&["status", "--cluster", "brich", "--from", &lab("birch/24.11/text"), "--out", "status.json"]);
    assert_contains(&slip.expect(2).stderr, "did you mean `birch`?");
    let nodes = lab("birch/24.11/text/scontrol-show-node.txt");
    let other = book.run(&["status", "--cluster", "mahogany", "--from", &nodes, "--out", "status.json"]);
    assert_contains(&other.expect(2).stderr, "the input's nodes are those of `birch`");
    book.write(PARTITIONS, book.read(PARTITIONS).split("PartitionName=himem").next().unwrap());
    let cut = book.run(&["status", "--cluster", "birch", "--from", &nodes, PARTITIONS, "--out", "status.json"]);
    assert_contains(&cut.expect(2).stderr, "nodes name the partition `buyin`");
    assert_eq!(book.read("status.json"), "old");
}

//! Private and preemptible partitions: what an import finds, and what tables show.

use serde_json::{Value, json};

use crate::harness::TestBook;
use crate::import::{FILE, facts_in, import};
use crate::lab::Lab;
use crate::tables::{rows, written};

const PARTITIONS: &str = "\
NodeName=n[1-3] CPUs=4
PartitionName=owner Nodes=n1 PriorityTier=10
PartitionName=scavenge Nodes=n[1-2] AllowQos=low
PartitionName=killable Nodes=n1 PreemptMode=CANCEL
PartitionName=safe Nodes=n1 PreemptMode=OFF
PartitionName=apart Nodes=n3
";
const QOS: &str = "Name|Priority|Preempt|PreemptMode|Flags|UsageFactor|MaxWall\n\
                   normal|0|low,lowest|cluster||1.000000|\nlow|0||cluster||1.000000|\nlowest|0||cancel||1.000000|\n";

/// Each preemptible partition and QOS that these settings give, with its mode.
fn imported(settings: &str) -> Vec<String> {
    let conf = format!("ClusterName=birch\n{settings}\n{PARTITIONS}");
    let book = TestBook::new().file("dumps/slurm.conf", conf).file("dumps/qos.txt", QOS);
    import(&book, &["--from", "dumps"]).expect(0);
    preemptible(&book)
}

fn preemptible(book: &TestBook) -> Vec<String> {
    let facts = facts_in(book, FILE);
    let all = ["partitions", "qos"].into_iter().flat_map(|kind| facts[kind].as_object().unwrap());
    let preemptible = all.filter(|(_, own)| own["preemptible"] == Value::Bool(true));
    preemptible.map(|(name, own)| format!("{name} {}", own["preempt_mode"].as_str().unwrap())).collect()
}

#[test]
fn a_partition_is_preemptible_only_under_a_higher_one() {
    assert_eq!(
        imported("PreemptType=preempt/partition_prio\nPreemptMode=REQUEUE"),
        ["killable cancel", "scavenge requeue"]
    );
    assert_eq!(
        imported("PreemptType=preempt/partition_prio\nPreemptMode=GANG,SUSPEND"),
        ["killable cancel", "scavenge suspend"]
    );
    assert_eq!(imported(""), [""; 0]);
}

#[test]
fn a_qos_is_preemptible_if_another_lists_it() {
    assert_eq!(
        imported("PreemptType=preempt/qos\nPreemptMode=REQUEUE"),
        ["scavenge requeue", "low requeue", "lowest cancel"]
    );
}

#[test]
fn tables_show_and_filter_them() {
    let database = written(
        "partitions:\n  day: {approval: false}\n  scavenge: {preempt_mode: requeue}\n  idle: {preemptible: true}\n  \
         pi_a: {owner: The A group, preemptible: false}\n",
    );
    let names = |filter: &str, value: Value| {
        rows(&database, "partition_table", json!({filter: value, "columns": ["partition"]}))
    };
    assert_eq!(
        rows(&database, "partition_table", json!({})),
        ["day |  | Open", "scavenge | Yes: jobs are requeued | ", "idle | Yes | ", "pi_a | No | Private: The A group"]
    );
    assert_eq!(names("preemptible", json!(true)), ["scavenge", "idle"]);
    assert_eq!(names("ownership", json!("private")), ["pi_a"]);
    assert_eq!(names("ownership", json!("public")), ["day", "scavenge", "idle"]);
    assert_eq!(
        rows(&database, "limits", json!({"partition": "scavenge"})),
        ["Preemptible | Yes: jobs are requeued | "]
    );
}

#[test]
#[ignore = "needs root and Slurm's daemons"]
fn live_jobs_are_preempted_just_where_the_import_says() {
    let book = TestBook::new().copy("tests/lab/clusters/birch", "cluster");
    let partitions = "PreemptType=preempt/partition_prio\nPreemptMode=CANCEL\n\
                      PartitionName=owner Nodes=node[008-009] PriorityTier=10\n\
                      PartitionName=safe Nodes=node009 PreemptMode=OFF\n";
    book.write("cluster/slurm.conf", book.read("cluster/slurm.conf") + partitions);
    let lab = Lab::up_from(&book.path("cluster"));
    import(&book, &["--via", &lab.via()]).expect(0);
    assert_eq!(preemptible(&book), ["normal cancel", "short cancel"]);

    let submit = |partition: &str, node: &str| {
        let words = ["sbatch", "-p", partition, "-J", partition, "-w", node, "--exclusive", "--wrap=sleep 300"];
        lab.run("alice", &words).expect(0);
    };
    submit("short", "node008");
    submit("safe", "node009");
    lab.wait_for(&["squeue", "-ho%T"], "RUNNING\nRUNNING");
    submit("owner", "node008");
    submit("owner", "node009");
    lab.wait_for(
        &["squeue", "-h", "-Sj,i", "-tall", "-o%j:%T"],
        "owner:RUNNING\nowner:PENDING\nsafe:RUNNING\nshort:PREEMPTED",
    );
}

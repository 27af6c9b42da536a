//! `test --runner dry-run --record`: Slurm's answers, and the marks that they earn.

use std::fs;

use crate::cluster_tests::{job, on};
use crate::doctests::{assert_endings, book, test, tests};
use crate::harness::{Run, TestBook, assert_contains, assert_lacks};
use crate::lab::Lab;

const RECORD: &str = "data/test-results.json";
const ACCEPTED: &str = "accepted in a dry run on birch, ";
const REFUSED: &str = "refused in a dry run on birch, ";

/// Asks stand-ins for Slurm's commands, on a given day. They refuse whatever mentions `secret`.
fn dry_run(book: &TestBook, date: &str, more: &[&str]) -> Run {
    let submit = "if { echo \"$*\"; cat; } | grep -q secret; then echo 'error: not for you, alice' >&2; exit 1; fi";
    let programs = [
        ("sbatch", submit),
        ("srun", submit),
        ("scontrol", "echo 'ClusterName = birch'"),
        ("date", &format!("echo {date}")),
    ];
    for (name, code) in programs {
        book.write(&format!("bin/{name}"), format!("#!/bin/sh\n{code}\n"));
        book.set_mode(&format!("bin/{name}"), 0o755);
    }
    let via = format!("env PATH={}:/usr/bin:/bin", book.path("bin").display());
    test(book, &[&["--runner", "dry-run", "--record", "--via", &via], more].concat())
}

fn block(marks: &str, code: &str) -> String {
    format!("```bash {marks}\n{code}\n```\n\n")
}

fn counts<const N: usize>(book: &TestBook, marks: [&str; N]) -> [usize; N] {
    let html = book.html();
    marks.map(|mark| html.matches(mark).count())
}

#[test]
fn each_answer_earns_its_mark_until_something_changes() {
    let book = book(
        &[
            block("", &job("-p short -t 5", "true")),
            block("", "salloc -p gengpu --gres=gpu:1"),
            block("rejected", &job("-p short -t 9:00:00 -J secret", "true")),
            block("", &job("-p normal -t 5 -J secret", "true")),
            block("", "salloc -p short -t 5\nsbatch -p short job.sh"),
        ]
        .concat(),
    );
    let [checked] = counts(&book, ["Checked against"]);
    assert_endings(&dry_run(&book, "2027-01-02", &[]), &["passed", "passed", "passed", "disagreement", "passed"]);
    assert_eq!(
        counts(&book, [ACCEPTED, REFUSED, "2 January 2027", "Checked against", "ran on"]),
        [2, 1, 3, checked - 1, 0]
    );
    assert_contains(&book.html(), &format!("<p class=\"checked in-part\">{REFUSED}"));
    assert_lacks(&book.read(RECORD), "alice");

    let stale = || tests(&test(&book, &["--runner", "dry-run", "--stale", "--list"])).len();
    assert_eq!(stale(), 2);
    book.edit("content/index.md", "--gres=gpu:1", "--gres=gpu:2");
    assert_eq!((counts(&book, [ACCEPTED]), stale()), ([1], 3));
    book.edit("data/clusters/birch.slurm.yaml", "max_time: 04:00:00", "max_time: 03:00:00");
    assert_eq!((counts(&book, [ACCEPTED]), stale()), ([0], 4));

    book.edit("content/index.md", "-t 5 -J secret", "-t 5");
    dry_run(&book, "2027-01-03", &["--stale"]).expect(0);
    assert_eq!(counts(&book, [ACCEPTED, "3 January 2027", "Checked against"]), [3, 3, checked]);
    assert_eq!(book.read(RECORD).matches("\"answer\"").count(), 4);
}

#[test]
fn a_placeholder_in_another_schedulers_line_is_not_sent() {
    let book = book(&block("", "#!/bin/bash\n#PBS -q short -A <account>\ntrue"));
    assert_endings(&dry_run(&book, "2027-01-02", &[]), &["skipped"]);
    assert_endings(&dry_run(&book, "2027-01-02", &["--set", "account=p3001"]), &["passed"]);
}

#[test]
fn a_dry_run_keeps_the_runs_that_the_first_release_recorded() {
    let book = TestBook::bare().copy("tests/releases/0.1.0", "");
    fs::remove_file(book.path("content/old.md")).unwrap();
    dry_run(&book, "2027-01-04", &[]).expect(0);
    let [ran, on_the_same_day] = counts(&book, ["ran on birch, 4 January 2027", ACCEPTED]);
    dry_run(&book, "2027-02-01", &[]).expect(0);
    let [still_ran, later] = counts(&book, ["ran on birch, 4 January 2027", ACCEPTED]);
    assert_eq!((ran, still_ran), (5, 5));
    assert!(on_the_same_day < later, "{on_the_same_day} {later}");
}

#[test]
#[ignore = "needs root and Slurm"]
fn live_dry_runs_meet_a_private_filter_and_outlast_real_runs() {
    const FILTER: &str = "function slurm_job_modify() return slurm.SUCCESS end\n\
        function slurm_job_submit(job)\n\
        if job.script == nil and job.time_limit > 60 then return slurm.ERROR end return slurm.SUCCESS end\n";
    let cluster = TestBook::bare().file("job_submit.lua", FILTER);
    let cluster = ["slurm.conf", "gres.conf", "sacctmgr.txt"]
        .iter()
        .fold(cluster, |cluster, name| cluster.copy(&format!("tests/lab/clusters/birch/{name}"), name));
    cluster.edit("slurm.conf", "ClusterName=birch", "ClusterName=birch\nJobSubmitPlugins=lua");
    let lab = Lab::up_from(&cluster.path(""));

    let book = book(
        &[
            block("test", &job("-p short -t 5", "true")),
            block("", &job("-p short -t 90", "true")),
            block("rejected", "salloc -p short -t 90"),
        ]
        .concat(),
    );
    book.edit("data/clusters/birch.slurm.yaml", "submit_plugins: []", "submit_plugins: [lua]");
    assert_endings(&on(&lab, &book, "dry-run", &["--record"]), &["passed"; 3]);
    assert_eq!(lab.run("alice", &["squeue", "-h", "-t", "all"]).stdout, "");
    assert_eq!(counts(&book, [ACCEPTED, REFUSED, "ran on"]), [2, 1, 0]);
    assert_endings(&on(&lab, &book, "slurm", &["--record"]), &["passed"]);
    assert_eq!(counts(&book, [ACCEPTED, REFUSED, "ran on"]), [1, 1, 1]);
    assert_contains(&book.read(RECORD), "\"answer\": \"rejected\"");
}

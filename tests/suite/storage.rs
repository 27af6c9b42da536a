//! File systems: in the database, in sentences and in `storage_table()`.

use serde_json::json;

use crate::harness::{TestBook, assert_contains};
use crate::tables::{rows, written};

const CLUSTER: &str = "\
filesystems:
  home: {title: Home, path: /home/$USER, variable: $HOME, quota: 50 GB, quota_per: user, purge_after: never, backup: yes}
  scratch: {quota: 2.5T, max_files: 1500000, purge_after: 2 weeks, purge_by: access, backup: false, capacity: 3P}
  local: {variable: TMPDIR, quota: unlimited, quota_per: job, max_files: 100, purge_after: job}
";

#[test]
fn each_file_system_has_a_row() {
    assert_eq!(
        rows(&written(CLUSTER), "storage_table", json!({})),
        [
            "Home | /home/$USER; $HOME | 50 GiB; per user |  | Never | Yes",
            "scratch |  | 2.5 TiB | 1,500,000 | 14 days after last use | No",
            "local | $TMPDIR | unlimited | 100 | When the job ends | ",
        ]
    );
    let columns = ["quota", "quota_per", "purge_after", "purge_by", "capacity"];
    assert_eq!(
        rows(&written(CLUSTER), "storage_table", json!({"filesystem": ["scratch", "home"], "columns": columns})),
        ["2.5 TiB |  | After 14 days | last use | 3 PiB", "50 GiB | user | Never |  | "]
    );
}

#[test]
fn a_sentence_reads_the_same_facts() {
    let page = "{% set s = cluster.filesystems.scratch %}{{ s.title }}: {{ s.quota }} of {{ s.capacity }} for \
                {{ s.purge_after }}, or {{ s.purge_after.seconds / 3600 }} hours; {{ cluster.filesystems.home.purge_after }}.";
    let html = TestBook::new().file("data/clusters/c.yaml", CLUSTER).page(page).html();
    assert_contains(&html, "scratch: 2.5 TiB of 3 PiB for 14 days, or 336 hours; never.");
}

#[test]
fn a_figure_with_no_unit_is_not_read_as_slurm_would() {
    let yaml = "filesystems:\n  a:\n    purge_after: 30\n    quota: 50\n    variable: /scratch\n";
    let found = TestBook::new().file("data/clusters/c.yaml", yaml).page("# A\n").diagnostics();
    assert_eq!(
        Vec::from_iter(found.iter().map(|fault| format!("{} {}", fault["line"], fault["message"].as_str().unwrap()))),
        [
            "3 `30` is not an age",
            "4 a size with no unit is in MiB, so this is 50 MiB",
            "5 `/scratch` is not the name of a variable"
        ]
    );
}

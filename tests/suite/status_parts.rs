//! `status`: the queue, past waits, the week's free GPUs and maintenance, from commands that print prepared answers.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use crate::harness::{Run, TestBook, assert_contains, assert_lacks};
use crate::status::counts;

const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;
const STATE: &str = ".status.json.state";
const QUEUE: &str = "UID@HET_JOB_ID@PARTITION@PRIORITY@ELIGIBLE_TIME@NODES@TASKS@FEATURES@TRES_ALLOC@TRES_PER_JOB@\
    TRES_PER_NODE@TRES_PER_SOCKET@TRES_PER_TASK@REASON\n";
const JOBS: &str = "UID|Partition|ReservationId|Eligible|Start|AllocTRES|NodeList\n";
const H100: &str = "cpu=1,gres/gpu:h100=1,gres/gpu=1";
/// Each command notes its words in `asked`, runs `NAME.sh` if there is one, and prints `said/NAME`.
const COMMAND: &str = r#"#!/bin/sh
name=${0##*/}
echo "$name $*" >>asked
[ "$name" != scontrol ] || name=$(echo "$*" | sed 's/.*show \([a-z_]*\).*/\1/')
[ ! -e "$name.sh" ] || . "./$name.sh"
cat "said/$name"
"#;

fn now() -> u64 {
    UNIX_EPOCH.elapsed().unwrap().as_secs()
}

/// An idle birch that has run no jobs.
fn cluster() -> TestBook {
    let dumps = "tests/lab/clusters/birch/24.11/text/scontrol-show";
    let mut folder = TestBook::bare();
    for kind in ["node", "partition", "config"] {
        folder = folder.copy(&format!("{dumps}-{kind}.txt"), &format!("said/{kind}"));
    }
    for name in ["scontrol", "squeue", "sacct", "sacctmgr", "id"] {
        folder.write(&format!("bin/{name}"), COMMAND);
        folder.set_mode(&format!("bin/{name}"), 0o755);
    }
    folder
        .file("said/squeue", QUEUE)
        .file("said/sacct", JOBS)
        .file("said/sacctmgr", "SlurmDBD configuration:\nPrivateData            = none\n")
        .file("said/reservation", "No reservations in the system\n")
}

/// The snapshot, and the notes.
#[track_caller]
fn status(folder: &TestBook, more: &[&str]) -> (Value, String) {
    let arguments = [&["status", "--cluster", "birch", "--out", "status.json"], more].concat();
    let run = Run::of(&mut folder.command_after("PATH=$PWD/bin:$PATH; export TZ=EST5EDT,M3.2.0,M11.1.0", &arguments));
    let notes = run.expect(0).stderr;
    (serde_json::from_str(&folder.read("status.json")).unwrap(), notes)
}

/// Rows of `sacct` for jobs in `gengpu` that started at one time, after 1, 2, 3... minutes.
fn jobs(count: u64, start: u64, tres: &str) -> String {
    (1..=count).map(|at| format!("{}|gengpu||{}|{start}|{tres}|gpu3001\n", 2000 + at % 2, start - 60 * at)).collect()
}

fn let_time_pass(folder: &TestBook, seconds: u64) {
    let mut state: Value = serde_json::from_str(&folder.read(STATE)).unwrap();
    for key in ["asked", "answered"] {
        state["accounting"][key] = state["accounting"][key].as_u64().map(|time| time - seconds).into();
    }
    folder.write(STATE, state.to_string());
}

/// How many hours back each query of accounting has reached.
fn queries(folder: &TestBook) -> Vec<u64> {
    let since = |rest: &str| format!("{}Z", &rest[..19]).parse::<jiff::Timestamp>().unwrap().as_second() as u64;
    folder.read("asked").split("--starttime=").skip(1).map(|rest| (now() - since(rest)) / HOUR).collect()
}

fn reservation(times: (impl ToString, impl ToString), nodes: &str, flags: &str) -> String {
    let (start, end) = (times.0.to_string(), times.1.to_string());
    format!(
        "ReservationName=zq StartTime={start} EndTime={end} Duration=1\n   Nodes={nodes} NodeCnt=1 Flags={flags}\n   \
         TRES=cpu=1\n   Users=zquser Accounts=(null) State=INACTIVE\n\n"
    )
}

#[test]
fn a_waiting_job_counts_in_each_pool_that_could_run_it() {
    // Its partitions, nodes, tasks, constraint and five kinds of TRES; then the GPUs in all, of a100 and of h100.
    for (request, gpus) in [
        ("gengpu@1@1@(null)@cpu=1,gres/gpu=2@N/A@gres:gpu:h100:2@N/A@N/A", [2, 0, 2]),
        ("gengpu@2-4@2@(null)@cpu=2@N/A@gres/gpu:h100:2@N/A@N/A", [4, 0, 4]),
        ("gengpu@1@3@(null)@cpu=12@N/A@N/A@N/A@cpu=4,gres/gpu:a100=1", [3, 3, 0]),
        ("gengpu@1@1@(null)@cpu=1@N/A@gres:gpu@N/A@N/A", [1, 1, 1]),
        ("gengpu,buyin@1@1@(null)@cpu=1@gres/gpu:3@N/A@N/A@N/A", [3, 3, 3]),
        ("gengpu@1@1@gen13@cpu=1@N/A@gres/gpu:1@N/A@N/A", [1, 0, 1]),
        ("gengpu@1@1@sxm&(gen10|gen12)@cpu=1@N/A@gres/gpu:1@N/A@N/A", [1, 1, 0]),
        ("gengpu@2@2@[gen12*1&gen13*1]@cpu=2@N/A@gres/gpu:1@N/A@N/A", [2, 2, 2]),
        ("gengpu@1@1@(null)@cpu=1@N/A@gres/shard:4@N/A@N/A", [0, 0, 0]),
    ] {
        let (partitions, rest) = request.split_once('@').unwrap();
        let row = format!("2001@N/A@{partitions}@100@{}@{rest}@Resources\n", now() - 5);
        let (snapshot, notes) = status(&cluster().file("said/squeue", QUEUE.to_owned() + &row.repeat(3)), &[]);
        for usage in [&snapshot["total"], &snapshot["partitions"]["gengpu"]] {
            assert_eq!(usage["pending"], json!({"jobs": 3, "gpus": 3 * gpus[0]}), "{request}\n{notes}");
            for (kind, gpus) in [("a100", gpus[1]), ("h100", gpus[2])] {
                let expected = json!({"jobs": 3 * gpus.min(1), "gpus": 3 * gpus});
                assert_eq!(usage["gpu_types"][kind]["pending"], expected, "{kind} for {request}");
            }
        }
    }
}

#[test]
fn only_jobs_that_wait_for_their_turn_are_counted() {
    let (past, future) = ((now() - 5).to_string(), (now() + HOUR).to_string());
    for (partition, priority, eligible, reason, jobs) in [
        ("gengpu", 1, &*past, "ReqNodeNotAvail, UnavailableNodes:gpu[1-2] @ rack", 1),
        ("gengpu", 1, &past, "BeginTime", 1),
        ("gengpu", 1, &future, "BeginTime", 0),
        ("gengpu", 0, &past, "launch failed requeued held", 0),
        ("gengpu", 1, "N/A", "None", 0),
        ("gengpu", 1, &past, "DependencyNeverSatisfied", 0),
        ("gengpu", 1, &past, "JobArrayTaskLimit", 0),
        ("unlisted", 1, &past, "Resources", 0),
    ] {
        let row = format!("2001@N/A@{partition}@{priority}@{eligible}@1@1@(null)@cpu=1@N/A@N/A@N/A@N/A@{reason}\n");
        let (snapshot, _) = status(&cluster().file("said/squeue", QUEUE.to_owned() + &row), &[]);
        assert_eq!(snapshot["total"]["pending"]["jobs"], jobs, "{row}");
    }
}

#[test]
fn waits_are_of_enough_jobs_that_started_in_the_last_week() {
    let start = now() - DAY;
    let rows = [
        jobs(20, start, H100),
        // The node tells their type.
        jobs(19, start, "cpu=1,gres/gpu=4"),
        jobs(20, now() - 7 * DAY - 60, H100),
        jobs(20, start, H100).replace("gengpu||", "gengpu|7|"),
        jobs(20, start, ""),
        jobs(19, start, "cpu=1").replace("gengpu", "short"),
    ];
    let (snapshot, _) = status(&cluster().file("said/sacct", JOBS.to_owned() + &rows.concat()), &[]);
    let of_one = json!({"gpus": [1, 1], "jobs": 20, "median": 600, "p90": 1080});
    let gengpu = &snapshot["partitions"]["gengpu"]["gpu_types"];
    assert_eq!(gengpu["h100"]["waits"], json!({"jobs": 39, "median": 600, "p90": 1080, "sizes": [of_one]}));
    assert_eq!((gengpu["a100"].get("waits"), snapshot["partitions"]["short"].get("waits")), (None, None));
    assert_eq!(snapshot["total"]["waits"]["jobs"], 58);
}

#[test]
fn slurmdbd_is_asked_hourly_and_for_what_is_new() {
    let known = JOBS.to_owned() + &jobs(20, now() - DAY, H100) + &jobs(5, now() - 60, H100);
    let folder = cluster().file("said/sacct", &known);
    let counted = || status(&folder, &[]).0["total"]["waits"]["jobs"].clone();
    assert_eq!(counted(), 25);
    folder.write("said/sacct", known + &jobs(7, now(), H100));
    let_time_pass(&folder, HOUR - 300);
    assert_eq!((counted(), queries(&folder)), (25.into(), vec![168]));
    assert_eq!(folder.read("asked").matches("sacctmgr").count(), 1);
    let_time_pass(&folder, 300);
    assert_eq!(counted(), 32);
    assert!(matches!(queries(&folder)[..], [168, 1 | 2]));
}

#[test]
fn a_part_that_fails_is_noted_once_and_the_rest_is_written() {
    let refusal = "echo 'error: Access denied' >&2; exit 1";
    for (command, code, part, cause) in [
        ("squeue", refusal, "pending", "Access denied"),
        ("squeue", "echo Welcome; exit", "pending", "not recognised"),
        ("squeue", "cat said/squeue; echo 1@N/A@gengpu@1; exit", "pending", ":2: this row has 4 columns"),
        ("reservation", refusal, "maintenance", "Access denied"),
        ("reservation", "echo ReservationName=a StartTime=1; exit", "maintenance", "cut off"),
        ("sacct", refusal, "waits", "Access denied"),
        ("sacct", "echo '1|gengpu||noon|99999999999|cpu=1|a' >>said/sacct", "waits", "`noon` is not a time"),
        ("sacct", "cp status.json early.json; sleep 60", "waits", "timed out"),
    ] {
        let folder = cluster().file("said/sacct", JOBS.to_owned() + &jobs(20, now(), H100));
        folder.write(&format!("{command}.sh"), code);
        let (snapshot, notes) = status(&folder, &["--timeout", "3"]);
        assert_eq!(snapshot["total"]["gpus"], counts(45, 0, 0));
        for key in ["pending", "maintenance", "history", "waits"] {
            assert_eq!(snapshot.get(key).or(snapshot["total"].get(key)).is_none(), key == part, "{key} after {code}");
        }
        assert_contains(&notes, &format!("--skip {part}"));
        assert_contains(&notes, cause);
        if cause == "timed out" {
            assert_eq!(folder.read("early.json"), folder.read("status.json"));
        }
        assert_eq!((status(&folder, &[]).1, queries(&folder).len()), (String::new(), 1));
    }
}

#[test]
fn known_waits_outlast_a_failure_but_not_a_change_to_private_jobs() {
    let folder = cluster().file("said/sacct", JOBS.to_owned() + &jobs(20, now() - DAY, H100));
    status(&folder, &[]);
    folder.write("sacct.sh", "exit 1");
    let_time_pass(&folder, HOUR);
    assert_eq!(status(&folder, &[]).0["total"]["waits"]["jobs"], 20);

    folder.write("sacct.sh", "");
    folder.write("said/id", "2001\n");
    folder.edit("said/sacctmgr", "none", "jobs,usage");
    let_time_pass(&folder, HOUR);
    let (snapshot, notes) = status(&folder, &[]);
    assert_eq!(snapshot["total"].get("waits"), None);
    assert_contains(&notes, "PrivateData=jobs");
}

#[test]
fn without_settings_one_users_jobs_are_not_taken_for_all() {
    let rows = JOBS.to_owned() + &jobs(20, now(), H100);
    for (rows, is_shown) in [(rows.clone(), true), (rows.replace("2000|g", "2001|g"), false)] {
        let folder = cluster().file("said/sacct", rows).file("sacctmgr.sh", "exit 1");
        assert_eq!(status(&folder, &[]).0["total"].get("waits").is_some(), is_shown);
    }
}

#[test]
fn maintenance_names_the_partitions_that_stop() {
    let (soon, later) = ((now() + HOUR, now() + DAY), (now() + 2 * DAY, now() + 3 * DAY));
    let reservations = [
        reservation(later, "gpu[3001-3002],node008", "MAINT,SPEC_NODES"),
        reservation(soon, "lab-2-[1-5],mig01", "MAINT"),
        reservation(soon, "lab-3-1", "IGNORE_JOBS,MAINT"),
        reservation(soon, "himem01", "SPEC_NODES"),
        reservation(soon, "himem01", "MAINT,TIME_FLOAT"),
        reservation(soon, "(null)", "MAINT,LICENSE_ONLY"),
        reservation((1, 2), "himem01", "MAINT"),
    ];
    let folder = cluster().file("said/reservation", reservations.concat());
    let partly = json!({"buyin": ["h100"], "gengpu": ["h100"], "normal": [], "short": []});
    let expected = json!([
        {"start": soon.0, "end": soon.1, "partitions": ["lab_itn", "mig"]},
        {"start": later.0, "end": later.1, "partitions": [], "partly": partly},
    ]);
    assert_eq!(status(&folder, &[]).0["maintenance"], expected);
    assert_lacks(&(folder.read("status.json") + &folder.read(STATE)), "zq");
}

#[test]
fn saved_dates_are_read_by_the_local_clocks() {
    // The clocks go forward in between.
    let folder = cluster().file("stop", reservation(("2040-03-11T00:00:00", "2040-03-11T06:00:00"), "mig01", "MAINT"));
    let (snapshot, notes) = status(&folder, &["--from", "said/node", "said/partition", "stop"]);
    let start = "2040-03-11T05:00Z".parse::<jiff::Timestamp>().unwrap().as_second();
    assert_eq!(snapshot["maintenance"], json!([{"start": start, "end": start + 5 * 3600, "partitions": ["mig"]}]));
    assert_eq!((notes.as_str(), folder.path("asked").exists()), ("", false));
}

#[test]
fn the_week_has_each_hours_mean_and_its_gaps() {
    let (folder, first) = (cluster(), now() / HOUR * HOUR - 30 * DAY);
    let idle = folder.read("said/node");
    let history_at = |time: u64, state: &str| {
        folder.write("said/node", idle.replace("State=IDLE", state));
        let nodes = std::fs::File::open(folder.path("said/node")).unwrap();
        nodes.set_modified(UNIX_EPOCH + std::time::Duration::from_secs(time)).unwrap();
        let history = &status(&folder, &["--from", "said/node", "said/partition"]).0["history"];
        (history["start"].as_u64().unwrap(), history["free"]["h100"].as_array().unwrap().clone())
    };
    history_at(first, "State=IDLE");
    history_at(first + 120, "State=DOWN");
    assert_eq!(history_at(first + 2 * HOUR, "State=IDLE"), (first, vec![4.into(), Value::Null, 8.into()]));
    let (start, hours) = history_at(first + 169 * HOUR, "State=DOWN");
    assert_eq!((start, hours.len(), &hours[0], &hours[167]), (first + 2 * HOUR, 168, &8.into(), &0.into()));
}

#[test]
fn a_damaged_state_is_replaced_and_skipped_parts_are_not_asked_for() {
    let folder = cluster().file(STATE, "{\"format\":");
    let (snapshot, notes) = status(&folder, &["--skip", "waits,pending"]);
    assert_contains(&notes, "the week starts anew");
    assert_eq!((snapshot["total"].get("pending"), &snapshot["history"]["free"]["h100"]), (None, &json!([8])));
    ["squeue", "sacct"].iter().for_each(|command| assert_lacks(&folder.read("asked"), command));
    assert_eq!(status(&folder, &[]).1, "");
}

#[test]
fn a_stream_gets_one_snapshot_and_spares_slurmdbd() {
    let folder = cluster();
    let arguments = ["status", "--cluster", "birch", "--out", "/dev/stdout"];
    let run = |more: &[&str]| Run::of(folder.command_after("PATH=$PWD/bin:$PATH", &arguments).args(more)).expect(0);
    assert_eq!((run(&[]).json().get("history"), queries(&folder).len()), (None, 0));
    assert_eq!((run(&["--state", "week"]).json().get("history").is_some(), queries(&folder).len()), (true, 1));
}

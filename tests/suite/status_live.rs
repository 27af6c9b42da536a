//! The queue, past waits and maintenance, from Slurm's own daemons. `tests/browser/status.live.js` follows them to a page.

use serde_json::{Value, json};

use crate::harness::{TestBook, assert_contains};
use crate::lab::Lab;
use crate::status::counts;

/// The first job takes all the GPUs of `buyin` that the others ask for.
const JOBS: &str = r"s() { sbatch --parsable --wrap='sleep 300' -p buyin -A b1042 $*; }
first=$(s -N2 --gres=gpu:4)
until squeue -hj $first -o%T | grep -q RUNNING; do sleep 0.2; done
s --gpus=h100:3; s --gres=gpu:h100:1 --array=1-10; s --gres=gpu:2 --constraint=gen13
s --gpus-per-task=1 -n3; s --gres=gpu:h100:1 : -p buyin -A b1042 --gres=gpu:a100:2
s --gres=gpu:1 --hold; s --gres=gpu:1 --array=1-3 --dependency=afterok:$first; s --gres=gpu:1 --begin=now+1hour
s -p mig --gres=gpu:1g.10gb:1 --array=1-4%1
sbatch -p short --array=1-20 --wrap=true";

#[test]
#[ignore = "needs root and Slurm's daemons"]
fn live_queues_are_counted_only_by_who_sees_them_all() {
    let (lab, folder) = (Lab::up("birch"), TestBook::bare());
    let as_root = |script: &str| lab.run("root", &["sh", "-ec", script]).expect(0);
    // Each snapshot has a state of its own, so slurmdbd is asked for each.
    let status = |user, out: &str| {
        let run = lab.gresbook(user, &folder, &["status", "--cluster=birch", "--timeout=5", "--out", out]).expect(0);
        (serde_json::from_str::<Value>(&folder.read(out)).unwrap(), run.stderr)
    };
    lab.run("alice", &["sh", "-ec", JOBS]).expect(0);
    as_root(
        "scontrol create reservation StartTime=2035-07-01T08:00 Duration=60 Flags=MAINT Nodes=gpu[3001-3002] Users=root",
    );
    lab.wait_for(&["sh", "-c", "sacct -nX -o State | grep -c COMPLETED"], "20");
    lab.wait_for(&["squeue", "-pmig", "-ho%r"], "JobArrayTaskLimit");

    let (open, notes) = status("alice", "open.json");
    let buyin = &open["partitions"]["buyin"];
    assert_eq!(buyin["pending"], json!({"jobs": 14, "gpus": 21}));
    assert_eq!(buyin["gpu_types"]["h100"]["pending"], json!({"jobs": 14, "gpus": 19}));
    assert_eq!(buyin["gpu_types"]["a100"]["pending"], json!({"jobs": 2, "gpus": 5}));
    assert_eq!(open["total"]["pending"], buyin["pending"]);
    assert_eq!(open["partitions"]["short"]["waits"]["jobs"], 20);
    assert_eq!(open["maintenance"][0]["partly"], json!({"buyin": ["h100"], "gengpu": ["h100"]}));
    assert_eq!(notes, "");

    as_root("echo PrivateData=jobs >>/etc/slurm/slurmdbd.conf; sacctmgr -i reconfigure");
    let (private, notes) = status("alice", "accounting.json");
    assert_eq!((&private["total"]["pending"], private["total"].get("waits")), (&buyin["pending"], None));
    assert_contains(&notes, "PrivateData=jobs");

    as_root("echo PrivateData=jobs,reservations >>/etc/slurm/slurm.conf; scontrol reconfigure");
    let (private, _) = status("alice", "private.json");
    assert_eq!((private["total"].get("pending"), private.get("maintenance")), (None, None));
    as_root("sacctmgr -i modify user alice set AdminLevel=Operator");
    lab.wait_for(&["scontrol", "show", "assoc_mgr", "flags=users"], "AdminLevel=Operator");
    let (operators, _) = status("alice", "operator.json");
    assert_eq!((&operators["total"], &operators["maintenance"]), (&open["total"], &open["maintenance"]));

    as_root("kill -STOP $(cat /run/slurm/slurmdbd.pid)");
    let (hanging, notes) = status("root", "hanging.json");
    assert_eq!((&hanging["total"]["gpus"], &hanging["total"]["pending"]), (&counts(36, 9, 0), &buyin["pending"]));
    assert_contains(&notes, "`sacct` timed out");
}

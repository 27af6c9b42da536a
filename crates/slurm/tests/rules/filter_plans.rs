//! Generated requests and stated limits behind a submit filter.

use super::*;

const UNSET: &str = "local time = job.time_limit ~= slurm.NO_VAL and job.time_limit
    local cpus = job.cpus_per_task ~= slurm.NO_VAL16 and job.cpus_per_task
    local gpus = tonumber((job.gres or job.tres_per_job or ''):match('%d+$'))";

fn refusing(condition: &str) -> Cluster {
    filtered(&format!("{UNSET}\nif {condition} then slurm.user_msg('not so') return slurm.ERROR end"))
}

fn wish(partition: &str, gpus: Option<u64>) -> Wish {
    Wish { partition: Some(partition.into()), gpus: gpus.map(Amount::Exactly), ..Wish::default() }
}

#[test]
fn a_plan_is_one_that_the_filter_lets_through() {
    let usual = "--partition=multi --qos=large --nodes=1 --ntasks-per-node=1 --gres=gpu:2 --cpus-per-task=16 --mem=128G --time=01:00:00";
    for (condition, old, new) in [
        ("false", "", ""),
        ("cpus and cpus > 3 * (gpus or 0)", "--cpus-per-task=16", "--cpus-per-task=6"),
        ("gpus and cpus ~= 7 * gpus", "--cpus-per-task=16", "--cpus-per-task=14"),
        ("job.min_mem_per_node", "--mem=128G", "--mem-per-gpu=64G"),
        ("job.min_mem_per_node or job.mem_per_tres", " --mem=128G", ""),
        ("job.ntasks_per_node ~= slurm.NO_VAL16", " --ntasks-per-node=1", ""),
        (
            "job.min_nodes ~= slurm.NO_VAL",
            "--nodes=1 --ntasks-per-node=1 --gres=gpu:2 --cpus-per-task=16 --mem=128G",
            "--gres=gpu:2",
        ),
        ("not time or time <= 300", "--time=01:00:00", "--time=12:00:00"),
        ("not job.account", "--qos", "--account=biology --qos"),
        ("not job.comment", "--time=01:00:00", "--time=01:00:00 --comment=<comment>"),
        ("job.shared ~= 0", "--time", "--exclusive --time"),
        ("job.gres and not job.gres:find('100')", "gpu:2", "gpu:a100:2"),
        ("job.gres", "--gres=gpu:2", "--gpus=2"),
    ] {
        let planned = plan(&refusing(condition), None, &wish("multi", Some(2)))
            .unwrap_or_else(|why| panic!("{condition}: {why:?}"));
        assert_eq!(planned.options.join(" "), usual.replacen(old, new, 1), "{condition}");
    }
}

#[test]
fn a_filter_that_chooses_the_partition_is_left_to_choose() {
    let cluster = filtered("if job.partition then return slurm.ERROR end job.partition = job.gres and 'gpu' or 'cpu'");
    let planned = plan(&cluster, None, &wish("gpu", Some(1))).unwrap();
    assert!(planned.options.iter().all(|option| !option.starts_with("--partition")), "{planned:?}");
    assert_eq!(planned.job.partition.as_deref(), Some("gpu"));
}

#[test]
fn where_there_is_no_plan_the_filter_says_why() {
    let why = |cluster: Cluster| plan(&cluster, None, &wish("multi", Some(2))).unwrap_err().remove(0).message;
    assert_eq!(why(refusing("gpus")), "not so");
    assert_eq!(why(filtered("job.partition = 'gpu'")), "the submit filter moves such a job to `gpu`");
}

#[test]
fn limits_are_what_the_filter_really_allows() {
    let of = |cluster: Cluster| limits(&cluster, None, &wish("multi", None)).unwrap();
    let by_filter = |fact: Option<Fact>| matches!(fact, Some(Fact::Filter(_)));
    let time = of(refusing("time and time > 500")).time.unwrap();
    assert_eq!((time.value, by_filter(time.fact)), (Duration::from_minutes(500), true));
    let window = of(refusing("not time or time <= 300 or time > 900")).time.unwrap();
    assert_eq!(window.value, Duration::from_minutes(900));
    let clamped =
        of(filtered("job.time_limit = job.time_limit == slurm.NO_VAL and 20 or math.min(job.time_limit, 90)"));
    assert_eq!((clamped.time.unwrap().value, clamped.default_time), (Duration::from_minutes(90), "20m".parse().ok()));
    let tied = of(refusing("not gpus or gpus > 3 or cpus and cpus > 5 * gpus"));
    let amounts = [tied.min_gpus, tied.gpus_per_node, tied.cpus_per_node].map(|bound| bound.unwrap().value);
    assert_eq!(amounts, [1, 3, 15]);
    assert_eq!(of(refusing("job.min_mem_per_node")).memory_per_node, None);
}

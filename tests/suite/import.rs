//! `import slurm` on saved dumps: what it writes, what it leaves alone, and the drift that it reports.

use std::path::Path;

use serde_json::{Value, json};

use crate::harness::{Run, TestBook, assert_contains, assert_generated, assert_lacks, repository};

pub(crate) const FILE: &str = "data/clusters/birch.slurm.yaml";
pub(crate) const NODES: &str = "dumps/scontrol-show-node.txt";
pub(crate) const PARTITIONS: &str = "dumps/scontrol-show-partition.txt";
pub(crate) const ASSOCIATIONS: &str = "dumps/sacctmgr-show-assoc.txt";

pub(crate) fn lab(path: &str) -> String {
    repository().join("tests/lab/clusters").join(path).to_str().unwrap().to_owned()
}

/// Runs `import slurm --cluster birch`.
pub(crate) fn import(book: &TestBook, more: &[&str]) -> Run {
    book.run(&[&["import", "slurm", "--cluster", "birch"], more].concat())
}

/// A book that has imported its own copy of birch's dumps.
pub(crate) fn imported() -> TestBook {
    let book = TestBook::new().copy("tests/lab/clusters/birch/24.11/text", "dumps");
    import(&book, &["--from", "dumps", "--user", "alice"]).expect(0);
    book
}

/// A generated file as data.
pub(crate) fn facts_in(book: &TestBook, path: &str) -> Value {
    let text = book.read(path);
    let tree = base::yaml::parse(&base::source::Source::new(path, &*text).whole()).unwrap();
    serde_json::to_value(tree.to_value()).unwrap()
}

/// What a first import of these arguments writes.
pub(crate) fn fresh(arguments: &[&str]) -> Value {
    let book = TestBook::new();
    import(&book, arguments).expect(0);
    facts_in(&book, FILE)
}

/// Fails unless every fact of `part` is in `whole`, and gives how many there are.
#[track_caller]
pub(crate) fn assert_within(part: &Value, whole: &Value, path: &str) -> usize {
    match part.as_object() {
        Some(map) => map.iter().map(|(key, value)| assert_within(value, &whole[key], &format!("{path}.{key}"))).sum(),
        None => {
            assert_eq!(part, whole, "{path}");
            1
        }
    }
}

fn drift(book: &TestBook) -> String {
    let before = book.read(FILE);
    let run = import(book, &["--from", "dumps", "--check"]).expect(1);
    assert_eq!(book.read(FILE), before);
    run.stdout
}

#[test]
fn the_shipped_clusters_are_what_an_import_writes() {
    for cluster in ["birch", "alder"] {
        let (book, path) = (TestBook::new(), format!("data/clusters/{cluster}.slurm.yaml"));
        let dumps = lab(&format!("{cluster}/24.11/text"));
        book.run(&["import", "slurm", "--cluster", cluster, "--from", &dumps, "--user", "alice"]).expect(0);
        assert_generated(&path, &book.read(&path));
    }
}

#[test]
fn the_facts_are_those_of_the_configuration() {
    let facts = fresh(&["--from", &lab("birch/22.05/text"), "--user", "alice"]);
    let expected = json!({
        "scheduler_version": "22.05.8",
        "settings": {"enforce": ["associations", "limits", "qos"], "default_memory_per_cpu": "3G", "max_array_size": 5001},
        "nodes": {
            "h100-gpu3001": {"hosts": "gpu[3001-3002]", "cpus": 64, "memory": "1000G", "gpus": {"h100": 4}},
            "gpu-mig01": {"gpus": {"1g.10gb": 4, "2g.20gb": 2, "3g.40gb": 2}},
            "gpu-lab-2-1": {"hosts": "lab-2-[1-5]", "gpus": 2, "features": ["gpu_gtx1080ti"]},
        },
        "partitions": {
            "short": {"default": true, "max_time": "04:00:00", "max_nodes": "unlimited"},
            "mig": {"default_memory_per_gpu": "16000M", "qos": "p_mig", "max_nodes": 1},
            "buyin": {"allow_accounts": ["b1042"], "default_time": null},
        },
        "qos": {"p_gengpu": {"flags": [], "per_user": {"gpus": 8, "gpu_types": {"h100": 4}}}, "debug": {"max_submit": 4}},
        "readers": {"typical": {"default_account": "p3001"}},
    });
    assert_within(&expected, &facts, "");
    let limited = json!({"account": "e2002", "max_time": "04:00:00", "per_job": {"gpus": 1}});
    assert_within(&limited, &facts["readers"]["typical"]["accounts"][1], "e2002");
}

#[test]
fn text_json_and_configuration_agree() {
    for cluster in ["alder", "birch", "larch"] {
        for release in ["22.05", "24.11"] {
            let text = fresh(&["--from", &lab(&format!("{cluster}/{release}/text")), "--user", "alice"]);
            let json = lab(&format!("{cluster}/{release}/json"));
            let user: &[&str] = if release == "22.05" { &[] } else { &["--user", "alice"] };
            for mut other in [fresh(&[&["--from", &json], user].concat()), fresh(&["--from", &lab(cluster)])] {
                for partition in other["partitions"].as_object_mut().unwrap().values_mut() {
                    partition.as_object_mut().unwrap().remove("may_be_hidden");
                }
                assert!(assert_within(&other, &text, cluster) > 80);
                assert_eq!(other["nodes"], text["nodes"]);
                assert!(
                    other["partitions"].as_object().unwrap().keys().eq(text["partitions"].as_object().unwrap().keys())
                );
            }
        }
        let [text, json] = ["text", "json"]
            .map(|form| fresh(&["--from", &lab(&format!("{cluster}/24.11/{form}")), "--user", "alice"]));
        assert_eq!(
            [&json["qos"], &json["accounts"], &json["readers"]],
            [&text["qos"], &text["accounts"], &text["readers"]]
        );
        let conf = fresh(&["--from", &lab(cluster)]);
        assert_eq!([&conf["settings"], &conf["partitions"]], [&text["settings"], &text["partitions"]]);
    }
}

#[track_caller]
fn assert_stops_at_hidden(book: &TestBook, command: &[&str]) {
    let run = book.run(command).expect(1);
    assert_contains(&(run.stdout + &run.stderr), "does not say whether Slurm hides");
}

/// Says by hand of each imported partition whether it is hidden.
fn settle_hidden(book: &TestBook, hidden: &[&str]) {
    let names = facts_in(book, FILE)["partitions"].as_object().unwrap().clone();
    let said = names.keys().map(|name| format!("  {name}: {{hidden: {}}}\n", hidden.contains(&name.as_str())));
    book.write("data/clusters/birch.yaml", format!("partitions:\n{}", String::from_iter(said)));
}

#[test]
fn nothing_is_published_until_it_is_known_which_partitions_are_hidden() {
    let book = TestBook::new().page("{{ partition_table() }}\n");
    let json = lab("birch/24.11/json");
    let status = || {
        book.run(&["status", "--cluster", "birch", "--from", &json, "--out", "status.json"]).expect(0);
        book.read("status.json")
    };
    for _ in 0..2 {
        import(&book, &["--from", &json]).expect(0);
        assert_contains(&book.run(&["check"]).expect(0).stdout, "data/may-be-hidden");
        for command in [&["build"][..], &["expand", "content/index.md"]] {
            assert_stops_at_hidden(&book, command);
        }
        assert!(!book.path("book").exists());
        assert_lacks(&status(), "lab_itn");
    }

    settle_hidden(&book, &["lab_itn"]);
    for published in [book.html(), status()] {
        assert_contains(&published, "gengpu");
        assert_lacks(&published, "lab_itn");
    }

    // The text settles it too, and the JSON then raises no new doubt.
    book.write("data/clusters/birch.yaml", "title: Birch\n");
    import(&book, &["--from", &lab("birch/24.11/text/scontrol-show-partition.txt")]).expect(0);
    import(&book, &["--from", &json]).expect(0);
    assert_lacks(&book.read(FILE), "may_be_hidden");
    assert_contains(&book.html(), "lab_itn");
}

#[test]
fn the_newest_release_s_dumps_agree() {
    let [text, json] =
        ["text", "json"].map(|form| fresh(&["--from", &lab(&format!("larch/26.05/{form}")), "--user", "alice"]));
    assert!(assert_within(&json, &text, "larch") > 100);
    assert_within(&json!({"scheduler_version": "26.05.3", "settings": {"select_type": "cons_tres"}}), &json, "");
    assert_eq!(text["partitions"], fresh(&["--from", &lab("larch")])["partitions"]);
}

#[test]
fn importing_again_or_from_another_source_changes_nothing() {
    let book = imported();
    let first = book.read(FILE);
    assert_lacks(&first, "alice");
    book.edit(NODES, "State=IDLE ", "State=DOWN+DRAIN ");
    book.edit(NODES, "Gres=gpu:a100:4\n", "Gres=gpu:a100:4(S:0-1)\n");
    book.edit(
        NODES,
        "AveWatts=0\n",
        "AveWatts=0\n   Reason=fan RealMemory=1 Gres=gpu:9 [bob@2027-01-01]\n          Weight=7\n",
    );
    for from in
        ["dumps", NODES, PARTITIONS, ASSOCIATIONS, &lab("birch/24.11/json"), &lab("birch"), &lab("birch/gres.conf")]
    {
        assert_eq!(import(&book, &["--from", from, "--check"]).expect(0).stdout, "");
        import(&book, &["--from", from]).expect(0);
        assert_eq!(book.read(FILE), first, "{from}");
    }
}

#[test]
fn every_dump_alone_gives_a_sound_book() {
    let files =
        walkdir::WalkDir::new(lab("birch")).into_iter().map(|entry| entry.unwrap().path().to_str().unwrap().to_owned());
    let dumps: Vec<_> = files
        .filter(|path| [".conf", ".json"].iter().any(|end| path.ends_with(end)) || path.contains("-show-"))
        .collect();
    assert_eq!(dumps.len(), 20);
    for dump in dumps {
        let book = TestBook::new();
        import(&book, &["--from", &dump]).expect(0);
        let (doubts, others): (Vec<_>, Vec<_>) =
            book.findings().into_iter().partition(|finding| finding.starts_with("data/may-be-hidden "));
        let lacks_flags = ["sinfo", "partitions"].iter().any(|name| dump.ends_with(&format!("24.11/json/{name}.json")));
        assert_eq!((others, doubts.len()), (vec![], usize::from(lacks_flags)), "{dump}");
    }
}

#[test]
fn what_is_missing_stays_unknown() {
    let facts = fresh(&["--from", &lab("birch/24.11/text/scontrol-show-node.txt")]);
    assert_eq!(facts["partitions"]["himem"], json!({"nodes": "himem01"}));
    assert!(["qos", "accounts", "settings", "readers", "licenses"].iter().all(|section| facts.get(section).is_none()));
    let facts = fresh(&["--from", &lab("birch/gres.conf")]);
    assert_eq!(facts["nodes"]["h100-gpu3001"], json!({"hosts": "gpu[3001-3002]", "gpus": {"h100": 4}}));
}

#[test]
fn drift_is_told_in_the_clusters_terms() {
    let book = imported();
    let nodes = book.read(NODES);
    let last = nodes.split("NodeName=").find(|node| node.starts_with("gpu3002")).unwrap();
    let added = ["gpu3003", "gpu3004"].map(|name| format!("NodeName={}", last.replace("gpu3002", name)));
    book.write(NODES, nodes.replace("RealMemory=2048000", "RealMemory=1024000") + &added.concat());
    book.edit(
        PARTITIONS,
        "MaxTime=2-00:00:00 MinNodes=0 LLN=NO MaxCPUsPerNode=UNLIMITED MaxCPUsPerSocket=UNLIMITED\n   Nodes=gpu[0401-0403,2001-2003,3001-3002]",
        "MaxTime=1-00:00:00 MinNodes=0 LLN=NO MaxCPUsPerNode=UNLIMITED MaxCPUsPerSocket=UNLIMITED\n   Nodes=gpu[0401-0403,2001-2003,3001-3004]",
    );
    book.edit(PARTITIONS, "PartitionName=buyin", "PartitionName=condo");
    book.edit(PARTITIONS, "AllowQos=openaccess,owner", "AllowQos=openaccess,debug");
    book.edit("dumps/sacctmgr-show-qos.txt", "h100=4", "h100=2");
    book.edit("dumps/scontrol-show-config.txt", "= 5001", "= 1001");
    let expected = [
        "settings: max array size 5001 → 1001",
        "buyin: partition removed",
        "gengpu: max time 2 days → 1 day; 2 h100 nodes added (gpu[3003-3004])",
        "lab_itn: allow QOS +debug; allow QOS -owner",
        "condo: partition added",
        "nodes: 2 h100 nodes added (gpu[3003-3004])",
        "himem01: memory 2000 GiB → 1000 GiB",
        "QOS p_gengpu: per user GPUs h100 4 → 2",
    ];
    assert_eq!(drift(&book).lines().collect::<Vec<_>>(), expected);
}

#[test]
fn check_lists_what_the_change_breaks_and_not_what_was_broken() {
    let book = imported().page("# Home\n\n{{ cluster.partitions.buyin.max_time }}\n\n[old](gone.md)\n");
    book.edit(PARTITIONS, "PartitionName=buyin", "PartitionName=condo");
    let report = drift(&book);
    assert_contains(&report, "the guide has 1 new error");
    assert_contains(&report, "content/index.md:3:");
    assert_lacks(&report, "gone.md");
}

#[test]
fn check_lists_the_examples_that_slurm_would_now_refuse() {
    let script =
        |time| format!("```bash\n#!/bin/bash\n#SBATCH --partition=short\n#SBATCH --time={time}\nhostname\n```\n\n");
    let book = imported().page(&format!("# Home\n\n{}{}", script("01:00:00"), script("03:00:00")));
    book.edit(PARTITIONS, "MaxTime=04:00:00", "MaxTime=02:00:00");
    let report = drift(&book);
    for part in ["short: max time 4 hours → 2 hours", "1 new error", "slurm/time-limit", "content/index.md:13:"] {
        assert_contains(&report, part);
    }
}

#[test]
fn check_lists_the_places_that_still_state_an_old_value() {
    let page = "# Home\n\nA `short` job that needs four hours will just fit.\n\nLunch lasts 4 hours.\n\n\
        The limit of `short` is {{ cluster.partitions.short.max_time }}.\n\nOwners use the buyin partition.\n";
    let book = imported().page(page);
    book.edit(PARTITIONS, "MaxTime=04:00:00", "MaxTime=02:00:00");
    book.edit(PARTITIONS, "PartitionName=buyin", "PartitionName=condo");
    let places = "in 2 places:\n\ncontent/index.md:3:26: four hours, the time limit of `short`\n\
        content/index.md:9:16: the partition `buyin`\n";
    assert_contains(&drift(&book), places);
}

#[test]
fn check_before_any_import_writes_nothing() {
    let book = TestBook::new();
    assert_contains(&import(&book, &["--from", &lab("birch"), "--check"]).expect(1).stdout, "does not exist yet");
    assert!(!book.path("data").exists());
}

#[test]
fn the_reader_is_compared_only_when_a_user_is_named() {
    let book = imported();
    book.edit(ASSOCIATIONS, "04:00:00", "02:00:00");
    import(&book, &["--from", "dumps", "--check"]).expect(0);
    let run = import(&book, &["--from", "dumps", "--check", "--user", "alice"]).expect(1);
    assert_eq!(run.stdout, "reader typical: accounts e2002 max time 4 hours → 2 hours\n");
    assert_contains(&import(&book, &["--from", "dumps", "--user", "alise"]).expect(2).stderr, "did you mean `alice`?");
}

#[test]
fn the_hand_written_file_is_started_once_and_never_touched() {
    let (book, own) = (imported(), "data/clusters/birch.yaml");
    let starter = book.read(own);
    assert_contains(&starter, "#   h100:  # One of: h100-pcie-80gb, h100-sxm5-80gb");
    assert_contains(&starter, "#     gpu_model: gtx-1080-ti");
    assert!(starter.lines().any(|line| line.contains("1g.10gb:") && line.contains("a100-sxm4-80gb")));
    let in_use: String =
        starter.lines().skip(2).flat_map(|line| [line.strip_prefix("# ").unwrap_or(line), "\n"]).collect();
    book.write(own, &in_use);
    assert_eq!(book.findings(), [""; 0]);

    book.edit(PARTITIONS, "PartitionName=buyin", "PartitionName=condo");
    book.edit(NODES, "gpu:h100", "gpu:h200");
    let run = import(&book, &["--from", "dumps", "--accept-removals"]).expect(0);
    assert_contains(&run.stderr, "no partition `buyin`");
    assert_contains(&run.stderr, "no node has GPUs of type `h100`");
    assert_eq!(book.read(own), in_use);
}

#[test]
#[ignore = "needs other centres' dumps, in the folders below $GRESBOOK_REAL_DUMPS"]
fn other_centres_dumps_import_and_build() {
    let top = std::env::var("GRESBOOK_REAL_DUMPS").expect("GRESBOOK_REAL_DUMPS names no folder");
    let entries = walkdir::WalkDir::new(top)
        .min_depth(1)
        .into_iter()
        .map(|entry| entry.unwrap().path().to_str().unwrap().to_owned());
    let dumps: Vec<_> = entries.filter(|path| !path.contains("/licences") && !path.ends_with(".md")).collect();
    assert!(!dumps.is_empty());
    for dump in dumps {
        let book = TestBook::new();
        import(&book, &["--from", &dump]).expect(0);
        assert!(facts_in(&book, FILE).as_object().unwrap().len() > 2, "{dump}");
        import(&book, &["--from", &dump, "--check"]).expect(0);
        // Only Slurm's JSON leaves open which partitions are hidden.
        let path = Path::new(&dump);
        if path.ends_with("partitions.json") || path.join("partitions.json").exists() {
            assert_stops_at_hidden(&book, &["build"]);
            assert!(!book.path("book").exists(), "{dump}");
            settle_hidden(&book, &[]);
        }
        book.run(&["build"]).expect(0);
    }
}

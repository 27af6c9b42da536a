//! What a verdict cannot vouch for.

use super::*;

/// A cluster as people write one by hand, with `changes` made at JSON pointers.
fn small(changes: &[(&str, Value)]) -> Cluster {
    let cluster = json!({
        "nodes": [
            {"hosts": "c[01-20]", "partitions": ["batch"], "cpus": 64, "memory": "256G", "gres": []},
            {"hosts": "g[1-4]", "partitions": ["accel"], "cpus": 64, "memory": "512G", "gres": ["gpu:a100:4"]},
        ],
        "partitions": [{"name": "batch", "default": true, "max_time": "1d"}, {"name": "accel", "max_time": "1d"}],
    });
    let mut cluster = serde_json::to_value(serde_json::from_value::<Cluster>(cluster).unwrap()).unwrap();
    for (pointer, value) in changes {
        *cluster.pointer_mut(pointer).unwrap() = value.clone();
    }
    serde_json::from_value(cluster).unwrap()
}

fn without(pointer: &str) -> Cluster {
    small(&[(pointer, Value::Null)])
}

fn subjects(gaps: &[Gap]) -> Vec<Unknown> {
    gaps.iter().map(|gap| gap.subject.clone()).collect()
}

fn gaps(cluster: &Cluster, options: &str) -> Vec<Unknown> {
    subjects(&judge(cluster, options).gaps)
}

#[test]
fn an_ordinary_script_has_none() {
    for options in ["-p accel --gres=gpu:a100:2 -c 8 --mem=64G -t 4:00:00", "-N 2 -n 8 -d afterok:1 -a 1-9 -x c01"] {
        let admission = judge(&small(&[]), options);
        assert_eq!((admission.verdict, admission.gaps), (Verdict::Accepted, vec![]), "{options}");
    }
    assert_eq!(gaps(&cluster(), "-p multi -q large -A physics -G 2 -C ib -t 60"), []);
}

#[test]
fn a_cluster_with_no_partitions_has_one_gap() {
    let options = "-p gpu -G 2 -t 60 -q high -A lab -L matlab";
    assert_eq!(gaps(&Cluster::default(), options), [Unknown::Partitions]);
    assert_eq!(gaps(&Cluster::default(), "--help"), []);
}

#[test]
fn a_missing_fact_is_a_gap_only_for_a_job_that_needs_it() {
    let accel = || "accel".to_owned();
    for (cluster, needs, does_not, expected) in [
        (without("/partitions/0/default"), "-n 1", "-p batch", Unknown::DefaultPartition),
        (small(&[("/nodes/1/partitions", json!([]))]), "-p accel", "-p batch", Unknown::PartitionNodes(accel())),
        (without("/partitions/1/max_time"), "-p accel -t 5", "-p accel", Unknown::TimeLimit(accel())),
        (without("/partitions/1/max_time"), "-p batch,accel -t 5", "-t 5", Unknown::TimeLimit(accel())),
        (without("/nodes/0/cpus"), "-c 2", "-N 2 --mem=1G", Unknown::Nodes(Hardware::Cpus)),
        (without("/nodes/0/memory"), "--mem=1G", "--mem=0", Unknown::Nodes(Hardware::Memory)),
        (without("/nodes/1/gres"), "-p accel -G 1", "-p accel", Unknown::Nodes(Hardware::Gpus)),
        (without("/nodes/0/hosts"), "-N 2", "-n 4", Unknown::Nodes(Hardware::Count)),
        (without("/nodes/0/hosts"), "-w c01", "-p accel -w g1", Unknown::Nodes(Hardware::Names)),
        (without("/nodes/0/hosts"), "-x c01", "-x g1", Unknown::Nodes(Hardware::Names)),
        (small(&[]), "-C ib", "", Unknown::Nodes(Hardware::Features)),
        (small(&[]), "--tmp=1G", "", Unknown::Nodes(Hardware::Disk)),
        (small(&[]), "--threads-per-core=2", "--hint=nomultithread", Unknown::Nodes(Hardware::Threads)),
        (small(&[]), "--gres=scratch:5", "--gres=none", Unknown::Gres("scratch".into())),
        (small(&[("/partitions/1/allow_qos", json!(["a"]))]), "-q b", "-q a", Unknown::Qos("b".into())),
        (
            small(&[("/partitions/1/allow_qos", json!(["a"]))]),
            "-p accel",
            "-p accel -q a",
            Unknown::DefaultQos(accel()),
        ),
        (small(&[("/partitions/1/allow_accounts", json!(["a"]))]), "-A b", "-A a", Unknown::Account("b".into())),
        (small(&[("/partitions/1/allow_accounts", json!(["a"]))]), "-p accel", "", Unknown::DefaultAccount(accel())),
        (small(&[("/partitions/1/allow_groups", json!(["a"]))]), "-p accel", "", Unknown::Groups(accel())),
        (small(&[]), "-L matlab:2", "", Unknown::License("matlab".into())),
    ] {
        let admission = judge(&cluster, needs);
        assert_eq!((admission.verdict, subjects(&admission.gaps)), (Verdict::Accepted, vec![expected]), "{needs}");
        assert_eq!(gaps(&cluster, does_not), [], "{does_not}");
    }
}

#[test]
fn known_nodes_that_hold_the_job_close_the_gap() {
    let mixed = small(&[("/nodes/1/partitions", json!(["batch"])), ("/nodes/0/memory", Value::Null)]);
    assert_eq!(gaps(&mixed, "--mem=512G"), []);
    assert_eq!(gaps(&mixed, "--mem=513G"), [Unknown::Nodes(Hardware::Memory)]);
}

#[test]
fn a_time_limit_may_be_stated_by_a_qos() {
    let qos = json!([{"name": "day", "limits": {"max_time": "1d"}}]);
    let cluster = small(&[("/partitions/0/max_time", Value::Null), ("/partitions/0/qos", json!("day")), ("/qos", qos)]);
    assert_eq!(gaps(&cluster, "-t 60"), []);
}

#[test]
fn a_submit_plugin_is_a_gap_until_a_rule_describes_it() {
    let plugin = ("/site/submit_plugin", json!(true));
    assert_eq!(gaps(&small(std::slice::from_ref(&plugin)), "-t 5"), [Unknown::SubmitPlugin]);
    assert_eq!(gaps(&small(&[plugin, ("/site/rules", json!([{"require": ["time"]}]))]), "-t 5"), []);
}

#[test]
fn reading_alone_shows_some() {
    let cluster = small(&[]);
    for (options, expected) in [
        ("--reservation=course", Unknown::Reservation),
        ("--container-image=a.sqsh", Unknown::PluginOption("container-image".into())),
        ("--uenv=gnu", Unknown::PluginOption("uenv".into())),
        ("--contiguous", Unknown::Unmodelled(OptionName::Contiguous)),
        ("-S 2", Unknown::Unmodelled(OptionName::CoreSpec)),
        ("-w ./hosts", Unknown::Unmodelled(OptionName::Nodelist)),
    ] {
        let request = Request::from_script(&script(options), &cluster, Mode::default());
        assert_eq!(subjects(&request.gaps), [expected], "{options}");
        assert_eq!(admit(&cluster, None, &request).gaps, request.gaps);
    }
}

#[test]
fn a_placeholder_is_no_gap_but_an_account_taken_for_one_is() {
    let in_page = |cluster: &Cluster, line: &str| {
        let words: Vec<Word> = line.split(' ').map(|word| word.replace('?', &UNKNOWN.to_string())[..].into()).collect();
        let mode = Mode { page: true, ..Mode::default() };
        subjects(&admit(cluster, None, &Request::from_words(Command::Salloc, &words, cluster, mode)).gaps)
    };
    assert_eq!(in_page(&small(&[]), "-p ? -A ? -q ? -C ? --reservation=? --segment=? -L ?"), []);
    assert_eq!(in_page(&cluster(), "-A myproject"), [Unknown::Account("myproject".into())]);
    assert_eq!(in_page(&cluster(), "-A physics"), []);
}

#[test]
fn a_gap_has_a_place_words_and_a_way_to_close_it() {
    let options = "-p accel --time=5";
    let [Gap { subject, span }] = &judge(&without("/partitions/1/max_time"), options).gaps[..] else { panic!() };
    assert_eq!(&script(options)[span.clone().unwrap()], "--time=5");
    assert_eq!(subject.reason(), "the database states no time limit for `accel`");
    assert_eq!(subject.brief(), "the time limit");
    assert_eq!(subject.missing_fact().as_deref(), Some("partitions.accel.max_time"));
    assert_eq!(
        Vec::from_iter(FaultKind::ALL.iter().filter(|kind| subject.could_hide(**kind))),
        [&FaultKind::TimeLimit]
    );
    assert!(
        Unknown::Partitions.could_hide(FaultKind::Partition) && !Unknown::Partitions.could_hide(FaultKind::Shebang)
    );
    assert_eq!(Unknown::Reservation.missing_fact(), None);
}

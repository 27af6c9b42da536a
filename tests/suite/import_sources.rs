//! The forms in which centres save Slurm's facts, and the faulty ones.

use std::os::unix::fs::PermissionsExt;

use serde_json::{Value, json};

use crate::harness::{Run, TestBook, assert_contains, assert_lacks, repository};
use crate::import::{FILE, NODES, PARTITIONS, assert_within, facts_in, import, imported, lab};

const TEXT_DUMPS: [&str; 6] = [
    "dumps/scontrol-show-config.txt",
    NODES,
    PARTITIONS,
    "dumps/sacctmgr-show-qos.txt",
    "dumps/sacctmgr-show-assoc.txt",
    "dumps/sacctmgr-show-user.txt",
];

/// The facts of a folder with these files.
#[track_caller]
fn facts_of(files: &[(&str, &str)], more: &[&str]) -> Value {
    let book = TestBook::new();
    files.iter().for_each(|(name, text)| book.write(&format!("dumps/{name}"), text));
    import(&book, &[&["--from", "dumps"], more].concat()).expect(0);
    facts_in(&book, FILE)
}

#[test]
fn dumps_as_people_save_them_give_the_same_file() {
    let clean = imported();
    let [config, nodes, partitions, tables @ ..] = TEXT_DUMPS.map(|path| clean.read(path));
    let all = [&config, &nodes, &partitions, &tables[0], &tables[1], &tables[2]].map(String::as_str);
    let reversed = |text: &str, opener: &str| {
        text.rsplit(opener).filter(|rest| !rest.is_empty()).flat_map(|rest| [opener, rest]).collect::<String>()
    };
    let forms = [
        all.concat(),
        all.concat().replace('|', "\t").replace("MaxTRESPU", "Max TRES Per User"),
        format!("\u{feff}{}", all.concat().replace('\n', " \r\n").trim_end()),
        format!("*** Welcome ***\n{}", all.map(|dump| format!("[ann@login ~]$ a command\n{dump}")).concat())
            + "[ann@login ~]$ ",
        [
            config.clone(),
            nodes.replace("\n   ", " ").replace("\n\n", "\n"),
            partitions.replace("\n   ", " ").replace("\n\n", "\n"),
            tables.concat().replace('\n', "|\n"),
        ]
        .concat(),
        [config.clone(), reversed(&nodes, "NodeName="), reversed(&partitions, "PartitionName="), tables.concat()]
            .concat(),
        all.concat().replace("Boards=1", "Boards=1 Novelty=a=b").replace("GraceTime=0", "Quantum=YES"),
    ];
    for (at, text) in forms.iter().enumerate() {
        let book = TestBook::new()
            .file("saved/all", text)
            .file("saved/README.md", "# Dumps\n")
            .file("saved/a.png", b"\x89PNG\0\xff");
        import(&book, &["--from", "saved", "--user", "alice"]).expect(0);
        assert_eq!(book.read(FILE), clean.read(FILE), "form {at}");
    }
}

#[test]
fn a_configuration_is_read_as_slurm_reads_it() {
    let main = "clustername=elm\nLicenses=matlab:10,ansys\nAccountingStorageEnforce=safe\nDefCpuPerGPU = 4\n\
        SchedulerParameters=defer,max_array_tasks=500\nPriorityFlags=MAX_TRES\ninclude /etc/slurm/parts/%c-nodes.conf\n\
        NodeSet=fast Feature=ib\nNodeSet=spare Nodes=c3\n\
        PartitionName=DEFAULT MaxTime=90 Default=yes\nPartitionName=DEFAULT DefMemPerCPU=2000\n\
        partitionname=all nodes=ALL Hidden=YES shared=exclusive\n\
        PartitionName=gpu Nodes=fast,spare \\ # carried on\n  MaxTime=INFINITE AllowAccounts=Bio DenyAccounts=x \\\n\
        TRESBillingWeights=\"CPU=1.0,Mem=0.25G,GRES/gpu=2\"\n\
        PartitionName=empty Nodes=\"\" Default=NO State=INACTIVE\n";
    let nodes = "NodeName=DEFAULT RealMemory=64000 Weight=5\nNodeName=c[1-3] Procs=8\n\
        NodeName=g[1-2] Boards=2 SocketsPerBoard=2 CoresPerSocket=8 ThreadsPerCore=2 CpuSpecList=0-2 MemSpecLimit=2048 \
        Feature=\"ib,amd\" Gres=gpu:a100:2,gpu:a100:2,shard:16\nNodeName=later[1-9] CPUs=4 State=FUTURE\n\
        NodeName=g[1-2] Name=gpu Type=a100 File=/dev/nvidia[0-3]\n";
    let stale = "ClusterName=oak\nNodeName=old CPUs=1\n";
    let facts = facts_of(&[("slurm.conf", main), ("parts/elm-nodes.conf", nodes), ("a.conf.bak", stale)], &[]);
    let expected = json!({
        "licenses": {"ansys": 1, "matlab": 10},
        "settings": {"enforce": ["associations", "limits"], "default_cpus_per_gpu": 4, "max_array_tasks": 500,
                     "bill_largest": true, "enforce_partition_limits": "no", "select_type": null},
        "nodes": {
            "cpu-c1": {"hosts": "c[1-3]", "cpus": 8, "sockets": 8, "memory": "64000M", "weight": 5},
            "a100-g1": {"cpus": 64, "sockets": 4, "reserved_cores": 2, "reserved_memory": "2G", "features": ["amd", "ib"],
                        "gpus": {"a100": 4}, "gres": ["shard:16"]},
        },
        "partitions": {
            "all": {"nodes": "c[1-3],g[1-2]", "hidden": true, "exclusive": true, "default": false, "max_time": "01:30:00",
                    "default_memory_per_cpu": "2000M"},
            "gpu": {"nodes": "c3,g[1-2]", "default": true, "max_time": "UNLIMITED", "allow_accounts": ["bio"],
                    "deny_accounts": null, "billing": {"cpu": 1, "memory": 0.25, "gpu": 2}},
            "empty": {"nodes": "", "state": "inactive"},
        },
    });
    let whole_numbers =
        serde_json::from_str(&facts.to_string().replace("\"1.0\"", "1").replace("\"2.0\"", "2")).unwrap();
    assert_within(&expected, &whole_numbers, "");
    assert_eq!(facts["nodes"].as_object().unwrap().len(), 2);
}

#[test]
fn the_json_of_older_releases_has_its_own_names_and_sentinels() {
    let v38 = json!({"partitions": [{"name": "a", "flags": ["default", "hidden"], "nodes": "n[1-2]", "qos": null,
        "max_time_limit": -1, "default_time_limit": null, "maximum_nodes_per_job": 4, "min nodes per job": 2,
        "default_memory_per_cpu": 1000, "default_memory_per_node": null, "allowed_qos": "x,y", "state": "DRAIN"}],
        "QOS": [{"name": "x", "flags": ["DENY_LIMIT"], "limits": {"max": {"wall_clock": {"per": {"job": 4294967295u32}},
        "jobs": {"per": {"user": 7}}}}}]});
    let v39 = json!({"partitions": [{"name": "b", "defaults": {"memory_per_cpu": -9223372036854775296i64},
        "maximums": {"memory_per_cpu": 4096, "shares": 0}, "select_type": ["CORE", "MEMORY"], "newer": {"x": 1}}]});
    let expected = json!({
        "partitions": {
            "a": {"default": true, "hidden": true, "max_time": "UNLIMITED", "default_time": null, "max_nodes": 4, "min_nodes": 2,
                  "default_memory_per_cpu": "1000M", "allow_qos": ["x", "y"], "state": "drain"},
            "b": {"default_memory_per_cpu": "512M", "max_memory_per_node": "4G", "exclusive": true, "max_time": null,
                  "select_parameters": ["CR_CORE_MEMORY"]},
        },
        "qos": {"x": {"flags": ["DenyOnLimit"], "max_time": null, "max_submit": 7}},
    });
    assert_within(&expected, &facts_of(&[("both", &format!("$ curl\n{v38:#}\n$ curl\n{v39}"))], &[]), "");
}

#[test]
fn json_that_other_tools_have_rewritten_gives_the_same_facts() {
    fn rewrite(value: &mut Value, change: fn(&Value) -> Option<Value>) {
        match (change(value), value) {
            (Some(new), value) => *value = new,
            (None, Value::Array(items)) => items.iter_mut().for_each(|item| rewrite(item, change)),
            (None, Value::Object(fields)) => fields.values_mut().for_each(|field| rewrite(field, change)),
            _ => {}
        }
    }
    let changes: [fn(&Value) -> Option<Value>; 3] = [
        |value| Some(value.as_number()?.to_string().into()),
        |value| Some(f64::from(u32::try_from(value.as_u64()?).ok()?).into()),
        |value| Some(format!(" {} ", value.as_str()?).into()),
    ];
    for name in ["nodes", "partitions", "qos", "assoc"] {
        let text = std::fs::read_to_string(lab(&format!("birch/24.11/json/{name}.json"))).unwrap();
        let clean = facts_of(&[("dump", &text)], &[]);
        for change in changes {
            let mut reply = serde_json::from_str(&text).unwrap();
            rewrite(&mut reply, change);
            assert_eq!(facts_of(&[("dump", &format!("Last login: Monday\n{reply}"))], &[]), clean, "{name}");
        }
    }
}

#[test]
fn one_file_may_hold_text_and_json() {
    let both = "Name|MaxWall\nlong|60\n$ scontrol --json show node\n{\"nodes\": [{\"name\": \"n1\", \"cpus\": 4}]}\n";
    let expected = json!({"qos": {"long": {"max_time": "01:00:00"}}, "nodes": {"cpu-n1": {"cpus": 4}}});
    assert_within(&expected, &facts_of(&[("both", both)], &[]), "");
}

#[test]
fn a_partition_may_name_its_nodes_by_feature() {
    let conf = "ClusterName=a\nPriorityFlags=MAX_TRES_GRES\nNodeName=c[1-2] CPUs=1\nNodeName=g[1-2] CPUs=1 Features=a100\n\
        PartitionName=gpu Nodes=feature{a100},c1\nPartitionName=rack Nodes=switch{s1}\n";
    let expected = json!({
        "settings": {"bill_largest": true, "bill_gres_in_full": true},
        "partitions": {"gpu": {"nodes": "c1,g[1-2]"}, "rack": {"nodes": null}},
    });
    assert_within(&expected, &facts_of(&[("slurm.conf", conf)], &[]), "");
}

#[test]
fn percentages_are_not_taken_for_counts() {
    let book = TestBook::new().file("qos", "Name|Flags|MaxTRESPU|MaxJobsPU\nhalf|Relative|gres/gpu=50|4\n");
    assert_contains(&import(&book, &["--from", "qos"]).expect(0).stderr, "QOS half, which are percentages");
    assert_eq!(facts_in(&book, FILE)["qos"]["half"], json!({"flags": ["Relative"], "max_jobs": 4}));
}

#[test]
fn a_dump_cut_between_records_is_shown_up_by_the_others() {
    for (path, opener, status) in
        [(NODES, "NodeName=", 0), (PARTITIONS, "PartitionName=", 2), (TEXT_DUMPS[3], "p_mig|", 2)]
    {
        let book = imported();
        let (before, text) = (book.read(FILE), book.read(path));
        book.write(path, &text[..text.rfind(opener).unwrap()]);
        assert_contains(&import(&book, &["--from", "dumps"]).expect(status).stderr, "cut off");
        assert_eq!(book.read(FILE), before, "{path}");

        // A first import has nothing to lose.
        std::fs::remove_file(book.path(FILE)).unwrap();
        assert_contains(&import(&book, &["--from", "dumps"]).expect(0).stderr, "is it cut off?");
    }
}

#[test]
fn associations_are_those_of_one_cluster_and_name_nobody() {
    let table = "Cluster|Account|User|Partition|GrpTRES|MaxCPUs|QOS\n\
        birch|root|||||normal\nbirch| science|||gres/gpu=20||normal,long\nbirch|  bio|||||+debug,-long\n\
        birch|   bio|ann|gpu||16|+owner\nbirch| ann|||||normal\nbirch|  ann|ann||||normal\n\
        birch| bob|||||normal\nbirch|  bob|bob||||normal\noak|art|||||normal\noak| art|ann||||normal\n";
    let conf = "PartitionName=gpu Nodes=g1 AllowAccounts=bob,bio\n";
    let facts =
        facts_of(&[("assoc", table), ("users", "User|Def Acct\nann|ann\n"), ("parts.conf", conf)], &["--user", "ann"]);
    let accounts = json!({
        "bio": {"parent": "science", "qos": ["debug", "normal"]},
        "science": {"qos": ["long", "normal"], "group": {"gpus": 20}},
    });
    assert_eq!(facts["accounts"], accounts);
    let uses = json!([
        {"account": "bio", "partition": "gpu", "qos": ["debug", "normal", "owner"], "per_job": {"cpus": 16}},
        {"account": "personal", "qos": ["normal"]},
    ]);
    assert_eq!(facts["readers"]["typical"], json!({"accounts": uses, "default_account": "personal"}));
    ["ann", "bob"].iter().for_each(|user| assert_lacks(&facts.to_string(), user));
}

#[test]
fn faulty_input_is_refused_with_its_cause_and_changes_nothing() {
    let book = imported();
    let before = book.read(FILE);
    let json = std::fs::read_to_string(lab("birch/24.11/json/nodes.json")).unwrap();
    let cases = [
        ("", "bad is empty"),
        ("Dear colleague,\n", "bad is not recognised as `scontrol show`"),
        ("slurm_load_node error: Unable to contact slurm controller\n", "Unable to contact"),
        (&json[..json.len() / 2], "not valid JSON: it is cut off"),
        (r#"{"nodes": [], "errors": [{"description": "Access denied"}]}"#, "Access denied"),
        (r#"{"nodes": [], "errors": []}"#, "lists no nodes"),
        ("Name|Priority|MaxWall\n", "bad:1: the table is empty"),
        ("Name|Priority|MaxWall\na|1|\nb|2|soon\n", "bad:3: MaxWall: `soon` is not a time"),
        ("      Name   Priority \n---------- ---------- \n    normal          0 \n", "use `sacctmgr -P`"),
        (
            "NodeName=n[1-1000000000] CPUs=1\n",
            "bad:1: NodeName: `n[1-1000000000]` is not a host list: it names more than",
        ),
        ("ClusterName=birch\nNodeName=n1 CPUs=1 \\\n", "bad:2: the file is cut off"),
        ("ClusterName=birch\nInclude gone.conf\n", "bad:2: the included file `gone.conf` is missing"),
        ("Name,Priority\nnormal,0\n", "has commas or quotes"),
        ("ClusterName=birch\nNodeName=n1\u{a0}CPUs=1\n", "bad:2: Slurm does not take U+00A0"),
        ("ClusterName=birch\nNodeName= CPUs=1\n", "bad:2: NodeName needs a name"),
        (r#"{"nodes": {"name": "a"}}"#, "bad:1: `nodes` is not a list"),
        (r#"{"nodes": [{"name": "a", "cpus": {"total": 4}}]}"#, "`cpus`: `{\"total\":4}` is neither text nor a number"),
        (r#"{"nodes": [{"name": "a\tb"}]}"#, "holds a control character"),
        (r#"{"partitions": [{"name": "a", "partition": {"state": ["UP."]}}]}"#, "State: `UP.` is not one of"),
        (r#"{"partitions": [{"name": "a", "maximums": {"shares": "all"}}]}"#, "`all` is not a whole number"),
        (r#"{"partitions": [{"name": "a", "maximums": 60}]}"#, "`60` is not an object"),
        (r#"{"qos": [{"name": "a", "priority": {"set": "no", "number": 1}}]}"#, "neither true nor false"),
        (r#"{"qos": [{"name": "a", "limits": {"max": {"tres": {"total": [{"type": "cpu"}]}}}}]}"#, "has no `count`"),
        ("ClusterName=birch\nPartitionName=p Nodes=n OverSubscribe=EXCLUSIV\n", "`EXCLUSIV` is not one of"),
        (
            "SLURM_VERSION = 24.11\nClusterName = birch\nCluster|Account|User\nb|root|\n",
            "the cluster is `birch`, but the associations are those of b",
        ),
        ("ClusterName=birch\nInclude bad\n", "includes itself"),
        ("ClusterName=birch\nNodeName=a CPUs=x\nNodeName=b CPUs=y\n", "`x` is not a whole number\nerror: bad:3: "),
    ];
    for (text, cause) in cases {
        book.write("bad", text);
        assert_contains(&import(&book, &["--from", "bad"]).expect(2).stderr, cause);
    }
    assert_contains(&import(&book, &["--from", "gone"]).expect(2).stderr, "cannot read gone");
    assert_contains(&import(&book, &["--from", "dumps", &lab("alder")]).expect(2).stderr, "import one at a time");
    book.run(&["import", "slurm", "--cluster", "../x", "--from", "dumps"]).expect(2);
    assert_eq!(book.read(FILE), before);
}

/// Alone, a dump that is cut between records looks whole; any other cut must be refused, unless it loses nothing.
#[test]
fn a_dump_cut_inside_a_record_is_never_misread() {
    let (book, mut random) = (imported(), fastrand::Rng::with_seed(7));
    let whole = facts_in(&book, FILE);
    for path in &TEXT_DUMPS[..5] {
        let (text, mut refused) = (book.read(path), 0);
        for _ in 0..25 {
            let cut = &text[..random.usize(..text.len())];
            let book = TestBook::new().file("cut", cut);
            match import(&book, &["--from", "cut"]).status {
                2 => refused += 1,
                status => {
                    assert_eq!(status, 0);
                    let is_between = |part: &str| {
                        part.trim_end().ends_with("AveWatts=0")
                            || part.lines().last().is_some_and(|line| line.contains("billing="))
                    };
                    let is_row = path.contains("sacctmgr")
                        && cut.lines().last().unwrap().matches('|').count()
                            == text.lines().next().unwrap().matches('|').count();
                    let mut facts = facts_in(&book, FILE);
                    // This comes near the end, and without it fewer verdicts are certain.
                    if facts["settings"].is_object() && facts["settings"]["best_fit"].is_null() {
                        facts["settings"]["best_fit"] = true.into();
                    }
                    assert!(
                        is_between(cut.trim_end()) || is_row || facts["settings"] == whole["settings"],
                        "{path} cut at {}",
                        cut.len()
                    );
                }
            }
        }
        assert!(refused >= 15, "{path}: {refused}");
    }
}

/// Imports from commands that run `body`, with the book's `dumps` folder at hand.
fn import_live(book: &TestBook, body: &str, more: &[&str]) -> Run {
    for name in ["bin/scontrol", "bin/sacctmgr"] {
        book.write(name, format!("#!/bin/sh\nPATH=/usr/bin:/bin\n{body}\n"));
        std::fs::set_permissions(book.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut command = book.command(&[&["import", "slurm", "--cluster", "birch"], more].concat());
    Run::of(command.env("PATH", book.path("bin")).env("USER", "alice"))
}

#[test]
fn the_clusters_commands_give_what_their_dumps_give() {
    let (saved, book) = (imported(), TestBook::new().copy("tests/lab/clusters/birch/24.11/text", "dumps"));
    let answer = r#"while [ "$1" != show ]; do shift; done; [ "$2" = licenses ] || cat dumps/*-show-"$2".txt"#;
    import_live(&book, answer, &[]).expect(0);
    assert_eq!(book.read(FILE), saved.read(FILE));
    import_live(&book, &format!("echo Welcome; {answer}"), &["--via", "/usr/bin/env A='b c'", "--check"]).expect(0);

    let remote =
        r#"case "$*" in *licenses) printf 'LicenseName=abaqus@db\n    Total=5 Used=1 Remote=yes\n'; exit; esac"#;
    let run = import_live(&book, &format!("{remote}; {answer}"), &[]).expect(0);
    assert_eq!(run.stdout, "licences: abaqus@db not set → 5\n");
    import(&book, &["--from", "dumps", "--check"]).expect(0);
    let none = r#"case "$*" in *licenses) echo 'No licenses configured in Slurm.'; exit; esac"#;
    let run = import_live(&book, &format!("{none}; {answer}"), &[]).expect(0);
    assert_eq!(run.stdout, "licences: abaqus@db 5 → not set\n");
}

#[test]
fn a_command_that_is_missing_fails_or_hangs_is_named() {
    let book = imported();
    let before = book.read(FILE);
    let failed = import_live(&book, "echo 'Unable to contact slurm controller' >&2; exit 1", &[]).expect(2);
    assert_contains(&failed.stderr, "`scontrol show config` failed (exit status: 1)\n  Unable to contact");
    assert_contains(&import_live(&book, "sleep 600", &["--timeout", "1"]).expect(2).stderr, "no answer in 1 s");
    assert_contains(&import_live(&book, "true", &[]).expect(2).stderr, "`scontrol show config` is empty");
    assert_contains(
        &import_live(&book, "", &["--via", "no-such-ssh login"]).expect(2).stderr,
        "`no-such-ssh` was not found",
    );
    assert_eq!(book.read(FILE), before);
}

#[test]
fn an_uneven_split_of_shards_is_kept() {
    let dumps = |release| repository().join(format!("tests/lab/features/hazel/{release}/text/scontrol-show-node.txt"));
    let devices = repository().join("tests/lab/features/hazel/gres.conf");
    let [new, old, devices] =
        [dumps("26.05"), dumps("22.05"), devices].map(|path| std::fs::read_to_string(path).unwrap());
    let uneven = |files: &[(&str, &str)]| -> Vec<Value> {
        let facts = facts_of(files, &[]);
        facts["nodes"].as_object().unwrap().values().filter_map(|group| group.get("gres_per_gpu").cloned()).collect()
    };
    assert_eq!(uneven(&[("nodes", &new)]), [json!(["shard:a40:9", "shard:a40:3"])]);
    assert_eq!(uneven(&[("nodes", &old), ("gres.conf", &devices)]), [json!(["shard:9", "shard:3"])]);
    assert!(uneven(&[("nodes", &old)]).is_empty());
}

#[test]
fn a_configuration_alone_shows_what_never_runs() {
    let conf = "ClusterName=birch\nGresTypes=gpu,shard\nNodeName=s1 CPUs=16 Gres=gpu:l40:4,shard:l40:32\n\
        NodeSet=joining Feature=cloud\nPartitionName=shared Nodes=s1 Default=YES\nPartitionName=retired\n\
        PartitionName=cloud Nodes=joining\n";
    let book = TestBook::new().file("slurm.conf", conf);
    import(&book, &["--from", "slurm.conf"]).expect(0);
    for (options, status, said) in [
        ("--gres=shard:9", 1, "must come from one GPU, which has 8"),
        ("-p retired", 1, "`retired` has no nodes"),
        ("-p cloud", 0, "the database lists no nodes for `cloud`"),
    ] {
        std::fs::write(book.path("job.sh"), format!("#!/bin/bash\n#SBATCH {options}\ntrue\n")).unwrap();
        assert_contains(&book.run(&["lint", "--format", "json", "job.sh"]).expect(status).stdout, said);
    }
}

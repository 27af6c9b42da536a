//! Reading directives and commands, with no cluster.

use super::*;

fn read(text: &str) -> Request {
    Request::from_script(text, &Cluster::default(), Mode::default())
}

fn words(command: Command, line: &str) -> Request {
    let words: Vec<Word> = line.split(' ').map(Word::from).collect();
    Request::from_words(command, &words, &Cluster::default(), Mode::default())
}

#[test]
fn every_spelling_gives_the_long_name_and_its_place() {
    let text = script("-n4 -c 2 --part gpu --tasks-per-node=2 -vO -J 'a #b' --time=5#c --mem=1G");
    let request = read(&text);
    let expected = "ntasks=4 cpus-per-task=2 partition=gpu ntasks-per-node=2 verbose= overcommit= job-name=a #b time=5";
    assert_eq!((listed(&request.components[0]).as_str(), &request.findings[..]), (expected, &[][..]));
    let partition = request.components[0].get(OptionName::Partition).unwrap();
    assert_eq!((&text[partition.span.clone()], &text[partition.value_span.clone().unwrap()]), ("--part gpu", "gpu"));
}

#[test]
fn components_inherit_only_what_slurm_passes_on() {
    let request = read("#!/bin/bash\n#SBATCH -t 5 -n 2\n#SBATCH hetjob\n#SBATCH -G 1\n");
    assert_eq!(request.components.iter().map(listed).collect::<Vec<_>>(), ["time=5 ntasks=2", "time=5 gpus=1"]);
    let request = words(Command::Srun, "-n1 ./a -x : -n2 ./b");
    assert_eq!((request.components.len(), request.program), (2, Some(1)));
}

#[test]
fn a_command_stops_at_its_program() {
    let request = words(Command::Srun, "--pty --cpu_bind=cores -G1 bash --login");
    assert_eq!((listed(&request.components[0]).as_str(), request.program), ("pty= cpu-bind=cores gpus=1", Some(3)));
    assert!(request.findings.is_empty());
    assert_eq!(words(Command::Salloc, "--pty").findings[0].help.as_deref(), Some("it is an option of srun"));
    assert!(words(Command::Sbatch, "--help").is_query());
}

#[test]
fn slips_come_with_their_repair() {
    for (written, meant, safe) in [
        ("--jobname=a", "--job-name=a", true),
        ("--cpus_per_task=2", "--cpus-per-task=2", true),
        ("--gres:gpu=4", "--gres=gpu:4", true),
        ("-partition gpu", "--partition gpu", true),
        ("–time=5", "--time=5", true),
        ("–n 4", "-n 4", true),
        ("--time=1–00:00", "--time=1-00:00", true),
        ("--time=2h", "--time=02:00:00", true),
        ("--mem=1.5G", "--mem=1536M", true),
        ("ntasks=4", "--ntasks=4", true),
        ("--parition=gpu", "--partition=gpu", false),
        ("--walltime=5", "--time=5", false),
        ("--node=1", "--nodes=1", false),
    ] {
        let mut text = script(written);
        let [finding] = &read(&text).findings[..] else { panic!("{written}: {:#?}", read(&text).findings) };
        let fix = finding.fix.clone().unwrap_or_else(|| panic!("{finding:?}"));
        text.replace_range(fix.span, &fix.replacement);
        assert_eq!((text, fix.safe, finding.verdict), (script(meant), safe, Verdict::Rejected));
    }
}

#[test]
fn values_are_checked_without_a_cluster() {
    let wrong = "--nodes=two --ntasks=0 --mem=4GiB --time=1:2:3:4 --gres=gpu:a:b --array=5-1 --constraint=a&&b \
                 --mail-type=start --exclusive=yes --hint=fast --signal=USR9@5 --dependency=after --nodelist=n[1-";
    for option in wrong.split(' ') {
        assert_summaries(&Cluster::default(), &[(option, "rejected invalid-value")]);
    }
    let right = "--nodes=2-4 --mem=4GB --time=2-0 --gres=gpu:1g.10gb:2,scratch:100G --array=0-15:3,20%4 \
                 --constraint=[a*1&(b|c)*2] --mail-type=begin,END --exclusive=user --signal=B:USR1@60 --begin=now+1hour \
                 --dependency=afterok:1:2,singleton --distribution=block:cyclic,pack --gpu-bind=verbose,map_gpu:0,1";
    for option in right.split(' ') {
        assert_summaries(&Cluster::default(), &[(option, "accepted")]);
    }
}

#[test]
fn what_slurm_passes_in_silence_is_a_warning() {
    for (text, expected) in [
        ("#!/bin/bash\nset -e\n#SBATCH -n 2\n#SBATCH -t x\n", "accepted ignored-directive invalid-value"),
        ("#!/bin/bash\n# SBATCH -n 2\n", "accepted ignored-directive"),
        ("#!/bin/bash\n  #SBATCH -n 2\n", "accepted ignored-directive"),
        ("#!/bin/bash\n#SBTACH -n 2\n", "accepted ignored-directive"),
        ("#!/bin/bash\n#SBATCH -o $HOME/out\n", "accepted shell-variable"),
        ("#!/bin/bash\n#SBATCH -output=a\n", "accepted unknown-option"),
        ("#!/bin/bash\n##SBATCH -n 2\n# sbatch -n 2 job.sh\n# SBATCH options follow\n", "accepted"),
        ("#!/bin/bash\ncat >a.sh <<END\n#SBATCH -n 2\nEND\n", "accepted"),
        ("#!/bin/bash\n#SBATCH -n $N\n", "rejected shell-variable"),
        ("#!/bin/bash\r\n#SBATCH -n 2\r\n", "rejected encoding"),
        ("\u{feff}#!/bin/bash\n#SBATCH -n 2\n", "rejected shebang"),
        ("#SBATCH -n 2\n", "rejected shebang"),
    ] {
        assert_eq!(summary(&admit(&Cluster::default(), None, &read(text))), expected, "{text}");
    }
}

#[test]
fn options_follow_the_release_and_the_site() {
    let mut cluster = Cluster { version: Some(Version::new(22, 5)), ..Cluster::default() };
    let options = ["--segment=2", "--gres=gpu=2", "--exclusive -s", "--uenv=gnu"];
    let summaries = |cluster: &Cluster| options.map(|options| summary(&judge(cluster, options)));
    assert_eq!(
        summaries(&cluster),
        ["rejected unknown-option", "rejected invalid-value", "accepted", "rejected unknown-option"]
    );
    cluster.version = None;
    cluster.site.options.push(ExtraOption { name: "--uenv".into(), takes_value: Some(true) });
    assert_eq!(summaries(&cluster), ["accepted", "accepted invalid-value", "rejected conflicting-options", "accepted"]);
}

#[test]
fn values_follow_the_release() {
    for (options, before, from, was, is) in [
        ("--gpu-bind=map:0,1", "23.02", "23.11", "rejected", "accepted"),
        ("-q normal,large", "24.05", "24.11", "rejected", "accepted"),
        ("-C (milan&ib)*1 -p gpu -G1", "22.05", "23.02", "accepted", "rejected"),
        ("-p gpu -n1 --gpus-per-task=a100:1,h100:1", "24.11", "25.05", "accepted", "rejected"),
        ("--hint=fast --sockets-per-node=1", "25.05", "25.11", "rejected", "accepted"),
        ("-N0 -n1", "25.11", "26.05", "rejected", "accepted"),
    ] {
        let verdict = |release: &str| judge(&Cluster { version: release.parse().ok(), ..cluster() }, options).verdict;
        assert_eq!([verdict(before).name(), verdict(from).name()], [was, is], "{options}");
    }
}

#[test]
fn a_current_release_s_options_are_read() {
    let cluster = Cluster { version: "25.11".parse().ok(), ..cluster() };
    assert_summaries(
        &cluster,
        &[
            ("--tres-per-task=cpu=4 --segment=0 -m block: --exclusive=", "accepted"),
            ("-p gpu -G1 --gpu-freq=high,memory=877,verbose", "accepted"),
            ("-p gpu -G1 --gpu-freq=fast", "rejected invalid-value"),
            ("--gres-flags=enforce-binding,disable-binding", "rejected invalid-value"),
            ("--tres-per-task=cpu=0", "rejected invalid-value"),
            ("--tres-per-task=cpu=4 -c 4", "rejected conflicting-options"),
            ("-p gpu -n1 --tres-per-task=gres/gpu=1 --gpus-per-task=1", "rejected conflicting-options"),
            ("-p gpu -n1 --tres-per-task=gres/gpu:v100=1", "rejected gres"),
            // Every QOS of a list must let the job in, and one must start it.
            ("-q large,normal -p cpu -t 4:00:00", "accepted"),
            ("-q normal,largest", "rejected qos"),
            ("-q large,normal -p multi -G1", "rejected qos"),
        ],
    );
}

#[test]
fn an_unknown_option_is_a_slip_only_where_no_plugin_would_choose_its_name() {
    let cluster = Cluster { version: Some(Version::new(22, 5)), ..Cluster::default() };
    let slips = "jobname ntask-per-node mail-typ3 partiton times pty segment".split(' ').map(|name| (name, true));
    let others = "qpus uenv qpus-per-node project gpu_cmode".split(' ').map(|name| (name, false));
    for (name, is_slip) in slips.chain(others) {
        let findings = judge(&cluster, &format!("--{name}=1")).findings;
        assert_eq!(findings[0].detail, Detail::UnknownLongOption { name: name.into(), is_slip });
    }
    assert_eq!(judge(&cluster, "-Y").findings[0].detail, Detail::None);
}

#[test]
fn the_options_of_pyxis_are_read_on_any_cluster() {
    let line = "--container-image a.sqsh --no-container-mount-home hostname";
    let request = words(Command::Srun, line);
    assert_eq!(listed(&request.components[0]), "container-image=a.sqsh no-container-mount-home=");
    assert_eq!((request.findings.len(), request.gaps.len(), request.program), (0, 2, Some(3)));
    assert_eq!(request.components[0].options[0].name, OptionName::Other);

    let mut cluster = cluster();
    cluster.site.options.push(ExtraOption { name: "container-image".into(), takes_value: None });
    let admission = judge(&cluster, "--container-image a.sqsh");
    assert_eq!((admission.findings, admission.gaps), (vec![], vec![]));
    cluster.site.rules.push(SiteRule { forbid: vec!["--container-image".into()], ..SiteRule::default() });
    assert_summaries(&cluster, &[("--container-image a.sqsh", "rejected site-rule")]);
}

#[test]
fn an_option_has_one_name_for_all_its_spellings() {
    assert_eq!(OptionName::parse("tasks-per-node"), Some(OptionName::NtasksPerNode));
    assert_eq!((OptionName::GpusPerNode.to_string().as_str(), OptionName::parse("uenv")), ("gpus-per-node", None));
}

#[test]
fn a_value_that_cannot_be_read_keeps_its_help_apart() {
    let error = "big".parse::<Size>().unwrap_err();
    assert_eq!(error, ParseError::new("`big` is not a size").help("write it like `512G`, `1.5 TiB` or `unlimited`"));
}

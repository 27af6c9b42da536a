//! Heterogeneous jobs as a whole. `tests/lab/features` holds their verdicts against real Slurm's.

use super::*;

fn command(cluster: &Cluster, line: &str) -> Admission {
    let words: Vec<Word> = line.split(' ').map(Word::from).collect();
    admit(cluster, None, &Request::from_words(Command::Salloc, &words, cluster, Mode::default()))
}

fn is_in_doubt(admission: &Admission) -> bool {
    admission.gaps.iter().any(|gap| gap.subject == Unknown::HeterogeneousJob)
}

#[test]
fn a_finding_says_what_the_components_share() {
    for (line, verdict, message) in [
        (
            "-p multi -q large -G a100:4 : -p multi -G a100:4",
            Verdict::NeverRuns,
            "the job needs 8 GPUs, but QOS `large` allows 7 GPUs per user (its components count together)",
        ),
        (
            "-p gpu -G 1 : -p gpu -G 1",
            Verdict::Rejected,
            "the job needs 2 GPUs, but `gpu` allows 1 GPU per job (its components count together)",
        ),
        (
            "-q large : -n 1 : -p multi : -p multi",
            Verdict::NeverRuns,
            "each component counts as a job, and QOS `large` allows 3 to run at once",
        ),
        (
            "-N 2 : -n 1",
            Verdict::NeverRuns,
            "components never share a node, so `0` and `1` need 3 between them, but have 2 suitable nodes",
        ),
        ("-w c01 : -N 2", Verdict::Rejected, "component 1 cannot run without `c01`, which another component names"),
        ("-n 1 --immediate : -n 1", Verdict::Rejected, "a heterogeneous job cannot start immediately"),
    ] {
        let admission = command(&cluster(), line);
        let messages: Vec<&str> = admission.findings.iter().map(|finding| finding.message.as_str()).collect();
        assert_eq!((admission.verdict, messages, is_in_doubt(&admission)), (verdict, vec![message], false), "{line}");
    }
}

#[test]
fn it_is_a_gap_only_where_the_answer_is_open() {
    let mut cluster = cluster();
    for (line, is_open) in [
        ("-n 1 : -n 1 --immediate=60", false),
        ("-N 2 : -p multi -q large -N 3", false),
        // The first may be given the one node that the second can use.
        ("-p multi -q large -G 1 : -p multi -G h100:1", true),
    ] {
        let admission = command(&cluster, line);
        assert_eq!((admission.verdict, is_in_doubt(&admission)), (Verdict::Accepted, is_open), "{line}");
    }
    cluster.nodes[0].hosts = None;
    let admission = command(&cluster, "-n 1 : -n 1");
    assert_eq!((admission.verdict, is_in_doubt(&admission)), (Verdict::Accepted, true));
}

#[test]
fn a_placeholder_takes_the_value_that_suits_the_whole_job() {
    let admission = command(&cluster(), &format!("-N 2 -q large : -p {UNKNOWN}"));
    assert_eq!((admission.verdict, is_in_doubt(&admission)), (Verdict::Accepted, false));
}

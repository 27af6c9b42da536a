//! The values of options, against what the real commands made of them. `record.sh` asks those again.

use super::*;

const RECORDED: &str = include_str!("commands.txt");

/// As much of the lab's `birch` as the commands use.
fn birch(release: &str) -> Cluster {
    let cluster = json!({
        "version": release,
        "nodes": [
            {"hosts": "node[008-012]", "partitions": ["short"], "sockets": 2, "cores_per_socket": 26, "gres": []},
            {"hosts": "gpu0401", "partitions": ["gengpu"], "sockets": 2, "cores_per_socket": 26, "gres": ["gpu:a100:2"]},
        ],
        "partitions": [{"name": "short", "default": true}, {"name": "gengpu"}],
    });
    serde_json::from_value(cluster).unwrap()
}

fn admitted(line: &str, cluster: &Cluster) -> Admission {
    let parts = line.split('\'').enumerate().map(|(index, part)| part.replace(' ', ["\n", " "][index % 2]));
    let words = Vec::from_iter(String::from_iter(parts).lines().map(Word::from));
    let command = Command::parse(&words[0].text).unwrap();
    admit(cluster, None, &Request::from_words(command, &words[1..], cluster, Mode::default()))
}

#[test]
fn each_release_refuses_what_its_commands_refused() {
    let releases = RECORDED.lines().find_map(|line| line.strip_prefix("# Releases: ")).unwrap();
    let rows = RECORDED.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(' '));
    let mut wrong = Vec::new();
    for (column, release) in releases.split(' ').enumerate() {
        let cluster = birch(release);
        for (marks, line) in rows.clone() {
            let Admission { verdict, gaps, .. } = admitted(line, &cluster);
            let is_unmodelled = gaps.iter().any(|gap| matches!(gap.subject, Unknown::Unmodelled(_)));
            let agrees = match marks.as_bytes()[column] {
                b'+' => verdict != Verdict::Rejected,
                b'-' => verdict == Verdict::Rejected,
                _ => verdict == Verdict::Accepted && is_unmodelled,
            };
            wrong.extend((!agrees).then(|| format!("{release}: {line}: {verdict:?}")));
        }
    }
    assert_eq!((wrong, rows.count() > 300), (vec![], true));
}

#[test]
fn a_value_that_is_judged_is_no_gap() {
    let line = "sbatch -p gengpu -G1 --profile=task --acctg-freq=30 --tres-bind=gres/gpu:closest --priority=5";
    let gaps = admitted(line, &birch("24.11")).gaps;
    assert!(gaps.iter().all(|gap| !matches!(gap.subject, Unknown::Unmodelled(_))), "{gaps:?}");
}

#[test]
fn what_a_site_or_a_release_may_allow_is_no_error() {
    assert_eq!(summary(&admitted("srun --mpi=pmi", &birch("24.11"))), "accepted invalid-value");
    assert_eq!(summary(&admitted("srun --mpi=pmix_v4 --mem-bind=sort", &Cluster::default())), "accepted");
}

#[test]
fn an_old_release_queues_a_job_that_cannot_meet_its_deadline() {
    let verdict = |release| admitted("sbatch --deadline=now+30minutes -t 60", &birch(release)).verdict;
    assert_eq!([verdict("22.05"), verdict("23.02")], [Verdict::NeverRuns, Verdict::Rejected]);
}

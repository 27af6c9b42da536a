//! No input panics, and every span can be sliced.

use super::*;

const NAMES: &str = "--nodes --ntasks --ntasks-per-node --ntasks-per-gpu --ntasks-per-core --ntasks-per-socket -c --gres \
                     -G --gpus-per-node --gpus-per-task --gpus-per-socket --sockets-per-node --threads-per-core -B --mem \
                     --mem-per-cpu --mem-per-gpu --cpus-per-gpu --mincpus --time --time-min -a -C -w -x -L --tres-per-task \
                     --exclusive -O -p -q -A –é - -- --é -é hetjob";
const NUMBERS: &str = "0 1 2 3 2147483646 9999999999999999999 9999999T 1-2147483646 1,2 gpu:2 gpu:9999999999999999999 \
                       gpu:0 cpu=0 cpu=2 gres/gpu=0 gres/gpu=2 0:0:0 0-0";
const ODDITIES: &str = "gpu multi large a100:1 ib*2 [ib*9999999999999999999&milan*9999999999999999999] g[01-02] ( ] \" \\ # é \
                        $A <x> : , = \n#SBATCH \n \r\n";

fn pick<'a>(rng: &mut fastrand::Rng, list: &'a str) -> &'a str {
    rng.choice(list.split(' ').collect::<Vec<_>>()).unwrap()
}

#[test]
fn odd_requests_never_panic() {
    let mut sparse = cluster();
    sparse.nodes[1] = NodeGroup { partitions: vec!["multi".into()], ..NodeGroup::default() };
    (sparse.nodes[2].sockets, sparse.nodes[2].threads_per_core, sparse.version) =
        (Some(0), Some(0), "22.05".parse().ok());
    sparse.settings.shares.max_memory_per_cpu = "1G".parse().ok();
    let known = |release: &str| Cluster { version: release.parse().ok(), ..selection::known() };
    let partly_known = Cluster { version: "24.11".parse().ok(), ..cluster() };
    let clusters =
        [Cluster::default(), partly_known, sparse, known("22.05"), known("24.11"), known("26.05"), known("25.11")];
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..5000 {
        let mut options = String::from(["", "-p multi -q large "][round % 2]);
        for _ in 0..rng.usize(1..6) {
            let name = pick(&mut rng, NAMES);
            let values = if rng.u8(..4) == 0 { ODDITIES } else { NUMBERS };
            options += &format!("{name} {} ", pick(&mut rng, values));
        }
        assert_is_judged(&script(&options), &clusters[round % clusters.len()], &mut rng);
    }
}

#[test]
fn odd_lines_of_other_schedulers_never_panic() {
    const LETTERS: &str = "-l -l -l -l -W -m -n -M -cwd -x -Vq --res --join= --é -é - --";
    const PIECES: &str = "nodes= ppn= gpus= select= ncpus= mpiprocs= mem= proc= accelerator= naccelerators= umask= depend= \
                          true 0 2 99999999999999999999 b é <x> : , + = '' \n#PBS";
    let (cluster, mut rng) = (cluster(), fastrand::Rng::with_seed(1));
    for _ in 0..2000 {
        let mut text = String::from(pick(&mut rng, "#PBS #PBS #BSUB"));
        for _ in 0..rng.usize(1..4) {
            text += &format!(" {} ", pick(&mut rng, LETTERS));
            text.extend((0..rng.usize(..8)).map(|_| pick(&mut rng, PIECES)));
        }
        assert_is_judged(&text, &cluster, &mut rng);
    }
}

fn assert_is_judged(text: &str, cluster: &Cluster, rng: &mut fastrand::Rng) {
    let holes: Vec<Span> = text.match_indices("<x>").map(|(at, _)| at..at + 3).collect();
    let mode = Mode { page: rng.bool(), fragment: rng.u8(..4) == 0, placeholders: &holes };
    let judge = || admit(cluster, None, &Request::from_script(text, cluster, mode));
    let admission = std::panic::catch_unwind(judge).unwrap_or_else(|_| panic!("{text}"));
    let fixes = admission.findings.iter().flat_map(|finding| &finding.fix).map(|fix| &fix.span);
    for span in admission.findings.iter().flat_map(|finding| &finding.spans).chain(fixes) {
        assert!(text.get(span.clone()).is_some(), "{text}");
    }
}

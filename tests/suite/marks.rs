//! What readers and authors are told of how far an example was checked.

use serde_json::json;

use crate::example_checks::{OAK_FILE, oak, two_clusters};
use crate::harness::{TestBook, assert_contains, assert_lacks};

const JOB: &str = "#!/bin/bash\n#SBATCH -p gpu --gres=gpu:a100:1\n";

/// The lines under the blocks of a page.
pub(crate) fn marks_in(html: &str) -> Vec<&str> {
    html.split("<p class=\"checked").skip(1).map(|rest| rest.split(['>', '<']).nth(1).unwrap()).collect()
}

#[track_caller]
fn assert_marks(book: TestBook, cases: &[(&str, &str)]) {
    for (index, (block, _)) in cases.iter().enumerate() {
        book.write(&format!("content/{index}.md"), format!("```bash{block}\n```\n"));
    }
    book.run(&["build"]).expect(0);
    for (index, (block, expected)) in cases.iter().enumerate() {
        assert_eq!(marks_in(&book.read(&format!("book/{index}/index.html"))).join(" | "), *expected, "{block}");
    }
}

#[test]
fn only_an_example_with_no_assumption_is_checked_against_its_cluster() {
    let job = |rest: &str| format!("\n{JOB}{rest}");
    let part = |unchecked: &str| format!("Options checked on Oak. Not checked: {unchecked}");
    let full = "Checked against Oak";
    assert_marks(
        oak(),
        &[
            (&job("#SBATCH -n 1\nmodule load cuda/12.4.1\nsrun -n $SLURM_NTASKS ./a $INPUT"), full),
            (&job("#SBATCH -A <account> -t <time>\nmodule load <name>"), full),
            (&job("#SBATCH --mail-user=your_name@example.org"), full),
            (&job("#SBATCH -t HH:MM:SS"), &part("the values that you fill in")),
            (&job("#SBATCH --reservation=course"), &part("the reservation")),
            (&job("srun -n 64 ./a"), &part("what its steps ask for")),
            (&job("srun -C nosuch ./a"), &part("what its steps ask for")),
            (&job("timeout 1h srun -N 9 ./a"), &part("some commands")),
            ("\nsbatch --wrap 'cd a; module load nosuch'", &part("some commands")),
            ("\nsalloc srun --nosuch ./a", &part("some commands")),
            ("\nsalloc\ncd a && nvidia-smi", &part("some commands")),
            (&job("nvcc -arch=sm_80 a.cu"), &part("the CUDA release")),
            (&job("module restore mine"), &part("some modules")),
            (&job("module load $TOOL"), &part("the values of variables")),
            (&job("module use ~/modules\nmodule load mine"), &part("some modules")),
            (&job("source setup.sh\nmodule load openmpi/4.1.6"), &part("some modules")),
            (
                &job("module load cuda/13.0.0\nexport LD_LIBRARY_PATH=/opt/compat"),
                "Options and modules checked on Oak. Not checked: the GPU driver",
            ),
            ("\n#SBATCH -p gpu --gres=gpu:1", &part("the rest of the job")),
            ("\nsbatch -t 5 job.sh", &part("the script")),
            ("\nsalloc -t $TIME", &part("the values of variables")),
            ("\nexport SALLOC_PARTITION=gpu\nsalloc --gpus=1", &part("the rest of the job")),
            ("\nsbatch job.sh", ""),
            ("\nsalloc -M elsewhere -t 5", ""),
            (" allow=module/*\nsalloc -t 5\nmodule load nosuch", ""),
            ("\nsalloc -t 5 # wrong", ""),
        ],
    );
}

#[test]
fn a_mark_names_the_facts_that_the_database_lacks() {
    let part = |unchecked: &str| format!("Options checked on elm. Not checked: {unchecked}");
    let book = two_clusters("").file("data/clusters/ash.yaml", "title: Ash\n");
    book.edit(OAK_FILE, "site:\n", "settings: {submit_plugins: [lua]}\nsite:\n");
    book.edit(OAK_FILE, "driver: 550.54\n", "");
    assert_marks(
        book,
        &[
            (" cluster=elm\nsalloc -t 5\nmodule load gcc", &part("the nodes, modules")),
            (" cluster=ash\nsalloc -p anything", ""),
            (
                &format!("\n{JOB}module load cuda/12.4.1"),
                "Options and modules checked on Oak. Not checked: the site&#39;s rules, the GPU driver",
            ),
        ],
    );
}

#[test]
fn lint_says_what_it_did_not_check() {
    let book = oak().file("job.sh", format!("{JOB}#SBATCH --reservation=course\n")).file("plain.sh", JOB);
    book.edit(OAK_FILE, "site:\n", "settings: {submit_plugins: [lua]}\nsite:\n");
    let text = book.run(&["lint", "job.sh"]).expect(0).stdout;
    assert_contains(
        &text,
        "job.sh: accepted on oak, as far as it was checked\n  not checked, line 2: a submit plug-in",
    );
    let script = &book.run(&["lint", "job.sh", "--format", "json"]).json()["scripts"][0];
    assert_eq!(script["verdict"], "accepted");
    assert_eq!(
        script["assumptions"][1],
        json!({"reason": "reservations come and go, so the database holds none", "line": 3})
    );

    let book = oak().file("job.sh", JOB);
    assert_eq!(book.run(&["lint", "job.sh"]).stdout, "job.sh: accepted on oak\n");
    book.write("mac.sh", JOB.replace('\n', "\r"));
    assert_contains(&book.run(&["lint", "mac.sh"]).stdout, "lines end in a lone carriage return");
    book.write("chain.sh", format!("{JOB}sbatch -p nosuch next.sh\n"));
    assert_contains(&book.run(&["lint", "chain.sh"]).expect(1).stdout, "chain.sh: accepted on oak");
    assert_eq!(book.run(&["lint", "job.sh", "--format", "json"]).json()["scripts"][0]["assumptions"], json!([]));
}

#[test]
fn explain_gives_each_examples_cluster_outcomes_and_assumptions() {
    let page = "# On Old Elm\n\n```sh\nsalloc -t HH:MM\nmodule load gcc\n```\n\n```sh nocheck\nsalloc\n```\n\n```sh\nls\n```\n";
    let book = two_clusters("").page(page).file("content/other.md", "```sh\nsalloc -p gpu --gpus=2\n```\n");
    assert_eq!(
        book.run(&["check", "--explain", "content/index.md", "--format", "short"])
            .stdout
            .split("content/other.md")
            .next(),
        Some(
            "content/index.md:3: checked in part
  cluster: elm, named in “On Old Elm”
  options: unknown
  modules: unknown
  assumed at line 4: the database lists no nodes for `batch`
  assumed at line 4: `HH:MM` is taken for a placeholder; write `<HH:MM>` if it is one
  assumed at line 5: the database lists no modules

content/index.md:8: not checked
  assumed at line 8: it is marked `nocheck`

"
        )
    );
    let other = book.run(&["check", "--explain", "other.md"]).expect(1).stdout;
    assert_contains(
        &other,
        "checked in full, with 1 finding\n  cluster: oak, the closest of 2, since nothing names one\n  options: fails\n",
    );
    assert_lacks(&other, "index.md");
    assert_contains(&book.run(&["check", "--explain", "nosuch.md"]).expect(2).stderr, "no page at `nosuch.md`");
}

#[test]
fn the_summary_counts_examples_and_names_the_fact_that_would_add_most() {
    let blocks = ["salloc -t 5", "salloc -t 5\nml a", "salloc\nml b", "ml c", "salloc --mem=1G", "sbatch job.sh"];
    let book = TestBook::new()
        .file(OAK_FILE, "nodes: {n: {count: 2}}\npartitions: {p: {nodes: n, default: true, max_time: 1h}}\n")
        .page(&blocks.map(|block| format!("```sh\n{block}\n```\n")).join("\n"));
    let line = "Examples: 1 checked in full, 3 in part, 2 not at all. \
                To check more, state `modules` for oak: it is missing for 3 examples.";
    assert_contains(&book.run(&["check"]).expect(0).stderr, line);
    assert_contains(&book.run(&["build"]).expect(0).stderr, line);
    let fact = json!({"cluster": "oak", "key": "modules", "examples": 3, "completes": 3});
    assert_eq!(
        book.run(&["check", "--format", "json"]).json()["coverage"],
        json!({"full": 1, "part": 3, "none": 2, "missing_fact": fact})
    );
}

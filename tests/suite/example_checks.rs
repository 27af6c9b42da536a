//! Examples in pages. In each page here, `⟦rule⟧` stands where an error is expected and `⟦?rule⟧` where a warning is.

use serde_json::Value;

use crate::harness::{TestBook, assert_contains, assert_lacks};

pub(crate) const OAK: &str = "\
title: Oak
scheduler_version: 24.11.5
driver: 550.54
nodes:
  cpu: {hosts: 'c[01-04]', cpus: 32, memory: 128G, gpus: 0, features: [plain]}
  a100: {hosts: 'a[01-04]', cpus: 64, memory: 512G, gpus: {a100: 4}, features: [gpu_a100]}
  h100: {hosts: 'h[01-02]', cpus: 64, memory: 512G, gpus: {h100: 4}, features: [gpu_h100]}
  k80: {hosts: k01, cpus: 16, memory: 64G, gpus: {k80: 2}, features: [gpu_k80]}
partitions:
  short: {nodes: cpu, default: true, max_time: 4h}
  gpu: {nodes: 'a[01-04],h[01-02]', max_time: 8h, per_job: {gpus: 1}}
  multigpu: {nodes: 'a[01-04],h[01-02]', max_time: 24h, per_job: {gpus: 12}}
  legacy: {nodes: k80, max_time: 1h}
  secret: {nodes: cpu, hidden: true, max_time: 2h}
site:
  options: {uenv: {takes_value: true}}
  wrappers: {sinteractive: {command: salloc, options: [--partition=gpu]}}
modules:
  cuda: {default: 12.4.1, versions: [8.0.61, 11.7.1, 12.4.1, 13.0.0]}
  cudnn: {versions: {8.9: {loads: [cuda/11.7.1]}}}
  gcc: {default: 12.3.0, versions: [11.4.0, 12.3.0]}
  openmpi: {versions: {4.1.6: {requires: [gcc/11.4.0]}}}
  devel/R: {versions: [4.3.1-foss]}
";
pub(crate) const ELM: &str = "aliases: [Old Elm]\npartitions:\n  batch: {default: true, max_time: 1h}\n";
pub(crate) const OAK_FILE: &str = "data/clusters/oak.yaml";

pub(crate) fn oak() -> TestBook {
    TestBook::new().file(OAK_FILE, OAK)
}

pub(crate) fn two_clusters(settings: &str) -> TestBook {
    oak().file("data/clusters/elm.yaml", ELM).file("book.toml", format!("[book]\ntitle = \"T\"\n{settings}"))
}

/// Checks that the pages have exactly the findings that they mark.
#[track_caller]
pub(crate) fn assert_marked(book: &TestBook, pages: &[&str]) {
    let mut expected = Vec::new();
    for (index, page) in pages.iter().enumerate() {
        let (file, mut pieces) = (format!("content/p{index:02}.md"), page.split('⟦'));
        let mut text = pieces.next().unwrap().to_owned();
        for (rule, rest) in pieces.map(|piece| piece.split_once('⟧').unwrap()) {
            let (line, column) = (text.split('\n').count(), text.rsplit('\n').next().unwrap().chars().count() + 1);
            expected.push(format!("{file}:{line}:{column} {rule}"));
            text.push_str(rest);
        }
        book.write(&file, text + "\n");
    }
    let found = book.diagnostics();
    let brief = |d: &Value| {
        let doubt = if d["severity"] == "warning" { "?" } else { "" };
        format!("{}:{}:{} {doubt}{}", d["file"].as_str().unwrap(), d["line"], d["column"], d["code"].as_str().unwrap())
    };
    let wrong =
        found.iter().filter(|d| !expected.contains(&brief(d))).map(|d| format!("{} {}", brief(d), d["message"]));
    let missed = expected.iter().filter(|one| !found.iter().any(|d| brief(d) == **one));
    let report: Vec<String> = wrong.chain(missed.map(|one| format!("missed {one}"))).collect();
    assert!(report.is_empty() && found.len() == expected.len(), "{}", report.join("\n"));
}

#[track_caller]
pub(crate) fn assert_blocks(language: &str, blocks: &[&str]) {
    let pages: Vec<String> = blocks.iter().map(|code| format!("```{language}\n{code}\n```")).collect();
    assert_marked(&oak(), &pages.iter().map(String::as_str).collect::<Vec<_>>());
}

#[test]
fn the_faults_of_real_gpu_pages_are_caught() {
    assert_marked(
        &oak(),
        &[
            "```\nsinfo -p gpu ⟦shell/typographic-dash⟧–Format=nodes,gres\n```",
            "```console\n$ module load ⟦module/unknown-version⟧cuda/8.061\n```\n\nWe have ⟦?module/unknown-version⟧cuda/8.061.",
            "For one GPU:\n\n    srun ⟦?slurm/no-gpu⟧-p gpu --pty bash -i",
            "```sh\n#SBATCH -p legacy\n#SBATCH --gres=gpu:1\n#SBATCH ⟦slurm/constraint⟧-C \"gpu_K20\"\n```",
            "```bash\nsrun --partition=gpu ⟦slurm/gpu-limit⟧--gres=gpu:2 --pty bash\n```",
            "```bash\n#!/bin/bash\n#SBATCH -p gpu --gres=gpu:h100:1\nmodule load ⟦cuda/too-old⟧cuda/11.7\n```",
            "```bash\n⟦?slurm/shebang⟧#SBATCH --job-name=a\n#SBATCH --time=5\n./a.out\n```",
        ],
    );
}

#[test]
fn a_message_points_at_the_limit_and_offers_a_way_out() {
    let found = oak().page("```\nsalloc -p gpu --gpus=2\n```\n").diagnostics();
    assert_contains(found[0]["help"].as_str().unwrap(), "`--partition=multigpu`, which allows 12 GPUs");
    assert_eq!((&found[0]["related"][0]["file"], &found[0]["related"][0]["line"]), (&OAK_FILE.into(), &11.into()));
}

#[test]
fn an_option_that_a_plug_in_may_add_says_where_to_list_it() {
    let found = oak().page("```\nsalloc --container-image=a\n```\n").diagnostics();
    assert_eq!(found[0]["severity"], "error");
    assert_contains(found[0]["help"].as_str().unwrap(), "`site.options`");
}

#[test]
fn right_scripts_of_every_shape_raise_no_alarm() {
    assert_blocks(
        "bash",
        &[
            "#!/bin/bash -l\n#SBATCH -A <your project> # it's <required>\n#SBATCH --partition=<partition>\n\
             #SBATCH --time=<HH:MM:SS>\n#SBATCH --nodes=<#> --mem=<#G>\n#SBATCH --account=\n./run <input file> > <out>",
            "#SBATCH --gpus=[type:]count\n#SBATCH -t D-HH:MM:SS\n#SBATCH -p PARTITION\n#SBATCH -w nidXXXX -N N",
            "#!/bin/bash\n#SBATCH --gres=gpu:1\n#SBATCH ...\n\nfor f in *; do\n  ...",
            "#!/bin/bash\n#SBATCH --gres=gpu:1\n...\nsrun ./a",
            "#SBATCH --gres=gpu:4",
            "  #SBATCH --time 1:00 --tasks-per-node 2 --mem=4GB\n  #SBATCH --uenv=a/1.0",
            "#!/bin/bash\n##SBATCH --time=99:00:00\n#SBATCH -t 5\n#SBATCH -n 2 # (2)!\nsrun \\\n  --cpu_bind=cores a",
            "#!/bin/bash\n#SBATCH -p legacy -G 1\na\n\n#!/bin/bash\n#SBATCH -t 2:00:00\nb",
            "#SBATCH --mem=4G\n\n# Per CPU\n#SBATCH --mem-per-cpu=1G",
            "#SBATCH -p short\n#SBATCH -N 2\nOR\n#SBATCH --gres=gpu:2",
            "#!/bin/bash\n#SBATCH -p gpu -G 1\n#SBATCH hetjob\n#SBATCH -p short -N 2\nsrun --het-group=0 a",
            "#!/bin/bash\n#SBATCH -p multigpu -G 4\nsrun -n 4 --gpus-per-task=1 a\nfor i in 1 2; do\n  # your code\ndone",
            "cat > job.sh <<EOF\n#!/bin/bash\n#SBATCH -N $NODES -t ${HOURS}:00:00\necho \\$(date)\nEOF",
            "#!/bin/bash\ndate\necho \"#!/bin/bash\n#SBATCH -t 5\n\" > job.sh",
            "sbatch -p gpu <<'EOF'\n#!/bin/bash\n#SBATCH --gres=gpu:1\nnvidia-smi\nEOF",
            "#!/usr/bin/env python3\n#SBATCH -t 5\nprint(\"it's\", (1))",
            "#SBATCH --option-name=argument\n#SBATCH option value\nsbatch OPTIONS job.sh",
            "for ((i = 0; i < n; i++))",
            "#SCRON -t 5\n0 3 * * * ./backup.sh",
            "srun -n 8 --gpus-per-task=1 ./excerpt\nsbatch --gres=gpu:2 job.sh\nsrun --jobid=1 --gres=gpu:2 --pty bash",
            "nvcc --version\nCopyright (c) NVIDIA's compiler – release 12",
            "#!/bin/bash\n#SBATCH -t 5\necho \"${#a[@]}\" {{ x }} $((1 << 2)) – done",
        ],
    );
}

#[test]
fn faults_in_directives_are_found_beside_placeholders() {
    assert_blocks(
        "sl",
        &[
            "#SBATCH -A <account> -p gpu\n#SBATCH ⟦slurm/time-limit⟧--time=9:00:00",
            "#SBATCH -p <partition>\n#SBATCH ⟦slurm/gres⟧--gres=gpu:v100:<n>",
            "#SBATCH ⟦slurm/unknown-option⟧--jobname=a\n#SBATCH ⟦slurm/unknown-option⟧-nodes=1",
            "#SBATCH ⟦slurm/unknown-option⟧--gres:gpu=4",
            "#SBATCH ⟦slurm/typographic-dash⟧–time=5",
            "#!/bin/bash\n⟦?slurm/ignored-directive⟧# SBATCH -t 5\n#SBATCH ⟦?slurm/shell-variable⟧-o $HOME/a\ndate\n\
             ⟦?slurm/ignored-directive⟧#SBATCH -N 1",
            "#!/bin/bash\n#SBATCH -t 5\na\n#!/bin/bash\n#SBATCH ⟦slurm/partition⟧-p GPU\nb",
            "#SBATCH -p gpu\n#SBATCH ⟦slurm/gpu-limit⟧--gres=gpu:2\n# or\n#SBATCH -p multigpu\n#SBATCH --gres=gpu:2",
            "⟦slurm/shebang⟧#/bin/bash\n#SBATCH -t 5\ndate",
            "#SBATCH ⟦slurm/node-list⟧--nodelist=a[1-2]",
            "cat > a.sh <<EOF\n#!/bin/bash\n#SBATCH -N $N ${MORE}\n#SBATCH ⟦slurm/partition⟧-p old\nEOF",
        ],
    );
}

#[test]
fn scripts_are_found_by_content_and_at_their_true_lines() {
    let book = oak().file("parts/job.sh", "#!/bin/bash\n#SBATCH -t 5:00:00\n");
    assert_marked(
        &book,
        &[
            "- Step\n\n    !!! note\n        === \"Tab\"\n            ```weird\n            #SBATCH ⟦slurm/partition⟧-p old\n            ```",
            "```python\ntext = f\"\"\"#!/bin/bash\n#SBATCH -N {nodes}\n#SBATCH ⟦slurm/partition⟧-p old\"\"\"\n```",
            "```yaml\nscript: |\n  #SBATCH --time=$T\n  #SBATCH ⟦slurm/unknown-option⟧--jobname=a\n```",
            "```console\n$ cat job.sh\n#!/bin/bash\n#SBATCH ⟦slurm/time-limit⟧-t 5:00:00\n$ sbatch job.sh\n```",
        ],
    );
    let book = oak().file("parts/job.sh", book.read("parts/job.sh")).page("```bash\n--8<-- \"parts/job.sh\"\n```\n");
    assert_eq!(book.findings(), ["slurm/time-limit parts/job.sh:2:9"]);
}

#[test]
fn sessions_tell_requests_from_steps_and_output() {
    assert_blocks(
        "console",
        &[
            "[ada@login ~]$ srun -p gpu \\\n>   ⟦slurm/gpu-limit⟧--gpus=2 a\nsrun: job 5 queued\nsrun --nothing here",
            "$ salloc -p multigpu -G 4\n$ srun -n 4 --gpus-per-task=1 a\n$ srun --gres=gpu:2 ⟦slurm/unknown-option⟧--ptty a",
            "$ srun -p gpu --gres=gpu:2 a\nsrun: error: QOSMaxGRESPerJob\n$ srun ⟦slurm/partition⟧-p old a",
            "$ id=$(sbatch --parsable ⟦slurm/partition⟧-p old job.sh)\n$ sbatch --dependency=afterok:$id b.sh",
            "$ sinteractive ⟦slurm/gpu-limit⟧--gres=gpu:2\n$ sinteractive -G 1",
            "$ srun --pty bash\n$ ⟦slurm/no-gpu⟧nvidia-smi",
            "login$ srun -p gpu -G 1 --pty bash\na01$ ⟦?slurm/nested-srun⟧srun a\na01$ srun --overlap a",
            "$ sbatch ⟦slurm/time-limit⟧-t 5:00:00 --wrap hostname\n$ sbatch --help",
        ],
    );
    let later = "```\nsalloc -p gpu -G 1\n```\n\nThen:\n\n```console\n$ srun --gres=gpu:1 nvidia-smi\n```";
    assert_marked(&oak(), &[later]);
}

#[test]
fn running_text_is_checked_where_it_is_slurms() {
    assert_marked(
        &oak(),
        &[
            "Use `⟦slurm/gres⟧--gres=gpu:v100:1`, `#SBATCH ⟦slurm/partition⟧-p old` or `srun -p gpu ⟦slurm/gpu-limit⟧-G 2`.",
            "| Option |\n|---|\n| `⟦slurm/unknown-option⟧--cpus-per-node=4` |\n| ⟦slurm/partition⟧--partition=old |",
            "Add ⟦slurm/typographic-dash⟧–gres=gpu:1, or the partition `⟦slurm/partition⟧-p old`.",
            "Ask for `⟦slurm/time-limit⟧--time=2-0`, and `module load ⟦module/unknown-version⟧gcc/9`.",
            "With Slurm, `--gres`, `--ntasks/-n`, `--mem-per-*`, `--gres=gpu:N`, `--gres=gpu:4`, `#SBATCH --output` and `srun`.",
            "Not Slurm's: `--gpus all`, `--output=a`, `-p 8080`, `--format`, `cuda/include`, and –so to say– 1–2 or a/b.",
            "Slurm's `--ntasks-per-node × --nodes` and `--ntasks - 1`; a tool's `-partition 2x4`, `-mem` and `-la --qos=a`.",
            "Slurm's `--gres=gpu:1-4`, `--gpus=1..4`, `--mem=4–8G`, `--gres=gpu:*`, `--ntasks=N*4`, `--partition=gpu/short`.",
            "But `⟦slurm/gres⟧--gres=gpu:v100:1-4`, `⟦slurm/constraint⟧--constraint=old|older`, `sinfo ⟦slurm/partition⟧-p old`.",
            "```sh\n#SBATCH ⟦slurm/gres⟧--gres=gpu:1-4\n```",
            "The tool takes `--time=1h` and `--nodes=a,b`.",
        ],
    );
}

#[test]
fn a_job_with_no_gpu_is_an_error_once_it_needs_one() {
    assert_blocks(
        "bash",
        &[
            "#!/bin/bash\n#SBATCH ⟦slurm/no-gpu⟧-p gpu\nnvidia-smi",
            "#!/bin/bash\n#SBATCH -p short\nsrun ⟦slurm/no-gpu⟧nvidia-smi",
            "sbatch ⟦slurm/no-gpu⟧--wrap 'nvidia-smi -L'",
            "#!/bin/bash\n#SBATCH ⟦?slurm/no-gpu⟧-p gpu\nnvcc --version\n./a.out\nnvidia-smi --help",
            "#!/bin/bash\n#SBATCH -p short\nif [ -e /dev/nvidia0 ]; then nvidia-smi; fi",
            "#!/bin/bash\n#SBATCH -p short\nnvidia-smi || true",
            "#!/bin/bash\n#SBATCH -p <partition>\n⟦?slurm/no-gpu⟧nvidia-smi",
            "#!/bin/bash\n#SBATCH -p short\nnvcc a.cu\n⟦?slurm/no-gpu⟧./a.out",
            "salloc -p gpu,short ⟦?slurm/no-gpu⟧-C gpu_h100",
            "$ srun -p gpu nvidia-smi\nNo devices were found",
            "#!/bin/bash\n#SBATCH -p legacy --exclusive\nnvidia-smi",
        ],
    );
}

#[test]
fn a_step_must_fit_in_its_job() {
    assert_blocks(
        "bash",
        &[
            "#!/bin/bash\n#SBATCH -p gpu -G 1\nsrun ⟦slurm/step-limit⟧--gres=gpu:2 a\nsrun --gres=gpu:1 a",
            "#!/bin/bash\n#SBATCH -p multigpu -N 1 --gres=gpu:2\nsrun -n 4 ⟦slurm/step-limit⟧--gpus-per-task=1 a",
            "#!/bin/bash\n#SBATCH -N 2\nsrun ⟦slurm/step-limit⟧-N 3 a\nsrun -N 1-4 a\nsrun ⟦slurm/step-limit⟧-G 1 a",
            "#!/bin/bash\n#SBATCH -p multigpu -N 2 --gres=gpu:4\nsrun -N 2 -n 8 --gpus-per-task=1 a\nsrun -G 8 a",
            "#!/bin/bash\n#SBATCH -p multigpu -n 8 --gres=gpu:1\nsrun -N 2 -G 2 a",
            "#!/bin/bash\n#SBATCH -p multigpu -N <nodes> --gres=gpu:<count>\nsrun -N 2 -G 8 a",
            "#!/bin/bash\n#SBATCH -N 1-4\nsrun -N 4 a\nsrun -N $N --gres=none a",
            "#!/bin/bash\n#SBATCH -N 1\n[ $SLURM_NNODES = 2 ] && srun -N 2 a",
            "#!/bin/bash\n#SBATCH -p legacy --exclusive\nsrun -G 2 a",
            "#!/bin/bash\n#SBATCH -p gpu -N 1 -n 4 --gres=gpu:1\nsrun -n 4 --gres=gpu:1 a\nsrun -n 4 --gpus-per-node=1 a",
            "#SBATCH -t 5\nsrun -N 2 -G 2 a",
        ],
    );
}

#[test]
fn nothing_harmless_hides_a_fault() {
    assert_blocks(
        "bash",
        &[
            "#!/bin/bash\n#SBATCH ⟦slurm/time-limit⟧-t 9:00:00\npython train.py ...",
            "salloc ⟦slurm/partition⟧-p old || echo 'ERROR: no job'",
            "env A=1 salloc ⟦slurm/partition⟧-p old\nsudo sbatch ⟦slurm/partition⟧-p old a.sh",
            "% salloc ⟦slurm/partition⟧-p old",
        ],
    );
}

#[test]
fn a_query_names_a_partition_that_exists() {
    assert_blocks(
        "bash",
        &[
            "squeue -S -p --me\nsqueue --sort -p ⟦slurm/partition⟧-p old",
            "sinfo -N ⟦slurm/partition⟧-p old\nsqueue ⟦slurm/partition⟧--partition=gpu,old --me",
            "sinfo -p gpu,short\nsinfo -p <name>\nsqueue -p partition_name\nsinfo -M far -p old\nsinfo -p secret\nsinfo -p",
        ],
    );
}

#[test]
fn shell_faults_are_reported_where_they_start() {
    assert_blocks(
        "bash",
        &[
            "#!/bin/bash\necho ⟦shell/syntax⟧\"one\necho \"two\"\ndate",
            "#!/bin/bash\necho \"⟦shell/syntax⟧${HOME/a\"\n",
            "#!/bin/bash\n⟦shell/syntax⟧if true; then\n  <your code>",
            "cd ⟦?shell/syntax⟧${HOME\necho ${USER}",
            "srun -n 1 ⟦?shell/continuation⟧\\ \n  ./a",
            "#!/bin/bash\n./a ⟦shell/continuation⟧\\ # why\n  --b",
            "#!/bin/bash\ncat <<⟦?shell/here-document⟧EOF\n  EOF",
            "#!/bin/bash\n#SBATCH -n 2\n⟦shell/missing-argument⟧srun -n 2\n⟦shell/missing-argument⟧cp a\nsrun ⟦?slurm/nested-srun⟧srun a",
            "grep ⟦?shell/typographic-quote⟧“a” ⟦shell/typographic-dash⟧–r .",
        ],
    );
}

#[test]
fn marks_waive_and_demand() {
    assert_marked(
        &oak(),
        &[
            "```bash nocheck\nsrun -p old a\n```\n\n<!-- gresbook: nocheck -->\nNot `--partition=old`.\n\nBut `⟦slurm/partition⟧--partition=old`.",
            "```bash allow=slurm/time-limit\nsrun -t 5:00:00 a\nmodule load ⟦module/unknown-version⟧gcc/9\n```",
            "<!-- gresbook: allow=slurm/* -->\n| A |\n|---|\n| `--partition=old` |",
            "```bash ⟦?markup/mark⟧allow=time-limit\nsrun -t 5 a\n```",
            "```bash rejected\nsrun -p gpu -G 2 a\n```\n\n```bash ⟦slurm/not-rejected⟧rejected\nsrun -p gpu -G 1 a\n```",
            "```bash\nsrun -p gpu -G 2 a\n```\n\ngives\n\n```\nsrun: error: QOSMaxGRESPerJob\n```",
            "```bash ⟦config/unknown-name⟧cluster=ash\nsrun -p old a\n```\n\n```bash ⟦config/unknown-name⟧reader=bob\nsrun a\n```",
        ],
    );
}

#[test]
fn a_reader_mark_narrows_who_must_be_able_to_run_it() {
    let cluster = "accounts: [class, lab]\npartitions:\n  own: {allow_accounts: [lab]}\n\
                   readers:\n  student: {accounts: [class]}\n  owner: {accounts: [lab]}\n";
    let page = "```bash\nsalloc -p own\n```\n\n```bash reader=student\nsalloc ⟦slurm/account⟧-p own\n```";
    assert_marked(&TestBook::new().file(OAK_FILE, cluster), &[page]);
}

#[test]
fn the_nearest_clue_names_the_cluster() {
    let book = two_clusters("cluster = \"oak\"\n[[pages]]\nglob = \"p00.md\"\ncluster = \"elm\"\n");
    assert_marked(
        &book,
        &[
            "`--partition=batch` `⟦slurm/partition⟧--partition=short`",
            "---\ncluster: elm\n---\n`--partition=batch`\n\n## On Oak\n\n### Details\n\n`--partition=short`\n\n## Next\n\n`--partition=batch`",
            "=== \"Old Elm\"\n    `--partition=batch`\n\n    ```sh cluster=oak\n    salloc -p short\n    ```\n\n\
             === \"Other\"\n    `⟦slurm/partition⟧--partition=batch`",
            "!!! note \"Elm only\"\n    `--partition=batch`\n\n```sh title=\"elm.sh\"\nsalloc -p batch\n```\n\n\
             ## Helmets\n\n`⟦slurm/partition⟧--partition=batch`",
            "On Elm, use `--partition=batch`.\n\n```sh\nsalloc -M elm -p batch\n```",
        ],
    );
    assert_contains(&book.run(&["check"]).stdout, "`batch` is a partition of `elm`");
}

#[test]
fn with_no_default_one_cluster_is_enough() {
    let book = two_clusters("").file("data/clusters/ash.yaml", "scheduler: torque\n");
    assert_marked(
        &book,
        &[
            "```sh\nsalloc -p batch\n```\n\n```sh\nsalloc -p short\n```\n\n```sh\nsalloc -p short ⟦slurm/time-limit⟧-t 1-0\n```",
        ],
    );
    assert_contains(&book.run(&["check"]).stdout, "no cluster runs this: on `oak`, the job asks for 1 day");
}

#[test]
fn with_no_cluster_only_the_form_is_checked() {
    let page = "```sh\n#SBATCH -p any --gres=gpu:99 ⟦slurm/invalid-value⟧--time=soon\n#SBATCH ⟦slurm/unknown-option⟧--jobname=a\n\
                #SBATCH ⟦?slurm/unknown-option⟧--uenv=a\n```";
    assert_marked(&TestBook::new(), &[page]);
}

#[test]
fn verdicts_are_held_back_or_softened_when_in_doubt() {
    let page = "```sh\nsalloc -t 5:00:00\n```\n";
    let broken = oak().page(page).file("data/clusters/oak.slurm.yaml", "a: [");
    assert!(broken.findings().iter().all(|finding| finding.starts_with("data/")));
    let opaque = oak();
    opaque.edit(OAK_FILE, "site:\n", "settings: {submit_plugins: [lua]}\nsite:\n");
    assert_marked(
        &opaque,
        &["```sh\nsalloc ⟦?slurm/time-limit⟧-t 5:00:00\nsalloc -p short ⟦slurm/time-limit⟧-t 5:00:00\n```"],
    );
}

#[test]
fn a_block_tells_readers_its_cluster_and_its_placeholders() {
    let book =
        oak().page("```sh\n# é\nsalloc -A my_lab -t <time> ...\n```\n\n```sh nocheck\nsalloc\n```\n\n```sh\nls\n```\n");
    let html = book.html();
    assert_contains(&html, "data-placeholders=\"14,20,account 24,30,time\"");
    assert_eq!(html.matches("<p class=\"checked\">Checked against Oak</p>").count(), 1);
    assert_eq!(book.run(&["check", "--format", "json"]).json()["summary"]["examples"], 1);
    assert_lacks(&oak().page("```sh rejected\nsalloc -p old\n```\n").html(), "Checked");
}

#[test]
fn fix_makes_only_safe_repairs_and_keeps_a_files_own_form() {
    let page = |dash: &str, name: &str| {
        format!(
            "\u{feff}# É\r\n\r\n```sh\r\nsinfo {dash}Format=a\r\nsalloc {dash}time=5 -p shrot\r\nmodule load {name}\r\n```"
        )
    };
    let book = oak().page(&page("–", "GCC"));
    assert_contains(&book.run(&["check", "--fix"]).expect(1).stderr, "Made 3 repairs");
    assert_eq!(book.read("content/index.md"), page("--", "gcc"));
    assert_eq!(book.findings(), ["slurm/partition content/index.md:5:17"]);
}

#[test]
fn no_block_makes_the_checks_panic() {
    #[rustfmt::skip]
    let pieces = [
        "#!/bin/bash\n", "#SBATCH ", "srun ", "salloc ", "sbatch ", "module load ", "ml ", "$ ", "\n", "\n", " ", "--gres=",
        "-p ", "--time", "gpu:", "cuda/", "<", ">", "<<", "EOF", "[", "]", "{", "}", "(", ")", "$", "\"", "'", "\\", "#",
        "–", "é", "…", "...", "=", ":", ";", "|", "if ", "or", "(1)", "X", "1", "sinteractive ", "%", "nvcc -arch=", "sm_",
        "sinfo ", "--wrap ", "-N ", "@", "nvidia-smi",
    ];
    let mut random = fastrand::Rng::with_seed(4);
    let mut code = || (0..random.usize(1..24)).map(|_| random.choice(pieces).unwrap()).collect::<String>();
    let page: String =
        (0..3000).map(|_| format!("```sh\n{}\n```\n\n`{}`\n\n", code(), code().replace('\n', " "))).collect();
    oak().page(&page).run(&["build"]).expect(1);
}

#[test]
fn the_way_out_names_more_than_the_first_partition_that_would_do() {
    let book = TestBook::new().copy("data/clusters/alder.slurm.yaml", "data/clusters/alder.slurm.yaml");
    let found = book.page("`srun -p gpu --gres=gpu:2 hostname`").diagnostics();
    let help = found[0]["help"].as_str().unwrap();
    assert_contains(help, "`--partition=debug`, which allows 3 GPUs");
    assert_contains(help, "`--partition=multigpu --qos=multigpu`, which allows 12 GPUs");
}

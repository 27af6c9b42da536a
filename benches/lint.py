#!/usr/bin/env python3
"""Time `gresbook lint` against `sbatch --test-only`, and on a very large cluster.

    benches/lint.py [--scripts 1000] [--runs 5] [--no-slurm]

The scripts are those recorded for the lab's cluster `birch`, of which about half
are refused. The comparison starts the lab, so it needs root and Slurm's daemons.
"""

from __future__ import annotations

import itertools
import json
import random
import shutil
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from common import GRESBOOK, LAB, build_gresbook, new_parser

BIRCH = LAB / "clusters/birch"
GPUS = ["a100", "h100", "v100", "l40s"]
PARTITIONS, NODES_EACH = 100, 200


def write_scripts(folder: Path, texts: list[str]) -> list[Path]:
    """Write one file for each text."""
    folder.mkdir()
    paths = [folder / f"{index}.sh" for index in range(len(texts))]
    for path, text in zip(paths, texts, strict=True):
        path.write_bytes(text.encode())
    return paths


def recorded_scripts(count: int) -> list[str]:
    """Return birch's scripts, over again if there are too few."""
    lines = (BIRCH / "22.05/verdicts.jsonl").read_text().splitlines()
    scripts = itertools.cycle(json.loads(line)["script"] for line in lines)
    return list(itertools.islice(scripts, count))


def large_cluster() -> str:
    """Return a cluster file in which each partition has nodes of its own."""
    nodes, partitions = ["nodes:"], ["partitions:"]
    for index in range(PARTITIONS):
        hosts, gpu = f"r{index}n[001-{NODES_EACH}]", GPUS[index % len(GPUS)]
        shape = f"cpus: 64, memory: 512G, gpus: {{{gpu}: 4}}"
        nodes.append(f"  r{index}: {{hosts: '{hosts}', {shape}}}")
        partitions.append(f"  p{index}: {{nodes: r{index}, max_time: 2 days}}")
    return "\n".join([*nodes, *partitions, ""])


def large_scripts(count: int) -> list[str]:
    """Return scripts for the large cluster, some of which ask for too much."""
    rng = random.Random(1)
    return [
        f"#!/bin/bash\n#SBATCH -p p{rng.randrange(PARTITIONS)} -N {rng.randint(1, 220)}"
        f"\n#SBATCH --gres=gpu:{rng.randint(1, 5)} -t {rng.randint(1, 55)}:00:00"
        "\nsrun ./train\n"
        for _ in range(count)
    ]


def time_lint(book: Path, scripts: list[Path], runs: int) -> float:
    """Return the median seconds of one run over all the scripts."""
    command = [GRESBOOK, "lint", "--book", book, "--format=json", *scripts]
    samples = []
    for _ in range(runs):
        start = time.perf_counter()
        run = subprocess.run(
            list(map(str, command)), check=False, stdout=subprocess.PIPE
        )
        samples.append(time.perf_counter() - start)
        assert len(json.loads(run.stdout)["scripts"]) == len(scripts)
    return statistics.median(samples)


def time_sbatch(state: Path, scripts: Path) -> float:
    """Return the seconds that real Slurm takes over a folder of scripts."""
    lab = LAB / "lab.sh"
    subprocess.run([lab, "up", BIRCH, state], check=True, stdout=subprocess.DEVNULL)
    try:
        shutil.copytree(scripts, state / "home/scripts")
        loop = 'for s in scripts/*; do sbatch --test-only "$s"; done 2>&1'
        start = time.perf_counter()
        run = subprocess.run(
            [lab, "run", state, "bash", "-c", loop],
            cwd=state / "home",
            check=False,
            stdout=subprocess.PIPE,
        )
        assert b" to start at " in run.stdout, run.stdout[:500]
        return time.perf_counter() - start
    finally:
        subprocess.run([lab, "down", state], check=True)


def new_book(folder: Path) -> Path:
    """Start a book with no cluster."""
    subprocess.run([GRESBOOK, "init", "--empty", folder], check=True)
    return folder


def main() -> None:
    """Print one table."""
    parser = new_parser(__doc__, runs=5)
    parser.add_argument("--scripts", type=int, default=1000)
    parser.add_argument("--no-slurm", action="store_true")
    args = parser.parse_args()
    build_gresbook()

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        scratch.chmod(0o755)
        birch, large = new_book(scratch / "birch"), new_book(scratch / "large")
        source = f"--from={BIRCH}/22.05/text"
        options = ["--cluster=birch", "--user=alice", source]
        subprocess.run([GRESBOOK, "import", "slurm", *options], cwd=birch, check=True)
        (large / "data/clusters").mkdir(parents=True)
        (large / "data/clusters/large.yaml").write_text(large_cluster())

        recorded = write_scripts(birch / "scripts", recorded_scripts(args.scripts))
        generated = write_scripts(large / "scripts", large_scripts(args.scripts))
        own = time_lint(birch, recorded, args.runs)
        times = {
            "lint": own,
            "lint, 20,000 nodes": time_lint(large, generated, args.runs),
        }
        if not args.no_slurm:
            slurm = time_sbatch(scratch / "lab", birch / "scripts")
            times["sbatch --test-only"] = slurm
    print("| Command | Per script | × lint |\n|---|--:|--:|")
    for command, seconds in times.items():
        each = seconds / args.scripts * 1e6
        print(f"| {command} | {each:,.0f} µs | {seconds / own:,.1f} |")


if __name__ == "__main__":
    main()

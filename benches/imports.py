#!/usr/bin/env python3
"""Time `import slurm`, its `--check` and `status` on clusters of growing size.

    benches/imports.py [--nodes 2000 20000] [--runs 5]

The dumps are the lab's own records, repeated under new names: 100 partitions,
and kinds of node that take turns rack by rack. Each figure is a median of
processor time over all threads, which other work on the machine hardly changes.
"""

from __future__ import annotations

import json
import re
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from common import GRESBOOK, LAB, build_gresbook, cpu_seconds, new_parser

RECORDS = LAB / "clusters/birch/24.11"
PARTITIONS = 100
RACK = 8


def layout(nodes: int) -> tuple[list[tuple[str, str]], dict[str, str]]:
    """Return each node's name and partition, and each partition's hosts."""
    size = nodes // PARTITIONS
    hosts = [(f"n{at:06}", f"p{at // size}") for at in range(size * PARTITIONS)]
    ranges = {
        f"p{at}": f"n[{at * size:06}-{(at + 1) * size - 1:06}]"
        for at in range(PARTITIONS)
    }
    return hosts, ranges


def as_text(nodes: int) -> str:
    """Return what `scontrol show node` and `show partition` would print."""
    hosts, ranges = layout(nodes)
    kinds = (RECORDS / "text/scontrol-show-node.txt").read_text().split("NodeName=")[1:]
    model = (RECORDS / "text/scontrol-show-partition.txt").read_text().split("\n\n")[1]
    records = []
    for at, (name, partition) in enumerate(hosts):
        rest = kinds[at // RACK % len(kinds)].split(" ", 1)[1]
        rest = re.sub(r"Partitions=\S+", f"Partitions={partition}", rest)
        records.append(f"NodeName={name} {rest}")
    for name, members in ranges.items():
        record = re.sub(r"PartitionName=\S+", f"PartitionName={name}", model)
        records.append(re.sub(r" Nodes=\S+", f" Nodes={members}", record) + "\n\n")
    return "".join(records)


def as_json(nodes: int) -> str:
    """Return the same cluster as slurmrestd would give it."""
    hosts, ranges = layout(nodes)
    kinds = json.loads((RECORDS / "json/nodes.json").read_text())["nodes"]
    model = json.loads((RECORDS / "json/partitions.json").read_text())["partitions"][1]
    reply = {
        "nodes": [
            kinds[at // RACK % len(kinds)] | {"name": name, "partitions": [partition]}
            for at, (name, partition) in enumerate(hosts)
        ],
        "partitions": [
            model | {"name": name, "nodes": {"configured": members}}
            for name, members in ranges.items()
        ],
    }
    return json.dumps(reply, indent=2)


def seconds(book: Path, *arguments: str) -> float:
    """Run gresbook on the book's dump, and return its processor seconds."""
    start = cpu_seconds()
    command = [str(GRESBOOK), *arguments, "--cluster=big", "--from=dump"]
    subprocess.run(command, cwd=book, check=True, capture_output=True)
    return cpu_seconds() - start


def measure(dump: str, runs: int) -> list[float]:
    """Return the median seconds of a first import, a check and a snapshot."""
    with tempfile.TemporaryDirectory() as folder:
        book = Path(folder)
        (book / "book.toml").write_text('[book]\ntitle = "Big"\n')
        (book / "dump").write_text(dump)
        rounds = []
        for _ in range(runs):
            shutil.rmtree(book / "data", ignore_errors=True)
            first = seconds(book, "import", "slurm")
            check = seconds(book, "import", "slurm", "--check")
            rounds.append((first, check, seconds(book, "status", "--out=status.json")))
    return [statistics.median(column) for column in zip(*rounds, strict=True)]


def main() -> None:
    """Print one table."""
    parser = new_parser(__doc__, runs=5)
    parser.add_argument("--nodes", type=int, nargs="+", default=[2000, 20000])
    options = parser.parse_args()
    build_gresbook()
    print("| Dump | Nodes | Size | `import` | `--check` | `status` |")
    print("|---|--:|--:|--:|--:|--:|")
    for form, write in (("Text", as_text), ("JSON", as_json)):
        for nodes in options.nodes:
            dump = write(nodes)
            times = [f"{1000 * each:.0f} ms" for each in measure(dump, options.runs)]
            cells = [form, f"{nodes:,}", f"{len(dump) / 1e6:.0f} MB", *times]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

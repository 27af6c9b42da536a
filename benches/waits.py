#!/usr/bin/env python3
"""Time `status` on 500,000 accounting records, and check the waits that it gives.

    benches/waits.py [--runs 5] [--program FILE]

The jobs are drawn for the lab's birch. The expected waits are worked out here,
from the drawn jobs and not from their text, and any difference is an error.
Each figure is a median of processor time over all threads.
"""

from __future__ import annotations

import json
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from common import GRESBOOK, LAB, build_gresbook, cpu_seconds, new_parser

RECORDS = 500_000
DAY = 86_400
# Three days after Europe's clocks went forward.
NOW = 1_775_043_210
HEADER = "UID|Partition|ReservationId|Eligible|Start|AllocTRES|NodeList\n"
SIZES = [(0, 0), (1, 1), (2, 2), (3, 4), (5, 8), (9, None)]
# Partition, GPU type, node, and how often. Accounting names only a100 and h100.
PLACES = [
    ("short", None, "node008", 3000),
    ("gengpu", "a100", "gpu[2001-2002]", 4000),
    ("gengpu", "h100", "gpu3001", 2000),
    ("buyin", "h100", "gpu3002", 20),
    ("buyin", "a100", "gpu2003", 1),
    ("lab_itn", "untyped", "lab-2-[1-3]", 500),
    ("gone", "a100", "old01", 100),
]

Key = tuple[str | None, str | None, tuple[int, int | None] | None]
"""A partition, a type of GPU and a size of job. None stands for all."""


class Job(NamedTuple):
    """One accounting record."""

    partition: str
    gpu_type: str | None
    hosts: str
    gpus: int
    eligible: int
    start: int | None
    is_reserved: bool


def draw(days: int) -> Iterator[Job]:
    """Yield jobs of the last days, with some that never started."""
    dice = random.Random(days)
    places = dice.choices(PLACES, [place[3] for place in PLACES], k=RECORDS)
    for partition, gpu_type, hosts, _ in places:
        gpus = dice.choice([1, 1, 1, 1, 2, 2, 3, 4, 8, 16]) if gpu_type else 0
        start = NOW - dice.randrange(days * DAY)
        wait = int(dice.lognormvariate(4 + gpus / 4, 2))
        started = start if dice.random() > 0.05 else None
        is_reserved = dice.random() < 0.01
        yield Job(partition, gpu_type, hosts, gpus, start - wait, started, is_reserved)


def as_row(job: Job, user: int) -> str:
    """Return the job as `sacct` prints it."""
    if job.start is None:
        return f"{user}|{job.partition}||{job.eligible}|Unknown||None assigned\n"
    gres = f"gres/gpu={job.gpus}," if job.gpus else ""
    if job.gpu_type in ("a100", "h100"):
        gres = f"gres/gpu:{job.gpu_type}={job.gpus},{gres}"
    tres = f"billing=8,cpu=8,{gres}mem=24G,node=1"
    reservation = "7" if job.is_reserved else ""
    times = f"{job.eligible}|{job.start}"
    return f"{user}|{job.partition}|{reservation}|{times}|{tres}|{job.hosts}\n"


def expected(jobs: list[Job]) -> dict[Key, tuple[int, int, int]]:
    """Return the number of jobs, the median and the ninth decile of each pool."""
    pools: dict[Key, list[int]] = defaultdict(list)
    for job in jobs:
        if job.start is None or job.start < NOW - 7 * DAY:
            continue
        if job.is_reserved or job.partition == "gone":
            continue
        size = next(size for size in reversed(SIZES) if size[0] <= job.gpus)
        for partition in (job.partition, None):
            for gpu_type in {job.gpu_type, None}:
                pools[partition, gpu_type, size].append(job.start - job.eligible)
                pools[partition, gpu_type, None].append(job.start - job.eligible)
    figures = {}
    for key, waits in pools.items():
        if len(waits) >= 20:
            waits.sort()
            ninth = next(
                w for at, w in enumerate(waits, 1) if 10 * at >= 9 * len(waits)
            )
            figures[key] = (len(waits), statistics.median_low(waits), ninth)
    return figures


def stated(snapshot: dict[str, Any]) -> dict[Key, tuple[int, int, int]]:
    """Return the same from a snapshot."""
    figures = {}
    for partition, usage in [
        (None, snapshot["total"]),
        *snapshot["partitions"].items(),
    ]:
        for gpu_type, pool in [(None, usage), *usage["gpu_types"].items()]:
            whole = [pool["waits"], *pool["waits"]["sizes"]] if "waits" in pool else []
            for waits in whole:
                size = tuple(waits["gpus"]) if "gpus" in waits else None
                key: Key = (partition, gpu_type, size)
                figures[key] = (waits["jobs"], waits["median"], waits["p90"])
    return figures


def measure(program: Path, days: int, runs: int) -> list[str]:
    """Return the cells of one row, or exit if a wait is wrong."""
    jobs = list(draw(days))
    with tempfile.TemporaryDirectory() as name:
        folder, seconds = Path(name), []
        for kind in ("node", "partition"):
            dump = LAB / f"clusters/birch/24.11/text/scontrol-show-{kind}.txt"
            os.utime(shutil.copy(dump, folder / kind), (NOW, NOW))
        rows = (as_row(job, 2000 + at % 300) for at, job in enumerate(jobs))
        (folder / "jobs").write_text(HEADER + "".join(rows))
        for _ in range(runs):
            start = cpu_seconds()
            sources = ["--from", "node", "partition", "jobs"]
            command = [str(program), "status", "--cluster=birch", "--out=out", *sources]
            subprocess.run(command, cwd=folder, check=True)
            seconds.append(cpu_seconds() - start)
        text = (folder / "out").read_text()
    right, given = expected(jobs), stated(json.loads(text))
    for key in right.keys() | given.keys():
        if right.get(key) != given.get(key):
            sys.exit(f"{key}: expected {right.get(key)}, but got {given.get(key)}")
    time = f"{1000 * statistics.median(seconds):.0f} ms"
    return [f"{days} days", f"{len(right)}", f"{len(text) / 1000:.0f} KB", time]


def main() -> None:
    """Print one table."""
    parser = new_parser(__doc__, runs=5)
    parser.add_argument("--program", type=Path, help="in place of a release build")
    options = parser.parse_args()
    if not options.program:
        build_gresbook()
    program = (options.program or GRESBOOK).resolve()
    print("| 500,000 records over | Figures that agree | Snapshot | `status` |")
    print("|---|--:|--:|--:|")
    for days in (30, 7):
        print(f"| {' | '.join(measure(program, days, options.runs))} |", flush=True)


if __name__ == "__main__":
    main()

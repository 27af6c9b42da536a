#!/usr/bin/env python3
"""Time cold builds of the same seeded guide with gresbook and its peers.

    benches/build.py [--pages 200 2000] [--peers hugo mdbook] [--runs 3]
    benches/build.py --site MKDOCS_FOLDER --peers zensical

The peers must be on PATH. Each figure is the median of the runs, which take
turns so that a busy moment falls on every tool alike. Compare only the ratios.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from common import BENCHES, GRESBOOK, build_gresbook, new_parser

FAMILIES = ("template", "markup", "link", "slurm", "module", "cuda", "shell")


@dataclass(frozen=True)
class Tool:
    """A generator: its corpus layout, its command, and what a build leaves."""

    layout: str
    command: tuple[str, ...]
    outputs: tuple[str, ...]


TOOLS = {
    "gresbook": Tool("plain", (str(GRESBOOK), "build"), ("book",)),
    "hugo": Tool("hugo", ("hugo", "--quiet"), ("public", "resources")),
    "mdbook": Tool("mdbook", ("mdbook", "build"), ("book",)),
    "zensical": Tool("mkdocs", ("zensical", "build"), ("site", ".cache")),
}


def write_site(tool: Tool, pages: int, seed: int, folder: Path) -> None:
    """Write the corpus in the tool's layout; gresbook's has a cluster to check."""
    corpus = [sys.executable, str(BENCHES / "corpus.py"), "--for", tool.layout]
    subprocess.run([*corpus, f"--pages={pages}", f"--seed={seed}", folder], check=True)
    if tool is TOOLS["gresbook"]:
        (folder / "data/clusters").mkdir(parents=True)
        shutil.copy(BENCHES / "cluster.yaml", folder / "data/clusters/bench.yaml")


def cold_build(tool: Tool, folder: Path) -> tuple[float, float]:
    """Return the seconds and peak MiB of one build from nothing."""
    for output in tool.outputs:
        shutil.rmtree(folder / output, ignore_errors=True)
    os.sync()
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(tool.command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{tool.command[0]} failed:\n{log.read().decode()}")
    return seconds, usage.ru_maxrss / 1024


def copy_site(tool: Tool, source: Path, folder: Path) -> None:
    """Copy an MkDocs site. Every check runs, and what it finds does not stop it."""
    shutil.copytree(source, folder, copy_function=shutil.copyfile)
    for inner, _, _ in os.walk(folder):
        os.chmod(inner, 0o755)
    # Zensical refuses a site that names a theme folder and lacks it.
    for name in re.findall(r"custom_dir: *(\w+)", (folder / "mkdocs.yml").read_text()):
        (folder / name).mkdir(exist_ok=True)
    if tool is TOOLS["gresbook"]:
        levels = (f'"{family}/*" = "warning"\n' for family in FAMILIES)
        (folder / "book.toml").write_text("[rules]\n" + "".join(levels))


def compare(
    names: list[str], label: str, write: Callable[..., None], runs: int
) -> None:
    """Print one table row per tool; `write(tool, folder=…)` makes its site."""
    samples: dict[str, list[tuple[float, float]]] = {name: [] for name in names}
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            write(TOOLS[name], folder=Path(scratch, name))
        for _ in range(runs):
            for name in names:
                samples[name].append(cold_build(TOOLS[name], Path(scratch, name)))
    medians = {
        name: [statistics.median(column) for column in zip(*rows, strict=True)]
        for name, rows in samples.items()
    }
    own_seconds, own_memory = medians["gresbook"]
    for name, (seconds, memory) in medians.items():
        print(
            f"| {label} | {name} | {seconds:.3f} s | {seconds / own_seconds:.1f} "
            f"| {memory:.0f} MiB | {memory / own_memory:.1f} |",
            flush=True,
        )


def parse_arguments(
    about: str, usual: list[str], runs: int, *, takes_site: bool = False
) -> argparse.Namespace:
    """Read the options that the benchmarks share, and build gresbook for release."""
    parser = new_parser(about, runs)
    peers = [name for name in TOOLS if name != "gresbook"]
    parser.add_argument("--pages", type=int, nargs="+", default=[200, 2000])
    parser.add_argument("--peers", nargs="*", choices=peers, default=usual)
    parser.add_argument("--seed", type=int, default=1)
    if takes_site:
        parser.add_argument("--site", type=Path, help="time this MkDocs site instead")
    args = parser.parse_args()
    if missing := [name for name in args.peers if not shutil.which(name)]:
        parser.error(f"not on PATH: {', '.join(missing)}")
    build_gresbook()
    return args


def main() -> None:
    """Print one table for all sizes."""
    args = parse_arguments(__doc__, ["hugo", "mdbook"], runs=3, takes_site=True)
    print("| Pages | Tool | Time | × gresbook | Peak memory | × gresbook |")
    print("|--:|---|--:|--:|--:|--:|")
    names = ["gresbook", *args.peers]
    if args.site:
        compare(names, args.site.name, partial(copy_site, source=args.site), args.runs)
    for pages in [] if args.site else args.pages:
        write = partial(write_site, pages=pages, seed=args.seed)
        compare(names, f"{pages:,}", write, args.runs)


if __name__ == "__main__":
    main()

"""What the benchmarks share."""

from __future__ import annotations

import argparse
import resource
import subprocess
from pathlib import Path

BENCHES = Path(__file__).resolve().parent
LAB = BENCHES.parent / "tests/lab"
GRESBOOK = BENCHES.parent / "target/release/gresbook"


def new_parser(about: str, runs: int) -> argparse.ArgumentParser:
    """Return a parser with `--runs`, whose help is a script's own text."""
    parser = argparse.ArgumentParser(
        description=about, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=runs)
    return parser


def build_gresbook() -> None:
    """Bring the release binary up to date."""
    subprocess.run(["cargo", "build", "--release", "-q"], cwd=BENCHES, check=True)


def cpu_seconds() -> float:
    """Return the processor time of all commands that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime

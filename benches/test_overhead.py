#!/usr/bin/env python3
"""Time what the local runner adds to an example, over running it with bash alone.

    benches/test_overhead.py [--examples 200] [--runs 5]

Examples run one at a time. The whole command is timed, start-up and checks included.
"""

from __future__ import annotations

import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from common import GRESBOOK, build_gresbook, cpu_seconds, new_parser

SCRIPT = "#!/bin/bash\n#SBATCH --time=5\necho hello\n"


def timed(commands: list[list[str]]) -> tuple[float, float]:
    """Return the wall and CPU seconds of commands that run one after another."""
    wall, cpu = time.perf_counter(), cpu_seconds()
    for command in commands:
        subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - wall, cpu_seconds() - cpu


def main() -> None:
    """Print the median overhead under each kind of isolation."""
    parser = new_parser(__doc__, runs=5)
    parser.add_argument("--examples", type=int, default=200)
    arguments = parser.parse_args()
    build_gresbook()
    with tempfile.TemporaryDirectory() as name:
        book = Path(name)
        (book / "content").mkdir()
        (book / "book.toml").write_text('[book]\ntitle = "Overhead"\n')
        block = f"```bash test\n{SCRIPT}```\n\n```output\nhello\n```\n\n"
        (book / "content/index.md").write_text(block * arguments.examples)
        (book / "job.sh").write_text(SCRIPT)
        test = [str(GRESBOOK), "test", "-j1", "--book", name]
        bare = [["bash", str(book / "job.sh")]] * arguments.examples
        print("| Isolation | Added to an example | Of which CPU |\n|---|--:|--:|")
        for option in ("--sandbox=bubblewrap", "--sandbox=landlock", "--no-sandbox"):
            pairs = [
                (timed([[*test, option]]), timed(bare)) for _ in range(arguments.runs)
            ]
            wall, cpu = (
                statistics.median(ours[kind] - alone[kind] for ours, alone in pairs)
                * 1000
                / arguments.examples
                for kind in (0, 1)
            )
            print(f"| `{option}` | {wall:.1f} ms | {cpu:.1f} ms |")


if __name__ == "__main__":
    main()

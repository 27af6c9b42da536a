#!/usr/bin/env python3
"""Time `build` and `check` on books of other shapes than the usual corpus.

    benches/commands.py [--runs 3] [--keep FOLDER]

Each figure is the median of cold runs.
"""

from __future__ import annotations

import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from build import TOOLS, Tool, cold_build, write_site
from common import BENCHES, GRESBOOK, build_gresbook, new_parser
from imports import PARTITIONS, as_text

DIRECTIVES = """\
# Partition {name}

Jobs run for up to {{{{ cluster.partitions.{name}.max_time }}}}.

{{{{ gpu_table(partition="{name}") }}}}

{{{{ node_table(partition="{name}") }}}}

{{{{ limits(partition="{name}") }}}}

{{{{ sbatch(partition="{name}", gpus=1, run="python train.py") }}}}

{{{{ srun(partition="{name}", gpus="max") }}}}
"""


def shipped_guide(book: Path) -> None:
    """The guide in this repository."""
    for folder in ("content", "data", "components", "includes"):
        shutil.copytree(BENCHES.parent / folder, book / folder)
    shutil.copy(BENCHES.parent / "book.toml", book)


def other_seed(book: Path) -> None:
    """The corpus with another seed, 2,000 pages."""
    write_site(TOOLS["gresbook"], 2000, 77, book)


def one_page(book: Path) -> None:
    """One page of 5 MB."""
    write_site(TOOLS["gresbook"], 820, 5, book)
    pages = sorted((book / "content").glob("*/**/*.md"))
    text = "\n".join(page.read_text().replace("](", "] (") for page in pages)
    shutil.rmtree(book / "content")
    (book / "content").mkdir()
    (book / "content/index.md").write_text(text)


def large_cluster(book: Path) -> None:
    """500 directives on 20,000 nodes in 100 partitions."""
    (book / "content").mkdir(parents=True)
    (book / "book.toml").write_text('[book]\ntitle = "Big"\n')
    (book / "dump").write_text(as_text(20_000))
    command = [str(GRESBOOK), "import", "slurm", "--cluster=big", "--from=dump"]
    subprocess.run(command, cwd=book, check=True, capture_output=True)
    overview = "# All\n\n{{ partition_table() }}\n\n{{ gpu_table() }}\n"
    (book / "content/index.md").write_text(overview)
    for number in range(PARTITIONS):
        page = DIRECTIVES.format(name=f"p{number}")
        (book / f"content/p{number}.md").write_text(page)


SHAPES: list[Callable[[Path], None]] = [
    shipped_guide,
    other_seed,
    one_page,
    large_cluster,
]


def main() -> None:
    """Print one table row per shape of book."""
    parser = new_parser(__doc__, runs=3)
    parser.add_argument("--keep", type=Path, help="a new folder to leave the books in")
    args = parser.parse_args()
    build_gresbook()
    print("| Book | `build` | Peak memory | `check` |\n|---|--:|--:|--:|")
    check = Tool("plain", (str(GRESBOOK), "check"), ())
    with tempfile.TemporaryDirectory() as scratch:
        for shape in SHAPES:
            book = (args.keep or Path(scratch)) / shape.__name__
            shape(book)
            builds = [cold_build(TOOLS["gresbook"], book) for _ in range(args.runs)]
            checks = [cold_build(check, book)[0] for _ in range(args.runs)]
            seconds, memory = map(statistics.median, zip(*builds, strict=True))
            print(
                f"| {str(shape.__doc__).rstrip('.')} | {seconds * 1000:.0f} ms "
                f"| {memory:.0f} MiB | {statistics.median(checks) * 1000:.0f} ms |",
                flush=True,
            )


if __name__ == "__main__":
    main()

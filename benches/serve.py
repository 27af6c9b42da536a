#!/usr/bin/env python3
"""Time an edit until it is served, with gresbook and its peers.

    benches/serve.py [--pages 200 2000] [--peers hugo zensical] [--runs 5]

Each row is one run of edit_latency.py on the same page of the same guide.
gresbook is also timed on a changed limit in its cluster file, and from a key in
an editor until the finding that it causes.
"""

from __future__ import annotations

import json
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from build import TOOLS, parse_arguments, write_site
from common import BENCHES, GRESBOOK
from editor import typing_latency

COMMANDS = {
    "gresbook": f"{GRESBOOK} serve --port PORT",
    "hugo": "hugo server --port PORT --renderToMemory",
    "mdbook": "mdbook serve --hostname 127.0.0.1 --port PORT",
    "zensical": "zensical serve --dev-addr 127.0.0.1:PORT",
}


def latency(name: str, folder: Path, file: Path, path: str, *more: str) -> Any:
    """Return the figures of edit_latency.py for one file and one address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = str(probe.getsockname()[1])
    options = [f"--file={file}", f"--cwd={folder}", "--poll-ms=2", *more]
    options.append(f"--url=http://127.0.0.1:{port}/{path}")
    command = [word.replace("PORT", port) for word in COMMANDS[name].split()]
    script = [sys.executable, str(BENCHES / "edit_latency.py")]
    return json.loads(subprocess.check_output([*script, *options, "--", *command]))


def middle_page(content: Path) -> Path:
    """Return the page in the middle of the guide."""
    pages = sorted(
        page for page in content.glob("*/**/*.md") if "index" not in page.name
    )
    return pages[len(pages) // 2]


def page_edit(name: str, folder: Path, runs: str) -> Any:
    """Append to one page."""
    content = folder / ("docs" if name == "zensical" else "content")
    page = middle_page(content)
    path = page.relative_to(content).as_posix().removesuffix(".md")
    return latency(
        name, folder, page, path + (".html" if name == "mdbook" else "/"), runs
    )


def limit_edit(folder: Path, runs: str) -> Any:
    """Change a limit that every example is checked against and one page prints."""
    page = folder / "content/limit.md"
    page.write_text("{{ cluster.partitions.gpu.max_time | slurm }}\n")
    file = folder / "data/clusters/bench.yaml"
    return latency("gresbook", folder, file, "limit/", runs, "--replace=2-00:00:00")


def main() -> None:
    """Print one table row per tool and size."""
    args = parse_arguments(__doc__, ["hugo", "zensical"], runs=5)
    runs = f"--runs={args.runs}"
    print("| Pages | Tool | Edit served | × gresbook | Start | Memory | Bad polls |")
    print("|--:|---|--:|--:|--:|--:|--:|")
    for pages in args.pages:
        rows = {}
        with tempfile.TemporaryDirectory() as scratch:
            for name in ["gresbook", *args.peers]:
                write_site(TOOLS[name], pages, args.seed, Path(scratch, name))
                rows[name] = page_edit(name, Path(scratch, name), runs)
            book = Path(scratch, "gresbook")
            rows["gresbook, an editor"] = typing_latency(middle_page(book / "content"))
            rows["gresbook, a limit"] = limit_edit(book, runs)
        for name, row in rows.items():
            ratio = row["median_ms"] / rows["gresbook"]["median_ms"]
            print(
                f"| {pages:,} | {name} | {row['median_ms']} ms | {ratio:.1f} "
                f"| {row['startup_s']} s | {row['rss_mib']} MiB | {row['bad_polls']} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

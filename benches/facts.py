#!/usr/bin/env python3
"""Measure how well typed facts are read, on public guides.

    benches/facts.py GUIDES [--only NAME...] [--show misses|unchanged]

GUIDES holds a checkout of each guide, under the name of its folder in
benches/facts/. Each labelled fact is changed in turn, and a labelled line counts
as named if a new `fact/` finding stands on it.
"""

from __future__ import annotations

import argparse
import json
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

from common import BENCHES, GRESBOOK, build_gresbook

LABELS = BENCHES / "facts"
KINDS = ("table", "sentence")


def check(program: Path, top: Path, book: Path) -> tuple[int, set[tuple[str, str]]]:
    """Return the number of pages, and each finding's place and message."""
    command = [str(program.resolve()), "check", "--format=json"]
    ran = subprocess.run(command, cwd=book, capture_output=True, check=False)
    report = json.loads(ran.stdout)
    return report["summary"]["pages"], {
        (place(top, book / found["file"], found["line"]), found["message"])
        for found in report["diagnostics"]
        if found["code"].startswith("fact/")
    }


def place(top: Path, file: Path, line: int | str) -> str:
    """Spell a place as the labels do."""
    return f"{file.relative_to(top)}:{line}"


def quote(top: Path, where: str) -> str:
    """Return the line at a place."""
    file, line = where.rsplit(":", 1)
    return (top / file).read_text().split("\n")[int(line) - 1].strip()


def measure(name: str, top: Path, args: argparse.Namespace) -> Counter[str]:
    """Count the labelled lines, those named, and the findings with no change."""
    labels: Any = json.loads((LABELS / name / "facts.json").read_text())
    book = top / labels["book"]
    clusters = book / "data/clusters"
    shutil.copytree(LABELS / name / "clusters", clusters, dirs_exist_ok=True)
    pages, unchanged = check(args.program, top, book)
    counts = Counter(pages=pages, unchanged=len(unchanged))
    for where, message in sorted(unchanged) if args.show == "unchanged" else []:
        print(f"{name} {where}: {message}\n    {quote(top, where)}")
    for fact in labels["facts"]:
        file = clusters / fact["file"]
        true = file.read_text()
        file.write_text(true.replace(fact["old"], fact["new"]))
        named = {where for where, _ in check(args.program, top, book)[1] - unchanged}
        file.write_text(true)
        for kind in KINDS:
            for where in fact[kind]:
                counts.update([kind, f"{kind} named"] if where in named else [kind])
                if args.show == "misses" and where not in named:
                    print(f"{name} [{fact['fact']}] {where}\n    {quote(top, where)}")
    return counts


def row(name: str, counts: Counter[str]) -> str:
    """Return one row of the table."""
    shares = (f"{counts[f'{kind} named']} of {counts[kind]}" for kind in KINDS)
    rest = f"{counts['unchanged']} | {counts['pages']}"
    return f"| {name} | {' | '.join(shares)} | {rest} |"


def main() -> None:
    """Print one row for each guide, and their sum."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("guides", type=Path)
    parser.add_argument("--only", nargs="+", default=[])
    parser.add_argument("--show", choices=["misses", "unchanged"])
    parser.add_argument("--program", type=Path, default=GRESBOOK)
    args = parser.parse_args()
    if args.program == GRESBOOK:
        build_gresbook()
    measured = {}
    for name in args.only or sorted(folder.name for folder in LABELS.iterdir()):
        with tempfile.TemporaryDirectory() as scratch:
            top = Path(scratch, name)
            shutil.copytree(args.guides / name, top, symlinks=True)
            measured[name] = measure(name, top, args)
    print("| Guide | Table lines | Sentences | Findings with no change | Pages |")
    print("|---|--:|--:|--:|--:|")
    for name, counts in measured.items():
        print(row(name, counts))
    print(row("All", sum(measured.values(), Counter())))


if __name__ == "__main__":
    main()

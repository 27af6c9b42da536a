#!/usr/bin/env python3
"""Prints the licences of the crates in the binary, and fails if one asks for more than a notice."""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

PERMISSIVE = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "BSL-1.0",
    "CC0-1.0",
    "ISC",
    "LLVM-exception",
    "MIT",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}
# The last is the licence of Oniguruma, whose C source lies inside a crate.
NOTICE_FILES = [
    "LICEN[CS]E*",
    "[Ll]icen[cs]e*",
    "COPYING*",
    "COPYRIGHT*",
    "NOTICE*",
    "THIRD-PARTY*",
    "oniguruma/COPYING",
]
# The icons' crates state only the licences of their own code.
ARTWORK = {
    "Font Awesome Free": "Copyright Fonticons, Inc., https://fontawesome.com. The icons are under CC BY 4.0, "
    "https://creativecommons.org/licenses/by/4.0/, and each holds its credit.",
    "Material Design Icons": "By the Pictogrammers, https://pictogrammers.com, under Apache-2.0.",
    "Octicons": "Copyright GitHub Inc., https://github.com/primer/octicons, under MIT.",
    "Simple Icons": "From https://simpleicons.org, under CC0-1.0. The brands are their owners' trademarks.",
}


def cargo(*arguments: str) -> str:
    return subprocess.check_output(
        ["cargo", *arguments, "--locked"], cwd=Path(__file__).parent, text=True
    )


def main() -> None:
    tree = cargo(
        "tree", "--package=gresbook", "--edges=normal,no-proc-macro", "--prefix=none"
    )
    # These crates are not linked, but the icons and Mermaid are taken out of them.
    tree += cargo(
        "tree",
        "--package=gresbook-bundled",
        "--edges=build",
        "--depth=1",
        "--prefix=none",
    )
    linked = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    crates_by_notice: defaultdict[str, list[str]] = defaultdict(list)
    for crate in json.loads(cargo("metadata", "--format-version=1"))["packages"]:
        name, licence = (
            f"{crate['name']} v{crate['version']}",
            crate["license"] or "unstated",
        )
        if name not in linked or crate["source"] is None:
            continue
        if set(re.findall(r"[\w.-]+", licence)) - {"AND", "OR", "WITH"} - PERMISSIVE:
            sys.exit(f"{name}: the licence `{licence}` has not been reviewed")
        folder = Path(crate["manifest_path"]).parent
        files = sorted(
            file
            for pattern in NOTICE_FILES
            for file in folder.glob(pattern)
            if file.is_file()
        )
        notices = [file.read_text(errors="replace").strip() for file in files]
        for notice in notices or [
            f"Under {licence}, by {', '.join(crate['authors'])}."
        ]:
            crates_by_notice[notice].append(name)
    for name, notice in ARTWORK.items():
        crates_by_notice[notice].append(name)
    for notice, crates in crates_by_notice.items():
        print("=" * 80, *crates, "", notice, "", sep="\n")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Hold gresbook's reading of Python-Markdown against the library's, on seeded pages. Each difference is shrunk and shown.

In a tidy page every word must be in the same nest of blocks, and code must be the same to the space. In an untidy page
gresbook may find structure that the library misses, but must lose no word and make no code of prose, nor prose of code.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import documents
import markdown
from documents import Lines
from reading import Reading, read

EXTENSIONS = ["admonition", "def_list", "footnotes", "md_in_html", "tables"]
EXTENSIONS += [
    f"pymdownx.{name}"
    for name in ("arithmatex", "details", "highlight", "superfences", "tabbed")
]
SETTINGS: dict[str, dict[str, bool]] = {
    "pymdownx.arithmatex": {"generic": True},
    "pymdownx.highlight": {"use_pygments": False},
    "pymdownx.tabbed": {"alternate_style": True},
}
# Markup that the library has left in its text, having missed an element, fence, note, tab or table.
GARBLED = re.compile(r'<markdown>|```|~~~|!!! note|\?\?\?|=== "|\|\s*[-:]|\$\$|\[\^')
# Of the generated code, no line is like this.
ITEM = re.compile(r"^[ >]*([-*]|\d+\.) +w", re.MULTILINE)

Judge = Callable[[Reading, Reading], str | None]


def is_garbled(theirs: Reading) -> bool:
    has_block_in_span = any(
        "pre" in place[place.index("code") :]
        for place in theirs.places.values()
        if "code" in place
    )
    has_item_in_code = any(ITEM.search(code) for code in theirs.code)
    return (
        has_block_in_span
        or has_item_in_code
        or bool(GARBLED.search(theirs.prose + "".join(theirs.code)))
    )


def judge_tidy(theirs: Reading, ours: Reading) -> str | None:
    if is_garbled(theirs):
        return judge_untidy(theirs, ours)
    for word, place in theirs.places.items():
        if ours.places.get(word) != place:
            return f"{word} is in {place} there, and in {ours.places.get(word)} here"
    if sorted(code.rstrip() for code in theirs.code) != sorted(
        code.rstrip() for code in ours.code
    ):
        return f"the code is {theirs.code} there, and {ours.code} here"
    return None


def judge_untidy(theirs: Reading, ours: Reading) -> str | None:
    if lost := theirs.places.keys() - ours.places.keys():
        return f"{min(lost)} is lost"
    if is_garbled(theirs):
        return None
    for word, place in theirs.places.items():
        our_place = ours.places[word]
        # Where the library has lost track of an item, the same indentation means something else to it.
        if depth(our_place) < depth(place):
            break
        if depth(our_place) > depth(place):
            continue
        if "pre" in our_place and "code" not in place:
            return f"{word} is code only here"
        if "pre" in place and "pre" not in our_place:
            return f"{word} is code only there"
    return None


def depth(place: tuple[str, ...]) -> int:
    return sum(name in ("li", "dd", "note", "tab") for name in place)


class Oracle:
    def __init__(self, gresbook: Path) -> None:
        self.gresbook = gresbook
        self.library = markdown.Markdown(
            extensions=EXTENSIONS, extension_configs=SETTINGS
        )

    def publish(self, pages: list[str]) -> list[str]:
        with tempfile.TemporaryDirectory() as folder:
            book = Path(folder)
            (book / "mkdocs.yml").write_text(
                f"site_name: Oracle\nnav: [0.md]\nmarkdown_extensions: {EXTENSIONS}\n"
            )
            (book / "book.toml").write_text('[rules]\n"link/*" = "off"\n')
            (book / "docs").mkdir()
            for number, page in enumerate(pages):
                (book / f"docs/{number}.md").write_text(page)
            build = subprocess.run(
                [self.gresbook, "build", "--book", book],
                capture_output=True,
                text=True,
                check=False,
            )
            if build.returncode:
                sys.exit(build.stdout + build.stderr)
            files = [
                (book / f"book/{number}/index.html").read_text()
                for number in range(len(pages))
            ]
        return [
            file[file.index("<article") : file.rindex("</article>")] for file in files
        ]

    def differences(self, pages: list[Lines], judge: Judge) -> list[str | None]:
        # The blank line keeps a first line from passing for front matter.
        texts = ["\n" + "\n".join(page) + "\n" for page in pages]
        theirs = [read(self.library.reset().convert(text)) for text in texts]
        return [
            judge(*pair)
            for pair in zip(theirs, map(read, self.publish(texts)), strict=True)
        ]

    def shrink(self, page: Lines, difference: str, judge: Judge) -> tuple[Lines, str]:
        """Take out runs of lines for as long as the page differs in the same way."""
        while len(page) > 1:
            sizes = [size for size in (32, 8, 4, 3, 2, 1) if size < len(page)]
            cuts = [
                (start, start + size)
                for size in sizes
                for start in range(0, len(page), max(size // 4, 1))
            ]
            smaller = [page[:start] + page[end:] for start, end in cuts]
            found = zip(smaller, self.differences(smaller, judge), strict=True)
            if not (
                same := next(
                    (lines for lines, other in found if other == difference), None
                )
            ):
                break
            page = same
        return page, difference


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gresbook", type=Path, help="the program")
    parser.add_argument("--pages", type=int, default=1000, help="how many of each kind")
    parser.add_argument("--seed", type=int, default=0, help="the first page's")
    parser.add_argument(
        "--show",
        type=int,
        default=5,
        help="how many differences of each kind to shrink",
    )
    args = parser.parse_args()
    oracle, seeds, failed = (
        Oracle(args.gresbook.resolve()),
        range(args.seed, args.seed + args.pages),
        0,
    )
    for write, judge in (documents.tidy, judge_tidy), (documents.untidy, judge_untidy):
        pages = [write(seed) for seed in seeds]
        results = zip(seeds, pages, oracle.differences(pages, judge), strict=True)
        differing = [
            (seed, page, difference) for seed, page, difference in results if difference
        ]
        for seed, page, difference in sorted(differing, key=lambda each: len(each[1]))[
            : args.show
        ]:
            page, difference = oracle.shrink(page, difference, judge)
            print(
                f"Seed {seed}: {difference}", *(f"  |{line}" for line in page), sep="\n"
            )
        print(f"{len(differing)} of {len(pages)} {write.__name__} pages differ")
        failed += len(differing)
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())

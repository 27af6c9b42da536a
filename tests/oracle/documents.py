"""Seeded pages in Python-Markdown. Every word of a page is different, so each can be followed into the HTML."""

import itertools
import random
from collections.abc import Callable

Lines = list[str]


def indented(lines: Lines, by: str) -> Lines:
    return [by + line if line else "" for line in lines]


class Writer:
    """Writes a page as the manuals of Python-Markdown and its extensions say to."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = itertools.count(1)
        self.notes: Lines = []

    def word(self) -> str:
        return f"w{next(self.numbers)}"

    def text(self) -> str:
        forms = [
            "{}",
            "{}",
            "{}",
            "*{}*",
            "**{}**",
            "**{}:**a",
            "`{}`",
            "[{}](https://example.org/a b)",
            "<b>{}</b>",
            r"\({}\)",
        ]
        return f"{self.word()} {self.random.choice(forms).format(self.word())}"

    def step(self) -> str:
        return self.random.choice(["    ", "    ", "\t"])

    def page(self) -> Lines:
        return [
            *self.blocks(0, self.random.randint(1, 4), is_at_margin=True),
            # Two blank lines would end a footnote.
            *(line for line, _ in itertools.groupby(self.notes)),
        ]

    def blocks(self, depth: int, count: int, is_at_margin: bool = False) -> Lines:
        kinds: list[Callable[[], Lines]] = [
            self.paragraph,
            self.paragraph,
            self.fence,
            self.table,
            self.formula,
        ]
        kinds += [self.heading, self.code]
        if depth < 3:
            nested = [
                self.items,
                self.items,
                self.items,
                self.container,
                self.container,
                self.quote,
            ]
            kinds += [lambda kind=kind: kind(depth + 1) for kind in nested]
        if is_at_margin:
            kinds += [self.element, self.raw_element, self.footnote, self.definition]
        lines: Lines = []
        for _ in range(count):
            block = self.random.choice(kinds)()
            # Without a paragraph between them, two blocks may be one list or one quotation.
            lines += ["", self.text(), "", *block] if lines else block
        return lines

    def paragraph(self) -> Lines:
        return [self.text() for _ in range(self.random.randint(1, 2))]

    def heading(self) -> Lines:
        return self.random.choice(
            [[f"## {self.text()}"], [f"###{self.word()}"], [self.word(), "---"]]
        )

    def script(self) -> Lines:
        starts = ["", "", "  ", "    ", "# ", "+ ", "> ", "<div>", "=== "]
        return [
            self.word(),
            *(
                self.random.choice(starts) + self.word()
                for _ in range(self.random.randint(0, 2))
            ),
        ]

    def fence(self) -> Lines:
        fence = self.random.choice(["```", "```", "~~~", "````"])
        gap = self.random.choice([[], ["", self.word()]])
        return [
            fence + self.random.choice(["", "text", " text"]),
            *self.script(),
            *gap,
            fence,
        ]

    def code(self) -> Lines:
        return [self.text(), "", *indented(self.script(), self.step())]

    def table(self) -> Lines:
        row, rule = self.random.choice(
            [
                ("| {} | {} |", "|---|:-:|"),
                ("{} | {}", "- | -"),
                ("|{}|`a|{}`|", "|:|-|"),
            ]
        )
        return [
            row.format(self.word(), self.word()),
            rule,
            row.format(self.word(), self.word()),
        ]

    def formula(self) -> Lines:
        opener, closer = self.random.choice([("$$", "$$"), (r"\[", r"\]")])
        return [opener, self.word(), f"+ {self.word()}", closer]

    def body(self, depth: int) -> Lines:
        return indented(self.blocks(depth, self.random.randint(1, 2)), self.step())

    def items(self, depth: int) -> Lines:
        marker = self.random.choice(["- ", "* ", "-   ", "1. ", "10. ", "1.  "])
        lines: Lines = []
        for _ in range(self.random.randint(1, 3)):
            lines += [marker + self.text()]
            lines += self.random.choice(
                [[], [], [self.text()], ["  " + self.text()], ["    - " + self.text()]]
            )
            if self.random.random() < 0.5:
                lines += ["", self.step() + self.text(), "", *self.body(depth), ""]
        return lines

    def container(self, depth: int) -> Lines:
        opener = self.random.choice(
            ['!!! note "{}"', '??? tip "{}"', '???+ tip "{}"', '=== "{}"']
        )
        return [
            opener.format(self.word()),
            *self.random.choice([[], [""]]),
            *self.body(depth),
        ]

    def quote(self, depth: int) -> Lines:
        return [f"> {line.expandtabs(4)}".rstrip() for line in self.blocks(depth, 1)]

    def definition(self) -> Lines:
        return [
            self.word(),
            f":   {self.text()}",
            "",
            self.step() + self.text(),
            "",
            *self.body(1),
        ]

    def element(self) -> Lines:
        gap = self.random.choice([[], [""]])
        return ["<div markdown>", *gap, *self.blocks(1, 2), *gap, "</div>"]

    def raw_element(self) -> Lines:
        gap = self.random.choice([[], [""]])
        return [
            "<div>",
            f"    <p>{self.word()}</p>",
            *gap,
            f"    <p>*{self.word()}*</p>",
            "</div>",
        ]

    def footnote(self) -> Lines:
        label = f"[^n{next(self.numbers)}]"
        first = self.random.choice(
            [[f"{label}: {self.text()}"], [f"{label}:", *self.body(2)]]
        )
        self.notes += [
            "",
            *first,
            *self.random.choice([[], ["", "    " + self.text(), "", *self.body(3)]]),
        ]
        return [self.text() + label]


def tidy(seed: int) -> Lines:
    return Writer(seed).page()


def untidy(seed: int) -> Lines:
    """A tidy page with the slips that authors make: lost blank lines, and lines or runs of them out of place."""
    writer = Writer(seed)
    lines, choose = (
        [line.expandtabs(4) if seed % 4 else line for line in writer.page()],
        writer.random,
    )
    for _ in range(choose.randint(1, 4)):
        start = choose.randrange(len(lines))
        end = start + choose.choice([1, 1, 3, 6])
        match choose.randrange(4):
            case 0:
                lines[start:end] = [line for line in lines[start:end] if line] or lines[
                    start:end
                ]
            case 1:
                lines[start:end] = indented(
                    lines[start:end], choose.choice([" ", "  ", "   ", "    ", "\t"])
                )
            case 2:
                spaces = " " * choose.randint(1, 4)
                lines[start:end] = [
                    line.removeprefix(spaces) for line in lines[start:end]
                ]
            case _:
                lines.insert(start, "")
    return lines

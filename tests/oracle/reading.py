"""Where each word of a page ended up in its HTML."""

import re
from dataclasses import dataclass
from html.parser import HTMLParser

WORD = re.compile(r"w\d+")
VOID = {"br", "hr", "img", "input"}
ELEMENTS = {
    "li",
    "blockquote",
    "dd",
    "dt",
    "td",
    "th",
    "pre",
    "h2",
    "h3",
    "em",
    "strong",
    "code",
    "a",
    "math",
}
# Material's names for things, and gresbook's.
CLASSES = {
    "admonition": "note",
    "tabbed-block": "tab",
    "tabbed-labels": "tab",
    "tab": "tab",
    "arithmatex": "math",
    "footnote": "footnotes",
    "footnotes": "footnotes",
}


@dataclass
class Reading:
    #: For each word, the elements round it that a reader can tell apart.
    places: dict[str, tuple[str, ...]]
    #: The text of each block of code.
    code: list[str]
    #: All other text, but for formulas.
    prose: str


class Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open: list[tuple[str, str | None]] = []
        self.pieces: list[tuple[tuple[str, ...], str]] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        classes = (dict(attrs).get("class") or "").split()
        roles = (
            [tag]
            if tag in ELEMENTS
            else ["note"]
            if tag == "details"
            else [CLASSES.get(name) for name in classes]
        )
        role = next(filter(None, roles), None)
        if "markdown" in dict(attrs):
            self.pieces.append(((), "<markdown>"))
        if role:
            self.pieces.append(((), "\n"))
        if tag not in VOID:
            self.open.append((tag, role))

    def handle_endtag(self, tag: str) -> None:
        names = [name for name, _ in self.open]
        if tag in names:
            del self.open[len(names) - 1 - names[::-1].index(tag) :]
        if tag == "p":
            self.pieces.append(((), "\n"))

    def handle_data(self, data: str) -> None:
        place = tuple(role for _, role in self.open if role)
        # Highlighting and MathML cut a word into several elements.
        if self.pieces and self.pieces[-1][0] == place:
            data = self.pieces.pop()[1] + data
        self.pieces.append((place, data))


def read(html: str) -> Reading:
    parser = Parser()
    parser.feed(html)
    return Reading(
        places={
            word: place for place, text in parser.pieces for word in WORD.findall(text)
        },
        code=[
            text.expandtabs(4).strip("\n")
            for place, text in parser.pieces
            if "pre" in place
        ],
        prose="".join(
            text
            for place, text in parser.pieces
            if "pre" not in place and "math" not in place
        ),
    )

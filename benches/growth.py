#!/usr/bin/env python3
"""Looks for cost that grows faster than the input.

Each case is run at four times its last size until it takes long enough to measure,
and the CPU times of its last two runs are compared.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

Files = dict[str, str]
# Each case makes about this many bytes of input, and says how to run on it.
Case = Callable[[int], tuple[Files, list[str]]]

REPOSITORY = Path(__file__).resolve().parent.parent
MKDOCS = """site_name: T
plugins: [macros, autorefs]
markdown_extensions: [abbr, admonition, attr_list, md_in_html, pymdownx.arithmatex,
  pymdownx.blocks.tab, pymdownx.emoji, pymdownx.keys, pymdownx.snippets,
  pymdownx.caret, pymdownx.mark, pymdownx.smartsymbols, pymdownx.tilde]
"""
MEMORY = 4 << 30
# Linear cost gives 4, and quadratic 16.
WORST_RATIO = 7.0
NOISE_SECONDS = 0.05
FIRST_BYTES = 5_000


def fill(unit: str, size: int) -> str:
    """The unit over and over, with a new number for each `§`."""
    return "".join(unit.replace("§", str(n)) for n in range(size // len(unit)))


def page(unit: str, before: str = "", after: str = "") -> Case:
    return lambda size: (
        {"content/index.md": f"# T\n\n{before}{fill(unit, size)}{after}\n"},
        ["build"],
    )


def script(unit: str, before: str = "", after: str = "") -> Case:
    return page(unit, f"```bash\n#!/bin/bash\n{before}", f"{after}\n```")


def myst(unit: str) -> Case:
    return lambda size: (
        {"bare/index.md": f"# T\n\n{fill(unit, size)}\n"},
        ["check", "--book", "bare"],
    )


def mkdocs(unit: str, before: str = "") -> Case:
    return lambda size: (
        {"site/mkdocs.yml": MKDOCS, "site/docs/index.md": before + fill(unit, size)},
        ["build", "--book", "site"],
    )


def data(path: str, unit: str, before: str = "", after: str = "") -> Case:
    return lambda size: ({path: before + fill(unit, size) + after}, ["build"])


def pages(text: str) -> Case:
    return lambda size: (
        {f"content/page-{n}.md": text.replace("§", str(n)) for n in range(size // 200)},
        ["check"],
    )


def includes(unit: str, part: str) -> Case:
    return lambda size: (
        {"content/index.md": fill(unit, size // 50), "part.md": part},
        ["build"],
    )


def lint(unit: str, before: str = "", after: str = "") -> Case:
    return lambda size: (
        {"job.sh": f"#!/bin/bash\n{before}{fill(unit, size)}{after}\n"},
        ["lint", "job.sh"],
    )


CLUSTER = "data/clusters/x.yaml"
NODES = "nodes: {g: {hosts: 'n[0-99999]', cpus: 8, gpus: {a100: 4}}}\n"


def cluster(text: str, yaml: Callable[[int], str]) -> Case:
    """A cluster file of the given size, and a page about it."""
    return lambda size: (
        {CLUSTER: yaml(size), "content/index.md": f"---\ncluster: x\n---\n{text}\n"},
        ["build"],
    )


def facts_for_each_host(size: int) -> str:
    # Every second host, so that those left over make no single range.
    entry = "  - {{select: {{hosts: n{0}}}, owner: o{0}}}\n"
    entries = (entry.format(n * 2) for n in range(size // 100))
    return f"{NODES}node_facts:\n{''.join(entries)}"


def reader_in_many_accounts(size: int) -> str:
    names = fill("a§, ", size // 8)
    return (
        f"{NODES}accounts: [{names}last]\n"
        f"readers: {{r: {{default_account: a0, accounts: [{names}last]}}}}\n"
        "partitions:\n"
        "  p: {nodes: n1, default: true}\n"
        "  q: {nodes: n1, allow_accounts: [last]}\n"
    )


def cuda_versions(size: int) -> str:
    versions = fill("      12.4.§: {loads: [cuda/12.4.§]}\n", size)
    return f"{NODES}modules:\n  cuda:\n    versions:\n{versions}"


def page_for_each_fifty_modules(size: int) -> tuple[Files, list[str]]:
    count = size // 25
    modules = "".join(f"  m{n}: {{versions: [1]}}\n" for n in range(count))
    text = (
        '---\ncluster: x\n---\n{{ module_table(module="m§") }}\n\n{{ cuda_table() }}\n\n'
        "```bash\nmodule purge\nmodule load m§\n```\n"
    )
    files = {f"content/m{n}.md": text.replace("§", str(n)) for n in range(0, count, 50)}
    return files | {CLUSTER: f"{NODES}modules:\n{modules}"}, ["check"]


CASES: dict[str, Case] = {
    "long line": page("word§ "),
    "long word": page("a"),
    "long paragraph": page("some *words* and `code` §\n"),
    "equal headings": page("## Same\n\n"),
    "table": page("| a | `--mem=§G` |\n", "| a | b |\n|---|---|\n"),
    "tags on one line": page("{{ book.title }} "),
    "tags": page("{% if true %}\n{{ book.title }}\n{% endif %}\n\n"),
    "misspelt tags": page("{{ book.titel§ }} "),
    "open tags": page("{{ {% {# "),
    "nested conditions": page("{% if true %}"),
    "nested brackets in a tag": page("(", "{{ ", " }}"),
    "directives": page('{{ sbatch(partition="gengpu", gpus=1) }}\n\n'),
    "tabs": page('=== "Tab §"\n\n    text\n\n'),
    "notes": page("!!! note\n    text\n\n"),
    "nested notes": page("> !!! note "),
    "nested quotes": page("> "),
    "fences": page("```python\nx = §\n```\n\n"),
    "marks": page("<!-- gresbook: nocheck -->\n"),
    "attribute lists": page("*a*{.c} {#x "),
    "open HTML": page("<a href='x <!-- "),
    "HTML": page('<div markdown><a id="a§" href="#a§">x</a></div>\n'),
    "web addresses": page("https://example.org/§ www.a@ "),
    "footnotes": page("a[^§]\n\n[^§]: b\n\n"),
    "unknown references": page("[a][b§] "),
    "broken links on one line": page("[a](gone§.md) "),
    "long broken link": page("a", "[a](", ")"),
    "broken anchors": page("## Heading §\n\n[a](#heading-§x)\n\n"),
    "long broken anchor": lambda size: page("a", f"## {'a' * size}b\n\n[a](#", ")")(
        size
    ),
    "missing includes": page('--8<-- "gone§.md"\n'),
    "includes": includes('--8<-- "part.md"\n\n', "Some `words` here.\n" * 50),
    "long loop": lambda size: page(
        "\n", f"{{% for n in range(end={size // 60}) %}}\n- {{{{ n }}}}", "{% endfor %}"
    )(1),
    "front matter": data("content/index.md", "key§: a\n", "---\n", "---\n"),
    "inline options": page("`--gres=gpu:§` "),
    "examples": page(
        "```bash\n#!/bin/bash\n#SBATCH -p gengpu --gres=gpu:§\nsrun x\n```\n\n"
    ),
    "examples under headings": page("## H§\n\n```bash\nsrun -p gengpu x\n```\n\n"),
    "placeholders": script("echo <name§> my_account\n"),
    "placeholders on one line": script("<name§> ", "echo "),
    "directive lines": script("#SBATCH --time=§\n"),
    "steps": script("srun -n 1 x\n", "#SBATCH -p gengpu --gres=gpu:1\n"),
    "modules": script("module load m§ cuda\n"),
    "session": page("$ srun -p gengpu x§\nout\n", "```console\n", "```"),
    "here-documents": script("cat <<E§\n"),
    "nested substitutions": script("$("),
    "long variable": script("a", "echo ${"),
    "quotations": script("echo 'a\nb' \"$(c)\"\n"),
    "regions": page("<!-- gresbook-begin: 1 -->1<!-- gresbook-end -->\n"),
    "MyST fences": myst("```{note}\ntext\n```\n\n"),
    "nested MyST": myst(":::{note}\n"),
    "MyST anchors": myst("## a§\n\n[a](#b§)\n\n"),
    "nested blocks": mkdocs("/// note\n"),
    "nested lists": lambda size: mkdocs("a\n```\n", "- " * (size // 4))(size // 2),
    "open fences": mkdocs("- ```a§\n"),
    "open tags in an element": mkdocs('<pre <a b="', "<div>\n"),
    "elements on one line": mkdocs("<p markdown>a</p><!-- b -->"),
    "marked elements in a paragraph": page("a <div markdown>"),
    "open scripts": page("a <script> "),
    "backticks": mkdocs("``a` | ```"),
    "nested elements": mkdocs("<div markdown>\n"),
    "open maths": mkdocs("$a \\(b $$ \\[ "),
    "open brackets": mkdocs("[a](b ["),
    "keys and icons": mkdocs("++a+ :b: :c"),
    "abbreviations": mkdocs("*[A§]: b\n\nA§ text\n\n"),
    "indented fences": mkdocs("        ```a\n        b\n"),
    "icons": page(":material-server: :material-no§: "),
    "pairs of signs": mkdocs("==a== x^2^ \\^ H~2~O ~ 1/2 --> "),
    "dollars": mkdocs("$a/$b $x$ "),
    "captions": page("a\n/// figure-caption\nb\n///\n\n"),
    "annotated prose": page("a (1)\n{ .annotate }\n\n1. b\n\n"),
    "numbered lines": page("a\n", '```python linenums="1" hl_lines="2-9"\n', "```"),
    "annotations": mkdocs("```bash\na # (1)!\n```\n\n1. b\n\n"),
    "failed macros": mkdocs("{{ own§() }}\n"),
    "unknown macro names": mkdocs("{% set a§ = [1] %}{{ a§ }} {{ b§ }}\n"),
    "long line of code": page("x = [1, 'a'] + ", "```python\n", "\n```"),
    "long code": page("int f§() { return 1; }\n", "```cpp\n", "```"),
    "variables": page("{% set v§ = 1 %}{{ v§ }}\n"),
    "failing tags": page("{{ 1 + 'a' }}\n"),
    "toolkits": script(
        "module load cuda/12.4.1\nsrun x\n", "#SBATCH -p gengpu --gres=gpu:1\n"
    ),
    "wide table": lambda size: page(
        "|\n", fill("|a", size // 4) + "\n" + fill("|-", size // 4) + "\n"
    )(size // 2),
    "MyST roles": myst("{ref}`a§` (t§)=\n"),
    "pages with broken links": pages("# P\n\n[a](page-§x.md) [b](page-0.md#gone)\n"),
    "pages with moved links": pages("# P\n\n[a](gone/page-§.md)\n"),
    "summary": data("content/SUMMARY.md", "- [A](gone§.md)\n"),
    "redirects": data(
        "book.toml", '"old§.md" = "index.md"\n', '[book]\ntitle = "T"\n[redirects]\n'
    ),
    "unknown settings": data("book.toml", "key§ = 1\n", '[book]\ntitle = "T"\n'),
    "free-form data": data("data/free.yaml", "key§: [a, b]\n"),
    "aliases": data("data/free.yaml", "key§: {<<: *a}\n", "a: &a {b: 1}\n"),
    "globs": data("book.toml", '[[pages]]\nglob = "a§/**"\n', 'book.title = "T"\n'),
    "theme": data(
        "themes/own/templates/footer.html", "{% for a in [§] %}{{ a }}{% endfor %}\n"
    ),
    "one line of faulty data": data("data/free.yaml", "k: 1, ", "{", "}"),
    "partitions": data(
        "data/clusters/x.yaml", "  p§: {qos: qos-§x}\n", "qos: {a: {}}\npartitions:\n"
    ),
    "node groups": data(
        "data/clusters/x.yaml", "  g§: {hosts: n§, features: [f§]}\n", "nodes:\n"
    ),
    "facts for each host": cluster("{{ node_table() }}", facts_for_each_host),
    "pages of modules": page_for_each_fifty_modules,
    "accounts of one reader": cluster(
        '{{ limits(partition="p") }}\n\n{{ sbatch(partition="q") }}',
        reader_in_many_accounts,
    ),
    "CUDA versions": cluster(
        "{{ cuda_table() }}\n\n{{ module_table(by_version=true) }}", cuda_versions
    ),
    "lint of one line": lint("--bad§ ", "#SBATCH "),
    "lint of directives": lint("#SBATCH --nodes=§\n"),
    "constraint": lint("f§&", "#SBATCH -p gengpu --gres=gpu:1 -C ", "a"),
    "nested constraint": lint("[a&", "#SBATCH -C "),
    "host lists": lint("#SBATCH -x a[1-9]b[1-99]c[1-99]d[1-9]e§\n"),
    "arrays": lint("#SBATCH -a 1-3999990,3999999\n"),
    "components": lint("#SBATCH -p gengpu -N 2000000000\n#SBATCH hetjob\n"),
}


def cpu_seconds(gresbook: Path, case: Case, size: int, limit: int) -> float:
    """Infinite if the run crashes, or is stopped at the limit on time or memory."""
    files, arguments = case(size)

    with tempfile.TemporaryDirectory() as folder:
        start = {"book.toml": '[book]\ntitle = "T"\n', "content/index.md": "# T\n"}
        for name, text in (start | files).items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_text(text)
        Path(folder, "data/clusters").mkdir(parents=True, exist_ok=True)
        for path in REPOSITORY.glob("data/clusters/birch.*.yaml"):
            shutil.copy(path, Path(folder, "data/clusters"))
        quiet = subprocess.DEVNULL
        run = subprocess.Popen(
            ["prlimit", f"--as={MEMORY}", f"--cpu={limit}", gresbook, *arguments],
            cwd=folder,
            stdout=quiet,
            stderr=quiet,
        )
        _, status, usage = os.wait4(run.pid, 0)
        return (
            usage.ru_utime + usage.ru_stime
            if os.waitstatus_to_exitcode(status) in (0, 1, 2)
            else float("inf")
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help="names of cases (default: all)")
    parser.add_argument(
        "--gresbook", type=Path, default=REPOSITORY / "target/release/gresbook"
    )
    parser.add_argument("--bytes", type=int, default=5_120_000, help="the largest size")
    parser.add_argument(
        "--enough", type=float, default=1.0, help="seconds of CPU that can be measured"
    )
    options = parser.parse_args()
    gresbook, limit = options.gresbook.resolve(), int(options.enough * WORST_RATIO) + 1
    idle = cpu_seconds(gresbook, page("a"), 0, limit)
    failed = False
    for name in options.cases or CASES:
        size, small, large = (
            FIRST_BYTES,
            0.0,
            cpu_seconds(gresbook, CASES[name], FIRST_BYTES, limit),
        )
        while not small or (large < options.enough and size * 4 <= options.bytes):
            size *= 4
            small, large = large, cpu_seconds(gresbook, CASES[name], size, limit)
        is_steep = not large - idle < WORST_RATIO * max(small - idle, 0) + NOISE_SECONDS
        failed |= is_steep
        print(
            f"{name:28} {size:9} bytes {small:6.2f} s {large:6.2f} s{'  too steep' if is_steep else ''}",
            flush=True,
        )
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())

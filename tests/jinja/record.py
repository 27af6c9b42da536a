"""Writes what Jinja2 gives for each template into cases.txt. Needs the jinja2 and pyyaml packages."""

from pathlib import Path

import jinja2
import yaml

HERE = Path(__file__).parent
CASE, OUTPUT = "\n----\n", "\n====\n"


def main() -> None:
    engine = jinja2.Environment(
        loader=jinja2.FileSystemLoader(HERE / "parts"),
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
    )
    values = yaml.safe_load((HERE / "values.yaml").read_text())
    cases = HERE / "cases.txt"
    templates = [
        case.split(OUTPUT)[0]
        for case in cases.read_text().removesuffix("\n").split(CASE)
    ]
    cases.write_text(
        CASE.join(
            text + OUTPUT + engine.from_string(text).render(values)
            for text in templates
        )
        + "\n"
    )


if __name__ == "__main__":
    main()

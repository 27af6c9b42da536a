"""Time `gresbook lsp` from a key until its finding, as an editor meets it."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from common import GRESBOOK

KEYS = 31
# A quick typist's.
PAUSE_S = 0.1


class Editor:
    """The editor's end of the protocol."""

    def __init__(self) -> None:
        pipe = subprocess.PIPE
        self.server = subprocess.Popen([GRESBOOK, "lsp"], stdin=pipe, stdout=pipe)
        assert self.server.stdin and self.server.stdout
        self.sent, self.received = self.server.stdin, self.server.stdout

    def send(self, method: str, params: object, **more: int) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params, **more}
        body = json.dumps(message).encode()
        self.sent.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.sent.flush()

    def receive(self) -> Any:
        length = int(self.received.readline().split()[1])
        self.received.readline()
        return json.loads(self.received.read(length))

    def wait_for_answer(self) -> None:
        while "id" not in self.receive():
            pass

    def findings_of(self, version: int) -> Any:
        while (params := self.receive()["params"]).get("version") != version:
            pass
        return params["diagnostics"]

    def memory_mib(self) -> int:
        pages = int(Path(f"/proc/{self.server.pid}/statm").read_text().split()[1])
        return round(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)


def typing_latency(page: Path) -> dict[str, float]:
    """Type a dead link into a page. The figures are named as edit_latency.py's are."""
    text, started, editor = page.read_text(), time.monotonic(), Editor()
    editor.send("initialize", {"capabilities": {}}, id=1)
    editor.wait_for_answer()
    editor.send("initialized", {})
    document = {"uri": page.as_uri(), "languageId": "markdown", "version": 0}
    editor.send("textDocument/didOpen", {"textDocument": {**document, "text": text}})
    # Its answer comes after the findings of every page.
    top = {"textDocument": document, "position": {"line": 0, "character": 0}}
    editor.send("textDocument/hover", top, id=2)
    editor.wait_for_answer()
    startup = time.monotonic() - started

    seconds, missed = [], 0
    for version in range(1, KEYS + 1):
        time.sleep(PAUSE_S)
        link = "x" * version + ".md"
        change = {
            "textDocument": {**document, "version": version},
            "contentChanges": [{"text": f"{text}\n[A link]({link})\n"}],
        }
        started = time.monotonic()
        editor.send("textDocument/didChange", change)
        findings = editor.findings_of(version)
        seconds.append(time.monotonic() - started)
        missed += not any(link in finding["message"] for finding in findings)
    memory = editor.memory_mib()
    editor.send("shutdown", None, id=3)
    editor.send("exit", None)
    editor.server.communicate()
    return {
        "median_ms": round(statistics.median(seconds) * 1000, 1),
        "startup_s": round(startup, 2),
        "rss_mib": memory,
        "bad_polls": missed,
    }

"""Following a page of the manual as a reader would: its files, commands and programs, in order."""

import re
import shlex
from contextlib import chdir
from unittest import mock

from tests.support.command import ROOT, sim7c

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]

_EXAMPLE = re.compile(r"^```(?:\w+ file=(\S+)|(python))\n(.*?)^```|^    sim7c ([^\n]*)", re.MULTILINE | re.DOTALL)
_SMALLER = {
    **{name: ["--games=20"] for name in ("margin", "explain", "ways", "compare", "sweep")},
    **{name: ["--games=50"] for name in ("run", "advise", "solve")},
    **{name: [] for name in ("odds", "hunt", "craft", "check")},
    "report": ["--games=50", "--mode=normal"],
    "route": ["--games=1000"],
}


def follow(page, folder):
    """The JSON of each command that answers a question, by its line; and the programs' names, under `python`.

    Pages get no figures, which take most of their time and are tested in test_report.py. No workbench is started.
    """
    results = {}
    with chdir(folder), mock.patch("sim7c.report.page._image", return_value=""):
        for name, program, text, line in _EXAMPLE.findall((ROOT / page).read_text(encoding="utf-8")):
            if name:
                (folder / name).write_text(text, encoding="utf-8")
            elif program:
                exec(text, results.setdefault("python", {}))
            elif (words := shlex.split(line, comments=True))[0] in _SMALLER:
                results[line] = sim7c(*words, *_SMALLER[words[0]], "--json").json
            elif words[0] != "workbench":
                finished = sim7c(*words)
                assert finished.code == 0, (line, finished.err)
    return results

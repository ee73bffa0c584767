"""Following a page of the manual as a reader would: its files, commands and programs, in order."""

import re
import shlex
from contextlib import chdir

from tests.command import ROOT, sim7c

_EXAMPLE = re.compile(r"^```(?:\w+ file=(\S+)|(python))\n(.*?)^```|^    sim7c ([^\n]*)", re.MULTILINE | re.DOTALL)
_FEWER_GAMES = {"run": [], "advise": [], "solve": [], "report": ["--mode=normal"]}


def follow(page, folder):
    """The JSON of each command that plays games, by its line; and the names that the programs leave, under `python`."""
    results = {}
    with chdir(folder):
        for name, program, text, line in _EXAMPLE.findall((ROOT / "docs" / page).read_text(encoding="utf-8")):
            if name:
                (folder / name).write_text(text, encoding="utf-8")
            elif program:
                exec(text, results.setdefault("python", {}))
            elif (words := shlex.split(line, comments=True))[0] in _FEWER_GAMES:
                results[line] = sim7c(*words, *_FEWER_GAMES[words[0]], "--games=50", "--json").json
            else:
                finished = sim7c(*words)
                assert finished.code == 0, (line, finished.err)
    return results

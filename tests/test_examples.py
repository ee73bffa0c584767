"""The examples of the README and of the pages on commands and the API work as written."""

import re
import shlex

import pytest

from tests.command import ROOT, sim7c

PAGES = ["README.md", "docs/commands.md", "docs/api.md", "docs/difficulty.md"]


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for module in ("page", "style"):  # rendering is most of the time, and test_report.py covers it
        monkeypatch.setattr(f"sim7c.report.{module}.rendered", lambda figure, kind: b"")
    text = (ROOT / page).read_text(encoding="utf-8")
    commands = [shlex.split(line, comments=True) for line in re.findall(r"^    sim7c (.*)", text, re.MULTILINE)]
    programs = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert commands or programs
    for command in commands:
        smaller = {name: ["--games=20"] for name in ("run", "margin", "explain", "cards")}
        smaller["tune"] = ["--tolerance=0.1", "--target=0.8"]
        smaller["report"] = ["--games=20", "--players=2", "--mode=normal"]
        finished = sim7c(*command, *smaller.get(command[0], []))
        assert finished.code == 0, (command, finished.err)
    for program in programs:
        exec(program, {})


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda one: one.name)
def test_no_example_has_quotes_that_cmd_exe_would_pass_on(page):
    for line in re.findall(r"^    ((?:sim7c|pip) [^#\n]*)", page.read_text(encoding="utf-8"), re.MULTILINE):
        assert "'" not in re.sub(r'"[^"]*"', "", line)

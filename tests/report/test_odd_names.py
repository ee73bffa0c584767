"""Whatever a designer calls a thing shows as that text: in the terminal, in pages, in spreadsheets and in plots."""

import base64
import csv
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import openpyxl
import pytest

from sim7c import load
from tests.support.command import CASES, sim7c

NAMES = ["<script>", "=1+1", "[bold]", "$x^$"]
ALL_AT_ONCE = "=<script>[b]$x^$"  # short enough to be shown whole


def scenario(folder, name):
    """The name is that of everything that can have one, and the ID of everything but the curse."""
    text = json.dumps(name)
    (folder / "odd.toml").write_text(f"""
format = 1
include = []
stand_in = true
action_types = [{text}]
assumed = {{ "cards.*.actions.*.cost" = {{ spread = 1, why = {text} }} }}
deck.common = {{ "*" = 6, "-" = 3, curse = 2 }}
modes.{text} = {{ revivals = 1 }}
agents.{text} = {{ like = "steady" }}
characters.{text} = {{ name = {text} }}
curses.odd = {{ name = {text}, start = "010", route = ["shore.climb"] }}
cards.{text} = {{ kind = "skill", name = {text}, face = "*", copies = 3, effects = ["any: +1 success"] }}

[cards.shore]
name = {text}
number = "010"
kind = "terrain"
actions.climb = {{ type = {text}, cost = 2, need = 2, success = ["count up", "if up >= 4: lift odd"] }}
""")
    return folder / "odd.toml"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.figures = set(), "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag == "img" and (source := dict(attributes)["src"]).startswith("data:image/svg"):
            self.figures.append(words_of(base64.b64decode(source.partition(",")[2])))

    def handle_data(self, data):
        self.text += data


def words_of(svg):
    root = ElementTree.fromstring(svg)
    assert not [node for node in root.iter() if node.tag.endswith("script")]
    return " ".join(root.itertext())


def cells_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [cell for row in csv.reader(file) for cell in row]


def is_formula(cell):
    return bool(re.match(r"\s*[=@]|\s*[+-](?![0-9.]+(e-?[0-9]+)?$)", cell))


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "300")


@pytest.mark.parametrize("name", [*NAMES, "[/bold]", "{0}%s"])
@pytest.mark.parametrize("command", ["run --games 20", "replay 0", "list --show cards", "cards --games 20"])
def test_in_the_terminal(tmp_path, command, name):
    first, *options = command.split()
    name = name.replace("+", "-") if first == "run" else name  # it shows a mode's name, in which + joins two
    more = ["--mode", name] * (first == "run")
    finished = sim7c(first, scenario(tmp_path, name), *options, *more)
    assert finished.code == 0, finished.err
    assert name in finished.out


COST = "cards.shore.actions.climb.cost"
STUDIES = {
    "compare": ["--change", f"{COST}=3"],
    "sweep": ["--vary", f"{COST}=1..2"],
    "cards": [],
    "tune": ["--vary", f"{COST}=1..3", "--target", 0.5, "--tolerance", 0.2],
    "robust": ["--worlds", 16, "--mode", "normal,easy", "--agent", "steady"],
    "advise": ["--agent", "steady"],
}


@pytest.mark.parametrize("command", STUDIES)
def test_in_the_files_of_a_study(tmp_path, command):
    outputs = [word for ending in ("html", "csv", "svg") for word in ("--out", f"study.{ending}")]
    finished = sim7c(command, scenario(tmp_path, ALL_AT_ONCE), *STUDIES[command], "--games", 40, *outputs)
    assert finished.code == 0, finished.err
    page = Page(tmp_path / "study.html")
    assert ALL_AT_ONCE in page.text
    assert "script" not in page.tags
    assert not any(map(is_formula, cells_of(tmp_path / "study.csv")))
    assert command not in ("cards", "advise") or "$x^$" in words_of((tmp_path / "study.svg").read_bytes())


def test_in_a_report_and_what_it_exports(tmp_path):
    path = scenario(tmp_path, ALL_AT_ONCE)
    path.write_text(path.read_text().replace("curses.odd", 'curses."$x^$"').replace("lift odd", "lift $x^$"))
    finished = sim7c("report", path, "--players", 1, "--mode", "normal", "--games", 60, "--export", "all")
    assert finished.code == 0, finished.err
    page = Page(tmp_path / "report.html")
    assert ALL_AT_ONCE in page.text
    assert "script" not in page.tags
    assert any(ALL_AT_ONCE in words for words in page.figures)
    assert any(ALL_AT_ONCE in words_of(one.read_bytes()) for one in tmp_path.glob("all/*.svg"))
    cells = [cell for one in tmp_path.glob("all/*.csv") for cell in cells_of(one)]
    assert f"'{ALL_AT_ONCE}" in cells
    assert not any(map(is_formula, cells))


@pytest.mark.parametrize("name", [*NAMES, "@SUM(A1)", "bell\x07"])
@pytest.mark.parametrize("sheets", ["csv", "xlsx"])
def test_in_an_export(tmp_path, sheets, name):
    path = scenario(tmp_path, name)
    assert sim7c("export", path, "out", "--sheets", sheets).code == 0
    assert load(tmp_path / "out/scenario.toml").content.cards["shore"].name == name
    if sheets == "csv":
        assert not any(is_formula(cell) for one in tmp_path.glob("out/*.csv") for cell in cells_of(one))
    else:
        cells = [cell for sheet in openpyxl.load_workbook("out/cards.xlsx") for row in sheet.rows for cell in row]
        assert {cell.data_type for cell in cells} <= {"s", "n"}
        assert name in [cell.value for cell in cells] or not name.isprintable()


@pytest.mark.parametrize(("character", "code"), [("\x01", "U+0001"), ("\uffff", "U+FFFF")])
def test_a_character_that_no_workbook_can_store_is_refused(tmp_path, character, code):
    assert code in sim7c("export", scenario(tmp_path, f"a{character}b"), "all.xlsx").refusal
    edit = f"cards.beach.name=a{character}b"
    assert code in sim7c("apply", CASES / "files" / "beacon.xlsx", "copy", "--set", edit).refusal
    assert [path.name for path in tmp_path.iterdir()] == ["odd.toml"]


def test_control_codes_reach_neither_a_terminal_nor_a_figure(tmp_path):
    finished = sim7c("cards", scenario(tmp_path, "a\x1b[2Jb"), "--games", 20, "--out", "cards.svg")
    assert "a\\x1b[2Jb" in finished.out
    assert "\x1b" not in finished.out + finished.err
    assert "[2Jb" in words_of((tmp_path / "cards.svg").read_bytes())

"""What holds for all the studies: they report one win rate, they are all tested alike, and a new one is easy to add."""

import re
from typing import Unpack

import pandas as pd
import pytest

import sim7c as api
from sim7c.cli import app as commands
from sim7c.content.scenario import ScenarioLike
from sim7c.report import Document, Finding, TextTable
from sim7c.runner import StudyOptions, Variant, with_play_options
from sim7c.runner.cache import forget_games
from sim7c.studies.common import StudyResult, StudySession, WinRateRow, WinRates, table
from tests.support.command import LEDGE, ROOT, sim7c
from tests.support.forks import RICH_HILL, fork
from tests.support.playing import COMMANDS, STUDIES

OPTIONS = ["--players=2", "--mode=hardcore", "--agent=novice", "--seed=4", "--set=rules.strain=200", "--games=200"]
COST = "cards.gate.actions.swim.cost"
# For each command: its own options, and the table and the key that give the unedited game's win rate.
WIN_RATES = {
    "run": ([], "cells", "win_rate"),
    "report": ([], "cells", "win_rate"),
    "margin": ([], "cells", "win_rate"),
    "explain": ([], "cells", "win_rate"),
    "ways": ([], "ways", "win_rate"),
    "compare": ([f"--change={COST}=9"], "differences", "win_rate_before"),
    "sweep": ([f"--vary={COST}=8..9"], "points", "win_rate"),
    "cards": ([], "cells", "win_rate"),
    "prices": ([], "cells", "win_rate"),
    "tune": ([f"--vary={COST}=8..9", "--target=0..1"], "cells", "win_rate_before"),
    "verify": (["--goal=wins 0-100%"], "goals", "value"),
    "train": (
        ["--generations=1", "--batch=1", "--no-break-even"],
        "differences",
        "win_rate_before",
    ),
}
# `robust` and `advise` play edited games only, and `costs` has no win rate. `solve` takes no map; see test_solve.py.
WITHOUT_THAT_RATE = {"robust", "advise", "costs", "solve"}


def test_every_study_is_in_the_lists_of_commands_that_tests_go_through():
    assert set(STUDIES) == set(COMMANDS) == set(WIN_RATES) | WITHOUT_THAT_RATE


@pytest.mark.usefixtures("without_figures")
def test_every_command_reports_the_same_win_rate_for_the_same_options(tmp_path, monkeypatch):
    """The map has two ways, and no option has its default value."""
    monkeypatch.chdir(tmp_path)
    file, rates = fork(tmp_path, *RICH_HILL).provenance.label, {}
    for command, (own, rows, key) in WIN_RATES.items():
        forget_games()
        printed = sim7c(command, file, *OPTIONS, *own, "--json").json
        rates[command] = next(row[key] for row in printed[rows] if row.get("chosen", True))
    assert rates == dict.fromkeys(WIN_RATES, rates["run"])
    assert 0 < rates["run"] < 1


class OddsOfWinning(StudyResult):
    cells: list[WinRateRow] = table()

    def _describe(self) -> Document:
        finding = Finding("Wins:", f"{self.cells[0].wins} games.")
        return Document(self.title, [finding], [TextTable.of(self.cells, WinRates.columns)])


@with_play_options()
def planted(scenario: ScenarioLike, **options: Unpack[StudyOptions]) -> OddsOfWinning:
    with StudySession("planted", options, default_games=300) as session:
        cells = session.cells([session.load(scenario)])
        scale = session.start(cells)
        scale.play(variants := [Variant(cell) for cell in cells], session.budget)
        return session.finish(OddsOfWinning, cells=[scale.row(variant) for variant in variants])


def test_a_study_that_follows_the_guide_becomes_a_whole_command_with_one_line(tmp_path, monkeypatch):
    monkeypatch.setattr(api, "planted", planted, raising=False)
    monkeypatch.setattr(commands.app, "registered_commands", list(commands.app.registered_commands))
    commands.add_study(commands.ADVANCED, "planted", "Count the wins.")

    page, sheet = tmp_path / "wins.html", tmp_path / "wins.csv"
    finished = sim7c("planted", LEDGE, "--players=1-2", "--seed=3", "--threads=2", "--out", page, "--out", sheet)
    wins = api.run(LEDGE, players="1-2", seed=3, games=300).summary["wins"].tolist()
    assert pd.read_csv(sheet)["wins"].tolist() == wins
    assert f"Wins: {wins[0]} games." in finished.out and f"{wins[0]} games." in page.read_text(encoding="utf-8")
    assert "Count the wins." in sim7c("--help").out


def test_the_guide_s_example_is_named_once_in_each_of_two_lists_and_nowhere_else():
    outside = (path for path in (ROOT / "sim7c").rglob("*.py*") if not {"solve", "__pycache__"} & set(path.parts))
    naming = [
        path.relative_to(ROOT).as_posix()
        for path in outside
        for line in path.read_text(encoding="utf-8").splitlines()
        if re.search(r'studies\.solve|SolveResult|"solve"', line)
    ]
    assert sorted(naming) == ["sim7c/__init__.pyi", "sim7c/cli/app.py"]


@pytest.mark.parametrize("study", [api.explain, api.ways, api.costs, api.cards])
def test_with_several_cells_each_finding_and_table_names_its_own(study):
    def headings(players):
        result = study(LEDGE, players=players, games=20)
        topics = [finding.partition(":")[0] for finding in result.findings if not finding.startswith("Try the margin")]
        return topics + [text.title for text in result.text_tables]

    names = {1: "1 player", 2: "2 players"}
    named = [f"{heading} ({names[players]})" for players in names for heading in headings(players)]
    assert sorted(headings("1-2")) == sorted(named) != []

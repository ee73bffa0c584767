"""`--help`, and the rule that a command's options are the keywords of its public function."""

import inspect
import re

import pytest
import typer

import sim7c as api
from sim7c.cli.app import app
from tests.support.command import sim7c
from tests.support.playing import STUDIES

COMMANDS = typer.main.get_command(app).commands


def test_every_command_is_in_one_group_with_a_summary_of_one_line(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    _, _, _, *groups = sim7c("--help").out.strip().split("\n\n")
    listed = {}
    for heading, *lines in map(str.splitlines, groups):
        assert all(re.fullmatch(r"  [a-z]+ +[A-Z].*\.", line) for line in lines)
        listed[heading] = [line.split()[0] for line in lines]
    assert sorted(name for names in listed.values() for name in names) == sorted(COMMANDS)
    assert "odds" in listed["At the table:"] and "tune" in listed["For designers:"]


@pytest.mark.parametrize("name", STUDIES)
def test_a_studys_options_and_defaults_are_those_of_its_function(name):
    parameters = inspect.signature(getattr(api, "write_report" if name == "report" else name)).parameters
    for option in (option for option in COMMANDS[name].params if option.name != "json"):
        assert option.name in parameters
        if option.default is not None and not option.required:
            default = option.default[0] if option.multiple else option.default
            assert str(default) == str(parameters[option.name].default)


@pytest.mark.parametrize("name", ["advise", "compare", "costs", "explain", "report", "run", "solve", "sweep", "ways"])
def test_the_help_gives_the_real_default_number_of_games(name):
    games = inspect.getmodule(getattr(api, "write_report" if name == "report" else name)).DEFAULT_GAMES
    games = games["win-rate"] if isinstance(games, dict) else games
    assert re.search(rf"\s{games:,}(\s+(unchanged\s+)?games|\])", sim7c(name, "--help").out)

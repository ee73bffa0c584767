"""The shipped curses meet their own checks, are long, and order the modes as their rules suggest."""

import json
import re
from functools import cache

import pytest

import sim7c
from sim7c.content import survey
from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_curses
from sim7c.engine.games import Cell, Outcome
from tests.support.curses import break_even

SEED = 7
BASE_CURSES = "voracious-goddess+bloody-hunt+offering-to-the-guardians+dark-chest"

scenario = cache(load)


@cache
def games(curse, players, mode, count=300, strain=0):
    return Cell(scenario(curse), players, mode, "steady").play(SEED, 0, count, strain).rows


def win_rate(rows):
    return (rows["outcome"] == Outcome.WON).mean()


def stall_rate(rows):
    return (rows["outcome"] >= Outcome.STALLED_CAP).mean()


@pytest.mark.parametrize("curse", shipped_curses())
def test_a_curse_records_the_level_as_its_checks_and_meets_them(curse):
    result = sim7c.verify(scenario(curse), games=600, seed=SEED)
    rows = result.to_dict()["goals"]
    assert [(row["agent"], row["players"], row["target_low"], row["target_high"]) for row in rows] == [
        ("first-time", 1, 0.08, 0.5),
        ("first-time", 1, None, 0.4),
        ("first-time", 1, 0.2, None),
        *((agent, players, None, 0.001) for agent in ("steady", "first-time") for players in (1, 2, 3, 4)),
        ("novice", 1, None, 0.1),
    ]
    assert result.ok, result.findings
    solo = games(curse, 1, "normal", 100)
    assert solo["actions"][solo["outcome"] == Outcome.WON].min() >= 150


def test_nothing_shipped_charges_a_larger_party_more():
    content = scenario("+".join(shipped_curses())).content
    for one in survey.actions(content):
        assert len({(one.action.cost_for(players), one.action.need_for(players)) for players in (1, 2, 3, 4)}) == 1
    tolls = r"players|per player|involved|everyone: (discard|lose|give up)"
    assert re.findall(tolls, json.dumps(scenario("+".join(shipped_curses())).to_dict()["content"]["cards"])) == []


@pytest.mark.parametrize("players", [1, 4])
def test_easy_and_prodigy_are_easier_and_hardcore_is_harder(players):
    strain = break_even(Cell(scenario("voracious-goddess"), players, "normal", "steady"), 60)
    easy, prodigy, normal, hardcore = (
        win_rate(games("voracious-goddess", players, mode, 300, strain))
        for mode in ("easy", "prodigy", "normal", "hardcore")
    )
    assert min(easy, prodigy) > normal > hardcore


@pytest.mark.parametrize("players", [1, 4])
@pytest.mark.parametrize("curses", [BASE_CURSES, "+".join(shipped_curses())], ids=["base", "all"])
def test_curses_played_together_are_won_in_immortal(curses, players):
    rows = games(curses, players, "immortal", 60)
    assert set(rows["outcome"]) <= {Outcome.WON, Outcome.LOST_DOOM}  # three of the curses can doom even an immortal
    assert win_rate(rows) > 0.75

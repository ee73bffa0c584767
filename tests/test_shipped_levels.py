"""The shipped curses are long, can be won, and order the modes as their rules suggest."""

from functools import cache

import pytest

from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import load
from sim7c.engine.games import Cell, Outcome
from tests.curses import break_even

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


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("curse", shipped_curses())
def test_a_curse_is_long_and_not_hopeless(curse, players):
    rows = games(curse, players, "normal")
    assert stall_rate(rows) < 0.001
    assert win_rate(rows) > 0.1
    assert rows["actions"][rows["outcome"] == Outcome.WON].min() >= (200 if curse == "voracious-goddess" else 150)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_easy_and_prodigy_are_easier_and_hardcore_is_harder(players):
    strain = break_even(Cell(scenario("voracious-goddess"), players, "normal", "steady"), 60)
    easy, prodigy, normal, hardcore = (
        win_rate(games("voracious-goddess", players, mode, 600, strain))
        for mode in ("easy", "prodigy", "normal", "hardcore")
    )
    assert min(easy, prodigy) > normal > hardcore


@pytest.mark.parametrize("players", [1, 4])
@pytest.mark.parametrize("curses", [BASE_CURSES, "+".join(shipped_curses())], ids=["base", "all"])
def test_curses_played_together_are_won_in_immortal(curses, players):
    rows = games(curses, players, "immortal", 120)
    assert stall_rate(rows) < 0.01
    assert win_rate(rows) > 0.9

"""The level that we chose for the shipped curses holds for `steady`."""

from functools import cache

import pytest

from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import load
from sim7c.engine.games import Cell, Outcome

SEED = 7
BASE_CURSES = "voracious-goddess+bloody-hunt+offering-to-the-guardians+dark-chest"

scenario = cache(load)


@cache
def games(curse, players, mode, count=300):
    return Cell(scenario(curse), players, mode, "steady").play(SEED, 0, count).rows


def win_rate(rows):
    return (rows["outcome"] == Outcome.WON).mean()


def stall_rate(rows):
    return (rows["outcome"] >= Outcome.STALLED_CAP).mean()


@pytest.mark.parametrize("players", [1, 2, 3, 4])
@pytest.mark.parametrize("curse", shipped_curses())
def test_a_curse_is_long_and_neither_hopeless_nor_sure(curse, players):
    rows = games(curse, players, "normal")
    assert stall_rate(rows) < 0.001
    assert 0.1 < win_rate(rows) < 0.9
    assert rows["actions"][rows["outcome"] == Outcome.WON].min() >= (200 if curse == "voracious-goddess" else 150)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_easy_and_prodigy_are_easier_and_hardcore_is_harder(players):
    easy, prodigy, hardcore = (
        win_rate(games("voracious-goddess", players, mode)) for mode in ("easy", "prodigy", "hardcore")
    )
    assert min(easy, prodigy) > win_rate(games("voracious-goddess", players, "normal")) > hardcore


@pytest.mark.parametrize("players", [1, 4])
@pytest.mark.parametrize("curses", [BASE_CURSES, "+".join(shipped_curses())], ids=["base", "all"])
def test_curses_played_together_are_won_in_immortal(curses, players):
    rows = games(curses, players, "immortal", 120)
    assert stall_rate(rows) < 0.01
    assert win_rate(rows) > 0.9

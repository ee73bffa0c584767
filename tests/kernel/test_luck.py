"""Luck is keyed by names, so the order of the content and cards that never come into play leave games as they were."""

import csv
import random

import pytest

import sim7c
from sim7c.engine.games import Cell

UNREACHABLE = {
    "aaa-cave": {
        "kind": "terrain",
        "number": "004",
        "color": "white",
        "actions": {"climb": {"cost": 3, "need": 2, "success": ["count aaa", "take 997"], "failure": ["discard 1"]}},
    },
    "aaa-idol": {"kind": "quest", "number": "997", "keywords": ["aaa"]},
}
COLUMNS = ["outcome", "actions", "cards", "deck", "goals"]


def games(tables, players, agent):
    return (
        Cell(sim7c.Scenario.from_dict(tables, "test"), players, "normal", agent).play(3, 0, 60).rows[COLUMNS].tolist()
    )


def shuffled(value, rng):
    if not isinstance(value, dict):
        return value
    return {key: shuffled(value[key], rng) for key in rng.sample(list(value), len(value))}


@pytest.mark.parametrize(
    ("curse", "players", "agent"),
    [("voracious-goddess", 1, "steady"), ("prison-of-clouds", 3, "expert"), ("dark-chest", 2, "novice+first-time")],
)
def test_games_do_not_depend_on_order_or_on_unreachable_cards(curse, players, agent):
    tables = sim7c.load(curse).to_dict()
    content, expected = tables["content"], games(tables, players, agent)
    assert len(set(expected)) > 50
    assert games(shuffled(tables, random.Random(0)), players, agent) == expected
    assert games(tables | {"content": content | {"cards": UNREACHABLE | content["cards"]}}, players, agent) == expected


def test_sorting_the_exported_sheets_makes_no_difference(tmp_path):
    copy = sim7c.export("bloody-hunt", tmp_path)
    for sheet in tmp_path.glob("*.csv"):
        with sheet.open(encoding="utf-8-sig", newline="") as file:
            header, *rows = csv.reader(file)
        with sheet.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *sorted(rows, reverse=True)])
    (row,) = sim7c.compare("bloody-hunt", copy.path, games=1000).to_dict()["differences"]
    assert -0.005 < row["low"] <= row["difference"] == 0 <= row["high"] < 0.005

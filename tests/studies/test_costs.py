"""The estimates in `explain`'s table `costs` agree with played edits and with exact answers."""

import numpy as np
import pytest

import sim7c
from sim7c.stats.win_chances import WinChances, logistic
from tests.support.command import CASES
from tests.support.curses import BELL_BY_ONE_SIDE
from tests.support.estimates import agreement, estimated_and_played
from tests.support.scenarios import scenario

DECK = {"common": {"*": 22, "-": 14, "curse": 4}}


def tolls(*, cost=3, **more):
    """Seven climbs that can fail, and then a prayer. Many parties run out of cards on the way."""
    climb = {"cost": cost, "need": 2, "locked": True, "success": ["count done"], "failure": ["discard 1"]}
    actions = {"climb": climb | more, "pray": {"requires": ["done >= 7"], "success": ["lift hill"]}}
    cards = {"hill": {"kind": "terrain", "number": "100", "actions": actions}}
    curses = {"hill": {"start": "100", "route": [*["hill.climb"] * 7, "hill.pray"]}}
    return scenario(rules={"skill_hand": 0}, deck=DECK, cards=cards, curses=curses)


def test_the_regression_recovers_the_slopes_of_each_group():
    random = np.random.default_rng(0)
    groups, features = random.integers(0, 2, 20_000), random.normal(10, 4, (20_000, 2))
    slopes = np.array([[0.3, 0.0], [0.1, -0.2]])
    won = random.random(20_000) < logistic((slopes[groups] * (features - 10)).sum(axis=1))
    model = WinChances.fit(groups, features, won, 3)
    assert model.slopes[:2] == pytest.approx(slopes, abs=0.025)
    assert model.at(np.arange(3), np.full((3, 2), 10.0)) == pytest.approx(0.5, abs=0.03)


def test_the_estimates_match_played_edits_on_a_map():
    bell = sim7c.load(CASES / "bell" / "bell.toml", overrides=BELL_BY_ONE_SIDE)
    pairs = estimated_and_played(bell, 8000, costs=10, needs=0)
    correlation, error = agreement(pairs["costs"])
    assert correlation > 0.8 and error < 0.02


def test_a_need_and_a_forced_discard_are_estimated():
    loaded, path = tolls(), "cards.hill.actions.climb"
    (row,) = [row for row in sim7c.explain(loaded, games=1000).to_dict()["costs"] if row["path"] == f"{path}.cost"]
    for key, edit in {"need_estimate": f"{path}.need+=1", "discard_estimate": f"{path}.failure.1=discard 2"}.items():
        played = sim7c.compare(loaded, change=edit, games=4000).summary["difference"][0]
        assert played < -0.03 and row[key] == pytest.approx(played, rel=0.4)


def test_a_need_is_estimated_where_the_party_chooses_its_draw():
    ((estimated, played),) = estimated_and_played(tolls(cost=1, locked=False), 3000, costs=0, needs=1)["needs"]
    assert played < -0.1 and estimated == pytest.approx(played, rel=0.25)


def test_every_action_that_is_taken_has_a_path_that_can_be_set_and_the_same_row_on_any_threads():
    loaded = tolls(cost=[3, 3, 4, 4])
    first, second = (sim7c.explain(loaded, games=300, players=2, threads=threads) for threads in (1, 2))
    rows = first.to_dict()["costs"]
    assert rows == second.to_dict()["costs"]
    assert {row["path"] for row in rows} == {"cards.hill.actions.climb.cost.2", "cards.hill.actions.pray.cost"}
    assert loaded.changed([f"{row['path']}+=1" for row in rows]).content.cards["hill"].actions["climb"].cost[1] == 4

"""The price list and the goals about cards, on a curse whose cards are alike but for what a test plants."""

import numpy as np
import pytest

from sim7c import cards, margin, prices, run, tune, verify
from sim7c.stats import Estimate, Unit
from sim7c.studies.cards import call, rough_margins
from sim7c.studies.cards.prices import _typical_worth

KINDS = ("climb", "swim", "dig", "hide", "pull")
ROAD = """
format = 1
include = []
rules = { skill_hand = 8, items = 8, saving = false }
deck.common = { "*" = 22, "-" = 12, curse = 2 }
curses.road = { start = "010", route = ROUTE }

[cards.road]
number = "010"
kind = "terrain"
actions.pray = { success = ["lift road"] }
"""


def road(folder, more="", costs=(3, 3, 3, 3, 3)):
    """Five rounds of five kinds of action, and a tool for each kind that saves three cards on it."""
    goals = [f"{kind}{lap}" for lap in range(5) for kind in KINDS]
    text = ROAD.replace("ROUTE", str([*(f"road.{goal}" for goal in goals), "road.pray"]))
    text += "".join(
        f'actions.{goal} = {{ type = "{goal[:-1]}", cost = 4, once = true, success = ["recover 2"] }}\n'
        for goal in goals
    )
    text = text.replace("pray = { ", f'pray = {{ requires = ["done >= {len(goals)}"], ').replace(
        '["recover 2"]', '["recover 2", "count done"]'
    )
    for kind, cost in zip(KINDS, costs, strict=True):
        text += f'[cards.{kind}-tool]\nkind = "skill"\nface = "*"\ndurability = 5\neffects = ["{kind}: -3 cards"]\n'
        text += f"actions.craft = {{ cost = {cost} }}\n"
    (folder / "road.toml").write_text(text + more)
    return folder / "road.toml"


def flags(rows):
    return {row.get("name"): row["flag"] for row in rows if row["flag"]}


def test_nothing_is_flagged_where_nothing_is_planted(tmp_path):
    found = prices(road(tmp_path), pairs=True).to_dict()
    assert (len(found["cards"]), flags(found["cards"]), flags(found["pairs"])) == (5, {}, {})
    assert all(row["low"] > 0 and abs(row["fair_cost"] - 3) <= 1 for row in found["cards"]) and found["pairs"]


@pytest.mark.parametrize(
    ("costs", "flag", "fair"), [((6, 6, 0, 6, 6), "too cheap", 6), ((2, 2, 9, 2, 2), "too dear", 2)]
)
def test_a_planted_price_is_found_with_the_cost_of_its_peers(tmp_path, costs, flag, fair):
    result = prices(road(tmp_path, costs=costs), pairs=False)
    rows = result.to_dict()["cards"]
    assert flags(rows) == {"dig-tool": flag}
    (row,) = [row for row in rows if row["flag"]]
    assert abs(row["fair_cost"] - fair) <= 1 and "road.toml: line" in row["source"]
    assert any(finding.startswith(f"{flag.capitalize()}: dig-tool") for finding in result.findings)


def test_the_typical_worth_stays_near_the_truth_when_most_cards_are_worth_less_than_their_sampling_error():
    def typical(worths):
        return _typical_worth([Estimate.normal(Unit.COUNT, worth, 3.5**2, 1000) for worth in worths])

    true = np.array([14, 9, 4, 3, 2, 2, 1, 0, 0])
    found = np.array([typical(true + errors) for errors in np.random.default_rng(0).normal(0, 3.5, (200, 9))])
    assert typical(true) == pytest.approx((4 + 3 + 2 + 2 + 1) / 5)
    assert found.mean() == pytest.approx(typical(true), abs=1) and found.std() < 1.5
    assert np.diff([typical([14, 9, third, 3, 2, 2, 1, 0, 0]) for third in range(12)]).max() < 1


def test_cards_that_the_party_never_pays_for_do_not_set_the_typical_worth(tmp_path):
    junk = "".join(
        f'[cards.junk{index}]\nkind = "skill"\nface = "*"\ndurability = 1\nactions.craft = {{ cost = 9 }}\n'
        for index in range(5)
    )
    found = prices(road(tmp_path, junk, costs=(3, 3, 3, 20, 20)), only="dig-tool").to_dict()
    (row,), (cell,) = found["cards"], found["cells"]
    assert cell["typical"] == pytest.approx(row["each"], rel=0.5) and not row["flag"]


def test_a_fair_cost_is_the_same_whichever_cards_are_picked_and_no_pairs_are_played_unasked(tmp_path):
    path = road(tmp_path, costs=(6, 6, 0, 6, 6))
    alone, together = (prices(path, only=only).to_dict() for only in ("dig-tool", ()))
    assert alone["cells"] == together["cells"] and alone["pairs"] == together["pairs"] == []
    assert alone["cards"] == [row for row in together["cards"] if row["flag"] == "too cheap"]


def test_among_many_cards_those_that_lead_or_are_flagged_get_the_most_games(tmp_path, monkeypatch):
    monkeypatch.setitem(call._ROUND_GAMES, "margin", (50, 100, 200))  # smaller defaults keep the test quick
    monkeypatch.setitem(call._DEFAULT_GAMES, "margin", 200)
    trinkets = "".join(
        f'[cards.trinket{index}]\nkind = "skill"\nface = "*"\ndurability = 1\neffects = ["hide: -1 card"]\n'
        "actions.craft = { cost = 1 }\n"
        for index in range(7)
    )
    path = road(tmp_path, trinkets, costs=(8, 8, 0, 8, 8))
    rows = cards(path, only="*-tool,trinket*", scale="margin").to_dict()["cards"]
    assert (rows[0]["card"], rows[0]["flag"], rows[0]["games"]) == ("dig-tool", "dominant", 200)
    assert rows[0]["cost_up"] is not None and any(row["cost_up"] is None for row in rows)
    assert all(row["games"] == 200 for row in rows if row["flag"])


def test_a_planted_synergy_and_a_planted_redundancy_are_found(tmp_path):
    def skill(name, effect):
        return f'[cards.{name}]\nkind = "skill"\nface = "*"\ncopies = 2\neffects = ["{effect}"]\n'

    planted = skill("flint", "supply stone") + skill("steel", "if near stone: climb, swim: -1 card")
    found = flags(
        prices(road(tmp_path, planted), only="flint,steel,hide-tool,pull-tool", pairs=True).to_dict()["pairs"]
    )
    assert [(set(name.split(" + ")), flag) for name, flag in found.items()] == [({"flint", "steel"}, "synergy")]
    twins = skill("rope", "dig: -4 cards") + skill("line", "dig: -4 cards")
    found = flags(prices(road(tmp_path, twins), only="rope,line,hide-tool,climb-tool", pairs=True).to_dict()["pairs"])
    assert [(set(name.split(" + ")), flag) for name, flag in found.items()] == [({"rope", "line"}, "redundancy")]


WITH_OTHER_SUBJECTS = """
[cards.stilts]
kind = "advanced"
face = "*"
price = 2
effects = ["swim: -1 card"]

[characters.cook]
effects = ["dig: +1 recovered"]
"""


@pytest.mark.parametrize("options", [{}, {"games": 150, "seed": 3, "agent": "steady,expert"}, {"precision": 4}])
def test_cards_and_prices_give_exactly_the_same_worth(tmp_path, options):
    path, only = road(tmp_path, WITH_OTHER_SUBJECTS), "dig-tool,stilts,cook"
    listed = prices(path, only=only, pairs=False, **options).to_dict()
    valued = cards(path, only=only, scale="margin", **options).to_dict()
    worths = {(row["agent"], row["card"]): row["worth_cards"] for row in valued["cards"] if row["card"] != "cook"}
    assert {(row["agent"], row["card"]): row["worth"] for row in listed["cards"]} == worths
    assert worths["steady", "dig-tool"] > 0
    assert [row | {"typical": None} for row in valued["cells"]] == [row | {"typical": None} for row in listed["cells"]]


def test_a_worth_is_the_cards_to_spare_with_the_effect_minus_those_without_it(tmp_path, monkeypatch):
    path, blank = road(tmp_path), [f"cards.dig-tool.{edit}" for edit in ("effects=[]", "actions={}", "durability=0")]
    with_it, without = (margin(path, overrides=edits, games=1000).summary["cards"][0] for edits in ([], blank))
    (row,) = prices(path, only="dig-tool").to_dict()["cards"]
    assert row["worth"] == pytest.approx(with_it - without, abs=0.5) and row["low"] > 0
    monkeypatch.setattr(rough_margins, "_SMOOTH", 0)  # Longer games put all the last round's games on one strain.
    (close,) = prices(path, only="dig-tool").to_dict()["cards"]
    assert close["low"] < with_it - without < close["high"] < close["low"] + row["high"] - row["low"]


@pytest.mark.parametrize(
    ("study", "options"), [(cards, {"games": 300}), (cards, {"precision": 0.05}), (prices, {"games": 300})]
)
def test_the_unchanged_win_rate_is_that_of_run(tmp_path, study, options):
    path, options = road(tmp_path), options | {"seed": 4, "overrides": ["rules.strain=10"]}
    (cell,), (expected,) = (
        result.to_dict()["cells"] for result in (study(path, only="dig-tool", **options), run(path, **options))
    )
    assert 0 < cell["win_rate"] == expected["win_rate"] < 1


@pytest.mark.parametrize(("costs", "flag"), [((3, 3, 16, 3, 3), "dead"), ((8, 8, 0, 8, 8), "dominant")])
@pytest.mark.slow
def test_a_dead_or_dominant_card_is_named_and_tuned_away(tmp_path, costs, flag):
    """A tool saves at most 15 cards, so one that costs 16 is useless."""
    path, goal = road(tmp_path, costs=costs), f"no {flag} card"
    (row,) = verify(path, goal=goal).to_dict()["goals"]
    assert (row["met"], row["cards"]) == (False, ["dig-tool"])
    result = tune(path, goal=goal, vary="cards.*-tool.actions.craft.cost=0..16")
    assert result.reached and list(result.changes) == ["cards.dig-tool.actions.craft.cost"]
    assert flag not in set(cards(result.scenario, only="*-tool", scale="margin", games=500, seed=2).summary["flag"])

"""The price list and the goals about cards, on a curse whose cards are alike but for what a test plants."""

import pytest

from sim7c import cards, prices, tune, verify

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
    found = prices(road(tmp_path)).to_dict()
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


def test_a_planted_synergy_and_a_planted_redundancy_are_found(tmp_path):
    def skill(name, effect):
        return f'[cards.{name}]\nkind = "skill"\nface = "*"\ncopies = 2\neffects = ["{effect}"]\n'

    planted = skill("flint", "supply stone") + skill("steel", "if near stone: climb, swim: -1 card")
    found = flags(prices(road(tmp_path, planted), only="flint,steel,hide-tool,pull-tool").to_dict()["pairs"])
    assert [(set(name.split(" + ")), flag) for name, flag in found.items()] == [({"flint", "steel"}, "synergy")]
    twins = skill("rope", "dig: -4 cards") + skill("line", "dig: -4 cards")
    found = flags(prices(road(tmp_path, twins), only="rope,line,hide-tool,pull-tool").to_dict()["pairs"])
    assert [(set(name.split(" + ")), flag) for name, flag in found.items()] == [({"rope", "line"}, "redundancy")]


@pytest.mark.parametrize(("costs", "flag"), [((3, 3, 14, 3, 3), "dead"), ((8, 8, 0, 8, 8), "dominant")])
@pytest.mark.slow
def test_a_dead_or_dominant_card_is_named_and_tuned_away(tmp_path, costs, flag):
    path, goal = road(tmp_path, costs=costs), f"no {flag} card"
    (row,) = verify(path, goal=goal).to_dict()["goals"]
    assert (row["met"], row["cards"]) == (False, ["dig-tool"])
    result = tune(path, goal=goal, vary="cards.*-tool.actions.craft.cost=0..14")
    assert result.reached and list(result.changes) == ["cards.dig-tool.actions.craft.cost"]
    assert flag not in set(cards(result.scenario, only="*-tool", scale="margin", games=500, seed=2).summary["flag"])

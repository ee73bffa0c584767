"""`ways`, and the ways in `explain` and the report. The maps are drawn in the files of tests/cases/ways."""

import json
from functools import cache
from pathlib import Path

import pytest

import sim7c
from sim7c.report.geography import steps_along
from sim7c.studies.ways.descriptions import descriptions
from sim7c.studies.ways.places import Places
from sim7c.tables.ways import Way
from tests.support.command import LEDGE

CASES = Path(__file__).parents[1] / "cases/ways"
HUB, FORK = CASES / "hub.toml", CASES / "fork.toml"
# The strain makes about half of the games lost, so that two different ways rarely win the same number of them.
OPTIONS = {
    HUB: {"games": 40, "seed": 3, "overrides": ["rules.strain=18"]},
    FORK: {"games": 150, "seed": 3, "overrides": ["rules.strain=150", "curses.far-beacon.ways.a.avoid=802"]},
}


@cache
def studied(file):
    return sim7c.ways(file, **OPTIONS[file])


def rows_of(file):
    return json.loads(json.dumps(studied(file).to_dict()))["ways"]


def win_rate(file, *changes):
    options = OPTIONS[file] | {"overrides": [*OPTIONS[file]["overrides"], *changes]}
    return sim7c.run(file, **options).summary["win_rate"][0]


def finding(file, lead):
    (text,) = [text for text in studied(file).findings if text.startswith(lead)]
    return text


@pytest.mark.parametrize("file", [HUB, FORK], ids=["hub", "fork"])
def test_the_ways_are_ranked_and_the_chosen_one_is_what_run_plays(file):
    rows = rows_of(file)
    assert [row["win_rate"] for row in rows] == sorted((row["win_rate"] for row in rows), reverse=True)
    assert all(row["low"] <= row["win_rate"] <= row["high"] and "margin" in row for row in rows)
    assert len({row["name"].lower() for row in rows}) == len({row["description"] for row in rows}) == len(rows) > 3
    assert [row["win_rate"] for row in rows if row["chosen"]] == [win_rate(file)]


@pytest.mark.parametrize(("file", "curse"), [(HUB, "silent-bell"), (FORK, "far-beacon")], ids=["hub", "fork"])
def test_giving_a_rows_route_to_the_curse_plays_that_way(file, curse):
    for row in rows_of(file):
        changes = [f"curses.{curse}.{key}={json.dumps(row[key])}" for key in ("route", "avoid")]
        changes += [f"curses.{curse}.ways={{}}"] if row is not rows_of(file)[0] else []
        assert win_rate(file, *changes) == row["win_rate"], row["name"]


def test_a_named_way_is_completed_and_shown_by_its_name():
    (row,) = [row for row in rows_of(FORK) if row["name"] == "a"]
    assert row["avoid"] == ["802"]
    assert row["route"][:5] == ["801", "811", "812", "807", "806"]


def test_the_findings_name_the_planted_branch_ending_and_prizes():
    assert "the bog (812)" in finding(FORK, "A branch that is never worth taking")
    assert "“dive” at the beacon" in finding(FORK, "An ending that is never worth taking")
    assert "the rosary" in finding(FORK, "Worth the detour")
    assert "the whistle" in finding(FORK, "Not worth the detour")


def test_the_order_matters_when_one_goal_makes_another_cheap():
    route = "curses.far-beacon.route=801,802,803,805,chapel.search,804,806,beacon.pray,beacon.dive"
    late = "curses.far-beacon.ways.late.route=801,802,803,804,806,beacon.pray,805,chapel.search,beacon.dive"
    changes = [
        route,
        late,
        "cards.beacon.actions.pray.success=['count prayers']",
        "cards.beacon.actions.pray.once=true",
    ]
    result = sim7c.ways(FORK, games=100, overrides=[*changes, "cards.beacon.actions.dive.requires=['prayers >= 1']"])
    assert [text for text in result.findings if text.startswith("The order matters") and " late (" in text]


def test_ways_are_described_by_what_distinguishes_them():
    vale, bog = "801 802 803 804 806 beacon.pray", "801 811 812 807 806 beacon.pray"
    ways = [Way((tuple(route.split()),)) for route in (vale, vale.replace("803", "803 805"), bog)]
    assert list(descriptions(ways, Places(sim7c.load(FORK))).values()) == [
        "by the vale (803)",
        "with the rosary",
        "by the bog (812), without the vale (803) and 2 other terrains",
    ]
    north, east, south = "eyrie.rob-nest", "drowned-chapel.dive", "buried-gate.dig"
    orders = [Way(((north, east, south, "belfry.ring"),)), Way(((south, north, east, "belfry.ring"),))]
    assert list(descriptions(orders, Places(sim7c.load(HUB))).values()) == [
        "north first, then east and south",
        "south first, then north and east",
    ]


def test_a_way_is_not_named_after_the_food_on_it(tmp_path):
    finds = "cards.vale.actions.search.success = ['take 001']\ncards.bog.actions.search.success = ['take 899']"
    spade = "cards.spade = { kind = 'item', number = '899', durability = 2 }"
    (path := tmp_path / "mine.toml").write_text(f"format = 1\ninclude = ['{FORK}']\n{finds}\n{spade}", encoding="utf-8")
    places = Places(sim7c.load(path))
    assert (places.item_at("803"), places.item_at("812")) == ("", "the spade")


def test_the_map_joins_each_terrain_to_the_one_it_is_entered_from():
    steps = steps_along(sim7c.load(HUB), ["700", "711", "712", "714", "717", "721"])
    over_the_obstacle = [("712", "713"), ("713", "714")]
    assert list(steps) == [("700", "711"), ("711", "712"), *over_the_obstacle, ("712", "717"), ("700", "721")]


def test_the_page_draws_every_way(tmp_path):
    studied(FORK).save(page := tmp_path / "ways.html")
    assert all(f"Way {row['name']}" in page.read_text(encoding="utf-8") for row in rows_of(FORK))


def test_a_curse_on_one_terrain_has_one_way():
    result = sim7c.ways(LEDGE, games=20, players="1-2")
    assert result.summary[["players", "name", "chosen"]].values.tolist() == [[1, "A", True], [2, "A", True]]


def test_explain_shows_the_chosen_way_and_its_stages_in_the_order_played():
    result = sim7c.explain(HUB, games=10)
    data = result.to_dict()
    (chosen,) = [row for row in data["ways"] if row["chosen"]]
    assert chosen["win_rate"] == data["cells"][0]["win_rate"]
    assert any(chosen["description"] in text for text in result.findings)
    goals = [entry.replace(".", ".actions.") for entry in chosen["route"] if "." in entry]
    assert [row["path"] for row in data["stages"]] == [f"cards.{goal}" for goal in goals]


def test_the_stages_of_two_curses_alternate_as_they_are_played(tmp_path):
    (file := tmp_path / "two.toml").write_text(
        f"""format = 1
        include = ['{FORK}']
        play = ["far-beacon", "whistling"]
        cards.wreck.actions.search.success = ["lift whistling"]
        curses.far-beacon.route = [802, 803, 804, 806, "beacon.pray"]
        curses.whistling = {{ start = "801", route = [813, 814, "wreck.search"] }}
        """
    )
    stages = sim7c.run(file, games=20).tables["stages"]
    assert stages["name"].tolist() == ["wreck: search", "beacon: pray"]


def test_first_timers_are_not_judged_on_paths_that_they_do_not_know():
    result = sim7c.ways(FORK, games=10, agent="steady+first-time")
    assert sorted(row.route[-1] for row in result.ways) == ["beacon.dive", "beacon.pray"]
    assert not result.detours

"""The catalogue's topics `values` and `map`, against the text of the cove."""

import sim7c as api
from tests.support.command import LEDGE, ROOT, sim7c

COVE = ROOT / "tests" / "workbench" / "browser" / "cove" / "cove.toml"


def values(scenario=COVE, *overrides):
    return {row["path"]: row for row in api.catalogue(scenario, topics="values", overrides=overrides).rows["values"]}


def test_each_value_is_real_assumed_or_invented():
    rows = values()
    expected = {
        "cards.wreck.actions.move.cost": (4, "real"),
        "cards.cliff.actions.climb.cost": (6, "real"),
        "cards.cliff.actions.climb.failure": (["discard 4"], "real"),
        "cards.cliff.actions.climb.need": (5, "assumed"),
        "cards.pool.actions.fish.need": (1, "invented"),
        "cards.pool.copies": (1, "invented"),
        "cards.pick.durability": (2, "real"),
        "areas.shore.explore.cost": (1, "real"),
    }
    assert {path: (rows[path]["value"], rows[path]["basis"]) for path in expected} == expected
    assert rows["cards.cliff.actions.climb.need"]["plausible"] == "4 to 6"
    fish = rows["cards.pool.actions.fish.need"]
    assert [fish[key] for key in ("name", "kind", "number", "action")] == ["Rock pool", "permanent", "020", "fish"]
    assert "cards.cliff.durability" not in rows


def test_the_users_own_values_come_first():
    own = {"beach", "wreck", "cliff", "pool", "calm", "rope", "fins", "pick", "shore"}
    is_own = [row["id"] in own for row in values().values()]
    assert is_own == sorted(is_own, reverse=True) and set(is_own) == {True, False}


def test_an_override_shows_and_an_entered_card_is_real():
    rows = values(COVE, "cards.cliff.actions.climb.cost+=2", 'cards+={pool = {kind = "permanent", number = "020"}}')
    assert (rows["cards.cliff.actions.climb.cost"]["value"], rows["cards.pool.copies"]["basis"]) == (8, "real")
    assert "cards.pool.actions.fish.need" not in rows


def test_every_path_can_be_set_even_with_an_odd_name():
    odd = 'cards+={"rope *=?" = {kind = "skill", face = "*", actions."tie up".type = "craft"}}'
    numbers = [
        path for path, row in values(LEDGE, odd).items() if path.startswith("cards") and type(row["value"]) is int
    ]
    news = [7, 6, 1, 5, 4, 3, 2]  # two for each action, the copies of each card, and one durability
    rows = values(LEDGE, odd, *(f"{path}={new}" for path, new in zip(numbers, news, strict=True)))
    assert [rows[path]["value"] for path in numbers] == news


def test_the_map_follows_the_arrows():
    beach, wreck, cliff = rows = api.catalogue(COVE, topics="map").rows["map"]
    assert [[row[key] for key in ("site", "name", "links", "cards", "start", "goal")] for row in rows] == [
        ["010", "beach", ["011"], ["beach"], True, False],
        ["011", "Wreck", ["010", "012"], ["wreck", "pool"], False, True],
        ["012", "Cliff", ["011"], ["cliff"], False, True],
    ]
    assert [(row["x"] - beach["x"], row["y"] - beach["y"]) for row in (wreck, cliff)] == [(1, 0), (1, -1)]


def test_a_terrain_that_no_arrow_reaches_has_a_place_of_its_own():
    isle = 'cards+={isle = {kind = "terrain", number = "050", stand_in = true}}'
    rows = api.catalogue(COVE, topics="map", overrides=[isle]).rows["map"]
    assert len({(row["x"], row["y"]) for row in rows}) == 4
    assert [row["site"] for row in rows if row["stand_in"]] == ["050"]


def test_the_command_lists_both_topics():
    printed = sim7c("list", LEDGE, "--show=values,map", "--json").json
    assert (printed["values"][0]["path"], printed["values"][0]["value"]) == ("cards.shore.actions.climb.cost", 3)
    assert [row["site"] for row in printed["map"]] == ["010"]
    assert "Map" in sim7c("list", LEDGE, "--show=values,map").out

"""Files of each release still read as they did. Nothing here depends on how the agents play."""

import json
import tomllib

import pandas as pd
import pytest

import sim7c
from sim7c.engine.games import Cell
from sim7c.runner.cells import grid
from tests.project.interface import KEPT, interface, released
from tests.project.release_files import RECORD, reading


def test_the_scenario():
    island = sim7c.load(KEPT / "island.toml")
    assert island.curses == ("idol",)
    assert island.amounts("cards.*.actions.craft.cost") == {
        "cards.spear.actions.craft.cost": 2,
        "cards.rope.actions.craft.cost": 1,
    }
    assert island.amounts("cards.pool.actions.fish.success.1") == {"cards.pool.actions.fish.success.1": 2}
    plausible = {one.path: list(one.plausible) for one in island.assumptions}
    assert plausible["cards.cliff.actions.climb.need"] == plausible["cards.spear.actions.craft.cost"] == [1, 2, 3]
    assert sim7c.run(island, players="1-2", mode="normal,gentle", games=5).summary["games"].tolist() == [5] * 4


def test_the_position():
    table = sim7c.Game(KEPT / "island.toml", position=KEPT / "position.toml").position()
    assert (table["mode"], table["revivals"], table["actions"], table["last_save"]) == ("gentle", 1, 9, 8)
    assert (table["done"], table["counters"]) == ({"grove.hunt": 1}, {"prayers": 1})
    assert sorted(table["pile"]) == ["*", "*", "*L", "curse"]
    scout, cook = table["players"]
    assert (scout["at"], scout["hand"], scout["items"]) == ("012", ["rope"], [{"cards": ["spear"], "durability": 2}])
    assert (cook["character"], cook["at"], cook["states"]) == ("cook", "010", ["tired"])


def test_the_saved_result():
    saved, rows = sim7c.read_results(KEPT / "games.parquet"), pd.read_parquet(KEPT / "games.parquet")
    cells = rows.groupby(["players", "mode"], observed=True, sort=False)
    assert (saved.seed, saved.summary["games"].tolist()) == (7, [50] * 4)
    assert 0 < rows["won"].sum() < 200
    assert saved.summary["wins"].tolist() == cells["won"].sum().tolist()
    assert saved.summary["mean_actions"].tolist() == cells["actions"].mean().tolist()
    assert saved.tables["lost_at"]["losses"].sum() == rows["outcome"].str.startswith("lost").sum()
    assert saved.games.equals(rows)


def test_no_name_parameter_flag_or_key_that_a_release_documented_is_lost(tmp_path):
    assert len(released()) > 1000
    assert sorted(released() - interface(tmp_path)) == []


SECOND = KEPT / "0.2.0"
AGENT = tomllib.loads((SECOND / "agent.toml").read_text(encoding="utf-8"))


def test_the_second_release_s_scenario_and_workbook():
    lagoon = sim7c.load(SECOND / "lagoon.toml")
    assert (lagoon.curses, [path.name for path in lagoon.files]) == (("lagoon",), ["lagoon.xlsx", "lagoon.toml"])
    assert lagoon.amounts("cards.wreck.actions.dive.need") == {"cards.wreck.actions.dive.need": 4}
    assert lagoon.amounts("cards.beacon.actions.light.cost") == {
        f"cards.beacon.actions.light.cost.{place}": cost for place, cost in enumerate([4, 5, 5, 6], 1)
    }
    assert [row["goal"] for row in sim7c.verify(lagoon, games=20).to_dict()["goals"]] == [
        "steady wins 55-65%",
        "no terrain has over 90% of the losses",
        "at least 1% of the losses in the first half",
        "stalls at most 0.1%",
    ]
    assert sim7c.check(SECOND / "lagoon.xlsx").ok


def test_the_second_release_s_position_table_and_agent():
    table = sim7c.Game(SECOND / "lagoon.toml", position=SECOND / "position.toml").position()
    assert (table["mode"], table["counters"], len(table["pile"])) == ("easy", {"casks": 2}, 6)
    assert [(one["character"], one["at"]) for one in table["players"]] == [("cook", "012"), ("boxer", "011")]
    given = {"players": 2, "mode": "prodigy", "pile": "* * * *L curse", "held": "**"}
    assert sim7c.draw_odds("2+/3", table=SECOND / "table.toml").to_dict() == sim7c.draw_odds("2+/3", **given).to_dict()
    weights = Cell(
        *grid([sim7c.load(SECOND / "lagoon.toml")], players=1, modes=None, agents=[str(SECOND / "agent.toml")])[0]
    ).weights
    assert {name: getattr(weights, name) for name in AGENT} == AGENT


def test_the_second_release_s_saved_result():
    saved, rows = sim7c.read_results(SECOND / "games.parquet"), pd.read_parquet(SECOND / "games.parquet")
    assert (saved.seed, saved.rules_version, saved.summary["games"].tolist()) == (7, 5, [50] * 2)
    assert 0 < rows["won"].sum() < 100
    assert saved.summary["wins"].tolist() == rows.groupby("players")["won"].sum().tolist()
    assert (
        saved.tables["visits"].groupby("players")["lost"].sum().round(2).tolist()
        == (1 - saved.summary["win_rate"]).round(2).tolist()
    )
    assert saved.games.equals(rows)


RECORDED = {
    (record.parent / name).relative_to(KEPT).as_posix(): recorded
    for record in sorted(KEPT.rglob(RECORD))
    for name, recorded in json.loads(record.read_text(encoding="utf-8")).items()
}


def without_new_keys(read, recorded):
    """Return what is read today without the keys that the record lacks, which later releases are free to add."""
    if isinstance(read, dict) and isinstance(recorded, dict):
        return {key: without_new_keys(read[key], recorded[key]) for key in read if key in recorded}
    if isinstance(read, list) and isinstance(recorded, list) and len(read) == len(recorded):
        return list(map(without_new_keys, read, recorded))
    return read


@pytest.mark.parametrize("name", RECORDED)
def test_a_stored_file_reads_as_its_release_read_it(name):
    assert without_new_keys(reading(KEPT / name), RECORDED[name]) == RECORDED[name]


@pytest.mark.parametrize("name", ["atoll.toml", "workbook.xlsx", "sheets/scenario.toml"])
def test_the_third_release_s_ways(name):
    curse = sim7c.load(KEPT / "0.3.0" / name).content.curses["atoll"]
    assert (curse.route, curse.avoid) == (["012", "wreck.dive"], ["014"])
    assert (curse.ways["ridge"].route, curse.ways["ridge"].avoid) == (["011", "012", "wreck.dive"], ["013"])


def test_the_third_release_s_overlay():
    content = sim7c.load(KEPT / "0.3.0/overlay.toml").content
    dive = content.cards["wreck"].actions["dive"]
    assert (dive.cost, dive.failure, content.deck.common["curse"]) == (4, ["discard 3"], 2)
    assert content.cards["tide"].effects[1] == "after each action: if tide >= 24: doom atoll"
    assert "gulls" not in content.cards and (content.cards["rope"].face, content.cards["rope"].actions) == ("*", {})

"""Files of the first release still read as they did. Nothing here depends on how the agents play."""

import pandas as pd

import sim7c
from tests.command import ROOT
from tests.interface import interface

KEPT = ROOT / "tests" / "released"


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


def test_no_public_name_parameter_flag_or_key_of_a_release_is_lost(tmp_path):
    released = {line for path in KEPT.glob("interface-*.txt") for line in path.read_text(encoding="utf-8").splitlines()}
    assert len(released) > 1000
    assert sorted(released - interface(tmp_path)) == []

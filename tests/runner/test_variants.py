"""A variant that is patched, and planned with what its siblings worked out, equals one that is built from nothing."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from unittest import mock

import pytest

from sim7c import InputError, load
from sim7c.agents.planning import odds, roads
from sim7c.content import survey
from sim7c.content.paths import dotted
from sim7c.content.scenario import Scenario
from sim7c.engine.games import Cell
from sim7c.runner import CellSpec, Variant
from sim7c.runner.way_choice import WayChoice
from sim7c.tables import patching
from sim7c.tables.ways import Way
from tests.support.command import LEDGE

BELL = LEDGE.parent / "bell" / "bell.toml"


def rebuilt(scenario, *settings):
    patching.forget_tables()
    odds._shared_odds.cache_clear()
    roads._searches.cache_clear()
    return Cell(Scenario.from_dict(scenario.to_dict(), "copy"), *settings)


def test_modes_that_share_their_tables_equal_full_rebuilds():
    base, modes = load(BELL), ["hardcore", "normal", "easy", "immortal", "prodigy", "easy+prodigy", "easy+traitor"]
    scenarios = [base, base.changed(["cards.*.actions.move.cost+=1"]), base.changed(["rules.revivals=2"])]
    shared = [(scenario, mode, Cell(scenario, 2, mode, "steady")) for scenario in scenarios for mode in modes]
    for scenario, mode, cell in shared:
        assert cell.plays_like(rebuilt(scenario, 2, mode, "steady")), mode


@pytest.mark.parametrize(
    ("name", "first", "settings"),
    [
        ("voracious-goddess", [], (1, "normal", "steady")),
        ("prison-of-clouds", [], (3, "easy+traitor", "novice+first-time")),
        (BELL, [], (2, "prodigy", "expert")),
        (BELL, ["curses.bell.route=[]"], (1, "normal", "steady")),
    ],
)
def test_a_patched_variant_equals_a_full_rebuild(name, first, settings):
    base, chance = load(name, overrides=first), random.Random(1)
    paths = [dotted(one.keys) for one in survey.actions(base.content)]
    edits = [[f"{chance.choice(paths)}.{key}={chance.randrange(6)}" for key in ("cost", "need") * 8] for _ in range(3)]
    edits += [["cards.*.actions.move.cost+=1", "areas.*.explore.need=[2, 1, 3, 1]"], ["cards.*.actions.*.need=0"]]
    edits += [["cards.*.actions.*.cost+=1", "rules.items+=1"], ["agents.*.death_dread=9"], []]
    Cell(base, *settings).prepare()
    variants = [base.changed(edit) for edit in edits]
    patched = [Cell(variant, *settings) for variant in variants]
    assert not any(first.plays_like(second) for first, second in combinations(patched, 2))
    assert all(cell.plays_like(rebuilt(variant, *settings)) for cell, variant in zip(patched, variants, strict=True))


def test_a_change_of_cost_builds_no_tables_and_is_still_checked(monkeypatch):
    base = load(BELL)
    Cell(base, 1, "normal", "steady")
    monkeypatch.delattr(patching, "build")
    cell = Cell(base.changed(["cards.belfry.actions.ring.cost=7"]), 1, "normal", "steady")
    assert cell.built.tables.actions[cell.built.routes[0][-1]].cost == 7
    with pytest.raises(InputError, match=r"ring\.cost"):
        base.changed(["cards.belfry.actions.ring.cost=-1"])


@pytest.mark.parametrize(("mode", "is_shared"), [("easy", True), ("immortal", True), ("hardcore", False)])
def test_a_mode_that_only_adds_revivals_has_the_plan_of_normal_mode(mode, is_shared):
    bell = load(BELL)
    way, edits = Way.prescribed(bell), ("rules.items+=1",)
    normal, other = (
        Variant(CellSpec(bell, 1, name, "expert"), edits, way=way, replanned=True).built() for name in ("normal", mode)
    )
    assert (other.plan is normal.plan) == is_shared
    assert other.plays_like(Cell(bell.changed(edits), 1, mode, "expert"))


@pytest.mark.parametrize(("mode", "is_shared"), [("hardcore", True), ("prodigy", False)])
def test_on_request_a_mode_with_the_same_cards_has_the_plan_of_normal_mode_and_its_own_rules(mode, is_shared):
    bell = load(BELL)
    normal, other = (
        Variant(CellSpec(bell, 1, name, "steady"), way=Way.prescribed(bell), shares_normal_plan=True).built()
        for name in ("normal", mode)
    )
    assert (other.plan is normal.plan) == is_shared
    assert other.built.tables.rules.recovery_penalty == (1 if mode == "hardcore" else 0)


def test_a_variant_whose_way_is_being_chosen_holds_up_no_other_variant():
    """The search for a way waits for threads that build other variants."""
    cell = CellSpec(load(LEDGE), 1, "normal", "steady")
    way, threads = Way.prescribed(cell.scenario), ThreadPoolExecutor(1)

    def search(cell):
        threads.submit(lambda: Variant(cell, way=way).cache_key).result(timeout=60)
        return WayChoice((way,))

    with threads, mock.patch("sim7c.runner.way_choice.choice_for", search):
        assert Variant(cell).cache_key == Variant(cell, way=way).cache_key

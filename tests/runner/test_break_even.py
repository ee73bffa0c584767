"""A head start on a clock, and the choice between a clock and the deck as the party's limit."""

import numpy as np
import pytest

import sim7c
from sim7c import limits
from sim7c.engine.games import Cell, Outcome
from sim7c.runner.break_even import at_its_limit
from sim7c.runner.cells import CellSpec
from sim7c.runner.margin_search import MarginSearch
from sim7c.runner.variants import Variant
from sim7c.runner.way_choice import limiting_counter, private_runner
from sim7c.tables.ways import Way
from tests.support.command import CASES
from tests.support.playing import won_games
from tests.support.scenarios import scenario

RISING = {"tick": "count tide 2", "back": "spend tide 30", "test": "tide >= 20", "setup": []}
FALLING = {"tick": "spend air 2", "back": "count air 0", "test": "air < 1", "setup": ["count air 20"]}


def stairs(tick, back, test, setup, *, rest=False):
    """Six sure steps of two ticks each lift the curse. The deadline is 20 ticks away, and is tested after a step."""
    step = {"type": "climb", "success": [tick, f"if {test}: doom own", "count steps", "if steps >= 6: lift own"]}
    actions = {"step": step} | ({"rest": {"once": True, "success": [back]}} if rest else {})
    route = ["foot.rest", "foot.step"] if rest else ["foot.step"]
    return scenario(
        cards={"foot": {"kind": "terrain", "number": "010", "actions": actions}},
        deck={"common": {"-": 39}},
        curses={"own": {"start": "010", "route": route, "setup": setup}},
    )


@pytest.mark.parametrize(
    ("game", "counter"), [(stairs(**RISING), "tide"), (stairs(**RISING, rest=True), "tide"), (stairs(**FALLING), "air")]
)
def test_a_head_start_brings_the_deadline_that_many_ticks_nearer(game, counter):
    cell = Cell(game, 1, "normal", "steady")
    outcomes = [cell.play(0, 0, 1, ticks, strained_counter=counter).rows["outcome"][0] for ticks in (-5, 0, 7, 8)]
    assert outcomes == [Outcome.WON, Outcome.WON, Outcome.WON, Outcome.LOST_DOOM]


def test_the_rows_and_statistics_follow_the_clock():
    cell = Cell(stairs(**RISING), 1, "normal", "steady")
    rows, statistics = cell.play(0, 0, 3, -5, strained_counter="tide")
    assert cell.clock_names == ["tide"]
    assert rows["counters"][:, cell.names.counters.index("tide")].tolist() == [7] * 3
    assert statistics["clock_values"][:: limits.CLOCKS].tolist() == [3 * value for value in range(-5, 7, 2)]
    assert statistics["clocks"].tolist() == [(0, 21)]
    assert cell.play(0, 0, 3, 8, strained_counter="tide").statistics["clocks"].tolist() == [(3, 0)]


def test_the_margin_of_a_clock_is_the_ticks_to_spare():
    variant = Variant(CellSpec(stairs(**RISING), 1, "normal", "steady"), strained_counter="tide")
    with private_runner() as runner:
        search = MarginSearch(variant, runner)
        runner.follow([search.find(100)])
    assert search.margin.estimate.value == pytest.approx(7.5)


@pytest.mark.parametrize(
    ("edits", "counter"), [([], "tide"), (["cards.foot.actions.step.cost=6"], "")], ids=["clock", "deck"]
)
def test_the_limit_is_the_resource_that_is_more_nearly_used_up(edits, counter):
    assert limiting_counter(CellSpec(stairs(**RISING).changed(edits), 1, "normal", "steady")) == counter


def test_break_even_on_the_tide_wins_about_half_of_the_games():
    timer = sim7c.load(CASES / "ways" / "timer-mill.toml")
    with private_runner() as runner:
        even = at_its_limit(runner, Variant(CellSpec(timer, 1, "normal", "steady"), way=Way.prescribed(timer)))
    assert even.strained_counter == "tide"
    assert 0.3 < np.mean(won_games(even.built().play(0, 0, 500, even.strain, strained_counter="tide").rows)) < 0.7

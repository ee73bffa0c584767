"""The ladder of agents: each rung plays better than the one below, and the top is near the best possible play."""

from itertools import pairwise

import numpy as np
import pytest

import sim7c
from sim7c import load
from sim7c.content.language.weights import Agent
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.setup import combined_agent
from sim7c.engine.games import Cell, Outcome
from sim7c.kernel.log import LogEvent
from sim7c.runner import CellSpec, Variant
from tests.support.command import CASES, ROOT
from tests.support.curses import break_even
from tests.support.gambles import gamble
from tests.support.playing import played_cell, stalled_games, won_games

LADDER = ["random", "novice", "steady", "expert"]

# A stone of no use lies beside a well. The way on is a climb that costs what the deck holds.
WELL = """
format = 1
include = []
rules = { skill_hand = 0, saving = false }
deck.common = { "*" = 8, curse = 3 }
curses.top = { start = "010", route = ["foot.climb"] }

[cards.foot]
number = "010"
kind = "terrain"
actions.climb = { cost = 11, locked = true, success = ["count steps", "if steps >= 2: lift top"] }
actions.rest = { once = true, success = ["recover 12"] }
"""

# A bell hangs at the end of a lane, beside a spring that saving the game refills. The way out is back at the gate.
LANE = """
format = 1
include = []
rules = { skill_hand = 0, save_interval = 3 }
deck.common = { "*" = 60, curse = 3 }
areas.lane.explore = { cost = 6, locked = true }
curses.bell = { start = "010", setup = ["discard 20"], route = ["tower.pull", "gate.open"] }

[cards]
road = { number = "011", kind = "terrain", area = "lane", arrows = { west = 10, east = 12 }, actions.move.cost = 1 }
bend = { number = "012", kind = "terrain", area = "lane", arrows = { west = 11, east = 13 }, actions.move.cost = 1 }
spring = { number = "020", kind = "permanent", actions.rest.success = ["recover 10", "discard this"] }

[cards.gate]
number = "010"
kind = "terrain"
area = "lane"
arrows.east = "011"
actions.move.cost = 1
actions.open = { requires = ["peals >= 1"], success = ["lift bell"] }

[cards.tower]
number = "013"
kind = "terrain"
area = "lane"
arrows.west = "012"
events = ["020"]
actions.move.cost = 1
actions.pull = { once = true, success = ["count peals"] }
"""


def written(tmp_path, text):
    path = tmp_path / "scenario.toml"
    path.write_text(text, encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("curse", "least_gap"),
    [pytest.param(CASES / "ways/hub-order.toml", 0.07, id="frozen"), *((curse, 0) for curse in shipped_curses())],
)
def test_each_rung_bears_more_strain_than_the_one_below_and_a_first_time_less(curse, least_gap):
    scenario = load(curse)
    way = played_cell(scenario).way
    for players in (1, 4):
        agents = (*LADDER, "first-time")
        cells = {agent: Variant(CellSpec(scenario, players, "normal", agent), way=way).built() for agent in agents}
        strain, rates = break_even(cells["steady"], 150), {}
        for agent, cell in cells.items():
            rows = cell.play(1, 0, 400, strain).rows
            rates[agent] = won_games(rows).mean()
            assert agent == "random" or stalled_games(rows).sum() <= 1
        assert rates["random"] < rates["novice"]
        for lower, higher in [*pairwise(LADDER[1:]), ("first-time", "steady")]:
            assert rates[lower] + least_gap < rates[higher], (lower, higher)


def test_the_expert_is_within_3_points_of_the_best_play_on_the_gamble():
    assert sim7c.run(CASES / "gamble.toml", agent="expert", games=40_000).summary.low[0] > 0.520089 - 0.03


@pytest.mark.slow
def test_the_expert_is_near_the_best_play_on_gambles_that_it_never_met():
    gambles = map(gamble, range(20))
    gaps = [one.optimum - sim7c.run(one.scenario, agent="expert", games=10_000).summary.win_rate[0] for one in gambles]
    assert np.mean(gaps) < 0.01
    assert max(gaps) < 0.04


def test_the_cautious_fail_less_often_than_steady_and_the_reckless_more():
    scenario, failures = sim7c.load("dark-chest"), []
    for agent in ("cautious", "steady", "reckless"):
        actions = Cell(scenario, 1, "normal", agent).play(0, 0, 100).statistics["actions"]
        failures.append(actions["failed"].sum() / actions["taken"].sum())
    assert failures[0] < failures[1] < failures[2]


def test_the_planner_finds_what_its_policy_misses(tmp_path):
    """The second climb takes 10 of 12 cards from the pile, 4 of them Curse cards, unless the party rests first."""
    path = written(tmp_path, WELL + "[agents.blind]\nerrand_margin = 50\n")
    blind, planning = (
        sim7c.run(path, agent="blind", overrides=[f"agents.blind.rollouts={rollouts}"], games=30).summary.wins[0]
        for rollouts in (0, 8)
    )
    assert (blind, planning) == (0, 30)


@pytest.mark.parametrize(("fog", "saves"), [(1, True), (6, False)])
def test_the_planner_counts_the_cost_of_a_save_that_falls_after_its_horizon(tmp_path, fog, saves):
    """A save gains 10 cards. After the bell, where the trial games end, it costs three explorations and two moves."""
    edits = [f"areas.lane.explore.cost={fog}", "agents.planner.save_margin=1000"]  # the policy itself never saves
    cell = Cell(sim7c.load(written(tmp_path, LANE), overrides=edits), 1, "normal", "planner")
    assert (LogEvent.SAVE in cell.log(0, 0)[:, 0]) == saves


def test_a_first_time_party_walks_farther_and_misses_hidden_numbers():
    def count(event, agent, notice=0.5):
        scenario = sim7c.load("voracious-goddess", overrides=[f"agents.first-time.notice={notice}"])
        cell = Cell(scenario, 2, "immortal", agent)
        return sum(np.sum(cell.log(0, game)[:, 0] == event) for game in range(20))

    assert count(LogEvent.MOVE, "first-time") > count(LogEvent.MOVE, "veteran")
    assert count(LogEvent.SECRET, "first-time", 0.2) < 0.7 * count(LogEvent.SECRET, "first-time", 1.0)


def test_land_that_cannot_be_reached_does_not_change_what_items_are_worth(tmp_path):
    climbs = ", ".join(f"climb{n} = {{ type = 'climb', cost = 3, need = 3, mandatory = true }}" for n in range(20))
    far = 'format = 1\ninclude = ["dark-chest"]\n[cards.far]\nkind = "terrain"\nnumber = 900\n'
    far += f"actions = {{ {climbs} }}"
    worths = []
    for scenario in ("dark-chest", written(tmp_path, far)):
        cell = Cell(sim7c.load(scenario), 1, "normal", "steady")
        worths.append(cell.plan.forecasts)
    assert any(worths[0]) and worths[0] == worths[1]


def test_the_expert_leaves_alone_a_ground_that_costs_more_than_it_gives(tmp_path):
    ground = 'actions.hunt = { cost = 5, success = ["take 001"] }\n'
    meat = (
        '[cards.meat]\nnumber = "001"\nkind = "item"\ncopies = 9\ndurability = 1\nactions.eat.success = ["recover 3"]\n'
    )
    cell = Cell(sim7c.load(written(tmp_path, WELL + ground + meat)), 1, "normal", "expert")
    block = cell.play(0, 0, 20)
    assert block.statistics["actions"]["taken"][[one.id for one in cell.names.actions].index("foot.hunt")] == 0
    assert (block.rows["outcome"] == Outcome.WON).all()


def test_an_agent_like_another_can_go_back_to_a_default(tmp_path):
    content = sim7c.load(written(tmp_path, WELL + '[agents.mine]\nlike = "expert"\nskill = 0.5\n')).content
    mine, expert = combined_agent(content, "mine"), combined_agent(content, "expert")
    assert (mine.skill, expert.skill) == (0.5, 1)
    assert mine == expert.model_copy(update={"skill": 0.5})


@pytest.mark.parametrize(
    ("agents", "agent", "cause"),
    [
        ('[agents.a]\nlike = "exprt"', "a", 'a.like: unknown agent "exprt" .did you mean "expert"'),
        ('[agents.a]\nlike = "b"\n[agents.b]\nlike = "a"', "a", "circle"),
        ("[agents.a]\ncaution = -1", "a", "agents.a.caution: must be 0.1 or more"),
        ("", "planner+first-time", "cannot have rollouts"),
        ("", "expert+novise", 'unknown agent "novise"'),
    ],
)
def test_a_faulty_agent_is_refused_with_its_cause(tmp_path, agents, agent, cause):
    with pytest.raises(sim7c.InputError, match=cause):
        sim7c.run(written(tmp_path, WELL + agents), agent=agent, games=1)


def test_every_weight_and_shipped_agent_is_documented():
    page = (ROOT / "docs" / "agents.md").read_text(encoding="utf-8")
    names = [*Agent.model_fields, *sim7c.load("dark-chest").content.agents]
    assert [name for name in names if f"`{name}`" not in page] == []


def test_of_two_kinds_of_knowledge_the_last_counts(caplog):
    content = load("voracious-goddess").content
    assert combined_agent(content, "expert+first-time+veteran") == content.agents["expert"]
    assert combined_agent(content, "veteran+first-time").knowledge == "first-time"
    assert not caplog.text


def test_a_part_that_would_change_nothing_is_refused_in_a_new_run():
    with pytest.raises(sim7c.InputError, match='"steady" has only default weights'):
        sim7c.run("dark-chest", agent="expert+steady", games=1)
    content = load("dark-chest").content
    assert combined_agent(content, "expert+steady") == content.agents["expert"]  # A saved run still replays.


@pytest.mark.parametrize(
    "name",
    [
        *("caution", "counting", "death_dread", "item_price", "card_price", "thrift", "tool_worth", "craft_margin"),
        *("stacking", "larder", "variety", "state_dread", "experience", "hunger", "provisions", "errand_margin"),
        "save_margin",
    ],
)
def test_each_weight_reaches_the_compiled_agent(name):
    scenario = load("bloody-hunt")
    changed = scenario.changed([f"agents.steady.{name}=1"])
    assert not Cell(changed, 1, "normal", "steady").plays_like(Cell(scenario, 1, "normal", "steady"))


@pytest.mark.parametrize("name", ["skill", "item_price", "thrift", "larder", "variety", "errand_margin"])
def test_no_weight_is_a_switch(name):
    scenario = load(CASES / "bell" / "bell.toml")
    cells = [Cell(scenario.changed([f"agents.steady.{name}={value}"]), 1, "normal", "steady") for value in (0.0, 1e-6)]
    strain = break_even(cells[0], 100)
    off, barely = (won_games(cell.play(0, 0, 2000, strain).rows) for cell in cells)
    assert 0.1 < off.mean() < 0.9
    assert barely.mean() == pytest.approx(off.mean(), abs=0.02)

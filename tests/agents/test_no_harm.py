"""Answers are about the cards: an option does no harm, and a result that says otherwise is flagged.

benchmarks/harm.py makes the same checks on every card of many curses.
"""

from functools import cache

import pytest

import sim7c
from sim7c.runner import CellSpec, Variant
from sim7c.stats import paired_rate_difference
from sim7c.studies.compare.agent_errors import certain_direction
from tests.support.command import CASES
from tests.support.curses import break_even, generated_curse
from tests.support.playing import won_games

BELL = CASES / "bell"
ALLOWED = {"expert": 0.02, "steady": 0.03}
FIRST_RELEASE_MISPLAYED = ["ember-bow", "spark-stones", "second-wind", "moss-cloak", "back-frame"]
GIFTS = ["rules.skill_hand=7", "cards.*.actions.move.cost-=1", "cards.ash-staff.durability+=1"]


@cache
def scenario(name):
    return generated_curse(name) if isinstance(name, int) else sim7c.load(BELL / f"{name}.toml")


def variant(name, agent, *edits, mode="normal"):
    """The named curse with some edits, which holds the way of the curse as it is."""
    return Variant(CellSpec(scenario(name), 1, mode, agent), edits)


@cache
def at_break_even(name, agent, mode):
    cell = variant(name, agent, mode=mode).built()
    strain = break_even(cell)
    return strain, won_games(cell.play(1, 0, 3000, strain).rows)


def gain(other, name, agent, mode="normal"):
    """The interval of what a variant wins more than the named curse, at the strain where that breaks even."""
    strain, before = at_break_even(name, agent, mode)
    return paired_rate_difference(won_games(other.built().play(1, 0, len(before), strain).rows), before)


@pytest.mark.parametrize("agent", ALLOWED)
@pytest.mark.parametrize("name", ["bell", 0, 4])
def test_no_card_is_better_forbidden_and_no_gift_is_a_loss(name, agent):
    for card in FIRST_RELEASE_MISPLAYED:
        blanking = [f"cards.{card}.{edit}" for edit in ("effects=[]", "actions={}", "durability=0")]
        assert gain(variant(name, agent, *blanking), name, agent).low <= ALLOWED[agent], card
    for gift in GIFTS:
        assert gain(variant(name, agent, gift), name, agent).high >= -ALLOWED[agent], gift
    assert gain(variant(name, agent, mode="easy+prodigy"), name, agent, "easy").high >= -ALLOWED[agent]


@pytest.mark.parametrize("agent", ALLOWED)
def test_forcing_the_other_branch_gains_nothing(agent):
    assert gain(variant("cliff", agent), "bell", agent).low <= ALLOWED[agent]


def test_a_card_that_wins_the_last_goal_is_worth_a_lot_where_that_goal_decides_the_game():
    def peal(*changes):
        (row,) = sim7c.cards(BELL / "peal.toml", only="peal", overrides=changes).to_dict()["cards"]
        return row

    assert peal()["flag"] != "harmful"
    beyond_the_other_cards = [f"cards.belfry.actions.ring.{value}" for value in ("locked=true", "cost=2", "need=9")]
    assert peal(*beyond_the_other_cards)["low"] > 0.3


@pytest.mark.parametrize(
    ("change", "direction"),
    [
        (["cards.wreck.actions.dive.cost=2"], 1),
        (["cards.wreck.actions.dive.need=5", "rules.skill_hand=1"], -1),
        (["cards.harpoon.durability=4", "rules.skill_hand=[6,3,3,2]"], 1),
        (["cards.harpoon.durability=4", "cards.wreck.actions.dive.cost=4"], 0),
        (["cards.wreck.actions.dive.cost=2", "cards.wreck.actions.dive.locked=true"], 0),
        (["cards.slate-bear.actions.fight.cost-=1"], 0),
        (["cards.harpoon.effects=[]"], 0),
    ],
)
def test_only_a_change_that_leaves_every_option_is_certain_to_help(change, direction):
    bell = scenario("bell")
    before, after = (CellSpec(one, 1, "normal", "steady") for one in (bell, bell.changed(change)))
    assert (certain_direction(before, after), certain_direction(after, before)) == (direction, -direction)


def test_a_loss_from_an_option_is_called_the_agents_error():
    """A party that crafts whatever it holds, at any price, is better off without the dearest item."""
    wasteful = ["agents.steady.craft_margin=-10", "agents.steady.tool_worth=3", "rules.strain=36"]
    wasteful += ["cards.gourd-drum.actions.craft.cost=6"]
    result = sim7c.cards(BELL / "bell.toml", only="reed-float,field-journal,gourd-drum", overrides=wasteful, games=1500)
    misplayed = [row["name"] for row in result.to_dict()["cards"] if row["flag"] == "harmful"]
    (finding,) = [one for one in result.findings if "agent's error" in one]
    assert misplayed[0] in finding and "harmful" not in result.to_text().lower().replace("harmful effect", "")


def test_a_loss_from_a_lower_cost_is_flagged_and_not_excused(tmp_path):
    """A party with no fear of failure draws the least that it may, so a lower cost makes it fall."""
    path = tmp_path / "wall.toml"
    path.write_text("""
        format = 1
        include = []
        deck.common = { "*" = 20 }
        curses.top = { start = "010", route = ["wall.climb"] }
        agents.steady.policy = "random"
        rules = { skill_hand = 0, saving = false }
        [cards.wall]
        number = "010"
        kind = "terrain"
        actions.climb = { cost = 4, need = 3, success = ["lift top"], failure = ["doom top"] }
    """)
    (lower,) = sim7c.compare(path, change="cards.wall.actions.climb.cost=0", games=300).to_dict()["differences"]
    (harder,) = sim7c.compare(path, change="cards.wall.actions.climb.need=6", games=300).to_dict()["differences"]
    assert lower["high"] < 0 and lower["agent_error"] and "error" not in lower["verdict"]
    assert harder["high"] < 0 and not harder["agent_error"] and "error" not in harder["verdict"]

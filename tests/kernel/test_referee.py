"""The referee passes the games of every agent, on shipped and on senseless content, and catches planted faults."""

import sys
from collections import Counter
from functools import partial
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings

from sim7c import run
from sim7c.compiler.jit import interpreted
from sim7c.content.language.verbs import VERBS
from sim7c.content.loading import load
from sim7c.engine.games import Cell
from sim7c.kernel.state import Outcome
from sim7c.runner.pool import Pool
from tests.engine.test_golden import GOLDEN
from tests.kernel.rules.cards import card, does, terrain
from tests.support.playing import whole_route
from tests.support.referee.game import referee
from tests.support.referee.nonsense import RECIPES, nonsense, seeded_nonsense
from tests.support.referee.record import Foul
from tests.support.referee.shipped import shipped_agents, shipped_cells
from tests.support.scenarios import scenario

pytestmark = pytest.mark.skipif(interpreted(), reason="too many games for the interpreter")
THINKERS = [agent for agent in shipped_agents() if agent != "random"]
_A_SHORT_LOG = 2000  # events; the few games with endless chains would take most of the time
MECHANICS = {
    *("item used", "stack", "priced effect", "group trade", "mastery", "paranoia", "over a limit", "revival"),
    *("banner followed", "hidden number", "purchase", "prevented", "shielded", "companion", "drop", "trade", "save"),
    *("full table", "way cleared", "drift", "new character", "leave", "come back", "join"),
    *("banners added up", "skill joins the deck", "curse joins the deck", "Curse card kept", "Curse card as a star"),
    *("paid from an item", "card leaves its item", "item spared", "draw again", "draw more", "trigger"),
    *("area effect", "conditional effect", "forbidden to help", "condition with any", "condition with all"),
}


def test_shipped_curses_are_played_by_the_rules_in_every_mode():
    wanted = {"won", "lost_draw", "murder"}
    wanted |= {"fly", "land", "drift", "save", "full table", "revival", "purchase", "come back"}
    every_fifth = list(shipped_cells())[::5]  # which has each curse, mode, player count and set of house rules
    cells = [make_cell(agent) for make_cell, agent in zip(every_fifth, cycle(THINKERS))]
    seen = Counter()
    for game, cell in enumerate(cells * 20):
        seen += referee(cell, 0, [game])
        if game >= 2 * len(cells) and wanted <= set(seen):
            break
    assert wanted - set(seen) == set()


def test_nonsense_is_played_by_the_rules():
    seen, thinkers = Counter(), cycle(THINKERS)

    @settings(max_examples=72, derandomize=True, deadline=None, database=None, phases=[Phase.generate])
    @given(RECIPES)
    def play(recipe):
        game = nonsense(**recipe)
        for agent in ("random", next(thinkers)):
            cell = Cell(*game, agent)
            seen.update(referee(cell, 0, range(16), _A_SHORT_LOG if seen["stalled_chain"] else None))

    play()
    assert seen["games"] >= 2000
    endings = {outcome.name.lower() for outcome in Outcome} - {"playing"}
    assert {*VERBS, "if", "else", "everyone", "may", "either", "per", *MECHANICS, *endings} - set(seen) == set()


@pytest.mark.parametrize("laid", [["012"], ["012", "011"]])
def test_an_obstacle_is_met_only_from_a_terrain_with_an_arrow_to_it(laid):
    cards = {
        "shore": terrain("010", east="012"),
        "dune": terrain("012", west="010", north="011"),
        "gulf": card("obstacle", "011", arrows={"west": "010", "south": "012"}, actions={"climb": does("lift gulf")}),
    }
    curse = {"start": "010", "route": ["gulf.climb"], "setup": [f"take {number}" for number in laid]}
    one_way = scenario(cards=cards, curses={"gulf": curse}, deck={"common": {"*": 20}})
    assert referee(Cell(one_way, 1, "normal", "steady", interpreted=True), 0, [0])["won"] == 1


def test_a_first_time_party_does_not_move_to_where_it_stands():
    assert referee(Cell(*seeded_nonsense(232), "first-time"), 0, range(40))["games"] == 40


def test_the_planner_does_not_travel_on_with_a_player_who_is_forbidden_to():
    game = nonsense(seed=12093, players=4, mode="immortal", rules={"save_interval": 5, "strain": -50})
    assert referee(Cell(*game, "planner"), 0, range(2))["games"] == 2


def small_cells(agent):
    isle = load(GOLDEN / "isle.toml", overrides=["agents.planner.rollouts=4"])
    return [Cell(isle, 2, "easy", agent), Cell(*seeded_nonsense(shipped_agents().index(agent)), agent)]


@pytest.mark.parametrize("agent", shipped_agents())
def test_compiled_and_interpreted_games_are_the_same(agent):
    cells = small_cells(agent)
    if not cells[0].weights.rollouts:  # on a whole curse, looking ahead is too much for the interpreter
        cells.append(list(shipped_cells())[5 * shipped_agents().index(agent) % 42](agent))
    for cell in cells:
        twin = Cell(cell.scenario, cell.players, cell.mode, agent, interpreted=True)
        logs = [own.log(1, 0, with_choices=True) for own in (cell, twin)]
        assert np.array_equal(*logs), (cell.scenario.name, cell.mode)


def test_no_agent_s_game_depends_on_the_threads_or_on_the_games_before_it(tmp_path, monkeypatch):
    changes = ["agents.planner.rollouts=4", "rules.action_cap=120", whole_route("voracious-goddess")]
    scenario = load("voracious-goddess", overrides=changes)
    games = []
    for threads, block in [(1, 6), (2, 1)]:
        monkeypatch.setattr("sim7c.runner.session.Pool", partial(Pool, block=block))
        out = tmp_path / f"{threads}.parquet"
        games.append(run(scenario, players=2, agent=shipped_agents(), games=6, threads=threads, out=out).games)
    pd.testing.assert_frame_equal(*games)
    assert len(games[0]) == 6 * len(shipped_agents())


def plant(monkeypatch, name, fault):
    """Put `fault(original, *arguments)` in the place of a function of the interpreted kernel, wherever it is used."""
    modules = [module for path, module in sys.modules.items() if path.startswith(("sim7c.kernel.", "sim7c.engine."))]
    original = next(vars(module)[name] for module in modules if name in vars(module))
    for module in modules:
        if vars(module).get(name) is original:
            monkeypatch.setattr(module, name, lambda *arguments: fault(original, *arguments))


def never(original, *arguments):
    return 0


def always(original, *arguments):
    return True


def one_more(original, *arguments):
    return original(*arguments) + 1


def overlook_a_curse_card(original, game, count):
    original(game, count)
    return False


FAULTS = {
    "halves always chain": ("count_pairs", lambda original, *counts: original(*counts[:3], False) + (counts[2] > 0)),
    "a Curse card from the pile is harmless": ("reveal", overlook_a_curse_card),
    "a card too few is drawn": ("reveal", lambda original, game, count: original(game, count - (count > 3))),
    "a drawn card stays in the deck too": ("take_out", never),
    "recovery returns a card more": ("recovery", one_more),
    "any number may be drawn": ("may_draw", lambda original, game, count: count < 4),
    "another's own card is kept": ("may_hold", always),
    "the Skill limit is one higher": ("skill_limit", one_more),
    "joining adds too much": ("added_durability", one_more),
    "items grow without limit": ("may_join", always),
    "worn items stay": ("discard_worn_items", never),
    "the Past never returns": ("return_past", never),
    "a spent action is open": ("is_spent", never),
    "no fog is laid": ("spread_fog", never),
    "mandatory actions are skipped": ("queue", never),
    "a predator can be avoided": ("may_face", always),
    "saving is always allowed": ("may_save", always),
    "the table is never full": ("is_table_full", never),
    "nobody is eliminated": ("eliminate", never),
    "conditions always hold": ("holds", always),
    "any option can be paid for": ("is_affordable", always),
    "nothing is triggered": ("push_triggers", never),
    "nothing is forbidden": ("forbidden_seats", never),
    "no effect supplies a resource": ("supplied_at", never),
    "every item wears": ("is_spared", never),
    "an effect reaches every area": ("covers", always),
}


@pytest.fixture(scope="module")
def trials():
    return [Cell(*seeded_nonsense(seed), "random", interpreted=True) for seed in range(30)]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_caught(monkeypatch, trials, fault):
    plant(monkeypatch, *FAULTS[fault])
    for cell in trials:
        try:
            referee(cell, 0, range(2))
        except Foul:
            monkeypatch.undo()
            assert referee(Cell(cell.scenario, cell.players, cell.mode, "random"), 0, range(2))["games"] == 2
            return
    pytest.fail("the referee saw nothing wrong")

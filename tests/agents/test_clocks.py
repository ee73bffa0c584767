"""The agents treat a clock as a resource: they spend its ticks where that pays, and keep enough to finish."""

from functools import cache
from itertools import pairwise

import pytest

import sim7c
from sim7c.engine.games import Cell, Outcome
from sim7c.runner.cells import CellSpec
from sim7c.runner.way_choice import choice_for
from sim7c.tables.ways import Way
from tests.agents.test_effects import cell
from tests.kernel.rules.cards import card, does
from tests.support.command import CASES
from tests.support.curses import break_even, generated_curse
from tests.support.playing import stalled_games, won_games

DEADLINE = "after each action: if tide >= 6: doom own"
STEPS = does("count steps", "count tide", "if steps >= 4: lift own")  # four successes, and so four ticks


def with_clock(agent, actions, *effects, setup=(), **more):
    clock = card("quest", "020", *effects)
    return cell(agent, actions, {"clock": clock}, setup=["take 020", *setup], **more)


def taken(game, action, games=1):
    counts = game.play(0, 0, games).statistics["actions"]["taken"]
    return counts[[name.id for name in game.names.actions].index(action)]


@cache
def timer(name="timer"):
    return sim7c.load(CASES / "ways" / f"{name}.toml")


def win_rates(scenario, way=None, head_start=0, counter="", games=1000):
    rates = {}
    for agent in ("novice", "steady", "expert", "reckless", "cautious"):
        rows = Cell(scenario, 1, "normal", agent, way).play(1, 0, games, head_start, strained_counter=counter).rows
        assert not stalled_games(rows).any()
        rates[agent] = won_games(rows).mean()
    return rates


def assert_skill_pays(rates):
    assert all(rates[lower] <= rates[higher] + 0.03 for lower, higher in pairwise(["novice", "steady", "expert"]))
    assert max(rates["reckless"], rates["cautious"]) <= rates["steady"] + 0.03


@pytest.mark.parametrize(("deadline", "rests"), [(6, 0), (60, 1)])
@pytest.mark.parametrize(
    ("success", "trigger"), [(["count tide 3"], []), ([], ["after each rest: count tide 3"])], ids=["own", "triggered"]
)
def test_a_rest_is_taken_only_if_there_is_time_for_it(success, trigger, deadline, rests):
    actions = {"goal": STEPS, "rest": does("recover 9", *success) | {"type": "rest", "once": True}}
    game = with_clock("expert", actions, DEADLINE.replace("6", str(deadline)), *trigger, setup=["discard 9"])
    assert taken(game, "shore.rest") == rests
    assert won_games(game.play(0, 0, 1).rows).all()


@pytest.mark.parametrize(("deadline", "recovered"), [(6, 0), (60, 9)])
def test_an_option_is_taken_only_if_there_is_time_for_it(deadline, recovered):
    actions = {"goal": STEPS, "pray": does("may recover 9; count tide 3") | {"once": True}}
    effect = DEADLINE.replace("6", str(deadline))
    game = with_clock("expert", actions, effect, setup=["discard 9"], route=["shore.pray", "shore.goal"])
    assert game.play(0, 0, 1).statistics["actions"]["recovered"].sum() == recovered


@pytest.mark.parametrize(("start", "times"), [(0, 0), (4, 1)])
def test_a_clock_is_turned_back_only_when_time_is_short(start, times):
    actions = {"goal": STEPS, "bail": does("spend tide 4") | {"cost": 3}}
    game = with_clock("expert", actions, DEADLINE, setup=[f"count tide {start}"])
    assert taken(game, "shore.bail") == times
    assert won_games(game.play(0, 0, 1).rows).all()


def test_a_goal_that_requires_a_low_counter_is_a_deadline():
    goal = does("lift own") | {"requires": ["tide < 3"]}
    actions = {"goal": goal, "rest": does("recover 9", "count tide 3") | {"once": True}}
    assert won_games(cell("expert", actions, setup=["discard 9"]).play(0, 0, 1).rows).all()


@pytest.mark.parametrize(("penalty", "rests"), [(1, 1), (7, 0)])
def test_a_penalty_is_accepted_only_if_it_costs_less_than_it_gains(penalty, rests):
    goal = does("count steps", "if steps >= 4: lift own") | {"type": "climb"}
    actions = {"goal": goal, "rest": does("recover 9", "count tide 3") | {"type": "rest", "once": True}}
    game = with_clock("expert", actions, f"if tide >= 3: climb: +{penalty} cards", setup=["discard 9"])
    assert taken(game, "shore.rest") == rests


@pytest.mark.parametrize(("steps", "rests"), [(2, 1), (5, 0)])
def test_a_tick_costs_what_a_harm_per_tick_will_take_on_the_rest_of_the_way(steps, rests):
    """The rest recovers 9 cards, and then each step discards 3."""
    goal = does("count steps", f"if steps >= {steps}: lift own") | {"type": "climb"}
    actions = {"goal": goal, "rest": does("recover 9", "count tide 3") | {"type": "rest", "once": True}}
    game = with_clock("expert", actions, "after each climb: discard 1 per tide", setup=["discard 9"])
    assert (game.clock_names, taken(game, "shore.rest")) == (["tide"], rests)


def test_more_cards_are_drawn_when_a_retry_would_be_too_late():
    def failures(deadline):
        goal = does("lift own") | {"cost": 1, "need": 1}
        effects = ["after each action: count tide", f"after each action: if tide >= {deadline}: doom own"]
        game = with_clock("expert", {"goal": goal}, *effects, deck={"*": 20, "-": 19})
        return game.play(0, 0, 400).statistics["actions"]["failed"].sum()

    assert 3 * failures(2) < failures(90)


@pytest.mark.parametrize(("discarded", "rests"), [(4, 0), (29, 1)])
def test_a_party_short_of_cards_spends_time_that_a_party_with_a_full_deck_keeps_in_reserve(discarded, rests):
    """Sixteen steps leave two ticks to spare, and the rest takes one of them."""
    actions = {
        "goal": does("count steps", "count tide", "if steps >= 16: lift own"),
        "rest": does("recover 3", "count tide", once=True),
    }
    game = with_clock("expert", actions, DEADLINE.replace("6", "19"), setup=[f"discard {discarded}"])
    assert won_games(game.play(0, 0, 1).rows).all()
    assert taken(game, "shore.rest") == rests


def test_steady_wins_the_timer_at_least_as_often_as_by_the_mill_and_skill_pays():
    choice = choice_for(CellSpec(timer(), 1, "normal", "steady"))
    rates = win_rates(timer(), choice.way)
    mill, chosen = Cell(timer("timer-mill"), 1, "normal", "steady"), Cell(timer(), 1, "normal", "steady", choice.way)
    assert rates["steady"] >= max(0.93, won_games(mill.play(1, 0, 1000).rows).mean() - 0.02)
    # Both ways win nearly every game, so they are told apart under an earlier deadline.
    pressed = [won_games(cell.play(1, 0, 400, choice.strain, None, "tide").rows).mean() for cell in (chosen, mill)]
    assert pressed[0] > pressed[1]
    assert choice.counter == "tide"
    assert_skill_pays(rates)
    assert_skill_pays(win_rates(timer(), choice.way, choice.strain, "tide"))


@pytest.mark.parametrize("number", [0, 2, 4, 6])
def test_skill_pays_at_break_even_on_generated_clocks(number):
    scenario = generated_curse(number, clock=True, loops=number % 4 == 0, prizes=True)
    steady = Cell(scenario, 1, "normal", "steady")
    counter = steady.clock_names[0]
    assert_skill_pays(win_rates(scenario, None, break_even(steady, 60, counter), counter, games=1500))


def test_with_two_ticks_left_and_a_full_deck_the_party_goes_for_the_ending():
    """The hall is one step away, and a hunting ground is as near."""
    position = {
        "players": [{"items": ["fish"]}],
        "done": 3,
        "pile": 8,
        "at": "941",
        "terrains": ["920", "940", "944", "941"],
        "counters": {"tide": 44},
    }
    game = Cell(timer("timer-mill").starting_from(position), 1, "normal", "steady")
    assert won_games(game.play(0, 0, 100).rows).mean() > 0.8
    assert taken(game, "congers.fish", 100) == 0


def test_less_time_never_wins_more_on_a_way_with_side_trips():
    """A party that has no time left to hunt must not walk to the hunting grounds either."""
    route = "903 pilot-house.read-almanac 904 tunnel.crawl crossroads-shrine.take-heart 921 912 kings-hall.return-heart"
    game = Cell(timer(), 1, "normal", "steady", Way((tuple(route.split()),)))
    rates = [won_games(game.play(0, 0, 200, ticks, strained_counter="tide").rows).mean() for ticks in range(12, 32, 3)]
    assert all(later <= min(rates[: index + 1]) + 0.1 for index, later in enumerate(rates[1:]))


def test_a_first_time_party_is_seldom_doomed_once_it_knows_the_clock():
    rows = Cell(timer("timer-mill"), 1, "normal", "first-time").play(0, 0, 400).rows
    assert (rows["outcome"] == Outcome.LOST_DOOM).mean() < 0.3


def test_a_counter_that_moves_by_nothing_is_no_clock():
    effects = ["after each action: count air 0", "after each action: if air <= 0: discard 1"]
    assert with_clock("expert", {"goal": does("lift own")}, *effects).clock_names == []

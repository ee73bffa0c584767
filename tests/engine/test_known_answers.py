"""Whole games win as often as enumeration says, and a game depends on its seed and number alone."""

from collections import defaultdict

import numpy as np
import pytest

from sim7c.compiler.jit import interpreted
from sim7c.content.loading import load
from sim7c.engine.games import Cell, Outcome
from tests.support.command import CASES
from tests.support.enumeration import draws, picks, successes
from tests.support.scenarios import scenario

pytestmark = pytest.mark.skipif(interpreted(), reason="too many games for the interpreter")
AGENTS = pytest.mark.parametrize("agent", ["steady", "random"])
GAMES = 60_000


def assert_wins(cell, rate):
    outcomes = cell.play(7, 0, GAMES).rows["outcome"]
    assert set(outcomes) <= {Outcome.WON, Outcome.LOST_DRAW, Outcome.LOST_DISCARD}
    assert (outcomes == Outcome.WON).mean() == pytest.approx(rate, abs=4 * (rate * (1 - rate) / GAMES) ** 0.5)


@AGENTS
@pytest.mark.parametrize(
    ("case", "players", "mode", "halves", "rate"),
    [
        ("endurance", 1, "normal", "chain", 0.113932),
        ("endurance", 2, "normal", "chain", 0.247257),
        ("endurance", 3, "normal", "chain", 0.460426),
        ("endurance", 4, "normal", "chain", 0.766657),
        ("endurance", 1, "hardcore", "chain", 0.062500),
        ("endurance", 4, "hardcore", "chain", 0.493123),
        ("ledge", 1, "normal", "chain", 0.366893),
        ("ledge", 2, "normal", "chain", 0.477639),
        ("ledge", 4, "normal", "chain", 0.662402),
        ("ledge", 4, "normal", "single", 0.386576),
        ("ledge", 1, "easy", "chain", 0.891135),
        ("ledge", 1, "prodigy", "chain", 0.991959),
    ],
)
def test_the_cases_give_their_exact_rates(case, players, mode, halves, rate, agent):
    assert_wins(Cell(load(CASES / f"{case}.toml", overrides=[f"rules.halves={halves}"]), players, mode, agent), rate)


def exact_rate(deck, *, draw, need, goal, recover, penalty, halves="chain", sevens=0, lives=0, hardcore=False):
    """The chance of `goal` successes at one locked action, which recovers on a success and discards on a failure."""
    whole = tuple(sorted(deck))

    def drawn(count, deck, pile, done, lives):
        """(chance, the hand or None after a revival, the game afterwards)."""
        for chance, hand, rest, discards in draws(deck, pile, count):
            if hand is not None:
                yield chance, hand, (rest, discards, done, lives)
            elif lives:
                yield chance, None, (whole, (), done, lives - 1)

    def onward(game):
        for chance, hand, (deck, pile, done, lives) in drawn(draw, *game):
            if hand is None:
                yield chance, (deck, pile, done, lives)
            elif successes(hand, sevens, halves) >= need:
                for then, back, rest in picks(pile, recover and max(1, recover - hardcore)):
                    yield chance * then, (deck + back, rest, done + 1, lives)
            else:
                yield from ((chance * then, after) for then, _, after in drawn(penalty, deck, pile, done, lives))

    won, known = 0.0, {}
    games = [(float(chance), game) for chance, _, game in drawn(5 * hardcore, whole, (), 0, lives)]
    while sum(weight for weight, _ in games) > 1e-9:
        merged = defaultdict(float)
        for weight, (deck, pile, done, lives) in games:
            if done == goal:
                won += weight
            else:
                merged[tuple(sorted(deck)), tuple(sorted(pile)), done, lives] += weight
        known |= {game: [(float(chance), after) for chance, after in onward(game)] for game in merged.keys() - known}
        games = [(weight * chance, after) for game, weight in merged.items() for chance, after in known[game]]
    return won


@AGENTS
@pytest.mark.parametrize(
    ("faces", "mode", "terms"),
    [
        ("* * L R R LR -", "normal", {"draw": 2, "need": 1, "goal": 4, "recover": 1, "penalty": 2}),
        (
            "L R LR LR * curse",
            "normal",
            {"draw": 3, "need": 2, "goal": 3, "recover": 3, "penalty": 0, "halves": "single"},
        ),
        (
            "7 7 7 * - - curse",
            "easy",
            {"draw": 2, "need": 3, "goal": 3, "recover": 2, "penalty": 1, "sevens": 2, "lives": 1},
        ),
        (
            "* * * * * - - -",
            "hardcore",
            {"draw": 2, "need": 1, "goal": 5, "recover": 2, "penalty": 1, "hardcore": True},
        ),
    ],
)
def test_other_games_without_decisions_agree_with_enumeration(faces, mode, terms, agent):
    deck = faces.split()
    climb = {
        "cost": terms["draw"],
        "need": terms["need"],
        "locked": True,
        "success": ["count up", f"if up >= {terms['goal']}: lift ledge", f"recover {terms['recover']}"],
        "failure": [f"discard {terms['penalty']}"],
    }
    luck = ["climb: seven = star"] * terms.get("sevens", 0)
    made = scenario(
        cards={"shore": {"kind": "terrain", "number": "010", "effects": luck, "actions": {"climb": climb}}},
        curses={"ledge": {"start": "010", "route": ["shore.climb"]}},
        deck={"common": {face: deck.count(face) for face in deck}},
        rules={"skill_hand": 0, "saving": False, "halves": terms.get("halves", "chain")},
    )
    rate = exact_rate([*deck, "curse"], **terms)
    assert 0.03 < rate < 0.97
    assert_wins(Cell(made, 1, mode, agent), rate)


def test_no_agent_beats_the_best_possible_play():
    best, best_fixed_draw = 0.520089, 0.3895
    outcomes = Cell(load(CASES / "gamble.toml"), 1, "normal", "steady").play(7, 0, GAMES).rows["outcome"]
    assert best_fixed_draw / 2 < (outcomes == Outcome.WON).mean() < best + 4 * (0.25 / GAMES) ** 0.5


@AGENTS
@pytest.mark.parametrize(
    ("curse", "players", "mode"),
    [
        ("voracious-goddess", 1, "normal"),
        ("prison-of-clouds+bloody-hunt", 3, "easy+traitor"),
        ("veins-of-the-earth", 2, "normal"),
    ],
)
def test_a_game_is_the_same_alone_or_in_a_batch(curse, players, mode, agent):
    cell, other = (Cell(load(curse), players, mode, agent) for _ in range(2))
    batch = cell.play(5, 100, 200)
    alone = [other.play(5, game, 1) for game in reversed(range(100, 300))][::-1]
    assert np.array_equal(np.concatenate([block.rows for block in alone]), batch.rows)
    assert (sum(block.statistics["actions"]["drawn"] for block in alone) == batch.statistics["actions"]["drawn"]).all()
    fresh = Cell(load(curse), players, mode, agent)
    assert np.array_equal(cell.log(5, 150, with_choices=True), fresh.log(5, 150, with_choices=True))
    assert not np.array_equal(cell.play(6, 100, 200).rows, batch.rows)

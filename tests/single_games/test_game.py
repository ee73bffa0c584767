"""The step-by-step game: it is the game of a run, it shows nothing hidden, and it takes only legal choices."""

import copy
import dataclasses
import pickle
import random
import re
from functools import cache

import pytest

import sim7c
from sim7c.engine import views
from sim7c.kernel.state import GameStep
from tests.support.command import CASES, ROOT
from tests.support.pages import follow
from tests.support.playing import whole_route

shipped = cache(sim7c.load)


def play(game, policy, actions=10**6):
    while not game.over and game.actions < actions:
        game.apply(policy(game))
    return game


def suggested(game):
    return game.suggestion


def test_the_page_works_and_names_every_field_and_decision(tmp_path):
    left = follow("docs/api.md", tmp_path)["python"]
    assert len(left["outcomes"]) == 2 and all(re.match("won|lost", outcome) for outcome in left["outcomes"])
    assert left["game"].events != sim7c.replay(shipped("voracious-goddess"), 1, seed=1).events

    records = [sim7c.Choice, sim7c.Observation, views.ActionView, views.PlayerView, views.ItemView]
    names = [field.name for record in records for field in dataclasses.fields(record)] + dir(sim7c.Game)
    names += [step.name.lower() for step in GameStep if step >= GameStep.ACTION]
    page = (ROOT / "docs/api.md").read_text(encoding="utf-8").partition("\n## Policies")[2]
    assert {name for name in names if name[0] != "_"} <= set(re.findall(r"`\.?(\w+)", page))


@pytest.mark.parametrize(
    ("curse", "players", "mode", "agent"),
    [
        ("prison-of-clouds", 1, "easy", "steady"),
        ("veins-of-the-earth", 4, "traitor", "steady"),
        ("dark-chest", 2, "hardcore", "random"),
    ],
)
def test_taking_every_suggestion_gives_the_game_of_the_run(curse, players, mode, agent):
    options = {"players": players, "mode": mode, "agent": agent, "seed": 4}
    game = play(sim7c.Game(shipped(curse), **options), suggested, actions=20)
    game.reset(9)
    replayed = sim7c.replay(shipped(curse), 9, **options)
    assert (play(game, suggested).events, game.outcome) == (replayed.events, replayed.outcome)


def test_always_drawing_four_wins_as_often_as_enumeration_says():
    def draw_four(game):
        return next((choice for choice in game.choices if choice.draw == 4), game.choices[0])

    game, wins = sim7c.Game(CASES / "gamble.toml"), 0
    for number in range(600):
        game.reset(number)
        wins += play(game, draw_four).outcome == "won"
    assert wins / 600 == pytest.approx(0.3895, abs=0.06)


def test_every_choice_can_be_described_and_the_agent_stays_legal_when_overruled():
    changes = ["rules.table_size=5", "modes.traitor.traitors=3", whole_route("voracious-goddess")]
    game = sim7c.Game("voracious-goddess", players=3, mode="immortal+traitor", overrides=changes)
    chance, decisions = random.Random(1), set()

    def fickle(game):
        choices = game.choices
        assert game.suggestion in choices and all(choice.description for choice in choices)
        decisions.add(game.decision)
        return chance.choice(choices) if chance.random() < 0.2 else game.suggestion

    for number in range(3):
        game.reset(number)
        play(game, fickle, actions=200)
    assert decisions >= {
        "action",
        "target",
        "help",
        "consent",
        "use",
        "draw",
        "keep",
        "place",
        "limit",
        "clear",
        "face",
    }


def test_the_observation_follows_the_action():
    position = {"deck": "** L curse", "players": [{}]}
    game = sim7c.Game(CASES / "gamble.toml", position=position)
    (climb,) = game.choices
    assert (climb.action, climb.type, climb.cost, climb.need, game.observation.action) == (
        "shore.climb",
        "climb",
        1,
        2,
        None,
    )
    game.apply(climb)
    assert (game.decision, game.observation.action.successes) == ("draw", None)
    game.apply(next(choice for choice in game.choices if choice.draw == 3))
    seen = game.observation
    assert (sorted(seen.revealed), seen.action.successes, seen.deck) == (["**", "L", "curse"], 2, {})
    game.apply(game.suggestion)
    assert (game.observation.counters, game.observation.done) == ({"foothold": 1}, ("shore.climb",))


def test_the_observation_and_the_choices_do_not_change_with_what_is_hidden():
    game = sim7c.Game(shipped("bloody-hunt"), players=3, mode="immortal+traitor")
    state, chance = game._stepper.game, random.Random(0)

    def turn_fates_round(seats):
        for seat in seats:
            state.players[seat].traitor ^= True

    def peek(game):
        before, others = (game.observation, game.choices), {0, 1, 2} - {game.observation.player - 1}
        deck, stock = state.deck.cards[: state.deck.count], state.stock[:]
        state.deck_key, state.stock_key, state.draw_key = (chance.getrandbits(63) for _ in range(3))
        state.deck.cards[: len(deck)], state.stock[:] = chance.sample(deck, len(deck)), stock[::-1]
        turn_fates_round(others)
        assert (game.observation, game.choices) == before
        turn_fates_round({0, 1, 2})
        assert game.observation != before[0]  # their own Fate card is seen
        turn_fates_round({0, 1, 2} - others)
        state.deck.cards[: len(deck)], state.stock[:] = deck, stock
        return game.suggestion

    assert play(game, peek, actions=40).actions == 40


def test_an_illegal_choice_is_refused_and_changes_nothing():
    game = sim7c.Game(CASES / "gamble.toml")
    stale = game.suggestion
    with pytest.raises(sim7c.InputError, match="between two actions"):
        game.apply(stale), game.position()
    before = game.observation, game.choices, game.events
    forged = dataclasses.replace(game.suggestion, draw=0)
    for wrong in (stale, forged, sim7c.Choice("draw 0 cards", "pick", draw=0), 3, "draw 3 cards", None):
        with pytest.raises(sim7c.InputError, match='decide "draw" with one of'):
            game.apply(wrong)
        assert (game.observation, game.choices, game.events) == before
    assert play(game, suggested).events == sim7c.replay(CASES / "gamble.toml", 0).events
    with pytest.raises(sim7c.InputError, match="the game is over"):
        game.apply(stale)
    assert (game.choices, game.decision) == ([], "over")


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_is_played_on_apart(copied):
    game = play(sim7c.Game(CASES / "gamble.toml"), lambda game: game.choices[0], actions=2)
    twin, before = copied(game), game.observation
    assert play(twin, suggested).over and game.observation == before
    assert play(game, suggested).events == twin.events

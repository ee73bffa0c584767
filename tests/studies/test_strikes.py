"""Each cause of `explain` names a game and an action, and the replay of that game shows the cause there."""

import pytest

import sim7c
from tests.support.scenarios import scenario

OPTIONS = {"agent": "novice", "seed": 3}


@pytest.fixture(scope="module")
def gauntlet():
    """A curse in which every harm has its own size, so that its events can be told from those of the others."""
    climb = {"cost": 3, "need": 2, "failure": ["discard 2", "take 101"]}
    climb["success"] = [
        "count holds",
        "if holds = 2: discard 5",
        "if holds = 3: take 050",
        "if holds >= 5: lift gauntlet",
    ]
    cards = {
        "cliff": {"kind": "terrain", "number": "010", "actions": {"climb": climb}},
        "slide": {"kind": "temporary", "number": "050", "on_reveal": ["discard 7"]},
        "sore": {
            "kind": "state",
            "number": "101",
            "effects": ["climb: +3 cards", "after each successful action: if holds >= 4: discard 3"],
        },
    }
    deck = {"common": {"*": 18, "**": 6, "L": 8, "R": 8, "curse": 4}}
    curses = {"gauntlet": {"start": "010", "route": ["cliff.climb"]}}
    return scenario(rules={"skill_hand": 0}, deck=deck, cards=cards, curses=curses)


def events_of_action(replay, number):
    starts = [0, *(place for place, event in enumerate(replay.events) if event["event"] == "begin"), None]
    return replay.events[starts[number] : starts[number + 1]]


def test_each_kind_of_cause_strikes_in_the_action_that_is_named(gauntlet):
    expected = {
        "cards.cliff.actions.climb": {"event": "begin", "action": "cliff.climb"},
        "cards.cliff.actions.climb.failure.1": {"effect": "discard", "amount": 2},
        "cards.cliff.actions.climb.failure.2": {"effect": "take", "number": "101"},
        "cards.cliff.actions.climb.success.2": {"effect": "discard", "amount": 5},
        "cards.cliff.actions.climb.success.3": {"effect": "take", "number": "050"},
        "cards.slide.on_reveal.1": {"effect": "discard", "amount": 7},
        "cards.sore.effects.1": {"event": "use", "effect": "climb: +3 cards"},
        "cards.sore.effects.2": {"effect": "discard", "amount": 3},
    }
    causes = sim7c.explain(gauntlet, games=400, **OPTIONS).to_dict()["causes"]
    assert {cause["path"] for cause in causes} == expected.keys()
    for cause in causes:
        replay = sim7c.replay(gauntlet, cause["game"], **OPTIONS)
        events = events_of_action(replay, cause["action"])
        assert any(expected[cause["path"]].items() <= event.items() for event in events), cause["path"]
        assert replay.outcome.startswith("lost")

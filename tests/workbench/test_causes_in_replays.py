"""For every built-in curse, each leading cause leads to a moment of a replay in which that very cause strikes."""

import re

import pytest

import sim7c
from sim7c.content.readers.sources import shipped_curses
from sim7c.workbench.finding import game_with_cause
from tests.studies.test_strikes import events_of_action

PARTY = {"players": 2, "agent": "steady+first-time"}


def strikes(cause, events):
    """Whether the events of one action show both the owner of a cause and what it does."""
    path, text = cause["path"], cause["text"]
    taken = [event["path"] for event in events if event["event"] == "begin"]
    if cause["kind"] == "action":
        return taken == [path]
    _, owner, place, *_ = path.split(".")
    if cause["kind"] == "lasting effect":
        return any(
            event.get("effect") == text and event.get("card", owner) == owner and event["event"] in ("use", "trigger")
            for event in events
        )
    if place == "on_reveal":
        is_there = any(event["event"] == "card" and event["card"] == owner for event in events)
    elif place == "setup":
        is_there = not taken
    else:
        action, outcome, _ = path.rsplit(".", 2)
        results = [event["success"] for event in events if event["event"] == "result"]
        is_there = taken == [action] and results == [outcome == "success"]
    verbs, numbers = re.findall("[a-z]+", text), re.findall(r"\d+", text)
    return is_there and any(
        event["effect"].split()[0] in verbs
        and (not numbers or str(event.get("number", event.get("amount"))) in numbers)
        for event in events
        if event["event"] == "effect"
    )


@pytest.mark.parametrize("curse", shipped_curses())
def test_each_leading_cause_strikes_in_the_action_that_the_page_opens(curse):
    causes = sim7c.explain(curse, games=150, **PARTY).to_dict()["causes"][:3]
    assert len(causes) == 3
    for cause in causes:
        found = game_with_cause(cause)
        replay = sim7c.replay(curse, found.game, **PARTY)
        assert strikes(cause, events_of_action(replay, found.step)), cause

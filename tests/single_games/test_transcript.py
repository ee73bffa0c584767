"""The transcript of a replay, read back and held against the rules and the events."""

import re

import pytest

from sim7c import load, replay
from sim7c.content.readers.sources import shipped_curses
from sim7c.kernel.log import LogEvent
from sim7c.single_games.transcript import Transcript
from tests.support.command import CASES, ROOT, ledge_with, sim7c
from tests.support.playing import whole_route


def test_a_game_with_no_decisions_reads_as_the_rules_say():
    """Solo endurance draws 3 of 45 cards an action, so the 16th draws from the pile; the 21st wins."""
    games = [replay(CASES / "endurance.toml", game) for game in range(12)]
    for game in games:
        text = game.transcript
        draws = re.findall(r"draws( from the discard pile)?: (.*)", text)
        assert [bool(source) for source, _ in draws] == [action >= 15 for action in range(game.actions)]
        assert " ".join(faces for _, faces in draws[:15]).split().count("curse") == 5
        assert "  15. Player 1 at shore (010): climb, locked 3/0" in text
        assert "deck 0, discard pile 45" in text
        assert text.splitlines()[-1].startswith("Lost" if "curse" in draws[-1][1] else "Won")
    assert any(game.outcome == "lost_draw" for game in games)


@pytest.mark.parametrize("curse", shipped_curses())
def test_every_action_of_a_wild_game_is_told(curse):
    scenario = load(curse, overrides=["rules.action_cap=150", whole_route(curse)])
    for agent, mode in (("random", "immortal+traitor"), ("steady", "easy")):
        game = replay(scenario, 1, players=3, mode=mode, agent=agent)
        text = game.transcript
        assert re.findall(r"^ *(\d+)\. ", text, re.MULTILINE) == [str(n + 1) for n in range(game.actions)]
        assert text.count("REVIVAL") == sum(event["event"] == "revival" for event in game.events)
        assert "None" not in text
        assert "no forecast" in text
    assert list(game.plot().axes[0].lines[0].get_ydata()) == list(game.summary["deck"])


def test_a_stacked_item_is_named_by_all_of_its_cards():
    stacked = [
        {"event": "card", "uid": uid, "name": name, "kind": "item", "to": "item", "player": player, "die": 1}
        for uid, (name, player) in enumerate([("Meat", 1), ("Stick", 1), ("Rope", 2)])
    ]
    uses = [{"event": "use", "name": name, "player": player, "die": 1} for name, player in [("Meat", 1), ("Rope", 2)]]
    lines = [line.strip() for line in Transcript([*stacked, *uses]).lines]
    assert lines[-2:] == ["Player 1 uses the item Meat + Stick", "Player 2 uses Rope"]


def test_a_name_is_printed_as_it_is(tmp_path):
    assert "at [bold]$x^$ (010)" in sim7c("replay", ledge_with(tmp_path, "cards.shore.name = '[bold]$x^$'")).out


def test_every_event_is_documented():
    page = (ROOT / "docs/results.md").read_text(encoding="utf-8")
    assert [event.name for event in LogEvent if f"`{event.name.lower()}`" not in page] == []

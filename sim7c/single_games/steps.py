"""A game's events as the state of the table after each action."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from sim7c.single_games.transcript import Event, Transcript

Step = dict[str, Any]


def steps_of(events: Sequence[Event]) -> list[Step]:
    """Return a step for the set-up, numbered 0, and one for each action. docs/results.md lists their keys."""
    table, lines = _Table(), Transcript(events).lines_by_action
    steps = []
    for number, own in enumerate(_by_action(events)):
        for event in own:
            table.follow(event)
        begun = own[0] if number else {}
        results = [event["success"] for event in own if event["event"] == "result"]
        about = {"path": begun.get("path"), "success": results[-1] if results else None, "lines": lines[number]}
        named = list(dict.fromkeys(event["card"] for event in own if "card" in event))
        steps.append({"number": number, **about, "cards": named, **table.state()})
    return steps


def _by_action(events: Sequence[Event]) -> Iterator[list[Event]]:
    own: list[Event] = []
    for event in events:
        if event["event"] == "begin":
            yield own
            own = []
        own.append(event)
    yield own


class _Table:
    """Where each card and character is."""

    def __init__(self) -> None:
        self._cards: dict[int, Event] = {}  # the last move of each card in play, oldest first
        self._seats: dict[int, Event] = {}
        self._sites: dict[int, str | None] = {}
        self._dice: dict[tuple[int, int], int] = {}

    def follow(self, event: Event) -> None:
        kind = event["event"]
        if kind == "card":
            self._cards.pop(event["uid"], None)
            if event["to"] not in ("stock", "past", "banished", "away"):
                self._cards[event["uid"]] = event
        elif kind == "seat":
            self._seats[event["player"]] = event
        elif kind == "move":
            self._sites[event["player"]] = event["site"]
        elif kind == "durability":
            self._dice[event["player"], event["die"]] = event["durability"]

    def state(self) -> Step:
        zones: dict[str, list[Event]] = {}
        for card in self._cards.values():
            zones.setdefault(card["to"], []).append(card)
        faces = {zone: dict(Counter(card["face"] for card in zones.get(zone, ()))) for zone in ("deck", "pile")}
        board = [card["site"] for card in zones.get("board", ()) if card["kind"] in ("terrain", "obstacle")]
        players = [self._player(seat, zones) for seat in self._seats.values() if seat["present"]]
        satchel = [card["name"] for card in zones.get("satchel", ())]
        return {**faces, "board": board, "satchel": satchel, "players": players}

    def _player(self, seat: Event, zones: dict[str, list[Event]]) -> Step:
        player, stacks = seat["player"], dict[int, list[str]]()
        for card in zones.get("item", ()):
            if card["player"] == player:
                stacks.setdefault(card["die"], []).append(card["name"])
        held = [card for card in zones.get("hand", ()) if card["player"] == player and card["kind"] != "character"]
        return {
            "player": player,
            "name": seat["name"] or f"Player {player}",
            "site": self._sites.get(player),
            "hand": [card["name"] for card in held if card["kind"] != "state"],
            "states": [card["name"] for card in held if card["kind"] == "state"],
            "items": [{"cards": stacks[die], "durability": self._dice.get((player, die), 0)} for die in sorted(stacks)],
        }

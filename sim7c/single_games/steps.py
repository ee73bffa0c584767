"""Working out from a game's events where every card and character is after each action."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import Any

from sim7c.report import grouped
from sim7c.single_games.transcript import Event, Transcript, is_terrain


def steps_of(events: Sequence[Event]) -> list[dict[str, Any]]:
    """Return a snapshot of the game after the set-up (number 0) and after each action, given the game's events.

    Each snapshot is a dictionary, whose keys docs/results.md lists.
    """
    starts = [index for index, event in enumerate(events) if event["event"] == "begin"]
    transcript, seats, durabilities, steps = Transcript(), dict[int, Event](), dict[tuple[int, int], int](), []
    for number, (first, end) in enumerate(pairwise([0, *starts, len(events)])):
        lines, by_kind = transcript.add(events[first:end]), grouped(events[first:end], itemgetter("event"))
        seats |= {event["player"]: event for event in by_kind["seat"]}
        durabilities |= {(event["player"], event["die"]): event["durability"] for event in by_kind["durability"]}
        zones = grouped(transcript.cards.values(), itemgetter("to"))
        present = [seat for seat in seats.values() if seat["present"]]
        steps.append(
            {
                "number": number,
                "path": events[first].get("path") if number else None,
                "success": by_kind["result"][-1]["success"] if by_kind["result"] else None,
                "lines": [line.strip() for line in lines if line],
                "cards": list(dict.fromkeys(event["card"] for event in events[first:end] if "card" in event)),
                "deck": dict(Counter(card["face"] for card in zones["deck"])),
                "pile": dict(Counter(card["face"] for card in zones["pile"])),
                "board": [card["site"] for card in zones["board"] if is_terrain(card)],
                "satchel": [card["name"] for card in zones["satchel"]],
                "players": [_player(seat, transcript.sites, zones, durabilities) for seat in present],
            }
        )
    return steps


def _player(
    seat: Event, sites: Mapping[int, str], zones: Mapping[str, list[Event]], durabilities: Mapping[tuple[int, int], int]
) -> dict[str, Any]:
    """Describe where one player stands and what they hold. `zones` has the cards in each zone, such as `hand`."""
    player = seat["player"]
    items = grouped([card for card in zones["item"] if card["player"] == player], itemgetter("die"))
    held = [card for card in zones["hand"] if card["player"] == player and card["kind"] != "character"]
    return {
        "player": player,
        "name": seat["name"] or f"Player {player}",
        "site": sites.get(player),
        "hand": [card["name"] for card in held if card["kind"] != "state"],
        "states": [card["name"] for card in held if card["kind"] == "state"],
        "items": [
            {"cards": [card["name"] for card in items[die]], "durability": durabilities.get((player, die), 0)}
            for die in sorted(items)
        ],
    }

"""Reading a position file, which describes a game in progress between two actions. docs/content.md gives the format.

This module checks only the form of the file. The cards and places that it names depend on the player count and the
mode, so they are looked up later, in `tables/placements`.
"""

import os
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from sim7c import limits
from sim7c.content.language.faces import COPIES_OF_A_FACE
from sim7c.content.language.fields import StrictModel
from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.language.validation import validated
from sim7c.content.readers.documents import read_document, require_format
from sim7c.errors import InputError

_FACE = re.compile(r"[*★☆LR7]+|-|curse", re.IGNORECASE)
_FACE_OR_NUMBER = re.compile(rf"{_FACE.pattern}|\d+(-\d+)?", re.IGNORECASE)


def _name(value: Any) -> Any:
    """Tidy a name from the file. A bare integer is accepted as a card number, so 12 becomes "012"."""
    return f"{value:03d}" if type(value) is int else value.strip() if isinstance(value, str) else value


def _names(value: Any) -> Any:
    """Convert the short ways of writing a list into a list.

    The value may be a single name, names separated by commas, or faces and card numbers separated by spaces.
    """
    if type(value) is int:
        return [value]
    if not isinstance(value, str):
        return value
    parts = [COPIES_OF_A_FACE.sub(_expand_copies, part).split() for part in re.split("[,\n]", value)]
    return [name for words in parts for name in (words if _are_faces_or_numbers(words) else [" ".join(words)])]


def _expand_copies(copies: re.Match[str]) -> str:
    """Expand a match such as `3x*` to `* * *`. Text that only resembles that form is returned unchanged."""
    if not _FACE.fullmatch(copies[2]):
        return copies[0]
    if int(copies[1]) > limits.ACTION_CARDS:
        raise InputError(f"{copies[1]} cards are more than the limit of {limits.ACTION_CARDS}")
    return " ".join([copies[2]] * int(copies[1]))


def _are_faces_or_numbers(words: list[str]) -> bool:
    """Return whether every word is a face or a card number, so that spaces separate cards and not parts of a name."""
    return all(map(_FACE_OR_NUMBER.fullmatch, words))


def _count_or_names(value: Any) -> Any:
    """Read a group of cards, which may be given as a count of random cards or as a list of cards and faces."""
    if type(value) is int and 0 <= value <= limits.ACTION_CARDS:
        return value
    if isinstance(value, str) and re.fullmatch(r"0|[1-9]\d?", value.strip()):
        raise InputError("write a count without quotes, and a single card in [brackets]")
    if isinstance(value, str | list) and all(type(name) in (str, int) for name in _names(value)):
        if len(_names(value)) > limits.ACTION_CARDS:
            raise InputError(f"{len(_names(value)):,} cards are more than the limit of {limits.ACTION_CARDS}")
        return [_name(name) for name in _names(value)]
    raise InputError(f"must be a list of cards or faces, or a count up to {limits.ACTION_CARDS}, not {value!r:.40}")


def _goals(value: Any) -> Any:
    """Read a position's `done` key, which says which steps of the curse the party has already completed.

    The value is a number of steps, a list of steps, or a table that says how many times each step has been completed.
    """
    if isinstance(value, str | list) and all(isinstance(goal, str) for goal in _names(value)):
        return dict(Counter(_names(value)))
    counts = list(value.values()) if isinstance(value, dict) else [value]
    if not all(type(count) is int and 0 <= count <= limits.ACTION_CAP for count in counts):
        raise InputError(f'must be a count of goals, or a list such as ["wreck.dive"], not {value!r:.40}')
    return value


def _as_table(key: str) -> BeforeValidator:
    """Return a validator that accepts a bare value as shorthand for a table with just this key."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


def _players(value: Any) -> Any:
    """Read the `players` key, which may be a count, one player's table, or a list of such tables."""
    if isinstance(value, list | dict):
        return value if isinstance(value, list) else [value]
    if type(value) is int and 1 <= value <= limits.PLAYERS:
        return [{}] * value
    raise InputError(f"must be a count from 1 to {limits.PLAYERS} or a [[players]] table for each, not {value!r:.40}")


Name = Annotated[str, BeforeValidator(_name)]
Names = Annotated[list[Name], BeforeValidator(_names), Field(max_length=limits.CARDS + limits.ACTION_CARDS)]
Cards = Annotated[int | list[str], BeforeValidator(_count_or_names)]
Count = Annotated[int, Field(ge=0, le=limits.ACTION_CAP)]


class Item(StrictModel):
    """One item in a player's inventory: its stack of cards, top card first, and the durability that its die shows."""

    cards: Annotated[Names, Field(min_length=1)]
    durability: int | None = Field(default=None, ge=1, le=6)


class Event(StrictModel):
    """A permanent event card that is attached to a terrain in a saved position.

    `placed_by` names the action that brought the card into play. That action is barred while the card stays (rule T4).
    """

    card: Name
    placed_by: str = ""


class Pending(StrictModel):
    """A card that must be dealt with before any other action (rule T3), and the players who encountered it."""

    card: Name
    players: list[Annotated[int, Field(ge=1, le=limits.PLAYERS)]] = []


class Player(StrictModel):
    """One player in a position: their character, where they stand and what they hold."""

    character: Name = ""
    at: Name = ""
    hand: Cards = []
    states: Names = []
    items: Annotated[list[Annotated[Item, _as_table("cards")]], BeforeValidator(_names)] = Field(
        default=[], max_length=limits.ITEMS
    )
    fire: Name = ""
    traitor: bool | None = None
    status: Literal["playing", "away", "out"] = "playing"


class Position(StrictModel):
    """The contents of a position file. None means that a key was left out and is to be derived from the others."""

    format: Literal[1] = 1
    curses: Names = []
    mode: str = ""
    at: Name = ""
    terrains: Names = []
    replaced: dict[str, Name] = {}
    cleared: Names = []
    events: dict[str, Annotated[list[Annotated[Event, _as_table("card")]], BeforeValidator(_names)]] = {}
    weather: Name | None = None
    section: Literal["upstream", "downstream"] = "upstream"
    exploring: Name = ""
    pending: Annotated[list[Annotated[Pending, _as_table("card")]], BeforeValidator(_names)] = Field(
        default=[], max_length=32
    )
    deck: Cards | None = None
    pile: Cards | None = None
    pile_curses: int | None = Field(default=None, ge=0, le=limits.DECK)
    learned: Names = []
    satchel: Names | None = None
    past: Names = []
    banished: Names | None = None
    done: Annotated[int | dict[str, int], BeforeValidator(_goals)] = 0
    counters: dict[str, Annotated[int, Field(ge=0, le=1000 * limits.AMOUNT)]] | None = None
    lifted: Names = []
    eliminated: Names = []
    revivals: Count = 0
    actions: Count = 0
    last_save: Count = 0
    schedule_done: int | None = Field(default=None, ge=0, le=limits.SCHEDULE)
    players: Annotated[list[Player], BeforeValidator(_players)] = Field(default=[], max_length=limits.PLAYERS)

    def schedule_entries_done(self, content: Content) -> int:
        """Return how many entries of the scenario's schedule of players leaving and joining have already happened."""
        if self.schedule_done is not None:
            return min(self.schedule_done, len(content.schedule))
        return sum(entry.after < self.actions for entry in content.schedule.values())

    def joined(self, content: Content) -> int:
        """Return how many players have joined the game since it began, according to the scenario's schedule."""
        schedule = sorted(content.schedule.values(), key=lambda entry: entry.after)
        return sum(entry.event == "join" for entry in schedule[: self.schedule_entries_done(content)])


PositionLike = str | os.PathLike[str] | Mapping[str, Any]


def read_position(source: PositionLike) -> tuple[Position, str]:
    """Read a position from a file or a dictionary, and return it with its name for error messages."""
    if isinstance(source, Mapping):
        label, document = "position", {"format": FORMAT, **source}
    else:
        label = os.fspath(source)
        document = read_document(Path(source), label)
    require_format(document, label)
    _refuse_misplaced_keys(document, label)
    return validated(Position, document, lambda keys: label), label


def _refuse_misplaced_keys(document: dict[str, Any], label: str) -> None:
    """Raise InputError if a player's key is at the top level, or if a key of the whole party is in `[[players]]`."""
    common, personal = Position.model_fields.keys(), Player.model_fields.keys()
    if stray := sorted(document.keys() & (personal - common)):
        raise InputError(f'{label}: "{stray[0]}" belongs to a single player, so put it below a line [[players]]')
    players = document.get("players")
    for player in players if isinstance(players, list) else [players]:
        if isinstance(player, dict) and (stray := sorted(player.keys() & (common - personal))):
            raise InputError(f'{label}: "{stray[0]}" belongs to the whole party, so put it above the first [[players]]')

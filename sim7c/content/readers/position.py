"""A position file: where a party stands between two actions. docs/content.md explains it to players.

Here it is only read. What its names mean depends on the player count and mode, so tables/placements looks them up.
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
from sim7c.content.language.schema import FORMAT, Content, StrictModel
from sim7c.content.language.validation import validated
from sim7c.content.readers.documents import read_document, require_format
from sim7c.errors import InputError

_FACE = re.compile(r"[*★☆LR7]+|-|curse", re.IGNORECASE)
_FACE_OR_NUMBER = re.compile(rf"{_FACE.pattern}|\d+(-\d+)?", re.IGNORECASE)


def _name(value: Any) -> Any:
    """Accept a bare integer as a card number."""
    return f"{value:03d}" if type(value) is int else value.strip() if isinstance(value, str) else value


def _names(value: Any) -> Any:
    """Accept in place of a list one name, names separated by commas, or faces and numbers separated by spaces."""
    if type(value) is int:
        return [value]
    if not isinstance(value, str):
        return value
    parts = [COPIES_OF_A_FACE.sub(_repeated, part).split() for part in re.split("[,\n]", value)]
    return [name for words in parts for name in (words if _are_short(words) else [" ".join(words)])]


def _repeated(copies: re.Match[str]) -> str:
    if not _FACE.fullmatch(copies[2]):
        return copies[0]
    if int(copies[1]) > limits.ACTION_CARDS:
        raise InputError(f"{copies[1]} cards are more than the limit of {limits.ACTION_CARDS}")
    return " ".join([copies[2]] * int(copies[1]))


def _are_short(words: list[str]) -> bool:
    return all(map(_FACE_OR_NUMBER.fullmatch, words))


def _count_or_names(value: Any) -> Any:
    if type(value) is int and 0 <= value <= limits.ACTION_CARDS:
        return value
    if isinstance(value, str) and re.fullmatch(r"0|[1-9]\d?", value.strip()):
        raise InputError("write a count without quotes, and a single card in [brackets]")
    if isinstance(value, str | list) and all(type(one) in (str, int) for one in _names(value)):
        if len(_names(value)) > limits.ACTION_CARDS:
            raise InputError(f"{len(_names(value)):,} cards are more than the limit of {limits.ACTION_CARDS}")
        return [_name(one) for one in _names(value)]
    raise InputError(f"must be a list of cards or faces, or a count up to {limits.ACTION_CARDS}, not {value!r:.40}")


def _goals(value: Any) -> Any:
    if isinstance(value, str | list) and all(isinstance(goal, str) for goal in _names(value)):
        return dict(Counter(_names(value)))
    counts = list(value.values()) if isinstance(value, dict) else [value]
    if not all(type(count) is int and 0 <= count <= limits.ACTION_CAP for count in counts):
        raise InputError(f'must be a count of goals, or a list such as ["wreck.dive"], not {value!r:.40}')
    return value


def _as_table(key: str) -> BeforeValidator:
    """Accept a bare value in place of a table, as the value of the table's one required key."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


def _players(value: Any) -> Any:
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
    """A die and its cards, the top one first."""

    cards: Annotated[Names, Field(min_length=1)]
    durability: int | None = Field(default=None, ge=1, le=6)


class Event(StrictModel):
    """A permanent event, and the action that it bars while it lies there (T4)."""

    card: Name
    placed_by: str = ""


class Pending(StrictModel):
    """A card whose actions come before any other (T3), and who met it."""

    card: Name
    players: list[Annotated[int, Field(ge=1, le=limits.PLAYERS)]] = []


class Player(StrictModel):
    """One seat of a position: who plays it, where they stand and what they hold."""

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
    """The keys of a position file. None marks a key that is left out, whose default follows from the others."""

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
        """Return how many entries of the schedule have already happened."""
        if self.schedule_done is not None:
            return min(self.schedule_done, len(content.schedule))
        return sum(entry.after < self.actions for entry in content.schedule.values())

    def joined(self, content: Content) -> int:
        """Return how many of the players joined through the schedule."""
        schedule = sorted(content.schedule.values(), key=lambda entry: entry.after)
        return sum(entry.event == "join" for entry in schedule[: self.schedule_entries_done(content)])


PositionLike = str | os.PathLike[str] | Mapping[str, Any]


def read_position(source: PositionLike) -> tuple[Position, str]:
    """Return the position in a file or in a dictionary of the same keys, and how messages name it."""
    if isinstance(source, Mapping):
        label, document = "position", {"format": FORMAT, **source}
    else:
        label = os.fspath(source)
        document = read_document(Path(source), label)
    require_format(document, label)
    _refuse_misplaced_keys(document, label)
    return validated(Position, document, lambda keys: label), label


def _refuse_misplaced_keys(document: dict[str, Any], label: str) -> None:
    """Refuse a top-level key that was written below a [table], where TOML takes it as that table's."""
    common, personal = Position.model_fields.keys(), Player.model_fields.keys()
    if stray := sorted(document.keys() & (personal - common)):
        raise InputError(f'{label}: "{stray[0]}" is one player\'s, so put it below a line [[players]]')
    players = document.get("players")
    for player in players if isinstance(players, list) else [players]:
        if isinstance(player, dict) and (stray := sorted(player.keys() & (common - personal))):
            raise InputError(f'{label}: "{stray[0]}" is the whole party\'s, so put it above the first [[players]]')

"""The kinds of value that a key of a scenario file can hold, such as an ID, a card number or a list of effects.

Each is a type with its checks, which the models of `schema.py` use for their fields.
"""

import re
import unicodedata
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from sim7c import limits
from sim7c.content.language.effects import card_number, parse_effect, parse_effects
from sim7c.content.language.faces import parse_face
from sim7c.content.language.modifiers import parse_modifier
from sim7c.errors import InputError


def checked_by(parser: Callable[[Any], object]) -> AfterValidator:
    """Return a validator that checks a value with this parser and then keeps the value as it was written."""

    def check(value: Any) -> Any:
        parser(value)
        return value

    return AfterValidator(check)


def type_name(text: str) -> str:
    """Return the standard spelling of an action type: lower case, with spaces in place of `-` and `_`."""
    return text.lower().replace("-", " ").replace("_", " ")


def fold(name: str) -> str:
    """Return the form of an ID that ignores letter case, and whether words are joined by `-`, `_` or spaces."""
    return " ".join(type_name(unicodedata.normalize("NFKC", name).casefold()).split())


def _require_valid_id(name: str) -> None:
    """Raise InputError if a name cannot be used as an ID."""
    if not name.strip() or "." in name:
        raise InputError("an ID must not be empty or contain a dot")


def per_player(low: int, high: int) -> BeforeValidator:
    """Return a validator for one whole number in this range, or a list of four with one for each player count."""

    def check(value: Any) -> Any:
        if isinstance(value, list) and len(value) != 4:
            raise InputError("give one number, or four: one for each player count")
        for number in value if isinstance(value, list) else [value]:
            if type(number) is not int:
                raise InputError(
                    f"must be a whole number, not {str(number).lower() if type(number) is bool else repr(number):.60}"
                )
            if number < low:
                raise InputError(f"must be {low} or more, not {number!r:.60}")
            if number > high:
                raise InputError(f"{number!r:.60} is more than the limit of {high}")
        return value

    return BeforeValidator(check)


def for_players(value: int | list[int], players: int) -> int:
    """Return the value for this player count, from one number or a list of four. Five players use the fourth."""
    return value[min(players, 4) - 1] if isinstance(value, list) else value


def _as_text(value: Any) -> Any:
    """Return a whole number as text, since users may write a card number with or without quotes."""
    return str(value) if type(value) is int else value


def is_terrain_number(entry: str) -> bool:
    """Return whether an entry of a curse's `route` is written as a card number, such as `12` or `white 012`."""
    return re.fullmatch(r"\s*(white\s*)?[0-9]+\s*", entry, re.IGNORECASE) is not None


def _route_entry(entry: str) -> str:
    """Normalise one entry of a curse's `route`, which is either a terrain's number or an action such as `shore.climb`.

    A number gets its standard spelling, such as `012` for `12`. An action is returned unchanged.
    """
    return card_number(entry) if is_terrain_number(entry) else entry


Id = Annotated[str, checked_by(_require_valid_id)]
Text = Annotated[str, Field(max_length=200)]
Number = Annotated[str, BeforeValidator(_as_text), AfterValidator(card_number)]
ActionTypes = Annotated[list[Text], AfterValidator(lambda names: list(dict.fromkeys(map(type_name, names))))]
FaceText = Annotated[str, AfterValidator(lambda text: str(parse_face(text)))]
Faces = dict[FaceText, Annotated[int, Field(ge=0, le=limits.DECK)]]
Effects = Annotated[list[Annotated[str, checked_by(parse_effect)]], checked_by(parse_effects)]
Modifiers = Annotated[list[Annotated[str, checked_by(parse_modifier)]], Field(max_length=16)]
Direction = Literal["north", "east", "south", "west"]
Kind = Literal[
    "terrain", "obstacle", "permanent", "temporary", "item", "quest", "skill", "advanced",
    "bonus", "state", "experience", "weather", "companion", "curse",
]  # fmt: skip
Route = Annotated[
    list[Annotated[str, BeforeValidator(_as_text), AfterValidator(_route_entry)]],
    Field(max_length=limits.ROUTE_ENTRIES),
]


class StrictModel(BaseModel):
    """The base class for tables in users' files. It is immutable, and it refuses unknown keys and wrong types."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, defer_build=True)


class RouteEntries:
    """A base class for objects with a `route`, which is a list of goals (`card.action`) and terrain numbers."""

    @property
    def entries(self) -> list[str]:
        """The goals and the terrain numbers together, in order."""
        raise NotImplementedError

    @property
    def goals(self) -> list[str]:
        """The actions that the party takes to lift the curses, in order, each written as `card.action`."""
        return [entry for entry in self.entries if "." in entry]

    @property
    def terrains(self) -> list[str]:
        """The card numbers of the terrains that the party is told to pass through, in order."""
        return [entry for entry in self.entries if "." not in entry]

"""Finding the values that are only assumed, because no public source gives them.

A file marks such values in its `[assumed]` table. A value stops being assumed when a later file or an override sets it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sim7c.content import paths
from sim7c.content.language.header import Mark
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import Source
from sim7c.errors import InputError
from sim7c.lru import keyed_cache


@dataclass(frozen=True)
class Assumption:
    """A value that had to be guessed, with the other values that it might plausibly have."""

    path: str
    value: int | bool | str
    plausible: Sequence[int | bool | str]  # Either a range of whole numbers or a tuple of choices.
    why: str
    phrase: str = field(default="", repr=False, compare=False)  # If the value is an effect's amount, that effect.

    @property
    def plausible_text(self) -> str:
        """The plausible values in words, such as `2 to 4` or `chain or single`."""
        values = self.plausible
        return f"{values[0]} to {values[-1]}" if isinstance(values, range) else " or ".join(map(str, values))


# This cache holds the assumptions of recent scenarios. Its key is the `id` of a scenario's tuple of parsed files, so
# edited copies of a scenario share one entry. The entry also stores the tuple, so that Python cannot reuse the `id`.
_latest = keyed_cache(8)


def assumptions(sources: tuple[Source, ...], overridden: Iterable[Keys]) -> list[Assumption]:
    """Return the values that the scenario's files mark as guesses, except those at or below an overridden path."""
    return list(assumptions_by_path(sources, overridden).values())


def assumptions_by_path(sources: tuple[Source, ...], overridden: Iterable[Keys]) -> dict[Keys, Assumption]:
    """Return the values that the scenario's files mark as guesses, keyed by path, except those that are overridden."""
    given = set(overridden)
    _, found = _latest(id(sources), lambda: (sources, _assumed_by_files(sources)))
    return {keys: assumption for keys, assumption in found.items() if not paths.is_within(keys, given)}


def _assumed_by_files(sources: Sequence[Source]) -> dict[Keys, Assumption]:
    """Return the values that a file marks as guesses in its `[assumed]` table and that no later file sets.

    If a file marks the same value twice, the last of those entries is used.
    """

    @cache
    def later_files(index: int, entry: Keys) -> list[Source]:
        """Return the files after `sources[index]` that may change an entry, such as a card."""
        return [
            later
            for later in sources[index + 1 :]
            if later.removes or later.amounts or entry in later.replaces or _gives(later.body, entry)
        ]

    return {
        keys: assumption
        for index, source in enumerate(sources)
        for keys, assumption in marked(source)
        if not any(_supersedes(later, keys) for later in later_files(index, keys[:2]))
    }


def _supersedes(source: Source, keys: Keys) -> bool:
    """Return whether a file sets, replaces or removes the value at this path."""
    is_removed = paths.is_within(keys, source.removes)
    return is_removed or keys[:2] in source.replaces or keys in source.amounts or _gives(source.body, keys)


def marked(source: Source) -> Iterator[tuple[Keys, Assumption]]:
    """Yield the path and the assumption for each value that one file marks in its `[assumed]` table.

    Raises:
        InputError: If a path without a glob names no value of that file, or a value is outside its own range.
    """
    for pattern, mark in source.header.assumed.items():
        try:
            found = paths.find(source.body, pattern)
        except InputError as error:
            raise InputError(f"{source.label}: assumed: {error}") from None
        if not found and "*" not in pattern:
            raise InputError(f'{source.label}: assumed: "{pattern}" names no value of this file')
        for keys in (entry for named in found for entry in paths.entries(source.body, named)):
            value = paths.value_at(source.body, keys) if mark.choices else paths.amount_at(source.body, keys)
            if value is None:
                continue
            plausible = _plausible(mark, keys, value)
            if value not in plausible:
                raise InputError(f"{source.label}: assumed: {paths.dotted(keys)} is {value}, outside its own range")
            phrase = paths.value_at(source.body, keys) if paths.is_phrase(keys) and not mark.choices else ""
            yield keys, Assumption(paths.dotted(keys), value, plausible, mark.why, phrase)


def _plausible(mark: Mark, keys: Keys, value: Any) -> Sequence[int | bool | str]:
    """Return the plausible alternatives to a guessed value, as its entry in the `[assumed]` table describes them."""
    if mark.choices:
        return tuple(mark.choices)
    if mark.range:
        return range(mark.range[0], mark.range[1] + 1)
    spread = mark.spread or 0
    low, high = min(value, max(mark.least, value - spread)), value + spread
    return range(low, (min(high, 6) if keys[-1] == "durability" else high) + 1)


def _gives(body: Any, keys: Keys) -> bool:
    """Return whether a file's body sets the value at this path, or sets the whole list that contains it."""
    for key in keys:
        if not isinstance(body, dict):
            return True
        if key not in body:
            return False
        body = body[key]
    return True

"""A scenario, which is validated content together with the curses to play. `loading.py` reads one from its files."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sim7c import limits
from sim7c.content import overrides, paths, references
from sim7c.content.assumptions import Assumption, assumptions
from sim7c.content.language.schema import Content
from sim7c.content.language.validation import listed, validated
from sim7c.content.paths import Keys
from sim7c.content.provenance import Provenance
from sim7c.content.readers.overlays import misspelt_cards
from sim7c.content.readers.position import Position, PositionLike, read_position
from sim7c.content.readers.sources import (
    DATA,
    require_within,
)
from sim7c.errors import InputError, unknown

_NAMED_PATH = re.compile(r': ((?:cards|characters|areas|curses|modes|rules)(?:\.(?:"[^"]*"|[\w -]+))+): ')


@dataclass(frozen=True)
class Scenario:
    """The cards, rules and curses of a game, validated and ready to play.

    Use `load` to create a scenario. It is immutable, so methods such as `changed` return a new one.

    Attributes:
        curses: The IDs of the curses that are played.
        content: All the cards, characters, areas, curses, modes, agents and rules.
        provenance: The files and overrides that the content came from.
        position: The position from which games start, or None if they start at the beginning.

    Example:
        >>> import sim7c
        >>> scenario = sim7c.load("voracious-goddess")
        >>> scenario.curses
        ('voracious-goddess',)
    """

    curses: tuple[str, ...]
    content: Content = field(repr=False)
    provenance: Provenance = field(repr=False)
    position: Position | None = field(default=None, repr=False)

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def name(self) -> str:
        """The short name that results use, which by default is the IDs of the curses joined by `+`."""
        return self.provenance.alias or "+".join(self.curses)

    @property
    def title(self) -> str:
        """The name for headings, which by default is the display names of the curses joined by `+`."""
        names = self.provenance.alias or " + ".join(self.content.curses[curse].name or curse for curse in self.curses)
        return f"{names}, from a position" if self.position else names

    @cached_property
    def digest(self) -> str:
        """A hash of the content, the curses and the position. File names and comments do not affect it."""
        parts = [part.model_dump(exclude_defaults=True) for part in (self.content, self.position) if part]
        text = json.dumps([self.curses, *parts])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @cached_property
    def assumptions(self) -> list[Assumption]:
        """The values that the files mark as assumed and that nothing has overridden, with their plausible ranges."""
        return assumptions(self.provenance.sources, self.provenance.overridden_paths)

    @property
    def files(self) -> tuple[Path, ...]:
        """The user's own files that the scenario was read from. Built-in content is not listed."""
        return tuple(source.path for source in self.provenance.sources if source.path)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Every file that the scenario was read from, including built-in content, agent files and the position file."""
        provenance = self.provenance
        sources = [source.path or DATA / source.label for source in provenance.sources]
        return (*sources, *(Path(name) for name in (*provenance.agents, provenance.position) if name))

    def path_in(self, message: str) -> str:
        """Find the value that an error message is about.

        Args:
            message: One line of an `InputError`, which names a value by its path or by its spreadsheet cell.

        Returns:
            The dotted path of the value, or an empty string if the line names none.

        Example:
            >>> import sim7c
            >>> sim7c.load("voracious-goddess").path_in("mine.toml: cards.meat.copies: must be 0 or more, not -1")
            'cards.meat.copies'
        """
        if named := _NAMED_PATH.search(message):
            return named[1]
        cells = ((keys, place) for source in self.provenance.sources for keys, place in source.places.items())
        return next((paths.dotted(keys) for keys, place in cells if message.startswith(f"{place}: ")), "")

    def changed(self, changes: Iterable[str]) -> "Scenario":
        """Return a copy of the scenario with some values changed.

        Args:
            changes: Overrides in the form that `--set` takes, such as `cards.*.actions.move.cost+=1`. They are applied
                in order.

        Returns:
            The changed scenario. The original is not affected.

        Raises:
            InputError: If a path matches nothing, or if the changed content is not valid.

        Example:
            >>> import sim7c
            >>> easier = sim7c.load("voracious-goddess").changed(["rules.revivals+=2"])
            >>> easier.amounts("rules.revivals")
            {'rules.revivals': 2}
        """
        changes = [changes] if isinstance(changes, str) else list(changes)
        if not changes:
            return self
        tree = overrides.tree_for(self.content, changes)
        made = tuple((change, tuple(overrides.apply(tree, change))) for change in changes)
        provenance = replace(self.provenance, changes=self.provenance.changes + made)
        # Costs and required successes cannot affect the references between cards. If nothing else changed, skip the
        # check of those references.
        if all(_is_cost_or_need(keys) for _, named in made for keys in named):
            return replace(self, content=validated(Content, tree, provenance.origin), provenance=provenance)
        return with_content(replace(self, provenance=provenance), tree)

    def starting_from(self, position: PositionLike | None) -> "Scenario":
        """Return a copy of the scenario whose games start from a given position.

        Args:
            position: The path of a position file, or a dictionary with the same keys. None means the beginning.

        Returns:
            The scenario with that position in place of any earlier one.

        Raises:
            InputError: If the position cannot be read, or if its file is outside the folders that `load` allowed.

        Example:
            >>> import sim7c
            >>> midway = sim7c.load("voracious-goddess").starting_from({"pile": 20})
            >>> midway.title
            'The Voracious Goddess, from a position'
        """
        if isinstance(position, str | os.PathLike):
            require_within(Path(position), self.provenance.within, os.fspath(position))
        read, label = (None, "") if position is None else read_position(position)
        return replace(self, position=read, provenance=replace(self.provenance, position=label))

    def known_as(self, alias: str) -> "Scenario":
        """Return a copy of the scenario that results show under another name.

        Args:
            alias: The text to use as both `name` and `title`.

        Returns:
            The renamed scenario, which plays the same games.

        Example:
            >>> import sim7c
            >>> sim7c.load("voracious-goddess").known_as("first draft").name
            'first draft'
        """
        return replace(self, provenance=replace(self.provenance, alias=alias))

    def amounts(self, pattern: str) -> dict[str, int]:
        """Look up the whole numbers that a path or glob names.

        A list of numbers gives one result for each entry. An effect such as `recover 3` gives its last amount.

        Args:
            pattern: A dotted path or a glob, such as `cards.*.actions.move.cost`.

        Returns:
            A dictionary that maps the full path of each number to its value.

        Raises:
            InputError: If the pattern names no whole number.

        Example:
            >>> import sim7c
            >>> sim7c.load("voracious-goddess").amounts("rules.items")
            {'rules.items.1': 4, 'rules.items.2': 3, 'rules.items.3': 2, 'rules.items.4': 2}
        """
        tree = self.content.model_dump()
        try:
            named = overrides.matches(tree, pattern)
        except InputError as error:
            raise InputError(f"{pattern}: {error}") from None
        found = {
            paths.dotted(entry): paths.number_at(tree, entry) for keys in named for entry in paths.entries(tree, keys)
        }
        amounts = {path: amount for path, amount in found.items() if amount is not None}
        if not amounts:
            raise InputError(f"{pattern}: the path names no whole number")
        return amounts

    def to_dict(self) -> dict[str, Any]:
        """Convert the scenario to plain data, which a saved result stores so that it can be replayed without the files.

        Returns:
            A dictionary with the keys `curses` and `content`, and `position` if there is one.

        Example:
            >>> import sim7c
            >>> list(sim7c.load("voracious-goddess").to_dict())
            ['curses', 'content']
        """
        position = {"position": self.position.model_dump(exclude_defaults=True)} if self.position else {}
        return {"curses": list(self.curses), "content": self.content.model_dump(), **position}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], label: str) -> "Scenario":
        """Rebuild a scenario from the result of `to_dict`.

        Args:
            saved: The dictionary that `to_dict` returned.
            label: The name by which error messages refer to the scenario, such as the file that stored it.

        Returns:
            A scenario that plays the same games. It has no files, and none of its values is marked as assumed.

        Raises:
            InputError: If the stored content is not valid.

        Example:
            >>> import sim7c
            >>> scenario = sim7c.load("voracious-goddess")
            >>> sim7c.Scenario.from_dict(scenario.to_dict(), "saved").digest == scenario.digest
            True
        """
        provenance = Provenance(label, ())
        content = validated_content(saved["content"], provenance)
        scenario = cls(chosen_curses(saved["curses"], content.curses, provenance), content, provenance)
        return scenario.starting_from(saved.get("position"))

    def fault(self, keys: Keys, cause: str) -> str:
        """Build an error message about one value of the scenario.

        Args:
            keys: The path of the value, as a tuple of keys.
            cause: What is wrong with the value.

        Returns:
            A message that names the file or override that set the value, its path and the cause.

        Example:
            >>> import sim7c
            >>> sim7c.load("voracious-goddess").fault(("rules", "revivals"), "it is too low")
            'defaults.toml: rules.revivals: it is too low'
        """
        return self.provenance.fault(keys, cause)


ScenarioLike = Scenario | str | os.PathLike[str]


def with_content(scenario: Scenario, tree: dict[str, Any]) -> Scenario:
    """Return a copy of the scenario that has `tree` as its content, after checking it as a file would be checked."""
    provenance = replace(scenario.provenance, shape=object())
    curses = chosen_curses(scenario.curses, tree.get("curses"), provenance)
    return Scenario(curses, validated_content(tree, provenance), provenance, scenario.position)


def _is_cost_or_need(keys: Keys) -> bool:
    """Return whether a path names an action's `cost` (cards to draw) or its `need` (successes required)."""
    of_card = keys[0] in ("cards", "characters") and keys[2:3] == ("actions",) and keys[4:5] in (("cost",), ("need",))
    return of_card or (keys[0] == "areas" and keys[2:4] in (("explore", "cost"), ("explore", "need")))


def chosen_curses(names: Sequence[str], defined: Any, provenance: Provenance) -> tuple[str, ...]:
    """Check that the chosen curses are defined, distinct and not too many, and return their IDs."""
    for name in names:
        if isinstance(defined, dict) and name not in defined:
            raise InputError(f"{provenance.label}: {unknown('curse', name, defined)}")
    if len(set(names)) < len(names):
        raise InputError(f"{provenance.label}: a curse is chosen twice")
    if len(names) > limits.CURSES:
        raise InputError(f"{provenance.label}: {len(names)} curses at once are more than the limit of {limits.CURSES}")
    return tuple(names)


def validated_content(tree: dict[str, Any], provenance: Provenance) -> Content:
    """Validate merged content against the schema, and check that every name it refers to exists."""
    raise_faults(misspelt_cards(tree.get("cards")), provenance)
    content = validated(Content, tree, provenance.origin)
    raise_faults(references.faults(content), provenance)
    return content


def raise_faults(found: Iterable[references.Fault], provenance: Provenance) -> None:
    """Raise an InputError that lists the first few faults, if there are any."""
    if faults := list(found):
        raise InputError(listed([provenance.fault(keys, cause) for keys, cause in faults[:10]], len(faults)))

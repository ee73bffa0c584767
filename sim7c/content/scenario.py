"""A scenario: validated content, the curses to play, and where each value came from."""

import hashlib
import json
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from sim7c import limits, notes
from sim7c.content import overrides, paths, references
from sim7c.content.assumptions import Assumption, assumptions
from sim7c.content.language.schema import Content
from sim7c.content.language.validation import listed, validated
from sim7c.content.paths import Keys
from sim7c.content.readers.identifiers import match_spellings
from sim7c.content.readers.overlays import attach_overlays, changes_without_target, misspelt_cards
from sim7c.content.readers.position import Position, PositionLike, read_position
from sim7c.content.readers.sizes import require_few_enough
from sim7c.content.readers.sources import (
    DATA,
    Library,
    Source,
    Within,
    merge,
    require_within,
    shipped_curses,
    shipped_examples,
    shipped_path,
)
from sim7c.errors import InputError, unknown

_NAMED_PATH = re.compile(r': ((?:cards|characters|areas|curses|modes|rules)(?:\.(?:"[^"]*"|[\w -]+))+): ')


@dataclass(frozen=True)
class Provenance:
    """The files of a scenario and the overrides on top of them."""

    label: str
    sources: tuple[Source, ...]
    changes: tuple[tuple[str, tuple[Keys, ...]], ...] = ()  # each override, with the values that it named
    plays: tuple[str, ...] = ()  # the curses that the files play when no others are picked
    alias: str = ""  # the name in outputs, where the curses' own would not tell two scenarios apart
    position: str = ""  # how messages name the position
    agents: tuple[str, ...] = ()  # the agents' files that were read into the content
    extra_curses: tuple[str, ...] = ()  # The shipped curses that were read only because the caller chose them.
    within: Within = None  # the only folders from which its agents and positions may be read
    shape: object = field(default_factory=object, compare=False)  # shared if only costs and needs of actions differ

    @property
    def notes(self) -> list[str]:
        """What the files hold that was not read, or was read by a guess."""
        return [note for source in self.sources for note in source.notes]

    @property
    def overridden_paths(self) -> dict[Keys, None]:
        """The path of each value that an override named, in order, as the keys of a dictionary."""
        return dict.fromkeys(keys for _, named in self.changes for keys in named)

    def origin(self, keys: Keys) -> str:
        """Return the override or file that last gave this value, or the table nearest above it."""
        for change, named in reversed(self.changes):
            if any(one[: len(keys)] == keys[: len(one)] for one in named):
                return change
        for depth in range(len(keys), 0, -1):
            for source in reversed(self.sources):
                if paths.value_at(source.body, keys[:depth]) is not None or keys[:depth] in source.amounts:
                    return source.place(keys[:depth])
        return self.label


@dataclass(frozen=True)
class Scenario:
    """Validated content, with the curses to play. `load` makes one, and `changed` makes a variant."""

    curses: tuple[str, ...]
    content: Content = field(repr=False)
    provenance: Provenance = field(repr=False)
    position: Position | None = field(default=None, repr=False)  # where games start, if not at the beginning

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def name(self) -> str:
        """The curses' IDs, joined by `+`."""
        return self.provenance.alias or "+".join(self.curses)

    @property
    def title(self) -> str:
        """The curses' names."""
        names = self.provenance.alias or " + ".join(self.content.curses[curse].name or curse for curse in self.curses)
        return f"{names}, from a position" if self.position else names

    @cached_property
    def digest(self) -> str:
        """A hash of the content, the curses played and the position, whatever files and comments they came in."""
        parts = [part.model_dump(exclude_defaults=True) for part in (self.content, self.position) if part]
        text = json.dumps([self.curses, *parts])
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    @cached_property
    def assumptions(self) -> list[Assumption]:
        """Every value that is still assumed, with its plausible range."""
        return assumptions(self.provenance.sources, self.provenance.overridden_paths)

    @property
    def files(self) -> tuple[Path, ...]:
        """The user's own files that it was read from."""
        return tuple(source.path for source in self.provenance.sources if source.path)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """Every file that it was read from, including built-in content, agent files and the position file."""
        provenance = self.provenance
        sources = [source.path or DATA / source.label for source in provenance.sources]
        return (*sources, *(Path(name) for name in (*provenance.agents, provenance.position) if name))

    def path_in(self, message: str) -> str:
        """Return the path of the value that one line of an error names, by its path or by its cell; or else ""."""
        if named := _NAMED_PATH.search(message):
            return named[1]
        cells = ((keys, place) for source in self.provenance.sources for keys, place in source.places.items())
        return next((paths.dotted(keys) for keys, place in cells if message.startswith(f"{place}: ")), "")

    def changed(self, changes: Iterable[str]) -> "Scenario":
        """Return a copy with overrides such as `cards.*.actions.move.cost+=1` applied in order."""
        changes = [changes] if isinstance(changes, str) else list(changes)
        if not changes:
            return self
        tree = overrides.tree_for(self.content, changes)
        made = tuple((change, tuple(overrides.apply(tree, change))) for change in changes)
        provenance = replace(self.provenance, changes=self.provenance.changes + made)
        if all(_is_cost_or_need(keys) for _, named in made for keys in named):  # no other check reads these
            return replace(self, content=validated(Content, tree, provenance.origin), provenance=provenance)
        return with_content(replace(self, provenance=provenance), tree)

    def starting_from(self, position: PositionLike | None) -> "Scenario":
        """The same scenario, played from a position: a file, or a dictionary of its keys. None is the beginning."""
        if isinstance(position, str | os.PathLike):
            require_within(Path(position), self.provenance.within, os.fspath(position))
        read, label = (None, "") if position is None else read_position(position)
        return replace(self, position=read, provenance=replace(self.provenance, position=label))

    def known_as(self, alias: str) -> "Scenario":
        """Return the same scenario under another name and title."""
        return replace(self, provenance=replace(self.provenance, alias=alias))

    def amounts(self, pattern: str) -> dict[str, int]:
        """Map each whole number that a path or glob names, by its path, to its value. A list gives each entry."""
        tree = self.content.model_dump()
        try:
            named = overrides.matches(tree, pattern)
        except InputError as error:
            raise InputError(f"{pattern}: {error}") from None
        found = {paths.dotted(one): paths.amount_at(tree, one) for keys in named for one in paths.entries(tree, keys)}
        amounts = {path: amount for path, amount in found.items() if amount is not None}
        if not amounts:
            raise InputError(f"{pattern}: the path names no whole number")
        return amounts

    def to_dict(self) -> dict[str, Any]:
        """What a saved result keeps, so that its games can be replayed without the files."""
        position = {"position": self.position.model_dump(exclude_defaults=True)} if self.position else {}
        return {"curses": list(self.curses), "content": self.content.model_dump(), **position}

    @classmethod
    def from_dict(cls, saved: dict[str, Any], label: str) -> "Scenario":
        """The inverse of `to_dict`, less the marks on assumed values."""
        provenance = Provenance(label, ())
        content = _checked(saved["content"], provenance)
        scenario = cls(_chosen(saved["curses"], content.curses, provenance), content, provenance)
        return scenario.starting_from(saved.get("position"))

    def fault(self, keys: Keys, cause: str) -> str:
        """Return a message that names the file, the path and the cause."""
        return _located(self.provenance, keys, cause)


ScenarioLike = Scenario | str | os.PathLike[str]


def load(
    scenario: ScenarioLike,
    *,
    curses: str | Sequence[str] = (),
    overrides: Iterable[str] = (),
    position: PositionLike | None = None,
    within: Iterable[str | os.PathLike[str]] | None = None,
) -> Scenario:
    """Read a file or shipped curses (`a+b`). `curses` picks others than those that the file defines.

    With `within`, no file outside those folders is read, whether it is included or named as an agent or a position.
    """
    if position is not None:
        return load(scenario, curses=curses, overrides=overrides, within=within).starting_from(position)
    picked = [name.strip() for text in ([curses] if isinstance(curses, str) else curses) for name in _parts(text)]
    folders = [within] if isinstance(within, str | os.PathLike) else within
    allowed = None if folders is None else tuple(Path(folder).resolve() for folder in folders)
    if isinstance(scenario, Scenario):
        if allowed is not None:
            scenario = replace(scenario, provenance=replace(scenario.provenance, within=allowed))
        chosen = _chosen(picked or scenario.curses, scenario.content.curses, scenario.provenance)
        return (replace(scenario, curses=chosen) if picked else scenario).changed(overrides)
    label = os.fspath(scenario)
    library = Library(allowed)
    plays = [curse for path in _files(label) for curse in library.add(path).plays]
    defined = {curse for source in library.sources for curse in source.curses}
    extra_curses = tuple(curse for curse in picked if curse not in defined and curse in shipped_curses())
    for path in filter(None, map(shipped_path, extra_curses)):
        library.add(path)
    sources = attach_overlays(match_spellings(library.sources))
    provenance = Provenance(label, tuple(sources), plays=tuple(plays), extra_curses=extra_curses, within=allowed)
    notes.warn(*provenance.notes)  # before any error, which they may explain
    tree = merge(sources)
    require_few_enough(tree, label)
    content = _checked(tree, provenance)
    _raise_faults(changes_without_target(sources, content), provenance)
    loaded = Scenario(_chosen(picked or plays, content.curses, provenance), content, provenance).changed(overrides)
    _ = loaded.assumptions  # a faulty mark is an error now, not in the middle of a report
    return loaded


def with_content(scenario: Scenario, tree: dict[str, Any]) -> Scenario:
    """Return a variant with other content, which is checked as a file's would be."""
    provenance = replace(scenario.provenance, shape=object())
    curses = _chosen(scenario.curses, tree.get("curses"), provenance)
    return Scenario(curses, _checked(tree, provenance), provenance, scenario.position)


def _is_cost_or_need(keys: Keys) -> bool:
    of_card = keys[0] in ("cards", "characters") and keys[2:3] == ("actions",) and keys[4:5] in (("cost",), ("need",))
    return of_card or (keys[0] == "areas" and keys[2:4] in (("explore", "cost"), ("explore", "need")))


def _parts(text: str) -> list[str]:
    return text.replace(",", "+").split("+") if text else []


def _files(text: str) -> list[Path]:
    if os.path.isfile(text):
        return [Path(text)]
    files = []
    for part in text.split("+"):
        if path := shipped_path(part.strip()):
            files.append(path)
        elif os.path.exists(part):
            files.append(Path(part))
        elif "=" in text:
            raise InputError(f"{text}: no such file (to change several values, repeat --set or --change before each)")
        elif "." in part or os.sep in part:
            raise InputError(f"{part}: no such file")
        else:
            raise InputError(unknown("curse or file", part, shipped_curses() + shipped_examples()))
    return files


def _chosen(names: Sequence[str], defined: Any, provenance: Provenance) -> tuple[str, ...]:
    for name in names:
        if isinstance(defined, dict) and name not in defined:
            raise InputError(f"{provenance.label}: {unknown('curse', name, defined)}")
    if len(set(names)) < len(names):
        raise InputError(f"{provenance.label}: a curse is chosen twice")
    if len(names) > limits.CURSES:
        raise InputError(f"{provenance.label}: {len(names)} curses at once are more than the limit of {limits.CURSES}")
    return tuple(names)


def _checked(tree: dict[str, Any], provenance: Provenance) -> Content:
    _raise_faults(misspelt_cards(tree.get("cards")), provenance)
    content = validated(Content, tree, provenance.origin)
    _raise_faults(references.faults(content), provenance)
    return content


def _raise_faults(found: Iterable[references.Fault], provenance: Provenance) -> None:
    """Raise an InputError that lists the first few faults, if there are any."""
    if faults := list(found):
        raise InputError(listed([_located(provenance, keys, cause) for keys, cause in faults[:10]], len(faults)))


def _located(provenance: Provenance, keys: Keys, cause: str) -> str:
    return f"{provenance.origin(keys)}: {paths.dotted(keys)}: {cause}"

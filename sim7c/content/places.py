"""Where each value stands in the user's files: the cell of a sheet, or the line of a TOML file."""

from typing import NamedTuple

from sim7c import notes
from sim7c.content import paths
from sim7c.content.paths import Keys
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.scenario import Provenance, Scenario
from sim7c.errors import InputError
from sim7c.files import printable


class ValueLocation(NamedTuple):
    """The file whose word on a value holds, and in a sheet the cells that give it or are left empty for it."""

    source: Source
    keys: Keys  # of the value that stands there: for one entry of a list, the whole list, unless `amounts` gives it
    cells: tuple[SheetCell, ...] = ()

    @property
    def obstacle(self) -> str:
        """Why its cell cannot be edited, if it cannot."""
        return next((f"{self.source.label}: {cell.name} {cell.obstacle}" for cell in self.cells if cell.obstacle), "")


def location_of(provenance: Provenance, keys: Keys) -> ValueLocation | None:
    """Return where a value is to be edited; None if no file gives it or has a cell for it."""
    whole = keys[: next((depth for depth, key in enumerate(keys) if isinstance(key, int)), len(keys))]
    for source in reversed(provenance.sources):
        if whole != keys and keys in source.amounts:
            return ValueLocation(source, keys, source.cells_of(("amounts", paths.dotted(keys))))
        depth = next((depth for depth in range(len(whole), 0, -1) if source.cells_of(whole[:depth])), 0)
        if depth:
            return ValueLocation(source, whole[:depth], source.cells_of(whole[:depth]))
        if paths.has(source.body, whole):
            return ValueLocation(source, whole)
        if keys[:2] in source.replaces:
            break
    return None


def source_of(provenance: Provenance, keys: Keys) -> str:
    """Return a value's place in words: `cards.xlsx: Actions!D29`, `bell.toml: line 9`, or a shipped file."""
    home = location_of(provenance, keys)
    if home is None:
        return source_of(provenance, keys[:-1]) if len(keys) > 2 else "a default"
    if home.cells:
        return printable(f"{home.source.label}: {home.cells[0].name}")
    return printable(home.source.place(keys)) if home.source.path else f"shipped {home.source.label}"


def prefer_own(provenance: Provenance, values: list[Keys]) -> list[Keys]:
    """Return the values that the user's own files give, or all the values if none of the user's can be edited."""
    locations = {keys: location_of(provenance, keys) for keys in values}
    own = {keys: location for keys, location in locations.items() if location and location.source.path}
    return list(own) if any(not location.obstacle for location in own.values()) else values


def tunable(provenance: Provenance, values: list[Keys], *, in_place: bool) -> list[Keys]:
    """Return the values that `tune` may change, and log a warning that says why the others are left out.

    Args:
        provenance: The files that the scenario was read from.
        values: The paths of the values that could be tuned.
        in_place: Whether the new values must be written into the cells that hold the present ones.

    Raises:
        InputError: If every value is left out.
    """
    reasons = {}
    for keys in values:
        location = location_of(provenance, keys)
        if location and location.obstacle and in_place:
            reasons[keys] = f"{paths.dotted(keys)} ({location.obstacle})"
    listed = notes.briefly(list(reasons.values()))
    if reasons and len(reasons) == len(values):
        raise InputError(f"tune: none of the values to vary can be edited: {listed}")
    if reasons:
        notes.warn(f"tune leaves out the values that cannot be edited: {listed}")
    return [keys for keys in values if keys not in reasons]


def own_cards(scenario: Scenario) -> set[str]:
    """Return the cards and characters that the user's own files bring in."""
    found: dict[str, bool] = {}
    for source in scenario.provenance.sources:
        for section in ("cards", "characters"):
            for name in source.body.get(section, {}):
                found[name] = found.get(name, bool(source.path)) or (section, name) in source.replaces
    return {name for name, is_own in found.items() if is_own}

"""Finds where a scenario's values are written in the user's files, and whether they can be edited there."""

from typing import NamedTuple

from sim7c import notes
from sim7c.content import paths
from sim7c.content.paths import Keys
from sim7c.content.provenance import Provenance
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.files import printable

EDITING_ADVICE = "put plain values in those cells, or work on a copy without formulas, which sim7c export writes"


class ValueLocation(NamedTuple):
    """The file that sets a value, which is the last of the scenario's files to mention it."""

    source: Source
    # The path under which the file stores the value. For one entry of a list, this is usually the path of the list.
    keys: Keys
    cells: tuple[SheetCell, ...] = ()  # In a spreadsheet, the cells that hold the value, or the empty cell that would.
    # A message that says the value's cells cannot be edited because a formula uses them. Empty if no formula does.
    formula_obstacle: str = ""

    @property
    def obstacle(self) -> str:
        """A message that says why the value's cell cannot be edited, or an empty string if it can be."""
        for cell in self.cells:
            if cell.obstacle:
                return f"{self.source.label}: {cell.address.name} {cell.obstacle}"
        return self.formula_obstacle


def location_of(provenance: Provenance, keys: Keys) -> ValueLocation | None:
    """Return where the value at the path `keys` is written, or None if no file sets it or has an empty cell for it."""
    list_path = keys[: next((depth for depth, key in enumerate(keys) if isinstance(key, int)), len(keys))]
    for source in reversed(provenance.sources):
        if list_path != keys and keys in source.amounts:
            return _in_cells(provenance, source, keys, source.cells_of(("amounts", paths.dotted(keys))))
        for depth in range(len(list_path), 0, -1):
            if cells := source.cells_of(list_path[:depth]):
                return _in_cells(provenance, source, list_path[:depth], cells)
        if paths.has(source.body, list_path):
            return ValueLocation(source, list_path)
        if keys[:2] in source.replaces:
            break
    return None


def _in_cells(provenance: Provenance, source: Source, keys: Keys, cells: tuple[SheetCell, ...]) -> ValueLocation:
    """Return the location of a value in a spreadsheet, with a message about any formula that depends on its cells."""
    for cell in cells:
        place = f"{source.label}: {cell.address.name}"
        if formula := source.formula_inputs.used_by.get(cell.address):
            message = f"{place} is used by the formula in {formula.name}, which sim7c reads and cannot recalculate"
            return ValueLocation(source, keys, cells, message)
        # Check every workbook for a formula whose inputs are unknown, since it might use a cell of any of the files.
        for workbook in provenance.sources:
            if formula := workbook.formula_inputs.untraceable:
                name = formula.name if workbook is source else f"{workbook.label}: {formula.name}"
                message = (
                    f"{place} may be used by the formula in {name}, which sim7c reads but cannot trace to its inputs"
                )
                return ValueLocation(source, keys, cells, message)
    return ValueLocation(source, keys, cells)


def source_of(provenance: Provenance, keys: Keys) -> str:
    """Describe where a value is written, as in `cards.xlsx: Actions!D29` or `bell.toml: line 9`."""
    location = location_of(provenance, keys)
    if location is None:
        return source_of(provenance, keys[:-1]) if len(keys) > 2 else "a default"
    if location.cells:
        return printable(f"{location.source.label}: {location.cells[0].address.name}")
    return printable(location.source.place(keys)) if location.source.path else f"shipped {location.source.label}"


def prefer_own(provenance: Provenance, values: list[Keys]) -> list[Keys]:
    """Return those paths in `values` that the user's own files set, as opposed to built-in files.

    If none of those values can be edited, or if there are none, return all of `values`.
    """
    locations = {keys: location_of(provenance, keys) for keys in values}
    own = {keys: location for keys, location in locations.items() if location and location.source.path}
    return list(own) if any(not location.obstacle for location in own.values()) else values


def tunable(provenance: Provenance, values: list[Keys], *, in_place: bool) -> list[Keys]:
    """Return the values that `tune` may change, and log a warning that says why the others are left out.

    A value that feeds a formula is always left out. If the user typed the tuned number into its cell, the formula's
    result would change too, and the curse would not play as it did while it was tuned.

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
        if location and (location.formula_obstacle or (in_place and location.obstacle)):
            reasons[keys] = f"{paths.dotted(keys)} ({location.obstacle})"
    listed = notes.briefly(list(reasons.values()))
    if reasons and len(reasons) == len(values):
        raise InputError(f"tune: none of the values to vary can be edited: {listed}; {EDITING_ADVICE}")
    if reasons:
        notes.warn(f"tune leaves out the values that cannot be edited: {listed}")
    return [keys for keys in values if keys not in reasons]


def own_cards(scenario: Scenario) -> set[str]:
    """Return the IDs of the cards and characters that the user's own files define or replace."""
    found: dict[str, bool] = {}
    for source in scenario.provenance.sources:
        for section in ("cards", "characters"):
            for name in source.body.get(section, {}):
                found[name] = found.get(name, bool(source.path)) or (section, name) in source.replaces
    return {name for name, is_own in found.items() if is_own}

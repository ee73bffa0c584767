"""Writes a copy of the user's files in which the overridden values are edited and everything else is unchanged."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sim7c import files, limits, notes, outputs
from sim7c.content import paths
from sim7c.content.changes import Change
from sim7c.content.loading import load
from sim7c.content.paths import Keys
from sim7c.content.places import EDITING_ADVICE, ValueLocation, location_of
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.scenario import Scenario
from sim7c.content.writers.cell_edits import cell_text_for, edited_sheets
from sim7c.content.writers.overlay import overlay_of, overridden
from sim7c.content.writers.toml_edits import edited_toml
from sim7c.errors import InputError

_OVERLAY = "edits.toml"  # The file that receives the edits for which the user's workbook has no cell.
_WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".ods")
_ADVICE = "save the edits to a .toml file, which leaves your files as they are, or use export"


def require_possible(scenario: Scenario, varied: Iterable[Keys]) -> None:
    """Raise InputError if the scenario's overrides cannot be written into a copy of the user's files.

    `varied` holds the paths of further values that will be changed later. They must be editable too.
    """
    if not scenario.provenance.sources:
        raise InputError(f"{scenario.provenance.label}: it was not read from files, so there are none to copy")
    _require_editable(scenario, [*varied, *(change.keys for change in overridden(scenario))])


def claim_copy(scenario: Scenario, folder: Path, permission: outputs.Permission) -> dict[Path, outputs.Target]:
    """Check that a copy of the user's files may be written to `folder`, before any long work starts.

    Returns:
        The output target for each file that the copy may need, by its path within the folder.
    """
    outputs.require_folder(folder)
    names = list(_paths_in_copy(scenario).values())
    main = _main_source(scenario)
    if main is None or not main.text:
        names.append(Path(_OVERLAY))
    targets = outputs.claim([folder / name for name in names], permission, inputs=scenario.inputs)
    return {target.path.relative_to(folder): target for target in targets}


def write_copy(scenario: Scenario, folder: Path, targets: Mapping[Path, outputs.Target]) -> tuple[Path, ...]:
    """Copy the user's files into a folder, with the scenario's overrides written into their cells and lines.

    Nothing is written unless loading the copy gives exactly the scenario's content.

    Args:
        scenario: The scenario, with the overrides to write.
        folder: The folder for the copy.
        targets: What `claim_copy` returned for this folder.

    Returns:
        The paths of the files written. The first is the one to play.
    """
    require_possible(scenario, ())
    copy_paths, main = _paths_in_copy(scenario), _main_source(scenario)
    edits: dict[str, list[tuple[Change, ValueLocation]]] = {label: [] for label in copy_paths}
    # Collect the changes to values for which the user's files have no cell or line, which must be added.
    additions = []
    for change in overridden(scenario):
        location = location_of(scenario.provenance, change.keys)
        if (
            location
            and location.source.path
            and (location.source.text or (location.cells and change.keys[0] != "deck"))
        ):
            edits[location.source.label].append((change, location))
        else:
            additions.append(change)
    main_toml = main if main and main.text else None
    contents = {
        copy_paths[source.label]: _edited(
            source, edits[source.label], additions if source is main_toml else [], scenario
        )
        for source in scenario.provenance.sources
        if source.path
    }
    played = copy_paths[main.label] if main else Path(_OVERLAY)
    if main is None or (additions and not main_toml):
        played = Path(_OVERLAY)
        if played in contents:
            raise InputError(f"{folder / played}: one of your files has this name, which is needed for the other edits")
        includes = [copy_paths[name].as_posix() if name in copy_paths else name for name in _loaded_names(scenario)]
        contents[played] = overlay_of(scenario, additions, includes, ["Written by sim7c."]).encode()
    _copy_as_loaded(scenario, contents, played, folder)
    outputs.write_together({targets[name]: data for name, data in contents.items()})
    if additions and main and not main_toml:
        named = notes.briefly([paths.dotted(change.keys) for change in additions])
        notes.warn(f"{main.label} has no cell for {named}, so play {folder / played}, which adds that to the copy")
    return tuple(folder / name for name in dict.fromkeys([played, *contents]))


def is_one_workbook(scenario: Scenario, ending: str) -> bool:
    """Return whether the user's only file is a workbook, and has this file extension."""
    endings = [path.suffix.lower() for path in scenario.files]
    return endings == [ending.lower()] and ending.lower() in _WORKBOOK_ENDINGS


def write_workbook(scenario: Scenario, target: outputs.Target) -> Path:
    """Write a copy of the user's only workbook with the overrides in its cells, and with new rows for new cards.

    Nothing is written unless the copy plays the same games as the scenario.
    """
    from sim7c.content.writers.row_edits import cells_to_change

    (workbook,) = (source for source in scenario.provenance.sources if source.path)
    name, data = Path(target.path.name), edited_sheets(workbook, cells_to_change(scenario, workbook))
    if _copy_as_loaded(scenario, {name: data}, name, target.path).digest != scenario.digest:
        raise InputError(f"{target.path}: not written, as the rows would put the cards in another order ({_ADVICE})")
    outputs.write_together({target: data})
    return target.path


def _require_editable(scenario: Scenario, values: Iterable[Keys]) -> None:
    """Raise InputError if any of these values is in a spreadsheet cell that must not be overwritten."""
    for keys in values:
        if (location := location_of(scenario.provenance, keys)) and location.obstacle:
            raise InputError(f"{location.obstacle}, so {paths.dotted(keys)} cannot be edited ({EDITING_ADVICE})")


def _loaded_names(scenario: Scenario) -> list[str]:
    """Return the files or built-in curses that the user asked to load. There are several for `first+second`."""
    label = scenario.provenance.label
    return [str(Path(part.strip())) for part in ([label] if os.path.isfile(label) else label.split("+"))]


def _paths_in_copy(scenario: Scenario) -> dict[str, Path]:
    """Return the path of each of the user's files within the copy, by its label. Their relative layout is kept."""
    own = {source.label: Path(os.path.abspath(source.label)) for source in scenario.provenance.sources if source.path}
    try:
        top = os.path.commonpath([path.parent for path in own.values()]) if own else ""
    except ValueError:
        raise InputError(f"{scenario.provenance.label}: its files are on several drives; move them to one") from None
    return {label: path.relative_to(top) for label, path in own.items()}


def _main_source(scenario: Scenario) -> Source | None:
    """Return the user's file that the scenario was loaded from, or None if it is built-in or joins several."""
    parts = _loaded_names(scenario)
    roots = [source for source in scenario.provenance.sources if source.path and source.label in parts]
    return roots[0] if len(parts) == len(roots) == 1 else None


def _edited(
    source: Source, edits: list[tuple[Change, ValueLocation]], additions: list[Change], scenario: Scenario
) -> bytes:
    """Return the bytes of one of the user's files, with `edits` made in place and `additions` added to a TOML file."""
    assert source.path
    if not edits and not additions:
        return files.read_bytes(source.path, limit=limits.WORKBOOK_BYTES_WITH_PICTURES)
    if source.text:
        return edited_toml(source, [(change, location.keys) for change, location in edits], additions)
    content, new_cells = scenario.content.model_dump(), dict[SheetCell, str | int]()
    for _, location in edits:
        is_amount = isinstance(location.keys[-1], int)
        value = paths.amount_at(content, location.keys) if is_amount else paths.value_at(content, location.keys)
        new_cells |= {cell: cell_text_for(cell, str(location.keys[-1]), value) for cell in location.cells}
    return edited_sheets(source, new_cells)


def _copy_as_loaded(scenario: Scenario, contents: dict[Path, bytes], played: Path, folder: Path) -> Scenario:
    """Load the copy from a temporary folder, and return it. Raises InputError unless it has the scenario's content.

    Args:
        scenario: The scenario that the copy must equal.
        contents: The bytes of each file of the copy, by its relative path.
        played: The relative path of the file to load.
        folder: The folder or file that the copy is meant for, which error messages name.
    """
    with outputs.drafting(folder) as draft:
        for name, data in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        try:
            with notes.silenced():
                copy = load(draft / played, curses=scenario.curses)
        except InputError as error:
            cause = str(error).replace(str(draft / played if folder.name == played.name else draft), str(folder))
            raise InputError(f"{folder}: not written, as the copy could not be read ({_ADVICE}): {cause}") from None
        if any(source.path and not source.path.is_relative_to(draft) for source in copy.provenance.sources):
            raise InputError(f"{folder}: not written, as a file is included by its full path (use a relative one)")
        # Check again that no formula depends on an edited cell, as the user may have added formulas during a long run.
        _require_editable(copy, [change.keys for change in overridden(scenario)])
        if copy.content != scenario.content:
            raise InputError(f"{folder}: not written, as these edits cannot all be made in place ({_ADVICE})")
        return copy

"""A copy of the user's own files, with a scenario's overrides made in place. All else in them stays as it is."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from sim7c import files, notes, outputs
from sim7c.content import paths
from sim7c.content.changes import Change
from sim7c.content.paths import Keys
from sim7c.content.places import ValueLocation, location_of
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.scenario import Scenario, load
from sim7c.content.writers.cell_edits import cell_text_for, edited_sheets
from sim7c.content.writers.overlay import overlay_of, overridden
from sim7c.content.writers.toml_edits import edited_toml
from sim7c.errors import InputError

_OVERLAY = "edits.toml"  # for the edits that have no place in the user's files


def require_possible(scenario: Scenario, varied: Iterable[Keys]) -> None:
    """Raise InputError if a copy could not hold the scenario's overrides and changes to these values."""
    if not scenario.provenance.sources:
        raise InputError(f"{scenario.provenance.label}: it was not read from files, so there are none to copy")
    for keys in [*varied, *(change.keys for change in overridden(scenario))]:
        if (home := location_of(scenario.provenance, keys)) and home.obstacle:
            raise InputError(
                f"{home.obstacle}, so {paths.dotted(keys)} cannot be edited (put a plain value there, or leave it out)"
            )


def claim_copy(scenario: Scenario, folder: Path, permission: outputs.Permission) -> dict[Path, outputs.Target]:
    """Claim every file that a copy in `folder` may consist of, and return the targets by their names in the folder."""
    outputs.require_folder(folder)
    names = list(_names(scenario).values())
    main = _main_source(scenario)
    if main is None or not main.text:
        names.append(Path(_OVERLAY))
    targets = outputs.claim([folder / name for name in names], permission, inputs=scenario.inputs)
    return {target.path.relative_to(folder): target for target in targets}


def write_copy(scenario: Scenario, folder: Path, targets: Mapping[Path, outputs.Target]) -> tuple[Path, ...]:
    """Write the copy, and return its files, the one to play first. None is written unless the copy reads back right.

    `targets` is what `claim_copy` returned for this folder.
    """
    require_possible(scenario, ())
    names, provenance = _names(scenario), scenario.provenance
    main = _main_source(scenario)
    placed: dict[str, list[tuple[Change, ValueLocation]]] = {label: [] for label in names}
    homeless = []
    for change in overridden(scenario):
        home = location_of(provenance, change.keys)
        if home and home.source.path and (home.source.text or (home.cells and change.keys[0] != "deck")):
            placed[home.source.label].append((change, home))
        else:
            homeless.append(change)
    inside = main is not None and bool(main.text)
    contents = {
        names[source.label]: _edited(source, placed[source.label], homeless * (inside and source is main), scenario)
        for source in provenance.sources
        if source.path
    }
    played = names[main.label] if main else Path(_OVERLAY)
    if main is None or (homeless and not inside):
        played, includes = Path(_OVERLAY), [names[one].as_posix() if one in names else one for one in _parts(scenario)]
        if played in contents:
            raise InputError(f"{folder / played}: one of your files has this name, which is needed for the other edits")
        contents[played] = overlay_of(scenario, homeless, includes, ["Written by sim7c."]).encode()
    _require_same_content(scenario, contents, played, folder)
    outputs.write_together({targets[name]: data for name, data in contents.items()})
    if homeless and main and not inside:
        named = notes.briefly([paths.dotted(change.keys) for change in homeless])
        notes.warn(f"{main.label} has no cell for {named}, so play {folder / played}, which lays that over the copy")
    return tuple(folder / name for name in dict.fromkeys([played, *contents]))


def _parts(scenario: Scenario) -> list[str]:
    label = scenario.provenance.label
    return [str(Path(part.strip())) for part in ([label] if os.path.isfile(label) else label.split("+"))]


def _names(scenario: Scenario) -> dict[str, Path]:
    """Return where each of the user's files goes within the copy. They keep their places beside one another."""
    own = {one.label: Path(os.path.abspath(one.label)) for one in scenario.provenance.sources if one.path}
    try:
        top = os.path.commonpath([path.parent for path in own.values()]) if own else ""
    except ValueError:
        raise InputError(f"{scenario.provenance.label}: its files are on several drives; move them to one") from None
    return {label: path.relative_to(top) for label, path in own.items()}


def _main_source(scenario: Scenario) -> Source | None:
    """Return the user's file that the scenario was loaded from, or None if it is built-in or joins several."""
    parts = _parts(scenario)
    roots = [source for source in scenario.provenance.sources if source.path and source.label in parts]
    return roots[0] if len(parts) == len(roots) == 1 else None


def _edited(
    source: Source, placed: list[tuple[Change, ValueLocation]], added: list[Change], scenario: Scenario
) -> bytes:
    assert source.path
    if not placed and not added:
        return files.read_bytes(source.path)
    if source.text:
        return edited_toml(source, [(change, home.keys) for change, home in placed], added)
    content, texts = scenario.content.model_dump(), dict[SheetCell, str | int]()
    for _, home in placed:
        is_amount = isinstance(home.keys[-1], int)
        value = paths.amount_at(content, home.keys) if is_amount else paths.value_at(content, home.keys)
        texts |= {cell: cell_text_for(cell, str(home.keys[-1]), value) for cell in home.cells}
    return edited_sheets(source, texts)


def _require_same_content(scenario: Scenario, contents: dict[Path, bytes], played: Path, folder: Path) -> None:
    with outputs.drafting(folder) as draft:
        for name, data in contents.items():
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            (draft / name).write_bytes(data)
        advice = "write an overlay with --out FILE.toml, or use export"
        try:
            with notes.silenced():
                copy = load(draft / played, curses=scenario.curses)
        except InputError as error:
            cause = str(error).replace(str(draft), str(folder))
            raise InputError(f"{folder}: not written, as the copy could not be read ({advice}): {cause}") from None
        if any(one.path and not one.path.is_relative_to(draft) for one in copy.provenance.sources):
            raise InputError(f"{folder}: not written, as a file is included by its full path (use a relative one)")
        if copy.content != scenario.content:
            raise InputError(f"{folder}: not written, as these edits cannot all be made in place ({advice})")

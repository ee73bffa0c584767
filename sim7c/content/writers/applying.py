"""A copy of the user's own files, with a scenario's overrides made in place. All else in them stays as it is."""

import os
import shutil
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from sim7c import files, notes
from sim7c.content import paths
from sim7c.content.changes import Change
from sim7c.content.paths import Keys
from sim7c.content.places import ValueLocation, location_of
from sim7c.content.readers.rows import SheetCell
from sim7c.content.readers.sources import Source
from sim7c.content.scenario import Scenario, load
from sim7c.content.writers.cell_edits import cell_text_for, edited_sheets
from sim7c.content.writers.overlay import overlay_of, overridden, require_apart
from sim7c.content.writers.toml_edits import edited_toml
from sim7c.errors import InputError

_OVERLAY = "edits.toml"  # for the edits that have no place in the user's files


def require_possible(scenario: Scenario, folder: Path, varied: Iterable[Keys], *, force: bool) -> None:
    """Raise InputError if the copy could not be written, with the scenario's overrides and these values changed."""
    if not scenario.provenance.sources:
        raise InputError(f"{scenario.provenance.label}: it was not read from files, so there are none to copy")
    for keys in [*varied, *(change.keys for change in overridden(scenario))]:
        if (home := location_of(scenario.provenance, keys)) and home.obstacle:
            raise InputError(
                f"{home.obstacle}, so {paths.dotted(keys)} cannot be edited (put a plain value there, or leave it out)"
            )
    if folder.is_file():
        raise InputError(f"{folder}: it is a file; name a folder for the copy")
    for name in _names(scenario).values() or [Path(_OVERLAY)]:
        _require_free(scenario, folder / name, force=force)


def write_copy(scenario: Scenario, folder: Path, *, force: bool) -> tuple[Path, ...]:
    """Write the copy, and return its files, the one to play first. None is written unless the copy reads back right."""
    require_possible(scenario, folder, (), force=force)
    names, provenance = _names(scenario), scenario.provenance
    roots = [one for one in provenance.sources if one.path and one.label in _parts(scenario)]
    main = roots[0] if len(_parts(scenario)) == len(roots) == 1 else None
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
        _require_free(scenario, folder / played, force=force)
        contents[played] = overlay_of(scenario, homeless, includes, ["Written by sim7c."]).encode()
    _write_checked(scenario, contents, played, folder)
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


def _require_free(scenario: Scenario, path: Path, *, force: bool) -> None:
    require_apart(scenario, path)
    if path.is_file() and not force:
        raise InputError(f"{path}: it exists already (choose another folder, or overwrite it with --force)")
    files.require_writable(path)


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


def _write_checked(scenario: Scenario, contents: dict[Path, bytes], played: Path, folder: Path) -> None:
    with files.drafting(folder) as draft, ExitStack() as stack:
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
        for name in contents:
            shutil.copyfile(draft / name, stack.enter_context(files.replacing(folder / name, may_rename=False)).scratch)

"""`sim7c.load`: finding the files of a scenario, and merging them into validated content."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from sim7c import notes
from sim7c.content.provenance import Provenance
from sim7c.content.readers.identifiers import match_spellings
from sim7c.content.readers.overlays import attach_overlays, changes_without_target
from sim7c.content.readers.position import PositionLike
from sim7c.content.readers.sizes import require_few_enough
from sim7c.content.readers.sources import (
    Library,
    merge,
    shipped_curses,
    shipped_examples,
    shipped_path,
)
from sim7c.content.scenario import Scenario, ScenarioLike, chosen_curses, raise_faults, validated_content
from sim7c.errors import InputError, unknown


def load(
    scenario: ScenarioLike,
    *,
    curses: str | Sequence[str] = (),
    overrides: Iterable[str] = (),
    position: PositionLike | None = None,
    within: Iterable[str | os.PathLike[str]] | None = None,
) -> Scenario:
    """Read a scenario from a file or from the built-in curses.

    Args:
        scenario: The path of a TOML file or a workbook, the name of a built-in curse, or a `Scenario` that is already
            loaded. Join names with `+` to play several curses at once.
        curses: The IDs of the curses to play. By default, the scenario's file decides.
        overrides: Changes in the form that `--set` takes, such as `rules.revivals=1`. They are applied in order.
        position: A position file, or a dictionary with the same keys, from which every game starts.
        within: The only folders from which files may be read, apart from built-in content. The limit covers included
            files, agent files and positions. Use it for scenarios that come from other people.

    Returns:
        The validated scenario.

    Raises:
        InputError: If a file cannot be read, or if the content or an override is not valid. The message names the
            place and the cause.

    Example:
        >>> import sim7c
        >>> scenario = sim7c.load("voracious-goddess+bloody-hunt", overrides=["rules.revivals=1"])
        >>> scenario.curses
        ('voracious-goddess', 'bloody-hunt')
    """
    if position is not None:
        return load(scenario, curses=curses, overrides=overrides, within=within).starting_from(position)
    picked = [
        name.strip() for text in ([curses] if isinstance(curses, str) else curses) for name in _split_curse_names(text)
    ]
    folders = [within] if isinstance(within, str | os.PathLike) else within
    allowed = None if folders is None else tuple(Path(folder).resolve() for folder in folders)
    if isinstance(scenario, Scenario):
        if allowed is not None:
            scenario = replace(scenario, provenance=replace(scenario.provenance, within=allowed))
        chosen = chosen_curses(picked or scenario.curses, scenario.content.curses, scenario.provenance)
        return (replace(scenario, curses=chosen) if picked else scenario).changed(overrides)
    label = os.fspath(scenario)
    library = Library(allowed)
    plays = [curse for path in _named_files(label) for curse in library.add(path).plays]
    defined = {curse for source in library.sources for curse in source.curses}
    extra_curses = tuple(curse for curse in picked if curse not in defined and curse in shipped_curses())
    for path in filter(None, map(shipped_path, extra_curses)):
        library.add(path)
    sources = attach_overlays(match_spellings(library.sources))
    provenance = Provenance(label, tuple(sources), plays=tuple(plays), extra_curses=extra_curses, within=allowed)
    notes.warn(*provenance.notes)  # The notes are logged first, because they may explain an error that follows.
    tree = merge(sources)
    require_few_enough(tree, label)
    content = validated_content(tree, provenance)
    raise_faults(changes_without_target(sources, content), provenance)
    loaded = Scenario(chosen_curses(picked or plays, content.curses, provenance), content, provenance).changed(
        overrides
    )
    _ = loaded.assumptions  # Reading the assumptions now reports a faulty `[assumed]` table before any game is played.
    return loaded


def _split_curse_names(text: str) -> list[str]:
    """Split a list of curse IDs that are separated by `+` or by commas."""
    return text.replace(",", "+").split("+") if text else []


def _named_files(text: str) -> list[Path]:
    """Return the files that a scenario argument names: one path, or paths and built-in names joined by `+`."""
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

"""A changed scenario as a small file that includes the original and holds only what differs."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import DATA, merge, shipped_path
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError


def require_apart(scenario: Scenario, path: str | os.PathLike[str]) -> None:
    """Refuse to write over any file that the scenario was read from."""
    provenance = scenario.provenance
    labels = [*(source.label for source in provenance.sources), *provenance.agents, provenance.position]
    files = [file for label in labels for file in (Path(label), DATA / label) if os.path.isfile(file)]
    if os.path.exists(path) and any(os.path.samefile(path, file) for file in files):
        raise InputError(f"{path}: cannot write it: it is being read, and the input is never altered")


def overlay(scenario: Scenario, *, folder: Path, remarks: Sequence[str]) -> str:
    """Return the text of a file in `folder` that plays as this scenario does, with all of its overrides.

    Files can only add to what they include. Where a card or a key was taken away, the whole content is written out.
    """
    provenance, content = scenario.provenance, scenario.content
    read = Content.model_validate(merge(list(provenance.sources))).model_dump() if provenance.sources else None
    changes = list(_differences(read, content.model_dump(), ())) if read else []
    whole = not read or any(new is None for _, _, new in changes)
    document = tomlkit.document()
    for remark in remarks:
        document.add(tomlkit.comment("".join(sign if sign.isprintable() else " " for sign in remark)))
    document["format"] = FORMAT
    if whole or scenario.curses != provenance.plays:
        document["play"] = list(scenario.curses)
    if whole:
        document["include"] = []
        document.update(content.model_dump(exclude_defaults=True, exclude_none=True))
        return tomlkit.dumps(document)
    document["include"] = _included(scenario, folder)
    document.add(tomlkit.nl())
    for keys, old, new in changes:
        item = tomlkit.item(_inline(new))
        if keys[0] == "deck":
            item.comment("copies added")
        elif old is not None:
            item.comment(f"was {tomlkit.item(_inline(old)).as_string()}")
        document.append(tomlkit.key([str(key) for key in keys]), item)
    return tomlkit.dumps(document)


def _differences(old: Any, new: Any, keys: Keys) -> Iterator[tuple[Keys, Any, Any]]:
    """Each value that differs, as it was and as a file must give it: None if no file can."""
    if old == new:
        return
    if isinstance(new, dict) and (new or old):
        for key in {**(old or {}), **new}:
            yield from _differences((old or {}).get(key), new.get(key), (*keys, key))
    elif keys[0] == "deck":
        if added := (new or 0) - (old or 0):
            yield keys, old, added if added > 0 else None
    else:
        yield keys, old, new


def _inline(value: Any) -> Any:
    return tomlkit.inline_table() if value == {} else value


def _included(scenario: Scenario, folder: Path) -> list[str]:
    label = scenario.provenance.label
    names = [label] if os.path.isfile(label) else [part.strip() for part in label.split("+")]
    files = [name if shipped_path(name) and not os.path.isfile(label) else _seen_from(folder, name) for name in names]
    read = {source.label for source in scenario.provenance.sources}
    picked = [curse for curse in scenario.curses if f"curses/{curse}.toml" in read]
    return list(dict.fromkeys(files + [curse for curse in picked if curse not in scenario.provenance.plays]))


def _seen_from(folder: Path, name: str) -> str:
    try:
        return Path(os.path.relpath(os.path.realpath(name), os.path.realpath(folder))).as_posix()
    except ValueError:  # on another drive
        return Path(name).resolve().as_posix()

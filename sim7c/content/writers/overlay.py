"""A changed scenario as a small file that includes the original and holds only what differs."""

import os
from collections.abc import Sequence
from pathlib import Path

from sim7c.content.changes import Change, changes
from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.paths import amount_of, dotted
from sim7c.content.readers.sources import merge, shipped_path
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.outputs import Target, write_text


def overridden(scenario: Scenario) -> list[Change]:
    """Return each value in which the scenario differs from its files. A card that was entered whole is one value."""
    read = Content.model_validate(merge(list(scenario.provenance.sources))).model_dump()
    named = (keys for _, own in scenario.provenance.changes for keys in own)
    entered = {keys: scenario.content.cards[str(keys[1])] for keys in named if len(keys) == 2 and keys[0] == "cards"}
    found = [change for change in changes(read, scenario.content.model_dump()) if change.keys[:2] not in entered]
    found += [
        Change(keys, None, {"replace": True} | card.model_dump(exclude_defaults=True)) for keys, card in entered.items()
    ]
    return [change for change in found if change.keys[0] != "deck" or (change.old or 0) != (change.new or 0)]


def overlay(scenario: Scenario, *, folder: Path, remarks: Sequence[str]) -> str:
    """Return the text of a file in `folder` that plays as this scenario does, with all of its overrides."""
    if not scenario.provenance.sources:
        return overlay_of(scenario, None, [], remarks)
    return overlay_of(scenario, overridden(scenario), _included(scenario, folder), remarks)


def write_overlay(scenario: Scenario, target: Target, remarks: Sequence[str]) -> Path:
    """Write the scenario's `overlay`, and return where it went."""
    text = overlay(scenario, folder=target.path.parent, remarks=remarks)
    if printable(text) != text:
        raise InputError(
            f"{target.path}: an overlay cannot include a file whose name is not UTF-8 (rename the scenario)"
        )
    return write_text(target, text)


def overlay_of(scenario: Scenario, edits: list[Change] | None, includes: list[str], remarks: Sequence[str]) -> str:
    """Return a file that lays these edits over those files.

    Files can only add to what they include. Where a card or a key was taken away, the whole content is written out.
    """
    import tomlkit

    whole = edits is None or any(new is None or (keys[0] == "deck" and new < (old or 0)) for keys, old, new in edits)
    document = tomlkit.document()
    for remark in remarks:
        document.add(tomlkit.comment("".join(sign if sign.isprintable() else " " for sign in remark)))
    document["format"] = FORMAT
    if whole or scenario.curses != scenario.provenance.plays:
        document["play"] = list(scenario.curses)
    if whole or edits is None:
        document["include"] = []
        document.update(scenario.content.model_dump(exclude_defaults=True, exclude_none=True))
        return tomlkit.dumps(document)
    document["include"] = includes
    document.add(tomlkit.nl())
    entered = {keys[1]: new for keys, _, new in edits if len(keys) == 2 and keys[0] == "cards"}
    edits = [change for change in edits if change.keys[:1] != ("cards",) or change.keys[1] not in entered]
    for keys, old, new in (change for change in edits if not isinstance(change.keys[-1], int)):
        item = tomlkit.inline_table() if new == {} else tomlkit.item(new - (old or 0) if keys[0] == "deck" else new)
        if keys[0] == "deck":
            item.comment("copies added")
        document.append(tomlkit.key([str(key) for key in keys]), item)
    amounts = {dotted(keys): amount_of(new) for keys, _, new in edits if isinstance(keys[-1], int)}
    was = {dotted(keys): old for keys, old, _ in edits if keys[0] != "deck" and not isinstance(old, dict | None)}
    tables = {name: table for name, table in (("cards", entered), ("amounts", amounts), ("was", was)) if table}
    return tomlkit.dumps(document) + "".join(f"\n{tomlkit.dumps({name: table})}" for name, table in tables.items())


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

"""Saving a changed scenario as an overlay: a small file that includes the original and holds only the changes."""

import os
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

from sim7c.content import paths
from sim7c.content.assumptions import assumptions_by_path
from sim7c.content.changes import Change, changes
from sim7c.content.language.schema import FORMAT, Content
from sim7c.content.language.weights import Agent, with_likenesses
from sim7c.content.paths import Keys
from sim7c.content.readers.sources import merge, shipped_path
from sim7c.content.scenario import Scenario
from sim7c.content.writers.overlay_layout import OverlayLayout
from sim7c.content.writers.toml_text import toml_text
from sim7c.errors import InputError
from sim7c.files import printable
from sim7c.outputs import Target, write_text


def overridden(scenario: Scenario) -> list[Change]:
    """Return each value in which the scenario differs from its files.

    A card that an override entered as a whole counts as one value.
    """
    cards = scenario.content.cards
    entered = {
        keys: {"replace": True} | cards[str(keys[1])].model_dump(exclude_defaults=True)
        for keys in scenario.provenance.overridden_paths
        if keys[:-1] == ("cards",) and keys[1] in cards
    }
    found = changes(_content_of_files(scenario), scenario.content.model_dump())
    edits = [change for change in found if change.keys[:2] not in entered]
    edits += [Change(keys, None, card) for keys, card in entered.items()]
    return [change for change in edits if change.keys[0] != "deck" or (change.old or 0) != (change.new or 0)]


def overlay(scenario: Scenario, *, folder: Path, remarks: Sequence[str]) -> str:
    """Return the text of a TOML file that plays the same games as the scenario with all of its overrides.

    Args:
        scenario: The changed scenario. If it came from a saved result and has no files, all its content is written.
        folder: The folder in which the file will be saved. The included paths are relative to it.
        remarks: The comment lines at the top of the file.
    """
    if not scenario.provenance.sources:
        content = scenario.content.model_dump(exclude_defaults=True, exclude_none=True)
        return toml_text(remarks, {"format": FORMAT, "play": list(scenario.curses), "include": [], **content})
    edits = overridden(scenario)
    edits += _confirmed_assumptions(scenario, edits) + _weights_to_keep(scenario, edits)
    return overlay_of(scenario, edits, _included(scenario, folder), remarks)


def write_overlay(scenario: Scenario, target: Target, remarks: Sequence[str]) -> Path:
    """Save the scenario as an overlay, and return the path of the file that was written."""
    text = overlay(scenario, folder=target.path.parent, remarks=remarks)
    if printable(text) != text:
        raise InputError(
            f"{target.path}: an overlay cannot include a file whose name is not UTF-8 (rename the scenario)"
        )
    return write_text(target, text)


def overlay_of(scenario: Scenario, edits: list[Change], includes: list[str], remarks: Sequence[str]) -> str:
    """Return the text of a TOML file that includes the given files and makes these edits to them."""
    provenance = scenario.provenance
    header: dict[str, Any] = {"format": FORMAT}
    if scenario.curses != provenance.plays or provenance.extra_curses:
        header["play"] = list(scenario.curses)
    header["include"] = list(dict.fromkeys([*includes, *provenance.extra_curses]))
    layout = OverlayLayout(_content_of_files(scenario))
    for edit in edits:
        for part in _split_by_player_count(edit, provenance.overridden_paths):
            layout.add(part)
    layout.keep_marks(assumptions_by_path(provenance.sources, provenance.overridden_paths))
    return layout.text(remarks, header)


def _content_of_files(scenario: Scenario) -> dict[str, Any]:
    """Return the scenario's content as its files give it, before any override, with the defaults filled in."""
    return Content.model_validate(merge(list(scenario.provenance.sources))).model_dump()


def _split_by_player_count(edit: Change, overridden_paths: Collection[Keys]) -> list[Change]:
    """If the overrides named single entries of a list of numbers, split the list's edit into one for each of them."""
    keys, old, new = edit
    is_list_of_numbers = isinstance(old, list) and isinstance(new, list) and {*map(type, old + new)} == {int}
    if not is_list_of_numbers or paths.is_within(keys, overridden_paths):
        return [edit]
    entries = [Change((*keys, index), *values) for index, values in enumerate(zip(old, new, strict=True))]
    return [entry for entry in entries if entry.keys in overridden_paths]


def _confirmed_assumptions(scenario: Scenario, edits: Sequence[Change]) -> list[Change]:
    """Return an edit for each assumed value that an override set without changing it, since it is now confirmed."""
    provenance, content = scenario.provenance, scenario.content.model_dump()
    still_assumed = assumptions_by_path(provenance.sources, provenance.overridden_paths)
    edited = {edit.keys for edit in edits}
    confirmed = []
    for keys in assumptions_by_path(provenance.sources, ()):
        if keys not in still_assumed and not paths.is_within(keys, edited):
            value = paths.value_at(content, keys)
            is_writable = not isinstance(keys[-1], int) or paths.amount_at(content, keys) is not None
            if value is not None and is_writable:
                confirmed.append(Change(keys, value, value))
    return confirmed


def _weights_to_keep(scenario: Scenario, edits: Sequence[Change]) -> list[Change]:
    """Return extra edits that keep other agents unchanged when an edit to one agent's weight is saved to a file.

    In a file, an agent with the key `like` inherits the weights of the agent that it names, so it would inherit the
    edit too. An override affects only one agent, so the extra edits set the inheriting agents' weights explicitly.
    """
    tree = {"agents": merge(list(scenario.provenance.sources))["agents"]}
    for keys, _, new in edits:
        if keys[0] == "agents":
            tree = paths.with_value(tree, keys, new)
    kept = []
    for name, weights in with_likenesses(tree["agents"]).items():
        inherited = Agent.model_validate(weights).model_dump()
        for keys, _, wanted in changes(inherited, scenario.content.agents[name].model_dump(), ("agents", name)):
            kept.append(Change(keys, wanted, wanted))
    return kept


def _included(scenario: Scenario, folder: Path) -> list[str]:
    """Return the `include` list that names the scenario's own files, for an overlay in this folder."""
    label = scenario.provenance.label
    names = [label] if os.path.isfile(label) else [part.strip() for part in label.split("+")]
    return [name if shipped_path(name) and not os.path.isfile(label) else _seen_from(folder, name) for name in names]


def _seen_from(folder: Path, name: str) -> str:
    """Return the path of a file relative to a folder, or its full path if it is on another drive."""
    try:
        return Path(os.path.relpath(os.path.realpath(name), os.path.realpath(folder))).as_posix()
    except ValueError:
        return Path(name).resolve().as_posix()

"""Listing the values that designers edit most often, and saying whether each one is real, assumed or invented."""

from collections.abc import Iterator
from typing import Any

from sim7c.content import paths, survey
from sim7c.content.assumptions import Assumption
from sim7c.content.language.schema import Card
from sim7c.content.paths import Keys
from sim7c.content.scenario import Scenario

Row = dict[str, Any]

_ACTION_KEYS = ("cost", "need", "locked", "success", "failure")
_KIND_OF_SECTION = {"characters": "character", "areas": "area", "modes": "mode"}


def value_rows(scenario: Scenario) -> list[Row]:
    """Return a table row for each main value of the actions, cards and rules.

    Entries that the user's files or the chosen curse define come first, before those of the built-in packs.
    """
    assumed: dict[str, list[Assumption]] = {}
    for assumption in scenario.assumptions:
        whole, _, place = assumption.path.rpartition(".")
        assumed.setdefault(whole if place.isdigit() else assumption.path, []).append(assumption)
    own = {
        (section, name)
        for source in scenario.provenance.sources
        if source.path or source.label.startswith(("curses/", "examples/"))
        for section in ("cards", *_KIND_OF_SECTION)
        for name in source.body.get(section, ())
    }
    rows = []
    for keys, value, names, invented in sorted(_values(scenario), key=lambda found: found[0][:2] not in own):
        marks = assumed.get(path := paths.dotted(keys), [])
        basis = "invented" if invented else "assumed" if marks else "real"
        plausible = "; ".join(assumption.plausible_text for assumption in marks)
        rows.append({"path": path, **names, "value": value, "basis": basis, "plausible": plausible})
    return rows


def _values(scenario: Scenario) -> Iterator[tuple[Keys, Any, Row, bool]]:
    """Yield each value's path, the value, the columns that describe its owner, and whether the owner is a stand-in."""
    content = scenario.content
    for placed in survey.actions(content):
        section, name = map(str, placed.keys[:2])
        holder = getattr(content, section)[name]
        kind, number = (placed.card.kind, placed.card.key) if placed.card else (_KIND_OF_SECTION[section], "")
        names = {"id": name, "name": holder.name or name, "kind": kind, "number": number, "action": placed.keys[-1]}
        for key in _ACTION_KEYS:
            yield (*placed.keys, key), getattr(placed.action, key), names, holder.stand_in
    for name, card in content.cards.items():
        names = {"id": name, "name": card.name or name, "kind": card.kind, "number": card.key, "action": ""}
        for key in _keys_of(card):
            yield ("cards", name, key), getattr(card, key), names, card.stand_in
    for key, value in content.rules.model_dump(exclude={"five_players"}).items():
        yield ("rules", key), value, {"id": key, "name": key, "kind": "rule", "number": "", "action": ""}, False


def _keys_of(card: Card) -> list[str]:
    """Return the names of the properties, such as `copies`, that the table of editable values shows for this card."""
    optional = {"durability": card.kind in ("item", "skill", "advanced"), "price": card.kind == "advanced"}
    return ["copies", "effects", "on_reveal", *(key for key, applies in optional.items() if applies)]

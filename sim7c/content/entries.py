"""The overrides that add areas and remove cards: `areas+={...}` and `cards-=[...]`."""

from collections.abc import Callable
from typing import Any

from sim7c.content.language.fields import Id, StrictModel
from sim7c.content.language.schema import Area
from sim7c.content.language.validation import validated
from sim7c.content.paths import Keys
from sim7c.errors import InputError, unknown


class _EnteredAreas(StrictModel):
    """The areas of an `areas+={...}` override, wrapped so that they can be validated."""

    areas: dict[Id, Area]


def _enter_areas(tree: dict[str, Any], areas: Any) -> list[Keys]:
    """Add whole areas to the tree, replacing any area with the same ID, and return their paths."""
    if not isinstance(areas, dict):
        raise InputError("write the areas as a TOML table, such as areas+={moor = {explore = {cost = 1}}}")
    tree["areas"] |= validated(_EnteredAreas, {"areas": areas}, lambda keys: "").model_dump()["areas"]
    return [("areas", name) for name in areas]


def _remove_cards(tree: dict[str, Any], names: Any) -> list[Keys]:
    """Delete the cards with these IDs from the tree, and return their paths."""
    names = [names] if isinstance(names, str) else names
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise InputError('write the cards\' IDs as a TOML list, such as cards-=["oil"]')
    for name in names:
        if tree["cards"].pop(name, None) is None:
            raise InputError(unknown("card", name, tree["cards"]))
    return [("cards", name) for name in names]


WHOLE_ENTRY_CHANGES: dict[tuple[Keys, str], Callable[[dict[str, Any], Any], list[Keys]]] = {
    (("areas",), "+="): _enter_areas,
    (("cards",), "-="): _remove_cards,
}
"""The function that makes each of these overrides, by the override's path and operator."""

"""The edits that force the party to take one way through a curse, or forbid it to.

A way is the order of the goals and the path between them. It is given here as a row of the table `ways` of
`sim7c.explain`.
"""

from collections.abc import Callable, Sequence

import sim7c
from sim7c.words import joined
from sim7c.workbench.curves import Row, terrains_on
from sim7c.workbench.design.drafting import dotted, text_of, toml_text
from sim7c.workbench.state import Draft, DraftEdit, DraftEdits

_LABELS = {"route": "The party's way:", "avoid": "Terrains that the party avoids:", "ways": "Your own ways:"}


def pinning(way: Row, scenario: sim7c.Scenario) -> list[DraftEdit]:
    """Return the edits that force the party to take this way (goals and path), a row from `sim7c.explain`."""
    edits = [
        _edit(scenario, curse, "route", route, f"pinned: {way['description']}")
        for curse, route in way["routes"].items()
    ]
    return edits + _avoiding(scenario, way["avoid"]) + _setting_aside(scenario, lambda own: True)


def avoiding(way: Row, ways: Sequence[Row], scenario: sim7c.Scenario) -> list[DraftEdit]:
    """Return the edits that stop the party from taking one way over the map. `ways` lists all the known ones."""
    terrains = terrains_to_avoid(way, ways)
    return _avoiding(scenario, terrains) + _setting_aside(
        scenario, lambda own: not {*terrains}.isdisjoint(own["route"])
    )


def terrains_to_avoid(way: Row, ways: Sequence[Row]) -> list[str]:
    """Return the terrains to forbid so that the party cannot take one way over the map, but can take another.

    They are the terrains of `way` that the best other one of `ways` does not pass. The list is empty if every way
    passes all of them.
    """
    for other in sorted(ways, key=lambda other: (not other["chosen"], -other["win_rate"])):
        if own := [number for number in terrains_on(way["route"]) if number not in other["route"]]:
            return own
    return []


def directions_in(edits: DraftEdits) -> list[DraftEdit]:
    """Return the edits with which the user has forced the party to take a way over the map, or to avoid one."""
    return [edit for edit in edits if edit.label in _LABELS.values()]


def release(draft: Draft) -> None:
    """Undo the edits that force or forbid a way over the map, and restore any earlier edits that they replaced."""
    paths = {edit.path for edit in directions_in(draft.edits)}
    before = next((edits for edits in reversed(draft.earlier) if not directions_in(edits)), ())
    kept = [edit for edit in draft.edits if edit.path not in paths]
    draft.commit((*kept, *(edit for edit in before if edit.path in paths)))


def _avoiding(scenario: sim7c.Scenario, terrains: Sequence[str]) -> list[DraftEdit]:
    curse = scenario.curses[0]
    already = scenario.content.curses[curse].avoid
    avoid = sorted({*already, *terrains})
    return [_edit(scenario, curse, "avoid", avoid, f"avoiding {joined(avoid)}")] if set(terrains) - set(already) else []


def _setting_aside(scenario: sim7c.Scenario, conflicts: Callable[[Row], bool]) -> list[DraftEdit]:
    """Return the edits that delete those entries of the curses' `ways` tables for which `conflicts` is true."""
    edits = []
    for curse in scenario.curses:
        ways = scenario.to_dict()["content"]["curses"][curse]["ways"]
        kept = {name: way for name, way in ways.items() if not conflicts(way)}
        if removed := [name for name in ways if name not in kept]:
            edits.append(_edit(scenario, curse, "ways", kept, f"setting aside {joined(removed)}"))
    return edits


def _edit(scenario: sim7c.Scenario, curse: str, key: str, value: object, after: str) -> DraftEdit:
    path, before = dotted("curses", curse, key), text_of(scenario.to_dict()["content"]["curses"][curse][key])
    return DraftEdit(path=path, override=f"{path}={toml_text(value)}", label=_LABELS[key], before=before, after=after)

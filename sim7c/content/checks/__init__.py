"""The checks of `sim7c check`, which find likely mistakes in a scenario that is valid enough to be played.

An error is certain to stall games or to make an effect do nothing. A warning may be intended, but is worth a look.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sim7c.content import paths
from sim7c.content.checks import chains, directions, gains, names, needs, numbers, reach
from sim7c.content.readers.sources import DATA
from sim7c.content.references import Fault
from sim7c.content.scenario import Scenario

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class CheckFinding:
    """One error or warning that `sim7c check` reports."""

    severity: Severity
    kind: str
    path: str
    message: str  # The full text, which names the file, the path and the cause.


def findings(scenario: Scenario) -> list[CheckFinding]:
    """Run every check on a scenario and return what they find, with the errors before the warnings."""
    content = scenario.content
    reached, shipped = reach.Reach(content, scenario.curses), _shipped_cards(scenario)
    # Unchanged cards of the built-in `core` pack are exempt from the check for actions that cannot succeed. The action
    # that removes a State card may need the help of a Skill card that the user has not entered yet.
    unchanged_core_cards = {name for name, pack in shipped.items() if pack == "core"} - _changed_cards(scenario)
    searches: list[tuple[Severity, str, Iterable[Fault]]] = [
        ("error", "dangling number", numbers.dangling(content)),
        ("error", "number clash", numbers.clashes(content)),
        ("error", "unreachable goal", reached.missed_goals()),
        ("error", "unreachable waypoint", directions.unreachable_waypoints(content, scenario.curses, reached)),
        ("error", "cut off", directions.cut_off(content, scenario.curses, reached)),
        ("error", "endless chain", chains.endless(content)),
        ("warning", "circular chain", chains.circular(content)),
        ("warning", "late waypoint", directions.late_waypoints(content, scenario.curses)),
        ("warning", "one-way arrow", numbers.one_way_arrows(content)),
        ("warning", "contradictory arrows", numbers.contradictory_arrows(content)),
        ("warning", "shared number", numbers.shared_with_packs(content, shipped)),
        ("warning", "unraised counter", names.unraised_counters(content)),
        ("warning", "numeric counter", names.numeric_counters(content)),
        ("warning", "unknown banner", names.unknown_banners(content)),
        ("warning", "unknown keyword", names.unknown_keywords(content)),
        ("warning", "impossible need", needs.beyond_any_draw(content, set(reached.usable) - unchanged_core_cards)),
        ("warning", "dead end", numbers.dead_ends(content, scenario.curses)),
        ("warning", "endless gain", gains.loops(content, reached.usable)),
    ]
    return [
        CheckFinding(severity, kind, paths.dotted(keys), scenario.fault(keys, cause))
        for severity, kind, faults in searches
        for keys, cause in dict.fromkeys(faults)
    ]


def _changed_cards(scenario: Scenario) -> set[object]:
    """Return the IDs of the cards for which the user's files or overrides set any value."""
    provenance = scenario.provenance
    in_files = {name for source in provenance.sources if source.path for name in source.body.get("cards", {})}
    return in_files | {keys[1] for _, named in provenance.changes for keys in named if keys[0] == "cards" and keys[1:]}


def _shipped_cards(scenario: Scenario) -> dict[str, str]:
    """Map the ID of each built-in card in the scenario to the name of the pack or folder that defines it."""
    return {
        name: source.label.partition("/")[0]
        for source in scenario.provenance.sources
        if source.label.endswith(".toml")
        and "/" in source.label
        and (DATA / source.label).is_relative_to(DATA)
        and (DATA / source.label).is_file()
        for name in source.body.get("cards", {})
    }

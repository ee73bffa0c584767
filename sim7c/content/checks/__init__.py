"""Faults that the loader lets through, since the game can still be played: what `sim7c check` reports.

An error is sure to stall games or to leave a phrase without effect. A warning is worth a look.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sim7c.content import paths
from sim7c.content.checks import chains, gains, names, needs, numbers, reach
from sim7c.content.readers.sources import DATA
from sim7c.content.references import Fault
from sim7c.content.scenario import Scenario

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    """One fault."""

    severity: Severity
    kind: str
    path: str
    message: str  # names the file, the path and the cause


def findings(scenario: Scenario) -> list[Finding]:
    """Return every fault, errors first."""
    content = scenario.content
    reached, shipped = reach.Reach(content, scenario.curses), _shipped_cards(scenario)
    # A reported cure needs a Skill card that the owner may not have entered yet.
    as_reported = {name for name, pack in shipped.items() if pack == "core"} - _changed_cards(scenario)
    searches: list[tuple[Severity, str, Iterable[Fault]]] = [
        ("error", "dangling number", numbers.dangling(content)),
        ("error", "number clash", numbers.clashes(content)),
        ("error", "unreachable goal", reached.missed_goals()),
        ("error", "endless chain", chains.endless(content)),
        ("warning", "circular chain", chains.circular(content)),
        ("warning", "one-way arrow", numbers.one_way_arrows(content)),
        ("warning", "contradictory arrows", numbers.contradictory_arrows(content)),
        ("warning", "shared number", numbers.shared_with_packs(content, shipped)),
        ("warning", "unraised counter", names.unraised_counters(content)),
        ("warning", "numeric counter", names.numeric_counters(content)),
        ("warning", "unknown banner", names.unborne_banners(content)),
        ("warning", "unknown keyword", names.unborne_keywords(content)),
        ("warning", "impossible need", needs.beyond_any_draw(content, set(reached.usable) - as_reported)),
        ("warning", "dead end", numbers.dead_ends(content, scenario.curses)),
        ("warning", "endless gain", gains.loops(content, reached.usable)),
    ]
    return [
        Finding(severity, kind, paths.dotted(keys), scenario.fault(keys, cause))
        for severity, kind, faults in searches
        for keys, cause in dict.fromkeys(faults)
    ]


def _changed_cards(scenario: Scenario) -> set[object]:
    """Return the IDs of the cards that the user's files or overrides give any value."""
    provenance = scenario.provenance
    in_files = {name for source in provenance.sources if source.path for name in source.body.get("cards", {})}
    return in_files | {keys[1] for _, named in provenance.changes for keys in named if keys[0] == "cards" and keys[1:]}


def _shipped_cards(scenario: Scenario) -> dict[str, str]:
    """Map the ID of each card that comes with sim7c to its pack or file."""
    return {
        name: source.label.partition("/")[0]
        for source in scenario.provenance.sources
        if source.label.endswith(".toml")
        and "/" in source.label
        and (DATA / source.label).is_relative_to(DATA)
        and (DATA / source.label).is_file()
        for name in source.body.get("cards", {})
    }

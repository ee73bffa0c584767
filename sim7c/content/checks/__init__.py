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
    reached = reach.Reach(content, scenario.curses)
    searches: list[tuple[Severity, str, Iterable[Fault]]] = [
        ("error", "dangling number", numbers.dangling(content)),
        ("error", "number clash", numbers.clashes(content)),
        ("error", "unreachable goal", reached.missed_goals()),
        ("error", "endless chain", chains.endless(content)),
        ("warning", "circular chain", chains.circular(content)),
        ("warning", "one-way arrow", numbers.one_way_arrows(content)),
        ("warning", "contradictory arrows", numbers.contradictory_arrows(content)),
        ("warning", "shared number", numbers.shared_with_packs(content, _shipped_cards(scenario))),
        ("warning", "unraised counter", names.unraised_counters(content)),
        ("warning", "numeric counter", names.numeric_counters(content)),
        ("warning", "unknown banner", names.unborne_banners(content)),
        ("warning", "unknown keyword", names.unborne_keywords(content)),
        ("warning", "impossible need", needs.beyond_any_draw(content, reached.usable)),
        ("warning", "dead end", numbers.dead_ends(content, scenario.curses)),
        ("warning", "endless gain", gains.loops(content, reached.usable)),
    ]
    return [
        Finding(severity, kind, paths.dotted(keys), scenario.fault(keys, cause))
        for severity, kind, faults in searches
        for keys, cause in dict.fromkeys(faults)
    ]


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

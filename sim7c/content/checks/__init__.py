"""Faults that the loader lets through, since the game can still be played: what `sim7c check` reports.

An error is sure to stall games or to leave a phrase without effect. A warning is worth a look.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from sim7c.content import paths
from sim7c.content.checks import chains, gains, numbers, reach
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
    """Every fault, errors first."""
    content = scenario.content
    reached = reach.Reach(content, scenario.curses)
    searches: list[tuple[Severity, str, Iterable[Fault]]] = [
        ("error", "dangling number", numbers.dangling(content)),
        ("error", "unreachable goal", reached.missed_goals()),
        ("error", "endless chain", chains.endless(content)),
        ("warning", "circular chain", chains.circular(content)),
        ("warning", "one-way arrow", numbers.one_way_arrows(content)),
        ("warning", "dead end", numbers.dead_ends(content, scenario.curses)),
        ("warning", "endless gain", gains.loops(content, reached.usable)),
    ]
    return [
        Finding(severity, kind, paths.dotted(keys), scenario.fault(keys, cause))
        for severity, kind, faults in searches
        for keys, cause in dict.fromkeys(faults)
    ]

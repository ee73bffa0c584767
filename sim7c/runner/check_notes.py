"""Logging the errors and warnings of `check` before games are played."""

import logging
import os
from collections.abc import Iterable

from sim7c import notes
from sim7c.cancellation import cancellable
from sim7c.content.readers.sources import shipped_curses
from sim7c.content.scenario import Scenario

_LOGGER = notes.LOGGER.getChild("check")
_MOST_SHOWN = 5


def log_findings(scenarios: Iterable[Scenario]) -> None:
    """Log the first few findings of each scenario at level INFO. Unless that level is on, nothing is checked."""
    if not _LOGGER.isEnabledFor(logging.INFO):
        return
    from sim7c.content.checks import findings

    with notes.once():
        for scenario in scenarios:
            if not _is_shipped_curse(scenario) and notes.is_new(("checked", scenario.digest)):
                # Keep only the faults that have not been logged yet, since an edited scenario shares most of them with
                # its original.
                found = list(filter(notes.is_new, cancellable(findings, scenario)))
                for finding in found[:_MOST_SHOWN]:
                    _LOGGER.info("check %s: %s", finding.severity, finding.message)
                if len(found) > _MOST_SHOWN:
                    _LOGGER.info(
                        "check: %s: %d more; see sim7c check", scenario.provenance.label, len(found) - _MOST_SHOWN
                    )


def _is_shipped_curse(scenario: Scenario) -> bool:
    """Return whether this is an unchanged built-in curse, which has no faults and so need not be checked."""
    provenance = scenario.provenance
    as_shipped = not provenance.changes and scenario.curses == provenance.plays
    return as_shipped and provenance.label in shipped_curses() and not os.path.isfile(provenance.label)

"""Counting how often each harmful effect that may cause losses really happens in a game.

The event log does not say which line of a card's text an effect came from. A few games are therefore played with a
marker in front of each harmful effect. The marker adds to an unused counter an amount that identifies the effect.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from json import dumps
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from sim7c.content.language.effects import Effect, rewritten
from sim7c.errors import InputError
from sim7c.runner import Runner, Variant
from sim7c.studies.common import Harms
from sim7c.studies.difficulty.suspects import Suspect

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_MARKER = "_"  # the name of the unused counter to which each marked effect adds its identifying number
_GAMES = 200


def with_counted_times(
    runner: Runner, variant: Variant, suspects: Sequence[Suspect], harms: Harms, games: int
) -> list[Suspect]:
    """Return the candidate causes of losses, with `times` (occurrences per game) measured by playing some games.

    Only effects that depend on a condition, a choice or a trigger are measured. The others are returned unchanged.
    """
    edits, owners = marking_edits([suspect for suspect in suspects if suspect.is_conditional], harms)
    logged = replace(variant.edited(*edits), log_reader=_markers_in)
    try:
        (tally,) = runner.play([logged] if owners else [variant], min(games, _GAMES))
    except InputError:  # marking the effects made a card's text or the scenario exceed a size limit
        return list(suspects)
    times = dict.fromkeys(owners, 0.0)
    for number, path in enumerate(owners, 1):
        times[path] = max(times[path], tally.observed.get(number, 0) / tally.games)
    return [suspect.met(times[suspect.path]) if suspect.path in times else suspect for suspect in suspects]


def marking_edits(suspects: Iterable[Suspect], harms: Harms) -> tuple[list[str], list[str]]:
    """Return overrides that make each harmful effect of some phrases write a number of its own into the event log.

    The numbers count from 1. The second list has the path of the phrase that each number belongs to.
    """
    owners: list[str] = []

    def mark(path: str, effect: Effect, text: str) -> str:
        if not harms.cost(effect, on_failure=".failure." in path):
            return text
        owners.append(path)
        return f"count {_MARKER} {len(owners)}; {text}"

    phrases = {suspect.path: rewritten(suspect.text, partial(mark, suspect.path)) for suspect in suspects}
    return [f"{path}={dumps(phrase, ensure_ascii=False)}" for path, phrase in phrases.items()], owners


def marker_numbers(cell: "Cell", log: NDArray[Any]) -> NDArray[Any]:
    """Return, for each event of a game's log, the number that an effect marked by `marking_edits` wrote, or else 0."""
    from sim7c.kernel.log import LogEvent
    from sim7c.tables.codes import Verb

    event, verb, amount, counter = log.T[:4]
    marker = cell.names.counters.index(_MARKER) if _MARKER in cell.names.counters else -1
    return np.where((event == LogEvent.EFFECT) & (verb == Verb.COUNT) & (counter == marker), amount, 0)


def _markers_in(cell: "Cell", log: NDArray[Any]) -> Iterable[int]:
    numbers = marker_numbers(cell, log)
    return map(int, numbers[numbers > 0])

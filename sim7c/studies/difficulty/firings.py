"""Counting how often each harmful effect that may cause losses really happens in a game.

The event log does not say which line of a card's text an effect came from. A few games are therefore played with a
marker in front of each harmful effect. The marker adds to an unused counter an amount that identifies the effect.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from json import dumps
from typing import TYPE_CHECKING, Any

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
    owners: list[Suspect] = []  # the candidate cause that each marked effect belongs to; effect 1 is at index 0

    def marked(suspect: Suspect) -> str:
        def mark(effect: Effect, text: str) -> str:
            if not harms.cost(effect, on_failure=".failure." in suspect.path):
                return text
            owners.append(suspect)
            return f"count {_MARKER} {len(owners)}; {text}"

        return f"{suspect.path}={dumps(rewritten(suspect.text, mark), ensure_ascii=False)}"

    edits = [marked(suspect) for suspect in suspects if suspect.is_conditional]
    logged = replace(variant.edited(*edits), log_reader=_markers_in)
    try:
        (tally,) = runner.play([logged] if owners else [variant], min(games, _GAMES))
    except InputError:  # marking the effects made a card's text or the scenario exceed a size limit
        return list(suspects)
    times = {owner.path: 0.0 for owner in owners}
    for amount, owner in enumerate(owners, 1):
        times[owner.path] = max(times[owner.path], tally.observed.get(amount, 0) / tally.games)
    return [suspect.met(times[suspect.path]) if suspect.path in times else suspect for suspect in suspects]


def _markers_in(cell: "Cell", log: NDArray[Any]) -> Iterable[int]:
    """Return the number of each marked effect that happened in one game, read from the game's event log.

    An effect is marked by making it add its own number to an otherwise unused counter.
    """
    from sim7c.kernel.log import LogEvent
    from sim7c.tables.codes import Verb

    event, verb, amount, counter = log.T[:4]
    is_marker = (event == LogEvent.EFFECT) & (verb == Verb.COUNT) & (counter == cell.names.counters.index(_MARKER))
    return map(int, amount[is_marker])

"""Finding how often each suspected cause of losses occurs, and a game and an action in which to replay it.

The event log shows which action is taken and which penalty applies, but not where in the content an effect is written.
Some games are therefore played with a marker in front of each harmful effect. The marker adds the effect's identifying
number to an unused counter, and the log records that addition.

A marked game may come to differ from the unedited game. Only the markers before that point are used to choose a replay.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from json import dumps
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c import cancellation
from sim7c.content.language.effects import Effect, rewritten
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.paths import dotted
from sim7c.errors import InputError
from sim7c.runner import CellSpec, Variant
from sim7c.studies.common import Harms
from sim7c.studies.difficulty.suspects import Suspect

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

# To see in a game's log when a harmful effect happens, we make it also add an identifying number to an unused counter.
# This is that counter's name.
_MARKER = "_"
# The number of games in which harmful effects are counted, and the most games that are searched for an example of one.
_COUNTED_GAMES, _MOST_GAMES = 200, 300
# We search for a lost game as an example of each cause of losses. After this many games, a won game in which the cause
# occurs is accepted instead.
_MOST_GAMES_FOR_A_LOSS = 40


class Strike(NamedTuple):
    """An example of a cause of losses: a game's number, the action in which it occurs, and whether the game is lost.

    Action 0 stands for the set-up.
    """

    game: int
    action: int
    lost: bool


class MarkedGames:
    """Games played with each suspected harmful effect tagged, so that the event log shows when it happens.

    Args:
        cell: The scenario, player count, mode and agent.
        suspects: The suspected causes of losses. Action costs and unconditional penalties are not tagged, since the log
            already shows them.
        seed: The random seed.
        games: The most games to play.
    """

    def __init__(self, cell: CellSpec, suspects: Sequence[Suspect], seed: int, games: int) -> None:
        self._unedited, self._seed, self._games = Variant(cell).built(), seed, min(games, _MOST_GAMES)
        # For each number that tags a harmful effect in the event log, the path of that effect in the content.
        self._paths, harms = [""], Harms(Variant(cell))
        self._marked: Cell | None = None
        self._logs: dict[int, NDArray[Any]] = {}

        def mark(path: str, effect: Effect, text: str) -> str:
            if not harms.cost(effect, on_failure=".failure." in path):
                return text
            self._paths.append(path)
            return f"count {_MARKER} {len(self._paths) - 1}; {text}"

        texts = {suspect.path: suspect.text for suspect in suspects if _runs_effects(suspect)}
        edits = [f"{path}={dumps(rewritten(texts[path], partial(mark, path)), ensure_ascii=False)}" for path in texts]
        with suppress(InputError):  # Tagging the harmful effects may take the content past a limit on its size.
            self._marked = Variant(cell, tuple(edits)).built() if len(self._paths) > 1 else None

    def with_counted_times(self, suspects: Sequence[Suspect]) -> list[Suspect]:
        """Return the suspected causes of losses, with how often they happen per game (`times`) counted in play.

        Only those that depend on a condition, a choice or a trigger need counting. The others are returned unchanged.
        """
        counted = {suspect.path for suspect in suspects if suspect.is_conditional}.intersection(self._paths)
        if not (self._marked and counted):
            return list(suspects)
        games, times = min(self._games, _COUNTED_GAMES), Counter[str]()
        markers = sum(np.bincount(self._markers(game)[1], minlength=len(self._paths)) for game in range(games))
        for path, count in zip(self._paths, np.asarray(markers).tolist(), strict=True):
            times[path] = max(times[path], count)
        return [
            suspect.met(times[suspect.path] / games) if suspect.path in counted else suspect for suspect in suspects
        ]

    def strikes(self, suspects: Sequence[Suspect]) -> dict[str, Strike]:
        """Return for each suspected cause of losses, by its path, a game and an action in which it happens.

        A lost game is preferred. A cause is left out if it happens in none of the games.
        """
        from sim7c.kernel.log import LogEvent
        from sim7c.kernel.state import Outcome

        losses, found = [outcome for outcome in Outcome if outcome.name.startswith("LOST")], dict[str, Strike]()
        for game in range(self._games):
            cancellation.check()
            settled = {path for path, strike in found.items() if strike.lost or game >= _MOST_GAMES_FOR_A_LOSS}
            if not (wanted := [suspect for suspect in suspects if suspect.path not in settled]):
                break
            log = self._unedited.log(self._seed, game)
            lost = bool(np.isin(log[log[:, 0] == LogEvent.END, 1], losses).any())
            fired = self._marked_actions(game, log) if self._marked and any(map(_runs_effects, wanted)) else {}
            for suspect in wanted:
                is_marked = _runs_effects(suspect)
                action = fired.get(suspect.path) if is_marked else _logged_action(self._unedited, log, suspect)
                if action is not None and (lost or suspect.path not in found):
                    found[suspect.path] = Strike(game, action, lost)
        return found

    def _markers(self, game: int) -> tuple[NDArray[Any], NDArray[Any]]:
        """Return the event log of a game whose harmful effects are tagged, and the tag of each event (0 for none)."""
        from sim7c.kernel.log import LogEvent
        from sim7c.tables.codes import Verb

        assert self._marked
        cancellation.check()
        log = self._logs[game] if game in self._logs else self._marked.log(self._seed, game)
        # Cache the logs of only the first games. Later games are seldom read twice, and their logs can be large.
        if game < _MOST_GAMES_FOR_A_LOSS:
            self._logs[game] = log
        (event, verb, amount, counter, _), counters = log.T, self._marked.names.counters
        marker = counters.index(_MARKER) if _MARKER in counters else -1
        return log, amount * ((event == LogEvent.EFFECT) & (verb == Verb.COUNT) & (counter == marker))

    def _marked_actions(self, game: int, unedited: NDArray[Any]) -> dict[str, int]:
        """Return the number of the last action in which each harmful effect happens in a game, by the effect's path.

        The effects are found in a copy of the game in which they are tagged. That copy is used only up to the point
        where it first differs from the `unedited` event log.
        """
        from sim7c.kernel.log import LogEvent

        (log, numbers), compared = self._markers(game), (LogEvent.BEGIN, LogEvent.CARD, LogEvent.RESULT, LogEvent.END)
        places, original = np.flatnonzero(np.isin(log[:, 0], compared)), unedited[np.isin(unedited[:, 0], compared)]
        length = min(len(places), len(original))
        differing = np.flatnonzero((log[places[:length]] != original[:length]).any(axis=1))
        # An effect's tag is logged before the effect, so leave out the whole action in which the tagged and unedited
        # games first differ.
        actions = np.cumsum(log[:, 0] == LogEvent.BEGIN)
        is_shared = actions < actions[places[differing[0]] - 1] if len(differing) else np.ones(len(log), bool)
        return {self._paths[numbers[place]]: int(actions[place]) for place in np.flatnonzero(numbers * is_shared)}


def _runs_effects(suspect: Suspect) -> bool:
    """Return whether a suspected cause of losses is a card's effect, and not an action's cost or a lasting penalty."""
    return suspect.kind == "effect" or suspect.is_conditional


def _logged_action(cell: "Cell", log: NDArray[Any], suspect: Suspect) -> int | None:
    """Return the number of the last action of a game in which a suspect's cost or penalty applied, or None.

    A penalty that forbids an action or shrinks the hand leaves no event in the log, so it counts when its card comes
    into play.
    """
    from sim7c.kernel.log import LogEvent
    from sim7c.kernel.state import Zone

    names, (event, first, second, third, _) = cell.names, log.T
    if suspect.kind == "action":
        indices = [index for index, action in enumerate(names.actions) if action.path == suspect.path]
        strikes = (event == LogEvent.BEGIN) & np.isin(third, indices)
    else:
        prefixes = [f"{dotted(('cards', design.id))}." for design in names.designs]
        cards = [card for card, design in enumerate(names.cards) if suspect.path.startswith(prefixes[design])]
        phrases = [index for index, phrase in enumerate(names.modifiers) if phrase == suspect.text]
        strikes = (event == LogEvent.USE) & np.isin(third, phrases)
        if cards:
            strikes &= np.isin(second, cards)
        if not parse_modifier(suspect.text).types:
            in_play = (Zone.HAND, Zone.ITEM, Zone.SATCHEL, Zone.BOARD)
            strikes = (event == LogEvent.CARD) & np.isin(first, cards) & np.isin(second, in_play)
    return int(np.cumsum(event == LogEvent.BEGIN)[strikes][-1]) if strikes.any() else None

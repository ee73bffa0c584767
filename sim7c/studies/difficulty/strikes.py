"""Finding, for each cause of losses, a game and an action in which that cause strikes, so that it can be replayed.

The event log shows which action is taken and which penalty applies, but not which phrase an effect came from. So each
game is also played with a marker in front of each harmful effect. A marker counts only while the marked game is still
the same as the unedited one, which is the game that `replay` shows.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sim7c import cancellation
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.paths import dotted
from sim7c.errors import InputError
from sim7c.runner import CellSpec, Variant
from sim7c.runner.base_variants import load_engine
from sim7c.studies.common import Harms
from sim7c.studies.difficulty.firings import marker_numbers, marking_edits
from sim7c.studies.difficulty.suspects import Suspect

if TYPE_CHECKING:
    from sim7c.engine.games import Cell

_MOST_GAMES = 300
_MOST_GAMES_FOR_A_LOSS = 40  # after this many games, a won game is good enough as an example


class Strike(NamedTuple):
    """A game's number, the number of an action in it (0 for the set-up), and whether the game is lost."""

    game: int
    action: int
    lost: bool


def find_strikes(cell: CellSpec, suspects: Sequence[Suspect], seed: int, games: int) -> dict[str, Strike]:
    """Return the last moment at which each suspect strikes in one of a cell's games, under the suspect's path.

    A lost game is preferred. A suspect is left out if it strikes in none of the first games, up to `games` of them.
    """
    from sim7c.kernel.log import LogEvent
    from sim7c.kernel.state import Outcome

    load_engine()
    unedited, found = Variant(cell).built(), dict[str, Strike]()
    marked, owners = _with_markers(Variant(cell), [suspect for suspect in suspects if _runs_effects(suspect)])
    losses = [outcome for outcome in Outcome if outcome.name.startswith("LOST")]
    for game in range(min(games, _MOST_GAMES)):
        cancellation.check()
        settled = {path for path, strike in found.items() if strike.lost or game >= _MOST_GAMES_FOR_A_LOSS}
        if not (wanted := [suspect for suspect in suspects if suspect.path not in settled]):
            break
        log = unedited.log(seed, game)
        lost = bool(np.isin(log[log[:, 0] == LogEvent.END, 1], losses).any())
        needs_markers = any(map(_runs_effects, wanted))
        fired = _marked_actions(marked, marked.log(seed, game), log, owners) if marked and needs_markers else {}
        for suspect in wanted:
            action = fired.get(suspect.path) if _runs_effects(suspect) else _logged_action(unedited, log, suspect)
            if action is not None and (lost or suspect.path not in found):
                found[suspect.path] = Strike(game, action, lost)
    return found


def _runs_effects(suspect: Suspect) -> bool:
    """Return whether a suspect is a phrase of effects, and not an action's cost or a standing penalty."""
    return suspect.kind == "effect" or suspect.is_conditional


def _with_markers(variant: Variant, suspects: Sequence[Suspect]) -> tuple["Cell | None", list[str]]:
    """Return the cell with a marker before each harmful effect, and the path that marker 1, 2 and so on belongs to."""
    edits, owners = marking_edits(suspects, Harms(variant))
    with suppress(InputError):  # The markers may take a phrase or the content past a limit on its size.
        if owners:
            return variant.edited(*edits).built(), owners
    return None, []


def _marked_actions(cell: "Cell", log: NDArray[Any], unedited_log: NDArray[Any], owners: list[str]) -> dict[str, int]:
    """Return the last action in which each marker runs, before the marked game differs from the unedited one."""
    from sim7c.kernel.log import LogEvent

    compared = (LogEvent.BEGIN, LogEvent.CARD, LogEvent.RESULT, LogEvent.END)
    places, original = np.flatnonzero(np.isin(log[:, 0], compared)), unedited_log[np.isin(unedited_log[:, 0], compared)]
    length = min(len(places), len(original))
    differing = np.flatnonzero((log[places[:length]] != original[:length]).any(axis=1))
    # The marker comes before its effect, so the whole action in which the games part is left out.
    actions = np.cumsum(log[:, 0] == LogEvent.BEGIN)
    is_shared = actions < actions[places[differing[0]] - 1] if len(differing) else np.ones(len(log), bool)
    numbers = marker_numbers(cell, log)
    return {owners[numbers[place] - 1]: int(actions[place]) for place in np.flatnonzero(numbers * is_shared)}


def _logged_action(cell: "Cell", log: NDArray[Any], suspect: Suspect) -> int | None:
    """Return the number of the last action in which a game's party pays a suspected cost or suffers a penalty.

    A ban or a smaller hand leaves no event in the log, so these strike when their card comes into play.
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

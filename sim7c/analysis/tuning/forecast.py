"""A guess at any candidate's win rates, from what single edits do: their effects add up on the log-odds scale.

It only chooses what to race next. Nothing is reported that was not played.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from sim7c.analysis.tuning.problem import Edits, Knob
from sim7c.analysis.tuning.race import FIRST_ROUND, Race, Rates

_SHORTLIST = 24
_STRONGEST = 4  # knobs that are shortlisted for their strength alone, since they may offset another
_SCREENING_GAMES = 40_000
_GRID = 0.015  # forecasts this close in log-odds count as the same
_ALIKE = 3  # candidates kept for each forecast
_BEAM = 6000


def _log_odds(rates: Rates) -> Rates:
    return np.log(rates / (1 - rates))


class Forecast:
    """The measured effect of each promising knob, changed alone from the candidate `around`."""

    def __init__(self, race: Race, around: Edits) -> None:
        self._race, self._around, self._knobs = race, around, race.problem.knobs
        self._unit = min(race.ceiling, _SCREENING_GAMES)
        edits = [(knob, value) for knob in self._shortlist() for value in _levels(self._knobs[knob])]
        measured = self._effects(edits, min(6 * self._unit // len(edits), self._unit // 4))
        self._tables: dict[int, Rates] = {}  # for each knob: [value, cell]
        for knob in dict.fromkeys(knob for knob, _ in edits):
            levels = _levels(self._knobs[knob])
            by_cell = np.array([measured[knob, value] for value in levels]).T
            self._tables[knob] = np.array([np.interp(self._knobs[knob].values, levels, one) for one in by_cell]).T

    def candidates(self, anchor: Edits) -> list[tuple[Edits, float]]:
        """Small candidates for each outcome that the knobs can give, with their forecast misses.

        The forecast starts from the games of `anchor`, and so is best for candidates that resemble it.
        """
        start = _log_odds(self._race.rates(anchor))
        for knob, table in self._tables.items():
            values, now = self._knobs[knob].values, self._knobs[knob].now
            start = start + table[values.index(now)] - table[values.index(dict(anchor).get(knob, now))]
        odds, steps = start[None], np.zeros((1, 0), np.int64)
        for knob, table in self._tables.items():
            moves = np.array(self._knobs[knob].values) - self._knobs[knob].now
            parent, pick = np.divmod(np.arange(len(odds) * len(moves)), len(moves))
            odds = odds[parent] + (table - table[moves == 0])[pick]
            count, size = np.count_nonzero(steps, axis=1)[parent], np.abs(steps).sum(axis=1)[parent]
            kept = self._worth_keeping(odds, count + (moves[pick] != 0), size + np.abs(moves[pick]))
            odds, steps = odds[kept], np.column_stack([steps[parent[kept]], moves[pick[kept]]])
        edited, knobs = self._race.problem.edited, list(self._tables)
        values = (steps + [self._knobs[knob].now for knob in knobs]).tolist()
        found = [edited((), dict(zip(knobs, row, strict=True))) for row in values]
        return list(zip(found, self._misses(odds).tolist(), strict=True))

    def _misses(self, odds: Rates) -> Rates:
        return self._race.misses((1 + np.tanh(odds / 2)) / 2)

    def _worth_keeping(self, odds: Rates, count: NDArray[np.int64], size: NDArray[np.int64]) -> NDArray[np.int64]:
        """Return the rows to keep in the beam: the few smallest candidates for each forecast, up to `_BEAM`."""
        grid = np.round(odds / _GRID).astype(np.int64)
        order = np.lexsort((size, count, *grid.T))
        kept = order[_places(grid[order]) < _ALIKE]
        kept = kept[np.lexsort((self._misses(odds[kept]), count[kept]))]
        return kept[np.argsort(_places(count[kept, None]), kind="stable")[:_BEAM]]

    def _effects(self, edits: Sequence[tuple[int, int]], games: int) -> dict[tuple[int, int], Rates]:
        race, games = self._race, max(games, FIRST_ROUND)
        turned = {edit: race.problem.edited(self._around, dict([edit])) for edit in edits}
        race.play([self._around, *turned.values()], games)
        before = _log_odds(race.rates(self._around, games))
        return {edit: _log_odds(race.rates(one, games)) - before for edit, one in turned.items()}

    def _shortlist(self) -> list[int]:
        """Return the most promising knobs, found by successive halving on each knob's extremes."""
        race = self._race
        wanted = _log_odds(np.clip(race.centres, 0.01, 0.99)) - _log_odds(race.rates(self._around))
        alive = self._in_play()
        while len(alive) > _SHORTLIST:
            one_way = len(alive) > 2 * _SHORTLIST and abs(np.sign(wanted).sum()) == len(wanted)
            ends = [bool(wanted[0] < 0)] if one_way else [True, False]
            edits = [(knob, self._knobs[knob].end(harder=end)) for knob in alive for end in ends]
            effects = self._effects(edits, 3 * self._unit // len(edits))
            helpful = sorted(effects, key=lambda edit: -float((effects[edit] * wanted).sum()))
            strong = sorted(effects, key=lambda edit: -float(np.abs(effects[edit]).sum()))
            ranked = dict.fromkeys(knob for knob, _ in strong[:_STRONGEST] + helpful)
            alive = list(ranked)[: max(len(alive) // 3, _SHORTLIST)]
        return sorted({*alive, *dict(self._around)})

    def _in_play(self) -> list[int]:
        """Return the knobs to screen. If there are many, those of actions that nobody took are left out."""
        everything = list(range(len(self._knobs)))
        if len(everything) <= 2 * _SHORTLIST or self._around:
            return everything
        return [knob for knob in everything if self._race.uses[knob]] or everything


def _levels(knob: Knob) -> list[int]:
    """Return the values to play: the present one, its neighbours, the ends, and halfway to each."""
    here, last = knob.values.index(knob.now), len(knob.values) - 1
    places = {0, here // 2, max(here - 1, 0), here, min(here + 1, last), (here + last + 1) // 2, last}
    return [knob.values[place] for place in sorted(places)]


def _places(rows: NDArray[np.int64]) -> NDArray[np.int64]:
    """Return, for each of these sorted rows, how many equal rows come before it."""
    index = np.arange(len(rows))
    fresh = np.concatenate([[True], (rows[1:] != rows[:-1]).any(axis=1)])
    return index - np.maximum.accumulate(np.where(fresh, index, 0))

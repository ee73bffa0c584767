"""Cheaply estimating the handicap at which each of many edited games is won half of the time.

The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won, and a search
for it plays several strains. But a small edit only shifts the curve of win rate against strain. The win rate at the
unedited game's margin, together with the slope of that curve, therefore gives the edited game's margin.
"""

import math
from functools import cached_property

import numpy as np
from typing_extensions import override

from sim7c import limits
from sim7c.runner import WON, Budget, Request, Runner, StoppingRule, Variant
from sim7c.runner.margin_search import MarginSearch
from sim7c.stats import Z_95, Margin
from sim7c.stats.margins import Crossing
from sim7c.studies.common import Margins
from sim7c.studies.common.scales import Pairs

# To measure how steeply the win rate falls as the handicap rises, this many games are played at each of two handicaps.
_SLOPE_GAMES = 500
# The log-odds of a win are taken to be linear in the handicap only while the win rate is this near to 50%.
_NEAR_A_HALF = 0.3
# A handicap discards whole cards, so the win rate falls in steps as the handicap rises. The fall counts as smooth if
# one more point of handicap discards at least this many more cards in a game.
_SMOOTH = 1.5
# A full search for the handicap that gives a 50% win rate plays up to about this many different handicaps.
_STRAINS_OF_A_SEARCH = 5


class RoughMargins(Margins):
    """Estimates the handicap that gives a 50% win rate: quickly in early rounds, and precisely in the last.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won. The
    quick estimate plays an edited game at a single strain, and extrapolates from its win rate there.

    Args:
        runner: The runner that plays the games.
        unchanged: The unedited game. `play` must find its margin before any pair is played.
        full_games: The games at each strain in the last round, whose estimates are as precise as a full search.
    """

    def __init__(self, runner: Runner, unchanged: Variant, full_games: int) -> None:
        super().__init__(runner)
        self._unchanged, self._full_games = unchanged, full_games
        self._found: dict[Variant, dict[int, Margin]] = {}
        self._compared: dict[tuple[Variant, Variant], tuple[Margin, Margin]] = {}

    @cached_property
    def on_fresh_games(self) -> "RoughMargins":
        """A copy of this object that uses another random seed, and so plays games that have not been used yet.

        Where it can, the copy estimates the handicap for a 50% win rate from games at a single handicap.
        """
        other = RoughMargins(self.runner.search, self._unchanged, limits.GAMES)
        other._searches, other._slope = dict(self._searches), self._slope
        return other

    @override
    def play_against(self, pairs: Pairs, budget: Budget) -> None:
        def compare(variant: Variant, baseline: Variant, slope: float) -> StoppingRule[None]:
            before = yield from self._margin(baseline, budget.games, slope)
            self._compared[variant, baseline] = (yield from self._margin(variant, budget.games, slope)), before

        self.runner.follow([compare(variant, baseline, self._slope) for variant, baseline in pairs])

    @override
    def margins(self, variant: Variant, baseline: Variant) -> tuple[Margin, Margin]:
        return self._compared[variant, baseline]

    @property
    def _own_margin(self) -> Margin:
        return super().margins(self._unchanged, self._unchanged)[0]

    @cached_property
    def _slope(self) -> float:
        """The fall in the log-odds of a win per point of handicap, or 0 if the curve is too steep or flat to tell."""
        own, search = self._own_margin.estimate, MarginSearch(self._unchanged, self.runner)
        # Estimate how many points of handicap change the log-odds of a win by 1. The width of the margin's confidence
        # interval gives a rough answer.
        distance = max(own.half_width * math.sqrt(own.games) / (2 * Z_95), 1)
        low, high = _playable(own.value - distance), _playable(own.value + distance)
        self.runner.play([search.at(round(own.value))], self._full_games)
        tallies = self.runner.play([search.at(low), search.at(high)], _SLOPE_GAMES)
        easy, hard = (float(tally.column()[:_SLOPE_GAMES].mean()) for tally in tallies)
        return (_log_odds(easy) - _log_odds(hard)) / (high - low) if 0.05 < hard < 0.45 < 0.55 < easy < 0.95 else 0.0

    def _margin(self, variant: Variant, games: int, slope: float) -> StoppingRule[Margin]:
        """Return the handicap at which an edited game is won half of the time (its margin), from this many games.

        Where possible, the margin is extrapolated from games at one handicap. `slope` is the fall in the log-odds of a
        win for each point of handicap.

        The last round extrapolates only if the win rate falls smoothly. It plays as many games as a full search would,
        all at the margin that the previous round estimated. That handicap is so close to the true margin that an error
        in `slope` hardly matters.
        """
        found, search = self._found.setdefault(variant, {}), MarginSearch(variant, self.runner)
        own, is_last = self._own_margin, games >= self._full_games
        extrapolates = slope and (not is_last or own.cards_per_point >= _SMOOTH)
        if is_last and not extrapolates and variant == self._unchanged:
            return own
        if (games := _STRAINS_OF_A_SEARCH * games if is_last and extrapolates else games) not in found:
            near = found[max(found)] if is_last and found else own
            is_near = extrapolates and near.estimate.known
            margin = (yield from self._extrapolated(search, near, games, slope)) if is_near else None
            found.setdefault(games, margin or (yield from search.find(games, own.strains)))
        return found[games]

    def _extrapolated(
        self, search: MarginSearch, near: Margin, games: int, slope: float
    ) -> StoppingRule[Margin | None]:
        """Estimate the handicap at which an edited game is won half of the time, from games at one nearby handicap.

        The result is None if the edited game's win rate there is too far from a half to extrapolate.
        """
        strain = round(near.estimate.value)
        yield Request([search.at(strain)], games)
        tally = self.runner.tally(search.at(strain))
        wins = tally.column()[:games].astype(np.float32)
        if abs((rate := float(wins.mean())) - 0.5) > _NEAR_A_HALF:
            return None
        errors = np.linspace(-Z_95, Z_95, len(self._own_margin.crossings)) / math.sqrt(games * rate * (1 - rate))
        crossings = [Crossing(strain, strain + 1, (_log_odds(rate) + error) / slope) for error in errors.tolist()]
        return Margin(
            games, crossings=crossings, cards_per_point=tally.total("cards", WON) / tally.wins / 100, wins=wins
        )


def _log_odds(rate: float) -> float:
    return math.log(rate / (1 - rate))


def _playable(strain: float) -> int:
    return min(max(round(strain), limits.LEAST_STRAIN), limits.STRAIN)

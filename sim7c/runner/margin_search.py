"""Searching for the handicap at which half of the games are won, by choosing which handicaps (strains) to play.

The search starts with few games at widely spaced strains, and repeats with more games at strains nearer the margin.
`stats/margins.py` defines the margin, and works it out from the games.

The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
"""

import math
from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.runner.playing import Runner
from sim7c.runner.stopping import Request, StoppingRule
from sim7c.runner.tally import WON
from sim7c.runner.variants import Variant
from sim7c.stats import Z_95, Margin
from sim7c.stats.margins import Crossing, ends_and_middle, find_crossings

FIRST_GAMES = 100  # the games played at each handicap (strain) in the first, rough search for a 50% win rate
GROWTH = 4  # the factor by which the games grow from one search to the next
_FIRST_STEP = 16  # the distance between the first handicaps that are tried, in cards discarded per 100 drawn
# The search interpolates between two played handicaps only if their win rates differ by at most this many standard
# errors.
_WIDEST_GAP = 8
# The search for the handicap at which an edited game wins 50% starts at the handicap where the unedited game does. If
# the edited game's win rate there is this close to 50%, no wider search is needed.
_NEAR_A_HALF = 0.2

NEVER_WON = f"no game is won, even at a strain of {limits.LEAST_STRAIN}"
ALWAYS_WON = f"most games are won at any strain up to {limits.STRAIN:,}, so the deck is no danger"
LOST_OTHERWISE = "most games are lost to doom or by elimination, which no strain changes"
STALLING = f"games stall so often that fewer than half are won, even at a strain of {limits.LEAST_STRAIN}"
SELDOM_WON = f"fewer than half of the games are won, even at a strain of {limits.LEAST_STRAIN}"
TOO_FLAT = "at one end of the scale of strains, these games cannot tell the win rate from a half"
ALWAYS_IN_TIME = f"most games are won with any head start up to {limits.STRAIN:,} ticks, so the clock is no danger"
SELDOM_IN_TIME = f"fewer than half of the games are won, even with {-limits.LEAST_STRAIN} more ticks of time"


class MarginSearch:
    """The search for the margin of one version of the game. It remembers its result for each number of games.

    The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.
    """

    def __init__(self, variant: Variant, runner: Runner) -> None:
        self._variant, self._runner = variant, runner
        self._margins: dict[int, Margin] = {}

    @cached_property
    def own_strain(self) -> int:
        """The handicap (cards discarded by force per 100 drawn) that the game has before the search changes it."""
        return self._variant.strain

    @property
    def margin(self) -> Margin:
        """The estimate of the handicap that gives a 50% win rate, from the search with the most games so far."""
        return self._margins[max(self._margins)]

    def at(self, strain: int) -> Variant:
        """Return a copy of the game with its handicap set to `strain` cards discarded by force for every 100 drawn."""
        return self._variant.strained(strain - self.own_strain)

    def find(self, games: int, near: Sequence[int] = (), final_games: int = 0) -> StoppingRule[Margin]:
        """Find the margin.

        The margin is the strain (cards discarded by force for every 100 drawn) at which half of the games are won.

        Args:
            games: The number of games to play at each strain.
            near: Strains among which the margin is expected to lie, such as those around a baseline's margin.
            final_games: The games at each strain that the last search is expected to have, for progress updates.
        """
        if games not in self._margins:
            margin = yield from self._find(games, near, max(games, final_games))
            self._margins.setdefault(games, margin)
        return self._margins[games]

    def _find(self, games: int, near: Sequence[int], final_games: int) -> StoppingRule[Margin]:
        own, rough_games = self._runner.tally(self._variant), min(games, FIRST_GAMES)
        if own.games >= rough_games and own.other_losses > 0.5 and not self._variant.strained_counter:
            return Margin(games, LOST_OTHERWISE)
        fewer_games = max((count for count in self._margins if count < games), default=0)
        if near and not fewer_games:
            yield Request([self.at(strain) for strain in near], rough_games, final_games)
            if min(abs(self._wins(strain, rough_games).mean() - 0.5) for strain in near) < _NEAR_A_HALF:
                return (yield from self._narrow_down(games, near, final_games))
        if games <= 2 * FIRST_GAMES and not fewer_games:
            return (yield from self._narrow_down(games, near or [0], final_games))
        fewer_games = max(fewer_games, math.ceil(games / GROWTH))
        rough = yield from self.find(fewer_games, final_games=final_games)
        if rough.reason and rough.final:
            return Margin(games, rough.reason)
        if rough.reason or not (near and near[0] <= rough.estimate.value <= near[-1]):
            ends = [0] if rough.reason else [math.floor(rough.estimate.low), math.ceil(rough.estimate.high)]
            near = rough.strains if rough.strains and games < 2 * fewer_games else ends
        return (yield from self._narrow_down(games, near, final_games))

    def _narrow_down(self, games: int, start: Iterable[int], final_games: int) -> StoppingRule[Margin]:
        """Play further handicaps (strains) until the one that gives a 50% win rate is closely bracketed.

        The search ends when each end of its confidence interval lies between two played strains that are close
        together.
        """
        strains, half_width = sorted(set(start)), Z_95 * 0.5 / math.sqrt(games)
        while True:
            yield Request([self.at(strain) for strain in strains], games, final_games)
            wins = np.array([self._wins(strain, games) for strain in strains])
            easiest, hardest = wins[0].mean() - 0.5, wins[-1].mean() - 0.5
            if hardest > half_width and strains[-1] == limits.STRAIN:
                return Margin(games, ALWAYS_IN_TIME if self._variant.strained_counter else ALWAYS_WON)
            if easiest < -half_width and strains[0] == limits.LEAST_STRAIN:
                return Margin(games, self._why_seldom_won(), final=easiest < -2 * half_width)
            step = strains[-1] - strains[0] or _FIRST_STEP
            more = {max(strains[0] - step, limits.LEAST_STRAIN)} if easiest <= half_width else set()
            more |= {min(strains[-1] + step, limits.STRAIN)} if hardest >= -half_width else set()
            if more and more <= set(strains):
                return Margin(games, TOO_FLAT, final=False)
            if not more:
                margin = self._margin_at(find_crossings(strains, wins), games)
                crossings = ends_and_middle(margin.crossings)
                more = {_strain_near(crossing) for crossing in crossings if not self._is_straight(crossing, margin)}
                if not more:
                    return margin
            strains = sorted({*strains, *more})

    def _wins(self, strain: int, games: int) -> NDArray[np.bool_]:
        return self._runner.tally(self.at(strain)).column()[:games]

    def _margin_at(self, crossings: Sequence[Crossing], games: int) -> Margin:
        left, right, fraction = ends_and_middle(crossings)[1]
        tallies = [self._runner.tally(self.at(strain)) for strain in (left, right)]
        cards, games_won = (sum(tally.total(name, WON) for tally in tallies) for name in ("cards", "games"))
        cards_in_a_win = cards / max(games_won, 1)
        wins = (1 - fraction) * self._wins(left, games) + fraction * self._wins(right, games)
        return Margin(
            games,
            crossings=crossings,
            cards_per_point=cards_in_a_win / 100,
            wins=wins.astype(np.float32),
            in_ticks=bool(self._variant.strained_counter),
        )

    def _is_straight(self, crossing: Crossing, margin: Margin) -> bool:
        """Return whether the win rate between two played handicaps is straight enough for linear interpolation.

        The interpolation error must be small compared with the sampling error. There are two sources of interpolation
        error. First, the curve bends if the handicaps are far apart. Second, the win rate falls in steps, one for each
        further discarded card, and those steps are wide in a game that draws few cards.
        """
        width, standard_error = crossing.right - crossing.left, 0.5 / math.sqrt(margin.games)
        gap = self._wins(crossing.left, margin.games).mean() - self._wins(crossing.right, margin.games).mean()
        return width == 1 or bool(gap <= min(standard_error * min(_WIDEST_GAP, width * margin.cards_per_point), 0.25))

    def _why_seldom_won(self) -> str:
        if self._variant.strained_counter:
            return SELDOM_IN_TIME
        easiest = self._runner.tally(self.at(limits.LEAST_STRAIN))
        not_won = 1 - easiest.win_rate.value
        if easiest.other_losses > not_won / 2:
            return LOST_OTHERWISE
        if not easiest.wins and not self._runner.tally(self._variant).wins:
            return NEVER_WON
        return STALLING if easiest.stalled / easiest.games > not_won / 2 else SELDOM_WON


def _strain_near(crossing: Crossing) -> int:
    """Return the next whole-number handicap (strain) to play, near where the win rate is estimated to cross 50%.

    `crossing` lies between two strains that were played. The result is kept in the middle half of that gap.
    """
    strain = round(crossing._replace(fraction=min(max(crossing.fraction, 0.25), 0.75)).strain)
    return min(max(strain, crossing.left + 1), crossing.right - 1)

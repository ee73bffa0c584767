"""Finding a good way by playing. docs/agents.md describes the method.

Ways are compared at break-even, where half of the games are won, since a difference between them shows best there.
"""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, cycle, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.runner.playing import Runner
from sim7c.runner.tally import LOST, OTHER_LOSSES, Tally
from sim7c.runner.variants import Variant
from sim7c.stats.ranking import Features, Sample, log_odds, posterior_scores
from sim7c.wayfinding.proposals import Proposal, WayFinder

_FIRST_WAYS = 26  # the most ways with different goals that are played in the first round
# For each round: how often the best ways are changed before it, the ways to play, and the games for each.
_ROUNDS = ((5, 16, 96), (2, 10, 160), (2, 9, 160), (2, 8, 192), (0, 4, 448))
_CHANGES = 30  # the number of changed ways that are made each time
_PROBES, _PROBE_GAMES = 4, 64  # the steps of the search for break-even, and the games in each
_HIGHEST_STRAIN = 400
_MOST_PAIRED_GOALS = 12  # with more goals than this, only the order of neighbouring goals is a feature of a way
_LOG_ODDS_PER_CARD = 0.025  # roughly what one card is worth at break-even
_RIVAL_LOOKS = (160, 480, 1440)  # the games after which a rival is compared with the way that is held
_RIVAL_Z = 2.6  # a rival must be better by this many standard errors


def at_break_even(runner: Runner, variant: Variant, strain: int = 0) -> Variant:
    """Return a variant at about the strain where it wins half of its games. The search starts from `strain`."""
    variant = variant.strained(strain - variant.strain)
    for _ in range(_PROBES):
        (tally,) = runner.play([variant], _PROBE_GAMES)
        variant = _toward_break_even(variant, tally)
    return variant


class WayRace:
    """A race among the ways that a finder proposes, in which the best are improved by small changes.

    Each round plays the ways that are likeliest to be the best, by a regression on all the games so far.
    """

    def __init__(self, finder: WayFinder) -> None:
        self._finder, self._random = finder, np.random.default_rng(0)
        self._features: dict[Proposal, Features] = {}
        self._samples: list[Sample] = []

    def run(self, runner: Runner, reference: Variant) -> tuple[list[Proposal], int]:
        """Return every way that was played, the best first, and about the strain at which the best breaks even."""
        if self._finder.is_fixed:
            return [self._finder.plain], 0
        self._add(certain := cancellable(partial(self._finder.first_proposals, _FIRST_WAYS)))
        ranking, current = list[Proposal](), reference
        for number, (changes, ways, games) in enumerate(_ROUNDS):
            for _ in range(changes):
                cancellable(self._change_the_best)
            if len(self._features) == 1:
                return certain, 0
            likely = self._likely_best(4 * ways)
            entrants = list(dict.fromkeys([*certain, *likely]))[: max(ways, len(certain) + 2)]
            if not number:
                current = at_break_even(runner, replace(reference, way=likely[0].way))
            current = replace(current, first_game=current.first_game + _ROUNDS[-1][2])
            tallies = runner.play([replace(current, way=proposal.way) for proposal in entrants], games)
            for proposal, tally in zip(entrants, tallies, strict=True):
                self._samples.append(Sample(list(self._features).index(proposal), number, tally.wins, games))
            means = dict(zip(self._features, self._scores(0)[:, 0].tolist(), strict=True))
            ranking = sorted(dict.fromkeys([*ranking, *entrants]), key=means.__getitem__, reverse=True)
            current = _toward_break_even(current, tallies[entrants.index(min(entrants, key=ranking.index))])
            certain = ranking[:2]
        return ranking, current.strain

    def _add(self, proposals: Iterable[Proposal]) -> None:
        self._features |= {proposal: _features(proposal) for proposal in proposals if proposal not in self._features}

    def _change_the_best(self) -> None:
        parents = self._likely_best(_CHANGES // 2)
        self._add([self._finder.changed(parent, parents) for parent in islice(cycle(parents), _CHANGES)])

    def _likely_best(self, draws: int) -> list[Proposal]:
        """Return the way that is expected to be the best, and then the best in each of some random draws."""
        proposals = list(self._features)
        return [proposals[best] for best in self._scores(draws).argmax(axis=0)]

    def _scores(self, draws: int) -> NDArray[np.float64]:
        return posterior_scores(list(self._features.values()), self._samples, draws, self._random)


def better_rival(runner: Runner, held: Variant, rivals: Sequence[Variant]) -> Variant | None:
    """Return the rival that wins most, if paired games show that it is significantly better than the variant `held`."""
    for games in _RIVAL_LOOKS:
        runner.play([held, *rivals] if rivals else [], games)
        gains = {rival: runner.difference(rival, held, _RIVAL_Z) for rival in rivals}
        best = max(gains, key=lambda rival: gains[rival].value, default=None)
        if best and gains[best].low > 0:
            return best
        rivals = [rival for rival, gain in gains.items() if gain.value > 0.02]
    return None


def _toward_break_even(variant: Variant, tally: Tally) -> Variant:
    """Return the variant with the strain that its games suggest for break-even. Only losses by the deck count."""
    decided = tally.wins + tally.total("games", LOST) - tally.total("games", OTHER_LOSSES)
    # The more cards a game draws, the more its luck evens out, and the fewer points of strain change the odds.
    points = 220 / math.sqrt(max(tally.total("cards") / tally.games, 10)) * max(1 + variant.strain / 200, 0.7)
    strain = variant.strain + round(points * max(-3, min(log_odds(tally.wins, decided), 3)))
    return variant.strained(min(max(strain, limits.LEAST_STRAIN), _HIGHEST_STRAIN) - variant.strain)


def _features(proposal: Proposal) -> Features:
    """Describe a way for the regression. The first guess and the sizes are rough, and the games soon outweigh them."""
    net = _LOG_ODDS_PER_CARD * (proposal.prizes - proposal.cost)
    cost, stretch = _LOG_ODDS_PER_CARD * proposal.cost, _LOG_ODDS_PER_CARD * proposal.hardest_stretch
    goals = proposal.way.goals
    pairs = combinations(goals, 2) if len(goals) <= _MOST_PAIRED_GOALS else pairwise(goals)
    # Each terrain, each pair of goals in its order, and the way as a whole may have a small effect of its own.
    small = dict.fromkeys([*proposal.way.terrains, *pairs, proposal.way], 0.1)
    totals: dict[Hashable, float] = {"net": 0.3 * net, "cost": 0.1 * cost, "stretch": 0.4 * stretch}
    return Features(0.3 * net - 0.7 * stretch, {**totals, **dict.fromkeys(goals, 0.3), **small})

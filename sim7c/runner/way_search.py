"""Finding a good way by playing. docs/agents.md describes the method.

Ways are compared at break-even, where half of the games are won, since a difference between them shows best there.
"""

from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, cycle, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.runner.break_even import at_its_limit, toward_break_even
from sim7c.runner.playing import Runner
from sim7c.runner.variants import Variant
from sim7c.stats.ranking import Features, Sample, posterior_scores
from sim7c.wayfinding.proposals import Proposal, WayFinder

_FIRST_WAYS = 26  # the most ways with different goals that are played in the first round
# For each round: how often the best ways are changed before it, the ways to play, and the games for each.
_ROUNDS = ((5, 16, 96), (2, 10, 160), (2, 9, 160), (2, 8, 192), (0, 4, 448))
# Where games have fewer actions than this, the later rounds play more of them in the same time, up to twice as many.
_LONG_GAME, _MOST_FACTOR = 250, 2
_CHANGES = 30  # the number of changed ways that are made each time
_MOST_PAIRED_GOALS = 12  # with more goals than this, only the order of neighbouring goals is a feature of a way
_LOG_ODDS_PER_CARD = 0.025  # roughly what one card is worth at break-even
_LOG_ODDS_PER_CLOCK = 4.0  # roughly what the whole length of a clock is worth
_RIVAL_LOOKS = (160, 480, 1440)  # the games after which a rival is compared with the way that is held
_RIVAL_Z = 2.6  # a rival must be better by this many standard errors


class WayRace:
    """A race among the ways that a finder proposes, in which the best are improved by small changes.

    Each round plays the ways that are likeliest to be the best, by a regression on all the games so far.
    """

    def __init__(self, finder: WayFinder) -> None:
        self._finder, self._random = finder, np.random.default_rng(0)
        self._features: dict[Proposal, Features] = {}
        self._samples: list[Sample] = []

    def run(self, runner: Runner, reference: Variant) -> tuple[list[Proposal], Variant]:
        """Return every way that was played, the best first, and the variant on the best way at about break-even."""
        if self._finder.is_fixed:
            return [self._finder.plain], self._alone(runner, reference)
        self._add(certain := cancellable(partial(self._finder.first_proposals, _FIRST_WAYS)))
        ranking, current, factor = list[Proposal](), reference, 1.0
        for number, (changes, ways, least_games) in enumerate(_ROUNDS):
            games = round(factor * least_games)
            for _ in range(changes):
                cancellable(self._change_the_best)
            if len(self._features) == 1:
                return certain, self._alone(runner, reference)
            likely = self._likely_best(4 * ways)
            entrants = list(dict.fromkeys([*certain, *likely]))[: max(ways, len(certain) + 2)]
            # A better way can be limited by another resource than the first guess was.
            if not number or (number == 1 and self._finder.has_clocks):
                current = at_its_limit(
                    runner, replace(current, way=(ranking or likely)[0].way), current.strain if number else 0
                )
            current = replace(current, first_game=current.first_game + _MOST_FACTOR * _ROUNDS[-1][2])
            tallies = runner.play([replace(current, way=proposal.way) for proposal in entrants], games)
            for proposal, tally in zip(entrants, tallies, strict=True):
                self._samples.append(Sample(list(self._features).index(proposal), number, tally.wins, games))
            means = dict(zip(self._features, self._scores(0)[:, 0].tolist(), strict=True))
            ranking = sorted(dict.fromkeys([*ranking, *entrants]), key=means.__getitem__, reverse=True)
            current = toward_break_even(current, tallies[entrants.index(min(entrants, key=ranking.index))])
            actions = max(tally.total("actions") / games for tally in tallies)
            factor = min(max(_LONG_GAME / (actions + 1), 1), _MOST_FACTOR)
            # The round's own winners go on too, in case the regression misses what is good about them.
            wins = {proposal: tally.wins for proposal, tally in zip(entrants, tallies, strict=True)}
            winners = sorted(entrants, key=wins.__getitem__, reverse=True)[: len(entrants) // 5]
            certain = list(dict.fromkeys([*ranking[:2], *winners]))
        return ranking, replace(current, way=ranking[0].way)

    def _alone(self, runner: Runner, reference: Variant) -> Variant:
        """Return the variant on the only way that there is. It is played only if a clock may be its limit."""
        variant = replace(reference, way=self._finder.plain.way)
        return at_its_limit(runner, variant) if self._finder.has_clocks else variant.strained(-variant.strain)

    def _add(self, proposals: Iterable[Proposal]) -> None:
        new = (proposal for proposal in proposals if proposal not in self._features)
        self._features |= {proposal: _features(proposal, self._finder.errands) for proposal in new}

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


def _features(proposal: Proposal, errands: Container[int]) -> Features:
    """Describe a way for the regression. The first guess and the sizes are rough, and the games soon outweigh them."""
    net = _LOG_ODDS_PER_CARD * (proposal.prizes - proposal.cost)
    cost, stretch = _LOG_ODDS_PER_CARD * proposal.cost, _LOG_ODDS_PER_CARD * proposal.hardest_stretch
    goals = proposal.way.goals
    pairs = combinations(goals, 2) if len(goals) <= _MOST_PAIRED_GOALS else pairwise(goals)
    # Each terrain, each pair of goals in its order, and the way as a whole may have a small effect of its own.
    small = dict.fromkeys([*proposal.way.terrains, *pairs, proposal.way], 0.1)
    # What one goal gives may help with a later one, so the order can matter far more than its pairs suggest.
    small[tuple(goal for route in proposal.outline.goals for goal in route if goal not in errands)] = 0.3
    totals: dict[Hashable, float] = {"net": 0.3 * net, "cost": 0.1 * cost, "stretch": 0.4 * stretch}
    totals["ticks"] = ticks = _LOG_ODDS_PER_CLOCK * proposal.clock_share
    return Features(0.3 * net - 0.7 * stretch - ticks, {**totals, **dict.fromkeys(goals, 0.3), **small})

"""Finding a good way through a curse by playing many proposed ones. docs/agents.md describes the method.

A way is a plan for getting through a curse: which actions the party aims for, in what order and by which paths.

Ways are compared under a handicap at which half of the games are won, since a difference shows best there.
"""

from collections.abc import Container, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, cycle, islice, pairwise

import numpy as np
from numpy.typing import NDArray

from sim7c.cancellation import cancellable
from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.break_even import at_its_limit, toward_break_even
from sim7c.runner.playing import Runner
from sim7c.stats.ranking import Features, Sample, posterior_scores
from sim7c.wayfinding.proposals import Proposal, WayFinder

# The most proposed ways through the curse, each with different goals, that the search's first round plays.
_FIRST_WAYS = 26
# For each round of the search for the best way through a curse: how many batches of variations of the best ways are
# made first, how many ways are played, and the games for each.
_ROUNDS = ((5, 16, 96), (2, 10, 160), (2, 9, 160), (2, 8, 192), (0, 4, 448))
# If games have fewer actions than the first number, later rounds of the search play more games, by at most the second
# number as a factor.
_LONG_GAME, _MOST_FACTOR = 250, 2
_CHANGES = 30  # the number of variations of the best ways through the curse that are made in one batch
# The regression that ranks plans has a feature for the order of each pair of goals. With more goals than this, it has
# one only for neighbouring goals.
_MOST_PAIRED_GOALS = 12
_LOG_ODDS_PER_CARD = 0.025  # roughly how much one more card raises the log-odds of a win, near a 50% win rate
_LOG_ODDS_PER_CLOCK = 4.0  # roughly how much using all the time before a deadline lowers the log-odds of a win
# The numbers of games after which an alternative way through the curse is tested against the current one.
_RIVAL_LOOKS = (160, 480, 1440)
_RIVAL_Z = 2.6  # an alternative way through the curse must win more by this many standard errors to be adopted


class WayRace:
    """A search for the best way through a curse, which plays proposed ways in rounds and varies the best ones.

    Each round plays the ways that are likeliest to be the best, by a regression on all the games so far.
    """

    def __init__(self, finder: WayFinder) -> None:
        self._finder, self._random = finder, np.random.default_rng(0)
        self._features: dict[Proposal, Features] = {}
        self._samples: list[Sample] = []

    def run(self, runner: Runner, reference: BaseVariant) -> tuple[list[Proposal], BaseVariant]:
        """Run the search, and return every way through the curse that was played, the best first.

        Also returns `reference` set to the best way, and handicapped so that it wins about half of its games.
        """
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
            # Find whether time or the deck limits the party, and the handicap that gives a 50% win rate. With a
            # deadline this is repeated in the second round, since a better plan may have another limit.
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
            # The ways that won most in this round also go on to the next, in case the regression underrates them.
            wins = {proposal: tally.wins for proposal, tally in zip(entrants, tallies, strict=True)}
            winners = sorted(entrants, key=wins.__getitem__, reverse=True)[: len(entrants) // 5]
            certain = list(dict.fromkeys([*ranking[:2], *winners]))
        return ranking, replace(current, way=ranking[0].way)

    def _alone(self, runner: Runner, reference: BaseVariant) -> BaseVariant:
        """Return `reference` set to the only possible way through the curse, for when there is nothing to search.

        Games are played only if the curse has a deadline, to find whether time or the deck limits the party.
        """
        variant = replace(reference, way=self._finder.plain.way)
        return at_its_limit(runner, variant) if self._finder.has_clocks else variant.strained(-variant.strain)

    def _add(self, proposals: Iterable[Proposal]) -> None:
        new = (proposal for proposal in proposals if proposal not in self._features)
        self._features |= {proposal: _features(proposal, self._finder.errands) for proposal in new}

    def _change_the_best(self) -> None:
        parents = self._likely_best(_CHANGES // 2)
        self._add([self._finder.changed(parent, parents) for parent in islice(cycle(parents), _CHANGES)])

    def _likely_best(self, draws: int) -> list[Proposal]:
        """Return the proposed way with the highest predicted win rate, and then the best in each of `draws` samples.

        The samples are drawn from the regression's posterior distribution (Thompson sampling).
        """
        proposals = list(self._features)
        return [proposals[best] for best in self._scores(draws).argmax(axis=0)]

    def _scores(self, draws: int) -> NDArray[np.float64]:
        return posterior_scores(list(self._features.values()), self._samples, draws, self._random)


def better_rival(runner: Runner, held: BaseVariant, rivals: Sequence[BaseVariant]) -> BaseVariant | None:
    """Return the alternative in `rivals` that wins most, if it is significantly better than the current choice, `held`.

    All of them play the same games. The result is None if no alternative is significantly better.
    """
    for games in _RIVAL_LOOKS:
        runner.play([held, *rivals] if rivals else [], games)
        gains = {rival: runner.difference(rival, held, _RIVAL_Z) for rival in rivals}
        best = max(gains, key=lambda rival: gains[rival].value, default=None)
        if best and gains[best].low > 0:
            return best
        rivals = [rival for rival, gain in gains.items() if gain.value > 0.02]
    return None


def _features(proposal: Proposal, errands: Container[int]) -> Features:
    """Return the features of a proposed way through the curse, for the regression that predicts its win rate.

    The prior guess and the features' scales are rough, because the results of games soon outweigh them.
    """
    net = _LOG_ODDS_PER_CARD * (proposal.prizes - proposal.cost)
    cost, stretch = _LOG_ODDS_PER_CARD * proposal.cost, _LOG_ODDS_PER_CARD * proposal.hardest_stretch
    goals = proposal.way.goals
    pairs = combinations(goals, 2) if len(goals) <= _MOST_PAIRED_GOALS else pairwise(goals)
    # Give a feature with a small prior effect to each terrain, each ordered pair of goals, and the plan as a whole.
    small = dict.fromkeys([*proposal.way.terrains, *pairs, proposal.way], 0.1)
    # Give the complete order of the required goals a feature with a larger prior effect, since one goal's reward may
    # help with a later one.
    small[tuple(goal for route in proposal.outline.goals for goal in route if goal not in errands)] = 0.3
    totals: dict[Hashable, float] = {"net": 0.3 * net, "cost": 0.1 * cost, "stretch": 0.4 * stretch}
    totals["ticks"] = ticks = _LOG_ODDS_PER_CLOCK * proposal.clock_share
    return Features(0.3 * net - 0.7 * stretch - ticks, {**totals, **dict.fromkeys(goals, 0.3), **small})

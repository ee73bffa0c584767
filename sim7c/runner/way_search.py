"""Finding a good way through a curse by playing many proposed ones. docs/agents.md describes the method.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

Ways are compared under a handicap at which half of the games are won, since a difference shows best there.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

from sim7c.cancellation import cancellable
from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.break_even import at_its_limit, toward_break_even
from sim7c.runner.playing import Runner
from sim7c.runner.tally import LOST, Keep
from sim7c.stats.ranking import can_catch_up
from sim7c.tables.ways import Way
from sim7c.wayfinding.candidates import first_candidates, goal_lists, has_small_map, local_changes, path_candidates
from sim7c.wayfinding.proposals import Proposal, WayFinder

_Rounds = Sequence[tuple[int, int]]
"""The rounds of a knockout among ways through the map, each as (total games per way, most ways that survive)."""
_Entrants = dict[Way, Proposal]

_GOAL_ROUNDS = (64, 14), (192, 7), (384, 4)
_PATH_ROUNDS = (56, 30), (144, 14), (320, 7), (512, 4)
_CHANGE_ROUNDS = (64, 12), (192, 6), (512, 4)
_FINAL_ROUNDS = (896, 2), (1408, 1)
# If games are much shorter than this many actions, the final rounds play up to this many times as many of them.
_USUAL_ACTIONS, _MOST_FINAL_FACTOR = 400, 3
_IMPROVEMENTS = 2  # how many times the search plays its best ways through the map against changed copies of them
_LEADERS = 4  # the search tries small changes to this many of its best ways through the curse
_LOSS_GAMES = 192  # the number of games played to find out at which goals a way through the curse loses
_CHECKED_WAYS = 24  # this many of the best ways are compared again with the real deadline, if the search moved it
# Ways through the map are compared under a handicap at which the best wins about 50%. The handicap is adjusted once
# that win rate is clearly further than this from 50%.
_MOST_IMBALANCE = 0.1
# An alternative way through the curse is tested against the current one after each of these numbers of games. It plays
# on only if it leads by more than the share of games that is paired with that number.
_RIVAL_LOOKS = (160, 0.02), (480, 0.02), (1440, 0.025), (3600, 1.0)
_RIVAL_Z = 2.6  # an alternative way through the curse must win more by this many standard errors to be adopted


class WayRace:
    """A search for the best way through a curse, by successive halving (Karnin, Koren and Somekh, 2013).

    Args:
        runner: Plays the games.
        reference: The version of the game whose best way is sought.
        finder: Makes the ways.

    Attributes:
        variant: `reference` set to the leading way, and handicapped so that it wins about half of its games.
    """

    def __init__(self, runner: Runner, reference: BaseVariant, finder: WayFinder) -> None:
        self._runner, self._finder, self.variant = runner, finder, reference
        self._ranking: dict[Way, Proposal] = {}

    def run(self) -> list[Way]:
        """Run the search, and return every way through the curse that was played, the best first."""
        finder = self._finder
        if finder.fixed_way:
            return self._alone(finder.fixed_way)
        lists = cancellable(goal_lists, finder)
        has_other_goals = len(lists) > 1
        paths = self._ways_of(first_candidates(finder, has_other_goals=has_other_goals))
        if len(paths) == 1 and not has_other_goals:
            return self._alone(*paths)
        self._find_limit(next(iter(paths)))
        leaders = self._race(paths, _GOAL_ROUNDS if has_other_goals else _PATH_ROUNDS)
        if has_other_goals:
            seed = next(iter(leaders.values())).seed
            self._race(self._ways_of(Proposal(goals, seed) for goals in lists), _GOAL_ROUNDS)
            # The goals have changed, so check again whether the party runs short of time or of cards first.
            if finder.has_clocks:
                self._find_limit(self.variant.played_way)
            paths = self._ways_of(cancellable(path_candidates, finder, self._ranking.values()))
            leaders = self._race(dict(islice(self._ranking.items(), 2)) | paths, _PATH_ROUNDS)
        for _ in range(_IMPROVEMENTS):
            if changes := self._local_changes():
                leaders = self._race(leaders | changes, _CHANGE_ROUNDS)
        self._race(leaders, self._final_rounds())
        if (tally := self._runner.tally(self.variant)).games:
            self.variant = toward_break_even(self.variant, tally)
        return self._checked_without_handicap() if self.variant.strained_counter else list(self._ranking)

    def _final_rounds(self) -> _Rounds:
        """Return the rounds that decide among the last few ways through the curse. Short games get larger rounds."""
        (tally,) = self._runner.play([self.variant], _CHANGE_ROUNDS[0][0])
        factor = min(max(_USUAL_ACTIONS * tally.games // max(tally.total("actions"), 1), 1), _MOST_FINAL_FACTOR)
        return [(factor * games, most) for games, most in _FINAL_ROUNDS]

    def _checked_without_handicap(self) -> list[Way]:
        """Return the ranked ways through the map, after testing the best few again with the real deadline.

        A runner-up moves to the front if it then wins significantly more.
        """
        rivals = [replace(self.variant, way=way) for way in islice(self._ranking, 1, _CHECKED_WAYS)]
        best = _best_with_real_deadline(self._runner, self.variant, rivals)
        return list(dict.fromkeys([best.played_way, *self._ranking]))

    def _ways_of(self, proposals: Iterable[Proposal]) -> _Entrants:
        """Return the distinct ways through the map that these proposals give, each with its first proposal."""
        ways: _Entrants = {}
        for proposal in proposals:
            ways.setdefault(cancellable(self._finder.way, proposal), proposal)
        return ways

    def _local_changes(self) -> _Entrants:
        """Return some unplayed ways through the curse that differ a little from the best ones so far."""
        leaders = dict(islice(self._ranking.items(), _LEADERS))
        losses = self._losses(leaders) if has_small_map(self._finder) else []
        return self._ways_of(cancellable(local_changes, self._finder, list(leaders.values()), self._ranking, losses))

    def _losses(self, ways: Iterable[Way]) -> list[int]:
        """Return how many games are lost after each number of completed goals, over these ways through the map."""
        tallies = self._runner.play([replace(self.variant, way=way, keep=Keep.DETAILS) for way in ways], _LOSS_GAMES)
        return list(map(sum, zip_longest(*(tally.histogram("goals", LOST).tolist() for tally in tallies), fillvalue=0)))

    def _race(self, entrants: _Entrants, rounds: _Rounds) -> _Entrants:
        """Play these ways through the map in knockout rounds, and return the survivors.

        All the entrants move to the top of the search's ranking, in the order of their results.
        """
        for games, most in rounds:
            if len(entrants) == 1 and self._ranking.keys() >= entrants.keys():
                break
            played = self._runner.play([replace(self.variant, way=way) for way in entrants], games)
            tallies = dict(zip(entrants, played, strict=True))
            wins = Counter({way: int(tally.column()[:games].sum()) for way, tally in tallies.items()})
            ranked = {way: entrants[way] for way, _ in wins.most_common()}
            self._ranking = ranked | {way: proposal for way, proposal in self._ranking.items() if way not in ranked}
            best = next(iter(ranked))
            entrants = {way: ranked[way] for way in islice(ranked, most) if can_catch_up(wins[way], wins[best], games)}
            self.variant, leader = replace(self.variant, way=best), tallies[best]
            # The best way through the map so far owes some of its wins to luck, so change the handicap only if its win
            # rate is clearly far from 50%.
            if leader.win_rate.low > 0.5 + _MOST_IMBALANCE or leader.win_rate.high < 0.5 - _MOST_IMBALANCE:
                self.variant = toward_break_even(self.variant, leader)
        return entrants

    def _find_limit(self, way: Way) -> None:
        """Find whether time or cards limit a party on this way through the map, and the handicap for 50% wins."""
        start = self.variant.strain if self._ranking else 0
        self.variant = at_its_limit(self._runner, replace(self.variant, way=way), start)

    def _alone(self, way: Way) -> list[Way]:
        """Finish a search that found only one way through the map, and return that way in a list.

        Games are played only if the curse has a deadline, to find out whether time or cards limit the party.
        """
        self.variant = replace(self.variant, way=way).strained(-self.variant.strain)
        if self._finder.has_clocks:
            self._find_limit(way)
        return [way]


def better_rival(runner: Runner, held: BaseVariant, rivals: Sequence[BaseVariant]) -> BaseVariant | None:
    """Return the alternative in `rivals` that wins most, if it is significantly better than the current choice, `held`.

    All of them play the same games. The result is None if no alternative is significantly better. If their handicap
    has moved a deadline, the winner is tested against all the others again with the real deadline.
    """
    best = _significantly_better(runner, held, rivals) or held
    best = _best_with_real_deadline(runner, best, [variant for variant in (held, *rivals) if variant is not best])
    return None if best is held else best


def _best_with_real_deadline(runner: Runner, leader: BaseVariant, rivals: Sequence[BaseVariant]) -> BaseVariant:
    """Return `leader`, unless one of `rivals` wins significantly more once their deadline is no longer moved.

    An earlier deadline favours ways that spend cards to save time, even if the party really has time to spare.
    """
    if not (leader.strained_counter and leader.strain):
        return leader
    real = {rival.strained(-rival.strain): rival for rival in rivals}
    better = _significantly_better(runner, leader.strained(-leader.strain), list(real))
    return real[better] if better else leader


def _significantly_better(runner: Runner, held: BaseVariant, rivals: Sequence[BaseVariant]) -> BaseVariant | None:
    """Return the variant in `rivals` that wins most, or None if none wins significantly more than `held`."""
    for games, least_lead in _RIVAL_LOOKS:
        runner.play([held, *rivals] if rivals else [], games)
        gains = {rival: runner.difference(rival, held, _RIVAL_Z) for rival in rivals}
        best = max(gains, key=lambda rival: gains[rival].value, default=None)
        if best and gains[best].low > 0:
            return best
        rivals = [rival for rival, gain in gains.items() if gain.value > least_lead]
    return None

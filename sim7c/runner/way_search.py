"""Finding a good way through a curse by playing many proposed ones. docs/agents.md describes the method.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.

Ways are compared under a handicap at which half of the games are won, since a difference shows best there. A
handicap makes the game harder or easier, by forcing discards or by moving a deadline.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim7c.cancellation import cancellable
from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.break_even import at_its_limit, toward_break_even
from sim7c.runner.playing import Runner
from sim7c.runner.way_rivals import best_with_real_deadline
from sim7c.runner.way_standings import Standings
from sim7c.tables.ways import Way
from sim7c.wayfinding.changes import Changes
from sim7c.wayfinding.goal_lists import goal_lists
from sim7c.wayfinding.outlines import Outline, Outliner
from sim7c.wayfinding.proposals import Goals, WayFinder
from sim7c.wayfinding.sampling import Boldness, changed_ways


class _Effort(NamedTuple):
    """How much a search plays. Numbers of games are per way, and apply to games of the usual length.

    Attributes:
        first_games: The games that each generated way plays at first.
        rounds: The most rounds in which the best ways are changed.
        games: The games that each changed way plays in one round.
        orders: How many orders of the goals have their best way changed in the first round. Later rounds use fewer.
        first: How many changed ways the first round tries, and how much they may differ from the best ways.
        last: The same for the last round. The rounds in between go evenly from `first` to `last`.
    """

    first_games: int
    rounds: int
    games: int
    orders: int
    first: Boldness
    last: Boldness


# A small map gets more rounds with fewer changes at once, since its side trips and orders interact more strongly.
_ON_A_LARGE_MAP = _Effort(48, 10, 96, 1, Boldness(9, 6, 1.0), Boldness(9, 3, 0.5))
_ON_A_SMALL_MAP = _Effort(64, 18, 56, 4, Boldness(12, 3, 0.6), Boldness(12, 2, 0.4))
# On a small map whose goals the designer has not ordered, the best order takes longer to find.
_IN_ANY_ORDER = _ON_A_SMALL_MAP._replace(rounds=36, orders=6)
_ONE_ORDER_FROM = 0.8  # after this share of the rounds, only the best way of all is changed
_PATIENCE = 5  # the rounds end early once this many in a row have all started from the same single way
# The search ends with these rounds. Each pair gives how many of the best ways play, and how many games each plays.
_FINAL_ROUNDS = (4, 160), (3, 300)
# The number of random paths. If there are several lists of goals, _FIRST_PATHS of them lead through the cheapest list,
# and the others are shared among the _GOAL_LISTS best lists.
_PATHS, _FIRST_PATHS, _GOAL_LISTS = 40, 16, 4
_LISTS_PLAYED_AGAIN = 8
# A typical game has this many actions. The number of games is scaled up if games are shorter and down if they are
# longer, by a factor within these limits.
_USUAL_ACTIONS, _GAME_FACTORS = 320, (0.5, 3.0)
_CHECKED_WAYS = 24  # this many of the best ways are compared again with the real deadline, if the search moved it
_MOST_IMBALANCE = 0.05  # the handicap is adjusted once the best way's win rate is clearly further than this from 50%
_HANDICAP_STEP = 0.5  # at first, this share of the estimated adjustment to the handicap is made
_HOPELESS_Z = 2.5  # a way is not played again if it trails the best by more than this many standard deviations


class WayRace:
    """A search for the best way through a curse. It plays random ways, and then changed copies of the best ones.

    Args:
        runner: Plays the games.
        reference: The version of the game whose best way is sought.
        finder: Makes the ways.

    Attributes:
        variant: After the search, `reference` with a handicap at which the best way wins about half of its games.
    """

    def __init__(self, runner: Runner, reference: BaseVariant, finder: WayFinder) -> None:
        self._runner, self._finder, self.variant = runner, finder, reference
        self._outliner, self._seeds = Outliner(finder), dict[Outline, int]()
        self._standings = Standings(runner, self._outliner)
        usual = _ON_A_SMALL_MAP if finder.has_small_map else _ON_A_LARGE_MAP
        self._effort = _IN_ANY_ORDER if finder.explores_orders else usual
        self._game_factor, self._handicap_step, self._last_adjustment = 1.0, _HANDICAP_STEP, 0

    def run(self) -> list[Way]:
        """Run the search, and return every way through the curse that was played, the best first.

        Pass those that are kept to `WayFinder.completed`, which is too slow to be applied to all of them.
        """
        finder, way_of, standings = self._finder, self._outliner.way, self._standings
        if finder.fixed_way:
            return self._alone(finder.fixed_way)
        lists = cancellable(goal_lists, finder)
        paths = self._drawn((finder.plain_goals, seed) for seed in range(_FIRST_PATHS if lists[1:] else _PATHS))
        if len(paths) == len(lists) == 1:
            return self._alone(way_of(paths[0]))
        self._find_limit(way_of(paths[0]))
        self._play(paths, self._effort.first_games)
        if lists[1:]:
            self._compare_goals(lists)
        self._improve()
        for most, games in _FINAL_ROUNDS:
            self._compare(standings.contenders(most, _HOPELESS_Z), games)
        ways = list(dict.fromkeys(map(way_of, standings.ranking)))
        self.variant = replace(self.variant, way=ways[0])
        if (tally := standings.tally(self.variant, standings.ranking[0])).games:
            self.variant = toward_break_even(self.variant, tally, self._handicap_step)
        return self._checked_without_handicap(ways) if self.variant.strained_counter else ways

    def _compare_goals(self, lists: Sequence[Goals]) -> None:
        """Play every list of goals with the path seed that has done best. Then play the best lists with new seeds."""
        standings, games = self._standings, self._effort.first_games
        seed = self._seeds[standings.ranking[0]]
        self._compare([standings.ranking[0], *self._drawn((goals, seed) for goals in lists)], games)
        self._compare(standings.contenders(_LISTS_PLAYED_AGAIN, _HOPELESS_Z), self._effort.games)
        # The goals have changed, so check again whether the party runs short of time or of cards first.
        if self._finder.has_clocks:
            self._find_limit(self._outliner.way(standings.ranking[0]), self.variant.strain)
        best = list(dict.fromkeys(outline.goals for outline in standings.ranking))[:_GOAL_LISTS]
        paths = self._drawn((best[seed % len(best)], seed) for seed in range(_FIRST_PATHS, _PATHS))
        self._play([standings.ranking[0], *paths], games)

    def _improve(self) -> None:
        """Play changed copies of the best ways, round after round."""
        effort, standings, earlier_leaders = self._effort, self._standings, list[list[Outline]]()
        changes, random = Changes(self._outliner, list(self._seeds)), np.random.default_rng(0)
        for progress in np.linspace(0, 1, effort.rounds):
            leaders = self._best_by_order()[: round(np.interp(progress, (0, _ONE_ORDER_FROM), (effort.orders, 1)))]
            if earlier_leaders[-_PATIENCE:] == [leaders[:1]] * _PATIENCE:
                break
            earlier_leaders.append(leaders)
            ways, most, spread = np.average([effort.first, effort.last], axis=0, weights=[1 - progress, progress])
            boldness = Boldness(round(ways), round(most), spread)
            # The best way plays in every round, so its games need not wait until the changed ways are known.
            with standings.playing_ahead(self.variant, leaders[0], round(effort.games * self._game_factor)):
                changed = cancellable(changed_ways, leaders, changes, standings.belief, boldness, random)
            self._compare([leaders[0], *changed], effort.games)

    def _best_by_order(self) -> list[Outline]:
        """Return the best way for each order in which the goals' sites are first reached, the best of them first."""
        sites, best = self._outliner.target_sites, dict[tuple[int, ...], Outline]()
        for outline in self._standings.ranking:
            best.setdefault(tuple(entry for entry in outline.entries if entry in sites), outline)
        return list(best.values())

    def _drawn(self, requests: Iterable[tuple[Goals, int]]) -> list[Outline]:
        """Generate a way for each pair of goals and random seed, and return those that are new."""
        known = len(self._seeds)
        for goals, seed in requests:
            self._seeds.setdefault(cancellable(self._outliner.drawn, goals, seed), seed)
        return list(self._seeds)[known:]

    def _compare(self, outlines: Sequence[Outline], games: int) -> None:
        """Play more games on these ways, unless there is only one."""
        if len(set(outlines)) > 1:
            self._play(outlines, games)

    def _play(self, outlines: Sequence[Outline], games: int) -> None:
        """Play more games on these ways, and then adjust the handicap if the best way is far from winning half."""
        self._standings.play(self.variant, outlines, round(games * self._game_factor))
        leader = self._standings.tally(self.variant, self._standings.ranking[0])
        if not leader.games:
            return
        actions = max(leader.total("actions") / leader.games, 1)
        self._game_factor = float(np.clip(_USUAL_ACTIONS / actions, *_GAME_FACTORS))
        # The best way so far owes some of its wins to luck, so its win rate must be clearly far from 50%.
        if max(leader.win_rate.low - 0.5, 0.5 - leader.win_rate.high) > _MOST_IMBALANCE:
            adjustment = toward_break_even(self.variant, leader, self._handicap_step).strain - self.variant.strain
            if adjustment * self._last_adjustment < 0:  # the last adjustment overshot
                self._handicap_step /= 2
            self.variant = toward_break_even(self.variant, leader, self._handicap_step)
            self._last_adjustment = adjustment

    def _checked_without_handicap(self, ways: Sequence[Way]) -> list[Way]:
        """Return the ranked ways through the map, after testing the best few again with the real deadline.

        A runner-up moves to the front if it then wins significantly more.
        """
        rivals = [replace(self.variant, way=way) for way in ways[1:_CHECKED_WAYS]]
        return list(dict.fromkeys([best_with_real_deadline(self._runner, self.variant, rivals).played_way, *ways]))

    def _find_limit(self, way: Way, strain: int = 0) -> None:
        """Find whether time or cards limit a party on this way through the map, and the handicap for 50% wins."""
        self.variant = at_its_limit(self._runner, replace(self.variant, way=way), strain)
        self._handicap_step, self._last_adjustment = _HANDICAP_STEP, 0

    def _alone(self, way: Way) -> list[Way]:
        """Finish a search that found only one way through the map, and return that way in a list.

        Games are played only if the curse has a deadline, to find out whether time or cards limit the party.
        """
        self.variant = replace(self.variant, way=way).strained(-self.variant.strain)
        if self._finder.has_clocks:
            self._find_limit(way)
        return [way]

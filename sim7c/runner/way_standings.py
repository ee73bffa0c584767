"""The games that a search for the best way through a curse has played, and what they say about each way.

A way is how a party gets through a curse: the order of its goals, its ending, its errands and its path.
"""

from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace

import numpy as np

from sim7c.cancellation import cancellable
from sim7c.runner.base_variants import BaseVariant
from sim7c.runner.playing import Runner
from sim7c.runner.stopping import Request, StoppingRule
from sim7c.runner.tally import WON, Keep, Tally
from sim7c.stats.hazards import Belief, Candidates, HazardModel
from sim7c.wayfinding.features import Describer
from sim7c.wayfinding.outlines import Outline, Outliner

# Each way plays its own range of this many game numbers. With the same games, ways that begin alike would share their
# luck, and the model would mistake it for the merit of that beginning.
_GAMES_PER_WAY = 1 << 16


class Standings:
    """Plays ways through a curse, and ranks them by a model in which similar ways inform each other.

    Args:
        runner: Plays the games.
        outliner: Makes the ways.

    Attributes:
        ranking: All the ways that have been played, the best first.
    """

    def __init__(self, runner: Runner, outliner: Outliner) -> None:
        self._runner, self._outliner, self._describer = runner, outliner, Describer(outliner)
        self.ranking: list[Outline] = []
        # `_handicaps` gives each handicap a number. `_variants` holds what is played for each way and handicap number.
        self._handicaps, self._variants = dict[tuple[str, int], int](), dict[tuple[Outline, int], BaseVariant]()
        self._latest_handicap = 0

    def play(self, reference: BaseVariant, outlines: Iterable[Outline], games: int) -> None:
        """Play each of these ways for `games` more games under the handicap of `reference`, and rank all ways anew."""
        self._latest_handicap = self._handicap_of(reference)
        variants = [self._variant(reference, outline) for outline in dict.fromkeys(outlines)]
        self._runner.follow((self._more_games(variant, games) for variant in variants), all_at_once=True)
        cancellable(self._rank)

    def playing_ahead(self, reference: BaseVariant, outline: Outline, games: int) -> AbstractContextManager[None]:
        """Return a context during which a spare thread plays the first way of the next call of `play`."""
        return self._runner.playing_ahead(self._variant(reference, outline), games)

    def tally(self, reference: BaseVariant, outline: Outline) -> Tally:
        """Return the games of one way under the handicap of `reference`. There may be none."""
        variant = self._variants.get((outline, self._handicap_of(reference)))
        return self._runner.tally(variant) if variant else Tally()

    def belief(self, outlines: Sequence[Outline]) -> Belief:
        """Return what the games so far say about these ways under the latest handicap, whether played or not."""
        return self._model.belief(self._candidates([(outline, self._latest_handicap) for outline in outlines]))

    def contenders(self, most: int, z: float) -> list[Outline]:
        """Return up to `most` of the best ways, without any that trail the best by over `z` standard deviations."""
        return [self.ranking[index] for index in self.belief(self.ranking[:most]).contenders(z)]

    def _handicap_of(self, variant: BaseVariant) -> int:
        return self._handicaps.setdefault((variant.strained_counter, variant.strain), len(self._handicaps))

    def _variant(self, reference: BaseVariant, outline: Outline) -> BaseVariant:
        """Return the version of the game that is played for a way under the handicap of `reference`."""
        if (key := (outline, self._handicap_of(reference))) not in self._variants:
            way, first_game = self._outliner.way(outline), _GAMES_PER_WAY * (1 + len(self._variants))
            self._variants[key] = replace(reference, way=way, first_game=first_game, keep=Keep.GOALS)
        return self._variants[key]

    def _more_games(self, variant: BaseVariant, games: int) -> StoppingRule[None]:
        yield Request([variant], self._runner.tally(variant).games + games)

    def _candidates(self, keys: Sequence[tuple[Outline, int]]) -> Candidates:
        outlines, handicaps = zip(*keys, strict=True)
        return Candidates(*self._describer.features(outlines), np.array(handicaps))

    def _rank(self) -> None:
        """Fit the model to all the games so far, and rank the ways by it."""
        candidates = self._candidates(list(self._variants))
        arrivals, losses = np.zeros((2, *candidates.has_stage.shape))
        for index, ((outline, _), variant) in enumerate(self._variants.items()):
            tally = self._runner.tally(variant)
            stages, lost = self._describer.by_stage(outline, tally.histogram("goals", slice(WON.stop, None)))
            arrivals[stages, index], losses[stages, index] = tally.games - np.cumsum(lost) + lost, lost
        self._model = HazardModel(candidates, arrivals, losses)
        played = (outline for outline, _ in self._variants)
        means = dict(zip(played, self._model.means_in_group(self._latest_handicap).tolist(), strict=True))
        self.ranking = sorted(means, key=means.__getitem__, reverse=True)

"""Finding a good way by playing. docs/agents.md describes the method.

Ways are compared at break-even, where half of the games are won, since a difference between them shows best there.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sim7c import limits
from sim7c.cancellation import cancellable
from sim7c.runner.playing import Runner
from sim7c.runner.tally import LOST, OTHER_LOSSES, Tally
from sim7c.runner.variants import Variant
from sim7c.stats.ranking import Features, Sample, log_odds, posterior_scores
from sim7c.tables.ways import Way
from sim7c.wayfinding.proposals import Proposal, WayFinder

_FIRST_WAYS, _FIRST_GAMES = 26, 96
_ROUNDS = ((9, 160), (9, 160), (8, 192), (4, 448))  # the most ways in each later round, and the games for each
_CHANGES = 60  # the number of changed ways that are considered before each round but the last
_PROBES, _PROBE_GAMES = 4, 64  # the steps of the search for break-even, and the games in each
_HIGHEST_STRAIN = 400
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


def ranked_ways(runner: Runner, reference: Variant, finder: WayFinder) -> tuple[list[Proposal], int]:
    """Race the ways that a finder proposes, and improve the best by small changes.

    Returns:
        Every way that was played, the best first, and the strain at which the best wins about half of its games.
    """
    played = dict.fromkeys([finder.plain] if finder.is_fixed else cancellable(lambda: finder.first_proposals(_FIRST_WAYS)))
    if len(played) == 1:
        return list(played), 0
    current, samples = at_break_even(runner, replace(reference, way=next(iter(played)).way)), list[Sample]()
    entrants, games, random = list(played), _FIRST_GAMES, np.random.default_rng(0)
    for number, (most_ways, next_games) in enumerate([*_ROUNDS, (0, 0)]):
        current = replace(current, first_game=current.first_game + _ROUNDS[-1][1])
        tallies = dict(zip(entrants, runner.play([replace(current, way=way.way) for way in entrants], games), strict=True))
        played |= dict.fromkeys(entrants)
        samples += [Sample(list(played).index(way), number, tally.wins, games) for way, tally in tallies.items()]
        ranking = _best_first(list(played), posterior_scores(list(map(_features, played)), samples, 0, random)[:, 0])
        current = _toward_break_even(current, tallies[next(way for way in ranking if way in tallies)])
        if not most_ways:
            break
        changes = _CHANGES if number + 1 < len(_ROUNDS) else 0
        parents = [ranking[place % min(3, len(ranking))] for place in range(changes)]
        pool = list(played | dict.fromkeys(cancellable(lambda: [finder.changed(way, ranking[:6]) for way in parents])))  # noqa: B023
        scores = posterior_scores(list(map(_features, pool)), samples, 4 * most_ways, random)
        entrants, games = list(dict.fromkeys([ranking[0], *(pool[best] for best in scores.argmax(axis=0))]))[:most_ways], next_games
        if len(entrants) == 1:
            break
    return ranking, current.strain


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
    scaled = {"cost": 0.4 * _LOG_ODDS_PER_CARD * proposal.cost, "prizes": 0.4 * _LOG_ODDS_PER_CARD * proposal.prizes}
    sizes = {name: 0.1 if isinstance(name, int) else 0.3 if len(name) == 1 else 0.1 for name in sorted(proposal.features, key=repr)}  # type: ignore[arg-type]
    return Features(_LOG_ODDS_PER_CARD * (0.8 * proposal.prizes - proposal.cost), {**scaled, **sizes, proposal.way: 0.1})


def _best_first(ways: Sequence[Proposal], scores: Sequence[float]) -> list[Proposal]:
    return [ways[index] for index in sorted(range(len(ways)), key=lambda index: -scores[index])]

"""Finding break-even, the handicap at which a variant wins half of its games, and which resource to handicap.

The usual handicap is a strain on the deck. If a clock limits the party more than the deck does, it is a head start on
that clock.
"""

import math
from dataclasses import replace

import numpy as np

from sim7c import limits
from sim7c.runner.playing import Runner
from sim7c.runner.tally import LOST, OTHER_LOSSES, WON, Keep, Tally
from sim7c.runner.variants import Variant
from sim7c.stats.ranking import log_odds

_MOST_PROBES, _PROBE_GAMES = 8, 64  # the steps of the search for break-even, and the games in each
_NEAR_EVEN = 0.4  # the log-odds of a win at which that search stops
_LIMIT_GAMES = 192  # the games that decide whether a clock limits the party
_HIGHEST_STRAIN = 400
_MANY_LOSSES = 0.25  # the share of lost games from which their main cause is taken to be the party's limit
_SHORTEST_CLOCK = 8  # the share that is left of a shorter clock is too coarse to compare with the deck's
_CLOCK_STEP = 0.06  # roughly the share of a clock's length that changes the log-odds of a win by 1


def at_break_even(runner: Runner, variant: Variant, strain: int = 0) -> Variant:
    """Return a variant at about the strain where it wins half of its games. The search starts from `strain`."""
    variant, odds = variant.strained(strain - variant.strain), dict[int, float]()
    while len(odds) < _MOST_PROBES and variant.strain not in odds:
        (tally,) = runner.play([variant], _PROBE_GAMES)
        odds[variant.strain] = _log_odds_of_a_win(variant, tally)
        if abs(odds[variant.strain]) < _NEAR_EVEN:
            return toward_break_even(variant, tally)
        easy, hard = [key for key in odds if odds[key] > 0], [key for key in odds if odds[key] < 0]
        if easy and hard:
            low, high = max(easy), min(hard)
            variant = variant.strained(
                round(low + (high - low) * odds[low] / (odds[low] - odds[high])) - variant.strain
            )
        else:
            variant = toward_break_even(variant, tally, 1.0)
    return variant


def at_its_limit(runner: Runner, variant: Variant, strain: int = 0) -> Variant:
    """Return a variant at break-even on the clock that limits its party, or on the deck if no clock does.

    The search starts from `strain` if the limit is still the variant's own `strained_counter`, or still the deck.
    """
    plain = replace(variant, strained_counter="", added_strain=0)
    plain = plain.strained(-plain.strain)
    counter = _limiting_clock(runner, plain)
    start = strain if counter == variant.strained_counter else 0
    return at_break_even(runner, replace(plain, strained_counter=counter), start)


def toward_break_even(variant: Variant, tally: Tally, step: float = 0.5) -> Variant:
    """Return the variant with its strain moved by a share `step` of the way that its games suggest to break-even.

    The distance is only a guess, so whole steps can swing to and fro.
    """
    if clock := variant.unplanned().clocks.get(variant.strained_counter):
        points, highest = max(1.0, _CLOCK_STEP * clock.length), clock.length
    else:
        # The more cards a game draws, the more its luck evens out, and the fewer points of strain change the odds.
        points = 220 / math.sqrt(max(tally.total("cards") / tally.games, 10)) * max(1 + variant.strain / 200, 0.7)
        highest = _HIGHEST_STRAIN
    strain = variant.strain + round(step * points * max(-3, min(_log_odds_of_a_win(variant, tally), 3)))
    return variant.strained(min(max(strain, limits.LEAST_STRAIN), highest) - variant.strain)


def _log_odds_of_a_win(variant: Variant, tally: Tally) -> float:
    """Return the log-odds of a win. Under a strain on the deck, only the losses by the deck count against it."""
    by_the_deck = tally.total("games", LOST) - tally.total("games", OTHER_LOSSES)
    return log_odds(tally.wins, tally.games if variant.strained_counter else tally.wins + by_the_deck)


def _limiting_clock(runner: Runner, variant: Variant) -> str:
    """Return the fatal clock that limits a variant's party, or "" if there is none.

    That is a clock that causes most of many losses. Failing that, it is one that the winners use up more nearly than
    the party uses up its deck, at the end or at the goal where the deck is smallest.
    """
    cell = variant.unplanned()
    clocks = {cell.clock_names.index(name): clock for name, clock in cell.clocks.items() if clock.fatal}
    if not clocks:
        return ""
    (tally,) = runner.play([replace(variant, keep=Keep.DETAILS)], _LIMIT_GAMES)
    lost, losses = tally.games - tally.wins, tally.statistic("clocks.losses", limits.CLOCKS)
    if lost >= _MANY_LOSSES * tally.games and 2 * losses.max() > lost:
        return cell.clock_names[losses.argmax()]
    if not tally.wins:
        return ""
    finals = tally.statistic("clocks.in_wins", limits.CLOCKS) / tally.wins
    shares_left = {
        cell.clock_names[index]: clock.direction * (clock.limit - finals[index]) / clock.length
        for index, clock in clocks.items()
        if clock.length >= _SHORTEST_CLOCK
    }
    arrivals, decks = (tally.statistic(name, 1 + limits.GOALS) for name in ("stages.arrived", "stages.deck"))
    full_deck = max(1.0, tally.statistic("deck_sizes", 1)[0] / tally.games)
    deck_left = (
        np.min(decks[arrivals > 0] / arrivals[arrivals > 0], initial=tally.total("deck", WON) / tally.wins) / full_deck
    )
    return min((name for name in shares_left if shares_left[name] < deck_left), key=shares_left.__getitem__, default="")

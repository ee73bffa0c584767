"""Finding the handicap at which half of the games are won (break-even), and which resource to handicap.

The usual handicap is a strain: cards discarded by force for every 100 drawn. If a clock (a counter with a deadline)
limits the party more than the deck does, the handicap is to advance that clock at the start.
"""

import math
from dataclasses import replace

import numpy as np

from sim7c import limits
from sim7c.runner.base_variants import AnyVariant, BaseVariant
from sim7c.runner.playing import Runner
from sim7c.runner.tally import LOST, OTHER_LOSSES, WON, Keep, Tally
from sim7c.stats.log_odds import log_odds

# The most handicaps that are tried in the search for a 50% win rate, and the games played at each.
_MOST_PROBES, _PROBE_GAMES = 8, 64
_NEAR_EVEN = 0.4  # the search for a 50% win rate stops once the log-odds of a win are this close to 0
_LIMIT_GAMES = 192  # the games played to decide whether a deadline limits the party more than its deck does
_HIGHEST_STRAIN = 400
# If at least this share of games is lost, a deadline that causes most of the losses counts as the party's limit.
_MANY_LOSSES = 0.25
# A deadline counter with fewer steps than this is too coarse for its remaining share to be compared with the deck's.
_SHORTEST_CLOCK = 8
_CLOCK_STEP = 0.06  # moving a deadline by about this share of the time allowed changes the log-odds of a win by 1


def at_break_even(runner: Runner, variant: AnyVariant, strain: int = 0, games: int = _PROBE_GAMES) -> AnyVariant:
    """Return a copy of a version of the game, with its handicap (strain) set so that about half of its games are won.

    The search starts from the handicap `strain`, and plays this many `games` at each handicap that it tries.
    """
    variant, odds = variant.strained(strain - variant.strain), dict[int, float]()
    while len(odds) < _MOST_PROBES and variant.strain not in odds:
        (tally,) = runner.play([variant], games)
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


def at_its_limit(runner: Runner, variant: AnyVariant, strain: int = 0) -> AnyVariant:
    """Return a version of the game, handicapped in its party's scarcest resource so that it wins about half the time.

    That resource is time if a deadline counter is the limit, and otherwise the cards of the deck. The search starts
    from the handicap `strain` if the variant is already handicapped in that resource, and otherwise from 0.
    """
    plain = replace(variant, strained_counter="", added_strain=0)
    plain = plain.strained(-plain.strain)
    counter = _limiting_clock(runner, plain)
    start = strain if counter == variant.strained_counter else 0
    return at_break_even(runner, replace(plain, strained_counter=counter), start)


def toward_break_even(variant: AnyVariant, tally: Tally, step: float = 0.5) -> AnyVariant:
    """Return a version of the game with its handicap adjusted toward a 50% win rate, given its results in `tally`.

    Only the share `step` of the estimated adjustment is made, because the estimate is rough and could overshoot.
    """
    if clock := variant.unplanned().clocks.get(variant.strained_counter):
        points, highest = max(1.0, _CLOCK_STEP * clock.length), clock.length
    else:
        # Estimate how much handicap changes the log-odds of a win by 1. Longer games need less, since their luck evens
        # out.
        points = 220 / math.sqrt(max(tally.total("cards") / tally.games, 10)) * max(1 + variant.strain / 200, 0.7)
        highest = _HIGHEST_STRAIN
    change = step * points * max(-3, min(_log_odds_of_a_win(variant, tally), 3))
    # One more step of a deadline counter can make the game unwinnable, so round a partial adjustment towards zero.
    strain = variant.strain + (int(change) if clock and step < 1 else round(change))
    return variant.strained(min(max(strain, limits.LEAST_STRAIN), highest) - variant.strain)


def _log_odds_of_a_win(variant: BaseVariant, tally: Tally) -> float:
    """Return the log-odds of a win. If the handicap is on the deck, losses that the deck did not cause are ignored."""
    by_the_deck = tally.total("games", LOST) - tally.total("games", OTHER_LOSSES)
    return log_odds(tally.wins, tally.games if variant.strained_counter else tally.wins + by_the_deck)


def _limiting_clock(runner: Runner, variant: BaseVariant) -> str:
    """Return the name of the deadline counter that limits a party more than its deck does, or "" if there is none.

    If many games are lost, a counter is the limit if it causes most of the losses. Failing that, the share of each
    counter's time that is left after a win is compared with the share of the deck that is left. A counter is the limit
    if its share is smaller. The deck is measured where it is smallest: at the end, or on arrival at a goal.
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

"""What an attempt costs when its draw is sized to the stakes.

The outlay is the cards drawn, plus the chance of failure times the stake. For an action that is retried until it
succeeds, that is divided by the chance of success. The same terms come up again and again, so quotes are remembered.
"""

from sim7c.agents.plan import DRAWS, FAR, GRAINS, NEEDS, QUOTE_BITS, SEVEN_WORTHS, Mind, Quote
from sim7c.kernel.jit import inlined, rare
from sim7c.kernel.state import Game

_LEAST_CHANCE = 1e-4
_GOLDEN = 0x9E3779B1

# The terms of an attempt are one word. Each name is a field's lowest bit.
_NEED, _LEAST, _SEVEN_WORTH, _MASTERY, _SEVERAL, _COST, _CUTS = 14, 21, 27, 29, 33, 34, 40
_SPARE = 32  # added to the need, which effects can take below 0


@inlined
def terms_of(action: int, need: int, least: int, seven_worth: int, mastery: int, several: bool) -> int:
    return (
        action
        | max(0, min(need, NEEDS - 1) + _SPARE) << _NEED
        | least << _LEAST
        | min(seven_worth, SEVEN_WORTHS - 1) << _SEVEN_WORTH
        | min(mastery, 15) << _MASTERY
        | several << _SEVERAL
    )


@inlined
def locked_at(cost: int, cuts: int) -> int:
    """To add to the terms of a locked action: the draws above the least that its reductions allow."""
    return cost << _COST | (cuts & 0xFFFF) << _CUTS


@rare
def _work_out(game: Game, mind: Mind, terms: int, quote: Quote) -> None:
    action, least, mastery = terms & 0x3FFF, terms >> _LEAST & 63, terms >> _MASTERY & 15
    need, several, cost = (terms >> _NEED & 127) - _SPARE, terms >> _SEVERAL & 1, terms >> _COST & 63
    locked, prospect = game.tables.actions[action].locked, mind.plan.prospects[action]
    stake = (prospect.stake + several * mind.plan.paranoia) * mind.plan.weights.caution
    rows = (terms >> _SEVEN_WORTH & 3) * NEEDS
    quote.terms = terms
    best = FAR
    for draw in range(0 if several and not locked else least, max(cost, least) + 1 if locked else DRAWS):
        if draw >= best + mastery:
            break
        if not locked or draw == least or terms >> _CUTS >> cost - draw & 1:
            miss = mind.plan.misses[(rows + max(0, min(need + max(0, least - draw), NEEDS - 1))) * DRAWS + draw]
            outlay = (draw * miss if draw <= mastery else draw) + miss * stake
            if prospect.retry:
                outlay = (outlay + miss * _LEAST_CHANCE) / (1 - miss) if miss < 1 - _LEAST_CHANCE else FAR / 2 + draw
            if outlay < best or best == FAR:
                best = min(outlay, FAR - 1)
                quote.draw = draw
    quote.outlay = int(best * GRAINS)


@inlined
def quote_for(game: Game, mind: Mind, terms: int) -> Quote:
    """The best draw on these terms, and its outlay. It holds until the next quote is asked for."""
    folded = (terms ^ terms >> 31) & 0x7FFFFFFF
    quote = mind.atlas.quotes[folded * _GOLDEN >> 32 - QUOTE_BITS & (1 << QUOTE_BITS) - 1]
    if quote.terms != terms:
        _work_out(game, mind, terms, quote)
    return quote


@inlined
def outlay_of(game: Game, mind: Mind, terms: int) -> float:
    return quote_for(game, mind, terms).outlay * (1 / GRAINS)

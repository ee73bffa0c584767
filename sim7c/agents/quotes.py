"""What an attempt costs when its draw is sized to the stakes, by the odds of a full deck.

The outlay is the cards drawn, plus the chance of failure times the stake. For an action that is retried until it
succeeds, that is divided by the chance of success. The same terms come up again and again, so quotes are remembered.
"""

from sim7c.agents.plan import DRAWS, FAR, GRAINS, NEEDS, QUOTE_BITS, SEVEN_WORTHS, AgentState, Quote
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import Game

_LEAST_CHANCE = 1e-4
_GOLDEN = 0x9E3779B1

# The terms of an attempt are one word, with `Prospect.alike` in the lowest bits. Each name is a field's lowest bit.
_NEED, _LEAST, _SEVEN_WORTH, _MASTERY, _SEVERAL, _COST, _CUTS, _BACKUP = 14, 21, 27, 29, 33, 34, 40, 56
CURSES_COUNT = 1 << 62  # added to the terms where a Curse card counts as a star
_ACTION_MASK = (1 << _NEED) - 1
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


@inlined
def backed_by(successes: int, price: float) -> int:
    """To add to the terms: the successes that a card in hand could add once the cards are seen, and at what price."""
    return (min(successes, 3) | max(0, min(int(2 * price + 0.999), 15)) << 2) << _BACKUP


@kernel
def least_of(terms: int) -> int:
    return terms >> _LEAST & 63


@kernel
def counting_of(terms: int) -> int:
    """The worth of a seven, plus SEVEN_WORTHS if Curse cards count as stars."""
    return (terms >> _SEVEN_WORTH & 3) + SEVEN_WORTHS * (terms & CURSES_COUNT != 0)


@kernel
def mastery_of(terms: int) -> int:
    return terms >> _MASTERY & 15


@kernel
def backup_of(terms: int) -> int:
    return terms >> _BACKUP & 3


@kernel
def backup_price(terms: int) -> float:
    return (terms >> _BACKUP + 2 & 15) / 2


@kernel
def need_at(terms: int, draw: int) -> int:
    """The successes that the cards must show; more of them below the least draw, by the group trade."""
    return min((terms >> _NEED & 127) - _SPARE + max(0, least_of(terms) - draw), NEEDS - 1)


@kernel
def first_draw(game: Game, terms: int) -> int:
    trades = terms >> _SEVERAL & 1 and not game.tables.actions[terms & _ACTION_MASK].locked
    return 0 if trades else least_of(terms)


@kernel
def allows(game: Game, terms: int, draw: int) -> bool:
    if not game.tables.actions[terms & _ACTION_MASK].locked:
        return draw >= first_draw(game, terms)
    fewer = (terms >> _COST & 63) - draw
    return draw == least_of(terms) or (0 <= fewer < 16 and terms >> _CUTS + fewer & 1 != 0)


@kernel
def stake_of(agent: AgentState, terms: int) -> float:
    paranoia = (terms >> _SEVERAL & 1) * agent.plan.paranoia
    return (agent.plan.prospects[terms & _ACTION_MASK].stake + paranoia) * agent.plan.weights.caution


@kernel
def _outlay_at(agent: AgentState, terms: int, draw: int) -> float:
    rows, need = counting_of(terms) * NEEDS, need_at(terms, draw)
    short = agent.plan.misses[(rows + max(0, need)) * DRAWS + draw]
    miss = agent.plan.misses[(rows + max(0, need - backup_of(terms))) * DRAWS + draw]
    outlay = draw * miss if draw <= mastery_of(terms) else float(draw)
    outlay += miss * stake_of(agent, terms) + (short - miss) * backup_price(terms)
    if not agent.plan.prospects[terms & _ACTION_MASK].retry:
        return outlay
    return (outlay + miss * _LEAST_CHANCE) / (1 - miss) if miss < 1 - _LEAST_CHANCE else FAR / 2 + draw


@rare
def _work_out(game: Game, agent: AgentState, terms: int, quote: Quote) -> None:
    """By rule of thumb, the draw is the largest allowed up to so many cards a success."""
    thumb = agent.plan.weights.thumb
    by_thumb = max(least_of(terms), int(thumb * need_at(terms, DRAWS) + 0.999))
    best = FAR
    for draw in range(min(by_thumb + 1, DRAWS) if thumb else DRAWS):
        if draw >= best + mastery_of(terms) and not thumb:
            break
        if allows(game, terms, draw) and (thumb or best == FAR or _outlay_at(agent, terms, draw) < best):
            best, quote.draw = min(_outlay_at(agent, terms, draw), FAR - 1), draw
    quote.terms = terms
    quote.outlay = int(max(best, -FAR) * GRAINS)


@inlined
def quote_for(game: Game, agent: AgentState, terms: int) -> Quote:
    """The best draw on these terms, and its outlay. It holds until the next quote is asked for."""
    folded = (terms ^ terms >> 31) & 0x7FFFFFFF
    quote = agent.atlas.quotes[folded * _GOLDEN >> 32 - QUOTE_BITS & (1 << QUOTE_BITS) - 1]
    if quote.terms != terms:
        _work_out(game, agent, terms, quote)
    return quote

"""The expected cost of an attempt whose draw is sized to the stakes, by the odds of a full deck.

That cost, the outlay, is the cards drawn plus the chance of failure times the stake. For an action that is retried
until it succeeds, it is divided by the chance of success. The same terms come up again and again, so they are packed
into one integer, under which the result is cached.
"""

from sim7c.agents.plan import DRAWS, FAR, NEEDS, SEVEN_WORTHS
from sim7c.agents.state import DRAW_COST_BITS, AgentState, DrawCost
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import GameState

_LEAST_CHANCE = 1e-4
_HASH = 0x9E3779B1

# The lowest bit of each field of the terms. `ActionValue.alike` lies below the first.
_NEED, _LEAST, _SEVEN_WORTH, _MASTERY, _SEVERAL, _COST, _CUTS, _BACKUP, _BACKUP_PRICE = (
    14,
    21,
    27,
    29,
    33,
    34,
    40,
    54,
    57,
)
CURSES_COUNT = 1 << 62  # added to the terms where a Curse card counts as a star
_ACTION_MASK = (1 << _NEED) - 1
_CUT_COUNT = _BACKUP - _CUTS
_NEED_OFFSET = 32  # added to the need, which effects can take below 0


@inlined
def terms_of(action: int, need: int, least: int, seven_worth: int, mastery: int, several: bool) -> int:
    """Pack the terms of an attempt. `least` is its smallest draw, and `several` says that more than one take part."""
    return (
        action
        | max(0, min(need, NEEDS - 1) + _NEED_OFFSET) << _NEED
        | least << _LEAST
        | min(seven_worth, SEVEN_WORTHS - 1) << _SEVEN_WORTH
        | min(mastery, 15) << _MASTERY
        | several << _SEVERAL
    )


@inlined
def locked_at(cost: int, cuts: int) -> int:
    """Return the terms that say which draws above the least the reductions of a locked action allow."""
    return cost << _COST | (cuts & (1 << _CUT_COUNT) - 1) << _CUTS


@inlined
def backed_by(successes: int, price: float) -> int:
    """Return the terms that say how many successes a card could add once the cards are seen, and at what price."""
    return min(successes, 7) << _BACKUP | max(0, min(int(2 * price + 0.999), 31)) << _BACKUP_PRICE


@kernel
def least_of(terms: int) -> int:
    return terms >> _LEAST & 63


@kernel
def counting_of(terms: int) -> int:
    """Return the worth of a seven, plus SEVEN_WORTHS if Curse cards count as stars."""
    return (terms >> _SEVEN_WORTH & 3) + SEVEN_WORTHS * (terms & CURSES_COUNT != 0)


@kernel
def backup_of(terms: int) -> int:
    return terms >> _BACKUP & 7


@kernel
def backup_price(terms: int) -> float:
    return (terms >> _BACKUP_PRICE & 31) / 2


@kernel
def need_at(terms: int, draw: int) -> int:
    """Return the successes that the cards must show, which the group trade raises below the least draw."""
    return min((terms >> _NEED & 127) - _NEED_OFFSET + max(0, least_of(terms) - draw), NEEDS - 1)


@kernel
def first_draw(game: GameState, terms: int) -> int:
    """Return the smallest draw that is allowed."""
    trades = terms >> _SEVERAL & 1 and not game.tables.actions[terms & _ACTION_MASK].locked
    return 0 if trades else least_of(terms)


@kernel
def allows(game: GameState, terms: int, draw: int) -> bool:
    """Whether the terms allow a draw of this size."""
    if not game.tables.actions[terms & _ACTION_MASK].locked:
        return draw >= first_draw(game, terms)
    fewer = (terms >> _COST & 63) - draw
    return draw == least_of(terms) or (0 <= fewer < _CUT_COUNT and terms >> _CUTS + fewer & 1 != 0)


@kernel
def stake_of(agent: AgentState, action: int, several: bool) -> float:
    """Return what a failure of this action costs."""
    known = agent.plan.actions[action]
    stake = known.stake + known.life_at_stake * agent.life_worth + several * agent.plan.paranoia
    return max(0.0, stake) * agent.plan.weights.caution


@kernel
def attempt_cost(agent: AgentState, terms: int, draw: int, short: float, miss: float, below_tier: float) -> float:
    """Return the cost of one attempt, from its chances to fall short, to fail with the backup, and to miss the tier."""
    action = terms & _ACTION_MASK
    cost = draw * miss if draw <= terms >> _MASTERY & 15 else draw - agent.plan.weights.keep_gain * (draw > 0)
    cost += miss * stake_of(agent, action, terms >> _SEVERAL & 1 != 0) + (short - miss) * backup_price(terms)
    return cost - (1 - below_tier) * agent.plan.actions[action].tier_gain


@kernel
def miss_chance(agent: AgentState, counting: int, need: int, draw: int) -> float:
    """Return the chance that so many cards of a full deck show fewer successes than the need."""
    return agent.plan.misses[(counting * NEEDS + max(0, min(need, NEEDS - 1))) * DRAWS + min(draw, DRAWS - 1)]


@kernel
def outlay_at(agent: AgentState, terms: int, draw: int) -> float:
    """Return the outlay of a draw of this size."""
    known, counting, need = agent.plan.actions[terms & _ACTION_MASK], counting_of(terms), need_at(terms, draw)
    miss = miss_chance(agent, counting, need - backup_of(terms), draw)
    short, below_tier = miss_chance(agent, counting, need, draw), miss_chance(agent, counting, need + known.tier, draw)
    cost = attempt_cost(agent, terms, draw, short, miss, below_tier)
    if not known.retry:
        return cost
    return (cost + miss * _LEAST_CHANCE) / (1 - miss) if miss < 1 - _LEAST_CHANCE else FAR / 2 + draw


@rare
def _find_best_draw(game: GameState, agent: AgentState, terms: int, best: DrawCost) -> None:
    best.terms, best.outlay = terms, FAR
    slack = 1 + (terms >> _MASTERY & 15) + agent.plan.actions[terms & _ACTION_MASK].tier_gain
    for draw in range(DRAWS):
        if draw >= best.outlay + slack:
            break
        if allows(game, terms, draw) and (best.outlay == FAR or outlay_at(agent, terms, draw) < best.outlay):
            best.outlay, best.draw = min(outlay_at(agent, terms, draw), FAR - 1), draw


@inlined
def best_draw(game: GameState, agent: AgentState, terms: int) -> DrawCost:
    """Return the best draw on these terms, with its outlay. The record is valid until the next call."""
    folded = (terms ^ terms >> 31) & 0x7FFFFFFF
    cached = agent.cache.draw_costs[folded * _HASH >> 32 - DRAW_COST_BITS & (1 << DRAW_COST_BITS) - 1]
    if cached.terms != terms:
        _find_best_draw(game, agent, terms, cached)
    return cached

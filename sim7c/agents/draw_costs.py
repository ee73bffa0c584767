"""The best number of cards to draw for an action, and its expected cost, by the odds of a full deck.

The expected cost is the cards drawn plus the chance of failure times the stake, which is what a failure costs. For an
action that is retried until it succeeds, that sum is divided by the chance of success.

The "terms" of an attempt are everything that this cost depends on, such as the need and the minimum draw. The same
terms come up again and again, so they are packed into one integer, which is the key of a cache. A "backup" is a card
that can be discarded for extra successes after the drawn cards are seen.
"""

from sim7c.agents.plan import DRAWS, HUGE_COST, NEEDS, SEVEN_WORTHS
from sim7c.agents.state import DRAW_COST_BITS, AgentState, DrawCost
from sim7c.agents.valuation import pile_risk
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import GameState

# The assumed cost in cards of discarding a card for extra successes after the draw.
BACKUP_PRICE = 1.0
_LEAST_CHANCE = 1e-4
_HASH = 0x9E3779B1

# The details of an attempt at an action (successes needed, minimum draw, bonuses) are packed into one integer. These
# are the bits at which its fields start. The lowest bits hold the action's index.
_NEED, _LEAST, _SEVEN_WORTH, _MASTERY, _SEVERAL, _COST, _CUTS, _BACKUP = 14, 21, 27, 29, 33, 34, 40, 54
# The bit that means "Curse cards count as stars" in the integer that packs the details of an attempt at an action.
CURSES_ARE_STARS = 1 << 62
_ACTION_MASK = (1 << _NEED) - 1
_CUT_COUNT = _BACKUP - _CUTS
# Added to the number of successes needed before packing, because bonuses can make that number negative.
_NEED_OFFSET = 32


@inlined
def pack_terms(action: int, need: int, least: int, seven_worth: int, mastery: int, several: bool) -> int:
    """Pack everything that the cost of attempting an action depends on into one integer, the "terms".

    Args:
        action: The action, or another with the same risks and rewards.
        need: The successes that the drawn cards must show, after bonuses.
        least: The smallest draw that does not raise the need.
        seven_worth: The successes that each lucky seven counts for.
        mastery: The largest draw that is treated as free when it succeeds, because of a mastery effect.
        several: Whether more than one character takes part.
    """
    return (
        action
        | max(0, min(need, NEEDS - 1) + _NEED_OFFSET) << _NEED
        | least << _LEAST
        | min(seven_worth, SEVEN_WORTHS - 1) << _SEVEN_WORTH
        | min(mastery, 15) << _MASTERY
        | several << _SEVERAL
    )


@inlined
def pack_reductions(cost: int, cuts: int) -> int:
    """Encode a locked action's cost and its possible reductions as bits to add to the result of `pack_terms`.

    A locked action is one for which no extra cards may be drawn. `cost` is the number of cards before reductions.
    Bit n of `cuts` is set if some of the reductions add up to n cards.
    """
    return cost << _COST | (cuts & (1 << _CUT_COUNT) - 1) << _CUTS


@inlined
def pack_backup(successes: int) -> int:
    """Encode a card that can add `successes` after the draw as bits to add to the result of `pack_terms`."""
    return min(successes, 7) << _BACKUP


@kernel
def least_draw_of(terms: int) -> int:
    """Return the fewest cards that can be drawn without needing more successes, from the result of `pack_terms`."""
    return terms >> _LEAST & 63


@kernel
def scoring_rule_of(terms: int) -> int:
    """Return the index of the rule by which the cards drawn for an attempt are scored.

    The index is the successes that a seven counts for, plus SEVEN_WORTHS if Curse cards count as stars.
    """
    return (terms >> _SEVEN_WORTH & 3) + SEVEN_WORTHS * (terms & CURSES_ARE_STARS != 0)


@kernel
def backup_successes(terms: int) -> int:
    """Return the successes that discarding a card could add after the draw, as `pack_backup` encoded them."""
    return terms >> _BACKUP & 7


@kernel
def need_at(terms: int, draw: int) -> int:
    """Return the successes that an attempt at an action needs if `draw` cards are drawn.

    A group may draw fewer cards than the minimum, but then needs one more success for each card less.
    """
    return min((terms >> _NEED & 127) - _NEED_OFFSET + max(0, least_draw_of(terms) - draw), NEEDS - 1)


@kernel
def smallest_draw(game: GameState, terms: int) -> int:
    """Return the fewest cards that may be drawn for an attempt, which is 0 if a group may draw below the cost."""
    trades = terms >> _SEVERAL & 1 and not game.tables.actions[terms & _ACTION_MASK].locked
    return 0 if trades else least_draw_of(terms)


@kernel
def allows(game: GameState, terms: int, draw: int) -> bool:
    """Return whether the rules allow drawing exactly `draw` cards for an attempt at an action."""
    if not game.tables.actions[terms & _ACTION_MASK].locked:
        return draw >= smallest_draw(game, terms)
    fewer = (terms >> _COST & 63) - draw
    return draw == least_draw_of(terms) or (0 <= fewer < _CUT_COUNT and terms >> _CUTS + fewer & 1 != 0)


@kernel
def stake_of(agent: AgentState, action: int, several: bool) -> float:
    """Return the cost in cards of failing an action, scaled by the agent's caution.

    `several` says that more than one character takes part, which adds the cost of becoming Paranoid. While an action is
    under way, the time that a failure would lose against a deadline is priced in too.
    """
    known = agent.plan.actions[action]
    stake = known.stake + known.life_at_stake * agent.life_worth + several * agent.plan.paranoia
    return max(0.0, stake * agent.plan.weights.caution + agent.tick_stake)


@kernel
def attempt_cost(agent: AgentState, terms: int, draw: int, short: float, miss: float, below_tier: float) -> float:
    """Return the expected cost in cards of a single attempt at an action, without retries.

    Args:
        agent: The agent whose values are used.
        terms: The attempt's required successes, minimum draw and bonuses, packed into one integer.
        draw: The number of cards drawn.
        short: The chance that the drawn cards alone show too few successes.
        miss: The chance to fail even after discarding a card for extra successes.
        below_tier: The chance to miss the extra successes that earn a better result.
    """
    action = terms & _ACTION_MASK
    cost = draw * miss if draw <= terms >> _MASTERY & 15 else draw - agent.plan.weights.keep_gain * (draw > 0)
    cost += miss * stake_of(agent, action, terms >> _SEVERAL & 1 != 0) + (short - miss) * BACKUP_PRICE
    return cost - (1 - below_tier) * agent.plan.actions[action].tier_gain


@kernel
def miss_chance(agent: AgentState, scoring_rule: int, need: int, draw: int) -> float:
    """Return the chance that `draw` cards from a full deck show fewer than `need` successes."""
    return agent.plan.misses[(scoring_rule * NEEDS + max(0, min(need, NEEDS - 1))) * DRAWS + min(draw, DRAWS - 1)]


@kernel
def expected_cost_at(agent: AgentState, terms: int, draw: int) -> float:
    """Return the expected cost in cards of drawing `draw` cards for an attempt, including any retries."""
    known, scoring_rule, need = agent.plan.actions[terms & _ACTION_MASK], scoring_rule_of(terms), need_at(terms, draw)
    miss = miss_chance(agent, scoring_rule, need - backup_successes(terms), draw)
    short, below_tier = (
        miss_chance(agent, scoring_rule, need, draw),
        miss_chance(agent, scoring_rule, need + known.tier, draw),
    )
    cost = attempt_cost(agent, terms, draw, short, miss, below_tier)
    if not known.retry:
        return cost
    return (cost + miss * _LEAST_CHANCE) / (1 - miss) if miss < 1 - _LEAST_CHANCE else HUGE_COST / 2 + draw


@kernel
def _cards_until_done(agent: AgentState, terms: int, draw: int) -> float:
    """Return the cards that an attempt is expected to take from the deck, with its retries."""
    known = agent.plan.actions[terms & _ACTION_MASK]
    miss = miss_chance(agent, scoring_rule_of(terms), need_at(terms, draw) - backup_successes(terms), draw)
    return draw / max(_LEAST_CHANCE, 1 - miss) if known.retry else float(draw)


@rare
def _find_best_draw(game: GameState, agent: AgentState, terms: int, best: DrawCost, pile_weight: float) -> None:
    """Store in `best` the allowed number of cards to draw that has the lowest expected cost for an attempt.

    The risk of drawing from the discard pile counts `pile_weight` times.
    """
    best.terms, best.expected_cost = terms, HUGE_COST
    slack = 1 + (terms >> _MASTERY & 15) + agent.plan.actions[terms & _ACTION_MASK].tier_gain
    for draw in range(DRAWS):
        if draw >= best.expected_cost + slack:
            break
        if allows(game, terms, draw):
            cost = expected_cost_at(agent, terms, draw)
            if pile_weight:
                cost += pile_weight * pile_risk(game, agent, _cards_until_done(agent, terms, draw))
            if best.expected_cost == HUGE_COST or cost < best.expected_cost:
                best.expected_cost, best.draw = min(cost, HUGE_COST - 1), draw


@inlined
def best_draw(game: GameState, agent: AgentState, terms: int) -> DrawCost:
    """Return the number of cards to draw that has the lowest expected cost for an attempt, with that cost.

    The result is an entry of a cache, so it is valid only until the next call.
    """
    folded = (terms ^ terms >> 31) & 0x7FFFFFFF
    cached = agent.cache.draw_costs[folded * _HASH >> 32 - DRAW_COST_BITS & (1 << DRAW_COST_BITS) - 1]
    if cached.terms != terms:
        _find_best_draw(game, agent, terms, cached, 0.0)
    return cached


@inlined
def best_draw_now(game: GameState, agent: AgentState, terms: int) -> DrawCost:
    """Return the best draw for the current action, allowing for any deadlines and for the cards left in the deck.

    The result is valid only until the next call.
    """
    if not agent.tick_stake:
        usual = best_draw(game, agent, terms)
        if usual.draw <= game.deck.count or game.deck.count < agent.plan.weights.counting:
            return usual
    pile_weight = 0.0 if game.deck.count < agent.plan.weights.counting else agent.plan.weights.pile_caution
    _find_best_draw(game, agent, terms, agent.uncached_draw, pile_weight)
    return agent.uncached_draw

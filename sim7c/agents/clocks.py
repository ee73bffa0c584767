"""Pricing, in cards, the time that actions use up in a curse that has a deadline.

A clock is a counter that rises during the game and harms the party at a deadline. A tick is one unit of it. The slack
before a deadline is the number of ticks that the party could still add, beyond those that its planned journey needs,
without reaching it. Ticks are free while there is much slack, and cost more and more as it runs out. The ticks of an
action come from its own effects, and from the lasting effects in play that it triggers. Any other harm
that those lasting effects are certain to do is charged along with the ticks.
"""

from sim7c import limits
from sim7c.agents.plan import USUAL_FAILURES, ClockOutlook, ClockThreshold
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import unlikely, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.clocks import lowest_count
from sim7c.kernel.lasting import area_at
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import GameState, Zone

# The party keeps a reserve of time against bad luck. These are the least and the greatest multiples of its usual size.
_LEAST_RESERVE, _MOST_RESERVE = 0.1, 2.2
# The share of the rewards ahead that a party with no time to spare counts as lost.
_FORGONE_SHARE = 0.75


@kernel
def _add_row(agent: AgentState, row: int, times: float) -> None:
    """Add one row of `Plan.ticks`, multiplied by `times`, to the running totals in `agent.ticks`.

    A row says how far one list of effects advances each deadline counter.
    """
    for clock in range(limits.CLOCKS):
        agent.ticks[clock] += times * agent.plan.ticks[row * limits.CLOCKS + clock]


@rare
def _add_triggers(game: GameState, agent: AgentState, types: int, site: int, wins: float, failures: float) -> None:
    """Add the time and the harm of triggered lasting effects to `agent.ticks` and `agent.triggered_harm`.

    The effects are those triggered when actions of the given `types` succeed `wins` times and fail `failures` times.
    """
    for index in range(game.lasting_count if types & game.triggering else 0):
        modifier = game.lasting[index].modifier
        effect, known = game.tables.modifiers[modifier], agent.plan.triggers[modifier]
        if effect.concerns & types and effect.effects and reaches(game, index, game.present, site):
            times = (0.0 if effect.ignores & 2 else wins) + (0.0 if effect.ignores & 1 else failures)
            _add_row(agent, known.ticks, times)
            agent.triggered_harm += times * (known.harm + known.discards * agent.life_worth)


@rare
def _add_attempts(game: GameState, agent: AgentState, action: int, site: int, wins: float, failures: float) -> None:
    """Add to `agent.ticks` how far `wins` successes and `failures` failures of an action advance the deadlines.

    Eating any food that the action finds is included.
    """
    known = agent.plan.actions[action]
    _add_row(agent, known.success_ticks, wins)
    _add_row(agent, known.failure_ticks, failures)
    _add_triggers(game, agent, game.tables.actions[action].type_bit, site, wins, failures)
    _add_triggers(game, agent, agent.plan.eating_types if known.meals else 0, site, wins * known.meals, 0.0)


@kernel
def _add_action(game: GameState, agent: AgentState, action: int, site: int, times: float) -> None:
    """Add to `agent.ticks` how far succeeding `times` times at an action advances the deadline counters.

    The failures that usually come with those successes are included.
    """
    failures = times * USUAL_FAILURES if game.tables.actions[action].need else 0.0
    _add_attempts(game, agent, action, site, times, failures)


@kernel
def _outlook(agent: AgentState, index: int) -> ClockOutlook:
    return agent.plan.clock_outlooks[agent.stage * agent.plan.threshold_count + index]


@kernel
def _slack(game: GameState, agent: AgentState, index: int) -> float:
    """Return the time that the party has to spare before deadline `index`, after allowing for its planned journey.

    Time is measured in units of the deadline's counter. The result is negative if the party is late.
    """
    threshold = agent.plan.thresholds[index]
    clock = game.tables.clocks[threshold.clock]
    goals_left = max(0.5, game.tables.goal_count - agent.goals_done - 0.5)
    outlook, action = _outlook(agent, index), agent.plan.stages[agent.stage].action
    behind = min(outlook.repeated_ticks, outlook.ticks_each * (game.wins[action] - agent.credited[action]))
    ahead = outlook.ticks - behind + threshold.ticks_per_goal * goals_left
    return clock.direction * (threshold.limit - game.counters[clock.counter]) - 1 - ahead


@kernel
def _pressure(slack: float, wanted: float) -> float:
    """Return a measure of time pressure: 0 if the time to spare (`slack`) is at least `wanted`, and 1 if it is 0.

    It keeps growing past 1, so that a party that is already late still hurries.
    """
    lacking = max(0.0, 1 - slack / wanted)
    return lacking * lacking if lacking < 1 else 2 * lacking - 1


@kernel
def _reserve_factor(game: GameState, agent: AgentState) -> float:
    """Return the multiple of the usual reserve of time that the party keeps before a deadline that loses the game.

    A party with a full deck and food to spare can lose only by running out of time, so it keeps a large reserve. A
    starving party spends that time on finding food. The reserve of a first-time player does not change, because it
    mostly covers not knowing how long the journey is.
    """
    if agent.plan.weights.first_time:
        return 1.0
    life = (game.deck.count + agent.inventory.cooked) * agent.life_worth / max(1, game.deck.count + game.pile.count)
    return min(_LEAST_RESERVE + life, _MOST_RESERVE)


@kernel
def _expected_harm(threshold: ClockThreshold, outlook: ClockOutlook, slack: float, reserve_factor: float) -> float:
    """Return the expected cost, in cards, of having only `slack` units of time to spare before a deadline.

    For a deadline that loses the game, this is the risk of overrunning it through bad luck, plus the optional rewards
    that there is no time for. For one that brings a penalty, it is that penalty over the rest of the journey.
    """
    if threshold.grows:
        return -slack * outlook.harm
    if not threshold.fatal:
        return outlook.harm * max(0.0, min(1.0, (outlook.spread / 2 - slack) / (outlook.ticks + outlook.spread)))
    forgone = outlook.prizes * _pressure(slack, outlook.spread + outlook.prize_ticks)
    return outlook.harm * _pressure(slack, reserve_factor * outlook.spread) + _FORGONE_SHARE * forgone


@rare
def _take_cost(game: GameState, agent: AgentState) -> float:
    """Return the cost in cards of what has been added up in `agent.ticks` and `triggered_harm`, and reset both."""
    cost, agent.triggered_harm = agent.triggered_harm, 0.0
    for index in range(agent.plan.threshold_count):
        threshold, outlook = agent.plan.thresholds[index], _outlook(agent, index)
        clock, ticks = game.tables.clocks[threshold.clock], agent.ticks[threshold.clock]
        if ticks and not (threshold.card and game.zone[threshold.card] == Zone.STOCK):
            if clock.direction > 0:
                ticks = max(ticks, float(lowest_count(game, clock.counter) - game.counters[clock.counter]))
            slack, factor = _slack(game, agent, index), _reserve_factor(game, agent)
            cost += _expected_harm(threshold, outlook, slack - ticks, factor)
            cost -= _expected_harm(threshold, outlook, slack, factor)
    zero_row(agent.ticks, limits.CLOCKS)
    return cost


@inlined
def _may_tick(game: GameState, agent: AgentState, action: int) -> bool:
    """Return whether an action, or eating what it finds, may advance a deadline counter or trigger some harm."""
    known, types = agent.plan.actions[action], game.triggering & agent.plan.costly_types
    if unlikely(types != 0):
        types &= game.tables.actions[action].type_bit | agent.plan.eating_types * (known.meals > 0)
    return unlikely(known.success_ticks | known.failure_ticks | types != 0)


@rare
def _action_cost(game: GameState, agent: AgentState, action: int, site: int) -> float:
    _add_action(game, agent, action, site, 1.0)
    return _take_cost(game, agent)


@inlined
def tick_cost(game: GameState, agent: AgentState, action: int, site: int) -> float:
    """Return the cost in cards of the time that an action at `site` uses up before the curse's deadlines.

    The harm that the action triggers is included. The cost is negative if the action gains time by turning a deadline
    counter back.
    """
    return _action_cost(game, agent, action, site) if _may_tick(game, agent, action) else 0.0


@rare
def _failure_cost(game: GameState, agent: AgentState) -> float:
    action = game.act.action
    _add_attempts(game, agent, action, game.act.site, 0.0 if agent.plan.actions[action].retry else -1.0, 1.0)
    return _take_cost(game, agent)


@inlined
def tick_stake(game: GameState, agent: AgentState) -> float:
    """Return the cost in cards of the extra time, counted against the deadlines, that failing this action would use."""
    return _failure_cost(game, agent) if _may_tick(game, agent, game.act.action) else 0.0


@rare
def trip_cost(game: GameState, agent: AgentState, action: int, site: int, steps: float, moves: float) -> float:
    """Return the cost in cards of the time used by travelling from `site` in order to take `action`.

    Time matters only if the curse has a deadline. The time of the action itself is not included. The trip explores and
    enters `steps` terrains, and makes `moves` further moves over explored land.
    """
    _add_action(game, agent, agent.plan.cards[game.places[site].card].move, site, steps + moves)
    _add_action(game, agent, game.tables.areas[area_at(game, site)].explore, site, steps)
    _add_action(game, agent, action, site, 1.0)
    return _take_cost(game, agent) - _action_cost(game, agent, action, site)


@rare
def option_tick_cost(game: GameState, agent: AgentState, option: int) -> float:
    """Return the cost in cards of how far one option of a `may` or `either` effect advances the deadline counters."""
    _add_row(agent, agent.plan.options[option].ticks, 1.0)
    return _take_cost(game, agent)


@rare
def is_late(game: GameState, agent: AgentState) -> bool:
    """Return whether the rest of the planned journey is expected to overrun a deadline that loses the game."""
    for index in range(agent.plan.threshold_count):
        outlook = _outlook(agent, index)
        if (
            agent.plan.thresholds[index].fatal
            and outlook.harm
            and outlook.ticks >= 1
            and _slack(game, agent, index) < 0
        ):
            return True
    return False

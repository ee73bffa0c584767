"""The agent's entry points: `reset_agent` starts a game, and `choose` passes each decision to the right module."""

from sim7c import limits
from sim7c.agents.belongings import take_inventory
from sim7c.agents.chance import any_choice
from sim7c.agents.draws import choose_boost, choose_draw, choose_use
from sim7c.agents.helpers import choose_helpers, with_suitable_actor
from sim7c.agents.inventory import choose_keep, choose_place, weakest_skill
from sim7c.agents.rankings import best_choice, best_to_restore
from sim7c.agents.state import DRAW_COST_BITS, AgentState
from sim7c.agents.treachery import attempt_murder, consent, waste_cards
from sim7c.agents.turns import answer_event, choose_action, look_past
from sim7c.compiler.intrinsics import unlikely, zero, zero_inherited, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import can_target
from sim7c.kernel.choices import PASS, MoveKind, move_of, pick, value_of
from sim7c.kernel.hands import limits_now, skill_limit
from sim7c.kernel.rng import Stream, stream_key
from sim7c.kernel.state import GameState, GameStep, Zone

_NO_HORIZON = 1 << 30


@kernel
def reset_agent(game: GameState, agent: AgentState, seed: int, number: int) -> None:
    """Prepare an agent for a game that has just been set up. `number` is the game's index within the run."""
    zero_inherited(agent)
    zero_row(agent.progress, limits.CURSES)
    agent.aid.type_bit = agent.count.action = 0
    if agent.cache.strain != game.strain:
        agent.cache.strain = game.strain
        zero_row(agent.cache.draw_costs, 1 << DRAW_COST_BITS)
    agent.life_worth = 100 / max(10, 100 + game.strain)
    agent.misjudgment = 1.0
    agent.hand_share = 1 / max(1, game.seats * limits_now(game).skill_hand)
    zero(agent.inventory)
    take_inventory(game, agent)
    zero_row(agent.credited, game.tables.action_count)
    agent.horizon = _NO_HORIZON
    agent.key = stream_key(seed, number, Stream.AGENT)


@rare
def _wander(game: GameState, agent: AgentState) -> int:
    """Return a random legal action. The agent falls back on this when it knows no way to a goal."""
    agent.movers = agent.target = agent.heading = agent.goal_action = 0
    return any_choice(game, agent)


@kernel
def _choose_rare_decision(game: GameState, agent: AgentState) -> int:
    """Return the agent's choice for one of the decisions that rarely come up."""
    if game.step == GameStep.MASTERY:
        return pick(0, game.revealed[0], 0)
    if game.step == GameStep.RESTORE:
        return best_to_restore(game)
    if game.step == GameStep.BOOST:
        return choose_boost(game, agent)
    return consent(game, agent) if game.step == GameStep.CONSENT else best_choice(game, agent)


@inlined
def _choose_between_actions(game: GameState, agent: AgentState) -> int:
    """Return the party's next action, or its response to an event card that must be resolved first."""
    if game.pending_count:
        choice = answer_event(game, agent)
    else:
        choice = attempt_murder(game, agent) if game.tables.rules.fates else PASS
        choice = choice or choose_action(game, agent)
        look_past(agent, value_of(choice) if move_of(choice) == MoveKind.PICK else 0)
    if unlikely((game.forbidden != 0) | agent.plan.tests_characters):
        choice = with_suitable_actor(game, agent, choice)
    return choice if choice or game.pending_count else _wander(game, agent)


@inlined
def choose(game: GameState, agent: AgentState, step: int) -> int:
    """Return the agent's choice for the decision that the game is waiting for.

    `step` is the kind of that decision. For any of the rare kinds the caller may pass `Step.CONSENT`, because the real
    kind is then read from `game.step`.
    """
    if agent.plan.weights.random:
        return any_choice(game, agent)
    if step == GameStep.ACTION:
        return _choose_between_actions(game, agent)
    if step == GameStep.TARGET:
        aimed = agent.target and can_target(game, game.act.action, game.act.seat, agent.target)
        return pick(0, 0, agent.target) if aimed else any_choice(game, agent)
    if step == GameStep.HELP:
        return pick(0, 0, choose_helpers(game, agent))
    if step == GameStep.USE:
        return choose_use(game, agent)
    if step == GameStep.DRAW:
        draw = choose_draw(game, agent)
        return pick(0, 0, waste_cards(game, agent, draw) if game.tables.rules.fates else draw)
    if step == GameStep.KEEP:
        return choose_keep(game, agent)
    if step == GameStep.PLACE:
        return choose_place(game, agent)
    if step == GameStep.LIMIT and game.players[game.chooser].skills > skill_limit(game, game.players[game.chooser]):
        card, agent.weakest = agent.weakest, 0
        in_hand = game.zone[card] == Zone.HAND and game.holder[card] == game.chooser
        return pick(0, card if in_hand else weakest_skill(game, agent, game.chooser), 0)
    return _choose_rare_decision(game, agent)

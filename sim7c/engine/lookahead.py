"""Improves an agent's decisions by simulating the alternatives (Monte Carlo rollouts).

A rollout plays on from a copy of the game with the agent's ordinary policy. It uses new random numbers and assumes that
nobody is a traitor, so it reveals nothing hidden. In each round, every remaining alternative is played with the same
random numbers, up to the same goal. Alternatives that do worse than the policy's own choice are dropped early, and one
replaces that choice only if its advantage is statistically significant.
"""

from math import sqrt

from sim7c.agents.alternatives import Alternative, Alternatives, list_alternatives, reconsider
from sim7c.agents.plan import OPENING_PASS
from sim7c.agents.scoring import position_value
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import copy, mix, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.engine.playout import play_out
from sim7c.kernel.choices import PASS
from sim7c.kernel.game import seed_streams
from sim7c.kernel.legal import list_choices
from sim7c.kernel.state import MAX_STEPS_PER_ACTION, GameState, GameStep
from sim7c.tables.records import Link, Record

# The number of simulated continuations (rollouts) to play between checks for poor alternatives to drop.
_ROLLOUTS_PER_CHECK = 4
# Stop looking ahead once this many effects have run since the last action. In a very long chain of effects, every
# rollout would have to play the rest of the chain.
_MAX_CHAIN_STEPS = 100
# When the agent simulates the game ahead, another choice must beat its usual one by this many standard errors. A game
# makes thousands of comparisons, so a lower threshold would often accept a worse choice by chance.
_REQUIRED_STANDARD_ERRORS = 3.0


class PlayedGame(Record):
    """A game, together with the agent that makes its decisions."""

    game: Link[GameState]
    agent: Link[AgentState]


class RolloutState(PlayedGame):
    """Working memory for looking ahead: copies of the game and the agent, and the alternatives being compared.

    The statistics that the copied game collects are never read.
    """

    options: Alternatives


@kernel
def _roll_out(game: GameState, agent: AgentState, rollout: RolloutState, choice: int, target: int, seed: int) -> float:
    """Play a copy of the game on from `choice`, and return the agent's valuation of the resulting position.

    The copy draws its cards with random numbers from the given seed, and not with those of the real game.
    """
    game_copy, agent_copy = rollout.game, rollout.agent
    copy(game_copy, game)
    copy(agent_copy, agent)
    if choice != game.control.choice:
        reconsider(game_copy, agent_copy, target)
    seed_streams(game_copy, seed, 0)
    agent_copy.key = seed
    agent_copy.horizon = agent_copy.goals_done + agent_copy.plan.weights.horizon
    for seat in range(game_copy.seats):
        game_copy.players[seat].traitor = False
    zero(game_copy.control)
    game_copy.control.choice = choice
    game_copy.control.answered = True
    game_copy.logging = False
    play_out(game_copy, agent_copy)
    return position_value(game_copy, agent_copy)


@kernel
def _advantage_bound(option: Alternative, rollouts: int, errors: float) -> float:
    """Return a confidence bound on how much better an alternative choice is than the agent's usual choice.

    The bound is the mean advantage over `rollouts` simulated continuations of the game, plus `errors` standard errors.
    """
    mean = option.total / rollouts
    return mean + errors * sqrt(max(0.0, option.squares / rollouts - mean * mean) / max(1, rollouts - 1))


@rare
def deliberate(game: GameState, agent: AgentState, rollout: RolloutState) -> None:
    """Compare the alternatives at a paused decision by simulating them, and keep the best in `game.control.choice`.

    The policy's own choice is replaced only by one that is significantly better.
    """
    options, policy_choice, budget = rollout.options, game.control.choice, agent.plan.weights.rollouts
    copy(rollout.agent, agent)
    list_alternatives(game, rollout.agent, policy_choice, options)
    key = mix(agent.key, -1 - game.actions)
    remaining, rollouts = options.count, 0
    while remaining and rollouts < budget:
        seed = mix(key, rollouts)
        baseline = _roll_out(game, agent, rollout, policy_choice, 0, seed)
        rollouts += 1
        for index in range(options.count):
            option = options.entries[index]
            if not option.dropped:
                gain = _roll_out(game, agent, rollout, option.choice, option.target, seed) - baseline
                option.total += gain
                option.squares += gain * gain
                option.dropped = (
                    rollouts % _ROLLOUTS_PER_CHECK == 0
                    and _advantage_bound(option, rollouts, 0.5 - rollouts / budget) <= 0
                )
                remaining -= option.dropped
    best, target = 0.0, 0
    for index in range(options.count):
        option = options.entries[index]
        if not option.dropped and _advantage_bound(option, rollouts, -_REQUIRED_STANDARD_ERRORS) > best:
            best, target, game.control.choice = (
                _advantage_bound(option, rollouts, -_REQUIRED_STANDARD_ERRORS),
                option.target,
                option.choice,
            )
    if game.control.choice != policy_choice:
        reconsider(game, agent, target)
    list_choices(game, agent.choices)


@kernel
def _has_prescribed_opening(agent: AgentState) -> bool:
    return agent.plan.opening != 0 and not agent.opened


@kernel
def _open_with(game: GameState, agent: AgentState) -> None:
    """Replace the agent's choice with the first action that its plan prescribes, if that action is legal now."""
    opening = PASS if agent.plan.opening == OPENING_PASS else agent.plan.opening
    for index in range(agent.choices.count):
        if agent.choices.entries[index] == opening:
            game.control.choice = opening
            reconsider(game, agent, agent.plan.opening_target)


@rare
def _play_with_pauses(game: GameState, agent: AgentState, rollout: RolloutState) -> None:
    """Play a game with a pause at each decision, in order to look ahead or to force a prescribed first action."""
    control = game.control
    held, logging = control.held, game.logging
    while game.step != GameStep.OVER:
        control.held = held or _has_prescribed_opening(agent) or agent.plan.weights.rollouts > 0
        game.logging = logging or control.held
        control.step = 0
        play_out(game, agent)
        if not control.step:
            break
        game.step = control.step
        if _has_prescribed_opening(agent) and game.step == GameStep.ACTION:
            agent.opened = True
            _open_with(game, agent)
        elif (
            agent.plan.weights.rollouts
            and not game.players[game.chooser].traitor
            and MAX_STEPS_PER_ACTION - game.steps_left < _MAX_CHAIN_STEPS
        ):
            deliberate(game, agent, rollout)
        game.step = GameStep.OVER if held else game.step
        control.answered = not held
    control.held, game.logging = held, logging


@inlined
def play_on(game: GameState, agent: AgentState, rollout: RolloutState) -> None:
    """Play a game until it ends or pauses for the caller, looking ahead if the agent is set up to do so."""
    if agent.plan.weights.rollouts or _has_prescribed_opening(agent):
        _play_with_pauses(game, agent, rollout)
    else:
        play_out(game, agent)

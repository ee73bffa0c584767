"""Trying choices out: rollouts by the policy on a copy of the game, whose luck and Fate cards are not the real ones.

Each rollout plays every choice still on trial with the same luck, up to the same goal. A choice that is behind the
policy's own is soon dropped, and one is preferred only if it is ahead by more than chance would explain.
"""

from math import sqrt
from typing import Annotated

from sim7c.agents.alternatives import Alternative, Alternatives, list_alternatives, reconsider
from sim7c.agents.plan import OPENING_PASS
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import position_value
from sim7c.compiler.intrinsics import copy, mix, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.engine.playout import play_out
from sim7c.kernel.choices import PASS
from sim7c.kernel.game import seed_streams
from sim7c.kernel.legal import list_choices
from sim7c.kernel.state import FUEL, GameState, GameStep
from sim7c.tables.records import LINK, Record

_ROUND = 4  # rollouts between two looks at who is behind
_PATIENCE = 100  # steps since the last action; in a longer chain of effects, every rollout would play all the rest
_PROOF = 3.0  # standard errors; a game has thousands of trials, so fewer would often favour a worse choice


class RolloutState(Record):
    """The copies of the game and the agent on which choices are tried. The copy's tally is never read."""

    game: Annotated[GameState, LINK]
    agent: Annotated[AgentState, LINK]
    options: Alternatives


@kernel
def _roll_out(game: GameState, agent: AgentState, rollout: RolloutState, choice: int, target: int, luck: int) -> float:
    """Play a copy of the game on from this choice, with new luck, and return how well the party then stands."""
    trial, twin = rollout.game, rollout.agent
    copy(trial, game)
    copy(twin, agent)
    if choice != game.control.choice:
        reconsider(trial, twin, target)
    seed_streams(trial, luck, 0)
    twin.key = luck
    twin.horizon = twin.goals_done + twin.plan.weights.horizon
    for seat in range(trial.seats):
        trial.players[seat].traitor = False
    zero(trial.control)
    trial.control.choice = choice
    trial.control.answered = True
    trial.logging = False
    play_out(trial, twin)
    return position_value(trial, twin)


@kernel
def _lead(option: Alternative, rollouts: int, errors: float) -> float:
    """Return an option's mean gain over the policy's own choice, plus so many standard errors."""
    mean = option.total / rollouts
    return mean + errors * sqrt(max(0.0, option.squares / rollouts - mean * mean) / max(1, rollouts - 1))


@rare
def deliberate(game: GameState, agent: AgentState, rollout: RolloutState) -> None:
    """At a halt, replace the choice in `game.control` with one that rollouts show to be better, if there is one."""
    options, own, budget = rollout.options, game.control.choice, agent.plan.weights.rollouts
    copy(rollout.agent, agent)
    list_alternatives(game, rollout.agent, own, options)
    key = mix(agent.key, -1 - game.actions)
    left, rollouts = options.count, 0
    while left and rollouts < budget:
        luck = mix(key, rollouts)
        usual = _roll_out(game, agent, rollout, own, 0, luck)
        rollouts += 1
        for index in range(options.count):
            option = options.entries[index]
            if not option.dropped:
                gain = _roll_out(game, agent, rollout, option.choice, option.target, luck) - usual
                option.total += gain
                option.squares += gain * gain
                option.dropped = rollouts % _ROUND == 0 and _lead(option, rollouts, 0.5 - rollouts / budget) <= 0
                left -= option.dropped
    best, target = 0.0, 0
    for index in range(options.count):
        option = options.entries[index]
        if not option.dropped and _lead(option, rollouts, -_PROOF) > best:
            best, target, game.control.choice = _lead(option, rollouts, -_PROOF), option.target, option.choice
    if game.control.choice != own:
        reconsider(game, agent, target)
    list_choices(game, agent.choices)


@kernel
def _must_open(agent: AgentState) -> bool:
    return agent.plan.opening != 0 and not agent.opened


@kernel
def _open_with(game: GameState, agent: AgentState) -> None:
    """Choose the first action that the plan prescribes, if it is legal in this game."""
    opening = PASS if agent.plan.opening == OPENING_PASS else agent.plan.opening
    for index in range(agent.choices.count):
        if agent.choices.entries[index] == opening:
            game.control.choice = opening
            reconsider(game, agent, agent.plan.opening_target)


@rare
def _steer(game: GameState, agent: AgentState, rollout: RolloutState) -> None:
    """Play a game as `play_out` does, for an agent that looks ahead or whose first action is prescribed."""
    control = game.control
    held, logging = control.held, game.logging
    while game.step != GameStep.OVER:
        control.held = held or _must_open(agent) or agent.plan.weights.rollouts > 0
        game.logging = logging or control.held
        control.step = 0
        play_out(game, agent)
        if not control.step:
            break
        game.step = control.step
        if _must_open(agent) and game.step == GameStep.ACTION:
            agent.opened = True
            _open_with(game, agent)
        elif agent.plan.weights.rollouts and not game.players[game.chooser].traitor and FUEL - game.fuel < _PATIENCE:
            deliberate(game, agent, rollout)
        game.step = GameStep.OVER if held else game.step
        control.answered = not held
    control.held, game.logging = held, logging


@inlined
def play_on(game: GameState, agent: AgentState, rollout: RolloutState) -> None:
    """Play a game to its end, with any kind of agent."""
    if agent.plan.weights.rollouts or _must_open(agent):
        _steer(game, agent, rollout)
    else:
        play_out(game, agent)

"""Listing the choices that a look-ahead should try as alternatives to the one that the agent's policy made.

A look-ahead plays trial games from the current state to test the agent's usual choice against others.
"""

from typing import Annotated

from sim7c.agents.helpers import best_actor, with_suitable_actor
from sim7c.agents.paths import head_for
from sim7c.agents.plan import Purpose
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import held_value
from sim7c.compiler.intrinsics import zero
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, MoveKind, card_of, move_of, seat_of, value_of
from sim7c.kernel.party import party_site
from sim7c.kernel.state import GameState, GameStep, Zone
from sim7c.tables.codes import TargetKind
from sim7c.tables.records import I16, I64, Record

# The most other choices that an agent tests in trial games at one decision.
ALTERNATIVE_SLOTS = 16


class Alternative(Record):
    """A choice that a look-ahead compares with the policy's choice, with its results in the trial games so far.

    A look-ahead plays trial games from the current state to test the agent's usual choice against others.
    """

    choice: I64
    # The sum, over the trial games, of how much better this choice scored than the policy's choice.
    total: float
    # The sum of the squared score differences, from which the standard error is computed.
    squares: float
    # The target of the action, such as the destination of a move; 0 if it has none.
    target: I16
    # Whether the look-ahead has stopped trying this choice because it scores too badly.
    dropped: bool


class Alternatives(Record):
    """The list of choices that a look-ahead compares with the policy's choice at one decision.

    A look-ahead plays trial games from the current state to test the agent's usual choice against others.
    """

    count: I64
    entries: Annotated[list[Alternative], ALTERNATIVE_SLOTS]


@kernel
def _add(alternatives: Alternatives, choice: int, target: int) -> None:
    if alternatives.count < ALTERNATIVE_SLOTS:
        alternative = alternatives.entries[alternatives.count]
        alternatives.count += 1
        zero(alternative)
        alternative.choice = choice
        alternative.target = target


@kernel
def _is_plausible_action(game: GameState, agent: AgentState, choice: int, own: int) -> bool:
    """Return whether an action `choice` is a plausible alternative to the policy's choice, `own`.

    Passing and saving the game are always plausible. Any other action must need no target. Unless an event is pending,
    it must also have a purpose in the plan. Its player must hold its card or be the one best suited to it.
    """
    if move_of(choice) != MoveKind.PICK:
        return choice == PASS or move_of(choice) == MoveKind.SAVE
    action, seat, zone = value_of(choice), seat_of(choice), game.zone[card_of(choice)]
    if game.tables.actions[action].target_kind != TargetKind.NOTHING or (
        move_of(own) == MoveKind.PICK and action == value_of(own)
    ):
        return False
    if not game.pending_count and agent.plan.actions[action].purpose == Purpose.NONE:
        return False
    held = zone == Zone.HAND or zone == Zone.ITEM
    return held or seat == best_actor(game, agent, action, seats_at(game, game.players[seat].site))


@kernel
def _is_plausible(game: GameState, agent: AgentState, choice: int, own: int) -> bool:
    """Return whether `choice` is a plausible enough alternative to the policy's choice, `own`, to be tried."""
    step = game.step
    if step == GameStep.ACTION:
        return _is_plausible_action(game, agent, choice, own)
    if step == GameStep.DRAW:
        return game.act.need > game.act.aid.successes and abs(value_of(choice) - value_of(own)) == 1
    if step == GameStep.HELP:
        everyone_or_nobody = value_of(choice) == game.act.able or value_of(choice) == 1 << game.act.seat
        return everyone_or_nobody and not agent.plan.actions[game.act.action].travels
    if step == GameStep.KEEP:
        return choice == PASS or held_value(game, agent, card_of(choice)) > 0
    return (
        step != GameStep.TARGET and step != GameStep.CONSENT and step != GameStep.RESTORE and step != GameStep.MASTERY
    )


@rare
def list_alternatives(game: GameState, agent: AgentState, own: int, alternatives: Alternatives) -> None:
    """Fill `alternatives` with the legal choices that a good player might prefer to the policy's choice, `own`.

    The function changes `agent`, so pass a copy.
    """
    alternatives.count = 0
    if game.step == GameStep.ACTION and not game.pending_count and agent.goal_placed:
        site = party_site(game)
        onward = PASS if site == agent.goal else head_for(game, agent, site, seats_at(game, site), agent.goal)
        onward = with_suitable_actor(game, agent, onward)
        if onward and value_of(onward) != value_of(own):
            _add(alternatives, onward, agent.target)
    for index in range(agent.choices.count):
        choice = agent.choices.entries[index]
        if choice != own and _is_plausible(game, agent, choice, own):
            _add(alternatives, choice, 0)


@kernel
def reconsider(game: GameState, agent: AgentState, target: int) -> None:
    """Make the agent forget its current course, because an action that it did not choose is about to be taken.

    `target` is the target of that action, or 0.
    """
    if game.step == GameStep.ACTION:
        agent.target = target
        agent.movers = agent.heading = agent.goal_action = agent.craft_place = 0

"""For a look-ahead: which choices other than the policy's own are worth a trial."""

from typing import Annotated

from sim7c.agents.helpers import best_actor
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

OPTION_SLOTS = 16


class Option(Record):
    """A choice on trial against the policy's own."""

    choice: I64
    total: float  # of its gains over that, and of their squares
    squares: float
    target: I16  # for an action that is aimed
    dropped: bool


class Options(Record):
    """The choices on trial."""

    count: I64
    entries: Annotated[list[Option], OPTION_SLOTS]


@kernel
def _add(options: Options, choice: int, target: int) -> None:
    if options.count < OPTION_SLOTS:
        option = options.entries[options.count]
        options.count += 1
        zero(option)
        option.choice = choice
        option.target = target


@kernel
def _is_serious_action(game: GameState, agent: AgentState, choice: int, own: int) -> bool:
    """Whether it has a purpose and is taken by whoever suits it best, or is a save, or lets an event go by."""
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
def _is_serious(game: GameState, agent: AgentState, choice: int, own: int) -> bool:
    step = game.step
    if step == GameStep.ACTION:
        return _is_serious_action(game, agent, choice, own)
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
def list_options(game: GameState, agent: AgentState, own: int, options: Options) -> None:
    """List the legal choices that a good player might prefer to `own`. Changes `agent`; pass a copy."""
    options.count = 0
    if game.step == GameStep.ACTION and not game.pending_count and agent.goal_placed:
        site = party_site(game)
        onward = PASS if site == agent.goal else head_for(game, agent, site, seats_at(game, site), agent.goal)
        if onward and value_of(onward) != value_of(own):
            _add(options, onward, agent.target)
    for index in range(agent.choices.count):
        choice = agent.choices.entries[index]
        if choice != own and _is_serious(game, agent, choice, own):
            _add(options, choice, 0)


@kernel
def reconsider(game: GameState, agent: AgentState, target: int) -> None:
    """Have the agent work out its course again, since another choice than its own is about to be taken."""
    if game.step == GameStep.ACTION:
        agent.target = target
        agent.movers = agent.heading = agent.goal_action = 0

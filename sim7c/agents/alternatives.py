"""For a look-ahead: which other choices are worth a trial, and how well a party stands at the end of one."""

from typing import Annotated

from sim7c.agents.belongings import item_worth
from sim7c.agents.helpers import best_actor
from sim7c.agents.plan import AgentState, Purpose
from sim7c.agents.ways import head_for
from sim7c.compiler.intrinsics import lowest_bit, zero
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, Move, card_of, move_of, seat_of, value_of
from sim7c.kernel.state import Game, Outcome, Step, Zone
from sim7c.tables.codes import Kind, TargetKind
from sim7c.tables.records import I16, I64, Record

OPTION_SLOTS = 16
_LIFE = 15.0  # what a party that lives is worth, with no cards at all
_IN_ITEMS = 0.7  # the shares of their worth at which belongings count
_IN_HAND = 0.5
_STATE = 2.5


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
def _is_serious_action(game: Game, agent: AgentState, choice: int, own: int) -> bool:
    """One with a purpose, taken by whoever suits it best; or a save; or letting an event go by."""
    if move_of(choice) != Move.PICK:
        return choice == PASS or move_of(choice) == Move.SAVE
    action, seat, zone = value_of(choice), seat_of(choice), game.zone[card_of(choice)]
    if game.tables.actions[action].target_kind != TargetKind.NOTHING or (
        move_of(own) == Move.PICK and action == value_of(own)
    ):
        return False
    if not game.pending_count and agent.plan.prospects[action].purpose == Purpose.NONE:
        return False
    held = zone == Zone.HAND or zone == Zone.ITEM
    return held or seat == best_actor(game, agent, action, seats_at(game, game.players[seat].site))


@kernel
def _is_serious(game: Game, agent: AgentState, choice: int, own: int) -> bool:
    step = game.step
    if step == Step.ACTION:
        return _is_serious_action(game, agent, choice, own)
    if step == Step.DRAW:
        return game.act.need > game.act.aid.successes and abs(value_of(choice) - value_of(own)) == 1
    if step == Step.HELP:
        everyone_or_nobody = value_of(choice) == game.act.able or value_of(choice) == 1 << game.act.seat
        return everyone_or_nobody and not agent.plan.prospects[game.act.action].travels
    if step == Step.KEEP:
        return choice == PASS or agent.plan.appraisals[card_of(choice)].in_hand > 0
    return step != Step.TARGET and step != Step.CONSENT and step != Step.RESTORE and step != Step.MASTERY


@rare
def list_options(game: Game, agent: AgentState, own: int, options: Options) -> None:
    """List the legal choices that a good player might prefer to `own`. Changes `agent`; pass a copy."""
    options.count = 0
    if game.step == Step.ACTION and not game.pending_count and agent.goal_placed:
        site = game.players[agent.leader].site
        onward = PASS if site == agent.goal else head_for(game, agent, site, seats_at(game, site), agent.goal)
        if onward and value_of(onward) != value_of(own):
            _add(options, onward, agent.target)
    for index in range(agent.choices.count):
        choice = agent.choices.entries[index]
        if choice != own and _is_serious(game, agent, choice, own):
            _add(options, choice, 0)


@kernel
def reconsider(game: Game, agent: AgentState, target: int) -> None:
    """Another choice than the policy's is about to be taken. What it had settled on no longer holds."""
    if game.step == Step.ACTION:
        agent.target = target
        agent.movers = agent.heading = agent.goal_action = agent.errand_site = agent.meal_wake = 0
        agent.tasks_due = True


@rare
def standing(game: Game, agent: AgentState) -> float:
    """What the party has, in cards: 0 once it has lost, and more than it can have once it has won."""
    cards = game.deck.count + game.pile.count
    lives = -(_LIFE + cards / 2) * game.revivals
    if game.outcome != Outcome.PLAYING:
        return lives + (_LIFE + cards) * (game.outcome == Outcome.WON)
    worth = lives + _LIFE + game.deck.count
    for seat in range(game.seats):
        player = game.players[seat]
        worth -= _STATE * player.states
        for index in range(player.count):
            kind = game.tables.cards[player.hand[index]].kind
            if kind == Kind.SKILL or kind == Kind.BONUS:
                worth += _IN_HAND * agent.plan.appraisals[player.hand[index]].in_hand
        dice = player.dice
        while dice:
            worth += _IN_ITEMS * item_worth(game, agent, player.items[lowest_bit(dice)])
            dice &= dice - 1
    return worth

"""From the end of one action to the choice of the next: A7, V2, T3, B1, B5, and the choices that are no action."""

from sim7c.kernel.access import open_event_actions
from sim7c.kernel.action import discard_worn_items, take_stage
from sim7c.kernel.board import arrive, seats_at, stand
from sim7c.kernel.cards import Fate, dismiss, send
from sim7c.kernel.hands import limits_now, skill_limit
from sim7c.kernel.items import free_die, size_limit, swap_items
from sim7c.kernel.jit import inlined, kernel, rare
from sim7c.kernel.log import Event, finish, note
from sim7c.kernel.machine import copy, count_bits, lowest_bit, unlikely
from sim7c.kernel.party import fill_vacancies, keep_appointment, party_site
from sim7c.kernel.saving import is_table_full
from sim7c.kernel.state import Game, Hero, Outcome, Step
from sim7c.kernel.work import dequeue, push
from sim7c.tables.layout import Kind, Section, Verb


@rare
def break_off(game: Game) -> None:
    """After a revival the action ends with no further effect. Only the board is still laid, and cards put away."""
    discard_worn_items(game)
    kept = 0
    for index in range(game.depth):
        task = game.work[index]
        if task.verb == Verb.SUFFER:
            send(game, task.card, Fate.RETURNED)
        elif task.verb == Verb.DISMISS:
            dismiss(game, task.card)
        elif task.verb == Verb.ATTACH or task.verb == Verb.OPEN or task.verb == Verb.SETTLE:
            copy(game.work[kept], task)
            kept += 1
    game.depth = kept
    game.act.drifts = False
    game.step = Step.CONSEQUENCE


@rare
def _drift(game: Game) -> None:
    """V2: the barge and all aboard go one section downstream, if they can."""
    site = game.act.site
    aboard = seats_at(game, site)
    if aboard and game.section == Section.UPSTREAM:
        game.section = Section.DOWNSTREAM
        note(game, Event.SECTION, game.section, 0, 0, 0)
    else:
        arrive(game, aboard, game.tables.sites[site].downstream)


@kernel
def oversized_die(game: Game, hero: Hero) -> int:
    """An item with too many cards, or -1."""
    dice = hero.dice
    while dice:
        item = hero.items[lowest_bit(dice)]
        if item.count > size_limit(game, item):
            return lowest_bit(dice)
        dice &= dice - 1
    return -1


@kernel
def surplus_kind(game: Game, hero: Hero) -> int:
    """A7, E4: the kind of card of which a character has too many, or NONE."""
    if hero.skills > skill_limit(game, hero):
        return Kind.SKILL
    if hero.bonuses > limits_now(game).bonus_hand:
        return Kind.BONUS
    if count_bits(hero.dice) > limits_now(game).items or oversized_die(game, hero) >= 0:
        return Kind.ITEM
    return Kind.NONE


@kernel
def _check_limits(game: Game) -> None:
    game.crowded &= game.present
    while game.crowded:
        game.chooser = lowest_bit(game.crowded)
        if surplus_kind(game, game.heroes[game.chooser]) != Kind.NONE:
            game.step = Step.LIMIT
            return
        game.crowded &= game.crowded - 1


@inlined
def close(game: Game) -> None:
    """Step 7."""
    game.step = Step.NEXT
    if game.act.event:
        dismiss(game, game.act.event)
        game.act.event = 0
    if game.act.drifts:
        game.act.drifts = False
        _drift(game)
    if game.crowded:
        _check_limits(game)


@kernel
def decline(game: Game) -> None:
    """Let the first pending card go by."""
    dismiss(game, game.pending[0].card)
    dequeue(game)


@kernel
def _next_chooser(game: Game) -> int:
    """The seats take turns to speak first."""
    seats = game.present
    for _ in range((game.tables.earlier_actions + game.actions) % count_bits(seats)):
        seats &= seats - 1
    return lowest_bit(seats)


@kernel
def _is_appointment_due(game: Game) -> bool:
    index = game.next_appointment
    return index < game.tables.appointment_count and game.tables.appointments[index].after <= game.actions


@rare
def _see_to_the_table(game: Game) -> None:
    """With nothing pending: seat players, and make room."""
    if game.vacant:
        fill_vacancies(game)
        game.step = Step.CLOSE
    elif _is_appointment_due(game):
        keep_appointment(game)
        game.step = Step.CLOSE
    elif is_table_full(game):
        site = game.heroes[game.act.seat].site if game.present >> game.act.seat & 1 else party_site(game)
        stand(game, game.present & ~seats_at(game, site), site)
        game.step = Step.CLEAR


@inlined
def prepare_next(game: Game) -> None:
    """T3: pending cards come first. B1: then the site that was explored is laid."""
    while game.pending_count:
        game.event_actions = open_event_actions(game)
        if game.event_actions:
            break
        decline(game)
    if game.opening and not game.pending_count:
        push(game, Verb.OPEN, 0, game.opening, 0, game.act.seat)
        game.opening = game.act.action = game.act.card = 0
        game.step = Step.CONSEQUENCE
        return
    if unlikely(game.tables.rules.eventful | (game.vacant != 0)):
        if not game.pending_count:
            _see_to_the_table(game)
        if game.step != Step.NEXT:
            return
        game.chooser = _next_chooser(game)
    game.step = Step.ACTION
    note(game, Event.READY, game.actions, 0, 0, 0)
    if game.actions >= game.tables.rules.action_cap:
        finish(game, Outcome.STALLED_CAP)
    elif game.fuel <= 0:
        finish(game, Outcome.STALLED_CHAIN)


@rare
def trade_items(game: Game, seat: int, die: int, receiver: int, their_top_card: int) -> None:
    """I5."""
    take_stage(game, seat)
    note(game, Event.TRADE, seat, die, receiver, int(their_top_card != 0))
    their_die = game.slot[their_top_card] if their_top_card else free_die(game.heroes[receiver])
    swap_items(game, seat, die, receiver, their_die)
    push(game, Verb.DISCARD, game.tables.rules.trade_cost, 0, 0, seat)

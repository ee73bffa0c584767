"""A6: effects, run from the work stack until it is empty or a decision is due."""

from sim7c import limits
from sim7c.kernel.board import arrive, far_side, set_fire, set_fog, site_of
from sim7c.kernel.cards import Fate, dismiss, dispose, held_numbered, send
from sim7c.kernel.conditions import holds
from sim7c.kernel.deck import force_discards, recover, recovery
from sim7c.kernel.jit import kernel
from sim7c.kernel.log import Event, finish, note
from sim7c.kernel.machine import copy
from sim7c.kernel.party import eliminate
from sim7c.kernel.state import Game, Outcome, Step, Task, Zone
from sim7c.kernel.stock import left_in, return_past, show_from, show_numbered
from sim7c.kernel.taking import (
    craft,
    involved,
    open_site,
    replace,
    settle,
    show_advanced,
    show_several,
    suffer,
    take,
)
from sim7c.kernel.work import burn_fuel, push, push_effects
from sim7c.tables.layout import Aim, Kind, Verb

_HIGHEST_COUNT = 1000 * limits.AMOUNT


@kernel
def _fetch_task(game: Game) -> None:
    """Make the top of the stack `game.task`. For a list of effects that is its next op, and the rest stays."""
    top = game.work[game.depth - 1]
    task = game.task
    copy(task, top)
    if top.verb != Verb.RUN:
        game.depth -= 1
        return
    op = game.tables.ops[top.amount]
    task.verb = op.verb
    task.amount = op.amount
    task.subject = op.subject
    following = top.amount + 1
    if op.verb == Verb.EVERYONE:
        task.subject = following
        following = op.amount
    elif op.verb == Verb.JUMP or (
        op.verb == Verb.IF and not holds(game, op.subject, involved(game), game.heroes[top.seat].site)
    ):
        following = op.amount
    top.amount = following
    if game.tables.ops[following].verb == Verb.END:
        game.depth -= 1


@kernel
def _for_everyone(game: Game, task: Task) -> None:
    """C4: the active character goes first, and so is pushed last."""
    for index in range(game.seats):
        seat = game.seats - 1 - index
        if involved(game) >> seat & 1 and seat != game.act.seat:
            push_effects(game, task.subject, task.card, seat)
    push_effects(game, task.subject, task.card, game.act.seat)


@kernel
def _travel(game: Game, task: Task) -> None:
    """Lay the terrain that `cross`, `go` or `land` leads to, and then arrive there."""
    site = game.heroes[task.seat].site
    if task.verb == Verb.CROSS:
        far = far_side(game, game.holder[task.card], site)
        push(game, Verb.ARRIVE, 0, far, 0, task.seat)
        push(game, Verb.OPEN, 0, far, 0, task.seat)
        return
    number = task.subject if task.verb == Verb.GO else game.tables.numbers[game.tables.sites[site].number].ground
    push(game, Verb.ARRIVE, number, 0, 0, task.seat)
    if number and not site_of(game, number):
        push(game, Verb.TAKE, 0, number, 0, task.seat)


@kernel
def _explore(game: Game, seat: int) -> None:
    """B1: reveal the Exploration card. The site is laid once that card is gone."""
    site = game.act.target
    number = game.tables.areas[game.places[site].fog].number
    set_fog(game, site, 0)
    game.opening = site
    if number:
        take(game, number, 0, seat)


@kernel
def _replace_this(game: Game, task: Task) -> None:
    """C5: gold replaces a banished green. C8: a terrain or obstacle replaced by another number is only discarded."""
    printed = game.tables.cards[task.card]
    if game.zone[task.card] != Zone.BOARD:
        return
    fate = Fate.BANISHED if task.verb == Verb.GILD or printed.kind == Kind.PERMANENT else Fate.DISCARDED
    if task.verb == Verb.GILD:
        gold = game.tables.numbers[printed.number].gold
        if not left_in(game, gold):
            return_past(game)
        other = show_from(game, gold)
    else:
        other = show_numbered(game, task.subject)
    if other:
        replace(game, task.card, other, fate, task.seat)
    else:
        dispose(game, task.card, fate, task.seat)


@kernel
def _part_with(game: Game, task: Task) -> None:
    verb, card = task.verb, task.card
    if verb == Verb.RETURN or verb == Verb.GIVE_UP:
        card = held_numbered(game, task.subject, 1 << task.seat) or held_numbered(game, task.subject, involved(game))
    returned = verb == Verb.RETURN or verb == Verb.RETURN_THIS
    fate = Fate.RETURNED if returned else Fate.BANISHED if verb == Verb.BANISH_THIS else Fate.DISCARDED
    if card:
        dispose(game, card, fate, task.seat)


@kernel
def _search_pile(game: Game, task: Task) -> None:
    """D2, D4: cards can be chosen from the pile only while the deck has cards. Without, `restore` is blind."""
    if game.deck.count == 0:
        recover(game, task.amount if task.verb == Verb.RESTORE else 0)
    elif task.amount and game.pile.count and game.present >> task.seat & 1:
        game.step = Step.RESTORE if task.verb == Verb.RESTORE else Step.FETCH


@kernel
def ask_for_wear(game: Game) -> None:
    """I6: ask again while durability is owed and there is any to lose."""
    game.step = Step.CONSEQUENCE
    for seat in range(game.seats):
        if game.task.amount and involved(game) >> seat & 1 and game.heroes[seat].dice:
            game.step = Step.WEAR


@kernel
def _perform_rare(game: Game, task: Task) -> None:
    verb = task.verb
    if verb == Verb.LIFT:
        game.lifted |= task.subject
        if game.lifted == game.tables.all_curses:
            finish(game, Outcome.WON)
    elif verb == Verb.DOOM:
        if task.subject & ~game.lifted:
            finish(game, Outcome.LOST_DOOM)
    elif verb == Verb.RESTORE or verb == Verb.FETCH:
        if verb == Verb.RESTORE:
            task.amount = recovery(game, task.amount)
        _search_pile(game, task)
    elif verb == Verb.BANNER:
        game.step = Step.BANNER
    elif verb == Verb.BANISH:
        card = show_from(game, game.tables.numbers[task.subject].green)
        if card:
            send(game, card, Fate.BANISHED)
    elif verb == Verb.GILD or verb == Verb.REPLACE:
        _replace_this(game, task)
    elif verb == Verb.WEAR:
        ask_for_wear(game)
    elif verb == Verb.LEARN:
        show_advanced(game, task.amount)
    elif verb == Verb.CROSS or verb == Verb.GO or verb == Verb.LAND:
        _travel(game, task)
    elif verb == Verb.ELIMINATE:
        eliminate(game, task.seat)
    elif verb == Verb.MURDER and game.tables.actions[game.act.action].aim == Aim.CHARACTER:
        eliminate(game, game.act.target - 1)


@kernel
def _perform(game: Game, task: Task) -> None:
    verb, seat = task.verb, task.seat
    if verb == Verb.IF or verb == Verb.JUMP:
        return
    if verb == Verb.SETTLE:
        settle(game, task.card, task.subject, seat)
    elif verb == Verb.OPEN:
        open_site(game, task.subject, seat)
    elif verb == Verb.EXPLORE:
        _explore(game, seat)
    elif verb == Verb.MOVE:
        arrive(game, involved(game), game.act.target)
    elif verb == Verb.ARRIVE:
        arrive(game, involved(game), task.subject or site_of(game, task.amount))
    elif verb == Verb.TAKE:
        take(game, task.subject, 0, seat)
    elif verb == Verb.ATTACH:
        take(game, task.amount, task.subject, seat)
    elif verb == Verb.DISMISS:
        dismiss(game, task.card)
    elif verb == Verb.RECOVER:
        recover(game, recovery(game, max(0, task.amount + game.act.recovered) if task.amount else 0))
    elif verb == Verb.DISCARD:
        force_discards(game, task.amount)
    elif verb == Verb.COUNT:
        game.counters[task.subject] = max(0, min(_HIGHEST_COUNT, game.counters[task.subject] + task.amount))
        note(game, Event.COUNTER, task.subject, game.counters[task.subject], 0, 0)
    elif verb == Verb.EVERYONE:
        _for_everyone(game, task)
    elif verb == Verb.REVEAL:
        show_several(game, task.subject, task.amount)
    elif verb == Verb.SUFFER:
        suffer(game, task.card, seat)
    elif verb == Verb.CRAFT:
        craft(game, task.card)
    elif verb == Verb.LIGHT_FIRE:
        set_fire(game, seat, game.heroes[seat].site)
    elif Verb.DISCARD_THIS <= verb <= Verb.GIVE_UP and verb != Verb.BANISH:
        _part_with(game, task)
    else:
        _perform_rare(game, task)


@kernel
def resolve(game: Game) -> None:
    while game.step == Step.CONSEQUENCE:
        if game.depth == 0:
            game.step = Step.CLOSE
        elif burn_fuel(game):
            _fetch_task(game)
            task = game.task
            if Verb.COUNT <= task.verb < Verb.RUN:
                note(game, Event.EFFECT, task.verb, task.amount, task.subject, task.seat)
            _perform(game, task)
        else:
            game.step = Step.OVER

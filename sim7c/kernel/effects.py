"""The interpreter for card effects, such as those of an action's success or failure.

Effects are compiled into instructions called ops (see tables/bytecode.py). The work stack `game.work` holds tasks, each
of which is one effect or the rest of a list of effects. `resolve` runs them until the stack is empty or the players
must decide something.

See rule A6 in docs/rules.md.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.board import arrive, clear_way, far_side, has_terrain, set_fire, set_fog, site_of, visit
from sim7c.kernel.cards import Removal, dismiss, dispose, held_numbered, put_away
from sim7c.kernel.clocks import lowest_count
from sim7c.kernel.conditions import holds
from sim7c.kernel.deck import force_discards, recover, recovery
from sim7c.kernel.items import HIGHEST_DURABILITY
from sim7c.kernel.log import LogEvent, finish, log_event
from sim7c.kernel.options import queue_inner_effects
from sim7c.kernel.party import eliminate
from sim7c.kernel.payments import ANY_KEYWORD, FROM_ITEMS, FROM_SATCHEL, HAND_ONLY, owe
from sim7c.kernel.state import EffectTask, GameState, GameStep, Outcome, Zone
from sim7c.kernel.stock import left_in, return_past, show_from, show_numbered
from sim7c.kernel.taking import (
    craft,
    gain_state,
    involved,
    place_taken_card,
    replace,
    show_advanced,
    show_several,
)
from sim7c.kernel.work import count_step, push, push_effects
from sim7c.tables.codes import Kind, TargetKind, Verb

_HIGHEST_COUNT = 1000 * limits.AMOUNT  # the largest value that a scenario's counter can reach
# A bit mask of the opcodes that bring a card into play.
_VERBS_THAT_TAKE = sum(1 << verb for verb in (Verb.TAKE, Verb.ATTACH, Verb.EXPLORE, Verb.OPEN, Verb.SETTLE))
# A bit mask of the opcodes that discard, banish or return a card.
_VERBS_THAT_REMOVE = sum(
    1 << verb for verb in (Verb.DISCARD_THIS, Verb.BANISH_THIS, Verb.RETURN_THIS, Verb.RETURN, Verb.GIVE_UP)
)


@inlined
def _pop_task(game: GameState) -> None:
    """Move the next effect from the top of the work stack into `game.task`.

    If the top entry is a list of effects, only its next instruction is taken, and the rest of the list stays on the
    stack.
    """
    top, task = game.work[game.work_count - 1], game.task
    task.card = top.card
    task.seat = top.seat
    if top.verb != Verb.RUN:
        task.verb = top.verb
        task.amount = top.amount
        task.subject = top.subject
        game.work_count -= 1
        return
    op = game.tables.ops[top.amount]
    while op.verb == Verb.IF:
        passes = holds(game, op.subject, involved(game), game.players[top.seat].site, 1 << top.seat)
        op = game.tables.ops[op.then if passes else op.otherwise]
    everyone = op.verb == Verb.EVERYONE
    task.verb = op.verb
    task.amount = op.amount
    task.subject = op.then if everyone else op.subject
    top.amount = op.otherwise if everyone else op.then
    game.work_count -= top.amount == 0


@kernel
def _for_everyone(game: GameState, task: EffectTask) -> None:
    """Queue a list of effects once for each character involved in the action (rule C4).

    The active character's copy must run first, so it is pushed onto the work stack last.
    """
    for index in range(game.seats):
        seat = game.seats - 1 - index
        if involved(game) >> seat & 1 and seat != game.act.seat:
            push_effects(game, task.subject, task.card, seat)
    push_effects(game, task.subject, task.card, game.act.seat)


@kernel
def _travel(game: GameState, task: EffectTask) -> None:
    """Queue the tasks for a `cross`, `go` or `land` effect: lay the destination terrain, then move onto it."""
    site = game.players[task.seat].site
    if task.verb == Verb.CROSS:
        destination = far_side(game, game.holder[task.card], site)
        visit(game, game.holder[task.card])
        push(game, Verb.ARRIVE, 0, destination, 0, task.seat)
        push(game, Verb.OPEN, 0, destination, 0, task.seat)
        return
    number = task.subject if task.verb == Verb.GO else game.tables.numbers[game.tables.sites[site].number].ground
    push(game, Verb.ARRIVE, number, 0, 0, task.seat)
    if number and not site_of(game, number):
        push(game, Verb.TAKE, 0, number, 0, task.seat)


@inlined
def _draw_card_for_task(game: GameState, task: EffectTask) -> int:
    """Draw the Adventure or Exploration card that a queued effect asks for, and return it, or 0 if there is none.

    `task.subject` is overwritten with the map site to which the card should be attached if it is a permanent event. A
    site of 0 means the terrain where the character stands.

    See rules C1, B1 in docs/rules.md.
    """
    number, site = task.subject, 0
    if task.verb == Verb.ATTACH:
        number, site = task.amount, task.subject
    # Exploring first takes the Exploration card that covers the place. The terrain is laid there only afterwards.
    elif task.verb == Verb.EXPLORE:
        game.opening = game.act.target
        number = game.tables.areas[game.places[game.opening].fog].number
        set_fog(game, game.opening, 0)
        if not number:
            return 0
    elif task.verb == Verb.OPEN:
        if game.places[task.subject].laid:
            return 0
        number = game.tables.sites[task.subject].number
    card = show_numbered(game, number)
    if not card and task.verb == Verb.OPEN and game.tables.sites[task.subject].obstacle:
        clear_way(game, task.subject, task.seat)  # the obstacle's card is no longer available, so the path is open
    task.subject = site
    return card


@kernel
def _replace_this(game: GameState, task: EffectTask) -> None:
    """Replace the board card `task.card` with the gold card of the same number, or with a card of another number.

    The old card is banished, except that a terrain or obstacle replaced by another number is only discarded.

    See rules C5, C8 in docs/rules.md.
    """
    printed_card = game.tables.cards[task.card]
    if game.zone[task.card] != Zone.BOARD:
        return
    removal = Removal.BANISHED if task.verb == Verb.GILD or printed_card.kind == Kind.PERMANENT else Removal.DISCARDED
    if task.verb == Verb.GILD:
        gold_stack = game.tables.numbers[printed_card.number].gold
        if not left_in(game, gold_stack):
            return_past(game)
        replacement = show_from(game, gold_stack)
    else:
        replacement = show_numbered(game, task.subject)
    if replacement:
        replace(game, task.card, replacement, removal, task.seat)
    else:
        dispose(game, task.card, removal, task.seat)


@kernel
def _replace_terrain(game: GameState, task: EffectTask) -> None:
    """Replace the terrain that the effect's card is attached to, or else the one where the character stands.

    See rule C8 in docs/rules.md.
    """
    site = game.holder[task.card] if game.zone[task.card] == Zone.BOARD else game.players[task.seat].site
    if has_terrain(game, site):
        task.card = game.places[site].card
        _replace_this(game, task)


@kernel
def _remove_card(game: GameState, task: EffectTask) -> None:
    """Discard, banish or return the card that an effect is printed on, or a held card with the effect's number."""
    verb, card = task.verb, task.card
    if verb == Verb.RETURN or verb == Verb.GIVE_UP:
        card = held_numbered(game, task.subject, 1 << task.seat) or held_numbered(game, task.subject, involved(game))
    returned = verb == Verb.RETURN or verb == Verb.RETURN_THIS
    removal = Removal.RETURNED if returned else Removal.BANISHED if verb == Verb.BANISH_THIS else Removal.DISCARDED
    if card:
        dispose(game, card, removal, task.seat)


@kernel
def _search_pile(game: GameState, task: EffectTask) -> None:
    """Start a `restore` or `fetch` effect by asking the players which cards to take from the discard pile.

    Nobody may look through the discard pile while the deck is empty. In that case `restore` takes random cards, and
    `fetch` does nothing.

    See rules D2, D4 in docs/rules.md.
    """
    if game.deck.count == 0:
        recover(game, task.amount if task.verb == Verb.RESTORE else 0)
    elif task.amount and game.pile.count and game.present >> task.seat & 1:
        game.step = GameStep.RESTORE if task.verb == Verb.RESTORE else GameStep.FETCH


@kernel
def ask_for_wear(game: GameState) -> None:
    """Continue an effect that wears items down, by asking the players which item loses durability next.

    Nothing is asked if the full amount has been lost already, or if no character involved has an item.

    See rule I6 in docs/rules.md.
    """
    game.step = GameStep.CONSEQUENCE
    for seat in range(game.seats):
        if game.task.amount and involved(game) >> seat & 1 and game.players[seat].dice:
            game.step = GameStep.WEAR


@kernel
def has_worn_item(game: GameState, seats: int) -> bool:
    """Return whether a character in the bit mask `seats` has an item that is below the maximum durability."""
    for seat in range(game.seats):
        for die in range(limits.ITEMS if seats >> seat & 1 else 0):
            if game.players[seat].dice >> die & 1 and game.players[seat].items[die].durability < HIGHEST_DURABILITY:
                return True
    return False


@kernel
def ask_for_repair(game: GameState) -> None:
    """Continue an effect that repairs items, by asking the players which item regains durability next.

    Nothing is asked if the full amount has been restored already, or if no item is below the maximum durability.
    """
    game.step = GameStep.REPAIR if game.task.amount and has_worn_item(game, involved(game)) else GameStep.CONSEQUENCE


@kernel
def _perform_with_choice(game: GameState, task: EffectTask) -> None:
    """Perform an effect that may need a decision from the players, and set `game.step` to that decision."""
    verb = task.verb
    if verb == Verb.REVEAL:
        show_several(game, task.subject, task.amount)
    elif verb == Verb.RESTORE or verb == Verb.FETCH:
        if verb == Verb.RESTORE:
            task.amount = recovery(game, task.amount)
        _search_pile(game, task)
    elif verb == Verb.BANNER or verb == Verb.BANNER_EACH:
        game.step = GameStep.BANNER
    elif verb == Verb.MAY or verb == Verb.EITHER:
        game.step = GameStep.OPTION
    elif verb == Verb.WEAR:
        ask_for_wear(game)
    elif verb == Verb.REPAIR:
        ask_for_repair(game)
    elif verb == Verb.LEARN:
        show_advanced(game, task.amount)
    elif verb == Verb.GIVE_UP_KEYWORD:
        owe(game, involved(game), 1 << task.subject, FROM_ITEMS | FROM_SATCHEL, task.amount)
    elif verb == Verb.DISCARD_FROM_HAND:
        owe(game, game.present & 1 << task.seat, ANY_KEYWORD, HAND_ONLY, task.amount)


@rare
def _perform_rare(game: GameState, task: EffectTask) -> None:
    """Perform one of the less common effects, which are kept out of `_perform` so that the common ones run fast."""
    verb = task.verb
    if verb == Verb.SUFFER:
        gain_state(game, task.card, task.seat)
    elif verb == Verb.EVERYONE:
        _for_everyone(game, task)
    elif verb == Verb.ARRIVE:
        arrive(game, involved(game), task.subject or site_of(game, task.amount))
    elif verb == Verb.LIFT:
        game.lifted |= task.subject
        if game.lifted == game.tables.all_curses:
            finish(game, Outcome.WON)
    elif verb == Verb.DOOM:
        if task.subject & ~game.lifted:
            finish(game, Outcome.LOST_DOOM)
    elif verb == Verb.BANISH:
        card = show_from(game, game.tables.numbers[task.subject].green)
        if card:
            put_away(game, card, Removal.BANISHED)
    elif verb == Verb.GILD or verb == Verb.REPLACE:
        _replace_this(game, task)
    elif verb == Verb.REPLACE_TERRAIN:
        _replace_terrain(game, task)
    elif verb == Verb.PER or verb == Verb.REPEAT or verb == Verb.TRIGGER:
        queue_inner_effects(game, task)
    elif verb == Verb.CROSS or verb == Verb.GO or verb == Verb.LAND:
        _travel(game, task)
    elif verb == Verb.ELIMINATE:
        eliminate(game, task.seat)
    elif (
        verb == Verb.MURDER
        and game.act.target
        and game.tables.actions[game.act.action].target_kind == TargetKind.CHARACTER
    ):
        eliminate(game, game.act.target - 1)
    else:
        _perform_with_choice(game, task)


@inlined
def _perform(game: GameState, task: EffectTask) -> None:
    """Perform one effect from the work stack. The most common kinds of effect are checked first, for speed."""
    verb, seat = task.verb, task.seat
    if _VERBS_THAT_TAKE >> verb & 1:
        if verb != Verb.SETTLE:
            task.card = _draw_card_for_task(game, task)
        if task.card:
            place_taken_card(game, task.card, task.subject, seat)
    elif verb == Verb.MOVE:
        if game.tables.actions[game.act.action].target_kind != TargetKind.CHARACTER:
            arrive(game, involved(game), game.act.target)
    elif verb == Verb.RECOVER:
        recover(game, recovery(game, max(0, task.amount + game.act.aid.recovered) if task.amount else 0))
    elif verb == Verb.CRAFT:
        craft(game, task.card)
    elif verb == Verb.DISCARD:
        force_discards(game, task.amount)
    elif verb == Verb.DISMISS:
        dismiss(game, task.card)
    elif verb == Verb.LIGHT_FIRE:
        set_fire(game, seat, game.players[seat].site)
    elif _VERBS_THAT_REMOVE >> verb & 1:
        _remove_card(game, task)
    elif verb == Verb.COUNT:
        value = game.counters[task.subject]
        lowest = min(value, lowest_count(game, task.subject))
        game.counters[task.subject] = max(lowest, min(_HIGHEST_COUNT, value + task.amount))
        log_event(game, LogEvent.COUNTER, task.subject, game.counters[task.subject], 0, 0)
    elif verb != Verb.END:
        _perform_rare(game, task)


@kernel
def resolve(game: GameState) -> None:
    """Run the queued effects until none is left, the players must decide something, or the game is over (rule A6)."""
    while game.work_count:
        if not count_step(game):
            return
        _pop_task(game)
        task = game.task
        if unlikely(game.logging) and Verb.COUNT <= task.verb < Verb.RUN:
            log_event(game, LogEvent.EFFECT, task.verb, task.amount, task.subject, task.seat)
        _perform(game, task)
        if game.step != GameStep.CONSEQUENCE:
            return
    game.step = GameStep.CLOSE

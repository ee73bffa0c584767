"""Effects that run other effects: `per`, the options of `may` and `either`, and triggers."""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.content.language.verbs import Trait
from sim7c.kernel.cards import held_numbered
from sim7c.kernel.conditions import measure
from sim7c.kernel.lasting import EVERY_SEAT
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.payments import ANY_KEYWORD, FROM_ITEMS, FROM_SATCHEL, HAND_ONLY, list_payers
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import EffectTask, GameState
from sim7c.kernel.taking import involved
from sim7c.kernel.work import push, push_effects
from sim7c.tables.bytecode import opcodes_with
from sim7c.tables.codes import Ongoing, Verb
from sim7c.tables.layout import OpRecord

_SCALING = sum(1 << opcode for opcode in opcodes_with(Trait.SCALES))


@kernel
def _units(game: GameState, condition: int, seats: int, seat: int) -> int:
    """Return the value of the counter or gauge that follows a `per`."""
    units = measure(game, game.tables.conditions[condition], seats, game.players[seat].site, 1 << seat)
    return min(units, limits.AMOUNT)


@rare
def multiply(game: GameState, task: EffectTask) -> None:
    """Run an effect with its amount multiplied. One that has no such amount is run that many times."""
    op, units = game.tables.ops[task.amount], _units(game, task.subject, involved(game), task.seat)
    if _SCALING >> op.verb & 1:
        amount = max(-limits.AMOUNT, min(op.amount * units, limits.AMOUNT))
        push(game, op.verb, amount, op.subject, task.card, task.seat)
    else:
        push(game, Verb.REPEAT, units, task.amount, task.card, task.seat)


@rare
def repeat(game: GameState, task: EffectTask) -> None:
    """Run an effect once, and queue the repeats that remain."""
    if task.amount:
        push(game, Verb.REPEAT, task.amount - 1, task.subject, task.card, task.seat)
        push_effects(game, task.subject, task.card, task.seat)


@kernel
def _durability_held(game: GameState, seats: int) -> int:
    """Return the total durability of the items of these seats."""
    total = 0
    for seat in range(game.seats):
        for die in range(limits.ITEMS):
            if seats >> seat & 1 and game.players[seat].dice >> die & 1:
                total += game.players[seat].items[die].durability
    return total


@kernel
def _means(game: GameState, op: OpRecord, seats: int, seat: int) -> int:
    """Return how much the party has of what this effect costs, or -1 if the effect is no price."""
    if op.verb == Verb.COUNT and op.amount < 0:
        return game.counters[op.subject]
    if op.verb == Verb.RETURN or op.verb == Verb.GIVE_UP:
        return limits.AMOUNT if held_numbered(game, op.subject, seats) else 0
    if op.verb == Verb.GIVE_UP_KEYWORD:
        return list_payers(game, seats, 1 << op.subject, FROM_ITEMS | FROM_SATCHEL)
    if op.verb == Verb.DISCARD_FROM_HAND:
        return list_payers(game, game.present & 1 << seat, ANY_KEYWORD, HAND_ONLY)
    if op.verb == Verb.WEAR:
        return _durability_held(game, seats)
    return limits.AMOUNT if op.verb == Verb.DISCARD else -1


@rare
def is_affordable(game: GameState, option: int, seats: int, seat: int) -> bool:
    """Whether each of the prices with which an option begins can be paid in full, with these seats involved."""
    index = game.tables.options[option]
    while index:
        op, units = game.tables.ops[index], 1
        index = op.then
        if op.verb == Verb.PER:
            op, units = game.tables.ops[op.amount], _units(game, op.subject, seats, seat)
        means = _means(game, op, seats, seat)
        if means < 0:
            break
        if means < min(abs(op.amount) * units, limits.AMOUNT):
            return False
    return True


@rare
def take_option(game: GameState, option: int) -> None:
    """Answer a `may` or an `either`. Option 0 declines."""
    task = game.task
    log_event(game, LogEvent.OPTION, task.seat, option or task.amount, option - task.amount + 1 if option else 0, 0)
    push_effects(game, game.tables.options[option], task.card, task.seat)


@kernel
def _trigger_rank(game: GameState, index: int) -> int:
    """Return a lasting effect's place in the order of the content if this action triggers it, and otherwise 0."""
    act, modifier = game.act, game.lasting[index].modifier
    effect = game.tables.modifiers[modifier]
    if effect.ongoing != Ongoing.TRIGGERS or not effect.concerns & game.tables.actions[act.action].type_bit:
        return 0
    if effect.ignores >> int(act.succeeded) & 1 or not reaches(game, index, act.party, act.site):
        return 0
    return game.lasting_cards[index] * (1 + limits.MODIFIERS) + modifier


@rare
def push_triggers(game: GameState) -> None:
    """Queue the effects that this action triggers, to run after its consequence in the order of the content."""
    above = 1 << 62
    while True:
        last, highest = -1, 0
        for index in range(game.lasting_count):
            rank = _trigger_rank(game, index)
            if highest < rank < above:
                last, highest = index, rank
        if last < 0:
            return
        above, card, seats = highest, game.lasting_cards[last], game.lasting[last].seats
        seat = game.act.seat if seats == EVERY_SEAT else lowest_bit(seats)
        push(game, Verb.TRIGGER, game.lasting[last].modifier, game.zone[card], card, seat)


@rare
def run_trigger(game: GameState, task: EffectTask) -> None:
    """Run a triggered effect, unless its card has left its place since the trigger was queued."""
    if game.zone[task.card] == task.subject:
        log_event(game, LogEvent.TRIGGER, task.seat, task.card, task.amount, 0)
        game.tally.designs[game.tables.cards[task.card].design].used += 1
        push_effects(game, game.tables.modifiers[task.amount].effects, task.card, task.seat)

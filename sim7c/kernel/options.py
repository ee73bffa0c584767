"""The card effects that run other effects.

`per` scales an effect by a quantity such as a counter. `may` offers one optional list of effects, and `either` a choice
between several; each such list is an option. A trigger is a lasting effect that runs after actions of certain types.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.content.language.verbs import Trait
from sim7c.kernel.cards import is_held
from sim7c.kernel.clocks import lowest_count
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

# A bit mask of the effect opcodes whose amount can be multiplied by a quantity, such as a counter, with `per`.
_SCALING = sum(1 << opcode for opcode in opcodes_with(Trait.SCALES))


@kernel
def _per_multiplier(game: GameState, condition: int, seats: int, seat: int) -> int:
    """Return the multiplier of a `per` effect, such as the current value of `tide` in `discard 1 per tide`."""
    units = measure(game, game.tables.conditions[condition], seats, game.players[seat].site, 1 << seat)
    return min(units, limits.AMOUNT)


@kernel
def _multiply(game: GameState, task: EffectTask) -> None:
    """Queue the inner effect of a phrase such as `discard 1 per tide`, with its amount multiplied by the quantity.

    An effect that has no amount to multiply is repeated that number of times instead.
    """
    op, units = game.tables.ops[task.amount], _per_multiplier(game, task.subject, involved(game), task.seat)
    if _SCALING >> op.verb & 1:
        amount = max(-limits.AMOUNT, min(op.amount * units, limits.AMOUNT))
        push(game, op.verb, amount, op.subject, task.card, task.seat)
    else:
        push(game, Verb.REPEAT, units, task.amount, task.card, task.seat)


@kernel
def _repeat(game: GameState, task: EffectTask) -> None:
    """Queue one run of a repeated effect, and after it a task for the remaining repetitions."""
    if task.amount:
        push(game, Verb.REPEAT, task.amount - 1, task.subject, task.card, task.seat)
        push_effects(game, task.subject, task.card, task.seat)


@kernel
def _durability_held(game: GameState, seats: int) -> int:
    """Return the total durability of the items of the characters in the bit mask `seats`."""
    total = 0
    for seat in range(game.seats):
        for die in range(limits.ITEMS):
            if seats >> seat & 1 and game.players[seat].dice >> die & 1:
                total += game.players[seat].items[die].durability
    return total


@kernel
def _copies_held(game: GameState, number: int, seats: int) -> int:
    """Return how many cards with this number are in the satchel or held by one of `seats`."""
    copies = 0
    for card in range(game.tables.numbers[number].first_card, game.tables.numbers[number].end_card):
        copies += is_held(game, card, seats)
    return copies


@kernel
def _amount_payable(game: GameState, op: OpRecord, seats: int, seat: int) -> int:
    """Return how much the party can pay of the thing that an effect costs, such as cards or durability.

    Returns -1 if the effect is not a cost.
    """
    if op.verb == Verb.COUNT and op.amount < 0:
        return max(0, game.counters[op.subject] - lowest_count(game, op.subject))
    if op.verb == Verb.RETURN or op.verb == Verb.GIVE_UP:
        return _copies_held(game, op.subject, seats)
    if op.verb == Verb.GIVE_UP_KEYWORD:
        return list_payers(game, seats, 1 << op.subject, FROM_ITEMS | FROM_SATCHEL)
    if op.verb == Verb.DISCARD_FROM_HAND:
        return list_payers(game, game.present & 1 << seat, ANY_KEYWORD, HAND_ONLY)
    if op.verb == Verb.WEAR:
        return _durability_held(game, seats)
    return limits.AMOUNT if op.verb == Verb.DISCARD else -1


@kernel
def _inner_effect(game: GameState, index: int) -> OpRecord:
    """Return the effect `tables.ops[index]`, or the effect that it multiplies if it is a `per`."""
    op = game.tables.ops[index]
    return game.tables.ops[op.amount] if op.verb == Verb.PER else op


@kernel
def _amount_due(game: GameState, first: int, last: int, seats: int, seat: int) -> int:
    """Return the total that the effects from `first` to `last` charge of the thing that the effect `last` charges."""
    price, index, due = _inner_effect(game, last), first, 0
    while index:
        op, inner = game.tables.ops[index], _inner_effect(game, index)
        if inner.verb == price.verb and inner.subject == price.subject:
            due += abs(inner.amount) * (_per_multiplier(game, op.subject, seats, seat) if op.verb == Verb.PER else 1)
        index = 0 if index == last else op.then
    return min(due, limits.AMOUNT)


@rare
def is_affordable(game: GameState, option: int, seats: int, seat: int) -> bool:
    """Return whether the party can pay in full for one option of a `may` or `either` effect.

    The costs of an option are the effects at its start that take something away. `seats` is a bit mask of the
    characters involved, and `seat` is the one that the effect applies to.
    """
    first = index = game.tables.options[option]
    while index:
        available = _amount_payable(game, _inner_effect(game, index), seats, seat)
        if available < 0:
            break
        if available < _amount_due(game, first, index, seats, seat):
            return False
        index = game.tables.ops[index].then
    return True


@rare
def take_option(game: GameState, option: int) -> None:
    """Queue the effects of the option chosen for a `may` or `either` effect. An `option` of 0 declines a `may`."""
    task = game.task
    log_event(game, LogEvent.OPTION, task.seat, option or task.amount, option - task.amount + 1 if option else 0, 0)
    push_effects(game, game.tables.options[option], task.card, task.seat)


@kernel
def _trigger_rank(game: GameState, index: int) -> int:
    """Return a sort key for the effect `game.lasting[index]` if the current action triggers it, and otherwise 0.

    The keys order the triggered effects by card, and then by their order on the card.
    """
    act, modifier = game.act, game.lasting[index].modifier
    effect = game.tables.modifiers[modifier]
    if effect.ongoing != Ongoing.TRIGGERS or not effect.concerns & game.tables.actions[act.action].type_bit:
        return 0
    if effect.ignores >> int(act.succeeded) & 1 or not reaches(game, index, act.party, act.site):
        return 0
    return game.lasting_cards[index] * (1 + limits.MODIFIERS) + modifier


@rare
def push_triggers(game: GameState) -> None:
    """Queue the lasting effects that the current action triggers.

    They run in card order, after the effects of the action's own success or failure.
    """
    previous_rank = 1 << 62
    while True:
        best_index, best_rank = -1, 0
        for index in range(game.lasting_count):
            rank = _trigger_rank(game, index)
            if best_rank < rank < previous_rank:
                best_index, best_rank = index, rank
        if best_index < 0:
            return
        previous_rank, card, seats = best_rank, game.lasting_cards[best_index], game.lasting[best_index].seats
        seat = game.act.seat if seats == EVERY_SEAT else lowest_bit(seats)
        push(game, Verb.TRIGGER, game.lasting[best_index].modifier, game.zone[card], card, seat)


@kernel
def _run_trigger(game: GameState, task: EffectTask) -> None:
    """Queue the effects that a card runs in reaction to an action, unless the card has moved since that action.

    A card has moved if it is in a different kind of place (zone), such as the discard pile instead of a hand.
    """
    if game.zone[task.card] == task.subject:
        log_event(game, LogEvent.TRIGGER, task.seat, task.card, task.amount, 0)
        game.tally.designs[game.tables.cards[task.card].design].used += 1
        push_effects(game, game.tables.modifiers[task.amount].effects, task.card, task.seat)


@rare
def queue_inner_effects(game: GameState, task: EffectTask) -> None:
    """Queue the effects that are inside a `per` effect, a repetition or a trigger. None of these asks the players."""
    if task.verb == Verb.PER:
        _multiply(game, task)
    elif task.verb == Verb.REPEAT:
        _repeat(game, task)
    else:
        _run_trigger(game, task)

"""Finds the clocks of a scenario: the counters that harm the party once they pass a threshold.

Most clocks count up, as a tide that dooms the party at 46. Others count down, as a supply of air that runs out. A
*tick* is one point in the harmful direction.
"""

from collections.abc import Iterator
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

from sim7c import limits
from sim7c.content.language.verbs import Trait
from sim7c.tables.bytecode import SPECS
from sim7c.tables.codes import Kind, Ongoing, Test, Verb
from sim7c.tables.layout import ClockRecord, OpRecord, Tables


class Threshold(NamedTuple):
    """One place in the content where a counter does harm.

    Attributes:
        counter: The index of the counter.
        direction: 1 if the harm comes at `limit` or above, and -1 if it comes at `limit` or below.
        limit: The first value of the counter that does harm.
        condition: The index of the whole condition that tests the counter.
        effects: The indices of the instructions that run once the limit is reached.
        is_fatal: Whether those instructions doom the party or eliminate a character.
        is_requirement: Whether the harm is that an action can no longer be taken, or no longer lifts the curse.
        grows: Whether the harm is done once for each point of the counter, as by `discard 1 per tide`.
    """

    counter: int
    direction: int
    limit: int
    condition: int
    effects: range = range(0)
    is_fatal: bool = False
    is_requirement: bool = False
    grows: bool = False


def with_clocks(tables: Tables) -> Tables:
    """Return the tables with a list of their first few clocks, the counters that harm the party at some limit.

    Clocks that lose the game come first, and of those the ones that take longest to run out.
    """
    found: dict[tuple[int, int], ClockRecord] = {}
    for threshold in sorted(
        thresholds(tables), key=lambda entry: (not entry.is_fatal, entry.grows, entry.direction * entry.limit)
    ):
        counter, direction = key = threshold.counter, threshold.direction
        setup = (tables.ops[index] for index in whole_list(tables, tables.setup))
        start = sum(op.amount for op in setup if op.verb == Verb.COUNT and op.subject == counter)
        length = max(1, direction * (threshold.limit - start))
        moves = (direction * op.amount for op in tables.ops if op.verb == Verb.COUNT and op.subject == counter)
        step = median_low(ticks for ticks in moves if ticks > 0)
        found.setdefault(
            key,
            ClockRecord(
                limit=threshold.limit,
                length=length,
                step=step,
                counter=counter,
                direction=direction,
                fatal=threshold.is_fatal,
            ),
        )
    clocks = sorted(found.values(), key=lambda clock: (not clock.fatal, -clock.length))[: limits.CLOCKS]
    return replace(tables, clocks=clocks, clock_count=len(clocks))


def thresholds(tables: Tables) -> list[Threshold]:
    """Return every limit at which a counter harms the party, provided that some effect moves the counter toward it."""
    moves = {(op.subject, 1 if op.amount > 0 else -1) for op in tables.ops if op.verb == Verb.COUNT and op.amount}
    found = (*_in_effects(tables), *_in_lasting_effects(tables), *_in_requirements(tables)) if moves else ()
    return [threshold for threshold in found if (threshold.counter, threshold.direction) in moves]


def _in_effects(tables: Tables) -> Iterator[Threshold]:
    for index, op in enumerate(tables.ops):
        if op.verb == Verb.IF:
            body, last = range(index + 1, op.amount), tables.ops[op.amount - 1]
            otherwise = range(op.amount, last.amount if last.verb == Verb.JUMP else 0)
            yield from _guarding(tables, op.subject, body, holds=True)
            yield from _guarding(tables, op.subject, otherwise, holds=False)
            if any(tables.ops[guarded].verb == Verb.LIFT for guarded in body):
                yield from _required(tables, op.subject)
        elif op.verb == Verb.PER and tables.conditions[op.subject].test == Test.COUNTER:
            effects = range(op.amount, op.amount + 1)
            if _fatality(tables, effects) is not None:
                yield Threshold(tables.conditions[op.subject].subject, 1, 1, op.subject, effects, grows=True)


def _in_lasting_effects(tables: Tables) -> Iterator[Threshold]:
    for modifier in tables.modifiers:
        if modifier.condition and (modifier.hinders or modifier.ongoing == Ongoing.FORBIDS):
            yield from _bounds(tables, modifier.condition, holds=True)
        elif modifier.condition:
            yield from _guarding(tables, modifier.condition, whole_list(tables, modifier.effects), holds=True)


def _in_requirements(tables: Tables) -> Iterator[Threshold]:
    """Yield the counter values beyond which an action can no longer be taken.

    A counter that the action itself changes is skipped, since it only limits how often the action is repeated.
    """
    for action in tables.actions:
        for condition in range(action.first_condition, action.end_condition):
            own = (tables.ops[index] for index in whole_list(tables, action.success))
            counted = {op.subject for op in own if op.verb == Verb.COUNT}
            yield from (threshold for threshold in _required(tables, condition) if threshold.counter not in counted)


def _required(tables: Tables, condition: int) -> Iterator[Threshold]:
    """Yield each value at which a rising counter makes `condition` false. The party needs the condition to be true."""
    for threshold in _bounds(tables, condition, holds=False):
        if threshold.direction > 0:
            yield threshold._replace(is_requirement=True)


def _guarding(tables: Tables, condition: int, effects: range, *, holds: bool) -> Iterator[Threshold]:
    """Yield the counter values at which a card's `if` condition starts to run `effects`, if they harm the party.

    `holds` is the value that the condition must have for the effects to run.
    """
    for threshold in _bounds(tables, condition, holds=holds):
        if (is_fatal := _fatality(tables, effects)) is not None:
            yield threshold._replace(effects=effects, is_fatal=is_fatal)


def _fatality(tables: Tables, effects: range) -> bool | None:
    """Return True if some effects are fatal, False if they do lesser harm, and None if they do no harm.

    A fatal effect dooms the party or eliminates a character. Cards that the effects bring into play count too.
    """
    ops = [tables.ops[index] for index in effects]
    cards = [
        card
        for op in ops
        if op.verb in SPECS and SPECS[op.verb].traits & Trait.BRINGS
        for card in tables.cards[tables.numbers[op.subject].first_card : tables.numbers[op.subject].end_card]
    ]
    ops += [tables.ops[index] for card in cards for index in whole_list(tables, card.on_reveal)]
    if any(map(_harms, ops)) or any(card.kind in (Kind.STATE, Kind.CURSE) or card.mandatory for card in cards):
        return any(op.verb in (Verb.DOOM, Verb.ELIMINATE) and _harms(op) for op in ops)
    return None


def _bounds(tables: Tables, index: int, *, holds: bool) -> Iterator[Threshold]:
    """Yield, for each counter that condition `index` tests, the value at which the test's result becomes `holds`."""
    whole = tables.conditions[index]
    for part in tables.conditions[whole.subject : whole.subject + whole.high] if whole.test == Test.ANY else [whole]:
        if part.test == Test.COUNTER:
            direction, limit = (1, part.low) if part.low > 0 else (-1, part.high)
            if holds == part.negated:
                direction, limit = -direction, limit - direction
            if 0 <= limit <= limits.AMOUNT:
                yield Threshold(part.subject, direction, limit, index)


def _harms(op: OpRecord) -> bool:
    """Return whether an instruction harms the party. Dooming a curse that is not being played does not."""
    return op.verb in SPECS and SPECS[op.verb].value < 0 and (op.verb != Verb.DOOM or op.subject != 0)


def whole_list(tables: Tables, first: int) -> range:
    """Return the indices of all the instructions in the list of effects that starts at `first`."""
    index = end = first
    while tables.ops[index].verb != Verb.END or index < end:
        if tables.ops[index].verb in (Verb.IF, Verb.JUMP, Verb.EVERYONE):
            end = max(end, tables.ops[index].amount)
        index += 1
    return range(first, index)

"""Evaluates the conditions that content writes in `if`, in `requires` and in lasting effects.

A simple condition measures one number, such as a counter or the size of the deck, and compares it with a range. The
functions take `seats`, a bit mask of the characters involved; `site`, the terrain where they stand; and `actors`, a bit
mask of the characters that a `character is` test looks at.
"""

from sim7c.compiler.intrinsics import count_bits, lowest_bit, unlikely
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.board import resources_at
from sim7c.kernel.cards import held_numbered, is_held
from sim7c.kernel.lasting import area_at
from sim7c.kernel.state import GameState, PlayerState
from sim7c.tables.codes import Test
from sim7c.tables.layout import ConditionRecord


@kernel
def _keywords_of(game: GameState, player: PlayerState) -> int:
    """Return a bit mask of the keywords on a character's items and on the cards that they hold ready for use."""
    keywords = 0
    for index in range(player.count):
        if is_held(game, player.hand[index], game.present):
            keywords |= game.tables.cards[player.hand[index]].keywords
    dice = player.dice
    while dice:
        item = player.items[lowest_bit(dice)]
        dice &= dice - 1
        for index in range(item.count):
            keywords |= game.tables.cards[item.cards[index]].keywords
    return keywords


@rare
def _keywords_held(game: GameState, seats: int) -> int:
    """Return a bit mask of the keywords on the cards in the satchel or held by the characters in `seats`."""
    keywords = 0
    for index in range(game.satchel_count):
        keywords |= game.tables.cards[game.satchel[index]].keywords
    for seat in range(game.seats):
        if seats >> seat & 1:
            keywords |= _keywords_of(game, game.players[seat])
    return keywords


@rare
def _has_character(game: GameState, seats: int, character: int) -> int:
    """Return 1 if a player in the bit mask `seats` plays the given character, and otherwise 0."""
    found = 0
    for seat in range(game.seats):
        found |= seats >> seat & 1 if game.players[seat].character == character else 0
    return found


@kernel
def measure(game: GameState, condition: ConditionRecord, seats: int, site: int, actors: int) -> int:
    """Return the current value of the quantity that a simple condition tests, such as a counter or the deck size.

    A yes-or-no test gives 1 or 0.
    """
    test = condition.test
    if test == Test.NEAR:
        return resources_at(game, site) >> condition.subject & 1
    if test == Test.COUNTER:
        # Never report less than 0. The counter itself is negative if a study has made the game easier by starting it
        # below 0.
        return max(0, game.counters[condition.subject])
    if test == Test.SUCCESSES:
        return game.act.successes
    if test == Test.PLAYERS:
        return count_bits(game.present)
    if test == Test.INVOLVED:
        return count_bits(seats)
    if test == Test.DECK:
        return game.deck.count
    if test == Test.EXPERIENCE:
        return game.experience
    if test == Test.HOLDING_NUMBER:
        return min(1, held_numbered(game, condition.subject, seats))
    if test == Test.HOLDING_KEYWORD:
        return _keywords_held(game, seats) >> condition.subject & 1
    if test == Test.CHARACTER:
        return _has_character(game, actors, condition.subject)
    if test == Test.AREA:
        return int(area_at(game, site) == condition.subject)
    return condition.subject


@kernel
def _passes_range_test(condition: ConditionRecord, value: int) -> bool:
    return (condition.low <= value <= condition.high) != condition.negated


@kernel
def _single_condition_holds(game: GameState, condition: ConditionRecord, seats: int, site: int, actors: int) -> bool:
    """Return whether a single condition, one without `and` or `or`, is true."""
    if condition.test != Test.DIFFERENCE:
        return _passes_range_test(condition, measure(game, condition, seats, site, actors))
    left, right = game.tables.conditions[condition.subject], game.tables.conditions[condition.subject + 1]
    return _passes_range_test(
        condition, measure(game, left, seats, site, actors) - measure(game, right, seats, site, actors)
    )


@rare
def _compound_holds(game: GameState, condition: ConditionRecord, seats: int, site: int, actors: int) -> bool:
    """Return whether a condition that compares two quantities, or that is built with `and` and `or`, is true.

    A condition with `and` and `or` is stored as alternative groups of simple conditions. It is true if all the
    conditions in at least one group are true.
    """
    if condition.test != Test.ANY:
        return _single_condition_holds(game, condition, seats, site, actors)
    group_holds = True
    for index in range(condition.subject, condition.subject + condition.high):
        part = game.tables.conditions[index]
        group_holds = group_holds and _single_condition_holds(game, part, seats, site, actors)
        if group_holds and not part.needs_next:
            return True
        group_holds = group_holds or not part.needs_next
    return False


@kernel
def holds(game: GameState, index: int, seats: int, site: int, actors: int) -> bool:
    """Return whether the condition `tables.conditions[index]` is true for the characters in `seats`, at `site`.

    `seats` and `actors` are bit masks of seats. A `character is` test looks only at the `actors`.
    """
    condition = game.tables.conditions[index]
    if unlikely(condition.test >= Test.DIFFERENCE):
        return _compound_holds(game, condition, seats, site, actors)
    return _passes_range_test(condition, measure(game, condition, seats, site, actors))

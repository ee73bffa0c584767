"""Evaluating the conditions of `if`, `requires` and lasting effects."""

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
    """Return the keywords of the cards that a character holds."""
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
    """Return the keywords of the cards in the satchel and with these seats."""
    keywords = 0
    for index in range(game.satchel_count):
        keywords |= game.tables.cards[game.satchel[index]].keywords
    for seat in range(game.seats):
        if seats >> seat & 1:
            keywords |= _keywords_of(game, game.players[seat])
    return keywords


@rare
def _has_character(game: GameState, seats: int, character: int) -> int:
    """Return 1 if one of these seats plays this character, and otherwise 0."""
    found = 0
    for seat in range(game.seats):
        found |= seats >> seat & 1 if game.players[seat].character == character else 0
    return found


@kernel
def measure(game: GameState, condition: ConditionRecord, seats: int, site: int, actors: int) -> int:
    """Return the number that a simple condition compares with its range."""
    test = condition.test
    if test == Test.NEAR:
        return resources_at(game, site) >> condition.subject & 1
    if test == Test.COUNTER:
        return game.counters[condition.subject]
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
def _accepts(condition: ConditionRecord, value: int) -> bool:
    return (condition.low <= value <= condition.high) != condition.negated


@kernel
def _holds_alone(game: GameState, condition: ConditionRecord, seats: int, site: int, actors: int) -> bool:
    """Whether a simple condition, or a comparison of two values, holds."""
    if condition.test != Test.DIFFERENCE:
        return _accepts(condition, measure(game, condition, seats, site, actors))
    one, other = game.tables.conditions[condition.subject], game.tables.conditions[condition.subject + 1]
    return _accepts(condition, measure(game, one, seats, site, actors) - measure(game, other, seats, site, actors))


@rare
def _compound_holds(game: GameState, condition: ConditionRecord, seats: int, site: int, actors: int) -> bool:
    """Whether a comparison of two values holds, or any run of conditions that `and` joins."""
    if condition.test != Test.ANY:
        return _holds_alone(game, condition, seats, site, actors)
    so_far = True
    for index in range(condition.subject, condition.subject + condition.high):
        part = game.tables.conditions[index]
        so_far = so_far and _holds_alone(game, part, seats, site, actors)
        if so_far and not part.needs_next:
            return True
        so_far = so_far or not part.needs_next
    return False


@kernel
def holds(game: GameState, index: int, seats: int, site: int, actors: int) -> bool:
    """Whether a condition holds for these characters on this terrain. `character is` looks at the `actors` alone."""
    condition = game.tables.conditions[index]
    if unlikely(condition.test >= Test.DIFFERENCE):
        return _compound_holds(game, condition, seats, site, actors)
    return _accepts(condition, measure(game, condition, seats, site, actors))

"""The conditions of `if` and `requires`."""

from sim7c.kernel.board import resources_at
from sim7c.kernel.cards import held_numbered, is_held
from sim7c.kernel.jit import kernel, rare
from sim7c.kernel.machine import count_bits, lowest_bit
from sim7c.kernel.state import Game, Hero
from sim7c.tables.layout import Condition, Test


@kernel
def _keywords_of(game: Game, hero: Hero) -> int:
    keywords = 0
    for index in range(hero.count):
        if is_held(game, hero.hand[index], game.present):
            keywords |= game.tables.cards[hero.hand[index]].keywords
    dice = hero.dice
    while dice:
        item = hero.items[lowest_bit(dice)]
        dice &= dice - 1
        for index in range(item.count):
            keywords |= game.tables.cards[item.cards[index]].keywords
    return keywords


@rare
def _keywords_held(game: Game, seats: int) -> int:
    keywords = 0
    for index in range(game.satchel_count):
        keywords |= game.tables.cards[game.satchel[index]].keywords
    for seat in range(game.seats):
        if seats >> seat & 1:
            keywords |= _keywords_of(game, game.heroes[seat])
    return keywords


@kernel
def _measure(game: Game, condition: Condition, seats: int, site: int) -> int:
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
    return condition.subject


@kernel
def holds(game: Game, index: int, seats: int, site: int) -> bool:
    """Whether a condition holds for these characters on this terrain."""
    condition = game.tables.conditions[index]
    return (condition.low <= _measure(game, condition, seats, site) <= condition.high) != condition.negated

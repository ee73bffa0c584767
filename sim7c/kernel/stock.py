"""C1, C2: the Adventure and Exploration decks, which are called the stock, and the Past."""

from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.log import set_zone
from sim7c.kernel.rng import next_lottery, ticket
from sim7c.kernel.state import GameState, Zone


@kernel
def left_in(game: GameState, stack: int) -> int:
    """Return how many cards a stack still holds."""
    return game.tables.stacks[stack].size - game.gone[stack]


@inlined
def _card_at(game: GameState, place: int) -> int:
    """Return the card at a place in `game.stock`.

    A card is stored XOR its place. A row of zeros thus has every card in its own place, and a new game need only clear
    the row.
    """
    return game.stock[place] ^ place


@inlined
def _remove_at(game: GameState, stack: int, index: int) -> int:
    """Remove and return the card at this position of a stack. The stack's last card takes its place."""
    place = game.tables.stacks[stack].first + index
    card = _card_at(game, place)
    game.gone[stack] += 1
    game.stock[place] = _card_at(game, game.tables.stacks[stack].first + left_in(game, stack)) ^ place
    return card


@kernel
def _random_index(game: GameState, stack: int, count: int) -> int:
    """Return the position of a random card among the `count` that are left in a stack."""
    lottery, first = next_lottery(game, stack), game.tables.stacks[stack].first
    winner, highest = 0, -1
    for index in range(count):
        number = ticket(game, lottery, _card_at(game, first + index))
        if number > highest:
            winner, highest = index, number
    return winner


@kernel
def show_from(game: GameState, stack: int) -> int:
    """Turn up and return a random card of a stack, or return 0 if it is empty."""
    count = left_in(game, stack)
    if count == 0:
        return 0
    card = _remove_at(game, stack, _random_index(game, stack, count) if game.tables.stacks[stack].mixed else 0)
    set_zone(game, card, Zone.SHOWN)
    return card


@kernel
def unstock(game: GameState, card: int) -> None:
    """Take this very card out of its stack."""
    stack = game.tables.cards[card].stack
    for index in range(left_in(game, stack)):
        if _card_at(game, game.tables.stacks[stack].first + index) == card:
            _remove_at(game, stack, index)
            return


@kernel
def restock(game: GameState, card: int) -> None:
    """Return a card to its own deck."""
    stack = game.tables.cards[card].stack
    place = game.tables.stacks[stack].first + left_in(game, stack)
    game.stock[place] = card ^ place
    game.gone[stack] -= 1
    set_zone(game, card, Zone.STOCK)


@inlined
def send_to_past(game: GameState, card: int) -> None:
    """C5: discard an Adventure or Exploration card."""
    game.past[game.past_count] = card
    game.past_count += 1
    set_zone(game, card, Zone.PAST)


@kernel
def leave_past(game: GameState, card: int) -> None:
    """Take one card out of the Past."""
    index = game.past_count - 1
    while game.past[index] != card:
        index -= 1
    game.past_count -= 1
    game.past[index] = game.past[game.past_count]


@kernel
def return_past(game: GameState) -> None:
    """C1: return every card of the Past to its own deck."""
    for index in range(game.past_count):
        restock(game, game.past[index])
    game.past_count = 0


@kernel
def show_numbered(game: GameState, number: int) -> int:
    """C1: turn up a green card of this number, or else a gold one.

    With neither left, the Past returns first. Returns 0 if there is still none.
    """
    stacks = game.tables.numbers[number]
    if left_in(game, stacks.green) + left_in(game, stacks.gold) == 0:
        return_past(game)
    return show_from(game, stacks.green if left_in(game, stacks.green) else stacks.gold)

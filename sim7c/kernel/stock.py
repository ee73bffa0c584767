"""Draws cards from, and returns cards to, the Adventure and Exploration decks.

Together these decks are called the stock. It is divided into stacks: the cards of one number and colour, the
Exploration cards of one area, or the Advanced Skills. The Past is the discard pile for Adventure and Exploration cards.

See rules C1, C2 in docs/rules.md.
"""

from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.log import set_zone
from sim7c.kernel.rng import next_lottery, ticket
from sim7c.kernel.state import GameState, Zone


@kernel
def left_in(game: GameState, stack: int) -> int:
    """Return how many cards remain in a stack, such as the green cards of one number."""
    return game.tables.stacks[stack].size - game.cards_out[stack]


@inlined
def _card_at(game: GameState, place: int) -> int:
    """Return the card at the index `place` of the array `game.stock`.

    Each entry stores the card XOR its index. An array of zeros therefore has every card at its own index, so a new game
    only needs to clear the array.
    """
    return game.stock[place] ^ place


@inlined
def _remove_at(game: GameState, stack: int, index: int) -> int:
    """Remove and return the card at position `index` of a stack. The stack's last card fills the gap."""
    place = game.tables.stacks[stack].first + index
    card = _card_at(game, place)
    game.cards_out[stack] += 1
    game.stock[place] = _card_at(game, game.tables.stacks[stack].first + left_in(game, stack)) ^ place
    return card


@kernel
def _random_index(game: GameState, stack: int, count: int) -> int:
    """Return the position of a random card in a stack of cards that has `count` cards left."""
    lottery, first = next_lottery(game, stack), game.tables.stacks[stack].first
    winner, highest = 0, -1
    for index in range(count):
        score = ticket(game, lottery, _card_at(game, first + index))
        if score > highest:
            winner, highest = index, score
    return winner


@kernel
def show_from(game: GameState, stack: int) -> int:
    """Draw a random card from a stack and return it, or return 0 if the stack is empty."""
    count = left_in(game, stack)
    if count == 0:
        return 0
    card = _remove_at(
        game, stack, _random_index(game, stack, count) if game.tables.stacks[stack].has_distinct_cards else 0
    )
    set_zone(game, card, Zone.SHOWN)
    return card


@kernel
def unstock(game: GameState, card: int) -> None:
    """Remove a specific card from the Adventure, Exploration or Advanced Skill stack that holds it."""
    stack = game.tables.cards[card].stack
    for index in range(left_in(game, stack)):
        if _card_at(game, game.tables.stacks[stack].first + index) == card:
            _remove_at(game, stack, index)
            return


@kernel
def restock(game: GameState, card: int) -> None:
    """Return a card to the Adventure, Exploration or Advanced Skill stack that it came from."""
    stack = game.tables.cards[card].stack
    place = game.tables.stacks[stack].first + left_in(game, stack)
    game.stock[place] = card ^ place
    game.cards_out[stack] -= 1
    set_zone(game, card, Zone.STOCK)


@inlined
def send_to_past(game: GameState, card: int) -> None:
    """Put a card in the Past, the discard pile for Adventure and Exploration cards (rule C5)."""
    game.past[game.past_count] = card
    game.past_count += 1
    set_zone(game, card, Zone.PAST)


@kernel
def leave_past(game: GameState, card: int) -> None:
    """Take one card out of the Past, the discard pile for Adventure and Exploration cards."""
    index = game.past_count - 1
    while game.past[index] != card:
        index -= 1
    game.past_count -= 1
    game.past[index] = game.past[game.past_count]


@kernel
def return_past(game: GameState) -> None:
    """Return every discarded Adventure and Exploration card (the Past) to its own deck (rule C1)."""
    for index in range(game.past_count):
        restock(game, game.past[index])
    game.past_count = 0


@kernel
def show_numbered(game: GameState, number: int) -> int:
    """Draw and return a random green card with the given number, or a gold one if no green one is left (rule C1).

    If neither is left, the discarded Adventure and Exploration cards are first returned to their decks. Returns 0 if
    there is still no such card.
    """
    stacks = game.tables.numbers[number]
    if left_in(game, stacks.green) + left_in(game, stacks.gold) == 0:
        return_past(game)
    return show_from(game, stacks.green if left_in(game, stacks.green) else stacks.gold)

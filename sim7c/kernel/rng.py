"""Randomness, keyed so that a game depends on its seed and number alone, and so that variants stay close.

The cards of an action come from a stream keyed by that action's path and how often it was tried, and each stack has a
stream keyed by its number. So a changed cost does not shift the luck of the actions that follow, and neither does a
card that is added elsewhere. The keys are hashes of names; see tables/keys.py.
"""

from sim7c.compiler.intrinsics import mix, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import PILE_SLOTS, GameState, Pile
from sim7c.tables.records import Codes

_CONSEQUENCES = 1 << 20  # where an action's stream goes on after its draw, however large that was
_STRAIN = 1 << 40  # and where it goes on after its effects


class Stream(Codes):
    """The streams of one game."""

    DECK = 0
    STOCK = 1
    AGENT = 2


@kernel
def stream_key(seed: int, number: int, stream: int) -> int:
    """Return the key of one stream of one game."""
    return mix(mix(mix(seed, 0), number), stream)


@kernel
def below(bits: int, count: int) -> int:
    """Return a number from 0 to `count - 1`, made from the low 31 of some random bits."""
    return (bits & 0x7FFFFFFF) * count >> 31


@kernel
def seed_action(game: GameState, action: int) -> None:
    """Start the stream for the cards of this try of this action."""
    game.draw_key = mix(game.deck_key, game.tables.actions[action].key + game.tries[action])
    game.draws = 0


@kernel
def seed_consequences(game: GameState) -> None:
    """Skip to the part of the action's stream that its effects use, so that the size of the draw does not shift it."""
    game.draws = _CONSEQUENCES


@kernel
def seed_strain(game: GameState) -> None:
    """Skip to the part of the action's stream that the strain uses."""
    game.draws = _STRAIN


@kernel
def _take_slot(game: GameState, card: int) -> None:
    """Put a card in the slot of `game.entered` that its key names, or in the next free one."""
    slot = game.tables.card_keys[card] & game.entered_mask
    while game.entered[slot]:
        slot = slot + 1 & game.entered_mask
    game.entered[slot] = card


@rare
def _double_slots(game: GameState) -> None:
    """Make room in a full `game.entered`."""
    zero_row(game.entered, PILE_SLOTS)
    game.entered_mask = 2 * game.entered_mask + 1
    for card in range(PILE_SLOTS):
        if game.has_entered[card]:
            _take_slot(game, card)


@kernel
def register_card(game: GameState, card: int) -> None:
    """Let `sample` name an Action card that enters play for the first time."""
    if game.entered_count > game.entered_mask:
        _double_slots(game)
    game.entered_count += 1
    game.has_entered[card] = True
    _take_slot(game, card)


@inlined
def _named_or(game: GameState, bits: int, zone: int, card: int) -> int:
    """Return the card that these bits name among all that have entered play, if it is in the zone; or else `card`."""
    named = game.entered[bits & game.entered_mask]
    return named if game.zone[named] == zone else card


@inlined
def sample(game: GameState, pile: Pile, zone: int) -> int:
    """A uniformly random card of the deck or pile.

    A few cards are first named from all that are in play, and one that is there is taken. Two games whose decks
    differ a little then mostly draw the same card, which they would not by position.
    """
    bits = mix(game.draw_key, game.draws)
    game.draws += 1
    card = pile.cards[below(bits, pile.count)]
    card = _named_or(game, bits >> 31, zone, card)
    card = _named_or(game, bits >> 39, zone, card)
    card = _named_or(game, bits >> 47, zone, card)
    return _named_or(game, bits >> 55, zone, card)


@kernel
def next_lottery(game: GameState, stack: int) -> int:
    """Return the key for the next card drawn from a stack. Stack 0 deals characters, Fate cards and positions."""
    game.takes[stack] += 1
    return mix(game.stock_key, game.tables.stacks[stack].key + game.takes[stack])


@kernel
def ticket(game: GameState, lottery: int, card: int) -> int:
    """Return a card's random number in a lottery, which the highest wins. Other cards in the stack do not change it."""
    return mix(lottery, game.tables.card_keys[card])


@kernel
def dealt_index(game: GameState, count: int) -> int:
    """Return a random number below `count`, for setting up a game."""
    return below(next_lottery(game, 0), count)

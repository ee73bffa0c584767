"""Randomness, keyed so that a game depends on its seed and number alone, and so that variants stay close.

The cards of an action come from a stream keyed by that action and how often it was tried, and each stack has a stream
of its own. So a changed cost does not shift the luck of the actions that follow.
"""

from sim7c.compiler.intrinsics import mix
from sim7c.compiler.jit import inlined, kernel
from sim7c.kernel.state import Game, Pile
from sim7c.tables.records import Codes

_CONSEQUENCES = 1 << 20  # where an action's stream goes on after its draw, however large that was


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
def seed_action(game: Game, action: int) -> None:
    """Start the stream for the cards of this try of this action."""
    game.draw_key = mix(game.deck_key, game.tries[action] << 16 | action)
    game.draws = 0


@kernel
def seed_consequences(game: Game) -> None:
    """Skip to the part of the action's stream that its effects use, so that the size of the draw does not shift it."""
    game.draws = _CONSEQUENCES


@inlined
def _named_or(game: Game, bits: int, zone: int, card: int) -> int:
    """Return the card that these bits name among all that have entered play, if it is in the zone; or else `card`."""
    named = game.entered[bits & game.entered_mask]
    return named if game.zone[named] == zone else card


@inlined
def sample(game: Game, pile: Pile, zone: int) -> int:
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
def stock_index(game: Game, stack: int, count: int) -> int:
    """Return a random position among the `count` cards left in a stack. Stack 0 deals characters and Fate cards."""
    game.takes[stack] += 1
    return below(mix(game.stock_key, game.takes[stack] << 16 | stack), count)

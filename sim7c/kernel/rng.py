"""Random numbers, arranged so that similar scenarios get similar luck (common random numbers).

A game's randomness depends only on the run's seed and the game's number. A stream is a sequence of random numbers that
is identified by a key. The cards for an action come from a stream keyed by the action's name and by how often it has
been tried, and each stack of numbered cards has a stream of its own. Changing a cost or adding a card therefore leaves
the random numbers of other actions as they were. The keys are hashes of names; see tables/keys.py.
"""

from sim7c.compiler.intrinsics import mix, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.state import PILE_SLOTS, GameState, Pile
from sim7c.tables.records import Codes

# An action has one stream of random numbers. Its draw uses the first of them, and the effects of its success or failure
# use those from this index on.
_CONSEQUENCES = 1 << 20
# An action has one stream of random numbers. Those from this index on pick the cards that the difficulty handicap
# `rules.strain` discards after the action.
_STRAIN = 1 << 40


class Stream(Codes):
    """The independent streams of random numbers in one game."""

    DECK = 0  # the stream used for draws from the Action Deck and its discard pile
    STOCK = 1  # the stream used for draws of numbered and Exploration cards, and for dealing at set-up
    AGENT = 2  # the stream used for the random decisions of the simulated players


@kernel
def stream_key(seed: int, number: int, stream: int) -> int:
    """Return the key of one `Stream` of random numbers, for a run's seed and a game's number within the run."""
    return mix(mix(mix(seed, 0), number), stream)


@kernel
def below(bits: int, count: int) -> int:
    """Return an integer from 0 to `count - 1`, scaled from the lowest 31 bits of the random number `bits`."""
    return (bits & 0x7FFFFFFF) * count >> 31


@kernel
def seed_action(game: GameState, action: int) -> None:
    """Start a new stream of random numbers for the cards drawn in the current attempt at an action."""
    game.draw_key = mix(game.deck_key, game.tables.actions[action].key + game.tries[action])
    game.draws = 0


@kernel
def seed_consequences(game: GameState) -> None:
    """Jump to the fixed offset in the action's random stream that is reserved for its effects.

    The effects thus get the same random numbers however many cards the action drew.
    """
    game.draws = _CONSEQUENCES


@kernel
def seed_strain(game: GameState) -> None:
    """Jump to the part of the action's random number stream that is reserved for the difficulty handicap.

    The handicap, `rules.strain`, discards or recovers some cards for every 100 cards drawn.
    """
    game.draws = _STRAIN


@kernel
def _insert_in_hash_table(game: GameState, card: int) -> None:
    """Insert a card into `game.entered`, the hash table from which random draws pick cards, using linear probing."""
    slot = game.tables.card_keys[card] & game.entered_mask
    while game.entered[slot]:
        slot = slot + 1 & game.entered_mask
    game.entered[slot] = card


@rare
def _grow_hash_table(game: GameState) -> None:
    """Double the size of `game.entered`, the hash table from which random draws pick cards, and reinsert its cards."""
    zero_row(game.entered, PILE_SLOTS)
    game.entered_mask = 2 * game.entered_mask + 1
    for card in range(PILE_SLOTS):
        if game.has_entered[card]:
            _insert_in_hash_table(game, card)


@kernel
def register_card(game: GameState, card: int) -> None:
    """Add a Skill or Curse card that is new to the game to the hash table from which `sample` picks cards."""
    if game.entered_count > game.entered_mask:
        _grow_hash_table(game)
    game.entered_count += 1
    game.has_entered[card] = True
    _insert_in_hash_table(game, card)


@inlined
def _hashed_card_or(game: GameState, bits: int, zone: int, card: int) -> int:
    """Look up a random slot of the hash table of Action Deck cards, and return its card if that card is in `zone`.

    The random number `bits` selects the slot. If the slot holds no card that is in `zone`, the fallback `card` is
    returned.
    """
    named = game.entered[bits & game.entered_mask]
    return named if game.zone[named] == zone else card


@inlined
def sample(game: GameState, pile: Pile, zone: int) -> int:
    """Return a uniformly random card of the Action Deck or the discard pile, without removing it.

    Four random slots of the hash table of all cards are tried first, and a card found there is used if it is in `pile`.
    Otherwise the card at a random index of `pile` is used. The hash table makes two games with slightly different decks
    usually draw the same card, which a random index alone would not do.
    """
    bits = mix(game.draw_key, game.draws)
    game.draws += 1
    card = pile.cards[below(bits, pile.count)]
    card = _hashed_card_or(game, bits >> 31, zone, card)
    card = _hashed_card_or(game, bits >> 39, zone, card)
    card = _hashed_card_or(game, bits >> 47, zone, card)
    return _hashed_card_or(game, bits >> 55, zone, card)


@kernel
def next_lottery(game: GameState, stack: int) -> int:
    """Return a new random number, from which the next card to be drawn from a stack is chosen.

    `stack` is the index of a stack of Adventure, Exploration or Advanced Skill cards. Stack 0 stands for dealing
    characters, Fate cards and the unspecified cards of a saved position.
    """
    game.takes[stack] += 1
    return mix(game.stock_key, game.tables.stacks[stack].key + game.takes[stack])


@kernel
def ticket(game: GameState, lottery: int, card: int) -> int:
    """Return a card's random score for the draw whose key is `lottery`. The card with the highest score is drawn.

    A card's score does not depend on which other cards are in the stack.
    """
    return mix(lottery, game.tables.card_keys[card])


@kernel
def dealt_index(game: GameState, count: int) -> int:
    """Return a random integer from 0 to `count - 1`, for use in setting up a game."""
    return below(next_lottery(game, 0), count)

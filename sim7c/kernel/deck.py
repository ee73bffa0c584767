"""Rules D1-D4: drawing from the Action Deck and the discard pile, losing to a Curse card, and recovering cards.

It also holds the revivals of the easy and immortal modes, and the strain: a handicap of forced discards for every
100 cards drawn, which studies use to make a curse harder or easier.
"""

from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.log import LogEvent, finish, log_event, set_zone
from sim7c.kernel.rng import register_card, sample, seed_strain
from sim7c.kernel.state import PILE_SLOTS, GameState, GameStep, Outcome, Pile, Zone
from sim7c.tables.layout import CURSES


@inlined
def shuffle_in(game: GameState, pile: Pile, card: int, zone: int) -> None:
    """Add a card to the Action Deck or the discard pile. Draws are random, so the card is simply stored last."""
    game.position[card] = pile.count
    pile.cards[pile.count] = card
    pile.count += 1
    set_zone(game, card, zone)


@inlined
def take_out(game: GameState, pile: Pile, card: int) -> None:
    """Remove a card from the Action Deck or the discard pile."""
    pile.count -= 1
    last = pile.cards[pile.count]
    pile.cards[game.position[card]] = last
    game.position[last] = game.position[card]


@kernel
def enter_deck(game: GameState, card: int) -> None:
    """Shuffle a card that is in neither the Action Deck nor the discard pile into the deck."""
    if not game.has_entered[card]:
        register_card(game, card)
    shuffle_in(game, game.deck, card, Zone.DECK)


@inlined
def _reveal_from(game: GameState, pile: Pile, zone: int, count: int) -> int:
    """Reveal `count` random cards of the deck or the discard pile, and return the totals of the symbols on them.

    The totals are packed into one integer, with `layout.FACE_BITS` bits for each kind of symbol.
    """
    faces = 0
    for _ in range(count):
        card = sample(game, pile, zone)
        take_out(game, pile, card)
        set_zone(game, card, Zone.REVEALED)
        game.revealed[game.revealed_count] = card
        game.revealed_count += 1
        faces += game.tables.cards[card].face
    return faces


@rare
def _reveal_from_pile(game: GameState, count: int) -> bool:
    """Reveal cards of the discard pile, and return whether a Curse card is among them (rule D2)."""
    shown = min(count, game.pile.count)
    faces = _reveal_from(game, game.pile, Zone.PILE, shown)
    game.act.faces += faces
    return faces >> CURSES != 0


@inlined
def reveal(game: GameState, count: int) -> bool:
    """Reveal cards of the Action Deck, and of the discard pile once the deck is empty (rule D2).

    Returns whether a Curse card came from the discard pile.
    """
    from_deck = min(count, game.deck.count)
    game.act.from_deck = from_deck
    game.act.faces = _reveal_from(game, game.deck, Zone.DECK, from_deck)
    return count > from_deck and _reveal_from_pile(game, count - from_deck)


@kernel
def unreveal(game: GameState, card: int) -> None:
    """Take one card out of those revealed, keeping their order."""
    kept = 0
    for index in range(game.revealed_count):
        other = game.revealed[index]
        game.revealed[kept] = other
        kept += other != card
    game.revealed_count = kept


@inlined
def discard_revealed(game: GameState) -> None:
    """Move every revealed card to the discard pile."""
    for index in range(game.revealed_count):
        shuffle_in(game, game.pile, game.revealed[index], Zone.PILE)
    game.revealed_count = 0


@rare
def lose_or_revive(game: GameState, outcome: int) -> None:
    """Lose the game with this outcome, unless the mode has a revival left (rule D2).

    A revival shuffles the discard pile and the revealed cards into the Action Deck, and ends the current action.
    """
    if game.revivals >= game.tables.rules.revivals:
        finish(game, outcome)
        return
    game.revivals += 1
    log_event(game, LogEvent.REVIVAL, game.revivals, 0, 0, 0)
    discard_revealed(game)
    for index in range(game.pile.count):
        shuffle_in(game, game.deck, game.pile.cards[index], Zone.DECK)
    game.pile.count = 0
    game.step = GameStep.INTERRUPTED


@kernel
def force_discards(game: GameState, count: int) -> None:
    """Reveal and discard cards. A Curse card from the discard pile loses the game, as in a draw (rule D3)."""
    cursed = reveal(game, count)
    game.tally.actions[game.act.action].discarded += game.revealed_count
    game.cards_discarded += game.revealed_count
    if cursed:
        lose_or_revive(game, Outcome.LOST_DISCARD)
    else:
        discard_revealed(game)


@kernel
def recovery(game: GameState, count: int) -> int:
    """Return how many discarded cards an effect that recovers `count` cards brings back, given the game mode."""
    return min(count, max(1, count - game.tables.rules.recovery_penalty))


@inlined
def restore(game: GameState, card: int) -> None:
    """Move one card from the discard pile to the Action Deck."""
    take_out(game, game.pile, card)
    shuffle_in(game, game.deck, card, Zone.DECK)
    game.tally.actions[game.act.action].recovered += 1


@kernel
def recover(game: GameState, count: int) -> None:
    """Shuffle random cards of the discard pile back into the Action Deck (rule D4)."""
    for _ in range(min(count, game.pile.count)):
        restore(game, sample(game, game.pile, Zone.PILE))


@kernel
def pay_strain(game: GameState) -> None:
    """Apply the difficulty handicap (strain): discard `game.strain` cards for every 100 cards drawn so far.

    Cards that earlier calls have discarded count towards that total. If `game.strain` is negative, cards are recovered
    from the discard pile instead.
    """
    due = game.cards_drawn * abs(game.strain) // 100 - game.strain_paid
    if not due:
        return
    game.strain_paid += due
    log_event(game, LogEvent.STRAIN, min(due, PILE_SLOTS), int(game.strain < 0), 0, 0)
    seed_strain(game)
    if game.strain < 0:
        recover(game, due)
    else:
        force_discards(game, due)

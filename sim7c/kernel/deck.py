"""D1-D4: the Action Deck as life, the revivals of the easy and immortal modes, and the strain."""

from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.log import LogEvent, finish, log_event, set_zone
from sim7c.kernel.rng import register_card, sample, seed_strain
from sim7c.kernel.state import PILE_SLOTS, GameState, GameStep, Outcome, Pile, Zone
from sim7c.tables.layout import CURSES


@inlined
def shuffle_in(game: GameState, pile: Pile, card: int, zone: int) -> None:
    """Add a card to the deck or the pile. Neither has an order, so it goes last."""
    game.position[card] = pile.count
    pile.cards[pile.count] = card
    pile.count += 1
    set_zone(game, card, zone)


@inlined
def take_out(game: GameState, pile: Pile, card: int) -> None:
    """Remove a card from the deck or the pile."""
    pile.count -= 1
    last = pile.cards[pile.count]
    pile.cards[game.position[card]] = last
    game.position[last] = game.position[card]


@kernel
def enter_deck(game: GameState, card: int) -> None:
    """Shuffle in a card from outside the deck and pile."""
    if not game.has_entered[card]:
        register_card(game, card)
    shuffle_in(game, game.deck, card, Zone.DECK)


@inlined
def _reveal_from(game: GameState, pile: Pile, zone: int, count: int) -> int:
    """Reveal random cards of the deck or the pile. Returns the sum of their faces."""
    faces = 0
    for _ in range(count):
        card = sample(game, pile, zone)
        take_out(game, pile, card)
        set_zone(game, card, Zone.REVEALED)
        game.revealed[game.revealed_count] = card
        game.revealed_count += 1
        faces += game.tables.cards[card].face
    return faces


@kernel
def _chance_of_no_curse(game: GameState, count: int) -> float:
    """Return the chance that so many cards of the pile hold no Curse card."""
    size, curses, chance = game.pile.count, 0, 1.0
    for index in range(size):
        curses += game.tables.cards[game.pile.cards[index]].face >> CURSES
    for drawn in range(count):
        chance *= max(size - curses - drawn, 0) / (size - drawn)
    return chance


@rare
def _reveal_from_pile(game: GameState, count: int) -> bool:
    """D2: reveal cards of the pile. Returns whether a Curse card is among them."""
    shown = min(count, game.pile.count)
    if game.revivals >= game.tables.rules.revivals:
        game.survival *= _chance_of_no_curse(game, shown)
    game.first_from_pile = game.revealed_count
    faces = _reveal_from(game, game.pile, Zone.PILE, shown)
    game.act.faces += faces
    return faces >> CURSES != 0


@inlined
def reveal(game: GameState, count: int) -> bool:
    """D2: reveal cards, from the pile once the deck is out. Returns whether a Curse card came from the pile."""
    from_deck = min(count, game.deck.count)
    game.act.from_deck = from_deck
    game.act.faces = _reveal_from(game, game.deck, Zone.DECK, from_deck)
    return count > from_deck and _reveal_from_pile(game, count - from_deck)


@kernel
def unreveal(game: GameState, card: int) -> None:
    """Take one card out of those revealed, keeping their order."""
    kept = 0
    for index in range(game.revealed_count):
        if game.revealed[index] != card:
            game.revealed[kept] = game.revealed[index]
            kept += 1
    game.revealed_count = kept


@inlined
def discard_revealed(game: GameState) -> None:
    """Move every revealed card to the discard pile."""
    for index in range(game.revealed_count):
        shuffle_in(game, game.pile, game.revealed[index], Zone.PILE)
    game.revealed_count = 0


@rare
def lose_or_revive(game: GameState, outcome: int) -> None:
    """D2: lose; or, with a revival left, make the pile and the revealed cards the deck, and end the action."""
    if game.revivals >= game.tables.rules.revivals:
        game.survivor_step = game.step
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
def survive_pile(game: GameState) -> None:
    """Undo a loss to the pile: each Curse card that came from it is exchanged for a random other card of the pile.

    The cards revealed are then distributed as in a draw that shows no Curse card, which must be possible.
    """
    cards, pile = game.tables.cards, game.pile
    for index in range(game.first_from_pile, game.revealed_count):
        curse = card = game.revealed[index]
        while cards[card].face >> CURSES:
            card = sample(game, pile, Zone.PILE)
        if card != curse:
            take_out(game, pile, card)
            shuffle_in(game, pile, curse, Zone.PILE)
            set_zone(game, card, Zone.REVEALED)
            game.revealed[index] = card
            game.act.faces += cards[card].face - cards[curse].face
    if game.outcome == Outcome.LOST_DISCARD:
        discard_revealed(game)
    game.outcome, game.step = Outcome.PLAYING, game.survivor_step


@kernel
def force_discards(game: GameState, count: int) -> None:
    """D3: reveal and discard cards. A Curse card from the pile loses the game, as in a draw."""
    cursed = reveal(game, count)
    game.tally.actions[game.act.action].discarded += game.revealed_count
    game.cards_discarded += game.revealed_count
    if cursed:
        lose_or_revive(game, Outcome.LOST_DISCARD)
    else:
        discard_revealed(game)


@kernel
def recovery(game: GameState, count: int) -> int:
    """Return how many cards a recovery of `count` brings back in this mode."""
    return min(count, max(1, count - game.tables.rules.recovery_penalty))


@inlined
def restore(game: GameState, card: int) -> None:
    """Move one card from the pile to the deck."""
    take_out(game, game.pile, card)
    shuffle_in(game, game.deck, card, Zone.DECK)
    game.tally.actions[game.act.action].recovered += 1


@kernel
def recover(game: GameState, count: int) -> None:
    """D4: shuffle random cards of the discard pile back into the Action Deck."""
    for _ in range(min(count, game.pile.count)):
        restore(game, sample(game, game.pile, Zone.PILE))


@rare
def pay_strain(game: GameState) -> None:
    """Discard the cards that the strain has newly made due; or, if it is negative, recover them."""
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

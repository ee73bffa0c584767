"""Hands and the satchel (S2, S4, V3)."""

from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, activate_effects, deactivate_effects
from sim7c.kernel.log import set_zone, set_zone_and_holder
from sim7c.kernel.state import HAND_SLOTS, GameState, PlayerState, Zone
from sim7c.kernel.stock import restock
from sim7c.tables.codes import Kind
from sim7c.tables.layout import CURSE_IS_KEPT, CardRecord, LimitsRecord


@kernel
def limits_now(game: GameState) -> LimitsRecord:
    """S2: return the limits for the number of players now at the table."""
    return game.tables.rules.limits[game.at_table]


@kernel
def skill_limit(game: GameState, player: PlayerState) -> int:
    """Return how many Skill cards this character may hold, with their lasting effects."""
    return max(0, limits_now(game).skill_hand + player.skill_hand)


@inlined
def may_hold(game: GameState, seat: int, card: int) -> bool:
    """A4: whether a character may have this card in hand: a Skill card that is common, or their own."""
    printed = game.tables.cards[card]
    player = game.players[seat]
    own = (printed.owner == 0) | (printed.owner == player.character)
    return own & (printed.kind == Kind.SKILL) & (skill_limit(game, player) > 0)


@kernel
def may_keep(game: GameState, seat: int, card: int) -> bool:
    """A4: whether a character may keep this revealed card. An effect on the action can allow a Curse card."""
    printed, player = game.tables.cards[card], game.players[seat]
    if printed.kind != Kind.CURSE or not game.act.aid.curse_rules & CURSE_IS_KEPT:
        return may_hold(game, seat, card)
    return (printed.owner == 0 or printed.owner == player.character) and skill_limit(game, player) > 0


@kernel
def has_hand_room(game: GameState, seat: int) -> bool:
    """Whether a hand has a free slot. This is the size of the record, and no rule of the game."""
    return game.players[seat].count < HAND_SLOTS


@inlined
def _count_in(game: GameState, player: PlayerState, printed: CardRecord, change: int) -> None:
    """Update a hand's counts by kind, for a card that comes (+1) or goes (-1)."""
    player.skills += change * (printed.kind <= Kind.CURSE)  # a Curse card that is kept counts as a Skill card
    player.bonuses += change * (printed.kind == Kind.BONUS)
    player.states += change * (printed.kind == Kind.STATE)
    player.changes += 1


@kernel
def add_to_hand(game: GameState, seat: int, card: int) -> None:
    """Put a card in a hand that has a free slot."""
    player, printed = game.players[seat], game.tables.cards[card]
    game.slot[card] = player.count
    player.hand[player.count] = card
    player.count += 1
    _count_in(game, player, printed, 1)
    if printed.active_when_held:
        player.skill_hand += printed.skill_hand
        activate_effects(game, card, 1 << seat, 0, NO_DIE)
    game.over_limit |= (
        (player.skills > skill_limit(game, player)) | (player.bonuses > limits_now(game).bonus_hand)
    ) << seat
    set_zone_and_holder(game, card, Zone.HAND, seat, 0)


@inlined
def _remove(game: GameState, seat: int, card: int) -> None:
    """Take a card out of a hand, and its lasting effects out of play."""
    player, printed = game.players[seat], game.tables.cards[card]
    player.count -= 1
    last = player.hand[player.count]
    player.hand[game.slot[card]] = last
    game.slot[last] = game.slot[card]
    _count_in(game, player, printed, -1)
    if printed.active_when_held:
        player.skill_hand -= printed.skill_hand
        game.over_limit |= (printed.skill_hand != 0) << seat
        deactivate_effects(game, card)


@kernel
def in_hand(game: GameState, seat: int, number: int) -> int:
    """Return the card of this number in a hand, or 0."""
    player = game.players[seat]
    found = 0
    for index in range(player.count):
        found = player.hand[index] if game.tables.cards[player.hand[index]].number == number else found
    return found


@rare
def _return_companion(game: GameState, seat: int, number: int) -> None:
    """V3: return the card of this number from a hand to its own deck, if it is there."""
    companion = in_hand(game, seat, number)
    if companion:
        _remove(game, seat, companion)
        restock(game, companion)


@kernel
def leave_hand(game: GameState, card: int) -> None:
    """Take a card out of the hand that holds it. Its companion leaves with it."""
    _remove(game, game.holder[card], card)
    if game.tables.cards[card].companion:
        _return_companion(game, game.holder[card], game.tables.cards[card].companion)


@kernel
def add_to_satchel(game: GameState, card: int) -> None:
    """Put a card in the satchel, and its lasting effects in play."""
    game.slot[card] = game.satchel_count
    game.satchel[game.satchel_count] = card
    game.satchel_count += 1
    game.experience += game.tables.cards[card].kind == Kind.EXPERIENCE
    if game.tables.cards[card].active_when_held:
        activate_effects(game, card, EVERY_SEAT, 0, NO_DIE)
    game.satchel_changes += 1
    set_zone(game, card, Zone.SATCHEL)


@kernel
def leave_satchel(game: GameState, card: int) -> None:
    """Take a card out of the satchel, and its lasting effects out of play."""
    game.satchel_count -= 1
    game.satchel_changes += 1
    last = game.satchel[game.satchel_count]
    game.satchel[game.slot[card]] = last
    game.slot[last] = game.slot[card]
    game.experience -= game.tables.cards[card].kind == Kind.EXPERIENCE
    if game.tables.cards[card].active_when_held:
        deactivate_effects(game, card)

"""Moves cards into and out of the characters' hands and the satchel, which holds the party's shared cards.

See rules S2, S4 and V3 in docs/rules.md.
"""

from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, activate_effects, deactivate_effects
from sim7c.kernel.log import set_zone, set_zone_and_holder
from sim7c.kernel.state import HAND_SLOTS, GameState, PlayerState, Zone
from sim7c.kernel.stock import restock
from sim7c.tables.codes import Kind
from sim7c.tables.layout import CURSE_IS_KEPT, CardRecord, LimitsRecord


@kernel
def limits_now(game: GameState) -> LimitsRecord:
    """Return the hand and item limits for the number of players now at the table (rule S2)."""
    return game.tables.rules.limits[game.at_table]


@kernel
def skill_limit(game: GameState, player: PlayerState) -> int:
    """Return how many Skill cards a character may hold, including changes made by their lasting effects."""
    return max(0, limits_now(game).skill_hand + player.skill_hand)


@inlined
def may_hold(game: GameState, seat: int, card: int) -> bool:
    """Return whether a character may take a card into their hand as a Skill card (rule A4).

    It must be a common Skill card or one of their own, and their limit of Skill cards must be above 0.
    """
    printed_card = game.tables.cards[card]
    player = game.players[seat]
    own = (printed_card.owner == 0) | (printed_card.owner == player.character)
    return own & (printed_card.kind == Kind.SKILL) & (skill_limit(game, player) > 0)


@kernel
def may_keep(game: GameState, seat: int, card: int) -> bool:
    """Return whether a character may keep a card drawn for the current action (rule A4).

    Normally only Skill cards can be kept, but an effect used in the action can allow a Curse card too.
    """
    printed_card, player = game.tables.cards[card], game.players[seat]
    if printed_card.kind != Kind.CURSE or not game.act.aid.curse_rules & CURSE_IS_KEPT:
        return may_hold(game, seat, card)
    return (printed_card.owner == 0 or printed_card.owner == player.character) and skill_limit(game, player) > 0


@kernel
def has_hand_room(game: GameState, seat: int) -> bool:
    """Return whether the array that stores a hand has room for another card. This is not the rules' hand limit."""
    return game.players[seat].count < HAND_SLOTS


@inlined
def _update_hand_counts(game: GameState, player: PlayerState, printed_card: CardRecord, change: int) -> None:
    """Update a character's counts of Skill, Bonus and State cards. `change` is 1 to add a card and -1 to remove one."""
    player.skills += change * (printed_card.kind <= Kind.CURSE)  # a Curse card that is kept counts as a Skill card
    player.bonuses += change * (printed_card.kind == Kind.BONUS)
    player.states += change * (printed_card.kind == Kind.STATE)
    player.changes += 1


@kernel
def add_to_hand(game: GameState, seat: int, card: int) -> None:
    """Put a card into a character's hand, and activate its lasting effects. The caller checks `has_hand_room`."""
    player, printed_card = game.players[seat], game.tables.cards[card]
    game.slot[card] = player.count
    player.hand[player.count] = card
    player.has_actions[player.count] = printed_card.first_action < printed_card.end_action
    player.count += 1
    _update_hand_counts(game, player, printed_card, 1)
    if printed_card.active_when_held:
        player.skill_hand += printed_card.skill_hand
        activate_effects(game, card, 1 << seat, 0, NO_DIE)
    game.over_limit |= (
        (player.skills > skill_limit(game, player)) | (player.bonuses > limits_now(game).bonus_hand)
    ) << seat
    set_zone_and_holder(game, card, Zone.HAND, seat, 0)


@inlined
def _remove_from_hand(game: GameState, seat: int, card: int) -> None:
    """Take a card out of a character's hand, and deactivate its lasting effects."""
    player, printed_card = game.players[seat], game.tables.cards[card]
    player.count -= 1
    last = player.hand[player.count]
    player.hand[game.slot[card]] = last
    player.has_actions[game.slot[card]] = player.has_actions[player.count]
    player.has_actions[player.count] = 0
    game.slot[last] = game.slot[card]
    _update_hand_counts(game, player, printed_card, -1)
    if printed_card.active_when_held:
        player.skill_hand -= printed_card.skill_hand
        game.over_limit |= (printed_card.skill_hand != 0) << seat
        deactivate_effects(game, card)


@kernel
def in_hand(game: GameState, seat: int, number: int) -> int:
    """Return the card with the given number in a character's hand, or 0 if there is none."""
    player = game.players[seat]
    found = 0
    for index in range(player.count):
        found = player.hand[index] if game.tables.cards[player.hand[index]].number == number else found
    return found


@rare
def _return_companion(game: GameState, seat: int, number: int) -> None:
    """Return the companion card with the given number to its deck, if it is in the character's hand (rule V3)."""
    companion = in_hand(game, seat, number)
    if companion:
        _remove_from_hand(game, seat, companion)
        restock(game, companion)


@kernel
def leave_hand(game: GameState, card: int) -> None:
    """Take a card out of the hand that holds it. A companion card that came with it returns to its own deck."""
    _remove_from_hand(game, game.holder[card], card)
    if game.tables.cards[card].companion:
        _return_companion(game, game.holder[card], game.tables.cards[card].companion)


@kernel
def add_to_satchel(game: GameState, card: int) -> None:
    """Put a card into the party's satchel, and activate its lasting effects."""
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
    """Take a card out of the party's satchel, and deactivate its lasting effects."""
    game.satchel_count -= 1
    game.satchel_changes += 1
    last = game.satchel[game.satchel_count]
    game.satchel[game.slot[card]] = last
    game.slot[last] = game.slot[card]
    game.experience -= game.tables.cards[card].kind == Kind.EXPERIENCE
    if game.tables.cards[card].active_when_held:
        deactivate_effects(game, card)

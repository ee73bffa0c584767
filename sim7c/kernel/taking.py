"""Puts a newly taken card where its kind belongs, and applies the players' decisions about it.

A State is a harmful card, such as Injured, that stays in a character's hand. A shown card has been drawn from its stack
but not yet put anywhere. See rules C6-C9, I1 and I2 in docs/rules.md.
"""

from sim7c.compiler.intrinsics import LANES, lowest_bit, matching
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.board import attach, lay, leave_board, put_on_board
from sim7c.kernel.bonuses import charge
from sim7c.kernel.cards import Removal, discard_item, dispose, put_away
from sim7c.kernel.deck import enter_deck
from sim7c.kernel.hands import add_to_hand, add_to_satchel, has_hand_room, leave_hand, leave_satchel
from sim7c.kernel.items import add_to_item, set_durability
from sim7c.kernel.log import set_zone
from sim7c.kernel.payments import can_pay
from sim7c.kernel.scope import reaches
from sim7c.kernel.state import GameState, GameStep, Zone
from sim7c.kernel.stock import left_in, restock, send_to_past, show_from, show_numbered
from sim7c.kernel.work import push, push_effects, queue
from sim7c.tables.codes import Kind, Verb
from sim7c.tables.layout import PROTECTS


@kernel
def involved(game: GameState) -> int:
    """Return a bit mask of the seats whose characters take part in the current action and are still in play."""
    return game.act.party & game.present


@kernel
def find_protection(game: GameState, seat: int, number: int) -> int:
    """Return the index in `game.lasting` of an effect that protects a character from a State card, or -1.

    `number` is the card number of the State to prevent. If it is 0, the search is instead for an affordable effect that
    skips the forced discards that come with a State.
    """
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.late_types, first, PROTECTS)
        while found:
            index = first + lowest_bit(found)
            found &= found - 1
            modifier = game.lasting[index].modifier
            effect = game.tables.modifiers[modifier]
            protects = effect.prevents == number if number else effect.shields and can_pay(game, seat, modifier)
            if protects and reaches(game, index, 1 << seat, game.players[seat].site):
                return index
    return -1


@kernel
def _use_protection(game: GameState, seat: int, protection: int) -> None:
    """Use the effect `game.lasting[protection]` to protect a character from a State card, and pay its price."""
    charge(game, seat, game.lasting_cards[protection], game.lasting[protection].modifier)


@kernel
def _take_state(game: GameState, card: int, seat: int) -> None:
    """Start giving a State card (such as Injured) to a character, unless one of their effects prevents it (rule C7).

    Any forced discards that the State causes are made before it enters the hand.
    """
    printed_card = game.tables.cards[card]
    protection = find_protection(game, seat, printed_card.number)
    if protection >= 0:
        _use_protection(game, seat, protection)
    if protection >= 0 or not game.present >> seat & 1:
        restock(game, card)
        return
    push(game, Verb.SUFFER, 0, 0, card, seat)
    if printed_card.discards:
        if find_protection(game, seat, 0) >= 0:
            game.step = GameStep.SHIELD
        else:
            settle_state_discards(game, False)


@kernel
def settle_state_discards(game: GameState, skip: bool) -> None:
    """Queue the forced discards that a new State card causes or, if `skip` is true, pay to avoid them (rule C7).

    One card is discarded for the Character card, and one for each State that the character already holds.
    """
    seat = game.task.seat
    game.step = GameStep.CONSEQUENCE
    if skip:
        _use_protection(game, seat, find_protection(game, seat, 0))
    else:
        push(game, Verb.DISCARD, 1 + game.players[seat].states, 0, 0, seat)


@inlined
def _on_reveal(game: GameState, card: int, seat: int) -> None:
    """Count a card as revealed in the statistics, and queue its `on_reveal` effects."""
    game.tally.designs[game.tables.cards[card].design].revealed += 1
    push_effects(game, game.tables.cards[card].on_reveal, card, seat)


@kernel
def gain_state(game: GameState, card: int, seat: int) -> None:
    """Put a State card into a character's hand. If they already hold that State, the old card returns to its deck.

    See rule C7 in docs/rules.md.
    """
    player, old_copy = game.players[seat], 0
    for index in range(player.count):
        held = game.tables.cards[player.hand[index]]
        if held.number == game.tables.cards[card].number and held.kind == Kind.STATE:
            old_copy = player.hand[index]
    if old_copy:
        leave_hand(game, old_copy)
        restock(game, old_copy)
    if has_hand_room(game, seat):
        add_to_hand(game, seat, card)
        _on_reveal(game, card, seat)
    else:
        restock(game, card)


@kernel
def _take_event(game: GameState, card: int, seat: int) -> None:
    """Put a temporary event card into play, and queue its actions. If it has none, queue its removal instead.

    See rule C6 in docs/rules.md.
    """
    set_zone(game, card, Zone.EVENT)
    if game.act.event == card:  # the event being resolved was drawn again, so it must stay in play afterwards
        game.act.event = 0
    if game.tables.cards[card].first_action < game.tables.cards[card].end_action:
        queue(game, card, game.act.party)
    else:
        push(game, Verb.DISMISS, 0, 0, card, seat)


@rare
def _change_weather(game: GameState, card: int) -> None:
    """Replace the Weather card in play with `card`, and discard the old one (rule V1)."""
    if game.weather:
        dispose(game, game.weather, Removal.DISCARDED, 0)
    game.weather = card
    put_on_board(game, card, 0)


@kernel
def _placing_action(game: GameState) -> int:
    """Return the action that must be blocked while the permanent event that it has just revealed is on the board.

    This is the current action (rule T4). The result is 0 if that action explores a face-down Exploration card or is
    printed on a temporary event, because such actions are never blocked.
    """
    kind = game.tables.cards[game.act.card].kind
    return 0 if kind == Kind.NONE or kind == Kind.TEMPORARY else game.act.action


@kernel
def place_taken_card(game: GameState, card: int, site: int, seat: int) -> None:
    """Put a newly drawn card where cards of its kind go, and queue its `on_reveal` effects (rule C6)."""
    printed_card = game.tables.cards[card]
    kind = printed_card.kind
    home = game.tables.numbers[printed_card.number].site
    if kind == Kind.STATE:
        _take_state(game, card, seat)
        return
    if (kind == Kind.TERRAIN or kind == Kind.OBSTACLE) and game.places[home].card:
        restock(game, card)
        return
    if kind == Kind.TEMPORARY:
        _take_event(game, card, seat)
    _on_reveal(game, card, seat)
    if kind == Kind.TERRAIN or kind == Kind.OBSTACLE:
        lay(game, home, card, seat)
    elif kind == Kind.PERMANENT:
        attach(game, site or game.players[seat].site, card, 0 if site else _placing_action(game))
    elif kind == Kind.ITEM:
        game.step = GameStep.PLACE
    elif kind == Kind.BONUS:
        game.step = GameStep.GIVE
    elif kind == Kind.COMPANION:
        give_to_hand(game, card, seat)
    elif kind == Kind.WEATHER:
        _change_weather(game, card)
    elif kind <= Kind.CURSE:
        enter_deck(game, card)
    elif kind != Kind.TEMPORARY:
        add_to_satchel(game, card)


@kernel
def give_to_hand(game: GameState, card: int, seat: int) -> None:
    """Put a Bonus or companion card into a character's hand, and queue taking any companion card that it brings.

    See rules C6, V3 in docs/rules.md.
    """
    if not has_hand_room(game, seat) or not game.present >> seat & 1:
        put_away(game, card, Removal.DISCARDED)
        return
    add_to_hand(game, seat, card)
    game.tally.designs[game.tables.cards[card].design].kept += 1
    if game.tables.cards[card].companion:
        push(game, Verb.TAKE, 0, game.tables.cards[card].companion, 0, seat)


@kernel
def craft(game: GameState, card: int) -> None:
    """Take a crafted Skill card out of its hand, and ask the players which item it starts or joins (rule I1)."""
    if game.zone[card] == Zone.HAND:
        leave_hand(game, card)
        set_zone(game, card, Zone.SHOWN)
        game.tally.designs[game.tables.cards[card].design].crafted += 1
        game.step = GameStep.PLACE


@kernel
def place_item(game: GameState, seat: int, die: int) -> None:
    """Add the new item card `game.task.card` to a character's item slot `die` (rule I2)."""
    card = game.task.card
    game.tally.designs[game.tables.cards[card].design].kept += game.tables.cards[card].kind == Kind.ITEM
    add_to_item(game, seat, die, card)


@rare
def replace(game: GameState, card: int, replacement: int, removal: int, seat: int) -> None:
    """Remove `card` from the board, and put the newly drawn card `replacement` in its place (rules C5, C8).

    If the replacement cannot take that place, as an event cannot take a terrain's, it goes where cards of its kind go.
    """
    kind, new_kind = game.tables.cards[card].kind, game.tables.cards[replacement].kind
    site = game.holder[card]
    if kind != Kind.PERMANENT and (new_kind == Kind.TERRAIN or new_kind == kind):
        leave_board(game, card)
        put_away(game, card, removal)
        _on_reveal(game, replacement, seat)
        lay(game, site, replacement, seat)
    # One permanent event replaces another. An action cannot be taken again while the event that it brought is in play
    # (rule T4), and the new event goes on preventing that action.
    elif kind == Kind.PERMANENT and new_kind == kind:
        dispose(game, card, removal, seat)
        _on_reveal(game, replacement, seat)
        attach(game, site, replacement, game.placed_by[card])
    else:
        push(game, Verb.SETTLE, 0, site if kind == Kind.PERMANENT else 0, replacement, seat)
        dispose(game, card, removal, seat)


@kernel
def show_several(game: GameState, number: int, count: int) -> None:
    """Draw up to `count` cards with the same number, and ask the players which one of them to take."""
    game.shown_count = 0
    for _ in range(count):
        card = show_numbered(game, number)
        if card:
            game.shown[game.shown_count] = card
            game.shown_count += 1
    if game.shown_count:
        game.step = GameStep.FACE


@kernel
def may_face(game: GameState, card: int) -> bool:
    """Return whether the players may choose `card` from several revealed cards of one number (`game.shown`).

    If any of those cards is a predator, they must choose a predator.
    """
    for index in range(game.shown_count):
        if game.tables.cards[game.shown[index]].predator:
            return game.tables.cards[card].predator
    return True


@kernel
def choose_shown(game: GameState, card: int) -> None:
    """Take the card that the players chose from several revealed cards of one number, and discard the others."""
    for index in range(game.shown_count):
        if game.shown[index] != card:
            send_to_past(game, game.shown[index])
    game.shown_count = 0
    push(game, Verb.SETTLE, 0, 0, card, game.task.seat)


@rare
def wear(game: GameState, seat: int, die: int) -> None:
    """Lower an item's durability by 1 because of an effect, and discard the item at once if it reaches 0."""
    set_durability(game, seat, die, game.players[seat].items[die].durability - 1)
    if game.players[seat].items[die].durability == 0:
        discard_item(game, seat, die)


@rare
def show_advanced(game: GameState, count: int) -> None:
    """Draw up to `count` Advanced Skill cards, and ask the players which to buy with experience (rule C9)."""
    game.shown_count = min(count, left_in(game, game.tables.advanced))
    for index in range(game.shown_count):
        game.shown[index] = show_from(game, game.tables.advanced)
    game.step = GameStep.LEARN


@kernel
def may_learn(game: GameState, card: int) -> bool:
    """Return whether an Advanced Skill card is still on offer, and the party has enough experience to buy it.

    See rule C9 in docs/rules.md.
    """
    return game.zone[card] == Zone.SHOWN and game.tables.cards[card].price <= game.experience


@rare
def learn(game: GameState, card: int) -> None:
    """Buy an Advanced Skill card with experience, and shuffle it into the Action Deck (rule C9).

    A `card` of 0 ends the purchases, and returns the cards that were not bought to their stack.
    """
    if not card:
        for index in range(game.shown_count):
            if game.zone[game.shown[index]] == Zone.SHOWN:
                restock(game, game.shown[index])
        game.shown_count = 0
        game.step = GameStep.CONSEQUENCE
        return
    experience_after = game.experience - game.tables.cards[card].price
    index = game.satchel_count
    while game.experience > experience_after:
        index -= 1
        spent = game.satchel[index]
        if game.tables.cards[spent].kind == Kind.EXPERIENCE:
            leave_satchel(game, spent)
            restock(game, spent)
    enter_deck(game, card)

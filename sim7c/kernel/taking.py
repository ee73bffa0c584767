"""C6-C9, I1, I2: what becomes of a card that is taken. Each function performs a task, or answers its decision."""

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
    """Return the seats that are involved in the action and still in play."""
    return game.act.party & game.present


@kernel
def find_protection(game: GameState, seat: int, number: int) -> int:
    """Return the index of a character's lasting effect that prevents this State, or -1.

    With number 0 it looks for an effect that skips a State's discards and can be paid for.
    """
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.late_types, first, PROTECTS)
        while found:
            index = first + lowest_bit(found)
            found &= found - 1
            modifier = game.lasting[index].modifier
            effect = game.tables.modifiers[modifier]
            suits = effect.prevents == number if number else effect.shields and can_pay(game, seat, modifier)
            if suits and reaches(game, index, 1 << seat, game.players[seat].site):
                return index
    return -1


@kernel
def _use_protection(game: GameState, seat: int, protection: int) -> None:
    """Use the lasting effect that `find_protection` found, and pay its price."""
    charge(game, seat, game.lasting_cards[protection], game.lasting[protection].modifier)


@kernel
def _take_state(game: GameState, card: int, seat: int) -> None:
    """C7: have a character take a State, unless an effect prevents it. Its discards come first."""
    printed = game.tables.cards[card]
    protection = find_protection(game, seat, printed.number)
    if protection >= 0:
        _use_protection(game, seat, protection)
    if protection >= 0 or not game.present >> seat & 1:
        restock(game, card)
        return
    push(game, Verb.SUFFER, 0, 0, card, seat)
    if printed.discards:
        if find_protection(game, seat, 0) >= 0:
            game.step = GameStep.SHIELD
        else:
            settle_state_discards(game, False)


@kernel
def settle_state_discards(game: GameState, skip: bool) -> None:
    """C7: skip the discards, or make one for the Character card and each State held."""
    seat = game.task.seat
    game.step = GameStep.CONSEQUENCE
    if skip:
        _use_protection(game, seat, find_protection(game, seat, 0))
    else:
        push(game, Verb.DISCARD, 1 + game.players[seat].states, 0, 0, seat)


@inlined
def _on_reveal(game: GameState, card: int, seat: int) -> None:
    """Count a card as revealed, and run what happens then."""
    game.tally.designs[game.tables.cards[card].design].revealed += 1
    push_effects(game, game.tables.cards[card].on_reveal, card, seat)


@kernel
def gain_state(game: GameState, card: int, seat: int) -> None:
    """C7: put a State in a hand. One of the same title that was there returns to the Adventure Deck."""
    player, first = game.players[seat], 0
    for index in range(player.count):
        held = game.tables.cards[player.hand[index]]
        if held.number == game.tables.cards[card].number and held.kind == Kind.STATE:
            first = player.hand[index]
    if first:
        leave_hand(game, first)
        restock(game, first)
    if has_hand_room(game, seat):
        add_to_hand(game, seat, card)
        _on_reveal(game, card, seat)
    else:
        restock(game, card)


@kernel
def _take_event(game: GameState, card: int, seat: int) -> None:
    """C6: put a temporary event in play. It waits for its action, or is dismissed if it has none."""
    set_zone(game, card, Zone.EVENT)
    if game.act.event == card:  # it has brought itself back
        game.act.event = 0
    if game.tables.cards[card].first_action < game.tables.cards[card].end_action:
        queue(game, card, game.act.party)
    else:
        push(game, Verb.DISMISS, 0, 0, card, seat)


@rare
def _change_weather(game: GameState, card: int) -> None:
    """V1: discard the Weather in play, and lay this card in its place."""
    if game.weather:
        dispose(game, game.weather, Removal.DISCARDED, 0)
    game.weather = card
    put_on_board(game, card, 0)


@kernel
def _placing_action(game: GameState) -> int:
    """T4: return the action that a new permanent event bars, or 0 if it was on fog or a temporary event."""
    kind = game.tables.cards[game.act.card].kind
    return 0 if kind == Kind.NONE or kind == Kind.TEMPORARY else game.act.action


@kernel
def place_taken_card(game: GameState, card: int, site: int, seat: int) -> None:
    """C6: put a card where its kind belongs, and then run its `on_reveal`."""
    printed = game.tables.cards[card]
    kind = printed.kind
    home = game.tables.numbers[printed.number].site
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
    """C6, V3: put a Bonus card or a companion in a hand, and take the companion that it brings."""
    if not has_hand_room(game, seat) or not game.present >> seat & 1:
        put_away(game, card, Removal.DISCARDED)
        return
    add_to_hand(game, seat, card)
    game.tally.designs[game.tables.cards[card].design].kept += 1
    if game.tables.cards[card].companion:
        push(game, Verb.TAKE, 0, game.tables.cards[card].companion, 0, seat)


@kernel
def craft(game: GameState, card: int) -> None:
    """I1: take a Skill card out of the hand, and ask where it goes as an item."""
    if game.zone[card] == Zone.HAND:
        leave_hand(game, card)
        set_zone(game, card, Zone.SHOWN)
        game.tally.designs[game.tables.cards[card].design].crafted += 1
        game.step = GameStep.PLACE


@kernel
def place_item(game: GameState, seat: int, die: int) -> None:
    """I2: put the card of the current task on this die."""
    card = game.task.card
    game.tally.designs[game.tables.cards[card].design].kept += game.tables.cards[card].kind == Kind.ITEM
    add_to_item(game, seat, die, card)


@rare
def replace(game: GameState, card: int, other: int, removal: int, seat: int) -> None:
    """C5, C8: put `other`, which is shown, in the place of a card on the board.

    A card that cannot take that place, such as an event for a terrain, goes where its kind belongs.
    """
    kind, new_kind = game.tables.cards[card].kind, game.tables.cards[other].kind
    site = game.holder[card]
    if kind != Kind.PERMANENT and (new_kind == Kind.TERRAIN or new_kind == kind):
        leave_board(game, card)
        put_away(game, card, removal)
        _on_reveal(game, other, seat)
        lay(game, site, other, seat)
    elif kind == Kind.PERMANENT and new_kind == kind:  # T4 goes on barring the action that placed the first
        dispose(game, card, removal, seat)
        _on_reveal(game, other, seat)
        attach(game, site, other, game.placed_by[card])
    else:
        push(game, Verb.SETTLE, 0, site if kind == Kind.PERMANENT else 0, other, seat)
        dispose(game, card, removal, seat)


@kernel
def show_several(game: GameState, number: int, count: int) -> None:
    """Turn up cards of one number, of which one will be taken."""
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
    """Whether this one of the cards shown may be taken. If any is a predator, a predator must be."""
    for index in range(game.shown_count):
        if game.tables.cards[game.shown[index]].predator:
            return game.tables.cards[card].predator
    return True


@kernel
def choose_shown(game: GameState, card: int) -> None:
    """Take one of the cards shown, and discard the others."""
    for index in range(game.shown_count):
        if game.shown[index] != card:
            send_to_past(game, game.shown[index])
    game.shown_count = 0
    push(game, Verb.SETTLE, 0, 0, card, game.task.seat)


@rare
def wear(game: GameState, seat: int, die: int) -> None:
    """Take 1 durability from an item, outside A1."""
    set_durability(game, seat, die, game.players[seat].items[die].durability - 1)
    if game.players[seat].items[die].durability == 0:
        discard_item(game, seat, die)


@rare
def show_advanced(game: GameState, count: int) -> None:
    """C9: turn up Advanced Skills, and ask which to buy."""
    game.shown_count = min(count, left_in(game, game.tables.advanced))
    for index in range(game.shown_count):
        game.shown[index] = show_from(game, game.tables.advanced)
    game.step = GameStep.LEARN


@kernel
def may_learn(game: GameState, card: int) -> bool:
    """C9: whether this card is still shown, and the party has the experience to buy it."""
    return game.zone[card] == Zone.SHOWN and game.tables.cards[card].price <= game.experience


@rare
def learn(game: GameState, card: int) -> None:
    """C9: buy one of the cards shown for the deck. Card 0 ends the buying, and returns the others."""
    if not card:
        for index in range(game.shown_count):
            if game.zone[game.shown[index]] == Zone.SHOWN:
                restock(game, game.shown[index])
        game.shown_count = 0
        game.step = GameStep.CONSEQUENCE
        return
    left = game.experience - game.tables.cards[card].price
    index = game.satchel_count
    while game.experience > left:
        index -= 1
        spent = game.satchel[index]
        if game.tables.cards[spent].kind == Kind.EXPERIENCE:
            leave_satchel(game, spent)
            restock(game, spent)
    enter_deck(game, card)

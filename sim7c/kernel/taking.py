"""C3, C6, C7, C9, I2: what becomes of a card that is taken. Each function does a task, or answers its decision."""

from sim7c.kernel.action import has_hand_room
from sim7c.kernel.board import attach, clear_way, lay, leave_board
from sim7c.kernel.bonuses import charge
from sim7c.kernel.cards import Fate, discard_item, dispose, is_held, send
from sim7c.kernel.deck import enter_deck
from sim7c.kernel.hands import can_pay, hold, in_hand, leave_hand, leave_satchel, stow
from sim7c.kernel.items import add_to_item, set_durability
from sim7c.kernel.jit import kernel
from sim7c.kernel.log import Event, note, put, put_with
from sim7c.kernel.machine import lowest_bit
from sim7c.kernel.state import Game, Step, Zone
from sim7c.kernel.stock import left_in, restock, show_from, show_numbered
from sim7c.kernel.work import push, push_effects, queue
from sim7c.tables.layout import Kind, Verb


@kernel
def involved(game: Game) -> int:
    return game.act.party & game.present


@kernel
def take(game: Game, number: int, site: int, seat: int) -> None:
    """C1. A permanent event goes to `site`, or with 0 to the character's terrain."""
    card = show_numbered(game, number)
    if card:
        push(game, Verb.SETTLE, 0, site, card, seat)


@kernel
def open_site(game: Game, site: int, seat: int) -> None:
    """B1: the card that the arrow names takes its place. An obstacle that is gone for good leaves the way open."""
    if game.places[site].laid:
        return
    card = show_numbered(game, game.tables.sites[site].number)
    if card:
        push(game, Verb.SETTLE, 0, 0, card, seat)
    elif game.tables.sites[site].obstacle:
        clear_way(game, site, seat)


@kernel
def _ward_on(game: Game, card: int, seat: int, number: int) -> int:
    printed = game.tables.cards[card]
    if printed.wards and is_held(game, card, 1 << seat):
        for index in range(printed.first_modifier, printed.end_modifier):
            effect = game.tables.modifiers[index]
            if effect.prevents == number if number else effect.shields and can_pay(game, seat, index):
                return index << 16 | card
    return 0


@kernel
def find_ward(game: Game, seat: int, number: int) -> int:
    """A character's effect that prevents this State, or with 0 one that skips discards: modifier << 16 | card."""
    hero = game.heroes[seat]
    found = 0
    for index in range(hero.count):
        found = found or _ward_on(game, hero.hand[index], seat, number)
    dice = hero.dice
    while dice:
        item = hero.items[lowest_bit(dice)]
        dice &= dice - 1
        for index in range(item.count):
            found = found or _ward_on(game, item.cards[index], seat, number)
    for index in range(game.satchel_count):
        found = found or _ward_on(game, game.satchel[index], seat, number)
    return found


@kernel
def _note_ward(game: Game, ward: int) -> None:
    game.tally.designs[game.tables.cards[ward & 0xFFFF].design].used += 1


@kernel
def _meet_state(game: Game, card: int, seat: int) -> None:
    """C7."""
    printed = game.tables.cards[card]
    ward = find_ward(game, seat, printed.number)
    if ward:
        note(game, Event.USE, seat, ward & 0xFFFF, ward >> 16, 0)
        _note_ward(game, ward)
    if ward or not game.present >> seat & 1:
        restock(game, card)
        return
    push(game, Verb.SUFFER, 0, 0, card, seat)
    if printed.discards:
        if find_ward(game, seat, 0):
            game.step = Step.SHIELD
        else:
            shield(game, False)


@kernel
def shield(game: Game, skip: bool) -> None:
    """C7: skip the discards, or make one for the Character card and each State held."""
    seat = game.task.seat
    game.step = Step.CONSEQUENCE
    if skip:
        ward = find_ward(game, seat, 0)
        _note_ward(game, ward)
        charge(game, seat, ward & 0xFFFF, ward >> 16)
    else:
        push(game, Verb.DISCARD, 1 + game.heroes[seat].states, 0, 0, seat)


@kernel
def suffer(game: Game, card: int, seat: int) -> None:
    """C7: one of each title, so the first returns to the Adventure Deck."""
    first = in_hand(game, seat, game.tables.cards[card].number)
    if first:
        leave_hand(game, first)
        restock(game, first)
    if has_hand_room(game, seat):
        hold(game, seat, card)
        push_effects(game, game.tables.cards[card].on_reveal, card, seat)
    else:
        restock(game, card)


@kernel
def _meet_event(game: Game, card: int, seat: int) -> None:
    put(game, card, Zone.EVENT)
    if game.tables.cards[card].first_action < game.tables.cards[card].end_action:
        queue(game, card, game.act.party)
    else:
        push(game, Verb.DISMISS, 0, 0, card, seat)


@kernel
def _change_weather(game: Game, card: int) -> None:
    if game.weather:
        send(game, game.weather, Fate.DISCARDED)
    game.weather = card
    put_with(game, card, Zone.BOARD, 0, 0)


@kernel
def _placing_action(game: Game) -> int:
    """T4 concerns actions that could be taken again: not those of fog or of a temporary event."""
    kind = game.tables.cards[game.act.card].kind
    return 0 if kind == Kind.NONE or kind == Kind.TEMPORARY else game.act.action


@kernel
def settle(game: Game, card: int, site: int, seat: int) -> None:
    """C6: put a card where its kind belongs, and then run its `on_reveal`."""
    printed = game.tables.cards[card]
    kind = printed.kind
    home = game.tables.numbers[printed.number].site
    if kind == Kind.STATE:
        _meet_state(game, card, seat)
        return
    if (kind == Kind.TERRAIN or kind == Kind.OBSTACLE) and game.places[home].card:
        restock(game, card)
        return
    if kind == Kind.TEMPORARY:
        _meet_event(game, card, seat)
    push_effects(game, printed.on_reveal, card, seat)
    if kind == Kind.TERRAIN or kind == Kind.OBSTACLE:
        lay(game, home, card, seat)
    elif kind == Kind.PERMANENT:
        attach(game, site or game.heroes[seat].site, card, 0 if site else _placing_action(game))
    elif kind == Kind.ITEM:
        game.step = Step.PLACE
    elif kind == Kind.BONUS:
        game.step = Step.GIVE
    elif kind == Kind.COMPANION:
        give(game, card, seat)
    elif kind == Kind.WEATHER:
        _change_weather(game, card)
    elif kind != Kind.TEMPORARY:
        stow(game, card)


@kernel
def give(game: Game, card: int, seat: int) -> None:
    """C6, V3: a Bonus card goes to a hand, and brings its companion."""
    if not has_hand_room(game, seat) or not game.present >> seat & 1:
        send(game, card, Fate.DISCARDED)
        return
    hold(game, seat, card)
    game.tally.designs[game.tables.cards[card].design].kept += 1
    if game.tables.cards[card].companion:
        push(game, Verb.TAKE, 0, game.tables.cards[card].companion, 0, seat)


@kernel
def craft(game: Game, card: int) -> None:
    """I1."""
    if game.zone[card] == Zone.HAND:
        leave_hand(game, card)
        put(game, card, Zone.SHOWN)
        game.tally.designs[game.tables.cards[card].design].crafted += 1
        game.step = Step.PLACE


@kernel
def place_item(game: Game, seat: int, die: int) -> None:
    """I2."""
    card = game.task.card
    game.tally.designs[game.tables.cards[card].design].kept += game.tables.cards[card].kind == Kind.ITEM
    add_to_item(game, seat, die, card)


@kernel
def replace(game: Game, card: int, other: int, fate: int, seat: int) -> None:
    """C5, C8: `other`, which is shown, takes the place of a card on the board. Only a terrain can replace a terrain."""
    kind, new_kind = game.tables.cards[card].kind, game.tables.cards[other].kind
    site = game.holder[card]
    if kind != Kind.PERMANENT and (new_kind == Kind.TERRAIN or new_kind == kind):
        leave_board(game, card)
        send(game, card, fate)
        push_effects(game, game.tables.cards[other].on_reveal, other, seat)
        lay(game, site, other, seat)
    else:
        push(game, Verb.SETTLE, 0, site if kind == Kind.PERMANENT else 0, other, seat)
        dispose(game, card, fate, seat)


@kernel
def show_several(game: Game, number: int, count: int) -> None:
    """Turn up cards of one number, of which one will be taken."""
    game.shown_count = 0
    for _ in range(count):
        card = show_numbered(game, number)
        if card:
            game.shown[game.shown_count] = card
            game.shown_count += 1
    if game.shown_count:
        game.step = Step.FACE


@kernel
def may_face(game: Game, card: int) -> bool:
    """A predator must be faced."""
    for index in range(game.shown_count):
        if game.tables.cards[game.shown[index]].predator:
            return game.tables.cards[card].predator
    return True


@kernel
def face(game: Game, card: int) -> None:
    for index in range(game.shown_count):
        if game.shown[index] != card:
            send(game, game.shown[index], Fate.DISCARDED)
    game.shown_count = 0
    push(game, Verb.SETTLE, 0, 0, card, game.task.seat)


@kernel
def wear(game: Game, seat: int, die: int) -> None:
    """Take 1 durability from an item, outside A1."""
    set_durability(game, seat, die, game.heroes[seat].items[die].durability - 1)
    if game.heroes[seat].items[die].durability == 0:
        discard_item(game, seat, die)


@kernel
def follow_banner(game: Game, card: int, number: int) -> None:
    """C3: take the number that this card's value leads to; with card 0, the one printed."""
    if card:
        game.tally.designs[game.tables.cards[card].design].used += 1
        if game.zone[card] == Zone.ITEM:
            wear(game, game.holder[card], game.die[card])
    push(game, Verb.TAKE, 0, number if card else game.task.subject, 0, game.task.seat)


@kernel
def show_advanced(game: Game, count: int) -> None:
    """C9."""
    game.shown_count = min(count, left_in(game, game.tables.advanced))
    for index in range(game.shown_count):
        game.shown[index] = show_from(game, game.tables.advanced)
    game.step = Step.LEARN


@kernel
def may_learn(game: Game, card: int) -> bool:
    return game.zone[card] == Zone.SHOWN and game.tables.cards[card].price <= game.experience


@kernel
def learn(game: Game, card: int) -> None:
    """C9: buy a card shown, for the deck; with 0, put the rest back."""
    if not card:
        for index in range(game.shown_count):
            if game.zone[game.shown[index]] == Zone.SHOWN:
                restock(game, game.shown[index])
        game.shown_count = 0
        game.step = Step.CONSEQUENCE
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

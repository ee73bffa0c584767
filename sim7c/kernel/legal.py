"""Lists the legal choices at each decision of a game.

A choice is one integer, packed by choices.py. The docstrings here write it as `pick(seat, card, value)`, with 0 for a
field that the decision does not use.
"""

from typing import Annotated

from sim7c import limits
from sim7c.compiler.intrinsics import count_bits, lowest_bit
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import can_target, event_seats, has_target, is_open, may_save, nth_target, target_count
from sim7c.kernel.action import may_draw
from sim7c.kernel.banners import add_up_banners
from sim7c.kernel.board import has_obstacle, seats_at
from sim7c.kernel.cards import is_held
from sim7c.kernel.choices import PASS, MoveKind, drop, pack_choice, pick, trade
from sim7c.kernel.hands import limits_now, may_hold, may_keep
from sim7c.kernel.items import HIGHEST_DURABILITY, free_die, has_free_die, may_join
from sim7c.kernel.lists import append
from sim7c.kernel.options import is_affordable
from sim7c.kernel.payments import list_debt_payers
from sim7c.kernel.saving import may_return
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.state import LARGEST_DRAW, GameState, GameStep, Zone
from sim7c.kernel.taking import involved, may_face, may_learn
from sim7c.kernel.turn import oversized_die, surplus_kind
from sim7c.tables.codes import Kind, Verb
from sim7c.tables.records import I64, Record

CHOICE_SLOTS = 1 << 15


class ChoiceList(Record):
    """A fixed-size list of the players' legal choices, each encoded as one integer. The first `count` are valid."""

    count: I64
    entries: Annotated[list[I64], CHOICE_SLOTS]


@kernel
def _add(choices: ChoiceList, choice: int) -> None:
    append(choices, choice, CHOICE_SLOTS)


@kernel
def _add_action(game: GameState, choices: ChoiceList, seat: int, card: int, action: int) -> None:
    """Add an action to `choices`, if the character in `seat` may take it and it has any target that it needs."""
    site = game.players[seat].site
    allowed = allowed_seats(game, action, site, 1 << seat) != 0
    if allowed and is_open(game, action, site, seats_at(game, site)) and has_target(game, action, seat):
        _add(choices, pick(seat, card, action))


@kernel
def is_offered_by(game: GameState, card: int, action: int) -> bool:
    """Return whether one of a card's actions is available, given where the card is now (rules I1, I4).

    A card that can be crafted offers only its crafting action while it is in a hand, and only its other actions once it
    is part of an item.
    """
    if game.tables.cards[card].durability == 0:
        return True
    return game.tables.actions[action].crafts == (game.zone[card] == Zone.HAND)


@kernel
def _add_card(game: GameState, choices: ChoiceList, seat: int, card: int) -> None:
    """Add to `choices` each action on a card that the character in `seat` may take."""
    for action in range(game.tables.cards[card].first_action, game.tables.cards[card].end_action):
        if is_offered_by(game, card, action):
            _add_action(game, choices, seat, card, action)


@kernel
def _add_board_actions(game: GameState, choices: ChoiceList, seat: int) -> None:
    """Add to `choices` the actions on the board that the character in `seat` may take (rule T2).

    They are on the character's terrain, its permanent events, the Weather card, and the adjacent fog and obstacles.
    """
    site = game.players[seat].site
    _add_card(game, choices, seat, game.places[site].card)
    event = game.places[site].events
    while event:
        _add_card(game, choices, seat, event)
        event = game.next_event[event]
    if game.tables.sites[site].wind:
        _add_card(game, choices, seat, game.weather)
    for direction in range(limits.ARROWS):
        other = game.tables.sites[site].arrows[direction]
        fog = game.places[other].fog
        for earlier in range(direction):
            if game.places[game.tables.sites[site].arrows[earlier]].fog == fog:
                # Do not list the action that explores this neighbouring place. Another unexplored neighbour belongs to
                # the same area, so the same action is listed already.
                fog = 0
        if fog:
            _add_action(game, choices, seat, 0, game.tables.areas[fog].explore)
        elif has_obstacle(game, other):
            _add_card(game, choices, seat, game.places[other].card)


@kernel
def _add_trades(game: GameState, choices: ChoiceList, seat: int, die: int) -> None:
    """Add to `choices` each way to give one item to, or swap it with, another character on the same terrain.

    See rule I5 in docs/rules.md.
    """
    for receiver in range(game.seats):
        if receiver != seat and seats_at(game, game.players[seat].site) >> receiver & 1:
            if has_free_die(game, game.players[receiver]):
                _add(choices, trade(seat, die, receiver, 0))
            for their_die in range(limits.ITEMS):
                if game.players[receiver].dice >> their_die & 1:
                    _add(choices, trade(seat, die, receiver, game.players[receiver].items[their_die].cards[0]))


@kernel
def _add_own_actions(game: GameState, choices: ChoiceList, seat: int) -> None:
    """Add to `choices` the actions on a character's hand, their items and the satchel (rule T2).

    Also add the choices to drop or trade each item and, for a traitor, the action of murdering another character.
    """
    player = game.players[seat]
    for index in range(player.count):
        _add_card(game, choices, seat, player.hand[index])
    for index in range(game.satchel_count):
        _add_card(game, choices, seat, game.satchel[index])
    for die in range(limits.ITEMS):
        if player.dice >> die & 1:
            for index in range(player.items[die].count):
                _add_card(game, choices, seat, player.items[die].cards[index])
            _add(choices, drop(seat, die))
            _add_trades(game, choices, seat, die)
    if player.traitor and seat == game.chooser and game.tables.rules.murder:
        _add_action(game, choices, seat, 0, game.tables.rules.murder)


@kernel
def _add_event_actions(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` the actions of the first card waiting in `game.pending`, and PASS if they are optional.

    See rule T3 in docs/rules.md.
    """
    card = game.pending[0].card
    first = game.tables.cards[card].first_action
    actions = game.event_actions
    if not game.tables.actions[first + lowest_bit(actions)].mandatory:
        _add(choices, PASS)
    while actions:
        action = first + lowest_bit(actions)
        actions &= actions - 1
        for seat in range(game.seats):
            if event_seats(game, action) >> seat & 1:
                _add(choices, pick(seat, card, action))


@rare
def _add_actions(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` everything that the party may do when it chooses its next action (rule T2).

    An action is listed as `pick(seat, card, action)`, with card 0 for exploring fog. Dropping items, trading items and
    saving the game are listed too.
    """
    if game.pending_count:
        _add_event_actions(game, choices)
        return
    for seat in range(game.seats):
        if game.present >> seat & 1:
            _add_board_actions(game, choices, seat)
            _add_own_actions(game, choices, seat)
    if may_save(game):
        _add(choices, pack_choice(MoveKind.SAVE, 0, 0, 0, 0))


@kernel
def may_pick_value(game: GameState, value: int) -> bool:
    """Return whether `value` is a legal answer to the current decision.

    The value is a bit mask of seats when choosing helpers, a number of cards when choosing the size of the draw, and
    otherwise an index into `game.offers`.
    """
    if game.step == GameStep.HELP:
        return value & ~game.act.able == 0 and value >> game.act.seat & 1 != 0
    if game.step == GameStep.DRAW:
        return may_draw(game, value)
    return game.act.offered >> value & 1 != 0


@kernel
def may_fetch(game: GameState, card: int) -> bool:
    """Return whether the `fetch` effect being resolved may take a card from the discard pile into the hand.

    See rule D4 in docs/rules.md.
    """
    wanted = game.task.subject < 0 or game.tables.cards[card].keywords >> game.task.subject & 1 != 0
    return wanted and may_hold(game, game.task.seat, card)


@kernel
def _add_cards(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` one entry for each card that the players can choose at the current decision."""
    step = game.step
    if step == GameStep.MASTERY:
        for index in range(game.act.from_deck):
            _add(choices, pick(0, game.revealed[index], 0))
    elif step == GameStep.PAY:
        for index in range(list_debt_payers(game)):
            _add(choices, pick(0, game.payers[index], 0))
    elif step == GameStep.FACE or step == GameStep.LEARN:
        for index in range(game.shown_count):
            card = game.shown[index]
            if may_face(game, card) if step == GameStep.FACE else may_learn(game, card):
                _add(choices, pick(0, card, 0))
    else:
        for index in range(game.pile.count):
            if step == GameStep.RESTORE or may_fetch(game, game.pile.cards[index]):
                _add(choices, pick(0, game.pile.cards[index], 0))


@kernel
def _add_for_seat(game: GameState, choices: ChoiceList, seat: int) -> None:
    """Add to `choices` the answers to the current decision that concern the character in `seat`.

    Keeping a drawn card is `pick(seat, card, 0)`, receiving a Bonus card is `pick(seat, 0, 0)`, and choosing one of the
    character's items is `pick(seat, 0, die)`.
    """
    player = game.players[seat]
    if game.step == GameStep.KEEP:
        for index in range(game.revealed_count):
            if may_keep(game, seat, game.revealed[index]):
                _add(choices, pick(seat, game.revealed[index], 0))
    elif game.step == GameStep.GIVE:
        _add(choices, pick(seat, 0, 0))
    elif game.step == GameStep.REPAIR:
        for die in range(limits.ITEMS):
            if player.dice >> die & 1 and player.items[die].durability < HIGHEST_DURABILITY:
                _add(choices, pick(seat, 0, die))
    else:
        placing = game.step == GameStep.PLACE
        if placing and has_free_die(game, player):
            _add(choices, pick(seat, 0, free_die(player)))
        for die in range(limits.ITEMS):
            if player.dice >> die & 1:
                if not placing or may_join(game, player.items[die], game.task.card):
                    _add(choices, pick(seat, 0, die))
                if placing:
                    _add(choices, drop(seat, die))


@kernel
def _add_surplus(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` what a character who is over a limit may discard (rules A7, E4).

    That is a card, as `pick(0, card, 0)`, if their hand or one item has too many cards. If they have too many items, it
    is a whole item.
    """
    player = game.players[game.chooser]
    kind = surplus_kind(game, player)
    for index in range(player.count):
        held = game.tables.cards[player.hand[index]].kind
        if held == kind or (held == Kind.CURSE and kind == Kind.SKILL):
            _add(choices, pick(0, player.hand[index], 0))
    if kind == Kind.ITEM and count_bits(player.dice) > limits_now(game).items:
        for die in range(limits.ITEMS):
            if player.dice >> die & 1:
                _add(choices, drop(game.chooser, die))
    elif kind == Kind.ITEM:
        item = player.items[oversized_die(game, player)]
        for index in range(item.count):
            _add(choices, pick(0, item.cards[index], 0))


@kernel
def _add_targets(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` one entry for each map site or character that the current action may be aimed at."""
    for index in range(target_count(game, game.act.action)):
        target = nth_target(game, game.act.action, game.act.seat, index)
        if can_target(game, game.act.action, game.act.seat, target):
            _add(choices, pick(0, 0, target))


@kernel
def _add_banners(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` the card numbers that the party can reach by adding the banner values on its cards (rule C3).

    Using one card is `pick(0, card, number)`. If the effect lets several values be added up, each reachable number is
    `pick(0, 0, number)`.
    """
    if game.task.verb == Verb.BANNER_EACH:
        index = add_up_banners(game, game.task.amount, involved(game))
        while game.tables.banners[index].number:
            if game.last_added[game.tables.banners[index].value]:
                _add(choices, pick(0, 0, game.tables.banners[index].number))
            index += 1
        return
    index = game.task.amount
    while game.tables.banners[index].card:
        banner = game.tables.banners[index]
        if is_held(game, banner.card, involved(game)):
            _add(choices, pick(0, banner.card, banner.number))
        index += 1


@kernel
def _add_options(game: GameState, choices: ChoiceList) -> None:
    """Add to `choices` the options of a `may` or `either` effect that the party can pay for.

    Each is `pick(0, 0, option)`. A `may` can also be declined. If no option of an `either` can be paid for, all of them
    are listed.
    """
    task = game.task
    if task.verb == Verb.MAY:
        _add(choices, PASS)
    for option in range(task.amount, task.amount + task.subject):
        if is_affordable(game, option, involved(game), task.seat):
            _add(choices, pick(0, 0, option))
    for option in range(task.amount, task.amount + (0 if choices.count else task.subject)):
        _add(choices, pick(0, 0, option))


# A bit mask of the decisions in which each choice concerns one particular character.
_FOR_A_SEAT = sum(1 << step for step in (GameStep.KEEP, GameStep.PLACE, GameStep.GIVE, GameStep.WEAR, GameStep.REPAIR))
# A bit mask of the decisions that the players may always decline.
_MAY_PASS = sum(
    1 << step
    for step in (
        GameStep.CONSENT,
        GameStep.USE,
        GameStep.BOOST,
        GameStep.MASTERY,
        GameStep.KEEP,
        GameStep.PLACE,
        GameStep.GIVE,
        GameStep.BANNER,
        GameStep.FETCH,
        GameStep.RESTORE,
        GameStep.LEARN,
        GameStep.SHIELD,
    )
)


@kernel
def list_choices(game: GameState, choices: ChoiceList) -> None:
    """Fill `choices` with all the legal choices at the game's current decision."""
    step = game.step
    choices.count = 0
    if _MAY_PASS >> step & 1:
        _add(choices, PASS)
    if step == GameStep.ACTION:
        _add_actions(game, choices)
    elif step == GameStep.TARGET:
        _add_targets(game, choices)
    elif step == GameStep.HELP or step == GameStep.DRAW or step == GameStep.USE or step == GameStep.BOOST:
        for value in range(max(LARGEST_DRAW + 1, game.act.offer_count)):
            if may_pick_value(game, value):
                _add(choices, pick(0, 0, value))
    elif step == GameStep.CONSENT or step == GameStep.SHIELD:
        _add(choices, pick(0, 0, 0))
    elif _FOR_A_SEAT >> step & 1:
        for seat in range(game.seats):
            if involved(game) >> seat & 1:
                _add_for_seat(game, choices, seat)
    elif step == GameStep.BANNER:
        _add_banners(game, choices)
    elif step == GameStep.OPTION:
        _add_options(game, choices)
    elif step == GameStep.LIMIT:
        _add_surplus(game, choices)
    elif step == GameStep.CLEAR:
        for index in range(game.board_count):
            if may_return(game, game.board[index]):
                _add(choices, pick(0, 0, game.board[index]))
    elif step != GameStep.OVER:
        _add_cards(game, choices)

"""The game's state machine, which sets a game up and moves it from one decision to the next.

`start` sets up a game (rules S1-S4), `advance` plays the automatic steps up to a decision, and `take_choice` applies a
choice. The engine's loop calls the underlying functions `take_step` and `answer` directly and passes each step as a
constant, so that the compiler can remove the branches on the step.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit, zero_inherited, zero_row
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel import action, banners, bonuses, options, taking, turn
from sim7c.kernel.cards import Removal, discard_item, dispose, put_away
from sim7c.kernel.choices import MoveKind, card_of, move_of, receiver_of, seat_of, value_of
from sim7c.kernel.deck import enter_deck, restore, take_out
from sim7c.kernel.effects import ask_for_repair, ask_for_wear, resolve
from sim7c.kernel.hands import has_hand_room
from sim7c.kernel.items import set_durability
from sim7c.kernel.lasting import EVERY_SEAT, NO_DIE, activate_effects
from sim7c.kernel.log import finish
from sim7c.kernel.party import add_seat
from sim7c.kernel.placing import set_position
from sim7c.kernel.rng import Stream, dealt_index, stream_key
from sim7c.kernel.saving import return_terrain, save
from sim7c.kernel.state import MAX_STEPS_PER_ACTION, PARTY_ITEMS, PILE_SLOTS, GameState, GameStep, Outcome
from sim7c.kernel.work import push, push_effects
from sim7c.tables.codes import Verb


@kernel
def reset_game(game: GameState) -> None:
    """Clear a game's state and return every card to its own deck, ready for a new game.

    For speed, only the parts of the arrays that the scenario uses are cleared.
    """
    tables = game.tables
    zero_row(game.early_types, game.lasting_count)
    zero_row(game.late_types, game.lasting_count)
    zero_row(game.lasting_cards, game.lasting_count)
    zero_inherited(game)
    game.deck.count = game.pile.count = 0
    zero_row(game.players, limits.PLAYERS)
    zero_row(game.item_changed_at, PARTY_ITEMS)
    zero_row(game.entered, PILE_SLOTS)
    zero_row(game.has_entered, PILE_SLOTS)
    zero_row(game.counters, tables.counter_count)
    zero_row(game.zone, tables.card_count)
    zero_row(game.cards_out, tables.stack_count)
    zero_row(game.takes, tables.stack_count)
    zero_row(game.places, tables.site_count)
    zero_row(game.tries, tables.action_count)
    zero_row(game.wins, tables.action_count)
    zero_row(game.blocked, tables.action_count)
    zero_row(game.stock, tables.card_count)
    zero_row(game.arrived, tables.goal_count + 1)
    game.entered_mask = tables.deck_slots - 1
    game.strain = tables.rules.strain
    game.steps_left = MAX_STEPS_PER_ACTION


@kernel
def seed_streams(game: GameState, seed: int, number: int) -> None:
    """Derive the game's random number streams from a run's seed and the game's number within the run."""
    game.deck_key = game.draw_key = stream_key(seed, number, Stream.DECK)
    game.stock_key = stream_key(seed, number, Stream.STOCK)


@kernel
def _deal_fates(game: GameState) -> None:
    """Deal the Fate cards of the traitor mode, which decide who is a traitor."""
    fates, traitors = game.tables.rules.fates, game.tables.rules.traitors
    for seat in range(min(fates, game.tables.rules.players)):
        game.players[seat].traitor = dealt_index(game, fates - seat) < traitors
        traitors -= game.players[seat].traitor


@rare
def start(game: GameState, seed: int, number: int) -> None:
    """Set up a new game, from the scenario's saved position if it has one. The caller must then call `advance`.

    See rules S1-S4 in docs/rules.md.
    """
    tables = game.tables
    reset_game(game)
    seed_streams(game, seed, number)
    for card in range(1, tables.common_cards + 1):
        enter_deck(game, card)
    for seat in range(limits.PLAYERS):
        game.characters_used |= 1 << tables.seated[seat]
    for area in range(tables.area_count):
        if tables.areas[area].card:
            activate_effects(game, tables.areas[area].card, EVERY_SEAT, 0, NO_DIE)
    _deal_fates(game)
    if tables.placement_count:
        set_position(game)
        return
    for _ in range(tables.rules.players):
        add_seat(game, tables.start)
    action.make_active(game, 0)
    game.step = GameStep.CONSEQUENCE
    if tables.rules.start_discards:
        push(game, Verb.DISCARD, tables.rules.start_discards, 0, 0, 0)
    push_effects(game, tables.setup, 0, 0)
    push(game, Verb.ARRIVE, 0, tables.start, 0, 0)
    push(game, Verb.OPEN, 0, tables.start, 0, 0)


@inlined
def take_step(game: GameState, step: int) -> None:
    """Carry out one automatic step of the game. `step` must be the current `GameStep`, and not a decision."""
    if step == GameStep.JOIN:
        action.begin(game)
    elif step == GameStep.ITEMS:
        action.offer_items(game)
    elif step == GameStep.COST:
        action.ask_use_or_draw(game)
    elif step == GameStep.RESULT:
        action.count_result(game)
    elif step == GameStep.SKILL:
        action.ask_mastery_or_keep(game)
    elif step == GameStep.DISCARD:
        action.conclude(game)
    elif step == GameStep.INTERRUPTED:
        turn.end_after_revival(game)
    elif step == GameStep.REDRAW:
        action.draw_further(game)
    elif step == GameStep.CONSEQUENCE:
        resolve(game)
    elif step == GameStep.CLOSE:
        turn.close(game)
    else:
        turn.prepare_next(game)


def advance(game: GameState) -> None:
    """Carry out automatic steps until the players must make a decision or the game is over."""
    while game.step < GameStep.ACTION:
        take_step(game, game.step)


@rare
def _take_free_choice(game: GameState, choice: int) -> None:
    """Apply a choice that is not an action: decline an event, drop or trade an item, save, or concede."""
    move = move_of(choice)
    game.step = GameStep.CONSEQUENCE
    if move == MoveKind.PASS:
        turn.decline(game)
    elif move == MoveKind.DROP:
        discard_item(game, seat_of(choice), value_of(choice))
    elif move == MoveKind.TRADE:
        turn.trade_items(game, seat_of(choice), value_of(choice), receiver_of(choice), card_of(choice))
    elif move == MoveKind.SAVE:
        action.make_active(game, lowest_bit(game.present))
        save(game, game.act.seat)
    else:
        finish(game, Outcome.STALLED_STUCK)


@kernel
def _answer_task(game: GameState, step: int, choice: int) -> None:
    """Apply the players' choice at a decision that a card effect asked for."""
    picked = move_of(choice) == MoveKind.PICK
    seat, card, task = seat_of(choice), card_of(choice), game.task
    game.step = GameStep.CONSEQUENCE
    if step == GameStep.GIVE and not picked:
        put_away(game, task.card, Removal.DISCARDED)
    elif step == GameStep.GIVE:
        taking.give_to_hand(game, task.card, seat)
    elif step == GameStep.FACE:
        taking.choose_shown(game, card)
    elif step == GameStep.BANNER:
        banners.follow_banner(game, card, value_of(choice))
    elif step == GameStep.OPTION:
        options.take_option(game, value_of(choice))
    elif step == GameStep.FETCH and picked and has_hand_room(game, task.seat):
        take_out(game, game.pile, card)
        action.take_into_hand(game, task.seat, card)
    elif step == GameStep.RESTORE and picked:
        restore(game, card)
        task.amount -= 1
        game.step = step if task.amount and game.pile.count else GameStep.CONSEQUENCE
    elif step == GameStep.WEAR:
        taking.wear(game, seat, value_of(choice))
        task.amount -= 1
        ask_for_wear(game)
    elif step == GameStep.REPAIR:
        set_durability(game, seat, value_of(choice), game.players[seat].items[value_of(choice)].durability + 1)
        task.amount -= 1
        ask_for_repair(game)
    elif step == GameStep.LEARN:
        game.step = step
        taking.learn(game, card)
    elif step == GameStep.SHIELD:
        taking.settle_state_discards(game, picked)


@kernel
def _discard_surplus(game: GameState, choice: int) -> None:
    """Discard the card or item that a character over a hand or item limit chose, then recheck the limits (rule A7)."""
    game.step = GameStep.CLOSE
    if move_of(choice) == MoveKind.DROP:
        discard_item(game, seat_of(choice), value_of(choice))
    else:
        dispose(game, card_of(choice), Removal.DISCARDED, game.chooser)


@inlined
def _answer_item_placement(game: GameState, choice: int) -> None:
    """Apply a choice about a new item card: place it, drop another item to make room, or discard the card (rule I2)."""
    if move_of(choice) == MoveKind.DROP:
        discard_item(game, seat_of(choice), value_of(choice))
        return
    game.step = GameStep.CONSEQUENCE
    if move_of(choice) == MoveKind.PICK:
        taking.place_item(game, seat_of(choice), value_of(choice))
    else:
        put_away(game, game.task.card, Removal.DISCARDED)


@inlined
def _answer_offer(game: GameState, choice: int, again: int, done: int) -> None:
    """Apply the players' choice of whether to use an optional bonus, such as an item, for the current action.

    If they use one, the game continues at the `GameStep` given by `again`. If they pass, it continues at `done`.
    """
    if move_of(choice) == MoveKind.PICK:
        game.step = again
        bonuses.accept(game, value_of(choice))
    else:
        game.step = done


@rare
def _answer_rare_decision(game: GameState, choice: int) -> None:
    """Apply the players' choice at an uncommon decision, such as agreeing to help or paying an effect's price.

    These are the decisions from `CONSENT` onwards in the enum `GameStep`.
    """
    step = game.step
    if step == GameStep.BOOST:
        _answer_offer(game, choice, GameStep.RESULT, GameStep.SKILL)
    elif step == GameStep.MASTERY:
        action.shuffle_back(game, card_of(choice))
    elif step == GameStep.CONSENT:
        action.answer(game, move_of(choice) == MoveKind.PICK)
    elif step == GameStep.PAY:
        bonuses.pay(game, card_of(choice))
    elif step == GameStep.CLEAR:
        return_terrain(game, value_of(choice))
        game.step = GameStep.NEXT
    else:
        _answer_task(game, step, choice)


@inlined
def answer(game: GameState, step: int, choice: int) -> None:
    """Apply a legal choice to the current decision, whose `GameStep` is `step`.

    For the rare decisions (`GameStep.CONSENT` and later), `step` may be any one of them, because the exact step is read
    from `game.step`.
    """
    if step == GameStep.ACTION:
        game.steps_left -= 1
        if move_of(choice) == MoveKind.PICK:
            action.choose_action(game, seat_of(choice), card_of(choice), value_of(choice))
        else:
            _take_free_choice(game, choice)
    elif step == GameStep.TARGET:
        game.act.target = value_of(choice)
        game.step = GameStep.JOIN
    elif step == GameStep.HELP:
        action.ask_for_help(game, value_of(choice))
    elif step == GameStep.USE:
        _answer_offer(game, choice, GameStep.COST, GameStep.DRAW)
    elif step == GameStep.DRAW:
        action.reveal_cards(game, value_of(choice))
    elif step == GameStep.KEEP:
        action.keep(game, seat_of(choice), card_of(choice))
    elif step == GameStep.PLACE:
        _answer_item_placement(game, choice)
    elif step == GameStep.LIMIT:
        _discard_surplus(game, choice)
    else:
        _answer_rare_decision(game, choice)


def take_choice(game: GameState, choice: int) -> None:
    """Apply a legal choice to the current decision. The caller must then call `advance`."""
    answer(game, game.step, choice)

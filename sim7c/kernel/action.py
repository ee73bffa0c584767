"""The steps of one action, from choosing it to queueing the effects of its success or failure.

Each step sets `game.step` to the step that follows, and `game.act` holds the state of the action in progress. The cost
of an action is the number of cards to draw, and its need is the number of successes that those cards must show. In a
group trade, several characters draw fewer cards than the cost and need one more success for each card saved.

See rules A1-A8 in docs/rules.md.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.bonuses import collect_late_offers, collect_offers
from sim7c.kernel.cards import Removal, discard_item, put_away
from sim7c.kernel.clocks import count_clock_values
from sim7c.kernel.deck import discard_revealed, lose_or_revive, reveal, shuffle_in, unreveal
from sim7c.kernel.hands import add_to_hand, has_hand_room
from sim7c.kernel.items import leave_item
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.options import push_triggers
from sim7c.kernel.rng import seed_action, seed_consequences
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.stars import count_pairs
from sim7c.kernel.state import LARGEST_DRAW, MAX_STEPS_PER_ACTION, GameState, GameStep, Outcome, Zone
from sim7c.kernel.tally import count_arrival
from sim7c.kernel.work import dequeue, push, push_effects
from sim7c.tables.codes import Secret, TargetKind, Verb
from sim7c.tables.layout import BOTHS, CURSE_IS_STAR, CURSES, DRAW_AGAIN, FACE_MASK, LEFTS, RIGHTS, SEVENS, STARS


@inlined
def make_active(game: GameState, seat: int) -> None:
    """Reset the current action, and make the character in `seat` the active one.

    Everyone on that character's terrain counts as involved. Effects that run outside any action also use this.
    """
    zero(game.act)
    game.act.seat = seat
    game.act.site = game.players[seat].site
    game.act.party = game.act.able = seats_at(game, game.act.site)


@inlined
def _count_try(game: GameState, action: int) -> None:
    """Count an attempt at an action in the statistics.

    If the action is a goal (a step towards lifting a curse), also record that the party has reached that goal.
    """
    game.tally.actions[action].taken += 1
    if unlikely(game.tables.actions[action].goals > 0) and game.wins[action] < game.tables.actions[action].goals:
        count_arrival(game, action)


@inlined
def choose_action(game: GameState, seat: int, card: int, action: int) -> None:
    """Record the action that a player has chosen, and make that player's character the active one.

    Spotting a hidden number on a card (rule C8) is also chosen like an action, but its effects run at once, without a
    draw.
    """
    printed_action = game.tables.actions[action]
    act = game.act
    # Find the characters who may act on the event card that was just drawn. Do it before `make_active`, which clears
    # the previous action's successes, because the event's conditions may test those.
    eligible_seats = event_seats(game, action) if game.pending_count else 0
    make_active(game, seat)
    act.action = action
    act.card = card
    game.chooser = seat
    if game.pending_count:
        act.party = act.able = eligible_seats
        act.event = card
        dequeue(game)
    if printed_action.secret == Secret.HIDDEN:
        log_event(game, LogEvent.SECRET, seat, card, action, 0)
        _count_try(game, action)
        game.wins[action] += 1
        push_effects(game, printed_action.success, card, seat)
        game.step = GameStep.CONSEQUENCE
    else:
        game.step = GameStep.JOIN if printed_action.target_kind == TargetKind.NOTHING else GameStep.TARGET


@inlined
def begin(game: GameState) -> None:
    """Start the chosen action. If other characters could join it, the next step asks which of them do."""
    act = game.act
    printed_action = game.tables.actions[act.action]
    log_event(game, LogEvent.BEGIN, act.seat, act.card, act.action, act.target)
    game.tally.deck_sizes[game.actions] += game.deck.count
    if unlikely(game.tables.clock_count != 0):
        count_clock_values(game)
    _count_try(game, act.action)
    game.actions += 1
    game.steps_left = MAX_STEPS_PER_ACTION
    seed_action(game, act.action)
    game.tries[act.action] += 1
    act.need = printed_action.need
    act.aid.cuts = 1
    act.drifts = (game.tables.sites[act.site].downstream != 0) & (not printed_action.mandatory)
    if unlikely(printed_action.type_bit & game.forbidden != 0):
        act.party = act.able = allowed_seats(game, act.action, act.site, act.able)
    if printed_action.alone:
        act.party = act.able = 1 << act.seat
    together = printed_action.everyone or printed_action.target_kind == TargetKind.FLIGHT
    game.step = GameStep.ITEMS if together or act.able == 1 << act.seat else GameStep.HELP


@inlined
def ask_for_help(game: GameState, seats: int) -> None:
    """Set which characters take part in the action. In traitor mode, each helper is then asked to consent."""
    game.act.party = seats
    game.step = GameStep.ITEMS
    if game.tables.rules.fates:
        game.act.asked = seats & ~(1 << game.act.seat)
        _ask_next(game)


@kernel
def _ask_next(game: GameState) -> None:
    """Ask the next helper whether they agree to join the action. If all have answered, go on to choosing items."""
    game.chooser = lowest_bit(game.act.asked) if game.act.asked else game.act.seat
    game.step = GameStep.CONSENT if game.act.asked else GameStep.ITEMS


@kernel
def answer(game: GameState, helps: bool) -> None:
    """Record whether the character who was asked to join the action agrees, and ask the next one."""
    game.act.asked &= ~(1 << game.chooser)
    if not helps:
        game.act.party &= ~(1 << game.chooser)
    _ask_next(game)


@inlined
def offer_items(game: GameState) -> None:
    """Apply the action's automatic bonuses, and list the optional items and effects that could be used (rule A1)."""
    log_event(game, LogEvent.PARTY, game.act.party, 0, 0, 0)
    collect_offers(game)
    game.step = GameStep.COST


@kernel
def full_cost(game: GameState) -> int:
    """Return the number of cards that the current action costs before reductions: printed cost plus penalties.

    See rule A2 in docs/rules.md.
    """
    return min(LARGEST_DRAW, game.tables.actions[game.act.action].cost + game.act.aid.more)


@kernel
def least_draw(game: GameState) -> int:
    """Return the current action's cost in cards after all reductions (rule A2).

    A group can draw fewer cards still, if it accepts needing more successes.
    """
    return max(0, full_cost(game) - game.act.aid.cut)


@kernel
def may_trade(game: GameState) -> bool:
    """Return whether the party may draw fewer cards for the current action in exchange for needing more successes.

    This takes at least two characters, and an action whose cost is not locked.

    See rule A2 in docs/rules.md.
    """
    return game.act.party & game.act.party - 1 != 0 and not game.tables.actions[game.act.action].locked


@kernel
def may_draw(game: GameState, count: int) -> bool:
    """Return whether the party may draw exactly `count` cards for the current action (rule A2).

    A locked action allows only its cost, less any combination of the reductions. For other actions, the party may draw
    extra cards, up to the number in the deck and discard pile together. A group may also draw fewer than `least_draw`
    in exchange for needing more successes.
    """
    cost = full_cost(game)
    if game.tables.actions[game.act.action].locked:
        return count == least_draw(game) or (count <= cost and game.act.aid.cuts >> cost - count & 1 != 0)
    largest_draw = max(cost, min(game.deck.count + game.pile.count, LARGEST_DRAW))
    return count <= largest_draw and (count >= least_draw(game) or may_trade(game))


@inlined
def ask_use_or_draw(game: GameState) -> None:
    """Ask which optional item or effect to use if any is still available, or else how many cards to draw."""
    game.step = GameStep.USE if game.act.offered else GameStep.DRAW


@inlined
def _count_drawn(game: GameState, count: int, cursed: bool) -> None:
    """Count the cards just drawn in the statistics, and go on to the action's result.

    `cursed` means that a Curse card was drawn from the discard pile, which loses the game or uses up a revival.
    """
    game.act.draw = game.revealed_count
    game.cards_drawn += count
    game.tally.actions[game.act.action].drawn += count
    game.step = GameStep.RESULT
    if cursed:
        lose_or_revive(game, Outcome.LOST_DRAW)


@inlined
def reveal_cards(game: GameState, count: int) -> None:
    """Draw `count` cards for the current action (rules A2, A3, D2).

    Each card fewer than the action's reduced cost raises the number of successes needed by 1.
    """
    act = game.act
    traded = max(0, least_draw(game) - count)
    act.need += traded
    log_event(game, LogEvent.DRAW, count, act.need, traded, 0)
    cursed = reveal(game, count)
    _count_drawn(game, game.revealed_count, cursed)


@rare
def draw_further(game: GameState) -> None:
    """Carry out an effect that draws extra cards, or that discards the drawn cards and draws the same number again.

    See rule A3 in docs/rules.md.
    """
    act = game.act
    again = act.redraw == DRAW_AGAIN
    count = act.draw if again else act.redraw
    log_event(game, LogEvent.REDRAW, count, int(again), 0, 0)
    if again:
        discard_revealed(game)
        act.faces = act.from_deck = 0
    faces, from_deck, already_revealed = act.faces, act.from_deck, game.revealed_count
    cursed = reveal(game, count)
    act.faces += faces
    act.from_deck += from_deck
    _count_drawn(game, game.revealed_count - already_revealed, cursed)


@inlined
def successes_with(game: GameState, seven_worth: int, sevens: int) -> int:
    """Return the successes that the drawn cards and the bonuses in use would give with an extra bonus (rules F1-F4).

    Args:
        game: The game, after the draw of its current action.
        seven_worth: The extra successes that each lucky seven symbol would be worth.
        sevens: The number of extra lucky seven symbols.
    """
    act = game.act
    faces = act.faces
    if not act.draw:
        return (act.aid.seven_worth + seven_worth) * (act.aid.sevens + sevens) + act.aid.successes
    single_halves = game.tables.rules.single_halves
    pairs = count_pairs(
        faces >> LEFTS & FACE_MASK, faces >> RIGHTS & FACE_MASK, faces >> BOTHS & FACE_MASK, single_halves
    )
    from_sevens = (act.aid.seven_worth + seven_worth) * ((faces >> SEVENS & FACE_MASK) + act.aid.sevens + sevens)
    successes: int = (faces >> STARS & FACE_MASK) + pairs + from_sevens + act.aid.successes
    return successes + (faces >> CURSES) if unlikely(act.aid.curse_rules & CURSE_IS_STAR != 0) else successes


@inlined
def count_result(game: GameState) -> None:
    """Count the successes of the draw, and decide whether the action has succeeded (rule A3).

    If it has failed, or if its effects depend on the number of successes, the players are next offered the optional
    effects that can be used after a draw.
    """
    act = game.act
    act.successes = max(0, successes_with(game, 0, 0))
    act.succeeded = (act.successes >= act.need) | (0 < game.tables.rules.auto_success <= act.draw)
    game.step = GameStep.SKILL
    if not act.succeeded or game.tables.actions[act.action].reads_successes:
        if not act.boosting:
            act.boosting = True
            collect_late_offers(game)
        if act.offered:
            game.step = GameStep.BOOST


@kernel
def _keep_or_discard(game: GameState) -> int:
    """Return the `GameStep` that follows a draw: KEEP if the players can choose a drawn card to keep, or DISCARD."""
    return GameStep.KEEP if game.revealed_count else GameStep.DISCARD


@inlined
def ask_mastery_or_keep(game: GameState) -> None:
    """Log the action's result, and move on to the decision about the drawn cards (rules A4, A8).

    If a Mastery effect applies, the players first choose cards to shuffle back into the deck. Otherwise they choose a
    card to keep.
    """
    act = game.act
    log_event(game, LogEvent.RESULT, act.successes, act.need, int(act.succeeded), 0)
    mastered = act.succeeded and 0 < act.from_deck <= act.aid.mastery
    game.step = GameStep.MASTERY if mastered else _keep_or_discard(game)


@kernel
def shuffle_back(game: GameState, card: int) -> None:
    """Use Mastery to shuffle a drawn card back into the Action Deck. A `card` of 0 means no more cards (rule A8)."""
    if card:
        unreveal(game, card)
        shuffle_in(game, game.deck, card, Zone.DECK)
        game.tally.actions[game.act.action].recovered += 1
        game.act.from_deck -= 1
    if not card or game.act.from_deck == 0:
        game.step = _keep_or_discard(game)


@kernel
def take_into_hand(game: GameState, seat: int, card: int) -> None:
    """Put a Skill card into a character's hand, and count it as kept in the statistics."""
    add_to_hand(game, seat, card)
    game.tally.designs[game.tables.cards[card].design].kept += 1


@inlined
def keep(game: GameState, seat: int, card: int) -> None:
    """Move one of the drawn cards into a character's hand. A `card` of 0 means that no card is kept (rule A4)."""
    if card and has_hand_room(game, seat):
        unreveal(game, card)
        take_into_hand(game, seat, card)
    game.step = GameStep.DISCARD


@kernel
def discard_worn_items(game: GameState) -> None:
    """Discard the items whose durability fell to 0 during the current action (rule A5)."""
    while game.act.worn:
        bit = lowest_bit(game.act.worn)
        game.act.worn &= game.act.worn - 1
        discard_item(game, bit // limits.ITEMS, bit % limits.ITEMS)


@inlined
def conclude(game: GameState) -> None:
    """Discard the drawn cards and worn-out items, and queue the effects of the action's success or failure.

    See rules A5, A6 in docs/rules.md.
    """
    act = game.act
    printed_action = game.tables.actions[act.action]
    discard_revealed(game)
    if act.worn:
        discard_worn_items(game)
    if printed_action.eats and game.zone[act.card] == Zone.ITEM:
        leave_item(game, act.card)
        put_away(game, act.card, Removal.DISCARDED)
    seed_consequences(game)
    game.step = GameStep.CONSEQUENCE
    if unlikely(printed_action.type_bit & game.triggering != 0):
        push_triggers(game)
    if act.succeeded:
        game.wins[act.action] += 1
    else:
        game.tally.actions[act.action].failed += 1
        if game.tables.rules.paranoid and act.party & act.party - 1:
            push(game, Verb.TAKE, 0, game.tables.rules.paranoid, 0, act.seat)
    push_effects(game, printed_action.success if act.succeeded else printed_action.failure, act.card, act.seat)

"""A1-A8: the steps of an action, from its choice to its consequence. Each step sets `game.step` to the next."""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.bonuses import collect_late_offers, collect_offers
from sim7c.kernel.cards import Removal, discard_item, put_away
from sim7c.kernel.deck import discard_revealed, lose_or_revive, reveal, shuffle_in, unreveal
from sim7c.kernel.hands import add_to_hand, has_hand_room
from sim7c.kernel.items import leave_item
from sim7c.kernel.log import LogEvent, log_event
from sim7c.kernel.options import push_triggers
from sim7c.kernel.rng import seed_action, seed_consequences
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.stars import count_pairs
from sim7c.kernel.state import FUEL, LARGEST_DRAW, GameState, GameStep, Outcome, Zone
from sim7c.kernel.tally import count_arrival
from sim7c.kernel.work import dequeue, push, push_effects
from sim7c.tables.codes import Secret, TargetKind, Verb
from sim7c.tables.layout import BOTHS, CURSE_IS_STAR, CURSES, DRAW_AGAIN, FACE_MASK, LEFTS, RIGHTS, SEVENS, STARS


@inlined
def make_active(game: GameState, seat: int) -> None:
    """Make a character active, with all on their terrain involved, for effects that no action causes."""
    zero(game.act)
    game.act.seat = seat
    game.act.site = game.players[seat].site
    game.act.party = game.act.able = seats_at(game, game.act.site)


@inlined
def _count_try(game: GameState, action: int) -> None:
    """Count an action as taken, and the party as arrived if it is a goal."""
    game.tally.actions[action].taken += 1
    if unlikely(game.tables.actions[action].goals > 0) and game.wins[action] < game.tables.actions[action].goals:
        count_arrival(game, action)


@inlined
def choose_action(game: GameState, seat: int, card: int, action: int) -> None:
    """T1: make a character active. A hidden number (C8) has its effect at once, and is no action."""
    printed = game.tables.actions[action]
    act = game.act
    met = event_seats(game, action) if game.pending_count else 0  # first, since it may read the last action's successes
    make_active(game, seat)
    act.action = action
    act.card = card
    game.chooser = seat
    if game.pending_count:
        act.party = act.able = met
        act.event = card
        dequeue(game)
    if printed.secret == Secret.HIDDEN:
        log_event(game, LogEvent.SECRET, seat, card, action, 0)
        _count_try(game, action)
        game.wins[action] += 1
        push_effects(game, printed.success, card, seat)
        game.step = GameStep.CONSEQUENCE
    else:
        game.step = GameStep.JOIN if printed.target_kind == TargetKind.NOTHING else GameStep.TARGET


@inlined
def begin(game: GameState) -> None:
    """Start the chosen action, and ask who helps if there is a choice."""
    act = game.act
    printed = game.tables.actions[act.action]
    log_event(game, LogEvent.BEGIN, act.seat, act.card, act.action, act.target)
    game.tally.deck_sizes[game.actions] += game.deck.count
    _count_try(game, act.action)
    game.actions += 1
    game.fuel = FUEL
    seed_action(game, act.action)
    game.tries[act.action] += 1
    act.need = printed.need
    act.aid.cuts = 1
    act.drifts = (game.tables.sites[act.site].downstream != 0) & (not printed.mandatory)
    if unlikely(printed.type_bit & game.forbidden != 0):
        act.party = act.able = allowed_seats(game, act.action, act.site, act.able)
    if printed.alone:
        act.party = act.able = 1 << act.seat
    together = printed.everyone or printed.target_kind == TargetKind.FLIGHT
    game.step = GameStep.ITEMS if together or act.able == 1 << act.seat else GameStep.HELP


@inlined
def ask_for_help(game: GameState, seats: int) -> None:
    """Set who is involved. Where there may be a traitor, each helper is then asked to consent."""
    game.act.party = seats
    game.step = GameStep.ITEMS
    if game.tables.rules.fates:
        game.act.asked = seats & ~(1 << game.act.seat)
        _ask_next(game)


@kernel
def _ask_next(game: GameState) -> None:
    """Ask the next helper for consent, or go on to the items once all have answered."""
    game.chooser = lowest_bit(game.act.asked) if game.act.asked else game.act.seat
    game.step = GameStep.CONSENT if game.act.asked else GameStep.ITEMS


@kernel
def answer(game: GameState, helps: bool) -> None:
    """Record whether the character who was asked helps."""
    game.act.asked &= ~(1 << game.chooser)
    if not helps:
        game.act.party &= ~(1 << game.chooser)
    _ask_next(game)


@inlined
def offer_items(game: GameState) -> None:
    """A1: apply the free effects, and list the items and priced effects that may be used."""
    log_event(game, LogEvent.PARTY, game.act.party, 0, 0, 0)
    collect_offers(game)
    game.step = GameStep.COST


@kernel
def full_cost(game: GameState) -> int:
    """A2: return the printed cost, plus the cards that effects add to it."""
    return min(LARGEST_DRAW, game.tables.actions[game.act.action].cost + game.act.aid.more)


@kernel
def least_draw(game: GameState) -> int:
    """A2: return the cost with every reduction, before any group trade."""
    return max(0, full_cost(game) - game.act.aid.cut)


@kernel
def may_trade(game: GameState) -> bool:
    """A2: whether the party may draw fewer and need more."""
    return game.act.party & game.act.party - 1 != 0 and not game.tables.actions[game.act.action].locked


@kernel
def may_draw(game: GameState, count: int) -> bool:
    """A2: whether this many cards may be drawn.

    A draw below `least_draw` is the group trade. Beyond the cost, no more may be drawn than the deck and the pile hold.
    """
    cost = full_cost(game)
    if game.tables.actions[game.act.action].locked:
        return count == least_draw(game) or (count <= cost and game.act.aid.cuts >> cost - count & 1 != 0)
    most = max(cost, min(game.deck.count + game.pile.count, LARGEST_DRAW))
    return count <= most and (count >= least_draw(game) or may_trade(game))


@inlined
def ask_use_or_draw(game: GameState) -> None:
    """Ask which item or effect to use while any is on offer, and then how many cards to draw."""
    game.step = GameStep.USE if game.act.offered else GameStep.DRAW


@inlined
def _count_drawn(game: GameState, count: int, cursed: bool) -> None:
    """Record the cards just revealed, and go on to the result unless a Curse card came from the pile."""
    game.act.draw = game.revealed_count
    game.cards_drawn += count
    game.tally.actions[game.act.action].drawn += count
    game.step = GameStep.RESULT
    if cursed:
        lose_or_revive(game, Outcome.LOST_DRAW)


@inlined
def reveal_cards(game: GameState, count: int) -> None:
    """A2, A3, D2: reveal the cards of the draw. Each card that the group trade saves raises the need by 1."""
    act = game.act
    traded = max(0, least_draw(game) - count)
    act.need += traded
    log_event(game, LogEvent.DRAW, count, act.need, traded, 0)
    cursed = reveal(game, count)
    _count_drawn(game, game.revealed_count, cursed)


@rare
def draw_further(game: GameState) -> None:
    """A3: reveal more cards; or discard those revealed, and reveal as many again."""
    act = game.act
    again = act.redraw == DRAW_AGAIN
    count = act.draw if again else act.redraw
    log_event(game, LogEvent.REDRAW, count, int(again), 0, 0)
    if again:
        discard_revealed(game)
        act.faces = act.from_deck = 0
    faces, from_deck, shown = act.faces, act.from_deck, game.revealed_count
    cursed = reveal(game, count)
    act.faces += faces
    act.from_deck += from_deck
    _count_drawn(game, game.revealed_count - shown, cursed)


@inlined
def successes_with(game: GameState, seven_worth: int, sevens: int) -> int:
    """F1-F4: return the successes of the revealed cards and the effects, with a further worth and number of sevens."""
    act = game.act
    faces = act.faces
    single = game.tables.rules.single_halves
    pairs = count_pairs(faces >> LEFTS & FACE_MASK, faces >> RIGHTS & FACE_MASK, faces >> BOTHS & FACE_MASK, single)
    lucky = (act.aid.seven_worth + seven_worth) * ((faces >> SEVENS & FACE_MASK) + act.aid.sevens + sevens)
    successes: int = (faces >> STARS & FACE_MASK) + pairs + lucky + act.aid.successes
    return successes + (faces >> CURSES) if unlikely(act.aid.curse_rules & CURSE_IS_STAR != 0) else successes


@inlined
def count_result(game: GameState) -> None:
    """A3: count the successes. Priced effects are then offered if they could change what happens."""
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
    """Return the step that asks which card to keep, or the one after it if no card is revealed."""
    return GameStep.KEEP if game.revealed_count else GameStep.DISCARD


@inlined
def ask_mastery_or_keep(game: GameState) -> None:
    """A4, A8: log the result, and ask about Mastery if it applies, or else which card to keep."""
    act = game.act
    log_event(game, LogEvent.RESULT, act.successes, act.need, int(act.succeeded), 0)
    mastered = act.succeeded and 0 < act.from_deck <= act.aid.mastery
    game.step = GameStep.MASTERY if mastered else _keep_or_discard(game)


@kernel
def shuffle_back(game: GameState, card: int) -> None:
    """A8: shuffle back a card that came from the Action Deck. Card 0 ends the choosing."""
    if card:
        unreveal(game, card)
        shuffle_in(game, game.deck, card, Zone.DECK)
        game.tally.actions[game.act.action].recovered += 1
        game.act.from_deck -= 1
    if not card or game.act.from_deck == 0:
        game.step = _keep_or_discard(game)


@kernel
def take_into_hand(game: GameState, seat: int, card: int) -> None:
    """Put a Skill card in a hand, and count it as kept."""
    add_to_hand(game, seat, card)
    game.tally.designs[game.tables.cards[card].design].kept += 1


@inlined
def keep(game: GameState, seat: int, card: int) -> None:
    """A4: move a revealed card to a hand. Card 0 keeps none."""
    if card and has_hand_room(game, seat):
        unreveal(game, card)
        take_into_hand(game, seat, card)
    game.step = GameStep.DISCARD


@kernel
def discard_worn_items(game: GameState) -> None:
    """A5: discard the items whose durability this action has used up."""
    while game.act.worn:
        bit = lowest_bit(game.act.worn)
        game.act.worn &= game.act.worn - 1
        discard_item(game, bit // limits.ITEMS, bit % limits.ITEMS)


@inlined
def conclude(game: GameState) -> None:
    """A5, A6: discard the revealed cards and used-up items, and queue the effects of the success or failure."""
    act = game.act
    printed = game.tables.actions[act.action]
    discard_revealed(game)
    if act.worn:
        discard_worn_items(game)
    if printed.eats and game.zone[act.card] == Zone.ITEM:
        leave_item(game, act.card)
        put_away(game, act.card, Removal.DISCARDED)
    seed_consequences(game)
    game.step = GameStep.CONSEQUENCE
    if unlikely(printed.type_bit & game.triggering != 0):
        push_triggers(game)
    if act.succeeded:
        game.wins[act.action] += 1
    else:
        game.tally.actions[act.action].failed += 1
        if game.tables.rules.paranoid and act.party & act.party - 1:
            push(game, Verb.TAKE, 0, game.tables.rules.paranoid, 0, act.seat)
    push_effects(game, printed.success if act.succeeded else printed.failure, act.card, act.seat)

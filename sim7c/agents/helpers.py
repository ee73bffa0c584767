"""Choosing the active character and the helpers for an action, and estimating its cost with their help."""

from sim7c import limits
from sim7c.agents.draw_costs import best_draw, pack_terms
from sim7c.agents.state import AgentState
from sim7c.compiler.intrinsics import LANES, count_bits, lowest_bit, matching, unlikely, zero
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import event_seats, is_open
from sim7c.kernel.board import resources_at, seats_at
from sim7c.kernel.bonuses import discount
from sim7c.kernel.choices import PASS, MoveKind, card_of, move_of, pick, seat_of, value_of
from sim7c.kernel.hands import limits_now
from sim7c.kernel.lasting import EVERY_SEAT
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.state import GameState, Zone

# A character with this many free item slots (`dice`) needs no helper to carry what an action finds.
_SPARE_DICE = 2


@inlined
def holder_of(game: GameState, card: int, seats: int) -> int:
    """Return the player who takes the actions of a held card. For a satchel card, that is the first of `seats`."""
    return lowest_bit(seats) if game.zone[card] == Zone.SATCHEL else game.holder[card]


@rare
def guards_needed_card(game: GameState, agent: AgentState, seat: int, die: int, eating: bool) -> bool:
    """Return whether using the item in a player's slot `die` would lose a card that a goal needs.

    An item is discarded when its last point of durability is used. Unless the party is `eating`, one point is also
    reserved for each meal in the item.
    """
    item, needed, meals = game.players[seat].items[die], False, 0
    for index in range(item.count):
        known = agent.plan.cards[item.cards[index]]
        needed |= known.needed
        meals += known.meal != 0
    return needed and item.durability - (0 if eating else meals) <= 1


@kernel
def can_use(game: GameState, agent: AgentState, card: int, action: int, site: int, seats: int) -> bool:
    """Return whether one of the players in `seats` holds `card`, may take its `action` at `site`, and can spare it."""
    if unlikely(agent.plan.needs_an_item) and game.zone[card] == Zone.ITEM:
        eating = action == agent.plan.cards[card].meal
        if guards_needed_card(game, agent, game.holder[card], game.slot[card], eating):
            return False
    allowed = allowed_seats(game, action, site, seats)
    return allowed >> holder_of(game, card, seats) & 1 != 0 and is_open(game, action, site, seats)


@kernel
def _look_up_aid(game: GameState, agent: AgentState, type_bit: int) -> None:
    """Recompute `agent.aid`, the summary of how the lasting effects in play bear on the action type `type_bit`."""
    aid = agent.aid
    zero(aid)
    aid.type_bit = type_bit
    aid.changes = game.lasting_changes
    for first in range(0, game.lasting_count, LANES):
        found = matching(game.early_types, first, type_bit)
        while found:
            entry = game.lasting[first + lowest_bit(found)]
            found &= found - 1
            effect = game.tables.modifiers[entry.modifier]
            own = entry.seats != EVERY_SEAT
            aid.successes[lowest_bit(entry.seats) if own else limits.PLAYERS] += effect.successes * (entry.site == 0)
            aid.recovered += effect.recovered * (entry.site == 0 and not effect.price)
            harms = effect.more | (effect.successes < 0) | (effect.recovered < 0) != 0
            aid.hindered |= entry.seats * (own & harms)
            aid.helpful |= entry.seats * (own & (not harms) & (effect.price == 0))


@inlined
def update_aid(game: GameState, agent: AgentState, type_bit: int) -> None:
    """Make `agent.aid` summarize how each player's lasting effects bear on the action type `type_bit`."""
    if agent.aid.type_bit != type_bit or agent.aid.changes != game.lasting_changes:
        _look_up_aid(game, agent, type_bit)


@inlined
def discounted_cost(game: GameState, action: int, site: int) -> int:
    """Return the cards that an action requires after the discounts for the resources at `site`."""
    printed = game.tables.actions[action]
    cost = printed.cost
    resources = printed.discounted & resources_at(game, site)
    while resources:
        cost -= discount(printed, resources & -resources)
        resources &= resources - 1
    return max(0, cost)


@inlined
def estimate_with(game: GameState, agent: AgentState, action: int, site: int, bonus: int, several: bool) -> float:
    """Return the expected cost, in cards, of taking an action at `site` with `bonus` successes added.

    `several` says whether more than one character takes part.
    """
    terms = pack_terms(
        agent.plan.actions[action].same_stakes_as,
        game.tables.actions[action].need - bonus,
        discounted_cost(game, action, site),
        0,
        0,
        several,
    )
    return best_draw(game, agent, terms).expected_cost


@kernel
def estimate(game: GameState, agent: AgentState, action: int, site: int, seats: int) -> float:
    """Return the expected cost, in cards, of an action at `site` if the useful players among `seats` help."""
    printed = game.tables.actions[action]
    if printed.need + agent.plan.actions[action].tier == 0:
        return float(discounted_cost(game, action, site))
    update_aid(game, agent, printed.type_bit)
    best, total = -limits.NEED, 0
    while seats:
        own = agent.aid.successes[lowest_bit(seats)]
        best, total = max(best, own), total + max(0, own)
        seats &= seats - 1
    bonus = best if printed.alone or best < 0 else total
    return estimate_with(game, agent, action, site, bonus + agent.aid.successes[limits.PLAYERS], False)


@kernel
def _compare_actors(game: GameState, agent: AgentState, type_bit: int, seats: int) -> int:
    """Return the player among `seats` whose cards best suit the action type. Ties go to the lowest seat."""
    update_aid(game, agent, type_bit)
    aid = agent.aid
    best = -(1 << 40)
    while seats:
        seat = lowest_bit(seats)
        seats &= seats - 1
        score = 10 * aid.successes[seat] + 3 * (aid.helpful >> seat & 1) - 15 * (aid.hindered >> seat & 1)
        best = max(best, (score - game.players[seat].states) * 8 + 7 - seat)
    return 7 - (best & 7)


@inlined
def best_actor(game: GameState, agent: AgentState, action: int, seats: int) -> int:
    """Return the player among `seats` who should be active: one with helpful cards, no penalties and few States."""
    printed = game.tables.actions[action]
    if seats & seats - 1 and printed.need | printed.type_bit & game.hinders:
        return _compare_actors(game, agent, printed.type_bit, seats)
    return lowest_bit(seats)


@kernel
def _weigh_helpers(game: GameState, agent: AgentState) -> int:
    """Return the players who should help with the current action, one bit each, not counting the active one."""
    act = game.act
    printed, known = game.tables.actions[act.action], agent.plan.actions[act.action]
    update_aid(game, agent, printed.type_bit)
    willing = act.able & ~agent.aid.hindered & ~(1 << act.seat)
    has_room = count_bits(game.players[act.seat].dice) + _SPARE_DICE <= limits_now(game).items
    if (known.gathers and not (has_room and printed.need and agent.plan.paranoia > 0)) or (
        printed.need == 0 and not known.spreads
    ):
        return willing
    useful = willing & agent.aid.helpful
    if useful or printed.locked or printed.cost <= printed.need or known.spreads:
        return useful
    alone = estimate_with(game, agent, act.action, act.site, 0, False)
    return willing if estimate_with(game, agent, act.action, act.site, 0, True) < alone else 0


@inlined
def choose_helpers(game: GameState, agent: AgentState) -> int:
    """Return the players who take part in the current action, one bit each.

    A group travels together. For other actions, a player joins if their cards hinder nothing and joining is harmless or
    useful: their cards help, they can carry what is found, or a group could draw fewer cards.
    """
    act = game.act
    printed, known = game.tables.actions[act.action], agent.plan.actions[act.action]
    if known.travels:
        return act.able & (agent.movers or act.able) | 1 << act.seat
    if not printed.need | printed.type_bit & game.hinders | known.spreads:
        return act.able
    return _weigh_helpers(game, agent) | 1 << act.seat


@kernel
def _seats_of(game: GameState, characters: int) -> int:
    """Return the seats of the players who play any of `characters`. Both sets have one bit for each member."""
    seats = 0
    for seat in range(game.seats):
        seats |= (characters >> game.players[seat].character & 1) << seat
    return seats


@rare
def with_suitable_actor(game: GameState, agent: AgentState, choice: int) -> int:
    """Return `choice` with its active player replaced, if needed, by one who suits the action.

    The player must be allowed to take the action, and characters whom its effects favour are preferred. The result is
    PASS if nobody is allowed.
    """
    if move_of(choice) != MoveKind.PICK:
        return choice
    seat, card, action = seat_of(choice), card_of(choice), value_of(choice)
    site, known = game.players[seat].site, agent.plan.actions[action]
    personal = game.zone[card] == Zone.HAND or game.zone[card] == Zone.ITEM or action == game.tables.rules.murder
    seats = event_seats(game, action) if game.pending_count else 1 << seat if personal else seats_at(game, site)
    seats = allowed_seats(game, action, site, seats)
    seats = seats & _seats_of(game, known.favoured) or seats & ~_seats_of(game, known.punished) or seats
    if not seats:
        return PASS
    return choice if seats >> seat & 1 else pick(best_actor(game, agent, action, seats), card, action)

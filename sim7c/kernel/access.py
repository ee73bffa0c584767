"""Checks whether the characters may take an action, and which targets the action may have.

A target is the map site or the character that an action is aimed at, such as the destination of a move. An action is
"open" when nothing prevents it. A `seats` argument is a bit mask with one bit for each player.

See rules T2-T4, B2, V1 in docs/rules.md.
"""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit, unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.board import has_terrain, points_at, seats_at
from sim7c.kernel.conditions import holds
from sim7c.kernel.scope import allowed_seats, forbidden_seats
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.codes import CanalSection, Kind, TargetKind


@kernel
def unmet_condition(game: GameState, action: int, seats: int, site: int) -> int:
    """Return the index in `tables.conditions` of the action's first unmet prerequisite, or 0 if all are met."""
    printed_action = game.tables.actions[action]
    for index in range(printed_action.first_condition, printed_action.end_condition):
        if not holds(game, index, seats, site, seats):
            return index
    return 0


@kernel
def is_spent(game: GameState, action: int) -> bool:
    """Return whether an action is used up and cannot be taken now.

    An action is used up while a permanent event that it placed is still on the board (rule T4), or if it may succeed
    only once and has already succeeded.
    """
    return (game.blocked[action] > 0) | (game.tables.actions[action].once & (game.wins[action] > 0))


@kernel
def _meets_restrictions(game: GameState, action: int, site: int, seats: int) -> bool:
    """Return whether the restrictions printed on an action let the given characters take it.

    The action must not be used up, the whole party must be there if it needs everyone, the barge must be in the canal
    section that it names, and its prerequisites must be met.
    """
    printed_action = game.tables.actions[action]
    if is_spent(game, action) or (printed_action.everyone and not printed_action.mandatory and seats != game.present):
        return False
    if printed_action.section != CanalSection.ANY and printed_action.section != game.section:
        return False
    return unmet_condition(game, action, seats, site) == 0


@rare
def _is_barred(game: GameState, action: int, site: int, seats: int) -> bool:
    """Return whether the given characters are forbidden to take an action at a site.

    An action can be forbidden by the area, by a permanent event that the action placed (rule T4), or by lasting
    effects. Lasting effects block the action only if they forbid it to all of the characters. For a flight, or an
    action that needs everyone, one forbidden character is enough.
    """
    printed_action = game.tables.actions[action]
    if printed_action.type_bit & game.places[site].forbids | game.blocked[action]:
        return True
    forbidden = forbidden_seats(game, action, site, seats) if printed_action.type_bit & game.forbidden else 0
    return forbidden != 0 and (
        forbidden == seats or printed_action.everyone or printed_action.target_kind == TargetKind.FLIGHT
    )


@inlined
def is_open(game: GameState, action: int, site: int, seats: int) -> bool:
    """Return whether the characters in the bit mask `seats`, standing at `site`, may take an action (rules T3, T4)."""
    printed_action = game.tables.actions[action]
    possible_bars = printed_action.type_bit & (game.places[site].forbids | game.forbidden) | game.blocked[action]
    if unlikely(possible_bars != 0) and _is_barred(game, action, site, seats):
        return False
    return not printed_action.has_restrictions or _meets_restrictions(game, action, site, seats)


@kernel
def can_target(game: GameState, action: int, seat: int, target: int) -> bool:
    """Return whether `target` is a legal target when the character in `seat` takes an action.

    `target` is a map site, or the seat number plus 1 if the action is aimed at a character.
    """
    printed_action = game.tables.actions[action]
    site = game.players[seat].site
    if printed_action.target_kind == TargetKind.CHAIN:
        joined = game.places[target].region == game.places[site].region
        return joined and target != site and has_terrain(game, target)
    if printed_action.target_kind == TargetKind.FOG:
        fog = game.places[target].fog
        return fog != 0 and game.tables.areas[fog].explore == action and points_at(game, site, target)
    if printed_action.target_kind == TargetKind.CHARACTER:
        return target - 1 != seat and seats_at(game, site) >> target - 1 & 1 != 0
    for _ in range(game.board_count):
        site = game.tables.sites[site].arrows[printed_action.direction]
        if not has_terrain(game, site):
            return False
        if site == target:
            return target != game.players[seat].site
    return False


@kernel
def target_count(game: GameState, action: int) -> int:
    """Return the number of candidate targets of an action, legal or not. `nth_target` returns each of them."""
    target_kind = game.tables.actions[action].target_kind
    return (
        limits.ARROWS
        if target_kind == TargetKind.FOG
        else game.seats
        if target_kind == TargetKind.CHARACTER
        else game.board_count
    )


@kernel
def nth_target(game: GameState, action: int, seat: int, index: int) -> int:
    """Return an action's candidate target number `index`: a map site, or a character's seat number plus 1."""
    target_kind = game.tables.actions[action].target_kind
    if target_kind == TargetKind.FOG:
        return game.tables.sites[game.players[seat].site].arrows[index]
    return index + 1 if target_kind == TargetKind.CHARACTER else game.board[index]


@rare
def has_target(game: GameState, action: int, seat: int) -> bool:
    """Return whether an action needs no target, or has at least one legal target for the character in `seat`."""
    if game.tables.actions[action].target_kind == TargetKind.NOTHING:
        return True
    for index in range(target_count(game, action)):
        if can_target(game, action, seat, nth_target(game, action, seat, index)):
            return True
    return False


@kernel
def event_seats(game: GameState, action: int) -> int:
    """Return a bit mask of the characters who may take `action`, which is printed on the first pending card.

    Pending cards (`game.pending`) are those whose actions must be dealt with before any other action. The mandatory
    action of a temporary event is open only to the characters who were involved when the event appeared.

    See rule T3 in docs/rules.md.
    """
    pending = game.pending[0]
    seats = pending.seats & game.present
    if not seats:
        return 0
    printed_action = game.tables.actions[action]
    if game.tables.cards[pending.card].kind == Kind.TEMPORARY:
        if game.zone[pending.card] != Zone.EVENT:
            return 0
        site = game.players[lowest_bit(seats)].site
        seats = seats_at(game, site) & (seats if printed_action.mandatory else game.present)
    else:
        site = game.holder[pending.card]
        if game.zone[pending.card] != Zone.BOARD or not printed_action.mandatory or not seats & seats_at(game, site):
            return 0
        seats = seats_at(game, site)
    target_exists = printed_action.target_kind == TargetKind.NOTHING or has_target(game, action, lowest_bit(seats))
    return allowed_seats(game, action, site, seats) if target_exists and is_open(game, action, site, seats) else 0


@kernel
def open_event_actions(game: GameState) -> int:
    """Return a bit mask of the actions that can be taken on the first card in the queue `game.pending`.

    Bit 0 is the card's first action. If any mandatory action can be taken, the optional ones are left out.
    """
    printed_card = game.tables.cards[game.pending[0].card]
    optional, mandatory = 0, 0
    for action in range(printed_card.first_action, printed_card.end_action):
        if event_seats(game, action):
            optional |= 1 << action - printed_card.first_action
            mandatory |= game.tables.actions[action].mandatory << action - printed_card.first_action
    return mandatory if mandatory else optional


@kernel
def may_save(game: GameState) -> bool:
    """Return whether the party may save the game now (rule B4).

    The rules must allow saving, enough actions must have passed since the last save, no card may be waiting to be
    resolved, and all characters must stand on the same terrain.
    """
    rules = game.tables.rules
    if not rules.saving or game.actions - game.last_save < rules.save_interval or game.pending_count:
        return False
    return seats_at(game, game.players[lowest_bit(game.present)].site) == game.present

"""T2-T4, B2, V1: whether an action can be taken, and at what it can be aimed."""

from sim7c import limits
from sim7c.compiler.intrinsics import lowest_bit, unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.board import has_terrain, points_at, seats_at
from sim7c.kernel.conditions import holds
from sim7c.kernel.scope import allowed_seats, forbidden_seats
from sim7c.kernel.state import GameState, Zone
from sim7c.tables.codes import Kind, Section, TargetKind


@kernel
def unmet_condition(game: GameState, action: int, seats: int, site: int) -> int:
    """Return the index of the first prerequisite of an action that fails, or 0 if all hold."""
    printed = game.tables.actions[action]
    for index in range(printed.first_condition, printed.end_condition):
        if not holds(game, index, seats, site, seats):
            return index
    return 0


@kernel
def is_spent(game: GameState, action: int) -> bool:
    """Whether an action is barred by the event that it placed (T4), or may succeed only once and has."""
    return game.blocked[action] > 0 or (game.tables.actions[action].once and game.wins[action] > 0)


@kernel
def _passes_guards(game: GameState, action: int, site: int, seats: int) -> bool:
    """Whether an action's own limits allow it: `once`, `everyone`, the barge's section and its prerequisites."""
    printed = game.tables.actions[action]
    if is_spent(game, action) or (printed.everyone and not printed.mandatory and seats != game.present):
        return False
    if printed.section != Section.ANY and printed.section != game.section:
        return False
    return unmet_condition(game, action, seats, site) == 0


@rare
def _is_barred(game: GameState, action: int, site: int, seats: int) -> bool:
    """Whether T4, the area or a lasting effect keeps these characters from the action.

    An effect must forbid it to all of them, or to any of them where all must take part.
    """
    printed = game.tables.actions[action]
    if printed.type_bit & game.places[site].forbids | game.blocked[action]:
        return True
    forbidden = forbidden_seats(game, action, site, seats) if printed.type_bit & game.forbidden else 0
    return forbidden != 0 and (forbidden == seats or printed.everyone or printed.target_kind == TargetKind.FLIGHT)


@inlined
def is_open(game: GameState, action: int, site: int, seats: int) -> bool:
    """T3, T4: whether these characters, who stand on this terrain, may take an action that is offered to them."""
    printed = game.tables.actions[action]
    doubtful = printed.type_bit & (game.places[site].forbids | game.forbidden) | game.blocked[action]
    if unlikely(doubtful != 0) and _is_barred(game, action, site, seats):
        return False
    return not printed.guarded or _passes_guards(game, action, site, seats)


@kernel
def can_target(game: GameState, action: int, seat: int, target: int) -> bool:
    """Whether the active character can aim this action at that site, or at that seat plus 1."""
    printed = game.tables.actions[action]
    site = game.players[seat].site
    if printed.target_kind == TargetKind.CHAIN:
        joined = game.places[target].region == game.places[site].region
        return joined and target != site and has_terrain(game, target)
    if printed.target_kind == TargetKind.FOG:
        fog = game.places[target].fog
        return fog != 0 and game.tables.areas[fog].explore == action and points_at(game, site, target)
    if printed.target_kind == TargetKind.CHARACTER:
        return target - 1 != seat and seats_at(game, site) >> target - 1 & 1 != 0
    for _ in range(game.board_count):
        site = game.tables.sites[site].arrows[printed.direction]
        if not has_terrain(game, site):
            return False
        if site == target:
            return target != game.players[seat].site
    return False


@kernel
def target_count(game: GameState, action: int) -> int:
    """Return how many candidates `nth_target` can give. Not all of them are legal targets."""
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
    """Return one candidate target of an action: a site, or a seat plus 1."""
    target_kind = game.tables.actions[action].target_kind
    if target_kind == TargetKind.FOG:
        return game.tables.sites[game.players[seat].site].arrows[index]
    return index + 1 if target_kind == TargetKind.CHARACTER else game.board[index]


@rare
def has_target(game: GameState, action: int, seat: int) -> bool:
    """Whether the action needs no target, or has a legal one."""
    if game.tables.actions[action].target_kind == TargetKind.NOTHING:
        return True
    for index in range(target_count(game, action)):
        if can_target(game, action, seat, nth_target(game, action, seat, index)):
            return True
    return False


@kernel
def event_seats(game: GameState, action: int) -> int:
    """T3: return the seats that may take this action of the first pending card.

    Nobody new joins the mandatory action of a temporary event.
    """
    pending = game.pending[0]
    seats = pending.seats & game.present
    if not seats:
        return 0
    printed = game.tables.actions[action]
    if game.tables.cards[pending.card].kind == Kind.TEMPORARY:
        if game.zone[pending.card] != Zone.EVENT:
            return 0
        site = game.players[lowest_bit(seats)].site
        seats = seats_at(game, site) & (seats if printed.mandatory else game.present)
    else:
        site = game.holder[pending.card]
        if game.zone[pending.card] != Zone.BOARD or not printed.mandatory or not seats & seats_at(game, site):
            return 0
        seats = seats_at(game, site)
    aimed = printed.target_kind == TargetKind.NOTHING or has_target(game, action, lowest_bit(seats))
    return allowed_seats(game, action, site, seats) if aimed and is_open(game, action, site, seats) else 0


@kernel
def open_event_actions(game: GameState) -> int:
    """Return a bit for each open action of the first pending card. If any is mandatory, only those count."""
    printed = game.tables.cards[game.pending[0].card]
    optional, mandatory = 0, 0
    for action in range(printed.first_action, printed.end_action):
        if event_seats(game, action):
            optional |= 1 << action - printed.first_action
            mandatory |= game.tables.actions[action].mandatory << action - printed.first_action
    return mandatory if mandatory else optional


@kernel
def may_save(game: GameState) -> bool:
    """B4: whether saving is allowed and due, with nothing pending and everyone on one terrain."""
    rules = game.tables.rules
    if not rules.saving or game.actions - game.last_save < rules.save_interval or game.pending_count:
        return False
    return seats_at(game, game.players[lowest_bit(game.present)].site) == game.present

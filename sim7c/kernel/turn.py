"""What happens between the end of one action and the choice of the next.

This includes checking the hand limits, moving the barge, offering the actions of waiting cards, laying an explored
terrain, and players joining or leaving. See rules A7, V2, T3, B1 and B5 in docs/rules.md.
"""

from sim7c.compiler.intrinsics import copy, count_bits, lowest_bit, unlikely
from sim7c.compiler.jit import inlined, kernel, rare
from sim7c.kernel.access import open_event_actions
from sim7c.kernel.action import discard_worn_items, make_active
from sim7c.kernel.board import arrive, place_characters, seats_at
from sim7c.kernel.cards import Removal, dismiss, put_away
from sim7c.kernel.deck import pay_strain
from sim7c.kernel.hands import limits_now, skill_limit
from sim7c.kernel.items import free_die, size_limit, swap_items
from sim7c.kernel.log import LogEvent, finish, log_event
from sim7c.kernel.party import apply_schedule_entry, fill_vacancies, party_site
from sim7c.kernel.saving import is_table_full
from sim7c.kernel.state import GameState, GameStep, Outcome, PlayerState
from sim7c.kernel.work import dequeue, push
from sim7c.tables.codes import CanalSection, Kind, Verb


@rare
def end_after_revival(game: GameState) -> None:
    """End the action during which the party was revived instead of losing the game.

    Its remaining effects are dropped, except for those that lay a card on the board or put away a card already drawn.
    """
    discard_worn_items(game)
    kept = 0
    for index in range(game.work_count):
        task = game.work[index]
        if task.verb == Verb.SUFFER:
            put_away(game, task.card, Removal.RETURNED)
        elif task.verb == Verb.DISMISS:
            dismiss(game, task.card)
        elif task.verb == Verb.ATTACH or task.verb == Verb.OPEN or task.verb == Verb.SETTLE:
            copy(game.work[kept], task)
            kept += 1
    game.work_count = kept
    game.act.drifts = False
    game.step = GameStep.CONSEQUENCE


@rare
def _drift(game: GameState) -> None:
    """Move the barge, and the characters on it, one canal section downstream if there is somewhere to go (rule V2)."""
    site = game.act.site
    aboard = seats_at(game, site)
    if aboard and game.section == CanalSection.UPSTREAM:
        game.section = CanalSection.DOWNSTREAM
        log_event(game, LogEvent.SECTION, game.section, 0, 0, 0)
    else:
        arrive(game, aboard, game.tables.sites[site].downstream)


@kernel
def oversized_die(game: GameState, player: PlayerState) -> int:
    """Return the index of a character's first item that has more cards than allowed, or -1 if none has."""
    dice = player.dice
    while dice:
        item = player.items[lowest_bit(dice)]
        if item.count > size_limit(game, item):
            return lowest_bit(dice)
        dice &= dice - 1
    return -1


@kernel
def surplus_kind(game: GameState, player: PlayerState) -> int:
    """Return the `Kind` of card (SKILL, BONUS or ITEM) for which a character is over the limit, or NONE.

    See rules A7, E4 in docs/rules.md.
    """
    if player.skills > skill_limit(game, player):
        return Kind.SKILL
    if player.bonuses > limits_now(game).bonus_hand:
        return Kind.BONUS
    if count_bits(player.dice) > limits_now(game).items or oversized_die(game, player) >= 0:
        return Kind.ITEM
    return Kind.NONE


@kernel
def _check_limits(game: GameState) -> None:
    """Find the first character who is over a hand or item limit, and ask them what to discard (rule A7)."""
    game.over_limit &= game.present
    while game.over_limit:
        game.chooser = lowest_bit(game.over_limit)
        if surplus_kind(game, game.players[game.chooser]) != Kind.NONE:
            game.step = GameStep.LIMIT
            return
        game.over_limit &= game.over_limit - 1


@inlined
def close(game: GameState) -> None:
    """Finish an action after its effects have run (rule A7).

    This makes the forced discards of the difficulty handicap `rules.strain`, removes a resolved temporary event, moves
    the barge downstream, and checks the hand and item limits.
    """
    if unlikely(game.strain != 0):
        pay_strain(game)
        if game.step != GameStep.CLOSE:
            return
    game.step = GameStep.NEXT
    if game.act.event:
        dismiss(game, game.act.event)
        game.act.event = 0
    if game.act.drifts:
        game.act.drifts = False
        _drift(game)
    if game.over_limit:
        _check_limits(game)


@kernel
def decline(game: GameState) -> None:
    """Skip the actions of the first card waiting in `game.pending`. If it is a temporary event, it leaves play."""
    dismiss(game, game.pending[0].card)
    dequeue(game)


@kernel
def _next_chooser(game: GameState) -> int:
    """Return the seat of the player who gets the first say in choosing the next action. The players take turns."""
    seats = game.present
    for _ in range((game.tables.earlier_actions + game.actions) % count_bits(seats)):
        seats &= seats - 1
    return lowest_bit(seats)


@kernel
def _is_schedule_due(game: GameState) -> bool:
    """Return whether it is time for the next scheduled event, in which a player joins, leaves or returns."""
    index = game.next_scheduled
    return index < game.tables.schedule_count and game.tables.schedule[index].after <= game.actions


@rare
def _change_table(game: GameState) -> None:
    """Make one change between actions, if any is needed.

    The changes are to replace eliminated characters, to let a player join, leave or return on schedule, and to ask
    which terrain to remove from a full table.
    """
    if game.vacant:
        fill_vacancies(game)
        game.step = GameStep.CLOSE
    elif _is_schedule_due(game):
        apply_schedule_entry(game)
        game.step = GameStep.CLOSE
    elif is_table_full(game):
        site = game.players[game.act.seat].site if game.present >> game.act.seat & 1 else party_site(game)
        place_characters(game, game.present & ~seats_at(game, site), site)
        game.step = GameStep.CLEAR


@inlined
def prepare_next(game: GameState) -> None:
    """Get the game ready for the players to choose their next action.

    The actions of cards waiting in `game.pending` are offered first (rule T3). When none is left, the card at a newly
    explored site is laid (rule B1).
    """
    while game.pending_count:
        game.event_actions = open_event_actions(game)
        if game.event_actions:
            break
        decline(game)
    if game.opening and not game.pending_count:
        push(game, Verb.OPEN, 0, game.opening, 0, game.act.seat)
        game.opening = game.act.action = game.act.card = 0
        game.step = GameStep.CONSEQUENCE
        return
    if unlikely(game.tables.rules.has_table_events | (game.vacant != 0)):
        if not game.pending_count:
            _change_table(game)
        if game.step != GameStep.NEXT:
            return
        game.chooser = _next_chooser(game)
    game.step = GameStep.ACTION
    log_event(game, LogEvent.READY, game.actions, 0, 0, 0)
    if game.actions >= game.tables.rules.action_cap:
        finish(game, Outcome.STALLED_CAP)
    elif game.steps_left <= 0:
        finish(game, Outcome.STALLED_CHAIN)


@rare
def trade_items(game: GameState, seat: int, die: int, receiver: int, their_top_card: int) -> None:
    """Trade an item to another character, and queue the forced discards that a trade costs (rule I5).

    `their_top_card` is the top card of the item received in exchange, or 0 for a gift.
    """
    make_active(game, seat)
    log_event(game, LogEvent.TRADE, seat, die, receiver, int(their_top_card != 0))
    their_die = game.slot[their_top_card] if their_top_card else free_die(game.players[receiver])
    swap_items(game, seat, die, receiver, their_die)
    push(game, Verb.DISCARD, game.tables.rules.trade_cost, 0, 0, seat)

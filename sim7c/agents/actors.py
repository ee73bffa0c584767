"""Changing who is active, where an effect forbids the action to the character chosen, or favours another."""

from sim7c.agents.helpers import best_actor
from sim7c.agents.plan import AgentState
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import event_seats
from sim7c.kernel.board import seats_at
from sim7c.kernel.choices import PASS, Move, card_of, move_of, pick, seat_of, value_of
from sim7c.kernel.scope import allowed_seats
from sim7c.kernel.state import Game, Zone


@kernel
def _seats_of(game: Game, characters: int) -> int:
    seats = 0
    for seat in range(game.seats):
        seats |= (characters >> game.players[seat].character & 1) << seat
    return seats


@rare
def with_suitable_actor(game: Game, agent: AgentState, choice: int) -> int:
    """The same action, taken by the character who suits it best; PASS if none may take it."""
    if move_of(choice) != Move.PICK:
        return choice
    seat, card, action = seat_of(choice), card_of(choice), value_of(choice)
    site = game.players[seat].site
    personal = game.zone[card] == Zone.HAND or game.zone[card] == Zone.ITEM or action == game.tables.rules.murder
    seats = event_seats(game, action) if game.pending_count else 1 << seat if personal else seats_at(game, site)
    seats = allowed_seats(game, action, site, seats)
    suits = agent.plan.suitabilities[action]
    seats = seats & _seats_of(game, suits.favoured) or seats & ~_seats_of(game, suits.punished) or seats
    if not seats:
        return PASS
    return choice if seats >> seat & 1 else pick(best_actor(game, agent, action, seats), card, action)

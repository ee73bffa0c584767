"""The score of a whole game state, by which a look-ahead compares the trial games that it has played."""

from sim7c import limits
from sim7c.agents.belongings import durability_gain, update_inventory
from sim7c.agents.paths import distance
from sim7c.agents.plan import Purpose
from sim7c.agents.state import AgentState
from sim7c.agents.valuation import held_value, hunger_cost, slots_value
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.access import is_spent
from sim7c.kernel.board import has_terrain
from sim7c.kernel.state import GameState, Outcome, Zone
from sim7c.tables.codes import Kind


@kernel
def _food_left(game: GameState, agent: AgentState, action: int) -> float:
    """Return the value of the food that an action can still provide, net of its cost; 0 if the food is gone."""
    known = agent.plan.actions[action]
    zone = game.zone[known.first_card]
    if known.purpose != Purpose.GAIN or is_spent(game, action) or (zone != Zone.BOARD and zone != Zone.STOCK):
        return 0.0
    return max(0.0, (known.food + known.recovered) * agent.life_worth - known.expected_cost)


@kernel
def _reexploring_cost(game: GameState, agent: AgentState) -> float:
    """Return the cards that the rest of the journey will cost extra, because it returns over land that was cleared.

    Saving the game clears the board. A trial game may end before the party has paid for that.
    """
    stages, cost = agent.plan.stages, 0.0
    for index in range(agent.stage + 1, agent.plan.stage_count):
        origin, site = stages[index - 1].site, stages[index].site
        if stages[index].revisit and game.places[site].visited and not has_terrain(game, site):
            cost += max(0.0, distance(game, agent, origin, site) - agent.plan.sites[origin].move_cost)
    return min(cost, stages[agent.stage].reexploring_cost)


@rare
def position_value(game: GameState, agent: AgentState) -> float:
    """Return a score for the whole game state, in cards, by which the outcomes of trial games are compared.

    The score adds up the deck, the items, the hands and the food still to be found, less the land to be explored again.
    A lost game scores 0, a won game scores a large bonus, and every revival used is subtracted from the score.
    """
    weights, agent.row = agent.plan.weights, agent.plan.stages[agent.stage].forecasts
    life = weights.death_dread + agent.life_worth * game.entered_count
    value = -life * game.revivals
    if game.outcome != Outcome.PLAYING:
        return value + 2 * life * (game.outcome == Outcome.WON)
    update_inventory(game, agent)
    value += weights.death_dread + game.deck.count * agent.life_worth - hunger_cost(agent, float(game.deck.count))
    value += slots_value(agent, agent.inventory.food_slots) - _reexploring_cost(game, agent)
    for seat in range(game.seats):
        player = game.players[seat]
        for index in range(player.count):
            value += held_value(game, agent, player.hand[index])
        for die in range(limits.ITEMS):
            if player.dice >> die & game.present >> seat & 1:
                value -= durability_gain(game, agent, agent.row, seat, die, -player.items[die].durability)
    for index in range(game.satchel_count):
        card = game.satchel[index]
        value += held_value(game, agent, card) if game.tables.cards[card].kind != Kind.QUEST else 0.0
    for index in range(agent.stage, agent.plan.stage_count):
        ahead = agent.plan.stages[index]
        gone = game.places[ahead.site].visited and not game.places[ahead.site].events
        value -= agent.plan.actions[ahead.prize].food * agent.life_worth * gone
    for index in range(agent.candidate_count):
        value += _food_left(game, agent, agent.candidates[index].action) / 2
    return value

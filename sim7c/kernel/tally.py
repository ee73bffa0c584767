"""Counts by stage: the state in which a party arrives at each goal of its route, and how those games end."""

from sim7c import limits
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.state import GameState, Outcome


@kernel
def _is_food(game: GameState, card: int) -> bool:
    """Whether a card has an eat action."""
    printed, edible = game.tables.cards[card], False
    for action in range(printed.first_action, printed.end_action):
        edible |= game.tables.actions[action].eats
    return edible


@kernel
def _food_held(game: GameState) -> int:
    """Return the number of food cards in the items of the characters in play."""
    food = 0
    for seat in range(game.seats):
        player = game.players[seat]
        for die in range(limits.ITEMS if game.present >> seat & 1 else 0):
            for index in range(player.items[die].count if player.dice >> die & 1 else 0):
                food += _is_food(game, player.items[die].cards[index])
    return food


@kernel
def _stage_of(game: GameState, action: int) -> int:
    """Return the stage that an action is now. One that the routes list several times moves on with each success."""
    earlier = game.wins[action]
    for stage in range(1, game.tables.goal_count + 1):
        if game.tables.goals[stage] == action:
            if not earlier:
                return stage
            earlier -= 1
    return 0


@rare
def count_arrival(game: GameState, action: int) -> None:
    """Count the party's first try of a goal."""
    stage = _stage_of(game, action)
    if game.arrived[stage]:
        return
    counts, spent = game.tally.stages[stage], game.cards_drawn + game.cards_discarded
    counts.arrived += 1
    counts.actions += game.actions
    counts.deck += game.deck.count
    counts.food += _food_held(game)
    counts.spent += spent - game.spent_before_stage
    game.arrived[stage] = True
    game.stage = stage
    game.spent_before_stage = spent


@kernel
def count_ending(game: GameState) -> None:
    """Count a win for every goal that the party arrived at, or a loss for the last one."""
    if game.outcome == Outcome.WON:
        for stage in range(1, game.tables.goal_count + 1):
            game.tally.stages[stage].won += game.arrived[stage]
    elif Outcome.LOST_DRAW <= game.outcome <= Outcome.LOST_DOOM:
        there = game.stage != 0 and game.act.action == game.tables.goals[game.stage]
        game.tally.stages[game.stage].lost_there += there
        game.tally.stages[game.stage].lost_after += not there

"""Collects statistics for each stage of a game: the party's state on reaching each goal, and how the game ended.

A goal is one of the actions that the party takes to lift a curse. Goals are numbered from 1 as stages, and the
party reaches one when it first attempts that action.
"""

from sim7c import limits
from sim7c.compiler.jit import kernel, rare
from sim7c.kernel.state import GameState, Outcome


@kernel
def _food_held(game: GameState) -> int:
    """Return the number of food cards in the items of the characters in play."""
    food = 0
    for seat in range(game.seats):
        player = game.players[seat]
        for die in range(limits.ITEMS if game.present >> seat & 1 else 0):
            for index in range(player.items[die].count if player.dice >> die & 1 else 0):
                food += game.tables.cards[player.items[die].cards[index]].edible
    return food


@kernel
def _stage_of(game: GameState, action: int) -> int:
    """Return the number (from 1) of the goal that an attempt at this action counts toward, or 0 if there is none.

    A goal is an action needed to lift a curse. If the list of goals has the same action several times, each success
    moves on to its next occurrence.
    """
    successes_to_skip = game.wins[action]
    for stage in range(1, game.tables.goal_count + 1):
        if game.tables.goals[stage] == action:
            if not successes_to_skip:
                return stage
            successes_to_skip -= 1
    return 0


@rare
def count_arrival(game: GameState, action: int) -> None:
    """Record the party's state in the statistics, on its first attempt at a goal (an action needed to lift a curse)."""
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
    """Add a finished game to the statistics of the goals, which are the actions needed to lift the curses.

    A win is counted at every goal that the party reached. A loss is counted at the last goal that it reached.
    """
    if game.outcome == Outcome.WON:
        for stage in range(1, game.tables.goal_count + 1):
            game.tally.stages[stage].won += game.arrived[stage]
    elif Outcome.LOST_DRAW <= game.outcome <= Outcome.LOST_DOOM:
        lost_in_goal_action = game.stage != 0 and game.act.action == game.tables.goals[game.stage]
        game.tally.stages[game.stage].lost_there += lost_in_goal_action
        game.tally.stages[game.stage].lost_after += not lost_in_goal_action

"""Handicapping a party by advancing a clock at the start of the game, and recording statistics of the clocks.

A clock is a counter that rises during the game and harms the party at a deadline. A tick is one unit of it. A head
start of N ticks plays as if all the deadlines of that clock came N ticks sooner.
"""

from sim7c import limits
from sim7c.compiler.jit import kernel
from sim7c.kernel.state import GameState, Outcome


@kernel
def give_head_start(game: GameState, index: int, ticks: int) -> None:
    """Handicap a game that has just been set up, by moving deadline counter `index` by `ticks` toward its limit.

    A negative number gives the party more time.
    """
    clock = game.tables.clocks[index]
    game.counters[clock.counter] += clock.direction * ticks
    game.strained_counter, game.counter_floor = clock.counter, ticks if clock.direction > 0 else 0


@kernel
def lowest_count(game: GameState, counter: int) -> int:
    """Return the value below which spending cannot lower a counter.

    That is 0, unless the game was made easier or harder by changing the value at which the counter starts.
    """
    return game.counter_floor if counter == game.strained_counter else 0


@kernel
def count_clock_values(game: GameState) -> None:
    """Add the current value of each deadline counter to the statistics, just before an action begins."""
    for index in range(game.tables.clock_count):
        value = game.counters[game.tables.clocks[index].counter]
        game.tally.clock_values[game.actions * limits.CLOCKS + index] += value


@kernel
def count_clock_endings(game: GameState) -> None:
    """Add a finished game to the statistics of each deadline counter (clock)."""
    is_doomed = game.outcome == Outcome.LOST_DOOM or game.outcome == Outcome.LOST_PARTY
    for index in range(game.tables.clock_count):
        clock, counts = game.tables.clocks[index], game.tally.clocks[index]
        value = game.counters[clock.counter]
        counts.losses += is_doomed and clock.fatal and clock.direction * (value - clock.limit) >= 0
        counts.in_wins += value if game.outcome == Outcome.WON else 0

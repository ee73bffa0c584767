"""The event log, and the end of a game. Every change of a card's place passes through `set_zone`."""

from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, rare
from sim7c.kernel.state import LOG_SLOTS, GameState, GameStep, Log, Outcome
from sim7c.tables.records import Codes


class LogEvent(Codes):
    """The kinds of event. Each comment names the numbers that the event carries."""

    CARD = 0  # card, zone, holder, die
    SEAT = 1  # seat, character (0: eliminated), present, traitor
    BEGIN = 2  # seat, card, action, target
    PARTY = 3  # seats
    USE = 4  # seat, card, modifier (0: the whole item), die
    DRAW = 5  # cards, need, traded
    RESULT = 6  # successes, need, succeeded
    EFFECT = 7  # verb, amount, subject, seat
    DURABILITY = 8  # seat, die, durability
    MOVE = 9  # seat, site
    FOG = 10  # site, area (0: gone)
    FIRE = 11  # seat, site
    COUNTER = 12  # counter, value
    REVIVAL = 13  # how many so far
    SAVE = 14
    TRADE = 15  # seat, die, receiver, swapped
    SECRET = 16  # seat, card, action
    SECTION = 17  # section
    CLEARED = 18  # site
    READY = 19  # actions so far: nothing is under way, and an action is to be chosen
    CHOICE = 20  # step, chooser, legal, how many were
    END = 21  # outcome
    BANNER = 22  # seat, card, value
    OPTION = 23  # seat, option, its place among those offered (0: declined)
    TRIGGER = 24  # seat, card, modifier
    REDRAW = 25  # cards, whether those revealed so far are discarded
    STRAIN = 26  # cards due, whether they are recovered


@rare
def _write(log: Log, event: int, first: int, second: int, third: int, fourth: int) -> None:
    """Count an event, and store it if it falls within the log's window."""
    index = log.count - log.first
    log.count += 1
    if 0 <= index < LOG_SLOTS:
        log.entries[5 * index] = event
        log.entries[5 * index + 1] = first
        log.entries[5 * index + 2] = second
        log.entries[5 * index + 3] = third
        log.entries[5 * index + 4] = fourth


@inlined
def log_event(game: GameState, event: int, first: int, second: int, third: int, fourth: int) -> None:
    """Log an event, if this game is being logged."""
    if unlikely(game.logging):
        _write(game.log, event, first, second, third, fourth)


@inlined
def set_zone(game: GameState, card: int, zone: int) -> None:
    """Record that a card is now in a zone that has no holder."""
    game.zone[card] = zone
    log_event(game, LogEvent.CARD, card, zone, 0, 0)


@inlined
def set_zone_and_holder(game: GameState, card: int, zone: int, holder: int, die: int) -> None:
    """Record that a card is now with a seat or at a site. `die` is for the log."""
    game.zone[card] = zone
    game.holder[card] = holder
    log_event(game, LogEvent.CARD, card, zone, holder, die)


@rare
def finish(game: GameState, outcome: int) -> None:
    """End the game. The first ending stands."""
    game.step = GameStep.OVER
    if game.outcome == Outcome.PLAYING:
        game.outcome = outcome
        log_event(game, LogEvent.END, outcome, 0, 0, 0)

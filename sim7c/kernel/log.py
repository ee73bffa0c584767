"""The log of a game's events, and the functions that record a card's move or the end of the game.

A card's zone is the kind of place where it is, such as the deck or a hand. Moves between zones go through `set_zone` or
`set_zone_and_holder`, so that the log shows them.
"""

from sim7c.compiler.intrinsics import unlikely
from sim7c.compiler.jit import inlined, rare
from sim7c.kernel.state import LOG_SLOTS, GameState, GameStep, Log, Outcome
from sim7c.tables.records import Codes


class LogEvent(Codes):
    """The kinds of event in a game's log. Each member's comment lists, in order, the numbers stored with the event."""

    CARD = 0  # a card moved; logs the card, its new zone, the player or site that holds it, and its item's index
    SEAT = 1  # a player joined or left: seat, character (0 if eliminated), is present, is a traitor
    BEGIN = 2  # an action began: seat, card, action, target
    # The characters who take part in the action were chosen. Logs a bit mask with one bit for each of those players.
    PARTY = 3
    # An item or effect was used. Logs the player, the card, the effect's index (0 for a whole item) and the item's
    # index.
    USE = 4
    # Cards were drawn for an action. Logs their number, the successes needed, and how many cards fewer the group drew
    # in exchange for needing more successes.
    DRAW = 5
    RESULT = 6  # the draw was scored: successes shown, successes needed, whether the action succeeded
    EFFECT = 7  # a card effect ran; logs its opcode, its two operands (amount and subject) and the player
    DURABILITY = 8  # an item's durability changed; logs the player, the item's index and the new durability
    MOVE = 9  # a character moved: seat, destination site
    FOG = 10  # fog was laid or removed: site, area of the fog (0 if removed)
    FIRE = 11  # a character's fire figure moved: seat, site (0 if it left the board)
    COUNTER = 12  # a scenario's counter changed: counter index, new value
    REVIVAL = 13  # the party was revived instead of losing: number of revivals so far
    SAVE = 14  # the party saved the game
    # An item was traded. Logs the giving player, the item's index, the receiving player, and whether it was a swap.
    TRADE = 15
    SECRET = 16  # a hidden number was spotted on a card: seat, card, action
    SECTION = 17  # the barge moved on a canal: the section that it is now in
    CLEARED = 18  # an obstacle was removed: its site
    READY = 19  # the players are about to choose an action: number of actions taken so far
    # A decision was made. Logs the kind of decision, the deciding player, whether the choice was legal, and the number
    # of legal choices.
    CHOICE = 20
    END = 21  # the game ended: its Outcome code
    # The party used a held card to raise the number of the card that it takes. Logs the player, the held card and the
    # amount added.
    BANNER = 22
    # The players answered an effect that offers options (`may` or `either`). Logs the player, the chosen option's index
    # in the tables, and its position among the effect's options (0 if they declined).
    OPTION = 23
    TRIGGER = 24  # an action triggered a lasting effect: seat, card, effect index
    REDRAW = 25  # an effect drew more cards: card count, whether the cards drawn before were discarded
    # The difficulty handicap `rules.strain` discarded or recovered cards. Logs the number of cards, and then 1 if they
    # were recovered or 0 if they were discarded.
    STRAIN = 26


@rare
def _write(log: Log, event: int, first: int, second: int, third: int, fourth: int) -> None:
    """Count a game event, and store its code and its four values if it falls in the part of the game being logged.

    The log stores at most `LOG_SLOTS` consecutive events, starting with event number `log.first`.
    """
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
    """Record and log that a card has moved to a zone, such as the deck, that belongs to no character or site."""
    game.zone[card] = zone
    log_event(game, LogEvent.CARD, card, zone, 0, 0)


@inlined
def set_zone_and_holder(game: GameState, card: int, zone: int, holder: int, die: int) -> None:
    """Record and log that a card has moved to a character or to a map site.

    `holder` is the character's seat or the site. `die` says which item the card is in, and is only logged.
    """
    game.zone[card] = zone
    game.holder[card] = holder
    log_event(game, LogEvent.CARD, card, zone, holder, die)


@rare
def finish(game: GameState, outcome: int) -> None:
    """End the game with the given outcome. If the game has already ended, its earlier outcome is kept."""
    game.step = GameStep.OVER
    if game.outcome == Outcome.PLAYING:
        game.outcome = outcome
        log_event(game, LogEvent.END, outcome, 0, 0, 0)

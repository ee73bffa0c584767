"""The enumerations stored in the records of layout.py, such as the kinds of card and the effect opcodes."""

from sim7c.tables.records import Codes


class Kind(Codes):
    """The kinds of card. Skill and Curse cards come first, so `kind <= CURSE` tests for an Action Deck card.

    See rule C6 in docs/rules.md.
    """

    NONE = 0
    SKILL = 1  # a Skill card, including the Advanced Skills
    CURSE = 2
    CHARACTER = 3
    TERRAIN = 4
    OBSTACLE = 5
    PERMANENT = 6
    TEMPORARY = 7
    ITEM = 8
    QUEST = 9
    EXPERIENCE = 10
    BONUS = 11
    STATE = 12
    COMPANION = 13
    WEATHER = 14
    AREA = 15  # a virtual card that carries the lasting effects of a map area


class Verb(Codes):
    """The opcodes of compiled card effects.

    The first members are for control flow. The members from COUNT to MURDER are the effects that content authors write
    (see content/language/verbs.py), and the remaining ones are generated internally. Each instruction has an opcode and
    two operands, which are called `amount` and `subject`.
    """

    END = 0
    IF = 1
    JUMP = 2
    EVERYONE = 3
    # Run the effect instruction at index `amount`, multiplied by a quantity such as a counter. The condition at index
    # `subject` measures that quantity.
    PER = 4
    MAY = 5  # let the players choose whether to run the effects in `Tables.options[amount]`
    EITHER = 6  # let the players choose one of `subject` options, starting at `Tables.options[amount]`
    COUNT = 7
    LIFT = 8
    DOOM = 9
    RECOVER = 10
    DISCARD = 11
    RESTORE = 12
    FETCH = 13
    TAKE = 14
    BANNER = 15
    BANNER_EACH = 16
    REVEAL = 17
    DISCARD_THIS = 18
    BANISH_THIS = 19
    RETURN_THIS = 20
    BANISH = 21
    RETURN = 22
    GIVE_UP = 23
    GIVE_UP_KEYWORD = 24
    DISCARD_FROM_HAND = 25
    GILD = 26
    REPLACE = 27
    REPLACE_TERRAIN = 28
    CRAFT = 29
    LIGHT_FIRE = 30
    WEAR = 31
    REPAIR = 32
    LEARN = 33
    MOVE = 34
    CROSS = 35
    GO = 36
    LAND = 37
    ELIMINATE = 38
    MURDER = 39
    EXPLORE = 40
    RUN = 41  # run the list of effects that starts at instruction `amount`
    SETTLE = 42  # put a newly drawn card where cards of its kind go
    SUFFER = 43  # put a State card into a character's hand, after its forced discards are done
    DISMISS = 44  # remove a finished temporary event from play
    ATTACH = 45  # take a card with the number `amount`, and attach it to the terrain at site `subject`
    OPEN = 46  # lay the terrain or obstacle card that belongs at the map site `subject`
    ARRIVE = 47  # move the characters involved to site `subject`, or to the terrain with the number `amount`
    REPEAT = 48  # run the instruction at index `subject` another `amount` times
    TRIGGER = 49  # run the triggered lasting effect `amount`, if its card is still in the zone `subject`


class Test(Codes):
    """The quantities that a condition on a card can test, such as a counter or the size of the deck."""

    COUNTER = 0
    SUCCESSES = 1
    PLAYERS = 2
    INVOLVED = 3
    DECK = 4
    EXPERIENCE = 5
    HOLDING_NUMBER = 6
    HOLDING_KEYWORD = 7
    NEAR = 8
    CONSTANT = 9
    CHARACTER = 10
    AREA = 11
    # The difference between two quantities, which are measured by the conditions at the indices `subject` and `subject
    # + 1`.
    DIFFERENCE = 12
    # A condition built with `and` and `or`. Its parts are consecutive conditions: the field `subject` is the index of
    # the first, and the field `high` is their number.
    ANY = 13


class Ongoing(Codes):
    """What a lasting effect does apart from changing draws: forbid actions, supply resources or trigger effects."""

    NOTHING = 0
    FORBIDS = 1
    SUPPLIES = 2
    TRIGGERS = 3


class TargetKind(Codes):
    """The kinds of target that the players must choose for an action before they draw its cards."""

    NOTHING = 0
    CHAIN = 1  # a terrain connected to the character's own by an unbroken chain of terrains (rule B2)
    FOG = 2
    FLIGHT = 3  # a terrain in a straight line in the direction of the flight (rule V1)
    CHARACTER = 4


class CanalSection(Codes):
    """Which half of a canal terrain the barge is in, or must be in for an action (rule V2)."""

    ANY = 0
    UPSTREAM = 1
    DOWNSTREAM = 2


class Secret(Codes):
    """Whether an action is a hidden number or a riddle, which a first-time party may overlook (rule C8)."""

    NONE = 0
    HIDDEN = 1
    RIDDLE = 2


class ScheduleEvent(Codes):
    """What a player does at a scheduled point in the game: leave, return or join (rules E3, E4)."""

    LEAVE = 0
    RETURN = 1
    JOIN = 2


class PlacementKind(Codes):
    """The kinds of instruction that set up a game from a saved position.

    The members listed before SEAT each put a card somewhere.
    """

    LAY = 0  # lay a terrain or obstacle at the map site `subject`
    # Attach a permanent event card to the map site `subject`, as if the action with index `amount` had brought it. A
    # Weather card is put into play instead.
    ATTACH = 1
    MEET = 2  # put a temporary event into play
    HAND = 3
    ITEM = 4  # add the card to the player's item number `subject`
    SATCHEL = 5
    PAST = 6
    BANISH = 7
    PILE = 8
    DECK = 9
    # Reserve the card for the deck, so that it is not among the random cards dealt to hands or to the discard pile.
    RESERVE = 10
    SEAT = 11  # add a player whose character stands at the map site `subject`
    EMPTY_SEAT = 12
    AWAY = 13
    RETIRE = 14  # mark the character `subject` as already eliminated
    FATE = 15
    CLEAR = 16
    OPENING = 17
    FIRE = 18
    SECTION = 19
    PRINTED_EVENT = 20  # attach an event card with the number `amount` to the site `subject`, if one is left
    # Make the card, such as an event, the next thing that must be dealt with by the players in the bit mask `amount`.
    QUEUE = 21
    DURABILITY = 22
    WINS = 23
    COUNTER = 24
    LIFTED = 25
    REVIVALS = 26
    # Restore the game's timers: `subject` scheduled events (players joining or leaving) have already happened, and the
    # party last saved the game at action number `amount`.
    CLOCK = 27


class Pick(Codes):
    """How a set-up instruction chooses its cards: one named card, or `amount` random cards of the deck."""

    NAMED = 0
    FACE = 1  # random cards that show the same symbols as the named card
    SKILL = 2
    CURSE = 3
    ANY = 4

"""The enumerations that the fields of layout.py hold: kinds of card, opcodes, tests and the like."""

from sim7c.tables.records import Codes


class Kind(Codes):
    """C6: the kinds of card. Skill and Curse cards come first, so `kind <= CURSE` asks for an Action card."""

    NONE = 0
    SKILL = 1  # Advanced Skills too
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
    AREA = 15  # no physical card: it bears the lasting effects of an area


class Verb(Codes):
    """An opcode. The table of effects describes COUNT to MURDER, and those from RUN on are internal."""

    END = 0
    IF = 1
    JUMP = 2
    EVERYONE = 3
    PER = 4  # run the op `amount` for each unit that the condition `subject` measures
    MAY = 5  # the option `amount`, or nothing
    EITHER = 6  # one of the `subject` options from `amount` on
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
    RUN = 41  # the effects from op `amount` on
    SETTLE = 42  # put a card just taken where its kind belongs
    SUFFER = 43  # a State enters the hand, its discards done
    DISMISS = 44  # a temporary event is over
    ATTACH = 45  # take number `amount` for the site `subject`
    OPEN = 46  # lay what belongs at the site `subject`
    ARRIVE = 47  # those involved go to the site `subject`, or to the terrain numbered `amount`
    REPEAT = 48  # run the op `subject` `amount` more times
    TRIGGER = 49  # run the lasting effect `amount`, if its card is still in the zone `subject`


class Test(Codes):
    """What a condition measures."""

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
    DIFFERENCE = 12  # the measure of the condition `subject`, less that of the next
    ANY = 13  # the conditions from `subject` on, `high` of them; see `ConditionRecord.needs_next`


class Ongoing(Codes):
    """What a lasting effect does that changes no draw."""

    NOTHING = 0
    FORBIDS = 1
    SUPPLIES = 2
    TRIGGERS = 3


class TargetKind(Codes):
    """What an action is aimed at before it is paid for."""

    NOTHING = 0
    CHAIN = 1  # a terrain joined to this one (B2)
    FOG = 2
    FLIGHT = 3  # a terrain in the action's direction (V1)
    CHARACTER = 4


class Section(Codes):
    """V2: the section of a canal terrain where the barge is."""

    ANY = 0
    UPSTREAM = 1
    DOWNSTREAM = 2


class Secret(Codes):
    """C8: how an action is hidden from a party that plays for the first time."""

    NONE = 0
    HIDDEN = 1
    RIDDLE = 2


class ScheduleEvent(Codes):
    """E3, E4: what an entry of the schedule does."""

    LEAVE = 0
    RETURN = 1
    JOIN = 2


class PlacementKind(Codes):
    """A step in setting up a position. Those before SEAT place a card."""

    LAY = 0  # at the site `subject`
    ATTACH = 1  # likewise, by the action `amount`; or as the Weather
    MEET = 2  # a temporary event
    HAND = 3
    ITEM = 4  # on the die `subject`
    SATCHEL = 5
    PAST = 6
    BANISH = 7
    PILE = 8
    DECK = 9
    RESERVE = 10  # for the deck, out of the reach of random picks
    SEAT = 11  # at the site `subject`
    EMPTY_SEAT = 12
    AWAY = 13
    RETIRE = 14  # the character `subject` has played
    FATE = 15
    CLEAR = 16
    OPENING = 17
    FIRE = 18
    SECTION = 19
    PRINTED_EVENT = 20  # a card of the number `amount`, if one is left
    QUEUE = 21  # for the seats `amount`
    DURABILITY = 22
    WINS = 23
    COUNTER = 24
    LIFTED = 25
    REVIVALS = 26
    CLOCK = 27  # `subject` appointments are kept, and the last save was at action `amount`


class Pick(Codes):
    """Which card is placed: the one named, or `amount` random ones of the deck."""

    NAMED = 0
    FACE = 1  # with the face of the one named
    SKILL = 2
    CURSE = 3
    ANY = 4

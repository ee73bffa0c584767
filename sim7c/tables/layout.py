"""What the kernel reads: a scenario at one player count and mode, as numbers.

Entry 0 of every row stands for "none", so `if card:` asks whether there is a card. Sets of action types, resources,
keywords, seats and curses are bits of one word.
"""

from dataclasses import field
from typing import Annotated

from sim7c import limits
from sim7c.tables.records import I8, I16, I32, I64, U8, Constant

CARD_SLOTS = 1 + limits.ACTION_CARDS + limits.CHARACTERS + limits.CARDS + limits.AREAS
NUMBER_SLOTS = 2 + limits.AREAS + limits.CARDS
STACK_SLOTS = NUMBER_SLOTS
SITE_SLOTS = 1 + limits.CARDS
ACTION_SLOTS = 1 + limits.ACTIONS
OP_SLOTS = 1 + 3 * limits.EFFECTS  # a phrase may need a jump and an end as well
BANNER_SLOTS = 8192
OPTION_SLOTS = 4096
PLACEMENT_SLOTS = 8192
PROTECTS = 1 << limits.ACTION_TYPES  # in place of action types: it prevents a State, or skips its discards
FIRE = 1  # the bit of the fire resource
CURSE_IS_STAR, CURSE_IS_KEPT = 1, 2  # the bits of `curse_rules`
OWN_AREA = 255  # in place of an area: that of the terrain where the card lies
DRAW_AGAIN = 255  # in place of a number of further cards: as many as were drawn, which are discarded

# A face is six counts of ten bits in one word, so the faces of a draw are summed with one addition a card.
FACE_BITS = 10
FACE_MASK = (1 << FACE_BITS) - 1
STARS, LEFTS, RIGHTS, BOTHS, SEVENS, CURSES = range(0, 6 * FACE_BITS, FACE_BITS)


class PlacementRecord(Constant):
    """One step in setting up a position."""

    amount: I32 = 0
    card: I16 = 0
    subject: I16 = 0
    verb: U8 = 0
    pick: U8 = 0
    seat: U8 = 0


class CardRecord(Constant):
    """One physical card. Copies share a design, and so its actions and effects."""

    face: I64 = 0
    keywords: I64 = 0
    resources: I64 = 0
    affects: I64 = 0  # action types that its lasting effects bear on
    on_reveal: I32 = 0  # an op
    design: I16 = 0
    number: I16 = 0
    stack: I16 = 0  # where it returns to
    first_action: I16 = 0
    end_action: I16 = 0
    first_modifier: I16 = 0
    end_modifier: I16 = 0
    companion: I16 = 0  # a number
    kind: U8 = 0
    owner: U8 = 0  # a character
    durability: U8 = 0
    area: U8 = 0
    price: U8 = 0
    item_size: U8 = 0
    skill_hand: I8 = 0
    active_when_held: bool = False  # it has lasting effects, and need not be an item for them
    hinders: bool = False  # one of its lasting effects makes actions harder
    unusual: bool = False  # one of them needs more than listing; see kernel/lasting.py
    keeps_durability: bool = False  # using it costs none
    lays: bool = False  # it has events
    mandatory: bool = False  # one of its actions is
    banish: bool = False
    hunting_ground: bool = False
    spared: bool = False  # discarded where it would be banished
    predator: bool = False
    discards: bool = False


class ModifierRecord(Constant):
    """A lasting effect."""

    early_types: I64 = 0  # the action types that it bears on before the draw
    late_types: I64 = 0  # or after it; or PROTECTS
    paid_with: I64 = 0  # a keyword; 0 with a price means the card itself
    concerns: I64 = 0  # the action types or resources that `ongoing` is about
    cuts: I64 = 0  # bit n is set if some of its reductions add up to n
    effects: I32 = 0  # the op that a trigger runs
    condition: I16 = 0
    prevents: I16 = 0  # a number
    cut: U8 = 0  # cards fewer
    more: U8 = 0
    successes: I8 = 0
    seven_worth: I8 = 0
    sevens: I8 = 0
    mastery: I8 = 0
    recovered: I8 = 0
    price: U8 = 0
    shields: bool = False
    hinders: bool = False
    unusual: bool = False  # it has several reductions, or `curse_rules`
    curse_rules: U8 = 0
    redraw: U8 = 0  # further cards, or DRAW_AGAIN
    area: U8 = 0  # the only one where it holds, or OWN_AREA
    ongoing: U8 = 0
    ignores: U8 = 0  # for a trigger, bit 0 is set if failures do not set it off, and bit 1 if successes do not


class ActionRecord(Constant):
    """An action of a card, of fog, or the traitor's."""

    key: I64 = 0  # for its luck
    type_bit: I64 = 0
    discounted: I64 = 0  # resources that lower its cost
    success: I32 = 0  # an op
    failure: I32 = 0
    first_condition: I32 = 0
    end_condition: I32 = 0
    goals: I16 = 0  # how often the routes list it
    cost: U8 = 0
    need: U8 = 0
    target_kind: U8 = 0
    direction: U8 = 0
    section: U8 = 0
    secret: U8 = 0
    locked: bool = False
    everyone: bool = False
    alone: bool = False
    mandatory: bool = False
    once: bool = False
    guarded: bool = False  # something other than the area can keep it from being taken
    reads_successes: bool = False  # its effects look at the number of successes
    eats: bool = False  # I4: its card leaves its item
    crafts: bool = False  # offered from the hand, and not by the item
    discounts: Annotated[list[U8], 4] = field(default_factory=list)  # in the order of the bits of `discounted`


class OpRecord(Constant):
    """One instruction. For IF, JUMP and EVERYONE, `amount` is where to go on."""

    verb: U8 = 0
    amount: I32 = 0
    subject: I32 = 0  # a condition, counter, curse, number, keyword or banner
    then: I32 = 0  # the op that follows, past any JUMP; 0 at an END
    otherwise: I32 = 0  # likewise for `amount`


class ConditionRecord(Constant):
    """Holds when a measure lies in low..high, or, if negated, outside."""

    test: U8 = 0
    negated: bool = False
    unforeseen: bool = False  # it reads the successes, or how many are involved
    needs_next: bool = False  # among the parts of an ANY, it counts only if the next holds too
    subject: I16 = 0
    low: I32 = 0
    high: I32 = 0


class BannerRecord(Constant):
    """C3: with this card, that number may be taken. A banner's entries end with an empty one.

    Where values add up, the cards come first, each with its value. The numbers follow, each with the total it takes.
    """

    card: I16 = 0
    number: I16 = 0
    value: I16 = 0


class StackRecord(Constant):
    """Cards that are drawn from at random: one colour of one number, an Exploration deck, or the Advanced Skills."""

    key: I64 = 0  # for its luck
    first: I16 = 0
    size: I16 = 0
    mixed: bool = False  # its cards are not all alike


class NumberRecord(Constant):
    """A card number. An Exploration deck is a number of its own."""

    green: I16 = 0  # a stack; for a white number, the white one
    gold: I16 = 0
    first_card: I16 = 0
    end_card: I16 = 0
    site: I16 = 0
    ground: I16 = 0  # for a white number, the green one with its digits


class SiteRecord(Constant):
    """A place on the map, where a terrain or obstacle lies once it is uncovered."""

    key: I64 = 0  # for an agent's luck
    arrows: Annotated[list[I16], limits.ARROWS] = field(default_factory=list)  # sites: north, east, south, west
    joins: Annotated[list[I16], limits.ARROWS] = field(default_factory=list)  # those that can be walked both ways
    number: I16 = 0
    downstream: I16 = 0  # a site
    wind: bool = False
    obstacle: bool = False


class AreaRecord(Constant):
    """A part of the map: the action on its fog, its Exploration deck, and what holds on its terrains."""

    forbids: I64 = 0
    number: I16 = 0
    explore: I16 = 0  # an action
    card: I16 = 0  # the bearer of its lasting effects


class CharacterRecord(Constant):
    """A Character card and its own Skill cards."""

    card: I16 = 0
    first_skill: I16 = 0
    end_skill: I16 = 0


class LimitsRecord(Constant):
    """S2: what one character may hold."""

    items: U8 = 0
    item_size: U8 = 0
    skill_hand: U8 = 0
    bonus_hand: U8 = 0


class ScheduleRecord(Constant):
    """An entry of the schedule."""

    after: I32 = 0
    event: U8 = 0
    seat: U8 = 0


class RulesRecord(Constant):
    """The settings and the modes."""

    players: U8
    single_halves: bool
    saving: bool
    forgetting: bool
    new_characters: bool
    has_table_events: bool  # there are Fate cards, a schedule or a table size to see to between actions
    fates: U8
    traitors: U8
    auto_success: U8
    trade_cost: U8
    paranoid: I16  # a number; 0 without paranoia
    murder: I16  # an action
    table_size: I16
    start_discards: I32
    recovery_penalty: I32
    save_interval: I32
    revivals: I32
    action_cap: I32
    strain: I32
    limits: Annotated[list[LimitsRecord], 1 + limits.PLAYERS]  # by the number at the table


class Tables(Constant):
    """All the tables of one scenario, at one player count and mode."""

    rules: RulesRecord
    start: I16  # a site
    setup: I32  # an op
    all_curses: I32
    advanced: I16  # a stack
    common_cards: I16  # cards 1 to this are in every Action Deck
    deck_slots: I16  # a power of two that the starting deck fits into
    card_count: I16
    stack_count: I16
    site_count: I16
    action_count: I16
    counter_count: I16
    goal_count: I16
    character_count: U8
    schedule_count: U8
    area_count: U8
    spares_items: bool  # some card keeps its durability when used
    seated: Annotated[list[U8], limits.PLAYERS]  # the character of each seat; 0 is dealt at random
    characters: Annotated[list[CharacterRecord], 1 + limits.CHARACTERS]
    schedule: Annotated[list[ScheduleRecord], limits.SCHEDULE]
    areas: Annotated[list[AreaRecord], 2 + limits.AREAS]
    cards: Annotated[list[CardRecord], CARD_SLOTS]
    card_keys: Annotated[list[I64], CARD_SLOTS]  # for their luck
    goals: Annotated[list[I16], 1 + limits.GOALS]  # the actions of the routes, one curse after another
    events: Annotated[list[I16], CARD_SLOTS * limits.EVENTS_ON_TERRAIN]  # numbers laid with each card
    actions: Annotated[list[ActionRecord], ACTION_SLOTS]
    modifiers: Annotated[list[ModifierRecord], 1 + limits.MODIFIERS]
    numbers: Annotated[list[NumberRecord], NUMBER_SLOTS]
    stacks: Annotated[list[StackRecord], STACK_SLOTS]
    sites: Annotated[list[SiteRecord], SITE_SLOTS]
    ops: Annotated[list[OpRecord], OP_SLOTS]
    conditions: Annotated[list[ConditionRecord], 1 + limits.EFFECTS]
    banners: Annotated[list[BannerRecord], BANNER_SLOTS]
    options: Annotated[list[I32], OPTION_SLOTS]  # of `may` and `either`: the first op of each
    earlier_actions: I32 = 0  # those taken before the position
    placement_count: I16 = 0  # if there are any, a game starts from a position
    placements: Annotated[list[PlacementRecord], PLACEMENT_SLOTS] = field(default_factory=list)

"""The layout of the tables: the read-only, numeric form of a scenario that the rules kernel plays from.

Tables are built for one player count and one mode. Records refer to each other by their index in an array of `Tables`.
Index 0 means "none", so `if card:` asks whether there is a card. Sets of action types, resources, keywords, seats and
curses are bit masks. A pair of fields `first_x` and `end_x` is a range of indices that excludes its end.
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
OP_SLOTS = 1 + 3 * limits.EFFECTS  # each effect compiles to at most three instructions: itself, a jump and an end
BANNER_SLOTS = 8192
OPTION_SLOTS = 4096
PLACEMENT_SLOTS = 8192
# An extra bit in a mask of action types. It marks the effects that prevent a State card (such as Injured), or that skip
# the forced discards which come with one.
PROTECTS = 1 << limits.ACTION_TYPES
FIRE = 1  # the bit that stands for fire in a bit mask of resources
CURSE_IS_STAR, CURSE_IS_KEPT = 1, 2  # flags: a drawn Curse card counts as a success; it may be kept in hand
OWN_AREA = 255  # a special area index that means the area of the terrain where the effect's card lies
DRAW_AGAIN = 255  # a special number of extra cards that means "discard the drawn cards and draw as many again"

# A card's face (the symbols on it) is stored as six counts of ten bits each in one integer. One addition per card then
# adds up all the symbols of a draw.
FACE_BITS = 10
FACE_MASK = (1 << FACE_BITS) - 1
STARS, LEFTS, RIGHTS, BOTHS, SEVENS, CURSES = range(0, 6 * FACE_BITS, FACE_BITS)


class PlacementRecord(Constant):
    """One instruction for setting up a game from a saved position. `verb` is a `PlacementKind` code."""

    amount: I32 = 0
    card: I16 = 0
    subject: I16 = 0
    verb: U8 = 0
    pick: U8 = 0
    seat: U8 = 0


class CardRecord(Constant):
    """The fixed properties of one physical card. Copies of a card share a `design`, actions and effects."""

    face: I64 = 0
    keywords: I64 = 0
    resources: I64 = 0
    affects: I64 = 0  # a bit mask of the action types that the card's lasting effects apply to
    on_reveal: I32 = 0  # the index in `Tables.ops` of the effects that run when the card is taken, or 0
    design: I16 = 0
    number: I16 = 0
    stack: I16 = 0  # the index in `Tables.stacks` of the stack that the card is drawn from and returned to
    first_action: I16 = 0
    end_action: I16 = 0
    first_modifier: I16 = 0
    end_modifier: I16 = 0
    companion: I16 = 0  # the card number of the companion that comes with this card, or 0
    kind: U8 = 0
    owner: U8 = 0  # the character whose personal card this is, or 0 for a common card
    durability: U8 = 0
    area: U8 = 0
    price: U8 = 0
    item_size: U8 = 0
    skill_hand: I8 = 0
    # Whether the card has lasting effects that apply while it is merely held, without the player using it as an item.
    active_when_held: bool = False
    hinders: bool = False  # whether one of the card's lasting effects makes actions harder
    # Whether a lasting effect of the card needs extra work to activate, as one with a condition or an area limit does.
    unusual: bool = False
    keeps_durability: bool = False  # whether using the card as an item costs no durability
    lays: bool = False  # whether event cards are attached to this terrain when it is laid
    mandatory: bool = False  # whether the card has a mandatory action
    edible: bool = False  # whether the card has an action of the type `eat`
    banish: bool = False
    hunting_ground: bool = False
    never_banished: bool = False  # whether a house rule has the card discarded when it would be banished
    predator: bool = False
    discards: bool = False


class ModifierRecord(Constant):
    """The definition of a lasting effect: a bonus or rule that applies for as long as its card is in play."""

    early_types: I64 = 0  # a bit mask of the action types that the effect applies to before the draw
    # A bit mask of the action types that the effect applies to after the draw. An effect that guards against State
    # cards has the extra bit PROTECTS set.
    late_types: I64 = 0
    paid_with: I64 = 0  # the keyword bit of the cards to discard as the price; 0 to discard the effect's own card
    # A bit mask of the action types that the effect forbids or is triggered by. For an effect that supplies resources,
    # it is a bit mask of those resources instead.
    concerns: I64 = 0
    cuts: I64 = 0  # a bit mask in which bit n is set if some of the effect's cost reductions add up to n cards
    effects: I32 = 0  # the index in `Tables.ops` of the effects that run when this effect is triggered
    condition: I16 = 0
    prevents: I16 = 0  # the card number of the State card that the effect prevents, or 0
    cut: U8 = 0  # the number of cards by which the effect lowers an action's cost
    more: U8 = 0
    successes: I8 = 0
    seven_worth: I8 = 0
    sevens: I8 = 0
    mastery: I8 = 0
    recovered: I8 = 0
    price: U8 = 0
    shields: bool = False
    hinders: bool = False
    # Whether the effect needs the slower, general code: it has several cost reductions to choose from, or it changes
    # how Curse cards count.
    unusual: bool = False
    curse_rules: U8 = 0
    redraw: U8 = 0  # the number of extra cards that the effect draws, or DRAW_AGAIN to redo the draw
    area: U8 = 0  # the only map area where the effect applies; 0 for all; OWN_AREA for its card's area
    ongoing: U8 = 0
    ignores: U8 = 0  # for a triggered effect: 1 if failed actions do not trigger it, 2 if successful ones do not


class ActionRecord(Constant):
    """The definition of an action: one printed on a card, exploring an area's fog, or the traitor's murder."""

    key: I64 = 0  # a hash of the action's name, which seeds the random numbers for its draws
    type_bit: I64 = 0
    discounted: I64 = 0  # a bit mask of the resources that lower the action's cost
    success: I32 = 0  # the index in `Tables.ops` of the effects that run if the action succeeds
    failure: I32 = 0
    first_condition: I32 = 0
    end_condition: I32 = 0
    goals: I16 = 0  # how many times the action appears among the goals needed to lift the curses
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
    has_restrictions: bool = False  # whether the action has prerequisites, or sets `once`, `everyone` or `section`
    reads_successes: bool = False  # whether the action's effects depend on the number of successes drawn
    eats: bool = False  # whether this is an eat action, which uses up the food card (rule I4)
    crafts: bool = False  # whether the action crafts its card into an item, and so is taken from the hand
    # The cards saved by each resource in the bit mask `discounted`, from its lowest bit to its highest.
    discounts: Annotated[list[U8], 4] = field(default_factory=list)


class OpRecord(Constant):
    """One instruction of a compiled list of card effects.

    `verb` is the opcode. For IF, JUMP and EVERYONE, `amount` is the index of the instruction to jump to.
    """

    verb: U8 = 0
    amount: I32 = 0
    # What the instruction acts on. Depending on the opcode, this is the index of a condition, counter, card number or
    # keyword, or the bit that stands for a curse.
    subject: I32 = 0
    then: I32 = 0  # the index of the next instruction to run, with jumps already followed; 0 at the end of the list
    # The index of the instruction to run next if an IF condition is false, or after a block of effects has run for
    # every character (EVERYONE). It is 0 if the list of effects ends there.
    otherwise: I32 = 0


class ConditionRecord(Constant):
    """A condition that is true when a measured value lies between `low` and `high`, or outside them if negated."""

    test: U8 = 0
    negated: bool = False
    # Whether the condition tests something that is not known before the action begins: the number of successes, or of
    # characters taking part.
    unforeseen: bool = False
    needs_next: bool = False  # whether this part of a compound condition is joined to the next part by `and`
    subject: I16 = 0
    low: I32 = 0
    high: I32 = 0


class BannerRecord(Constant):
    """One entry in the list for a banner, a symbol that lets a held card's value be added to a card number.

    An entry says that holding `card`, whose banner has `value`, allows the party to take the card number `number`. If
    several values can be added up, the list first gives each card with its value, and then each reachable number with
    the total that it needs. An empty entry ends the list.

    See rule C3 in docs/rules.md.
    """

    card: I16 = 0
    number: I16 = 0
    value: I16 = 0


class StackRecord(Constant):
    """A stack of cards drawn from at random: one colour of a card number, an Exploration deck, or Advanced Skills."""

    key: I64 = 0  # a hash of the stack's name, which seeds the random numbers for draws from it
    first: I16 = 0
    size: I16 = 0
    has_distinct_cards: bool = False  # whether the stack has different cards, and not only copies of one card


class NumberRecord(Constant):
    """The cards that share one printed card number. Each area's Exploration deck is also stored as one such group."""

    green: I16 = 0  # the index of the stack of this number's green cards, or of its white cards if it is a white number
    gold: I16 = 0
    first_card: I16 = 0
    end_card: I16 = 0
    site: I16 = 0
    # A white card number is a place in the sky. For such a number, this is the index of the green number with the same
    # digits, whose terrain is where a flight lands.
    ground: I16 = 0


class SiteRecord(Constant):
    """A position on the map, where a terrain or obstacle card lies once it has been explored."""

    key: I64 = 0  # a hash of the site's card number, which seeds the agents' random decisions about the site
    # The adjacent sites to the north, east, south and west, with 0 where there is none.
    arrows: Annotated[list[I16], limits.ARROWS] = field(default_factory=list)
    # The adjacent sites that characters can walk to and back from, in the same order as `arrows`, with 0 for the other
    # directions.
    joins: Annotated[list[I16], limits.ARROWS] = field(default_factory=list)
    number: I16 = 0
    downstream: I16 = 0  # for a canal terrain, the site that the barge drifts to next; otherwise 0
    wind: bool = False
    obstacle: bool = False


class AreaRecord(Constant):
    """An area of the map, with its explore action, its Exploration deck and the rules that apply on its terrains."""

    forbids: I64 = 0
    number: I16 = 0
    explore: I16 = 0  # the index of the action that explores the area's fog
    card: I16 = 0  # the index of a virtual card that carries the area's lasting effects, or 0


class CharacterRecord(Constant):
    """A playable character: the index of its Character card, and the range of its personal Skill cards."""

    card: I16 = 0
    first_skill: I16 = 0
    end_skill: I16 = 0


class LimitsRecord(Constant):
    """The most items, cards per item, Skill cards and Bonus cards that one character may hold (rule S2)."""

    items: U8 = 0
    item_size: U8 = 0
    skill_hand: U8 = 0
    bonus_hand: U8 = 0


class ScheduleRecord(Constant):
    """A scheduled event: after `after` actions, the player in `seat` joins, leaves or returns."""

    after: I32 = 0
    event: U8 = 0
    seat: U8 = 0


class ClockRecord(Constant):
    """A counter that harms the party once it reaches a deadline, such as a tide that rises with every move."""

    # The counter's deadline: the first value that loses the game or, if none does, the first that harms the party.
    limit: I32 = 0
    length: I32 = 0  # how far the counter must move from the start of the game to reach `limit`
    step: I32 = 0  # the median amount by which one effect advances the counter
    counter: I16 = 0
    direction: I8 = 0  # 1 if the counter rises toward its limit, and -1 if it falls
    fatal: bool = False


class RulesRecord(Constant):
    """The rule settings of a game, combined with those of its game mode."""

    players: U8
    single_halves: bool
    saving: bool
    forgetting: bool
    new_characters: bool
    # Whether anything needs checking between actions: the traitor mode's Fate cards, players who join or leave on a
    # schedule, or a limit on the number of terrains on the board.
    has_table_events: bool
    fates: U8
    traitors: U8
    auto_success: U8
    trade_cost: U8
    paranoid: I16  # the card number of the Paranoid State, or 0 if the paranoia rule is off
    murder: I16  # the index of the traitor's murder action, or 0 if the mode has none
    table_size: I16
    start_discards: I32
    recovery_penalty: I32
    save_interval: I32
    revivals: I32
    action_cap: I32
    strain: I32
    limits: Annotated[list[LimitsRecord], 1 + limits.PLAYERS]  # hand and item limits, indexed by the number of players


class Tables(Constant):
    """The complete numeric form of one scenario, at one player count and mode, as the rules kernel reads it."""

    rules: RulesRecord
    start: I16  # the map site where the party starts
    setup: I32  # the index in `ops` of the effects that run when a game is set up
    all_curses: I32
    advanced: I16  # the index in `stacks` of the Advanced Skill cards
    common_cards: I16  # the cards with indices from 1 to this number are in the Action Deck of every game
    deck_slots: I16  # the initial size of the hash table of Action Deck cards, a power of two
    card_count: I16
    stack_count: I16
    site_count: I16
    action_count: I16
    counter_count: I16
    goal_count: I16
    character_count: U8
    schedule_count: U8
    area_count: U8
    spares_items: bool  # whether any card can be used as an item without losing durability
    seated: Annotated[list[U8], limits.PLAYERS]  # the character that each player plays, or 0 for a random one
    characters: Annotated[list[CharacterRecord], 1 + limits.CHARACTERS]
    schedule: Annotated[list[ScheduleRecord], limits.SCHEDULE]
    areas: Annotated[list[AreaRecord], 2 + limits.AREAS]
    cards: Annotated[list[CardRecord], CARD_SLOTS]
    card_keys: Annotated[list[I64], CARD_SLOTS]  # a hash of each card's ID, used in random draws
    goals: Annotated[list[I16], 1 + limits.GOALS]  # the actions needed to lift the curses, one curse after another
    # The card numbers of the events that come with each terrain card, in `EVENTS_ON_TERRAIN` entries per card.
    events: Annotated[list[I16], CARD_SLOTS * limits.EVENTS_ON_TERRAIN]
    actions: Annotated[list[ActionRecord], ACTION_SLOTS]
    modifiers: Annotated[list[ModifierRecord], 1 + limits.MODIFIERS]
    numbers: Annotated[list[NumberRecord], NUMBER_SLOTS]
    stacks: Annotated[list[StackRecord], STACK_SLOTS]
    sites: Annotated[list[SiteRecord], SITE_SLOTS]
    ops: Annotated[list[OpRecord], OP_SLOTS]
    conditions: Annotated[list[ConditionRecord], 1 + limits.EFFECTS]
    banners: Annotated[list[BannerRecord], BANNER_SLOTS]
    # For each option that a `may` or `either` effect offers the players, the index in `ops` of its first instruction.
    options: Annotated[list[I32], OPTION_SLOTS]
    earlier_actions: I32 = 0  # the number of actions taken before the saved position that games start from
    clock_count: U8 = 0
    clocks: Annotated[list[ClockRecord], limits.CLOCKS] = field(default_factory=list)
    placement_count: I16 = 0  # the number of instructions that set up a saved position; 0 for a normal start
    placements: Annotated[list[PlacementRecord], PLACEMENT_SLOTS] = field(default_factory=list)

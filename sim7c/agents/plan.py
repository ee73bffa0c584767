"""The plan: all that an agent works out from the content before play. agents/planning/ makes it.

Values are in cards drawn for actions. Amounts of `life` are cards that enter or leave the deck in any other way, which
a strain makes worth less than a card drawn; see valuation.py.
"""

from typing import Annotated

from sim7c import limits
from sim7c.tables.layout import ACTION_SLOTS, CARD_SLOTS, OPTION_SLOTS, SITE_SLOTS
from sim7c.tables.records import I8, I16, I32, I64, U8, Codes, Constant

SEVEN_WORTHS = 3
COUNTINGS = 2 * SEVEN_WORTHS  # ways to count faces: by the worth of a seven, and with Curse cards as stars or not
NEEDS = limits.NEED + 1
DRAWS = 61
COUNTED_DRAWS = 14  # the largest draw and need for which cards are counted
COUNTED_NEEDS = 7
OUTLOOK_STEPS = 32
OUTLOOK_DECKS = 1 + limits.DECK
EDGE_SLOTS = 4 * SITE_SLOTS + ACTION_SLOTS
SUPPLIER_SLOTS = (1 << 15) - 1
STAGE_SLOTS = 2048
FORECAST_SLOTS = 1 << 18
FORECAST_UNITS = 64  # forecasts are whole numbers, with this many to a card
MOST_USES = 12  # a card's forecast has a column for each number of uses up to this, and then the next two
IN_HAND, CRAFTED_LATER = MOST_USES + 1, MOST_USES + 2
FORECAST_COLUMNS = 16
DISTANCE_UNITS = 4  # distances are whole numbers too
FAR = 1e6
OPENING_PASS = -1  # stands for PASS, since an opening of 0 is none


class Purpose(Codes):
    """Why an action would be taken, other than as a step toward a goal."""

    NONE = 0
    EAT = 1
    FIRE = 2
    CRAFT = 3
    GAIN = 4  # a hunt, a find, a cure, or anything else that may be worth its cost


class Passage(Codes):
    """How one site leads to another."""

    WALK = 0
    CROSS = 1
    FLY = 2
    DRIFT = 3
    ACTION = 4


class ActionValue(Constant):
    """What an action brings and risks. The first six fields are of a success."""

    worth: float = 0.0
    life: float = 0.0  # negative for forced discards
    recovered: float = 0.0  # at once, at a fire
    raw: float = 0.0  # the same, away from a fire
    food: float = 0.0  # life to be carried as `meals` cards
    meals: float = 0.0
    copies: float = 0.0  # of the card `find` that are gained, or with a negative number got rid of
    stake: float = 0.0  # what a failure costs, with the success that is missed if there is no retry
    life_at_stake: float = 0.0
    repeats: float = 1.0  # the successes that are expected on one visit
    tier_gain: float = 0.0  # what `tier` successes beyond the need add
    outlay: float = 0.0  # its expected cost with no help
    find: I16 = 0
    first_supplier: I16 = 0  # actions that bring its card into play
    end_supplier: I16 = 0
    first_enabler: I16 = 0  # actions that bring a card with its banner, or one that adds successes to it
    end_enabler: I16 = 0
    first_card: I16 = 0  # the copies that bear it
    end_card: I16 = 0
    home: I16 = 0  # the site where its card is laid; 0 if it has none
    alike: I16 = 0  # the first action with the same stakes
    tier: U8 = 0
    purpose: U8 = 0
    feeds: bool = False  # it brings food or recovers cards
    draws_to_keep: bool = False  # it is paid for from the hand, so it draws a card even where none is due
    retry: bool = False
    wanted: bool = False  # it is a goal, or leads to one
    travels: bool = False  # those involved end up elsewhere
    opens: bool = False  # it leads across an obstacle, or removes it
    gathers: bool = False  # it finds things, which need hands and dice
    repairs: bool = False
    spreads: bool = False  # its harm reaches all who are involved
    favoured: I64 = 0  # a bit for each character for whom its effects are better when they are active
    punished: I64 = 0


class CardValue(Constant):
    """What a card is good for. What its lasting effects will save is in `Plan.forecasts`."""

    base: float = 0.0  # what its own actions are worth, or what a State costs besides its penalties
    floor: float = 0.0  # the least that it is worth: as a price, under a banner or for a goal
    met: float = 0.0  # the worth of taking it
    removal: float = 0.0  # the worth of its leaving play
    raw: float = 0.0  # what it recovers as a meal
    cooked: float = 0.0
    forecast: I32 = 0  # where its columns start in a row of the forecasts
    meal: I16 = 0  # its action that eats it
    lighter: I16 = 0  # its action that lights a fire
    craft: I16 = 0
    gain: I16 = 0  # its first action whose purpose is GAIN
    move: I16 = 0  # a terrain's cheapest move
    wait: I16 = 0  # and its cheapest action with no effect
    role: U8 = 0  # 1 more than the action type on which it saves most, or 0
    recovered: I8 = 0  # what it adds to a meal
    useful: bool = False  # it is worth having, whatever its actions and its `on_reveal` bring


class OptionValue(Constant):
    """What an option of a `may` or an `either` brings."""

    worth: float = 0.0
    recovered: float = 0.0
    progress: float = 0.0  # added to its worth, for what it does for the goals
    until: I16 = 0  # a condition; once it holds, the option is no progress
    discards: U8 = 0
    from_hand: bool = False  # it begins with discards from the hand
    travels: bool = False
    removes_this: bool = False


class Edge(Constant):
    """A step on the map."""

    origin: I16 = 0
    to: I16 = 0
    length: I16 = 0  # in DISTANCE_UNITS, the first time that it is taken
    via: I16 = 0  # an obstacle's site, or a direction
    action: I16 = 0  # the action that takes the step, unless that is a move, a flight or a drift
    passage: U8 = 0


class SiteValue(Constant):
    """What is known of a site."""

    move_cost: float = 0.0
    prize: float = 0.0  # the usual net worth of its optional actions
    first_edge: I32 = 0  # those that lead here
    end_edge: I32 = 0


class Stage(Constant):
    """A point of the itinerary: a terrain that is stood on, or an action there that is a step toward a goal."""

    toll: float = 0.0  # what the next step takes
    to_fire: float = 0.0  # the cost of the way to the next terrain where a fire can be lit,
    to_end: float = 0.0  # and to the end of the game
    explored_again: float = 0.0  # the cost of the fog on the terrains behind that the itinerary comes back over
    reach: float = 0.0  # 0 unless it is a stop; a party that is farther away has left the itinerary
    forecasts: I32 = 0  # where its row of the forecasts starts
    later_forecasts: I32 = 0  # and that of the next stage
    site: I16 = 0
    action: I16 = 0  # the step toward a goal, or 0
    prize: I16 = 0  # the action that is most worth coming for, or 0


class Detour(Constant):
    """A prize off the itinerary, which is weighed during play."""

    stage: I16 = 0  # from which on
    origin: I16 = 0  # the nearest site that has been stood on by then
    site: I16 = 0
    action: I16 = 0


class Span(Constant):
    """A part of a row."""

    first: I32 = 0
    end: I32 = 0


class Goal(Constant):
    """An entry of a route."""

    until: I32 = 0  # it is repeated, while it can be, until the counter is this high
    counter: I16 = 0
    action: I16 = 0
    first_stage: I16 = 0  # the stages that lead up to it
    end_stage: I16 = 0
    again: bool = False  # it is repeated until the curse is lifted


class Ending(Constant):
    """What an attempt at a route's last goal does besides its draw."""

    recovered: I16 = 0  # cards, on a success
    discarded: I16 = 0  # cards, on a failure
    setback: I16 = 0  # successes that a failure undoes


class Weights(Constant):
    """What is read during play: the first five follow from the agent, and the others are its weights."""

    random: bool
    first_time: bool
    counting: I16
    error: float  # how far it misjudges
    keep_gain: float  # 0 where no card can be kept
    rollouts: I32
    horizon: I32
    hunger: float
    caution: float
    death_dread: float
    fear: float
    item_price: float
    card_price: float
    thrift: float
    craft_margin: float
    waiting: float
    drop_margin: float
    stacking: float
    variety: float
    larder: float
    meal_discount: float
    cooking: float
    held_food: float
    provisions: float
    errand_margin: float
    detour_margin: float
    spare_slots: float
    save_margin: float
    vagueness: float
    notice: float
    treachery: float


class Plan(Constant):
    """All that an agent knows before the first card is drawn."""

    weights: Weights
    paranoia: float  # what becoming Paranoid costs
    food_keywords: I64  # those of the cards that can be eaten
    eating_types: I64  # the action types that eat them
    fireside_types: I64  # the action types that some lasting effect helps with only near a fire
    tests_characters: bool  # some action favours or punishes one
    opening: I64 = 0  # a choice to take as the first action
    opening_target: I16 = 0
    curse_count: U8
    edge_count: I32
    stage_count: I32
    detour_count: I32
    routes: Annotated[list[Span], limits.CURSES]
    goals: Annotated[list[Goal], limits.GOALS]
    endings: Annotated[list[Ending], limits.CURSES]  # these two only for an agent that counts cards
    outlooks: Annotated[list[float], limits.CURSES * OUTLOOK_STEPS * OUTLOOK_DECKS]  # see planning/outlook.py
    misses: Annotated[list[float], COUNTINGS * NEEDS * DRAWS]  # the chance to fail from a full deck
    actions: Annotated[list[ActionValue], ACTION_SLOTS]
    cards: Annotated[list[CardValue], CARD_SLOTS]
    options: Annotated[list[OptionValue], OPTION_SLOTS]
    number_worth: Annotated[list[float], CARD_SLOTS]
    sites: Annotated[list[SiteValue], SITE_SLOTS]
    edges: Annotated[list[Edge], EDGE_SLOTS]
    stages: Annotated[list[Stage], STAGE_SLOTS]
    detours: Annotated[list[Detour], SITE_SLOTS]  # by stage
    forecasts: Annotated[list[I16], FORECAST_SLOTS]  # [stage, card, column]; see planning/forecast.py
    remedies: Annotated[list[Span], 1 + limits.EFFECTS]  # for each condition, the suppliers that help it hold
    suppliers: Annotated[list[I16], SUPPLIER_SLOTS]

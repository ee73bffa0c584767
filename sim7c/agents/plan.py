"""What the policy reads and remembers. Every amount is in cards of the Action Deck."""

from typing import Annotated

from sim7c import limits
from sim7c.kernel.legal import Choices
from sim7c.tables.layout import ACTION_SLOTS, CARD_SLOTS, SITE_SLOTS
from sim7c.tables.records import I8, I16, I32, I64, LINK, U8, Codes, Constant, Record

SEVEN_WORTHS = 3
NEEDS = limits.NEED + 1
DRAWS = 61
EDGE_SLOTS = 4 * SITE_SLOTS + ACTION_SLOTS
NEARBY_SLOTS = 12  # errands known from one site
LEAD_SLOTS = 32
SUPPLIER_SLOTS = 1 << 16
WAY_SLOTS = 1 << 20
FAR = 1e9
PACES = 4  # distances are whole numbers, in this many to a card
NO_WAY = 30_000


class Purpose(Codes):
    """Why an action that is held would be taken."""

    NONE = 0
    EAT = 1
    FIRE = 2
    CRAFT = 3
    GAIN = 4  # a cure, a rest, or anything else that is worth its cost


class Passage(Codes):
    """How one site leads to another."""

    WALK = 0
    CROSS = 1
    FLY = 2
    DRIFT = 3
    ACTION = 4


class Prospect(Constant):
    """What an action is good for."""

    worth: float = 0.0  # of a success, but for food
    food: float = 0.0  # cards that a success recovers, at once or by its food cooked
    raw: float = 0.0  # what it recovers at once away from a fire
    stake: float = 0.0  # what a failure costs; if it cannot be retried, that includes what a success was worth
    first_supplier: I32 = 0  # actions that bring its card into play
    end_supplier: I32 = 0
    first_card: I16 = 0  # the copies that bear it
    end_card: I16 = 0
    home: I16 = 0  # the site where its card is laid; 0 if it has none
    purpose: U8 = 0
    retry: bool = False
    wanted: bool = False  # a goal, or the way to one
    travels: bool = False  # those involved end up elsewhere
    opens: bool = False  # it leads across an obstacle, or removes it
    gathers: bool = False  # it finds things, which need hands and dice
    spreads: bool = False  # its harm reaches all who are involved


class Appraisal(Constant):
    """What a card is good for."""

    worth: float = 0.0  # on meeting it; for one with a durability, as an item
    in_hand: float = 0.0
    move: I16 = 0  # a terrain's cheapest move
    wait: I16 = 0  # and its cheapest action with no effect
    lift: I8 = 0  # the successes that it adds to, or takes from, the actions it bears on
    chores: bool = False  # it has an action with a purpose
    food: bool = False
    lights: bool = False  # it has an action that lights a fire


class Edge(Constant):
    """A step on the map."""

    origin: I16 = 0
    to: I16 = 0
    paces: I16 = 0
    via: I16 = 0  # an obstacle's site, a direction, or an action
    passage: U8 = 0


class Locale(Constant):
    """What is known of a site."""

    move_cost: float = 0.0
    first_edge: I32 = 0  # those that lead here
    end_edge: I32 = 0
    land: I16 = 0  # equal for sites that can be walked between, once they are laid
    nearby_count: U8 = 0


class Goal(Constant):
    """An entry of a route."""

    until: I32 = 0  # it is repeated, while it can be, until the counter is this high
    counter: I16 = 0
    action: I16 = 0
    again: bool = False  # it is repeated until the curse is lifted


class Span(Constant):
    """A part of a row."""

    first: I32 = 0
    end: I32 = 0


class Weights(Constant):
    """See content/weights.py."""

    random: bool
    caution: float
    item_price: float
    card_price: float
    craft_margin: float
    errand_margin: float
    hunger: I16
    food_room: float
    fire_room: float
    treachery: float


class Plan(Constant):
    """All that an agent knows before the first card is drawn."""

    weights: Weights
    paranoia: float  # what becoming Paranoid costs
    curse_count: U8
    routes: Annotated[list[Span], limits.CURSES]
    goals: Annotated[list[Goal], limits.GOALS]
    misses: Annotated[list[float], SEVEN_WORTHS * NEEDS * DRAWS]  # the chance to fail from a full deck
    prospects: Annotated[list[Prospect], ACTION_SLOTS]
    appraisals: Annotated[list[Appraisal], CARD_SLOTS]
    number_worth: Annotated[list[float], CARD_SLOTS]
    locales: Annotated[list[Locale], SITE_SLOTS]
    nearby: Annotated[list[I16], SITE_SLOTS * NEARBY_SLOTS]  # actions worth a detour
    edges: Annotated[list[Edge], EDGE_SLOTS]
    remedies: Annotated[list[Span], 1 + limits.EFFECTS]  # for each condition, the suppliers that help it hold
    suppliers: Annotated[list[I16], SUPPLIER_SLOTS]


class Atlas(Record):
    """Shortest ways, worked out when first needed. They depend on the plan alone, so they outlast a game."""

    targets: Annotated[list[I16], SITE_SLOTS]  # whose ways each row holds
    queue: Annotated[list[I16], SITE_SLOTS]
    queued: Annotated[list[bool], SITE_SLOTS]
    paces: Annotated[list[I16], WAY_SLOTS]
    edges: Annotated[list[I16], WAY_SLOTS]  # the first step


class Terms(Record):
    """An attempt as the agent weighs it; `size_up` fills in `draw`."""

    stake: float
    cuts: I64
    cost: I32
    least: I32
    need: I32
    seven_worth: I32
    mastery: I32
    draw: I32
    locked: bool
    retry: bool
    trade: bool


class Chores(Record):
    """What a look through hands and items found."""

    choice: I64  # the best craft, cure or other gain
    gain: float
    meal: I64  # a choice: the smallest
    portion: float
    raw_portion: float
    cooked: float  # all the food held
    raw: float
    lighter: I64  # a choice that lights a fire


class Memory(Record):
    """The part of a mind that is all zero when a game starts."""

    key: I64
    rolls: I64
    chores_seen: I64  # `Game.holdings` when the chores were last found done
    hands_seen: I64  # and when `floors` was made
    food_held: float
    floor: float  # the lowest of `floors`
    place_worth: float  # of the place last found for an item
    wake: I16  # with this many cards in the pile, the chores are looked at again
    chore_site: I16
    lead_site: I16  # where the leads were last weighed
    lead_pile: I16
    errand: I16  # an action
    heading: I16  # the site last made for
    target: I16  # of the action just chosen
    portal: I16  # an action that is the next step of the way
    card: I16  # where the action last located can be taken
    site: I16
    goals_done: I32
    wandered: I32  # actions chosen at random, for want of a way on
    movers: U8  # who is to take part in the journey just chosen
    leader: U8
    scouting: bool  # the leader is away alone on purpose
    curse: U8  # the one pursued, plus 1
    lead_count: U8


class Mind(Memory):
    """An agent in one game."""

    plan: Annotated[Plan, LINK]
    atlas: Annotated[Atlas, LINK]
    choices: Annotated[Choices, LINK]
    terms: Terms
    chores: Chores
    floors: Annotated[list[float], limits.PLAYERS]  # what a Skill card must be worth to be kept by each seat
    progress: Annotated[list[I16], limits.CURSES]  # goals passed on each route
    leads: Annotated[list[I16], LEAD_SLOTS]  # errands in mind
    listed: Annotated[list[bool], ACTION_SLOTS]
    credited: Annotated[list[I32], ACTION_SLOTS]  # successes already counted toward a goal

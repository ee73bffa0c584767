"""What the policy reads and remembers. Every amount is in cards of the Action Deck."""

from typing import Annotated

from sim7c import limits
from sim7c.kernel.legal import Choices
from sim7c.kernel.state import Offer
from sim7c.tables.layout import ACTION_SLOTS, CARD_SLOTS, OPTION_SLOTS, SITE_SLOTS
from sim7c.tables.records import I16, I32, I64, LINK, U8, Codes, Constant, Record

SEVEN_WORTHS = 3
COUNTINGS = 2 * SEVEN_WORTHS  # ways to count faces: by the worth of a seven, and with Curse cards as stars or not
NEEDS = limits.NEED + 1
DRAWS = 61
EDGE_SLOTS = 4 * SITE_SLOTS + ACTION_SLOTS
NEARBY_SLOTS = 8  # errands known from one site
LEAD_SLOTS = 16
SHELF_SLOTS = 32
SEARCH_SLOTS = 64  # ops or actions that one search looks at
COUNTED_DRAWS = 14
COUNTED_NEEDS = 7
OUTLOOK_STEPS = 32
OUTLOOK_DECKS = 1 + limits.DECK
QUOTE_BITS = 13
GRAINS = 1024  # to a card
CARD_BITS = 12
NO_SKILL = 1 << 30  # the rank of other cards in a hand
NEVER = 1000  # more cards than a pile holds
SUPPLIER_SLOTS = (1 << 15) - 1
WAY_SLOTS = 1 << 20
FAR = 1e6
LONG_WAY = 40.0  # with this far to go, a tool is worth all that it should save
PACES = 4  # distances are whole numbers, in this many to a card
NO_WAY = 30_000
OPENING_PASS = -1  # for PASS, since an opening of 0 is none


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
    outlay: float = 0.0  # with no help
    first_supplier: I16 = 0  # actions that bring its card into play
    end_supplier: I16 = 0
    first_enabler: I16 = 0  # actions that bring a card with its banner, or one that adds successes to it
    end_enabler: I16 = 0
    first_card: I16 = 0  # the copies that bear it
    end_card: I16 = 0
    home: I16 = 0  # the site where its card is laid; 0 if it has none
    alike: I16 = 0  # the first action whose attempts are quoted as this one's
    next_chore: I16 = 0  # of its card
    toll: U8 = 0  # about the cards that a success takes, drawn and discarded
    purpose: U8 = 0
    ample_draw: U8 = 0  # the cards to draw, if further successes are worth more than the cards that they take
    retry: bool = False
    quarry: bool = False  # its food comes as cards, and only so often
    wanted: bool = False  # a goal, or the way to one
    travels: bool = False  # those involved end up elsewhere
    opens: bool = False  # it leads across an obstacle, or removes it
    gathers: bool = False  # it finds things, which need hands and dice
    repairs: bool = False
    spreads: bool = False  # its harm reaches all who are involved


class Suitability(Constant):
    """The characters for whom an action's effects are better, or worse, when they are active: a bit for each."""

    favoured: I64 = 0
    punished: I64 = 0


class Appraisal(Constant):
    """What a card is good for."""

    worth: float = 0.0  # on meeting it; for one with a durability, as an item
    in_hand: float = 0.0
    removal: float = 0.0  # the worth of its leaving play; negative for a card that is of use
    per_use: float = 0.0  # of an item, for each point of durability
    meal: I16 = 0  # its action that eats it
    lighter: I16 = 0  # its action that lights a fire
    move: I16 = 0  # a terrain's cheapest move
    wait: I16 = 0  # and its cheapest action with no effect
    hand_chore: I16 = 0  # its first action with a purpose that is offered from a hand
    item_chore: I16 = 0  # or from an item or the satchel
    reserved: bool = False  # it serves once, and is meant for the last goal
    gains: bool = False  # it has an action whose purpose is GAIN
    useful: bool = False  # it is worth having, whatever its actions and its `on_reveal` bring


class OptionValue(Constant):
    """What an option of a `may` or an `either` is good for."""

    worth: float = 0.0
    food: float = 0.0
    progress: float = 0.0  # added to its worth, for what it does for the goals
    until: I16 = 0  # a condition; once it holds, the option is no progress
    discards: U8 = 0
    from_hand: bool = False  # it begins with discards from the hand
    travels: bool = False
    removes_this: bool = False


class Edge(Constant):
    """A step on the map."""

    type_bit: I64 = 0  # of the action that it takes, if that can fail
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
    errand: I16 = 0  # the action that gains most there, as it is first laid
    land: I16 = 0  # equal for sites that can be walked between, once they are laid
    nearby_count: U8 = 0


class Nearby(Constant):
    """A site with an errand, a few steps from another."""

    site: I16 = 0
    first_step: I16 = 0
    paces: I16 = 0


class Goal(Constant):
    """An entry of a route."""

    until: I32 = 0  # it is repeated, while it can be, until the counter is this high
    counter: I16 = 0
    action: I16 = 0
    again: bool = False  # it is repeated until the curse is lifted


class Ending(Constant):
    """What an attempt at a route's last goal does besides its draw."""

    recovered: I16 = 0  # cards, on a success
    discarded: I16 = 0  # cards, on a failure
    setback: I16 = 0  # successes that a failure undoes


class Span(Constant):
    """A part of a row."""

    first: I32 = 0
    end: I32 = 0


class Weights(Constant):
    """Those of content/language/weights.py that are read during play."""

    random: bool
    first_time: bool
    backup: bool
    counting: I16
    hunger: I16
    rollouts: I32
    horizon: I32
    item_price: float
    card_price: float
    thrift: float
    craft_margin: float
    scarcity: float
    keep_margin: float
    stacking: float
    die_price: float
    larder: float
    variety: float
    foresight: float
    waste: float
    fire_room: float
    fire_margin: float
    food_room: float
    food_worth: float
    provisions: float
    reluctance: float
    errand_margin: float
    save_margin: float
    caution: float
    thumb: float
    death_dread: float
    vagueness: float
    notice: float
    treachery: float


class Plan(Constant):
    """All that an agent knows before the first card is drawn."""

    weights: Weights
    paranoia: float  # what becoming Paranoid costs
    final_types: I64  # the action types of the routes' last goals, for an agent with foresight
    fateful_types: I64  # likewise, of those whose failure can end the game
    common_types: I64  # the action types that come up often
    fireside_types: I64 = 0  # those that some lasting effect helps with only near a fire
    has_repairs: bool = False  # so errands are weighed again whenever a goal may have worn an item
    tests_characters: bool = False  # some action favours or punishes one
    opening: I64 = 0  # a choice to take as the first action
    opening_target: I16 = 0
    curse_count: U8
    edge_count: I32
    routes: Annotated[list[Span], limits.CURSES]
    goals: Annotated[list[Goal], limits.GOALS]
    endings: Annotated[list[Ending], limits.CURSES]  # these two only for an agent that counts cards
    outlooks: Annotated[list[float], limits.CURSES * OUTLOOK_STEPS * OUTLOOK_DECKS]  # see planning/outlook.py
    misses: Annotated[list[float], COUNTINGS * NEEDS * DRAWS]  # the chance to fail from a full deck
    prospects: Annotated[list[Prospect], ACTION_SLOTS]
    suitabilities: Annotated[list[Suitability], ACTION_SLOTS]
    appraisals: Annotated[list[Appraisal], CARD_SLOTS]
    ranks: Annotated[list[I32], CARD_SLOTS]  # a Skill card's place by `in_hand`, above its index; see belongings.py
    keep_ranks: Annotated[list[I32], CARD_SLOTS]  # the same, with 0 for Curse cards
    option_values: Annotated[list[OptionValue], OPTION_SLOTS]
    number_worth: Annotated[list[float], CARD_SLOTS]
    locales: Annotated[list[Locale], SITE_SLOTS]
    nearby: Annotated[list[Nearby], SITE_SLOTS * NEARBY_SLOTS]
    edges: Annotated[list[Edge], EDGE_SLOTS]
    remedies: Annotated[list[Span], 1 + limits.EFFECTS]  # for each condition, the suppliers that help it hold
    suppliers: Annotated[list[I16], SUPPLIER_SLOTS]


class Quote(Record):
    """See quotes.py."""

    terms: I64
    outlay: I32  # in GRAINS
    draw: U8


class Count(Record):
    """See counting.py."""

    action: I32  # `Game.actions` when the cards were counted
    counting: I32
    most: I32  # the largest draw and need that were
    needs: I32
    curses: I32  # in the discard pile
    quote: Quote
    sizes: Annotated[list[I32], 4]
    hands: Annotated[list[float], 5 * COUNTED_DRAWS * COUNTED_NEEDS]
    misses: Annotated[list[float], COUNTED_DRAWS * (COUNTED_NEEDS + 1)]


class Atlas(Record):
    """Ways and quotes, worked out when first needed. They depend on the plan alone, so they outlast a game."""

    quotes: Annotated[list[Quote], 1 << QUOTE_BITS]
    targets: Annotated[list[I16], SITE_SLOTS]  # whose ways each row holds
    rows: Annotated[list[I32], SITE_SLOTS]  # where each site's ways start, plus 1
    queue: Annotated[list[I16], SITE_SLOTS]
    queued: Annotated[list[bool], SITE_SLOTS]
    paces: Annotated[list[I16], WAY_SLOTS]
    edges: Annotated[list[I16], WAY_SLOTS]  # the first step


class Aid(Record):
    """What the lasting effects in play do to one type of action."""

    type_bit: I64
    changes: I64  # `Game.lasting_changes` when it was worked out
    lifts: Annotated[list[I32], 1 + limits.PLAYERS]  # successes added by each seat, and last by the satchel
    helpful: U8  # seats
    hindered: U8


class Chore(Record):
    """An action of a card that is held, while that card stays where it came."""

    arrival: I32  # which of the game's arrivals brought the card, above the zone that it came to
    wake: I32  # it cannot be taken before so many actions
    card: I16
    action: I16


class Shelf(Record):
    """Chores of one sort."""

    count: I64
    chores: Annotated[list[Chore], SHELF_SLOTS]


class AgentMemory(Record):
    """The fields of an agent's state that are all 0 when a game starts."""

    key: I64
    rolls: I64
    goals_done: I32
    horizon: I32  # play stops once so many are

    # Hands and items
    arrivals_seen: I64  # the game's counts of changes, when they were last looked at
    characters_seen: I64
    departures_seen: I64
    backup: I64  # for the terms of the action under way; see quotes.backed_by
    backup_action: I32  # `Game.actions` when that was looked up
    quoted_action: I32  # `Game.actions` and `Attempt.offered` for which the next two hold
    quoted_offers: I64
    outlay: I32  # in GRAINS
    draw: U8
    place_worth: float  # of the place last found for an item
    food_held: float

    # What the chores wait for
    wished_resources: I64
    wished_types: I64  # help with these action types
    meal_wake: I16  # so many cards in the pile
    task_wake: I16
    least_meal: I16  # as many, and another site than `meal_site`
    task_time: I32  # so many actions
    meal_site: I16
    task_site: I16  # another site than this
    awaits_site: bool
    awaits_room: bool
    tasks_due: bool

    # The course
    goal_action: I16  # the next step toward a goal; 0 when it must be worked out again
    goal_card: I16
    goal: I16  # the terrain to stand on for it
    goal_placed: bool  # it is on the board, and not in a hand or the satchel
    curse: U8  # the one pursued, plus 1
    last_goal: I16  # an action whose successes alone now stand between the party and the win
    last_curse: U8
    successes_left: I32
    searches: I32  # made after missing something hidden
    ahead: I64  # the action types of the next obstacle and goal
    stocking: float  # food to carry, for want of any soon
    beyond: float  # the way from the goal to the end of the game, as far as it matters
    waning: float  # the share of their worth that tools and finds lose, for the end being near
    toll: I16  # the cards that the goal will take, once it is near
    leaving: I16  # the land that is about to be left
    heading: I16  # the site last made for
    portal: I16  # an action that is the next step of the way
    card: I16  # where the action last located can be taken
    site: I16

    # Errands
    craving: float  # with this much appetite, they are weighed again
    errand: I16  # the site made for
    errand_site: I16  # where they were last weighed
    events_seen: I16
    lead_count: U8
    leader: U8
    scouting: bool  # the leader is away alone on purpose

    # The action just chosen
    target: I16
    movers: U8  # who is to take part, if it is a journey


class AgentState(AgentMemory):
    """An agent in one game."""

    plan: Annotated[Plan, LINK]
    atlas: Annotated[Atlas, LINK]
    choices: Annotated[Choices, LINK]
    aid: Aid
    count: Count
    no_offer: Offer  # all zero
    all_offers: Offer  # scratch for draws.py
    shelves: Annotated[list[Shelf], 1 + Purpose.CRAFT]  # by purpose, with all that is GAIN under CRAFT
    hand_seen: Annotated[list[I64], limits.PLAYERS]
    weakest: Annotated[list[I32], limits.PLAYERS]  # the lowest rank in each hand, when it was seen
    holders: Annotated[list[U8], 1 + limits.CHARACTERS]  # the seats that may hold each character's cards
    arrivals: Annotated[list[I32], CARD_SLOTS]  # each card's latest
    progress: Annotated[list[I16], limits.CURSES]  # goals passed on each route
    leads: Annotated[list[I16], LEAD_SLOTS]  # sites where food was left
    lead_actions: Annotated[list[I16], LEAD_SLOTS]
    visited: Annotated[list[bool], SITE_SLOTS]
    ops: Annotated[list[I32], SEARCH_SLOTS]  # scratch for futility.py
    ops_listed: I32
    steps: Annotated[list[I16], SEARCH_SLOTS]  # scratch for goals.py: actions to try, and those tried
    steps_tried: Annotated[list[I16], SEARCH_SLOTS]
    step_count: I32
    credited: Annotated[list[I32], ACTION_SLOTS]  # successes already counted toward a goal

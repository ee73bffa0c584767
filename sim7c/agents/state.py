"""What an agent remembers during a game, and what it caches."""

from typing import Annotated

from sim7c import limits
from sim7c.agents.plan import COUNTED_DRAWS, COUNTED_NEEDS, Plan
from sim7c.kernel.legal import ChoiceList
from sim7c.kernel.state import Offer
from sim7c.tables.layout import ACTION_SLOTS, SITE_SLOTS
from sim7c.tables.records import I16, I32, I64, LINK, U8, Record

DRAW_COST_BITS = 13
PATH_SLOTS = 1 << 20
LIST_SLOTS = 32
SEARCH_SLOTS = 64  # ops or actions that one search looks at
ROLES = 2 + limits.ACTION_TYPES


class DrawCost(Record):
    """The best draw on some terms, and its expected cost; see draw_costs.py."""

    terms: I64
    outlay: float
    draw: U8


class Count(Record):
    """The odds of the cards that are left; see counting.py."""

    action: I32  # `Game.actions` when the cards were counted
    counting: I32
    most: I32  # the largest draw and need that were counted
    needs: I32
    curses: I32  # in the discard pile
    best: DrawCost
    sizes: Annotated[list[I32], 4]
    hands: Annotated[list[float], 5 * COUNTED_DRAWS * COUNTED_NEEDS]
    misses: Annotated[list[float], COUNTED_DRAWS * (COUNTED_NEEDS + 1)]


class Cache(Record):
    """Draw costs and shortest paths, worked out when first needed. They outlast a game."""

    strain: I64  # for which the draw costs hold
    draw_costs: Annotated[list[DrawCost], 1 << DRAW_COST_BITS]
    targets: Annotated[list[I16], SITE_SLOTS]  # the site to which each row of paths leads
    rows: Annotated[list[I32], SITE_SLOTS]  # where the paths to each site start, plus 1
    queue: Annotated[list[I16], SITE_SLOTS]
    queued: Annotated[list[bool], SITE_SLOTS]
    distances: Annotated[list[I16], PATH_SLOTS]
    first_edges: Annotated[list[I16], PATH_SLOTS]


class Aid(Record):
    """What the lasting effects in play do to one type of action."""

    type_bit: I64
    changes: I64  # `Game.lasting_changes` when it was worked out
    successes: Annotated[list[I32], 1 + limits.PLAYERS]  # added by each seat, and last by the satchel
    recovered: I32
    helpful: U8  # seats
    hindered: U8


class Contents(Record):
    """A summary of one item, or of all the party's."""

    raw: float  # the life in its meals, eaten raw
    cooked: float
    meals: I32
    added: I32  # to each meal by its tools
    tool: I32  # the card, other than a meal, that is worth most


class InventoryTotals(Contents):
    """The sums of an `Inventory`."""

    changes: I64  # `Game.item_changes` when it was taken
    food_slots: I32  # the meals that could be added with nothing dropped
    usable_count: I32
    smallest_meal: I32
    has_lighter: bool


class Inventory(InventoryTotals):
    """A summary of the party's items and satchel."""

    satchel_changes: I64  # `Game.satchel_changes` when its cards were listed; they come first in `usable`
    satchel_usable: I32
    durability: Annotated[list[U8], ROLES]  # of the tools with each role
    usable: Annotated[list[I16], LIST_SLOTS]  # the cards that have a lighter or a gain
    items: Annotated[list[Contents], limits.PLAYERS * limits.ITEMS]


class Lead(Record):
    """A prize that may be worth a detour: one of the plan's, or food that was passed by."""

    cost: float  # of the way from the origin and back, less the prizes on it
    origin: I16
    site: I16
    action: I16


class Memory(Record):
    """The fields of an agent's state that are all 0 when a game starts."""

    key: I64  # of its own random stream
    rolls: I64
    goals_done: I32
    horizon: I32  # play stops once so many goals are done
    opened: bool  # the first action, which a plan may prescribe, has been chosen
    # Prices; see valuation.py
    life_worth: float
    misjudgment: float
    # The course
    goal_action: I16  # the next step toward a goal; 0 when it must be worked out again
    goal_card: I16
    goal: I16  # the terrain to stand on for it
    goal_placed: bool  # it is on the board, and not in a hand or the satchel
    curse: U8  # the one pursued, plus 1
    last_goal: I16  # an action whose successes alone now stand between the party and the win
    successes_left: I32
    stage: I16
    stage_site: I16  # where the party stood when the stage was found
    goal_stage: I16  # the stage of `goal_action`
    next_stop: I16  # the first stage that may be a stop ahead
    detour: I16  # a site to go to before the goal
    leaving: I16  # the site on which nothing more was found to do
    weakest: I16  # the card to discard for the one just kept
    heading: I16  # the site last made for
    next_detour: I16  # the first of the plan's that is not yet among the leads
    lead_count: U8
    leads_weighed: I32  # the site and the stage at which the leads were last weighed
    searches: I32  # made by a first-timer after missing something hidden
    crafts_weighed: I64  # a sum of the game's counts of changes, when no craft last paid
    # Second results of the functions that were last called
    card: I16  # of `locate`
    site: I16
    prerequisite: I16  # of `head_for`
    target: I16  # of the action just chosen
    movers: U8  # who is to take part in it, if it is a journey
    place_gain: float  # of `best_place`


class AgentState(Memory):
    """An agent in one game."""

    plan: Annotated[Plan, LINK]
    cache: Annotated[Cache, LINK]
    choices: Annotated[ChoiceList, LINK]
    aid: Aid
    count: Count
    inventory: Inventory
    no_item: Contents  # these two are all zero
    no_offer: Offer
    all_offers: Offer  # scratch for draws.py
    progress: Annotated[list[I16], limits.CURSES]  # goals passed on each route
    leads: Annotated[list[Lead], LIST_SLOTS]
    ops: Annotated[list[I32], SEARCH_SLOTS]  # scratch for futility.py
    ops_listed: I32
    steps: Annotated[list[I16], SEARCH_SLOTS]  # scratch for goals.py: actions to try, and those tried
    steps_tried: Annotated[list[I16], SEARCH_SLOTS]
    step_count: I32
    credited: Annotated[list[I32], ACTION_SLOTS]  # successes already counted toward a goal

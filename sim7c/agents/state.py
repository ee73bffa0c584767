"""The records that hold what an agent remembers during a game, and what it caches between games."""

from typing import Annotated

from sim7c import limits
from sim7c.agents.plan import COUNTED_DRAWS, COUNTED_NEEDS, Plan
from sim7c.kernel.legal import ChoiceList
from sim7c.kernel.state import PARTY_ITEMS, Offer
from sim7c.tables.layout import ACTION_SLOTS, SITE_SLOTS
from sim7c.tables.records import I16, I32, I64, U8, Link, Record

# The cache of draw costs has 2 to this power entries.
DRAW_COST_BITS = 13
# The number of entries in the cache of shortest paths.
PATH_SLOTS = 1 << 20
# The capacity of the lists of usable cards and of detour candidates.
LIST_SLOTS = 32
# The most effect instructions or actions that one search examines.
SEARCH_SLOTS = 64
# The most tools of an item, beside its best one, that count toward the item's value.
OTHER_TOOLS = 3
# The number of groups into which tools are sorted by the kind of action that they help most.
ROLES = 2 + limits.ACTION_TYPES


class DrawCost(Record):
    """The best number of cards to draw for an action, and the expected cost of that draw."""

    # The cache key: the action's required successes, minimum draw and bonuses, packed into one integer.
    terms: I64
    expected_cost: float
    draw: U8


class CardCount(Record):
    """The exact chances of failing a draw from the cards now in the deck, as computed by counting.py."""

    # The number of actions that the party had taken when the cards were counted, which shows if the count is stale.
    action: I32
    # How the cards were scored: encodes what a lucky seven was worth, and whether Curse cards counted as stars.
    scoring_rule: I32
    # The largest number of cards drawn for which the chances of success were computed.
    max_draw: I32
    # The largest number of required successes for which the chances of success were computed.
    max_need: I32
    # The number of Curse cards in the discard pile.
    curses: I32
    best: DrawCost
    # For each group of cards (no half-star, left, right, both), the most cards of that group that a draw can contain.
    sizes: Annotated[list[I32], 4]
    # Five flattened tables that count possible hands by [cards, successes].
    hands: Annotated[list[float], 5 * COUNTED_DRAWS * COUNTED_NEEDS]
    # The chance to fail, flattened from [cards drawn, successes needed].
    misses: Annotated[list[float], COUNTED_DRAWS * (COUNTED_NEEDS + 1)]


class Cache(Record):
    """Draw costs and shortest paths, which are computed when first needed and kept from game to game."""

    # The strain (extra cost per card drawn) under which the cached draw costs were computed.
    strain: I64
    draw_costs: Annotated[list[DrawCost], 1 << DRAW_COST_BITS]
    # The number of sites to which paths are cached.
    rows_used: I32
    # For each destination, the radius of the next search for paths to it; 0 once all paths to it are known.
    radii: Annotated[list[I32], SITE_SLOTS]
    # For each site, 1 plus the index in `distances` where the paths to it start; 0 if they are not cached.
    rows: Annotated[list[I32], SITE_SLOTS]
    queue: Annotated[list[I16], SITE_SLOTS]
    queued: Annotated[list[bool], SITE_SLOTS]
    distances: Annotated[list[I16], PATH_SLOTS]
    first_edges: Annotated[list[I16], PATH_SLOTS]


class Aid(Record):
    """A cached summary of how the lasting effects in play help or hinder one type of action."""

    type_bit: I64
    # The game's count of changes to lasting effects when this summary was computed. If that has risen, the summary is
    # stale.
    changes: I64
    # The successes that each player's cards add. The last entry is for effects that apply to everyone.
    successes: Annotated[list[I32], 1 + limits.PLAYERS]
    # The extra cards that the effects let this type of action recover.
    recovered: I32
    # The players who hold a free effect that helps, one bit each.
    helpful: U8
    # The players who hold an effect that hinders, one bit each.
    hindered: U8


class ItemSummary(Record):
    """A summary of the food and tools in one item, as they were when the item last changed."""

    raw: float  # The number of cards that the meals recover if they are eaten raw.
    cooked: float  # The number of cards that the meals recover if they are cooked.
    base: float  # The value of the tools apart from what they save on actions.
    meals: I32
    added: I32  # The extra cards that each meal recovers because of the tools in the same item.
    food_slots: I32  # The number of further meals that the item has room for.
    tool: I16  # The most valuable card of the item that is not a meal.
    smallest_meal: I16  # The food card that recovers the fewest cards when cooked, or 0.
    others: Annotated[list[I16], OTHER_TOOLS]  # The first few tools apart from `tool`, for a skilled agent.
    other_count: U8
    durability: U8
    lights: bool  # Whether one of the tools lights fires.


class PartyInventory(Record):
    """A summary of the party's items and satchel. Its sets of items have one bit for each `items.item_index`."""

    # The totals of the fields of the same names in `items`.
    raw: float
    cooked: float
    meals: I32
    smallest_meal: I32
    # The number of further meals that the party could carry without dropping anything.
    food_slots: I32
    # The part of `food_slots` that is in items which the party already has.
    food_slots_in_items: I32
    # The value of being able to light a fire to cook the food that the party carries.
    lighter_value: float
    # The value of being able to recover one more card with each of the meals that the party carries.
    seasoning_value: float
    # The values of the game's fields of the same names when the summary was last brought up to date.
    item_changes: I64
    satchel_changes: I64
    at_table: I64
    held: I64  # The items of the characters in play.
    with_room: I64  # The items that have room for another card.
    with_food_slots: I64
    with_meals: I64
    with_usable: I64  # The items that contain a card of `usable`.
    usable_count: I32
    # How many entries at the start of `usable` are cards of the satchel.
    satchel_usable: I32
    has_lighter: bool
    # The total durability of the party's items, grouped by the kind of action that their best tool helps most.
    durability: Annotated[list[I16], ROLES]
    # The cards in items or the satchel that can light a fire or have a worthwhile optional action.
    usable: Annotated[list[I16], LIST_SLOTS]
    items: Annotated[list[ItemSummary], PARTY_ITEMS]


class DetourCandidate(Record):
    """An optional action elsewhere on the map, such as a hunt, that may be worth a detour.

    A candidate comes from the plan's list of detours, or is a source of food that the party passed by.
    """

    # The cost in cards of going from `origin` to `site` and back, less the rewards found on the way.
    cost: float
    # The number of terrains that the party must enter on the way from `origin` to `site`.
    steps: I16
    origin: I16
    site: I16
    action: I16


class Memory(Record):
    """The fields of an agent's state that are all reset to 0 when a game starts."""

    # The seed of the agent's own stream of random numbers.
    key: I64
    # How many random numbers the agent has generated.
    rolls: I64
    goals_done: I32
    # A trial game, played to test a choice, stops once this many of the curse's goals are done.
    horizon: I32
    # Whether the first action that the plan prescribes, if any, has been chosen.
    opened: bool
    # The value of one card in the deck: 1, or less when a difficulty handicap makes each draw cost extra cards.
    life_worth: float
    # The random factor by which an unskilled agent misjudges values on the current terrain.
    misjudgment: float
    # The next action to take toward a goal; 0 when it must be worked out again.
    goal_action: I16
    # The card on which `goal_action` is printed.
    goal_card: I16
    # The site where the party must stand to take `goal_action`.
    goal: I16
    # Whether `goal_action` lies on the board rather than in a hand or the satchel.
    goal_placed: bool
    # 1 plus the index of the curse that the party is working to lift; 0 if none is chosen.
    curse: U8
    # The goal action, if only successes at that action are still needed to win; otherwise 0.
    last_goal: I16
    # How many more times `last_goal` must succeed.
    successes_left: I32
    # The party's current step in its planned journey, as an index into `Plan.stages`.
    stage: I16
    # The row of `Plan.forecasts` that has the values of held cards now.
    row: I32
    # The place on the map where the party stood when its step in the planned journey was last updated.
    stage_site: I16
    # The index in `Plan.stages` at which the party takes `goal_action`.
    goal_stage: I16
    # The index in `Plan.stages` from which to look for the next planned side trip.
    next_stop: I16
    # A site to visit before going on to the goal, or 0.
    detour: I16
    # The target of the last detour that the party chose during play for a reward, and not as a planned side trip.
    errand: I16
    # The optional action that the party means to take at the site `errand`, to which it is making a detour.
    errand_action: I16
    # The site where the party last found nothing more worth doing, or 0.
    leaving: I16
    # The site where the party last found nothing better to do before a meal, or 0.
    eating: I16
    # The Skill card to discard to make room for the card that was just kept.
    weakest: I16
    # The craftable card that was kept last. It is 0 once the agent has considered crafting that card.
    kept: I16
    # The share of the places for Skill cards in the party's hands that are free. It is set before cards are priced.
    hand_room: float
    # The share of the party's places for Skill cards that one card fills.
    hand_share: float
    # The destination for which a path was last chosen.
    heading: I16
    # The index of the first planned detour in `Plan.detours` that the party has not yet begun to consider.
    next_detour: I16
    candidate_count: U8
    # The map site and the step of the journey, packed into one number, at which possible detours were last compared.
    candidates_weighed: I32
    # How often a first-time player has gone searching after overlooking a hidden goal.
    searches: I32
    # A checksum of the site, hands and items when crafting was last found not to be worthwhile.
    crafts_weighed: I64
    # The card that bears the action last passed to `goals.locate`.
    located_card: I16
    # The site of the action last passed to `goals.locate`; 0 if its card is held.
    located_site: I16
    # An action on the party's path that may need preparing for, such as fetching a key, or 0. `paths.head_for` sets it.
    prerequisite: I16
    # The target of the action that was just chosen, such as the destination of a move.
    target: I16
    # The players who should take part in the chosen action if it moves them, one bit each.
    movers: U8
    # The value gained by the choice that `inventory.best_place` last returned.
    place_gain: float
    # The choice of where to put the card that the agent has chosen to craft, or 0.
    craft_place: I64
    # `craft_place` is valid only while `game.actions + game.item_changes` equals this number.
    craft_place_due: I64
    # The cost in cards of the time that a failure would lose before a deadline. It is 0 unless an action is under way.
    tick_stake: float


class SearchList(Record):
    """The effect instructions or the actions that one of the agent's searches has listed. `count` are in use."""

    count: I32
    entries: Annotated[list[I32], SEARCH_SLOTS]


class AgentState(Memory):
    """Everything that an agent knows and remembers during one game."""

    plan: Link[Plan]
    cache: Link[Cache]
    choices: Link[ChoiceList]
    aid: Aid
    count: CardCount
    inventory: PartyInventory
    # An offer of help that adds nothing to an action. Its fields always stay 0.
    no_offer: Offer
    # Scratch space in which draws.py adds up the bonuses of several items and effects.
    all_offers: Offer
    # Scratch space for draw_costs.py: a best draw that holds only for the current state of the game.
    uncached_draw: DrawCost
    # Scratch space in which clocks.py adds up how far an action would advance each deadline counter.
    ticks: Annotated[list[float], limits.CLOCKS]
    # Scratch space in which clocks.py adds up the cost in cards of the harmful effects that an action would trigger.
    triggered_harm: float
    # Scratch space for held_actions.py: the cards in hand that can be crafted, and those with an optional action.
    craftable: Annotated[list[I16], LIST_SLOTS]
    playable: Annotated[list[I16], LIST_SLOTS]
    # For each curse, the index of the current goal in its route.
    progress: Annotated[list[I16], limits.CURSES]
    candidates: Annotated[list[DetourCandidate], LIST_SLOTS]
    # Scratch space for futility.py: the effect instructions to examine.
    ops: SearchList
    # Scratch space for goals.py: the stack of actions that its search has yet to try.
    steps: SearchList
    # Scratch space for goals.py: the actions that its search has already tried.
    steps_tried: SearchList
    # For each action, how many of its successes have already been counted as completing a goal.
    credited: Annotated[list[I32], ACTION_SLOTS]

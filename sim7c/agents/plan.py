"""The records of an agent's plan: everything that it works out from the scenario before play.

The `planning` package fills these records, and the compiled agent only reads them. Values are measured in cards drawn
for actions. Amounts of "life" are cards that enter or leave the deck in any other way; valuation.py converts them to
values. The docstring of `sim7c.agents` defines the other terms.
"""

from typing import Annotated

from sim7c import limits
from sim7c.tables.layout import ACTION_SLOTS, CARD_SLOTS, OPTION_SLOTS, SITE_SLOTS
from sim7c.tables.records import I8, I16, I32, I64, U8, Codes, Constant

# A lucky seven can count as 0, 1 or 2 successes.
SEVEN_WORTHS = 3
# The number of different rules for counting a draw's successes: each value of a seven, with Curse cards counting as
# stars or not.
SCORING_RULES = 2 * SEVEN_WORTHS
NEEDS = limits.NEED + 1
DRAWS = 61
# An agent counts cards only for draws of fewer cards than this.
COUNTED_DRAWS = 14
# An agent counts cards only for actions that need at most this many successes.
COUNTED_NEEDS = 7
OUTLOOK_STEPS = 32
OUTLOOK_DECKS = 1 + limits.DECK
EDGE_SLOTS = 4 * SITE_SLOTS + ACTION_SLOTS
SUPPLIER_SLOTS = (1 << 15) - 1
STAGE_SLOTS = 2048
FORECAST_SLOTS = 1 << 18
# Forecast values are stored as integers, with this many units to one card.
FORECAST_UNITS = 64
# The value of a card is forecast for each number of remaining uses up to this.
MOST_USES = 12
# A card's value is forecast for each number of uses left, from 0 on. These two numbers stand for its value in hand, and
# for its value if it is crafted later.
IN_HAND, CRAFTED_LATER = -2, -1
# Path lengths are stored as integers, with this many units to one card of cost.
DISTANCE_UNITS = 4
# A cost or path length that stands for "impossible" or "unreachable".
HUGE_COST = 1e6
# The cost added to a step whose action has a prerequisite or works only once, unless a goal needs that action.
GATED_COST = 1000.0
# The value of `Plan.opening` that forces the party to pass as its first choice. 0 there means no forced first choice.
OPENING_PASS = -1
# The most deadlines that an agent watches, and the most rows in its table of how far effects advance their counters.
THRESHOLD_SLOTS, TICK_ROWS = 8, 1024
# When estimating the time that an action takes, assume this many failures per success, if the action can fail at all.
USUAL_FAILURES = 0.1


class Purpose(Codes):
    """The reason why an agent would take an action that is not a step toward a goal."""

    NONE = 0
    EAT = 1
    FIRE = 2
    CRAFT = 3
    GAIN = 4  # A hunt, a search, a cure, or any other action whose reward may be worth its cost.


class Passage(Codes):
    """The way in which a party gets from one site of the map to the next."""

    WALK = 0
    CROSS = 1
    FLY = 2
    DRIFT = 3
    ACTION = 4


class ActionValue(Constant):
    """What an agent expects to gain from a success of one action, and to lose from a failure, in cards."""

    # The value of a success in cards, not counting changes in deck size, food or cards found, which have their own
    # fields.
    worth: float = 0.0
    # The change in deck size that a success causes through forced discards, as a negative number.
    life: float = 0.0
    # The number of cards that a success recovers immediately when the party is at a fire.
    recovered: float = 0.0
    # The number of cards that a success recovers immediately when there is no fire.
    raw: float = 0.0
    # The number of cards that the food found by a success will recover when it is cooked and eaten.
    food: float = 0.0
    # The expected number of food cards that a success finds.
    meals: float = 0.0
    # The expected copies that a success gains of the action's main reward card (`find`); negative if it removes that
    # card.
    copies: float = 0.0
    # The cost of a failure, including the missed success if the action cannot be retried.
    stake: float = 0.0
    # The cards that a failure removes from the deck or from the party's food. Its other costs are in `stake`.
    life_at_stake: float = 0.0
    # The number of successes expected during one visit to the action.
    repeats: float = 1.0
    # The extra value gained by drawing `tier` more successes than the action needs.
    tier_gain: float = 0.0
    # The expected cost of the action, with the help that a party usually has.
    expected_cost: float = 0.0
    # The main card that a success gains or gets rid of, or 0.
    find: I16 = 0
    # The start of the range in `Plan.suppliers` of the actions that bring this action's card into play.
    first_supplier: I16 = 0
    end_supplier: I16 = 0
    # The start of a range in `Plan.suppliers`. It lists the actions that fetch a card which helps with this action, by
    # adding successes or by changing which card the action leads to.
    first_enabler: I16 = 0
    end_enabler: I16 = 0
    # The start of the range of card copies on which the action is printed.
    first_card: I16 = 0
    end_card: I16 = 0
    # The site where exploring lays the action's card; 0 if there is none.
    home: I16 = 0
    # The first action with the same risks and rewards for a draw, so that both can share cached draw costs.
    same_stakes_as: I16 = 0
    # For a success and for a failure, the row of `Plan.ticks` that says how far it advances each deadline counter.
    success_ticks: I16 = 0
    failure_ticks: I16 = 0
    # How many successes beyond the need earn a better result; 0 if none do.
    tier: U8 = 0
    purpose: U8 = 0
    # Whether a success finds food or recovers cards.
    feeds: bool = False
    # Whether to draw a card even if none is required. The action discards from the hand, and a kept card can pay that.
    draws_to_keep: bool = False
    # The number of food cards that the action may make the party give up, although the action does not require them.
    spoils: U8 = 0
    # Whether the party must hold food in order to take the action.
    needs_food: bool = False
    # Whether the action can be tried again after a failure.
    retry: bool = False
    # Whether the action is a goal, or supplies something that a goal needs.
    wanted: bool = False
    # Whether a success moves the involved characters to another site.
    travels: bool = False
    # Whether a success crosses an obstacle or removes it.
    opens: bool = False
    # Whether the action crafts or finds cards, for which the involved characters need room.
    gathers: bool = False
    # Whether a success repairs items or turns a clock back, which can be worth doing several times.
    restores: bool = False
    # Whether some effect of the action applies to every involved character.
    spreads: bool = False
    # The characters, one bit each, for whom the action goes better when they are the active character.
    favoured: I64 = 0
    # The characters, one bit each, for whom the action goes worse when they are the active character.
    punished: I64 = 0


class CardValue(Constant):
    """What an agent knows about the uses of one card. The value of its lasting effects is in `Plan.forecasts`."""

    # The value of the card's own actions; for a State, the cost of having it apart from its penalties.
    base: float = 0.0
    # The card's minimum value, which it has if a goal, another card or a payment may require the party to hold it.
    floor: float = 0.0
    # The value of taking the card, including its effects when revealed.
    met: float = 0.0
    # The value to the party of the card leaving play.
    removal: float = 0.0
    # The number of cards that eating this card raw recovers.
    raw: float = 0.0
    # The number of cards that eating this card at a fire recovers.
    cooked: float = 0.0
    # Where the card's values start in each row of `Plan.forecasts`.
    forecast: I32 = 0
    # The card's action for eating it, or 0.
    meal: I16 = 0
    # The card's action for lighting a fire, or 0.
    lighter: I16 = 0
    craft: I16 = 0
    # The card's first optional action that may be worth its cost, or 0.
    gain: I16 = 0
    # For a terrain, its cheapest move action.
    move: I16 = 0
    # For a terrain, its cheapest action that has no effect, which is used to pass time.
    wait: I16 = 0
    # A code for the kind of action on which the card saves most; 0 if it saves nothing.
    role: U8 = 0
    # The extra cards that this card makes each meal recover.
    recovered: I8 = 0
    # Whether the card is an item, other than food, that the party must hold in order to lift a curse.
    needed: bool = False


class OptionValue(Constant):
    """What an agent expects from choosing one option of a `may` or `either` effect, in cards."""

    worth: float = 0.0
    recovered: float = 0.0
    # The value in cards that is added to this option because it brings the party closer to lifting the curse.
    progress: float = 0.0
    # The index of a condition that the option helps to meet. Once it holds, the option earns no bonus for progress.
    until: I16 = 0
    # The row of `Plan.ticks` that says how far the option advances each deadline counter.
    ticks: I16 = 0
    discards: U8 = 0
    # Whether the option begins by discarding cards from the hand.
    from_hand: bool = False
    travels: bool = False
    removes_this: bool = False


class Edge(Constant):
    """A directed edge of the map graph: one step from a site to another."""

    origin: I16 = 0
    to: I16 = 0
    # The cost of taking the step for the first time, in DISTANCE_UNITS per card.
    length: I16 = 0
    # The site of the obstacle that the step crosses, or the direction of a flight.
    via: I16 = 0
    # The action that takes the step; 0 for an ordinary move, a flight or a drift downstream.
    action: I16 = 0
    passage: U8 = 0


class SiteValue(Constant):
    """What an agent knows about one site of the map: the cost of moving, its rewards and the passages to it."""

    move_cost: float = 0.0
    # The usual value in cards of the site's optional actions, net of their cost.
    prize: float = 0.0
    # The start of the range in `Plan.edges` of the edges that lead to this site.
    first_edge: I32 = 0
    end_edge: I32 = 0


class Stage(Constant):
    """One step of the party's planned journey: a stay on a terrain, either to leave it or to act toward a goal."""

    # Roughly how many cards the deck loses to the action at this step of the journey, or to the obstacle on the way
    # out.
    cards_needed: float = 0.0
    # The cost in cards of travelling to the next terrain where a fire can be lit.
    cost_to_fire: float = 0.0
    # The cost in cards of the rest of the planned journey.
    cost_to_end: float = 0.0
    # The cost in cards of exploring again the terrains that the party will return over, if saving the game clears them
    # now.
    reexploring_cost: float = 0.0
    # The row of `Plan.forecasts` that has the values of held cards at this step of the journey.
    forecasts: I32 = 0
    # The row of `Plan.forecasts` that has the values of held cards at the next step of the journey.
    later_forecasts: I32 = 0
    site: I16 = 0
    # The action toward lifting the curse that is taken at this step of the journey, or 0.
    action: I16 = 0
    # Whether this step is at the far end of a planned side trip, which leaves the shortest path to the goal.
    is_stop: bool = False
    # Whether the party has been to this site at an earlier step.
    revisit: bool = False
    # The most valuable optional action at this site, or 0.
    prize: I16 = 0


class ClockThreshold(Constant):
    """A deadline: the value from which a counter that changes during the game (a clock) harms the party."""

    # How far a player who does not know the map expects each step of the curse to advance the deadline counter.
    ticks_per_goal: float = 0.0
    limit: I32 = 0
    # The card that a first-time player must have seen to know of this deadline, or 0 if it is known from the start.
    card: I16 = 0
    # The index of the deadline's counter in `Tables.clocks`.
    clock: U8 = 0
    # Whether reaching this deadline loses the game, or makes an action that the curse requires impossible.
    fatal: bool = False
    # Whether the harm grows with every point of the counter, as with `discard 1 per tide`.
    grows: bool = False


class ClockOutlook(Constant):
    """How much time the rest of the planned journey needs, from one of its steps on, measured against one deadline."""

    # How far the rest of the planned journey advances the counter, up to the last step at which the deadline matters.
    ticks: float = 0.0
    # If this step's action is repeated: how far one repetition advances the deadline counter, and how far all but the
    # last repetition do together.
    ticks_each: float = 0.0
    repeated_ticks: float = 0.0
    # How much further bad luck could advance the deadline counter.
    spread: float = 0.0
    # How much further the optional actions ahead would advance the deadline counter, and what those actions are worth.
    prize_ticks: float = 0.0
    prizes: float = 0.0
    # For a deadline that loses the game, the cost in cards of having no time to spare. For any other deadline, the cost
    # of suffering its penalty for the rest of the journey. If the penalty grows, this cost is per point of the counter.
    harm: float = 0.0


class TriggerValue(Constant):
    """What it costs the party each time that one lasting effect is triggered."""

    # The cards that the effect is certain to discard from the deck, and the cost in cards of its other certain harms.
    discards: float = 0.0
    harm: float = 0.0
    # The row of `Plan.ticks` that says how far the effect advances each deadline counter.
    ticks: I16 = 0


class Detour(Constant):
    """An optional action away from the party's planned path. The agent decides during play whether to go there."""

    # The step of the planned journey from which the detour is considered.
    stage: I16 = 0
    # The place on the planned path from which the detour starts.
    origin: I16 = 0
    site: I16 = 0
    action: I16 = 0


class IndexRange(Constant):
    """A range of indices in an array, from `first` up to but not including `end`."""

    first: I32 = 0
    end: I32 = 0


class RouteGoal(Constant):
    """One goal in the route that lifts a curse: an action that must succeed, and how often to repeat it."""

    # The action is repeated, while possible, until `counter` reaches this value; 0 for no such target.
    until: I32 = 0
    counter: I16 = 0
    action: I16 = 0
    # The index in `Plan.stages` of the first step of the journey that leads up to this goal.
    first_stage: I16 = 0
    end_stage: I16 = 0
    # Whether the action is repeated until the curse is lifted.
    again: bool = False


class Ending(Constant):
    """The side effects of an attempt at a curse's final action, which matter when the deck is nearly empty."""

    recovered: I16 = 0  # The number of cards that a success recovers.
    discarded: I16 = 0  # The number of cards that a failure costs.
    setback: I16 = 0  # The number of earlier successes that a failure undoes.


class Weights(Constant):
    """The agent's settings that compiled code reads during play.

    The first five fields are derived from the agent and the scenario. The others are the weights of the same names,
    which `content/language/weights.py` and `tactics.py` describe.
    """

    random: bool
    first_time: bool
    # The agent counts cards when the deck has fewer cards than this.
    counting: I16
    # How much the agent misjudges draws and values: 1 minus its skill.
    error: float
    # The value of the chance to keep a Skill card after a draw; 0 if hands may hold none.
    keep_gain: float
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
    detour_cost: float
    spare_slots: float
    save_margin: float
    pile_caution: float
    vagueness: float
    notice: float
    treachery: float
    spare_tool: float
    recycling: float
    hungry_thrift: float
    joining_gain: float
    craft_cost: float
    sharing: float
    overlap: float
    lighter_worth: float
    seasoning: float
    new_item: float
    spare_durability: float
    lost_durability: float
    crowding: float
    hand_thrift: float
    paying_tool: float
    recovery_boost: float
    full_hand: float
    empty_hand: float
    craft_draw: float
    overeating: float
    fire_bonus: float
    hunting: float


class Plan(Constant):
    """Everything that an agent works out about a scenario before the first card is drawn."""

    weights: Weights
    # The cost in cards of getting the Paranoid State.
    paranoia: float
    # The keywords of the cards that can be eaten, one bit each.
    food_keywords: I64
    # The types of the actions that eat food, one bit each.
    eating_types: I64
    # The action types, one bit each, for which some lasting effect depends on being near a fire.
    fireside_types: I64
    # Whether any action goes better or worse for a particular character.
    tests_characters: bool
    # Whether the party must hold some item, other than food, in order to lift a curse.
    needs_an_item: bool
    # A choice that the agent must take as its first action; 0 for none.
    opening: I64 = 0
    opening_target: I16 = 0
    curse_count: U8
    edge_count: I32
    stage_count: I32
    detour_count: I32
    threshold_count: U8
    routes: Annotated[list[IndexRange], limits.CURSES]
    goals: Annotated[list[RouteGoal], limits.GOALS]
    # For each curse, what an attempt at its final action recovers, discards or undoes. Filled only if the agent counts
    # cards.
    endings: Annotated[list[Ending], limits.CURSES]
    # The chance to win by [curse, successes still needed, deck size]. Filled only if the agent counts cards.
    outlooks: Annotated[list[float], limits.CURSES * OUTLOOK_STEPS * OUTLOOK_DECKS]
    # The chance to fail a draw from a full deck, flattened from [scoring rule, successes needed, cards drawn].
    misses: Annotated[list[float], SCORING_RULES * NEEDS * DRAWS]
    actions: Annotated[list[ActionValue], ACTION_SLOTS]
    cards: Annotated[list[CardValue], CARD_SLOTS]
    options: Annotated[list[OptionValue], OPTION_SLOTS]
    number_worth: Annotated[list[float], CARD_SLOTS]
    sites: Annotated[list[SiteValue], SITE_SLOTS]
    edges: Annotated[list[Edge], EDGE_SLOTS]
    stages: Annotated[list[Stage], STAGE_SLOTS]
    # The possible detours, sorted by the step of the planned journey from which each is considered.
    detours: Annotated[list[Detour], SITE_SLOTS]
    # The cards that holding each card is expected to save later. Each step of the journey has a row, which is referred
    # to by the index of its first entry. A row gives each card in turn its values for IN_HAND, CRAFTED_LATER, and then
    # each number of uses left: from 0 to MOST_USES for an item, and 0 and 1 for any other card.
    forecasts: Annotated[list[I16], FORECAST_SLOTS]
    thresholds: Annotated[list[ClockThreshold], THRESHOLD_SLOTS]
    # The time that the rest of the journey needs before each deadline, flattened from [step of the journey, deadline].
    clock_outlooks: Annotated[list[ClockOutlook], STAGE_SLOTS * THRESHOLD_SLOTS]
    # How far lists of effects advance each deadline counter, flattened from [row, counter]. Row 0 advances none.
    ticks: Annotated[list[float], TICK_ROWS * limits.CLOCKS]
    triggers: Annotated[list[TriggerValue], 1 + limits.MODIFIERS]
    # The action types, one bit each, that trigger some lasting effect which does harm or advances a deadline counter.
    costly_types: I64
    # For each condition, the range in `suppliers` of the actions that help to make it true.
    remedies: Annotated[list[IndexRange], 1 + limits.EFFECTS]
    suppliers: Annotated[list[I16], SUPPLIER_SLOTS]

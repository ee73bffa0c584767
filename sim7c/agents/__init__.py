"""The scripted players, called agents, which make every decision of a simulated game.

The modules here are written in the subset of Python that numba compiles, and `policy.choose` is their entry point. They
read a plan, which the `planning` package works out in ordinary Python before play. Unless a docstring says otherwise,
every cost and value is measured in cards: one unit is one card drawn for an action.

Terms:
    life: The cards in the Action Deck. Recovering cards adds life, and forced discards take it away.
    strain: A handicap that makes every drawn card cost extra cards. Studies use it to measure difficulty.
    clock: A counter that does harm from some value on. A tick is one point toward that threshold.
    need: The number of successes that an action requires.
    bonus tier: A number of successes beyond the need for which an action gives a better result.
    stake: What a failure of an action costs.
    expected cost: The cards drawn for an action plus its chance of failure times its stake.
    group trade: The rule that a group may draw fewer cards than the cost, and then needs more successes.
    route: The ordered list of goals that lifts a curse. A goal is an action that must succeed.
    supplier: An action that brings a card or a counter that another action requires.
    itinerary: The terrains that the party expects to stand on, in order. A stage is one step of it.
    stop: A site for which the itinerary leaves the shortest path.
    prize: An optional action that may be worth its cost, such as a hunt.
    detour: A trip away from the itinerary to a prize, which the agent decides on during play.
    forecast: The cards that holding a card is expected to save on the rest of the itinerary.
    lighter: A card with an action that lights a fire.
    die: The slot of one item, named after the die that shows the item's durability.

By convention, a variable `printed` holds an action or a card as the scenario defines it, and `known` holds what the
plan says about it. A parameter `seats` is a set of players, with one bit for each.
"""

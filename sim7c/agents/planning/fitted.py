"""The constants of the valuation. benchmarks/fitting.py fits them from play, with the defaults of the weights."""

from sim7c.content.language.weights import Agent, weight


class FittedAgent(Agent):
    """An agent's weights, and the constants that all agents share. No file can set the constants."""

    fear: float = weight(1.2, 0, 10, "What the last card of the deck costs more than one of a full deck.")
    keep_gain: float = weight(0.54, 0, 0.9, "What the chance to keep a Skill card adds to a draw.")
    aid: float = weight(0.33, 0.01, 1, "How much rarer each further success from items and hands is.")
    meal_discount: float = weight(0.088, 0.01, 0.5, "The share of its worth that a meal loses by being held.")
    cooking: float = weight(0.69, 0, 1, "The chance that food is cooked although no fire is within reach.")
    held_food: float = weight(0.51, 0, 2, "The share of what cooking adds to the food held that a lighter is worth.")
    fire_worth: float = weight(6.5, 0, 30, "What a meal loses for lack of a lighter,")
    fire_rate: float = weight(0.14, 0, 1, "and the fires that are lit for each meal.")
    learning: float = weight(3.4, 0, 20, "What a chance to learn Advanced Skill cards is worth.")
    state_discards: float = weight(1.4, 0, 5, "The cards that a State is expected to discard.")
    payer: float = weight(0.45, 0, 5, "What a card is worth as the price of another's effect.")
    trait: float = weight(0.036, 0, 1, "What a protection, more room or a resource saves on each step.")
    passive_worth: float = weight(0.44, 0, 2, "The share that counts of what a Skill card in hand saves for free.")
    renewed: float = weight(0.63, 0, 2, "The same, for a tool in an item that each meal renews.")
    hand_share: float = weight(0.93, 0, 2, "The share of an item's worth that it has before it is crafted.")
    waiting: float = weight(0.85, 0, 2, "The share of a later craft's gain that one now must exceed.")
    drop_margin: float = weight(1.3, 0, 10, "What a new item must gain for another to be dropped.")
    detour_margin: float = weight(0.41, -5, 25, "What a prize must gain for the party to leave its way.")
    capacity: float = weight(1.5, 0.2, 4, "The life that a party can hold, as a share of its Action cards.")
    softness: float = weight(10.0, 1, 60, "How much easier than the worst a stretch must be to matter little.")
    whole_way: float = weight(0.2, 0, 3, "What the cost of the whole way counts for, beside its worst stretch.")
    spare_slots: float = weight(1.6, 0, 10, "The meals for which a party can make room by dropping tools.")
    repeats: float = weight(1.6, 1, 4, "The hunts on one visit to a ground that the first need not use up.")
    wear: float = weight(0.85, 0, 10, "What a failure costs in an action that wears its item.")
    rent: float = weight(0.04, 0, 2, "What each step costs a hand, for each success that a card keeps from the deck.")
    craft_rate: float = weight(0.3, 0, 1, "The crafts that are expected on each step.")
    item_discount: float = weight(0.091, 0, 0.5, "The share of its worth that an item loses with each step,")
    hand_discount: float = weight(0.27, 0, 0.5, "that a Skill card in hand does,")
    other_discount: float = weight(0.034, 0, 0.5, "and that any other card does.")

"""The constants that all agents use to value things. benchmarks/fitting.py fits them from simulated play."""

from sim7c.content.language.weights import Agent, weight


class FittedAgent(Agent):
    """An agent's weights together with the fitted constants that all agents share, which no file can set."""

    fear: float = weight(1.2, 0, 10, "The extra cost of drawing a card when the deck is nearly empty.")
    keep_gain: float = weight(0.54, 0, 0.9, "What the chance to keep a Skill card adds to a draw.")
    aid: float = weight(0.33, 0.01, 1, "The likelihood of each further success from items, relative to the last.")
    meal_discount: float = weight(0.088, 0.01, 0.5, "The share of its worth that a meal loses by being held.")
    cooking: float = weight(0.69, 0, 1, "The chance that food is cooked although no fire is within reach.")
    held_food: float = weight(0.51, 0, 2, "The value of a way to light fires, as a share of the gain from cooking.")
    fire_worth: float = weight(6.5, 0, 30, "The cost of needing a fire and having no card to light one.")
    fire_rate: float = weight(0.14, 0, 1, "The number of fires that are lit for each meal found.")
    learning: float = weight(3.4, 0, 20, "What a chance to learn Advanced Skill cards is worth.")
    state_discards: float = weight(1.4, 0, 5, "The cards that a State is expected to discard.")
    payer: float = weight(0.45, 0, 5, "The value of a card that can be discarded to pay for another card's effect.")
    trait: float = weight(0.3, 0, 3, "The value of a card for each protection, place or resource that it gives.")
    passive_worth: float = weight(0.44, 0, 2, "The weight given to what a Skill card in hand saves for free.")
    waiting: float = weight(0.7, 0, 2, "The weight given to the gain from crafting a card later instead of now.")
    drop_margin: float = weight(0.7, 0, 10, "What a new item must gain for another to be dropped.")
    detour_margin: float = weight(0.41, -5, 25, "The gain that a detour must exceed for the party to make it.")
    detour_cost: float = weight(0.85, 0.3, 2, "The share of a detour's cost that is left after the help of tools.")
    spare_slots: float = weight(1.6, 0, 10, "The meals for which a party can make room by dropping tools.")
    repeats: float = weight(1.6, 1, 4, "The expected hunts per visit to a ground that a hunt may not use up.")
    wear: float = weight(0.85, 0, 10, "What a failure costs in an action that wears its item.")
    rent: float = weight(0.04, 0, 2, "The cost per move of each success that a held card keeps out of the deck.")
    clock_dread: float = weight(20, 1, 300, "The cost of having no tick to spare on a fatal clock.")
    clock_spread: float = weight(0.45, 0.1, 8, "The ticks kept for bad luck, as a multiple of the root of those ahead.")
    pile_caution: float = weight(2, 0, 10, "The weight of the risk of drawing from the pile, when not counting cards.")
    craft_rate: float = weight(0.3, 0, 1, "The crafts that are expected on each step.")
    item_discount: float = weight(0.091, 0, 0.5, "The share of its value that an item loses with each move.")
    hand_discount: float = weight(0.27, 0, 0.5, "The share of its value that a Skill card loses with each move.")
    other_discount: float = weight(0.034, 0, 0.5, "The share of its value that other cards lose with each move.")

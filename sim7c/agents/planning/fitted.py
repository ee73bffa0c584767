"""The constants that all agents use to make their plans. benchmarks/fitting.py fits them from simulated play."""

from sim7c.agents.tactics import Tactics
from sim7c.content.language.weights import weight


class FittedAgent(Tactics):
    """An agent's weights together with the fitted constants that all agents share, which no file can set."""

    keep_gain: float = weight(0.52, 0, 0.9, "What the chance to keep a Skill card adds to a draw.")
    aid: float = weight(0.47, 0.01, 1, "The likelihood of each further success from items, relative to the last.")
    fire_worth: float = weight(3.6, 0, 30, "The cost of needing a fire and having no card to light one.")
    fire_rate: float = weight(0.31, 0, 1, "The number of fires that are lit for each meal found.")
    learning: float = weight(5.1, 0, 20, "What a chance to learn Advanced Skill cards is worth.")
    state_discards: float = weight(1.15, 0, 5, "The cards that a State is expected to discard.")
    payer: float = weight(0.19, 0, 5, "The value of a card that can be discarded to pay for another card's effect.")
    trait: float = weight(0.19, 0, 3, "The value of a card for each protection, place or resource that it gives.")
    passive_worth: float = weight(0.22, 0, 2, "The weight given to what a Skill card in hand saves for free.")
    repeats: float = weight(1.52, 1, 4, "The expected hunts per visit to a ground that a hunt may not use up.")
    wear: float = weight(0.85, 0, 10, "What a failure costs in an action that wears its item.")
    rent: float = weight(0.047, 0, 2, "The cost per move of each success that a held card keeps out of the deck.")
    clock_dread: float = weight(20, 1, 300, "The cost of having no tick to spare on a fatal clock.")
    clock_spread: float = weight(0.45, 0.1, 8, "The ticks kept for bad luck, as a multiple of the root of those ahead.")
    craft_rate: float = weight(0.48, 0, 1, "The crafts that are expected on each step.")
    item_discount: float = weight(0.15, 0, 0.5, "The share of its value that an item loses with each move.")
    hand_discount: float = weight(0.26, 0, 0.5, "The share of its value that a Skill card loses with each move.")
    other_discount: float = weight(0.019, 0, 0.5, "The share of its value that other cards lose with each move.")
    goal_saving: float = weight(
        1.36, 0, 3, "The weight given to what a card saves on a goal, which may take several tries."
    )
    craft_bonus: float = weight(
        0.68, -2, 2, "What a card in hand gains from being crafted, beyond the forecast of its uses."
    )

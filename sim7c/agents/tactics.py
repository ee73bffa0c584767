"""The constants that all agents use to decide during play. benchmarks/fitting.py fits them from simulated play."""

from sim7c.content.language.weights import Agent, weight


class Tactics(Agent):
    """An agent's weights together with the constants that compiled code reads from `Plan.weights`."""

    # The constants below decide how many cards are drawn, and when items and effects are used.
    fear: float = weight(1.01, 0, 10, "The extra cost of drawing a card when the deck is nearly empty.")
    pile_caution: float = weight(2, 0, 10, "The weight of the risk of drawing from the pile, when not counting cards.")
    full_hand: float = weight(0.6, 0, 3, "What keeping a card is worth to full hands, as a multiple of `keep_gain`.")
    empty_hand: float = weight(2.0, 0, 5, "How much more than that it is worth to empty hands, in the same multiples.")
    hand_thrift: float = weight(0.51, 0, 2, "How much higher `thrift` is with an empty hand than a full one.")
    hungry_thrift: float = weight(0.62, 0, 1, "The share of its usual price at which a hungry party wears an item.")
    paying_tool: float = weight(0.53, 0, 1, "The share of a tool's value that paying with it is taken to cost.")
    recovery_boost: float = weight(1.6, 0, 4, "The weight given to the extra cards that an effect recovers.")

    # The constants below decide which cards are kept and crafted.
    overlap: float = weight(
        0.047, 0, 0.16, "The share of its value that a card in hand loses for each use of items for its job."
    )
    waiting: float = weight(0.85, 0, 2, "The weight given to the gain from crafting a card later instead of now.")
    craft_cost: float = weight(1.45, 0.5, 3, "The weight given to the cards that a craft takes.")
    craft_draw: float = weight(0.33, 0, 2, "What the chance to keep a Skill card adds to a craft.")
    joining_gain: float = weight(0.41, -1, 3, "The most that a tool is expected to gain by joining an item.")

    # The constants below decide which item a new card is put in.
    sharing: float = weight(0.9, 0, 1.5, "The weight given to the gain from splitting uses between tools.")
    new_item: float = weight(0.82, 0, 3, "What a tool gains on a free die, where other tools can join it later.")
    spare_durability: float = weight(
        0.44, 0, 2, "The value of each point of durability that a joining tool adds, beyond its forecast."
    )
    lost_durability: float = weight(0.28, 0, 2, "The cost of each point of durability that is lost in joining.")
    crowding: float = weight(
        0.57, 0, 2, "What a joining tool loses for each card that is already under the item's top card."
    )
    spare_tool: float = weight(0.062, 0, 0.16, "The share that a dropped item loses per use of others for its job.")
    recycling: float = weight(0.36, 0, 2, "What dropping an item gains for each further card that it frees.")
    drop_margin: float = weight(0.71, 0, 10, "What a new item must gain for another to be dropped.")

    # The constants below decide when the party eats and cooks.
    meal_discount: float = weight(0.13, 0.01, 0.5, "The share of its worth that a meal loses by being held.")
    cooking: float = weight(0.67, 0, 1, "The chance that food is cooked although no fire is within reach.")
    overeating: float = weight(1.89, 0, 6, "The cards of recovery that may be wasted to cook one more meal.")
    fire_bonus: float = weight(2.3, 0, 5, "What a fire is worth, beyond better meals, if the party must eat.")
    held_food: float = weight(0.43, 0, 2, "The value of a way to light fires, as a share of the gain from cooking.")
    lighter_worth: float = weight(
        0.59, 0, 5, "The value of a way to light fires beyond its forecast, even with no food to cook."
    )
    seasoning: float = weight(
        0.16, 0, 1, "The share of the meals in hand on which a tool that adds to meals will be used."
    )

    # The constants below decide when the party hunts or makes a detour.
    hunting: float = weight(1.14, 0.5, 2, "The weight given to what a hunt finds, against the cards that it takes.")
    spare_slots: float = weight(2.5, 0, 10, "The meals for which a party can make room by dropping tools.")
    detour_margin: float = weight(0.01, -5, 25, "The gain that a detour must exceed for the party to make it.")
    detour_cost: float = weight(0.77, 0.3, 2, "The share of a detour's cost that is left after the help of tools.")

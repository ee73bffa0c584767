"""An agent as data: the weights of the one built-in policy. docs/agents.md lists them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from sim7c import limits
from sim7c.errors import InputError, unknown


def _weight(default: float, low: float, high: float, description: str) -> Any:
    return Field(default=default, ge=low, le=high, description=description)


class Agent(BaseModel):
    """How a scripted party plays. Amounts are in cards of the Action Deck; the defaults are `steady`."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    like: str = Field(default="", exclude=True, description="An agent whose weights it has, but for those given.")
    policy: Literal["weighted", "random"] = Field(default="weighted", description="`random` ignores the weights.")

    # Draws
    caution: float = _weight(1.0, 0.1, 5, "How heavily a failure counts when it sizes a draw.")
    thumb: float = _weight(0.0, 0, 4, "Above 0, it draws this many cards for each success, whatever the odds.")
    counting: int = _weight(0, 0, 127, "With fewer cards than this in the deck, it goes by the odds of those left.")
    death_dread: float = _weight(40.0, 1, 500, "When it counts cards, what losing the game is worth.")
    backup: bool = Field(default=False, description="It draws less when a card in hand could rescue a failure.")

    # Items and hands
    item_price: float = _weight(0.7, -1, 10, "What a point of durability must save to be spent.")
    card_price: float = _weight(0.9, -1, 10, "What a card in hand must save to be discarded.")
    thrift: float = _weight(0.0, 0, 2, "The share of an item's or card's usual saving that is added to its price.")
    tool_worth: float = _weight(1.0, 0, 3, "How highly it rates items, against what they should save.")
    craft_margin: float = _weight(2.0, -10, 50, "What an item must gain over its cost to be crafted.")
    scarcity: float = _weight(0.0, 0, 10, "How much dearer a craft seems as the deck and the food run out.")
    keep_margin: float = _weight(0.3, 0, 50, "What a Skill card must add to a hand to be kept.")
    stacking: float = _weight(0.25, 0, 1, "The share of its worth that an item keeps when it adds no durability.")
    die_price: float = _weight(0.6, 0, 10, "What it costs to fill a free die.")
    larder: float = _weight(0.0, 0, 20, "What more it costs to put a tool on the last die that food could have.")
    variety: float = _weight(0.0, 0, 1, "The share of its worth that an item loses if others already do its job.")
    foresight: float = _weight(0.0, 0, 20, "What an item gains if it helps with the next obstacle or goal.")
    state_dread: float = _weight(2.5, 0, 50, "What it would pay to be rid of a State, penalties apart.")
    experience: float = _weight(1.0, 0, 10, "What an experience card is worth.")

    # Food and detours
    hunger: int = _weight(6, 0, 127, "With this few cards in the deck it eats what it has, and spends only on food.")
    waste: float = _weight(1.0, -60, 60, "The cards of a meal that may go to waste. Below 0, it eats late.")
    fire_room: float = _weight(0.7, 0, 1, "The share of its food that the pile must hold before it lights a fire.")
    fire_margin: float = _weight(0.5, -10, 50, "What cooking must gain for a fire to be lit.")
    food_room: float = _weight(1.0, 0, 5, "The share of a hunt's yield that the pile must hold first.")
    food_worth: float = _weight(1.0, 0.1, 3, "How highly it rates the prey of a ground that can be used up.")
    provisions: float = _weight(
        0.0, 0, 60, "The food that it will carry beyond its needs before it crosses an obstacle."
    )
    reluctance: float = _weight(0.0, 0, 10, "How much dearer a move seems when it leads back to food passed by.")
    errand_margin: float = _weight(0.5, -10, 50, "What a hunt, cure or detour must gain to be made.")
    save_margin: float = _weight(0.5, -10, 1000, "What a restocked ground must gain for a save.")

    # Knowledge
    knowledge: Literal["veteran", "first-time"] = Field(
        default="veteran", description="Whether it knows the map, or only what it has seen and a vague clue."
    )
    vagueness: float = _weight(
        50.0, 0, 1000, "First time: by how much it may misjudge how far a way leads from the goal."
    )
    notice: float = _weight(0.5, 0.01, 1, "First time: its chance to spot a hidden number or think of a riddle.")

    # Looking ahead
    rollouts: int = _weight(0, 0, 100_000, "The most rollouts in which it tries each serious choice; 0 is none.")
    horizon: int = _weight(1, 1, 256, "How many goals ahead a rollout is played.")

    treachery: float = _weight(0.15, 0, 1, "As a traitor, how often it takes a chance to do harm.")

    @model_validator(mode="after")
    def _sees_no_map(self) -> "Agent":
        if self.rollouts and self.knowledge == "first-time":
            raise InputError("a first-time agent cannot have rollouts, which would show it the map")
        return self


def with_likenesses(agents: Any) -> Any:
    """Return a table of agents as files give it, with each `like` replaced by the weights that it names."""

    def weights(name: str, seen: tuple[str, ...]) -> Any:
        own = agents[name]
        like = own.get("like") if isinstance(own, dict) else None
        if not like or not isinstance(like, str):
            return own
        if like not in agents:
            raise InputError(f"{name}.like: {unknown('agent', like, agents)}")
        if like in seen or len(seen) > limits.INCLUDE_DEPTH:
            raise InputError(f"{name}.like: it leads in a circle, or through more than {limits.INCLUDE_DEPTH} agents")
        base = weights(like, (*seen, like))
        return (base if isinstance(base, dict) else {}) | own | {"like": ""}

    return {name: weights(name, (name,)) for name in agents} if isinstance(agents, dict) else agents

"""An agent as data: the weights of the one built-in policy. docs/agents.md lists them."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from sim7c import limits
from sim7c.errors import InputError, unknown

# Files that were saved by an earlier release may contain these weights, which have no effect.
_REMOVED_WEIGHTS = frozenset({
    "backup", "thumb", "scarcity", "keep_margin", "die_price", "foresight",
    "waste", "fire_room", "fire_margin", "food_room", "food_worth", "reluctance",
})  # fmt: skip


def weight(default: float, low: float, high: float, description: str) -> Any:
    """Return the field of a number with this range."""
    return Field(default=default, ge=low, le=high, description=description)


class Agent(BaseModel):
    """How a scripted party plays. Amounts are in cards of the Action Deck; the defaults are `steady`."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False, defer_build=True)

    like: str = Field(default="", exclude=True, description="An agent whose weights it has, but for those given.")
    policy: Literal["weighted", "random"] = Field(default="weighted", description="`random` ignores the weights.")

    skill: float = weight(0.5, 0, 1, "How exactly it plays: novice has 0, steady 0.5 and expert 1.")

    # Draws
    caution: float = weight(0.83, 0.1, 5, "How heavily a failure counts when it sizes a draw.")
    counting: int = weight(0, 0, 127, "With fewer cards than this in the deck it counts them, whatever its skill.")
    death_dread: float = weight(11.0, 1, 500, "What losing the game is worth, against cards saved.")

    # Items and hands
    item_price: float = weight(0.0, -1, 10, "What a point of durability must save to be spent, besides its `thrift`.")
    card_price: float = weight(0.1, -1, 10, "What a card in hand must save to be discarded, besides its `thrift`.")
    thrift: float = weight(0.38, 0, 2, "The share of an item's or card's later saving that is added to its price.")
    tool_worth: float = weight(0.83, 0, 3, "How highly it rates items, against what they should save.")
    craft_margin: float = weight(-0.2, -10, 50, "What an item must gain over its cost to be crafted.")
    stacking: float = weight(0.1, 0, 1, "The share of its worth that a tool adds to an item with a better one.")
    larder: float = weight(5.7, 0, 20, "What room for food is worth, to a party that has none.")
    variety: float = weight(0.4, 0, 1, "The share of its worth that an item loses if others already do its job.")
    state_dread: float = weight(0.39, 0, 50, "What it would pay to be rid of a State, penalties apart.")
    experience: float = weight(0.73, 0, 10, "What an experience card is worth where it can be spent.")

    # Food and detours
    hunger: int = weight(13, 0, 127, "With fewer cards than this in the deck, life is dearer and it eats sooner.")
    provisions: float = weight(15.0, 0, 60, "The food that it will carry beyond the needs of the way ahead.")
    errand_margin: float = weight(0.0, -10, 50, "What a hunt, cure or detour must gain to be made.")
    save_margin: float = weight(0.5, -10, 1000, "What a restocked ground must gain for a save.")

    # Knowledge
    knowledge: Literal["veteran", "first-time"] = Field(
        default="veteran", description="Whether it knows the map, or only what it has seen and a vague clue."
    )
    vagueness: float = weight(
        50.0, 0, 1000, "First time: by how much it may misjudge how far a way leads from the goal."
    )
    notice: float = weight(0.5, 0.01, 1, "First time: its chance to spot a hidden number or think of a riddle.")

    # Looking ahead
    rollouts: int = weight(0, 0, 100_000, "The most rollouts in which it tries each serious choice; 0 is none.")
    horizon: int = weight(1, 1, 256, "How many goals ahead a rollout is played.")

    treachery: float = weight(0.15, 0, 1, "As a traitor, how often it takes a chance to do harm.")

    @model_validator(mode="before")
    @classmethod
    def _drop_removed_weights(cls, stored: Any) -> Any:
        """Ignore the weights that no longer exist, so that agents saved by an earlier release still load."""
        if not isinstance(stored, dict):
            return stored
        return {name: value for name, value in stored.items() if name not in _REMOVED_WEIGHTS}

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

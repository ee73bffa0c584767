"""The weights that define an agent, which is a scripted player. docs/agents.md explains each one."""

from typing import Any, Literal

from pydantic import ConfigDict, Field, model_validator

from sim7c import limits
from sim7c.content.language.fields import StrictModel
from sim7c.errors import InputError, unknown

# The names of agent settings that have no effect. Users' saved files may contain them, so they are accepted and
# ignored.
_REMOVED_WEIGHTS = frozenset({
    "backup", "thumb", "scarcity", "keep_margin", "die_price", "foresight",
    "waste", "fire_room", "fire_margin", "food_room", "food_worth", "reluctance",
})  # fmt: skip


def weight(default: float, low: float, high: float, description: str) -> Any:
    """Return a pydantic field for a weight that must lie between `low` and `high`."""
    return Field(default=default, ge=low, le=high, description=description)


class Agent(StrictModel):
    """The settings of a scripted player. Amounts are in Action Deck cards, and the defaults are those of `steady`."""

    model_config = ConfigDict(allow_inf_nan=False)

    like: str = Field(default="", exclude=True, description="The agent to inherit all other weights from.")
    policy: Literal["weighted", "random"] = Field(default="weighted", description="`random` ignores the weights.")

    skill: float = weight(0.5, 0, 1, "How well the agent plays: novice has 0, steady 0.5 and expert 1.")

    # Weights for deciding how many cards to draw.
    caution: float = weight(0.92, 0.1, 5, "How much a failure counts when choosing how many cards to draw.")
    counting: int = weight(0, 0, 127, "Below this deck size, the agent counts cards whatever its skill.")
    death_dread: float = weight(7.0, 1, 500, "How many cards the agent would pay to avoid losing the game.")

    # Weights for using, crafting and keeping cards.
    item_price: float = weight(-0.07, -1, 10, "The saving needed to spend a point of durability, on top of `thrift`.")
    card_price: float = weight(0.12, -1, 10, "The saving needed to discard a card from the hand, on top of `thrift`.")
    thrift: float = weight(0.51, 0, 2, "The share of an item's or card's later saving that is added to its price.")
    tool_worth: float = weight(0.95, 0, 3, "An item's value, as a multiple of the cards it is expected to save.")
    craft_margin: float = weight(-0.79, -10, 50, "What an item must gain over its cost to be crafted.")
    stacking: float = weight(0.02, 0, 1, "The share of a tool's value that counts when stacked with a better tool.")
    larder: float = weight(2.3, 0, 20, "The value of inventory space for food, to a party that has none.")
    variety: float = weight(0.59, 0, 1, "The share of its worth that an item loses if others already do its job.")
    state_dread: float = weight(0.14, 0, 50, "What the agent would pay to lose a State, apart from its penalties.")
    experience: float = weight(0.69, 0, 10, "What an experience card is worth where it can be spent.")

    # Weights for eating, hunting and other detours.
    hunger: int = weight(7, 0, 127, "Below this deck size, the agent values cards more and eats sooner.")
    provisions: float = weight(15.0, 0, 60, "How much food the agent carries beyond what the way ahead needs.")
    errand_margin: float = weight(0.0, -10, 50, "What a hunt, cure or detour must gain to be made.")
    save_margin: float = weight(0.5, -10, 1000, "The gain from restocked hunting grounds that justifies a save.")

    # What the agent knows about the map.
    knowledge: Literal["veteran", "first-time"] = Field(
        default="veteran", description="Whether it knows the map, or only what it has seen and a vague clue."
    )
    vagueness: float = weight(50.0, 0, 1000, "How far a first-time agent may misjudge a path's distance from the goal.")
    notice: float = weight(0.5, 0.01, 1, "A first-time agent's chance to spot a hidden number or solve a riddle.")

    # Settings for simulating the game ahead before a decision.
    rollouts: int = weight(0, 0, 100_000, "The most simulated games for each promising choice; 0 turns this off.")
    horizon: int = weight(1, 1, 256, "How many goals ahead a rollout is played.")

    treachery: float = weight(0.15, 0, 1, "As a traitor, how often it takes a chance to do harm.")

    @model_validator(mode="before")
    @classmethod
    def _drop_removed_weights(cls, stored: Any) -> Any:
        """Remove the obsolete settings from an agent's stored data, so that a saved file that has them still loads."""
        if not isinstance(stored, dict):
            return stored
        return {name: value for name, value in stored.items() if name not in _REMOVED_WEIGHTS}

    @model_validator(mode="after")
    def _first_time_has_no_rollouts(self) -> "Agent":
        if self.rollouts and self.knowledge == "first-time":
            raise InputError("a first-time agent cannot have rollouts, which would show it the map")
        return self


def with_likenesses(agents: Any) -> Any:
    """Return a file's table of agents, in which each agent with a `like` key has inherited that agent's weights."""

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

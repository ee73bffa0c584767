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

    skill: float = _weight(0.7, 0, 1, "x")
    counting: int = _weight(0, 0, 127, "x")
    caution: float = _weight(1.1, 0.1, 5, "x")
    death_dread: float = _weight(40.0, 1, 500, "x")
    hunger: float = _weight(6.0, 0, 127, "x")
    fear: float = _weight(1.0, 0, 10, "x")
    scarcity: float = _weight(0.3, 0, 0.95, "x")
    plenty: float = _weight(20.0, 1, 100, "x")
    dry: float = _weight(0.3, 0, 3, "x")
    item_price: float = _weight(0.1, -2, 10, "x")
    card_price: float = _weight(0.0, -3, 10, "x")
    thrift: float = _weight(0.85, 0, 2, "x")
    card_thrift: float = _weight(0.8, 0, 2, "x")
    craft_margin: float = _weight(0.3, -5, 50, "x")
    waiting: float = _weight(0.7, 0, 2, "x")
    keep_margin: float = _weight(1.0, 0, 50, "x")
    duplicate: float = _weight(1.0, -3, 10, "x")
    stacking: float = _weight(0.5, 0, 1, "x")
    overlap: float = _weight(0.7, 0, 1.5, "x")
    variety: float = _weight(0.8, 0, 2, "x")
    die_price: float = _weight(0.6, 0, 10, "x")
    larder: float = _weight(6.0, 0, 60, "x")
    meal_keep: float = _weight(0.93, 0.5, 0.99, "x")
    cooking: float = _weight(0.7, 0, 1, "x")
    cooking_far: float = _weight(0.5, 0, 1, "x")
    fire_margin: float = _weight(0.0, -5, 50, "x")
    provisions: float = _weight(15.0, 0, 100, "x")
    reluctance: float = _weight(0.2, 0, 10, "x")
    errand_margin: float = _weight(0.2, -3, 50, "x")
    save_margin: float = _weight(1.0, -10, 1000, "x")
    keep_gain: float = _weight(0.3, 0, 0.9, "x")
    learning: float = _weight(3.0, 0, 20, "x")
    state_discards: float = _weight(1.5, 0, 5, "x")
    state_dread: float = _weight(1.0, 0, 50, "x")
    own_share: float = _weight(0.8, 0, 2, "x")
    payer: float = _weight(0.5, 0, 5, "x")
    craft_rate: float = _weight(0.3, 0, 1, "x")
    fire_worth: float = _weight(4.5, 0, 15, "x")
    fire_here: float = _weight(1.0, 0, 3, "x")
    fire_rate: float = _weight(0.3, 0, 1, "x")
    experience: float = _weight(1.0, 0, 10, "x")
    tool_worth: float = _weight(1.0, 0, 3, "x")
    knack_worth: float = _weight(1.0, 0, 3, "x")
    passive_worth: float = _weight(0.8, 0, 2, "x")
    renewed: float = _weight(0.5, 0, 2, "x")
    item_decay: float = _weight(0.95, 0.5, 1, "x")
    hand_decay: float = _weight(0.88, 0.5, 1, "x")
    other_decay: float = _weight(0.96, 0.5, 1, "x")
    holding: float = _weight(0.02, -0.2, 1, "x")
    face_price: float = _weight(0.05, 0, 1, "x")
    trait: float = _weight(0.05, 0, 1, "x")
    hand_share: float = _weight(0.8, 0, 2, "x")
    aid: float = _weight(0.4, 0.01, 1, "x")
    find_worth: float = _weight(0.9, 0, 3, "x")
    food_worth: float = _weight(1.0, 0.1, 3, "x")
    large: float = _weight(4.0, 0, 50, "x")
    large_share: float = _weight(0.6, 0, 2, "x")
    shortcut: float = _weight(0.3, 0, 2, "x")

    @property
    def counted_below(self) -> int:
        return max(self.counting, round(max(0.0, self.skill - 0.7) / 0.3 * 12))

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

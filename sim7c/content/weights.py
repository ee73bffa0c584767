"""An agent as data: the weights of the one built-in policy."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Agent(BaseModel):
    """How a scripted party plays. Amounts are in cards of the Action Deck; the defaults are `steady`."""

    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)

    policy: Literal["weighted", "random"] = Field(default="weighted", description="`random` ignores the weights.")
    caution: float = Field(default=1.0, ge=0.1, le=5, description="How heavily a failure counts when it sizes a draw.")
    item_price: float = Field(default=0.7, ge=0, le=10, description="What a point of durability must save to be spent.")
    card_price: float = Field(default=0.9, ge=0, le=10, description="What a card in hand must save to be discarded.")
    craft_margin: float = Field(
        default=0.5, ge=-10, le=50, description="What an item must gain over its cost to be crafted."
    )
    errand_margin: float = Field(default=0.5, ge=-10, le=50, description="What a hunt or detour must gain to be made.")
    state_dread: float = Field(
        default=2.5, ge=0, le=50, description="What it would pay to be rid of a State, penalties apart."
    )
    keep_margin: float = Field(
        default=0.3, ge=-10, le=50, description="What a Skill card must add to a hand to be kept."
    )
    save_margin: float = Field(
        default=0.5, ge=-10, le=1000, description="What a restocked ground must gain for a save."
    )
    stacking: float = Field(
        default=0.4,
        ge=0,
        le=1,
        description="The share of its worth that an item keeps when it joins one without adding durability.",
    )
    waste: float = Field(
        default=1.0, ge=-60, le=60, description="The cards of a meal that may go to waste; below 0 it eats late."
    )
    hunger: int = Field(default=6, ge=0, le=127, description="With this few cards in the deck it eats whatever it has.")
    food_room: float = Field(
        default=1.0, ge=0, le=5, description="The share of a hunt's yield that the pile must hold first."
    )
    fire_room: float = Field(
        default=0.7, ge=0, le=1, description="The share of its food that the pile must hold before it lights a fire."
    )
    treachery: float = Field(
        default=0.15, ge=0, le=1, description="As a traitor, how often it takes a chance to do harm."
    )

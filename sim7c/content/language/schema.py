"""The pydantic models that define every key of a scenario file. docs/content.md explains them to designers."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, model_validator
from typing_extensions import override

from sim7c import limits
from sim7c.content.language.effects import parse_condition
from sim7c.content.language.fields import (
    ActionTypes,
    Direction,
    Effects,
    Faces,
    FaceText,
    Id,
    Kind,
    Modifiers,
    Number,
    Route,
    RouteEntries,
    StrictModel,
    Text,
    checked_by,
    for_players,
    per_player,
)
from sim7c.content.language.goals import parse_goal
from sim7c.content.language.weights import Agent, with_likenesses
from sim7c.errors import InputError

FORMAT = 1


class Action(StrictModel):
    """An action that a character can attempt by drawing cards, with its cost, its difficulty and its consequences."""

    type: Text = Field(default="", description="The action type. Left out, it is the action's ID.")
    cost: Annotated[int | list[int], per_player(0, limits.COST)] = Field(
        default=0, description="The least number of cards to draw: one number, or one for each of 1-4 players."
    )
    need: Annotated[int | list[int], per_player(0, limits.NEED)] = Field(
        default=0, description="The successes needed: one number, or one for each of 1-4 players."
    )
    locked: bool = Field(default=False, description="No extra cards may be drawn, and there is no group trade.")
    success: Effects = Field(default=[], description="What happens on a success, in order.")
    failure: Effects = Field(default=[], description="What happens on a failure, in order.")
    requires: list[Annotated[str, checked_by(parse_condition)]] = Field(
        default=[], max_length=8, description="Conditions that must all hold."
    )
    everyone: bool = Field(default=False, description="Every character must be there and take part.")
    alone: bool = Field(default=False, description="Nobody may help.")
    mandatory: bool = Field(default=False, description="It must be taken when its card appears, or on arrival.")
    once: bool = Field(default=False, description="It cannot be taken again after a success.")
    discounts: dict[str, Annotated[int, Field(ge=0, le=limits.COST)]] = Field(
        default={}, max_length=4, description="Resource = cards saved where that resource is at hand."
    )
    direction: Direction | None = Field(default=None, description="On a Weather card: the way that this action flies.")
    section: Literal["upstream", "downstream"] | None = Field(default=None, description="Where the barge must be.")
    secret: Literal["hidden", "riddle"] | None = Field(
        default=None, description="A hidden number (free, and no action) or a riddle. An agent may miss either."
    )

    def cost_for(self, players: int) -> int:
        """Return the minimum number of cards to draw in a game with this many players."""
        return for_players(self.cost, players)

    def need_for(self, players: int) -> int:
        """Return the number of successes needed in a game with this many players."""
        return for_players(self.need, players)


Actions = Annotated[dict[Id, Action], Field(max_length=limits.ACTIONS_ON_CARD)]


class Named(StrictModel):
    """The base class for entries that have a display name and can be flagged as invented stand-ins."""

    name: Text = Field(default="", description="The name shown. Left out, it is the ID.")
    stand_in: bool = Field(
        default=False, description="True for content that stands in for a card whose text is not public."
    )


class Card(Named):
    """An Adventure, Exploration or Skill card."""

    kind: Kind = Field(description="What the card is.")
    number: Number | None = Field(default=None, description="Its number in the Adventure Deck.")
    color: Literal["green", "gold", "white"] = Field(default="green", description="The colour of its back.")
    copies: int = Field(default=1, ge=0, le=limits.CARDS, description="How many there are.")
    area: str | None = Field(
        default=None, description="A terrain's area; on a card with no number, its Exploration deck."
    )
    actions: Actions = Field(default={}, description="Its actions, by ID.")
    effects: Modifiers = Field(default=[], description="Its lasting effects.")
    on_reveal: Effects = Field(default=[], description="What happens when it is taken.")
    keywords: list[str] = Field(default=[], description="Keywords, for joining items and for effects that name one.")
    tags: list[str] = Field(default=[], description="Labels for rules.leave_out.")
    resources: list[str] = Field(default=[], description="The resources that it lends to its terrain.")
    arrows: dict[Direction, Number] = Field(
        default={}, description="Direction = the number of the card that lies that way."
    )
    events: list[Number] = Field(
        default=[],
        max_length=limits.EVENTS_ON_TERRAIN,
        description="Permanent events or Weather laid with this terrain.",
    )
    wind: bool = Field(default=False, description="The terrain shows the wind rose: it is left by flying.")
    flow: Direction | None = Field(default=None, description="The terrain shows Flow: the arrow that leads downstream.")
    face: FaceText | None = Field(default=None, description="A Skill or Advanced Skill card's face.")
    owner: str | None = Field(default=None, description="The character whose own Skill card this is.")
    durability: int = Field(
        default=0, ge=0, le=6, description="An item's durability. A Skill card with one can be crafted."
    )
    wears: bool = Field(default=True, description="If false, using this item costs no durability.")
    banners: dict[str, Annotated[int, Field(ge=1, le=999)]] = Field(
        default={}, description="Banner = the value that this item or quest item adds to a number."
    )
    banish: bool = Field(default=False, description="A temporary event that is banished, not discarded, once resolved.")
    predator: bool = Field(default=False, description="When revealed among others, it must be the one faced.")
    hunting_ground: bool = Field(
        default=False, description="It is a hunting ground, for reports and rules.banish_grounds."
    )
    discards: bool = Field(default=False, description="A State with the discard icon.")
    companion: Number | None = Field(default=None, description="A card that comes and goes with this Bonus card.")
    price: int = Field(default=0, ge=0, le=99, description="The experience cards that an Advanced Skill costs.")

    @property
    def key(self) -> str:
        """The card's number as effects and arrows refer to it, such as `012` or `white 012`. Empty if it has none."""
        if self.number is None:
            return ""
        return f"white {self.number}" if self.color == "white" and self.number.isdigit() else self.number

    @property
    def deck_face(self) -> str:
        """The face that the card shows in the Action Deck, or an empty string if it never goes into that deck."""
        return "curse" if self.kind == "curse" else self.face or ""

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> "Card":
        for key, kinds in _KINDS_THAT_ALLOW_KEY.items():
            if getattr(self, key) and self.kind not in kinds:
                raise InputError(f'"{key}" is for {" or ".join(kinds)} cards, not for a {self.kind} card')
        if self.kind in ("skill", "advanced"):
            if self.face in (None, "curse") or self.area:
                raise InputError('a Skill card needs a "face" other than curse, and has no "area"')
            if self.number and (self.owner or self.kind == "advanced"):
                raise InputError('an Advanced Skill, or a Skill card with an "owner", has no "number"')
        elif self.kind in ("terrain", "obstacle", "state", "curse"):
            if not self.number:
                raise InputError(f'a {self.kind} card needs a "number"')
        elif bool(self.number) == bool(self.area):
            raise InputError('give either a "number" (Adventure Deck) or an "area" (its Exploration deck)')
        if self.kind == "item" and not self.durability:
            raise InputError('an item needs a "durability" of 1 or more')
        if not self.wears and not self.durability:
            raise InputError('"wears" is for cards that have a "durability"')
        if self.kind == "obstacle" and len(self.arrows) != 2:
            raise InputError('an obstacle needs two "arrows", one to the terrain on each side')
        if self.flow and self.flow not in self.arrows:
            raise InputError(f'"flow" leads {self.flow}, where there is no arrow')
        return self


_KINDS_THAT_ALLOW_KEY = {
    "arrows": ("terrain", "obstacle"),
    "events": ("terrain",),
    "wind": ("terrain",),
    "flow": ("terrain",),
    "resources": ("terrain", "permanent"),
    "face": ("skill", "advanced"),
    "owner": ("skill",),
    "durability": ("item", "skill", "advanced"),
    "banners": ("item", "skill", "advanced", "quest"),
    "banish": ("temporary",),
    "discards": ("state",),
    "companion": ("bonus",),
    "price": ("advanced",),
}


class Character(Named):
    """A playable character. The character's personal Skill cards are cards whose `owner` is this character."""

    effects: Modifiers = Field(default=[], description="Its ability.")
    actions: Actions = Field(default={}, description="Its actions, by ID.")
    tags: list[str] = Field(default=[], description="Labels for rules.leave_out.")


class Area(Named):
    """A region of the map that has its own Exploration deck."""

    explore: Action = Field(default=Action(), description="The action that explores the fog in this area.")
    forbids: ActionTypes = Field(default=[], description="Action types that cannot be taken there.")
    effects: Modifiers = Field(default=[], description="Lasting effects that hold on all of its terrains.")


class Directions(StrictModel, RouteEntries):
    """A designer's instructions for playing a curse: a `route` to follow, and terrains to `avoid`.

    The simulated players make every decision that these instructions leave open.
    """

    route: Route = Field(
        default=[],
        description="The goals as card.action, and the numbers of terrains to pass, in the order of a party that "
        "knows the curse. Without any goals, the agents choose them.",
    )
    avoid: list[Number] = Field(
        default=[],
        max_length=limits.CARDS,
        description="The numbers of terrains that the party never chooses to enter.",
    )

    @property
    @override
    def entries(self) -> list[str]:
        return self.route


class _NamedStart(Named):
    """A base class of `Curse` that exists to put `start` before `route` in the order of the fields.

    The order matters because the hash of a stored scenario depends on it.
    """

    start: Number = Field(description="The number of the terrain where it starts.")


class Curse(Directions, _NamedStart):
    """A curse, which the party must lift to win."""

    ways: dict[Id, Directions] = Field(
        default={}, max_length=limits.NAMED_WAYS, description="The designer's own ways, which `ways` shows by name."
    )
    setup: Effects = Field(default=[], description="What happens before the first action.")
    checks: list[Annotated[str, checked_by(parse_goal)]] = Field(
        default=[], max_length=limits.GOAL_FIGURES, description="Goals that `verify` plays, and `tune` aims at."
    )


class Mode(Named):
    """A game mode, such as easy or hardcore. Modes can be combined unless they belong to the same group."""

    real_card: Text = Field(default="", description="What it stands for in the box, such as: card 777.")
    group: str | None = Field(default=None, description="At most one mode of a group may be chosen.")
    revivals: int = Field(default=0, ge=0, le=limits.ACTION_CAP, description="Losses by Curse card that are undone.")
    endless: bool = Field(default=False, description="Revivals without limit.")
    deck: Faces = Field(default={}, description="Face = Skill cards added to the Action Deck.")
    start_discards: int = Field(default=0, ge=0, le=limits.DECK, description="Forced discards before the first action.")
    recovery_penalty: int = Field(
        default=0, ge=0, le=limits.DECK, description="How many fewer cards each recovery returns; at least 1 does."
    )
    min_players: int = Field(default=1, ge=1, le=limits.PLAYERS, description="The fewest players.")
    fates: int = Field(default=0, ge=0, le=99, description="Secret Fate cards, of which each player gets one.")
    traitors: int = Field(default=0, ge=0, le=99, description="How many of the Fate cards make a traitor.")
    murder: Action | None = Field(
        default=None, description="The action that a traitor may take against another character."
    )


class Limits(StrictModel):
    """The most items and cards that one character may hold."""

    items: int = Field(ge=0, le=limits.ITEMS, description="Items (dice).")
    item_size: int = Field(ge=1, le=limits.ITEM_SIZE, description="Cards in one item.")
    skill_hand: int = Field(ge=0, le=limits.HAND, description="Skill cards in hand.")
    bonus_hand: int = Field(ge=0, le=limits.HAND, description="Bonus cards in hand.")


class Rules(StrictModel):
    """The adjustable rules of the game. Their default values are in data/defaults.toml."""

    halves: Literal["chain", "single"] = Field(description="How a card with both half-stars counts.")
    items: Annotated[int | list[int], per_player(0, limits.ITEMS)] = Field(description="Items for each character.")
    item_size: Annotated[int | list[int], per_player(1, limits.ITEM_SIZE)] = Field(description="Cards in one item.")
    skill_hand: Annotated[int | list[int], per_player(0, limits.HAND)] = Field(description="Skill cards in hand.")
    bonus_hand: Annotated[int | list[int], per_player(0, limits.HAND)] = Field(description="Bonus cards in hand.")
    five_players: Limits | None = Field(
        default=None, description="The limits for a fifth player; without them there is none."
    )
    paranoia: bool = Field(description="A failed action with several involved makes the active character Paranoid.")
    paranoid: Number = Field(description="The number of the Paranoid State.")
    saving: bool = Field(description="The party may save.")
    save_interval: int = Field(ge=1, le=limits.ACTION_CAP, description="The fewest actions between saves.")
    forgetting: bool = Field(
        default=False, description="At a save, a first-time party forgets the terrains that it saw."
    )
    revivals: int = Field(ge=0, le=limits.ACTION_CAP, description="Revivals, on top of a mode's.")
    banish_grounds: bool = Field(description="If false, a hunting ground that would be banished is discarded.")
    auto_success: int = Field(ge=0, le=limits.DECK, description="Drawing this many cards always succeeds; 0 is off.")
    leave_out: list[str] = Field(description="Cards and characters with any of these tags stay in the box.")
    characters: list[str] = Field(description="Who plays, in seat order. Seats left over are dealt at random.")
    new_characters: bool = Field(description="A player whose character is eliminated goes on with a new one.")
    table_size: int = Field(ge=0, le=limits.CARDS, description="The most terrains that the table holds; 0 is no limit.")
    trade_cost: int = Field(ge=0, le=limits.COST, description="Forced discards for giving or swapping an item.")
    action_cap: int = Field(ge=1, le=limits.ACTION_CAP, description="A game this long is stalled.")
    strain: int = Field(
        default=0,
        ge=limits.LEAST_STRAIN,
        le=limits.STRAIN,
        description="Forced discards for every 100 cards drawn for actions. If negative, that many are recovered.",
    )

    def limits_for(self, players: int) -> Limits:
        """Return the limits on hands and items for this many players (rule S2)."""
        if players > 4 and self.five_players:
            return self.five_players
        return Limits(**{key: for_players(getattr(self, key), players) for key in Limits.model_fields})


class Deck(StrictModel):
    """Cards of the Action Deck that have a face and no effect."""

    common: Faces = Field(default={}, description="Face = copies, whoever plays.")
    character: Faces = Field(default={}, description="Face = copies, for each character in play.")


class ScheduleEntry(StrictModel):
    """A planned event in which a player leaves the game, returns to it or joins it."""

    after: int = Field(ge=0, le=limits.ACTION_CAP, description="The number of actions after which it happens.")
    event: Literal["leave", "return", "join"] = Field(description="What happens.")
    player: int = Field(default=1, ge=1, le=limits.PLAYERS, description="The seat that leaves or returns.")


class Content(StrictModel):
    """Everything that a scenario defines, after all of its files have been merged."""

    action_types: ActionTypes = Field(max_length=limits.ACTION_TYPES, description="Action types; files add to them.")
    moving_types: ActionTypes = Field(
        default=[],
        max_length=limits.ACTION_TYPES,
        description="The action types that move the party; files add to them.",
    )
    resources: list[Text] = Field(max_length=limits.RESOURCES, description="Resources; files add to them.")
    rules: Rules
    deck: Deck = Deck()
    modes: dict[Id, Mode] = Field(default={})
    agents: Annotated[dict[Id, Agent], BeforeValidator(with_likenesses)] = Field(default={})
    characters: dict[Id, Character] = Field(default={}, max_length=limits.CHARACTERS)
    areas: dict[Id, Area] = Field(default={}, max_length=limits.AREAS)
    cards: dict[Id, Card] = Field(default={})
    curses: dict[Id, Curse] = Field(default={})
    schedule: dict[Id, ScheduleEntry] = Field(default={}, max_length=limits.SCHEDULE)

"""Which cards and characters can be valued, and the versions of the game that are compared to value each.

A character's own card is valued with that character at the table. An Advanced Skill is bought too seldom to show in a
win rate, so its effect is valued in games that start with it in the deck.
"""

from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from json import dumps

from sim7c import limits
from sim7c.content import survey
from sim7c.content.language.schema import Card, Character, Content
from sim7c.content.paths import Keys, dotted
from sim7c.content.places import own_cards
from sim7c.errors import InputError, unknown
from sim7c.report import Row, unreported
from sim7c.runner import CellSpec, Keep, Variant, texts
from sim7c.studies.common.held_ways import lies_on_the_map

PRICED_KINDS = ("skill", "advanced", "item")
STORY_KINDS = ("state", "quest", "bonus")
"""The kinds of card that are valued only if the party meets them, since most belong to other curses."""
_HIGHEST_PRICE = 99  # the most experience points that an Advanced Skill can cost


class Subject(Row):
    """A card or a character to be valued, with the versions of the game that are played to value it.

    Attributes:
        card: The ID of the card or character.
        kind: The card's kind, or "character".
        owner: The ID of the character whose own card this is, if any.
        without: "effect" if the version `blank` takes away the card's effect, or "card" if it removes the whole card.
        cost: What it costs to buy, craft or use the card, if it has a cost.
        cost_keys: The place of that cost in the content.
        printed: The card or character as the content defines it.
        base: The version in which the card or character has its effect.
        blank: The version `base` without that effect.
        at_table: The version with the card's owner at the table and no other edit. Changes of cost are measured in it.
    """

    card: str
    name: str
    kind: str = "character"
    owner: str | None = None
    copies: int = 1
    stand_in: bool
    without: str = "effect"
    cost: int | None = None
    cost_keys: Keys = unreported(default=())
    printed: Card | Character = unreported()
    base: Variant = unreported()
    blank: Variant = unreported()
    at_table: Variant = unreported()

    @property
    def on_the_map(self) -> bool:
        """Whether this card is found on the map, so that editing it may change the best way through the curse."""
        return isinstance(self.printed, Card) and lies_on_the_map(self.printed)

    @property
    def has_judged_cost(self) -> bool:
        """Whether the `prices` command works out what this card should cost. It skips food and Advanced Skills."""
        actions = self.printed.actions.items()
        is_food = self.kind == "item" and any((action.type or name) == "eat" for name, action in actions)
        return self.cost is not None and self.kind in ("skill", "item") and not is_food

    def repriced(self, step: int) -> Variant | None:
        """Return the version of the game in which the card costs `step` more, or None if that cost is not allowed."""
        highest = _HIGHEST_PRICE if self.kind == "advanced" else limits.COST
        if self.cost is None or not 0 <= self.cost + step <= highest:
            return None
        return replace(self.at_table.edited(f"{dotted(self.cost_keys)}={self.cost + step}"), replanned=False)


def detailed(cell: CellSpec, *edits: str) -> Variant:
    """Return a version of the game with these edits, whose statistics also count the uses of each card and action."""
    return Variant(cell, edits, replanned=bool(edits), keep=Keep.WINS | Keep.DETAILS)


def subjects_of(cell: CellSpec, only: set[str] | None) -> list[Subject]:
    """Return every card and character of a game that can be valued, or `only` those with these IDs."""
    content = cell.scenario.content
    goals = [goal for curse in content.curses for goal in survey.goals(content, curse)]
    cards = [
        _card(cell, name, card, on_route=any(goal.startswith(f"{name}.") for goal in goals))
        for name, card in survey.cards_in_box(content).items()
        if card.kind in PRICED_KINDS + STORY_KINDS and (only is None or name in only)
    ]
    return cards + [
        _character(cell, name) for name in survey.characters_in_box(content) if only is None or name in only
    ]


def asked_about(subjects: list[Subject], only: set[str] | None, *, built_in: bool) -> list[Subject]:
    """Return the cards and characters to value: those named by `only`, or else the user's own, or else all.

    With `built_in`, the user's own cards are not preferred to the built-in ones.
    """
    if only is not None:
        return [subject for subject in subjects if subject.card in only]
    own = own_cards(subjects[0].base.cell.scenario) if subjects and not built_in else set()
    return [subject for subject in subjects if subject.card in own] or subjects


def matching_ids(content: Content, only: str | Iterable[str]) -> set[str] | None:
    """Return the IDs of the cards and characters that match the option `only`, or None if it holds no pattern."""
    cards, characters = survey.cards_in_box(content), survey.characters_in_box(content)
    known, chosen = [*cards, *characters], set[str]()
    for pattern in (name.strip() for text in texts(only) for name in text.split(",")):
        found = {name for name in known if name == pattern or fnmatchcase(name, pattern)}
        if not found:
            raise InputError(f"only: {unknown('card', pattern, known)}")
        if not any(
            name in characters or cards[name].kind in PRICED_KINDS + STORY_KINDS or cards[name].actions
            for name in found
        ):
            raise InputError(f'only: "{pattern}" is no card that can be held, and has no action to value (see explain)')
        chosen |= found
    return chosen or None


def _character(cell: CellSpec, name: str) -> Subject:
    character, path, base = cell.scenario.content.characters[name], dotted(("characters", name)), _seating(cell, name)
    return Subject(
        card=name,
        name=character.name or name,
        stand_in=character.stand_in,
        printed=character,
        base=base,
        blank=base.edited(f"{path}.effects=[]", f"{path}.actions={{}}"),
        at_table=base,
    )


def _card(cell: CellSpec, name: str, card: Card, *, on_route: bool) -> Subject:
    """Return a card to be valued, with the two versions of the game in which it has and lacks its effect.

    If the card is `on_route` (needed to lift the curse), it keeps its actions in both.
    """
    path, at_table = dotted(("cards", name)), _seating(cell, card.owner)
    base = detailed(cell, f"{path}.kind=skill", f"{path}.price=0") if card.kind == "advanced" else at_table
    # A card is normally valued by removing its effect. A State, or a quest item with no effect, matters merely by being
    # held, so it is valued by removing the whole card.
    has_effect = card.effects or card.banners or card.actions or card.on_reveal
    removed = not on_route and (card.kind == "state" or (card.kind in STORY_KINDS and not has_effect))
    blanking = ["effects=[]", "banners={}"]
    if not on_route:
        blanking += ["actions={}", "on_reveal=[]", f"durability={1 if card.kind == 'item' else 0}", "wears=true"]
    blank = base.edited(*(f"{path}.{edit}" for edit in (["copies=0"] if removed else blanking)))
    is_plain_skill = card.kind in ("skill", "advanced") and not (on_route or card.banners or card.companion)
    cost_keys, cost = ((), None) if removed else _cost(cell, name, card)
    return Subject(
        card=name,
        name=card.name or name,
        kind=card.kind,
        owner=card.owner,
        copies=card.copies,
        stand_in=card.stand_in,
        without="card" if removed else "effect",
        cost=cost,
        cost_keys=cost_keys,
        printed=card,
        base=base,
        blank=replace(blank, blanked=(name, base.edits)) if is_plain_skill else blank,
        at_table=at_table,
    )


def _cost(cell: CellSpec, name: str, card: Card) -> tuple[Keys, int | None]:
    """Return the place and the value of a card's cost: its price, or the cost of crafting it or of its first action."""
    if card.kind == "advanced":
        return ("cards", name, "price"), card.price
    if not card.actions:
        return (), None
    placed = (survey.placed(cell.scenario.content, (key,), action, card) for key, action in card.actions.items())
    chosen = max(placed, key=lambda action: any(effect.verb == "craft" for effect in action.success))
    entry = (min(cell.players, 4) - 1,) if isinstance(chosen.action.cost, list) else ()
    return ("cards", name, "actions", *chosen.keys, "cost", *entry), chosen.action.cost_for(cell.players)


def _seating(cell: CellSpec, character: str | None) -> Variant:
    """Return a version of the game in which this character plays. If not in the party, they replace its last member."""
    party = cell.scenario.content.rules.characters[: cell.players]
    if character is None or character in party:
        return detailed(cell)
    return detailed(cell, f"rules.characters={dumps([*party[: cell.players - 1], character], ensure_ascii=False)}")

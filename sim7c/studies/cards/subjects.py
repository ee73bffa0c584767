"""The variants by which `cards` values a card or a character: the game with it, and the game without its effect.

A character's own card is valued with its owner at the table. An Advanced Skill is bought too seldom to show in a win
rate, so its effect is valued as if it had been learned before the game.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from json import dumps

from sim7c import limits
from sim7c.content import survey
from sim7c.content.language.schema import Card, Character
from sim7c.content.paths import Keys, dotted
from sim7c.content.scenario import Scenario
from sim7c.errors import InputError, unknown
from sim7c.runner import CellSpec, texts
from sim7c.runner.trials import Trial

DEALT = ("skill", "advanced", "item")
FOUND = ("state", "quest", "bonus")
"""Kinds that are valued only if the party meets them. Most of those in the box belong to other curses."""
KINDS = DEALT + FOUND
_HIGHEST_PRICE = 99


@dataclass(frozen=True)
class Subject:
    """A card or character, and its variants."""

    id: str
    printed: Card | Character
    base: Trial  # the game in which its effect is valued
    blank: Trial
    removed: bool = False  # `blank` has the whole card taken out, and not only its effect
    cost: int | None = None
    cost_base: Trial | None = None
    repriced: dict[str, Trial] = field(default_factory=dict)  # by column
    cost_keys: Keys = ()

    @property
    def cost_path(self) -> str:
        """The path of its cost, or an empty text."""
        return dotted(self.cost_keys)

    @property
    def kind(self) -> str:
        """The card's kind, or "character"."""
        return self.printed.kind if isinstance(self.printed, Card) else "character"


class Subjects:
    """Makes the subjects of one cell. `base` is the unchanged game."""

    def __init__(self, spec: CellSpec) -> None:
        self.base = Trial(spec, tallied=True)
        self._spec, self._content = spec, spec.scenario.content
        self._goals = [goal for curse in self._content.curses for goal in survey.goals(self._content, curse)]
        self._seated: dict[str | None, Trial] = {None: self.base}

    def named(self, only: set[str] | None) -> list[Subject]:
        """Return every card and character that can be valued, or those with these IDs."""
        cards = {name: card for name, card in survey.cards_in_box(self._content).items() if card.kind in KINDS}
        return [
            *(self._card(name, card) for name, card in cards.items() if only is None or name in only),
            *(
                self._character(name)
                for name in survey.characters_in_box(self._content)
                if only is None or name in only
            ),
        ]

    def _character(self, name: str) -> Subject:
        path, base = dotted(("characters", name)), self._with(name)
        blank = Trial(self._spec, (*base.changes, f"{path}.effects=[]", f"{path}.actions={{}}"))
        return Subject(name, self._content.characters[name], base, blank)

    def _card(self, name: str, card: Card) -> Subject:
        path = dotted(("cards", name))
        base = cost_base = self._with(card.owner)
        if card.kind == "advanced":
            base = Trial(self._spec, (f"{path}.kind=skill", f"{path}.price=0"), tallied=True)
        # To hold any State is a burden, and a card with no effect of its own serves by being held.
        plain = not (card.effects or card.banners or card.actions or card.on_reveal)
        if (card.kind == "state" or (card.kind in FOUND and plain)) and not self._has_a_goal(name):
            return Subject(name, card, base, Trial(self._spec, (f"{path}.copies=0",)), removed=True)
        blank = Trial(self._spec, (*base.changes, *self._blanking(name, card)))
        cost_keys, cost, highest = self._price(name, card)
        repriced = {
            column: Trial(self._spec, (*cost_base.changes, f"{dotted(cost_keys)}={cost + step}"))
            for column, step in (("cost_up", 1), ("cost_down", -1))
            if cost is not None and 0 <= cost + step <= highest
        }
        return Subject(name, card, base, blank, False, cost, cost_base, repriced, cost_keys)

    def _price(self, name: str, card: Card) -> tuple[Keys, int | None, int]:
        """Return the path, the value and the limit of what it costs to buy, craft or use a card."""
        if card.kind == "advanced":
            return ("cards", name, "price"), card.price, _HIGHEST_PRICE
        if not card.actions:
            return (), None, 0
        placed = {key: survey.placed(self._content, ("cards", key), one, card) for key, one in card.actions.items()}
        crafts = [key for key, one in placed.items() if any(effect.verb == "craft" for effect in one.success)]
        key = next(iter(crafts or card.actions))
        action, players = card.actions[key], self._spec.players
        entry = (min(players, 4) - 1,) if isinstance(action.cost, list) else ()
        return ("cards", name, "actions", key, "cost", *entry), action.cost_for(players), limits.COST

    def _with(self, owner: str | None) -> Trial:
        seated = self._content.rules.characters[: self._spec.players]
        if owner not in self._seated:
            party = dumps([*seated[: self._spec.players - 1], owner], ensure_ascii=False)
            changes = (f"rules.characters={party}",)
            self._seated[owner] = self.base if owner in seated else Trial(self._spec, changes, tallied=True)
        return self._seated[owner]

    def _has_a_goal(self, name: str) -> bool:
        return any(goal.startswith(f"{name}.") for goal in self._goals)

    def _blanking(self, name: str, card: Card) -> Iterator[str]:
        """The face and the keywords stay, and so do the actions of a card that a route needs."""
        path = dotted(("cards", name))
        yield from (f"{path}.effects=[]", f"{path}.banners={{}}")
        if not self._has_a_goal(name):
            yield from (f"{path}.actions={{}}", f"{path}.on_reveal=[]", f"{path}.durability={int(card.kind == 'item')}")
            yield from [f"{path}.wears=true"] * (not card.wears)


def picked(scenario: Scenario, only: str | Iterable[str]) -> set[str] | None:
    """Return the IDs of the cards and characters that match the patterns, or None if there is no pattern."""
    in_box, characters = survey.cards_in_box(scenario.content), survey.characters_in_box(scenario.content)
    known, chosen = [*in_box, *characters], set[str]()
    for pattern in (name.strip() for text in texts(only) for name in text.split(",")):
        found = {name for name in known if name == pattern or fnmatchcase(name, pattern)}
        if not found:
            raise InputError(f"only: {unknown('card', pattern, known)}")
        if not any(name in characters or in_box[name].kind in KINDS or in_box[name].actions for name in found):
            raise InputError(f'only: "{pattern}" is no card that can be held, and has no action to value (see explain)')
        chosen |= found
    return chosen or None

"""Loops of resting, hunting or saving that return more cards than they cost, so that a patient party cannot lose.

The sums are rough, and leave items out. An action is taken to draw its cost, or a card for each success needed if that
is more and it is not locked. A card taken is worth the mean of its number, food being eaten at its best.
"""

from collections.abc import Collection, Iterator, Sequence
from statistics import fmean

from sim7c import limits
from sim7c.content import survey
from sim7c.content.checks.numbers import by_number
from sim7c.content.effects import GAUGES, Condition, Effect, parse_condition, parse_effects, walk
from sim7c.content.references import Fault
from sim7c.content.schema import Card, Content

_DEEPEST = 12  # cards that take cards, followed this far
_LEAVING = ("discard this", "return this")
_BANISHING = ("banish this", "gild", "replace")
_RUNNING_OUT = ("spend", "give up", "return", "banish", "wear", "lift", "doom", "eliminate", "murder", "craft")


def loops(content: Content, usable: Collection[str]) -> Iterator[Fault]:
    """Every such loop among the cards that a party can get to."""
    worth = _Worth(content)
    offered = [
        placed
        for placed in survey.actions(content)
        if (placed.keys[0] == "characters" or (placed.card and placed.keys[1] in usable)) and _can_recur(placed)
    ]
    idling: list[float] = []
    after_saves: list[tuple[survey.PlacedAction, float]] = []
    for placed in offered:
        for effects in (placed.success, placed.failure) if placed.action.need else (placed.success,):
            fate = _fate(placed.card, effects, banish_grounds=content.rules.banish_grounds)
            gain = worth.of_effects(effects) - _drawn(placed)
            if fate == "stays" and gain > 0:
                yield placed.keys, f"it can be repeated without end, and gains about {_cards(gain)} each time"
                break
            if fate == "stays":
                idling.append(-gain)
            elif fate == "returns" and gain > 0:
                after_saves.append((placed, gain))
    if content.rules.saving and idling:
        waiting = min(idling) * (content.rules.save_interval - 1)
        for placed, gain in after_saves:
            if gain > waiting:
                cause = f"every save brings it back, and it gains about {_cards(gain)} each time"
                yield placed.keys, f"{cause}, while waiting for the next save can cost as little as {_cards(waiting)}"


def _cards(amount: float) -> str:
    return f"{round(amount, 1):g} card{'' if round(amount, 1) == 1 else 's'}"


def _drawn(placed: survey.PlacedAction) -> int:
    action = placed.action
    cost = max(action.cost - sum(action.discounts.values()), 0)
    return cost if action.locked else max(cost, action.need)


def _runs_out(condition: Condition) -> bool:
    """Whether doing something again and again may make the condition false."""
    if condition.test == "compare" and condition.name not in GAUGES:
        return (condition.high <= limits.AMOUNT) != condition.negated
    return False


def _can_recur(placed: survey.PlacedAction) -> bool:
    card, action = placed.card, placed.action
    if action.once or (card and (card.durability or card.kind == "temporary")):
        return False
    return not any(_runs_out(parse_condition(phrase)) for phrase in action.requires)


def _fate(card: Card | None, effects: Sequence[Effect], *, banish_grounds: bool) -> str:
    """Whether the action `stays` on offer, `returns` with a save, or `ends` for good."""
    verbs = {effect.verb for effect in walk(effects)}
    if card and card.hunting_ground and not banish_grounds and "banish this" in verbs:
        verbs = verbs - {"banish this"} | {"discard this"}
    if verbs.intersection(_BANISHING + _RUNNING_OUT):
        return "ends"
    if verbs.isdisjoint(_LEAVING) or (card and card.kind == "terrain"):
        return "stays"
    return "returns" if card and card.kind in ("permanent", "obstacle") else "ends"


class _Worth:
    """Cards gained, less cards spent."""

    def __init__(self, content: Content) -> None:
        self._numbered = by_number(survey.cards_in_box(content))
        self._known: dict[str, float] = {}

    def of_effects(self, effects: Sequence[Effect], depth: int = 0) -> float:
        total = branch = 0.0
        for effect in effects:
            if effect.verb in ("recover", "restore"):
                total += effect.amount
            elif effect.verb == "discard":
                total -= effect.amount
            elif effect.verb in ("take", "reveal"):
                total += self._of_number(effect.number, depth + 1)
            elif effect.condition:
                branch = 0 if _runs_out(effect.condition) else max(self.of_effects(effect.body, depth), 0)
                total += branch
            elif effect.verb == "else":
                total += max(self.of_effects(effect.body, depth) - branch, 0)
            elif effect.verb == "everyone":
                total += self.of_effects(effect.body, depth)
        return total

    def _of_number(self, number: str, depth: int) -> float:
        if number not in self._known and number in self._numbered and depth < _DEEPEST:
            self._known[number] = 0  # while it is worked out, in case it takes itself
            cards = self._numbered[number]
            values = [self._of_card(name, card, depth) for name, card in cards.items()]
            self._known[number] = fmean(values, [card.copies for card in cards.values()])
        return self._known.get(number, 0)

    def _of_card(self, name: str, card: Card, depth: int) -> float:
        """What comes again each time that the card is taken: nothing, if it is banished or lasts."""
        on_reveal = parse_effects(card.on_reveal)
        if card.banish or card.kind == "terrain" or any(effect.verb in _BANISHING for effect in on_reveal):
            return 0
        uses = []
        for key, action in card.actions.items():
            placed = survey.placed(("cards", name, "actions", key), action, card)
            verbs = {effect.verb for effect in walk(placed.success)}
            used_up = card.durability or card.kind == "temporary" or verbs.intersection(_LEAVING)
            if used_up and not action.once and verbs.isdisjoint(_BANISHING):
                uses.append(self.of_effects(placed.success, depth) - _drawn(placed))
        if not any(action.mandatory for action in card.actions.values()):
            uses.append(0)
        return self.of_effects(on_reveal, depth) + max(uses, default=0) * max(card.durability, 1) - card.discards

"""Which effects hurt the party, and the overrides that take them away."""

from collections.abc import Iterator, Sequence
from json import dumps

from sim7c.content.language.effects import Effect, parse_effect, parse_effects, walk, without
from sim7c.content.language.modifiers import Modifier
from sim7c.content.language.schema import Card, Content
from sim7c.content.language.verbs import VERBS, Trait
from sim7c.content.paths import Keys, dotted

_BAD_CARD = 4  # a rough cost of a State or an ambush, in cards; it only decides what is measured first


class Harms:
    """Reads the effects of one scenario's content."""

    def __init__(self, content: Content) -> None:
        self._bad_numbers = {card.key for card in content.cards.values() if card.key and _is_bad(card)}

    def cost(self, effect: Effect) -> float:
        """Return roughly what a simple effect costs the party, in cards; 0 if it does no harm."""
        if effect.has(Trait.TAKES):
            return _BAD_CARD * (effect.number in self._bad_numbers)
        return _direct_cost(effect)

    def removals(self, keys: Keys, phrases: Sequence[str]) -> Iterator[tuple[Keys, str, float]]:
        """Yield each harmful phrase of a list: its path, the override that takes the harm out, and its rough cost.

        What a failure brings counts as harmful unless it is plainly a help.
        """

        def cost(effect: Effect) -> float:
            setback = effect.has(Trait.COUNTS) or (effect.verb in VERBS and not effect.has(Trait.HELPS | Trait.SCALES))
            return self.cost(effect) or float(keys[-1] == "failure" and setback)

        for index, phrase in enumerate(phrases):
            if total := sum(map(cost, walk(parse_effect(phrase)))):
                harmless = without(phrase, lambda effect: cost(effect) > 0)
                yield (*keys, index), f"{dotted((*keys, index))}={dumps(harmless, ensure_ascii=False)}", total

    def hinders(self, modifier: Modifier) -> bool:
        """Whether a lasting effect is a penalty."""
        penalties = (modifier.cards > 0, modifier.successes < 0, modifier.recovered < 0, modifier.skill_hand < 0)
        return any(penalties) or bool(modifier.forbids) or any(map(self.cost, walk(modifier.effects)))


def _direct_cost(effect: Effect) -> float:
    return max(-VERBS[effect.verb].value, 0) * effect.amount if effect.verb in VERBS else 0


def _is_bad(card: Card) -> bool:
    """Whether taking the card hurts: it is a State or a Curse card, forces an action, or costs something at once."""
    if card.kind in ("state", "curse"):
        return True
    ambush = any(action.mandatory for action in card.actions.values())
    costly = any(map(_direct_cost, walk(parse_effects(card.on_reveal))))
    return card.kind == "temporary" and not card.hunting_ground and (ambush or costly)

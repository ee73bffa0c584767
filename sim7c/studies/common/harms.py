"""Finding the effects that hurt the party, and writing the overrides that take them away."""

from collections.abc import Iterator, Sequence
from functools import partial
from json import dumps

from sim7c.content.language.effects import Effect, parse_effect, parse_effects, walk, without
from sim7c.content.language.modifiers import Modifier
from sim7c.content.language.schema import Card
from sim7c.content.language.verbs import VERBS, Trait
from sim7c.content.paths import Keys, dotted
from sim7c.runner import Variant

_BAD_CARD = 4  # roughly how many cards a State or an ambush costs; this only decides which harms are measured first


class Harms:
    """Works out which effects of one scenario's content hurt the party, and by roughly how much."""

    def __init__(self, variant: Variant) -> None:
        cards = [card for card in variant.scenario.content.cards.values() if card.key]
        # A card number counts as harmful only if every card with that number is. If some are good, as in a hunt, the
        # party takes the risk on purpose.
        self._bad_numbers = {card.key for card in cards} - {card.key for card in cards if not _is_bad(card)}
        self._clocks = {name: clock.direction for name, clock in variant.unplanned().clocks.items()}

    def cost(self, effect: Effect, *, on_failure: bool = False) -> float:
        """Return roughly how many cards a single effect costs the party, or 0 if it does no harm.

        An effect of a failed action counts as harmful unless it clearly helps the party.
        """
        if effect.has(Trait.COUNTS) and effect.name in self._clocks:
            return effect.amount if (effect.verb == "count") == (self._clocks[effect.name] > 0) else 0
        if effect.has(Trait.TAKES) and effect.number in self._bad_numbers:
            return _BAD_CARD
        setback = effect.has(Trait.COUNTS) or (effect.verb in VERBS and not effect.has(Trait.HELPS | Trait.SCALES))
        return _direct_cost(effect) or float(on_failure and setback)

    def removals(self, keys: Keys, phrases: Sequence[str]) -> Iterator[tuple[Keys, str, float]]:
        """Yield the path of each harmful phrase, the override that removes its harm, and its rough cost in cards.

        Args:
            keys: The path of the list of phrases within the content.
            phrases: The effects in that list, as the designer wrote them.
        """
        cost = partial(self.cost, on_failure=keys[-1] == "failure")
        for index, phrase in enumerate(phrases):
            if total := sum(map(cost, walk(parse_effect(phrase)))):
                harmless = without(phrase, lambda effect: cost(effect) > 0)
                yield (*keys, index), f"{dotted((*keys, index))}={dumps(harmless, ensure_ascii=False)}", total

    def hinders(self, modifier: Modifier) -> bool:
        """Return whether a lasting effect is a penalty, forbids something, or triggers a harmful effect."""
        penalties = (modifier.cards > 0, modifier.successes < 0, modifier.recovered < 0, modifier.skill_hand < 0)
        return any(penalties) or bool(modifier.forbids) or any(map(self.cost, walk(modifier.effects)))


def _direct_cost(effect: Effect) -> float:
    """Return roughly how many cards an effect costs by itself, leaving out any card that it makes the party take."""
    return max(-VERBS[effect.verb].value, 0) * effect.amount if effect.verb in VERBS else 0


def _is_bad(card: Card) -> bool:
    """Return whether taking a card hurts: it is a State or a Curse card, forces an action, or has a cost."""
    if card.kind in ("state", "curse"):
        return True
    ambush = any(action.mandatory for action in card.actions.values())
    costly = any(map(_direct_cost, walk(parse_effects(card.on_reveal))))
    return card.kind == "temporary" and not card.hunting_ground and (ambush or costly)

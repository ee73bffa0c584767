"""Finding loops of resting, hunting, exploring or saving that recover more cards than they cost.

A patient party could use such a loop to avoid ever losing. The estimates are rough, and they ignore items and moves. We
assume that an action draws its cost, or one card for each success needed if that is more and the action is not locked.
A card that is taken counts as the average of the cards with its number, or of its Exploration deck, and food is assumed
to be eaten in the best way.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

from sim7c import limits
from sim7c.content import survey
from sim7c.content.checks.numbers import by_number, is_met_once
from sim7c.content.language.effects import GAUGES, Condition, Effect, parse_condition, parse_effects, walk
from sim7c.content.language.schema import Card, Content, Rules
from sim7c.content.language.verbs import Trait, verbs_with
from sim7c.content.paths import Keys
from sim7c.content.references import Fault

_MAX_DEPTH = 12  # When cards take other cards, the estimate follows the chain to this depth.
_BANISHING = verbs_with(Trait.BANISHES_THIS)
_LEAVING = verbs_with(Trait.REMOVES_THIS) - _BANISHING
_RUNNING_OUT = verbs_with(Trait.RUNS_OUT)


class _RenewableGain(NamedTuple):
    """A gain of cards that becomes available again each time the board is laid out afresh, as it is after a save."""

    keys: Keys
    gain: float
    actions: int = 1  # The number of actions needed to collect it all. Each one yields `gain` cards.


def loops(content: Content, usable: Collection[str]) -> Iterator[Fault]:
    """Find the actions and cards that let a party gain cards without limit. `usable` holds the reachable cards' IDs."""
    worth = _GainEstimator(content)
    offered = [
        placed
        for placed in survey.actions(content)
        if (placed.keys[0] == "characters" or (placed.card and placed.keys[1] in usable)) and _can_recur(placed)
    ]
    idling: list[float] = []
    windfalls: list[_RenewableGain] = []
    for placed in offered:
        for effects in (placed.success, placed.failure) if placed.action.need else (placed.success,):
            fate = _fate(placed.card, effects, banish_grounds=content.rules.banish_grounds)
            gain = worth.of_effects(effects) - _drawn(placed)
            if fate == "stays":
                idling.append(-gain)
            if fate == "stays" and gain > 0:
                yield placed.keys, f"it can be repeated without end, and gains about {_cards(gain)} each time"
                break
            if fate == "returns" and gain > 0:
                windfalls.append(_RenewableGain(placed.keys, gain))
                break
    cards = {name: card for name, card in content.cards.items() if name in usable}
    windfalls += [windfall for windfall in _from_exploring(content, cards, worth) if windfall.gain > 0]
    terrains = len({card.key for card in cards.values() if card.kind == "terrain"})
    if cause := _renewal(content.rules, windfalls, idling, terrains):
        for windfall in windfalls:
            yield windfall.keys, f"it gains about {_cards(windfall.gain)} each time, and {cause}"


def _from_exploring(content: Content, cards: Mapping[str, Card], worth: "_GainEstimator") -> Iterator[_RenewableGain]:
    """Yield the net number of cards that a party recovers by exploring each area and by revealing each board card.

    The board cards are terrains, obstacles and events. These gains can be collected again whenever the board is reset.
    """
    terrains = [card for card in cards.values() if card.kind == "terrain"]
    fogs: dict[str | None, set[str]] = defaultdict(set)
    for terrain in terrains:
        fogs[terrain.area].update(terrain.arrows.values())
    # Maps the number of each unexplored card on the map to the best net gain of cards from exploring to reveal it.
    lifting: dict[str, float] = {}
    for name, area in content.areas.items():
        explore = survey.placed(content, ("areas", name, "explore"), area.explore)
        if fogs[name] and _can_recur(explore):
            gain = worth.of_effects(explore.success) + worth.of_exploration(name) - _drawn(explore)
            lifting |= {number: max(gain, lifting.get(number, gain)) for number in fogs[name]}
            homes = {terrain.key for terrain in terrains if terrain.area == name}
            # After a save, the party can explore every card of this area again, so count one exploration for each.
            # Subtract one if the party must be standing on one of those cards, because its terrain stays in play.
            yield _RenewableGain(explore.keys, gain, len(fogs[name]) - (homes <= fogs[name]))
    events = {number for terrain in terrains for number in terrain.events}
    for name, card in cards.items():
        laid = card.key in events or (card.key in lifting and card.kind in ("terrain", "obstacle"))
        if laid and not is_met_once(card):
            gain = worth.of_effects(parse_effects(card.on_reveal)) + min(lifting.get(card.key, 0), 0)
            yield _RenewableGain(("cards", name, "on_reveal"), gain)


def _renewal(rules: Rules, windfalls: Sequence[_RenewableGain], idling: Sequence[float], terrains: int) -> str:
    """Describe how a party could profit by resetting the board and collecting the same gains of cards again.

    The board is reset when the game is saved or the table is full. Return an empty string if there is no such profit.

    Args:
        rules: The rules, which say whether and how often the party may save.
        windfalls: The gains that return when the board is laid out again.
        idling: The net cost in cards of each action that can be repeated to pass the time until the next save.
        terrains: The number of terrains that the party can reach.
    """
    if 0 < rules.table_size < terrains:
        return "a full table brings it back"
    idle_actions = rules.save_interval - sum(windfall.actions for windfall in windfalls)
    if not rules.saving or (idle_actions > 0 and not idling):
        return ""
    waiting = max(min(idling), 0) * idle_actions if idle_actions > 0 else 0
    if waiting >= sum(windfall.gain * windfall.actions for windfall in windfalls):
        return ""
    return f"every save brings it back, while waiting for the next save can cost as little as {_cards(waiting)}"


def _cards(amount: float) -> str:
    """Format an amount of cards, such as `1 card` or `2.5 cards`."""
    return f"{round(amount, 1):g} card{'' if round(amount, 1) == 1 else 's'}"


def _drawn(placed: survey.PlacedAction) -> int:
    """Estimate how many cards an action draws, at the player count for which it is cheapest."""
    action, saved = placed.action, sum(placed.action.discounts.values())
    return min(
        max(action.cost_for(count) - saved, 0 if action.locked else action.need_for(count)) for count in range(1, 5)
    )


def _runs_out(condition: Condition) -> bool:
    """Return whether a condition sets an upper limit on a counter, so that repeating an action may make it false."""
    if condition.test == "compare" and condition.name not in GAUGES:
        return (condition.high <= limits.AMOUNT) != condition.negated
    return False


def _can_recur(placed: survey.PlacedAction) -> bool:
    """Return whether an action can be taken any number of times, provided that its card stays in play."""
    card, action = placed.card, placed.action
    if action.once or (card and (card.durability or card.kind == "temporary")):
        return False
    return not any(_runs_out(parse_condition(phrase)) for phrase in action.requires)


def _fate(card: Card | None, effects: Sequence[Effect], *, banish_grounds: bool) -> str:
    """Return what happens to an action after these effects of it have run.

    The result is "stays" if the action is still available, "returns" if it becomes available again after a save, and
    "ends" if it is gone for good.
    """
    verbs = {effect.verb for effect in walk(effects)}
    if card and card.hunting_ground and not banish_grounds and "banish this" in verbs:
        verbs = verbs - {"banish this"} | {"discard this"}
    if verbs.intersection(_BANISHING | _RUNNING_OUT):
        return "ends"
    if verbs.isdisjoint(_LEAVING) or (card and card.kind == "terrain"):
        return "stays"
    return "returns" if card and card.kind in ("permanent", "obstacle") else "ends"


class _GainEstimator:
    """Estimates the net number of cards that effects and cards give, which is cards recovered minus cards spent."""

    def __init__(self, content: Content) -> None:
        self._content, self._cards = content, survey.cards_in_box(content)
        self._numbered = by_number(self._cards)
        self._known: dict[str, float] = {}

    def of_effects(self, effects: Sequence[Effect], depth: int = 0) -> float:
        """Estimate the net cards from these effects, assuming that the players choose their best options."""
        total = branch = 0.0
        for effect in effects:
            if effect.per not in ("", "players", "involved"):
                # Skip this effect. Its amount depends on the draw or on a counter, so it may be zero.
                continue
            if effect.has(Trait.RECOVERS):
                total += effect.amount
            elif effect.verb == "discard":
                total -= effect.amount
            elif effect.has(Trait.TAKES):
                total += self._of_number(effect.number, depth + 1)
            elif effect.condition:
                branch = 0 if _runs_out(effect.condition) else max(self.of_effects(effect.body, depth), 0)
                total += branch
            elif effect.verb == "else":
                total += max(self.of_effects(effect.body, depth) - branch, 0)
            elif effect.verb == "everyone":
                total += self.of_effects(effect.body, depth)
            elif effect.body:
                options = [self.of_effects(option.body, depth) for option in effect.body]
                total += max(*options, 0) if effect.verb == "may" else max(options)
        return total

    def of_exploration(self, area: str) -> float:
        """Return the cards gained minus those lost in an average exploration of an area, ignoring one-time events."""
        deck = {name: card for name, card in self._cards.items() if card.area == area and not card.key}
        deck = {name: card for name, card in deck.items() if not is_met_once(card)}
        values = [self._of_card(name, card, 0) for name, card in deck.items()]
        return fmean(values, [card.copies for card in deck.values()]) if deck else 0

    def _of_number(self, number: str, depth: int) -> float:
        """Return the mean number of cards recovered, less those spent, by taking a card with this number."""
        if number not in self._known and number in self._numbered and depth < _MAX_DEPTH:
            # Store 0 for now, so that the recursion ends if this card's effects bring in a card with the same number.
            self._known[number] = 0
            cards = self._numbered[number]
            values = [self._of_card(name, card, depth) for name, card in cards.items()]
            self._known[number] = fmean(values, [card.copies for card in cards.values()])
        return self._known.get(number, 0)

    def _of_card(self, name: str, card: Card, depth: int) -> float:
        """Estimate the net cards gained each time this card is taken. Terrains and self-banishing cards count as 0."""
        if card.kind == "terrain" or is_met_once(card):
            return 0
        uses = []
        for key, action in card.actions.items():
            placed = survey.placed(self._content, ("cards", name, "actions", key), action, card)
            verbs = {effect.verb for effect in walk(placed.success)}
            used_up = card.durability or card.kind == "temporary" or verbs.intersection(_LEAVING)
            if used_up and not action.once and verbs.isdisjoint(_BANISHING):
                uses.append(self.of_effects(placed.success, depth) - _drawn(placed))
        if not any(action.mandatory for action in card.actions.values()):
            uses.append(0)
        on_reveal = self.of_effects(parse_effects(card.on_reveal), depth)
        return on_reveal + max(uses, default=0) * max(card.durability, 1) - card.discards

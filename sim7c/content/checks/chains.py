"""Chains of effects that never end: cards that bring each other back, with no choice and no luck that stops them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from sim7c import limits
from sim7c.content import survey
from sim7c.content.checks.numbers import by_number, is_met_once
from sim7c.content.language.effects import GAUGES, Condition, Effect, parse_effects, walk
from sim7c.content.language.schema import Card, Content
from sim7c.content.language.verbs import Trait
from sim7c.content.references import Fault

_SHOWN = 8


def endless(content: Content) -> Iterator[Fault]:
    """Find cycles of numbers in which every card that can be taken leads on to the next."""
    return _rings(content, "its effects never end, since each card brings the next", returning=True)


def circular(content: Content) -> Iterator[Fault]:
    """Find circular chains that stop only because their cards are still in play when taken again (C1)."""
    known = {keys for keys, _ in endless(content)}
    cause = "its effects lead back to it, and stop only when the cards of a number run out"
    return (fault for fault in _rings(content, cause, returning=False) if fault[0] not in known)


def _rings(content: Content, cause: str, *, returning: bool) -> Iterator[Fault]:
    spent = {e.name for _, _, effects in survey.effect_lists(content) for e in walk(effects) if e.verb == "spend"}
    leads: dict[str, dict[str, set[str]]] = {}
    for number, cards in by_number(survey.cards_in_box(content)).items():
        # A banished card is met once, so it is the others of its number that decide.
        lasting = {name: card for name, card in cards.items() if not is_met_once(card)}
        first = {name: card for name, card in lasting.items() if card.color != "gold"} or lasting
        spare = sum(card.copies for card in lasting.values()) > 1
        for name, card in first.items():
            onward = _leads_to(content, name, card, spent)
            leads.setdefault(number, {})[name] = _on_return(card, onward, spare=spare) if returning else onward
    while ring := _ring(leads):
        shown = " -> ".join(ring if len(ring) <= _SHOWN else [*ring[: _SHOWN - 1], "...", ring[-1]])
        yield ("cards", next(iter(leads[min(ring)]))), f"{cause}: {shown}"
        for number in ring:
            leads.pop(number, None)


def _ring(leads: dict[str, dict[str, set[str]]]) -> list[str]:
    """Drop the numbers at which a chain may stop, and find a ring among the rest."""
    brought_by = defaultdict(list)
    for number, cards in leads.items():
        for later in set().union(*cards.values()):
            brought_by[later].append(number)
    doubtful = list(leads)
    while doubtful:
        number = doubtful.pop()
        if any(leads.keys().isdisjoint(onward) for onward in leads.get(number, {}).values()):
            del leads[number]
            doubtful += brought_by[number]
    try:
        TopologicalSorter({number: sorted(set().union(*cards.values())) for number, cards in leads.items()}).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def _leads_to(content: Content, name: str, card: Card, spent: set[str]) -> set[str]:
    """Return the numbers that this card is sure to bring."""
    on_reveal = parse_effects(card.on_reveal)
    forced = [
        survey.placed(content, ("cards", name, "actions", key), action, card)
        for key, action in card.actions.items()
        if action.mandatory
    ]
    # A terrain is revealed once, but its mandatory action is taken at each arrival.
    leads = set() if card.kind == "terrain" else _brought(on_reveal, spent)
    if forced and not any(placed.action.once or placed.action.requires for placed in forced):
        results = [placed.success for placed in forced] + [placed.failure for placed in forced if placed.action.need]
        leads |= set.intersection(*(_brought(effects, spent, arriving=card.kind == "terrain") for effects in results))
    return leads


def _on_return(card: Card, onward: set[str], *, spare: bool) -> set[str]:
    """Return those numbers that a card brings which could take it again, or another card of its number."""
    forced = [parse_effects(action.success) for action in card.actions.values() if action.mandatory]
    own = [effect for effects in (parse_effects(card.on_reveal), *forced) for effect in walk(effects)]
    if card.kind == "terrain" or any(one.has(Trait.REMOVES_THIS) and not one.has(Trait.BANISHES_THIS) for one in own):
        return onward
    if card.kind == "temporary" and forced:  # it is discarded once its action is over
        return onward if spare else onward - {card.key}
    return onward if card.kind == "state" and spare else set()


def _brought(effects: Sequence[Effect], spent: set[str], *, arriving: bool = False) -> set[str]:
    if any(effect.has(Trait.SETTLES_CURSE) for effect in walk(effects)):
        return set()
    numbers: set[str] = set()
    for index, effect in enumerate(effects):
        if effect.verb == "go" or (effect.has(Trait.TAKES) and not effect.per and not arriving):
            numbers.add(effect.number)
        elif effect.verb == "everyone" or (effect.condition and _stays_true(effect.condition, spent)):
            numbers |= _brought(effect.body, spent, arriving=arriving)
        elif effect.verb == "else":
            either = effects[index - 1].body
            numbers |= _brought(effect.body, spent, arriving=arriving) & _brought(either, spent, arriving=arriving)
    return numbers


def _stays_true(condition: Condition, spent: set[str]) -> bool:
    """Whether a condition holds for good once it holds, as for a counter that nothing lowers."""
    lasting = condition.test == "compare" and condition.name not in spent and condition.name not in GAUGES
    return lasting and not condition.negated and condition.high > limits.AMOUNT

"""Finding cards whose effects bring each other into play in a cycle that no choice or chance can break."""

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

_MAX_NUMBERS_SHOWN = 8


def endless(content: Content) -> Iterator[Fault]:
    """Find chains of effects that never end, such as card 010 always bringing in card 011, and 011 always 010."""
    return _cycles(content, "its effects never end, since each card brings the next", returning=True)


def circular(content: Content) -> Iterator[Fault]:
    """Find cards that bring each other into play in a cycle, which stops only when a card is no longer available.

    A card that is still in play cannot be taken again (rule C1), so such a cycle ends, but it is probably a mistake.
    """
    known = {keys for keys, _ in endless(content)}
    cause = "its effects lead back to it, and stop only when the cards of a number run out"
    return (fault for fault in _cycles(content, cause, returning=False) if fault[0] not in known)


def _cycles(content: Content, cause: str, *, returning: bool) -> Iterator[Fault]:
    """Yield a fault for each cycle of card numbers in which every card is certain to bring the next into play.

    `cause` is the text of the fault. If `returning` is true, only cycles that repeat for ever are reported. The cards
    of such a cycle can come into play again, for example because they go back to their deck.
    """
    spent = {
        effect.name
        for _, _, effects in survey.effect_lists(content)
        for effect in walk(effects)
        if effect.verb == "spend"
    }
    leads: dict[str, dict[str, set[str]]] = {}
    for number, cards in by_number(survey.cards_in_box(content)).items():
        # Ignore the cards that banish themselves. They appear only once, so they cannot keep a chain of effects going.
        lasting = {name: card for name, card in cards.items() if not is_met_once(card)}
        first = {name: card for name, card in lasting.items() if card.color != "gold"} or lasting
        spare = sum(card.copies for card in lasting.values()) > 1
        for name, card in first.items():
            onward = _leads_to(content, name, card, spent)
            leads.setdefault(number, {})[name] = _repeatable_links(card, onward, spare=spare) if returning else onward
    while cycle := _find_cycle(leads):
        shown = " -> ".join(
            cycle if len(cycle) <= _MAX_NUMBERS_SHOWN else [*cycle[: _MAX_NUMBERS_SHOWN - 1], "...", cycle[-1]]
        )
        yield ("cards", next(iter(leads[min(cycle)]))), f"{cause}: {shown}"
        for number in cycle:
            leads.pop(number, None)


def _find_cycle(leads: dict[str, dict[str, set[str]]]) -> list[str]:
    """Return one cycle of card numbers that cannot be escaped, or an empty list if there is none.

    `leads[number][card_id]` holds the numbers of the cards that this card is certain to bring into play. This function
    deletes from `leads` every number at which a chain of effects can stop.
    """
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
    """Return the numbers of the cards that this card is certain to bring into play.

    `spent` holds the names of the counters that some effect lowers. A condition on one of them may stop being true.
    """
    on_reveal = parse_effects(card.on_reveal)
    forced = [
        survey.placed(content, ("cards", name, "actions", key), action, card)
        for key, action in card.actions.items()
        if action.mandatory
    ]
    # Ignore a terrain's effects on being revealed, because they happen only once and so cannot repeat in a cycle.
    leads = set() if card.kind == "terrain" else _brought(on_reveal, spent)
    if forced and not any(placed.action.once or placed.action.requires for placed in forced):
        results = [placed.success for placed in forced] + [placed.failure for placed in forced if placed.action.need]
        leads |= set.intersection(*(_brought(effects, spent, arriving=card.kind == "terrain") for effects in results))
    return leads


def _repeatable_links(card: Card, onward: set[str], *, spare: bool) -> set[str]:
    """Return the numbers in `onward` that could be the next step of an endless cycle through this card.

    `onward` holds the numbers of the cards that this card brings into play. A cycle can repeat only if this card, or
    another with the same number, can be taken again. `spare` says whether there is such a second card.
    """
    forced = [parse_effects(action.success) for action in card.actions.values() if action.mandatory]
    own = [effect for effects in (parse_effects(card.on_reveal), *forced) for effect in walk(effects)]
    if card.kind == "terrain" or any(
        own_effect.has(Trait.REMOVES_THIS) and not own_effect.has(Trait.BANISHES_THIS) for own_effect in own
    ):
        return onward
    # A temporary event card stays in play until its action ends, so it can bring in its own number only if there is a
    # second copy.
    if card.kind == "temporary" and forced:
        return onward if spare else onward - {card.key}
    return onward if card.kind == "state" and spare else set()


def _brought(effects: Sequence[Effect], spent: set[str], *, arriving: bool = False) -> set[str]:
    """Return the card numbers that these effects are certain to bring into play.

    If `arriving` is true, the effects happen on arrival at a terrain, and only `go` effects count.
    """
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
    """Return whether a condition stays true once it is true, as `x >= 3` does if nothing lowers the counter `x`."""
    lasting = condition.test == "compare" and condition.name not in spent and condition.name not in GAUGES
    return lasting and not condition.negated and condition.high > limits.AMOUNT

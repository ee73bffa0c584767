"""Builds the instructions that set up the party's progress in a saved position.

If the position does not list its counters, satchel or banished cards, they are inferred from the unconditional effects
of the goals that it says are done.
"""

from collections import Counter

from sim7c import limits
from sim7c.content.language.effects import Effect, parse_effects
from sim7c.content.language.verbs import Trait
from sim7c.content.survey import placed
from sim7c.errors import InputError, unknown
from sim7c.tables.codes import Kind, PlacementKind
from sim7c.tables.layout import PlacementRecord
from sim7c.tables.placements.draft import PlacementDraft

_IN_SATCHEL = (Kind.QUEST, Kind.EXPERIENCE)
_ADVENTURE = [kind for kind in Kind if kind >= Kind.TERRAIN]


def record(draft: PlacementDraft) -> None:
    """Add the set-up instructions that restore the party's progress in a saved position.

    They set the curses' steps (goals) that are done, the counters, the lifted curses, the revivals used, and how many
    scheduled arrivals and departures of players have happened.
    """
    position, content, curses = draft.position, draft.scenario.content, draft.scenario.curses
    if position.curses and set(position.curses) != set(curses):
        raise draft.fault(("curses",), f"it is a position in {'+'.join(position.curses)}, not in {'+'.join(curses)}")
    with draft.reading("done"):
        for goal, times in _goals_done(draft).items():
            draft.put(PlacementKind.WINS, subject=draft.action(goal), amount=times)
    counters: Counter[str] = Counter()
    for _, effect, times in _effects_already_run(draft):
        if effect.has(Trait.COUNTS):
            counters[effect.name] += times * effect.amount * (-1 if effect.has(Trait.PRICE) else 1)
    for name, value in (+counters if position.counters is None else position.counters).items():
        if name not in draft.names.counters:
            raise draft.fault(("counters",), unknown("counter", name, draft.names.counters))
        draft.put(
            PlacementKind.COUNTER, subject=draft.names.counters.index(name), amount=min(value, 1000 * limits.AMOUNT)
        )
    if unknown_curses := [name for name in position.lifted if name not in curses]:
        raise draft.fault(("lifted",), unknown("curse", unknown_curses[0], curses))
    lifted = {*position.lifted, *(effect.name for _, effect, _ in _effects_already_run(draft) if effect.verb == "lift")}
    if lifted.issuperset(curses):
        raise draft.fault(("lifted" if position.lifted else "done",), "every curse is lifted, so the game is won")
    if position.last_save > position.actions:
        raise draft.fault(("last_save",), f'it is later than "actions", which is {position.actions}')
    draft.put(PlacementKind.LIFTED, amount=sum(1 << index for index, curse in enumerate(curses) if curse in lifted))
    draft.put(PlacementKind.REVIVALS, amount=position.revivals)
    draft.put(
        PlacementKind.CLOCK,
        subject=position.schedule_entries_done(content),
        amount=position.last_save - position.actions,
    )


def put_away(draft: PlacementDraft) -> None:
    """Add the instructions that fill the satchel and the Past (discarded Adventure cards), and that banish cards."""
    position = draft.position
    draft.put_cards(position.satchel or [], PlacementRecord(verb=PlacementKind.SATCHEL), ("satchel",), _IN_SATCHEL)
    with draft.reading("past"):
        for name in position.past:
            numbered = draft.tables.cards[draft.box.copies(name)[0]].number
            draft.put(PlacementKind.PAST, card=draft.box.take(name, list(Kind) if numbered else _ADVENTURE))
    draft.put_cards(position.banished or [], PlacementRecord(verb=PlacementKind.BANISH), ("banished",), list(Kind))
    gained: Counter[str] = Counter()
    for card, effect, times in _effects_already_run(draft):
        if effect.number in draft.names.numbers[1:] and position.satchel is None:
            gained[effect.number] += times * (-1 if effect.has(Trait.PRICE) else effect.verb == "take")
        elif effect.verb == "banish this" and position.banished is None:
            for gone in draft.box.take_any(card, [Kind.PERMANENT], 1):
                draft.put(PlacementKind.BANISH, card=gone)
    for number, copies in (+gained).items():
        for held in draft.box.take_any(number, _IN_SATCHEL, copies):
            draft.put(PlacementKind.SATCHEL, card=held)


def _goals_done(draft: PlacementDraft) -> dict[str, int]:
    done, scenario = draft.position.done, draft.scenario
    route = [goal for curse in scenario.curses for goal in scenario.content.curses[curse].goals]
    if isinstance(done, dict):
        return {_goal_meant(name, route): times for name, times in done.items() if times}
    if done > len(route):
        raise InputError(f"there are only {len(route)} goals" if route else "with no route, name each as card.action")
    return Counter(route[:done])


def _goal_meant(name: str, route: list[str]) -> str:
    """Return the full `card.action` ID of the step in a curse's `route` that `name` refers to.

    `name` may be the full ID, or only its card or its action.
    """
    meant = sorted({goal for goal in route if name in goal.split(".")})
    if len(meant) > 1:
        raise InputError(f'"{name}" could be any of {", ".join(meant)}')
    if not meant and "." not in name:
        raise InputError(unknown("goal", name, route))
    return meant[0] if meant else name


def _effects_already_run(draft: PlacementDraft) -> list[tuple[str, Effect, int]]:
    """Return the unconditional card effects that must already have run before a saved position was reached.

    They are the effects of the game's set-up, and of the curses' steps (goals) that the position lists as done.

    Each entry is the ID of the effect's card, the effect, and the number of times that it ran.
    """
    content = draft.scenario.content
    setup = parse_effects(phrase for curse in draft.scenario.curses for phrase in content.curses[curse].setup)
    effects = [("", effect, 1) for effect in setup]
    for goal, times in _goals_done(draft).items():
        name, _, action_name = goal.partition(".")
        if (card := content.cards.get(name)) and action_name in card.actions:
            success = placed(
                draft.scenario.content, ("cards", name, "actions", action_name), card.actions[action_name], card
            ).success
            effects += [(name, effect, times) for effect in success]
    return [entry for entry in effects if not entry[1].per]

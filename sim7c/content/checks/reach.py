"""Finding every card and action that a party could reach with perfect luck and unlimited cards.

A goal (an action that a curse requires) that is out of reach even then can never be completed in a real game.
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

from sim7c.content import survey
from sim7c.content.checks.numbers import by_number
from sim7c.content.language.effects import (
    GAUGES,
    Condition,
    Effect,
    banner_totals,
    parse_condition,
    parse_effects,
    plus,
)
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Card, Content
from sim7c.content.language.verbs import Trait, verbs_with
from sim7c.content.paths import Keys
from sim7c.content.references import Fault

Step = Callable[[], None]
Fact = tuple[str, str]
"""Something that can become true in a game, as a kind of condition and its subject, such as ("holding", "063")."""

_VERBS_THAT_PASS_AN_OBSTACLE = verbs_with(Trait.REMOVES_THIS) | {"cross"}


class Reach:
    """The cards and actions that a party could ever get to, found by searching outward from the starting terrain.

    The search never removes a card or lowers a counter, so it can mistake an unreachable goal for a reachable one, but
    not the reverse. The party never stands on a terrain in `avoided`, unless an effect or a current takes it there.
    """

    def __init__(self, content: Content, curses: Sequence[str], avoided: Collection[str] = ()) -> None:
        self.usable: set[str] = set()  # The IDs of the cards whose actions can become available.
        self._content, self._curses, self._avoided = content, curses, avoided
        self._cards = survey.cards_in_box(content)
        self._numbered = by_number(self._cards)
        self._taken: set[Keys] = set()
        self._done: set[tuple[str, str]] = set()
        self._facts: set[Fact] = {("playing", curse) for curse in curses}
        self._counts: defaultdict[str, float] = defaultdict(float)  # The highest value that each counter can reach.
        self._waiting: defaultdict[Fact, list[Step]] = defaultdict(list)
        self._steps: deque[Step] = deque()
        if curses:
            self._begin()
        while self._steps:
            self._steps.popleft()()

    def missed_goals(self) -> Iterator[Fault]:
        """Yield a fault for each unreachable step of a curse, and for each curse that cannot be lifted."""
        for curse in self._curses:
            missed = [
                ((*keys, "route"), f'goal "{goal}" cannot be reached: {self._obstacle_to(goal)}')
                for keys, directions in survey.directions(self._content, curse)
                for goal in directions.goals
                if not self.can_do(goal)
            ]
            yield from missed
            if not missed and not self.can_lift(curse):
                yield ("curses", curse), f'no "lift {curse}" can ever run, so the game cannot be won'

    def can_lift(self, curse: str) -> bool:
        """Return whether the party could ever lift the curse with this ID."""
        return ("lifted", curse) in self._facts

    def can_stand_on(self, number: str) -> bool:
        """Return whether the party could ever stand on the terrain with this number."""
        return ("stand", number) in self._done

    def can_do(self, goal: str) -> bool:
        """Return whether the party could ever take an action, which is written as `card.action`."""
        card, _, action = goal.partition(".")
        return ("cards", card, "actions", action) in self._taken

    def _obstacle_to(self, goal: str) -> str:
        """Explain in words why the party can never complete a goal, which is an action that a curse requires."""
        name, _, action = goal.partition(".")
        if name in self.usable:
            unmet = [
                phrase
                for phrase in self._cards[name].actions[action].requires
                if not self._holds(parse_condition(phrase))
            ]
            return f'"{unmet[0]}" can never hold'
        if self._cards[name].kind == "terrain":
            return f'no chain of moves leads from the start to "{name}"'
        return f'nothing within reach takes "{name}"'

    def _begin(self) -> None:
        """Add everything that is available at the start of the game to the search."""
        content = self._content
        self._stand(min((content.curses[curse].start for curse in self._curses), key=lambda key: (len(key), key)))
        for curse in self._curses:
            self._run(parse_effects(content.curses[curse].setup), None, 1)
        for area in content.areas.values():
            self._put_in_play(area.effects, None)
        for name in survey.characters_in_box(content):
            self._put_in_play(content.characters[name].effects, None)
            for key, action in content.characters[name].actions.items():
                self._offer(survey.placed(self._content, ("characters", name, "actions", key), action))
        for name, card in self._cards.items():
            if card.face and not card.number:
                self._lay(name)
        if content.rules.paranoia:
            self._take(content.rules.paranoid)

    def _is_first_time(self, kind: str, subject: str) -> bool:
        """Return True the first time that this is called with these arguments, so that the search repeats no work.

        `kind` is a step of the search, such as "take" or "explore". `subject` is the card or area that it applies to.
        """
        new = (kind, subject) not in self._done
        self._done.add((kind, subject))
        return new

    def _learn(self, fact: Fact) -> None:
        """Record that a fact, such as holding a certain card, can become true, and queue the waiting callbacks."""
        self._facts.add(fact)
        self._steps.extend(self._waiting.pop(fact, ()))

    def _once_known(self, fact: Fact, step: Step) -> None:
        """Queue the callback `step` once the search finds that `fact`, such as holding a card, can become true."""
        (self._steps if fact in self._facts else self._waiting[fact]).append(step)

    def _holds(self, condition: Condition) -> bool:
        """Return whether a condition could be true, given what the search has found so far."""
        if condition.test == "playing":
            return (condition.name in self._curses) != condition.negated
        if condition.test == "all":
            return all(map(self._holds, condition.parts))
        if condition.negated or condition.test in ("any", "versus", "character", "area"):
            return True
        if condition.test == "compare":
            return condition.name in GAUGES or condition.low <= min(self._counts[condition.name], condition.high)
        return (condition.test, condition.number or condition.name) in self._facts

    def _when(self, conditions: Sequence[Condition], step: Step) -> None:
        """Queue the callback `step` as soon as the search finds that all of these conditions could be true."""
        unmet = next(
            (
                leaf
                for condition in conditions
                if not self._holds(condition)
                for leaf in condition.leaves()
                if not self._holds(leaf)
            ),
            None,
        )
        if unmet:
            self._waiting[unmet.test, unmet.number or unmet.name].append(partial(self._when, conditions, step))
        else:
            self._steps.append(step)

    def _take(self, number: str) -> None:
        """Bring every card with this number into play."""
        if self._is_first_time("take", number):
            self._steps.extend(partial(self._lay, name) for name in self._numbered.get(number, ()))

    def _lay(self, name: str) -> None:
        """Bring the card with this ID into play, along with its effects and whatever it provides."""
        if not self._is_first_time("lay", name):
            return
        card = self._cards[name]
        self._run(parse_effects(card.on_reveal), card, math.inf)
        self._put_in_play(card.effects, card)
        for number in filter(None, [*card.events, card.companion]):
            self._take(number)
        for held in (card.key, *card.keywords):
            self._learn(("holding", held))
        for resource in card.resources:
            self._learn(("near", resource))
        for banner, value in card.banners.items():
            self._learn(("banner", f"{banner} {value}"))
        if card.kind != "terrain":
            self._use(name)

    def _put_in_play(self, phrases: Sequence[str], card: Card | None) -> None:
        """Add the triggered effects and the resources of these lasting effects to the search."""
        for modifier in map(parse_modifier, phrases):
            self._run(modifier.effects, card, math.inf)
            for resource in modifier.supplies:
                self._learn(("near", resource))

    def _use(self, name: str) -> None:
        """Make the actions of the card with this ID available."""
        self.usable.add(name)
        for key, action in self._cards[name].actions.items():
            self._offer(survey.placed(self._content, ("cards", name, "actions", key), action, self._cards[name]))

    def _offer(self, placed: survey.PlacedAction) -> None:
        """Add the effects of an action's success and failure to the search, once its requirements could be met."""

        def attempt() -> None:
            self._taken.add(placed.keys)
            copies = placed.card.copies if placed.card else len(self._content.characters)
            self._run(placed.success, placed.card, copies if placed.action.once else math.inf)
            self._run(placed.failure, placed.card, math.inf)

        self._when([parse_condition(phrase) for phrase in placed.action.requires], attempt)

    def _stand(self, number: str) -> None:
        """Record that the party can stand on the terrain with this number, and follow what that makes possible."""
        if not self._is_first_time("stand", number):
            return
        self._take(number)
        for name, card in self._numbered.get(number, {}).items():
            if card.kind != "terrain":
                continue
            self._use(name)
            self._explore(card.area)
            for direction, beyond in card.arrows.items():
                self._take(beyond)
                if card.wind and beyond not in self._avoided:
                    self._once_known(("verb", "fly"), partial(self._stand, beyond))
                if direction == card.flow:
                    self._steps.append(partial(self._stand, beyond))
            if number.startswith("white "):
                self._once_known(("verb", "land"), partial(self._stand, number.removeprefix("white ")))

    def _explore(self, area: str | None) -> None:
        """Make an area's explore action and its Exploration cards available."""
        if area and self._is_first_time("explore", area):
            self._offer(survey.placed(self._content, ("areas", area, "explore"), self._content.areas[area].explore))
            deck = [name for name, card in self._cards.items() if card.area == area and not card.key]
            self._steps.extend(partial(self._lay, name) for name in deck)

    def _arrows(self, number: str) -> list[str]:
        return [beyond for card in self._numbered.get(number, {}).values() for beyond in card.arrows.values()]

    def _pass_through(self, number: str) -> None:
        """Reach this terrain and all that are connected to it, since one move can cross several terrains (rule B2)."""
        if not self._is_first_time("pass", number):
            return
        self._stand(number)
        for beyond in self._arrows(number):
            is_open = beyond not in self._avoided and number in self._arrows(beyond)
            if is_open and any(card.kind == "terrain" for card in self._numbered[beyond].values()):
                self._steps.append(partial(self._pass_through, beyond))

    def _run(self, effects: Sequence[Effect], card: Card | None, times: float) -> None:
        """Add to the search everything that these effects could lead to, whatever their choices and conditions.

        `times` is the greatest number of times that the effects can happen, and may be infinite.
        """
        for effect in effects:
            verb = effect.verb
            if effect.condition:
                self._when([effect.condition], partial(self._run, effect.body, card, times))
            elif effect.body:
                self._run(effect.body, card, math.inf if verb == "everyone" else times)
            elif verb == "count" and effect.amount:
                self._counts[effect.name] += effect.amount * (math.inf if effect.per else times)
                self._learn(("compare", effect.name))
            elif effect.has(Trait.BRINGS):
                self._take(effect.number)
                self._follow_banner(effect)
                if verb == "replace terrain" or (verb == "replace" and card and card.kind == "terrain"):
                    self._steps.append(partial(self._pass_through, effect.number))
            elif verb == "go":
                self._steps.append(partial(self._stand, effect.number))
            elif verb == "lift":
                self._learn(("lifted", effect.name))
            elif verb == "light fire":
                self._learn(("near", "fire"))
            elif verb in ("fly", "land"):
                self._learn(("verb", verb))
            if card and (verb == "move" or (card.kind == "obstacle" and verb in _VERBS_THAT_PASS_AN_OBSTACLE)):
                self._steps.append(partial(self._pass_through, card.key))

    def _follow_banner(self, effect: Effect) -> None:
        """Add to the search each card that an effect could bring into play by means of a banner.

        A banner is a symbol on cards. A party that holds a card with the matching banner may add that card's value to
        the number of the card to take.
        """
        bearers = [card for card in self._cards.values() if effect.name in card.banners]
        values = [card.banners[effect.name] for card in bearers for _ in range(card.copies)]
        totals = banner_totals(values) if effect.verb == "banner each" else []
        for value in set(values):
            for total in totals or [value]:
                self._once_known(("banner", f"{effect.name} {value}"), partial(self._take, plus(effect.number, total)))

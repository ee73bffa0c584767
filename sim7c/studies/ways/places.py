"""Naming the terrains and goals on a party's way through the map in the words that a designer would use."""

from sim7c.content import survey
from sim7c.content.language.effects import parse_effects, walk
from sim7c.content.language.verbs import Trait
from sim7c.content.scenario import Scenario
from sim7c.report import geography, grouped
from sim7c.tables.ways import Way
from sim7c.words import shortened

_LONGEST_NAME = 40


class Places:
    """The names of a scenario's terrains and goals, and what lies on each terrain."""

    def __init__(self, scenario: Scenario) -> None:
        self._cards, self._start = survey.cards_in_box(scenario.content), geography.landmarks(scenario)[0]
        self._food = {placed.keys[1] for placed in survey.actions(scenario.content) if placed.type == "eat"}
        self._positions = geography.in_play(scenario)
        self._numbered = grouped(self._cards, lambda name: self._cards[name].key)
        terrains = [card for card in self._cards.values() if card.kind == "terrain"]
        self._terrain_of = {number: card.key for card in terrains for number in (*card.events, card.key)}

    def name(self, number: str) -> str:
        """Return the name of the card with this number for use in a sentence, such as `the vale` or `Old Mill`."""
        return self._card_name(self._numbered[number][0])

    def terrain(self, number: str) -> str:
        """Return a terrain's name followed by its number, such as `the vale (803)`."""
        return f"{self.name(number)} ({number})"

    def goal(self, goal: str) -> str:
        """Return a goal that is written as `card.action` in words, such as `“dive” at the wreck`."""
        card, _, action = goal.partition(".")
        preposition = "at" if self._cards[card].key in self._terrain_of else "on"
        return f"“{shortened(action.replace('-', ' '), _LONGEST_NAME)}” {preposition} {self._card_name(card)}"

    def item_at(self, number: str) -> str:
        """Return the name of an item other than food that an action on this terrain gives, or else an empty text."""
        actions = (action for name in self._cards_at(number) for action in self._cards[name].actions.values())
        effects = (effect for action in actions for effect in walk(parse_effects(action.success)))
        taken = (self._numbered[effect.number] for effect in effects if effect.has(Trait.BRINGS))
        items = (names[0] for names in taken if len(names) == 1 and self._cards[names[0]].kind == "item")
        return next((self._card_name(item) for item in items if item not in self._food), "")

    def interest(self, number: str) -> tuple[bool, int]:
        """Return a sort key that is highest for terrains with an item, and then for those with the most actions."""
        return bool(self.item_at(number)), sum(len(self._cards[name].actions) for name in self._cards_at(number))

    def goal_terrains(self, way: Way) -> list[str]:
        """Return the terrain number of each goal on a way through the map.

        A goal that is not tied to a terrain gets the terrain on which the party already stands.
        """
        here, found = self._start, []
        for entry in way.entries:
            if "." in entry:
                here = self._terrain_of.get(self._cards[entry.partition(".")[0]].key, here)
                found.append(here)
            else:
                here = entry
        return found

    def destinations(self, way: Way) -> list[str]:
        """Return the terrains to which a party on this way through the map travels for its goals, in their order."""
        return [number for number in dict.fromkeys(self.goal_terrains(way)) if number != self._start]

    def direction(self, number: str) -> str:
        """Return the compass direction of a terrain from the start, or an empty text if no direction dominates."""
        if not {number, self._start} <= self._positions.keys():
            return ""
        east, south = (self._positions[number][axis] - self._positions[self._start][axis] for axis in (0, 1))
        if abs(east) > 2 * abs(south):
            return "east" if east > 0 else "west"
        return ("south" if south > 0 else "north") if abs(south) > 2 * abs(east) else ""

    def _cards_at(self, number: str) -> list[str]:
        """Return the IDs of a terrain's own card and of the events that lie on it."""
        terrain = self._numbered[number][0]
        return [terrain, *(name for event in self._cards[terrain].events for name in self._numbered[event][:1])]

    def _card_name(self, card: str) -> str:
        return shortened(self._cards[card].name or f"the {card.replace('-', ' ')}", _LONGEST_NAME)

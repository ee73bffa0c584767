"""What a scenario puts in the box, read once for all its games."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from sim7c.content import survey
from sim7c.content.language.effects import parse_condition, parse_effects, walk
from sim7c.content.language.modifiers import parse_modifier
from sim7c.content.language.schema import Action, Card
from sim7c.content.paths import dotted
from sim7c.content.setup import combined_mode

COMPASS = ("north", "east", "south", "west")
ADVANCED = ("advanced", "green")
_BLANK = Card(kind="skill", face="-")


class Deed:
    """An action, as printed."""

    def __init__(self, placed, players):
        self.cost, self.need = (
            value[min(players, 4) - 1] if isinstance(value, list) else value
            for value in (placed.action.cost, placed.action.need)
        )
        self.printed, self.type = placed.action, placed.type
        self.success, self.failure = placed.success, placed.failure
        self.requires = [parse_condition(phrase) for phrase in placed.action.requires]
        verbs = {effect.verb for effect in walk(placed.success + placed.failure)}
        self.crafts = "craft" in verbs
        aims = [verb for verb in ("murder", "fly", "move") if verb in verbs]
        self.aim = "explore" if placed.keys[0] == "areas" else aims[0] if aims else None


class Design:
    """All the copies of a card. A plain face and a Character card have blank print."""

    def __init__(self, name, kind, source=None, deeds=()):
        self.id, self.kind, self.deeds = name, kind, list(deeds)
        self.printed = source if isinstance(source, Card) else _BLANK
        self.face = self.printed.deck_face if source else name
        self.effects = [(phrase, parse_modifier(phrase)) for phrase in source.effects] if source else []
        self.on_reveal = parse_effects(self.printed.on_reveal)
        self.keywords = {word.lower() for word in self.printed.keywords}
        self.mandatory = any(deed.printed.mandatory for deed in self.deeds)
        self.skill_hand = sum(effect.skill_hand for _, effect in self.effects)
        self.item_size = sum(effect.item_size for _, effect in self.effects)
        self.number = self.printed.key or (self.printed.area and f"area {self.printed.area}")
        self.stack = (self.number, "gold" if self.printed.color == "gold" else "green") if self.number else None
        if self.printed.kind == "advanced":
            self.kind, self.stack = "skill", ADVANCED


@dataclass
class Site:
    """A place on the map."""

    arrows: dict
    wind: bool
    downstream: str | None
    obstacle: bool


class Box:
    def __init__(self, scenario, players, mode):
        content = self.content = scenario.content
        self.curses, self.players, self.rules = scenario.curses, players, content.rules
        self.mode = combined_mode(content, mode)
        self.limits = {count: content.rules.limits_for(count) for count in range(1, 6)}
        self.deeds = {dotted(placed.keys): Deed(placed, players) for placed in survey.actions(content)}
        self.deeds.setdefault(
            "areas.fog.explore", Deed(survey.placed(content, ("areas", "fog", "explore"), Action()), players)
        )
        self.murder = self.mode.murder and Deed(
            survey.placed(content, ("modes", "traitor", "murder"), self.mode.murder), players
        )
        self.deeds["modes.traitor.murder"] = self.murder
        left_out = set(content.rules.leave_out)
        self.characters = {
            name: self._design("characters", name, "character", character)
            for name, character in content.characters.items()
            if not left_out & set(character.tags)
        }
        self.designs = {
            name: self._design("cards", name, card.kind, card)
            for name, card in content.cards.items()
            if card.copies and not left_out & set(card.tags) and card.owner in (None, *self.characters)
        }
        self.areas = {name: Design(name, "area", area) for name, area in content.areas.items()}
        self.stacks = defaultdict(Counter)
        self.numbered = defaultdict(list)
        for design in sorted(self.designs.values(), key=lambda design: design.printed.color == "gold"):
            if design.stack:
                self.stacks[design.stack][design.id] = design.printed.copies
            if design.number:
                self.numbered[design.number].append(design)
        self.numbered = dict(self.numbered)
        self.sites = {number: self._site(number) for number in self.numbered}

    def _design(self, section, name, kind, source):
        deeds = [self.deeds[dotted((section, name, "actions", key))] for key in source.actions]
        return Design(name, kind, source, deeds)

    def _site(self, number):
        cards = [design.printed for design in self.numbered[number]]
        layout = next((card for card in cards if card.arrows), cards[0])
        arrows = {}
        for way in COMPASS:
            other = layout.arrows.get(way)
            if other in self.numbered and other != number and other not in arrows.values():
                arrows[way] = other
        downstream = layout.arrows.get(layout.flow)
        return Site(
            arrows, layout.wind, downstream if downstream in self.numbered else None, cards[0].kind == "obstacle"
        )

    def design_of(self, event):
        """The design of a card that the log names for the first time."""
        name, kind = event["card"], event["kind"]
        if kind == "character":
            return self.characters.get(name) or Design(name, kind)
        return self.designs.get(name) or Design(name, "curse" if name == "curse" else "skill")

    def skills_of(self, owner):
        """S1: a character's own cards, or with None the common ones, by ID."""
        deck = self.content.deck
        cards = Counter(deck.character if owner else deck.common)
        if not owner:
            cards += Counter(self.mode.deck) + Counter(curse=len(self.curses))
        for design in self.designs.values():
            if design.printed.kind == "skill" and design.printed.owner == owner and not design.number:
                cards[design.id] += design.printed.copies
        return +cards

    def exploring(self, area):
        return self.deeds[dotted(("areas", area or "fog", "explore"))]

"""Valid scenarios that use the whole effect language, with no regard for sense."""

import random

from hypothesis import strategies

from sim7c.content.language.effects import GAUGES
from sim7c.content.language.verbs import FORMS, VERBS, Trait
from tests.support.referee.box import COMPASS
from tests.support.scenarios import scenario

_TYPES = ("climb", "hunt", "eat", "move", "craft", "pathfind")
_WORDS = ("will", "Agility", "food")
_FACES = ("*", "**", "L", "R", "LR", "*L7", "R7", "*LR7", "-")
_AREAS = ("north", "south")
_MAP = ("010", "011", "012", "013", "014", "015", "white 010", "white 011")
_NUMBERS = {
    "state": ("100", "101"),
    "permanent": ("200", "201"),
    "temporary": ("202", "203"),
    "item": ("204", "205"),
    "quest": ("206",),
    "experience": ("207",),
    "bonus": ("208",),
    "companion": ("209",),
    "weather": ("210",),
    "skill": ("211",),
    "curse": ("212",),
}
_CARDS = tuple(number for numbers in _NUMBERS.values() for number in numbers)
_VALUES = ("luck", "woe", *GAUGES)
_SIGNS = (">=", ">", "<=", "<", "==")
_ENDINGS = ("lift", "doom", "eliminate", "murder")
_MODES = ("normal", "easy", "hardcore", "immortal", "immortal+prodigy", "immortal+traitor", "traitor")
_FIFTH = {"items": 1, "item_size": 1, "skill_hand": 1, "bonus_hand": 1}
_SETTINGS = {
    "save_interval": (1, 5, 20),
    "halves": ("single",),
    "items": (0, 1, 2, 3),
    "item_size": (1, 2, 3),
    "skill_hand": (0, 1, 2, 3),
    "bonus_hand": (0, 1, 2),
    "paranoia": (False,),
    "revivals": (1, 6),
    "banish_grounds": (False,),
    "auto_success": (1, 3),
    "characters": (["hero-3", "hero-1"],),
    "new_characters": (False,),
    "table_size": (3,),
    "trade_cost": (0, 1, 3),
    "strain": (-50, 20, 150),
}


RECIPES = strategies.fixed_dictionaries(
    {
        "seed": strategies.integers(0, 2**32),
        "players": strategies.integers(1, 4),
        "mode": strategies.sampled_from(_MODES),
        "rules": strategies.fixed_dictionaries(
            {}, optional={name: strategies.sampled_from(values) for name, values in _SETTINGS.items()}
        ),
        "unused": strategies.sets(strategies.sampled_from(list(FORMS))),
    }
)
"""Hypothesis picks the settings, the phrases left out and a seed for the cards."""


def nonsense(*, seed, players, mode, rules, unused=()):
    """(scenario, players, mode)."""
    writer = Writer(random.Random(seed), [form for form in FORMS if form not in unused])
    return writer.scenario(rules), max(players, 1 + ("traitor" in mode)), mode


def seeded_nonsense(seed):
    """Likewise, from a seed alone."""
    chance = random.Random(seed)
    rules = {name: chance.choice(values) for name, values in _SETTINGS.items() if chance.random() < 0.35}
    return nonsense(seed=seed, players=chance.randint(1, 4), mode=chance.choice(_MODES), rules=rules)


class Writer:
    def __init__(self, chance, forms):
        self.chance, self.forms = chance, [*forms, *["take CARD"] * 8]

    def one(self, options):
        return self.chance.choice(options)

    def some(self, options, most):
        return self.chance.sample(options, self.chance.randint(0, most))

    def upto(self, most):
        return self.chance.randint(0, most)

    def rarely(self, share=0.1):
        return self.chance.random() < share

    def number(self, usual=_CARDS):
        return self.one((*_CARDS, *_MAP, "999") if self.rarely(0.2) else usual)

    def condition(self):
        more = "".join(f" {self.one(('or', 'and'))} {self.simple_condition()}" for _ in range(self.one((0, 0, 1, 2))))
        return self.simple_condition() + more

    def simple_condition(self):
        forms = (
            f"{self.one(_VALUES)} {self.one(_SIGNS)} {self.upto(3)}",
            f"{self.one(_VALUES)} {self.one(_SIGNS)} {self.one(_VALUES)}",
            f"character is hero-{self.upto(5)}",
            f"in area {self.one(_AREAS)}",
            f"holding {self.number()}",
            f"holding {self.one(_WORDS)}",
            f"near {self.one(('fire', 'wood'))}",
            f"playing {self.one(('first', 'second'))}",
        )
        return "not " * self.rarely(0.4) + self.one(forms)

    def phrase(self, kind, depth=0):
        if depth < 2 and self.rarely(0.2):
            body = "; ".join(self.phrase(kind, 2) for _ in range(self.upto(1)))
            opening = "everyone" if self.rarely(0.3) else f"if {self.condition()}"
            return f"{opening}: {body + '; ' * bool(body)}{self.phrase(kind, depth + 1)}"
        if depth < 2 and self.rarely(0.12):
            options = [
                "; ".join(self.phrase(kind, 2) for _ in range(1 + self.upto(1))) for _ in range(1 + self.upto(2))
            ]
            return f"either {' or '.join(options)}" if len(options) > 1 else f"may {options[0]}"
        form = self.one(self.forms)
        verb = FORMS[form]
        unsuited = (
            verb in ("craft", "fly") or kind not in (VERBS[verb].kinds or (kind,)) or ("this" in form and not kind)
        )
        if unsuited or (verb in _ENDINGS and self.rarely(0.6)):
            return self.phrase(kind, depth)
        names = {"lift": ("first", "second"), "doom": ("first", "second"), "fetch": _WORDS}
        names |= {"banner": ("eye",), "banner each": ("eye",), "give up keyword": _WORDS}
        slots = {
            "NAME": self.one(names.get(verb, ("luck", "woe"))),
            "N": str(self.upto(3)),
            "CARD": self.number(
                _MAP if verb in ("go", "replace terrain") or (verb == "replace" and kind != "permanent") else _CARDS
            ),
        }
        scaled = VERBS[verb].traits & (Trait.SCALES | Trait.REPEATS) and self.rarely(0.15)
        unit = self.one(("player", "involved character", "success", "experience"))
        return " ".join(slots.get(word, word) for word in form.split()) + f" per {unit}" * bool(scaled)

    def effects(self, kind, most=3):
        phrases = []
        for _ in range(self.upto(most)):
            phrases.append(self.phrase(kind))
            if phrases[-1].startswith("if ") and self.rarely(0.5):
                phrases.append(f"else: {self.phrase(kind, 1)}")
        return phrases

    def lasting(self, kind):
        return [self.lasting_phrase(kind) for _ in range(self.upto(2))]

    def lasting_phrase(self, kind):
        bearer = None if kind in ("character", "area") else kind
        prices = ("1 will", "2 food", "this")[: 2 + (kind != "area")]
        price = f" by discarding {self.one(prices)}" * self.rarely(0.4)
        wide = "in this area: " * (kind in ("terrain", "permanent") and self.rarely(0.3))
        scope = wide + f"if {self.condition().replace('successes', 'luck')}: " * self.rarely(0.2)
        types = ", ".join(self.some(_TYPES, 3))
        if self.rarely(0.08) and kind != "area":
            return self.one(("+1 item size", "+1 skill hand", "-1 skill hand"))
        if self.rarely(0.05):
            return f"{wide}supply {self.one(('fire', 'wood', 'fire, wood'))}"
        if self.rarely(0.1):
            outcome = self.one(("", "failed ", "successful "))
            return f"{scope}after each {outcome}{types or 'action'}: {self.phrase(bearer, 1)}"
        if self.rarely(0.2):
            state = self.one(_NUMBERS["state"])
            return scope + self.one((f"prevent {state}", f"skip state discards{price}", f"forbid {self.one(_TYPES)}"))
        return f"{scope}{types or 'any'}: {self.benefits()}{price}"

    def benefits(self):
        if self.rarely(0.15):
            return self.one(("draw again", "draw 1 more", "draw 2 more, +1 success", "-1 card and/or -2 cards"))
        parts = (
            self.one(("-1 card", "-2 cards", "+1 card")),
            self.one(("+1 success", "+2 successes", "-1 success")),
            *("seven = star", "+1 seven", "mastery 2", self.one(("+1 recovered", "-2 recovered"))),
            self.one(("curse = star", "keep curse")),
        )
        return ", ".join(self.chance.sample(parts, 1 + self.upto(1)))

    def action(self, kind, first=None, **given):
        action = {
            "type": self.one(_TYPES),
            "cost": [self.upto(3) for _ in range(4)] if self.rarely() else self.upto(3),
            "need": self.one((0, 0, 0, 1, 1, 2, [0, 1, 2, 3])),
            "locked": self.rarely(0.3),
            "success": [first] * bool(first) + self.effects(kind),
            "failure": self.effects(kind, 2),
            "requires": [self.condition()] * self.rarely(),
            "mandatory": self.rarely(0.4 if kind == "temporary" else 0.08),
            "once": self.rarely(),
            "discounts": dict.fromkeys(self.some(("fire", "wood"), 2), 1 + self.upto(1)),
        }
        if self.rarely(0.2):
            action[self.one(("everyone", "alone"))] = True
        if self.rarely(0.05):
            action["section"] = self.one(("upstream", "downstream"))
        if kind and self.rarely(0.06):
            action["secret"] = self.one(("hidden", "riddle"))
        return action | given

    def card(self, kind, **given):
        card = {
            "kind": kind,
            "copies": 1 + self.upto(2) * (kind not in ("terrain", "obstacle")),
            "actions": {f"try {index}": self.action(kind) for index in range(self.upto(2))},
            "on_reveal": self.effects(kind, 2) if self.rarely(0.3) else [],
            "keywords": self.some(_WORDS, 2),
            "hunting_ground": self.rarely(0.2),
            "predator": self.rarely(0.3),
        }
        if kind == "item" or (kind in ("skill", "advanced") and self.rarely(0.6)):
            card |= {"durability": 1 + self.upto(4), "wears": not self.rarely(0.2)}
        if kind in ("item", "skill", "advanced", "quest"):
            card["banners"] = {"eye": 1 + self.upto(2)}
        if kind in ("skill", "advanced"):
            card["face"] = self.one(_FACES)
            if "durability" in card:
                card["actions"]["craft"] = self.action(kind, "craft", type="craft")
        match kind:
            case "terrain":
                card["actions"]["move"] = self.action(kind, "move", type="move")
                card["events"] = [self.number(("200", "201", "210")) for _ in range(self.one((0, 0, 1, 2)))]
                card |= {"area": self.one((*_AREAS, None)), "resources": self.some(("wood", "fire"), 1)}
            case "obstacle":
                card["actions"]["pass"] = self.action(kind, self.one(("cross", "cross", "discard this", "banish this")))
            case "weather":
                card["actions"] |= {way: self.action(kind, "fly", direction=way) for way in COMPASS}
            case "permanent":
                card["resources"] = self.some(("wood",), 1)
            case "temporary":
                card["banish"] = self.rarely(0.3)
            case "state":
                card["discards"] = self.rarely(0.7)
            case "bonus":
                card["companion"] = self.one(("209", "209", "999", "204", "101", None))
            case "advanced":
                card["price"] = self.upto(2)
        return card | {"effects": self.lasting(kind)} | given

    def places(self):
        """A grid of two rows, with now and then an arrow that leads anywhere."""
        cards = {}
        for index, number in enumerate(_MAP):
            steps = {"north": -4, "east": 1, "south": 4, "west": -1}
            arrows = {way: _MAP[index + step] for way, step in steps.items() if 0 <= index + step < len(_MAP)}
            if self.rarely(0.15):
                arrows[self.one(COMPASS)] = self.number(_MAP)
            kind, layout = "terrain", {"wind": self.rarely(0.15), "flow": None}
            if index > 1 and self.rarely(0.25):
                kind, layout, arrows = "obstacle", {}, dict(self.chance.sample(list(arrows.items()), 2))
            elif self.rarely(0.15):
                layout["flow"] = self.one(list(arrows))
            for color in ("green", "gold")[: 1 + self.rarely(0.3)]:
                cards[f"{color} {number}"] = self.card(kind, number=number, color=color, arrows=arrows, **layout)
        return cards

    def scenario(self, rules):
        cards = self.places()
        for kind, numbers in _NUMBERS.items():
            for index in range(1 + len(numbers)):
                number = self.one(_CARDS) if self.rarely(0.05) else numbers[index % len(numbers)]
                cards[f"{kind} {index}"] = self.card(kind, number=number, color=self.one(("green", "green", "gold")))
        for index in range(4):
            kind = self.one(("temporary", "temporary", "permanent", "item", "bonus", "experience"))
            cards[f"found {index}"] = self.card(kind, area=self.one(_AREAS))
            cards[f"common {index}"] = self.card("skill")
            cards[f"advanced {index}"] = self.card("advanced")
        heroes = {f"hero-{index}": {"effects": self.lasting("character")} for index in range(6)}
        heroes["hero-0"]["actions"] = {"knack": self.action(None)}
        cards |= {f"own {index}": self.card("skill", owner=f"hero-{index}", copies=1) for index in range(6)}
        calls = ("leave", "join", "return", "leave", "return")[: self.one((0, 0, 3, 5))]
        curses = {
            name: {"start": start, "route": self.route(cards), "setup": self.setup()}
            for name, start in (("first", "011"), ("second", "010"))
        }
        return scenario(
            cards=cards,
            curses=curses,
            play=self.one((["first"], ["first", "second"])),
            rules=rules | {"action_cap": 60, "five_players": _FIFTH},
            characters=heroes,
            areas={name: self.area() for name in _AREAS},
            deck={"common": {"curse": self.upto(2), **dict.fromkeys(self.some(_FACES, 5), 4)}, "character": {"LR": 1}},
            schedule={
                f"call {index}": {"after": 5 * index + self.upto(6), "event": call, "player": 1 + self.upto(1)}
                for index, call in enumerate(calls)
            },
        )

    def area(self):
        return {"explore": self.action(None), "forbids": self.some(_TYPES[:3], 1), "effects": self.lasting("area")}

    def setup(self):
        return self.effects(None)

    def route(self, cards):
        goals = [f"{name}.{action}" for name, card in cards.items() for action in card["actions"]]
        return self.chance.sample(goals, 3)

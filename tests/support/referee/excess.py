"""Senseless scenarios with amounts at their limits, and a party that starts with more than the kernel has room for."""

import random
import re

from sim7c import limits
from sim7c.content.language.verbs import FORMS
from tests.support.referee.nonsense import Writer

_HOARDED = ("204", "205", "206", "207", "208", "200", "201")  # items, the satchel, Bonus cards and permanent events
_RULES = {
    "items": limits.ITEMS,
    "item_size": limits.ITEM_SIZE,
    "skill_hand": limits.HAND,
    "bonus_hand": limits.HAND,
    "trade_cost": limits.COST,
    "auto_success": limits.DECK,
    "revivals": limits.ACTION_CAP,
    "save_interval": 1,
    "table_size": 3,
}


def seeded_excess(seed):
    """(scenario, players, mode)."""
    chance = random.Random(seed)
    rules = {name: value for name, value in _RULES.items() if chance.random() < 0.7}
    mode = chance.choice(("immortal", "immortal+traitor"))
    return Glutton(chance, list(FORMS)).scenario(rules), chance.randint(1 + ("traitor" in mode), 4), mode


class Glutton(Writer):
    def swollen(self, phrase, pattern, most):
        return re.sub(pattern, lambda found: found[1] + str(self.one((1, most, most))), phrase)

    def phrase(self, kind, depth=0):
        phrase = self.swollen(super().phrase(kind, depth), r"((?:reveal|learn) )\d+", limits.SHOWN)
        return self.swollen(phrase, r"((?:recover|restore|discard|lose|repair|luck|woe) )\d+", limits.AMOUNT)

    def lasting(self, kind):
        few = super().lasting
        phrases = [phrase for _ in range(self.one((1, 16))) for phrase in few(kind)][:16]
        phrases = [
            one
            if "and/or" in one
            else self.swollen(one, r"((?<!hero)[+-]|mastery |draw )\d+(?! item| skill)", limits.COST)
            for one in phrases
        ]
        return [self.swollen(one, r"([+-])\d+(?= item| skill)", 9) for one in phrases]

    def action(self, kind, first=None, **given):
        if self.rarely(0.3):
            given |= {"cost": self.one((0, limits.COST)), "need": self.one((0, limits.NEED))}
            given["discounts"] = {"fire": limits.COST, "wood": self.one((0, limits.COST))}
        return super().action(kind, first, **given)

    def card(self, kind, **given):
        card = super().card(kind, **given)
        if self.rarely(0.05):
            spare = limits.ACTIONS_ON_CARD - len(card["actions"])
            card["actions"] |= {f"more {index}": self.action(kind) for index in range(spare)}
        if card.get("number") in _HOARDED:
            card |= self.one(({"copies": 2}, {"copies": 110, "banners": {}})) | {"on_reveal": []}
        elif "face" in card and "owner" not in card and "number" not in card:
            card |= {"copies": 12, "face": self.one((card["face"], "****LR7777")), "banners": {}}
        return card

    def setup(self):
        return [f"take {number}" for number in self.some(_HOARDED, 4) for _ in range(self.one((20, 120)))]

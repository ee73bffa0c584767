"""The names and descriptions under which the editing grid shows the adjustable rules."""

from typing import NamedTuple

from sim7c.workbench.design.drafting import definitions


class RuleWords(NamedTuple):
    """A rule's name and its description, in a player's words."""

    name: str
    about: str


_BY_PLAYERS = "Give one number, or four for 1 to 4 players."
_RULES = {
    "halves": ("Half-stars", "chain: a card with both halves joins a card on each side. single: it joins only one."),
    "items": ("Items for each character", _BY_PLAYERS),
    "item_size": ("Cards in one item", _BY_PLAYERS),
    "skill_hand": ("Skill cards in a hand", _BY_PLAYERS),
    "bonus_hand": ("Bonus cards in a hand", _BY_PLAYERS),
    "paranoia": ("Paranoia", "yes: when several fail an action together, the active character becomes Paranoid."),
    "paranoid": ("The Paranoid card", "The number of that State."),
    "saving": ("Saving the game", "yes: the party may save, which clears the table and brings hunting grounds back."),
    "save_interval": ("Actions between saves", "The party takes at least this many actions before it saves again."),
    "forgetting": ("Forgetting the map", "yes: first-time players forget the terrains that they saw when they save."),
    "revivals": ("Extra lives", "How often a party comes back after drawing a fatal Curse card, besides its mode's."),
    "banish_grounds": ("Hunting grounds run out", "no: a hunting ground is discarded where it would be banished."),
    "auto_success": ("Sure success", "Drawing this many cards always succeeds. 0 turns this house rule off."),
    "leave_out": ("Left in the box", 'Cards and characters with these tags are not used. Write them as ["tag"].'),
    "characters": ("Who plays", 'The characters in seat order, written as ["name"]. Other seats are dealt at random.'),
    "new_characters": ("New characters", "yes: a player whose character is out goes on with another."),
    "table_size": ("Room on the table", "The most terrains that fit on the table. 0 means no limit."),
    "trade_cost": ("Handing over an item", "The cards that it costs to give or swap an item."),
    "action_cap": ("Longest game", "A game that reaches this many actions is stopped, and is neither won nor lost."),
    "strain": ("Handicap", "Extra cards lost for every 100 drawn. Below 0, that many come back instead."),
}


def describe_rule(key: str) -> RuleWords:
    """Return the name and description of the rule with this key. If we have none, the schema's are used."""
    name, about = _RULES.get(key) or (key.replace("_", " "), definitions()["Rules"]["properties"][key]["description"])
    return RuleWords(name, about)

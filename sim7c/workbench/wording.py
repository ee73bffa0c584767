"""Puts parties and verdicts into the words of a board gamer."""

from typing import NamedTuple

from sim7c.words import counted, percent
from sim7c.workbench.curves import Row
from sim7c.workbench.state import PartySettings

SKILLS = {"novice": "beginner", "steady": "average player", "expert": "expert"}
_NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four"}
# The lowest win rate that earns each description of a curse's difficulty.
_LEVELS = ((0.95, "Almost always won"), (0.7, "Comfortable"), (0.4, "A fair fight"), (0.1, "Hard"), (0.0, "Brutal"))


class Verdict(NamedTuple):
    """The answer to how hard a curse is: a few words, and the sentences that follow them."""

    lead: str
    rest: str


def party_in_words(party: PartySettings) -> str:
    """Describe who plays, as in `two average players on their first attempt`. The mode is left out."""
    player, alone = SKILLS.get(party.skill, party.skill), party.players == 1
    who = f"{_NUMBERS.get(party.players, party.players)} {player}{'' if alone else 's'}"
    if party.knowledge == "first-time":
        return f"{who} on {'a' if alone else 'their'} first attempt"
    return f"{who} who {'knows' if alone else 'know'} the map"


def mode_name(mode: str) -> str:
    """Return the name of a mode for a label, as in `Easy + prodigy`."""
    return mode.replace("+", " + ").capitalize()


def level(win_rate: float) -> str:
    """Return a few words for how hard a curse with this win rate is."""
    return next(words for least, words in _LEVELS if win_rate >= least)


def verdict(party: PartySettings, rate: Row, limits: Row | None) -> Verdict:
    """Return how hard a curse is for a party. If a clock limits the party, the time to spare comes first.

    Args:
        party: Who plays.
        rate: The party's row from `sim7c.run`.
        limits: Its row from `sim7c.margin`, or None if that is not known yet.
    """
    mode = "" if party.mode == "normal" else f" in {mode_name(party.mode).lower()} mode"
    verb = "wins" if party.players == 1 else "win"
    wins = f"{party_in_words(party)} {verb} {percent(rate['win_rate'], 0)} of games{mode}."
    if rate["stalled"] > rate["games"] / 2:
        return Verdict("Most games get stuck:", f"the party finds no way to end them, and {wins}")
    if not limits or limits.get("slack") is None:
        return Verdict(f"{level(rate['win_rate'])}:", wins)
    ticks, clock = round(limits["slack"]), f"“{limits['counter']}”"
    amount = f"about {counted(abs(ticks), 'tick')} of {clock}"
    slack = f"has {amount} to spare" if ticks > 0 else f"is {amount} short" if ticks else f"has no {clock} to spare"
    reason = "That clock limits it more than the deck does."
    return Verdict("A race against time:", f"the party {slack}. {reason} {wins[0].upper()}{wins[1:]}")


def about_margin(limits: Row) -> str:
    """Explain to a player how much harder the curse could be before half of the games are lost.

    `limits` is a row from `sim7c.margin`.
    """
    if limits["margin"] is None:
        return "The margin says how much more actions could cost before half of the parties die. Here there is none."
    share, cards = round(limits["margin"]), round(limits.get("cards") or 0)
    if not share:
        return "The margin is about zero: if actions cost any more cards, over half of the parties would die."
    if share > 0:
        meaning = f"Actions could cost about {share}% more cards before half of the parties die"
    else:
        meaning = f"Actions would have to cost about {-share}% fewer cards for half of the parties to win"
    in_cards = f"about {counted(abs(cards), 'card')} {'to spare' if cards > 0 else 'short'}"
    return f"{meaning}. That is the margin{f': {in_cards} over a whole game' if cards else ''}."

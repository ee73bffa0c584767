"""Exact win rates of the ledge case with other numbers, by listing every hand. Nothing of sim7c is used."""

from collections import defaultdict
from functools import cache

from tests.support.enumeration import draws, picks, successes

CLIMB = "cards.shore.actions.climb"
PATHS = {
    "cost": f"{CLIMB}.cost",
    "need": f"{CLIMB}.need",
    "meal": f"{CLIMB}.success.3",
    "penalty": f"{CLIMB}.failure.1",
}
PRINTED = {"cost": 3, "need": 2, "meal": 2, "penalty": 1}

SMALL = """
format = 1
include = []
rules = { skill_hand = 0, bonus_hand = 0, halves = "chain", save_interval = 60, paranoia = false, saving = false }
deck = { common = { "*" = 4, "-" = 2, curse = 1 }, character = { "*" = 1 } }
curses.ledge = { start = "010", route = ["shore.climb"] }

[cards.shore]
number = "010"
kind = "terrain"

[cards.shore.actions.climb]
cost = 3
need = 2
locked = true
success = ["count foothold", "if foothold >= 4: lift ledge", "recover 2"]
failure = ["discard 1"]
"""


def small(folder, more="", *, name="small.toml"):
    """A ledge with three kinds of face, so that it is quick to enumerate."""
    path = folder / name
    path.write_text(SMALL + more, encoding="utf-8")
    return path


def exact(*, players=1, revivals=0, **numbers):
    """The small ledge's win rate and mean length."""
    return _exact(players, revivals, **PRINTED | numbers)


@cache
def _exact(players, revivals, cost, need, meal, penalty):
    whole = tuple(sorted(["*"] * (4 + players) + ["-"] * 2 + ["curse"] * 2))

    @cache
    def climb(deck, pile):
        """The chance of each (outcome, deck, pile) after one climb, the meal included."""
        after = defaultdict(float)
        for chance, hand, rest, discards in draws(deck, pile, cost):
            if hand is None:
                after["cursed", whole, ()] += chance
            elif successes(hand, 0, "chain") >= need:
                for then, back, others in picks(discards, meal):
                    after["up", tuple(sorted(rest + back)), tuple(sorted(others))] += chance * then
            else:
                for then, seen, fewer, more in draws(rest, discards, penalty):
                    key = ("cursed", whole, ()) if seen is None else ("down", tuple(sorted(fewer)), tuple(sorted(more)))
                    after[key] += chance * then
        return after

    games, won, length = {(whole, (), 0, revivals): 1.0}, 0.0, 0.0
    while (playing := sum(games.values())) > 1e-10:
        length += playing
        before, games = games, defaultdict(float)
        for (deck, pile, height, lives), weight in before.items():
            for (outcome, *cards), chance in climb(deck, pile).items():
                if outcome == "up" and height == 3:
                    won += weight * chance
                elif outcome != "cursed" or lives:
                    games[*cards, height + (outcome == "up"), lives - (outcome == "cursed")] += weight * chance
    return won, length


def rate(**numbers):
    return exact(**numbers)[0]

"""The odds of draws and routes, by listing every hand. Cards are their faces as text; nothing of sim7c is used."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations

from hypothesis import strategies

FACES = strategies.one_of(
    strategies.sampled_from(["curse", "-", "L", "R", "LR", "*LR7"]),
    strategies.builds(
        lambda stars, halves, sevens: "*" * stars + halves + "7" * sevens or "-",
        strategies.integers(0, 4),
        strategies.sampled_from(["", "L", "R", "LR"]),
        strategies.integers(0, 2),
    ),
)


def successes(hand, sevens, halves):
    """F1-F3, as the rules word them."""
    sorts = Counter(("L" in card, "R" in card) for card in hand)
    left, right, both = sorts[True, False], sorts[False, True], sorts[True, True]
    if halves == "single":
        pairs = min(left, right) + min(both, abs(left - right))
    else:
        pairs = min(left, right) + both - (1 if both and not left and not right else 0)
    return sum(card.count("*") + card.count("7") * sevens for card in hand) + pairs


def picks(cards, count):
    """Each way to take `count` cards, or all if there are fewer: (chance, taken, the rest)."""
    ways = Counter(combinations(sorted(cards), min(count, len(cards))))
    for taken, times in ways.items():
        yield Fraction(times, ways.total()), taken, tuple((Counter(cards) - Counter(taken)).elements())


def draws(deck, pile, count):
    """D2: (chance, the hand or None for a Curse card from the pile, the deck and the pile afterwards)."""
    for chance, from_deck, rest in picks(deck, count):
        for then, from_pile, _ in picks(pile, count - len(from_deck)):
            yield chance * then, None if "curse" in from_pile else from_deck + from_pile, rest, (*pile, *from_deck)


def draw_odds(deck, pile, count, *, sevens, halves):
    """The chance of each number of successes, and of None for death."""
    chances = defaultdict(Fraction)
    for chance, hand, _, _ in draws(deck, pile, count):
        chances[None if hand is None else successes(hand, sevens, halves)] += chance
    return chances


def route_odds(steps, deck, pile, *, halves="chain", revivals=0, start_discards=0, recovery_penalty=0):
    """For each step, taken once: the chance to be alive after it, to succeed once there, and the mean cards left."""
    whole = tuple(sorted((*deck, *pile)))

    def cursed(chance, lives):
        return [(chance, False, (whole, (), lives - 1))] if lives else []

    def attempt(step, deck, pile, lives):
        for chance, hand, rest, discards in draws(deck, pile, step["draw"]):
            if hand is None:
                yield from cursed(chance, lives)
            elif max(successes(hand, step.get("sevens", 0), halves) + step.get("bonus", 0), 0) >= step.get("need", 0):
                count = step.get("recover", 0) and max(step["recover"] - recovery_penalty, 1)
                for then, back, others in picks(discards, count):
                    yield chance * then, True, (rest + back, others, lives)
            else:
                for then, seen, fewer, more in draws(rest, discards, step.get("penalty", 0)):
                    yield from (
                        cursed(chance * then, lives) if seen is None else [(chance * then, False, (fewer, more, lives))]
                    )

    games, rows, known = {(tuple(deck), tuple(pile), revivals): 1.0}, [], {}
    for number, step in enumerate([{"draw": start_discards}, *steps]):
        begun, succeeded, trying, games = sum(games.values()), 0.0, games, defaultdict(float)
        while sum(trying.values()) > 1e-12:
            again = defaultdict(float)
            for game, weight in trying.items():
                if (number, game) not in known:
                    known[number, game] = [
                        (float(chance), won, (tuple(sorted(deck)), tuple(sorted(pile)), lives))
                        for chance, won, (deck, pile, lives) in attempt(step, *game)
                    ]
                for chance, won, after in known[number, game]:
                    succeeded += weight * chance * won
                    (again if step.get("retry") and not won else games)[after] += weight * chance
            trying = again
        alive = sum(games.values())
        cards = sum(len(game[0]) * weight for game, weight in games.items())
        rows.append({"alive": alive, "success": begun and succeeded / begun, "cards_left": alive and cards / alive})
    return rows[1:]

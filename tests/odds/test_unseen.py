"""The odds after unseen recoveries, against a list of every deck and against the kernel's games."""

import random
from collections import Counter, defaultdict
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise

import numpy as np
import pytest

import sim7c
from sim7c.compiler.jit import interpreted
from sim7c.content.readers.tablefiles import parse_moves
from sim7c.odds import position as positions, sampled
from sim7c.odds.chances import Chances
from sim7c.odds.moves import after_move
from tests.support import enumeration
from tests.support.command import sim7c as command
from tests.support.routes import as_scenario
from tests.support.table_games import recorded

SMALL = ["*", "*", "**", "L", "R7", "LR", "curse", "curse"]


@cache
def core():
    return sim7c.load("core")


def without(cards, face):
    return tuple((Counter(cards) - Counter([face])).elements())


def listed_after(splits, verb, argument):
    """Apply one move to the chance of each (deck, pile), by listing all that can happen."""
    after = defaultdict(Fraction)
    for (deck, pile), chance in splits.items():
        if verb == "recover":
            ways = [(then, deck + back, rest) for then, back, rest in enumeration.picks(pile, argument)]
        elif verb == "left":
            ways = [(then, rest, pile + gone) for then, gone, rest in enumeration.picks(deck, len(deck) - argument)]
        elif verb == "draw":
            ways = [(Fraction(deck.count(argument), len(deck)), without(deck, argument), (*pile, argument))]
        else:
            ways = [(1, deck, without(pile, argument) if verb == "keep" else (*pile, argument))]
        for then, new_deck, new_pile in ways:
            after[tuple(sorted(new_deck)), tuple(sorted(new_pile))] += chance * then
    total = sum(after.values())
    return {split: chance / total for split, chance in after.items() if chance}


def random_game(seed, cards, length):
    """Return random moves that can really happen, and the chance of each (deck, pile) after them."""
    dice, moves, held = random.Random(seed), [], []
    splits = {(tuple(cards), ()): Fraction(1)}
    while len(moves) < length:
        deck, pile = dice.choice(list(splits))
        if len(deck) < 3 or (len(pile) > 3 and dice.random() < 0.3):
            made = [("recover", dice.randint(1, 2))]
        elif dice.random() < 0.1:
            made = [("left", len(deck) - 1)]
        elif held and dice.random() < 0.5:
            made = [("discard", held.pop())]
        else:
            made = [("draw", face := dice.choice(deck))]
            if not held and dice.random() < 0.2:
                made.append(("keep", face))
                held.append(face)
        for move in made:
            splits = listed_after(splits, *move)
        moves += [f"{verb} {argument}" for verb, argument in made]
    return moves, splits


def assert_odds_match(odds, splits, *, sevens, tolerance):
    found = odds.to_dict()
    for draw in range(1, len(found["death"]) + 1):
        chances = defaultdict(float)
        for (deck, pile), chance in splits.items():
            for shown, then in enumeration.draw_odds(deck, pile, draw, sevens=sevens, halves="chain").items():
                chances[shown] += float(chance * then)
        death = chances.pop(None, 0)
        needs = range(1, len(found["success"]) + 2)
        expected = [sum(chance for shown, chance in chances.items() if shown >= need) for need in needs]
        assert [*(row[draw - 1] for row in found["success"]), 0] == pytest.approx(expected, abs=tolerance)
        assert found["death"][draw - 1] == pytest.approx(death, abs=tolerance)


@pytest.mark.parametrize("seed", range(12))
def test_several_unseen_recoveries_and_later_draws_equal_an_enumeration(seed):
    moves, splits = random_game(seed, SMALL, 24)
    assert sum(move.startswith("recover") for move in moves) >= 3
    odds = sim7c.draw_odds(deck=SMALL, moves=moves, sevens=1, max_draw=8, scenario=core())
    assert odds.exact
    assert_odds_match(odds, splits, sevens=1, tolerance=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_sampled_odds_are_within_half_a_point_and_say_so(seed, monkeypatch):
    moves, splits = random_game(seed, [*SMALL, "*L"], 30)
    monkeypatch.setattr(positions, "_EXACT_WORK", 0)
    odds = sim7c.draw_odds(deck=[*SMALL, "*L"], moves=moves, sevens=2, max_draw=7, scenario=core())
    assert not odds.exact and "Sampled" in odds.notes[0]
    assert_odds_match(odds, splits, sevens=2, tolerance=0.005)


LARGE = {"curse": 4, "L": 4, "R7": 4, "*": 5, "*L": 5, "*R": 6, "**": 2}
DECKS = np.indices([copies + 1 for copies in LARGE.values()], np.int8)  # The copies of each face in every deck.


def moved_one(chances, step):
    """Return the chance of each deck after a random card has joined it from the pile (step 1) or left it (step -1)."""
    movable = [copies - decks if step > 0 else decks for copies, decks in zip(LARGE.values(), DECKS, strict=True)]
    after = sum(np.roll(chances * cards, step, axis) for axis, cards in enumerate(movable))
    return after / after.sum()


@pytest.mark.parametrize(("level", "order"), [(3, "shuffled"), (12, "shuffled"), (8, "stars and blanks in turn")])
def test_odds_after_many_meals_are_within_half_a_point_of_following_every_deck(level, order):
    """The deck is drawn down to `level` cards before each meal. Sorted draws make the faces depend on each other."""
    dice, deck, pile, moves = random.Random(level), list(Counter(LARGE).elements()), [], []
    chances = (DECKS.sum(axis=0) == len(deck)).astype(float)
    for meal in range(7):
        while len(deck) > level:
            dice.shuffle(deck)
            if order != "shuffled":
                deck.sort(key=lambda face: ("*" in face) == bool(meal % 2))
            pile.append(deck.pop())
            moves.append(f"draw {pile[-1]}")
            axis = list(LARGE).index(pile[-1])
            chances = np.roll(chances * DECKS[axis], -1, axis)
        for _ in range(4):
            deck.append(pile.pop(dice.randrange(len(pile))))
            chances = moved_one(chances, 1)
        moves.append("recover 4")
    odds = sim7c.draw_odds(deck=LARGE, moves=moves, sevens=1, max_draw=7, scenario=core())
    assert not odds.exact
    # A hand is what remains of the deck when the other cards have left it at random.
    for draw in range(len(deck), 0, -1):
        if draw <= 7:
            hands = [list(Counter(dict(zip(LARGE, hand, strict=True))).elements()) for hand in np.argwhere(chances)]
            shown = np.array([enumeration.successes(hand, 1, "chain") for hand in hands])
            expected = [chances[chances > 0][shown >= need].sum() for need in odds.success.index]
            assert odds.success[draw].tolist() == pytest.approx(expected, abs=0.005)
        chances = moved_one(chances, -1)


def test_an_impossible_move_is_named_though_others_follow_it():
    """Only one card went back, so a second one cannot be drawn."""
    moves = "recover 1, draw *, draw L, keep L, discard R, recover 1"
    with pytest.raises(sim7c.InputError, match=r'"draw L" \(move 3, .*no such card can be in the deck'):
        sim7c.table_cards(deck="- -", pile="* L", moves=moves, scenario=core())


def test_unseen_cards_of_the_pile_are_back_in_the_deck():
    splits = listed_after({(("L",), tuple(SMALL)): Fraction(1)}, "recover", 3)
    odds = sim7c.draw_odds(deck="L", pile=SMALL, unseen=3, max_draw=6, scenario=core())
    assert_odds_match(odds, splits, sevens=0, tolerance=1e-12)
    assert (
        command("odds", "--deck=L", "--pile", " ".join(SMALL), "--unseen=3", "--max-draw=6", "--json").json
        == odds.to_dict()
    )


@pytest.mark.parametrize("pile_curses", [None, 0, 1, 2])
def test_a_deck_that_is_only_counted_is_any_deck_of_that_size(pile_curses):
    splits = listed_after({(tuple(SMALL), ()): Fraction(1)}, "left", 3)
    splits = {split: chance for split, chance in splits.items() if pile_curses in (None, split[1].count("curse"))}
    splits = {split: chance / sum(splits.values()) for split, chance in splits.items()}
    odds = sim7c.draw_odds(deck=SMALL, left=3, pile_curses=pile_curses, max_draw=5, scenario=core())
    assert_odds_match(odds, splits, sevens=0, tolerance=1e-12)


@pytest.mark.parametrize("pile_curses", [None, 1])
def test_counted_hands_hold_any_skill_cards_and_none_of_those_is_in_the_pile(pile_curses):
    splits = defaultdict(Fraction)
    for held in combinations(SMALL[:6], 2):
        rest = tuple((Counter(SMALL) - Counter(held)).elements())
        for split, chance in listed_after({(rest, ()): Fraction(1)}, "left", 2).items():
            splits[split] += chance * (pile_curses in (None, split[1].count("curse")))
    splits = {split: chance / sum(splits.values()) for split, chance in splits.items()}
    counts = {"deck": SMALL, "left": 2, "held_count": 2, "pile_curses": pile_curses, "scenario": core()}
    assert_odds_match(sim7c.draw_odds(**counts, max_draw=7), splits, sevens=0, tolerance=0.005)
    cards = sim7c.table_cards(**counts)
    assert (cards.deck_size, cards.pile_size, sum(cards.held.values())) == (2, 4, pytest.approx(2))


def test_hands_that_are_not_counted_are_taken_to_be_full():
    """A solo player may hold 5 Skill cards, and 4 items of 4 cards. The other 24 cards include the 5 Curse cards."""
    unsure, counted, known = (
        sim7c.draw_odds("1/0", left=0, **cards, scenario=core()) for cards in ({}, {"held_count": 10}, {"held": "2x*"})
    )
    assert [odds.advice.best.death for odds in (unsure, counted, known)] == pytest.approx([5 / 24, 5 / 35, 5 / 43])
    assert "full, with 21 cards" in " ".join(unsure.notes) and "full" not in " ".join(counted.notes + known.notes)
    early = sim7c.table_cards(left=36, scenario=core())  # The assumption leaves the deck's odds alone.
    assert early.deck["curse"] == pytest.approx(4)


@pytest.mark.skipif(interpreted(), reason="too many games for the interpreter")
def test_the_stated_chances_are_calibrated_in_the_kernels_games(tmp_path, monkeypatch):
    """Fewer samples than usual make this quick. They make each stated chance noisier, but do not bias it."""
    monkeypatch.setattr(sampled, "SAMPLES", 1024)
    monkeypatch.setattr(positions, "_EXACT_WORK", 50)
    steps = ["9 repeat=4", *["2/2 recover=4", "3/3 recover=3", "3/2 recover=2"] * 8]
    game = sim7c.Game(as_scenario(steps, tmp_path))
    start = positions.position(core(), {}, players=1, mode="normal")
    stated = {"success": [], "death": []}
    for number in range(80):
        game.reset(number)
        while not game.over:
            game.apply(game.suggestion)
        knowledge = start.knowledge
        for entry in recorded(game.events):
            if isinstance(entry, str):
                knowledge = after_move(knowledge, *parse_moves(entry))
            elif entry["need"]:
                draw, need, shown = entry["cards"], entry["need"], entry["successes"]
                chances = Chances.of(replace(start, knowledge=knowledge), max_draw=draw, sevens=0, bonus=0)
                stated["success"].append((chances.success(need, draw), shown is not None and shown >= need))
                stated["death"].append((chances.death[draw], shown is None))
    for name, bounds in (("success", [0, 0.35, 0.5, 0.65, 1]), ("death", [0, 0.15, 1])):
        chances, happened = np.array(stated[name]).T
        assert not happened[chances == 0].any()
        for low, high in pairwise(bounds):
            inside = (low < chances) & (chances <= high)
            assert inside.sum() >= 50
            error = np.sqrt((chances * (1 - chances))[inside].sum())
            assert happened[inside].sum() == pytest.approx(chances[inside].sum(), abs=3 * error)

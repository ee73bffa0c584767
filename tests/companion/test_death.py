"""Advice that weighs death, the walk to a hunt, and easy mode's card 777."""

import pytest

import sim7c as api
from tests.support.command import LEDGE, sim7c
from tests.support.enumeration import route_odds

EMPTY = {"deck": "", "pile": "7x* 2x** *** 6x*L 9x*R 5xL 4xR *L7 2xL7 2xR7 LR 5xcurse", "scenario": LEDGE}


def test_a_hunt_that_gains_cards_is_not_worth_a_likely_death():
    reckless, hunt = (api.hunt_odds("2+/5", tiers=9, death_cost=cost, **EMPTY) for cost in (0, None))
    assert reckless.worth_it and reckless.best.death > 0.45
    assert (hunt.worth_it, hunt.best.draw, hunt.to_dict()["death_cost"]) == (False, 2, 45)
    assert "a 21.2% risk of death" in hunt.verdict and "Every draw is dangerous" in hunt.verdict


def test_a_safe_verdict_says_that_it_is_safe():
    answers = [
        api.draw_odds("1+/1", scenario=LEDGE),
        api.draw_odds("1/9", scenario=LEDGE),
        api.hunt_odds("1+/1", tiers=6, scenario=LEDGE),
        api.craft_odds("1+/0", used_on="2+/0", uses=2, reductions=1, scenario=LEDGE),
    ]
    assert all("no risk of death" in answer.verdict for answer in answers)


def test_one_more_card_is_not_advised_if_it_adds_more_risk_than_success():
    """Two cards are safe and cannot succeed. A third succeeds 1 time in 4, and is fatal 2 times in 4."""
    cards = {"deck": "* -", "pile": "* - curse curse", "scenario": LEDGE}
    assert api.draw_odds("2+/2", death_cost=0, **cards).advice.best.draw == 3
    odds = api.draw_odds("2+/2", **cards)
    assert odds.advice.best.draw == 2 and "A better chance is not worth its risk" in odds.verdict


def test_when_every_draw_is_dangerous_the_safest_stands_beside_the_advised_one():
    """One card has two stars 3 times in 45, and is a Curse card 5 times in 45."""
    odds = api.draw_odds("1+/2", **EMPTY)
    assert (odds.advice.best.draw, odds.advice.safest.draw) == (2, 1)
    assert (
        "Every draw is dangerous. The safest is to draw 1: it succeeds 6.7% of the time, with an 11.1% risk"
        in odds.verdict
    )


def test_a_craft_must_also_pay_for_its_risk():
    """One card of the pile is fatal 1 time in 9, so a success takes 9/8 cards and 1/8 of a death, which costs 45."""
    reckless, craft = (
        api.craft_odds("1+/0", used_on="2+/0", uses=3, reductions=1, death_cost=cost, **EMPTY) for cost in (0, None)
    )
    assert (reckless.pays, craft.pays) == (True, False)
    assert craft.net == pytest.approx(3 - 9 / 8 - 45 / 8)


@pytest.mark.parametrize("walk", [[], [2], [2, 2], [3, 2, 1]])
def test_reaching_food_plays_the_walk_and_then_the_hunt_with_its_item_and_best_draw(walk):
    deck, pile = ["*", "L7", "R", "curse", "-"], ["*", "*R", "L", "**", "-", "curse"]
    options = ["--deck", " ".join(deck), "--pile", " ".join(pile), *(f"--walk={draw}" for draw in walk or [0])]
    hunt = sim7c("hunt", "1+/2", "--tier=20", "--sevens=1", f"--scenario={LEDGE}", *options, "--json").json
    assert hunt["best"]["draw"] > 1
    steps = [{"draw": draw} for draw in [0, *walk]] + [{"draw": hunt["best"]["draw"], "need": 2, "sevens": 1}]
    *_, arrived, hunted = route_odds(steps, deck, pile)
    expected = arrived["alive"], arrived["alive"] * hunted["success"], 1 - hunted["alive"]
    assert [hunt["journey"][key] for key in ("arrive", "fed", "death")] == pytest.approx(expected)
    assert hunt["verdict"].startswith(f"{hunt['journey']['answer']}: you get the food {hunt['journey']['fed']:.1%}")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "risk of spending card 777"),
        ({"revivals_used": 1}, "risk of death"),
        ({"moves": "draw curse, revive, left 0"}, "risk of death"),
    ],
)
def test_easy_mode_spends_card_777_until_it_is_used(options, words):
    assert f"11.1% {words}" in api.draw_odds("1/0", mode="easy", **EMPTY, **options).verdict


@pytest.mark.parametrize(("moves", "is_lost"), [("draw curse", True), ("draw *", False), ("draw curse, revive", False)])
def test_a_record_that_ends_in_death_says_so(moves, is_lost):
    assert ("ends the game" in " ".join(api.draw_odds(moves=moves, **EMPTY).notes)) == is_lost


def test_a_hunt_may_be_best_with_a_very_large_draw():
    """All 20 cards are needed to be sure of the two stars, and they cost less than the food that is at stake."""
    hunt = api.hunt_odds("1+/2", tiers=60, deck="2x* 18x-", scenario=LEDGE)
    assert (hunt.best.draw, hunt.best.net) == (20, 40)

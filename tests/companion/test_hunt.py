"""Hunts, crafts and the advice without an item, against a list of every hand."""

from fractions import Fraction
from itertools import count

import pytest

import sim7c as api
from tests.support.command import LEDGE, sim7c
from tests.support.enumeration import draws, successes

DECK = ["**", "*", "*L", "R7", "LR", "-", "curse"]
LOW = {"deck": ["*", "L7"], "pile": ["**", "*R", "R", "-", "curse"]}
FRESH = {"deck": DECK, "pile": []}


def outcomes(deck, pile, draw, *, sevens=0, bonus=0):
    """Each (chance, successes), with None for a death."""
    for chance, hand, _, _ in draws(deck, pile, draw):
        yield chance, None if hand is None else max(successes(hand, sevens, "chain") + bonus, 0)


def hunt_by_hand(deck, pile, draw, need, tiers, **effects):
    ways = list(outcomes(deck, pile, draw, **effects))
    alive, spent = [(chance, got) for chance, got in ways if got is not None], min(draw, len(deck))
    meals = [(chance, max([0] + [food for least, food in tiers.items() if got >= least])) for chance, got in alive]
    death = sum(chance for chance, got in ways if got is None)
    return {
        "draw": draw,
        "success": sum(chance for chance, got in alive if got >= need),
        "tiers": [sum(chance for chance, got in alive if got >= least) for least in sorted(tiers)],
        "net": sum(chance * food for chance, food in meals) - spent,
        "net_loss": death + sum(chance for chance, food in meals if food < spent),
        "death": death,
        "value": sum(chance * food for chance, food in meals) - spent - death * (len(deck) + len(pile)),
    }


def close_to(row):
    return {key: pytest.approx(list(map(float, one)) if key == "tiers" else float(one)) for key, one in row.items()}


def advised(deck, pile, legal, need, **effects):
    """The fewest cards that succeed 9 times in 10 or, failing that, most often; and their chance."""
    chances = {
        draw: sum(chance for chance, got in outcomes(deck, pile, draw, **effects) if got is not None and got >= need)
        for draw in legal
    }
    aim = min(Fraction(9, 10), max(chances.values()))
    return next((draw, chance) for draw, chance in chances.items() if chance >= aim)


def typed(cards):
    return [f"--scenario={LEDGE}", *(f"--{name}={' '.join(faces)}" for name, faces in cards.items())]


@pytest.mark.parametrize(
    ("cards", "action", "legal", "tiers", "effects", "reductions"),
    [
        (FRESH, "2+/2", range(2, 8), {2: 6}, {}, []),
        (FRESH, "1+/1", range(1, 8), {1: 2, 3: 6, 5: 9}, {"sevens": 2}, []),
        (FRESH, "2+/1", range(2, 8), {2: 7, 3: 3}, {}, []),  # the higher tier is the poorer, and none is at the need
        (FRESH, "3+/2", range(0, 8), {2: 4}, {"bonus": 1}, [2, 2]),
        (FRESH, "3+/3", range(3, 8), {3: 2}, {"bonus": -1}, []),
        (FRESH, "1+/0", range(1, 8), {0: 2, 2: 5}, {"bonus": -1}, []),
        (FRESH, "locked 5/2", [0, 2, 3, 5], {2: 5}, {}, [2, 3]),
        (LOW, "1+/2", range(1, 8), {2: 6, 4: 9}, {}, []),
        (LOW, "4/2", [4], {2: 1, 3: 6}, {"sevens": 1}, []),
        ({"deck": [], "pile": DECK}, "1+/1", range(1, 8), {1: 3}, {}, []),
        ({"deck": ["*", "*"], "pile": ["-"]}, "5+/2", [5], {2: 2}, {}, []),
    ],
)
def test_a_hunt_is_worth_what_its_hands_are(cards, action, legal, tiers, effects, reductions):
    need = int(action.rpartition("/")[2])
    rows = {draw: hunt_by_hand(*cards.values(), draw, need, tiers, **effects) for draw in legal}
    best = max(rows.values(), key=lambda row: (row["value"], -row["draw"]))
    shown = [row for draw, row in rows.items() if "+" not in action or draw <= best["draw"] + 2]
    options = [f"--tier={least}={food}" for least, food in tiers.items()] + [f"--reduction={n}" for n in reductions]
    options += [f"--{name}={value}" for name, value in effects.items()]

    printed = sim7c("hunt", action, *options, *typed(cards), "--json").json
    assert printed["draws"] == list(map(close_to, shown))
    assert (printed["best"], printed["worth_it"]) == (close_to(best), best["value"] > 0)
    odds = api.hunt_odds(action, tiers=tiers, reductions=reductions, scenario=LEDGE, **cards, **effects)
    assert odds.summary["net"].tolist() == pytest.approx([float(row["net"]) for row in shown])
    assert odds.summary[f"tier_{max(tiers)}"].tolist() == pytest.approx([float(row["tiers"][-1]) for row in shown])


def test_a_hunt_in_words_gives_the_risk_of_death():
    """The second card is a star or the Curse card, so half of the hunts bring 6 cards for the deck's one."""
    printed = sim7c("hunt", "2/2", "--tier=6", *typed({"deck": ["*"], "pile": ["*", "curse"]})).out
    words = " ".join(printed.split())
    assert "locked 2/2 is worth it: draw 2, which gains 2.0 cards on average, with a 50.0% risk of death." in words
    assert "50.0% end in a net loss. Every draw is dangerous" in words
    assert "2 +2.00 50.0% 50.0% 50.0% +0.50" in words
    assert "counts death as a loss of 3 cards" in words


@pytest.mark.parametrize(("food", "recovered"), [(6, 4), (2, 1), (0, 0)])
def test_a_mode_that_lowers_recoveries_lowers_the_food(food, recovered):
    harsh = {"mode": "hardcore", "overrides": ["modes.hardcore.recovery_penalty=2"]}
    assert api.hunt_odds("1/1", tiers=food, deck="3x*", scenario=LEDGE, **harsh).best.net == recovered - 1


def test_a_sure_success_by_house_rule_reaches_no_higher_tier():
    odds = api.hunt_odds("2/1", tiers="1=3, 2=9", deck="3x-", scenario=LEDGE, overrides=["rules.auto_success=2"])
    assert (odds.best.tiers, odds.best.net) == ((1, 0), 1)


@pytest.mark.parametrize(
    ("cards", "used_on", "legal", "legal_with_item", "item"),
    [
        (FRESH, "1+/2", range(1, 8), range(1, 8), {"bonus": 1}),
        (FRESH, "2+/3", range(2, 8), range(2, 8), {"sevens": 3}),
        (FRESH, "4+/0", range(4, 8), range(1, 8), {"reduction": 3}),
        (FRESH, "3/3", [3], [3], {"bonus": 1}),
        (LOW, "1+/3", range(1, 8), range(1, 8), {"bonus": 2}),
    ],
)
def test_a_craft_pays_once_its_uses_have_saved_its_cards(cards, used_on, legal, legal_with_item, item):
    whole, need = cards["deck"] + cards["pile"], int(used_on[-1])
    ways = [
        advised(*cards.values(), range(3, 8), 1),
        advised(whole, [], legal, need),
        advised(whole, [], legal_with_item, need, **{name: item[name] for name in item.keys() - {"reduction"}}),
    ]
    cost, without, with_item = (draw / chance for draw, chance in ways)
    saving = without - with_item
    assert saving > 0
    enough = next(uses for uses in count(1) if uses * saving > cost)
    options = ["3+/1", "--for", used_on, *(f"--{name}={value}" for name, value in item.items()), *typed(cards)]
    options.append("--death-cost=0")

    for uses in {max(enough - 1, 1), enough}:
        printed = sim7c("craft", *options, f"--uses={uses}", "--json").json
        expected = {"cost": cost, "saving": saving, "net": uses * saving - cost, "break_even": enough}
        assert {key: printed[key] for key in expected} == close_to(expected)
        assert printed["pays"] == (uses == enough)
        assert [(row["draw"], row["success"]) for row in printed["draws"]] == [
            (draw, pytest.approx(float(chance))) for draw, chance in ways
        ]


@pytest.mark.parametrize(
    ("craft", "used_on", "item", "pays", "net", "words"),
    [
        ("2+/0", "2+/0", {"reductions": 1}, False, 0, "2 uses on 2+/0 save 2.0 cards, and the craft takes 2.0"),
        ("2+/0", "2+/0", {"bonus": 1}, False, -2, "the item saves no card"),
        ("2+/0", "1+/9", {"bonus": 1}, False, -2, "the item saves no card"),
        ("1/2", "2+/0", {"reductions": 2}, False, None, "the craft cannot succeed"),
        ("2+/0", "1/2", {"bonus": 1}, True, None, "can succeed only with the item"),
    ],
)
def test_crafts_that_break_even_save_nothing_or_cannot_succeed(craft, used_on, item, pays, net, words):
    odds = api.craft_odds(craft, used_on=used_on, uses=2, deck="4x*", scenario=LEDGE, **item)
    assert (odds.pays, odds.net) == (pays, net)
    assert words in odds.verdict
    bars = [bar.get_height() for bar in odds.plot().axes[0].patches]
    assert bars == ([] if net is None else [-2, (net - 2) / 2, net])


def test_a_craft_that_reaches_into_the_pile_gives_its_risk_of_death():
    """Its third card is one of the pile's five, of which one is a Curse card."""
    printed = sim7c("craft", "3+/0", "--for=2+/0", "--uses=4", "--reduction=1", *typed(LOW)).out
    assert "The craft has a 20.0% risk of death, which counts as" in " ".join(printed.split())


@pytest.mark.parametrize("cards", [FRESH, LOW])
@pytest.mark.parametrize("item", [{"bonus": 2}, {"sevens": 2}, {"reductions": 1}])
def test_the_odds_also_advise_on_going_without_the_item(cards, item):
    draw, chance = advised(*cards.values(), range(2, 8), 3)
    odds = api.draw_odds("2+/3", scenario=LEDGE, death_cost=0, **cards, **item)
    assert (odds.unaided.best.draw, odds.unaided.best.success) == (draw, pytest.approx(float(chance)))
    assert f"Without the item, draw {draw}" in odds.verdict


@pytest.mark.parametrize(("action", "item"), [("2+/3", {}), ("2+/3", {"bonus": -1}), (None, {"bonus": 1})])
def test_without_an_item_or_an_action_there_is_no_second_advice(action, item):
    assert api.draw_odds(action, scenario=LEDGE, **FRESH, **item).unaided is None


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("hunt 2+/2", "tier: say how many cards"),
        ("hunt 2+/2 --tier=lots", 'tier: cannot read "lots"'),
        ("hunt 2+/2 --tier=2=-1", 'tier: cannot read "2=-1"'),
        ("hunt 2+/2 --tier=1=6", "tier: 1=6 has fewer successes than the 2"),
        ("hunt 2+/2 --tier=6 --tier=2=7", "tier: the food for 2 successes is given twice"),
        ("hunt 2+/2 --tier=2=999", "tier: 2=999 is past the limits"),
        ("hunt boar --tier=6", 'action: cannot read "boar"'),
        ("hunt 2+/2 --tier=6 --sevens=-1", "sevens: "),
        ("hunt 2+/2 --tier=6 --plot=hunt.gif", "hunt.gif: cannot write it"),
        ("craft 3+ --for=1+/2 --uses=2", 'action: cannot read "3+"'),
        ("craft 3+/0 --for=climb --uses=2", 'for: cannot read "climb"'),
        ("craft 3+/0 --for=99+/2 --uses=2", "for: 99+/2 is past the limits"),
        ("craft 3+/0 --for=1+/2 --uses=0", "uses: "),
        ("craft 3+/0 --for=1+/2 --uses=2 --confidence=90", "confidence: must be above 0 and at most 1"),
    ],
)
def test_bad_input_is_refused_by_its_option(line, message):
    assert message in sim7c(*line.split(), *typed(FRESH)).refusal

"""Exact odds, against published figures and against enumeration; and the advice that is built on them."""

import csv
import re
import subprocess
import sys
from collections import Counter
from functools import cache
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from sim7c import InputError, draw_odds, load
from sim7c.content.language.faces import parse_faces
from sim7c.odds.exact import success_grid
from tests.support import enumeration
from tests.support.command import ROOT, sim7c

PUBLISHED = ROOT.parent / "shared" / "data" / "published-odds.csv"
BARE = "* * - -"  # 1 success: 1/2 in one card, 5/6 in two. 2 successes: 1/6 in two, 1/2 in three.


@cache
def base(halves="chain"):
    return load("base", overrides=[f"rules.halves={halves}"])


@pytest.mark.skipif(not PUBLISHED.exists(), reason="Trond Klakken's table is not part of this repository")
def test_f2_the_single_reading_gives_every_published_cell():
    grid = cache(lambda **options: draw_odds(scenario=base("single"), max_draw=20, **options).to_dict()["success"])
    with PUBLISHED.open() as file:
        cells = list(csv.DictReader(file))
    assert len(cells) == 6192
    for cell in cells:
        rows, need = grid(players=int(cell["players"]), sevens=int(cell["sevens"])), int(cell["need"])
        ours = rows[need - 1][int(cell["draw"]) - 1] if need <= len(rows) else 0
        assert 100 * ours == pytest.approx(float(cell["percent"]), abs=0.005 + 1e-9), cell


@pytest.mark.parametrize(("halves", "two_in_3", "four_in_5"), [("chain", 0.81, 0.7248), ("single", 0.807, 0.7186)])
def test_the_solo_deck_has_its_known_odds(halves, two_in_3, four_in_5):
    success = sim7c("odds", "--json", "--set", f"rules.halves={halves}").json["success"]
    assert success[0][0] == pytest.approx(26 / 45)
    assert (success[1][2], success[3][4]) == pytest.approx((two_in_3, four_in_5), abs=5e-5)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    deck=st.lists(enumeration.FACES, max_size=8),
    pile=st.lists(enumeration.FACES, max_size=6),
    sevens=st.integers(0, 3),
    bonus=st.integers(-2, 2),
    max_draw=st.integers(1, 15),
    halves=st.sampled_from(["chain", "single"]),
)
def test_any_deck_and_pile_match_enumeration(deck, pile, sevens, bonus, max_draw, halves):
    odds = draw_odds(deck=deck, pile=pile, sevens=sevens, bonus=bonus, max_draw=max_draw, scenario=base(halves))
    draws = [enumeration.draw_odds(deck, pile, n, sevens=sevens, halves=halves) for n in range(1, max_draw + 1)]
    most = max((shown + bonus for draw in draws for shown in draw if shown is not None), default=0)
    expected = [
        [
            float(sum(chance for shown, chance in draw.items() if shown is not None and shown + bonus >= need))
            for draw in draws
        ]
        for need in range(1, most + 1)
    ]
    found = odds.to_dict()
    np.testing.assert_allclose(found["success"], expected, rtol=1e-12)
    np.testing.assert_allclose(found["death"], [float(draw[None]) for draw in draws], rtol=1e-12)


def test_d2_an_empty_deck_draws_from_the_pile():
    death = sim7c("odds", "--json", "--deck", "", "--pile", "curse " * 5 + "* " * 40, "--max-draw", 3).json["death"]
    assert death == pytest.approx([0.111, 0.212, 0.304], abs=5e-4)


def test_the_largest_deck_keeps_its_precision_in_the_far_tail():
    success = draw_odds(deck={"*": 60, "-": 67}, max_draw=127).success
    assert success.loc[60, 60] == pytest.approx(1 / comb(127, 60), rel=1e-9)
    assert (success.loc[60, 59], success.loc[60, 127]) == (0, 1)


def test_the_agents_grid_starts_at_zero_and_takes_no_more_than_the_deck():
    grid = success_grid(Counter(parse_faces("* L R")), max_draw=4, seven_worth=0, single=False)
    np.testing.assert_allclose(grid[:3], [[1] * 5, [0, 1 / 3, 1, 1, 1], [0, 0, 0, 1, 1]])
    assert len(grid) > 40
    assert not grid[3:].any()


@pytest.mark.parametrize(
    ("options", "stars", "cards"),
    [
        (["--players", 4], 32, 60),
        (["--curse-count", 3], 26, 47),
        (["--mode", "easy+prodigy"], 31, 50),
        (["--extra", "★7, ★7"], 28, 47),
        (["--pile", "curse l"], 26, 43),
        (["--seen", "*", "--held", "** r7"], 24, 42),
        (["--deck", "* - curse", "--pile", "* * *", "--players", 3], 1, 3),
        (["--sevens", 1], 30, 45),
    ],
)
def test_s1_the_options_make_the_deck(options, stars, cards):
    assert sim7c("odds", "--json", *options).json["success"][0][0] == pytest.approx(stars / cards)


def test_a_house_rule_makes_a_large_draw_succeed_unless_it_kills():
    odds = draw_odds("1+/9", deck="- -", pile="curse - - -", max_draw=3, overrides=["rules.auto_success=2"])
    assert odds.to_dict()["success"] == [[0, 1, 0.75]]
    assert odds.advice.best.draw == 2


@pytest.mark.parametrize(
    ("action", "options", "draw", "reaches"),
    [
        ("0+/1", {"confidence": 0.5}, 1, True),
        ("0+/1", {"confidence": 5 / 6}, 2, True),
        ("0+/1", {"confidence": 1}, 3, True),
        ("3+/1", {"confidence": 0.5}, 3, True),
        ("3+/1", {"confidence": 0.5, "reductions": [1, 5]}, 1, True),
        ("0+/1", {"bonus": 1}, 0, True),
        ("0+/0", {"bonus": -1}, 0, True),
        ("1+/3", {}, 1, False),
        ("1+/3", {"pile": "* curse", "death_cost": 0}, 5, False),
    ],
)
def test_a2_the_advice_is_the_smallest_draw_that_reaches_the_confidence(action, options, draw, reaches):
    best = draw_odds(action, deck=BARE, scenario=base(), **options).advice.best
    assert (best.draw, best.reaches) == (draw, reaches)


def test_the_advice_looks_past_the_usual_draws_if_it_must():
    assert draw_odds("1+/20", deck="30x*").advice.best.draw == 20


def test_a2_a_group_may_draw_fewer_and_need_more():
    advice = draw_odds("4+/1", deck=BARE, players=2, confidence=0.5).advice
    assert [(one.draw, one.need, one.success, one.worth_it) for one in advice.trades] == [
        (3, 2, 0.5, True),
        (2, 3, 0, False),
        (1, 4, 0, False),
        (0, 5, 0, False),
    ]
    assert advice.best == advice.trades[0]


@pytest.mark.parametrize(
    ("action", "options"), [("4+/1", {}), ("4+/1", {"players": 2, "involved": 1}), ("4/1", {"players": 2})]
)
def test_a2_there_is_no_trade_alone_or_when_locked(action, options):
    assert draw_odds(action, **options).advice.trades == ()


def test_a2_reduction_on_a_locked_action_is_all_or_nothing():
    odds = draw_odds("locked 7/4", reductions=3)
    assert odds.choices["draw"].tolist() == [7, 4]
    assert (odds.advice.best.draw, odds.advice.reductions[0].worth_it) == (7, False)
    assert draw_odds("locked 7/4", reductions=[3, 2, 4]).choices["draw"].tolist() == [7, 5, 4, 3, 2, 1, 0]


def test_a_reduction_is_worth_taking_when_it_keeps_the_draw_out_of_the_pile():
    advice = draw_odds("locked 5/2", deck=BARE, pile="curse curse -", reductions=[2]).advice
    assert (advice.draws[0].success, advice.draws[0].death) == pytest.approx((1 / 3, 2 / 3))
    assert (advice.best.draw, advice.best.success, advice.best.worth_it) == (3, 0.5, True)


def test_reductions_that_are_not_held_are_weighed_but_never_advised():
    advice = draw_odds("locked 4/1", deck=BARE).advice
    assert [one.worth_it for one in advice.reductions] == [True, False, False, False]
    assert advice.best.draw == 4


def test_the_command_prints_the_grid_the_advice_and_a_heat_map(tmp_path):
    done = sim7c("odds", "0+/1", "--deck", BARE, "--pile", "curse -", "--max-draw", 5, "--plot", tmp_path / "map.svg")
    lines = [" ".join(line.split()) for line in done.out.splitlines()]
    assert {"need 1 50.0% 83.3% 100.0% 100.0% 50.0%", "death - - - - 50.0%"} <= set(lines)
    assert "0+/1: draw 3." in done.out
    assert ">83%<" in (tmp_path / "map.svg").read_text()


def test_a_narrow_terminal_gets_the_grid_in_bands():
    text = draw_odds(deck=BARE, pile="curse -", max_draw=5).to_text(width=32)
    lines = [line.split() for line in text.splitlines()]
    assert [line for line in lines if line[:1] in (["draw"], ["death"])] == [
        ["draw", "1", "2", "3"],
        ["death", "-", "-", "-"],
        ["draw", "4", "5"],
        ["death", "-", "50.0%"],
    ]


def test_the_page_shows_the_grid_in_percent(tmp_path):
    page = draw_odds(deck=BARE, pile="curse -", max_draw=5).save(tmp_path / "odds.html").read_text(encoding="utf-8")
    first_row = page[page.index("need  1") :].partition("</tr>")[0]
    assert re.findall(r">([\d.]+%)<", first_row) == ["50.0%", "83.3%", "100.0%", "100.0%", "50.0%"]


def test_a_terminal_gets_colours(monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[97;44m  97.3%" in sim7c("odds").out


@pytest.mark.parametrize("options", [{"deck": ""}, {"max_draw": 60}])
def test_an_empty_or_a_huge_grid_can_be_plotted(options):
    odds = draw_odds(**options)
    assert odds.plot().axes[0].images[0].get_array().shape == (max(len(odds.success), 1), len(odds.death))


def test_a_stand_in_mode_is_named_as_one():
    assert "stand-in" in sim7c("odds", "--mode", "hardcore").out
    assert "stand-in" not in sim7c("odds", "--mode", "prodigy").out


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--deck", "* Q"], 'deck: unknown face "Q"'),
        (["--pile", "*** ***"], 'pile: 2 of "***" cannot come from a deck that has 1'),
        (["--pile", "* *", "--unseen", 3], "unseen: 3 cards cannot have gone back from a pile of 2"),
        (["--unseen", -1], "unseen: "),
        (["--moves", "drew *"], 'moves: unknown move "drew" (did you mean "draw"?)'),
        (["--moves", "recover some"], 'moves: cannot read "recover some"'),
        (["--moves", "draw *** ***"], 'no such card can be in the deck (to correct the record, put "return ***"'),
        (["--moves", "discard *"], "nobody holds such a card"),
        (["--moves", "left 46"], "only 45 cards"),
        (["--moves", "add 83x*"], "limit of 127"),
        (["--moves", "recover 10001"], "limit of 10,000"),
        (["--pile-curses", 2], "it needs --left"),
        (["--held-count", 2], "held-count: it needs --left"),
        (["--left", 40, "--held-count", 6], "with 40 cards in the deck it is at most 5, not 6"),
        (["--left", 2, "--pile-curses", 2], "with 2 cards in the deck it is from 3 to 5, not 2"),
        (["--death-cost", -1], "death-cost: "),
        (["--deck", "*", "--curse-count", 2], "whole deck"),
        (["--deck", "* " * 100, "--pile", "- " * 28], "limit of 127"),
        (["--players", 0], "players"),
        (["--mode", "easy+hardcore"], "cannot be combined"),
        (["--sevens", -1], "sevens"),
        (["--max-draw", 10**9], "max-draw"),
        (["3-2"], 'cannot read "3-2"'),
        (["locked 3+/2"], "cannot read"),
        (["99+/2"], "limits"),
        (["3+/2", "--confidence", 90], "0.9 is 90%"),
        (["3+/2", "--confidence", "nan"], "confidence"),
        (["3+/2", "--involved", 2], "involved"),
        (["--reduction", 1], "needs an action"),
        (["--set", "rules.halfs=single"], "halfs"),
        (["--plot", "map.doc"], "must end in"),
    ],
)
def test_bad_input_is_refused(options, message):
    assert message in sim7c("odds", *options).refusal


@pytest.mark.parametrize("options", [{"deck": 3}, {"deck": {"*": -1}}, {"sevens": 1.5}, {"players": "2"}])
def test_the_api_refuses_values_of_the_wrong_kind(options):
    with pytest.raises(InputError, match=next(iter(options))):
        draw_odds(**options)


def test_the_command_loads_no_compiler_and_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "sim7c", "odds", "3+/2"]
    imports = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stderr
    loaded = {line.split("|")[-1].strip() for line in imports.splitlines()}
    assert loaded & {"numpy", "numba", "pandas", "scipy", "matplotlib"} == {"numpy"}

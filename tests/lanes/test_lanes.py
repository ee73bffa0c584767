"""The SIMD lanes: their random streams, and their games against enumeration."""

import os
import subprocess
import sys
from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.stats import binomtest

from benchmarks import streams
from sim7c import load, route
from sim7c.compiler.intrinsics import mix
from sim7c.compiler.jit import interpreted
from sim7c.compiler.vectors import LANES, WORDS, new_rows
from sim7c.content.language.faces import parse_faces
from sim7c.lanes import routes as lanes, stream as lanes_stream
from sim7c.lanes.routes import LaneAction, Lanes, Trip
from tests.support import enumeration
from tests.support.command import CASES, ROOT

GAMES = 100_000
compiled_only = pytest.mark.skipif(interpreted(), reason="too many games for the interpreter")

STEPS = st.fixed_dictionaries(
    {"draw": st.integers(0, 5)},
    optional={
        "need": st.integers(1, 4),
        "sevens": st.integers(1, 2),
        "bonus": st.integers(-1, 1),
        "recover": st.integers(1, 9),
        "penalty": st.integers(1, 3),
    },
)


@cache
def rules(halves="chain", revivals=0):
    return load("base", overrides=[f"rules.halves={halves}", f"rules.revivals={revivals}"])


def assert_agree(result, exact, cards):
    playing = GAMES
    for found, expected in zip(result.to_dict()["steps"], exact, strict=True):
        if playing:
            assert binomtest(round(found["success"] * playing), playing, min(expected["success"], 1)).pvalue > 1e-6
        playing = round(found["alive"] * GAMES)
        assert binomtest(playing, GAMES, min(expected["alive"], 1)).pvalue > 1e-6
        if playing:
            assert found["cards_left"] == pytest.approx(expected["cards_left"], abs=2.5 * cards / playing**0.5)


@compiled_only
@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    steps=st.lists(STEPS, min_size=1, max_size=4),
    deck=st.lists(enumeration.FACES, max_size=5),
    pile=st.lists(enumeration.FACES, max_size=2),
    cursed=st.booleans(),
    halves=st.sampled_from(["chain", "single"]),
    revivals=st.integers(0, 2),
)
def test_any_route_on_a_small_deck_matches_enumeration(steps, deck, pile, cursed, halves, revivals):
    deck = deck + ["curse"] * cursed
    result = route(steps, deck=deck, pile=pile, scenario=rules(halves, revivals), games=GAMES, threads=1)
    assert_agree(result, enumeration.route_odds(steps, deck, pile, halves=halves, revivals=revivals), len(deck + pile))


@compiled_only
@pytest.mark.parametrize(
    ("options", "terms"),
    [
        ({}, {}),
        ({"mode": "easy"}, {"revivals": 1}),
        ({"mode": "immortal"}, {"revivals": 99}),
        ({"mode": "hardcore"}, {"start_discards": 5, "recovery_penalty": 1}),
        ({"left": 3}, {"start_discards": 5}),
    ],
)
def test_m_modes_and_retries_match_enumeration(options, terms):
    deck = ["*", "*", "*", "L", "L", "R7", "R7", "curse"]
    steps = [
        {"draw": 1, "need": 1, "recover": 1},
        {"draw": 2, "need": 2, "sevens": 1, "recover": 3, "penalty": 1, "retry": True},
        {"draw": 3, "need": 2, "retry": True},
    ]
    result = route(steps, deck=deck, games=GAMES, threads=1, **options)
    assert_agree(result, enumeration.route_odds(steps, deck, [], **terms), len(deck))


@pytest.mark.parametrize(("need", "success"), [(1639, 1), (1640, 0)])
def test_the_largest_draw_of_the_richest_cards_overflows_nothing(need, success):
    deck = Counter(parse_faces("****LR7777 " * 39 + "****L7777"))
    # 160 stars, 39 pairs, and 160 sevens at 9 each.
    tallies = Lanes(Trip([LaneAction(draw=40, need=need, sevens=9)], deck, {}), seed=0).play(0, LANES)
    assert tallies[0, lanes.TALLIES.index("succeeded")] == success * LANES


def test_the_largest_deck_can_be_discarded_and_recovered_whole():
    steps = route(["1/2 penalty=999", "0 recover=999", "40"], deck={"*": 100, "L": 27}, games=10).steps
    assert steps["cards_left"].tolist() == [0, 127, 87]


@compiled_only
def test_the_trek_is_survived_at_its_known_rate():
    assert route(CASES / "trek.csv", games=8_000_000).survival == pytest.approx(0.9644, abs=0.0003)


def test_a_block_of_games_is_the_sum_of_its_parts():
    trip = Trip([LaneAction(2, need=1, recover=1, retry=True)] * 5, Counter(parse_faces("* L R - curse")), {})
    play = Lanes(trip, seed=3).play
    np.testing.assert_array_equal(play(0, 700), play(0, 2 * LANES) + play(2 * LANES, 700 - 2 * LANES))
    assert (play(0, LANES) != play(LANES, LANES)).any()
    assert play(0, 700)[0, lanes.TALLIES.index("tries")] >= 700
    with pytest.raises(ValueError, match="multiple"):
        play(1, LANES)


@compiled_only
@pytest.mark.parametrize(
    "setting", [{"NUMBA_DISABLE_JIT": "1"}, {"NUMBA_CPU_NAME": "generic", "NUMBA_BOUNDSCHECK": "1"}]
)
def test_the_interpreter_and_the_plainest_processor_play_the_same_games(setting):
    script = (
        "import sim7c; print(sim7c.route(['3/2 sevens=1 recover=2 penalty=2 retry repeat=30'], mode='easy+prodigy', "
        "games=300).actions.to_csv())"
    )
    here, there = (
        subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=os.environ | more, capture_output=True, check=True)
        for more in ({}, setting)
    )
    assert here.stdout.count(b"\n") > 30
    assert here.stdout == there.stdout


def test_the_generators_are_sfc64():
    stream, bits = lanes_stream.new_stream(), new_rows(40, np.int8)
    lanes_stream.seed_stream(stream, bits, 7, 3)
    start = stream.view(np.uint64).copy()
    for first in (0, 10):
        lanes_stream.make_bits(stream, bits[2 * first :], 10)
    for generator in range(WORDS):
        reference = np.random.SFC64()
        reference.state = reference.state | {"state": {"state": np.append(start[:3, generator], start[3, 0])}}
        np.testing.assert_array_equal(bits.view(np.uint64)[:, generator], reference.random_raw(40))


@pytest.mark.parametrize("size", [1, 45, 127])
def test_a_place_is_the_size_times_a_fraction_of_32_bits(size):
    """The first 16 bits are put just under the borders between places, where the last 16 decide."""
    first_bits = (np.arange(1, LANES + 1) % size * 65536 - 1) // size % 65536
    bits = np.stack([first_bits[0::2], first_bits[1::2]]).astype(np.uint16).view(np.int8)
    for key in range(20):
        word = mix(key, 0) ^ mix(key, 0) << 32
        last_bits = np.array([word >> 16 * (lane // 2 % 4) & 0xFFFF for lane in range(LANES)])
        places = lanes_stream.random_places(bits, key, 0, np.full(LANES, size, np.int8))
        np.testing.assert_array_equal(places, (first_bits * 65536 + last_bits) * size >> 32)


@compiled_only
def test_the_streams_show_no_bias_and_no_repeat():
    findings = streams.examine(range(2000))
    assert findings.sound, findings
    assert findings.kept > 50_000


@compiled_only
def test_the_stream_check_notices_a_batch_played_twice():
    findings = streams.examine([*range(200), 0, 0])
    assert findings.repeats > 0
    assert findings.p_values["one lane of successive batches, among 7"] < streams.THRESHOLD

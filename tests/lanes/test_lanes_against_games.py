"""The lanes and the full kernel play the same actions to the same survival."""

import pytest

from sim7c import route
from sim7c.compiler.jit import interpreted
from tests.support.command import CASES, sim7c
from tests.support.routes import as_scenario

GAMES = 15_000
HARD = [
    "4/3 penalty=2 retry repeat=3",
    "3/3 sevens=2 recover=5 penalty=1 retry repeat=4",
    "3/3 bonus=1 recover=2 penalty=3 retry repeat=14",
]


@pytest.mark.skipif(interpreted(), reason="too many games for the interpreter")
@pytest.mark.parametrize(
    ("steps", "players", "mode", "halves"),
    [
        (CASES / "trek.csv", 1, "normal", "chain"),
        (CASES / "trek.csv", 1, "hardcore", "chain"),
        (HARD, 3, "normal", "single"),
        (HARD, 2, "prodigy", "chain"),
        (HARD * 2, 1, "easy", "chain"),
    ],
)
def test_both_engines_agree(tmp_path, steps, players, mode, halves):
    scenario, reading = as_scenario(steps, tmp_path), f"rules.halves={halves}"
    options = ["--players", players, "--mode", mode, "--set", reading, "--games", GAMES]
    [cell] = sim7c("run", scenario, "--json", *options).json["cells"]
    survival = route(steps, players=players, mode=mode, overrides=[reading]).survival
    assert 0.03 < survival < 0.97
    assert cell["win_rate"] == pytest.approx(survival, abs=4 * (survival * (1 - survival) / GAMES) ** 0.5)

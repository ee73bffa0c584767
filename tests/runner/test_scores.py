"""The scores of studies: unbiased, less variable than wins, with intervals that cover; and the games that are kept."""

import numpy as np
import pytest

from sim7c import compare, load
from sim7c.engine.games import Cell
from sim7c.engine.units import SURE
from sim7c.stats.intervals import ScoreSums
from sim7c.runner.pairs import Pairs
from sim7c.runner.trials import wins_of
from tests.support.command import LEDGE, timeless
from tests.support.ledges import CLIMB, PATHS, rate, small
from tests.support.playing import counting_games

BELL = LEDGE.parent / "bell" / "bell.toml"


@pytest.fixture(scope="module")
def ledge(tmp_path_factory):
    return load(small(tmp_path_factory.mktemp("ledge")))


def scores(ledge, games, *, players=1, revivals=0, **numbers):
    changes = [f"modes.normal.revivals={revivals}", *(f"{PATHS[name]}={value}" for name, value in numbers.items())]
    return Cell(ledge.changed(changes), players, "normal", "steady").play(5, 0, games, weighted=True).rows["score"]


def errors_off(values, expected):
    return abs(values.mean() - expected) / (values.std() / len(values) ** 0.5)


@pytest.mark.parametrize(
    "numbers",
    [{}, {"revivals": 1}, {"revivals": 2, "cost": 4}, {"players": 2}, {"penalty": 3, "need": 3}, {"meal": 0}],
)
def test_the_mean_score_is_the_exact_win_rate_and_varies_less_than_a_win(ledge, numbers):
    found, exact = scores(ledge, 200_000, **numbers) / SURE, rate(**numbers)
    assert errors_off(found, exact) < 3.5
    assert found.var() < 0.8 * exact * (1 - exact)


@pytest.mark.parametrize(("players", "mode"), [(1, "normal"), (2, "easy"), (3, "immortal+traitor")])
def test_scoring_leaves_whole_games_as_they_are_and_agrees_with_their_wins(players, mode):
    cell = Cell(load(BELL), players, mode, "steady")
    plain, weighted = (cell.play(1, 0, 8000, 110 if mode == "easy" else 60, weighted=flag) for flag in (False, True))
    others = [name for name in plain.rows.dtype.names if name != "score"]
    assert (plain.rows[others] == weighted.rows[others]).all()
    assert all((one == other).all() for one, other in zip(plain.tally, weighted.tally, strict=True))
    assert (plain.rows["score"] == SURE * wins_of(plain.rows)).all()
    gaps = (weighted.rows["score"] - plain.rows["score"]) / SURE
    assert mode.startswith("immortal") or gaps.any()
    assert not gaps.any() or errors_off(gaps, 0) < 3.5


def test_python_scores_as_the_compiled_code_does():
    compiled, interpreted = (
        Cell(load(BELL), 1, "normal", "steady", interpreted=flag).play(2, 0, 12, 70, weighted=True).rows["score"]
        for flag in (False, True)
    )
    assert list(compiled) == list(interpreted)
    assert ((compiled > 0) & (compiled < SURE)).any()


@pytest.mark.parametrize("games", [20, 100, 400])
@pytest.mark.parametrize("numbers", [{}, {"cost": 5, "meal": 0}, {"cost": 2, "need": 0, "meal": 1}])
def test_intervals_of_scores_cover_the_exact_rate_and_difference(ledge, numbers, games):
    changed, runs = numbers | {"penalty": 2, "meal": 3}, 600
    before, after = (scores(ledge, runs * games, **one).reshape(runs, games) for one in (numbers, changed))
    alone = [ScoreSums().plus(one).interval() for one in before]
    paired = [Pairs.of_scores(*pair).rate_interval() for pair in zip(before, after, strict=True)]
    assert np.mean([low <= rate(**numbers) <= high for low, high in alone]) >= 0.93
    assert np.mean([low <= rate(**changed) - rate(**numbers) <= high for low, high in paired]) >= 0.93


def test_a_second_question_does_not_play_the_baseline_again(ledge):
    def ask(cost):
        return timeless(compare(ledge, change=f"{CLIMB}.cost={cost}", games=3000).to_dict())

    with counting_games() as cold:
        expected = ask(4)
    with counting_games() as warm:
        ask(2)
        warm.clear()
        assert ask(4) == expected
    assert (sum(cold), sum(warm)) == (6000, 3000)

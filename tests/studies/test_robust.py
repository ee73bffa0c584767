"""robust, against Sobol indices and shares worked out from exact win rates."""

from itertools import product

import numpy as np
import pytest
from scipy.stats import qmc

from sim7c import InputError, load, robust
from sim7c.runner import CellSpec
from sim7c.studies.robust.sobol import indices_with_intervals
from sim7c.studies.robust.worlds import sample_worlds
from tests.support.command import sim7c
from tests.support.ledges import PATHS, rate, small

MEALS, PENALTIES = range(5), range(3)
MARKS = f"""
[cards.unread]
number = "099"
kind = "permanent"
actions.search = {{ cost = 2 }}

[assumed]
"{PATHS["meal"]}" = {{ range = [0, 4] }}
"{PATHS["penalty"]}" = {{ range = [0, 2] }}
"cards.unread.actions.search.cost" = {{ spread = 2 }}
"""


@pytest.fixture(scope="module")
def ledge(tmp_path_factory):
    return small(tmp_path_factory.mktemp("ledge"), MARKS)


def test_indices_rank_the_planted_assumptions_and_agree_with_exact_values(ledge):
    result = robust(ledge, mode="normal", agent="steady", worlds=512, games=200)
    rates = np.array([[rate(meal=meal, penalty=penalty) for penalty in PENALTIES] for meal in MEALS])
    meal, penalty = (rates.mean(axis=axis).var() / rates.var() for axis in (1, 0))
    exact = {
        PATHS["meal"]: (meal, 1 - penalty),
        PATHS["penalty"]: (penalty, 1 - meal),
        "cards.unread.actions.search.cost": (0, 0),
    }
    rows = result.to_dict()["factors"]
    assert [row["path"] for row in rows] == list(exact)
    for row, (first, total) in zip(rows, exact.values(), strict=True):
        assert row["first_low"] <= first <= row["first_high"]
        assert row["total_low"] <= total <= row["total_high"] < row["total_low"] + 0.35
    (spread,) = result.to_dict()["rates"]
    assert [spread["low"], spread["high"]] == pytest.approx([rates.min(), rates.max()], abs=0.05)
    shore, unread = result.to_dict()["cards"]
    assert shore["swing"] == pytest.approx(rate(meal=4, penalty=0) - rate(meal=0, penalty=2), abs=0.05)
    assert (unread["swing"], unread["met"]) == (0, False)


def test_the_conclusions_alone_are_the_same_for_fewer_games(ledge):
    options = [ledge, "--mode=normal,easy", "--worlds=16", "--games=20", "--json"]
    whole, alone = sim7c("robust", *options).json, sim7c("robust", *options, "--conclusions-only").json
    assert (alone["conclusions"], alone["rates"]) == (whole["conclusions"], whole["rates"])
    assert (alone["factors"], alone["cards"], alone["games"]) == ([], [], 2 * 16 * 20)


def test_a_conclusion_holds_in_the_share_of_games_that_enumeration_gives(ledge):
    result = robust(ledge, mode="normal,easy", agent="steady", change=f"{PATHS['meal']}=1", worlds=64, games=300)
    rows = {(row["about"], row["mode"]): row for row in result.to_dict()["conclusions"]}
    assert (rows["mode", None]["conclusion"], rows["mode", None]["verdict"]) == ("normal is harder than easy", "holds")
    gaps = [rate(meal=meal, penalty=pain) - rate(meal=1, penalty=pain) for meal, pain in product(MEALS, PENALTIES)]
    change = rows["change", "normal"]
    assert (change["harder"], change["verdict"]) == ("changed", "depends")
    assert change["share"] == pytest.approx(np.mean(np.array(gaps) > 0), abs=0.06)
    assert change["overturned"] == pytest.approx(np.mean(np.array(gaps) < 0), abs=0.07)


def test_luck_does_not_widen_the_plausible_range(ledge):
    known = [f"{PATHS['meal']}=2", f"{PATHS['penalty']}=1"]
    (row,) = robust(ledge, mode="normal", agent="steady", overrides=known, games=20).to_dict()["rates"]
    lucks_own = 2 * 1.645 * (0.25 / 20) ** 0.5
    assert row["high"] - row["low"] < lucks_own * 0.55


def test_the_agent_is_sampled_too(tmp_path):
    path = small(tmp_path, MARKS)
    choices = ["cards.shore.actions.climb.locked=false", "cards.shore.actions.climb.cost=0", f"{PATHS['meal']}=4"]
    result = robust(path, mode="normal", agent="steady,random", overrides=choices, worlds=32, games=200)
    assert result.tables["factors"]["factor"][0] == "how well the party plays"


def test_among_many_cards_the_one_that_matters_is_named_first(tmp_path):
    signs = "".join(
        f'[cards.sign{n}]\nnumber = "{200 + n}"\nkind = "quest"\nactions.search = {{ cost = 9, need = 9 }}\n'
        for n in range(35)
    )
    marks = MARKS + '"cards.sign*.actions.search.cost" = { spread = 1 }\n'
    setup = f"curses.ledge.setup={[f'take {200 + n}' for n in range(35)]}"
    path = small(tmp_path, signs + marks)
    result = robust(path, mode="normal", agent="steady", overrides=[setup], worlds=16, games=100)
    assert result.tables["cards"]["path"][0] == result.tables["factors"]["path"][0] == "cards.shore"
    assert result.tables["factors"]["values"].sum() == 38
    assert result.findings[-1] == "Enter these first: shore (010)."


def test_every_plausible_value_is_sampled_equally_often_in_each_half(ledge):
    cell = CellSpec(load(ledge), 1, "normal", "steady")
    worlds = sample_worlds([cell], ["steady"], (), count=60, games=1, seed=0)
    for half in np.split(worlds.picks, 2):
        assert [len(set(np.bincount(column))) for column in half.T] == [1] * 4
    assert len({tuple(world) for world in worlds.picks}) > 30


def test_there_must_be_something_to_sample(tmp_path):
    with pytest.raises(InputError, match="nothing is assumed"):
        robust(small(tmp_path), mode="normal", agent="steady")


def test_a_range_of_one_value_is_not_varied(tmp_path):
    path = small(tmp_path, MARKS.replace("range = [0, 2]", "range = [1, 1]"))
    result = robust(path, mode="normal", agent="steady", worlds=16, games=20)
    assert set(result.tables["factors"]["path"]) == {PATHS["meal"], "cards.unread.actions.search.cost"}


def test_a_report_can_include_it(ledge, tmp_path):
    page = tmp_path / "report.html"
    options = ["--players", 1, "--mode", "normal,easy", "--games", 100, "--out", page, "--json"]
    (conclusion,) = sim7c("report", ledge, "--robust", *options).json["robustness"]["conclusions"]
    assert f"{conclusion['conclusion']} in {conclusion['share']:.0%} of plausible games" in page.read_text("utf-8")


@pytest.mark.parametrize(
    "win_rate",
    [
        lambda x: 0.3 + 0.12 * x[..., 0] + 0.06 * x[..., 1] + 0.02 * x[..., 2],
        lambda x: 0.9 * (1 - 0.3 * x[..., 0]) * (1 - 0.2 * x[..., 1]) * (1 - 0.05 * x[..., 2]),
    ],
)
def test_the_intervals_of_the_indices_cover_at_the_fewest_worlds(win_rate):
    grid = win_rate(np.stack(np.meshgrid(*[range(3)] * 3, indexing="ij"), axis=-1))
    first = [grid.mean(axis=tuple({0, 1, 2} - {axis})).var() for axis in range(3)]
    exact = np.array([first, [grid.var(axis=axis).mean() for axis in range(3)]]).T / grid.var()
    covered = []
    for seed in range(150):
        rng = np.random.default_rng(seed)
        a, b = ((qmc.LatinHypercube(3, seed=rng).random(8) * 3).astype(int) for _ in range(2))
        rates = np.array([win_rate(one) for one in (a, b, *(np.where(np.arange(3) == i, b, a) for i in range(3)))])
        found = indices_with_intervals(rates, np.zeros((3, 8)), np.zeros(8))
        covered.append((found[:, 1::3] <= exact) & (exact <= found[:, 2::3]))
    assert 0.93 <= np.mean(covered) <= 0.99
    assert np.mean(covered, axis=0).min() >= 0.89

"""compare and sweep, against exact answers."""

import pickle
from unittest import mock

import numpy as np
import pytest
from scipy.stats import multinomial

from sim7c import InputError, compare, load, run, sweep
from sim7c.runner.cache import forget_games
from sim7c.runner.pool import Pool
from sim7c.stats import paired_rate_difference
from tests.support.command import LEDGE, sim7c, timeless
from tests.support.curses import break_even
from tests.support.ledges import CLIMB, PATHS, exact, rate, small
from tests.support.playing import played_cell, whole_route, wins_of

MEAL = PATHS["meal"]


@pytest.fixture(scope="module")
def ledge(tmp_path_factory):
    return small(tmp_path_factory.mktemp("ledge"))


def without_time(result):
    return result | {"seconds": None}


@pytest.mark.parametrize("budget", [{"games": 300}, {"precision": 0.03}])
def test_intervals_cover_the_exact_difference(ledge, budget):
    scenario, seeds = load(ledge), range(400)
    other = scenario.changed(f"{PATHS['penalty']}=2")
    truth = np.subtract(exact(penalty=2), exact())
    rows = [compare(scenario, other, seed=seed, threads=1, **budget).to_dict()["differences"][0] for seed in seeds]
    assert 0.92 <= np.mean([row["low"] <= truth[0] <= row["high"] for row in rows]) <= 0.99
    assert 0.92 <= np.mean([row["actions_low"] <= truth[1] <= row["actions_high"] for row in rows]) <= 0.99
    assert all(row["high"] - row["low"] <= 2 * budget.get("precision", 1) for row in rows)


@pytest.mark.parametrize(("gaining", "losing"), [(0.01, 0.0), (0.02, 0.03), (0.3, 0.1)])
def test_the_paired_interval_holds_when_few_games_differ(gaining, losing):
    games, covered = 80, 0
    for gained in range(50):
        for lost in range(25):
            chance = multinomial.pmf(
                [gained, lost, games - gained - lost], games, [gaining, losing, 1 - gaining - losing]
            )
            if chance > 1e-7:
                numbers = np.arange(games)
                found = paired_rate_difference(numbers < gained, numbers >= games - lost)
                covered += chance * (found.low <= gaining - losing <= found.high)
    assert covered >= 0.94


@pytest.mark.parametrize("change", [f"{CLIMB}.cost=3", f"{CLIMB}.cost+=0", "cards.shore.name=Beach"])
def test_a_change_that_alters_nothing_gives_exactly_0(change):
    (row,) = sim7c("compare", LEDGE, "--change", change, "--games", 500, "--json").json["differences"]
    assert [row[key] for key in ("difference", "low", "high", "actions_difference", "detectable")] == [0] * 5


def test_a_change_that_never_comes_into_play_is_not_detectable():
    result = compare(LEDGE, change="rules.trade_cost=5", games=1000)
    row = result.summary.iloc[0]
    assert row["low"] < row["difference"] == 0 < row["high"]
    assert "no detectable difference" in result.findings[0]


def test_modes_are_compared_with_the_first(ledge):
    rows = compare(ledge, mode="normal,easy", players="1,2", games=20_000).summary
    assert list(zip(rows["players"], rows["baseline"], rows["variant"], strict=True)) == [
        (1, "normal", "easy"),
        (2, "normal", "easy"),
    ]
    for row in rows.itertuples():
        normal = rate(players=row.players)
        assert row.difference == pytest.approx(rate(players=row.players, revivals=1) - normal, abs=0.015)
        assert row.revivals_difference == pytest.approx(1 - normal, abs=0.015)
        assert row.joint_low < row.low < row.high < row.joint_high


def test_the_saved_variance_is_that_of_the_games(ledge):
    before, after = (wins_of(load(ledge, overrides=changes), 2000).astype(int) for changes in ([], [f"{MEAL}=3"]))
    row = compare(ledge, change=f"{MEAL}=3", games=2000).summary.iloc[0]
    assert row["difference"] == pytest.approx(after.mean() - before.mean())
    assert row["variance_saved"] == pytest.approx(1 - (after - before).var() / (after.var() + before.var()))


@pytest.mark.slow
def test_pairing_halves_the_variance_on_a_shipped_curse():
    goddess = load("voracious-goddess")
    cell = played_cell(goddess)
    goddess = goddess.changed([whole_route("voracious-goddess"), f"rules.strain={break_even(cell)}"])
    counts = cell.play(0, 0, 200).statistics["actions"]["taken"]
    taken = [action.path for action, count in zip(cell.names.actions, counts, strict=True) if count >= 50]
    changes = [f"{path}.cost+=1" for path in taken[::9]]
    assert compare(goddess, change=changes, each=True, games=250).summary["variance_saved"].mean() >= 0.5


def test_a_second_scenario_is_the_changed_side(ledge, tmp_path):
    other = tmp_path / "dearer.toml"
    other.write_text(f"format = 1\ninclude = ['{ledge}']\n{CLIMB}.need = 3\n")
    (row,) = sim7c("compare", ledge, other, "--json").json["differences"]
    assert row["difference"] == pytest.approx(rate(need=3) - rate(), abs=0.02)
    assert row["verdict"].startswith("harder by")


@pytest.mark.parametrize("scale", ["win-rate", "margin"])
def test_both_sides_have_the_win_rates_that_run_gives(ledge, scale):
    rates = [run(ledge, overrides=f"{MEAL}={meal}", games=500).summary["win_rate"][0] for meal in (2, 3)]
    (row,) = compare(ledge, change=f"{MEAL}=3", scale=scale, games=500).to_dict()["differences"]
    points = sweep(ledge, vary=f"{MEAL}=2..3", scale=scale, games=500).to_dict()["points"]
    assert [row["win_rate_before"], row["win_rate_after"]] == [point["win_rate"] for point in points] == rates


def test_a_sweep_has_the_differences_that_compare_gives(ledge):
    rows = compare(ledge, change=[f"{MEAL}=1", f"{MEAL}=3"], each=True, games=500).summary
    points = sweep(ledge, vary=f"{MEAL}=1..3", games=500).summary
    assert points["baseline"].tolist() == [False, True, False]
    for key, column in (("difference", "difference"), ("low", "difference_low"), ("high", "difference_high")):
        assert points[column].tolist() == [rows[key][0], 0, rows[key][1]]


def test_a_difference_to_a_precision_is_that_of_the_two_win_rates_beside_it(ledge):
    """The baseline plays more games for the first change than the second change needs."""
    rows = compare(ledge, change=[f"{CLIMB}.need=3", "rules.trade_cost=5"], each=True, precision=0.02).summary
    assert rows["games"][0] > rows["games"][1]
    assert list(rows["win_rate_after"] - rows["win_rate_before"]) == pytest.approx(list(rows["difference"]))


def test_progress_updates_carry_the_difference_so_far(ledge):
    updates = []
    compare(ledge, change=f"{MEAL}=3", games=2000, progress=updates.append)
    early = next(row for update in updates for row in update.estimates if "difference" in row)
    shorter = compare(ledge, change=f"{MEAL}=3", games=early["games"]).summary
    assert early["games"] < 2000 and early["difference"] == shorter["difference"][0]


def test_a_sweep_gives_the_exact_rate_at_every_point(ledge):
    result = sweep(ledge, vary=[f"{CLIMB}.cost=2..4", f"{MEAL}+=-3..1:2"], precision=0.01)
    assert len(result.summary) == 9
    for row in result.to_dict()["points"]:
        truth = rate(cost=row[f"{CLIMB}.cost"], meal=max(2 + row[f"{MEAL} +="], 0))
        assert row["win_rate"] == pytest.approx(truth, abs=0.02)
        assert row["high"] - row["low"] <= 0.02
    (axes,) = result.plot().axes
    assert axes.images[0].get_array()[2, 0] == pytest.approx(rate(cost=2, meal=3), abs=0.02)


def test_a_sweep_shows_figures_before_it_tries_other_ways(ledge):
    updates = []
    with mock.patch("sim7c.studies.compare.sweep.on_best_ways", side_effect=LookupError), pytest.raises(LookupError):
        sweep(ledge, vary=f"{PATHS['meal']}=1..3", progress=updates.append)
    assert [row["games"] for row in updates[-1].estimates] == [100] * 3


def test_a_sweep_takes_a_list_of_settings():
    rows = sim7c("sweep", LEDGE, "--vary", "rules.halves=chain,single", "--players", 4, "--json").json["points"]
    assert {row["rules.halves"]: row["win_rate"] for row in rows} == pytest.approx(
        {"chain": 0.662402, "single": 0.386576}, abs=0.025
    )


STUDIES = {
    "compare": ["--change", f"{MEAL}=3", "--precision", 0.02],
    "sweep": ["--vary", f"{MEAL}=0..3", "--players", "1,2", "--precision", 0.02],
    "cards": ["--precision", 0.02],
    "tune": ["--vary", f"{MEAL}=0..4", "--target", 0.6, "--tolerance", 0.05, "--precision", 0.01],
    "train": ["--generations", 2, "--batch", 50, "--precision", 0.05],
    "robust": ["--worlds", 16, "--mode", "normal,easy", "--precision", 0.1],
}
ODD_NAME = "<script>$x^$[bold]"
ODD_CARD = f"""
[cards."=1+1"]
name = "{ODD_NAME}"
kind = "skill"
face = "*"
effects = ["climb: +1 success"]

[assumed]
"cards.*.effects.*" = {{ range = [1, 2] }}
"""


@pytest.mark.parametrize("command", STUDIES)
def test_a_study_is_the_same_on_any_threads_and_can_be_sent_elsewhere(command, tmp_path, monkeypatch):
    arguments = [command, small(tmp_path, ODD_CARD), *STUDIES[command], "--json"]
    alone = sim7c(*arguments, "--threads", 1).json
    assert alone["precision_reached"]
    play = Pool.play
    monkeypatch.setattr(
        Pool, "play", lambda pool, spans, *more: play(pool, (pickle.loads(pickle.dumps(span)) for span in spans), *more)
    )
    forget_games()
    assert without_time(sim7c(*arguments, "--threads", 3).json) == without_time(alone)


@pytest.mark.parametrize("command", STUDIES)
def test_a_study_writes_its_page_chart_and_table(command, tmp_path):
    path = small(tmp_path, ODD_CARD)
    outputs = [word for kind in ("html", "svg", "csv") for word in ("--out", tmp_path / f"result.{kind}")]
    names = ["--set", f"curses.ledge.name={ODD_NAME}", "--set", "rules.skill_hand=1"]
    finished = sim7c(command, path, *STUDIES[command], *names, *outputs)
    assert finished.code == 0, finished.err
    assert "No stand-in" in finished.out
    page = (tmp_path / "result.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;$x^$[bold]" in page and "<script>" not in page and "<img" in page
    assert "<svg" in (tmp_path / "result.svg").read_text(encoding="utf-8")
    table = (tmp_path / "result.csv").read_text(encoding="utf-8")
    assert len(table.splitlines()) > 1 and ",=1+1" not in table


def test_solve_plays_its_agents_to_a_precision():
    arguments = ["solve", LEDGE, "--agent", "steady", "--precision", 0.02, "--json"]
    (cell,) = sim7c(*arguments).json["cells"]
    assert 0.035 < cell["high"] - cell["low"] <= 0.04
    assert not sim7c(*arguments, "--games", 300).json["precision_reached"]


COST = f"{CLIMB}.cost"
REFUSALS = [
    (["compare"], "nothing to compare"),
    (["compare", "--change", "cards.shore.actions.swim.cost=1"], "matches nothing"),
    (["compare", "--change", f"{COST}=41"], "limit of 40"),
    (["compare", "--change", "deck.common.*=127"], "limit of 127"),
    (["compare", "--change", f"{COST}=2", "--precision", 0.00001], "too large to finish"),
    (["compare", "--change", f"{COST}=2", "--out", "notes.txt"], "must end in"),
    (["sweep", "--vary", "cards.*.actions.swim.cost=1..3"], "matches nothing"),
    (["sweep", "--vary", f"{COST}=3..1"], "range is empty"),
    (["sweep", "--vary", f"{COST}=1..3:0"], "range is empty"),
    (["sweep", "--vary", f"{COST}=1.5..3"], "whole numbers"),
    (["sweep", "--vary", COST], "PATH=LO..HI"),
    (["sweep", "--vary", f"{COST}=-1..3"], "0 or more"),
    (["sweep", "--vary", f"{COST}=0..999999999999"], "too large to finish"),
    (["sweep", "--vary", f"{COST}=0..40", "--vary", f"{MEAL}=0..99"], "too large to finish"),
    (["sweep", "--vary", f"{COST}=0..40", "--games", 10**9], "too large to finish"),
    (["sweep", "--vary", f"{COST}=0..1", "--vary", f"{COST}=2..3"], "two different"),
    (["sweep", "--vary", f"{COST}=0..1", "--vary", f"{CLIMB}.c*=2..3"], f"both ranges name {COST}"),
    (["compare", "--each", "--mode", "normal,easy"], "no change"),
    (["cards", "--only", "shroe"], 'did you mean "shore"'),
    (["cards", "--precision", 2], "precision"),
    (["tune", "--vary", "cards.*.price.x=0..3", "--target", 0.5], "matches nothing"),
    (["tune", "--vary", f"{COST}=4..2", "--target", 0.5], "range is empty"),
    (["tune", "--vary", f"{COST}=3..3", "--target", 0.5], "nothing to try"),
    (["tune", "--vary", f"{COST}=0..50", "--target", 0.5], "limit of 40"),
    (["tune", "--vary", "rules.halves=0..1", "--target", 0.5], "no whole number"),
    *((["tune", "--vary", f"{COST}=1..4", f"--target={text}"], "from 0 to 1") for text in (60, -0.1, "nan", "0.5..2")),
    (["tune", "--vary", f"{COST}=1..4", "--target", "0.6..0.5"], "band"),
    (["tune", "--vary", f"{COST}=1..4", "--target", "easy=0.5"], "unknown mode"),
    (["tune", "--vary", f"{COST}=1..4", "--target", "1=0.5", "--players", "1,2"], "none is given for 2"),
    (["tune", "--vary", f"{COST}=1..4", "--target", 0.5, "--tolerance", 0], "tolerance"),
    (["train", "--weights", "cation"], 'did you mean "caution"'),
    (["train", "--weights", "rollouts"], "cannot be trained"),
    (["train", "--agent", "random"], "ignores its weights"),
    (["train", "--agent", "planner"], "too slow"),
    (["train", "--agent", "steady,expert"], "one agent"),
    (["train", "--score", LEDGE], "given twice"),
    (["train", "--generations", 0], "generations"),
    (["train", "--batch", 10**9], "too large to finish"),
    (["robust", "--worlds", 100], "power of two"),
    (["robust", "--change", "rules.halfs=single"], "matches nothing"),
    (["robust", "--agent", "stedy"], 'did you mean "steady"'),
]


@pytest.mark.parametrize(("arguments", "cause"), REFUSALS)
def test_bad_input_is_refused_before_any_game(arguments, cause, monkeypatch):
    monkeypatch.setattr(Pool, "play", lambda *_: pytest.fail("a game was played"))
    assert cause in sim7c(arguments[0], LEDGE, *arguments[1:]).refusal


def test_the_api_refuses_a_sweep_of_nothing():
    with pytest.raises(InputError, match="nothing is given"):
        sweep(LEDGE, vary=[])


def test_the_api_gives_what_json_prints():
    printed = sim7c("compare", LEDGE, "--change", "rules.revivals=1", "--games", 100, "--json").json
    assert timeless(printed) == timeless(compare(LEDGE, change="rules.revivals=1", games=100).to_dict())

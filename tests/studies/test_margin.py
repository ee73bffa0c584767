"""The strain and the margin, against exact answers."""

from statistics import fmean, stdev

import pytest

import sim7c
from sim7c.stats import rate
from tests.support.command import LEDGE, ledge_with, sim7c as command
from tests.support.walks import MEAL, Walk

SHORT = Walk(steps=8, cost=2)  # so few cards that the win rate falls in wide steps
TOO_LONG = Walk(steps=20, cost=3, meal=1)  # with a negative margin
LONG = Walk(steps=60, cost=5, meal=5, cards=40)  # with a smooth curve
SEEDS = range(100)
CLIMB = "cards.shore.actions.climb"


@pytest.mark.parametrize(("walk", "strain"), [(SHORT, 70), (SHORT, 100), (TOO_LONG, -20), (TOO_LONG, -29), (LONG, 15)])
def test_a_strain_gives_the_exact_win_rate(walk, strain):
    cell = sim7c.run(walk.scenario(strain=strain), games=20_000).to_dict()["cells"][0]
    played = rate(cell["wins"], cell["games"], z=3.5)
    assert 0.05 < walk.rate(strain) < 0.95
    assert played.low < walk.rate(strain) < played.high


@pytest.mark.parametrize(("walk", "games"), [(SHORT, 200), (TOO_LONG, 400), (LONG, 100)])
def test_the_interval_of_a_margin_covers_the_truth(walk, games):
    loaded = walk.scenario()
    cells = [sim7c.margin(loaded, seed=seed, threads=1, games=games).to_dict()["cells"][0] for seed in SEEDS]
    assert sum(cell["low"] <= walk.margin() <= cell["high"] for cell in cells) / len(SEEDS) >= 0.92


def test_the_interval_of_a_difference_covers_the_truth():
    loaded, truth = TOO_LONG.scenario(), TOO_LONG._replace(cards=23).margin() - TOO_LONG.margin()
    options = {"change": "deck.common.*=23", "scale": "margin", "games": 400, "threads": 1}
    rows = [sim7c.compare(loaded, seed=seed, **options).to_dict()["differences"][0] for seed in SEEDS]
    assert sum(row["low"] <= truth <= row["high"] for row in rows) / len(SEEDS) >= 0.92


@pytest.mark.slow
def test_the_interval_of_a_margin_is_as_wide_as_the_spread_over_seeds():
    loaded = sim7c.load(LEDGE.parent / "bell" / "bell.toml")
    cells = [sim7c.margin(loaded, seed=seed, threads=1, games=200).to_dict()["cells"][0] for seed in range(50)]
    width = fmean(cell["high"] - cell["low"] for cell in cells)
    assert 0.8 <= width / (2 * 1.96 * stdev(cell["margin"] for cell in cells)) <= 1.3


def test_a_margin_meets_its_precision_and_is_given_in_cards():
    result = sim7c.margin(LONG.scenario(), precision=0.1)
    cell = result.to_dict()["cells"][0]
    assert cell["high"] - cell["low"] <= 0.2
    assert result.precision_reached
    assert cell["cards"] == pytest.approx(LONG.margin() * 300 / 100, abs=0.6)
    assert f"about {round(cell['cards'])} cards to spare" in result.findings[0]
    assert cell["win_rate"] == pytest.approx(LONG.rate(0), abs=0.01)
    for point in result.to_dict()["curve"]:
        assert point["win_rate"] == pytest.approx(LONG.rate(point["strain"]), abs=0.08)


def test_a_strain_in_the_rules_changes_the_win_rate_and_not_the_margin():
    plain, strained = (sim7c.margin(LONG.scenario(strain=own), games=2000).to_dict()["cells"][0] for own in (0, 16))
    assert strained["margin"] == pytest.approx(plain["margin"], abs=0.3)
    assert strained["win_rate"] == pytest.approx(LONG.rate(16), abs=0.04)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ([f"{CLIMB}.need=30"], "no game is won"),
        ([f"{CLIMB}.need=0", f"{CLIMB}.success=lift ledge"], "at any strain"),
        ([f"{CLIMB}.need=3", f"{CLIMB}.failure=doom ledge"], "lost to doom"),
        ([f"{CLIMB}.need=0", "rules.action_cap=2"], "no game is won"),
    ],
)
@pytest.mark.parametrize(
    "study",
    [
        ["margin"],
        ["explain"],
        ["cards", "--scale=margin"],
        ["compare", "--scale=margin", "--change=rules.halves=single"],
    ],
)
def test_a_cell_with_no_margin_gets_a_statement(tmp_path, changes, reason, study):
    outputs = ["--out", tmp_path / "page.html", "--out", tmp_path / "figure.png"] if reason == "at any strain" else []
    printed = command(*study, LEDGE, *(f"--set={change}" for change in changes), "--games=200", "--json", *outputs).json
    assert "no margin" in printed["findings"][0]
    assert reason in printed["findings"][0]
    row = printed.get("differences", printed.get("cells"))[0]
    assert [row.get("margin"), row.get("difference"), row["low"], row["high"]] == [None] * 4


def test_other_losses_stand_beside_the_margin(tmp_path):
    fall = f'[{CLIMB}]\nneed = 1\ncost = 3\nfailure = ["doom ledge"]\nsuccess = ["count a", "if a >= 3: lift ledge"]'
    path = ledge_with(tmp_path, fall)
    run, cell = (call(path, games=2000).to_dict()["cells"][0] for call in (sim7c.run, sim7c.margin))
    assert cell["margin"] > 100
    assert 0.1 < cell["other_losses"] == run["lost_doom"] / 2000


def test_a_sweep_of_margins_matches_the_exact_ones(tmp_path):
    outputs = [tmp_path / "sweep.png", tmp_path / "sweep.html"]
    result = sim7c.sweep(TOO_LONG.scenario(), vary=f"{MEAL}=0..2", scale="margin", games=8000, out=outputs)
    for meal, row in enumerate(result.to_dict()["points"]):
        exact = TOO_LONG._replace(meal=meal).margin()
        assert row["low"] - 0.1 < exact < row["high"] + 0.1 < row["low"] + 2
        assert row["difference_low"] - 0.1 < exact - TOO_LONG.margin() < row["difference_high"] + 0.1
        assert row["difference_cards"] == pytest.approx(row["difference"] * 60 / 100)
        assert row["baseline"] == (meal == 1)


def test_a_cards_worth_is_given_in_points_of_margin_and_in_cards():
    tables = TOO_LONG.scenario().to_dict()
    tables["content"]["cards"]["ration"] = {
        "kind": "quest",
        "number": "020",
        "effects": ["after each climb: recover 1"],
    }
    tables["content"]["curses"]["walk"]["setup"] = ["take 020"]
    (row,) = sim7c.cards(sim7c.Scenario.from_dict(tables, "test"), scale="margin", games=8000).to_dict()["cards"]
    exact = TOO_LONG._replace(meal=2).margin() - TOO_LONG.margin()
    assert row["low"] - 0.1 < exact < row["high"] + 0.1 < row["low"] + 3
    assert row["worth_cards"] == pytest.approx(row["worth"] * 60 / 100)


def test_robust_ranks_by_the_margin(tmp_path):
    path = ledge_with(tmp_path, f'[{CLIMB}]\nneed = 1\n[assumed]\n"{CLIMB}.need" = {{ range = [1, 2] }}\n')
    options = {"mode": "normal,easy,immortal", "agent": "steady", "worlds": 16, "games": 200}
    printed = sim7c.robust(path, scale="margin", out=tmp_path / "robust.html", **options).to_dict()
    normal, easy, immortal = printed["rates"]
    assert normal["margin"] < easy["margin"]
    assert (immortal["margin"], immortal["without_margin"]) == (None, 1)
    assert [row["verdict"] for row in printed["conclusions"]] == ["holds"] * 3
    assert printed["factors"][0]["total_high"] > 0.95  # it is the only one


@pytest.mark.parametrize(
    "study", [["compare", f"--change={CLIMB}.cost=4"], ["sweep", f"--vary={CLIMB}.cost=3..4"], ["cards"]]
)
def test_the_win_rate_suggests_the_margin_only_near_the_ends(study):
    def suggests(*more):
        return "--scale margin" in " ".join(command(*study, LEDGE, "--games=300", "--json", *more).json["findings"])

    assert suggests("--mode=immortal")
    assert not suggests()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["margin", "--precision=0.01"], "in points of strain"),
        (["margin", "--precision=nan"], "precision: must be"),
        (["margin", "--games=0"], "games"),
        (["cards", "--scale=margins"], 'did you mean "margin"'),
        (["run", "--set=rules.strain=-91"], "rules.strain"),
        (["run", "--set=rules.strain=2.5"], "rules.strain"),
        (["solve", "--set=rules.strain=5"], "a strain"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    assert message in command(*arguments, LEDGE).refusal

"""tune, against an exhaustive search of exact win rates."""

from itertools import product

import pytest

from sim7c import load, run, tune, verify
from sim7c.content.writers.overlay import overlay
from sim7c.studies.tune import knobs, race, search
from tests.support.command import CASES, LEDGE, sim7c
from tests.support.curses import BELL_BY_ONE_SIDE
from tests.support.ledges import CLIMB, PATHS, PRINTED, rate, small

RANGES = {"cost": range(2, 5), "need": range(1, 3), "meal": range(5), "penalty": range(3)}
VARY = [f"{PATHS[name]}={values[0]}..{values[-1]}" for name, values in RANGES.items()]
EVERY = [dict(zip(RANGES, values, strict=True)) for values in product(*RANGES.values())]


@pytest.fixture
def ledge(tmp_path):
    return small(tmp_path)


def size(numbers):
    steps = [abs(value - PRINTED[name]) for name, value in numbers.items()]
    return sum(map(bool, steps)), sum(steps)


def as_changes(numbers):
    return {PATHS[name]: value for name, value in numbers.items() if value != PRINTED[name]}


def optima(meets):
    feasible = list(filter(meets, EVERY))
    return [as_changes(one) for one in feasible if size(one) == min(map(size, feasible))]


@pytest.mark.parametrize("target", [0.42, 0.10, 0.29, 0.48, 0.65, 0.79])
@pytest.mark.parametrize("exhaustive", [True, False])
def test_tune_finds_the_exact_optimum(ledge, target, exhaustive, monkeypatch):
    if not exhaustive:
        monkeypatch.setattr(search, "_EXHAUSTIVE_ACTIONS", 0)
    result = tune(ledge, vary=VARY, target=target)
    assert (result.reached, result.exhaustive) == (True, exhaustive)
    assert result.changes in optima(lambda numbers: abs(rate(**numbers) - target) <= 0.02)
    assert not any(edit["undone_met"] for edit in result.to_dict()["edits"])


@pytest.mark.parametrize(
    ("cost", "entry", "solo", "four_players"),
    [
        (3, "", (1, 7), (1, 9)),
        (0, "", (0, 4), (0, 9)),
        (12, "", (9, 12), (9, 12)),
        ([2, 8, 8, 8], ".2", (5, 9), (5, 9)),
    ],
)
def test_a_cost_that_is_named_without_a_range_gets_the_usual_one(ledge, cost, entry, solo, four_players):
    scenario = load(ledge, overrides=[f"{PATHS['cost']}={cost}"])
    ranges = knobs.read_vary(PATHS["cost"] + entry)
    ((value,),) = knobs.tunable_values(scenario, ranges, exclude=(), tie=(), per_player=not entry, in_place=False)
    for players, (low, high) in ((1, solo), (4, four_players)):
        assert {value.at(players) + step for step in value.steps(players)} == set(range(low, high + 1))


def test_one_set_of_edits_meets_a_band_in_several_cells(ledge):
    result = tune(ledge, vary=VARY, target=["1=60..70%", "80%"], tolerance=0.05, players="1,2")
    assert result.reached
    assert result.changes in optima(lambda one: 0.6 <= rate(**one) <= 0.7 and 0.75 <= rate(**one, players=2) <= 0.85)


def test_many_slight_edits_add_up_where_the_strongest_fall_short(tmp_path, monkeypatch):
    """Twenty tolls of one card from a pile of ten with one Curse card: each is survived 9 times in 10."""
    tolls = "".join(f"actions.t{n} = {{ type = 'climb', cost = 1, locked = true, once = true }}\n" for n in range(20))
    route = [*(f"road.t{n}" for n in range(20)), "road.pray"]
    (tmp_path / "tolls.toml").write_text(
        "format = 1\ninclude = []\nrules = { skill_hand = 0, saving = false }\ndeck.common = { '-' = 9 }\n"
        f"curses.toll = {{ start = '010', route = {route}, setup = ['discard 10'] }}\n"
        f"[cards.road]\nnumber = '010'\nkind = 'terrain'\nactions.pray = {{ success = ['lift toll'] }}\n{tolls}"
    )
    monkeypatch.setattr(race, "_MOST_ACTIONS", 200_000)
    result = tune(tmp_path / "tolls.toml", vary="cards.road.actions.t*.cost=0..1", target=0.9**6, tolerance=0.03)
    assert result.reached and len(result.changes) == 14


def test_a_game_that_is_never_won_can_be_tuned(ledge, monkeypatch):
    monkeypatch.setattr(search, "_EXHAUSTIVE_ACTIONS", 0)
    hopeless = [f"{CLIMB}.cost=2", f"{CLIMB}.need=5"]
    result = tune(ledge, overrides=hopeless, vary=[f"{CLIMB}.cost=2..4", f"{CLIMB}.need=1..5"], target=0.76, games=9000)
    assert result.reached
    assert rate(cost=result.changes[f"{CLIMB}.cost"], need=result.changes[f"{CLIMB}.need"]) == pytest.approx(
        0.76, abs=0.02
    )


def test_a_draft_that_is_nearly_always_won_is_tuned_without_naming_any_value():
    bell = CASES / "bell" / "bell.toml"
    result = tune(bell, target="55..65%", overrides=BELL_BY_ONE_SIDE)
    assert result.summary["win_rate_before"][0] > 0.99
    assert result.reached and not any(edit["undone_met"] for edit in result.to_dict()["edits"])
    assert result.games < 120_000  # two cores play several times as many of these games in a minute
    (cell,) = run(result.scenario, games=2000, seed=9).to_dict()["cells"]
    assert cell["high"] >= 0.55 and cell["low"] <= 0.65


@pytest.mark.parametrize("size", [{"games": 700}, {"precision": 0.015}])
def test_the_confirmed_win_rates_are_those_of_run(ledge, size):
    options = {"seed": 3, "players": "1,2", **size}
    tuned = tune(ledge, vary=VARY, goal=["wins at least 70%", "margin at least -90"], **options)
    before, after = (list(run(scenario, **options).summary["win_rate"]) for scenario in (ledge, tuned.scenario))
    assert (list(tuned.summary["win_rate_before"]), list(tuned.summary["win_rate"])) == (before, after)
    assert before != after
    assert list(verify(ledge, goal="wins 50%", **options).summary["value"]) == before


@pytest.mark.parametrize("allowance", [search._EXHAUSTIVE_ACTIONS, 0])
def test_a_target_out_of_reach_is_said_so(ledge, allowance, monkeypatch):
    monkeypatch.setattr(search, "_EXHAUSTIVE_ACTIONS", allowance)
    vary = ["--vary", f"{PATHS['meal']}=0..3", "--vary", f"{PATHS['penalty']}=0..2", "--vary", "rules.trade_cost=0..3"]
    result = sim7c("tune", ledge, *vary, "--target", 0.95, "--json").json
    assert not result["reached"]
    assert result["changes"] == as_changes({"meal": 3, "penalty": 0})
    assert "out of reach" in result["findings"][0]


def test_the_overlay_plays_the_confirming_games_and_the_input_stays(ledge, tmp_path):
    before, out = ledge.read_bytes(), tmp_path / "elsewhere" / "tuned.toml"
    arguments = ["tune", ledge, "--vary", VARY[2], "--target", 0.8, "--set", f"{PATHS['penalty']}=0", "--seed", 5]
    result = sim7c(*arguments, "--games", 3000, "--out", out, "--json").json
    assert result["changes"] == {PATHS["meal"]: 3}
    (cell,) = run(out, games=3000, seed=5).to_dict()["cells"]
    for key in ("games", "wins", "stalled", "win_rate", "low", "high", "mean_actions", "mean_cards"):
        assert result["cells"][0][key] == cell[key]
    assert "never altered" in sim7c(*arguments, "--out", ledge).refusal
    assert "never altered" in sim7c("tune", out, *arguments[2:], "--out", ledge).refusal
    assert ledge.read_bytes() == before


@pytest.mark.parametrize(
    ("scenario", "curses", "changes"),
    [
        (LEDGE, (), ["deck.common.*L=4", "deck.common.***=1", "rules.skill_hand=[1,2,3,4]", "curses.ledge.name=A"]),
        (LEDGE, (), ["deck.common.R=1"]),
        (LEDGE, (), ["rules.five_players={items=1,item_size=2,skill_hand=1,bonus_hand=1}", "modes.prodigy.deck.*=2"]),
        ("voracious-goddess", (), ["cards.*.actions.move.cost+=1", "rules.skill_hand.2=4", "cards.meat.durability=2"]),
        ("voracious-goddess", "dark-chest", ["cards.meat.actions.eat.success.1=7"]),
        ("voracious-goddess+bloody-hunt", (), ["deck.common.curse=3"]),
    ],
)
def test_an_overlay_reads_back_as_the_changed_scenario(scenario, curses, changes, tmp_path):
    changed = load(scenario, curses=curses, overrides=changes)
    (tmp_path / "overlay.toml").write_text(overlay(changed, folder=tmp_path, remarks=["two\nlines"]), encoding="utf-8")
    read = load(tmp_path / "overlay.toml")
    assert (read.curses, read.content) == (changed.curses, changed.content)

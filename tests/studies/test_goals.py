"""Goals in words, `verify`, and tuning to several goals at once, against exact answers."""

import math
import os
import signal
import sys
import threading
from itertools import product

import pytest

from sim7c import InputError, load, run, tune, verify
from sim7c.content.language.goals import parse_goal
from sim7c.runner.progress import ProgressTracker
from sim7c.studies.tune import search
from tests.studies.test_tune import VARY, optima
from tests.support.command import CASES, sim7c
from tests.support.curses import BELL_BY_ONE_SIDE
from tests.support.ledges import CLIMB, PATHS, rate, small
from tests.support.walks import MEAL, Walk

BELL = CASES / "bell" / "bell.toml"
# With its whole path given, no candidate of a tuning pays for choosing a way.
PATH = "700 701 702 703 704 705 wreck.dive 706 713 711 eyrie.steal 710 712 belfry.ring"
WHOLE_ROUTE = f"curses.bell.route={PATH.split()}"
ALL = (1, 2, 3, 4)


@pytest.fixture
def ledge(tmp_path):
    return small(tmp_path)


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("steady wins 55-65% at every player count", ("wins", 0.55, 0.65, "steady", "", ALL)),
        ("Wins 55% to 65%.", ("wins", 0.55, 0.65, "", "", ())),
        ("expert+first-time wins at least 0.9 in easy mode", ("wins", 0.9, math.inf, "expert+first-time", "easy", ())),
        ("novice has a margin of -5 to -1 with 2–3 players", ("margin", -5, -1, "novice", "", (2, 3))),
        ("length at most 90 actions solo for expert", ("length", -math.inf, 90, "expert", "", (1,))),
        ("no stage has over 40% of the losses", ("stage", -math.inf, 0.4, "", "", ())),
        ("no terrain has more than 0.4 of losses solo", ("terrain", -math.inf, 0.4, "", "", (1,))),
        ("20-50% of the losses come in the first half of the route", ("early", 0.2, 0.5, "", "", ())),
        ("steady stalls at most 0.1% at every player count", ("stalls", -math.inf, 0.001, "steady", "", ALL)),
        ("equal difficulty within 2", ("equal", -2, 2, "", "", ALL)),
        ("no dead or dominant cards", ("cards", -math.inf, 0, "", "", ())),
    ],
)
def test_goals_read_as_they_are_worded(text, meaning):
    goal = parse_goal(text)
    assert (goal.subject, goal.low, goal.high, goal.agent, goal.mode, goal.players) == meaning


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("be fun", "not a goal"),
        ("wins 60", "must be a rate"),
        ("wins 65-55%", "lower end first"),
        ("margin 10%", "must be a number"),
        ("length 0", "above 0"),
        ("stedy wins 50%", 'did you mean "steady"'),
        ("wins 50% in eazy mode", 'did you mean "easy"'),
        ("equal difficulty solo", "two player counts"),
    ],
)
def test_a_faulty_goal_is_refused_in_its_own_words(ledge, goal, cause):
    assert cause in (refusal := sim7c("verify", ledge, "--goal", goal).refusal) and goal in refusal


def test_verify_exits_with_the_verdict_on_the_scenario_s_own_checks(tmp_path):
    def checked(*checks):
        path = small(tmp_path)
        path.write_text(path.read_text().replace('start = "010"', f'start = "010", checks = {list(checks)}'))
        return sim7c("verify", path, "--games", 20_000)

    low, high = rate() - 0.02, rate(players=2) + 0.02
    assert checked(f"steady wins {low:.3f} to {high:.3f} with 1-2 players", "length 4 to 9").code == 0
    failed = checked(f"wins {low:.3f} to {high - 0.04:.3f} with 1-2 players")
    assert failed.code == 1 and "Not met: 1 of 2" in failed.out and "(2 players) has" in failed.out
    assert "there are no checks" in checked().refusal
    assert "line 6: curses.ledge.checks.1" in checked("wins a lot").refusal


def test_each_figure_is_what_the_rules_give():
    walk = Walk(steps=12, cost=2)
    goals = ["wins 50%", "margin 0", "length 12", "no stage has over 50% of the losses"]
    rows = verify(walk.scenario(), goal=goals, games=4000).to_dict()["goals"]
    assert [row["value"] for row in rows] == pytest.approx([walk.rate(0), walk.margin(), 12, 1], abs=0.3)
    assert rows[0]["low"] <= walk.rate(0) <= rows[0]["high"]


def test_a_share_of_the_losses_is_that_of_the_games_lost_there(tmp_path):
    options = {"games": 1500, "overrides": ["rules.strain=55", BELL_BY_ONE_SIDE]}
    games = run(BELL, out=tmp_path / "games.parquet", **options).games
    lost = games[games["outcome"].astype(str).str.startswith("lost")]
    early = lost["goals"] < len(load(BELL).to_dict()["content"]["curses"]["bell"]["route"]) / 2
    shares = {
        "no stage has over 40% of the losses": lost["goals"].value_counts(normalize=True).max(),
        "no terrain has over 40% of the losses": lost["site"].value_counts(normalize=True).max(),
        "at least 20% of the losses in the first half": early.mean(),
    }
    assert len(set(shares.values()) - {0, 1}) == 3
    rows = verify(BELL, goal=shares, **options).to_dict()["goals"]
    assert {row["goal"]: row["value"] for row in rows} == pytest.approx(shares)


def test_a_game_that_meets_the_cap_on_actions_is_a_stall():
    walk = Walk(steps=12, cost=1).scenario()
    results = [verify(walk, goal="stalls at most 0.1%", games=50, overrides=[f"rules.action_cap={n}"]) for n in (5, 50)]
    assert [(result.summary["value"][0], result.ok) for result in results] == [(1, False), (0, True)]


@pytest.mark.parametrize("exhaustive", [True, False])
def test_two_goals_at_once_find_the_optimum_of_an_exhaustive_search(ledge, exhaustive, monkeypatch):
    monkeypatch.setattr(search, "_EXHAUSTIVE_ACTIONS", search._EXHAUSTIVE_ACTIONS * exhaustive)
    result = tune(ledge, vary=VARY, goal=["wins 27-33%", "wins at least 60% in easy mode"])
    alone = optima(lambda one: 0.27 <= rate(**one) <= 0.33)
    both = optima(lambda one: 0.27 <= rate(**one) <= 0.33 and rate(**one, revivals=1) >= 0.6)
    assert result.reached and result.changes in both and alone


def test_goals_that_conflict_are_reported_with_the_nearest_compromise(ledge):
    meals, penalties = range(5), range(3)
    result = tune(ledge, vary=VARY[2:], target=["1=0.76", "2=0.48"], tolerance=0.05, players="1,2")

    def miss(meal, penalty):
        return max(abs(rate(meal=meal, penalty=penalty, players=n) - aim) for n, aim in ((1, 0.76), (2, 0.48)))

    found = {name: result.changes.get(PATHS[name], now) for name, now in (("meal", 2), ("penalty", 1))}
    assert miss(**found) == min(miss(*one) for one in product(meals, penalties))
    assert not result.reached and result.findings[0].startswith("The goals conflict.")
    assert "nearest compromise" in result.findings[1]


@pytest.mark.slow
def test_a_target_for_each_agent_plays_those_agents():
    result = tune(BELL, overrides=WHOLE_ROUTE, target=["expert=0.8..1", "novice=0.2..0.5"])
    rates = {cell["agent"]: cell["win_rate"] for cell in result.to_dict()["cells"]}
    assert result.reached and rates.keys() == {"expert", "novice"}
    played = run(result.scenario, agent="expert,novice", games=3000, seed=9).summary["win_rate"]
    assert played[0] > 0.78 and 0.18 < played[1] < 0.52


def test_a_margin_and_a_length_are_tuned_to(ledge):
    walk = Walk(steps=20, cost=3, meal=1)
    margins = {meal: walk._replace(meal=meal).margin() for meal in range(5)}
    goal = f"margin {margins[3] - 4:.0f} to {margins[3] + 4:.0f}"
    assert tune(walk.scenario(), vary=f"{MEAL}=0..4", goal=goal).changes == {MEAL: 3}
    assert tune(ledge, vary=f"{PATHS['need']}=0..3", goal="length 3.9 to 4.1").changes == {PATHS["need"]: 0}


def test_values_can_be_excluded_or_tied(ledge):
    def changes(target, **options):
        return tune(
            ledge, vary=[f"{CLIMB}.*e*.[13]+=-1..2", f"{CLIMB}.failure.1+=-1..2"], target=target, **options
        ).changes

    assert changes(rate(meal=3)) == {PATHS["meal"]: 3}
    assert PATHS["meal"] not in changes(rate(meal=3), exclude=f"{CLIMB}.success")
    tie = f"{PATHS['meal']},{PATHS['penalty']}"
    assert changes(rate(meal=3, penalty=2), tie=tie) == {PATHS["meal"]: 3, PATHS["penalty"]: 2}
    with pytest.raises(InputError, match="no step in common"):
        tune(ledge, vary=[f"{PATHS['meal']}=3..4", f"{PATHS['penalty']}=0..1"], tie=tie, target=0.5)
    with pytest.raises(InputError, match=r"exclude: rules\.items: it names none"):
        changes(0.5, exclude="rules.items")


def test_equal_difficulty_raises_costs_with_the_player_count():
    result = tune(BELL, overrides=WHOLE_ROUTE, goal="equal difficulty within 4 with 1-2 players")
    assert result.reached and all(costs[0] <= costs[1] == costs[3] for costs in result.changes.values())
    solo, pair = sim7c(
        "margin",
        BELL,
        f"--set={WHOLE_ROUTE}",
        *(f"--set={path}={new}" for path, new in result.changes.items()),
        "--players=1-2",
        "--games=1000",
        "--json",
    ).json["cells"]
    assert abs(solo["margin"] - pair["margin"]) < 6


def test_it_shows_its_best_candidate_and_returns_that_one_when_stopped():
    stop, seen = threading.Event(), []

    def watch(update):
        if update.best and not stop.is_set():
            seen.append(update.best)
            if update.best["changes"]:
                stop.set()

    result = tune(BELL, overrides=WHOLE_ROUTE, target=0.6, tolerance=0.002, progress=watch, stop=stop)
    assert result.stopped and result.changes and "stopped early" in result.findings[-1]
    assert abs(result.summary["win_rate"][0] - 0.6) < abs(result.summary["win_rate_before"][0] - 0.6)
    assert "win rate" in seen[-1]["summary"]
    assert tune(BELL, overrides=WHOLE_ROUTE, target=0.6, tolerance=0.002, budget=0.01).stopped


def test_ctrl_c_prints_the_best_candidate(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "_exit", sys.exit)
    advance = ProgressTracker.advance

    def interrupted(tracker, games, *, remaining):
        advance(tracker, games, remaining=remaining)
        if tracker.best and tracker.best["changes"] and not pressed:
            pressed.append(signal.raise_signal(signal.SIGINT))

    pressed = []
    monkeypatch.setattr(ProgressTracker, "advance", interrupted)
    finished = sim7c("tune", BELL, "--set", WHOLE_ROUTE, "--target", 0.6, "--tolerance", 0.002)
    assert finished.code == 130 and "stopped early" in finished.out


@pytest.mark.slow
def test_no_edit_can_be_undone_without_leaving_the_target():
    result = tune(BELL, overrides=WHOLE_ROUTE, target=0.5, tolerance=0.04, seed=4)
    assert result.reached and not any(edit["undone_met"] for edit in result.to_dict()["edits"])
    for undone in result.changes:
        rest = [f"{path}={value}" for path, value in result.changes.items() if path != undone]
        (cell,) = run(load(BELL, overrides=[WHOLE_ROUTE, *rest]), games=3000, seed=8).to_dict()["cells"]
        assert cell["high"] > 0.54 or cell["low"] < 0.46


def test_a_goal_that_is_out_of_reach_does_not_spoil_the_others(ledge):
    result = tune(ledge, vary=VARY[2:], goal=[f"wins {rate(meal=3):.2f}", "length at least 50"])
    assert [(row["met"], row["met_alone"]) for row in result.to_dict()["goals"]] == [(True, True), (False, False)]
    assert result.changes == {PATHS["meal"]: 3} and "out of reach" in result.findings[0]

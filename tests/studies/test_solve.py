"""The exact solver, against known answers, a plain search over single cards, and the engine."""

from functools import cache
from itertools import combinations

import pytest

import sim7c as api
from tests.support.command import CASES, LEDGE, ledge_with, sim7c
from tests.support.gambles import gamble
from tests.support.pages import follow

GAMBLE = CASES / "gamble.toml"
CLIMB = "cards.shore.actions.climb"


def optimum(scenario, **options):
    return api.solve(scenario, games=0, **options).optimum


@pytest.mark.parametrize(
    ("case", "options", "rate"),
    [
        ("gamble", {}, 0.520089),
        ("endurance", {}, 0.113932),
        ("endurance", {"players": 3}, 0.460426),
        ("endurance", {"players": 4, "mode": "hardcore"}, 0.493123),
        ("ledge", {}, 0.366893),
        ("ledge", {"players": 4}, 0.662402),
        ("ledge", {"players": 4, "overrides": ["rules.halves=single"]}, 0.386576),
        ("ledge", {"mode": "easy"}, 0.891135),
        ("ledge", {"mode": "prodigy"}, 0.991959),
        ("ledge", {"mode": "immortal"}, 1),
    ],
)
def test_known_answers(case, options, rate):
    assert optimum(CASES / f"{case}.toml", **options) == pytest.approx(rate, abs=6e-7)


def test_the_best_fixed_draw():
    assert optimum(GAMBLE, overrides=[f"{CLIMB}.locked=true", f"{CLIMB}.cost=4"]) == pytest.approx(0.3895, abs=6e-5)


CARDS = ("*", "*", "L", "R", "-", "curse", "curse")
TWO_ACTIONS = """
format = 1
include = []
rules = { skill_hand = 0, action_cap = 6 }
deck.common = { "*" = 2, L = 1, R = 1, "-" = 1, curse = 1 }
curses.top = { start = "010", route = ["wall.climb"] }
[cards.wall]
kind = "terrain"
number = "010"
actions.climb = { cost = 2, need = 1, success = ["count up", "if up >= 4: lift top"], failure = ["discard 1"] }
actions.rest = { cost = 1, locked = true, once = true, requires = ["deck <= 3"], success = ["recover 4"] }
"""


def searched(players, revivals):
    """The best chance in TWO_ACTIONS, by trying every choice against every hand of numbered cards."""
    full = frozenset(range(len(CARDS)))

    def mean(chances):
        chances = list(chances)
        return sum(chances) / len(chances)

    def after_taking(deck, count, go_on, revive):
        if count <= len(deck):
            return mean(go_on(hand, deck - set(hand)) for hand in combinations(deck, count))
        return mean(
            revive() if any(CARDS[card] == "curse" for card in more) else go_on((*deck, *more), frozenset())
            for more in combinations(full - deck, count - len(deck))
        )

    @cache
    def best(deck, up, rested, lives, actions):
        if up == 4 or actions == 0:
            return float(up == 4)

        def revive():
            return best(full, up, rested, lives - 1, actions - 1) if lives else 0

        def climb(draw):
            def result(hand, left):
                faces = [CARDS[card] for card in hand]
                if faces.count("*") + ("L" in faces and "R" in faces) >= 1 + max(0, 2 - draw):
                    return best(left, up + 1, rested, lives, actions - 1)
                return after_taking(left, 1, lambda _, rest: best(rest, up, rested, lives, actions - 1), revive)

            return after_taking(deck, draw, result, revive)

        def recovered(_, left):
            backs = combinations(full - left, min(4, len(full - left)))
            return mean(best(left | set(back), up, True, lives, actions - 1) for back in backs)

        chances = [climb(draw) for draw in range(2 if players == 1 else 0, len(CARDS) + 1)]
        return max(chances + ([after_taking(deck, 1, recovered, revive)] if len(deck) <= 3 and not rested else []))

    return best(full, 0, False, revivals, 6)


@pytest.mark.parametrize(("players", "mode"), [(1, "normal"), (2, "normal"), (2, "easy")])
def test_several_actions_the_group_trade_and_the_cap(tmp_path, players, mode):
    (tmp_path / "wall.toml").write_text(TWO_ACTIONS)
    expected = searched(players, revivals=mode == "easy")
    assert 0.05 < expected < 0.99
    assert optimum(tmp_path / "wall.toml", players=players, mode=mode) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("effects", "options"),
    [
        ('failure = ["if deck >= 6: discard 3", "else: recover 2; spend foothold 1"]', {"mode": "hardcore"}),
        ('failure = ["count slips", "if slips >= 3: doom ledge", "if successes == 0: discard 2"]', {}),
        ('everyone = true\nfailure = ["everyone: discard 4", "count foothold"]', {"players": 2}),
        ('failure = ["discard 9", "recover 1"]\n[curses.ledge]\nsetup = ["discard 6"]', {"mode": "easy"}),
    ],
)
def test_without_a_decision_the_engine_gets_the_optimum(tmp_path, effects, options):
    path = ledge_with(tmp_path, f"[{CLIMB}]\n{effects}")
    (cell,) = api.solve(path, agent="steady", games=40_000, **options).to_dict()["cells"]
    assert 0.02 < cell["optimum"] < 0.98
    assert abs(cell["gap"]) < 0.01  # four standard errors


def test_the_command_gives_each_agent_s_distance():
    result = sim7c("solve", GAMBLE, "--games", 2000, "--agent", "steady,random", "--json").json
    steady, chance = result["cells"]
    assert steady["win_rate"] == api.run(GAMBLE, games=2000).to_dict()["cells"][0]["win_rate"]
    assert steady["gap"] == pytest.approx(0.520089 - steady["win_rate"], abs=1e-6)
    assert chance["gap_low"] > steady["gap_high"] > 0
    assert max(opening["win_rate"] for opening in result["optima"][0]["openings"]) == pytest.approx(result["optimum"])
    assert "wins 0.520089" in sim7c("solve", GAMBLE, "--games", 100, "--agent", "steady").out


def test_the_result_has_tables_and_a_plot():
    result = api.solve(LEDGE, players="1-2", games=100, agent="steady")
    assert result.summary["optimum"].tolist() == result.optima["optimum"].tolist()
    assert result.openings["players"].tolist() == [1, 2]
    assert len(result.plot().axes) == 2


def test_solving_alone_needs_no_engine_and_writes_the_optima(tmp_path, monkeypatch):
    monkeypatch.setattr("sim7c.studies.common.session.load_engine", lambda: pytest.fail("the engine was loaded"))
    assert sim7c("solve", LEDGE, "--games", 0, "--out", tmp_path / "best.csv").code == 0
    assert "ledge,1,normal,0.36689" in (tmp_path / "best.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["voracious-goddess"], 'cannot weigh a terrain with "arrows"'),
        ([GAMBLE, "--set", "rules.skill_hand=2"], "rules.skill_hand: the solver cannot weigh which cards to keep"),
        ([GAMBLE, "--set", f"{CLIMB}.failure=restore 1"], 'failure: the solver cannot weigh the effect "restore"'),
        ([GAMBLE, "--mode", "traitor", "--players", 2], "a traitor"),
        ([CASES / "endurance.toml", "--set", f"{CLIMB}.need=3"], "too large to solve: 45 cards"),
        ([GAMBLE, "--set", f"{CLIMB}.success.2=if foothold >= 5000: lift ledge"], "limit of 1,000 stages"),
        ([GAMBLE, "--set", f"{CLIMB}.success.2=if foothold >= 500: lift ledge"], "stages are too many"),
    ],
)
def test_what_it_cannot_solve_is_refused(arguments, cause):
    assert cause in sim7c("solve", *arguments).refusal


def test_generated_gambles_are_seeded_varied_and_worth_playing():
    first, second, again = gamble(1), gamble(2), gamble(1)
    assert (first.text, first.optimum) == (again.text, again.optimum)
    assert first.scenario.digest != second.scenario.digest
    for one in (first, second):
        assert api.run(one.scenario, games=4000).to_dict()["cells"][0]["low"] < one.optimum < 0.9


def test_the_page_s_example(tmp_path):
    assert follow("docs/methods.md", tmp_path)["solve gamble.toml"]["optimum"] == pytest.approx(0.520089, abs=6e-7)

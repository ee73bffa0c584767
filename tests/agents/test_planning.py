"""Planning from the content: curses with no route, branches, prizes, and what a first-timer may know."""

import pytest

import sim7c
from sim7c.engine.games import Cell
from sim7c.kernel.log import LogEvent
from tests.support.command import CASES
from tests.support.curses import BELL_BY_ONE_SIDE, break_even, generated_curse
from tests.support.forks import TOLLS, fork
from tests.support.playing import played_cell, stalled_games, won_games

BELL = CASES / "bell"


def taken(scenario, agent="expert", games=50, strain=0):
    """How often in a game each action is taken, and the share of games won."""
    cell = played_cell(scenario, agent)
    rows, statistics = cell.play(0, 0, games, strain)
    times = statistics["actions"]["taken"]
    counts = {action.id: int(count) / games for action, count in zip(cell.names.actions, times, strict=True)}
    return counts, won_games(rows).mean()


def test_the_shorter_branch_is_taken_unless_its_whole_cost_is_higher(tmp_path):
    assert taken(fork(tmp_path))[0]["east.move"] == 1
    assert taken(fork(tmp_path, "cards.east.actions.swim = { cost = 5, mandatory = true }"))[0]["hill.move"] == 1


def test_a_comparison_says_when_the_agent_takes_another_way(tmp_path):
    changes = ["cards.east.actions.move.cost=2", "cards.east.actions.move.cost=9"]
    scenario = fork(tmp_path, "cards.start.on_reveal = ['discard 26']")  # without this toll, no way could be lost
    small, large = sim7c.compare(scenario, change=changes, each=True, games=20).to_dict()["differences"]
    assert (small["replanned"], large["replanned"]) == (False, True)
    assert "another way" in large["verdict"] and "another way" not in small["verdict"]


def test_a_prize_draws_the_party_to_the_longer_branch_only_if_it_pays(tmp_path):
    rich, poor = (f"cards.hill.actions.rest = {{ once = true, success = ['recover {cards}'] }}" for cards in (12, 1))
    counts, _ = taken(fork(tmp_path, *TOLLS, rich))
    assert (counts["hill.rest"], counts["east.move"]) == (1, 0)
    assert taken(fork(tmp_path, *TOLLS, poor))[0]["hill.rest"] == 0


def test_with_no_route_it_works_back_through_what_supplies_each_requirement(tmp_path):
    key = "cards.hill.actions.search = { once = true, requires = ['clues >= 2'], success = ['take 020'] }"
    clue = "cards.north.actions.observe = { cost = 1, success = ['count clues'] }"
    counts, won = taken(fork(tmp_path, key, clue, requires='"holding 020"'))
    assert won == 1
    assert (counts["north.observe"], counts["hill.search"], counts["gate.open"], counts["east.move"]) == (2, 1, 1, 0)


def test_a_curse_with_no_route_can_be_checked_reported_and_explained(tmp_path):
    path = tmp_path / "free.toml"
    path.write_text(f"format = 1\ninclude = ['{BELL / 'bell.toml'}']\ncurses.bell.route = []\n", encoding="utf-8")
    assert sim7c.check(path).ok
    goals = [
        row["path"].removeprefix("cards.").replace(".actions", "")
        for row in sim7c.explain(path, games=200).to_dict()["stages"]
    ]
    assert sorted(goals) == ["belfry.ring", "eyrie.steal", "wreck.dive"] and goals[-1] == "belfry.ring"
    sim7c.write_report(path, players=1, mode="normal", games=100, out=tmp_path / "report.html")
    assert "Belfry" in (tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.slow
def test_generated_curses_lose_little_without_their_route():
    cells = [
        [played_cell(generated_curse(n, route=route), "expert") for route in (True, False)] for n in range(0, 12, 2)
    ]
    losses = [break_even(routed, 250) - break_even(free, 250) for routed, free in cells]
    assert sum(losses) / len(losses) <= 4
    assert not any(stalled_games(free.play(0, 0, 100).rows).any() for _, free in cells)


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_free_prize_that_wins_the_last_goal_is_fetched(agent):
    counts, _ = taken(sim7c.load(BELL / "detour.toml"), agent, 200)
    assert counts["scree.search"] > 0.95


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_goal_is_not_left_and_come_back_to(agent):
    for game in range(10):
        turns = sim7c.replay(BELL / "bell.toml", game, agent=agent, overrides=BELL_BY_ONE_SIDE).summary
        for site, goal in {"705": "wreck.dive", "711": "eyrie.steal", "712": "belfry.ring"}.items():
            arrival, attempt = (turns.site == site).idxmax(), (turns.action == goal).idxmax()
            assert set(turns.site[arrival : attempt + 1]) == {site}


def test_a_first_timer_plays_the_same_until_it_sees_what_differs(tmp_path):
    """What lies on the hill changes a veteran's first step, and nothing that a first-timer does on the way there."""
    plain = fork(tmp_path, *TOLLS, "cards.hill.actions.rest = { cost = 9, mandatory = true }")
    rich = fork(tmp_path, *TOLLS, "cards.hill.actions.rest = { once = true, success = ['recover 12'] }")

    def first_fogs(scenario, agent):
        cell = played_cell(scenario, agent)
        return [
            next(one for one in cell.events(0, game) if one["event"] == "fog" and not one["laid"]) for game in range(30)
        ]

    assert first_fogs(plain, "first-time") == first_fogs(rich, "first-time")
    assert first_fogs(plain, "veteran") != first_fogs(rich, "veteran")


def test_a_party_that_forgets_at_a_save_explores_more():
    def fogs(agent, forgetting):
        changes = [f"rules.forgetting={forgetting}", "agents.*.save_margin=-10", "rules.save_interval=30"]
        cell = Cell(sim7c.load("dark-chest", overrides=changes), 1, "immortal", agent)
        return sum(int((cell.log(0, game)[:, 0] == LogEvent.FOG).sum()) for game in range(20))

    assert fogs("first-time", "true") > 1.05 * fogs("first-time", "false")
    assert fogs("veteran", "true") == fogs("veteran", "false")

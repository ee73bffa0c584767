"""The way is chosen by play, from the content alone, and every command that plays single games takes it too."""

import subprocess
import sys

import pandas as pd
import pytest

import sim7c
from sim7c.engine.games import Cell
from sim7c.runner import CellSpec, Variant
from sim7c.runner.base_variants import load_engine
from sim7c.runner.remaining_ways import remaining_ways
from sim7c.runner.way_choice import choice_for, private_runner
from sim7c.runner.way_rivals import better_rival
from sim7c.runner.way_search import WayRace
from sim7c.tables.ways import Way
from tests.support.command import CASES
from tests.support.forks import RICH_HILL, TOLLS, fork, sites_entered
from tests.support.playing import counting_games, played_cell

HUB = CASES / "ways" / "hub.toml"
NORTHERN = ["012", "013", "014"]


@pytest.fixture
def answers(tmp_path, monkeypatch):
    """An empty folder for stored choices, in a process that remembers none."""
    load_engine()  # The compiled engine is kept under the same variable, so it is loaded first.
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    choice_for.cache_clear()
    return tmp_path / "sim7c-answers"


def chosen(scenario, agent="steady"):
    """The way that is chosen when only the disk is left to remember it, and the games that this took."""
    choice_for.cache_clear()
    with counting_games() as played:
        return choice_for(CellSpec(scenario, 1, "normal", agent)).way, sum(played)


def test_the_hub_is_won_as_often_as_in_its_best_order():
    """The best of the 24 orders wins about 95% of its games, and the worst 65%."""
    assert sim7c.run(HUB, games=1500).summary["win_rate"][0] >= 0.93


def test_the_ninth_goal_is_not_skipped():
    assert sim7c.run(HUB.with_stem("nine-goals"), games=100).summary["win_rate"][0] == 1


def test_the_choice_depends_on_no_option_of_the_call(tmp_path, answers):
    def choices(**options):
        """Every file that a run stores about the ways, starting from nothing."""
        choice_for.cache_clear()
        for file in answers.rglob("*.json"):
            file.unlink()
        sim7c.run(scenario, **{"games": 10} | options)
        return {file.name: file.read_text() for file in answers.rglob("*.json")}

    scenario = fork(tmp_path, *RICH_HILL)
    (plain,) = choices().items()
    assert plain in choices(seed=7, games=33, threads=1).items()
    assert plain in choices(overrides="rules.strain=45").items()
    assert plain in choices(position={"pile": 5}).items()
    assert plain in choices(agent="expert,steady,novice").items()


def test_a_second_process_reads_the_choice_without_playing(tmp_path):
    way, _ = chosen(fork(tmp_path, *RICH_HILL))
    program = """if True:
        import sys, sim7c
        from sim7c.runner import CellSpec, way_choice
        del way_choice.private_runner
        print(way_choice.choice_for(CellSpec(sim7c.load(sys.argv[1]), 1, "normal", "steady")).way.entries)
    """
    command = [sys.executable, "-c", program, tmp_path / "over.toml"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip() == str(way.entries)


@pytest.mark.parametrize("damage", [b"", b'{"ways": [', b"\xff\xfe\x00", b"[]", b"{}"])
def test_a_damaged_cache_only_costs_time(tmp_path, answers, damage):
    scenario = fork(tmp_path, *RICH_HILL)
    way, games = chosen(scenario)
    assert games > 0 and chosen(scenario) == (way, 0)
    (file,) = answers.rglob("*.json")
    file.write_bytes(damage)
    assert chosen(scenario) == (way, games)
    assert chosen(scenario) == (way, 0)


def test_an_unwritable_cache_only_costs_time(tmp_path, answers):
    answers.write_text("A file stands where the folder should be.")
    scenario = fork(tmp_path, *RICH_HILL)
    way, games = chosen(scenario)
    assert way.terrains[-3:] == NORTHERN and games > 0
    assert chosen(scenario) == (way, games)


def test_a_curse_with_one_way_plays_no_games_to_choose_it(tmp_path, answers):
    corridor = fork(tmp_path, 'curses.gate.avoid = ["012", "013"]')
    prescribed = fork(tmp_path, *RICH_HILL, 'curses.gate.route = ["010", "011", "014", "gate.open"]')
    for scenario in (sim7c.load(CASES / "ledge.toml"), corridor, prescribed):
        assert chosen(scenario)[1] == chosen(scenario, "expert")[1] == 0


@pytest.mark.parametrize(
    ("waypoints", "entered"),
    [
        (["013"], NORTHERN),
        (["011", "012", "013", "014"], ["011", "010", *NORTHERN]),
        (["012", "013", "012", "011", "014"], ["012", "013", "012", "010", "011", "014"]),
    ],
)
def test_waypoints_are_passed_in_order(tmp_path, waypoints, entered):
    scenario = fork(tmp_path, f"curses.gate.route = {[*waypoints, 'gate.open']}")
    assert all(sites_entered(scenario, game) == entered for game in range(3))


@pytest.mark.parametrize("agent", ["novice", "steady", "expert"])
def test_an_avoided_terrain_is_never_entered(tmp_path, agent):
    for avoided, changes in (("011", ()), ("013", RICH_HILL)):
        cell = played_cell(fork(tmp_path, *changes, f'curses.gate.avoid = ["{avoided}"]'), agent)
        visits = cell.play(0, 0, 100).statistics["visits"]
        visited = {site.number for site, count in zip(cell.names.sites, visits, strict=True) if count}
        assert "014" in visited and avoided not in visited


def test_a_cost_edit_keeps_the_plan_and_equals_a_cell_built_from_nothing():
    baseline = Variant(CellSpec(sim7c.load(HUB), 1, "normal", "steady"))
    edited = baseline.edited("cards.scree.actions.move.cost+=2", "cards.belfry.actions.ring.need-=1")
    from_nothing = Cell(
        sim7c.Scenario.from_dict(edited.scenario.to_dict(), "copy"), 1, "normal", "steady", baseline.played_way
    )
    replanned = from_nothing.on(baseline.played_way)
    from_nothing.plan = baseline.built().plan
    assert edited.built().plan is baseline.built().plan
    assert edited.built().plays_like(from_nothing)
    assert not edited.built().plays_like(replanned) and not edited.built().plays_like(baseline.built())


def test_replays_and_games_take_the_way_of_the_run(tmp_path):
    file = tmp_path / "games.parquet"
    sim7c.run(HUB, games=3, seed=5, out=file)
    for number, row in enumerate(pd.read_parquet(file).itertuples()):
        replays = [sim7c.replay(file, number), sim7c.replay(HUB, number, seed=5)]
        assert [(replay.outcome, replay.actions) for replay in replays] == [(row.outcome, row.actions)] * 2
    game = sim7c.Game(HUB, seed=5, game=2)
    while game.decision != "action" or game.actions < 60:
        game.apply(game.suggestion)
    assert game.position() == replays[0].position(60)
    assert not played_cell(sim7c.load(HUB)).plays_like(Cell(sim7c.load(HUB), 1, "normal", "steady"))


def test_a_game_from_a_position_does_the_remaining_goals_in_the_order_of_the_way():
    goals = played_cell(sim7c.load(HUB)).way.goals
    turns = sim7c.replay(HUB, 0, mode="immortal").summary
    position = sim7c.replay(HUB, 0, mode="immortal").position(int(turns.number[turns.action == goals[4]].min()) - 1)
    later = sim7c.replay(HUB, 0, position=position).summary
    way = played_cell(sim7c.load(HUB), mode="immortal").way
    assert list(dict.fromkeys(later.action[later.action.isin(way.goals)])) == [
        goal for goal in way.goals if goal not in position["done"]
    ]


@pytest.mark.parametrize(
    ("done", "remaining"),
    [
        (0, "012 north.pray 013 hill.dig 011 east.pray 014 gate.open"),
        (1, "013 hill.dig 011 east.pray 014 gate.open"),
        (["hill"], "013 hill.dig 011 east.pray 014 gate.open"),
        (["north.pray", "east.pray"], "012 north.pray 013 hill.dig 011 east.pray 014 gate.open"),
    ],
)
def test_a_party_in_a_position_does_not_go_back_for_an_errand(tmp_path, done, remaining):
    actions = [f"cards.{goal.replace('.', '.actions.')} = {{}}" for goal in ("north.pray", "hill.dig", "east.pray")]
    scenario = fork(tmp_path, *actions, 'curses.gate.route = ["hill.dig", "gate.open"]').starting_from({"done": done})
    with_errands = Way((("012", "north.pray", "013", "hill.dig", "011", "east.pray", "014", "gate.open"),))
    ways = remaining_ways([with_errands, Way.prescribed(scenario)], scenario)
    assert ways == (Way((tuple(remaining.split()),)), Way.prescribed(scenario))


def test_a_way_that_is_better_only_under_an_earlier_deadline_is_not_adopted(tmp_path):
    """The northern branch has the rest that the party needs, and takes one tick more than the eastern one."""
    clock = "cards.key.effects = ['after each pathfind: count tide', 'after each action: if tide >= 10: doom gate']"
    tolls = [change.replace("cost = 8", "cost = 14") for change in RICH_HILL]
    cell = CellSpec(fork(tmp_path, *tolls, clock, "curses.gate.setup = ['take 020']"), 1, "normal", "steady")
    north, east = (
        Variant(cell, way=Way((("gate.open",),), (avoided,)), strained_counter="tide") for avoided in ("011", "012")
    )
    with private_runner() as runner:
        slow, quick = runner.play([north.strained(7), east.strained(7)], 200)
        assert slow.wins == 0 < quick.wins
        assert better_rival(runner, north.strained(7), [east.strained(7)]) is None
        assert better_rival(runner, east.strained(7), [north.strained(7)]).way == north.way


def test_a_first_timer_does_not_take_the_errands_of_a_veteran(tmp_path):
    """A chest on the hill, which a key from the north opens, holds the food that the party needs."""
    tolls = [change.replace("cost = 8", "cost = 14") for change in TOLLS]
    chest = "cards.hill.actions.open = { once = true, requires = ['holding 020'], success = ['recover 20'] }"
    scenario = fork(tmp_path, *tolls, chest, "cards.north.actions.dig = { once = true, success = ['take 020'] }")
    veteran, first_timer = (Variant(CellSpec(scenario, 1, "normal", agent)) for agent in ("steady", "first-time"))
    assert veteran.played_way.goals == ["hill.open", "gate.open"]
    assert first_timer.played_way.goals == ["gate.open"]


def test_the_search_combines_the_better_branch_of_each_of_many_forks(tmp_path):
    """The long branch of a fork takes 2 more cards. Its rest gives back 6 at every other fork, and 1 at the others."""
    lines = ['format = 1\ninclude = []\nrules.saving = false\ndeck.common = { "*" = 70, curse = 4 }']
    lines += [
        "areas.land.explore.cost = 1",
        f"curses.chain = {{ start = '100', route = {[f't{n}00.dig' for n in range(2, 10)]} }}",
    ]

    def terrain(number, arrows, *actions):
        keys = f"kind = 'terrain', number = {number}, area = 'land', arrows = {{ {arrows} }}"
        lines.append(f"cards.t{number} = {{ {keys}, actions = {{ {', '.join(['move.cost = 1', *actions])} }} }}")

    for junction in range(100, 1000, 100):
        back = [f"west = {junction - 99}, south = {junction - 97}"] * (junction > 100)
        onward = [f"east = {junction + 1}, north = {junction + 2}"] * (junction < 900)
        dig = f"dig = {{ cost = 6, once = true, success = ['{'count holes' if onward else 'lift chain'}'] }}"
        terrain(junction, ", ".join(back + onward), *[dig] * (junction > 100))
        if onward:
            terrain(junction + 1, f"west = {junction}, east = {junction + 100}")
            terrain(junction + 2, f"south = {junction}, east = {junction + 3}")
            rest = f"rest = {{ once = true, success = ['recover {1 if junction % 200 else 6}'] }}"
            terrain(junction + 3, f"west = {junction + 2}, north = {junction + 100}", rest)
    (tmp_path / "chain.toml").write_text("\n".join(lines), encoding="utf-8")
    way, _ = chosen(sim7c.load(tmp_path / "chain.toml"))
    assert [number for number in way.terrains if number.endswith("3")] == ["203", "403", "603", "803"]


@pytest.mark.parametrize(
    ("agent", "players", "ordered", "searchers"),
    [
        ("expert", 1, False, [("steady", 1), ("expert", 1)]),
        ("expert", 2, False, [("steady", 1), ("expert", 1)]),
        ("novice", 1, False, [("steady", 1)]),
        ("steady", 2, False, [("steady", 1)]),
        ("expert", 1, True, [("steady", 1)]),
    ],
)
def test_only_a_more_skilled_agent_searches_again_and_only_among_free_goals(
    tmp_path, answers, monkeypatch, agent, players, ordered, searchers
):
    def race(runner, variant, finder):
        searched.append((variant.cell.agent, variant.cell.players))
        return WayRace(runner, variant, finder)

    searched, goals = [], ["north.dig", "east.dig"]
    digs = [f"cards.{goal.replace('.', '.actions.')} = {{ once = true, success = ['count holes'] }}" for goal in goals]
    route = [f"curses.gate.route = {[*goals, 'gate.open']}"] * ordered
    scenario = fork(tmp_path, *RICH_HILL, *digs, *route, requires="'holes >= 2'")
    monkeypatch.setattr("sim7c.runner.way_choice.WayRace", race)
    choice_for(CellSpec(scenario, players, "normal", agent))
    assert searched == searchers

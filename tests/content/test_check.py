"""`sim7c check` and `sim7c list`. Each planted fault has a sound twin, which must pass."""

import json

import pytest

from sim7c import check, run
from sim7c.content.loading import load
from sim7c.content.readers.sources import shipped_curses
from tests.kernel.rules.table import Table
from tests.support.command import CASES, LEDGE, ledge_with, sim7c

PEAK = """
[curses.peak]
start = "010"
route = ["peak.pray"]
[cards.peak]
kind = "terrain"
number = "012"
actions.pray = { success = ["lift peak"] }
"""
WALK = "[cards.shore]\narrows = { north = '012' }\nactions.move = { cost = 1 }\n"
BACK = "arrows = { south = '010' }\n"
GULF = """arrows = { south = '011' }
[cards.shore]
arrows = { north = '011' }
actions.move = { cost = 1 }
[cards.gulf]
kind = 'obstacle'
number = '011'
arrows = { south = '010', north = '012' }
"""
OPENING = "curses.ledge.setup = ['take 020']\n"
MEAT = "[cards.meat]\nkind = 'item'\nnumber = '001'\ndurability = 1\nactions.eat = { success = ['recover 5'] }\n"


@pytest.fixture
def found(tmp_path):
    return lambda more: [(finding.kind, finding.path) for finding in check(ledge_with(tmp_path, more)).findings]


def stalled(folder):
    return run(folder / "island.toml", games=20).summary["stalled"][0] / 20


def search(*effects, more=""):
    return f"[cards.shore.actions.search]\ncost = 1\nsuccess = {json.dumps(effects)}\n{more}\n"


def event(name, number, *effects, more=""):
    return f"[cards.{name}]\nkind = 'temporary'\nnumber = '{number}'\non_reveal = {json.dumps(effects)}\n{more}\n"


def ground(*effects):
    return (
        f"{MEAT}[cards.shore]\nevents = ['050']\nactions.observe = {{}}\n[cards.ground]\nkind = 'permanent'\n"
        f"number = '050'\nhunting_ground = true\nactions.hunt = {{ cost = 2, success = {json.dumps(effects)} }}\n"
    )


def dunes(*effects, idle=0, explore=1, card="", dune="", rules="saving = true"):
    """Two terrains behind fog, whose one Exploration card has these effects. The cheapest action costs `idle`."""
    return f"""
[rules]
{rules}
[areas.sands]
explore = {{ cost = {explore} }}
[cards.shore]
area = 'sands'
arrows = {{ north = '012', east = '013' }}
actions.move = {{ cost = {idle} }}
[cards.mesa]
kind = 'terrain'
number = '013'
arrows = {{ west = '010' }}
actions.move = {{ cost = {idle} }}
[cards.dune]
kind = 'terrain'
number = '012'
arrows = {{ south = '010' }}
actions.move = {{ cost = {idle} }}
{dune}
[cards.find]
kind = 'temporary'
area = 'sands'
on_reveal = {json.dumps(effects)}
{card}
"""


THORNS = "[cards.thorns]\nkind = 'temporary'\narea = 'sands'\ncopies = 3\non_reveal = ['discard 1']\n"
FOURTH = "[cards.shore.actions.swim]\ncost = 1\nsuccess = ['go 014']\n[cards.reef]\nkind = 'terrain'\nnumber = '014'\n"
OFTEN = "saving = true\nsave_interval = 6"


@pytest.mark.parametrize("scenario", [*sorted(CASES.glob("*.toml")), *shipped_curses()], ids=str)
def test_shipped_content_has_no_fault(scenario):
    assert check(scenario).findings == ()


@pytest.mark.parametrize(
    ("more", "path"),
    [
        (search("take 077"), "cards.shore.actions.search.success"),
        (search("if holding 077: discard 1"), "cards.shore.actions.search.success"),
        (search("replace this with gold"), "cards.shore.actions.search.success"),
        (search("go 020") + event("fog", 20), "cards.shore.actions.search.success"),
        (search(more="requires = ['holding 077']"), "cards.shore.actions.search.requires"),
        ("[cards.shore]\narrows = { east = '011' }", "cards.shore.arrows.east"),
        ("[cards.shore]\nevents = ['077']", "cards.shore.events"),
        ("[cards.shore]\neffects = ['prevent 102']", "cards.shore.effects.1"),
    ],
)
def test_a_dangling_number_is_found(found, more, path):
    assert found(more) == [("dangling number", path)]


@pytest.mark.parametrize(
    "more",
    [
        PEAK,
        PEAK + BACK + WALK.replace("actions.move", "actions.observe"),
        PEAK + search("take 012"),
        PEAK + GULF,
        PEAK + search("go 012", more="requires = ['keys >= 1']"),
        PEAK + search("count keys", "if keys >= 2: go 012", more="once = true"),
        PEAK + search("if near fire: go 012"),
        PEAK + search("if holding 020: go 012") + event("key", 20),
    ],
)
def test_an_unreachable_goal_is_found(found, more):
    stuck = [("dead end", "cards.shore")] * ("actions.observe" in more)
    stuck += [("unraised counter", "cards.shore.actions.search.requires")] * ("keys >= 1" in more)
    assert found(more) == [("unreachable goal", "curses.peak.route"), *stuck]


@pytest.mark.parametrize(
    "more",
    [
        PEAK + BACK + WALK,
        PEAK + GULF + "actions.swim = { cost = 1 }",
        PEAK + search("count keys", "if keys >= 2: go 012"),
        PEAK + search("if near fire: go 012", "light fire"),
        PEAK + search("if holding 020: go 012", "take 020") + event("key", 20),
        PEAK + search("take 020 banner eye") + event("blur", 20, "take 030") + event("view", 23, "go 012")
        + "[cards.lens]\nkind = 'quest'\nnumber = '030'\nbanners = { eye = 3 }",
    ],
)  # fmt: skip
def test_a_goal_within_reach_passes(found, more):
    assert found(more) == []


def test_terrains_need_an_arrow_each_way(found):
    assert found(PEAK + WALK) == [
        ("unreachable goal", "curses.peak.route"),
        ("one-way arrow", "cards.shore.arrows.north"),
    ]


def test_a_curse_that_nothing_lifts_is_found(found):
    assert found("[cards.shore.actions.climb]\nsuccess = []") == [("unreachable goal", "curses.ledge")]


@pytest.mark.parametrize(
    "more",
    [
        event("echo", 20, "discard this", "take 020"),
        event("ping", 20, "discard this", "take 021") + event("pong", 21, "return this", "take 020"),
        event("echo", 20, "count n", "discard this", "if n >= 1: take 020"),
        event("ping", 20, more="actions.think = { mandatory = true, success = ['take 021'] }")
        + event("pong", 21, more="actions.think = { mandatory = true, success = ['take 020'] }"),
    ],
)
def test_an_endless_chain_is_found_and_does_stall_games(tmp_path, found, more):
    assert [kind for kind, _ in found(OPENING + more)] == ["endless chain"]
    assert stalled(tmp_path) == 1


@pytest.mark.parametrize(
    "more", [event("echo", 20, "take 020"), event("ping", 20, "take 021") + event("pong", 21, "take 020")]
)
def test_a_ring_that_runs_out_of_cards_is_a_warning(tmp_path, found, more):
    assert [kind for kind, _ in found(OPENING + more)] == ["circular chain"]
    assert stalled(tmp_path) == 0


@pytest.mark.parametrize(
    "more",
    [
        event("ping", 20, "take 021") + event("pong", 21, "discard 1"),
        event("echo", 20, "count n", "discard this", "if n < 3: take 020"),
        event("echo", 20, "banish this", "take 020"),
        event("echo", 20, "discard this", "take 020") + event("silence", 20),
        event("echo", 20, more="actions.think = { success = ['discard this', 'take 020'] }"),
    ],
)
def test_a_chain_that_ends_passes(tmp_path, found, more):
    assert found(OPENING + more) == []
    assert stalled(tmp_path) == 0


@pytest.mark.parametrize(
    ("more", "path"),
    [
        ("[cards.shore.actions.rest]\ncost = 1\nsuccess = ['recover 2']", "cards.shore.actions.rest"),
        (ground("take 001"), "cards.ground.actions.hunt"),
        (ground("take 001", "discard this"), "cards.ground.actions.hunt"),
        (ground("take 001", "banish this") + "[rules]\nbanish_grounds = false", "cards.ground.actions.hunt"),
        (dunes("recover 2"), "areas.sands.explore"),
        (dunes("take 001") + MEAT, "areas.sands.explore"),
        (dunes(card="actions.rest = { cost = 1, success = ['recover 3'] }"), "areas.sands.explore"),
        (dunes("recover 6") + THORNS + "banish = true", "areas.sands.explore"),
        (dunes("recover 4", idle=1, rules=OFTEN), "areas.sands.explore"),  # two fogs gain 6, and four moves cost 4
        (dunes("recover 2", idle=1, rules="table_size = 3") + FOURTH, "areas.sands.explore"),
        (dunes(dune="on_reveal = ['recover 2']"), "cards.dune.on_reveal"),
    ],
)
def test_a_loop_that_gains_cards_is_a_warning(tmp_path, more, path):
    result = check(ledge_with(tmp_path, more), overrides=["rules.saving=true"])
    assert [(finding.kind, finding.path) for finding in result.findings] == [("endless gain", path)]
    assert result.ok


@pytest.mark.parametrize(
    "more",
    [
        "[cards.shore.actions.rest]\ncost = 2\nsuccess = ['recover 2']",
        "[cards.shore.actions.rest]\nonce = true\nsuccess = ['recover 9']",
        "[cards.shore.actions.rest]\nrequires = ['naps < 3']\nsuccess = ['count naps', 'recover 9']",
        ground("take 001", "banish this") + "[rules]\nsaving = true",
        ground("take 001", "discard this"),
        dunes("recover 2", explore=2),
        dunes("recover 2", rules="saving = false"),
        dunes("recover 9", card="banish = true"),
        dunes("recover 6") + THORNS,
        dunes("recover 3", idle=1, rules=OFTEN),
        dunes("recover 2", idle=1, rules="table_size = 3"),
        dunes(dune="on_reveal = ['recover 1']"),
    ],
)
def test_a_gain_that_runs_out_passes(found, more):
    assert found(more) == []


@pytest.mark.parametrize(("effect", "each_evening"), [("recover 4", 2), ("recover 3", 0)])
def test_the_warning_about_exploring_is_true_in_play(tmp_path, effect, each_evening):
    deck = "[deck.common]\n'*' = 50\n[curses.ledge]\nsetup = ['discard 30']"
    path = ledge_with(tmp_path, dunes(effect, idle=1, rules=OFTEN) + deck)
    game = Table(scenario=load(path))
    before = game.count("deck")
    for _ in range(5):
        game.explore("012", action="sands.explore").explore("013", action="sands.explore")
        game.walk("012", "010", "013", "010").choose("save")
    assert game.count("deck") - before == 5 * each_evening
    assert bool(check(path).findings) == bool(each_evening)


def test_the_command_exits_2_with_the_place_of_an_error(tmp_path):
    finished = sim7c("check", ledge_with(tmp_path, search("take 077")), "--json")
    assert finished.code == 2
    assert 'island.toml: line 5: cards.shore.actions.search.success: no card has the number "077"' in finished.err
    assert json.loads(finished.out)["ok"] is False
    assert "no faults" in sim7c("check", LEDGE).out


def test_list_shows_what_is_shipped_and_marks_the_stand_ins():
    listed = sim7c("list", "--json").json
    assert sorted(curse["id"] for curse in listed["curses"]) == shipped_curses()
    assert {mode["id"] for mode in listed["modes"] if mode["stand_in"]} == {"hardcore", "immortal", "traitor"}
    assert "rules.halves" in sim7c("list", LEDGE, "--show", "assumptions").out
    assert 'did you mean "cards"' in sim7c("list", "--show", "card").refusal


def test_names_are_not_read_as_markup_or_control_codes(tmp_path):
    path = ledge_with(tmp_path, '[cards.shore]\nname = "[bold]x[/red] :smile: \\u001b[2J"')
    assert "[bold]x[/red] :smile: \\x1b[2J" in sim7c("list", path, "--show", "cards").out


def test_a_terrain_that_nobody_can_leave(found, tmp_path):
    aside = f"{WALK}[cards.cove]\nkind = 'terrain'\nnumber = '012'\n{BACK}"
    assert found(aside + "actions.move = { cost = 1 }") == []
    assert found(aside) == [("dead end", "cards.cove")]
    assert "no action left" in sim7c("run", tmp_path / "island.toml", "--agent=random", "--games=50").err


def test_a_run_without_a_win_points_to_check(tmp_path):
    assert "no game was won" in sim7c("run", LEDGE, "--set", "cards.shore.actions.climb.need=20", "--games=9").err
    assert "no game was won" not in sim7c("run", LEDGE, "--games=50").err


def test_an_owner_is_not_warned_of_a_reported_cure_unless_it_was_changed(tmp_path):
    path = tmp_path / "box.toml"
    path.write_text("""
        format = 1
        include = ["core"]
        curses.top = { start = "010" }
        [cards.wall]
        kind = "terrain"
        number = "010"
        actions.climb = { need = 1, success = ["lift top"], failure = ["take 107"] }
    """)
    assert sim7c("check", path, "--json").json["findings"] == []
    (found,) = sim7c("check", path, "--set", "cards.terrified.actions.play-music.need=5", "--json").json["findings"]
    assert found["kind"] == "impossible need"

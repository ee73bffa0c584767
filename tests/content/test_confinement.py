"""With `within`, a scenario reads nothing outside its folders but what is shipped."""

import json
from pathlib import Path

import pytest

import sim7c
from tests.support.command import LEDGE
from tests.support.workbooks import save_workbook

OUTSIDE = "it lies outside the folder that may be read"
ROWS = [["card", "action", "cost"], ["shore", "climb", 7]]


@pytest.fixture
def home(tmp_path, monkeypatch):
    """The folder that may be read. The name of the one beside it begins in the same way."""
    home, other = tmp_path / "home", tmp_path / "home-other"
    home.mkdir()
    other.mkdir()
    (home / "ledge.toml").write_bytes(LEDGE.read_bytes())
    (other / "cost.toml").write_text("format = 1\ninclude = []\ncards.shore.actions.climb.cost = 7", encoding="utf-8")
    (other / "cost.csv").write_text("card,action,cost\nshore,climb,7\n", encoding="utf-8")
    (other / "agent.toml").write_text("caution = 2", encoding="utf-8")
    (other / "position.toml").write_text("format = 1", encoding="utf-8")
    monkeypatch.chdir(home)
    return home


def including(*names, file="main.toml"):
    Path(file).write_text(f"format = 1\ninclude = {json.dumps(names)}", encoding="utf-8")
    return file


def link(name, target):
    try:
        Path(name).symlink_to(target, target_is_directory=target.is_dir())
    except OSError:
        pytest.skip("this user may not make symbolic links")
    return name


def cost(scenario):
    return scenario.content.cards["shore"].actions["climb"].cost


WAYS_OUT = {
    "dots": lambda file: f"../home-other/{file.name}",
    "backslashes": lambda file: f"..\\home-other\\{file.name}",
    "absolute": str,
    "linked file": lambda file: link(file.name, file),
    "linked folder": lambda file: f"{link('door', file.parent)}/{file.name}",
    "second include": lambda file: including(str(file), file="between.toml"),
}


@pytest.mark.parametrize(
    ("way", "ending"),
    [
        *((way, "toml") for way in WAYS_OUT),
        *((way, ending) for way in ("dots", "linked file") for ending in ("csv", "xlsx", "ods")),
    ],
)
def test_an_include_is_read_only_if_its_folder_is_allowed(home, way, ending):
    file = home.with_name("home-other") / f"cost.{ending}"
    if not file.exists():
        save_workbook(file, Actions=ROWS)
    main = including("ledge.toml", WAYS_OUT[way](file))
    with pytest.raises(sim7c.InputError, match=rf"\.toml: include: .*cost\.{ending}: {OUTSIDE}"):
        sim7c.load(main, within=[home])
    assert cost(sim7c.load(main, within=[home, file.parent])) == 7


def test_a_workbooks_own_includes_are_confined(home):
    settings = [["setting", "value"], ["include", "ledge.toml | ../home-other/cost.toml"]]
    book = save_workbook(home / "main.xlsx", Rules=settings, Curse=[["curse", "start"], ["ledge", "010"]])
    with pytest.raises(sim7c.InputError, match=OUTSIDE):
        sim7c.load(book, within=[home])
    assert cost(sim7c.load(book)) == 7


@pytest.mark.parametrize("name", ["../home-other/cost.toml", "../home-other/missing.toml", "nul\0.toml"])
def test_the_refusal_does_not_tell_whether_an_included_file_exists(home, name):
    with pytest.raises(sim7c.InputError, match=OUTSIDE):
        sim7c.load(including(name), within=[home])


@pytest.mark.parametrize("source", ["../home-other/cost.toml", "../home-other/cost.csv", "core+../home-other/cost.csv"])
def test_the_scenario_itself_is_confined(home, source):
    with pytest.raises(sim7c.InputError, match=OUTSIDE):
        sim7c.load(source, within=home)


def test_shipped_files_and_paths_that_come_back_inside_are_read(home):
    assert cost(sim7c.load(including("../home/ledge.toml"), within=[link(home.with_name("alias"), home)])) == 3
    assert sim7c.load("core", within=[]).content.characters
    with pytest.raises(sim7c.InputError, match=OUTSIDE):
        sim7c.load("ledge.toml", within=[])


@pytest.mark.parametrize("way", ["dots", "absolute", "linked file"])
@pytest.mark.parametrize("suffix", ["", "+first-time"])
def test_an_agents_file_is_confined_even_after_an_edit(home, way, suffix):
    scenario = sim7c.load("ledge.toml", within=[home]).changed(["rules.saving=true"])
    agent = WAYS_OUT[way](home.with_name("home-other") / "agent.toml") + suffix
    with pytest.raises(sim7c.InputError, match=rf"agent\.toml: {OUTSIDE}"):
        sim7c.run(scenario, agent=agent, games=1)


def test_an_agents_file_inside_is_read_but_cannot_name_another(home):
    scenario = sim7c.load("ledge.toml", within=[home])
    Path("mine.toml").write_text("caution = 2", encoding="utf-8")
    assert sim7c.run(scenario, agent="mine.toml", games=3, players=1).summary["games"].tolist() == [3]
    Path("mine.toml").write_text('like = "../home-other/agent.toml"', encoding="utf-8")
    with pytest.raises(sim7c.InputError, match=r"mine\.toml: like: unknown agent"):
        sim7c.run(scenario, agent="mine.toml", games=1)


def test_a_scenario_that_is_loaded_already_can_be_confined(home):
    with pytest.raises(sim7c.InputError, match=OUTSIDE):
        sim7c.run(sim7c.load(sim7c.load("ledge.toml"), within=[home]), agent="../home-other/agent.toml", games=1)


def test_a_position_is_confined(home):
    position = "../home-other/position.toml"
    with pytest.raises(sim7c.InputError, match=rf"position\.toml: {OUTSIDE}"):
        sim7c.load("ledge.toml", position=position, within=[home])
    with pytest.raises(sim7c.InputError, match=rf"position\.toml: {OUTSIDE}"):
        sim7c.run(sim7c.load("ledge.toml", within=[home]), position=position, games=1)


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ('include=["../home-other/cost.toml"]', 'unknown key "include"'),
        ('cards+={oil = {kind = "quest", include = ["../home-other/cost.toml"]}}', 'unknown key "include"'),
        ("agents.steady.like=../home-other/agent.toml", "like"),
    ],
)
def test_an_override_cannot_bring_in_a_file(home, override, cause):
    with pytest.raises(sim7c.InputError, match=cause):
        sim7c.run(sim7c.load("ledge.toml", within=[home], overrides=[override]), games=1)

"""An override changes the last number of any phrase, and stored files keep their meaning."""

import pytest

import sim7c
from sim7c.content.ranges import more_is_harder
from sim7c.content.writers.overlay import overlay
from sim7c.studies.robust.worlds import edit

CURSE = """
format = 1
include = ["base"]
curses.flood = { start = "701", setup = ["take 702"] }
cards.clock = { kind = "quest", number = "702", effects = [
    "after each rest: count tide 2", "after each action: if tide >= 46: doom flood",
] }

[cards.beach]
kind = "terrain"
number = "701"
actions.rest = { cost = 1, requires = ["tide <= 20"], success = ["recover 3; count tide 2", "spend tide 10"] }
actions.pray = { cost = 1, need = 3, success = ["lift flood"] }

[assumed]
"cards.beach.actions.rest.success.1" = { spread = 1, why = "a guess" }
"""
REST = "cards.beach.actions.rest"


@pytest.fixture
def flood(tmp_path):
    (tmp_path / "flood.toml").write_text(CURSE)
    return tmp_path / "flood.toml"


def phrases(scenario):
    rest = scenario.content.cards["beach"].actions["rest"]
    return [*scenario.content.cards["clock"].effects, *rest.requires, *rest.success]


@pytest.mark.parametrize(
    ("path", "index", "expected", "harder"),
    [
        ("cards.clock.effects.1", 0, "after each rest: count tide 7", True),
        ("cards.clock.effects.2", 1, "after each action: if tide >= 51: doom flood", False),
        (f"{REST}.requires.1", 2, "tide <= 25", False),
        (f"{REST}.success.1", 3, "recover 3; count tide 7", True),
        (f"{REST}.success.2", 4, "spend tide 15", False),
    ],
)
def test_the_last_number_changes_and_survives_in_an_overlay(flood, path, index, expected, harder):
    scenario = sim7c.load(flood)
    changed, wanted = scenario.changed([f"{path}+=5"]), phrases(scenario)
    wanted[index] = expected
    assert phrases(changed) == wanted
    assert more_is_harder(scenario.content.model_dump(), path, {"tide": 1}) == harder
    flood.with_name("overlay.toml").write_text(overlay(changed, folder=flood.parent, remarks=[]))
    assert phrases(sim7c.load(flood.with_name("overlay.toml"))) == wanted


def test_a_card_number_is_not_changed(flood):
    with pytest.raises(sim7c.InputError, match="is not a number"):
        sim7c.load(flood, overrides=["curses.flood.setup.1+=1"])


def test_an_overlay_s_amount_and_an_assumed_amount_are_not_the_change_to_the_counter(flood):
    stored = flood.with_name("stored.toml")
    stored.write_text(f'format = 1\ninclude = ["flood.toml"]\n[amounts]\n"{REST}.success.1" = 4\n')
    assert phrases(sim7c.load(stored))[3] == "recover 4; count tide 2"
    scenario = sim7c.load(flood)
    (assumption,) = (assumption for assumption in scenario.assumptions if assumption.path.startswith(REST))
    assert phrases(scenario.changed([edit(assumption, assumption.plausible.index(4))]))[3] == "recover 4; count tide 2"


def test_a_tuned_deadline_is_written_into_a_copy(flood, tmp_path):
    options = {"vary": "cards.clock.effects.2=0,46", "goal": "wins at most 50%", "games": 100}
    result = sim7c.tune(flood, apply=tmp_path / "copy", **options)
    assert result.changes == {"cards.clock.effects.2": 0}
    assert phrases(sim7c.load(result.applied[0]))[1] == "after each action: if tide >= 0: doom flood"

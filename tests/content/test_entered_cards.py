"""`cards+={...}` enters whole cards, and `apply` saves them into a copy or as an overlay."""

import shutil
import tomllib
from pathlib import Path

import pytest

import sim7c as api
from tests.support.command import ROOT, sim7c

OIL = 'cards+={oil = {kind = "quest", number = "030", name = "Oil \\"=1\\""}}'
CLIFF = 'cards+={cliff = {kind = "terrain", number = "012", actions.climb = {cost = 2, success = ["lift cove"]}}}'
BEACH = 'cards+={beach = {kind = "terrain", number = "010", area = "shore", arrows.east = "011"}}'
POOL = 'cards+={pool = {kind = "permanent", number = "020"}}'


@pytest.fixture(autouse=True)
def cove(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "tests" / "workbench" / "browser" / "cove", tmp_path / "cove"))


def texts():
    return [Path(name).read_text(encoding="utf-8") for name in ("cove.toml", "moves.csv")]


@pytest.mark.parametrize(("out", "played"), [("copy", "copy/cove.toml"), ("mine.toml", "mine.toml")])
def test_entered_cards_are_saved_whole_with_the_edits_around_them(out, played):
    originals = texts()
    edits = ["cards.pool.copies=3", OIL, CLIFF, BEACH, POOL, "cards.oil.copies=2", "cards.wreck.actions.dive.cost=1"]
    finished = sim7c("apply", "cove.toml", out, *(f"--set={edit}" for edit in edits))
    assert finished.code == 0, finished.err

    saved = api.load(played)
    cards = saved.content.cards
    assert (cards["oil"].name, cards["oil"].copies, cards["wreck"].actions["dive"].cost) == ('Oil "=1"', 2, 1)
    assert (cards["pool"].actions, cards["pool"].copies, cards["pool"].stand_in) == ({}, 1, False)
    climb = cards["cliff"].actions["climb"]
    assert (climb.cost, climb.need, climb.failure, cards["cliff"].arrows) == (2, 0, [], {})
    assert not [one.path for one in saved.assumptions if one.path.startswith("cards.cliff")]
    assert cards["beach"].actions == {}  # though moves.csv gives it one
    assert saved.content == api.load("cove.toml", overrides=edits).content
    assert texts() == originals


def test_an_overlay_holds_only_the_edits_and_finds_its_scenario_from_its_own_folder():
    Path("ideas").mkdir()
    (file,) = api.apply("cove.toml", "ideas/mine.TOML", overrides=[POOL, "cards.calm.copies=5"]).files
    assert tomllib.loads(file.read_text(encoding="utf-8")) == {
        "format": 1,
        "include": ["../cove.toml"],
        "expects": ["cards.pool"],
        "cards": {"pool": {"replace": True, "kind": "permanent", "number": "020"}, "calm": {"copies": 5}},
        "was": {"cards.calm.copies": 4},
    }


@pytest.mark.parametrize(("out", "played"), [("copy", "copy/main.toml"), ("mine.toml", "mine.toml")])
def test_a_card_that_replaces_a_stand_in_from_a_sheet_is_real(out, played):
    Path("more.csv").write_text("card,kind,number,copies\noil,quest,030,4\n", encoding="utf-8")
    Path("main.toml").write_text('format = 1\nstand_in = true\ninclude = ["cove.toml", "more.csv"]', encoding="utf-8")
    assert api.load("main.toml").content.cards["oil"].stand_in
    api.apply("main.toml", out, overrides=[OIL])
    oil = api.load(played).content.cards["oil"]
    assert (oil.name, oil.copies, oil.stand_in) == ('Oil "=1"', 1, False)


def test_an_overlay_overwrites_only_with_force_and_never_its_scenario():
    originals = texts()
    Path("mine.toml").write_text("# mine", encoding="utf-8")
    assert "mine.toml: it exists already" in sim7c("apply", "cove.toml", "mine.toml", "--set", OIL).refusal
    assert "never altered" in sim7c("apply", "cove.toml", "cove.toml", "--force", "--set", OIL).refusal
    assert (texts(), Path("mine.toml").read_text(encoding="utf-8")) == (originals, "# mine")
    api.apply("cove.toml", "mine.toml", overrides=[OIL], force=True)
    assert "oil" in api.load("mine.toml").content.cards


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        ("3", "write the cards as a TOML table"),
        ('{oil = {kind = "quest"', "write the cards as a TOML table"),
        ("{oil = 3}", "cards.oil: must be a table"),
        ('{oil = {kind = "qest"}}', 'cards.oil.kind: unknown value "qest" (did you mean "quest"?)'),
        ('{"a.b" = {kind = "quest"}}', "an ID must not be empty or contain a dot"),
        ('{pool = {kind = "permanent", number = "020", actions.juggle.cost = 1}}', 'unknown action type "juggle"'),
    ],
)
def test_a_bad_card_is_refused_and_nothing_is_written(cards, cause):
    message = sim7c("apply", "cove.toml", "mine.toml", f"--set=cards+={cards}").refusal
    assert f"cards+={cards}: " in message and cause in message.replace(cards, "")
    assert not Path("mine.toml").exists()

"""A designer's files: new, export, real cards over stand-ins, the JSON Schema and the pages that describe them."""

import csv
import json
import re
import tomllib
from typing import get_args

import pytest
from jsonschema import Draft7Validator
from pydantic import BaseModel

import sim7c as api
from sim7c.content.language import effects, fields, header, schema
from sim7c.content.language.modifiers import Modifier, parse_modifier
from sim7c.content.readers.cardsheets import COLUMNS
from sim7c.content.readers.sources import DATA, shipped_curses
from sim7c.content.standins import stand_ins
from tests.support.command import CASES, LEDGE, ROOT, ledge_with, sim7c
from tests.support.pages import follow

REFERENCE = (ROOT / "docs/content.md").read_text(encoding="utf-8")


def test_the_tutorial_works_from_top_to_bottom(tmp_path):
    played = follow("docs/designer.md", tmp_path)
    cells = [cell for line, result in played.items() if line.startswith("run") for cell in result["cells"]]
    assert len(cells) == 5 and all(cell["wins"] and not cell["stalled"] for cell in cells)
    assert [file.name for file in (tmp_path / "tuned").iterdir()] == ["beacon.xlsx"]
    assert not api.verify(tmp_path / "beacon.xlsx").ok


@pytest.mark.parametrize(("name", "curse"), [("My Isle.toml", "my-isle"), ("île", "île"), ("__.toml", "my-curse")])
def test_a_new_curse_is_named_after_its_file_and_has_no_faults(tmp_path, name, curse):
    checked = api.check(sim7c("new", tmp_path / name, "--json").json["path"])
    assert (checked.scenario.curses, checked.findings) == ((curse,), ())


def test_no_file_is_overwritten_unasked(tmp_path):
    mine = tmp_path / "scenario.toml"
    mine.write_text("mine")
    assert "--force" in sim7c("new", mine).refusal
    assert "--force" in sim7c("export", LEDGE, tmp_path).refusal
    assert "name a folder" in sim7c("export", LEDGE, tmp_path / "cards.csv").refusal
    assert (list(tmp_path.iterdir()), mine.read_text()) == ([mine], "mine")
    assert sim7c("export", LEDGE, tmp_path, "--force").code == 0
    assert api.load(mine).curses == ("ledge",)


def assert_same(copy, original):
    assert (copy.curses, copy.content, copy.digest) == (original.curses, original.content, original.digest)
    assert set(copy.assumptions) == set(original.assumptions)
    assert stand_ins(copy, ["hardcore"]) == stand_ins(original, ["hardcore"])


@pytest.mark.parametrize("sheets", ["csv", "xlsx"])
def test_all_that_is_shipped_reads_back_and_plays_the_same_games(tmp_path, sheets):
    original = api.load("+".join(shipped_curses()), curses="dark-chest")
    written = api.export(original, tmp_path, sheets=sheets)
    copy = api.load(written.path)
    assert_same(copy, original)
    assert "cards" not in tomllib.loads(written.path.read_text(encoding="utf-8"))
    assert api.replay(copy, 3, players=2).events == api.replay(original, 3, players=2).events


AWKWARD = """
stand_in = true
action_types = ["juggle"]
[rules]
five_players = { items = 2, item_size = 2, skill_hand = 2, bonus_hand = 2 }
[modes.hardcore]
replace = true
revivals = 2
[agents.timid]
caution = 2.5
[cards.total]
name = "=1+1"
kind = "quest"
number = "7"
color = "white"
keywords = ["a, b"]
actions."# juggle" = { type = "juggle", success = ["count a|b"], failure = ["discard 2"] }
[cards.7]
name = "'twas\\u0007"
kind = "skill"
face = "-"
[cards." padded "]
kind = "skill"
face = "7"
[assumed]
"cards.total.color" = { choices = ["white", "gold"], why = "-" }
"cards.total.actions.*.failure.1" = { spread = 3, why = "@home" }
"""


@pytest.mark.parametrize("sheets", ["csv", "xlsx"])
@pytest.mark.parametrize("overrides", [[], ["rules.halves=chain", "rules.bonus_hand.2=4", "deck.common.curse=0"]])
def test_awkward_content_and_overrides_read_back(tmp_path, sheets, overrides):
    original = api.load(ledge_with(tmp_path, AWKWARD), overrides=overrides)
    assert_same(api.load(api.export(original, tmp_path / "copy", sheets=sheets).path), original)
    if sheets == "csv":
        rows = csv.reader((tmp_path / "copy/cards.csv").read_text(encoding="utf-8-sig").splitlines())
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_an_export_that_would_differ_is_not_written(tmp_path):
    assert "default" in sim7c("export", LEDGE, tmp_path / "copy", "--set", "resources=wood").refusal
    assert not (tmp_path / "copy").exists()


def box(folder, more):
    (folder / "box.toml").write_text(f'format = 1\ninclude = ["voracious-goddess"]\n{more}', encoding="utf-8")
    return api.load(folder / "box.toml")


@pytest.mark.parametrize(
    ("given", "penalty", "stands_in", "assumed"),
    [("", 1, True, True), ("stand_in = false", 1, False, True), ("replace = true", 0, False, False)],
)
def test_every_output_shows_what_is_left_of_card_650(tmp_path, given, penalty, stands_in, assumed):
    path = ledge_with(tmp_path, f"[modes.hardcore]\nstart_discards = 2\n{given}")
    assert api.load(path).content.modes["hardcore"].recovery_penalty == penalty
    page, options = tmp_path / "page.html", ["--mode=hardcore", "--games=20", "--players=1", "--json"]
    in_normal = stand_ins(api.load(path)).assumed_values
    for result in (sim7c("run", path, *options).json, sim7c("report", path, *options, "--out", page).json):
        assert result["stand_ins"]["modes"] == ["hardcore"] * stands_in
        assert result["stand_ins"]["assumed_values"] == in_normal + assumed
    for text in (page.read_text(encoding="utf-8"), sim7c("list", path, "--show=assumptions").out):
        assert ("hardcore.start_discards" in text, "hardcore.recovery_penalty" in text) == (False, assumed)
    transcript = sim7c("replay", path, "--mode=hardcore").out
    assert ("Stand-in content" if stands_in else f"{in_normal + assumed} values are assumed") in transcript
    notes = " ".join(api.draw_odds("1/1", scenario=path, mode="hardcore").notes)
    assert ("stand-in" in notes, "recovery_penalty" in notes) == (stands_in, assumed and not stands_in)


def test_a_replaced_card_keeps_nothing_of_its_stand_in_but_its_place(tmp_path):
    shipped = api.load("voracious-goddess")
    real = box(tmp_path, '[cards.banded-viper]\nreplace = true\nkind = "temporary"\nnumber = 4')
    assert real.content.cards["banded-viper"] == schema.Card(kind="temporary", number="004")
    assert list(real.content.cards) == list(shipped.content.cards)
    its_own = [one for one in shipped.assumptions if one.path.startswith("cards.banded-viper.")]
    assert its_own and set(shipped.assumptions) - set(real.assumptions) == set(its_own)
    for scenario in (real, box(tmp_path, "[cards.banded-viper]\ncopies = 0")):
        assert stand_ins(scenario).cards == stand_ins(shipped).cards - 1
        assert stand_ins(scenario).assumed_values == stand_ins(shipped).assumed_values - len(its_own)


def test_the_committed_schema_is_current():
    committed = json.loads((ROOT / "docs/scenario.schema.json").read_text(encoding="utf-8"))
    assert committed == sim7c("schema").json, "renew it: sim7c schema > docs/scenario.schema.json"


def test_the_schema_accepts_every_shipped_file_and_overlays():
    Draft7Validator.check_schema(api.schema())
    validator = Draft7Validator(api.schema())
    for path in [*DATA.rglob("*.toml"), *CASES.glob("*.toml")]:
        validator.validate(tomllib.loads(path.read_text(encoding="utf-8")))
    validator.validate(tomllib.loads(f"format = 1\n{AWKWARD}[cards.meat]\nnumber = 1\nactions.eat.cost = 1"))


@pytest.mark.parametrize(
    "fault",
    ["cards.a.actions.b.cots = 1", "cards.a.kind = 'land'", "cards.a.number = 'ten'", "rules.saving = 1", "card = 1"],
)
def test_the_schema_refuses_mistakes(fault):
    assert not Draft7Validator(api.schema()).is_valid(tomllib.loads(f"format = 1\n{fault}"))


def is_explained(word):
    return re.search(rf"`(\[|\[deck\.)?{re.escape(word)}[`.\]]", REFERENCE)


def test_the_reference_has_every_key_kind_and_column():
    models = [
        one for one in (vars(schema) | vars(header)).values() if isinstance(one, type) and issubclass(one, BaseModel)
    ]
    keys = {
        key for model in models if model.__module__ in (schema.__name__, header.__name__) for key in model.model_fields
    }
    assert [word for word in {*keys, *get_args(fields.Kind), *COLUMNS} if not is_explained(word)] == []


def test_the_reference_has_every_gauge_and_lasting_effect():
    phrases = re.findall("`([^`\n]+)`", (ROOT / "docs" / "effects.md").read_text(encoding="utf-8"))
    assert set(effects.GAUGES) <= set(phrases)
    examples = {"N": "2", "CARD": "2", "EFFECT": "discard 1", "LASTING": "prevent 2"}
    explained = set()
    for phrase in phrases:
        phrase = re.sub(r"\b[A-Z]+\b", lambda word: examples.get(word[0], word[0]), phrase)
        for text in (phrase, f"any: {phrase}", f"any: +1 success {phrase}"):
            try:
                explained |= {field for field, value in parse_modifier(text)._asdict().items() if value}
            except api.InputError:
                continue
    assert explained == set(Modifier._fields)


def test_the_examples_of_the_reference_load(tmp_path):
    follow("docs/content.md", tmp_path)
    follow("docs/effects.md", tmp_path)
    scenarios = [path for path in tmp_path.glob("*.toml") if path.name != "position.toml"]
    assert [api.check(path).findings for path in scenarios] == [()] * 3


@pytest.mark.parametrize("name", ["shor", "010", "10"])
def test_an_overlay_that_misses_its_card_is_told_the_id(tmp_path, name):
    overlay = ledge_with(tmp_path, f"[cards.{name}]\nactions.climb.cost = 2")
    assert 'give its ID (did you mean "shore"?)' in sim7c("check", overlay).refusal

"""Overlays stay attached to the files that they include, and an entry that matches nothing there is an error."""

import shutil
import tomllib
from pathlib import Path

import pytest

import sim7c as api
from sim7c import InputError, load
from tests.support.command import CASES, sim7c

FILES = CASES / "files"
CLIMB = "cards.shore.actions.climb"
FAILURE = '["discard 1", "take 104", "discard 1", "discard 2"]'
BASE = f"""
format = 1
play = ["ledge"]

[curses.ledge]
start = "010"

[curses.spare]
start = "010"

[deck.character]
"*L" = 2

[areas.coast]
explore.cost = 1

[characters.guide]
actions.rest = {{ cost = 1, success = ["recover 1"] }}

[modes.gentle]
deck = {{ "L*" = 2, "**" = 1 }}

[cards.shore]
number = "010"
kind = "terrain"
area = "coast"
actions.move.cost = 1

[cards.shore.actions.climb]
cost = [1, 2, 3, 4]
need = 2
discounts = {{ vine = 1 }}
success = ["count foothold", "recover 2", "if foothold >= 5: lift ledge"]
failure = {FAILURE}

[cards.oil]
kind = "quest"
number = "030"

[assumed]
"cards.shore.actions.climb.cost" = {{ spread = 1, why = "Not public." }}
"cards.shore.actions.climb.need" = {{ choices = [2, 5] }}
"cards.shore.actions.climb.failure.*" = {{ spread = 1 }}
"cards.shore.actions.move.cost" = {{ spread = 1 }}
"""


@pytest.fixture(autouse=True)
def base(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("base.toml").write_text(BASE)


def write_overlay(*overrides, on="base.toml", name="over.toml"):
    api.apply(on, name, overrides=overrides)
    return tomllib.loads(Path(name).read_text())


def by_hand(text):
    Path("over.toml").write_text(f'format = 1\ninclude = ["base.toml"]\n{text}\n')


def edit_base(old, new):
    text = Path("base.toml").read_text()
    assert old in text
    Path("base.toml").write_text(text.replace(old, new))


def climb(name="over.toml"):
    return load(name).content.cards["shore"].actions["climb"]


def test_removing_a_curse_card_from_a_workbook_gives_a_short_overlay():
    shutil.copy(FILES / "beacon.xlsx", ".")
    finished = sim7c("apply", "beacon.xlsx", "fewer", "--set", "deck.common.curse-=1")
    assert finished.code == 0, finished.err
    written = tomllib.loads(Path("fewer/edits.toml").read_text())
    assert written == {"format": 1, "include": ["beacon.xlsx"], "deck": {"common": {"curse": -1}}}
    before, after = load("beacon.xlsx"), load("fewer/edits.toml")
    assert after.content.deck.common["curse"] == before.content.deck.common["curse"] - 1
    assert after.assumptions == before.assumptions != []


def test_amounts_of_an_earlier_release_follow_their_effects_past_an_inserted_one():
    assert climb(FILES / "amounts" / "h.toml").failure == ["take 104", "discard 7", "discard 5"]
    assert "discard 7 | discard 5" in sim7c("list", FILES / "amounts" / "h.toml", "--show", "values").out


def test_a_change_to_a_renamed_action_is_refused():
    message = sim7c("list", FILES / "ghost" / "h.toml", "--show", "actions").refusal
    assert f"h.toml: line 5: {CLIMB}.cost: the included files have no {CLIMB}" in message
    assert "swim" in message


@pytest.mark.parametrize(
    "overrides",
    [
        ["deck.common.curse=0", "deck.character.*L-=1", "deck.common.***+=2"],
        ["deck.character={}"],
        ["modes.gentle.deck={'**' = 3}"],
        ["cards.shore.actions={climb = {need = 2, success = ['lift ledge']}}"],
        ["cards.shore.actions={Climb = {success = ['lift ledge']}, rest = {cost = 1}}"],
        [f"{CLIMB}.discounts={{wood = 2}}"],
        ["curses={ledge = {start = '010'}}"],
        ["moving_types=['snowshoe', 'move']"],
        ["moving_types=['move', 'snowshoe', 'swim']"],
        [f"{CLIMB}.cost.2=3", "rules.skill_hand.2=4"],
        [f"{CLIMB}.cost=[1, 2, 3, 5]"],
        [f"{CLIMB}.cost.1=1", f"{CLIMB}.need=2", f"{CLIMB}.failure.1=1"],
        [f"{CLIMB}.failure.2=take 101"],
        [f"{CLIMB}.failure.3+=4", f"{CLIMB}.success.2=0"],
        ["agents.expert.caution=2"],
        [
            "cards+={oil = {kind = 'quest', number = '031'}, tar = {kind = 'quest', number = '032'}}",
            "cards.shore.copies=2",
        ],
    ],
)
def test_any_change_gives_a_short_overlay_with_the_same_content_and_marks(overrides):
    assert write_overlay(*overrides)["include"] == ["base.toml"]
    assert len(Path("over.toml").read_text().splitlines()) < 50
    wanted, read = load("base.toml", overrides=overrides), load("over.toml")
    assert (read.curses, read.content) == (wanted.curses, wanted.content)
    assert set(read.assumptions) == set(wanted.assumptions)
    assert read.provenance.notes == []


def test_later_edits_to_the_included_file_still_count():
    write_overlay("deck.common.curse-=1", f"{CLIMB}.cost.2=3", f"{CLIMB}.discounts={{}}")
    edit_base("[1, 2, 3, 4]", "[0, 2, 3, 6]")
    edit_base("[cards.oil]", "[deck.common]\ncurse = 2\n[cards.oil]")
    assert (climb().cost, climb().discounts) == ([0, 3, 3, 6], {})
    assert load("over.toml").content.deck.common["curse"] == 4 + 2 - 1


@pytest.mark.parametrize(
    ("override", "old", "new", "named"),
    [
        (f"{CLIMB}.locked=true", "climb", "swim", f"no {CLIMB}"),
        (f"{CLIMB}.discounts={{vine = 1, wood = 1}}", "climb", "swim", f"no {CLIMB}"),
        (f"{CLIMB}.discounts.vine=2", "vine", "wood", f"no {CLIMB}.discounts.vine"),
        (f"{CLIMB}.discounts={{}}", "vine", "wood", f"no {CLIMB}.discounts.vine"),
        (f"{CLIMB}.failure.1=3", "climb", "swim", f"{CLIMB}.failure.1"),
        (f"{CLIMB}.cost.2=3", "[1, 2, 3, 4]", "2", f"{CLIMB}.cost.2 names no amount"),
        ("cards.shore.actions.move.cost=3", "actions.move", "actions.snowshoe", "no cards.shore.actions.move"),
        ("cards.oil.copies=2", "cards.oil", "cards.tar", "no cards.oil"),
        ("cards+={oil = {kind = 'quest', number = '031'}}", "cards.oil", "cards.tar", "no cards.oil"),
        ("areas.coast.explore.need=2", "coast", "cliffs", "no areas.coast"),
        ("characters.guide.effects=['climb: -1 card']", "guide", "porter", "no characters.guide"),
        ("curses.spare.start='010'|curses.spare.name=A", "spare", "other", "no curses.spare"),
        ("modes.gentle.deck.R=1", "gentle", "mild", "no modes.gentle"),
        ("deck.common.curse=0", "[cards.oil]", "[deck.common]\ncurse = -1\n[cards.oil]", "it removes 4 .* have 3"),
    ],
)
def test_an_entry_that_matches_nothing_is_an_error_that_names_it(override, old, new, named):
    write_overlay(*override.split("|"))
    edit_base(old, new)
    with pytest.raises(InputError, match=f"over.toml: .*{named}"):
        load("over.toml")


@pytest.mark.parametrize(
    ("beneath", "played"),
    [
        ("take 101, discard 1, take 104, discard 1, discard 2", "take 101, discard 1, take 104, discard 7, discard 9"),
        ("discard 2, discard 1, discard 1", "discard 9, discard 1, discard 7"),
        ("discard 2, take 104, discard 1, discard 1", "discard 9, take 104, discard 1, discard 7"),
        ("discard 3, take 104, discard 1, discard 2", "discard 3, take 104, discard 7, discard 9"),
        ("discard 1, take 104, discard 1, discard 3", "discard 1, take 104, discard 7, discard 9"),
        ("discard 1, discard 1, take 104, discard 1, discard 2", None),
        ("take 104, discard 1, discard 2", None),
        ("discard 2, take 104, discard 2, discard 3", None),
        ("take 104", None),
    ],
)
def test_an_amount_follows_its_effect_or_is_refused(beneath, played):
    write_overlay(f"{CLIMB}.failure.3=7", f"{CLIMB}.failure.4=9")
    edit_base(FAILURE, str(beneath.split(", ")))
    if played:
        assert climb().failure == played.split(", ")
    else:
        with pytest.raises(InputError, match=f'over.toml: amounts: {CLIMB}.failure.3: this line changes "discard 1"'):
            load("over.toml")


def test_overlays_stack():
    write_overlay(f"{CLIMB}.failure.1=7", "deck.common.curse-=1", f"{CLIMB}.need=3")
    write_overlay(f"{CLIMB}.failure.*+=1", "deck.common.curse-=1", f"{CLIMB}.need=4", on="over.toml", name="top.toml")
    edit_base(FAILURE, FAILURE.replace("[", '["take 101", '))
    top = load("top.toml")
    assert climb("top.toml").failure == ["take 101", "discard 8", "take 104", "discard 2", "discard 3"]
    assert (climb("top.toml").need, top.content.deck.common["curse"], top.provenance.notes) == (4, 2, [])


def test_an_overlay_of_an_earlier_release_opens_although_it_records_defaults():
    by_hand(f"""
        {CLIMB}.locked = true
        areas.coast.explore.need = 1
        cards.oil.copies = 2
        agents.steady.thumb = 1.0
        [amounts]
        "{CLIMB}.failure.3" = 5
        [was]
        "{CLIMB}.locked" = false
        "areas.coast.explore.need" = 0
        "cards.oil.copies" = 1
        "agents.steady.thumb" = 0.0
        "{CLIMB}.failure.3" = "discard 1"
    """)
    assert (climb().locked, climb().failure) == (True, ["discard 1", "take 104", "discard 5", "discard 2"])
    assert load("over.toml").provenance.notes == []


def test_deleting_the_line_that_no_longer_matches_is_enough():
    write_overlay("cards.oil.copies=2", f"{CLIMB}.need=3")
    edit_base("cards.oil", "cards.tar")
    Path("over.toml").write_text(Path("over.toml").read_text().replace("cards.oil.copies = 2", ""))
    assert climb().need == 3


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("cards.shore.actions.swim.cost = 9", "line 3: cards.shore.actions.swim: .*no such action"),
        ("characters.guide.actions.heal.need = 1", "characters.guide.actions.heal: .*no such action"),
        ("areas.caost.explore.cost = 2", 'areas.caost: .*did you mean "coast"'),
        ('remove = ["cards.oyl"]', 'remove: cards.oyl: .*did you mean "oil"'),
        ('remove = ["a..b"]', "remove.1: .*dotted path"),
        (f'remove = ["{CLIMB}.failure.1"]', "remove: .*failure.1"),
    ],
)
def test_a_hand_written_entry_that_matches_nothing_is_refused(line, cause):
    by_hand(line)
    with pytest.raises(InputError, match=f"over.toml: .*{cause}"):
        load("over.toml")


def test_a_hand_written_overlay_can_add_and_remove():
    by_hand("""
        remove = ["cards.oil", "cards.shore.actions.move"]
        cards.shore.actions.rest = { success = ["recover 1"] }
        cards.shore.actions.wait = { success = [] }
        cards.shore.actions.snowshoe.cost = 2
    """)
    read = load("over.toml")
    assert list(read.content.cards["shore"].actions) == ["climb", "rest", "wait", "snowshoe"]
    assert "oil" not in read.content.cards
    assert "cards.shore.actions.move.cost" not in [assumption.path for assumption in read.assumptions]


def test_an_edit_that_is_added_to_the_main_file_of_a_copy_stays_attached():
    by_hand("")
    api.apply("over.toml", "copy", overrides=[f"{CLIMB}.locked=true", "deck.common.curse-=1"])
    assert load("copy/over.toml").content.deck.common["curse"] == 3
    Path("copy/base.toml").write_text(Path("base.toml").read_text().replace("climb", "swim"))
    with pytest.raises(InputError, match=f"the included files have no {CLIMB}"):
        load("copy/over.toml")

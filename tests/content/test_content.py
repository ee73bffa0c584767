"""Reading scenario files: includes, overrides, marks on assumed values, and files as people save them."""

import codecs

import pytest

from sim7c import InputError, load
from sim7c.content.standins import stand_ins
from tests.support.command import LEDGE, ledge_with

CLIMB = "cards.shore.actions.climb"


def climb(scenario):
    return scenario.content.cards["shore"].actions["climb"]


def assumed(scenario):
    return {one.path: list(one.plausible) for one in scenario.assumptions if one.path.startswith("cards")}


def test_tables_merge_by_key_lists_are_replaced_and_deck_counts_add_up(tmp_path):
    scenario = load(ledge_with(tmp_path, f'[deck.common]\n"l*" = 1\n[{CLIMB}]\nneed = 1\nfailure = ["discard 4"]'))
    assert (climb(scenario).cost, climb(scenario).need, climb(scenario).failure) == (3, 1, ["discard 4"])
    assert scenario.content.deck.common["*L"] == 2 + 1


def test_a_file_included_twice_is_read_once(tmp_path):
    (tmp_path / "parts").mkdir()
    ledge_with(tmp_path / "parts", name="left.toml")
    ledge_with(tmp_path / "parts", name="right.toml")
    (tmp_path / "both.toml").write_text("format = 1\ninclude = ['parts/left.toml', 'parts\\right.toml']")
    scenario = load(tmp_path / "both.toml")
    assert scenario.content.deck.common["curse"] == 2
    assert scenario.curses == ("ledge",)


def test_a_file_plays_its_own_curses_unless_others_are_picked(tmp_path):
    path = ledge_with(tmp_path, '[curses.cliff]\nstart = "010"\nroute = ["shore.climb"]')
    assert load(path).curses == ("cliff",)
    assert load(path, curses="ledge+cliff").curses == ("ledge", "cliff")


@pytest.mark.parametrize(
    ("changes", "key", "expected"),
    [
        ([f"{CLIMB}.cost=7"], "cost", 7),
        ([f"{CLIMB}.cost += 2"], "cost", 5),
        ([f"{CLIMB}.cost=9", f"{CLIMB}.cost-=1"], "cost", 8),
        (["cards.sh?re.actions.*.need+=1"], "need", 3),
        ([f"{CLIMB}.locked=False"], "locked", False),
        ([f"{CLIMB}.alone=true"], "alone", True),
        ([f"{CLIMB}.failure.1+=2"], "failure", ["discard 3"]),
        ([f'{CLIMB}.failure=["recover 1", "discard 2"]'], "failure", ["recover 1", "discard 2"]),
        ([f"{CLIMB}.success.*=4"], "success", ["count foothold", "if foothold >= 4: lift ledge", "recover 4"]),
    ],
)
def test_overrides_apply_in_order(changes, key, expected):
    assert getattr(climb(load(LEDGE, overrides=changes)), key) == expected


def test_a_face_in_a_path_is_no_glob():
    deck = load(LEDGE, overrides=["deck.common.*=9", "deck.common.**+=1"]).content.deck.common
    assert deck == {"*": 9, "**": 1, "*L": 2, "L": 2, "R": 3, "curse": 2}


def test_a_step_moves_the_limit_of_every_player_count():
    assert load(LEDGE, overrides=["rules.items+=1"]).content.rules.items == [5, 4, 3, 3]


def test_a_limit_for_each_player_count_is_four_amounts():
    assert load(LEDGE).amounts("rules.items") == {f"rules.items.{n}": items for n, items in enumerate([4, 3, 2, 2], 1)}


@pytest.mark.parametrize("path", [f"{CLIMB}.cost", "*.*.actions.climb.cost", 'c*."shore".*.*.cost'])
def test_a_card_is_changed_by_any_path_that_names_it(path):
    assert climb(load(LEDGE, overrides=[f"{path}=7"])).cost == 7


def test_a_variant_leaves_the_original_alone_and_has_another_hash():
    original = load(LEDGE)
    changed = original.changed([f"{CLIMB}.cost=1"])
    assert climb(original).cost == 3
    assert changed.digest != original.digest == changed.changed([f"{CLIMB}.cost=3"]).digest


def test_a_value_is_assumed_until_a_later_file_or_an_override_gives_it(tmp_path):
    marks = f'[{CLIMB}]\ncost = 3\nneed = 1\n[assumed]\n"cards.*.actions.*.cost" = {{ spread = 1 }}\n'
    marked = ledge_with(tmp_path, marks + f'"{CLIMB}.need" = {{ range = [1, 2] }}')
    assert assumed(load(marked)) == {f"{CLIMB}.cost": [2, 3, 4], f"{CLIMB}.need": [1, 2]}
    assert list(assumed(load(marked, overrides=[f"{CLIMB}.cost=3"]))) == [f"{CLIMB}.need"]
    (tmp_path / "real.toml").write_text(f'format = 1\ninclude = ["island.toml"]\n{CLIMB}.need = 2')
    assert list(assumed(load(tmp_path / "real.toml"))) == [f"{CLIMB}.cost"]


@pytest.mark.parametrize(
    ("mark", "cause"),
    [
        (f'"{CLIMB}.need" = {{ spread = 1 }}', "names no value of this file"),
        (f'"{CLIMB}.cost" = {{ range = [4, 6] }}', "outside its own range"),
        (f'"{CLIMB}.cost" = {{ why = "Unknown." }}', "give one of"),
    ],
)
def test_a_faulty_mark_is_refused(tmp_path, mark, cause):
    with pytest.raises(InputError, match=cause):
        load(ledge_with(tmp_path, f"[{CLIMB}]\ncost = 3\n[assumed]\n{mark}"))


def test_a_stand_in_file_marks_only_what_it_defines(tmp_path):
    more = 'stand_in = true\n[cards.shore]\nname = "Shore"\n[cards.fog]\nkind = "temporary"\nnumber = 20'
    scenario = load(ledge_with(tmp_path, more))
    assert {name: card.stand_in for name, card in scenario.content.cards.items()} == {"shore": False, "fog": True}
    assert (stand_ins(scenario).cards, stand_ins(scenario).curses) == (1, ())


def test_only_the_modes_played_count_as_stand_ins():
    assert not stand_ins(load(LEDGE), ["normal", "easy+prodigy"]).used
    hardcore = stand_ins(load(LEDGE), ["hardcore+prodigy"])
    assert hardcore.modes == ("hardcore",)
    assert hardcore.assumed_values == stand_ins(load(LEDGE)).assumed_values + 2
    assert "no forecast" in hardcore.caveat


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-16-be"),
        lambda text: text.encode("cp1252"),
        lambda text: text.rstrip().encode(),
        lambda text: text.replace(" = ", "\u00a0=\u00a0").encode(),
        lambda text: f"```toml\n{text}```\n".encode(),
        lambda text: text.replace('"010"', "10").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    text = LEDGE.read_text().replace('kind = "terrain"', 'kind = "terrain"\nname = "Côte d’Émeraude"')
    (tmp_path / "saved.toml").write_bytes(saved(text))
    assert load(tmp_path / "saved.toml").content == load(LEDGE, overrides=["cards.shore.name=Côte d’Émeraude"]).content

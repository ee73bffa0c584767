"""The short way to write faces, and the table file that `odds`, `route`, `hunt` and `craft` share."""

import pytest

import sim7c as api
from tests.support.command import LEDGE, sim7c, timeless

TABLE = """# The second evening
players = 2
mode = "easy"
curse_count = 2
pile = "2x* curse"
held = ["*L", "R"]
extra = { "**" = 2 }
"""
AS_OPTIONS = ["--players=2", "--mode=easy", "--curse-count=2", "--pile=* * curse", "--held=*L R", "--extra=** **"]


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "game.toml"
    path.write_text(TABLE, encoding="utf-8")
    return path


def cards(**options):
    found = api.draw_odds(scenario=LEDGE, max_draw=1, **options).to_dict()
    return found["deck"], found["pile"]


@pytest.mark.parametrize(
    ("text", "deck"),
    [
        ("5x*", {"*": 5}),
        ("2 x *L, 3X*l 1×curse", {"*L": 5, "curse": 1}),
        ("2x7 7 7x*", {"7": 3, "*": 7}),
        ("R7 2x- 0x**", {"R7": 1, "-": 2}),
        ("127x★", {"*": 127}),
    ],
)
def test_a_count_before_a_face_repeats_it(text, deck):
    assert cards(deck=text) == (deck, {})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("5x", 'unknown face "5x"'),
        ("*x5", 'unknown face "*x5"'),
        ("-2x*", 'unknown face "-2x*"'),
        ("0xmoon", 'unknown face "moon"'),
        ("100x* 28xL", "128 cards are more than the limit of 127"),
        ("999999999x*", "999,999,999 cards are more than the limit of 127"),
    ],
)
def test_a_bad_count_is_refused(text, cause):
    assert f"pile: {cause}" in sim7c("odds", f"--scenario={LEDGE}", f"--pile={text}").refusal


def test_the_file_gives_the_deck_that_the_rules_do(table):
    """The ledge's 12 cards, an LR for each player and a Curse card for each curse; less the pile and the hands."""
    deck = {"*": 1, "*L": 1, "L": 2, "R": 2, "LR": 2, "curse": 3, "**": 2}
    assert cards(table=table) == (deck, {"*": 2, "curse": 1})


@pytest.mark.parametrize(
    "line",
    ["odds 2+/2", "hunt 2+/2 --tier=6", "craft 2+/1 --for=1+/2 --uses=3 --bonus=1", "route --step=9/3 --games=200"],
)
def test_each_command_takes_the_file_in_place_of_its_options(table, line):
    words = [*line.split(), f"--scenario={LEDGE}", "--json"]
    from_file = timeless(sim7c(*words, "--table", table).json)
    assert from_file == timeless(sim7c(*words, *AS_OPTIONS).json) != timeless(sim7c(*words).json)

    table.write_text('pile = "4x*"', encoding="utf-8")
    assert f'{table}: pile: 4 of "*" cannot come from a deck that has 3' in sim7c(*words, "--table", table).refusal


def test_options_replace_the_party_and_add_to_the_cards(table):
    deck, pile = cards(table=table, players=1, curse_count=0, pile="*", held="R", extra="**")
    assert (deck, pile) == ({"*L": 1, "L": 2, "R": 1, "LR": 1, "curse": 1, "**": 3}, {"*": 3, "curse": 1})


def test_the_file_has_unseen_cards_and_moves_and_the_options_moves_follow_them(table):
    table.write_text('deck = "L"\npile = "* curse"\nunseen = 1\nmoves = ["draw L", "keep L"]', encoding="utf-8")
    assert cards(table=table) == ({"*": 0.5, "curse": 0.5}, {"*": 0.5, "curse": 0.5})
    assert cards(table=table, moves="discard L, draw curse") == ({}, {"*": 1, "L": 1, "curse": 1})


def test_a_curse_card_may_be_held():
    assert cards(held="curse")[0]["curse"] == cards()[0]["curse"] - 1


def test_a_given_deck_replaces_the_files_count_of_curses():
    table = {"curse_count": 4, "pile": "*L", "extra": "2x**"}
    assert cards(table=table, deck="*L curse") == ({"*L": 1, "curse": 1, "**": 2}, {"*L": 1})


@pytest.mark.parametrize(
    "given",
    [{"deck": "2x*", "held": "*"}, {"table": {"deck": "2x*"}, "held": "*"}, {"table": {"held": "*"}, "deck": "2x*"}],
)
def test_a_given_deck_with_held_cards_is_ambiguous(given):
    with pytest.raises(api.InputError, match="not clear whether the deck includes the held cards"):
        cards(**given)


def test_a_table_file_with_a_deck_and_held_cards_keeps_its_meaning(table, caplog):
    table.write_text('deck = "3x* curse"\nheld = "*"\npile = "*"', encoding="utf-8")
    assert cards(table=table) == ({"*": 2, "curse": 1}, {"*": 1})
    assert "held cards are taken out of that deck" in caplog.text


def test_a_fault_of_an_option_is_not_laid_on_the_file(table):
    with pytest.raises(api.InputError, match=r'^mode: unknown mode "esy"'):
        cards(table=table, mode="esy")


@pytest.mark.parametrize("pile", ["2x* L", ["*", "*", "L"], ("2x*", "L"), {"*": 2, "l": 1, "R": 0}])
def test_a_dictionary_serves_as_the_file(pile):
    assert cards(table={"deck": "curse", "pile": pile}) == ({"curse": 1}, {"*": 2, "L": 1})


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_on_windows(table, encoding):
    table.write_bytes('format = 1\r\ndeck = """\r\n2×*\r\ncurse"""\r\n'.encode(encoding))
    assert cards(table=table) == ({"*": 2, "curse": 1}, {})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        ("pile = 2x*", "not valid TOML"),
        ("format = 2", "format: unknown version 2"),
        ('piles = "*"', 'unknown key "piles" (did you mean "pile"?)'),
        ("players = 9", "players: 9 is more than the limit of 5"),
        ('mode = "esy"', 'mode: unknown mode "esy"'),
        ('pile = "* moon"', 'pile: unknown face "moon"'),
        ("pile = 3", "pile: must be text in quotes, not 3"),
        ('pile = { "*" = -1 }', 'pile: the copies of "*" must be a whole number, 0 or more, not -1'),
        ('pile = { "*" = 1.5 }', 'pile: the copies of "*" must be a whole number'),
        ('pile = { "* L" = 2 }', 'pile: unknown face "* L"'),
        ('moves = "eat 3"', 'moves: unknown move "eat"'),
        ("unseen = 1", "unseen: 1 cards cannot have gone back from a pile of 0"),
        ('deck = "*"\ncurse_count = 1', "curse-count: a given deck is the whole deck"),
    ],
)
def test_a_bad_file_is_refused_by_its_name_and_key(table, text, message):
    table.write_text(text, encoding="utf-8")
    assert f"{table}: {message}" in sim7c("odds", f"--scenario={LEDGE}", "--table", table).refusal


def test_a_missing_file_is_named(tmp_path):
    assert f"{tmp_path / 'gone.toml'}: " in sim7c("hunt", "2/2", "--tier=6", "--table", tmp_path / "gone.toml").refusal


def test_an_answer_is_never_saved_over_its_table(table):
    named = table.rename(table.with_suffix(".json"))
    with pytest.raises(api.InputError, match="the input is never altered"):
        api.hunt_odds("2/2", tiers=6, table=named, scenario=LEDGE).save(named)
    assert named.read_text(encoding="utf-8") == TABLE

"""Positions written by hand: what they set up, how games go on from them, and how faults are told."""

import re
from functools import cache
from math import comb

import pytest
from pydantic import BaseModel

import sim7c as api
from sim7c.content.readers import position as keys
from sim7c.content.readers.sources import shipped_curses
from tests.support.command import LEDGE, ROOT, sim7c
from tests.support.pages import follow

shipped = cache(api.load)


def seen(**position):
    return api.Game(shipped("voracious-goddess"), position=position).observation


def test_the_page_works_and_names_every_key(tmp_path):
    follow("docs/content.md", tmp_path)
    table = api.Game(shipped("voracious-goddess"), position=tmp_path / "position.toml").observation
    boxer, other = table.players
    assert (boxer.character, boxer.at, other.at, other.states) == ("boxer", "125", "125", ("tired",))
    assert (boxer.hand, len(other.hand)) == (("lucky-break", "second-wind"), 2)
    assert [(item.cards, item.durability) for item in boxer.items] == [
        (("meat",), 1),
        (("flint-spear", "venom-darts"), 3),
    ]
    assert (sum(table.pile.values()), table.pile["curse"], sum(table.deck.values())) == (21, 2, 50 - 21 - 6)
    assert set(table.board) == {"120", "121", "122", "123", "124", "125"}

    page = (ROOT / "docs/content.md").read_text(encoding="utf-8").partition("\n## Positions")[2]
    tables = [one for one in vars(keys).values() if isinstance(one, type) and issubclass(one, BaseModel)]
    names = {name for one in tables if one.__module__ == keys.__name__ for name in one.model_fields}
    assert names <= set(re.findall(r"`(\w+)`", page))


def test_goals_done_leave_what_they_are_sure_to():
    table = seen(done=7)
    assert table.done == tuple(shipped("voracious-goddess").content.curses["voracious-goddess"].route[:7])
    assert table.satchel.count("experience") == 5 and table.counters["halls"] == 1
    assert "seal-of-wood" in table.satchel and "captains-amulet" not in table.satchel  # that one is under an `if`
    assert seen(done="hollow-giant", satchel=[]).satchel == ()


def test_faces_and_counts_share_out_the_action_cards():
    table = seen(deck="* * curse", players=[{"hand": "*** LR"}])
    assert (table.deck, sum(table.pile.values())) == ({"*": 2, "curse": 1}, 45 - 3 - 2)
    assert "***" not in table.pile and "LR" not in table.pile
    table = seen(deck=10, pile=12)
    assert [sum(table.deck.values()), sum(table.pile.values())] == [10, 12]
    assert table.deck.get("curse", 0) + table.pile.get("curse", 0) == 5


def test_what_is_left_open_is_dealt_anew_in_each_game():
    game, characters, curses = api.Game(shipped("voracious-goddess"), position={"pile": 18}), set(), 0
    for number in range(400):
        game.reset(number)
        characters.add(game.observation.players[0].character)
        curses += game.observation.pile.get("curse", 0)
    assert len(characters) == 10
    assert curses / 400 == pytest.approx(5 * 18 / 45, abs=0.2)  # four standard errors


def test_the_chances_from_a_position_are_those_counted_by_hand(tmp_path):
    """One locked 2/2 draw from `* * * L` wins on two stars. After a failure the curse is doomed."""
    (tmp_path / "last.toml").write_text(
        'format = 1\ninclude = []\n[deck.common]\n"*" = 9\n"L" = 9\n[curses.end]\nstart = "1"\nroute = ["top.climb"]\n'
        '[cards.top]\nkind = "terrain"\nnumber = "1"\n[cards.top.actions.climb]\ncost = 2\nneed = 2\nlocked = true\n'
        'success = ["count up", "if up >= 4: lift end"]\nfailure = ["doom end"]\n'
    )
    rate = api.run(tmp_path / "last.toml", position={"deck": "* * * L", "done": {"climb": 3}}, games=20_000).summary
    assert rate["win_rate"][0] == pytest.approx(comb(3, 2) / comb(4, 2), abs=0.015)
    assert rate["mean_actions"][0] == 1


@pytest.mark.parametrize("curse", shipped_curses())
def test_the_agent_takes_up_the_route_where_the_party_is(curse):
    content = shipped(curse).content
    route = content.curses[curse].route
    cards = [content.cards[goal.partition(".")[0]] for goal in route[:-2]]
    position = {"done": len(cards), "at": [card.number for card in cards if card.kind == "terrain"][-1]}
    late, whole = (
        api.run(shipped(curse), players=2, games=200, position=one).summary.iloc[0] for one in (position, None)
    )
    assert late["stalled"] == 0
    assert late["mean_actions"] < 0.8 * whole["mean_actions"]
    assert late["win_rate"] > 0.5  # it need not beat a whole game's, since this party has no items or learnt skills


def test_a_saved_run_keeps_its_position(tmp_path):
    file, saved = tmp_path / "here.toml", tmp_path / "games.parquet"
    file.write_text("format = 1\ndeck = 3\ndone = { climb = 4 }\n")
    assert "from " in sim7c("run", LEDGE, "--position", file, "--games=20", "--out", saved).out
    direct = api.replay(LEDGE, 7, position=file)
    file.unlink()
    assert api.replay(saved, 7).events == direct.events != api.replay(LEDGE, 7).events


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("at = 012", 'put a card number in quotes, as "012"'),
        ('at = "gorse-heth"', 'at: unknown card "gorse-heth" (did you mean "gorse-heath"?)'),
        ('terrains = "900-950"', "terrains: no place on the map"),
        ("hand = 3", "put it below a line [[players]]"),
        ("[[players]]\npile = 3", "put it above the first [[players]]"),
        ('pile = "14"', "pile: write a count without quotes"),
        ("pile = 46", "pile: that is too many: 45 cards"),
        ("deck = 3\npile_curses = 1", "pile_curses: it must be from 2 to 5"),
        ('pile = "*** ***"', 'pile: too few cards with the face "***"'),
        (
            '[[players]]\nhand = ["meat"]',
            'players.1.hand: "meat" is of the kind item, and cannot be here (try "items")',
        ),
        ('[[players]]\nitems = [{ card = "meat" }]', 'players.1.items.1: unknown key "card" (did you mean "cards"?)'),
        ('[[players]]\ncharacter = "cook"\nhand = ["left-hook"]', '"left-hook" is a card of boxer'),
        ("done = 10", "done: every curse is lifted"),
        ('done = ["sanctum-approach"]', 'did you mean "sanctum.approach"?'),
        ('curses = "dark-chest"', "it is a position in dark-chest, not in voracious-goddess"),
        ('mode = "eazy"', 'did you mean "easy"?'),
    ],
)
def test_a_fault_is_named_with_its_file_and_key(tmp_path, text, message):
    (tmp_path / "table.toml").write_text(f"format = 1\n{text}\n")
    with pytest.raises(api.InputError, match=rf"table\.toml: .*{re.escape(message)}"):
        api.run(shipped("voracious-goddess"), position=tmp_path / "table.toml", games=1)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("pile = 1", [], '"format" is missing'),
        ("format = 2", [], "unknown version 2"),
        ("format = 1\nplayers = 2", ["--players=3"], "it is a position for --players 2"),
    ],
)
def test_the_command_refuses_a_position_that_does_not_fit(tmp_path, text, options, message):
    (tmp_path / "table.toml").write_text(text)
    assert message in sim7c("run", LEDGE, "--position", tmp_path / "table.toml", *options).refusal


def test_a_replay_overwrites_only_its_own_positions(tmp_path):
    mine, theirs = tmp_path / "mine.toml", tmp_path / "theirs.toml"
    mine.write_text("format = 1")
    assert "choose another name" in sim7c("replay", LEDGE, 0, "--after=1", "--out", mine).refusal
    assert mine.read_text() == "format = 1"
    assert [sim7c("replay", LEDGE, 0, f"--after={after}", "--out", theirs).code for after in (0, 1, 999)] == [0, 0, 2]
    assert "actions = 1\n" in theirs.read_text()

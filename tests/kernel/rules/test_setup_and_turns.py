"""S, F and T."""

from collections import Counter

import pytest

from sim7c.content.loading import load
from sim7c.errors import InputError
from tests.kernel.rules.cards import card, does, fails, item, skill, strip, terrain

COMMON = {"*": 7, "**": 2, "***": 1, "*L": 5, "*R": 8, "L": 4, "R": 4, "*L7": 1, "L7": 2, "R7": 1}
OWN = ("*L", "*R", "L", "R7", "LR")
S2 = [(1, 4, 4, 5, 4), (2, 3, 3, 3, 3), (3, 2, 3, 3, 2), (4, 2, 2, 2, 2)]


@pytest.mark.parametrize(("players", "size"), [(1, 45), (2, 50), (3, 55), (4, 60)])
def test_s1_the_deck_is_35_common_cards_5_a_character_and_5_curse_cards(table, players, size):
    game = table(scenario=load("voracious-goddess"), players=players)
    assert game.count("deck") == size
    assert game.faces("deck") == Counter(COMMON) + Counter(OWN * players) + Counter(curse=5)


def test_s1_each_curse_adds_a_curse_card(table):
    assert table(scenario=load("voracious-goddess+bloody-hunt")).faces("deck")["curse"] == 6


@pytest.mark.parametrize(("players", "dice", "size", "skills", "bonuses"), S2)
def test_s2_limits_follow_the_player_count(table, players, dice, size, skills, bonuses):
    game = table(
        {"find": does("take 200"), "learn": does("take 201")},
        {"stick": item("200", copies=9), "luck": card("bonus", "201", copies=9)},
        players=players,
    )
    for _ in range(dice):
        game.act("find").choose(("die", 1))
    for _ in range(size - 1):
        assert ("die", 1) not in game.act("find").options
        game.choose(("join", "stick"))
    assert max(map(len, game.items())) == size
    for _ in range(6):
        game.get("*").act("learn").choose(1)
    assert Counter(game.hand()) == {"*": skills, "luck": bonuses}


@pytest.mark.parametrize(("players", "size"), [(row[0], row[2]) for row in S2])
def test_s2_a_full_item_takes_no_more(table, players, size):
    game = table({"find": does("take 200")}, {"stick": item("200", copies=9)}, players=players)
    game.act("find").choose(("die", 1))
    for _ in range(size - 1):
        game.act("find").choose(("join", "stick"))
    assert ("join", "stick") not in game.act("find").options


def test_s3_play_starts_on_the_lowest_start_with_fog_at_its_arrows(table):
    cove = terrain("007", north="010", east="011", keys={"area": "reef"})
    game = table(
        cards={"cove": cove, **strip(1)}, curses={"tide": {"start": "007", "route": ["cove.move"]}}, areas={"reef": {}}
    )
    assert (game.site(), game.board()) == ("007", {"007": "cove"})
    assert game.fog() == {"010": "reef", "011": "reef"}


def test_s4_each_player_starts_with_a_character_and_nothing_else(table):
    game = table(scenario=load("voracious-goddess"), players=3)
    assert len(set(game.cards("hand", kind="character"))) == 3
    for player in (1, 2, 3):
        assert (game.hand(player), game.items(player), game.fire(player)) == ([], {}, None)


def test_s4_the_satchel_is_shared(table):
    game = table(cards={"map": card("quest", "300", actions={"think": {}})}, setup=["take 300"], players=2)
    assert game.cards("satchel") == ["map"]
    assert game.actions(1) == game.actions(2) == {"map.think"}


def shown_by(table, faces, *effects, **more):
    """The successes of a draw of exactly these faces, and the Curse card."""
    deck = Counter(faces.split())
    game = table({"try": does()}, deck=dict(deck), shore={"effects": list(effects)}, **more)
    return game.act("try", draw=deck.total() + 1).successes


@pytest.mark.parametrize(
    ("faces", "successes"), [("* ** ***", 6), ("L R", 1), ("L L", 0), ("R R L", 1), ("*L *R", 3), ("L L R R -", 2)]
)
def test_f1_stars_and_pairs_of_halves_are_successes(table, faces, successes):
    assert shown_by(table, faces) == successes


@pytest.mark.parametrize(
    ("faces", "chain", "single"),
    [("LR", 0, 0), ("LR LR", 1, 0), ("LR L", 1, 1), ("L LR R", 2, 1), ("L L LR LR LR", 3, 2)],
)
def test_f2_a_card_with_both_halves_never_pairs_with_itself(table, faces, chain, single):
    assert shown_by(table, faces) == chain
    assert shown_by(table, faces, rules={"halves": "single"}) == single


def test_f3_sevens_are_worth_a_success_for_each_effect(table):
    assert shown_by(table, "7 L7") == 0
    assert shown_by(table, "7 L7", "search: seven = star") == 2
    assert shown_by(table, "7 L7", "search: seven = star", "any: seven = star") == 4
    assert shown_by(table, "7 L7", "search: seven = star, +1 seven") == 3
    assert shown_by(table, "7 L7", "search: +1 seven") == 0


def test_f4_cards_in_hand_and_curse_cards_show_no_stars(table):
    game = table({"try": does()}, deck={"***": 1, "curse": 2}).get("***")
    assert game.act("try", draw=3).successes == 0


def test_t1_anyone_may_be_active_and_only_those_on_the_terrain_help(table):
    game = table({"try": does(), "move": {}}, strip(1), players=3)
    game.act("try", player=3).act("try", player=3).walk("011", player=2)
    assert game.choose(("shore.try", 1)).options == {(1,), (1, 3)}


def test_t2_actions_come_from_the_terrain_fog_events_hand_items_and_satchel(table):
    rest = {"actions": {"rest": {}}}
    cards = {
        "spring": card("permanent", "200", **rest),
        "map": card("quest", "201", **rest),
        "mat": item("202", "climb: -1 card", **rest),
        "nap": skill(**rest),
        "far": terrain("011", west="010", actions={"rest": {}}),
    }
    game = table({"dig": {}}, cards, setup=["take 200", "take 201", "take 202"], players=2)
    game.choose(("die", 1)).get("nap")
    shared = {"dig", "spring.rest", "map.rest"}
    assert game.actions(1) == {*shared, "fog.explore", "mat.rest", "nap.rest"}  # and no climb
    assert game.explore("011").actions(2) == shared


def test_t2_a_temporary_event_offers_its_action_once(table):
    game = table({"look": does("take 200")}, {"bird": card("temporary", "200", actions={"hunt": {}})})
    assert game.act("look").options == {("bird.hunt", 1), "pass"}
    assert game.choose("pass").actions() == {"look"}


def test_t3_a_prerequisite_must_hold(table):
    game = table({"dig": does("count holes"), "open": {"requires": ["holes >= 1"]}})
    assert game.actions() == {"dig"}
    assert game.act("dig").actions() == {"dig", "open"}


def test_t3_an_action_for_everyone_needs_everyone(table):
    game = table({"swim": {"everyone": True}, "move": {}}, strip(1), players=2)
    assert game.act("swim").last("party")["players"] == [1, 2]
    assert "swim" not in game.walk("011", player=2).actions(1)


def test_t3_nobody_new_joins_a_mandatory_event(table):
    wolf = card("temporary", "200", actions={"fight": {"mandatory": True}})
    game = table({"look": does("take 200")}, {"wolf": wolf}, players=3).act("look", helpers=[2])
    assert game.options == {("wolf.fight", 1), ("wolf.fight", 2)}
    assert game.choose(("wolf.fight", 2)).options == {(2,), (1, 2)}


def test_t3_a_terrain_s_mandatory_action_is_taken_on_each_arrival(table):
    game = table({"move": {}}, {"bog": terrain("011", west="010", actions={"pull": {"mandatory": True}})})
    for _ in range(2):
        assert game.walk("011").options == {("bog.pull", 1)}
        game.act("bog.pull").walk("010")


def test_t3_a_mandatory_event_on_the_first_terrain_is_met_once(table):
    mire = card("permanent", "200", actions={"pull": {"mandatory": True}})
    game = table({"dig": {}}, {"mire": mire}, shore={"events": ["200"]})
    assert game.actions() == {"mire.pull"}
    assert "dig" in game.act("mire.pull").actions()


def test_t4_an_action_is_barred_while_the_event_that_it_placed_is_attached(table):
    tracks = card("permanent", "200", copies=2, actions={"hunt": does("discard this")})
    game = table({"look": does("take 200")}, {"tracks": tracks})
    assert game.act("look").actions() == {"tracks.hunt"}
    assert game.act("tracks.hunt").actions() == {"look"}


def test_t5_content_may_add_action_types_and_resources(table):
    forge = {"forge": fails(type="forge", cost=3, discounts={"coal": 1})}
    with pytest.raises(InputError, match="forge"):
        table(forge)
    known = table().scenario.content
    assert (len(known.action_types), len(known.resources)) == (29 + 6, 8 + 3)
    game = table(
        forge,
        shore={"resources": ["coal"], "effects": ["forge: -1 card"]},
        action_types=[*known.action_types, "forge"],
        resources=[*known.resources, "coal"],
    )
    assert game.begin("forge").draws()[0] == 1

"""E and M."""

from collections import Counter

import pytest

from sim7c.content.loading import load
from sim7c.errors import InputError
from tests.kernel.rules.cards import PARANOID, card, does, fails, item, skill, strip

TIDE = {"tide": {"start": "010", "route": ["shore.wait"]}}
NAMES = ("ada", "bo", "cy")
OWN_CARDS = {f"{name}'s": skill(owner=name, durability=2, copies=2, actions={"craft": {}}) for name in NAMES}


def cast(table, actions=None, cards=None, *, rules=None, **more):
    """Ada and Bo play, and Cy waits."""
    rules = {"characters": ["ada", "bo"], **(rules or {})}
    characters = {name: {} for name in NAMES}
    return table(actions, OWN_CARDS | (cards or {}), players=2, characters=characters, rules=rules, **more)


def test_e1_the_party_wins_the_moment_every_curse_is_lifted(table):
    game = table({"one": does("lift ledge"), "two": does("lift tide", "discard 99", "discard 99")}, curses=TIDE)
    assert game.act("one").outcome is None
    assert (game.act("two").outcome, game.count("pile")) == ("won", 0)


def test_e1_the_party_loses_to_a_curse_that_can_no_longer_be_lifted(table):
    actions = {"lift": does("lift ledge"), "doom": does("doom ledge")}
    assert table(actions, curses=TIDE).act("doom").outcome == "lost_doom"
    assert table(actions, curses=TIDE).act("lift").act("doom").outcome is None


def test_e1_the_party_loses_when_every_adventure_is_over(table):
    assert cast(table, {"fall": does("everyone: eliminate")}).act("fall", helpers=[2]).outcome == "lost_party"


def test_e2_an_eliminated_character_s_cards_leave_and_a_new_one_plays_on(table):
    cards = {"axe": item("200"), "luck": card("bonus", "201"), "cold": card("state", "102")}
    game = cast(table, {"fall": does("eliminate")}, cards, setup=["take 200", "take 201", "take 102"])
    game.choose(("die", 1), 1).get("*").get("ada's").act("fall")
    assert (game.cards("past"), game.cards("stock"), game.cards("pile")) == (["axe", "luck"], ["cold"], ["*"])
    assert game.cards("away") == ["ada", "ada's", "ada's"]
    assert (game.cards("hand", player=1), game.cards("deck").count("cy's")) == (["cy"], 2)


def test_e2_the_player_need_not_go_on(table):
    game = cast(table, {"fall": does("eliminate")}, rules={"new_characters": False}).act("fall")
    assert (game.actions(1), game.actions(2)) == (set(), {"fall"})


def test_e3_a_player_who_is_away_keeps_their_hand_and_their_own_cards_leave(table):
    schedule = {"out": {"after": 4, "event": "leave", "player": 2}, "in": {"after": 6, "event": "return", "player": 2}}
    game = cast(table, {"move": {}}, strip(1), schedule=schedule).get("*", 2).get("bo's", 2)
    game.act("bo's.craft", player=2, helpers=[1]).choose(("die", 1)).act("wait")
    assert (game.hand(2), game.actions(2), game.cards("away")) == (["*"], set(), ["bo's"])
    assert game.choose(("drop", "bo's")).cards("away") == ["bo's", "bo's"]
    game.walk("011")
    assert (game.site(2), game.hand(2), game.cards("deck").count("bo's")) == ("011", ["*"], 2)


def test_e4_a_joining_character_brings_cards_and_lowers_the_limits(table):
    game = table({"move": {}}, strip(1), own={"LR": 5}, schedule={"in": {"after": 7, "event": "join"}})
    for _ in range(5):
        game.get("*")
    assert len(game.hand()) == 5
    game.walk("011")
    assert (game.site(2), game.hand(1), game.faces("deck")["LR"]) == ("011", ["*"] * 3, 10)


def deaths_survived(table, **more):
    """Each `die` draws the whole pile, with the deck empty."""
    game = table({"die": does("count lived", cost=3)}, deck={"*": 2}, **more)
    while game.outcome is None and len(game.all("revival")) < 9:
        game.act("wait", draw=3).act("die")
    assert game.counter("lived") == 0
    return len(game.all("revival"))


def test_m_normal_has_no_revival(table):
    assert deaths_survived(table) == 0


def test_m_easy_revives_once_and_the_interrupted_action_has_no_effect(table):
    assert deaths_survived(table, mode="easy") == 1
    game = table({"spill": does("discard 3", "discard 1", "discard 3", "count lived")}, deck={"curse": 2}, mode="easy")
    assert (game.act("spill").count("deck"), game.count("pile"), game.counter("lived")) == (3, 0, 0)


def test_m_easy_still_puts_away_a_card_that_was_taken_before_the_revival(table):
    gorge = card(
        "obstacle", "011", arrows={"west": "010", "east": "012"}, actions={"dig": does("replace this with 200")}
    )
    pit = card("terrain", "012", arrows={"west": "011"}, on_reveal=["discard 1", "discard 1"])
    game = table(cards={"gorge": gorge, "pit": pit, "map": card("quest", "200")}, deck={}, mode="easy")
    game.explore("011").act("gorge.dig")
    assert (len(game.all("revival")), game.cards("satchel")) == (1, ["map"])


def test_m_prodigy_adds_five_cards(table):
    assert table(mode="prodigy").faces("deck") - table().faces("deck") == {"*LR7": 5}


def test_m_immortal_revives_without_limit(table):
    assert deaths_survived(table, mode="immortal") == 9


def test_m_hardcore_starts_with_discards_and_recovers_one_card_fewer(table):
    game = table({"eat": does("recover 3"), "nibble": does("recover 1")}, mode="hardcore")
    assert [game.count("pile"), game.act("eat").count("pile"), game.act("nibble").count("pile")] == [5, 3, 2]


def traitors(game):
    return [event["player"] for event in game.all("seat", traitor=True)]


def test_m_traitor_deals_one_traitor_among_seven_fates(table):
    game = table(deck={}, players=3, mode="traitor")
    dealt = Counter(tuple(traitors(game.restart(number))) for number in range(700))
    assert set(dealt) == {(), (1,), (2,), (3,)}
    assert all(abs(dealt[player,] - 100) < 4 * (700 / 7 * 6 / 7) ** 0.5 for player in (1, 2, 3))
    with pytest.raises(InputError, match="2 or more"):
        table(mode="traitor")


def test_m_traitor_may_withhold_help_and_murder(table):
    game = cast(table, mode="traitor")
    assert "traitor.murder" not in next(game for number in range(99) if not traitors(game.restart(number))).actions(1)
    game = next(game for number in range(99) if traitors(game.restart(number)) == [1])
    game.begin("wait", player=2, helpers=[1]).choose("pass").draw(0)
    assert game.last("party")["players"] == [2]
    game.act("wait").act("traitor.murder", to=2, draw=game.count("deck"))
    assert "bo" in game.cards("away")


def test_m_modes_combine_but_only_one_sets_the_lives(table):
    assert table(mode="hardcore+prodigy").count("deck") == 20 + 5 - 5
    for mode in ("easy+hardcore", "easy+immortal", "hardcore+immortal"):
        with pytest.raises(InputError, match="cannot be combined"):
            table(mode=mode)


def test_m_revivals_are_a_house_rule(table):
    assert deaths_survived(table, rules={"revivals": 3}) == 3
    assert deaths_survived(table, rules={"revivals": 3}, mode="easy") == 4


def test_m_paranoia_can_be_off(table):
    game = table({"try": fails()}, {"paranoid": PARANOID}, players=2, rules={"paranoia": False})
    assert game.act("try", helpers=[2]).hand() == []


def test_m_banish_grounds_off_discards_a_hunting_ground(table):
    leave = {"actions": {"hunt": does("banish this")}}
    cards = {"deer": card("permanent", "200", hunting_ground=True, **leave), "idol": card("permanent", "201", **leave)}
    game = table(cards=cards, shore={"events": ["200", "201"]}, rules={"banish_grounds": False})
    assert (game.act("deer.hunt").act("idol.hunt").cards("past"), game.cards("banished")) == (["deer"], ["idol"])


def test_m_auto_success_at_so_many_cards(table):
    game = table({"try": fails()}, rules={"auto_success": 4})
    assert [game.act("try", draw=count).last("result")["success"] for count in (3, 4, 5)] == [False, True, True]


def test_m_strain_discards_what_has_come_due_after_the_consequence(table):
    game = table({"walk": does("recover 1", cost=3, locked=True)}, rules={"strain": 50})
    # 3, 6 and 9 cards drawn make 1, 3 and 4 due; each walk also recovers 1.
    assert [game.act("walk").count("pile") for _ in range(3)] == [3, 7, 10]


def test_m_strain_recovers_if_it_is_negative_without_a_mode_s_penalty(table):
    game = table({"walk": does(cost=4, locked=True)}, rules={"strain": -75}, mode="hardcore")
    assert [game.count("pile"), game.act("walk").count("pile")] == [5, 6]


def test_m_leave_out_keeps_tagged_cards_in_the_box(table):
    cards = {"dull": skill(tags=["dull"]), "fog": card("quest", "200", tags=["dull"])}
    game = table(cards=cards, deck={}, setup=["take 200"], rules={"leave_out": ["dull"]})
    assert (game.cards("deck"), game.cards("satchel")) == (["curse"], [])


def test_m_characters_may_be_the_user_s_own(table):
    characters = {"stock": {}, "mine": {"effects": ["any: +2 successes"]}}
    game = table(cards={"knack": skill(owner="mine")}, deck={}, characters=characters, rules={"characters": ["mine"]})
    assert (game.cards("deck"), game.act("wait").successes) == (["curse", "knack"], 2)


def test_m_curses_can_be_seven_at_once(table):
    names = ["ledge", *"abcdef"]
    game = table({name: does(f"lift {name}") for name in names}, curses=dict.fromkeys(names[1:], TIDE["tide"]))
    assert game.faces("deck")["curse"] == 7
    assert [game.act(name).outcome for name in names] == [None] * 6 + ["won"]


def test_m_saving_can_be_off(table):
    assert "save" in table(rules={"save_interval": 1}).act("wait").options
    assert "save" not in table(rules={"save_interval": 1, "saving": False}).act("wait").options


def test_m_five_players_play_with_limits_of_the_user_s_own(table):
    with pytest.raises(InputError, match="five_players"):
        table(players=5)
    limits = "rules.five_players={items = 1, item_size = 2, skill_hand = 1, bonus_hand = 1}"
    assert table(scenario=load("voracious-goddess", overrides=[limits]), players=5).count("deck") == 65
    game = table(players=5, rules={"five_players": {"items": 1, "item_size": 2, "skill_hand": 1, "bonus_hand": 1}})
    assert game.get("*", 5).get("*", 5).hand(5) == ["*"]

"""A and D."""

import pytest

from tests.kernel.rules.cards import PARANOID, card, does, fails, item, skill


def test_a1_an_item_loses_one_point_and_each_matching_effect_applies_once(table):
    cards = {"rope": item("200", "climb: +1 success", "swim: +4 successes"), "hook": item("201", "climb: +2 successes")}
    game = table({"climb": {}}, cards, setup=["take 200", "take 201"]).choose(("die", 1), ("join", "rope"))
    assert game.begin("climb").choose("rope").decision == "draw"
    assert game.draw(0).successes == 3
    assert game.items() == {("hook", "rope"): 2}
    assert game.act("climb", draw=0).successes == 0


def test_a1_the_last_point_still_works(table):
    game = table({"climb": {}}, {"rope": item("200", "climb: +1 success", durability=1)}, setup=["take 200"])
    assert game.choose(("die", 1)).act("climb", use=["rope"], draw=0).successes == 1


def test_a1_only_the_items_of_those_involved_can_be_used(table):
    game = table({"climb": {}}, {"rope": item("200", "climb: +1 success")}, setup=["take 200"], players=2)
    assert game.choose(("die", 2)).begin("climb").decision == "draw"
    assert game.draw(0).begin("climb", helpers=[2]).options == {"rope", "pass"}


def test_a2_a_reduction_on_a_locked_action_is_all_or_nothing(table):
    game = table({"fight": {"cost": 7, "need": 4, "locked": True}}, {"tactics": skill("fight: -3 cards")})
    assert game.get("tactics").begin("fight").draws() == [4, 7]


def test_a2_reductions_from_events_and_the_satchel_are_separate(table):
    cards = {"ledge": card("permanent", "200", "fight: -1 card"), "map": card("quest", "201", "fight: -3 cards")}
    game = table({"fight": {"cost": 7, "locked": True}}, cards, setup=["take 200", "take 201"])
    assert game.begin("fight").draws() == [3, 4, 6, 7]


def test_a2_the_success_of_an_effect_may_be_had_without_its_reduction(table):
    game = table({"dig": {"cost": 3, "locked": True}}, deck={"-": 9}, shore={"effects": ["dig: -2 cards, +1 success"]})
    assert game.act("dig", draw=3).successes == 1


def test_a2_a_group_may_draw_fewer_and_need_more(table):
    climbs = {"climb": {"cost": 4, "need": 1}, "fight": {"cost": 4, "need": 1, "locked": True}}
    assert table(climbs, players=2).act("climb", helpers=[2], draw=2).last("result")["need"] == 3
    assert table(climbs, players=2).begin("climb").draws()[0] == 4
    assert table(climbs, players=2).begin("fight", helpers=[2]).draws() == [4]


def test_a2_the_cost_stops_at_zero_and_more_may_be_drawn(table):
    game = table({"dig": {"cost": 1}}, deck={"*": 4}, shore={"effects": ["dig: -3 cards"]})
    assert game.begin("dig").draws() == [0, 1, 2, 3, 4, 5]
    assert game.cards("revealed") == []


@pytest.mark.parametrize(("need", "won"), [(3, 1), (4, 0)])
def test_a3_meeting_the_need_is_a_success(table, need, won):
    game = table({"dig": does("count won", need=need)}, {"knack": skill("any: +1 success")}, deck={"*": 2})
    assert game.get("knack").act("dig", draw=3).counter("won") == won
    assert game.hand() == ["knack"]


def test_a3_a_card_is_discarded_on_use_only_if_it_says_so(table):
    game = table({"dig": {"need": 2}}, {"effort": skill("dig: +2 successes by discarding this")}).get("effort")
    assert game.begin("dig").draw(0).choose("effort").last("result")["success"]
    assert (game.hand(), game.cards("pile")) == ([], ["effort"])


def test_a4_one_skill_card_may_be_kept_win_or_lose(table):
    game = table({"try": fails()}, deck={"*": 1, "L": 1}, players=3).begin("try", helpers=[2]).draw(3)
    assert game.options == {("*", 1), ("*", 2), ("L", 1), ("L", 2), "pass"}
    assert game.choose(("L", 2)).decision == "action"
    assert (game.hand(2), game.cards("pile")) == (["L"], ["*", "curse"])


def test_a4_a_character_s_own_card_goes_only_to_that_character(table):
    cast = {"characters": {"ada": {}, "bo": {}}, "rules": {"characters": ["ada", "bo"]}}
    game = table(cards={"trick": skill(owner="bo")}, deck={}, players=2, **cast)
    assert game.begin("wait", helpers=[2]).draw(2).options == {("trick", 2), "pass"}


def test_a4_nothing_is_kept_with_a_skill_limit_of_zero(table):
    assert table(rules={"skill_hand": 0}).begin("wait").draw(5).decision == "action"


def test_a5_revealed_cards_and_worn_items_are_discarded_before_the_consequence(table):
    cards = {"spade": skill("dig: +1 success", durability=1, actions={"craft": {}})}
    game = table({"dig": {"success": ["recover 20"]}, "look": does()}, cards).get("spade")
    game.act("spade.craft").choose(("die", 1))
    assert game.act("look", draw=3).count("pile") == 3
    assert "spade" in game.act("dig", use=["spade"], draw=2).cards("deck")
    assert (game.items(), game.count("pile")) == ({}, 0)


def test_a6_consequences_fall_on_the_active_character_unless_they_say_otherwise(table):
    actions = {"one": does("take 101"), "all": does("everyone: take 102")}
    cards = {"tired": card("state", "101", copies=5), "cold": card("state", "102", copies=5)}
    game = table(actions, cards, players=3).act("one", player=2, helpers=[1]).act("all", player=2, helpers=[1])
    assert [game.hand(player) for player in (1, 2, 3)] == [["cold"], ["cold", "tired"], []]


def test_a6_a_group_s_failure_makes_the_active_character_paranoid(table):
    game = table({"try": fails("count falls")}, {"paranoid": PARANOID}, players=2)
    assert game.act("try").act("wait", helpers=[2]).cards("hand", kind="state") == []
    game.act("try", player=2, helpers=[1])
    assert (game.hand(1), game.hand(2), game.counter("falls")) == ([], ["paranoid"], 2)


def test_a7_the_skill_and_bonus_limits_are_separate_and_apply_at_the_end(table):
    cards = {"luck": card("bonus", "200")}
    game = table({"dig": does("count dug")}, cards, deck={"*": 1, "L": 1}, setup=["take 200"], rules={"skill_hand": 1})
    game.choose(1).get("*").begin("dig").draw(2).choose(("L", 1))
    assert (game.counter("dug"), game.decision, game.options) == (1, "limit", {"*", "L"})
    assert game.choose("*").hand() == ["L", "luck"]


def test_a8_mastery_shuffles_back_any_cards_of_a_small_successful_draw(table):
    def drawn(action, count):
        game = table({"try": fails(), "do": does()}, deck={"*": 1, "L": 1}, shore={"effects": ["any: mastery 3"]})
        return game.begin(action).draw(count)

    assert drawn("do", 3).choose("*", "curse", "pass", "pass").cards("deck") == ["*", "curse"]
    assert drawn("try", 3).decision == "keep"
    assert table(shore={"effects": ["any: mastery 3"]}).begin("wait").draw(4).decision == "keep"


def down_to_the_curse(table, actions, **more):
    """A game whose pile holds two Skill cards, and whose deck holds only the Curse card."""
    actions = {"spill": does("discard 2"), **actions}
    game = table(actions, deck={"*": 1, "L": 1}, **more)
    return next(game for number in range(99) if game.restart(number).act("spill").cards("deck") == ["curse"])


def test_a8_cards_from_the_pile_are_not_shuffled_back(table):
    game = down_to_the_curse(table, {"dig": {}}, shore={"effects": ["dig: mastery 1"]})
    assert game.begin("dig").draw(3).options == {"curse", "pass"}


def test_d1_a_curse_card_from_the_deck_is_harmless(table):
    game = table(deck={"curse": 3}).act("wait", draw=4)
    assert (game.outcome, game.cards("pile")) == (None, ["curse"] * 4)


def test_d2_the_pile_supplies_what_the_deck_cannot_and_does_not_become_a_deck(table):
    game = down_to_the_curse(table, {"dig": {"cost": 9, "need": 1, "locked": True}})
    game.begin("dig").draw(9)
    assert (game.outcome, game.cards("revealed"), game.successes) == (None, ["*", "L", "curse"], 1)
    game.choose(("*", 1))
    assert (game.hand(), game.cards("deck"), game.cards("pile")) == (["*"], [], ["L", "curse"])


def test_d2_a_curse_card_from_the_pile_loses_before_successes_are_counted(table):
    game = table({"win": does("lift ledge", cost=3)}, deck={"*": 2}).act("wait", draw=3).act("win")
    assert (game.outcome, len(game.all("result"))) == ("lost_draw", 1)


def test_d2_the_pile_cannot_be_looked_through_once_the_deck_is_empty(table):
    game = table({"fetch": does("fetch")}, deck={"*": 3})
    assert game.act("fetch", draw=3).decision == "fetch"
    assert game.choose("pass").act("fetch", draw=1).decision == "action"


def test_d3_forced_discards_are_set_aside_until_the_last_is_seen(table):
    game = table({"spill": does("discard 5")}, deck={"*": 2}).act("spill")
    assert (game.outcome, game.count("pile")) == (None, 3)
    assert game.act("spill").outcome == "lost_discard"


def test_d4_recovery_shuffles_back_random_cards_curse_cards_too(table):
    game = table({"eat": does("recover 2"), "feast": does("recover 9")}, deck={"*": 1, "L": 1})
    decks = {tuple(game.restart(number).act("eat", draw=3).cards("deck")) for number in range(20)}
    assert decks == {("*", "L"), ("*", "curse"), ("L", "curse")}
    assert game.act("feast").count("deck") == 3


def test_d4_some_effects_choose_cards_of_the_pile(table):
    actions = {"rest": does("restore 2"), "think": does("fetch will")}
    game = down_to_the_curse(table, actions)
    assert game.act("rest").choose("L", "pass").cards("deck") == ["L", "curse"]
    game = table(actions, {"grit": skill(keywords=["will"], copies=9)}, deck={"*": 9}).act("think", draw=18)
    assert game.options == {"grit", "pass"}
    assert game.choose("grit").hand() == ["grit"]

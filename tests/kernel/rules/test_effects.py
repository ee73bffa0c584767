"""Rulings on effects and conditions: banners, replacing, amounts, decisions and prices."""

import pytest

from tests.kernel.rules.cards import card, does, fails, item, terrain
from tests.kernel.rules.table import Table

GEARS = {
    "small": card("quest", "016", banners={"gear": 6}),
    "large": card("quest", "032", banners={"gear": 6}),
    **{f"c{number}": card("quest", number) for number in ("021", "027", "033")},
}
FOOD = {"ration": item("020", durability=1, copies=3, keywords=["food"])}


def test_c3_the_values_of_several_banners_add_up():
    table = Table({"turn": does("take 021 banner gear each")}, GEARS, setup=["take 016", "take 032"]).act("turn")
    assert table.options == {"pass", "027", "033"}
    assert "c033" in table.choose("033").cards("satchel")
    assert "adds to the number: 6 for large, 6 for small" in table.transcript


def test_c3_a_total_needs_the_cards_that_make_it_and_no_card_for_the_steps_between():
    cards = {name: one for name, one in GEARS.items() if name != "c027"}
    turn = {"turn": does("take 021 banner gear each")}
    assert Table(turn, cards, setup=["take 016", "take 032"]).act("turn").options == {"pass", "033"}
    assert "c021" in Table(turn, cards, setup=["take 016"]).act("turn").cards("satchel")


def test_c3_an_item_loses_one_point_however_many_of_its_cards_are_added():
    cards = GEARS | {"cog": item("040", copies=2, banners={"gear": 6})}
    table = Table({"turn": does("take 021 banner gear each")}, cards, setup=["take 040", "take 040"])
    table.choose(("die", 1), ("join", "cog")).act("turn").choose("033")
    assert table.items() == {("cog", "cog"): 2}


def test_c3_a_total_takes_no_item_where_quest_items_make_it():
    cards = GEARS | {"cog": item("015", banners={"gear": 6})}
    table = Table({"turn": does("take 021 banner gear each")}, cards, setup=["take 015", "take 016"])
    assert table.choose(("die", 1)).act("turn").choose("027").items() == {("cog",): 3}


def test_c8_an_event_replaces_its_terrain_which_keeps_its_arrows_and_events():
    cards = {
        "lever": card("permanent", "022", actions={"pull": does("replace terrain with 024")}),
        "dock": terrain("024", actions={"dive": does()}),
        "dune": terrain("011", west="010"),
    }
    table = Table(cards=cards, setup=["take 022"]).act("lever.pull")
    assert (table.board(), table.cards("past"), table.site()) == ({"010": "dock"}, ["shore"], "010")
    assert table.actions() == {"dock.dive", "lever.pull", "fog.explore"}
    assert "laid: dock (010)" in table.transcript


def test_t4_the_bar_passes_to_the_event_that_replaces_the_first():
    cards = {
        "ground": card("permanent", "012", actions={"hunt": does("replace this with gold")}),
        "bare": card("permanent", "012", color="gold", actions={"leave": does("discard this")}),
    }
    table = Table({"observe": does("take 012")}, cards).act("observe").act("ground.hunt")
    assert table.actions() == {"bare.leave"}
    assert table.act("bare.leave").actions() == {"observe"}


@pytest.mark.parametrize(("kind", "keys", "face"), [("skill", {"face": "**"}, "**"), ("curse", {}, "curse")])
def test_c6_a_numbered_action_card_joins_the_deck_only_when_it_is_taken(kind, keys, face):
    table = Table({"dig": does("take 750")}, {"root": card(kind, "750", **keys)})
    before = table.faces("deck")
    assert before == {"*": 19, "curse": 1}
    assert table.act("dig").faces("deck") - before == {face: 1}
    assert table.act("dig").count("deck") == 21
    assert "shuffled into the deck: root" in table.transcript


def test_c6_a_numbered_skill_card_that_is_shown_and_not_chosen_goes_to_the_past():
    cards = {"root": card("skill", "750", face="**"), "herb": card("skill", "750", face="L")}
    table = Table({"dig": does("reveal 2 of 750")}, cards).act("dig").choose("root")
    assert (table.cards("past"), table.count("deck"), table.count("pile")) == (["herb"], 21, 0)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_a2_cost_and_need_go_by_the_player_count(players):
    table = Table({"climb": does(cost=[1, 2, 3, 4], need=[3, 4, 5, 6], locked=True)}, players=players).act("climb")
    assert (table.last("draw")["cards"], table.last("draw")["need"]) == (players, players + 2)


@pytest.mark.parametrize(("unit", "times"), [("player", 3), ("involved character", 2), ("success", 4), ("debt", 5)])
def test_a6_an_amount_is_multiplied_by_what_follows_per(unit, times):
    toll = does(f"discard 2 per {unit}", cost=4, locked=True)
    table = Table({"toll": toll}, deck={"*": 40, "curse": 0}, players=3, setup=["count debt 5"], game=1)
    table.act("toll", helpers=[2])
    assert table.successes == 4
    assert table.count("pile") == 4 + 2 * times


def test_a6_an_effect_with_no_amount_is_repeated_and_with_no_success_it_does_nothing():
    cards = {"pelt": card("quest", "020", copies=9)}
    table = Table({"hunt": does("take 020 per success")}, cards, deck={"*": 40}, game=1)
    assert table.act("hunt", draw=0).count("satchel") == 0
    assert table.act("hunt", draw=3).count("satchel") == table.successes == 3


def test_a6_may_is_a_decision_on_all_that_follows_it():
    table = Table({"pray": does("count a; may discard 2; count b", "count c")})
    assert table.act("pray").options == {"pass", "discard 2 from the deck, then raise b by 1"}
    table.choose("pass").act("pray").choose("discard 2 from the deck, then raise b by 1")
    assert (table.count("pile"), *map(table.counter, "abc")) == (2, 2, 1, 2)
    assert "Player 1 does without: discard 2 from the deck, then raise b by 1" in table.transcript


def test_a6_either_takes_exactly_one_option_for_each_who_faces_it():
    table = Table({"storm": does("everyone: either discard 1 or count wet")}, players=2).act("storm", helpers=[2])
    assert table.options == {"discard 1 from the deck", "raise wet by 1"}
    table.choose("discard 1 from the deck", "raise wet by 1")
    assert (table.count("pile"), table.counter("wet"), table.decision) == (1, 1, "action")
    assert "Player 2 chooses: raise wet by 1" in table.transcript


@pytest.mark.parametrize(
    "price", ["spend coins 2", "give up 030", "give up 2 food", "discard 1 from hand", "lose 2 durability"]
)
def test_a6_an_option_is_not_offered_if_its_price_cannot_be_paid(price):
    actions = {"buy": does(f"may {price}; count bought"), "pay": does(f"either {price} or count owed")}
    table = Table(actions, FOOD | {"idol": card("quest", "030")}, setup=["count coins", "take 020"])
    table.choose(("die", 1)).act("buy").act("pay")
    assert (table.counter("bought"), table.counter("owed"), table.items()) == (0, 1, {("ration",): 1})


@pytest.mark.parametrize("price", ["give up 030 per coins", "give up 030; give up 030", "spend coins 1; spend coins 2"])
def test_a6_a_price_in_several_parts_is_offered_only_if_all_of_it_can_be_paid(price):
    actions = {"buy": does(f"may {price}; count bought")}
    table = Table(actions, {"idol": card("quest", "030", copies=3)}, setup=["count coins 2", "take 030"])
    assert table.act("buy").decision == "action"
    table = Table(actions, {"idol": card("quest", "030", copies=3)}, setup=["count coins 3", *["take 030"] * 3])
    assert table.act("buy").decision == "option"


def test_a6_where_no_option_can_be_paid_any_is_taken_as_far_as_it_goes():
    table = Table({"pay": does("either spend coins 2 or give up food")}, FOOD, setup=["count coins"]).act("pay")
    assert table.choose("lower coins by 2").counter("coins") == 0


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("a >= 3 or b >= 3", True),
        ("a >= 3 or b >= 4", False),
        ("a >= 2 and b >= 4", False),
        ("a >= 9 and b >= 9 or b == 3 and not a == 0", True),
        ("b == 3 and a >= 9 or a >= 9 and b == 3", False),
        ("a < b", True),
        ("a >= b", False),
        ("a == players", True),
        ("not b > players", False),
        ("holding food or a <= involved", True),
    ],
)
def test_t3_conditions_are_joined_and_compare_one_value_with_another(condition, holds):
    actions = {"try": does(f"if {condition}: count yes"), "guarded": does(requires=[condition])}
    table = Table(actions, FOOD, players=2, setup=["count a 2", "count b 3"])
    assert ("guarded" in table.actions()) == holds
    assert table.act("try", helpers=[2]).counter("yes") == holds


def test_t3_a_test_of_the_character_looks_at_the_one_to_whom_the_effect_applies():
    actions = {"dig": does("everyone: if character is miner: count ore"), "blast": does(requires=["character is cook"])}
    cast = {"characters": {"miner": {}, "sailor": {}, "cook": {}}, "rules": {"characters": ["miner", "sailor"]}}
    table = Table(actions, players=2, **cast)
    assert table.act("dig", player=2).counter("ore") == 0
    assert table.act("dig", player=2, helpers=[1]).counter("ore") == 1
    assert "blast" not in table.actions()


def test_i3_a_keyword_is_given_up_from_the_hand_the_inventory_or_the_satchel():
    cards = FOOD | {
        "berry": card("bonus", "021", keywords=["food"]),
        "honey": card("quest", "022", keywords=["food"]),
        "rope": item("023"),
    }
    table = Table({"feed": does("give up 2 food")}, cards, setup=["take 023", "take 020", "take 021", "take 022"])
    table.choose(("die", 1), ("join", "rope"), 1).act("feed")
    assert table.options == {"ration", "berry", "honey"}
    table.choose("ration", "honey")
    assert (table.items(), table.hand(), table.cards("past")) == ({("rope",): 3}, ["berry"], ["honey", "ration"])
    assert "give up 2 food" in table.transcript


def test_a6_discarding_from_the_hand_takes_skill_and_bonus_cards_and_no_more_than_there_are():
    cards = FOOD | {"berry": card("bonus", "021"), "tired": card("state", "101")}
    actions = {"slip": does("discard 1 from hand"), "fall": fails("discard 5 from hand")}
    table = Table(actions, cards, setup=["take 020", "take 021", "take 101"]).choose(("die", 1), 1).get("*")
    assert table.act("slip").options == {"*", "berry"}
    table.choose("berry").act("fall")
    assert (table.hand(), table.items(), table.cards("pile")) == (["tired"], {("ration",): 1}, ["*"])
    assert "discard 1 from the hand" in table.transcript


def test_i6_a_repair_is_spread_over_the_items_and_stops_at_six():
    cards = {"axe": item("020", durability=5), "rope": item("021", durability=2)}
    table = Table({"mend": does("repair 3"), "forge": does("repair 9")}, cards, setup=["take 020", "take 021"])
    assert table.choose(("die", 1), ("die", 1)).act("mend").options == {"axe", "rope"}
    assert table.choose("axe").items() == {("axe",): 6, ("rope",): 4}
    assert table.act("forge").items() == {("axe",): 6, ("rope",): 6}
    assert "item 2 of Player 1 is now at 4" in table.transcript


def test_m_curses_sixteen_are_played_at_once_and_the_last_one_wins():
    others = {f"c{index}": {"start": "010", "route": ["shore.wait"]} for index in range(15)}
    actions = {"most": does("lift ledge", *(f"lift c{index}" for index in range(14))), "last": does("lift c14")}
    table = Table(actions, curses=others)
    assert table.faces("deck")["curse"] == 16
    assert table.act("most").outcome is None
    assert table.act("last").outcome == "won"

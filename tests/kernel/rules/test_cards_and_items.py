"""C and I."""

import pytest

from tests.kernel.rules.cards import card, does, item, skill, strip, terrain


def met(game):
    return [event["card"] for event in game.all("card", to="shown")][1:]


def test_c1_green_comes_before_gold_and_then_the_past_returns(table):
    cards = {
        "green": card("temporary", "200", copies=2),
        "gold": card("temporary", "200", color="gold"),
        "other": card("temporary", "201"),
    }
    game = table({"look": does("take 200")}, cards, setup=["take 201"])
    for _ in range(4):
        game.act("look")
    assert met(game) == ["other", "green", "green", "gold", "green"]
    assert game.cards("past") == ["green"]


def test_c1_the_card_is_random_and_with_none_left_nothing_happens(table):
    game = table({"look": does("take 200")}, {"map": card("quest", "200"), "key": card("quest", "200")})
    assert {met(game.restart(number).act("look"))[0] for number in range(12)} == {"map", "key"}
    assert game.act("look").act("look").cards("satchel") == ["key", "map"]


def test_c2_white_numbers_are_a_series_of_their_own(table):
    cards = {"cloud": card("temporary", "200", color="white"), "stone": card("quest", "200")}
    game = table({"sky": does("take white 200"), "ground": does("take 200")}, cards)
    assert met(game.act("sky").act("sky")) == ["cloud", "cloud"]
    assert met(game.act("ground").act("ground")) == ["cloud", "cloud", "stone"]


def test_c3_a_banner_adds_the_value_of_a_matching_card(table):
    cards = {
        "lens": item("300", banners={"eye": 3}),
        "map": card("quest", "301", banners={"eye": 5}),
        "key": card("quest", "302", banners={"lock": 3}),
        **{f"find {number}": card("temporary", number) for number in ("200", "203", "205")},
    }
    game = table({"look": does("take 200 banner eye")}, cards, setup=["take 300", "take 301", "take 302"])
    assert game.choose(("die", 1)).act("look").options == {"lens", "map", "pass"}
    game.choose("lens").act("look").choose("map").act("look").choose("pass")
    assert met(game)[3:] == ["find 203", "find 205", "find 200"]
    assert game.items() == {("lens",): 2}


def test_c4_the_active_character_takes_first_and_each_card_is_resolved_before_the_next(table):
    cards = {"cold": card("state", "102", copies=5, on_reveal=["count chills"])}
    game = table({"swim": does("everyone: take 102")}, cards, players=3).act("swim", player=2, helpers=[1, 3])
    order = [(event["effect"], event["player"]) for event in game.all("effect")]
    assert order == [(verb, player) for player in (2, 1, 3) for verb in ("take", "count")]


@pytest.mark.parametrize(
    ("fate", "adventure", "action"),
    [("discard", "past", "pile"), ("banish", "banished", "banished"), ("return", "stock", "deck")],
)
def test_c5_discarded_banished_and_returned_cards_go_their_own_ways(table, fate, adventure, action):
    leave = {"actions": {"leave": does(f"{fate} this")}}
    game = table(cards={"map": card("quest", "200", **leave), "idea": skill(**leave)}, setup=["take 200"])
    game.get("idea").act("idea.leave").act("map.leave")
    assert "map" in game.cards(adventure)
    assert "idea" in game.cards(action)


def test_c5_gold_replaces_a_banished_green_card(table):
    cards = {"ruin": terrain("010", keys={"color": "gold"}), "deer": card("temporary", "200", copies=2)}
    game = table({"dig": does("banish 200", "replace this with gold")}, cards).act("dig")
    assert (game.board(), game.cards("banished")) == ({"010": "ruin"}, ["deer", "shore"])
    assert game.all("card", to="event") == []


def test_c6_a_permanent_event_lends_its_terrain_actions_resources_and_effects(table):
    grove = card("permanent", "200", "craft: -1 card", resources=["wood"], actions={"rest": {}})
    game = table({"craft": {"cost": 4, "discounts": {"wood": 2}}}, {"grove": grove}, setup=["take 200"])
    assert (game.cards("board", site="010"), game.actions()) == (["grove", "shore"], {"craft", "grove.rest"})
    assert game.begin("craft").draws()[0] == 1


def test_c6_a_temporary_event_is_resolved_and_then_discarded_or_banished(table):
    cards = {"rain": card("temporary", "200", on_reveal=["count wet"]), "omen": card("temporary", "201", banish=True)}
    game = table(cards=cards, setup=["take 200", "take 201"])
    assert (game.counter("wet"), game.cards("past"), game.cards("banished")) == (1, ["rain"], ["omen"])


def test_c6_a_temporary_event_that_draws_itself_again_is_offered_again(table):
    echo = card("temporary", "200", actions={"listen": does("return this", "take 200")})
    assert table(cards={"echo": echo}, setup=["take 200"]).act("echo.listen").actions() == {"echo.listen"}


def test_c6_a_found_card_is_kept_given_to_someone_involved_or_discarded(table):
    cards = {"axe": item("200"), "luck": card("bonus", "201")}
    game = table({"look": does("take 200", "take 201")}, cards, players=3).act("look", helpers=[3])
    assert game.options == {("die", 1), ("die", 3), "pass"}
    assert game.choose("pass").options == {1, 3, "pass"}
    assert (game.choose(3).hand(3), game.cards("past")) == (["luck"], ["axe"])


def test_c6_among_prey_a_predator_must_be_faced(table):
    prey = {"hare": card("quest", "200"), "deer": card("quest", "200")}
    game = table({"hunt": does("reveal 3 of 200")}, prey).act("hunt").choose("deer")
    assert (game.cards("satchel"), game.cards("past")) == (["deer"], ["hare"])
    game = table({"hunt": does("reveal 3 of 200")}, prey | {"bear": card("quest", "200", predator=True)})
    assert game.act("hunt").cards("satchel") == ["bear"]


STATES = {
    "tired": card("state", "101", copies=5, discards=True, actions={"rest": {"success": ["return this"]}}),
    "cold": card("state", "102", copies=5, discards=True),
}
MISHAPS = {"toil": does("take 101"), "freeze": does("take 102"), "both": does("take 101", "take 102")}


def test_c7_a_state_discards_a_card_for_the_character_and_each_state_held(table):
    game = table(MISHAPS, STATES, rules={"skill_hand": 0, "bonus_hand": 0})
    assert game.act("both").count("pile") == 1 + 2
    assert game.act("toil").count("pile") == 1 + 2 + 3
    assert (game.hand(), game.cards("stock")) == (["cold", "tired"], ["tired"])
    assert game.act("tired.rest").hand() == ["cold"]


def test_c7_a_state_replaces_no_other_kind_of_card_with_its_number(table):
    cards = {"charm": card("bonus", "200"), "jinx": card("state", "200", color="gold", copies=2)}
    game = table({"search": does("take 200")}, cards, setup=["take 200"]).choose(1).act("search").act("search")
    assert (game.hand(), game.cards("stock")) == (["charm", "jinx"], ["jinx"])


def test_c7_an_effect_may_prevent_a_state_or_skip_its_discards(table):
    cards = {
        "furs": item("200", "prevent 102"),
        "calm": skill("skip state discards by discarding 1 anger"),
        "rage": skill(keywords=["anger"]),
    }
    game = table(MISHAPS, STATES | cards, setup=["take 200"]).choose(("die", 1)).get("calm").get("rage")
    assert (game.act("freeze").hand(), game.count("pile")) == (["calm", "rage"], 0)
    assert (game.act("toil").choose("yes").hand(), game.cards("pile")) == (["calm", "tired"], ["rage"])


def test_c8_a_hidden_number_replaces_its_card_and_is_no_action(table):
    actions = {"spot": does("replace this with 044", secret="hidden"), "think": does("take 200", secret="riddle")}
    game = table(actions, {"cave": terrain("044"), "key": card("quest", "200")}).act("think")
    game.choose(("shore.spot", 1))
    assert (game.board(), game.cards("satchel"), game.last("ready")["actions"]) == ({"010": "cave"}, ["key"], 1)


def test_c8_a_hidden_number_is_aimed_at_nobody(table):
    game = table({"spot": does("murder", secret="hidden")}, players=2).choose(("shore.spot", 1))
    assert (game.decision, game.all("seat", present=False)) == ("action", [])


def test_c9_experience_buys_advanced_skills_for_the_deck(table):
    cards = {
        "lesson": card("experience", "003", copies=3),
        **{name: {"kind": "advanced", "face": "*7", "price": price} for name, price in (("a", 2), ("b", 3), ("c", 4))},
    }
    game = table({"study": does("learn 3")}, cards, deck={}, setup=["take 003"] * 3).act("study")
    assert game.options == {"a", "b", "pass"}
    assert (game.choose("a").cards("deck"), game.cards("satchel")) == (["a", "curse"], ["lesson"])


SPEAR = skill("hunt: +1 success", durability=2, actions={"craft": {"cost": 4, "discounts": {"wood": 1, "fire": 2}}})


def test_i1_crafting_turns_a_skill_card_into_an_item(table):
    game = table({"hunt": {}}, {"spear": SPEAR}).get("spear")
    assert game.act("hunt", draw=0).successes == 0
    assert game.begin("spear.craft").draws()[0] == 4
    game.draw(4).choose("pass", ("die", 1))
    assert (game.hand(), game.items(), game.actions()) == ([], {("spear",): 2}, {"hunt"})


def test_i1_resources_and_a_fire_figure_lower_the_cost(table):
    game = table({"light": does("light fire")}, {"spear": SPEAR}, shore={"resources": ["wood"]}).get("spear")
    assert game.begin("spear.craft").draws()[0] == 3
    assert game.restart(0).get("spear").act("light").begin("spear.craft").draws()[0] == 1


def test_i1_a_character_has_one_fire_figure(table):
    cards = {"flint": card("quest", "200", actions={"light": does("light fire")}), **strip(1)}
    game = table({"move": {}, "cook": does(requires=["near fire"])}, cards, setup=["take 200"])
    assert "cook" in game.act("flint.light").actions()
    assert "cook" not in game.walk("011").act("flint.light").walk("010").actions()


def test_i2_joining_adds_durability_only_for_a_keyword_of_the_top_card(table):
    cards = {
        "top": item("200", durability=3, keywords=["will"]),
        "both": item("201", durability=2, keywords=["will", "agility"]),
        "nimble": item("202", durability=1, keywords=["agility"]),
        "sturdy": item("203", durability=4, keywords=["will"]),
    }
    game = table(cards=cards, setup=[f"take {number}" for number in range(200, 204)]).choose(("die", 1))
    assert [list(game.choose(("join", "top")).items().values()) for _ in range(3)] == [[5], [5], [6]]


def axe_and_net(table, actions=None, **more):
    """Player 1 has both, as one item at 3."""
    cards = {"axe": item("200"), "net": item("201"), "oar": item("202", durability=2), **strip(1)}
    game = table(
        {"move": {}, "find": does("take 202"), **(actions or {})}, cards, setup=["take 200", "take 201"], **more
    )
    return game.choose(("die", 1), ("join", "axe"))


def test_i3_an_item_is_dropped_whole(table):
    game = axe_and_net(table)
    assert {option for option in game.options if option[0] == "drop"} == {("drop", "axe")}
    assert (game.choose(("drop", "axe")).items(), game.cards("past")) == ({}, ["axe", "net"])


def test_i3_an_effect_takes_one_card_out_and_leaves_the_die(table):
    assert axe_and_net(table, {"offer": does("give up 200")}).act("offer").items() == {("net",): 3}


def test_i4_eating_uses_the_item_and_one_food_card(table):
    meat = item("200", durability=1, copies=2, keywords=["food"], actions={"eat": {"success": ["recover 3"]}})
    game = table(cards={"meat": meat}, setup=["take 200", "take 200", "discard 9"]).choose(("die", 1), ("join", "meat"))
    assert (game.act("meat.eat").items(), game.count("pile")) == ({("meat",): 1}, 6)


def test_i4_an_action_on_an_item_uses_it(table):
    flute = item("200", "listen: +2 successes", actions={"listen": {}})
    game = table(cards={"flute": flute}, setup=["take 200"]).choose(("die", 1)).act("flute.listen")
    assert (game.items(), game.successes) == ({("flute",): 2}, 2)


def test_i5_whole_items_are_given_or_swapped_for_two_discards(table):
    game = axe_and_net(table, players=2).act("find", player=2).choose(("die", 2), ("swap", "axe", "oar"))
    assert (game.items(1), game.items(2), game.count("pile")) == ({("oar",): 2}, {("axe", "net"): 3}, 2)
    game.choose(("give", "oar", 2))
    assert (game.items(2), game.count("pile")) == ({("axe", "net"): 3, ("oar",): 2}, 4)


def test_i5_characters_apart_cannot_trade(table):
    game = axe_and_net(table, players=2)
    assert ("give", "axe", 2) in game.options
    assert ("give", "axe", 2) not in game.walk("011").options


def test_i6_lost_durability_is_spread_as_those_involved_choose(table):
    game = axe_and_net(table, {"fall": does("lose 3 durability")}, players=2).act("find", player=2).choose(("die", 2))
    game.act("fall", helpers=[2]).choose("oar", "axe", "oar")
    assert (game.items(1), game.items(2)) == ({("axe", "net"): 2}, {})

"""Rulings on lasting effects: their parts, prices, conditions, triggers and range."""

from tests.kernel.rules.cards import card, does, fails, item, strip
from tests.kernel.rules.table import Table

BLANKS = {"-": 19}


def holding(*effects, actions=None, **more):
    """A solo party with a quest item that has these effects."""
    return Table(
        actions, {"charm": card("quest", "020", *effects), **more.pop("cards", {})}, setup=["take 020"], **more
    )


def test_a2_the_reductions_of_an_and_or_effect_are_taken_separately():
    fight = {"fight": does(cost=7, need=4, locked=True)}
    assert holding("any: -1 card and/or -3 cards and/or +1 success", actions=fight).begin("fight").draws() == [
        3,
        4,
        6,
        7,
    ]
    assert holding("any: -4 cards, +1 success", actions=fight).begin("fight").draws() == [3, 7]
    assert holding("any: -1 card and/or +1 success", actions=fight, deck=BLANKS).act("fight", draw=7).successes == 1


def test_i3_a_card_that_discards_itself_leaves_its_stack_and_the_die_alone():
    cards = {
        "pole": item("020", "search: +1 success", keywords=["skill"]),
        "snare": item("021", "search: +2 successes by discarding this", durability=1, keywords=["skill"]),
    }
    table = Table({"hunt": does(need=2)}, cards, deck=BLANKS, setup=["take 020", "take 021"])
    table.choose(("die", 1), ("join", "pole")).begin("hunt").draw(0).choose("snare")
    assert (table.successes, table.items(), table.cards("past")) == (2, {("pole",): 4}, ["snare"])
    assert "uses snare (search: +2 successes by discarding this)" in table.transcript


def test_i3_a_price_in_keywords_is_paid_from_the_hand_or_the_inventory():
    cards = {
        "ration": item("021", durability=1, keywords=["stamina"]),
        "rest": card("bonus", "022", keywords=["stamina"]),
    }
    actions = {"climb": does(need=1), "find": does("take 021"), "nap": does("take 022")}
    table = holding("any: +1 success by discarding 2 stamina", actions=actions, cards=cards, deck=BLANKS)
    assert table.act("find").choose(("die", 1)).begin("climb").draw(0).decision == "action"
    table.act("nap").choose(1).begin("climb").draw(0).choose("charm", "ration")
    assert (table.successes, table.items(), table.hand()) == (1, {}, [])


def test_i3_a_card_that_was_paid_away_adds_nothing_to_its_item():
    cards = {"pole": item("021", "search: +1 success"), "oar": item("022", "search: +2 successes", keywords=["wood"])}
    actions = {"climb": does(need=9), "find": does("take 021", "take 022")}
    table = holding("any: -1 card by discarding 1 wood", actions=actions, cards=cards, deck=BLANKS)
    table.act("find").choose(("die", 1), ("join", "pole"))
    assert table.act("climb", use=["charm", "pole"]).successes == 1


def test_i3_an_item_that_does_not_wear_loses_durability_only_for_the_cards_that_do():
    cards = {"staff": item("020", "search, climb: +1 success", wears=False), "rope": item("021", "climb: +1 success")}
    actions = {"look": does(), "climb": does(type="climb"), "fall": does("lose 1 durability", type="pray")}
    table = Table(actions, cards, setup=["take 020", "take 021"]).choose(("die", 1), ("join", "staff"))
    assert (table.act("look", use=["staff"]).successes, table.items()) == (1, {("rope", "staff"): 3})
    assert table.act("climb", use=["staff"]).items() == {("rope", "staff"): 2}
    assert table.act("fall").items() == {("rope", "staff"): 1}


def test_f4_a_curse_card_counts_as_a_star_under_an_effect_and_still_kills_from_the_pile():
    table = holding("search: curse = star", actions={"dare": does(cost=4, locked=True)}, deck={"-": 1, "curse": 2})
    assert table.act("dare").successes == 3
    assert table.act("dare").outcome == "lost_draw"


def test_a4_a_curse_card_is_kept_under_an_effect_and_counts_as_a_skill_card():
    actions = {"think": does(cost=2, locked=True, type="think"), "look": does(cost=2, locked=True)}
    more = {"actions": actions, "deck": {"*": 1}, "rules": {"skill_hand": 1}}
    assert holding("think: keep curse", **more).begin("look").options == {"pass", ("*", 1)}
    table = holding("think: keep curse", **more).begin("think").choose(("curse", 1))
    assert (table.hand(), table.cards("pile")) == (["curse"], ["*"])
    assert "Player 1 keeps Curse" in table.transcript
    assert table.begin("look").choose(("*", 1)).options == {"curse", "*"}
    assert table.choose("curse").cards("pile") == ["curse"]


def test_a3_drawing_again_discards_the_cards_and_reveals_as_many_once():
    table = holding("search: draw again", actions={"climb": fails(cost=3, locked=True)}, deck={"*": 40}, game=1)
    assert table.begin("climb").options == {"pass", "charm"}
    table.choose("charm")
    assert (table.decision, table.count("pile"), table.count("revealed"), table.successes) == ("keep", 3, 3, 3)
    assert "those cards are discarded, to draw again" in table.transcript


def test_a3_further_cards_add_to_the_draw_and_can_come_from_the_pile():
    climb = {"climb": does(cost=1, need=3, locked=True)}
    table = holding("search: draw 2 more by discarding this", actions=climb, deck={"*": 40}, game=1)
    assert table.begin("climb").choose("charm").last("result")["success"]
    assert (table.successes, table.cards("past")) == (3, ["charm"])
    short = holding("search: draw 2 more", actions=climb | {"tire": does("discard 2", type="pray")}, deck={"-": 1})
    short.act("tire").begin("climb")
    assert short.outcome or short.choose("charm").outcome == "lost_draw"


def test_a1_an_item_s_further_draw_uses_the_item_once():
    cards = {"die": item("020", "search: draw again", "search: +1 success")}
    for early in (["die"], ["pass"]):
        table = Table({"climb": fails(cost=1, locked=True)}, cards, setup=["take 020"]).choose(("die", 1))
        assert table.begin("climb").choose(*early, "die").items() == {("die",): 2}


def test_a3_a_lasting_effect_with_a_condition_applies_only_while_that_holds():
    table = holding("if near fire: search: +2 successes", actions={"look": does(), "kindle": does("light fire")})
    assert table.act("look").successes == 0
    assert table.act("kindle").act("look").successes == 2


def test_a6_a_trigger_follows_the_consequence_of_its_actions_and_outcome():
    effects = ("after each move: discard 1", "after each failed action: count slips 2", "after each action: count all")
    table = holding(*effects, actions={"move": {}, "trip": fails("count slips")}, cards=strip(1)).walk("011")
    assert (table.count("pile"), table.counter("slips"), table.counter("all")) == (1, 0, 2)
    table.walk("010").act("trip")
    assert [event["value"] for event in table.all("counter", counter="slips")] == [1, 3]
    assert "charm takes effect (after each move: discard 1)" in table.transcript


def test_the_transcript_tells_of_a_trigger_only_when_its_condition_holds():
    table = holding(
        "after each action: count turns",
        "after each move: if turns = 2: discard 1",
        actions={"move": {}},
        cards=strip(1),
    )
    table.walk("011").walk("010").walk("011").walk("010")
    assert table.count("pile") == table.transcript.count("takes effect (after each move") == 1


def test_a6_a_trigger_needs_its_card_before_and_after_the_consequence_and_its_holder_involved():
    cure = {"heal": does("return this")}
    cards = {"venom": card("state", "108", "after each action: discard 1", actions=cure)}
    table = Table({"bite": does("take 108")}, cards, players=2).act("bite")
    assert table.act("wait", player=2).count("pile") == 0
    assert table.act("wait", player=2, helpers=[1]).count("pile") == 1
    assert table.act("venom.heal").count("pile") == 1


def area_table(**more):
    """The shore and 011 are in the marsh, and 012 is not."""
    cards = strip(2) | more.pop("cards", {})
    cards["t011"] |= {"area": "marsh"}
    areas = {"marsh": {"effects": more.pop("effects", [])}}
    table = Table({"move": {}}, cards, shore={"area": "marsh"}, areas=areas, **more)
    return table.explore("011", action="marsh.explore").walk("011").explore("012", action="marsh.explore")


def test_b2_an_area_s_effects_hold_on_each_of_its_terrains():
    table = area_table(effects=["move: +2 cards"])
    assert [table.walk(site).last("draw")["cards"] for site in ("012", "010", "011")] == [2, 0, 2]
    assert "uses marsh (move: +2 cards)" in table.transcript


def test_c6_a_permanent_event_can_reach_the_whole_area_of_its_terrain():
    mist = card("permanent", "020", "in this area: move: +2 cards", "move: +1 card")
    table = area_table(cards={"mist": mist}, setup=["take 020"])
    assert [table.walk(site).last("draw")["cards"] for site in ("012", "010", "011")] == [2, 0, 3]


def test_c6_a_card_that_is_held_can_test_the_area():
    table = area_table(cards={"boots": card("quest", "020", "if in area marsh: move: +1 card")}, setup=["take 020"])
    assert [table.walk(site).last("draw")["cards"] for site in ("012", "010")] == [1, 0]


def test_t2_a_character_who_is_forbidden_an_action_type_neither_takes_it_nor_helps():
    actions = {"swim": {}, "raft": {"type": "swim", "everyone": True}, "hurt": does("take 104")}
    cards = {"injured": card("state", "104", "forbid swim", actions={"heal": does("return this")})}
    table = Table(actions, cards, players=2).act("hurt")
    assert (table.actions(1), table.actions(2)) == ({"hurt", "injured.heal"}, {"hurt", "swim"})
    assert table.choose(("shore.swim", 2)).last("party")["players"] == [2]
    assert table.draw().act("injured.heal").actions(1) == {"hurt", "swim", "raft"}


def test_i1_a_card_supplies_its_resource_where_its_holder_stands():
    actions = {
        "move": {},
        "cook": does(cost=3, locked=True, discounts={"fire": 2}),
        "roast": does(requires=["near fire"]),
    }
    table = Table(actions, strip(1) | {"torch": item("020", "supply fire")}, players=2, setup=["take 020"])
    assert table.choose(("die", 2)).begin("cook").draws() == [1, 3]
    assert "roast" in table.draw(1).choose("pass").actions()
    assert "roast" not in table.walk("011", player=2).actions()
    assert table.items(2) == {("torch",): 3}

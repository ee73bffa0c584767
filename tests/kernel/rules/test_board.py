"""B and V."""

from tests.kernel.rules.cards import HOPELESS, card, does, skill, strip, terrain


def test_b1_the_terrain_is_laid_once_the_exploration_card_is_gone(table):
    cards = strip(2) | {"gust": {"kind": "temporary", "area": "reef", "actions": {"hide": {}}}}
    cards["t011"]["area"] = "dunes"
    game = table(cards=cards, shore={"area": "reef"}, areas={"reef": {}, "dunes": {}})
    game.explore("011", action="reef.explore")
    assert (game.actions(), game.board()) == ({"gust.hide"}, {"010": "shore"})
    game.act("gust.hide")
    assert (game.board()["011"], game.fog(), game.site()) == ("t011", {"012": "dunes"}, "010")


def test_b2_a_move_costs_what_the_terrain_left_prints_and_follows_the_chain(table):
    game = table({"move": {"cost": 2}}, strip(3, move=1), players=2).walk("011", "012", "010", helpers=[2])
    assert game.choose(("shore.move", 1)).options == {"011", "012"}
    before = game.count("pile")
    game.choose("012", (1, 2)).draw(2).choose("pass")
    assert (game.site(1), game.site(2), game.count("pile") - before, game.last("draw")["need"]) == ("012", "012", 2, 0)


def gorge(**actions):
    bar = card("obstacle", "011", arrows={"west": "010", "east": "012"}, actions=actions)
    return {"gorge": bar, "far": terrain("012", west="011")}


def test_b2_an_obstacle_breaks_the_chain_and_its_own_action_crosses_it(table):
    game = table({"move": {}}, gorge(climb={})).explore("011")
    assert game.actions() == {"gorge.climb"}
    assert (game.act("gorge.climb").site(), game.actions()) == ("012", {"gorge.climb"})
    assert game.act("gorge.climb").site() == "010"


def test_b2_an_obstacle_that_is_gone_leaves_the_way_open(table):
    game = table({"move": {}}, gorge(dig=does("banish this"))).explore("011").act("gorge.dig")
    assert game.walk("012").site() == "012"


def test_b3_each_mover_saves_a_card_toward_a_fire_or_a_friend(table):
    def cost(game, **who):
        game.begin("t011.move", to="010", **who).draw(0)
        return game.last("draw")["traded"]  # what drawing nothing falls short by

    def away():
        return table({"move": {}, "light": does("light fire")}, strip(1, move=3), players=3)

    assert cost(away().walk("011", helpers=[2, 3]), helpers=[2]) == 3
    assert cost(away().walk("011", helpers=[2]), helpers=[2]) == 1
    assert cost(away().act("light").walk("011", helpers=[2, 3]), helpers=[2, 3]) == 0
    assert cost(away().act("light").walk("011", helpers=[2]), helpers=[2]) == 1  # fire and friend are not added


def test_b3_the_saving_counts_against_a_penalty_too(table):
    cards = {"t011": terrain("011", move=1, west="010") | {"effects": ["move: +1 card"]}}
    game = table({"move": {}, "light": does("light fire")}, cards, players=2).act("light")
    game.walk("011", helpers=[2])
    assert game.begin("t011.move", to="010", helpers=[2]).draw(0).last("draw")["traded"] == 0


def hunting(fate):
    return card("permanent", "200", hunting_ground=True, actions={"hunt": does(f"{fate} this")})


def test_b4_saving_clears_the_board_and_keeps_what_the_party_holds(table):
    cards = strip(2) | {"map": card("quest", "300"), "rain": card("temporary", "301")}
    actions = {"move": {}, "light": does("light fire")}
    game = table(actions, cards, setup=["take 300", "take 301"], rules={"save_interval": 1}).get("*")
    game.act("light", draw=3).walk("011", "012").choose("save")
    assert (game.board(), set(game.fog()), game.fire(), game.cards("past")) == ({"012": "t012"}, {"011"}, None, [])
    assert (game.hand(), game.cards("satchel"), game.count("pile")) == (["*"], ["map"], 3)


def test_b4_discarded_hunting_grounds_come_back_and_banished_ones_do_not(table):
    for fate, actions in (("discard", {"deer.hunt"}), ("banish", set())):
        game = table(cards={"deer": hunting(fate)}, shore={"events": ["200"]}, rules={"save_interval": 1})
        assert game.act("deer.hunt").choose("save").actions() == actions


def test_b4_saving_needs_everyone_together_nothing_pending_and_an_evening_s_play(table):
    cards = strip(1) | {"bird": card("temporary", "200", actions={"hunt": {}})}
    game = table({"move": {}, "look": does("take 200")}, cards, players=2)
    for _ in range(60):
        assert "save" not in game.options
        game.act("wait")
    assert "save" not in game.act("look").options
    assert "save" not in game.choose("pass").walk("011").options
    assert "save" not in game.walk("011", player=2).choose("save").options


def test_b5_a_full_table_gathers_the_party_and_returns_a_terrain_at_the_edge(table):
    cards = strip(3) | {"deer": hunting("discard")}
    game = table({"move": {}}, cards, shore={"events": ["200"]}, players=2, rules={"table_size": 3})
    game.walk("011", "012").explore("013")
    assert (game.decision, game.options, game.site(2)) == ("clear", {"010", "013"}, "012")
    game.choose("010")
    assert (set(game.board()), set(game.fog()), game.cards("stock")) == (
        {"011", "012", "013"},
        {"010"},
        ["deer", "shore"],
    )


def sky(table, **more):
    """Two players aloft on white 020, with white 021 and white 022 in a line to the east."""
    aloft = {"wind": True, "color": "white"}
    east = {"type": "fly", "direction": "east", "cost": 1}
    west = {"type": "fly", "direction": "west", "cost": 3, "need": HOPELESS, "failure": ["count tears"]}
    land = {"land": {"success": ["land"]}, "steer": does("take 401")}
    cards = {
        "a": terrain("020", east="white 021", keys=aloft | {"events": ["400"]}, actions=land),
        "b": terrain("021", west="white 020", east="white 022", keys=aloft, actions=land),
        "c": terrain("022", west="white 021", keys=aloft, actions=land),
        "field": terrain("022"),
        "breeze": card("weather", "400", actions={"east": east, "west": west}),
        "calm": card("weather", "401"),
    }
    return table({"launch": does("go white 020")}, cards, players=2, **more).act("launch", helpers=[2])


def test_v1_the_wind_rose_replaces_the_free_move_and_carries_all_aboard(table):
    game = sky(table).explore("white 021")
    assert game.actions() == {"a.land", "a.steer", "breeze.east"}
    game.act("breeze.east", to="white 021").explore("white 022")
    assert (game.site(1), game.site(2)) == ("white 021", "white 021")
    assert game.choose(("breeze.west", 1)).draw(3).choose("pass").counter("tears") == 1
    assert game.act("breeze.east").choose(("breeze.west", 1)).options == {"white 020", "white 021"}


def test_v1_landing_uses_the_ground_terrain_of_the_same_number(table):
    game = sky(table).explore("white 021").act("breeze.east").explore("white 022").act("breeze.east")
    assert game.act("c.land", helpers=[2]).board()[game.site(2)] == "field"


def test_v1_one_weather_card_is_in_play_and_leaves_with_the_board(table):
    game = sky(table, rules={"save_interval": 1}).act("a.steer")
    assert game.cards("board", kind="weather") == ["calm"]
    assert "calm" in game.choose("save").cards("stock")


def canal(table):
    flowing = {"flow": "east"}
    actions = {"wait": {}, "fish": {"section": "downstream"}}
    cards = {
        "lock": terrain("020", east="021", keys=flowing, actions=actions),
        "weir": terrain("021", west="020", east="022", keys=flowing, actions={"steer": {"mandatory": True}}),
        "sea": terrain("022", west="021"),
    }
    return table({"embark": does("go 020")}, cards, players=2).act("embark", helpers=[2])


def test_v2_each_action_takes_the_barge_a_section_downstream_if_it_can(table):
    game = canal(table)
    assert game.actions() == {"lock.wait", "fog.explore"}
    assert "lock.fish" in game.act("lock.wait").actions()
    assert game.act("lock.wait").site() == "020"  # fog lies ahead
    assert "lock.move" not in game.explore("021").actions()
    game.act("lock.wait")
    assert (game.site(1), game.site(2), game.last("section")["section"]) == ("021", "021", "upstream")


def test_v2_mandatory_actions_meet_the_barge_and_do_not_move_it(table):
    game = canal(table).explore("021").act("lock.wait")
    assert game.actions() == {"weir.steer"}
    assert game.act("weir.steer").last("section")["section"] == "upstream"


def test_v3_the_goat_comes_and_goes_with_its_card(table):
    cards = {
        "tether": card("bonus", "200", companion="999", actions={"free": does("discard this")}),
        "goat": card("companion", "999", actions={"milk": does("recover 1")}),
        **strip(1),
    }
    game = table({"move": {}}, cards, setup=["take 200"], players=2, rules={"bonus_hand": 1}).choose(2)
    assert game.walk("011", player=2).hand(2) == ["goat", "tether"]
    assert "goat.milk" in game.actions(2) - game.actions(1)
    assert (game.act("tether.free", player=2).hand(2), game.cards("stock")) == ([], ["goat"])


def test_v3_the_hand_limit_that_a_companion_raised_falls_when_it_goes(table):
    cards = {
        "tether": card("bonus", "200", companion="999", actions={"free": does("discard this")}),
        "goat": card("companion", "999", "+1 skill hand"),
        "knot": skill(),
        "song": skill(),
    }
    game = table(cards=cards, setup=["take 200"], rules={"skill_hand": 1}).choose(1).get("knot").get("song")
    assert game.hand() == ["goat", "knot", "song", "tether"]
    assert (game.act("tether.free").decision, game.options) == ("limit", {"knot", "song"})

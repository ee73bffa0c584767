"""Agents use an effect when it pays, leave it when it does not, and repeat nothing that has stopped paying.

Each game is won for certain by the right choice. The deck is blank unless a case says otherwise.
"""

import pytest

from sim7c.engine.games import Cell, Outcome
from tests.kernel.rules.cards import card, does, item, terrain
from tests.support.referee.game import referee
from tests.support.scenarios import scenario

WIN = does("lift own")
ONE_TRY = {"locked": True, "failure": ["doom own"]}
TWO = {"players": 2, "characters": {"cook": {}, "miner": {}}, "rules": {"characters": ["cook", "miner"]}}


def cell(agent, actions, cards=None, *, players=1, deck=None, setup=(), route=("shore.goal",), shore=None, **more):
    home = {"kind": "terrain", "number": "010", "actions": actions, **(shore or {})}
    game = scenario(
        cards={"shore": home, **(cards or {})},
        deck={"common": deck or {"-": 39}},
        curses={"own": {"start": "010", "route": list(route), "setup": list(setup)}},
        rules={"action_cap": 60, "saving": False, **more.pop("rules", {})},
        **more,
    )
    return Cell(game, players, "normal", agent)


def with_charm(effect, goal, kind=item, **more):
    charm = item("020", effect) if kind is item else card(kind, "020", effect)
    return {"actions": {"goal": goal}, "cards": {"charm": charm}, "setup": ["take 020"], **more}


SURE_WINS = {
    "an option that lifts the curse": {"actions": {"goal": does("either recover 9 or lift own")}},
    "a price worth paying": {"actions": {"goal": does("may discard 5; lift own")}},
    "an offer that would be fatal": {"actions": {"goal": does("may recover 9; doom own", "lift own")}},
    "the cheaper of two harms": {"actions": {"goal": does("either discard 90 or discard 2", "lift own")}},
    "an option that a later goal needs": {
        "actions": {"pray": does("either recover 3 or count favour"), "goal": WIN | {"requires": ["favour >= 2"]}},
    },
    "what a goal needs is not sold": {
        "actions": {"shop": does("may give up 020; recover 3"), "goal": WIN | {"requires": ["holding 020"]}},
        "cards": {"key": card("quest", "020")},
        "setup": ["take 020", "discard 9"],
    },
    "an item with no use but to be shown": {
        "actions": {"dig": does("take 020"), "goal": WIN | {"requires": ["holding key"]}},
        "cards": {"key": item("020", keywords=["key"])},
    },
    "items whose banners add up": {
        "actions": {"goal": does("take 030 banner gear each")},
        "cards": {
            "cog": item("020", copies=2, banners={"gear": 2}),
            "prize": card("temporary", "032", on_reveal=["recover 9"]),
            "exit": card("temporary", "034", on_reveal=["lift own"]),
        },
        "setup": ["take 020", "take 020"],
    },
    "successes that count toward the goal": {
        "actions": {"goal": does("count ore per success", "if ore >= 9: lift own")},
        "deck": {"*": 39},
    },
    "the side of an or that can be had": {
        "actions": {"dig": does("count ore"), "goal": WIN | {"requires": ["holding 020 or ore >= 2 and deck >= 1"]}},
        "cards": {"key": card("quest", "020")},
    },
    "a counter against another": {
        "actions": {"dig": does("count ore"), "goal": WIN | {"requires": ["ore > players"]}},
        "players": 3,
    },
    "the character whom an effect favours": {
        "actions": {"goal": does("if character is miner: lift own", "else: doom own")},
        **TWO,
    },
    "the character who is not forbidden": {
        "actions": {"goal": WIN},
        **TWO | {"characters": {"cook": {"effects": ["forbid search"]}, "miner": {}}},
    },
    "a cure for a State that forbids the goal": {
        "actions": {"goal": WIN},
        "cards": {
            "lame": card("state", "104", "forbid search", actions={"heal": does("return this", type="heal", cost=9)})
        },
        "setup": ["take 104"],
    },
    "the removal of an event that forbids the goal": {
        "actions": {"goal": WIN},
        "cards": {
            "web": card("permanent", "020", "forbid search", actions={"cut": does("banish this", type="pull", cost=5)})
        },
        "setup": ["take 020"],
    },
    "a card that supplies what the goal needs": {
        "actions": {"dig": does("take 020"), "goal": WIN | {"requires": ["near oil"]}},
        "cards": {"lamp": item("020", "supply oil")},
    },
    "Curse cards as stars": with_charm(
        "search: curse = star", WIN | ONE_TRY | {"cost": 2, "need": 2}, deck={"curse": 30}
    ),
    "further cards": with_charm(
        "search: draw 4 more by discarding this", WIN | ONE_TRY | {"cost": 1, "need": 3}, "quest", deck={"*": 39}
    ),
    "an effect whose condition holds": with_charm("if players == 1: search: +2 successes", WIN | ONE_TRY | {"need": 2}),
    "an item that does not wear": {
        "actions": {"goal": does("count steps", "if steps >= 9: lift own", need=1, **ONE_TRY)},
        "cards": {"staff": item("020", "search: +1 success", durability=1, wears=False)},
        "setup": ["take 020"],
    },
    "a repair of the item that is needed": {
        "actions": {"goal": does("repair 1", "count steps", "if steps >= 9: lift own", need=1, **ONE_TRY)},
        "cards": {
            "rope": item("020", "search: +1 success", durability=2),
            "meal": item("021", actions={"eat": does("recover 3", type="eat")}),
        },
        "setup": ["take 021", "take 020"],
    },
    "the discard of the card that is not needed": {
        "actions": {
            "toll": does("discard 1 from hand", "count paid", type="pray"),
            "goal": WIN | ONE_TRY | {"need": 2},
        },
        "cards": {"luck": card("bonus", "020", "search: +2 successes"), "junk": card("bonus", "021")},
        "setup": ["take 020", "take 021"],
        "route": ["shore.toll", "shore.goal"],
    },
    "a goal whose supplier's card is banished": {
        "actions": {"look": does("take 020"), "goal": WIN},
        "cards": {
            "cave": card("temporary", "020", actions={"enter": does("take 021")}, copies=1),
            "lever": card("permanent", "021", actions={"pull": does("lift own")}),
        },
        "setup": ["banish 021"],
        "route": ["lever.pull", "shore.goal"],
    },
    "a goal whose key is banished": {
        "actions": {"dig": does("count holes", "take 020"), "door": WIN | {"requires": ["holding 020"]}, "goal": WIN},
        "cards": {"key": card("quest", "020")},
        "setup": ["banish 020"],
        "route": ["shore.door", "shore.goal"],
    },
    "a goal that no draw can meet": {
        "actions": {"door": WIN | {"need": 1, "locked": True}, "goal": WIN},
        "route": ["shore.door", "shore.goal"],
    },
    "a goal whose item is used up": {
        "actions": {"door": does("count steps", "if steps >= 5: lift own", need=1, locked=True), "goal": WIN},
        "cards": {"pick": item("020", "search: +1 success", durability=2)},
        "setup": ["take 020"],
        "route": ["shore.door", "shore.goal"],
    },
    "the item without which no draw meets the goal": {
        "actions": {"dig": does("take 020", type="dig", cost=20), "goal": WIN | {"need": 1, "locked": True}},
        "cards": {"pick": item("020", "search: +1 success")},
    },
    "items that meet a need only together": {
        "actions": {"goal": WIN | ONE_TRY | {"need": 3}},
        "cards": {"lever": item("020", "search: +1 success", copies=3)},
        "setup": ["take 020"] * 3,
    },
    "a counter that leads to doom": {
        "actions": {
            "goal": does("either count wrath or discard 2", "if wrath >= 2: doom own", "count steps") | {"cost": 0},
            "leave": WIN | {"requires": ["steps >= 3"]},
        },
        "route": ["shore.goal", "shore.leave"],
    },
    "a banner card that is one action away": {
        "actions": {"dig": does("take 020", type="dig", cost=9), "goal": does("take 030 banner gear")},
        "cards": {
            "cog": card("quest", "020", banners={"gear": 2}),
            "nothing": card("temporary", "030"),
            "exit": card("temporary", "032", on_reveal=["lift own"]),
        },
    },
    "banner cards that add up, one action away": {
        "actions": {"dig": does("take 020", type="dig", cost=9), "goal": does("take 030 banner gear each")},
        "cards": {
            "cog": card("quest", "020", banners={"gear": 2}, copies=2),
            "nothing": card("temporary", "030"),
            "exit": card("temporary", "034", on_reveal=["lift own"]),
        },
    },
    "blank cards kept to pay from the hand": {"actions": {"goal": does("may discard 2 from hand; lift own")}},
    "a fire for an effect that needs one": {
        "actions": {"kindle": does("light fire", type="rest"), "goal": WIN | ONE_TRY | {"need": 1}},
        "shore": {"effects": ["if near fire: search: +1 success"]},
    },
    "the character whom a shared effect favours": {
        "actions": {"goal": WIN | ONE_TRY | {"need": 1}},
        "shore": {"effects": ["if character is miner: search: +1 success"]},
        **TWO,
    },
    "a repair that is needed again": {
        "actions": {
            "mend": does("repair 2", type="craft"),
            "goal": does("count steps", "if steps >= 12: lift own", need=1, **ONE_TRY),
        },
        "cards": {"rope": item("020", "search: +1 success", durability=2)},
        "setup": ["take 020"],
    },
    "an item lent for an action taken alone": {
        "actions": {"goal": WIN | ONE_TRY | {"need": 2, "alone": True}},
        "cards": {
            "pick": item("020", "search: +1 success", copies=2),
            "key": item("021", "+2 skill hand"),
        },
        "setup": ["take 020", "take 021", "take 020"],
        "players": 2,
        "rules": {"items": 2, "item_size": 1},
    },
    "a goal that no way leads to": {
        "actions": {"goal": WIN, "leap": does("doom own")},
        "cards": {"isle": terrain("011", actions={"pray": WIN})},
        "route": ["isle.pray", "shore.goal"],
    },
}


@pytest.mark.parametrize("agent", ["steady", "expert"])
@pytest.mark.parametrize("case", SURE_WINS)
def test_the_right_choice_is_made(case, agent):
    assert referee(cell(agent, **SURE_WINS[case]), 0, range(8))["won"] == 8


MEAT = item("001", durability=1, copies=5, actions={"eat": does("recover 6", type="eat")})
SPENT = {
    "a condition that has stopped holding": (["if wood >= 1: spend wood 1; recover 9"], ["count wood"], {}),
    "a price that cannot be paid again": (["may spend wood 1; recover 9"], ["count wood"], {}),
    "a counter that multiplies by 0": (["recover 9 per wood", "spend wood 1"], ["count wood"], {}),
    "an event that is banished": (
        ["take 020"],
        [],
        {"find": card("temporary", "020", on_reveal=["take 001"], banish=True)},
    ),
    "an event whose own find is banished": (
        ["take 020"],
        [],
        {
            "trail": card("temporary", "020", on_reveal=["take 021"]),
            "nest": card("temporary", "021", on_reveal=["take 001"], banish=True),
        },
    ),
}


@pytest.mark.parametrize("agent", ["novice", "steady", "expert"])
@pytest.mark.parametrize("case", SPENT)
def test_an_errand_is_done_once_and_then_left(case, agent):
    success, setup, cards = SPENT[case]
    actions = {"errand": does(*success), "goal": does("count steps", "if steps >= 8: lift own", cost=1)}
    game = cell(agent, actions, cards | {"meat": MEAT}, setup=[*setup, "discard 25"])
    begun = [event["action"] for event in game.events(0, 0) if event["event"] == "begin"]
    assert (begun.count("shore.errand"), begun.count("shore.goal")) == (1, 8)


def win_rate(game, games=2000):
    return (game.play(0, 0, games).rows["outcome"] == Outcome.WON).mean()


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_failed_draw_is_drawn_again(agent):
    """Of 40 cards 20 are stars, so two tries at one card fail 20/40 * 19/39 of the time."""
    goal = WIN | ONE_TRY | {"cost": 1, "need": 1}
    game = cell(agent, **with_charm("search: draw again by discarding this", goal, "bonus", deck={"*": 20, "-": 19}))
    assert win_rate(game) == pytest.approx(1 - 20 / 40 * 19 / 39, abs=0.03)


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_the_only_curse_card_is_kept_out_of_the_pile(agent):
    goal = does("count steps", "if steps >= 30: lift own", cost=2, locked=True)
    assert win_rate(cell(agent, **with_charm("any: keep curse", goal, "quest", deck={"-": 9})), 50) == 1


@pytest.mark.parametrize(
    ("toll", "cured"), [("after each search: discard 3", True), ("after each swim: discard 3", False)]
)
def test_a_state_is_cured_when_its_trigger_costs_more_than_the_cure(toll, cured):
    venom = card("state", "108", toll, actions={"heal": does("return this", type="heal", cost=6)})
    actions = {"goal": does("count steps", "if steps >= 9: lift own")}
    events = cell("steady", actions, {"venom": venom}, setup=["take 108"]).events(0, 0)
    assert any(event.get("action") == "venom.heal" for event in events) == cured


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_draw_does_not_rely_on_a_card_that_the_party_will_not_discard(agent):
    """The charm could pass the test without a draw, but the last goal needs it."""
    actions = {
        "test": does("count tests", need=2, once=True),
        "goal": WIN | {"requires": ["holding 020", "tests >= 1"]},
    }
    cards = {"charm": card("bonus", "020", "search: +2 successes by discarding this")}
    game = cell(agent, actions, cards, deck={"*": 39}, setup=["take 020"], route=["shore.test", "shore.goal"])
    assert (game.play(0, 0, 5).rows["outcome"] == Outcome.WON).all()


@pytest.mark.parametrize("agent", ["steady", "expert"])
def test_a_card_that_the_last_test_needs_is_not_spent_to_save_two_draws(agent):
    """Each Skill card shows one star, so a few cards pass the first test, and only the charm can pass the last."""
    actions = {
        "test": does("count tests", need=2, once=True, failure=["discard 30"]),
        "goal": WIN | ONE_TRY | {"cost": 3, "need": 5, "requires": ["tests >= 1"]},
    }
    cards = {"charm": card("bonus", "020", "search: +2 successes by discarding this")}
    game = cell(agent, actions, cards, deck={"*": 39}, setup=["take 020"], route=["shore.test", "shore.goal"])
    # With the charm, the last test fails only if one of its three cards is a Curse card.
    assert (game.play(0, 0, 100).rows["outcome"] == Outcome.WON).mean() > 0.6

"""`explain`: planted causes are found, and stages and visits agree with what can be worked out."""

import random

import pytest

import sim7c
from sim7c.content.language.effects import parse_effect, without
from sim7c.report.geography import invented_map
from tests.support.command import CASES, sim7c as command
from tests.support.scenarios import scenario
from tests.support.walks import Walk

BELL = CASES / "bell"
DECK = {"common": {"*": 14, "**": 4, "L": 6, "R": 6, "*L": 5, "*R": 5, "curse": 4}}


def trail(seed, plant):
    """A random line of terrains, each with a goal that leads on. `plant` changes the cards before they are read."""
    rng = random.Random(seed)
    length, cards = rng.randint(6, 9), {}
    for place in range(length):
        onward = "lift trail" if place == length - 1 else f"go {101 + place}"
        action = {"cost": rng.randint(1, 4), "need": rng.randint(0, 2), "failure": [f"discard {rng.randint(0, 2)}"]}
        actions = {"climb": action | {"success": [*[f"recover {rng.randint(0, 2)}"][: place % 2], onward]}}
        cards[f"t{place}"] = {"kind": "terrain", "number": str(100 + place), "actions": actions}
    plant(cards)
    route = [f"t{place}.climb" for place in range(length)]
    return scenario(rules={"skill_hand": 0}, deck=DECK, cards=cards, curses={"trail": {"start": "100", "route": route}})


def toll(cards):
    cards["t1"]["actions"]["climb"]["success"].append("discard 20")


def toll_in_a_block(cards):
    cards["t0"]["actions"]["climb"]["success"] = ["if players >= 1: go 101; discard 20"]


def ruinous_toll(cards):
    cards["t0"]["actions"]["climb"]["success"].append("discard 44")


def failure(cards):
    cards["t0"]["actions"]["climb"] |= {"cost": 2, "need": 0}
    cards["t1"]["on_reveal"] = ["take 200"]
    trap = {"cost": 1, "need": 9, "locked": True, "mandatory": True, "failure": ["discard 20"]}
    cards["pit"] = {"kind": "temporary", "number": "200", "actions": {"balance": trap}}


def ambush(cards):
    cards["t1"]["on_reveal"] = ["discard 20"]


def burden(cards):
    cards["t0"]["on_reveal"] = ["take 200"]
    cards["idol"] = {"kind": "quest", "number": "200", "effects": ["+1 item size", "after each climb: discard 4"]}


PLANTED = {
    toll: ["cards.t1.actions.climb.success.3"],
    toll_in_a_block: ["cards.t0.actions.climb.success.1"],
    ruinous_toll: ["cards.t0.actions.climb.success.2"],
    failure: ["cards.t1.on_reveal.1", "cards.pit.actions.balance", "cards.pit.actions.balance.failure.1"],
    ambush: ["cards.t1.on_reveal.1"],
    burden: ["cards.idol.effects.2"],
}


@pytest.mark.parametrize("plant", PLANTED)
@pytest.mark.parametrize("seed", range(3))
def test_a_cause_planted_early_comes_first(seed, plant):
    causes = sim7c.explain(trail(seed, plant), games=1000).to_dict()["causes"]
    assert {row["path"] for row in causes[: len(PLANTED[plant])]} == set(PLANTED[plant])
    assert [row["gain"] for row in causes] == sorted((row["gain"] for row in causes), reverse=True)


def test_a_gain_is_what_compare_gives_for_its_changes():
    loaded = trail(0, toll)
    first = sim7c.explain(loaded, games=1000).to_dict()["causes"][0]
    by_hand = {"change": "cards.t1.actions.climb.success.3=0", "overrides": [f"rules.strain={first['strain']}"]}
    assert first["gain"] == sim7c.compare(loaded, games=1000, **by_hand).summary["difference"][0]


def test_the_toll_at_the_eyrie_is_blamed_though_parties_die_further_on(tmp_path):
    size = ["--players=4", "--games=1000", "--json", "--out", tmp_path / "page.html"]
    explained = command("explain", BELL / "toll.toml", *size).json
    assert explained["causes"][0]["path"] == "cards.eyrie.actions.steal.success.2"
    assert explained["terrains"][0]["name"] in ("Ridge", "Belfry")
    assert [row["name"] for row in explained["stages"]] == ["Wreck: dive", "Eyrie: steal", "Belfry: ring"]
    assert "invented" not in (tmp_path / "page.html").read_text(encoding="utf-8")
    reported = command("report", BELL / "toll.toml", "--mode=normal", *size).json
    assert reported["causes"][0]["path"] == "cards.eyrie.actions.steal.success.2"
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert page.index("Survival") < page.index("Eyrie: steal, on a success") < page.index("Where games are lost")


def test_stages_match_the_exact_walk():
    walk = Walk(steps=10, cost=3)  # 23 cards, so the eighth step runs into the pile
    loaded = walk.scenario().changed([f"curses.walk.route={['shore.climb'] * 10}"])
    stages = sim7c.explain(loaded, games=20_000).to_dict()["stages"]
    assert [row["deck"] for row in stages] == [23, 20, 17, 14, 11, 8, 5, 2, 0, 0]
    assert [row["cards_spent"] for row in stages] == [0] + [3] * 9
    for done, row in enumerate(stages):
        arrived = walk._replace(steps=done).rate(0) if done else 1
        assert row["arrived"] == pytest.approx(arrived, abs=0.012)
        assert row["win_chance"] == pytest.approx(walk.rate(0) / arrived, abs=0.015)
        assert row["lost_there"] == pytest.approx(arrived - walk._replace(steps=done + 1).rate(0), abs=0.012)


def test_food_on_arrival_and_visits_to_terrains_and_branches():
    def terrain(number, arrows, **more):
        return {"kind": "terrain", "number": number, "arrows": arrows, "actions": {"move": {"cost": 1}}} | more

    meat = {
        "kind": "item",
        "number": "300",
        "copies": 2,
        "durability": 1,
        "actions": {"eat": {"success": ["recover 30"]}},
    }
    cards = {
        "fork": terrain("100", {"east": "101", "west": "102"}, on_reveal=["take 300", "take 300"]),
        "peak": terrain("101", {"west": "100"}, actions={"move": {"cost": 1}, "pray": {"success": ["lift hill"]}}),
        "bog": terrain("102", {"east": "100"}),
        "meat": meat,
    }
    hill = {"hill": {"start": "100", "route": ["peak.pray"]}}
    printed = sim7c.explain(scenario(deck=DECK, cards=cards, curses=hill), games=100).to_dict()
    assert printed["stages"][0]["food"] == 2
    assert {row["name"]: row["visited"] for row in printed["terrains"]} == {"fork": 1, "peak": 1, "bog": 0}
    assert [(row["fork"], row["direction"], row["visited"]) for row in printed["branches"]] == [
        ("100", "east", 1),
        ("100", "west", 0),
    ]
    assert printed["causes"] == []
    assert "Never visited: 1 of 3 terrains" in printed["findings"][-1]


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("take 741; discard 27", "take 741; discard 0"),
        ("if a >= 1 or b < 2: discard 2 per player; count may-day", "if a >= 1 or b < 2: discard 0; count may-day"),
        ("either discard 3, or take 101", "either discard 0, or take 101"),
        ("everyone: may discard 1", "everyone: may discard 0"),
    ],
)
def test_only_the_harm_is_taken_out_of_a_phrase(phrase, expected):
    assert without(phrase, lambda effect: effect.verb == "discard") == expected
    assert parse_effect(expected)


def test_only_invented_maps_are_called_so():
    goddess, island = sim7c.load("voracious-goddess"), sim7c.load("first-island")
    assert invented_map([island]) == ""
    assert invented_map([goddess]).startswith("This map is invented.")
    assert invented_map([island, goddess]).startswith("The map of The Voracious Goddess is invented.")
    start = next(name for name, card in goddess.content.cards.items() if card.key == "010")
    assert "partly invented" in invented_map([goddess.changed([f"cards.{start}.stand_in=false"])])

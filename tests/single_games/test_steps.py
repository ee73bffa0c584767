"""A replay's steps, against its transcript and against the cards of the cove."""

import re
from collections import Counter
from itertools import pairwise

import pytest

import sim7c
from tests.support.command import ROOT

COVE = ROOT / "tests/workbench/browser/cove/cove.toml"
DURABILITY = {"Rope": 3, "Fins": 3, "Pick": 2}


@pytest.fixture(scope="module")
def games():
    cove = sim7c.load(COVE)
    return [sim7c.replay(cove, game, players=1 + game % 2, seed=5) for game in range(8)]


def listed(lead, lines, joint=" "):
    return [one for line in lines if (found := re.fullmatch(f"{lead} (.*)", line)) for one in found[1].split(joint)]


def test_the_steps_part_the_whole_transcript_by_action(games):
    for game in games:
        steps, told = game.steps, game.transcript[game.transcript.index("Set-up") :]
        assert [line for step in steps for line in step["lines"]] == re.findall(r"\S.*", told)
        assert [step["number"] for step in steps] == list(range(game.actions + 1))
        assert all(step["lines"][0].startswith(f"{step['number']}. ") for step in steps[1:])
        assert [step["path"] for step in steps] == [
            None,
            *(one["path"] for one in game.events if one["event"] == "begin"),
        ]


def test_deck_and_pile_follow_the_faces_that_are_drawn_and_recovered(games):
    for game in games:
        for before, step in pairwise(game.steps[:-1]):
            drawn, recovered = (
                Counter(listed(lead, step["lines"])) for lead in ("(?:draws|must discard):", "recovers:")
            )
            assert Counter(step["deck"]) + drawn == Counter(before["deck"]) + recovered
            for deck, pile in re.findall(r"deck (\d+), discard pile (\d+)", "\n".join(step["lines"])):
                assert (sum(step["deck"].values()), sum(step["pile"].values())) == (int(deck), int(pile))


def test_a_step_has_the_result_the_board_and_the_place_that_the_transcript_tells(games):
    results = set()
    for game in games:
        laid = set()
        for step, following in pairwise(game.steps):
            told = "\n".join(step["lines"])
            laid = set() if "saves the game" in told else laid
            laid |= set(re.findall(r"\((\d{3})\)", " ".join(listed("laid:", step["lines"]))))
            assert set(step["board"]) == laid
            name, site = re.match(r"\d+\. (.*?) at .*?\((\d{3})\)", following["lines"][0]).groups()
            assert {player["name"]: player["site"] for player in step["players"]}[name] == site
            if result := re.search("(succeeds|FAILS) with", told):
                assert step["success"] == (result[1] == "succeeds")
                results.add(step["success"])
    assert results == {True, False}


def test_a_kept_card_is_in_hand_and_a_crafted_one_is_an_item_that_wears_out(games):
    seen = Counter()
    for game in games[::2]:
        for before, step in pairwise(game.steps[:-1]):
            (player,), lines = step["players"], step["lines"]
            old, new = (
                {tuple(item["cards"]): item["durability"] for item in one["players"][0]["items"]}
                for one in (before, step)
            )
            for name in listed(".* keeps", lines):
                assert name in player["hand"]
                seen["kept"] += 1
            for name in set(listed(r".* adds to item \d:", lines)) & set(DURABILITY):
                assert name not in player["hand"]
                assert new.get((name,), DURABILITY[name]) == DURABILITY[name]
                seen["crafted"] += (name,) in new
            for name in listed(".* uses", lines, ", "):
                if (name,) in old:
                    assert new.get((name,), 0) == old[name,] - 1
                    seen["used"] += 1
    assert set(+seen) == {"kept", "crafted", "used"}

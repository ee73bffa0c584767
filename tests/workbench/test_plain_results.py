"""The results that the views build for the page: verdicts, maps, replays, ways and the costs to tune."""

import re

import pytest

import sim7c
from sim7c.workbench import moments, steering, wording
from sim7c.workbench.map_parts import drawn_map
from sim7c.workbench.other_curses import descriptions
from sim7c.workbench.rebasing import rebase
from sim7c.workbench.state import Draft, PartySettings, overrides_of, with_edits
from sim7c.workbench.tunable_costs import TunableCost, costs_of
from sim7c.workbench.values import texts_in_files
from tests.support.command import CASES
from tests.support.workbench import COVE, edit

RATE = {"win_rate": 0.36, "games": 100, "stalled": 0}


def test_the_verdict_names_the_party_in_plain_words():
    party = PartySettings(players=2, knowledge="first-time", mode="easy")
    assert wording.verdict(party, RATE, None) == (
        "Hard:",
        "two average players on their first attempt win 36% of games in easy mode.",
    )


@pytest.mark.parametrize(("slack", "words"), [(3.2, "has about 3 ticks of “tide” to spare"), (-1, "is about 1 tick")])
def test_a_clock_s_slack_comes_before_the_win_rate(slack, words):
    verdict = wording.verdict(PartySettings(), RATE, {"slack": slack, "counter": "tide"})
    assert verdict.lead == "A race against time:" and verdict.rest.startswith(f"the party {words}")


@pytest.mark.parametrize(
    ("margin", "cards", "words"),
    [(20.7, 207, "about 21% more cards.*207 cards to spare"), (-4, -31, "about 4% fewer cards.*31 cards short")],
)
def test_the_margin_is_explained(margin, cards, words):
    assert re.search(words, wording.about_margin({"margin": margin, "cards": cards}))


def test_every_built_in_curse_has_a_description():
    listed = sim7c.catalogue(topics="curses").rows
    assert descriptions().keys() == {row["id"] for row in (*listed["curses"], *listed["examples"])}


def test_a_map_shows_only_the_parts_in_play_and_names_them():
    scenario = sim7c.load("voracious-goddess")
    sites, cards = sim7c.catalogue(scenario, topics="map").rows["map"], scenario.content.cards.values()
    sky = {card.key for card in cards if card.kind == "terrain" and card.area == "sky"}
    assert sky.isdisjoint(row["site"] for row in drawn_map(scenario, sites, ()).sites)
    aloft = drawn_map(scenario, sites, [min(sky)])
    assert sky <= {row["site"] for row in aloft.sites} and "The Sky" in [label.text for label in aloft.labels]


def test_a_game_s_key_moments_and_summary():
    def step(number, deck, path=None, *lines):
        return {"number": number, "deck": {"*": deck}, "path": path, "lines": ["heading", *lines]}

    decks = [(20, None), (18, "move"), (5, "dive"), (11, "eat"), (0, "dive")]
    steps = [step(number, *entry) for number, entry in enumerate(decks)]
    steps += [step(5, 30, "move", "REVIVAL 1: the discard pile becomes the deck"), step(6, 28, "move", "Lost: doom.")]
    goals = [{"path": "dive", "name": "Dive"}, {"path": "climb", "name": "Climb"}]
    assert moments.summary(steps, goals) == "Lost: doom. The party got as far as trying goal 1 of 2, “Dive”."
    assert moments.key_moments(steps, goals) == [
        (2, "First try at Dive"),
        (2, "The worst blow: the deck loses 13 cards"),
        (3, "The best recovery: 6 cards back"),
        (4, "The deck is empty for the first time"),
        (5, "The party is revived"),
        (6, "The end"),
    ]


def test_no_face_of_a_replay_is_left_as_text():
    lines = [moments.with_faces(line) for step in sim7c.replay(COVE).steps for line in step["lines"]]
    assert any("curse" in faces for _, faces in lines) and not any("*" in words for words, _ in lines)
    assert moments.with_faces("Ada takes L") == ("Ada takes L", [])


def test_pinning_or_avoiding_a_way_is_taken_back_without_losing_the_goals():
    fork = sim7c.load(CASES / "ways/fork.toml")
    north = {"route": ["801", "802", "803", "804", "806"], "avoid": [], "chosen": True, "win_rate": 0.8}
    south = {"route": ["801", "811", "812", "807", "806"], "avoid": [], "chosen": False, "win_rate": 0.1}
    south |= {"routes": {"far-beacon": south["route"]}, "description": "by the bog"}
    draft = Draft(edits=(goals := (edit("curses.far-beacon.route", "none", '["805"]'),)))
    draft.commit(with_edits(draft.edits, steering.pinning(south, fork)))
    draft.commit(with_edits(draft.edits, steering.avoiding(north, [north, south], fork)))
    curse = fork.changed(overrides_of(draft.edits)).content.curses["far-beacon"]
    assert (curse.route, curse.avoid) == (south["route"], ["802", "803", "804"])
    pinned = Draft(edits=tuple(steering.pinning(south, fork)))
    assert rebase(pinned, texts_in_files(fork), files_win=True) == ""  # Reading the files again keeps the pin.
    steering.release(draft)
    assert draft.edits == goals
    assert steering.terrains_to_avoid(north, [north, north | {"route": north["route"][::-1]}]) == []


def test_the_user_s_costs_include_exploring_their_area():
    cove = sim7c.load(COVE)
    costs = costs_of(cove, sim7c.catalogue(cove, topics="cards,goals,actions").rows, {"beach"})
    own = {cost.label for cost in costs.values() if cost.is_own}
    assert own == {"beach (010): move", "shore: explore"} and costs["cards.wreck.actions.dive.cost"].is_goal


@pytest.mark.parametrize(("cards", "players", "expected"), [(3, 1, "c"), ([2, 8], None, "c"), ([2, 8], 2, "c.2")])
def test_a_cost_is_tuned_for_the_chosen_player_count_alone_if_it_has_its_own_number(cards, players, expected):
    assert TunableCost("", cards, True, False).path_for("c", players) == expected
